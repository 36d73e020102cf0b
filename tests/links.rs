//! Holds the README and the manual together: links lead somewhere, and no page is left out.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Default)]
struct Page {
    anchors: BTreeSet<String>,
    links: Vec<String>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap();
        let (mut page, mut heading) = (Self::default(), String::new());
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string())
                }
                Event::Start(Tag::Heading { .. }) => heading.clear(),
                Event::Text(words) | Event::Code(words) => heading.push_str(&words),
                Event::End(TagEnd::Heading(_)) => _ = page.anchors.insert(anchor(&heading)),
                _ => {}
            }
        }
        page
    }
}

/// As GitHub spells it.
fn anchor(heading: &str) -> String {
    let is_kept = |letter: &char| letter.is_alphanumeric() || "-_".contains(*letter);
    heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()
}

fn manual() -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "md")).collect()
}

fn readme() -> PathBuf {
    Path::new(ROOT).join("README.md")
}

fn broken_links(page: &Path) -> Vec<String> {
    let leads_somewhere = |link: &str| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
        target.exists() && (anchor.is_empty() || Page::read(&target).anchors.contains(anchor))
    };
    let mut links = Page::read(page).links;
    links.retain(|link| !link.starts_with("https://") && !leads_somewhere(link));
    links
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let pages = manual().into_iter().chain([readme()]);
    let broken = pages.map(|page| (broken_links(&page), page));
    assert_eq!(Vec::from_iter(broken.filter(|(links, _)| !links.is_empty())), []);
}

#[test]
fn a_missing_file_or_heading_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("a.md");
    let text = "# The `a_b` page, too\n\n```sh\n# comment\n```\n\n\
                [1](#the-a_b-page-too) [2](a.md#the-a_b-page-too) [3](b.md) [4](a.md#comment) [5](#c)";
    fs::write(&page, text).unwrap();
    assert_eq!(broken_links(&page), ["b.md", "a.md#comment", "#c"]);
}

#[test]
fn every_page_is_in_the_readme_and_its_rust_is_a_doctest() {
    let listed = Page::read(&readme()).links;
    let tested =
        concat!(include_str!("manual/lib.rs"), include_str!("../examples/bevy-game/src/lib.rs"));
    for page in manual() {
        let name = format!("docs/{}", page.file_name().unwrap().display());
        assert!(listed.contains(&name), "the README does not link to {name}");
        let text = fs::read_to_string(&page).unwrap();
        let has_rust =
            text.lines().any(|line| line.starts_with("```rust") && !line.ends_with("ignore"));
        assert!(!has_rust || tested.contains(&name), "tests/manual/lib.rs lacks {name}");
    }
}

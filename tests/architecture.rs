//! Holds the library's modules to the order that `docs/architecture.md` gives them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

const PAGE: &str = include_str!("../docs/architecture.md");

/// These stand outside the table: the crate's root, and what derived code calls.
const UNRANKED: [&str; 2] = ["lib", "private"];

/// For each row of the table under `header`, the words in backticks in each of its cells.
fn table(header: &str) -> Vec<Vec<Vec<&'static str>>> {
    let rows = PAGE.lines().skip_while(|&line| line != header).skip(2);
    let words = |cell: &'static str| cell.split('`').skip(1).step_by(2).collect();
    let cells = |row: &'static str| row.split('|').skip(1).map(words).collect();
    rows.take_while(|row| row.starts_with('|')).map(cells).collect()
}

fn ranked_modules() -> Vec<&'static str> {
    table("| Module | Its one job |").into_iter().flat_map(|row| row[0].clone()).collect()
}

/// The code of each file, without its comments, by its path from `src`.
fn sources() -> BTreeMap<String, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("four-scene/src");
    let (mut unread, mut sources) = (vec![root.clone()], BTreeMap::new());
    while let Some(path) = unread.pop() {
        if path.is_dir() {
            unread.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            let name = path.strip_prefix(&root).unwrap();
            sources
                .insert(name.to_string_lossy().replace('\\', "/"), Vec::from_iter(code).join("\n"));
        }
    }
    sources
}

fn module_of(file: &str) -> &str {
    file.split(['/', '.']).next().unwrap()
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn first_name(path: &str) -> &str {
    path.trim_start().split(|c| !is_in_name(c)).next().unwrap()
}

/// The first name of a path, or of each path in a group such as `{a, b::{c, d}}`.
fn first_names(paths: &str) -> Vec<&str> {
    if !paths.starts_with('{') {
        return vec![first_name(paths)];
    }
    let (mut names, mut depth) = (Vec::new(), 0);
    for (offset, c) in paths.char_indices() {
        depth += i32::from(c == '{') - i32::from(c == '}');
        match (depth, c) {
            (0, _) => break,
            (1, '{' | ',') => names.push(first_name(&paths[offset + 1..])),
            _ => {}
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// The names in the crate's root that a file reaches, by `crate::` or by enough of `super::`.
fn names_in_root<'c>(file: &str, code: &'c str) -> Vec<&'c str> {
    let depth = file.trim_end_matches("/mod.rs").split('/').count();
    let after = |prefix: &str| -> Vec<&'c str> {
        let starts = code.match_indices(prefix).map(|(start, _)| start);
        let whole = starts.filter(|&start| !code[..start].ends_with(is_in_name));
        whole.flat_map(|start| first_names(&code[start + prefix.len()..])).collect()
    };
    [after("crate::"), after(&"super::".repeat(depth))].concat()
}

/// The module that each `pub use` of the crate's root takes its names from.
fn homes_of_public_names(root: &str) -> BTreeMap<&str, &str> {
    let mut homes = BTreeMap::new();
    for statement in root.split("pub use ").skip(1).filter_map(|rest| rest.split(';').next()) {
        let names = statement.rsplit("::").next().unwrap();
        homes.extend(first_names(names).into_iter().map(|name| (name, first_name(statement))));
    }
    homes
}

#[test]
fn the_table_has_every_module_once() {
    let sources = sources();
    let mut present = BTreeSet::from_iter(sources.keys().map(|file| module_of(file)));
    present.retain(|module| !UNRANKED.contains(module));
    let mut listed = ranked_modules();
    listed.sort_unstable();
    assert_eq!(listed, Vec::from_iter(present), "the table, and the modules in `src`");
}

#[test]
fn a_module_uses_only_those_before_it() {
    let (modules, sources) = (ranked_modules(), sources());
    let homes = homes_of_public_names(&sources["lib.rs"]);
    let rank = |module: &str| modules.iter().position(|&ranked| ranked == module);

    let mut backward = BTreeSet::new();
    for (file, code) in sources.iter().filter(|(file, _)| !file.ends_with("/tests.rs")) {
        let Some(own) = rank(module_of(file)) else { continue };
        let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let used = names_in_root(file, code).into_iter();
        let used = used.map(|name| homes.get(name).copied().unwrap_or(name));
        backward.extend(used.filter(|used| rank(used) > Some(own)).map(|used| (&**file, used)));
    }
    assert_eq!(backward, BTreeSet::new(), "the uses of later modules");
}

#[test]
fn the_methods_of_a_scene_are_in_one_folder() {
    let mut sources = sources();
    sources.retain(|_, code| code.contains("impl Scene {") || code.contains("_api!(Scene"));
    assert!(sources.contains_key("hosts/scene/mod.rs"));
    sources.retain(|file, _| !file.starts_with("hosts/scene/"));
    assert_eq!(Vec::from_iter(sources.keys()), [""; 0]);
}

#[test]
fn the_built_in_hosts_use_only_what_is_public() {
    // Codecs and the plugin, which are no part of the adapter.
    const EXEMPT: [&str; 3] = ["hosts/bevy/handle.rs", "hosts/bevy/plugin/", "hosts/bevy/reflect/"];
    let (modules, mut sources) = (ranked_modules(), sources());
    let folders = ["hosts/bevy/", "hosts/hecs/", "hosts/shipyard/"];
    assert!(folders.iter().all(|folder| sources.contains_key(&format!("{folder}mod.rs"))));
    sources.retain(|file, code| {
        let is_private = |name: &&str| modules.contains(name) || *name == "__private";
        let reaches_inside = names_in_root(file, code).iter().any(is_private)
            || code.contains("world::references")
            || code.contains("super::world");
        reaches_inside && folders.iter().any(|folder| file.starts_with(folder))
    });
    assert!(EXEMPT.iter().all(|start| sources.keys().any(|file| file.starts_with(start))));
    sources.retain(|file, _| !EXEMPT.iter().any(|start| file.starts_with(start)));
    assert_eq!(Vec::from_iter(sources.keys()), [""; 0]);
}

#[test]
fn the_core_names_no_other_tool() {
    const CORE: [&str; 9] =
        ["base", "codec", "model", "ledger", "graph", "format", "diff", "edit", "hosts"];
    // The first states the facts as data. The second lists Bevy's crates, of which one is `bevy_gltf`.
    const EXEMPT: [&str; 2] = ["model/other_tools.rs", "hosts/bevy/computed.rs"];
    let mut sources = sources();
    sources.retain(|_, code| {
        let code = code.to_lowercase();
        ["gltf", "fscene", "flutter", "fourjs"].iter().any(|tool| code.contains(tool))
    });
    assert!(EXEMPT.iter().all(|&file| sources.remove(file).is_some()));
    sources.retain(|file, _| CORE.contains(&module_of(file)));
    assert_eq!(Vec::from_iter(sources.keys()), [""; 0]);
}

#[test]
fn every_spelling_of_a_path_is_seen() {
    let code =
        "use crate::{a::{x, y}, B,\n}; $crate::c::z(); my_crate::no; super::super::d; super::no";
    assert_eq!(names_in_root("wire/bytes.rs", code), ["a", "B", "c", "d"]);
    assert_eq!(names_in_root("wire/mod.rs", "use super::e;"), ["e"]);
    let homes = homes_of_public_names("pub use a::b::C;\npub use d::{E, f};");
    assert_eq!(Vec::from_iter(homes), [("C", "a"), ("E", "d"), ("f", "d")]);
}

//! The folders that a file may lead into.

use std::fs;

use four_scene::{DiagnosticKind, Document, LoadOptions, Reloader, SaveOptions, Scene};

use crate::disk::Disk;
use crate::project::*;
use crate::support::*;

const OUTSIDE: &str =
    "it is outside the project's folders; set `LoadOptions::asset_root` to a folder that holds it";
const LAZY: &str = r#""lazy": true"#;

fn refusal(source: &str) -> [String; 1] {
    [format!("instance.source: cannot read the prefab \"{source}\": {OUTSIDE}")]
}

/// `game/level.json` links to `source`, and `private/secret.json` is none of its business.
fn game(source: &str, more: &str) -> Disk {
    Disk::with(&[
        ("private/secret.json", r#"{"id": "secret", "name": "secret"}"#),
        ("game/props/lamp.json", r#"{"id": "bulb", "name": "bulb"}"#),
        ("game/level.json", &instance("a", source, more)),
    ])
}

#[test]
fn a_file_leads_below_its_own_folder_and_not_above() {
    let disk = game("props/lamp.json", "");
    assert_eq!(outline(&disk.load("game/level.json")), "a(bulb)");
    // A file that is missing gets the same answer, so that none can be probed for.
    for source in ["../private/secret.json", "../private/missing.json"] {
        let disk = game(source, "");
        assert_eq!(problems(Scene::load(disk.path("game/level.json"))), refusal(source));
    }
}

#[test]
fn a_prefab_leads_no_further_than_its_scene() {
    let disk = game("props/door.json", "");
    disk.write("game/props/door.json", &instance("b", "../../private/secret.json", ""));
    let problems = problems(Scene::load(disk.path("game/level.json")));
    assert_eq!(problems[..1], refusal("../private/secret.json"));
}

#[test]
fn each_option_opens_its_folder() {
    let disk = game("../private/secret.json", "");
    let level = disk.path("game/level.json");
    for options in [
        LoadOptions::new().asset_root(disk.path("private")),
        LoadOptions::new().confine_sources(disk.path("private")),
        LoadOptions::new().folder(disk.path("private")),
    ] {
        assert_eq!(outline(&Scene::load_with(&level, &options).unwrap()), "a(secret)");
    }
}

#[test]
fn a_confinement_takes_the_place_of_every_other_folder() {
    let disk = game("props/lamp.json", "");
    let options =
        LoadOptions::new().asset_root(disk.path("")).confine_sources(disk.path("private"));
    let error = Scene::load_with(disk.path("game/level.json"), &options).unwrap_err();
    assert!(error.to_string().ends_with("the folder that sources are confined to"), "{error}");
}

#[test]
fn no_later_read_goes_further_than_the_load() {
    let (disk, source) = (game("../private/secret.json", LAZY), "../private/secret.json");
    let mut scene = disk.load("game/level.json");
    assert_eq!(problems(scene.load_subtree(id("a"))), refusal(source));
    let error = scene.subtree_reader(id("a")).unwrap().read().unwrap_err();
    assert!(error.to_string().ends_with(OUTSIDE), "{error}");

    let (mut scene, mut reloader) = Reloader::load(disk.path("game/level.json")).unwrap();
    disk.write("game/level.json", &instance("a", source, ""));
    assert_eq!(problems(reloader.reload(&mut scene)), refusal(source));
    let document = Document::load(disk.path("game/level.json")).unwrap();
    assert_eq!(problems(Scene::from_document(&document)), refusal(source));
}

#[test]
fn a_scene_from_memory_reads_only_what_its_options_open() {
    let text = |more| nodes(&instance("a", "four-scene/tests/cli/level.scene.json", more));
    let nowhere = "a scene from memory reads no file without `LoadOptions::folder` or \
                   `LoadOptions::asset_root`";
    let error = Scene::from_json(&text("")).unwrap_err();
    assert!(error.to_string().ends_with(nowhere), "{error}");
    let error = Scene::from_json(&text(LAZY)).unwrap().load_subtree(id("a")).unwrap_err();
    assert!(error.to_string().ends_with(nowhere), "{error}");
    let kept = Scene::from_json_with(&text(""), &LoadOptions::new().keep_missing_prefabs(true));
    assert_eq!(kept.unwrap().len(), 1);

    let disk = game("", "");
    let options = LoadOptions::new().folder(disk.path("game"));
    let load = |source| Scene::from_json_with(&nodes(&instance("a", source, "")), &options);
    assert_eq!(outline(&load("props/lamp.json").unwrap()), "a(bulb)");
    assert_eq!(problems(load("../private/secret.json")), refusal("../private/secret.json"));
}

#[test]
fn a_source_that_the_program_chooses_is_read_with_the_prefabs_beside_it() {
    let disk = game("../private/secret.json", LAZY);
    disk.write("private/chest.json", &instance("gem", "gem.json", LAZY));
    disk.write("private/gem.json", r#"{"name": "ruby"}"#);
    let mut scene = disk.load("game/level.json");
    let chest = scene.spawn("chest");
    scene.instantiate(chest, "../private/chest.json").unwrap();
    scene.load_subtree(scene.find("chest/gem").unwrap()).unwrap();
    assert_eq!(outline(&scene), "a chest(gem(ruby))");
    assert_eq!(problems(scene.load_subtree(id("a"))), refusal("../private/secret.json"));
}

#[test]
fn the_asset_root_goes_along_with_the_nodes() {
    let disk = game("../private/secret.json", LAZY);
    let options = LoadOptions::new().asset_root(disk.path(""));
    let load = || Scene::load_with(disk.path("game/level.json"), &options).unwrap();
    let (mut empty, mut other) = (Scene::new(), Scene::new());
    other.set_load_options(LoadOptions::new().asset_root(disk.path("game/props")));
    empty.append(None, load()).unwrap();
    other.append(None, load()).unwrap();
    for mut scene in [empty, other, Scene::from_document(&load().to_document().unwrap()).unwrap()] {
        scene.load_subtree(id("a")).unwrap();
        assert_eq!(outline(&scene), "a(secret)");
    }
}

#[test]
fn a_confinement_goes_along_with_the_links() {
    let disk = game("../private/secret.json", LAZY);
    let (level, options) =
        (disk.path("game/level.json"), LoadOptions::new().confine_sources(disk.path("game")));
    let mut joined = Scene::new();
    joined.set_load_options(LoadOptions::new().asset_root(disk.path("")));
    joined.append(None, Scene::load_with(&level, &options).unwrap()).unwrap();
    let decoded = Scene::from_document(&Document::load_with(&level, &options).unwrap()).unwrap();
    for mut scene in [joined, decoded] {
        let error = scene.load_subtree(id("a")).unwrap_err();
        assert!(error.to_string().ends_with("the folder that sources are confined to"), "{error}");
    }
}

#[test]
fn a_save_reports_a_link_that_the_next_load_would_refuse() {
    let disk = game("props/lamp.json", "");
    let (scene, slot) = (disk.load("game/level.json"), disk.path("private/slot.json"));
    let warning = format!(
        "instance.source: loading the saved file will not read the prefab \"props/lamp.json\": \
         {OUTSIDE}"
    );
    assert_eq!(summary(scene.save(&slot).unwrap().warnings()), [&*warning]);
    assert_eq!(Scene::load(&slot).unwrap_err().kind(), DiagnosticKind::Io);
    assert_eq!(problems(scene.save_with(&slot, &SaveOptions::new().strict(true))), [warning]);
    assert!(scene.save(disk.path("above.json")).unwrap().warnings().is_empty());

    let options = LoadOptions::new().asset_root(disk.path("game"));
    let scene = Scene::load_with(disk.path("game/level.json"), &options).unwrap();
    assert!(scene.save(&slot).unwrap().warnings().is_empty());
    assert_eq!(outline(&Scene::load_with(&slot, &options).unwrap()), "a(bulb)");
}

#[test]
fn a_prefab_beyond_the_size_limit_is_refused_unread() {
    let disk = game("props/lamp.json", "");
    let limits = four_scene::Limits::new().max_file_size(1000);
    fs::write(disk.path("game/props/lamp.json"), [b' '; 1001]).unwrap();
    let result = Scene::load_with(disk.path("game/level.json"), &LoadOptions::new().limits(limits));
    assert_eq!(result.as_ref().unwrap_err().kind(), DiagnosticKind::Limit);
    assert_eq!(
        problems(result),
        [
            "instance.source: cannot read the prefab \"props/lamp.json\": the file has more than 1000 \
          bytes, the limit set by `Limits::max_file_size`"
        ]
    );
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_leads_no_further_than_a_path() {
    for (link, target, source) in [
        ("game/secret.json", "../private/secret.json", "secret.json"),
        ("game/shared", "../private", "shared/secret.json"),
    ] {
        let disk = game(source, "");
        std::os::unix::fs::symlink(target, disk.path(link)).unwrap();
        assert_eq!(problems(Scene::load(disk.path("game/level.json"))), refusal(source));
    }
}

#[cfg(unix)]
#[test]
fn a_source_in_a_linked_folder_means_the_same_alone_and_nested() {
    let disk = Disk::with(&[
        ("lib/houses/hut.json", &instance("l", "../props/lamp.json", "")),
        ("lib/props/lamp.json", r#"{"name": "lib"}"#),
        ("game/props/lamp.json", r#"{"name": "game"}"#),
        ("game/relative.json", &instance("h", "houses/hut.json", "")),
        ("game/rooted.json", &instance("h", "/game/houses/hut.json", "")),
    ]);
    std::os::unix::fs::symlink("../lib/houses", disk.path("game/houses")).unwrap();
    let options = LoadOptions::new().asset_root(disk.path(""));
    let load = |name| outline(&Scene::load_with(disk.path(name), &options).unwrap());
    assert_eq!(load("game/houses/hut.json"), "l(lib)");
    assert_eq!([load("game/relative.json"), load("game/rooted.json")], ["h(l(lib))"; 2]);
}

/// On Windows a folder that exists has another prefix than one that does not, and its own case.
#[test]
fn a_source_is_rewritten_for_a_folder_that_does_not_exist_yet() {
    let disk = game("props/lamp.json", "");
    let folder = disk.path(if cfg!(windows) { "GAME/saves/new" } else { "game/saves/new" });
    let saved = disk.load("game/level.json").to_json_with(&SaveOptions::new().folder(folder));
    assert_eq!(saved_link(&saved.unwrap().0, "a")["source"], "../../props/lamp.json");
}

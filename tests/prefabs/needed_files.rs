//! No save takes the place of a prefab that its scene needs.

use std::fs;
use std::path::Path;

use four_scene::{DiagnosticKind, Document, LoadOptions, SaveOptions, SaveReport, Scene};

use crate::disk::Disk;
use crate::project::*;

const LAZY: &str = r#""lazy": true"#;

/// The town holds the street, which holds the lamp.
fn town(street: &str, lamp: &str) -> Disk {
    Disk::with(&[
        ("lamp.json", r#"{"id": "bulb", "name": "bulb"}"#),
        ("street.json", &instance("l", "lamp.json", lamp)),
        ("town.json", &instance("s", "street.json", street)),
    ])
}

#[track_caller]
fn assert_refused(path: &Path, save: impl FnOnce(&Path) -> four_scene::Result<SaveReport>) {
    let before = fs::read(path).unwrap();
    assert_eq!(save(path).unwrap_err().kind(), DiagnosticKind::Structure);
    assert_eq!(fs::read(path).unwrap(), before);
}

#[test]
fn no_prefab_is_replaced_at_any_depth_loaded_or_not() {
    for (street, lamp) in [("", ""), (LAZY, ""), ("", LAZY), (LAZY, LAZY)] {
        let disk = town(street, lamp);
        let (scene, document) = (disk.load("town.json"), Document::load(disk.path("town.json")));
        for name in ["street.json", "lamp.json", "./lamp.json"] {
            assert_refused(&disk.path(name), |path| scene.save(path));
            assert_refused(&disk.path(name), |path| document.as_ref().unwrap().save(path));
        }
        scene.save(disk.path("town.json")).unwrap();
    }
}

#[test]
fn no_spelling_of_a_source_hides_its_prefab() {
    let disk = town("", "");
    let options = LoadOptions::new().folder(disk.path("")).asset_root(disk.path(""));
    for source in ["/lamp.json", "x/../lamp.json", "/street.json"] {
        let scene = Scene::from_json_with(&nodes(&instance("a", source, "")), &options).unwrap();
        assert_refused(&disk.path("lamp.json"), |path| scene.save(path));
    }
    // With no folder, the source is written as it is, and would name the file itself.
    let document = Document::from_json(&nodes(&instance("a", "lamp.json", ""))).unwrap();
    assert_refused(&disk.path("lamp.json"), |path| document.save(path));
}

#[cfg(unix)]
#[test]
fn no_symbolic_link_hides_a_prefab() {
    let disk = town("", "");
    std::os::unix::fs::symlink("lamp.json", disk.path("alias.json")).unwrap();
    assert_refused(&disk.path("alias.json"), |path| disk.load("town.json").save(path));
}

#[test]
fn a_link_in_an_override_counts() {
    let link = r#""overrides": {"l": {"instance": {"source": "bench.json"}}}"#;
    let disk = town(link, LAZY);
    disk.write("bench.json", "{}");
    assert_refused(&disk.path("bench.json"), |path| disk.load("town.json").save(path));
}

#[test]
fn a_backup_does_not_replace_a_prefab() {
    let disk = Disk::with(&[("a.json.bak", "{}"), ("a.json", &instance("old", "a.json.bak", ""))]);
    let (scene, options) = (disk.load("a.json"), SaveOptions::new().backup(true));
    assert_refused(&disk.path("a.json.bak"), |_| scene.save_with(disk.path("a.json"), &options));
}

#[test]
fn scenes_that_hold_each_other_lazily_are_saved_again() {
    let disk = Disk::with(&[("hall.json", "{}"), ("yard.json", &instance("h", "hall.json", LAZY))]);
    let mut hall = disk.load("hall.json");
    let door = hall.spawn("door");
    hall.instantiate_lazy(door, "yard.json").unwrap();
    hall.save(disk.path("hall.json")).unwrap();
    assert_refused(&disk.path("yard.json"), |path| hall.save(path));

    // As a build script makes it anew, with other ids.
    let mut rebuilt = Scene::new();
    rebuilt.set_load_options(LoadOptions::new().folder(disk.path("")));
    let door = rebuilt.spawn("new door");
    rebuilt.instantiate_lazy(door, "yard.json").unwrap();
    rebuilt.save(disk.path("hall.json")).unwrap();
    assert_eq!(outline(&disk.load("hall.json")), "new door");
}

#[test]
fn a_subtree_replaces_a_prefab_only_if_its_ids_hold() {
    let disk = town("", "");
    let (mut scene, lamp) = (disk.load("town.json"), disk.path("lamp.json"));
    for top in ["s/l", "s"] {
        assert_refused(&lamp, |path| scene.save_with(path, &SaveOptions::new().subtree(id(top))));
    }
    let workbench = scene.spawn("workbench");
    scene.append(workbench, disk.load("lamp.json")).unwrap();
    scene.rename(id("bulb"), "globe").unwrap();
    scene.save_with(&lamp, &SaveOptions::new().subtree(workbench)).unwrap();
    assert_eq!(outline(&disk.load("town.json")), "s(l(globe))");
}

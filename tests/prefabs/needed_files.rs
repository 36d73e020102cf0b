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

    // As a build script makes it anew. It is the same scene if it has the same ids.
    let rebuilt = |door: &str| {
        let options = LoadOptions::new().asset_root(disk.path(""));
        let list = [instance(door, "/yard.json", LAZY), r#"{"id": "new"}"#.to_owned()];
        Scene::from_json_with(&nodes(&list.join(",")), &options).unwrap()
    };
    disk.write("hall.json", &instance("door", "/yard.json", LAZY));
    assert_refused(&disk.path("hall.json"), |path| rebuilt("gate").save(path));
    rebuilt("door").save(disk.path("hall.json")).unwrap();
    assert!(disk.load("hall.json").contains(id("new")));
}

#[test]
fn a_room_is_not_taken_for_the_scene_because_it_has_like_links() {
    let room = |links: &[String]| format!(r#"{}, {{"id": "tree"}}"#, links.join(","));
    let (sky, hall) = (instance("sky", "sky.json", ""), instance("hall", "hall.json", LAZY));
    let disk = Disk::with(&[
        ("sky.json", "{}"),
        ("hall.json", &instance("yard", "yard.json", LAZY)),
        ("yard.json", &room(&[sky.clone(), hall.clone()])),
        ("world.json", &[sky, hall].join(",")),
    ]);
    assert_refused(&disk.path("yard.json"), |path| disk.load("world.json").save(path));
}

#[test]
fn a_file_that_the_scene_was_saved_as_can_become_its_prefab() {
    let disk = Disk::with(&[("room.json", r#"{"id": "table"}"#)]);
    let mut scene = disk.load("room.json");
    let door = scene.spawn("door");
    scene.instantiate_lazy(door, "room.json").unwrap();
    assert_refused(&disk.path("room.json"), |path| scene.save(path));
}

#[test]
fn a_scene_is_not_saved_as_its_own_missing_prefab() {
    let disk = Disk::with(&[("a.json", &instance("b", "b.json", ""))]);
    let error = Document::load(disk.path("a.json")).unwrap().save(disk.path("b.json")).unwrap_err();
    assert_eq!((error.kind(), disk.path("b.json").exists()), (DiagnosticKind::Structure, false));
}

#[test]
fn a_prefab_that_a_resolver_reads_from_disk_is_not_replaced() {
    let disk = town("", "");
    let folder = disk.path("");
    let options = LoadOptions::new().resolver(move |source: &str| fs::read(folder.join(source)));
    let scene = Scene::load_with(disk.path("town.json"), &options).unwrap();
    for name in ["street.json", "lamp.json"] {
        assert_refused(&disk.path(name), |path| scene.save(path));
    }
    disk.write("saves/lamp.json", "{}");
    scene.save(disk.path("saves/lamp.json")).unwrap();
}

#[test]
fn what_cannot_be_read_may_lead_to_the_file() {
    let disk = town("", "");
    disk.write("levels/y.json", &instance("s", "../street.json", ""));
    disk.write("levels/rooted.json", &instance("l", "/lamp.json", ""));
    let save = |name: &str, path: &Path| Document::load(disk.path(name)).unwrap().save(path);
    for name in ["levels/y.json", "levels/rooted.json"] {
        assert_refused(&disk.path("lamp.json"), |path| save(name, path));
        (0..2).for_each(|_| _ = save(name, &disk.path(&name.replace(".json", ".bin"))).unwrap());
    }
    disk.write("street.json", &format!("{},,", instance("l", "lamp.json", "")));
    assert_refused(&disk.path("lamp.json"), |path| save("town.json", path));
}

#[cfg(unix)]
#[test]
fn a_save_through_a_link_to_its_own_file_keeps_that_file_true() {
    let disk =
        Disk::with(&[("a/lamp.json", "{}"), ("a/street.json", &instance("l", "lamp.json", ""))]);
    std::os::unix::fs::symlink("a/street.json", disk.path("link.json")).unwrap();
    disk.load("a/street.json").save(disk.path("link.json")).unwrap();
    assert_eq!(disk.load("a/street.json").prefab_source(id("l")), Some("lamp.json"));
}

#[test]
fn a_subtree_replaces_a_prefab_only_if_its_ids_hold() {
    let disk = town("", "");
    let (mut scene, lamp) = (disk.load("town.json"), disk.path("lamp.json"));
    scene.spawn_with_id(id("bulb"), id("s/l"), "namesake").unwrap();
    for top in ["s/l", "s"] {
        assert_refused(&lamp, |path| scene.save_with(path, &SaveOptions::new().subtree(id(top))));
    }
    scene.despawn(id("bulb")).unwrap();
    let workbench = scene.spawn("workbench");
    scene.append(workbench, disk.load("lamp.json")).unwrap();
    scene.rename(id("bulb"), "globe").unwrap();
    scene.save_with(&lamp, &SaveOptions::new().subtree(workbench)).unwrap();
    assert_eq!(outline(&disk.load("town.json")), "s(l(globe))");
}

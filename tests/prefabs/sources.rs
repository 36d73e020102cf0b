//! Finding prefabs, and refusing those that cannot or must not be read.

use std::fs;
use std::path::Path;

use four_scene::{DiagnosticKind, Document, Limits, LoadOptions, Scene};

use crate::project::*;
use crate::support::*;

fn write(folder: &Path, name: &str, list: &str) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, nodes(list)).unwrap();
}

fn saved_source(path: impl AsRef<Path>, node: &str) -> String {
    saved_link(&Document::load(path).unwrap().to_json().unwrap(), node)["source"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn sources_are_relative_to_the_file_that_names_them_and_follow_a_save() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    write(folder.path(), "props/small/lamp.json", LAMP);
    Document::load(path("props/small/lamp.json"))
        .unwrap()
        .save(path("props/small/lamp.bin"))
        .unwrap();
    write(
        folder.path(),
        "props/street.json",
        &[
            instance("l", r"small\\lamp.bin", ""),
            instance("r", "./small/lamp.json", r#""lazy": true"#),
        ]
        .join(","),
    );
    write(folder.path(), "levels/town.json", &instance("s", "../props/street.json", ""));
    fs::create_dir_all(path("saves/slot")).unwrap();

    let load = |name| Scene::load_with(path(name), &LoadOptions::new().asset_root(folder.path()));
    let mut scene = load("levels/town.json").unwrap();
    scene.load_subtree(id("s/r")).unwrap();
    scene.get_mut::<Light>(id("s/r/bulb")).unwrap().watts = 60;
    for (name, source) in [
        ("levels/copy.json", "../props/street.json"),
        ("saves/slot/a.bin", "../../props/street.json"),
        ("props/a.json", "street.json"),
    ] {
        scene.save(path(name)).unwrap();
        assert_eq!(saved_source(path(name), "s"), source);
        Document::load(path(name)).unwrap().save(path("moved.json")).unwrap();
        for mut reloaded in [name, "moved.json"].map(|name| load(name).unwrap()) {
            reloaded.load_subtree(id("s/r")).unwrap();
            assert_eq!(contents(&reloaded), contents(&scene));
        }
    }
    let copy = scene.append(None, Scene::load(path("props/a.json")).unwrap()).unwrap()[&id("s")];
    assert_eq!(scene.prefab_source(copy), Some("../props/street.json"));
}

#[test]
fn a_rooted_source_starts_at_the_asset_root_and_never_at_the_file_systems() {
    let (assets, saves) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    write(assets.path(), "props/lamp.json", LAMP);
    write(assets.path(), "props/street.json", &instance("l", "../../../props/lamp.json", ""));
    let text = nodes(&instance("s", "/props/street.json", ""));
    assert_eq!(
        problems(Scene::from_json(&text)),
        [
            r#"instance.source: cannot read the prefab "/props/street.json": a source that starts with / needs `LoadOptions::asset_root`"#
        ]
    );
    let scene =
        Scene::from_json_with(&text, &LoadOptions::new().asset_root(assets.path())).unwrap();
    assert_eq!(outline(&scene), "s(l(post(bulb switch)))");
    scene.save(saves.path().join("a.json")).unwrap();
    assert_eq!(saved_source(saves.path().join("a.json"), "s"), "/props/street.json");
}

#[cfg(unix)]
#[test]
fn only_regular_files_in_the_allowed_folder_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let mods = folder.path().join("mods");
    write(folder.path(), "private.json", LAMP);
    write(&mods, "sub/lamp.json", LAMP);
    std::os::unix::fs::symlink("../private.json", mods.join("link.json")).unwrap();
    let load = |source| {
        Scene::from_json_with(
            &nodes(&instance("a", source, "")),
            &LoadOptions::new().folder(&mods).confine_sources(&mods),
        )
    };
    assert_eq!(load("sub/lamp.json").unwrap().len(), 4);
    let outside = "it is outside the folder that sources are confined to";
    for (source, reason) in
        [("../private.json", outside), ("link.json", outside), ("sub", "it is not a regular file")]
    {
        assert_eq!(
            problems(load(source)),
            [format!("instance.source: cannot read the prefab \"{source}\": {reason}")]
        );
    }
}

#[test]
fn a_cycle_names_its_chain() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.json", &instance("x", "more/b.json", ""));
    write(folder.path(), "more/b.json", &instance("y", "../a.json", ""));
    let error = Scene::load(folder.path().join("a.json")).unwrap_err();
    assert_eq!(
        summary(error.diagnostics()),
        [
            "instance.source: the prefabs form a cycle: a.json -> more/b.json -> a.json",
            r#"instance.source: the prefab "more/b.json" cannot be loaded"#
        ]
    );
    assert!(
        error.diagnostics()[0].file().unwrap().ends_with("more/b.json")
            && error.diagnostics()[0].line().is_some()
    );
}

#[test]
fn a_missing_source_is_an_error_or_a_placeholder() {
    let project = Project::default();
    let text = nodes(&instance("a", "lamp", r#""overrides": {"bulb": {"name": "globe"}}"#));
    assert_eq!(
        Scene::from_json_with(&text, &project.options()).unwrap_err().kind(),
        DiagnosticKind::MissingPrefab
    );
    let mut scene =
        Scene::from_json_with(&text, &project.options().keep_missing_prefabs(true)).unwrap();
    assert_eq!(
        (scene.warnings()[0].kind(), scene.is_loaded(id("a"))),
        (DiagnosticKind::MissingPrefab, false)
    );
    assert_eq!(
        scene.to_document().unwrap(),
        Document::from_json(&text.replace(", }", "}")).unwrap()
    );
    project.write("lamp", LAMP);
    scene.load_subtree(id("a")).unwrap();
    assert_eq!(outline(&scene), "a(post(globe switch))");
}

#[test]
fn ten_small_files_cannot_explode() {
    let project = Project::default();
    project.write("10", "{}");
    for level in 0..10 {
        let instances: Vec<_> = (0..10)
            .map(|label| instance(&label.to_string(), &(level + 1).to_string(), ""))
            .collect();
        project.write(&level.to_string(), &instances.join(","));
    }
    let load = |source, limits| {
        Scene::from_json_with(&nodes(&instance("a", source, "")), &project.options().limits(limits))
    };
    assert_eq!(
        problems(load("0", Limits::new())),
        [
            "with its prefabs expanded, the scene has more than 16777216 nodes, the limit set by `Limits::max_nodes`"
        ]
    );
    assert_eq!(load("8", Limits::new().max_nodes(211).max_prefab_depth(3)).unwrap().len(), 211);
    for limits in [
        Limits::new().max_nodes(210),
        Limits::new().max_prefab_depth(2),
        Limits::new().max_expanded_size(5_000),
    ] {
        assert_eq!(load("8", limits).unwrap_err().kind(), DiagnosticKind::Limit);
    }
}

#[test]
fn an_endless_chain_of_distinct_sources_stops() {
    let next = |source: &str| Ok(nodes(&instance("a", &format!("{source}x"), "")).into_bytes());
    let error =
        Scene::from_json_with(&nodes(&instance("a", "x", "")), &LoadOptions::new().resolver(next))
            .unwrap_err();
    assert_eq!(
        error.diagnostics()[0].message(),
        "prefabs are nested more than 32 deep, the limit set by `Limits::max_prefab_depth`"
    );
}

#[test]
fn a_scene_is_not_saved_over_a_prefab_that_it_needs() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "lamp.json", LAMP);
    write(folder.path(), "street.json", &instance("l", "lamp.json", ""));
    write(folder.path(), "town.json", &instance("s", "street.json", ""));
    let (town, lamp) =
        (Scene::load(folder.path().join("town.json")).unwrap(), folder.path().join("lamp.json"));
    assert_eq!(
        problems(town.save(&lamp)),
        ["the scene holds an instance of this very file, so saving here would make a cycle"]
    );
}

#[test]
fn every_spelling_of_a_source_is_one_source() {
    let folder = tempfile::tempdir().unwrap();
    let options = LoadOptions::new().asset_root(folder.path());
    let bulb = |field: &str| {
        let light = format!(r#"{{"light": {{"set": {{{field}}}}}}}"#);
        format!(r#""lazy": true, "overrides": {{"bulb": {{"components": {light}}}}}"#)
    };
    write(folder.path(), "props/lamp", LAMP);
    write(folder.path(), "props/street", &instance("l", "lamp", &bulb(r#""watts": 60"#)));
    for spelling in ["./lamp", "x/../lamp", "../props/lamp", "/props/lamp"] {
        let link = format!(r#"{{"source": "{spelling}", {}}}"#, bulb(r#""colour": "red""#));
        let overrides = format!(r#""overrides": {{"l": {{"instance": {link}}}}}"#);
        let town = [instance("s", "street", &overrides), instance("t", spelling, "")];
        write(folder.path(), "props/town", &town.join(","));
        let mut scene = Scene::load_with(folder.path().join("props/town"), &options).unwrap();
        scene.load_subtree(id("s/l")).unwrap();
        assert_eq!(light(&scene, "s/l/bulb"), ("red", 60), "{spelling}");
        assert_eq!(scene.warnings().len(), 1, "the lamp is read once: {:?}", scene.warnings());
    }
}

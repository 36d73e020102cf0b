//! The application's own save version, and the hook that brings a whole document up to it.

use four_scene::serde_json::{Value, json};
use four_scene::{BoxError, DiagnosticKind, Document, Scene, SceneComponent};

use crate::builds::*;
use crate::support::*;

#[derive(SceneComponent, Debug, PartialEq)]
struct Health(u8);

#[derive(SceneComponent, Debug, PartialEq)]
struct Mana(u8);

/// Neither step could be run twice.
fn upgrade(from: u32, document: &mut Document) -> Result<(), BoxError> {
    if from == 2 {
        document.spawn("sun");
        return Ok(document.set_meta(&json!({"title": "replaced"}))?);
    }
    for id in document.nodes().collect::<Vec<_>>() {
        let stats = document.component_json(id, "stats")?.ok_or("a node has no stats")?;
        document.set_component_json(id, "health", &stats["health"])?;
        document.set_component_json(id, "mana", &stats["mana"])?;
        document.remove_component(id, "stats");
    }
    Ok(())
}

fn build(save_version: u32) -> Build {
    let mut build = Build::with::<Health>().and::<Mana>();
    build.0.set_save_version(save_version, upgrade).unwrap();
    build
}

fn first_save() -> [Vec<u8>; 2] {
    files_with(r#""stats": {"health": 7, "mana": 9}"#)
}

#[test]
fn each_step_runs_once_however_often_the_file_is_saved() {
    for scene in build(3).load_all(first_save()) {
        assert_eq!(scene.warnings(), []);
        assert_eq!(
            scene.meta::<Value>().unwrap().unwrap(),
            json!({"save_version": 3, "title": "replaced"})
        );
        for scene in build(3).load_all(build(3).save(&scene)) {
            assert_eq!(
                (scene.len(), scene.get(node()), scene.get(node())),
                (2, Some(&Health(7)), Some(&Mana(9)))
            );
        }
    }
    let in_between = build(2).save(&build(2).load_all(first_save())[0]);
    assert_eq!(build(3).load_all(in_between).map(|scene| scene.len()), [2, 2]);
    let document = Document::from_bytes(&first_save()[0]).unwrap();
    assert_eq!(Scene::from_document_with(&document, &build(3).load_options()).unwrap().len(), 2);
}

#[test]
fn a_new_scene_and_a_subtree_are_saved_as_current() {
    let mut scene = Scene::new();
    let top = scene.spawn("top");
    assert_eq!(build(3).load_all(build(3).save(&scene)).map(|scene| scene.len()), [1, 1]);
    let (part, _) = scene.to_bytes_with(&build(3).save_options().subtree(top)).unwrap();
    assert!(build(3).load(&part).unwrap().is_empty());
}

#[test]
fn an_older_build_reports_a_newer_save_and_leaves_its_version() {
    let newest = || build(3).save(&build(3).load_all(first_save())[0]);
    assert_eq!(
        summary(build(2).load_all(newest())[1].warnings()),
        ["the file has save version 3, newer than this build's 2"]
    );
    for older in [build(2), Build::bare()] {
        for mut scene in older.load_all(newest()) {
            scene.set_meta(&json!({"title": "mine"})).unwrap();
            assert_eq!(build(3).load_all(older.save(&scene)).map(|scene| scene.len()), [2, 2]);
        }
    }
}

#[test]
fn a_failing_step_is_named() {
    for file in files_with("") {
        let expected =
            "migrating the document from save version 1 to 2 failed: a node has no stats";
        assert_eq!(problems(build(3).load(&file)), [expected]);
    }
    let error = build(3).load(file(r#""meta": {"save_version": "1.2"}"#).as_bytes()).unwrap_err();
    assert_eq!(error.kind(), DiagnosticKind::InvalidValue);
}

use four_scene::{DiagnosticKind, LoadOptions, NodeId, Scene};

use super::support::*;
use crate::adapter::*;

fn room() -> String {
    file(
        r#""nodes": [
            {"id": "cat", "name": "cat", "components": {"follow": {"target": {"$node": "mouse"}}}},
            {"id": "mouse", "name": "mouse", "parent": "cat",
             "components": {"follow": {"target": {"$node": "cat"}}, "smell": {"$node": "cat"}}}
        ]"#,
    )
}

#[test]
fn each_spawn_is_a_whole_copy_and_the_first_keeps_its_ids() {
    let [cat, mouse]: [NodeId; 2] = ["cat", "mouse"].map(|label| label.parse().unwrap());
    let mut world = World::new();
    let copies = [(); 3].map(|()| spawn_text(&mut world, &room()));
    assert_eq!(id(&world, copies[0].entities()[&cat]), Some(cat));
    let scene = scenes::to_scene(&mut world).unwrap();
    assert_eq!(names(&scene), ["cat", "mouse", "cat", "mouse", "cat", "mouse"]);
    for copy in &copies {
        let (cat, mouse) = (copy.entities()[&cat], copy.entities()[&mouse]);
        assert_eq!((copy.roots(), copy.entities().len()), (&[cat][..], 2));
        assert_eq!((target(&world, cat), target(&world, mouse)), (mouse, cat));
        assert_eq!(parent(&world, mouse), Some(cat));
        let smell = scene.component_json(id(&world, mouse), "smell").unwrap().unwrap();
        assert_eq!(smell["$node"], scene.spelling(id(&world, cat).unwrap()));
    }
}

#[test]
fn a_reference_binds_to_a_node_that_the_world_has() {
    let mut world = world_of(&room());
    let dog = file(r#""nodes": [{"components": {"follow": {"target": {"$node": "cat"}}}}]"#);
    let dog = spawn_text(&mut world, &dog).roots()[0];
    assert_eq!(target(&world, dog), one(&mut world, "cat"));
}

#[test]
fn a_spawn_sets_only_the_globals_that_the_world_lacks() {
    let mut world = world_of(&room());
    set_global(&mut world, Score(50));
    let globals =
        r#""globals": {"score": 0, "leader": {"$node": "cat"}, "weather": "rain"}, "nodes""#;
    let spawned = spawn_text(&mut world, &room().replace("\"nodes\"", globals));
    assert_eq!(global(&mut world), Some(Score(50)));
    assert_eq!(global(&mut world), Some(Leader(spawned.roots()[0])));
    assert_eq!(spawned.entities().len(), 2);
    let warning = spawned.warnings().last().unwrap();
    assert_eq!((warning.kind(), warning.component()), (DiagnosticKind::NotKept, Some("score")));
    assert!(text(&mut world).contains(r#""weather": "rain""#));
}

#[test]
fn a_strict_scene_is_refused_where_another_would_warn() {
    let mut world = World::new();
    set_global(&mut world, Score(50));
    let count = entity_count(&world);
    let text_in = file(r#""globals": {"score": 0}, "nodes": [{"name": "a"}]"#);
    let scene = Scene::from_json_with(&text_in, &LoadOptions::new().strict(true)).unwrap();
    assert_eq!(scenes::spawn(&mut world, scene).unwrap_err().kind(), DiagnosticKind::NotKept);
    assert_eq!(entity_count(&world), count);
}

#[test]
fn a_second_meta_is_reported() {
    let mut world = world_of(&file(r#""meta": {"title": "first"}"#));
    let spawned = spawn_text(&mut world, &file(r#""meta": {"title": "second"}"#));
    assert_eq!(spawned.warnings()[0].field(), Some("meta"));
    assert!(text(&mut world).contains("first"));
}

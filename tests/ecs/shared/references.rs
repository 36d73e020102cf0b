use std::collections::{BTreeSet, HashMap};

use four_scene::{DiagnosticKind, NodeId, SaveOptions, Scene, SceneValue};

use super::support::*;
use crate::adapter::*;

#[derive(Clone, Debug, PartialEq, SceneValue)]
enum Order {
    Guard { post: Option<Box<Entity>> },
}

components! {
    #[derive(Clone, Debug, PartialEq)]
    struct Squad {
        orders: Vec<Order>,
        threat: HashMap<Entity, u8>,
        known: BTreeSet<Entity>,
        pair: (Entity, [Entity; 1]),
    }
}

fn squad(a: Entity, b: Entity) -> Squad {
    Squad {
        orders: vec![Order::Guard { post: Some(Box::new(a)) }],
        threat: [(a, 1), (b, 2)].into(),
        known: [a, b].into(),
        pair: (b, [a]),
    }
}

#[test]
fn entities_map_back_at_any_depth() {
    let mut world = World::new();
    let (a, b) = (spawn(&mut world, "a", ()), spawn(&mut world, "b", ()));
    insert(&mut world, a, squad(a, b));
    let saved = text(&mut world);

    let mut other = World::new();
    (0..5).for_each(|_| _ = spawn(&mut other, "busy", (scenes::Transient,)));
    spawn_text(&mut other, &saved);
    let (a, b) = (one(&mut other, "a"), one(&mut other, "b"));
    assert_eq!(get(&other, a), Some(squad(a, b)));
    assert_eq!(text(&mut other), saved);
}

#[test]
fn a_scene_holds_entity_fields_without_a_world() {
    // The second and the third are ids whose disguises need an escape.
    for bits in [1, 0x9E37_79B9_0000_0001, 0x1234_5678_7F4A_7C15, u64::MAX] {
        let id = NodeId::from_bits(bits);
        let node = format!(
            r#"{{"id": "{id}", "components": {{"follow": {{"target": {{"$node": "{id}"}}}}}}}}"#
        );
        let scene = Scene::from_json(&file(&format!(r#""nodes": [{node}]"#))).unwrap();
        assert!(scene.to_json().unwrap().contains(&format!(r#"{{"$node": "{id}"}}"#)));
        let mut world = World::new();
        let entity = scenes::spawn(&mut world, scene).unwrap().roots()[0];
        assert_eq!(target(&world, entity), entity);
    }
}

#[test]
fn a_reference_that_leaves_the_saved_set_is_reported_and_binds_to_nothing_else() {
    let populate = || {
        let mut world = World::new();
        let camera = spawn(&mut world, "camera", (scenes::Transient,));
        (spawn(&mut world, "player", (Follow { target: camera },)), camera, world)
    };
    let (player, camera, mut world) = populate();
    let (saved, report) =
        scenes::to_scene(&mut world).unwrap().to_json_with(&SaveOptions::new()).unwrap();
    let [warning] = report.warnings() else { panic!("{report:?}") };
    assert_eq!(warning.kind(), DiagnosticKind::DanglingReference);
    assert_eq!((warning.component(), warning.field()), (Some("follow"), Some("target")));

    insert(&mut world, player, Follow { target: player });
    quickload(&mut world, &saved);
    assert_eq!(target(&world, player), camera);

    // Another run, in which the camera has the same bits.
    let (.., mut world) = populate();
    text(&mut world);
    let player = quickload(&mut world, &saved).roots()[0];
    assert!(!is_alive(&world, target(&world, player)));
}

#[test]
fn a_dangling_reference_is_saved_as_it_was_read() {
    let text_in = file(
        r#""nodes": [{"name": "a", "components": {"follow": {"target": {"$node": "gone"}}}}]"#,
    );
    let mut world = World::new();
    let spawned = spawn_text(&mut world, &text_in);
    assert_eq!(kinds(spawned.warnings()), [DiagnosticKind::DanglingReference]);
    spawn(&mut world, "newcomer", (scenes::Transient,));
    assert!(!is_alive(&world, target(&world, spawned.roots()[0])));
    assert_eq!(text(&mut world), Scene::from_json(&text_in).unwrap().to_json().unwrap());
}

#[test]
fn a_despawned_target_and_a_placeholder_do_not_fail_a_save() {
    let mut world = World::new();
    let prey = spawn(&mut world, "prey", ());
    spawn(&mut world, "hunter", (Follow { target: prey },));
    spawn(&mut world, "idle", (Follow { target: PLACEHOLDER },));
    despawn(&mut world, prey);
    let saved = text(&mut world);
    assert_eq!(text(&mut world), saved);

    let mut world = world_of(&saved);
    let (hunter, idle) = (one(&mut world, "hunter"), one(&mut world, "idle"));
    assert!(!is_alive(&world, target(&world, hunter)));
    assert_eq!(target(&world, idle), PLACEHOLDER);
}

#[test]
fn a_despawned_target_is_not_taken_for_the_entity_that_has_its_index() {
    let mut world = World::new();
    // Bevy hands freed indices out again only in batches.
    let herd: Vec<_> = (0..300).map(|_| spawn(&mut world, "prey", ())).collect();
    herd.iter().for_each(|&prey| despawn(&mut world, prey));
    let heir = spawn(&mut world, "heir", ());
    let prey = herd.into_iter().find(|&prey| index(prey) == index(heir)).unwrap();
    spawn(&mut world, "hunter", (Follow { target: prey },));

    let mut world = world_of(&text(&mut world));
    let hunter = one(&mut world, "hunter");
    assert!(!is_alive(&world, target(&world, hunter)));
}

#[test]
fn a_scene_refuses_to_save_an_entity_of_a_world() {
    let mut world = World::new();
    let first = spawn(&mut world, "first", ());
    despawn(&mut world, first);
    let mut scene = Scene::new();
    let hunter = scene.spawn("hunter");
    for target in [first, spawn(&mut world, "second", ())] {
        scene.insert(hunter, Follow { target }).unwrap();
        for error in [scene.to_json().unwrap_err(), scene.to_bytes().unwrap_err()] {
            let found = &error.diagnostics()[0];
            assert_eq!((found.component(), found.field()), (Some("follow"), Some("target")));
            assert!(found.message().starts_with("this entity is a world's"), "{error}");
        }
    }
    assert!(scenes::spawn(&mut world, scene).is_err());
}

#[test]
fn a_scene_saves_the_placeholder_as_a_dangling_reference() {
    let mut scene = Scene::new();
    let hunter = scene.spawn("hunter");
    scene.insert(hunter, Follow { target: PLACEHOLDER }).unwrap();
    let (_, report) = scene.to_json_with(&SaveOptions::new()).unwrap();
    assert_eq!(kinds(report.warnings()), [DiagnosticKind::DanglingReference]);
}

use four_scene::{NodeId, Scene};

use super::support::*;
use crate::adapter::*;

#[test]
fn a_world_saves_as_a_scene_does() {
    let mut world = World::new();
    let player = spawn(&mut world, "player", (NodeId::from_bits(1), Health { current: 9 }));
    let camera = spawn(&mut world, "camera", (NodeId::from_bits(2), Follow { target: player }));
    set_parent(&mut world, camera, player);
    set_position(&mut world, player, [0.0, 1.0, 0.0]);
    set_global(&mut world, Score(3));
    let expected = r#"{
  "format": "four-scene",
  "version": 1,
  "globals": {
    "score": 3
  },
  "nodes": [
    {
      "id": "0000000000001",
      "name": "player",
      "position": [0.0, 1.0, 0.0],
      "components": {
        "health": {
          "current": 9
        }
      }
    },
    {
      "id": "0000000000002",
      "name": "camera",
      "parent": "0000000000001",
      "components": {
        "follow": {
          "target": {"$node": "0000000000001"}
        }
      }
    }
  ]
}
"#;
    assert_eq!(text(&mut world), expected);

    let folder = tempfile::tempdir().unwrap();
    for name in ["level.scene.json", "level.scene.bin"] {
        let path = folder.path().join(name);
        assert!(scenes::save(&mut world, &path).unwrap().warnings().is_empty());
        let mut loaded = World::new();
        let spawned = scenes::spawn(&mut loaded, Scene::load(&path).unwrap()).unwrap();
        let [player, camera] = [1, 2].map(|bits| spawned.entities()[&NodeId::from_bits(bits)]);
        assert_eq!((target(&loaded, camera), parent(&loaded, camera)), (player, Some(player)));
        assert_eq!(transform(&loaded, player).position, [0.0, 1.0, 0.0]);
        assert_eq!(text(&mut loaded), expected);
    }
}

#[test]
fn an_entity_gets_an_id_at_its_first_save_and_keeps_it() {
    let mut world = World::new();
    let player = spawn(&mut world, "player", ());
    assert_eq!(id(&world, player), None);
    let scene = scenes::to_scene(&mut world).unwrap();
    assert_eq!(id(&world, player), scene.find("player"));
    assert_eq!(text(&mut world), scene.to_json().unwrap());
}

#[test]
fn a_clone_gets_a_new_id_even_if_it_is_the_older_entity() {
    let mut world = World::new();
    let clone = spawn(&mut world, "clone", (scenes::Transient,));
    let original = spawn(&mut world, "original", ());
    text(&mut world);
    let shared = id(&world, original).unwrap();
    remove::<scenes::Transient>(&mut world, clone);
    insert(&mut world, clone, shared);
    let scene = scenes::to_scene(&mut world).unwrap();
    assert_eq!((scene.find("original"), id(&world, original)), (Some(shared), Some(shared)));
    assert_eq!(scene.find("clone"), id(&world, clone));
    assert_ne!(id(&world, clone), Some(shared));
}

#[test]
fn an_edit_changes_its_own_lines_whatever_the_archetypes_do() {
    let mut world = World::new();
    for index in 0..20 {
        let entity = spawn(&mut world, &format!("n{index}"), (Health { current: index },));
        if index % 3 == 0 {
            insert(&mut world, entity, Saved);
        }
    }
    let before = text(&mut world);
    let expected: Vec<_> = (0..20).map(|index| format!("n{index}")).collect();
    assert_eq!(names(&Scene::from_json(&before).unwrap()), expected);

    let mut world = world_of(&before);
    for name in ["n1", "n6", "n0"] {
        let entity = one(&mut world, name);
        insert(&mut world, entity, Cache(0));
    }
    let entity = one(&mut world, "n7");
    edit(&mut world, entity, |health: &mut Health| health.current = 70);
    assert_eq!(text(&mut world), before.replace("\"current\": 7\n", "\"current\": 70\n"));
}

#[test]
fn a_new_entity_is_saved_last_though_it_reuses_an_index() {
    let mut world = world_of(&file(r#""nodes": [{"name": "a"}, {"name": "b"}, {"name": "c"}]"#));
    let first = one(&mut world, "a");
    despawn(&mut world, first);
    spawn(&mut world, "d", ());
    assert_eq!(names(&scenes::to_scene(&mut world).unwrap()), ["b", "c", "d"]);
}

#[test]
fn a_long_chain_costs_no_stack() {
    let mut scene = Scene::new();
    let top = scene.spawn("");
    (0..20_000).fold(top, |parent, _| scene.spawn_child(parent, "").unwrap());
    let (expected, mut world) = (scene.to_bytes().unwrap(), World::new());
    scenes::spawn(&mut world, scene).unwrap();
    assert!(scenes::to_scene(&mut world).unwrap().to_bytes().unwrap() == expected);
}

#[test]
fn a_rename_changes_one_line_and_an_older_save_still_finds_the_entity() {
    let mut world = World::new();
    let knight = spawn(&mut world, "knight", ());
    spawn(&mut world, "wolf", (Follow { target: knight },));
    let before = text(&mut world);
    rename(&mut world, knight, "king");
    assert_eq!(text(&mut world), before.replace("knight", "king"));
    quickload(&mut world, &before);
    assert_eq!(one(&mut world, "knight"), knight);
}

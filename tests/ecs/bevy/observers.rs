//! Observers that change a world while a scene enters or leaves it.

use bevy_ecs::prelude::*;
use four_scene::{DiagnosticKind, LoadOptions, SaveOptions, Scene};

use crate::adapter::*;
use crate::shared::support::*;

#[test]
fn a_node_that_an_observer_despawns_takes_its_descendants_along() {
    let mut world = World::new();
    world.add_observer(|event: On<Add<Saved>>, mut commands: Commands| {
        commands.entity(event.entity).despawn();
    });
    let nodes = r#""nodes": [
        {"id": "coin", "components": {"saved": {}}},
        {"id": "glow", "name": "glow", "parent": "coin"},
        {"name": "spark", "parent": "glow"},
        {"name": "floor"}
    ]"#;
    spawn_text(&mut world, &file(nodes));
    assert_eq!(names(&scenes::to_scene(&mut world).unwrap()), ["floor"]);
}

#[test]
fn an_observer_cannot_save_or_spawn_in_a_half_filled_world() {
    let mut world = World::new();
    let (sender, results) = std::sync::mpsc::channel();
    world.add_observer(move |_: On<Add<Saved>>, mut commands: Commands| {
        let sender = sender.clone();
        commands.queue(move |world: &mut World| {
            let inner = Scene::from_json(&file(r#""globals": {"odd": 1}"#)).unwrap();
            let errors = [
                scenes::spawn(world, inner).err(),
                scenes::to_scene(world).err(),
                scenes::to_scene(&mut World::new()).err(),
            ];
            sender.send(errors.map(|error| Some(error?.kind()))).unwrap();
        });
    });
    spawn_text(&mut world, &file(r#""nodes": [{"components": {"saved": {}}}]"#));
    let refused = Some(DiagnosticKind::Conflict);
    assert_eq!(results.try_recv(), Ok([refused, refused, None]));

    // At any other time it can.
    spawn(&mut world, "room", Saved);
    assert_eq!(results.try_recv(), Ok([None; 3]));
    assert!(text(&mut world).contains(r#""odd": 1"#));
}

#[test]
fn commands_that_wait_in_the_world_are_applied_first() {
    let mut world = World::new();
    world.commands().spawn(Name::new("late"));
    assert_eq!(names(&scenes::to_scene(&mut world).unwrap()), ["late"]);
}

#[test]
fn an_observer_may_despawn_a_member_that_is_being_emptied() {
    let prefab = file(r#""nodes": [{"id": "lamp", "name": "lamp"}]"#).into_bytes();
    let options = LoadOptions::new().resolver(move |_: &str| Ok(prefab.clone()));
    let level = file(r#""nodes": [{"name": "room", "instance": {"source": "a.scene.json"}}]"#);
    let mut world = World::new();
    scenes::spawn(&mut world, Scene::from_json_with(&level, &options).unwrap()).unwrap();
    let (room, lamp) = (one(&mut world, "room"), one(&mut world, "lamp"));
    spawn(&mut world, "moth", Follow { target: lamp });
    spawn(&mut world, "flame", (scenes::Transient, Cache(1), ChildOf(lamp)));
    world.add_observer(move |_: On<Remove<Cache>>, mut commands: Commands| {
        commands.entity(lamp).despawn();
    });
    scenes::unload_subtree(&mut world, room).unwrap();
    assert!(!is_alive(&world, lamp));
}

#[test]
fn a_component_on_the_entity_of_an_observer_or_a_resource_is_reported() {
    let mut world = World::new();
    let trap = spawn(&mut world, "trap", (Saved, Observer::new(|_: On<Add<Cache>>| {})));
    spawn(&mut world, "board", (Score(1), Health { current: 1 }));
    let left_out = |world: &mut World, selection| {
        let scene = scenes::to_scene_with(world, selection, &SaveOptions::new()).unwrap();
        let messages = || scene.warnings().iter().map(|it| it.message());
        let is_named = |name| messages().any(|it| it.contains(&format!("{name}` is left out")));
        ["Saved", "Health", "Score"].map(is_named)
    };
    assert_eq!(left_out(&mut world, scenes::Selection::all()), [true, true, false]);
    assert_eq!(left_out(&mut world, scenes::Selection::marked::<Saved>()), [true, false, false]);
    insert(&mut world, trap, scenes::Transient);
    assert_eq!(left_out(&mut world, scenes::Selection::all()), [false, true, false]);
}

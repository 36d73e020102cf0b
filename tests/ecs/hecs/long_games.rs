//! What a world holds after many spawns and despawns.

use four_scene::{Channel, Clip, Limits, LoadOptions, NodeId, Property, Scene, Skin};
use scenes::Prefab;

use crate::adapter::*;
use crate::shared::support::*;

components! {
    struct Aim(NodeId);
}

fn clip(node: NodeId) -> Clip {
    let channel = Channel::new(node, Property::Translation, Default::default(), [0.0], [0.0; 3]);
    Clip::new("wave", [channel])
}

fn despawn_named(world: &mut World, name: &str) {
    named(world, name).into_iter().for_each(|entity| despawn(world, entity));
}

/// A scene with a lazy `room`, whose prefab has this node.
fn with_room(member: &'static str, options: LoadOptions) -> (Scene, NodeId) {
    let prefab = move |_: &str| Ok(file(&format!(r#""nodes": [{member}]"#)).into_bytes());
    let mut scene = Scene::new();
    scene.set_load_options(options.resolver(prefab));
    let room = scene.spawn("room");
    scene.instantiate_lazy(room, "room.scene.json").unwrap();
    (scene, room)
}

#[test]
fn a_prefabs_clips_and_skins_go_with_each_copy() {
    let mut scene = Scene::new();
    let body = scene.spawn("body");
    let joints = ["arm", "leg"].map(|name| scene.spawn_child(body, name).unwrap());
    scene.add_clip(clip(joints[0])).unwrap();
    scene.add_skin(Skin::new("skin", joints)).unwrap();
    let (prefab, mut world) = (Prefab::new(scene).unwrap(), World::new());
    for _ in 0..20 {
        scenes::spawn_prefab(&mut world, &prefab).unwrap();
        despawn_named(&mut world, "arm");
        scenes::edit(&mut world, |_| Ok(())).unwrap();
        ["leg", "body"].into_iter().for_each(|name| despawn_named(&mut world, name));
    }
    assert_eq!(text(&mut world), Scene::new().to_json().unwrap());
}

#[test]
fn the_places_of_members_that_never_came_go_with_each_copy() {
    let (mut scene, room) = with_room(r#"{"id": "table"}"#, LoadOptions::new());
    let table = scene.refer_to_member(room, "table");
    scene.insert(room, Aim(table)).unwrap();
    let (prefab, mut world) = (Prefab::new(scene).unwrap(), World::new());
    let kept = scenes::spawn_prefab(&mut world, &prefab).unwrap().roots()[0];
    for _ in 0..500 {
        let copy = scenes::spawn_prefab(&mut world, &prefab).unwrap().roots()[0];
        despawn(&mut world, copy);
    }
    assert!(entity_count(&world) < 50, "{}", entity_count(&world));
    scenes::load_subtree(&mut world, kept).unwrap();
    assert!(scenes::entity_of(&world, world.get::<&Aim>(kept).unwrap().0).is_some());
}

#[test]
fn a_spawn_does_not_narrow_what_the_world_can_load_or_save() {
    let invalid = r#"{"id": "table", "components": {"health": "full", "unheard-of": 1}}"#;
    let (level, _) = with_room(invalid, LoadOptions::new().keep_invalid(true));
    let narrow = LoadOptions::new().strict(true).limits(Limits::new().max_nodes(1));
    let arrow = || Scene::from_json_with(&file(r#""nodes": [{}]"#), &narrow).unwrap();
    let (prefab, mut world) = (Prefab::new(arrow()).unwrap(), World::new());
    scenes::spawn_prefab(&mut world, &prefab).unwrap();
    let room = scenes::spawn(&mut world, level).unwrap().roots()[0];
    scenes::spawn_prefab(&mut world, &prefab).unwrap();
    scenes::spawn(&mut world, arrow()).unwrap();
    scenes::load_subtree(&mut world, room).unwrap();
    assert_eq!(Scene::from_json(&text(&mut world)).unwrap().len(), 4);
}

#[test]
fn a_quickload_leaves_the_clip_of_a_transient_entity() {
    let (mut scene, mut world) = (Scene::new(), World::new());
    let root = scene.spawn("mill");
    let mut rooted = clip(root);
    rooted.root = Some(root);
    scene.add_clip(rooted).unwrap();
    let mill = scenes::spawn(&mut world, scene).unwrap().roots()[0];
    let whole = text(&mut world);
    insert(&mut world, mill, scenes::Transient);
    let saved = text(&mut world);
    quickload(&mut world, &saved);
    remove::<scenes::Transient>(&mut world, mill);
    assert_eq!(text(&mut world), whole);
}

#[test]
fn a_clone_of_a_placeholder_refers_to_its_own_members() {
    let (mut scene, room) = with_room(r#"{"id": "table"}, {"id": "chair"}"#, LoadOptions::new());
    scene.load_subtree(room).unwrap();
    let [table, chair] = ["table", "chair"].map(|id| scene.find_member(room, id).unwrap());
    scene.insert(table, Aim(chair)).unwrap();
    scene.unload_subtree(room).unwrap();
    let mut world = World::new();
    let room = scenes::spawn(&mut world, scene).unwrap().roots()[0];
    let kept = get::<four_scene::world::Kept>(&world, room).unwrap();
    let clone = world.spawn((kept,));
    scenes::load_subtree(&mut world, clone).unwrap();
    let chair = world.query_mut::<&Aim>().into_iter().next().unwrap().0;
    assert_eq!(parent(&world, scenes::entity_of(&world, chair).unwrap()), Some(clone));
}

#[test]
fn a_member_that_was_streamed_in_again_is_the_one_that_was_saved() {
    let (scene, _) = with_room(r#"{"id": "table", "name": "table"}"#, LoadOptions::new());
    let mut world = World::new();
    let room = scenes::spawn(&mut world, scene).unwrap().roots()[0];
    scenes::load_subtree(&mut world, room).unwrap();
    let saved = scenes::to_scene(&mut world).unwrap();
    scenes::unload_subtree(&mut world, room).unwrap();
    scenes::load_subtree(&mut world, room).unwrap();
    let table = one(&mut world, "table");
    insert(&mut world, table, scenes::Transient);
    scenes::replace(&mut world, scenes::Selection::all(), saved).unwrap();
    assert_eq!(one(&mut world, "table"), table);
}

#[test]
fn a_small_spawn_yields_to_a_chosen_id() {
    let mut world = World::new();
    world.spawn_batch((0..100).map(|_| (Saved,))).for_each(drop);
    text(&mut world);
    let (boss, id) = (world.spawn(()), "boss".parse().unwrap());
    scenes::set_id(&mut world, boss, id).unwrap();
    let newcomer = spawn_text(&mut world, &file(r#""nodes": [{"id": "boss"}]"#)).roots()[0];
    text(&mut world);
    assert_eq!(scenes::entity_of(&world, id), Some(boss));
    assert!(scenes::set_id(&mut world, newcomer, id).is_err());
}

use std::array::from_fn;

use four_scene::engine::Motion;
use four_scene::{Clip, DiagnosticKind, Document, Scene};

use super::support::*;
use crate::adapter::*;

fn from_a_newer_build() -> String {
    let members = r#"
        "meta": {"title": "cellar"},
        "globals": {"score": 1, "weather": {"over": {"$node": "door"}}},
        "nodes": [{
            "id": "door", "name": "door", "position": [0.1, 0.2, 0.3], "rotation": [0.0, 0.6, 0.0, 0.8],
            "pivot": [0.7, 0.0, 0.0], "visible": false, "layer": 3,
            "components": {"health": {"current": 5, "armour": 2}, "hinge@4": {"to": {"$node": "door"}}}
        }],
        "lighting": {"bounces": 2}"#;
    Scene::from_json(&file(members)).unwrap().to_json().unwrap()
}

#[test]
fn unknown_data_survives_an_edit_in_a_world() {
    let original = from_a_newer_build();
    let mut world = world_of(&original);
    assert_eq!(text(&mut world), original);
    let door = one(&mut world, "door");
    insert(&mut world, door, Health { current: 6 });
    assert_eq!(text(&mut world), original.replace("\"current\": 5", "\"current\": 6"));
    quickload(&mut world, &original);
    assert_eq!(text(&mut world), original);
}

#[test]
fn a_world_becomes_a_document_and_back() {
    let document =
        scenes::to_scene(&mut world_of(&from_a_newer_build())).unwrap().to_document().unwrap();
    assert_eq!(
        document.to_json().unwrap(),
        Document::from_json(&from_a_newer_build()).unwrap().to_json().unwrap()
    );
    let mut world = World::new();
    scenes::spawn(&mut world, Scene::from_document(&document).unwrap()).unwrap();
    assert_eq!(text(&mut world), from_a_newer_build());
}

#[track_caller]
fn assert_near(a: [f32; 16], b: [f32; 16]) {
    assert!((0..16).all(|index| (a[index] - b[index]).abs() < 1e-5), "{a:?} and {b:?}");
}

fn matrix_of(transform: four_scene::Transform) -> [f32; 16] {
    let mut scene = Scene::new();
    let id = scene.spawn("");
    *scene.transform_mut(id).unwrap() = transform;
    scene.world_matrix(id).unwrap()
}

/// Checks that the entity is where the first node is, both before and after it is moved.
fn check_pose(original: &str) -> Scene {
    let pose = |scene: &Scene| scene.world_matrix(scene.roots().next().unwrap()).unwrap();
    let mut world = World::new();
    let entity = spawn_text(&mut world, original).roots()[0];
    assert_near(matrix_of(transform(&world, entity)), pose(&Scene::from_json(original).unwrap()));
    assert_eq!(text(&mut world), original);
    set_position(&mut world, entity, [5.0, 6.0, 7.0]);
    let moved = scenes::to_scene(&mut world).unwrap();
    assert_near(matrix_of(transform(&world, entity)), pose(&moved));
    moved
}

fn posed_by(matrix: [f32; 16]) -> String {
    let mut scene = Scene::new();
    let id = scene.spawn("");
    scene.set_matrix(id, matrix).unwrap();
    scene.to_json().unwrap()
}

#[test]
fn a_pivot_is_shown_in_the_transform_and_outlasts_a_move() {
    let moved = check_pose(&from_a_newer_build());
    assert_eq!(moved.pivot(moved.find("door").unwrap()), Some([0.7, 0.0, 0.0]));
}

#[test]
fn a_matrix_is_shown_in_the_transform_until_that_is_edited() {
    let rotations = [
        [0.8, 0.0, 0.6, 0.0],
        [0.0, 0.8, 0.6, 0.0],
        [0.6, 0.0, 0.8, 0.0],
        [0.5; 4],
        [0.0, 0.6, 0.0, 0.8],
    ];
    for rotation in rotations {
        for scale in [[1.0, 2.0, 3.0], [1.0, -2.0, 3.0], [1.0, 0.0, 3.0], [0.0; 3]] {
            let matrix = matrix_of(four_scene::Transform { position: [1.0; 3], rotation, scale });
            let moved = check_pose(&posed_by(matrix));
            assert_eq!(moved.matrix(moved.roots().next().unwrap()), None);
        }
    }
}

#[test]
fn shear_is_reported_and_kept() {
    let original = posed_by(from_fn(|index| f32::from(index % 5 == 0 || index == 4)));
    let mut world = World::new();
    assert_eq!(kinds(spawn_text(&mut world, &original).warnings()), [DiagnosticKind::NotKept]);
    assert_eq!(text(&mut world), original);
}

#[test]
fn the_engines_components_are_live() {
    let mut world = World::new();
    spawn(&mut world, "cart", (Motion::new([4.0, 0.0, 0.0]),));
    let mut world = world_of(&text(&mut world));
    let cart = one(&mut world, "cart");
    assert_eq!(get(&world, cart), Some(Motion::new([4.0, 0.0, 0.0])));
}

#[test]
fn clips_and_embedded_assets_stay_and_a_clip_goes_with_its_root() {
    let mut scene = Scene::new();
    let mut clip = Clip::new("idle", []);
    clip.root = Some(scene.spawn("fox"));
    scene.add_clip(clip).unwrap();
    scene.embed_bytes("fur", [1, 2, 3]);
    let original = scene.to_json().unwrap();
    let clips = |world: &mut World| scenes::to_scene(world).unwrap().clips(None).count();

    let mut world = world_of(&original);
    assert_eq!(text(&mut world), original);
    let second = spawn_text(&mut world, &original).roots()[0];
    assert_eq!(clips(&mut world), 2);
    despawn(&mut world, second);
    assert_eq!(text(&mut world), original);
    spawn(&mut world, "camera", (scenes::Transient, four_scene::NodeId::from_bits(1)));
    quickload(&mut world, &original);
    assert_eq!(text(&mut world), original);
}

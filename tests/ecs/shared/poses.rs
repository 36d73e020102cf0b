use four_scene::Scene;

use super::support::*;
use crate::adapter::*;

fn saved(keys: &str) -> String {
    let node = format!(r#""nodes": [{{"id": "n", "name": "n", {keys}}}]"#);
    Scene::from_json(&file(&node)).unwrap().to_json().unwrap()
}

#[test]
fn digits_stay_until_their_key_is_edited() {
    let scale = r#""scale": [1.0000000001, 1, 1]"#;
    let original = saved(&format!(r#""position": [6378137.123, 0, 0], {scale}"#));
    assert!(original.contains("6378137.123"));
    let mut world = world_of(&original);
    assert_eq!(text(&mut world), original);
    let node = one(&mut world, "n");
    set_position(&mut world, node, [1.0, 2.0, 3.0]);
    assert_eq!(text(&mut world), saved(&format!(r#""position": [1, 2, 3], {scale}"#)));
}

#[test]
fn shear_outlasts_a_move() {
    let mut sheared = [1., 0., 0., 0., 0.75, 1., 0., 0., 0., 0., 1., 0., 5., 6., 7., 1_f32];
    let mut world = World::new();
    let node = spawn_text(&mut world, &saved(&format!(r#""matrix": {sheared:?}"#))).roots()[0];
    set_position(&mut world, node, [1.0, 2.0, 3.0]);
    sheared[12..15].copy_from_slice(&[1.0, 2.0, 3.0]);
    let scene = scenes::to_scene(&mut world).unwrap();
    assert_eq!(scene.world_matrix(scene.find("n").unwrap()), Some(sheared));
}

#[test]
fn an_edit_of_a_matrix_that_was_never_saved_reaches_the_world() {
    let mut scene =
        Scene::from_json(&saved(r#""matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 5,6,7,1]"#)).unwrap();
    scene.transform_mut(scene.find("n").unwrap()).unwrap().position[0] = 1.0;
    let mut world = World::new();
    let node = scenes::spawn(&mut world, scene).unwrap().roots()[0];
    assert_eq!(transform(&world, node).position, [1.0, 6.0, 7.0]);
    assert_eq!(text(&mut world), saved(r#""position": [1, 6, 7]"#));
}

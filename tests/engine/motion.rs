//! Velocity, acceleration, damping and limits.

use std::f32::consts::FRAC_PI_2;

use four_scene::Scene;
use four_scene::engine::Motion;

use crate::support::{load, node, rounded, run, scene_with};

fn motion(scene: &Scene) -> &Motion {
    scene.get(node()).unwrap()
}

#[test]
fn a_step_moves_by_the_velocity_after_acceleration_and_damping() {
    let mut falling = Motion::new([4.0, 0.0, 0.0]);
    falling.linear_acceleration = [0.0, -8.0, 0.0];
    falling.linear_damping = 2.0;
    let mut scene = scene_with(falling);
    assert_eq!(run(&mut scene, 1, 0.5).position, [1.0, -1.0, 0.0]);
    assert_eq!(run(&mut scene, 1, 0.5).position, [1.5, -2.5, 0.0]);
    assert_eq!(motion(&scene).linear_velocity, [1.0, -3.0, 0.0]);
}

#[test]
fn limits_keep_the_direction_and_zero_is_a_limit() {
    let mut fast = Motion::new([30.0, 40.0, 0.0]);
    fast.max_speed = Some(5.0);
    fast.angular_velocity = [0.0, 9.0, 0.0];
    fast.max_angular_speed = Some(0.0);
    let mut scene = scene_with(fast);
    let pose = run(&mut scene, 1, 1.0);
    assert_eq!((pose.position, pose.rotation), ([3.0, 4.0, 0.0], [0.0, 0.0, 0.0, 1.0]));
    assert_eq!(motion(&scene).angular_velocity, [0.0; 3]);
}

#[test]
fn spin_is_about_an_axis_of_the_parent() {
    let mut spinning = Motion::default();
    spinning.angular_velocity = [0.0, FRAC_PI_2, 0.0];
    let mut scene = scene_with(spinning);
    let half = 0.5_f32.sqrt();
    scene.transform_mut(node()).unwrap().rotation = [half, 0.0, 0.0, half];
    assert_eq!(rounded(run(&mut scene, 4, 0.25).rotation), [0.5, 0.5, -0.5, 0.5]);
}

#[test]
fn a_node_at_rest_saves_the_same_after_a_step() {
    let mut scene = scene_with(Motion::default());
    let transform = scene.transform_mut(node()).unwrap();
    (transform.position, transform.rotation) = ([-0.0, 0.1, 0.0], [0.0, 0.0, 0.0, 2.0]);
    let before = scene.to_json().unwrap();
    run(&mut scene, 3, 0.1);
    assert_eq!(scene.to_json().unwrap(), before);
}

#[test]
fn a_loaded_scene_goes_on_exactly_as_the_original() {
    let mut tumbling = Motion::new([0.1, 7.0, 0.3]);
    tumbling.linear_acceleration = [0.0, -9.81, 0.0];
    tumbling.angular_acceleration = [0.3, 0.2, 0.1];
    tumbling.angular_damping = 0.05;
    let mut scene = scene_with(tumbling);
    run(&mut scene, 50, 1.0 / 60.0);
    let mut loaded = Scene::from_json(&scene.to_json().unwrap()).unwrap();
    assert_eq!(run(&mut loaded, 50, 1.0 / 60.0), run(&mut scene, 50, 1.0 / 60.0));
}

#[test]
fn stopping_keeps_damping_and_limits() {
    let mut expected = Motion::default();
    (expected.linear_damping, expected.max_speed) = (0.5, Some(3.0));
    let mut moving = expected.clone();
    (moving.linear_velocity, moving.linear_acceleration) = ([1.0; 3], [2.0; 3]);
    (moving.angular_velocity, moving.angular_acceleration) = ([3.0; 3], [4.0; 3]);
    moving.stop();
    assert_eq!(moving, expected);
}

#[test]
fn reading_takes_what_fits() {
    let scene =
        load(r#""four:motion": {"linear_velocity": [1, 2, 3], "max_speed": "no"}"#).unwrap();
    assert_eq!(motion(&scene), &Motion::new([1.0, 2.0, 3.0]));
    let fields: Vec<_> = scene.warnings().iter().map(|warning| warning.field()).collect();
    assert_eq!(fields, [Some("max_speed")]);
    assert_eq!(motion(&load(r#""four:motion": null"#).unwrap()), &Motion::default());
}

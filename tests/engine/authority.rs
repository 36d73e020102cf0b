//! Nodes that fourJS would not move.

use four_scene::engine::{KinematicController, Motion};
use four_scene::serde_json::json;

use crate::support::*;

#[test]
fn a_step_leaves_a_disabled_node_and_one_that_another_system_owns() {
    for (extras, expected) in [
        (r#"{"enabled": false, "transformAuthority": "kinematic"}"#, 0.0),
        (r#"{"transformAuthority": "physics"}"#, 0.0),
        (r#"{"enabled": true, "transformAuthority": "kinematic"}"#, 2.0),
        (r#"{"type": "group"}"#, 2.0),
    ] {
        let mut scene = load(&format!(r#""fourjs:node": {extras}"#)).unwrap();
        scene.insert(node(), Motion::new([4.0, 0.0, 0.0])).unwrap();
        assert_eq!(run(&mut scene, 1, 0.5).position[0], expected, "{extras}");
    }
}

#[test]
fn a_command_waits_until_its_node_is_enabled() {
    let mut scene = load(r#""fourjs:node": {"enabled": false}"#).unwrap();
    let mut controller = KinematicController::new();
    controller.move_to([4.0, 0.0, 0.0], 1.0).unwrap();
    scene.insert(node(), controller).unwrap();
    assert_eq!(run(&mut scene, 4, 0.5).position, [0.0; 3]);
    scene.set_component_json(node(), "fourjs:node", &json!({"enabled": true})).unwrap();
    assert_eq!(run(&mut scene, 1, 0.5).position, [2.0, 0.0, 0.0]);
}

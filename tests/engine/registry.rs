//! Every shipped component saves and loads, including the next one to be written.

use four_scene::serde_json::{Value, json};
use four_scene::{Document, Registry, Scene};

use crate::support::{load, node};

/// A whole payload, with every field away from its default. These spellings are in users' files.
fn sample(name: &str) -> Value {
    match name {
        "four:collider" => json!({
            "shape": {"type": "capsule", "radius": 0.25, "half_height": 0.9},
            "offset": {"position": [0.0, 1.0, 0.0], "rotation": [0.0, 0.6, 0.0, 0.8]},
            "sensor": true,
            "collision_groups": 2,
            "collision_mask": 5,
            "friction": 0.1,
            "restitution": 0.2,
            "density": 0.3,
            "material": {
                "friction": 0.4,
                "restitution": 0.5,
                "density": 0.6,
                "rolling_friction": 0.7,
                "spinning_friction": 0.8,
            },
        }),
        "four:disabled" | "four:kinematic-controller" | "four:order" | "four:saved" => json!({}),
        "four:without" => json!(["health"]),
        "four:scene-asset-root" => json!({"$asset": "level.scene.json"}),
        "four:motion" => json!({
            "linear_velocity": [1.0, 2.0, 3.0],
            "angular_velocity": [4.0, 5.0, 6.0],
            "linear_acceleration": [7.0, 8.0, 9.0],
            "angular_acceleration": [0.1, 0.2, 0.3],
            "linear_damping": 0.4,
            "angular_damping": 0.5,
            "max_speed": 0.6,
            "max_angular_speed": 0.7,
        }),
        "four:pose-target" => json!({
            "position": [1.0, 2.0, 3.0],
            "rotation": [0.0, 0.6, 0.0, 0.8],
            "scale": [4.0, 5.0, 6.0],
        }),
        "four:rigid-body" => json!({
            "kind": "kinematic-velocity",
            "linear_velocity": [1.0, 2.0, 3.0],
            "angular_velocity": [4.0, 5.0, 6.0],
            "linear_damping": 0.1,
            "angular_damping": 0.2,
            "gravity_scale": 0.3,
            "continuous_collision": {"speculative": {"prediction_distance": 0.4}},
            "physics_weight": 0.5,
            "animation_weight": 0.6,
            "sleeping": true,
            "space": "local-plane",
            "mass": 70.0,
            "center_of_mass": [0.0, -0.1, 0.0],
            "inertia_tensor": [1.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 3.0],
            "initial_position": [7.0, 8.0, 9.0],
            "initial_rotation": [0.0, 0.6, 0.0, 0.8],
        }),
        _ => panic!("{name} is shipped but has no sample; add one here"),
    }
}

#[test]
fn every_shipped_component_round_trips() {
    let registry = Registry::linked().unwrap();
    let shipped: Vec<_> =
        registry.components().filter(|info| info.name().starts_with("four:")).collect();
    for info in &shipped {
        let (name, sample) = (info.name(), sample(info.name()));
        let scene = load(&format!(r#""{name}@{}": {sample}"#, info.version())).unwrap();
        let (text, bytes) = (scene.to_json().unwrap(), scene.to_bytes().unwrap());
        let reloads = [
            Scene::from_json(&text),
            Scene::from_bytes(&bytes),
            Scene::from_document(&Document::from_bytes(&bytes).unwrap()),
        ];
        for reloaded in reloads.map(Result::unwrap) {
            assert_eq!(reloaded.warnings(), []);
            assert_eq!(reloaded.component_json(node(), name).unwrap().unwrap(), sample);
            assert_eq!(reloaded.to_json().unwrap(), text);
        }
    }
    let has_host =
        cfg!(any(feature = "bevy", feature = "hecs", feature = "host", feature = "shipyard"));
    let expected = 5 + usize::from(has_host) + 4 * usize::from(cfg!(feature = "bevy"));
    assert_eq!(
        shipped.len(),
        expected,
        "a component has gone missing from the registry, or is new"
    );
}

//! fourJS's five original components, which become ours.

use four_scene::engine::{
    self, BodyKind, BodySpace, Collider, ColliderOffset, ColliderShape, ContinuousCollision,
    KinematicController, Motion, PhysicsMaterial, PoseTarget, RigidBody,
};
use four_scene::serde_json::{Value, json};
use four_scene::{Scene, SceneComponent, Transform};

use crate::support::{component, errors, fourjs, id, import, warnings};

/// A document whose one component's data starts on line 3.
fn document(name: &str, data: impl std::fmt::Display) -> String {
    let component = format!("{{\"type\": \"{name}\", \"data\":\n{data}}}");
    fourjs(&format!(r#"{{"id": "n", "type": "group", "components": [{component}]}}"#))
}

#[track_caller]
fn translated<T: SceneComponent>(name: &str, data: Value) -> T {
    let mut scene = import(&document(name, data));
    assert_eq!(warnings(&scene), [""; 0]);
    scene.remove(id("n")).unwrap()
}

fn xyz(x: i32, y: i32, z: i32) -> Value {
    json!({"x": x, "y": y, "z": z})
}

#[test]
fn motion() {
    let mut expected = Motion::new([1.0, 2.0, 3.0]);
    expected.angular_velocity = [4.0, 5.0, 6.0];
    expected.linear_acceleration = [7.0, 8.0, 9.0];
    expected.angular_acceleration = [0.0, -1.0, 0.0];
    (expected.linear_damping, expected.angular_damping) = (0.1, 0.2);
    (expected.max_speed, expected.max_angular_speed) = (Some(0.0), Some(0.4));
    let data = json!({
        "linearVelocity": xyz(1, 2, 3), "angularVelocity": xyz(4, 5, 6),
        "linearAcceleration": xyz(7, 8, 9), "angularAcceleration": {"y": -1},
        "damping": 0.1, "angularDamping": 0.2, "maxSpeed": 0, "maxAngularSpeed": 0.4,
    });
    assert_eq!(translated::<Motion>("motion", data), expected);
    assert_eq!(translated::<Motion>("motion", json!(null)), Motion::default());
    assert_eq!(translated::<Motion>("motion", json!({"maxSpeed": null})), Motion::default());
}

#[test]
fn imported_motion_moves_its_node() {
    let mut scene = import(&document("motion", r#"{"linearVelocity": {"x": 4}}"#));
    engine::step(&mut scene, 0.5).unwrap();
    assert_eq!(scene.transform(id("n")).unwrap().position, [2.0, 0.0, 0.0]);
}

#[test]
fn pose_target() {
    let data = json!({"position": xyz(1, 2, 3), "rotation": {"x": 0, "y": 1, "z": 0, "w": 0}});
    let (position, rotation) = ([1.0, 2.0, 3.0], [0.0, 1.0, 0.0, 0.0]);
    let expected = PoseTarget::new(Transform { position, rotation, ..Transform::IDENTITY });
    assert_eq!(translated::<PoseTarget>("pose-target", data), expected);
    assert_eq!(
        errors(&document("pose-target", "null")),
        ["3:1 components[0].data: expected an object, found null"]
    );
    assert_eq!(
        errors(&document("pose-target", r#"{"scale": {"x": 1, "y": "1"}}"#)),
        [
            "3:11 components[0].data.scale: the key \"z\" is missing",
            "3:25 components[0].data.scale.y: expected a number, found the string \"1\"",
        ]
    );
}

#[test]
fn kinematic_controller() {
    assert!(translated::<KinematicController>("kinematic-controller", json!(null)).is_idle());
    let scene = import(&document("kinematic-controller", r#"{"queue": [1]}"#));
    assert_eq!(component(&scene, id("n"), "four:kinematic-controller"), json!({}));
    assert_eq!(
        component(&scene, id("n"), "fourjs:node"),
        json!({"type": "group", "/components/0/data/queue": [1]})
    );
}

#[test]
fn rigid_body() {
    let mut expected = RigidBody::new(BodyKind::KinematicPosition);
    (expected.linear_velocity, expected.angular_velocity) = ([1.0, 2.0, 3.0], [4.0, 5.0, 6.0]);
    (expected.linear_damping, expected.angular_damping, expected.gravity_scale) = (0.1, 0.2, 0.3);
    expected.continuous_collision =
        ContinuousCollision::Speculative { prediction_distance: Some(0.4) };
    (expected.physics_weight, expected.animation_weight) = (0.5, 0.6);
    (expected.sleeping, expected.space) = (true, BodySpace::LocalPlane);
    (expected.mass, expected.center_of_mass) = (Some(7.0), Some([0.0, 1.0, 0.0]));
    expected.inertia_tensor = Some([1.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 3.0]);
    expected.initial_position = Some([7.0, 8.0, 9.0]);
    expected.initial_rotation = Some([1.0, 0.0, 0.0, 1.0]);
    let data = json!({
        "type": "kinematic-position", "linearVelocity": xyz(1, 2, 3), "angularVelocity": xyz(4, 5, 6),
        "linearDamping": 0.1, "angularDamping": 0.2, "gravityScale": 0.3,
        "ccdMode": "speculative", "ccdPredictionDistance": 0.4,
        "physicsWeight": 0.5, "animationWeight": 0.6, "sleeping": true, "space": "local-plane",
        "mass": 7, "centerOfMass": xyz(0, 1, 0), "inertiaTensor": [1, 0, 0, 0, 2, 0, 0, 0, 3],
        "position": xyz(7, 8, 9), "rotation": {"x": 1},
    });
    assert_eq!(translated::<RigidBody>("rigid-body", data), expected);
    assert_eq!(
        errors(&document("rigid-body", r#"{"type": "static", "ccdPredictionDistance": 1}"#)),
        ["3:45 components[0].data.ccdPredictionDistance: \
          this needs \"ccdMode\": \"speculative\" beside it"]
    );
}

#[test]
fn collider() {
    let mut expected = Collider::new(ColliderShape::Sphere { radius: 2.0 });
    expected.offset = ColliderOffset { position: [1.0, 2.0, 3.0], rotation: [0.0, 1.0, 0.0, 0.0] };
    (expected.sensor, expected.collision_groups, expected.collision_mask) = (true, 2, 1 << 31);
    (expected.friction, expected.restitution, expected.density) = (Some(0.1), Some(0.2), Some(0.3));
    let material = expected.material.insert(PhysicsMaterial::default());
    (material.rolling_friction, material.spinning_friction) = (Some(0.4), Some(0.6));
    let data = json!({
        "shape": {"type": "sphere", "radius": 2},
        "offset": {"position": xyz(1, 2, 3), "rotation": {"y": 1, "w": 0}},
        "sensor": true, "collisionGroups": 2, "collisionMask": 1_u32 << 31,
        "friction": 0.1, "restitution": 0.2, "density": 0.3,
        "material": {"rollingFriction": 0.4, "spinningFriction": 0.6},
    });
    assert_eq!(translated::<Collider>("collider", data), expected);
}

#[test]
fn every_collider_shape() {
    use ColliderShape as S;
    let shape = |name: &str, mut fields: Value| {
        fields["type"] = name.into();
        translated::<Collider>("collider", json!({"shape": fields})).shape
    };
    let (radius, half_height, rod) = (1.0, 2.0, || json!({"radius": 1, "halfHeight": 2}));
    assert_eq!(shape("circle", json!({"radius": 1})), S::Circle { radius });
    assert_eq!(shape("capsule", rod()), S::Capsule { radius, half_height });
    assert_eq!(shape("cylinder", rod()), S::Cylinder { radius, half_height });
    assert_eq!(shape("cone", rod()), S::Cone { radius, half_height });

    let rectangle = shape("rectangle", json!({"halfExtents": {"x": 1, "y": 2}}));
    assert_eq!(rectangle, S::Rectangle { half_extents: [1.0, 2.0] });
    let cuboid = shape("box", json!({"halfExtents": xyz(1, 2, 3)}));
    assert_eq!(cuboid, S::Box { half_extents: [1.0, 2.0, 3.0] });

    let outline = || json!({"vertices": [{}, {"x": 1}, {"y": 1}]});
    let corners = || vec![[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
    assert_eq!(shape("polygon", outline()), S::Polygon { vertices: corners() });
    assert_eq!(shape("polyline", outline()), S::Polyline { vertices: corners() });
    assert_eq!(shape("chain", outline()), S::Chain { vertices: corners() });

    let cloud = json!([{}, {"x": 1}, {"y": 1}, {"z": 1}]);
    let points = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let mesh = shape("triangle-mesh", json!({"vertices": cloud, "indices": [0, 1, 3]}));
    assert_eq!(mesh, S::TriangleMesh { vertices: points.clone(), indices: vec![0, 1, 3] });
    assert_eq!(shape("convex-hull", json!({"points": cloud})), S::ConvexHull { points });

    let field = json!({"rows": 2, "columns": 2, "heights": [0, 1, 2, 3], "scale": xyz(1, 1, 1)});
    let (heights, scale) = (vec![0.0, 1.0, 2.0, 3.0], [1.0; 3]);
    assert_eq!(
        shape("height-field", field),
        S::HeightField { rows: 2, columns: 2, heights, scale }
    );
}

#[test]
fn what_fourjs_would_ignore_is_kept_and_reported() {
    let data = r#"{"type": "static", "$tint": 1, "kind": "dynamic", "mass": "7", "space": "warp"}"#;
    let scene = import(&document("rigid-body", data));
    assert_eq!(scene.get(id("n")), Some(&RigidBody::new(BodyKind::Static)));
    assert_eq!(component(&scene, id("n"), "four:rigid-body")["$$tint"], 1);
    assert_eq!(
        component(&scene, id("n"), "fourjs:node"),
        json!({
            "type": "group",
            "/components/0/data/kind": "dynamic",
            "/components/0/data/mass": "7",
            "/components/0/data/space": "warp",
        })
    );
    assert_eq!(
        warnings(&scene)[..3],
        [
            "3:1 $$tint: unknown field; it is kept as it is",
            "3:32 components[0].data.kind: unknown key; it is kept among the extras",
            "3:59 components[0].data.mass: expected a number, found the string \"7\", \
             so a default takes its place; it is kept among the extras",
        ]
    );
    assert_eq!(warnings(&scene).len(), 4);
}

#[test]
fn what_our_component_refuses_is_placed_at_its_data() {
    let text = document("collider", r#"{"shape": {"type": "sphere", "radius": -1}}"#);
    assert_eq!(
        Scene::from_json(&text).unwrap_err().to_string(),
        "line 3, column 1: node n, component \"four:collider\": \
         `shape.radius` must be finite and positive, found -1"
    );
}

/// JavaScript writes a whole number below 1e21 with no exponent.
#[test]
fn a_whole_number_beyond_2_to_the_53_is_still_a_float() {
    let large = 10_u64.pow(18);
    let body = translated::<RigidBody>("rigid-body", json!({"type": "dynamic", "mass": large}));
    assert_eq!(body.mass, Some(1e18));
    let motion = translated::<Motion>("motion", json!({"linearVelocity": {"x": large}}));
    assert_eq!(motion.linear_velocity, [1e18, 0.0, 0.0]);
}

//! The components that are data for a physics engine: their defaults, and what they refuse.

use four_scene::engine::{
    BodyKind, Collider, ColliderShape, PhysicsMaterial, PoseTarget, RigidBody,
};
use four_scene::serde_json::{Value, json};

use crate::support::{load, node, scene_with};

/// Why a payload does not load, or nothing if it does.
fn problem(name: &str, payload: &Value) -> String {
    match load(&format!(r#""four:{name}": {payload}"#)) {
        Ok(scene) => scene.warnings().iter().map(ToString::to_string).collect(),
        Err(error) => error.diagnostics().iter().map(|problem| problem.message()).collect(),
    }
}

fn shape_problem(kind: &str, mut fields: Value) -> String {
    fields["type"] = kind.into();
    problem("collider", &json!({"shape": fields}))
}

#[test]
fn what_a_file_leaves_out_is_as_the_constructors_have_it() {
    let scene = load(
        r#""four:pose-target": {}, "four:rigid-body": {"kind": "static"},
           "four:collider": {"shape": {"type": "sphere", "radius": 2}}"#,
    )
    .unwrap();
    assert_eq!(scene.get(node()), Some(&PoseTarget::default()));
    assert_eq!(scene.get(node()), Some(&RigidBody::new(BodyKind::Static)));
    assert_eq!(scene.get(node()), Some(&Collider::new(ColliderShape::Sphere { radius: 2.0 })));
}

#[test]
fn a_collider_overrides_its_material_which_overrides_the_defaults() {
    let values =
        |made_of: PhysicsMaterial| [made_of.friction, made_of.restitution, made_of.density];
    let mut collider = Collider::new(ColliderShape::Sphere { radius: 1.0 });
    assert_eq!(values(collider.effective_material()), [0.5, 0.0, 1.0]);
    let material = collider.material.insert(PhysicsMaterial::default());
    (material.friction, material.density) = (0.1, 900.0);
    collider.density = Some(0.0);
    assert_eq!(values(collider.effective_material()), [0.1, 0.0, 0.0]);
}

#[test]
fn what_would_not_load_is_not_saved() {
    let scene = scene_with(Collider::new(ColliderShape::Sphere { radius: 0.0 }));
    let expected = "node n, component \"four:collider\": \
                    `shape.radius` must be finite and positive, found 0";
    assert_eq!(scene.to_json().unwrap_err().to_string(), expected);
    assert_eq!(scene.to_bytes().unwrap_err().to_string(), expected);
}

#[test]
fn a_pose_target_is_a_real_pose() {
    let problem = |payload| problem("pose-target", &payload);
    assert_eq!(problem(json!(null)), "expected an object, found null");
    assert_eq!(problem(json!({"scale": [1, 1, "NaN"]})), "`scale` must be finite, found NaN");
    assert_eq!(
        problem(json!({"rotation": [0, 0, 0, 0]})),
        "`rotation` must not be all zeros; no rotation is [0, 0, 0, 1]"
    );
}

#[test]
fn a_body_is_physically_possible() {
    let dynamic = |field: &str, value: Value| {
        problem("rigid-body", &json!({"kind": "dynamic", field: value}))
    };
    for field in ["linear_damping", "angular_damping", "physics_weight", "animation_weight"] {
        let expected = format!("`{field}` must be finite and not negative, found -1");
        assert_eq!(dynamic(field, json!(-1)), expected);
    }
    for field in ["linear_velocity", "angular_velocity", "center_of_mass", "initial_position"] {
        let expected = format!("`{field}` must be finite, found inf");
        assert_eq!(dynamic(field, json!([0, "Infinity", 0])), expected);
    }
    assert_eq!(dynamic("mass", json!(0)), "`mass` must be finite and positive, found 0");
    assert_eq!(problem("rigid-body", &json!({"kind": "static", "mass": 0})), "");
    assert_eq!(dynamic("gravity_scale", json!(-1)), "");
    assert_eq!(
        dynamic("inertia_tensor", json!([1, -1, 0, -1, -2, 0, 0, 0, 1])),
        "`inertia_tensor[4]` must be finite and not negative, found -2"
    );
    assert_eq!(
        dynamic("continuous_collision", json!({"speculative": {"prediction_distance": 0}})),
        "`prediction_distance` must be finite and positive, found 0"
    );
}

#[test]
fn a_collider_is_physically_possible() {
    let circle = |field: &str, value: Value| {
        problem("collider", &json!({"shape": {"type": "circle", "radius": 1}, field: value}))
    };
    for field in ["friction", "restitution", "density"] {
        let expected = format!("{field}` must be finite and not negative, found -1");
        assert_eq!(circle(field, json!(-1)), format!("`{expected}"));
        assert_eq!(circle("material", json!({field: -1})), format!("`material.{expected}"));
    }
    assert_eq!(circle("offset", json!({"position": [1, 1, 0], "rotation": [0, 0, 1, 0]})), "");
    assert_eq!(
        circle("offset", json!({"position": [0, 0, 1]})),
        "`offset` of a 2D shape must only move in x and y, and turn about z"
    );
}

#[test]
fn solids_have_a_size() {
    assert_eq!(
        shape_problem("box", json!({"half_extents": [1, 0, 1]})),
        "`shape.half_extents` must be finite and positive, found 0"
    );
    assert_eq!(
        shape_problem("cone", json!({"radius": 1, "half_height": -1})),
        "`shape.half_height` must be finite and positive, found -1"
    );
    assert_eq!(
        shape_problem("convex-hull", json!({"points": [[0, 0, 0], [1, 0, 0], [0, 1, 0]]})),
        "`shape.points` must have at least 4 items, found 3"
    );
}

#[test]
fn outlines_have_no_empty_segment() {
    let outline = |kind, vertices: Value| shape_problem(kind, json!({"vertices": vertices}));
    assert_eq!(outline("polyline", json!([[0, 0], [1, 0], [0, 0]])), "");
    assert_eq!(
        outline("polyline", json!([[0, 0], [1, 0], [1, 0]])),
        "`shape.vertices[2]` must differ from the one before"
    );
    assert_eq!(
        outline("chain", json!([[0, 0], [1, 0], [0, 0]])),
        "`shape.vertices` must not repeat the first at the end; it is implied"
    );
    assert_eq!(outline("chain", json!([])), "`shape.vertices` must have at least 3 items, found 0");
}

#[test]
fn a_polygon_is_convex() {
    let polygon = |vertices: Value| shape_problem("polygon", json!({"vertices": vertices}));
    assert_eq!(polygon(json!([[0, 0], [0, 1], [1, 0]])), "");
    // The second vertex is on an edge, but for its rounding.
    for far_corner in [[9, 0], [0, 9]] {
        assert_eq!(polygon(json!([[0, 0], [0.1, 0.3], [0.3, 0.9], far_corner])), "");
    }
    assert_eq!(
        polygon(json!([[0, 0], [1, 1], [2, 2]])),
        "`shape.vertices` must not all lie on one line"
    );
    assert_eq!(
        polygon(json!([[0, 0], [4, 0], [1, 1], [0, 4]])),
        "`shape.vertices` must form a convex polygon, but the turn reverses at vertex 2"
    );
    assert_eq!(
        polygon(json!([[0, 4], [2, -3], [-4, 1], [4, 1], [-2, -3]])),
        "`shape.vertices` must form a convex polygon, but they go round more than once"
    );
}

#[test]
fn meshes_and_height_fields_are_whole() {
    let mesh = |indices: &[u32]| {
        let vertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0]];
        shape_problem("triangle-mesh", json!({"vertices": vertices, "indices": indices}))
    };
    assert_eq!(mesh(&[0, 1, 2]), "");
    assert_eq!(mesh(&[0, 1]), "`shape.indices` must have 3 items for each triangle, found 2");
    assert_eq!(mesh(&[0, 1, 3]), "`shape.indices[2]` must be less than 3, found 3");
    let field = |rows: u32, columns: u32| {
        let (heights, scale) = ([0; 4], [1; 3]);
        let fields = json!({"rows": rows, "columns": columns, "heights": heights, "scale": scale});
        shape_problem("height-field", fields)
    };
    assert_eq!(field(2, 2), "");
    assert_eq!(field(1, 4), "`shape.rows` and `shape.columns` must be at least 2, found 1 and 4");
    assert_eq!(field(2, u32::MAX), "`shape.heights` must have 2 × 4294967295 items, found 4");
}

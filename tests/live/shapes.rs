//! What an inspector can learn of a type.

use std::collections::{BTreeMap, BTreeSet};

use four_scene::serde_json::json;
use four_scene::{ComponentInfo, NodeId, Scene, SceneComponent, SceneValue, ValueKind, ValueShape};

#[derive(SceneValue)]
struct Metres(f64);

/// A plan.
#[derive(SceneValue)]
enum Plan {
    /// One after the other.
    Both(Box<Plan>, Box<Plan>),
    Chase(NodeId),
    Walk {
        distance: Metres,
    },
    Rest,
}

/// It thinks.
#[derive(SceneComponent)]
struct Brain {
    /// What it is up to.
    plan: Plan,
    #[scene(name = "IQ", default)]
    wits: i8,
    memory: BTreeMap<(char, bool), BTreeSet<String>>,
    eyes: [Option<Vec<f32>>; 2],
    #[scene(serde)]
    notes: Option<u8>,
    #[scene(transient)]
    _mood: f32,
}

/// A line for each field and variant, as an inspector would lay them out.
fn outline(shape: ValueShape, depth: usize, enclosing: &[ValueShape], lines: &mut Vec<String>) {
    if enclosing.iter().any(|it| it.rust_type().is_some() && it.rust_type() == shape.rust_type()) {
        return;
    }
    let parts: Vec<_> = match shape.kind() {
        ValueKind::Struct(fields) | ValueKind::Tuple(fields) => {
            fields.iter().map(|it| (it.name(), it.docs(), Some(it.shape()))).collect()
        }
        ValueKind::Enum { variants, .. } => {
            variants.iter().map(|it| (it.name(), it.docs(), it.content())).collect()
        }
        _ => Vec::new(),
    };
    for (name, docs, part) in parts {
        let ty = part.map(|part| part.to_string()).unwrap_or_default();
        lines.push(format!("{}{name}: {ty} {docs}", "  ".repeat(depth)).trim_end().to_owned());
        part.inspect(|&part| outline(part, depth + 1, &[enclosing, &[shape]].concat(), lines));
    }
}

#[test]
fn a_type_that_recurses_is_outlined() {
    let (shape, mut lines) = (ComponentInfo::of::<Brain>().value_shape(), Vec::new());
    assert_eq!((shape.type_name(), shape.docs()), (Some("Brain"), "It thinks."));
    outline(shape, 0, &[], &mut lines);
    let expected = [
        "plan: Plan What it is up to.",
        "  Both: (Plan, Plan) One after the other.",
        "    : Plan",
        "    : Plan",
        "  Chase: node",
        "  Walk: struct",
        "    distance: Metres",
        "  Rest:",
        "IQ: i8",
        "memory: map of (char, bool) to set of string",
        "eyes: [optional list of f32; 2]",
        "notes: any",
    ];
    assert_eq!(lines, expected);

    let ValueKind::Struct(fields) = shape.kind() else { panic!() };
    assert!(fields.iter().map(|it| it.is_optional()).eq([false, true, false, false, true]));
    assert!(matches!(fields[1].shape().kind(), ValueKind::Integer { min: -128, max: 127 }));
}

#[test]
fn a_blank_is_finite_and_refers_to_nothing() {
    let blank = ComponentInfo::of::<Brain>().value_shape().blank_json().unwrap();
    let expected = json!({"plan": {"Walk": {"distance": 0.0}}, "memory": [], "eyes": [null, null]});
    assert_eq!(blank, expected);
    Scene::new().set_component_json(None, "brain", &blank).unwrap();
}

#[derive(SceneComponent)]
struct Endless(Box<Endless>);

#[derive(SceneComponent)]
struct Hollow(Option<Box<Hollow>>);

#[test]
fn a_type_that_is_its_own_content_does_not_hang() {
    let mut scene = Scene::new();
    assert!(scene.add_component(None, "endless").is_err());
    scene.add_component(None, "hollow").unwrap();
    assert!(scene.field_json(None, "hollow", "x").is_err());
}

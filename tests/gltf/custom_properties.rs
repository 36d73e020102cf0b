//! `extras`, as Blender writes them.

use four_scene::serde_json::{Value, json};
use four_scene::{AssetKey, BoxError, DiagnosticKind, NodeId, SceneComponent};

use crate::support::{Model, component, node, summaries};

#[derive(SceneComponent, Debug, PartialEq)]
#[scene(version = 2, migrate = rename_target)]
struct Switch {
    opens: NodeId,
    #[scene(default)]
    look: Option<AssetKey>,
}

fn rename_target(_: u32, data: &mut Value) -> Result<(), BoxError> {
    *data = json!({"opens": data["target"]});
    Ok(())
}

#[derive(SceneComponent, Debug, PartialEq)]
struct Gravity(f32);

fn level(components: Value) -> Model {
    Model::new(json!({
        "nodes": [
            {"name": "lever", "mesh": 0, "extras": {"components": components, "note": "$5"}},
            {"name": "house", "children": [2, 3]},
            {"name": "door"},
            {"name": "hatch", "extras": {"four:id": "way-out"}},
            {"name": "door"},
        ],
        "meshes": [{"name": "brass", "primitives": []}],
    }))
}

#[test]
fn components_are_objects_or_strings_of_json() {
    let payload = json!({"opens": {"$node": "hatch"}});
    let ways = [
        json!({"switch@2": payload}),
        json!({"switch@2": payload.to_string()}),
        json!(json!({"switch@2": payload}).to_string()),
        json!({"switch": {"target": {"$node": "hatch"}}}),
    ];
    for components in ways {
        let scene = level(components).import();
        assert_eq!(scene.warnings(), []);
        let expected = Switch { opens: node(&scene, "house/hatch"), look: None };
        assert_eq!(scene.get(node(&scene, "lever")), Some(&expected));
        assert_eq!(component(&scene, "lever", "gltf:node"), json!({"extras": {"note": "$5"}}));
    }
}

#[test]
fn a_reference_is_a_name_a_path_an_id_or_a_pointer_property() {
    let cases = [
        (json!({"$node": "house/door"}), "house/door"),
        (json!({"$node": "/door"}), "door"),
        (json!({"$node": "way-out"}), "house/hatch"),
        (json!({"name": "house", "type": "Object"}), "house"),
    ];
    for (opens, path) in cases {
        let look = json!({"name": "brass", "type": "Mesh"});
        let scene = level(json!({"switch@2": {"opens": opens, "look": look}})).import();
        let expected = Switch { opens: node(&scene, path), look: Some(AssetKey::new("#Mesh0")) };
        assert_eq!(scene.get(node(&scene, "lever")), Some(&expected));
    }
}

#[test]
fn a_pointer_property_means_a_name_and_never_another_node_s_id() {
    let pointing = || level(json!({"switch@2": {"opens": {"name": "way-out", "type": "Object"}}}));
    let scene = pointing().with("/nodes/4/name", json!("way-out")).import();
    let switch: &Switch = scene.get(node(&scene, "lever")).unwrap();
    assert_eq!(scene.name(switch.opens), Some("way-out"));
    assert_eq!(
        pointing().errors(),
        ["extras.components.switch@2: no node is called \"way-out\"; export that object too"]
    );
}

#[test]
fn components_that_are_not_read_are_reported() {
    let extras = json!({"components": {"gravity": 1}});
    let model = level(json!({}))
        .with("/scenes", json!([{"nodes": [0, 1, 4]}, {}]))
        .with("/materials", json!([{}]));
    for (owner, field) in [
        ("/meshes/0", "meshes[0]."),
        ("/materials/0", "materials[0]."),
        ("/scenes/1", "scenes[1]."),
        ("", ""),
    ] {
        let scene = model.clone().with(&format!("{owner}/extras"), extras.clone()).import();
        let expected = format!(
            "{field}extras.components: these are not applied; components belong on a node \
             (in Blender, an object or a bone) or on the default scene"
        );
        assert_eq!(summaries(scene.warnings()), [expected]);
    }
}

#[test]
fn the_scene_s_components_are_globals() {
    let extras = json!({"components": {"gravity": 9.81}});
    let scene = Model::new(json!({"scenes": [{"extras": extras}]})).import();
    assert_eq!(scene.global(), Some(&Gravity(9.81)));
}

#[test]
fn an_unknown_component_and_a_missing_target_are_kept_and_reported() {
    let scene = level(json!({"swich": {"opens": {"$node": "gate"}}})).import();
    let kinds: Vec<_> = scene.warnings().iter().map(|warning| warning.kind()).collect();
    assert_eq!(kinds, [DiagnosticKind::UnknownComponent, DiagnosticKind::DanglingReference]);
    assert_eq!(
        summaries(scene.warnings())[1],
        "opens: refers to node gate, which is not in the file"
    );
}

#[test]
fn mistakes_are_errors() {
    let cases = [
        (json!({"switch@2": {"opens": {"$node": "door"}}}), "several nodes answer to \"door\""),
        (json!({"gravity": "high"}), "expected a number, found the string \"high\""),
        (json!({"gravity": "{\"a\" 1}"}), "gravity: at character 6 of this string: expected"),
    ];
    for (components, expected) in cases {
        let errors = level(components).errors();
        assert!(errors.len() == 1 && errors[0].contains(expected), "{errors:?}");
    }
    assert_eq!(
        level(json!("")).with("/nodes/4/extras", json!({"four:id": "way-out"})).errors(),
        ["nodes[4]: node 3 has this id too; give each its own \"four:id\""]
    );
}

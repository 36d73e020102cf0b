//! Models whose nodes or container are wrong: each gives an error that says where and why.

use four_scene::serde_json::{Value, json};
use four_scene::{DiagnosticKind, Scene};

use crate::support::Model;

#[test]
fn each_mistake_has_its_message() {
    let cases = [
        (
            "/asset/version",
            json!("1.0"),
            "asset.version: the file needs glTF 1.0, and only 2.0 is imported",
        ),
        (
            "/asset/minVersion",
            json!("2.1"),
            "asset.minVersion: the file needs glTF 2.1, and only 2.0 is imported",
        ),
        (
            "/nodes/1/children",
            json!([1]),
            "nodes[1].children[0]: node 1 is a child of node 0 already",
        ),
        (
            "/nodes/1/children",
            json!([2]),
            "nodes[1].children[0]: expected an index into \"nodes\", which has 2, found 2",
        ),
        (
            "/nodes/1/scale",
            json!([1, 1]),
            "scale: expected a list of 3 numbers, found a list of 2 items",
        ),
    ];
    for (pointer, value, expected) in cases {
        assert_eq!(Model::rigged().with(pointer, value).errors(), [expected]);
    }
}

#[test]
fn a_cycle_is_reported_at_a_node_in_it() {
    let model = Model::new(json!({"nodes": [{}, {"children": [0, 1]}]}));
    assert_eq!(model.errors(), ["nodes[1]: this node is its own ancestor"]);
}

#[test]
fn a_container_that_is_cut_short_or_lies_is_damaged() {
    let file = Model::rigged().glb();
    let kind = |bytes: &[u8]| Scene::from_bytes(bytes).unwrap_err().kind();
    for length in 4..file.len() {
        assert_eq!(kind(&file[..length]), DiagnosticKind::Damaged, "cut at {length}");
    }
    for (offset, lie) in [(8, 0), (8, 11), (8, 19), (12, u32::MAX), (16, 0)] {
        let mut file = file.clone();
        file[offset..][..4].copy_from_slice(&lie.to_le_bytes());
        assert_eq!(kind(&file), DiagnosticKind::Damaged, "{lie} at {offset}");
    }
}

fn pointers(value: &Value, here: &str, all: &mut Vec<String>) {
    let members = value.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
    let items = value.as_array().into_iter().flatten().enumerate();
    for (step, inner) in members.chain(items.map(|(index, it)| (index.to_string(), it))) {
        all.push(format!("{here}/{step}"));
        pointers(inner, &format!("{here}/{step}"), all);
    }
}

#[test]
fn any_value_anywhere_loads_and_saves_or_is_refused_with_its_place() {
    let sparse = json!({"count": 1, "values": {"bufferView": 0, "byteOffset": 0},
        "indices": {"bufferView": 1, "byteOffset": 0, "componentType": 5121}});
    let model = Model::rigged()
        .with("/accessors/1/sparse", sparse)
        .with("/accessors/1/byteOffset", json!(0))
        .with("/bufferViews/1/byteStride", json!(12))
        .with("/cameras", json!([{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}]))
        .with(
            "/extensions",
            json!({"KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {}}]}}),
        )
        .with("/nodes/1/camera", json!(0))
        .with("/nodes/1/extensions", json!({"KHR_lights_punctual": {"light": 0}}))
        .with("/nodes/1/extras", json!({"four:id": "x", "components": {"aim": {"$node": "body"}}}));
    model.import();
    let mut all = Vec::new();
    pointers(&model.json, "", &mut all);
    let values = json!([null, 0, 1, 3, -1, 0.5, 1e300, u32::MAX, u64::MAX, "", [], [0], {}]);
    for pointer in all {
        for value in values.as_array().unwrap() {
            match Scene::from_bytes(&model.clone().with(&pointer, value.clone()).glb()) {
                Ok(scene) => {
                    _ = Scene::from_bytes(&scene.to_bytes().expect(&pointer)).expect(&pointer)
                }
                Err(error) => {
                    let is_vital = ["/asset", "/nodes"].iter().any(|it| pointer.starts_with(it));
                    assert!(is_vital, "{pointer}: {error}");
                    assert!(error.diagnostics()[0].line().is_some(), "{pointer}: {error}")
                }
            }
        }
    }
}

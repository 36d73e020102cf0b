//! Models that are wrong: each gives an error that says where and why.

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
        ("/scene", json!(1), "scene: expected an index into \"scenes\", which has 1, found 1"),
        (
            "/scenes/0/nodes",
            json!([0, 1]),
            "scenes[0].nodes[1]: node 1 is a child of node 0 already",
        ),
        (
            "/nodes/0/children",
            json!([1, 1]),
            "nodes[0].children[1]: node 1 is a child of node 0 already",
        ),
        (
            "/nodes/0/mesh",
            json!(1u64 << 32),
            "mesh: expected an index into \"meshes\", which has 1, found 4294967296",
        ),
        (
            "/nodes/0/weights",
            json!([1]),
            "weights: expected one for each of 0 morph targets, found 1",
        ),
        (
            "/meshes/0/weights",
            json!([1]),
            "meshes[0].weights: expected one for each of 0 morph targets, found 1",
        ),
        (
            "/accessors/1/count",
            json!(1.5),
            "accessors[1]: invalid type: floating point `1.5`, expected u64",
        ),
        (
            "/nodes/1/scale",
            json!([1, 1]),
            "scale: expected a list of 3 numbers, found a list of 2 items",
        ),
        (
            "/skins/0/joints",
            json!([0, 1]),
            "skins[0].inverseBindMatrices: expected one for each of 2 joints, found 1",
        ),
        (
            "/skins/0/inverseBindMatrices",
            json!(1),
            "skins[0].inverseBindMatrices: expected an accessor of MAT4, found one of VEC3",
        ),
        ("/accessors/1/count", json!(0), "accessors[1].count: an accessor needs an element"),
        (
            "/accessors/1/count",
            json!(1),
            "animations[0].samplers[0]: its values: expected 6 numbers, found 3",
        ),
        ("/accessors/1/count", json!(3), "accessors[1]: it ends at byte 36 of a view that has 24"),
        (
            "/accessors/1/count",
            json!("2"),
            "accessors[1]: invalid type: string \"2\", expected u64",
        ),
        (
            "/accessors/1/componentType",
            json!(5123),
            "accessors[1].componentType: expected floats, or normalized integers of 8 or 16 bits",
        ),
        (
            "/accessors/2/bufferView",
            json!(1),
            "animations[0].samplers[0]: its times[1]: expected a time after 0.0, found 0.0",
        ),
        (
            "/bufferViews/1/byteStride",
            json!(4),
            "accessors[1]: its elements have 12 bytes, but its view's stride is 4",
        ),
        (
            "/bufferViews/1/byteLength",
            json!(999),
            "bufferViews[1]: it ends at byte 1063 of a buffer that has 128",
        ),
        (
            "/buffers/0/byteLength",
            json!(999),
            "buffers[0]: the buffer is cut short: it has 128 of 999 bytes",
        ),
        ("/buffers/0/uri", json!("data:;base64"), "buffers[0].uri: a data URI needs a comma"),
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
fn compressed_keyframes_are_refused() {
    let meshopt = json!({"EXT_meshopt_compression": {}});
    let errors = Model::rigged().with("/bufferViews/1/extensions", meshopt).errors();
    assert!(errors[0].starts_with("bufferViews[1]: a skin or an animation is compressed"));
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
                    assert!(error.diagnostics()[0].line().is_some(), "{pointer}: {error}")
                }
            }
        }
    }
}

//! Keyframes that are compressed with meshopt. Its own encoder, version 1.3, made the streams.

use std::io::ErrorKind;

use four_scene::serde_json::{Value, json};
use four_scene::{LoadOptions, Scene};

use crate::support::{FLOAT, Model, bytes_of, summaries};

const EXT: &str = "EXT_meshopt_compression";
const KHR: &str = "KHR_meshopt_compression";
const POSITIONS: [f32; 6] = [1., -2., 0.5, 4., 5., -6.25];
const ROTATIONS: [f32; 8] = [0., -0.6, 0., 0.8, -0.5, 0.5, -0.5, 0.5];
const PLAIN: &str = "oer6+gACAL8A/wBvAP0AAAAAAAAAAAAAAIA/AAAAwAAAAD8AAAA=";

/// Adds a view whose bytes are in the base64 `stream`, and which has no fallback.
fn compressed(model: &mut Model, extension: &str, stream: &str, mut how: Value) -> usize {
    let length = stream.trim_end_matches('=').len() * 3 / 4;
    let uri = format!("data:application/octet-stream;base64,{stream}");
    how["buffer"] = json!(model.push("buffers", json!({"uri": uri, "byteLength": length})));
    how["byteLength"] = json!(length);
    let length = how["count"].as_u64().unwrap() * how["byteStride"].as_u64().unwrap();
    let fallback = json!({"byteLength": length, "extensions": {extension: {"fallback": true}}});
    let buffer = model.push("buffers", fallback);
    model.json["extensionsRequired"] = json!([extension]);
    let view = json!({"buffer": buffer, "byteLength": length, "extensions": {extension: how}});
    model.push("bufferViews", view)
}

/// One node, and a channel whose values are the accessor 1, which is still to be added.
fn animated(path: &str) -> Model {
    let mut model = Model::new(json!({"nodes": [{}]}));
    model.clip("clip", 0, path, "LINEAR", 1);
    model
}

fn moving(extension: &str, stream: &str, filter: &str) -> Model {
    let mut model = animated("translation");
    let how = json!({"mode": "ATTRIBUTES", "filter": filter, "count": 2, "byteStride": 12});
    let view = compressed(&mut model, extension, stream, how);
    let accessor = json!({"bufferView": view, "componentType": FLOAT, "type": "VEC3", "count": 2});
    model.push("accessors", accessor);
    model
}

#[track_caller]
fn values(scene: &Scene) -> Vec<f32> {
    assert_eq!(scene.warnings(), []);
    scene.clips(None).next().unwrap().1.channels[0].values.to_vec()
}

#[test]
fn both_versions_decode_with_and_without_the_exponential_filter() {
    let cases = [
        (
            EXT,
            "NONE",
            "oAAAAAEgAAAAAAABMAAAAL8BMAAAAP8AAAEwAAAAbwEwAAAA/QAAAAAAAAAAAAAAAAAAAAAAAAAAAACAPwAAAMAAAAA/",
        ),
        (
            EXT,
            "EXPONENTIAL",
            "oAABMAAAACAAASAAAAAAATAAAACQASAAAAABIAAAAAABMAAAAHMBEAAAAAEgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAD0AOD/9AAIAPQ=",
        ),
        (KHR, "NONE", PLAIN),
        (KHR, "EXPONENTIAL", "oe6+/gAgAAIAkAACAHMAAQACAAAAAAAAAAAAABAA9ADg//QACAD0AAEA"),
    ];
    for (extension, filter, stream) in cases {
        assert_eq!(values(&moving(extension, stream, filter).import()), POSITIONS, "{stream}");
    }
}

#[test]
fn the_quaternion_filter_gives_rotations() {
    let cases = [
        (
            EXT,
            "oAEwAAAA/AEwAAAAtQEwAAAAPAEwAAAAcQEwAAAA/AEwAAAAtQEwAAAABQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAGSTAAD/fw==",
        ),
        (KHR, "of+/APwAtQA8AHEA/AC1AAUAAAAAAAAAAAAAAAAAAAAAZJMAAP9/AAA="),
    ];
    // The filter makes the largest part positive, which leaves the rotation as it is.
    let expected = ROTATIONS.iter().zip([1., 1., 1., 1., -1., -1., -1., -1.]).map(|(a, b)| a * b);
    for (extension, stream) in cases {
        let mut model = animated("rotation");
        let how =
            json!({"mode": "ATTRIBUTES", "filter": "QUATERNION", "count": 2, "byteStride": 8});
        let accessor = json!({"bufferView": compressed(&mut model, extension, stream, how),
            "componentType": 5122, "normalized": true, "type": "VEC4", "count": 2});
        model.push("accessors", accessor);
        let found = values(&model.import());
        assert!(expected.clone().zip(&found).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?}");
    }
}

#[test]
fn the_indices_of_a_sparse_accessor_may_be_compressed() {
    let mut model = animated("scale");
    let changes = model.view(&bytes_of(&[7., 8., 9.]));
    let how = json!({"mode": "INDICES", "count": 1, "byteStride": 2});
    let sparse = json!({"count": 1, "values": {"bufferView": changes}, "indices":
        {"bufferView": compressed(&mut model, EXT, "0QQAAAAA", how), "componentType": 5123}});
    let accessor = json!({"componentType": FLOAT, "type": "VEC3", "count": 2, "sparse": sparse});
    model.push("accessors", accessor);
    assert_eq!(values(&model.import()), [0., 0., 0., 7., 8., 9.]);
}

#[test]
fn a_fallback_is_used_if_it_is_there() {
    let file = moving(KHR, PLAIN, "NONE").with("/buffers/2/uri", json!("fallback.bin")).glb();
    let with = LoadOptions::new().resolver(|_: &str| Ok(bytes_of(&[3.; 6])));
    let without = LoadOptions::new().resolver(|_: &str| Err(ErrorKind::NotFound.into()));
    assert_eq!(values(&Scene::from_bytes_with(&file, &with).unwrap()), [3.; 6]);
    assert_eq!(values(&Scene::from_bytes_with(&file, &without).unwrap()), POSITIONS);
}

#[test]
fn a_stream_that_does_not_decode_costs_only_its_channel() {
    let count = format!("/bufferViews/1/extensions/{KHR}/count");
    let cases = [
        (
            moving(EXT, "AAAAAA==", "NONE"),
            "its meshopt data cannot be decoded: invalid encoded stream",
        ),
        (
            moving(KHR, PLAIN, "QUATERNION"),
            "its meshopt data cannot be decoded: invalid vertex layout",
        ),
        (
            moving(KHR, PLAIN, "WAVELET"),
            "expected a filter of meshopt, found the string \"WAVELET\"",
        ),
        (
            moving(KHR, PLAIN, "NONE").with(&count, json!(1 << 26)),
            "38 bytes of meshopt data cannot hold 805306368",
        ),
    ];
    for (model, reason) in cases {
        let scene = model.import();
        let [warning] = &summaries(scene.warnings())[..] else { panic!("{reason}") };
        let end = format!("{reason}; channel 0 of the clip \"clip\" is kept among the extras");
        assert!(warning.starts_with("bufferViews[1].") && warning.ends_with(&end), "{warning}");
        assert_eq!(scene.len(), 1);
    }
}

//! Skins, clips, and the accessors behind them.

use four_scene::serde_json::{Value, json};
use four_scene::{Channel, Scene};

use crate::support::{FLOAT, Model, bytes_of, extras, node, summaries};

fn morphing_node() -> Model {
    let meshes = json!([{"primitives": [{"targets": [{}, {}]}]}]);
    Model::new(json!({"nodes": [{"name": "a", "mesh": 0}], "meshes": meshes}))
}

fn channel(scene: &Scene) -> &Channel {
    &scene.clips(None).next().unwrap().1.channels[0]
}

/// The values of a channel that animates `path` with `accessor`.
fn values(mut model: Model, path: &str, accessor: Value) -> Vec<f32> {
    let output = model.push("accessors", accessor);
    model.clip("clip", 0, path, "LINEAR", output);
    channel(&model.import()).values.to_vec()
}

#[test]
fn a_clip_moves_a_skin_s_joints() {
    let mut scene = Model::rigged().import();
    assert_eq!(scene.warnings(), []);
    let body = node(&scene, "body");
    scene.apply_clip(scene.find_clip(body, "rise").unwrap(), 0.5).unwrap();
    let joints = scene.joint_matrices(scene.skin_of(body).unwrap()).unwrap();
    assert_eq!(joints[0][12..15], [0., 1., -3.]);
    assert_eq!(channel(&scene).target_name, "arm");
}

#[test]
fn each_interpolation_gives_its_morph_weights() {
    let spline = [0., 0., 0., 1., 1., 0., 0., 0., 1., 0., 0., 0.];
    let cases: [(_, &[f32], _); 3] = [
        ("STEP", &[0., 1., 1., 0.], [0., 1.]),
        ("LINEAR", &[0., 1., 1., 0.], [0.5, 0.5]),
        ("CUBICSPLINE", &spline, [0.75, 0.5]),
    ];
    for (interpolation, values, halfway) in cases {
        let mut model = morphing_node();
        let output = model.floats("SCALAR", values.len(), values);
        model.clip("smile", 0, "weights", interpolation, output);
        let mut scene = model.import();
        let a = node(&scene, "a");
        let report = scene.apply_clip(scene.find_clip(a, "smile").unwrap(), 1.0).unwrap();
        assert_eq!(report.morph_weights, [(a, halfway.to_vec())], "{interpolation}");
    }
}

#[test]
fn integers_are_normalized() {
    let cases: [(u32, &[u8], _); 4] = [
        (5120, &[0x80, 0x81, 0, 0x7F], [-1., -1., 0., 1.]),
        (5121, &[0, 51, 255, 0], [0., 0.2, 1., 0.]),
        (5122, &[0, 0x80, 1, 0x80, 0, 0, 0xFF, 0x7F], [-1., -1., 0., 1.]),
        (5123, &[0, 0, 0x33, 0x33, 0xFF, 0xFF, 0, 0], [0., 0.2, 1., 0.]),
    ];
    for (component, bytes, expected) in cases {
        let mut model = morphing_node();
        let accessor = json!({"bufferView": model.view(bytes), "componentType": component,
            "normalized": true, "type": "SCALAR", "count": 4});
        assert_eq!(values(model, "weights", accessor), expected);
    }
}

#[test]
fn a_stride_skips_what_is_interleaved() {
    let mut model = morphing_node();
    let view = model.view(&bytes_of(&[9., 1., 2., 3., 9., 9., 4., 5., 6.]));
    let accessor = json!({"bufferView": view, "byteOffset": 4, "componentType": FLOAT, "type": "VEC3", "count": 2});
    let model = model.with("/bufferViews/0/byteStride", json!(20));
    assert_eq!(values(model, "scale", accessor), [1., 2., 3., 4., 5., 6.]);
}

#[test]
fn sparse_values_replace_stored_ones_or_zeros() {
    let mut model = morphing_node();
    let (base, indices) = (model.view(&bytes_of(&[1.; 6])), model.view(&[9, 9, 1, 0]));
    let mut accessor = json!({"componentType": FLOAT, "type": "VEC3", "count": 2, "sparse": {
        "count": 1,
        "indices": {"bufferView": indices, "byteOffset": 2, "componentType": 5123},
        "values": {"bufferView": model.view(&bytes_of(&[4., 5., 6.]))},
    }});
    assert_eq!(values(model.clone(), "scale", accessor.clone()), [0., 0., 0., 4., 5., 6.]);
    accessor["bufferView"] = json!(base);
    assert_eq!(values(model.clone(), "scale", accessor.clone()), [1., 1., 1., 4., 5., 6.]);

    accessor["sparse"]["indices"]["byteOffset"] = json!(0);
    let output = model.push("accessors", accessor);
    model.clip("clip", 0, "scale", "LINEAR", output);
    let warning = &summaries(model.import().warnings())[0];
    let expected = "accessors[0].sparse.indices: expected indices below 2, found 2313;";
    assert!(warning.starts_with(expected), "{warning}");
}

fn pointing_at(pointer: &str) -> Value {
    json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}})
}

#[test]
fn a_pointer_to_a_node_s_transform_plays_and_leaves_the_clip_s_id_alone() {
    let import = |pointer| {
        let model = Model::rigged().with("/animations/0/name", json!(""));
        let model = model.with("/extensionsRequired", json!(["KHR_animation_pointer"]));
        model.with("/animations/0/channels/0/target", pointing_at(pointer)).import()
    };
    let mut scene = import("/nodes/1/translation");
    assert_eq!(scene.warnings(), []);
    let clip = scene.find_clip(None, "").unwrap();
    scene.apply_clip(clip, 1.0).unwrap();
    assert_eq!(scene.transform(node(&scene, "body/arm")).unwrap().position, [0., 2., 0.]);
    assert_eq!(import("/materials/0/emissiveFactor").find_clip(None, ""), Some(clip));
}

#[test]
fn any_other_pointer_is_kept_with_its_keyframes() {
    let mut model = morphing_node();
    let flags = json!({"bufferView": model.view(&[1, 0]), "componentType": 5121,
        "type": "SCALAR", "count": 2});
    let output = model.push("accessors", flags);
    model.clip("blink", 0, "", "STEP", output);
    let target = pointing_at("/nodes/0/extensions/KHR_node_visibility/visible");
    let scene = model.with("/animations/0/channels/0/target", target.clone()).import();
    assert_eq!(
        summaries(scene.warnings()),
        ["animations[0].channels[0].target: it animates no node's transform or morph weights; \
          channel 0 of the clip \"blink\" is kept among the extras"]
    );
    assert_eq!(extras(&scene)["/animations/0/channels/0"]["target"], target);
    assert_eq!(
        extras(&scene)["/animations/0/samplers/0"],
        json!({"input": [0., 2.], "output": [1., 0.], "interpolation": "STEP"})
    );
}

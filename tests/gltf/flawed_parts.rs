//! A part that cannot be read is named in a warning and kept, and the rest of the model loads.

use std::io::ErrorKind;

use four_scene::serde_json::{Value, json};
use four_scene::{DiagnosticKind, LoadOptions, Scene};

use crate::support::{Model, component, extras, node, summaries};

const RISE: &str = "channel 0 of the clip \"rise\"";
const RIG: &str = "the skin \"rig\"";

fn reference(scene: &Scene, path: &str) -> Value {
    json!({"$node": node(scene, path).to_string()})
}

#[test]
fn each_flaw_has_its_warning() {
    let cases = [
        (
            "/scene",
            json!(1),
            "scene: expected an index into \"scenes\", which has 1, found 1",
            "it",
        ),
        (
            "/scenes/0/nodes",
            json!([0, 2]),
            "scenes[0].nodes[1]: expected an index into \"nodes\", which has 2, found 2",
            "it",
        ),
        ("/cameras", json!(null), "cameras: expected a list, found null", "it"),
        (
            "/nodes/0/children",
            json!([1, 1]),
            "nodes[0].children[1]: node 1 is a child of node 0 already",
            "it",
        ),
        (
            "/nodes/1/mesh",
            json!(1u64 << 32),
            "mesh: expected an index into \"meshes\", which has 1, found 4294967296",
            "it",
        ),
        (
            "/nodes/1/skin",
            json!(-1),
            "skin: expected an index into \"skins\", which has 1, found -1",
            "it",
        ),
        (
            "/nodes/1/extensions",
            json!([]),
            "extensions: expected an object, found a list of 0 items",
            "it",
        ),
        (
            "/nodes/0/weights",
            json!([1]),
            "weights: expected one for each of 0 morph targets, found 1",
            "it",
        ),
        (
            "/meshes/0/weights",
            json!([1]),
            "meshes[0].weights: expected one for each of 0 morph targets, found 1",
            "it",
        ),
        ("/meshes/0/name", json!(7), "meshes[0].name: expected a string, found 7", "it"),
        (
            "/skins/0/skeleton",
            json!(2),
            "skins[0].skeleton: expected an index into \"nodes\", which has 2, found 2",
            "it",
        ),
        (
            "/skins/0/joints",
            json!([0, 1]),
            "skins[0].inverseBindMatrices: expected one for each of 2 joints, found 1",
            RIG,
        ),
        (
            "/skins/0/joints",
            json!([null]),
            "skins[0].joints[0]: expected an index into \"nodes\", which has 2, found null",
            RIG,
        ),
        (
            "/skins/0/inverseBindMatrices",
            json!(1),
            "skins[0].inverseBindMatrices: expected an accessor of MAT4, found one of VEC3",
            RIG,
        ),
        (
            "/animations/0/channels",
            json!({}),
            "animations[0].channels: expected a list, found an object",
            "the clip \"rise\"",
        ),
        (
            "/animations/0/channels/0/target/path",
            json!("weights"),
            "animations[0].channels[0]: its node has no morph targets",
            RISE,
        ),
        (
            "/animations/0/samplers/0/interpolation",
            json!("CATMULLROMSPLINE"),
            "animations[0].samplers[0].interpolation: expected \"STEP\", \"LINEAR\" or \"CUBICSPLINE\", found the string \"CATMULLROMSPLINE\"",
            RISE,
        ),
        (
            "/accessors/1/count",
            json!(1.5),
            "accessors[1]: invalid type: floating point `1.5`, expected u64",
            RISE,
        ),
        ("/accessors/1/count", json!(0), "accessors[1].count: an accessor needs an element", RISE),
        (
            "/accessors/1/count",
            json!(1),
            "animations[0].samplers[0]: its values: expected 6 numbers, found 3",
            RISE,
        ),
        (
            "/accessors/1/count",
            json!(3),
            "accessors[1]: it ends at byte 36 of a view that has 24",
            RISE,
        ),
        (
            "/accessors/1/componentType",
            json!(5123),
            "accessors[1].componentType: expected floats, or normalized integers of 8 or 16 bits",
            RISE,
        ),
        (
            "/bufferViews/2/byteOffset",
            json!(80),
            "animations[0].samplers[0]: its times[1]: expected a time after 4.0, found 0.0",
            RISE,
        ),
        (
            "/bufferViews/1/byteStride",
            json!(4),
            "accessors[1]: its elements have 12 bytes, but its view's stride is 4",
            RISE,
        ),
        (
            "/bufferViews/1/byteLength",
            json!(999),
            "bufferViews[1]: it ends at byte 1063 of a buffer that has 128",
            RISE,
        ),
    ];
    for (pointer, value, flaw, part) in cases {
        let model = Model::rigged().with(pointer, value);
        let mut scene = model.import();
        let expected = format!("{flaw}; {part} is kept among the extras");
        assert_eq!(summaries(scene.warnings()), [expected]);

        scene.apply_clip(scene.find_clip(None, "reach").unwrap(), 2.0).unwrap();
        assert_eq!(scene.transform(node(&scene, "body/arm")).unwrap().position, [2., 0., 0.]);
        assert_eq!(scene.skins(None).count(), usize::from(part != RIG), "{flaw}");
        assert_eq!(component(&scene, "body", "gltf:mesh")["mesh"], json!({"$asset": "#Mesh0"}));
        let strict = LoadOptions::new().strict(true);
        assert!(Scene::from_bytes_with(&model.glb(), &strict).is_err(), "{flaw}");
    }
}

#[test]
fn a_buffer_that_cannot_be_read_is_named_for_each_part_that_needs_it() {
    let options = LoadOptions::new().resolver(|source: &str| match source {
        "short.bin" => Ok(vec![0; 3]),
        _ => Err(std::io::Error::new(ErrorKind::NotFound, "it is gone")),
    });
    let cases = [
        ("lost.bin", "buffers[0].uri: cannot read the buffer \"lost.bin\": it is gone"),
        ("short.bin", "buffers[0]: the buffer is cut short: it has 3 of 128 bytes"),
        ("data:;base64", "buffers[0].uri: a data URI needs a comma"),
    ];
    for (uri, flaw) in cases {
        let scene = Scene::from_json_with(&Model::rigged().gltf(uri), &options).unwrap();
        let parts = [RIG, RISE, "channel 0 of the clip \"reach\""];
        let expected = parts.map(|part| format!("{flaw}; {part} is kept among the extras"));
        assert_eq!(summaries(scene.warnings()), expected);
        assert_eq!(scene.len(), 2);
    }
}

#[test]
fn a_buffer_that_is_refused_fails_the_load() {
    let refuse = |_: &str| Err(std::io::Error::new(ErrorKind::PermissionDenied, "it is private"));
    let options = LoadOptions::new().resolver(refuse);
    let error = Scene::from_json_with(&Model::rigged().gltf("a.bin"), &options).unwrap_err();
    assert_eq!(
        summaries(error.diagnostics()),
        ["buffers[0].uri: cannot read the buffer \"a.bin\": it is private"]
    );
}

#[test]
fn a_kept_channel_has_its_node_and_its_keyframes() {
    let path = "/animations/0/channels/0/target/path";
    let scene = Model::rigged().with(path, json!("weights")).import();
    let extras = extras(&scene);
    assert_eq!(extras["/animations/0/name"], "rise");
    assert_eq!(
        extras["/animations/0/channels/0"],
        json!({"sampler": 0, "target": {"node": reference(&scene, "body/arm"), "path": "weights"}})
    );
    assert_eq!(
        extras["/animations/0/samplers/0"],
        json!({"input": [0., 2.], "output": [0., 0., 0., 0., 4., 0.], "interpolation": "LINEAR"})
    );
}

#[test]
fn a_kept_skin_has_its_joints_its_users_and_its_matrices() {
    let scene = Model::rigged().with("/skins/0/joints", json!([1, 9])).import();
    let bind = [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., 0., -3., 1.];
    assert_eq!(
        extras(&scene)["/skins/0"],
        json!({"name": "rig", "joints": [reference(&scene, "body/arm"), 9],
            "nodes": [reference(&scene, "body")], "inverseBindMatrices": bind})
    );
}

#[test]
fn a_light_or_a_camera_of_an_unknown_type_is_kept_with_the_link_to_it() {
    let (area, fisheye) = (json!({"type": "area", "size": 2}), json!({"type": "fisheye"}));
    let light = |index: u32| json!({"KHR_lights_punctual": {"light": index}});
    let scene = Model::new(json!({
        "nodes": [{"name": "a", "camera": 0, "extensions": light(0)}, {"name": "b", "extensions": light(1)}],
        "cameras": [fisheye],
        "extensions": {"KHR_lights_punctual": {"lights": [area, {"type": "spot"}]}},
    }))
    .import();
    assert_eq!(
        summaries(scene.warnings()),
        [
            "cameras[0]: expected the type \"perspective\" or \"orthographic\", and a key of that \
             name; it is kept among the extras",
            "extensions.KHR_lights_punctual.lights[0].type: expected \"directional\", \"point\" or \
             \"spot\", found the string \"area\"; it is kept among the extras",
        ]
    );
    assert_eq!(extras(&scene)["/cameras/0"], fisheye);
    assert_eq!(extras(&scene)["/extensions/KHR_lights_punctual/lights/0"], area);
    let links = json!({"/camera": 0, "/extensions/KHR_lights_punctual/light": 0});
    assert_eq!(component(&scene, "a", "gltf:node"), links);
    assert_eq!(component(&scene, "b", "gltf:light")["kind"]["spot"]["inner_cone_angle"], 0.0);
}

#[test]
fn a_repeated_time_plays_as_a_jump() {
    let mut model = Model::new(json!({"nodes": [{"name": "a"}]}));
    let input = model.floats("SCALAR", 4, &[0., 1., 1., 2.]);
    let output = model.floats("VEC3", 4, [[0.; 3], [2.; 3], [6.; 3], [8.; 3]].as_flattened());
    model.clip("jump", 0, "translation", "LINEAR", output);
    let scene = model.with("/animations/0/samplers/0/input", json!(input)).import();
    assert_eq!(
        summaries(scene.warnings()),
        [
            "animations[0].samplers[0].input: keyframe 2 repeats the time of the one before; that one \
          is moved just before it"
        ]
    );
    let clip = scene.clips(None).next().unwrap().1;
    for (time, expected) in [(0.5, 1.), (1f32.next_down(), 2.), (1., 6.), (1.5, 7.)] {
        assert!((clip.channels[0].sample(time)[0] - expected).abs() < 1e-6, "at {time}");
    }
    assert_eq!(clip.duration(), 2.);
}

#[test]
fn another_tool_s_components_are_plain_extras() {
    for components in [json!(["seal", "rotor"]), json!("seal, rotor"), json!(3), json!(null)] {
        let theirs = json!({"components": components});
        let scene = Model::new(json!({
            "nodes": [{"name": "pump", "mesh": 0, "extras": theirs}],
            "meshes": [{"extras": theirs}],
            "scenes": [{"nodes": [0], "extras": theirs}],
        }))
        .import();
        assert_eq!(scene.warnings(), []);
        assert_eq!(component(&scene, "pump", "gltf:node"), json!({"extras": theirs}));
        assert_eq!(extras(&scene)["scenes"][0]["extras"], theirs);
    }
}

#[test]
fn what_only_looks_like_our_components_is_kept_and_reported() {
    let mesh = json!({"name": "seal", "type": "Mesh"});
    let cases = [
        (json!("{4F2A-11}"), "/extras/components", json!("{4F2A-11}")),
        (json!("{\"\": 1}"), "/extras/components", json!("{\"\": 1}")),
        (json!({"": 1}), "/extras/components/", json!(1)),
        (json!({"part": "{'a': 1}"}), "/extras/components/part", json!("{'a': 1}")),
        (json!({"part": mesh}), "/extras/components/part", mesh.clone()),
        (json!({"gltf:node": 1}), "/extras/components/gltf:node", json!(1)),
    ];
    for (components, pointer, kept) in cases {
        let pump = json!({"name": "pump", "extras": {"components": components}});
        let scene = Model::new(json!({"nodes": [pump]})).import();
        let kinds: Vec<_> = scene.warnings().iter().map(|warning| warning.kind()).collect();
        assert_eq!(kinds, [DiagnosticKind::InvalidValue], "{components}");
        assert_eq!(component(&scene, "pump", "gltf:node"), json!({pointer: kept}));
    }
}

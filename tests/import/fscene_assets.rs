//! The resources, payloads, views, skins and animations of `.fscene` documents.

use std::io;

use four_scene::serde_json::{self, Value, json};
use four_scene::{AssetCatalog, AssetKey, AssetRef, Context, DiagnosticKind, Limits, LoadOptions};
use four_scene::{Document, NodeId, Scene, SceneComponent};

use crate::support::*;

const DOCUMENT: &str = "X0YSK0FWY14EKA1VG12HZRWRTM";
const RIG: &str = r##""roots": ["#A"], "nodes": {
    "#A": {"name": "hip", "children": ["#B"], "skin": "#C"}, "#B": {"name": "hand"}},
  "skins": {"#C": {"joints": ["#A", "#B"], "inverseBindMatrices": "#D", "skeleton": "#A"}},
  "animations": {"#H": {"name": "wave", "channels": [
    {"target": "#B", "property": "translation", "timeline": "#E", "keyframes": "#F"},
    {"target": "#A", "targetName": "hip", "property": "weights", "timeline": "#E", "keyframes": "#G"}]}},
  "payloads": {"#D": {}, "#E": {}, "#F": {}, "#G": {}}"##;
const LOWERED: [f32; 16] = [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., -1., 0., 1.];

fn rig(text: &str, times: [f32; 2]) -> Vec<u8> {
    let floats = |letter, floats: &[f32]| {
        ("BLOB", blob(letter, &Vec::from_iter(floats.iter().flat_map(|it| it.to_le_bytes()))))
    };
    let chunks = [
        ("JSON", fscene(text).into()),
        floats('D', &LOWERED),
        floats('E', &times),
        floats('F', &[0.0, 0.0, 0.0, 0.0, 4.0, 2.0]),
        floats('G', &[0.0, 1.0, 1.0, 0.0, 9.0]),
    ];
    container(1, &chunks)
}

fn asset(name: &str) -> Value {
    json!({"$asset": format!("{DOCUMENT}/{name}")})
}

#[test]
fn resources_are_embedded_and_their_ids_become_references() {
    let text = fscene(&format!(
        r##""documentId": "{DOCUMENT}", "stage": {{"environmentRef": "#D"}}, "resources": {{
          "#A": {{"kind": "geometry", "indices": "#E", "morphTargets": {{"deltas": "#E"}}}},
          "#B": {{"kind": "renderTexture"}},
          "#C": {{"kind": "material", "ref": "toon.fmat", "properties": {{"map": {{"rref": "#B"}}}}}},
          "#D": {{"kind": "environment", "skybox": {{"source": {{"properties": {{"on": {{"b": true}}}}}}}}}}}},
        "payloads": {{"#E": {{"encoding": "bytes"}}}}, "views": [{{"camera": "#F", "target": "#B"}}],
        "roots": ["#F"], "nodes": {{"#F": {{"components": [{{"type": "shape", "properties":
          {{"geometry": {{"rref": "#A"}}, "gone": {{"rref": "#G"}}}}}}]}}}}"##
    ));
    let file = container(1, &[("JSON", text.clone().into()), ("BLOB", blob('E', b"abc"))]);
    let scene = import_with(file, &LoadOptions::new());
    let saved: Value = serde_json::from_str(&scene.to_json().unwrap()).unwrap();
    let value = |name: &str| &saved["assets"][format!("{DOCUMENT}/{name}")]["value"];
    let (payload, target) = (asset("chunk:00000000000E0"), asset("rt:00000000000B0"));
    assert_eq!(
        *value("geo:00000000000A0"),
        json!({"kind": "geometry", "indices": payload, "morphTargets": {"deltas": payload},
               "legacyWinding": true})
    );
    assert_eq!(
        *value("mat:00000000000C0"),
        json!({"kind": "material", "ref": {"$asset": "toon.fmat"}, "properties": {"map": target}})
    );
    assert_eq!(value("env:00000000000D0")["skybox"]["source"]["properties"], json!({"on": true}));
    assert_eq!(scene.embedded_bytes(payload["$asset"].as_str().unwrap()), Some(&b"abc"[..]));
    assert_eq!(
        component(&scene, None, "fscene:views"),
        json!([{"camera": {"$node": with_ids("#F")}, "target": target}])
    );
    let stage = component(&scene, None, "fscene:document")["stage"].take();
    assert_eq!(stage, json!({"environmentRef": asset("env:00000000000D0")}));
    assert_eq!(
        component(&scene, id(&with_ids("#F")), "fscene:shape"),
        json!({"geometry": asset("geo:00000000000A0"), "gone": asset("id:00000000000G0")})
    );
    assert_eq!(
        messages(&scene),
        ["refers to the resource or payload 00000000000G0, which is not in the file"]
    );
    let newer = import(&text.replace("\"fscene\": 4", "\"fscene\": 5"));
    assert!(!newer.to_json().unwrap().contains("legacyWinding"));
}

#[test]
fn types_of_yours_can_claim_assets_and_views() {
    #[derive(SceneComponent)]
    #[scene(name = "fscene:sound")]
    struct Sound {
        samples: AssetRef<Vec<u8>>,
    }
    #[derive(four_scene::SceneValue, Debug, PartialEq)]
    struct View {
        camera: NodeId,
        target: Option<AssetKey>,
    }
    #[derive(SceneComponent)]
    #[scene(name = "fscene:views")]
    struct Views(Vec<View>);

    let text = fscene(
        r##""payloads": {"#B": {}}, "views": [{"camera": "#A"}], "roots": ["#A"], "nodes": {"#A":
           {"components": [{"type": "sound", "properties": {"samples": {"rref": "#B"}}}]}}"##,
    );
    let catalog = AssetCatalog::new();
    catalog.set_loader(|source| Ok(AssetRef::new(source.bytes().ok_or("no bytes")?.to_vec())));
    let options = LoadOptions::new().strict(true).context(Context::new().with(catalog));
    let file = container(1, &[("JSON", text.into()), ("BLOB", blob('B', &[1, 2]))]);
    let (scene, camera) = (import_with(file, &options), id(&with_ids("#A")));
    assert_eq!(*scene.get::<Sound>(camera).unwrap().samples, [1, 2]);
    assert_eq!(scene.global::<Views>().unwrap().0, [View { camera, target: None }]);
}

#[test]
fn a_skin_follows_a_clip() {
    let mut scene = import_with(rig(RIG, [0.0, 2.0]), &LoadOptions::new().strict(true));
    let hip = scene.find("hip").unwrap();
    let report = scene.apply_clip(scene.find_clip(None, "wave").unwrap(), 0.5).unwrap();
    assert_eq!(report.morph_weights, [(hip, vec![0.25, 0.75])]);
    let joints = scene.joint_matrices(scene.skin_of(hip).unwrap()).unwrap();
    // The second joint has no inverse bind matrix, which stands for the identity.
    assert_eq!((joints[0], &joints[1][12..15]), (LOWERED, &[0.0, 1.0, 0.5][..]));
    let extras = component(&scene, None, "fscene:document");
    assert_eq!(extras[with_ids("/skins/#C/skeleton")], json!({"$node": with_ids("#A")}));
}

#[test]
fn each_instance_has_a_rig_of_its_own() {
    let text = fscene(
        r##""roots": ["#A", "#B"], "nodes": {"#A": {"name": "a", "instance": {"source": "rig"}},
                                            "#B": {"name": "b", "instance": {"source": "rig"}}}"##,
    );
    let mut scene = import_with(text, &files(&[("rig", rig(RIG, [0.0, 2.0]))]));
    scene.apply_clip(scene.find_clip(scene.find("b"), "wave").unwrap(), 2.0).unwrap();
    let hand = |path| scene.transform(scene.find(path).unwrap()).unwrap().position;
    assert_eq!([hand("a/hip/hand"), hand("b/hip/hand")], [[0.0; 3], [0.0, 4.0, 2.0]]);
}

#[test]
fn a_channel_that_cannot_play_is_kept_and_reported() {
    let text = RIG.replace("translation", "colour");
    let scene = import_with(rig(&text, [1.0, 0.5]), &LoadOptions::new());
    assert_eq!(
        messages(&scene),
        [
            "the property \"colour\" is unknown; it is kept among the extras",
            "its numbers cannot be used: expected a time after 1.0, found 0.5; it is kept among the extras",
        ]
    );
    let kept = &component(&scene, None, "fscene:document")[with_ids("/animations/#H/channels/0")];
    assert_eq!(kept["keyframes"], json!({"$asset": "chunk:00000000000F0"}));
}

#[test]
fn a_malformed_skin_or_channel_costs_only_itself() {
    let cases = [
        (r##""joints": ["#A""##, r#""joints": [7"#, "/skins/#C", [0, 2]),
        (r##""skeleton": "#A""##, r#""skeleton": 7"#, "/skins/#C/skeleton", [1, 2]),
        (r##""skin": "#C""##, r#""skin": 7"#, "/nodes/#A/skin", [1, 2]),
        (r##""target": "#B", "##, "", "/animations/#H/channels/0", [1, 1]),
        (r#""name": "wave""#, r#""name": 7"#, "/animations/#H/name", [1, 2]),
    ];
    for (sound, flawed, pointer, counts) in cases {
        let scene = import_with(rig(&RIG.replace(sound, flawed), [0.0, 2.0]), &LoadOptions::new());
        let [warning] = messages(&scene)[..] else { panic!("{:?}", scene.warnings()) };
        assert!(warning.ends_with("; it is kept among the extras"), "{warning}");
        assert!(component(&scene, None, "fscene:document").get(with_ids(pointer)).is_some());
        let channels = scene.clips(None).next().unwrap().1.channels.len();
        assert_eq!([scene.skins(None).count(), channels], counts, "{pointer}");
    }
}

#[test]
fn a_repeated_time_plays_as_a_jump() {
    let scene = import_with(rig(RIG, [1.0, 1.0]), &LoadOptions::new());
    let channel = &scene.clips(None).next().unwrap().1.channels[0];
    assert_eq!([channel.sample(0.999), channel.sample(1.0)], [[0.0; 3], [0.0, 4.0, 2.0]]);
    assert_eq!(messages(&scene).len(), 2);
}

#[test]
fn the_bytes_of_a_text_come_from_its_payload_source() {
    let text = fscene(&format!(r#""payloadSource": "data/rig.fsceneb", {RIG}"#));
    let sidecar = rig("\"nodes\": {}", [0.0, 2.0]);
    let scene = import_with(&text, &files(&[("data/rig.fsceneb", &sidecar)]).strict(true));
    assert_eq!(scene.clips(None).next().unwrap().1.duration(), 2.0);

    let error = Scene::from_json_with(&text, &files(&[("data/rig.fsceneb", &sidecar[..9])]));
    assert_eq!(
        error.unwrap_err().to_string(),
        "in the `payloadSource` \"data/rig.fsceneb\": the file is damaged: its header is cut short"
    );
}

#[test]
fn a_payload_source_or_a_prefab_that_is_refused_fails_the_load() {
    let refuse = |_: &str| Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is private"));
    let options = LoadOptions::new().resolver(refuse);
    let texts = [
        format!(r#""payloadSource": "../rig.fsceneb", {RIG}"#),
        r##""roots": ["#A"], "nodes": {"#A": {"instance": {"source": "../lamp"}}}"##.to_owned(),
    ];
    for text in texts {
        let error = Document::from_json_with(&fscene(&text), &options).unwrap_err();
        assert!(error.to_string().ends_with(": it is private"), "{error}");
    }
}

#[test]
fn without_bytes_skins_and_channels_are_only_kept() {
    let scene = import(&fscene(RIG));
    assert_eq!(
        messages(&scene),
        ["4 of the 4 payloads have no bytes, since the file has no `payloadSource`; any skin or \
          channel that needs one is only kept among the extras"]
    );
    assert_eq!(scene.skins(None).count(), 0);
    let extras = component(&scene, None, "fscene:document");
    for pointer in ["/skins/#C", "/nodes/#A/skin", "/animations/#H/channels/1"] {
        assert!(extras.get(with_ids(pointer)).is_some(), "{pointer}");
    }
}

#[test]
fn a_payload_counts_against_the_limit_for_each_use() {
    let load = |uses| {
        let channel =
            r##"{"target": "#B", "property": "weights", "timeline": "#E", "keyframes": "#F"}"##;
        let text = format!(
            r##""animations": {{"#H": {{"channels": [{}]}}}}, "payloads": {{"#E": {{}}, "#F": {{}}}}"##,
            vec![channel; uses].join(",")
        );
        let chunks = [
            ("JSON", fscene(&text).into()),
            ("BLOB", blob('E', &[0; 4])),
            ("BLOB", blob('F', &[0; 100_000])),
        ];
        let options = LoadOptions::new().limits(Limits::new().max_expanded_size(1 << 20));
        Scene::from_bytes_with(&container(1, &chunks), &options).err().map(|error| error.kind())
    };
    assert_eq!([load(1), load(100)], [None, Some(DiagnosticKind::Limit)]);
}

#[test]
fn an_id_in_both_pools_names_what_its_place_calls_for() {
    let text = fscene(
        r##""resources": {"#B": {"kind": "geometry", "vertices": "#B"}}, "payloads": {"#B": {}},
           "roots": ["#A"], "nodes": {"#A":
           {"components": [{"type": "mesh", "properties": {"geometry": {"rref": "#B"}}}]}}"##,
    );
    let saved: Value = serde_json::from_str(&import(&text).to_json().unwrap()).unwrap();
    let geometry = &saved["nodes"][0]["components"]["fscene:mesh"]["geometry"]["$asset"];
    assert_eq!(geometry, "geo:00000000000B0");
    assert_eq!(
        saved["assets"]["geo:00000000000B0"]["value"]["vertices"]["$asset"],
        "chunk:00000000000B0"
    );
}

#[test]
fn a_resource_of_an_unknown_kind_is_kept_and_reported() {
    let scene = import(&fscene(r##""resources": {"#B": {"kind": "sound"}}"##));
    assert_eq!(scene.embedded_value("id:00000000000B0").unwrap(), Some(json!({"kind": "sound"})));
    assert_eq!(
        messages(&scene),
        ["unknown kind of resource; it is embedded, but its ids may not have become references"]
    );
}

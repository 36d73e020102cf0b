//! Small files of other tools that stand for gigabytes, read under a cap on memory.

use std::io::Write;

use flate2::write::GzEncoder;
use four_scene::serde_json::{Value, json};

use crate::Folder;
use crate::memory::{DEFAULT_CAP, TIGHT, TIGHT_CAP};

const FLOAT: u32 = 5126;
const COMMANDS: [&str; 4] = ["check in", "convert in out.json", "tree in", "deps in"];

#[track_caller]
fn assert_refused(folder: &Folder, commands: &[&str]) {
    for command in commands {
        folder.run_capped(TIGHT_CAP, &format!("{command} {TIGHT}")).is_over_budget();
    }
}

/// A folder with the model `in`, whose one buffer has these bytes.
fn model(mut json: Value, buffer: &[u8]) -> Folder {
    json["asset"] = json!({"version": "2.0"});
    if json["buffers"].is_null() {
        json["buffers"] = json!([{"uri": "data.bin", "byteLength": buffer.len()}]);
    }
    let folder = Folder::with(&[("in", &json.to_string())]);
    folder.write("data.bin", buffer);
    folder
}

fn many(count: usize, item: Value) -> Value {
    Value::Array(vec![item; count])
}

/// A skin for each of `count` views, which needs the first 64 bytes of it.
fn skins_on(count: usize, view: impl Fn(usize) -> Value) -> Value {
    let accessor =
        |at| json!({"bufferView": at, "componentType": FLOAT, "type": "MAT4", "count": 1});
    let skin = |at| json!({"joints": [0], "inverseBindMatrices": at});
    json!({"nodes": [{}], "bufferViews": Value::from_iter((0..count).map(view)),
        "accessors": Value::from_iter((0..count).map(accessor)),
        "skins": Value::from_iter((0..count).map(skin))})
}

/// A clip with this many channels, which share 10,000 keyframes.
fn clip_of(channels: usize) -> Folder {
    let floats: Vec<_> = (0..30_000).flat_map(|at| (at as f32 / 7.0).to_le_bytes()).collect();
    let accessor =
        |kind| json!({"bufferView": 0, "componentType": FLOAT, "type": kind, "count": 10_000});
    let channel = json!({"sampler": 0, "target": {"node": 0, "path": "scale"}});
    let clip =
        json!({"samplers": [{"input": 0, "output": 1}], "channels": many(channels, channel)});
    let json = json!({"nodes": [{}], "bufferViews": [{"buffer": 0, "byteLength": floats.len()}],
        "accessors": [accessor("SCALAR"), accessor("VEC3")], "animations": [clip]});
    model(json, &floats)
}

#[test]
fn a_count_that_no_bytes_back_is_refused_at_once() {
    let zeros = json!({"componentType": FLOAT, "type": "MAT4", "count": 1 << 24});
    let mut sparse = zeros.clone();
    sparse["sparse"] = json!({"count": 1, "values": {"bufferView": 0},
        "indices": {"bufferView": 0, "componentType": 5121}});
    for accessor in [zeros, sparse] {
        let mut json = skins_on(1, |_| json!({"buffer": 0, "byteLength": 64}));
        json["accessors"] = json!([accessor]);
        let folder = model(json, &[0; 64]);
        for command in COMMANDS {
            let run = folder.run_capped(TIGHT_CAP, command);
            assert!(run.code == Some(1) && run.stderr.contains("no bytes back"), "{}", run.stderr);
        }
    }
}

#[test]
fn shared_keyframes_count_for_each_channel() {
    let folder = clip_of(10_000);
    assert_refused(&folder, &COMMANDS);
    folder.run_capped(DEFAULT_CAP, "convert in out.json").is_over_budget();
    let run = clip_of(4).run_capped(TIGHT_CAP, &format!("convert in out.json {TIGHT}"));
    run.gives(0, "", "");
}

#[test]
fn keyframes_that_a_large_buffer_holds_are_no_expansion() {
    let mut json = skins_on(1, |_| json!({"buffer": 0, "byteLength": 4 << 20}));
    json["accessors"][0]["count"] = json!(1 << 16);
    let run = model(json, &vec![0; 4 << 20]).run_capped(TIGHT_CAP, &format!("check in {TIGHT}"));
    run.gives(0, "in: ok, 1 node\n", "");
}

#[test]
fn decoded_meshopt_views_count() {
    // Each byte after the first stands for 256 elements that do not change.
    let stream = [&[0xA1][..], &[0xAA; 4096], &[0; 24]].concat();
    let how = json!({"buffer": 0, "byteLength": stream.len(), "mode": "ATTRIBUTES",
        "count": 1 << 20, "byteStride": 4});
    let view = |_| json!({"byteLength": 4 << 20, "extensions": {"KHR_meshopt_compression": how}});
    assert_refused(&model(skins_on(1000, view), &stream), &COMMANDS[..1]);
    model(skins_on(1, view), &stream).run("check in").gives(0, "in: ok, 1 node\n", "");
}

#[test]
fn a_file_counts_for_each_buffer_that_names_it() {
    let mut json = skins_on(2000, |buffer| json!({"buffer": buffer, "byteLength": 64}));
    json["buffers"] = many(2000, json!({"uri": "data.bin", "byteLength": 64}));
    let folder = model(json, &vec![0; 800_000]);
    assert_refused(&folder, &COMMANDS);
    folder.run_capped(DEFAULT_CAP, "check in").is_over_budget();
}

#[test]
fn what_nodes_share_counts_for_each_of_them() {
    let (long, users) = ("x".repeat(300_000), many(10_000, json!({"mesh": 0})));
    let labelled = |components| json!([{"name": "a", "extras": {"four:id": long[..1000], "components": components}}]);
    let camera =
        json!({"name": long, "type": "perspective", "perspective": {"yfov": 1, "znear": 1}});
    let cases = [
        json!({"nodes": users, "meshes": [{"name": long}]}),
        json!({"nodes": users, "meshes": [{"primitives": [{"targets": many(50_000, json!({}))}]}]}),
        json!({"nodes": many(10_000, json!({"camera": 0})), "cameras": [camera]}),
        json!({"nodes": labelled(json!({})), "skins": [{"joints": many(300_000, json!(0))}]}),
        json!({"nodes": labelled(json!({})), "scenes": [{"nodes": many(300_000, json!(0))}]}),
        json!({"nodes": labelled(json!({"aim": many(70_000, json!({"$node": "a"}))}))}),
        json!({"nodes": many(330_000, json!({})), "scenes": [{}]}),
    ];
    for json in cases {
        assert_refused(&model(json, &[]), &["convert in out.bin"]);
    }
}

#[test]
fn the_prefabs_of_a_scene_share_one_budget() {
    let folder = clip_of(5);
    let link = |index| {
        folder.write(&format!("{index}.gltf"), folder.bytes("in"));
        format!(r#"{{"instance": {{"source": "{index}.gltf"}}}}"#)
    };
    let links = Vec::from_iter((0..40).map(link));
    folder.write("one", crate::support::scene(&links[0]));
    folder.write("all", crate::support::scene(&links.join(",")));
    assert_eq!(folder.run_capped(TIGHT_CAP, &format!("check one {TIGHT}")).code, Some(0));
    assert_refused(&folder, &["check all"]);
}

/// An `.fscene` id.
fn id(number: usize) -> String {
    format!("{number:012}0")
}

/// A pool with an entry for each of the first `count` ids.
fn pool(count: usize, entry: impl Fn(usize) -> Value) -> Value {
    (0..count).map(|number| (id(number), entry(number))).collect()
}

/// A document whose nodes are all roots.
fn fscene(count: usize, node: impl Fn(usize) -> Value) -> Value {
    json!({"fscene": 4, "roots": Value::from_iter((0..count).map(id)), "nodes": pool(count, node)})
}

fn container(document: &Value, chunks: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut body = Vec::new();
    for (kind, data) in [("JSON", document.to_string().into_bytes())].iter().chain(chunks) {
        body.extend([&(data.len() as u32).to_le_bytes(), kind.as_bytes(), data].concat());
        body.resize(body.len().next_multiple_of(8), 0);
    }
    let header = [2, 16 + body.len() as u32, 0].map(u32::to_le_bytes);
    [b"FSCB", header.as_flattened(), &body].concat()
}

fn blob(number: usize, bytes: &[u8]) -> Vec<u8> {
    [&13_u32.to_le_bytes(), id(number).as_bytes(), bytes].concat()
}

/// A chunk whose payload 0 has this many mebibytes of zeros. Each takes about a kilobyte.
fn zeros(mebibytes: usize) -> (&'static str, Vec<u8>) {
    let gzip = |bytes: &[u8]| {
        let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::best());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    };
    ("GZBL", [gzip(&blob(0, &[])), gzip(&vec![0; 1 << 20]).repeat(mebibytes)].concat())
}

#[test]
fn a_gzip_chunk_counts_with_its_copies() {
    let (folder, document) = (Folder::with(&[]), json!({"fscene": 4, "payloads": {id(0): {}}}));
    folder.write("in", container(&document, &[zeros(1000)]));
    assert_refused(&folder, &COMMANDS);
    folder.run_capped(DEFAULT_CAP, "convert in out.json").is_over_budget();

    folder.write("data.fsceneb", folder.bytes("in"));
    folder.write(
        "in",
        json!({"fscene": 4, "payloadSource": "data.fsceneb", "payloads": {id(0): {}}}).to_string(),
    );
    assert_refused(&folder, &COMMANDS[..1]);

    folder.write("in", container(&document, &[zeros(3)]));
    folder.run_capped(TIGHT_CAP, &format!("convert in out.json {TIGHT}")).gives(0, "", "");
}

#[test]
fn a_payload_counts_for_each_channel() {
    let channel =
        json!({"target": id(0), "property": "weights", "timeline": id(0), "keyframes": id(1)});
    let mut document = fscene(1, |_| json!({}));
    document["payloads"] = pool(2, |_| json!({}));
    document["animations"] = pool(1, |_| json!({"channels": many(4000, channel.clone())}));
    let chunks = [("BLOB", blob(0, &[0; 4])), ("BLOB", blob(1, &vec![0; 500_000]))];
    let folder = Folder::with(&[]);
    folder.write("in", container(&document, &chunks));
    assert_refused(&folder, &COMMANDS);
}

fn with_property(key: &str, value: Value) -> Value {
    json!({"components": [{"type": "t", "properties": {key: value, "n": {"i": 0}}}]})
}

#[test]
fn a_long_key_counts_for_each_extra_below_it() {
    let node = with_property(&"x".repeat(400_000), json!({"v2": many(200_000, json!(0))}));
    assert_refused(
        &Folder::with(&[("in", &fscene(1, |_| node.clone()).to_string())]),
        &COMMANDS[..2],
    );
}

#[test]
fn composing_counts_for_each_instance() {
    let large = with_property("list", json!({"list": many(10_000, json!({"i": 0}))}));
    let edit = json!({"target": id(0), "path": "components.t.n", "value": {"i": 1}});
    // An only root is merged into each instance. Any other node is copied if it is edited.
    for (roots, edits) in [(1, json!([])), (2, json!([edit]))] {
        let instance = json!({"instance": {"source": "prefab", "overrides": edits}});
        let folder = Folder::with(&[
            ("prefab", &fscene(roots, |_| large.clone()).to_string()),
            ("in", &fscene(4000, |_| instance.clone()).to_string()),
        ]);
        assert_refused(&folder, &COMMANDS[1..3]);
    }
}

#[test]
fn the_tables_of_derived_ids_count() {
    let instance = |source: String| json!({"instance": {"source": source}});
    let with_reference = |source: &str, reference| {
        let mut node = with_property("unknown", reference);
        node["instance"] = json!({"source": source});
        fscene(1, |_| node.clone()).to_string()
    };
    let folder = Folder::with(&[("0", &fscene(2, |_| json!({})).to_string())]);
    for level in 1..=7 {
        folder.write(
            &level.to_string(),
            fscene(9, |_| instance(format!("{}", level - 1))).to_string(),
        );
    }
    folder.write("in", with_reference("7", json!({"nref": id(99)})));
    assert_refused(&folder, &COMMANDS[1..3]);

    // Each way down to an asset gives it another id.
    for (level, side) in (0..=14).flat_map(|level| [(level, 0), (level, 1)]) {
        let below = |side| instance(format!("{}-{side}", level - 1));
        let mut document = fscene(if level == 0 { 0 } else { 2 }, below);
        document["documentId"] = json!(id(level) + &id(side));
        document["resources"] =
            pool(if level == 0 { 2000 } else { 0 }, |_| json!({"kind": "texture"}));
        folder.write(&format!("{level}-{side}"), document.to_string());
    }
    folder.write("in", with_reference("14-0", json!({"rref": id(9999)})));
    assert_refused(&folder, &COMMANDS[1..3]);
}

//! Each way that a small file of ours can stand for a great deal.

use std::io::Write;

use crate::Folder;
use crate::memory::{DEFAULT_CAP, TIGHT, TIGHT_CAP};
use crate::support::scene;

/// Writes `top`, and whatever that needs. The number is about how many bytes a compressed body has.
type Bomb = fn(&Folder, usize);

const TOP: &str = "top";

fn varint(mut number: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    [bytes, vec![number as u8]].concat()
}

fn string(text: &str) -> Vec<u8> {
    [&varint(text.len()), text.as_bytes()].concat()
}

/// A binary file whose body is these parts, compressed.
fn compressed(parts: &[&[u8]]) -> Vec<u8> {
    let mut frame = lz4_flex::frame::FrameEncoder::new(Vec::new());
    parts.iter().for_each(|part| frame.write_all(part).unwrap());
    let sealed = |bytes: &[u8]| [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat();
    [sealed(b"\x89SCENE\r\n\x01\0\x01\0\0\0\0"), sealed(&frame.finish().unwrap())].concat()
}

/// A compressed file with one node, which has one component of this shape.
fn with_component(key: &str, shape: &[u8], value: &[u8]) -> Vec<u8> {
    let node = [0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1];
    compressed(&[&node, &string(key), &[0], shape, &[1, 1], value, &[0]])
}

fn with_json(key: &str, json: &str) -> Vec<u8> {
    with_component(key, &[0x06], &string(json))
}

/// A JSON list of about `size` bytes.
fn list_of(item: &str, size: usize) -> String {
    format!("[{}{item}]", format!("{item},").repeat(size / (item.len() + 1)))
}

fn links(count: usize, source: &str, rest: &str) -> String {
    let link = |id| format!(r#"{{"id":"{id}","instance":{{"source":"{source}"{rest}}}}}"#);
    scene(&Vec::from_iter((0..count).map(link)).join(","))
}

fn empty_nodes(count: usize) -> String {
    scene(&vec!["{}"; count].join(","))
}

fn nested_prefabs(folder: &Folder, _: usize) {
    folder.write("1", empty_nodes(1));
    for level in 2..8 {
        folder.write(&level.to_string(), links(9, &(level - 1).to_string(), ""));
    }
    folder.write(TOP, links(9, "7", ""));
}

/// Each level has ten files, so that no count of links gives the total away.
fn forking_prefabs(folder: &Folder, _: usize) {
    let level = |below: usize| {
        let link = |id| format!(r#"{{"id":"{id}","instance":{{"source":"{below}-{id}"}}}}"#);
        scene(&Vec::from_iter((0..10).map(link)).join(","))
    };
    for id in 0..10 {
        folder.write(&format!("0-{id}"), empty_nodes(1));
        (1..7).for_each(|it| folder.write(&format!("{it}-{id}"), level(it - 1)));
    }
    folder.write(TOP, level(6));
}

fn lazy_links(folder: &Folder, _: usize) {
    folder.write("row", empty_nodes(316));
    folder.write("room", links(316, "row", ""));
    folder.write(TOP, links(60, "room", r#","lazy":true"#));
}

fn lazy_links_with_long_ids(folder: &Folder, _: usize) {
    folder.write("row", empty_nodes(20_000));
    let id = "a/".repeat(250);
    folder.write(
        TOP,
        links(400, "row", r#","lazy":true"#).replace(r#""id":""#, &format!(r#""id":"{id}"#)),
    );
}

fn instances_of_a_compressed_prefab(folder: &Folder, _: usize) {
    folder.write("prefab", with_json("heap", &list_of("0", 200_000)));
    folder.write(TOP, links(1000, "prefab", ""));
}

fn instances_in_utf16(folder: &Folder, _: usize) {
    folder.write("row", empty_nodes(3000));
    let text = format!("\u{feff}{}", links(3000, "row", ""));
    folder.write("prefab", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    folder.write(TOP, links(1, "prefab", ""));
}

fn instances_of_a_long_clip(folder: &Folder, _: usize) {
    let channel = r#"{"target":{"$node":"a"},"property":"scale","times":[0],"values":[1,1,1]}"#;
    let clips = format!(r#"],"animations":{{"c":{{"channels":{}}}}}}}"#, list_of(channel, 400_000));
    folder.write("prefab", scene(r#"{"id":"a"}"#).replace("]}", &clips));
    folder.write(TOP, links(10_000, "prefab", ""));
}

fn instances_with_dangling_references(folder: &Folder, _: usize) {
    let deep = "[".repeat(100) + &list_of(r#"{"$node":"x"}"#, 100_000) + &"]".repeat(100);
    folder.write("prefab", scene(&format!(r#"{{"components":{{"heap":{deep}}}}}"#)));
    folder.write(TOP, links(2000, "prefab", ""));
}

fn compressed_json(folder: &Folder, size: usize) {
    folder.write(TOP, with_json("heap", &list_of("0", size)));
}

fn compressed_objects(folder: &Folder, size: usize) {
    folder.write(TOP, with_json("heap", &list_of(r#"{"a":[[0]]}"#, size)));
}

fn compressed_unknown_field(folder: &Folder, size: usize) {
    folder.write(
        TOP,
        with_json("four:motion", &format!(r#"{{"heap":{}}}"#, list_of("0", size / 16))),
    );
}

fn compressed_mistakes(folder: &Folder, size: usize) {
    let clips = format!(r#"{{"c":{{"channels":{}}}}}"#, list_of("{}", size / 16));
    folder.write(TOP, compressed(&[&[1], &string("animations"), &string(&clips), &[0; 4]]));
}

fn compressed_nodes(folder: &Folder, size: usize) {
    let (node, count) = ([0x40, 0, 0, 0, 0, 0, 0, 0, 0, 1], size / 16);
    folder.write(TOP, compressed(&[&[0, 0], &varint(count), &node.repeat(count), &[0]]));
}

fn compressed_shape(folder: &Folder, size: usize) {
    let shape = [vec![0x23], varint(size), vec![0; size]].concat();
    folder.write(TOP, with_component("heap", &shape, &[]));
}

fn compressed_control_characters(folder: &Folder, size: usize) {
    folder.write(TOP, with_component("heap", &[0x04], &string(&"\0".repeat(size))));
}

fn deep_shape(folder: &Folder, _: usize) {
    let shape = [vec![0x21], [0x23, 1].repeat(100), vec![0]].concat();
    folder.write(TOP, with_component("heap", &shape, &[varint(80_000), vec![0; 80_000]].concat()));
}

fn instances_of_typed_components(folder: &Folder, _: usize) {
    folder.write("prefab", scene(&vec![r#"{"components":{"four:motion":{}}}"#; 1000].join(",")));
    folder.write(TOP, links(1500, "prefab", ""));
}

fn compressed_name(folder: &Folder, size: usize) {
    let (node, name) =
        ([0, 0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 1], string(&"\0".repeat(size.max(20 << 20))));
    folder.write(TOP, compressed(&[&node, &name, &[0]]));
}

fn link_to_a_large_file(folder: &Folder, _: usize) {
    std::fs::File::create(folder.path("large")).unwrap().set_len(3 << 30).unwrap();
    folder.write(TOP, links(1, "large", ""));
}

/// Each command ends by itself: with success, or with an error that it has printed.
#[track_caller]
fn assert_survives(bomb: Bomb, size: usize, cap: u64, flags: &str) {
    let folder = Folder::with(&[]);
    bomb(&folder, size);
    assert!(folder.bytes(TOP).len() < 1_200_000);
    for command in [
        "check top",
        "tree --depth 0 top",
        "deps top",
        "convert --expand top out.bin",
        "convert top out.json",
    ] {
        let run = folder.run_capped(cap, &format!("{command} {flags}"));
        let has_reason = run.code == Some(1) && run.stderr.contains("error: ");
        let end = run.stderr.lines().last().unwrap_or_default();
        assert!(run.code == Some(0) || has_reason, "{command}: {:?}: {end}", run.code);
        // A file of mistakes is refused for those.
        if (command, flags) == ("check top", TIGHT) && !end.ends_with("are not listed") {
            run.is_over_budget();
        }
    }
}

macro_rules! bombs {
    ($($name:ident),* $(,)?) => {
        mod under_a_tight_limit {
            $(#[test]
            fn $name() {
                super::assert_survives(super::$name, 8 << 20, super::TIGHT_CAP, super::TIGHT);
            })*
        }

        mod under_the_default_limit {
            $(#[test]
            #[ignore = "fills a gigabyte, which takes a release build"]
            fn $name() {
                super::assert_survives(super::$name, 240 << 20, super::DEFAULT_CAP, "");
            })*
        }
    };
}

bombs!(
    nested_prefabs,
    forking_prefabs,
    lazy_links,
    lazy_links_with_long_ids,
    instances_of_a_compressed_prefab,
    instances_in_utf16,
    instances_of_a_long_clip,
    instances_with_dangling_references,
    compressed_json,
    compressed_objects,
    compressed_unknown_field,
    compressed_mistakes,
    compressed_nodes,
    compressed_shape,
    compressed_control_characters,
    compressed_name,
    deep_shape,
    instances_of_typed_components,
    link_to_a_large_file,
);

#[test]
fn a_link_to_a_file_beyond_the_size_limit_is_refused_unread() {
    let folder = Folder::with(&[(TOP, &links(1, "large", ""))]);
    std::fs::File::create(folder.path("large")).unwrap().set_len(5 << 30).unwrap();
    for command in ["check top", "tree top", "deps top"] {
        let run = folder.run_capped(TIGHT_CAP, command);
        assert!(run.stderr.ends_with("the limit set by --max-file-size\n"), "{}", run.stderr);
    }
}

#[test]
fn expanding_counts_the_keyframes_that_instances_share() {
    let times = Vec::from_iter((0..2000).map(|time| time.to_string())).join(",");
    let values = vec!["1"; 6000].join(",");
    let channel = format!(
        r#"{{"target":{{"$node":"a"}},"property":"scale","times":[{times}],"values":[{values}]}}"#
    );
    let clips = format!(r#"],"animations":{{"c":{{"channels":[{channel}]}}}}}}"#);
    let folder = Folder::with(&[("prefab", &scene(r#"{"id":"a"}"#).replace("]}", &clips))]);
    folder.write(TOP, links(2000, "prefab", ""));
    assert_eq!(folder.run_capped(TIGHT_CAP, &format!("check top {TIGHT}")).code, Some(0));
    folder.run_capped(TIGHT_CAP, &format!("convert --expand top - {TIGHT}")).is_over_budget();
}

#[test]
fn a_label_counts_each_time_that_text_spells_it_out() {
    let child =
        |place: usize| [&[0], &(place as u64).to_le_bytes()[..], &varint(place - 1)].concat();
    let label = "\u{1}".repeat(1024);
    let parent = label.parse::<four_scene::NodeId>().unwrap().to_bits().to_le_bytes();
    let children = Vec::from_iter((2..=50_000).flat_map(child));
    let folder = Folder::with(&[]);
    let head = [&[0, 1], &string(&label)[..], &varint(50_000), &[0], &parent, &[1]].concat();
    folder.write(TOP, compressed(&[&head, &children, &[0]]));
    assert_eq!(folder.run_capped(TIGHT_CAP, &format!("check top {TIGHT}")).code, Some(0));
    folder.run_capped(TIGHT_CAP, &format!("convert top - {TIGHT}")).is_over_budget();
}

#[test]
fn a_count_of_nodes_that_no_bytes_back_is_refused_at_once() {
    let folder = Folder::with(&[]);
    folder.write(TOP, compressed(&[&[0, 0], &varint(4 << 20), &vec![0; 4 << 20]]));
    let run = folder.run_capped(TIGHT_CAP, "check top");
    assert!(run.stderr.contains("it has fewer nodes than it says"), "{}", run.stderr);
}

#[test]
#[ignore = "takes a release build"]
fn a_real_scene_of_a_million_nodes_loads() {
    let nodes = |count| {
        let node = |n: usize| {
            format!(
                r#"{{"name":"tree {n}","position":[{n}.5,0,1],"components":{{"bark":{{"age":{}}}}}}}"#,
                n % 97
            )
        };
        scene(&Vec::from_iter((0..count).map(node)).join(","))
    };
    let folder = Folder::with(&[("flat", &nodes(1_000_000)), ("grove", &nodes(999))]);
    folder.write("groves", links(1000, "grove", ""));
    assert_eq!(folder.run("convert --compress flat packed.bin").code, Some(0));
    for file in ["flat", "packed.bin", "groves"] {
        let run = folder.run_capped(DEFAULT_CAP, &format!("check {file}"));
        assert_eq!(run.stdout, format!("{file}: ok, 1000000 nodes\n"), "{}", run.stderr);
    }
}

//! The exact bytes that are written, and what becomes of damaged or forged ones.

use four_scene::{DiagnosticKind, Document, Limits, LoadOptions, NodeId, Scene, SceneComponent};

use crate::random_scene::Generator;
use crate::support::*;

#[derive(SceneComponent)]
struct Ammo {
    rounds: u16,
    owner: Option<NodeId>,
}

fn example() -> Scene {
    let (player, gun) = (NodeId::from_bits(1), NodeId::from_bits(2));
    let mut scene = Scene::new();
    scene.spawn_with_id(player, None, "player").unwrap();
    scene.spawn_with_id(gun, player, "").unwrap();
    scene.transform_mut(player).unwrap().position = [0.0, 1.0, 0.0];
    scene.insert(gun, Ammo { rounds: 300, owner: Some(player) }).unwrap();
    scene
}

#[test]
fn the_worked_example_in_the_specification_is_what_is_written() {
    let specification = include_str!("../../docs/binary-format.md");
    let dump = specification.split("```hex").nth(1).unwrap().split("```").next().unwrap();
    let digits = dump.lines().flat_map(|line| line.split('#').next().unwrap().split_whitespace());
    let bytes: Vec<_> = digits.map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect();
    assert_eq!(example().to_bytes().unwrap(), bytes);
}

#[test]
fn any_flipped_bit_and_any_cut_is_an_error() {
    let mut scene = example();
    scene.set_meta(&"title".to_owned()).unwrap();
    let file = scene.to_bytes().unwrap();
    for bit in 0..8 * file.len() {
        let mut flipped = file.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        let kind = Scene::from_bytes(&flipped).unwrap_err().kind();
        // The first ten bytes say what the file is.
        assert!(kind == DiagnosticKind::Damaged || bit < 80, "bit {bit}: {kind:?}");
    }
    for length in 1..file.len() {
        let error = Scene::from_bytes(&file[..length]).unwrap_err();
        assert!(
            error.kind() == DiagnosticKind::Damaged && error.to_string().contains("cut short"),
            "{length}: {error}"
        );
    }
    assert_eq!(
        Scene::from_bytes(&[&file[..], b"\n"].concat()).unwrap_err().kind(),
        DiagnosticKind::Damaged
    );
}

#[test]
fn the_header_names_what_happened() {
    let mut file = example().to_bytes().unwrap();
    file[8] = 3;
    assert_eq!(
        problems(Scene::from_bytes(&file)),
        ["the file has format version 3, and this build reads up to 2; update four-scene"]
    );
    file.remove(6);
    assert!(problems(Scene::from_bytes(&file))[0].contains("its line endings were converted"));
}

const HUGE: &[u8] = b"\xff\xff\xff\xff\xff\xff\xff\xff\x7f";

/// A file with no nodes and one global, `x`, of the given shape.
fn with_global(shape: &[u8], value: &[u8]) -> Vec<u8> {
    binary_file(&[b"\0\0\0\x01x", shape, b"\x01\0", value, b"\0"].concat())
}

#[test]
fn a_forged_length_drives_no_allocation() {
    let past_the_end = "the file is damaged: a length runs past the end";
    for before in [&b""[..], b"\0", b"\0\0", b"\0\0\0", b"\0\0\0\x01x", b"\0\0\0\x01x\0\x01"] {
        assert_eq!(
            problems(Scene::from_bytes(&binary_file(&[before, HUGE].concat()))),
            [past_the_end]
        );
    }
    assert_eq!(problems(Scene::from_bytes(&with_global(b"\0\x21\x00", HUGE))), [past_the_end]);
    assert_eq!(
        problems(Scene::from_bytes(&with_global(&[b"\0\x22\x00", HUGE].concat(), b"\0"))),
        ["the file is damaged: it ends in the middle of a value"]
    );
}

#[test]
fn a_forged_shape_can_neither_loop_nor_explode() {
    let kind = |file: &[u8]| {
        let options = LoadOptions::new().limits(Limits::new().max_expanded_size(1 << 20));
        Document::from_bytes_with(file, &options).unwrap_err().kind()
    };
    // A definition that is itself, as a value, a list's item and a key; then one that holds itself.
    assert_eq!(kind(&with_global(b"\x01\x28\0\x28\0", b"\0")), DiagnosticKind::Limit);
    assert_eq!(kind(&with_global(b"\x01\x28\0\x21\x28\0", b"\x01\0")), DiagnosticKind::Limit);
    assert_eq!(
        kind(&with_global(b"\x01\x28\0\x24\x28\0\x01", b"\x01\0\0")),
        DiagnosticKind::Damaged
    );
    assert_eq!(kind(&with_global(b"\x01\x23\x02\x28\0\x28\0\x28\0", b"\0")), DiagnosticKind::Limit);
    assert_eq!(
        kind(&with_global(&[&[0][..], &[0x20; 100_000]].concat(), b"\0")),
        DiagnosticKind::Damaged
    );
    // A list of 16,000 variants, each one byte that stands for a name of 127.
    let shape = [b"\0\x21\x26\x01\x7f", &[b'v'; 127][..], b"\0"].concat();
    assert_eq!(
        kind(&with_global(&shape, &[b"\x80\x7d", &[0; 16_000][..]].concat())),
        DiagnosticKind::Limit
    );
}

#[test]
fn a_forged_file_cannot_say_what_text_could_not() {
    let node = |id: u8, distance: u8| [0, id, 0, 0, 0, 0, 0, 0, 0, distance];
    for (body, message) in [
        (
            [b"\0\0\x01", &node(1, 0)[..], b"\0"].concat(),
            "the file is damaged: a node is its own parent",
        ),
        (
            [b"\0\0\x01", &node(1, 2)[..], b"\0"].concat(),
            "the file is damaged: an index is out of range",
        ),
        (
            [b"\0\0\x02", &node(1, 1)[..], &node(1, 2), b"\0"].concat(),
            "id: this id is taken by node 0000000000001",
        ),
        (b"\x01\x05nodes\x02[]\0\0\0".to_vec(), "the file is damaged: a key is repeated"),
        (
            b"\0\0\0\x01x\0\x06\x01\0\x031 2\0".to_vec(),
            "the file is damaged: expected the end of the file, found the bare word \"2\"",
        ),
        (b"\0\0\0\0\0".to_vec(), "the file is damaged: there are bytes after its last column"),
    ] {
        assert_eq!(problems(Document::from_bytes(&binary_file(&body))), [message]);
    }
}

#[test]
fn a_streamed_file_has_the_bytes_of_one_made_in_memory() {
    let (folder, mut scene) = (tempfile::tempdir().unwrap(), Scene::new());
    for seed in 0..60 {
        scene.append(None, Generator::new(seed).scene(100)).unwrap();
    }
    let (text, binary) = (folder.path().join("a.scene.json"), folder.path().join("a.scene.bin"));
    scene.save(&text).unwrap();
    scene.save(&binary).unwrap();
    let bytes = scene.to_bytes().unwrap();
    assert!(bytes.len() > 300_000, "several chunks are written");
    assert!(std::fs::read(&binary).unwrap() == bytes);
    assert!(std::fs::read_to_string(text).unwrap() == scene.to_json().unwrap());

    #[cfg(feature = "lz4")]
    {
        let options = four_scene::SaveOptions::new().compression(four_scene::Compression::Lz4);
        scene.save_with(&binary, &options).unwrap();
        assert!(std::fs::read(&binary).unwrap() == scene.to_bytes_with(&options).unwrap().0);
        assert!(Scene::load(&binary).unwrap().to_bytes().unwrap() == bytes);
    }
}

#[cfg(feature = "lz4")]
#[test]
fn nothing_may_follow_the_lz4_frame() {
    let options = four_scene::SaveOptions::new().compression(four_scene::Compression::Lz4);
    let (file, _) = Scene::new().to_bytes_with(&options).unwrap();
    let frame = body_of(&file);
    let (header, body) = (&file[..file.len() - frame.len() - 4], frame.repeat(2));
    let longer = [header, &body, &crc32fast::hash(&body).to_le_bytes()].concat();
    assert_eq!(
        problems(Scene::from_bytes(&longer)),
        ["the file is damaged: there are bytes after its LZ4 frame"]
    );
}

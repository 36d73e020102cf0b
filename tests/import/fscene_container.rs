//! `.fsceneb` containers, whole and damaged.

use std::io::Write;

use flate2::write::GzEncoder;
use four_scene::{DiagnosticKind, Limits, LoadOptions, Scene};

use crate::support::{blob, container, fscene, import_with, messages, outline};

const KEY: &str = "chunk:00000000000B0";

fn text() -> (&'static str, Vec<u8>) {
    let members =
        r##""roots": ["#A"], "nodes": {"#A": {"name": "a"}}, "payloads": {"#B": {"length": 3}}"##;
    ("JSON", fscene(members).into())
}

fn gzipped(letter: char, bytes: &[u8]) -> (&'static str, Vec<u8>) {
    let mut encoder = GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(&blob(letter, bytes)).unwrap();
    ("GZBL", encoder.finish().unwrap())
}

fn refusal(file: &[u8]) -> (DiagnosticKind, String) {
    let error = Scene::from_bytes(file).unwrap_err();
    (error.kind(), error.to_string().replace("the file is damaged: ", ""))
}

#[test]
fn both_versions_are_read_with_their_chunks_in_any_order() {
    let plain = ("BLOB", blob('B', b"abc"));
    let files = [
        container(1, &[text(), plain.clone()]),
        container(2, &[plain, text()]),
        container(2, &[text(), gzipped('B', b"abc")]),
    ];
    for file in files {
        let scene = import_with(file, &LoadOptions::new().strict(true));
        assert_eq!((&*outline(&scene), scene.embedded_bytes(KEY)), ("a", Some(&b"abc"[..])));
    }
}

#[test]
fn what_flutter_scene_would_ignore_is_kept_and_reported() {
    let chunks = [
        ("XTRA", b"later".to_vec()),
        ("BLOB", blob('B', b"old")),
        ("BLOB", blob('B', b"last")),
        ("BLOB", blob('C', b"stray")),
        text(),
    ];
    let scene = import_with([container(1, &chunks), vec![0; 5]].concat(), &LoadOptions::new());
    assert_eq!(
        messages(&scene),
        [
            "no payload describes the blob 00000000000C0; it is embedded as \"chunk:00000000000C0\"",
            "the XTRA chunk at byte 16 is not used; it is embedded as \"XTRA@16\"",
            "the BLOB chunk at byte 32 is not used; it is embedded as \"BLOB@32\"",
            "the container has a trailer of 5 bytes; it is embedded as \"trailer\"",
            "its length is given as 3, and it has 4 bytes",
        ]
    );
    let bytes =
        [KEY, "XTRA@16", "chunk:00000000000C0"].map(|key| scene.embedded_bytes(key).unwrap());
    assert_eq!(bytes, [&b"last"[..], b"later", b"stray"]);
    assert_eq!(scene.embedded_bytes("trailer"), Some(&[0; 5][..]));
}

#[test]
fn damage_is_an_error_that_says_where() {
    let whole = container(2, &[gzipped('B', b"abc"), text()]);
    let with = |offset: usize, byte: u8| {
        let mut file = whole.clone();
        file[offset] = byte;
        file
    };
    let total = whole.len();
    let cases = [
        (whole[..10].to_vec(), "its header is cut short".to_owned()),
        (whole[..40].to_vec(), format!("it is cut short, with 40 of its {total} bytes")),
        (with(4, 0), "its container version is 0".to_owned()),
        (with(8, 3), "its header gives it a length of 3 bytes".to_owned()),
        (with(19, 0xFF), format!("the chunk at byte 16 reaches past the end, at byte {total}")),
        (
            with(24, 0),
            "the chunk at byte 16 cannot be decompressed: invalid gzip header".to_owned(),
        ),
        (container(1, &[]), "it has no JSON chunk".to_owned()),
        (
            container(1, &[("JSON", vec![b'{', 0xFF])]),
            "its JSON chunk is not UTF-8 at byte 25".to_owned(),
        ),
        (
            container(1, &[("BLOB", vec![9; 9]), text()]),
            "the chunk at byte 16 does not start with an id".to_owned(),
        ),
    ];
    for (file, message) in cases {
        assert_eq!(refusal(&file), (DiagnosticKind::Damaged, message));
    }
    let newer = "the file has container version 3, and this build imports up to 2";
    assert_eq!(refusal(&with(4, 3)), (DiagnosticKind::NewerVersion, newer.to_owned()));
}

#[test]
fn no_cut_loads_and_no_flip_silently_changes_compressed_bytes() {
    let whole = container(2, &[text(), gzipped('B', b"abc")]);
    (0..whole.len()).for_each(|end| assert!(Scene::from_bytes(&whole[..end]).is_err(), "{end}"));
    for bit in 0..whole.len() * 8 {
        let mut file = whole.clone();
        file[bit / 8] ^= 1 << (bit % 8);
        if let Ok(scene) = Scene::from_bytes(&file) {
            let is_intact = scene.embedded_bytes(KEY) == Some(b"abc");
            assert!(is_intact || !scene.warnings().is_empty(), "bit {bit}");
        }
    }
}

#[test]
fn the_limits_bound_the_file_and_all_that_it_expands_to() {
    let file = container(2, &[text(), gzipped('B', &[0; 50_000]), gzipped('C', &[0; 50_000])]);
    let refusal = |limits| {
        Scene::from_bytes_with(&file, &LoadOptions::new().limits(limits)).err().map(|it| it.kind())
    };
    assert_eq!(refusal(Limits::new().max_expanded_size(600_000)), None);
    for limits in [Limits::new().max_expanded_size(100_000), Limits::new().max_file_size(99)] {
        assert_eq!(refusal(limits), Some(DiagnosticKind::Limit));
    }
}

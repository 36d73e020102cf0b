//! Files as people and their tools save them read as the clean one does.

use four_scene::{DiagnosticKind, SaveOptions, Scene, SceneComponent};

use crate::support::*;

#[derive(SceneComponent, Debug, PartialEq)]
struct Sign {
    text: String,
    size: f32,
    lines: u8,
    offset: [f32; 2],
}

fn clean() -> String {
    let mut scene =
        scene_with(Sign {
            text: "Süd // /* 😀".into(), size: 1.0, lines: 20, offset: [1.0, 2.0]
        });
    scene.transform_mut(node()).unwrap().rotation = [0.5, -0.5, 0.25, 0.75];
    scene.to_json().unwrap()
}

#[track_caller]
fn assert_reads_as_clean(bytes: impl AsRef<[u8]>) {
    assert_ne!(bytes.as_ref(), clean().as_bytes());
    let scene = Scene::from_bytes(bytes.as_ref()).unwrap();
    assert_eq!((scene.to_json().unwrap(), scene.warnings()), (clean(), &[][..]));
}

/// In both byte orders.
fn utf16(text: &str) -> [Vec<u8>; 2] {
    [u16::to_le_bytes, u16::to_be_bytes].map(|order| text.encode_utf16().flat_map(order).collect())
}

#[test]
fn utf16_without_a_mark_is_refused_and_not_guessed() {
    for bytes in utf16(&clean().replace("Süd // /* 😀", "South")) {
        let error = Scene::from_bytes(&bytes).unwrap_err();
        assert!(error.to_string().ends_with("or UTF-16 without a byte-order mark"), "{error}");
    }
    for bytes in utf16(&clean()) {
        let error = Scene::from_bytes(&bytes).unwrap_err();
        assert!(error.to_string().contains("save the file as UTF-8"), "{error}");
    }
}

#[test]
fn a_fault_of_the_encoding_is_named_and_located() {
    // A real replacement character is no fault, and the text is longer than a decoder's buffer.
    let start = format!("\u{feff}{{\"a\": \"\u{fffd}{}\",\n\"b\": \"", "é".repeat(100_000));
    let [little, big] = utf16(&start);
    let damaged = "the file starts as UTF-16, but is cut short or damaged here";
    for (start, end, message) in [
        (start.as_bytes(), &b"\xF0\x9F"[..], "the file is cut short, in the middle of a character"),
        (
            start.as_bytes(),
            b"\xFC\"}",
            "this byte is not UTF-8; save the file as UTF-8 and not in a legacy encoding",
        ),
        (&little, b"a", damaged),
        (&little, b"\x3D\xD8", damaged),
        (&big, b"\xDE\x00\0\"\0}", damaged),
    ] {
        let error = Scene::from_bytes(&[start, end].concat()).unwrap_err();
        let found = &error.diagnostics()[0];
        assert_eq!((found.message(), found.line(), found.column()), (message, Some(2), Some(7)));
    }
}

#[test]
fn meta_is_read_from_the_start_alone_wherever_that_cuts_a_character() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.scene.json");
    for shift in 0..4 {
        let text = format!(
            "\u{feff}{{\"format\": \"four-scene\", \"version\": 1, \"meta\": \"Süd\", {}\"x\": \"{}",
            " ".repeat(shift),
            "😀".repeat(5_000),
        );
        let [little, big] = utf16(&text);
        for start in [text.into_bytes(), little, big] {
            std::fs::write(&path, [start, vec![0xDC; 1 << 20]].concat()).unwrap();
            assert_eq!(four_scene::load_meta(&path).unwrap(), Some("Süd".to_owned()));
        }
    }
}

#[test]
fn any_unicode_encoding_and_line_ending() {
    let with_mark = format!("\u{feff}{}", clean());
    assert_reads_as_clean(&with_mark);
    assert_eq!(Scene::from_json(&with_mark).unwrap().len(), 1);
    utf16(&with_mark).into_iter().for_each(assert_reads_as_clean);
    assert_reads_as_clean(clean().replace('\n', "\r\n"));
    assert_reads_as_clean(clean().replace('\n', "\r"));
    assert_reads_as_clean(clean().replace("  ", "\t"));
    assert_reads_as_clean(
        clean().replace("\":", "\" :").replace('ü', "\\u00FC").replace('😀', "\\ud83d\\ude00"),
    );
    assert_reads_as_clean(clean().replace("\"size\"", "\"\\u0073ize\""));
}

#[test]
fn comments_and_trailing_commas() {
    let in_binary = |text: &str| Scene::from_json(text).unwrap().to_bytes().unwrap();
    for commented in [
        format!("// a level\n{}// the end", clean().replace('\n', " // \"note\",\n")),
        clean().replace(": ", "/* a */:/** b **/ ").replace(", ", ",/*\n*/"),
    ] {
        let saved = Scene::from_json(&commented).unwrap().to_json().unwrap();
        assert_eq!(
            [in_binary(&commented), in_binary(&saved)],
            [(); 2].map(|()| in_binary(&clean()))
        );
        for mark in ["//", "/*"] {
            assert_eq!(saved.matches(mark).count(), commented.matches(mark).count());
        }
    }
    assert_reads_as_clean(minify(&clean()).replace('}', ",}").replace(']', ",]"));
}

#[test]
fn only_a_binary_save_says_that_comments_are_not_kept() {
    let commented = format!("// mine\n{}", clean());
    let scene = Scene::from_json(&commented).unwrap();
    let (text, report) = scene.to_json_with(&SaveOptions::new()).unwrap();
    assert_eq!((text, report.warnings()), (commented, &[][..]));
    let (_, report) = scene.to_bytes_with(&SaveOptions::new()).unwrap();
    assert_eq!(report.warnings()[0].kind(), DiagnosticKind::NotKept);
    assert_eq!(summary(report.warnings()), ["the loaded file had comments, which are not saved"]);
}

#[test]
fn numbers_in_any_spelling() {
    assert_reads_as_clean(clean().replace("1.0", "1"));
    for twenty in ["20.0", "2e1", "2.000E+1", "200e-1"] {
        assert_reads_as_clean(clean().replace("20", twenty));
    }
    assert_reads_as_clean(clean().replace("\"version\": 1", "\"version\": 1.0"));
}

#[test]
fn a_vector_as_an_object() {
    assert_reads_as_clean(clean().replace("[1.0, 2.0]", r#"{"y": 2, "x": 1}"#));
    assert_reads_as_clean(
        clean()
            .replace("[0.5, -0.5, 0.25, 0.75]", r#"{"w": 0.75, "x": 0.5, "y": -0.5, "z": 0.25}"#),
    );
    for ambiguous in [r#"{"x": 1}"#, r#"{"x": 1, "y": 2, "z": 3}"#] {
        assert_eq!(
            problems(Scene::from_json(&clean().replace("[1.0, 2.0]", ambiguous))),
            ["offset: expected a list of 2 items, or exactly the keys x, y, found an object"]
        );
    }
}

#[test]
fn wrapped_digits_are_a_number_of_any_width() {
    let text = clean().replace(r#""lines": 20"#, r#""lines": {"$number": "20"}"#);
    assert_reads_as_clean(text.replace(r#""size": 1.0"#, r#""size": {"$number": "1"}"#));
}

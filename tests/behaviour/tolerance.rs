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

#[test]
fn any_unicode_encoding_and_line_ending() {
    let with_mark = format!("\u{feff}{}", clean());
    assert_reads_as_clean(&with_mark);
    assert_eq!(Scene::from_json(&with_mark).unwrap().len(), 1);
    for text in [with_mark, clean()] {
        assert_reads_as_clean(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        assert_reads_as_clean(text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    }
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
    assert_reads_as_clean(format!(
        "// a level\n{}// the end",
        clean().replace('\n', " // \"note\",\n")
    ));
    assert_reads_as_clean(clean().replace(": ", "/* a */:/** b **/ ").replace(", ", ",/*\n*/"));
    assert_reads_as_clean(minify(&clean()).replace('}', ",}").replace(']', ",]"));
}

#[test]
fn saving_says_that_comments_are_not_kept() {
    let scene = Scene::from_json(&format!("// mine\n{}", clean())).unwrap();
    let (_, report) = scene.to_json_with(&SaveOptions::new()).unwrap();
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

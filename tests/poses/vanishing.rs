//! Numbers that are too small for the float that a field has.

use four_scene::{DiagnosticKind, SceneComponent};

use crate::support::*;

#[derive(SceneComponent)]
struct Speck {
    narrow: f32,
    wide: f64,
}

fn warnings(narrow: &str, wide: &str) -> Vec<String> {
    let scene =
        scene(&format!(r#""components": {{"speck": {{"narrow": {narrow}, "wide": {wide}}}}}"#));
    assert!(scene.warnings().iter().all(|it| it.kind() == DiagnosticKind::NotKept));
    scene.warnings().iter().map(|it| it.message().to_owned()).collect()
}

#[test]
fn one_that_reads_as_zero_is_reported() {
    assert_eq!(warnings("1e-60", "1e-60"), ["1e-60 is too small for an f32, and reads as 0"]);
    assert_eq!(warnings("1e-45", "-1e-400"), ["-1e-400 is too small for an f64, and reads as 0"]);
    assert_eq!(warnings("0e-61", "-0.000"), [""; 0]);
}

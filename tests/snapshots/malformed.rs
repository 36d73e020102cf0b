//! Sections that no build would write.

use four_scene::{LoadOptions, Scene};

use crate::support::*;

const KILN: &str = r#""kiln": {"fuel": 3}"#;

#[test]
fn a_malformed_section_fails_the_load_unless_invalid_data_is_let_in() {
    for (state, problem) in [
        ("[]", "state: expected an object, found a list of 0 items"),
        (r#"{"mint": 1}"#, "state.mint: expected an id, found 1"),
        (r#"{"reserved": [""]}"#, r#"state.reserved[0]: expected an id, found the string """#),
        (r#"{"order": {"kiln": 1}}"#, "state.order.kiln: expected a list, found 1"),
        (r#"{"globals": null}"#, "state.globals: expected an object, found null"),
        (r#"{"nodes": [1]}"#, r#"state.nodes[0]: expected an object with an "id", found 1"#),
    ] {
        let (text, problem) = (file(KILN, state), format!("InvalidValue {problem}"));
        assert_eq!(summary(Scene::from_json(&text).unwrap_err().diagnostics()), [&*problem]);
        let scene = Scene::from_json_with(&text, &LoadOptions::new().keep_invalid(true)).unwrap();
        assert_eq!(summary(scene.warnings()), [problem + "; it is dropped"]);
    }
}

#[test]
fn state_that_is_given_twice_is_an_error() {
    let text = file_with(KILN, r#""kiln": {"heat": 1}, "kiln@2": {"heat": 2}"#);
    assert_eq!(
        summary(Scene::from_json(&text).unwrap_err().diagnostics()),
        ["Structure state: this state is given twice; keep one"]
    );
}

#[test]
fn an_error_names_the_node_and_points_into_the_section() {
    let error = Scene::from_json(&file_with(KILN, r#""kiln": {"heat": []}"#)).unwrap_err();
    let [it] = error.diagnostics() else { panic!("{error}") };
    assert_eq!(
        (it.node(), it.component(), it.field(), it.line(), it.column()),
        (Some(id("n")), Some("kiln"), Some("state.heat"), Some(2), Some(65))
    );
}

#[test]
fn an_order_with_repeated_and_missing_nodes_loses_no_component() {
    let scene = Scene::from_json(&file(KILN, r#"{"order": {"kiln": ["x", "n", null, "n"]}}"#));
    assert!(scene.unwrap().query().eq([(id("n"), &kiln(0.0))]));
}

//! What both importers do with files that are hand-edited, huge or broken.

use four_scene::UnknownComponents::{Drop, Keep, Refuse};
use four_scene::serde_json::{self, Value, json};
use four_scene::{DiagnosticKind, Limits, LoadOptions, Registry, SaveOptions, Scene};

use crate::support::{component, errors, fourjs, fscene, import, outline, warnings};

const HAND_EDITED: &str = r#"// A comment.
{"formatVersion": 1, "nodes": [{"type": "group", "children": [{"bad": 1}],
"name": "first", "name": "last", /* another */
"children": [{"type": "group", "name": "child",},],}]}"#;

#[test]
fn the_last_of_a_repeated_key_wins() {
    let scene = import(HAND_EDITED);
    assert_eq!(outline(&scene), "last(child)");
    assert_eq!(
        warnings(&scene),
        [
            "3:18: the key \"name\" is repeated; its last value is used",
            "4:1: the key \"children\" is repeated; its last value is used",
        ]
    );
    let twice = import(&fourjs(
        "{\"type\": \"group\", \"data\": {\"a\": 1, \"a\": 2},\n\"data\": 3, \"data\": 4}",
    ));
    assert_eq!(
        component(&twice, None, "fourjs:document")["/~repeated"],
        json!([{"key": "data", "line": 2, "text": r#"{"a": 1, "a": 2}"#},
            {"key": "data", "line": 3, "text": "3"}])
    );
    assert_eq!(
        errors(&fourjs(r#"{"type": "group", "name": "fine", "name": 7}"#)),
        ["2:43 name: expected a string, found 7"]
    );
}

#[test]
fn saving_warns_that_comments_are_not_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.scene.json");
    let report = import(HAND_EDITED).save_with(path, &SaveOptions::new()).unwrap();
    let kinds: Vec<_> = report.warnings().iter().map(|warning| warning.kind()).collect();
    assert_eq!(kinds, [DiagnosticKind::NotKept]);
}

#[test]
fn warnings_survive_a_document_migration_and_fail_a_strict_load() {
    let mut migrating = Registry::linked().unwrap();
    migrating.set_save_version(2, |_, _| Ok(())).unwrap();
    for registry in [Registry::linked().unwrap(), migrating] {
        let options = LoadOptions::new().registry(registry);
        let scene = Scene::from_json_with(HAND_EDITED, &options).unwrap();
        assert_eq!(warnings(&scene), warnings(&import(HAND_EDITED)));
        let text = r#"{"formatVersion": 1, "nodes": [], "nodes": []}"#;
        let error = Scene::from_json_with(text, &options.strict(true)).unwrap_err();
        assert_eq!(error.kind(), DiagnosticKind::Structure);
    }
}

#[test]
fn extras_are_not_unknown_components() {
    let documents = [
        (fourjs(r#"{"type": "group"}"#), "fourjs:node"),
        (fscene(r##""nodes": {"#A": {"layers": 2}}, "roots": ["#A"]"##), "fscene:node"),
    ];
    for (text, extras) in documents {
        let scene = import(&text);
        let saved = scene.to_json().unwrap();
        assert!(saved.contains(extras));
        for file in [text.as_bytes(), saved.as_bytes(), &scene.to_bytes().unwrap()] {
            for policy in [Keep, Refuse, Drop] {
                let options = LoadOptions::new().strict(true).unknown_components(policy);
                let loaded = Scene::from_bytes_with(file, &options).unwrap();
                assert_eq!(loaded.to_json().unwrap(), saved);
            }
        }
    }
}

#[test]
fn a_chain_100_000_deep_is_ordinary() {
    const DEPTH: usize = 100_000;
    let nested = r#"{"type": "group", "children": ["#.repeat(DEPTH) + &"]}".repeat(DEPTH);
    // With no root, and closed into a ring.
    let link = |at| format!(r#""{at:012}0": {{"children": ["{:012}0"]}}"#, (at + 1) % DEPTH);
    let pool = (0..DEPTH).map(link).collect::<Vec<_>>().join(",");
    for text in [fourjs(&nested), fscene(&format!(r#""nodes": {{{pool}}}"#))] {
        let scene = Scene::from_json(&text).unwrap();
        let deepest = scene.nodes().last();
        assert_eq!(std::iter::successors(deepest, |&node| scene.parent(node)).count(), DEPTH);
    }
}

#[test]
fn a_flood_of_errors_is_counted() {
    let error = Scene::from_json(&fourjs(&"0,".repeat(50_000))).unwrap_err();
    let last = error.diagnostics().last().unwrap();
    assert_eq!(last.message(), "49000 more problems of this kind are not listed");
}

#[test]
fn limits_apply() {
    let refusal = |text: &str, limits| {
        Scene::from_json_with(text, &LoadOptions::new().limits(limits)).err().map(|it| it.kind())
    };
    let two_nodes = [
        fourjs(r#"{"type": "group"}, {"type": "group"}"#),
        fscene(r##""nodes": {"#A": {}, "#B": {}}"##),
    ];
    for text in two_nodes {
        assert_eq!(refusal(&text, Limits::new().max_nodes(2)), None);
        assert_eq!(refusal(&text, Limits::new().max_nodes(1)), Some(DiagnosticKind::Limit));
    }
    // The component that holds these is itself one level.
    let nested = |levels: usize| {
        let lists = "[".repeat(levels) + &"]".repeat(levels);
        let tagged = r#"{"list": ["#.repeat(levels) + &"]}".repeat(levels);
        let component = format!(r#"{{"type": "x", "properties": {{"p": {tagged}}}}}"#);
        [
            fourjs(&format!(r#"{{"type": "group", "data": {lists}}}"#)),
            fscene(&format!(r##""nodes": {{"#A": {{"components": [{component}]}}}}"##)),
        ]
    };
    nested(127).iter().for_each(|text| drop(import(text)));
    for text in [nested(128), nested(100_000)].as_flattened() {
        assert_eq!(refusal(text, Limits::new()), Some(DiagnosticKind::Limit));
    }
}

/// The JSON Pointer of every value within `value`.
pub fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Array(items) => items.iter().zip(0..).map(|(it, at)| (at.to_string(), it)).collect(),
        Value::Object(members) => members.iter().map(|(key, it)| (key.clone(), it)).collect(),
        _ => Vec::new(),
    };
    let with_inner = |(key, child): (String, &Value)| {
        pointers(child).into_iter().chain([String::new()]).map(move |rest| format!("/{key}{rest}"))
    };
    children.into_iter().flat_map(with_inner).collect()
}

#[test]
fn a_wrong_value_anywhere_gives_a_placed_error_or_a_scene_that_saves() {
    let documents = [
        fourjs(
            r#"{"id": "a", "name": "a", "type": "render:mesh", "data": {"skeleton": {"bones": ["b"]}},
                "transform": {"scale": {"x": 1, "y": 1, "z": 1}, "matrixAutoUpdate": false},
                "children": [{"id": "b", "type": "group", "visible": true}], "components": [
                  {"type": "motion", "data": {"linearVelocity": {"x": 1}, "maxSpeed": 2}},
                  {"type": "pose-target", "data": {"position": {"x": 1, "y": 1, "z": 1}}},
                  {"type": "kinematic-controller", "data": {}},
                  {"type": "rigid-body", "data": {"type": "dynamic", "ccdMode": "speculative",
                                                  "ccdPredictionDistance": 1}},
                  {"type": "collider", "data": {"material": {"density": 1},
                    "shape": {"type": "polyline", "vertices": [{"x": 1}, {"y": 1}]}}}]}"#,
        ),
        fscene(
            r##""roots": ["#A"], "views": [{"camera": "#B", "target": "#E"}],
                "documentId": "X0YSK0FWY14EKA1VG12HZRWRTM", "payloads": {"#D": {"length": 0}},
                "resources": {"#E": {"kind": "geometry", "indices": "#D", "ref": "a.png"}},
                "skins": {"#C": {"joints": ["#B"], "inverseBindMatrices": "#D"}},
                "animations": {"#F": {"name": "a", "channels": [{"target": "#B", "property": "scale",
                                                         "timeline": "#D", "keyframes": "#D"}]}},
                "nodes": {"#B": {}, "#A": {
                "transform": {"trs": {"t": [0, 0, 0], "r": [0, 0, 0, 1], "s": [1, 1, 1]}},
                "children": ["#B"], "skin": "#C",
                "components": [{"type": "x", "properties": {"p": {"list": [{"nref": "#B"}]}}}]}}"##,
        ),
    ];
    let strangers = json!([null, true, -1, 1e300, u64::MAX, "", "a", [], [[]], {}, {"$node": ""}]);
    for text in documents {
        import(&text);
        let document: Value = serde_json::from_str(&text).unwrap();
        for pointer in pointers(&document) {
            for stranger in strangers.as_array().unwrap() {
                let mut changed = document.clone();
                *changed.pointer_mut(&pointer).unwrap() = stranger.clone();
                match Scene::from_json(&changed.to_string()) {
                    Ok(_) => drop(import(&changed.to_string())),
                    Err(error) => assert_eq!(error.diagnostics()[0].line(), Some(1), "{error}"),
                }
            }
        }
        for end in 0..text.len() {
            assert_eq!(Scene::from_json(&text[..end]).unwrap_err().kind(), DiagnosticKind::Syntax);
        }
    }
}

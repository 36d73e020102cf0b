//! fourJS documents: nodes, ids, transforms and extras.

use four_scene::serde_json::json;
use four_scene::{DiagnosticKind, Scene, Transform};

use crate::support::{component, errors, fourjs, id, import, outline, warnings};

#[test]
fn nodes_keep_their_ids_order_and_pose() {
    let scene = import(&fourjs(
        r#"{"children": [
              {"id": "node-2", "name": "door", "type": "group", "visible": false, "transform": {
                "position": {"x": 1, "y": 2, "z": 0.30000000000000004},
                "rotation": {"w": -1, "x": 0, "y": 0, "z": 0},
                "scale": {"x": 4, "y": 5, "z": 6}, "pivot": {"x": -0.5, "y": 0, "z": 0}}},
              {"id": "roof/1", "name": "roof", "type": "group"}
            ], "id": "node-1", "name": "house", "type": "scene"},
           {"name": "moon", "type": "group"}"#,
    ));
    assert_eq!(outline(&scene), "house(door roof) moon");
    let door = id("node-2");
    let pose = Transform {
        position: [1.0, 2.0, 0.3],
        rotation: [0.0, 0.0, 0.0, -1.0],
        scale: [4.0, 5.0, 6.0],
    };
    assert_eq!(scene.transform(door), Some(&pose));
    assert_eq!((scene.pivot(door), scene.is_visible(door)), (Some([-0.5, 0.0, 0.0]), Some(false)));
    assert_eq!(scene.spelling(scene.find("house/roof").unwrap()), "roof/1");
    assert_eq!(scene.component_names(None), [""; 0]);
    assert_eq!(warnings(&scene), [""; 0]);
}

#[test]
fn a_node_without_an_id_gets_the_one_that_our_format_would_give_it() {
    let leaf = r#"{"name": "leaf", "type": "group"}"#;
    let imported = import(&fourjs(&format!(
        r#"{{"id": "t", "type": "group", "children": [{leaf}, {leaf}]}}"#
    )));
    let native = Scene::from_json(
        r#"{"format": "four-scene", "version": 1, "nodes": [
            {"id": "t"}, {"name": "leaf", "parent": "t"}, {"name": "leaf", "parent": "t"}]}"#,
    );
    assert_eq!(Vec::from_iter(imported.nodes()), Vec::from_iter(native.unwrap().nodes()));
}

#[test]
fn a_matrix_that_is_not_updated_is_the_pose() {
    let scene = import(&fourjs(
        r#"{"id": "a", "type": "group", "transform": {"matrixAutoUpdate": false,
            "localMatrix": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]}},
           {"id": "b", "type": "group", "transform": {"matrixAutoUpdate": false}}"#,
    ));
    assert_eq!(scene.matrix(id("a")), Some(std::array::from_fn(|index| index as f32)));
    assert_eq!(scene.matrix(id("b")), Some(std::array::from_fn(|at| f32::from(at % 5 == 0))));
}

#[test]
fn a_coordinate_that_is_not_finite_is_a_string_as_in_our_format() {
    let scene = import(&fourjs(
        r#"{"id": "a", "type": "group", "transform": {"scale": {"x": "Infinity", "y": 1, "z": 1}}}"#,
    ));
    assert_eq!(scene.transform(id("a")).unwrap().scale, [f32::INFINITY, 1.0, 1.0]);
}

#[test]
fn all_else_is_carried_along() {
    let scene = import(
        r#"{"formatVersion": 1, "author": "me", "nodes": [{
"id": "n", "type": "ui:label", "transformAuthority": "physics", "enabled": false, "opacity": 0.5,
"tags": ["a"], "metadata": {"$node": "no", "big": 9007199254740993}, "data": null,
"chidren": [], "/transform": 1,
"transform": {"a/b": 2, "pivot": {"x": 0, "y": 0, "z": 0, "w": 3}},
"components": [{"type": "orbit-rig", "data": {"yaw": 1}, "note": 4}, {"type": "v@2"},
               {"type": "node", "data": 5}]}]}"#,
    );
    assert_eq!(component(&scene, None, "fourjs:document"), json!({"author": "me"}));
    assert_eq!(component(&scene, id("n"), "fourjs:orbit-rig"), json!({"yaw": 1}));
    assert_eq!(component(&scene, id("n"), "fourjs:v@2"), json!(null));
    assert_eq!(
        component(&scene, id("n"), "fourjs:node"),
        json!({
            "type": "ui:label",
            "transformAuthority": "physics",
            "enabled": false,
            "opacity": 0.5,
            "tags": ["a"],
            "metadata": {"$$node": "no", "big": {"$number": "9007199254740993"}},
            "data": null,
            "chidren": [],
            "/~1transform": 1,
            "/transform/a~1b": 2,
            "/transform/pivot/w": 3,
            "/components/0/note": 4,
            "/components/2": {"type": "node", "data": 5},
        })
    );
    assert_eq!(
        warnings(&scene),
        [
            "1:22 author: unknown key; it is kept among the extras",
            "4:1 chidren: unknown key (did you mean \"children\"?); it is kept among the extras",
            "4:16 /transform: unknown key (did you mean \"transform\"?); it is kept among the extras",
            "5:15 transform.a/b: unknown key; it is kept among the extras",
            "5:59 transform.pivot.w: unknown key; it is kept among the extras",
            "6:58 components[0].note: unknown key; it is kept among the extras",
        ]
    );
}

#[test]
fn the_bones_of_a_mesh_follow_a_copy() {
    let mut scene = import(&fourjs(
        r#"{"id": "mesh", "type": "render:mesh", "data": {"skeleton": {"bones": ["hip"]}},
            "children": [{"id": "hip", "type": "scene:bone"}]}"#,
    ));
    let copy = scene.duplicate(id("mesh")).unwrap();
    let its_hip = scene.spelling(scene.children(copy).next().unwrap());
    let extras = component(&scene, copy, "fourjs:node");
    assert_eq!(extras["data"], json!({"skeleton": {"bones": [{"$node": its_hip}]}}));
}

#[test]
fn every_structural_error_is_reported_in_its_place() {
    let text = fourjs(
        r#"{"id": "a", "type": "group", "name": 7, "children": [null,
{"id": "a", "visible": "no"},
{"id": "", "type": "", "children": {}},
{"type": "group", "transform": {"position": {"x": 1e39, "y": "2"}, "localMatrix": []}},
{"type": "group", "components": [{"type": "x"}, {"type": "x"}, 3]}]}"#,
    );
    assert_eq!(
        errors(&text),
        [
            "2:38 name: expected a string, found 7",
            "2:54: expected an object, found null",
            "3:1: the key \"type\" is missing",
            "3:8 id: this id is taken by node a",
            "3:24 visible: expected true or false, found the string \"no\"",
            "4:8 id: an id cannot be empty",
            "4:20 type: expected the name of a type, found the string \"\"",
            "4:36 children: expected a list, found an object",
            "5:45 transform.position: the key \"z\" is missing",
            "5:51 transform.position.x: 1e39 is out of range for an f32",
            "5:62 transform.position.y: expected a number, found the string \"2\"",
            "5:83 transform.localMatrix: a matrix needs \"matrixAutoUpdate\": false beside it",
            "6:49 components[1]: the node already has a component of type \"x\"",
            "6:64 components[2]: expected an object, found 3",
        ]
    );
}

#[test]
fn only_version_1_is_read() {
    assert!(import(r#"{"nodes": [], "formatVersion": 1.0}"#).is_empty());
    assert_eq!(errors(r#"{"formatVersion": 1}"#), ["1:1: the key \"nodes\" is missing"]);
    assert_eq!(
        errors(r#"{"formatVersion": "1"}"#),
        ["1:19 formatVersion: expected a format version, found the string \"1\""]
    );
    let newer = Scene::from_json(r#"{"formatVersion": 2, "nodes": 7}"#).unwrap_err();
    assert_eq!((newer.kind(), newer.diagnostics().len()), (DiagnosticKind::NewerVersion, 1));
}

//! `.fscene` documents: nodes, values, extras and versions.

use four_scene::serde_json::{self, Value, json};
use four_scene::{NodeId, Scene, SceneComponent, Transform};

use crate::support::{
    component, errors, fscene, id, import, messages, outline, warnings, with_ids,
};

fn a() -> NodeId {
    id(&with_ids("#A"))
}

/// A document whose one node's members start on line 3.
fn with_node(members: &str) -> String {
    fscene(&format!("\"roots\": [\"#A\"], \"nodes\": {{\"#A\": {{\n{members}}}}}"))
}

fn expected(text: &str) -> Value {
    serde_json::from_str(&with_ids(text)).unwrap()
}

#[test]
fn a_pose_is_never_mirrored() {
    let scene = import(&with_node(
        r#""name": "lamp", "visible": false, "skin": null, "transform": {"trs":
           {"t": [0.10000000149011612, 2, 3], "r": [0.6, 0, 0, 0.8], "s": [1, 1, -1]}}"#,
    ));
    let (position, rotation) = ([0.1, 2.0, 3.0], [0.6, 0.0, 0.0, 0.8]);
    assert_eq!(
        scene.transform(a()),
        Some(&Transform { position, rotation, scale: [1.0, 1.0, -1.0] })
    );
    assert_eq!((scene.name(a()), scene.is_visible(a())), (Some("lamp"), Some(false)));
    assert_eq!(scene.component_names(a()), [""; 0]);
    assert_eq!(
        component(&scene, None, "fscene:document"),
        json!({"handedness": "left", "fscene": 4})
    );
}

#[test]
fn a_matrix_stays_a_matrix() {
    let numbers: [f32; 16] = std::array::from_fn(|index| index as f32);
    let scene = import(&with_node(&format!(r#""transform": {{"matrix": {numbers:?}}}"#)));
    assert_eq!(scene.matrix(a()), Some(numbers));
}

#[test]
fn every_spelling_of_an_id_is_one_node() {
    let scene = import(&fscene(
        r#""roots": ["OOOOOOOOOOLA1"], "nodes": {
"x:y:oooooooooolaO": {"name": "first"},
"mat:0000000000IA0Z": {"name": "last"}}"#,
    ));
    assert_eq!(outline(&scene), "last");
    assert_eq!(scene.spelling(scene.find("last").unwrap()), "n:00000000001A0");
    assert_eq!(
        warnings(&scene),
        ["4:23 nodes.mat:0000000000IA0Z: the id 00000000001A0 is repeated; its last entry is used"]
    );
    let extras = component(&scene, None, "fscene:document");
    assert_eq!(extras["/nodes/x:y:oooooooooolaO"], json!({"name": "first"}));
}

#[test]
fn tagged_values_become_plain() {
    let scene = import(&with_node(
        r##""components": [{"type": "bare"}, {"type": "all", "properties": {
           "b": {"b": true}, "i": {"i": -7.0}, "big": {"i": -9223372036854775808}, "d": {"d": 2},
           "s": {"s": "é"}, "v2": {"v2": [1, 2.5]}, "c": {"c": [0, 0, 0, 1]},
           "nref": {"nref": "id:#A"},
           "list": {"list": [{"i": 1}, {"map": {"$node": {"s": "no"}}}]},
"later": {"curve": [1]}}}]"##,
    ));
    assert_eq!(component(&scene, a(), "fscene:bare"), json!({}));
    assert_eq!(
        component(&scene, a(), "fscene:all"),
        expected(
            r##"{"b": true, "i": -7, "big": {"$number": "-9223372036854775808"}, "d": 2.0, "s": "é",
                "v2": [1.0, 2.5], "c": [0.0, 0.0, 0.0, 1.0],
                "nref": {"$node": "#A"}, "list": [1, {"$$node": "no"}], "later": {"curve": [1]}}"##
        )
    );
    assert_eq!(
        warnings(&scene),
        ["8:10 components[1].properties.later: unknown tag \"curve\"; the value is kept with it"]
    );
}

#[test]
fn a_type_of_yours_can_claim_an_imported_component() {
    #[derive(SceneComponent, Debug, PartialEq)]
    #[scene(name = "fscene:follow", rename_all = "camelCase")]
    struct Follow {
        target: NodeId,
        random_seed: i64,
    }

    let scene = import(&with_node(
        r##""components": [{"type": "follow", "properties":
            {"target": {"nref": "#A"}, "randomSeed": {"i": 9223372036854775807}}}]"##,
    ));
    assert_eq!(scene.get(a()), Some(&Follow { target: a(), random_seed: i64::MAX }));
}

#[test]
fn the_extras_of_a_node_are_carried_along() {
    let scene = import(&with_node(
        r##""layers": 6, "shadowCasting": "off", "$later": 1,
           "transform": {"trs": {"t": [0, 0, 0, 9], "r": [0, 0, 0, 1], "s": [1, 1, 1]}},
           "components": [{"type": "light", "note": 2}]"##,
    ));
    assert_eq!(
        component(&scene, a(), "fscene:node"),
        json!({"layers": 6, "shadowCasting": "off", "$$later": 1, "/transform/trs/t/3": 9,
               "/components/0/note": 2})
    );
}

#[test]
fn repeated_components_are_numbered_and_no_name_clashes() {
    let types = ["light", "light#2", "light", "light@2", "node", "light", "100%"];
    let list =
        types.iter().zip(0..).map(|(name, n)| json!({"type": name, "properties": {"n": {"i": n}}}));
    let scene = import(&with_node(&format!(r#""components": {}"#, Value::from_iter(list))));
    let names = ["light", "light%232", "light#2", "light%402", "%6Eode", "light#3", "100%25"];
    for (name, n) in names.iter().zip(0..) {
        assert_eq!(component(&scene, a(), &format!("fscene:{name}")), json!({"n": n}));
    }
    let order = names.map(|name| format!("fscene:{name}"));
    assert_eq!(component(&scene, a(), "fscene:node"), json!({"/components": order}));
    assert_eq!(scene.component_names(a()).len(), names.len() + 1);
}

#[test]
fn a_tag_is_kept_where_the_plain_value_does_not_tell_it() {
    let four = [1., 0., 0., 1.];
    let properties = json!({"tint": {"c": four}, "turn": {"q": four}, "plane": {"v4": four},
        "pair": {"list": [{"d": 1}, {"d": 2}]}, "counts": {"list": [{"i": 1}, {"i": 2}]}});
    let list = json!([{"type": "light", "properties": properties}]);
    let scene = import(&with_node(&format!(r#""components": {list}"#)));
    assert_eq!(
        component(&scene, a(), "fscene:node"),
        json!({"/components/0/properties/tint": "c", "/components/0/properties/turn": "q",
            "/components/0/properties/pair": "list"})
    );
}

#[test]
fn the_extras_of_the_document_are_carried_along() {
    let scene = import(&fscene(
        r##""featuresRequired": ["skinning", "warp"], "handedness": 1,
           "stage": {"renderScale": 0.5}, "roots": ["#A"], "nodes": {"#A": {}},
           "editor": {"selection": ["#A", "#B"]}"##,
    ));
    assert_eq!(
        component(&scene, None, "fscene:document"),
        expected(
            r##"{"handedness": "left", "fscene": 4, "featuresRequired": ["skinning", "warp"],
                "/handedness": 1, "stage": {"renderScale": 0.5},
                "editor": {"selection": [{"$node": "#A"}, {"$node": "#B"}]}}"##
        )
    );
    assert_eq!(
        warnings(&scene),
        [
            "1:1 editor.selection[1]: refers to node n:00000000000B0, which is not in the file",
            "2:34 featuresRequired[1]: the file requires the unknown feature \"warp\", \
             so it may not mean what it seems to",
            "2:43 handedness: unknown key; it is kept among the extras",
        ]
    );
}

#[test]
fn versions_1_to_5_are_read_and_their_handedness_recorded() {
    let handedness =
        |text: &str| component(&import(text), None, "fscene:document")["handedness"].take();
    for version in 2..=5 {
        assert_eq!(handedness(&format!(r#"{{"fscene": {version}}}"#)), "left");
    }
    assert_eq!(handedness(r#"{"fscene": 1, "stage": {"handedness": "left"}}"#), "left");
    assert_eq!(handedness(r#"{"fscene": 1, "stage": {}}"#), "right");
    assert_eq!(errors(r#"{"fscene": 0}"#), ["1:12 fscene: expected a format version, found 0"]);
    assert_eq!(
        errors(r#"{"fscene": 6}"#),
        ["1:12 fscene: the file has format version 6, and this build imports up to 5"]
    );
}

#[test]
fn every_structural_error_is_reported_in_its_place() {
    let text = with_node(
        r#""name": 1, "children": ["n:U"], "transform": {"trs": {"t": [1, 2], "r": [0, 0, 0, true]}},
"components": [{}, {"type": "x", "properties": {
"a": 1.5, "b": {"i": 1.5}, "c": {"v3": [1, 2]}, "d": {"list": [{"b": true, "i": 1}]}}}]},
"door": {"#,
    );
    let id = "expected an id of 13 base-32 digits, such as \"n:00000T0000004\"";
    let tagged = "expected a value with one tag, such as {\"d\": 1.5}";
    assert_eq!(
        errors(&text),
        [
            "3:9 name: expected a string, found 1",
            &format!("3:25 children[0]: {id}, found the string \"n:U\""),
            "3:54 transform.trs: the key \"s\" is missing",
            "3:60 transform.trs.t: expected a list of 3 numbers, found a list of 2 items",
            "3:83 transform.trs.r[3]: expected a number, found true",
            "4:16 components[0]: the key \"type\" is missing",
            &format!("5:6 components[1].properties.a: {tagged}, found 1.5"),
            "5:22 components[1].properties.b.i: expected a 64-bit integer, found 1.5",
            "5:40 components[1].properties.c.v3: expected a list of 3 numbers, found a list of 2 items",
            &format!("5:64 components[1].properties.d.list[0]: {tagged}, found an object"),
            &format!("6:9 nodes.door: {id}, found the key \"door\""),
        ]
    );
}

#[test]
fn an_error_names_its_file_and_node() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("any-name.txt");
    std::fs::write(&path, with_node(r#""name": "lamp", "visible": 0"#)).unwrap();
    let place = r#"3:28: node "lamp" (n:00000000000A0), field "visible""#;
    assert_eq!(
        Scene::load(&path).unwrap_err().to_string(),
        format!("{}:{place}: expected true or false, found 0", path.display())
    );
}

#[test]
fn a_vector_has_its_length_and_the_surplus_is_set_aside() {
    let scene = import(&with_node(
        r#""components": [{"type": "wind", "properties": {"to": {"v2": [1, 2, "x"]}}}]"#,
    ));
    assert_eq!(component(&scene, a(), "fscene:wind"), json!({"to": [1.0, 2.0]}));
    assert_eq!(
        component(&scene, a(), "fscene:node"),
        json!({"/components/0/properties/to/v2/2": "x"})
    );
    assert_eq!(messages(&scene), ["only 2 numbers are used; it is kept among the extras"]);
}

//! The prefab instances of `.fscene` documents, with each kind of edit.

use four_scene::serde_json::{self, Value, json};
use four_scene::{Document, LoadOptions, OverridePart, Scene};

use crate::robustness::pointers;
use crate::support::*;

/// lamp(bulb shade(tassel)). The lamp is a unit up, and the shade is turned a quarter and doubled.
const LAMP: &str = r##""documentId": "4RXDVDV1254A50YVFGB4M86C5W", "roots": ["#A"],
  "resources": {"F9X000800000G": {"kind": "geometry"}}, "nodes": {
  "#A": {"name": "lamp", "children": ["F9X0008000002", "#C"], "components": [{"type": "hum"}, {"type": "switch"}],
         "transform": {"trs": {"t": [0, 1, 0], "r": [0, 0, 0, 1], "s": [1, 1, 1]}}},
  "F9X0008000002": {"name": "bulb", "components": [
    {"type": "light", "properties": {"lux": {"i": 1}, "steps": {"list": [{"map": {"at": {"i": 0}}}]}}},
    {"type": "light", "properties": {"lux": {"i": 2}}}]},
  "#C": {"name": "shade", "children": ["#D"], "layers": 2,
         "transform": {"matrix": [0, 0, -2, 0, 0, 2, 0, 0, 2, 0, 0, 0, 0, 3, 0, 1]}},
  "#D": {"name": "tassel"}}"##;
const BULB: &str = "F9X0008000002";
/// An instance of the lamp, 5 along x.
const STREET: &str = r##""roots": ["#G", "6CSG000000000"], "nodes": {"#G": {"name": "road"},
  "6CSG000000000": {"name": "corner", "instance": {"source": "lamp"},
                    "transform": {"trs": {"t": [5, 0, 0], "r": [0, 0, 0, 1], "s": [1, 1, 1]}}}}"##;
/// What flutter_scene derives for the street's bulb, and for the lamp's geometry.
const STREET_BULB: &str = "X4NFH52DEYJJY";
const SHARED_GEOMETRY: &str = "VF7K603N6G7NG";

fn prefabs() -> LoadOptions {
    files(&[("lamp", fscene(LAMP)), ("street", fscene(STREET))])
}

/// The roots `it`, which is 10 along z and has these members and this instance, and `other`.
fn document(members: Value, instance: Value) -> String {
    let mut node = json!({"name": "it", "instance": instance,
                          "transform": {"trs": {"t": [0, 0, 10], "r": [0, 0, 0, 1], "s": [1, 1, 1]}}});
    node.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    fscene(&format!(
        r##""roots": ["#E", "#F"], "nodes": {{"#E": {node}, "#F": {{"name": "other"}}}}"##
    ))
}

#[track_caller]
fn load(instance: Value) -> Scene {
    import_with(document(json!({}), instance), &prefabs())
}

#[track_caller]
fn overridden(source: &str, overrides: &[(&str, &str, Value)]) -> Scene {
    let one = |(target, path, value): &_| json!({"target": target, "path": path, "value": value});
    load(json!({"source": source, "overrides": Value::from_iter(overrides.iter().map(one))}))
}

#[track_caller]
fn at(scene: &Scene, path: &str, name: &str) -> Value {
    component(scene, scene.find(path).unwrap(), &format!("fscene:{name}"))
}

#[track_caller]
fn place(scene: &Scene, path: &str) -> [f32; 3] {
    scene.world_matrix(scene.find(path).unwrap()).unwrap()[12..15].try_into().unwrap()
}

#[test]
fn a_plain_instance_is_a_plain_link() {
    let scene = load(json!({"source": "lamp"}));
    assert_eq!(outline(&scene), "it(lamp(bulb shade(tassel))) other");
    assert_eq!(scene.overrides(scene.find("it").unwrap()).unwrap(), []);
    assert_eq!(messages(&scene), [""; 0]);
}

#[test]
fn overrides_reach_node_keys_fields_and_parts_of_fields() {
    let scene = overridden(
        "lamp",
        &[
            (BULB, "components.light.lux", json!({"i": 1})),
            (BULB, "components.light.range", json!({"d": 4})),
            (BULB, "components.light.steps.0.at", json!({"i": 7})),
            (BULB, "layers", json!({"i": 6})),
            (BULB, "name", json!({"s": "led"})),
            ("#C", "shadowCasting", json!({"s": "off"})),
            ("#C", "visible", json!({"b": false})),
            ("#F", "name", json!({"s": "of the document"})),
        ],
    );
    assert_eq!(outline(&scene), "it(lamp(led shade(tassel))) of the document");
    assert_eq!(
        at(&scene, "it/lamp/led", "light"),
        json!({"lux": 1, "range": 4.0, "steps": [{"at": 7}]})
    );
    assert_eq!(at(&scene, "it/lamp/led", "light#2"), json!({"lux": 2}));
    assert_eq!(at(&scene, "it/lamp/led", "node"), json!({"layers": 6}));
    assert_eq!(at(&scene, "it/lamp/shade", "node"), json!({"layers": 2, "shadowCasting": "off"}));
    assert_eq!(scene.is_visible(scene.find("it/lamp/shade").unwrap()), Some(false));
    // It equals the prefab's, and is an override all the same.
    let overrides = scene.overrides(scene.find("it").unwrap()).unwrap();
    assert!(overrides.iter().any(|it| *it.part() == OverridePart::field("fscene:light", "lux")));
}

#[test]
fn a_part_of_a_transform_is_set_in_a_matrix_too() {
    let shade = |overrides: &[_]| {
        let scene = overridden("lamp", overrides);
        let shade = scene.find("it/lamp/shade").unwrap();
        let transform = *scene.transform(shade).unwrap();
        (scene.matrix(shade), transform.position, transform.rotation, transform.scale)
    };
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let moved = ("#C", "transform.trs.t", json!({"v3": [1, 2, 3]}));
    assert_eq!(
        shade(std::slice::from_ref(&moved)),
        (None, [1.0, 2.0, 3.0], [0.0, half, 0.0, half], [2.0; 3])
    );

    let mirror = [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., -3., 0., 0., 0., 0., 1.];
    let mirrored = ("#C", "transform.matrix", json!({"m4": mirror}));
    assert_eq!(shade(&[moved.clone(), mirrored.clone()]).0, Some(mirror));
    assert_eq!(
        shade(&[mirrored, moved]),
        (None, [1.0, 2.0, 3.0], [0.0, 1.0, 0.0, 0.0], [-1.0, 1.0, 3.0])
    );
}

#[test]
fn what_an_instance_has_of_its_own_goes_to_the_only_root() {
    let own = json!({"name": "", "layers": 4, "children": ["#F"], "components": [
        {"type": "switch", "properties": {"self": {"nref": "#E"}}}]});
    let instance = json!({"source": "lamp", "removedComponentTypes": ["hum"], "addedComponents": [{"type": "new"}],
        "overrides": [{"target": "#A", "path": "transform.trs.t", "value": {"v3": [0, 2, 0]}}]});
    let scene =
        import_with(document(own, instance).replace(&with_ids(", \"#F\"]"), "]"), &prefabs());
    assert_eq!(outline(&scene), "lamp(lamp(bulb shade(tassel) other))");
    assert_eq!(scene.component_names(scene.find("lamp")), [""; 0]);
    assert_eq!(
        scene.component_names(scene.find("lamp/lamp")),
        ["fscene:new", "fscene:node", "fscene:switch", "fscene:switch#2"]
    );
    assert_eq!(at(&scene, "lamp/lamp", "switch"), json!({"self": {"$node": with_ids("#E/#A")}}));
    assert_eq!(place(&scene, "lamp/lamp/other"), [0.0, 2.0, 10.0]);
}

#[test]
fn members_are_removed_refitted_and_given_children() {
    let scene = load(json!({"source": "lamp", "removedNodes": ["#C"],
        "attachments": [{"node": "#F", "parent": BULB}],
        "memberComponents": [{"member": BULB, "component": {"type": "light", "properties": {"lux": {"i": 9}}}}],
        "overrides": [{"target": BULB, "path": "components.light.next", "value": {"nref": "#A"}}]}));
    assert_eq!(outline(&scene), "it(lamp(bulb(other)))");
    assert_eq!(scene.component_names(scene.find("it/lamp/bulb")), ["fscene:light"]);
    assert_eq!(
        at(&scene, "it/lamp/bulb", "light"),
        json!({"lux": 9, "next": {"$node": with_ids("#E/#A")}})
    );
    assert_eq!(messages(&scene), [""; 0]);
}

#[test]
fn derived_ids_reach_into_nested_prefabs() {
    let scene = overridden(
        "street",
        &[
            (STREET_BULB, "components.light.lux", json!({"rref": SHARED_GEOMETRY})),
            ("6CSG000000000", "components.hum.to", json!({"nref": STREET_BULB})),
            ("6CSG000000000", "name", json!({"s": "post"})),
            // It replaces the placement of the corner and the lamp's own, which are one there.
            ("6CSG000000000", "transform.trs.t", json!({"v3": [7, 0, 0]})),
        ],
    );
    assert_eq!(
        at(&scene, "it/post/lamp/bulb", "light")["lux"],
        json!({"$asset": "4RXDVDV1254A50YVFGB4M86C5W/geo:F9X000800000G"})
    );
    let bulb = scene.spelling(scene.find("it/post/lamp/bulb").unwrap());
    assert_eq!(at(&scene, "it/post/lamp", "hum"), json!({"to": {"$node": bulb}}));
    assert_eq!(place(&scene, "it/post/lamp/shade"), [7.0, 3.0, 10.0]);
    assert_eq!(messages(&scene), [""; 0]);
}

#[test]
fn a_lazy_instance_gets_its_edits_when_it_is_loaded() {
    let instance = json!({"source": "lamp", "load": "lazy", "addedComponents": [{"type": "new"}],
        "removedNodes": ["#C"], "attachments": [{"node": "#F", "parent": BULB}]});
    let mut scene =
        import_with(document(json!({"components": [{"type": "own"}]}), instance), &prefabs());
    assert_eq!(outline(&scene), "it(other)");
    scene.load_subtree(scene.find("it").unwrap()).unwrap();
    assert_eq!(outline(&scene), "it(lamp(bulb(other)))");
    assert_eq!([at(&scene, "it", "own"), at(&scene, "it/lamp", "new")], [json!({}), json!({})]);
}

#[test]
fn an_override_that_flutter_scene_skips_is_kept_and_reported() {
    let scene = overridden(
        "lamp",
        &[
            ("#H", "name", json!({"s": "x"})),
            (BULB, "name", json!({"i": 1})),
            (BULB, "components.absent.x", json!({"i": 1})),
            (BULB, "components.light.steps.1", json!({"i": 1})),
        ],
    );
    let reasons = [
        "the prefab has no such node",
        "no value with the tag \"i\" can be set at \"name\"",
        "the node has no such component",
        "the component has nothing at that path",
    ];
    let message =
        |reason| format!("this is not applied, since {reason}; it is kept among the extras");
    assert_eq!(messages(&scene), reasons.map(message));
    assert_eq!(at(&scene, "it", "node")["/instance/overrides/1"]["value"], json!({"i": 1}));
    assert_eq!(scene.overrides(scene.find("it").unwrap()).unwrap(), []);
}

#[test]
fn a_wrong_value_anywhere_gives_an_error_or_a_scene_that_saves() {
    let text = document(
        json!({"components": [{"type": "hum"}]}),
        json!({"source": "lamp", "load": "eager", "removedNodes": ["#C"], "removedComponentTypes": ["hum"],
            "attachments": [{"node": "#F", "parent": "#D"}], "addedComponents": [{"type": "new"}],
            "memberComponents": [{"member": "#A", "component": {"type": "light"}}],
            "overrides": [{"target": "#C", "path": "transform.trs.s", "value": {"v3": [1, 2, 3]}}]}),
    );
    let (file, options): (Value, _) = (serde_json::from_str(&text).unwrap(), prefabs());
    let strangers =
        with_ids(r##"[null, -1, "", "lazy", "street", "#A", "#E", "#F", [], [[]], {}]"##);
    for pointer in pointers(&file).iter().filter(|pointer| pointer.contains("/instance")) {
        for stranger in serde_json::from_str::<Vec<Value>>(&strangers).unwrap() {
            let mut changed = file.clone();
            *changed.pointer_mut(pointer).unwrap() = stranger;
            match Scene::from_json_with(&changed.to_string(), &options) {
                Ok(_) => drop(import_with(changed.to_string(), &options)),
                Err(error) => assert_eq!(error.diagnostics()[0].line(), Some(1), "{error}"),
            }
        }
    }
}

#[test]
fn without_its_prefab_a_document_keeps_the_edits_as_they_are() {
    let text = document(json!({}), json!({"source": "gone", "removedNodes": ["#C"]}));
    let document = Document::from_json_with(&text, &prefabs()).unwrap();
    assert_eq!(
        document.warnings()[0].message(),
        "the instance is not fitted to its prefab \"gone\", and any edits of that are only kept \
         among the extras: entity not found"
    );
    let extras = document.component_json(document.find("it"), "fscene:node").unwrap();
    assert_eq!(extras, Some(json!({"/instance/removedNodes": [with_ids("#C")]})));
}

#[test]
fn a_misspelled_load_means_eager_and_is_reported() {
    let scene = load(json!({"source": "lamp", "load": "Lazy"}));
    assert_eq!(outline(&scene), "it(lamp(bulb shade(tassel))) other");
    assert_eq!(at(&scene, "it", "node"), json!({"/instance/load": "Lazy"}));
    assert_eq!(
        messages(&scene),
        [
            r#"this is neither "eager" nor "lazy", so the instance is eager; it is kept among the extras"#
        ]
    );
}

//! Numbers that say more than an `f32` holds.

use four_scene::serde_json::{self, Value, json};
use four_scene::{Document, Scene};

use crate::support::*;

const FAR: f64 = 6378137.123;

fn saved_node(scene: &Scene) -> Value {
    serde_json::from_str::<Value>(&scene.to_json().unwrap()).unwrap()["nodes"][0].take()
}

fn at_x(x: &str) -> Scene {
    import(&fourjs(&format!(
        r#"{{"type": "group", "transform": {{"position": {{"x": {x}, "y": 0.10000000149011612, "z": 0}}}}}}"#
    )))
}

#[test]
fn a_transform_keeps_its_digits() {
    assert_eq!(saved_node(&at_x("6378137.123"))["position"], json!([FAR, 0.1, 0.0]));

    let matrix = json!([1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., FAR, 0., 0., 1.]);
    let node = json!({"type": "group", "transform":
        {"pivot": {"x": 0, "y": FAR, "z": 0}, "matrixAutoUpdate": false, "localMatrix": matrix}});
    let saved = saved_node(&import(&fourjs(&node.to_string())));
    assert_eq!([&saved["pivot"], &saved["matrix"]], [&json!([0., FAR, 0.]), &matrix]);

    let (third, parts) = (1. / 3., [FAR, 0., 0.]);
    let transform =
        json!({"trs": {"t": parts, "r": [0, 0, 0, 1], "s": [third, 1, 1]}, "matrix": matrix});
    let text = format!(r##""roots": ["#A"], "nodes": {{"#A": {{"transform": {transform}}}}}"##);
    let saved = saved_node(&import(&fscene(&text)));
    assert_eq!([&saved["position"], &saved["matrix"]], [&json!(parts), &matrix]);
    assert_eq!(saved["scale"], json!([third, 1., 1.]));
}

#[test]
fn an_f32_that_was_printed_at_length_has_none() {
    for x in
        ["0.699999988", "0.699999988079071", "6.99999988079071045e-1", "0.699999988079071044921875"]
    {
        assert_eq!(saved_node(&at_x(x))["position"], json!([0.7, 0.1, 0.0]), "{x}");
    }
}

#[test]
fn an_override_keeps_its_digits() {
    let lamp = fscene(r##""roots": ["#A", "#B"], "nodes": {"#A": {}, "#B": {}}"##);
    let moved = json!({"target": "#B", "path": "transform.trs.t", "value": {"v3": [FAR, 0, 0]}});
    let instance = json!({"source": "lamp", "overrides": [moved]});
    let text =
        fscene(&format!(r##""roots": ["#C"], "nodes": {{"#C": {{"instance": {instance}}}}}"##));
    let options = files(&[("lamp", lamp)]);
    let document = Document::from_json_with(&text, &options).unwrap().to_json().unwrap();
    for saved in [import_with(&text, &options).to_json().unwrap(), document] {
        assert!(saved.contains(r#""position": [6378137.123, 0.0, 0.0]"#), "{saved}");
    }
}

#[test]
fn an_engine_component_s_payload_is_kept_if_it_is_rounded() {
    let kept = |name: &str, data: &Value| {
        let node =
            json!({"type": "group", "id": "a", "components": [{"type": name, "data": data}]});
        let scene = Scene::from_json(&fourjs(&node.to_string())).unwrap();
        component(&scene, id("a"), "fourjs:node").get("/components/0/data").cloned()
    };
    let rounded = [
        ("motion", json!({"linearVelocity": {"x": FAR, "y": 0, "z": 0}})),
        ("motion", json!({"maxSpeed": 1e300})),
        ("collider", json!({"shape": {"type": "sphere", "radius": FAR}})),
    ];
    for (name, data) in rounded {
        assert_eq!(kept(name, &data), Some(data));
    }
    let exact = json!({"shape": {"type": "sphere", "radius": 0.1}, "collisionMask": u32::MAX});
    assert_eq!(kept("collider", &exact), None);
}

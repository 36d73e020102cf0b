//! What a migration moves keeps the order of its keys and its digits.

use four_scene::serde_json::{Value, json};
use four_scene::{BoxError, DiagnosticKind, Document, SceneComponent};

use crate::builds::*;
use crate::support::*;

const STOCK: &str = r#"{"z":1.10,"a":{"y":123456789012345678901234567890,"x":1e999}}"#;

fn migrating(upgrade: fn(u32, &mut Document) -> Result<(), BoxError>) -> Build {
    let mut build = Build::bare();
    build.0.set_save_version(2, upgrade).unwrap();
    build
}

#[test]
fn from_one_component_to_another() {
    let build = migrating(|_, document| {
        let shop = document.component_json(node(), "shop")?.ok_or("no shop")?;
        let price = document.field_json(node(), "shop", "stock.a.y")?;
        document.remove_component(node(), "shop");
        document.set_component_json(node(), "store", &json!({"goods": shop["stock"], "top": 0}))?;
        Ok(document.set_field_json(node(), "store", "top", &price)?)
    });
    for scene in build.load_all(files_with(&format!(r#""shop": {{"stock": {STOCK}}}"#))) {
        let expected =
            format!(r#""store":{{"goods":{STOCK},"top":123456789012345678901234567890}}"#);
        assert_eq!(build.saved(&scene).0, expected);
    }
}

#[test]
fn on_each_node_as_that_node_had_it() {
    let build = migrating(|_, document| {
        for node in Vec::from_iter(document.nodes()) {
            let old = document.component_json(node, "old")?.ok_or("nothing to move")?;
            document.remove_component(node, "old");
            document.set_component_json(node, "new", &old)?;
        }
        Ok(())
    });
    let orders = [r#"{"c":0,"a":0,"b":0}"#, r#"{"b":0,"c":0,"a":0}"#];
    let nodes = orders.map(|map| format!(r#"{{"components": {{"old": {map}}}}}"#)).join(",");
    let scene = build.load(file(&format!(r#""nodes": [{nodes}]"#)).as_bytes()).unwrap();
    let text = minify(&scene.to_json_with(&build.save_options()).unwrap().0);
    assert!(orders.iter().all(|map| text.contains(&format!(r#""new":{map}"#))), "{text}");
    assert!(scene.warnings().iter().all(|it| it.kind() == DiagnosticKind::UnknownComponent));
}

#[test]
fn maps_that_cannot_be_told_apart_are_reported() {
    #[derive(SceneComponent)]
    #[scene(version = 2, migrate = to_list)]
    struct Menus(Value);
    fn to_list(_: u32, data: &mut Value) -> Result<(), BoxError> {
        *data = json!([data["first"], data["second"]]);
        Ok(())
    }
    let kinds = |second: &str| {
        let menus = format!(r#""menus": {{"first": {{"b": 0, "a": 0}}, "second": {second}}}"#);
        let scene = Build::with::<Menus>().load(file_with(&menus).as_bytes()).unwrap();
        Vec::from_iter(scene.warnings().iter().map(|warning| warning.kind()))
    };
    assert_eq!(kinds(r#"{"a": 0, "b": 0}"#), [DiagnosticKind::NotKept]);
    assert_eq!(kinds(r#"{"b": 0, "a": 0}"#), []);
    assert_eq!(kinds(r#"{"a": 1, "b": 0}"#), []);
}

//! A whole-document migration cannot edit state, so a load says which state it has left behind.

use four_scene::{BoxError, Document, LoadOptions, Registry, Scene};

use crate::support::*;

type Migrate = fn(u32, &mut Document) -> Result<(), BoxError>;

fn options(migrate: Migrate) -> LoadOptions {
    let mut registry = Registry::new();
    registry.register::<Kiln>().unwrap().retire("forge").unwrap();
    registry.set_save_version(2, migrate).unwrap();
    LoadOptions::new().registry(registry)
}

fn hot(name: &str) -> String {
    file_with(&format!(r#""{name}": {{"fuel": 3}}"#), &format!(r#""{name}": {{"heat": 9}}"#))
}

fn rename_to_kiln(_: u32, document: &mut Document) -> Result<(), BoxError> {
    for node in Vec::from_iter(document.nodes()) {
        for old in ["forge", "furnace", "oven"] {
            if let Some(payload) = document.component_json(node, old)? {
                document.remove_component(node, old);
                document.set_component_json(node, "kiln", &payload)?;
            }
        }
    }
    Ok(())
}

#[track_caller]
fn assert_warns(file: &str, migrate: Migrate, expected: &str) {
    let said = summary(Scene::from_json_with(file, &options(migrate)).unwrap().warnings());
    assert!(matches!(&said[..], [only] if only.contains(expected)), "{said:?}");
    assert!(Scene::from_json_with(file, &options(migrate).strict(true)).is_err());
}

#[test]
fn state_outlasts_a_migration_that_leaves_its_component_or_renames_it_from_an_alias() {
    for name in ["kiln", "oven"] {
        let scene = Scene::from_json_with(&hot(name), &options(rename_to_kiln).strict(true));
        assert_eq!(scene.unwrap().get(id("n")), Some(&kiln(9.0)));
    }
}

#[test]
fn state_that_a_rename_leaves_behind_is_reported_even_if_the_old_name_is_retired() {
    for name in ["furnace", "forge"] {
        assert_warns(&hot(name), rename_to_kiln, "NotKept state: the state is dropped");
    }
}

#[test]
fn so_is_an_order() {
    let node = |id| format!(r#"{{"id": "{id}", "components": {{"furnace": {{"fuel": 3}}}}}}"#);
    let file = format!(
        r#"{{"format": "four-scene", "version": 1, "nodes": [{}, {}],
            "state": {{"order": {{"furnace": ["b", "a"]}}}}}}"#,
        node("a"),
        node("b")
    );
    assert_warns(&file, rename_to_kiln, "the order of its query is dropped");
}

#[test]
fn so_is_the_state_of_a_component_that_it_edits() {
    let refuel: Migrate = |_, document| {
        Ok(document.set_component_json(id("n"), "kiln", &serde_json::json!({"fuel": 3000}))?)
    };
    assert_warns(&hot("kiln"), refuel, "has changed the component but not its state");
}

#[test]
fn so_is_the_state_of_a_node_that_gets_another_id() {
    let replace: Migrate = |_, document| {
        document.duplicate(id("n"))?;
        Ok(document.despawn(id("n"))?)
    };
    assert_warns(&hot("kiln"), replace, "node n is not in the scene; its state is dropped");
}

#[test]
fn state_of_a_member_whose_overridden_component_is_changed_is_reported() {
    fn refuel(_: u32, document: &mut Document) -> Result<(), BoxError> {
        for node in Vec::from_iter(document.nodes()) {
            if document.component_json(node, "kiln")?.is_some() {
                document.set_field_json(node, "kiln", "fuel", &8.into())?;
            }
        }
        Ok(())
    }
    let file = r#"{"format": "four-scene", "version": 1,
        "nodes": [{"id": "a", "instance": {"source": "p", "overrides":
            {"n": {"components": {"kiln": {"value": {"fuel": 3}}}}}}}],
        "state": {"nodes": [{"id": "a/n", "components": {"kiln": {"heat": 9}}}]}}"#;
    let prefab = r#"{"format": "four-scene", "version": 1, "nodes": [{"id": "n"}]}"#;
    let load = |migrate| {
        let options = options(migrate).resolver(move |_: &str| Ok(prefab.into()));
        summary(Scene::from_json_with(file, &options).unwrap().warnings())
    };
    assert_eq!(load(rename_to_kiln), [""; 0]);
    let said = load(refuel);
    assert!(matches!(&said[..], [only] if only.contains("but not its state")), "{said:?}");
}

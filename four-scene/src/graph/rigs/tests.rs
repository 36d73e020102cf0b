//! What an instance inherits from its prefab.

use crate::{Document, LoadOptions, NodeId, RigId, SaveOptions, Scene};

const PREFAB: &str = r#"{"format": "four-scene", "version": 1,
    "nodes": [{"id": "arm", "components": {"look": [{"$asset": "skin.png"}, {"$asset": "arm.glb"}]}}],
    "assets": {"skin.png": {"bytes": "AQI="}},
    "skins": {"body": {"name": "body", "joints": [{"$node": "arm"}]}},
    "animations": {"wave": {"name": "wave", "channels": [
        {"target": {"$node": "arm"}, "property": "scale", "times": [0], "values": [2, 2, 2]}]}}}"#;

fn id(spelled: &str) -> NodeId {
    NodeId::spelled(spelled)
}

fn with_instance() -> Scene {
    let text = r#"{"format": "four-scene", "version": 1,
        "nodes": [{"id": "hero", "instance": {"source": "hero"}}]}"#;
    Scene::from_json_with(text, &LoadOptions::new().resolver(|_: &str| Ok(PREFAB.into()))).unwrap()
}

fn counts(scene: &Scene) -> [usize; 3] {
    let bytes = scene.embedded_bytes("skin.png").into_iter();
    [scene.skins(None).count(), scene.clips(None).count(), bytes.count()]
}

fn counts_once_saved(scene: &Scene, options: SaveOptions) -> [usize; 3] {
    let saved = Document::from_json(&scene.to_json_with(&options).unwrap().0).unwrap();
    [saved.skins(None).count(), saved.clips(None).count(), saved.embedded_keys().count()]
}

#[test]
fn what_is_inherited_plays_but_is_neither_saved_nor_edited() {
    let mut level = with_instance();
    let wave = level.find_clip(id("hero"), "wave").unwrap();
    assert_eq!(wave, RigId(id("hero/wave")));
    level.apply_clip(wave, 0.0).unwrap();
    assert_eq!(level.transform(id("hero/arm")).unwrap().scale, [2.0; 3]);
    assert_eq!(
        level.remove_clip(wave).unwrap_err().to_string(),
        "this clip came with the prefab of instance hero; edit the prefab, or unpack the instance"
    );
    assert_eq!((counts(&level), counts_once_saved(&level, SaveOptions::new())), ([1; 3], [0; 3]));
    level.graph.ledger.sections.rigs.disinherit(id("hero"));
    assert!(level.graph.ledger.sections.rigs.is_empty());
}

#[test]
fn what_is_adopted_is_saved() {
    let mut level = with_instance();
    level.graph.ledger.sections.rigs.adopt(id("hero"));
    assert_eq!(counts_once_saved(&level, SaveOptions::new()), [1; 3]);
}

#[test]
fn members_saved_without_their_instance_take_what_it_inherited() {
    assert_eq!(counts_once_saved(&with_instance(), SaveOptions::new().subtree(id("hero"))), [1; 3]);
}

#[test]
fn an_asset_that_adoption_displaces_is_reported() {
    let mut level = with_instance();
    level.embed_bytes("skin.png", [9]);
    level.graph.ledger.sections.rigs.adopt(id("hero"));
    let (_, report) = level.to_json_with(&SaveOptions::new()).unwrap();
    assert_eq!(
        report.warnings()[0].message(),
        "a prefab embedded another asset as \"skin.png\"; only this scene's is saved"
    );
}

#[test]
fn a_duplicate_of_an_instance_inherits_too() {
    let mut level = with_instance();
    let twin = level.duplicate(id("hero")).unwrap();
    let wave = level.find_clip(twin, "wave").unwrap();
    assert_eq!(wave, RigId(id(&format!("{twin}/wave"))));
    assert_eq!(Some(level.clip(wave).unwrap().channels[0].target), level.children(twin).next());
    level.despawn(id("hero")).unwrap();
    assert_eq!((counts(&level), counts_once_saved(&level, SaveOptions::new())), ([1; 3], [0; 3]));
}

#[test]
fn a_duplicate_of_a_member_takes_the_assets_that_it_names() {
    let mut level = with_instance();
    level.remove_component(id("hero/arm"), "look");
    level.duplicate(id("hero/arm")).unwrap();
    assert_eq!(level.embedded_keys().count(), 0);
    level.revert(id("hero"), id("hero/arm"), &crate::OverridePart::component("look")).unwrap();
    level.duplicate(id("hero/arm")).unwrap();
    assert_eq!(counts_once_saved(&level, SaveOptions::new()), [2, 2, 1]);
}

//! Assets that the file itself carries.

use four_scene::{AssetCatalog, AssetRef, Document, LoadOptions, Scene, SceneValue};

use crate::support::*;

#[derive(SceneValue)]
struct Joined {
    parts: Vec<AssetRef<Mesh>>,
}

/// Makes a mesh of its embedded bytes, or of those of its parts.
pub fn catalog() -> AssetCatalog {
    let catalog = AssetCatalog::new();
    catalog.set_loader(|source| {
        Ok(AssetRef::new(Mesh(match source.value::<Joined>()? {
            Some(joined) => joined.parts.iter().flat_map(|part| part.0.clone()).collect(),
            None => source.bytes().ok_or("it is not embedded")?.to_vec(),
        })))
    });
    catalog
}

pub fn with_assets(assets: &str) -> String {
    let node = r#"{"id": "a", "components": {"model": {"meshes": [{"$asset": "rock"}]}}}"#;
    file(&format!(r#""nodes": [{node}], "assets": {{{assets}}}"#))
}

fn mesh(scene: &Scene) -> &AssetRef<Mesh> {
    &scene.get::<Model>(id("a")).unwrap().meshes[0]
}

#[test]
fn bytes_are_base64_in_text_and_raw_in_binary() {
    let mut scene = Scene::new();
    scene.embed_bytes("b", *b"\xFF\0raw!!");
    scene.embed_value("b", &[1_u8, 2]).unwrap();
    scene.embed_bytes("a", []);
    assert!(
        compact(&scene).ends_with(
            r#""assets":{"a":{"bytes":""},"b":{"value":[1,2],"bytes":"/wByYXchIQ=="}}}"#
        )
    );
    assert!(scene.to_bytes().unwrap().windows(7).any(|bytes| bytes == b"\xFF\0raw!!"));
    for mut loaded in reloads_with(&scene, &LoadOptions::new()) {
        assert_eq!(loaded.warnings(), []);
        assert_eq!(loaded.embedded_bytes("b"), Some(&b"\xFF\0raw!!"[..]));
        assert_eq!(loaded.embedded_value("b").unwrap(), Some([1_u8, 2]));
        assert!(loaded.remove_embedded("a") && loaded.embedded_keys().eq(["b"]));
    }
}

#[test]
fn a_loader_gets_what_is_embedded_even_after_the_nodes() {
    let text = with_assets(
        r#""rock": {"value": {"parts": [{"$asset": "half"}, {"$asset": "half"}]}}, "half": {"bytes": "AQI"}"#,
    );
    let mut scene = Scene::from_json_with(&text, &options(&catalog())).unwrap();
    assert_eq!(mesh(&scene).0, [1, 2, 1, 2]);
    let fresh = Scene::from_bytes_with(&scene.to_bytes().unwrap(), &options(&catalog())).unwrap();
    assert_eq!(mesh(&fresh).0, [1, 2, 1, 2]);
    for loaded in reloads_with(&scene, &options(&catalog())) {
        assert_eq!(mesh(&loaded).0, [1, 2, 1, 2]);
    }
    let copy = scene.duplicate(id("a")).unwrap();
    assert_eq!(&scene.get::<Model>(copy).unwrap().meshes[0], mesh(&scene));
}

#[test]
fn two_files_may_embed_different_assets_under_one_key_but_not_be_joined() {
    let options = options(&catalog());
    let load = |base64: &str| {
        Scene::from_json_with(
            &with_assets(&format!(r#""rock": {{"bytes": "{base64}"}}"#)),
            &options,
        )
        .unwrap()
    };
    let (mut one, two) = (load("AQ=="), load("Ag=="));
    assert_eq!((&mesh(&one).0[..], &mesh(&two).0[..]), (&[1][..], &[2][..]));
    assert_eq!(mesh(&load("AQ==")), mesh(&one));
    assert_eq!(
        problems(one.append(None, two)),
        ["both scenes embed \"rock\", and not as the same asset"]
    );
    assert_eq!(one.len(), 1);
    let mut empty = Scene::new();
    empty.append(None, one).unwrap();
    assert_eq!(empty.embedded_bytes("rock"), Some(&[1][..]));
}

#[test]
fn assets_that_need_each_other_are_refused() {
    let text = with_assets(r#""rock": {"value": {"parts": [{"$asset": "rock"}]}}"#);
    assert_eq!(
        problems(Scene::from_json_with(&text, &options(&catalog()))),
        [
            r#"meshes[0]: cannot load "rock": field "assets.rock.value.parts[0]": embedded assets need each other: rock -> rock"#
        ]
    );
}

#[test]
fn a_malformed_entry_is_an_error_and_an_unknown_field_is_kept() {
    assert_eq!(
        problems(Document::from_json(&with_assets(r#""a": {"bytes": "*"}, "b": 1"#))),
        [
            "assets.a.bytes: expected a string of base64, found the string \"*\"",
            "assets.b: expected an object, found 1"
        ]
    );
    let scene =
        Scene::from_json(&file(r#""assets": {"a": {"mime": "x", "bytes": "AQ=="}}"#)).unwrap();
    assert_eq!(summary(scene.warnings()), ["assets.a.mime: unknown field; it is kept as it is"]);
    for loaded in reloads_with(&scene, &LoadOptions::new()) {
        assert!(compact(&loaded).ends_with(r#""assets":{"a":{"mime":"x","bytes":"AQ=="}}}"#));
    }
}

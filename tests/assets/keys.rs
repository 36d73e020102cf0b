//! Fields that name an asset, and the catalog behind them.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use four_scene::{
    AssetCatalog, AssetKey, AssetRef, Context, LoadOptions, Registry, Scene, SceneComponent,
};

use crate::support::*;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Handle(u32);

#[derive(SceneComponent, Debug, PartialEq)]
struct Sprite {
    #[scene(via = AssetKey<Handle>)]
    frames: Vec<Option<Handle>>,
    sounds: HashSet<AssetKey>,
}

fn scene_with(catalog: &AssetCatalog) -> Scene {
    Scene::from_json_with(&file(r#""nodes": [{"id": "a"}, {"id": "b"}]"#), &options(catalog))
        .unwrap()
}

fn model_of(meshes: &str) -> String {
    file(&format!(
        r#""nodes": [{{"id": "a", "components": {{"model": {{"meshes": [{meshes}]}}}}}}]"#
    ))
}

#[test]
fn nodes_that_shared_an_asset_still_do() {
    let (catalog, rock) = (AssetCatalog::new(), AssetRef::new(Mesh(vec![1])));
    let mut scene = scene_with(&catalog);
    catalog.insert("meshes/\"rock\"", rock.clone());
    for node in ["a", "b"] {
        scene.insert(id(node), Model { meshes: vec![rock.clone()] }).unwrap();
    }
    scene.duplicate(id("a")).unwrap();
    assert!(compact(&scene).contains(r#""model":{"meshes":[{"$asset":"meshes/\"rock\""}]}"#));
    for loaded in reloads_with(&scene, &options(&catalog)) {
        let meshes: Vec<_> = loaded.query::<Model>().map(|(_, model)| &model.meshes[0]).collect();
        assert_eq!(meshes, [&rock; 3]);
    }
}

#[test]
fn an_engine_handle_goes_through_via_and_a_bare_key_through_nothing() {
    let catalog = AssetCatalog::new();
    catalog.insert("hero.png", Handle(7));
    let sprite = || Sprite {
        frames: vec![Some(Handle(7)), None],
        sounds: ["bb", "c", "a"].map(AssetKey::new).into(),
    };
    let mut scene = scene_with(&catalog);
    scene.insert(id("a"), sprite()).unwrap();
    assert!(compact(&scene).contains(
        r#"{"frames":[{"$asset":"hero.png"},null],"sounds":[{"$asset":"a"},{"$asset":"bb"},{"$asset":"c"}]}"#
    ));
    for loaded in reloads_with(&scene, &options(&catalog)) {
        assert_eq!(loaded.get(id("a")), Some(&sprite()));
    }
}

#[test]
fn an_asset_with_no_key_fails_the_save_with_its_path() {
    let (catalog, rock) = (AssetCatalog::new(), AssetRef::new(Mesh(vec![1])));
    catalog.insert("rock", rock.clone());
    let mut scene = scene_with(&catalog);
    scene.insert(id("b"), Model { meshes: vec![rock, AssetRef::new(Mesh(vec![1]))] }).unwrap();
    let expected = ["meshes[1]: this asset has no key; give it one with `AssetCatalog::insert`"];
    assert_eq!(problems(scene.to_json()), expected);
    assert_eq!(problems(scene.to_bytes()), expected);
    assert_eq!(scene.to_json().unwrap_err().diagnostics()[0].node(), Some(id("b")));
    scene.set_context(Context::new());
    assert_eq!(
        problems(scene.to_json()),
        ["meshes[0]: an asset needs an `AssetCatalog` in the context"]
    );
}

#[test]
fn a_key_that_does_not_resolve_fails_the_load_or_is_kept() {
    let (catalog, text) = (AssetCatalog::new(), model_of(r#"{"$asset": "rock"}"#));
    catalog.insert("rock", Handle(1));
    assert_eq!(
        problems(Scene::from_json_with(&text, &options(&catalog))),
        ["meshes[0]: the catalog has no \"rock\" of this type"]
    );
    let kept = Scene::from_json_with(&text, &options(&catalog).keep_invalid(true)).unwrap();
    assert!(compact(&kept).contains(r#"{"$asset":"rock"}"#));
    assert_eq!(
        problems(Scene::from_json(&model_of("7"))),
        [r#"meshes[0]: expected an asset reference, {"$asset": "KEY"}, found 7"#]
    );
}

#[test]
fn a_build_without_the_type_keeps_its_references() {
    let catalog = AssetCatalog::new();
    catalog.insert("rock", AssetRef::new(Mesh(vec![])));
    let scene =
        Scene::from_json_with(&model_of(r#"{"$asset": "rock"}"#), &options(&catalog)).unwrap();
    let without = LoadOptions::new().registry(Registry::new());
    let older = Scene::from_bytes_with(&scene.to_bytes().unwrap(), &without).unwrap();
    assert_eq!(older.to_json().unwrap(), scene.to_json().unwrap());
}

#[test]
fn a_loader_runs_once_for_each_key() {
    let (catalog, calls) = (AssetCatalog::new(), Arc::new(AtomicUsize::new(0)));
    let counted = calls.clone();
    catalog.set_loader(move |source| {
        counted.fetch_add(1, Ordering::Relaxed);
        Ok(AssetRef::new(Mesh(source.key().into())))
    });
    let text = model_of(r#"{"$asset": "a"}, {"$asset": "b"}, {"$asset": "a"}"#);
    let scene = Scene::from_json_with(&text, &options(&catalog)).unwrap();
    reloads_with(&scene, &options(&catalog));
    let meshes = &scene.get::<Model>(id("a")).unwrap().meshes;
    assert_eq!((&meshes[0], &meshes[1].0[..]), (&meshes[2], &b"b"[..]));
    assert_eq!(calls.load(Ordering::Relaxed), 2);
}

#[test]
fn one_placeholder_cannot_stand_for_two_keys() {
    let (catalog, placeholder) = (AssetCatalog::new(), AssetRef::new(Mesh(vec![])));
    catalog.set_loader(move |_| Ok(placeholder.clone()));
    let text = model_of(r#"{"$asset": "a"}, {"$asset": "b"}"#);
    assert_eq!(
        problems(Scene::from_json_with(&text, &options(&catalog))),
        [r#"meshes[1]: the loader gave "b" the handle of "a", so it could not be saved"#]
    );
}

#[test]
fn a_handle_keeps_its_first_key_until_that_is_removed() {
    let catalog = AssetCatalog::new();
    catalog.insert("new", Handle(1));
    catalog.insert("old", Handle(1));
    catalog.insert("new", Handle(2));
    assert_eq!((catalog.get("old"), catalog.get("new")), (Some(Handle(1)), Some(Handle(2))));
    assert_eq!(catalog.key(&Handle(1)).as_deref(), Some("new"));
    catalog.remove::<Handle>("new");
    assert_eq!((catalog.get::<Handle>("new"), catalog.key(&Handle(2))), (None, None));
}

//! A model as a prefab, and where its meshes' keys lead.

use std::fs;
use std::path::Path;

use four_scene::serde_json::json;
use four_scene::{Document, Limits, LoadOptions, Scene};
use tempfile::TempDir;

use crate::support::{Model, component, node};

/// Has `models/hero.glb`, and the empty folders `levels` and `levels/parts`.
fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["models", "levels/parts"] {
        fs::create_dir_all(folder.path().join(name)).unwrap();
    }
    fs::write(folder.path().join("models/hero.glb"), Model::rigged().glb()).unwrap();
    folder
}

fn level(folder: &Path, source: &str, options: LoadOptions) -> Scene {
    let nodes = ["a", "b"].map(|name| json!({"name": name, "instance": {"source": source}}));
    let text = json!({"format": "four-scene", "version": 1, "nodes": nodes}).to_string();
    Scene::from_json_with(
        &text,
        &options.folder(folder.join("levels")).confine_sources(folder).strict(true),
    )
    .unwrap()
}

fn key(scene: &Scene, path: &str) -> String {
    component(scene, path, "gltf:mesh")["mesh"]["$asset"].as_str().unwrap().to_owned()
}

#[test]
fn instances_play_different_clips_and_keep_their_poses_through_an_export() {
    let project = project();
    let mut scene = level(project.path(), "../models/hero.glb", LoadOptions::new());
    for (instance, clip) in [("a", "rise"), ("b", "reach")] {
        scene.apply_clip(scene.find_clip(node(&scene, instance), clip).unwrap(), 1.0).unwrap();
    }
    let paths = ["levels/one.scene.json", "one.scene.bin"].map(|it| project.path().join(it));
    paths.iter().for_each(|path| _ = scene.save(path).unwrap());
    assert!(!fs::read_to_string(&paths[0]).unwrap().contains("gltf:mesh"));

    let mut again = Model::rigged().with("/nodes/0/children", json!([2, 1]));
    again.push("nodes", json!({"name": "hat"}));
    fs::write(project.path().join("models/hero.glb"), again.glb()).unwrap();
    for path in paths {
        let scene = Scene::load_with(
            path,
            &LoadOptions::new().confine_sources(project.path()).strict(true),
        )
        .unwrap();
        let position = |path| scene.transform(node(&scene, path)).unwrap().position;
        assert_eq!([position("a/body/arm"), position("b/body/arm")], [[0., 2., 0.], [1., 0., 0.]]);
        assert!(scene.find("b/body/hat").is_some());
    }
}

#[test]
fn a_key_leads_to_the_model_from_the_scene_s_folder() {
    let project = project();
    let (model, converted) = ("models/hero.glb", "levels/parts/hero.scene.bin");
    let [model, converted] = [model, converted].map(|path| project.path().join(path));
    assert_eq!(key(&Scene::load(&model).unwrap(), "body"), "hero.glb#Mesh0");
    Document::load(&model).unwrap().save(&converted).unwrap();
    assert_eq!(key(&Scene::load(&converted).unwrap(), "body"), "../../models/hero.glb#Mesh0");
    for source in ["../models/hero.glb", "parts/hero.scene.bin"] {
        let scene = level(project.path(), source, LoadOptions::new());
        assert_eq!(key(&scene, "a/body"), "../models/hero.glb#Mesh0");
    }
}

#[test]
fn under_an_asset_root_a_model_has_one_key_from_everywhere() {
    let project = project();
    let options = LoadOptions::new().asset_root(project.path());
    let converted = project.path().join("levels/parts/hero.scene.json");
    let model = Scene::load_with(project.path().join("models/hero.glb"), &options).unwrap();
    model.save(converted).unwrap();
    for source in ["../models/hero.glb", "/models/hero.glb", "parts/hero.scene.json"] {
        let scene = level(project.path(), source, options.clone());
        assert_eq!(key(&scene, "a/body"), "/models/hero.glb#Mesh0");
    }
}

#[test]
fn instances_do_not_count_a_model_s_geometry_against_the_limit() {
    let (project, mut model) = (project(), Model::rigged());
    model.view(&[0; 20_000]);
    let uri =
        format!("data:,{}", String::from_iter(model.buffer.iter().map(|it| format!("%{it:02x}"))));
    let options = LoadOptions::new().limits(Limits::new().max_expanded_size(10_000));
    for (name, bytes) in [("big.glb", model.glb()), ("big.gltf", model.gltf(&uri).into_bytes())] {
        fs::write(project.path().join("levels").join(name), bytes).unwrap();
        assert_eq!(level(project.path(), name, options.clone()).len(), 6);
    }
}

//! The path in a mesh's key stays true wherever the key is held. This program claims `gltf:mesh`.

use std::fs;
use std::path::Path;

use four_scene::{AssetKey, Document, LoadOptions, Scene, SceneComponent};

mod common;

use common::{id, instance, nodes};

#[derive(SceneComponent)]
#[scene(name = "gltf:mesh")]
struct Mesh {
    mesh: AssetKey,
    #[scene(transient)]
    uploads: u32,
}

/// `props/rock.json` has a mesh, and `props/cliff.json` is a rock with another.
fn project() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mesh = |key: &str| format!(r#"{{"mesh": {{"$asset": "{key}"}}}}"#);
    let (old, new) = (mesh("rock.glb#Mesh0"), mesh("cliff.glb#Mesh1"));
    let rock = format!(r#"{{"id": "r", "components": {{"gltf:mesh": {old}}}}}"#);
    let change = format!(r#"{{"gltf:mesh": {{"set": {new}, "base": {old}}}}}"#);
    let cliff =
        instance("c", "rock.json", &format!(r#""overrides": {{"r": {{"components": {change}}}}}"#));
    fs::create_dir(folder.path().join("props")).unwrap();
    fs::write(folder.path().join("props/rock.json"), nodes(&rock)).unwrap();
    fs::write(folder.path().join("props/cliff.json"), nodes(&cliff)).unwrap();
    folder
}

fn key(scene: &Scene, node: &str) -> String {
    scene.get::<Mesh>(id(node)).unwrap().mesh.as_str().to_owned()
}

fn load(folder: &Path, name: &str) -> Scene {
    Scene::load_with(folder.join(name), &LoadOptions::new().strict(true)).unwrap()
}

#[test]
fn a_save_to_another_folder_rewrites_a_key_that_a_type_holds() {
    let project = project();
    for name in ["moved.json", "moved.bin"] {
        load(project.path(), "props/rock.json").save(project.path().join(name)).unwrap();
        assert_eq!(key(&load(project.path(), name), "r"), "props/rock.glb#Mesh0");
    }
}

#[test]
fn a_save_to_another_folder_rewrites_the_keys_in_an_override() {
    let project = project();
    let [cliff, typed, untyped] =
        ["props/cliff.json", "a.json", "b.json"].map(|it| project.path().join(it));
    Scene::load(&cliff).unwrap().save(&typed).unwrap();
    Document::load(&cliff).unwrap().save(&untyped).unwrap();
    assert_eq!(key(&load(project.path(), "a.json"), "c/r"), "props/cliff.glb#Mesh1");
    let text = fs::read_to_string(typed).unwrap();
    assert!(text.contains("\"props/rock.glb#Mesh0\""), "the base moves too: {text}");
    assert_eq!(fs::read_to_string(untyped).unwrap(), text);
}

#[test]
fn a_prefab_in_another_folder_has_each_key_rewritten_once() {
    let project = project();
    let links = [instance("a", "props/rock.json", ""), instance("b", "props/cliff.json", "")];
    fs::write(project.path().join("level.json"), nodes(&links.join(","))).unwrap();
    let level = load(project.path(), "level.json");
    assert_eq!(
        [key(&level, "a/r"), key(&level, "b/c/r")],
        ["props/rock.glb#Mesh0", "props/cliff.glb#Mesh1"]
    );
}

#[test]
fn appending_from_another_folder_rewrites_a_key_and_keeps_the_rest() {
    let project = project();
    let (mut level, mut rock) = (Scene::new(), load(project.path(), "props/rock.json"));
    level.set_load_options(LoadOptions::new().folder(project.path()));
    rock.get_mut::<Mesh>(id("r")).unwrap().uploads = 3;
    level.append(None, rock).unwrap();
    assert_eq!(key(&level, "r"), "props/rock.glb#Mesh0");
    assert_eq!(level.get::<Mesh>(id("r")).unwrap().uploads, 3);
}

//! Files that were written elsewhere.

use std::path::{Path, PathBuf};

use four_scene::{Document, LoadOptions, SaveOptions, Scene, SceneComponent};

#[derive(SceneComponent, Debug, PartialEq)]
struct Edited(u32);

fn documents(folder: &str, suffix: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus").join(folder);
    let entries = folder.read_dir().unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let paths = entries.map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| path.to_string_lossy().ends_with(suffix)).collect();
    assert!(!paths.is_empty(), "{} has no {suffix} files", folder.display());
    paths
}

#[test]
#[ignore = "reads ../shared/corpus, which is not part of the repository"]
fn every_document_loads_takes_an_edit_saves_and_reloads_equal() {
    let folder = tempfile::tempdir().unwrap();
    let sets =
        [("fourjs", ".four.json"), ("fscene/public", ".fscene"), ("fscene/samples", ".fscene")];
    for path in sets.into_iter().flat_map(|(folder, suffix)| documents(folder, suffix)) {
        let mut scene = Scene::load(&path).unwrap();
        // Links are then written as they were read, and lead to the same prefabs.
        let home = path.parent().unwrap();
        let (saving, loading) = (SaveOptions::new().folder(home), LoadOptions::new().folder(home));
        let by_document = Scene::from_document(&Document::load(&path).unwrap()).unwrap();
        assert_eq!(by_document.to_json().unwrap(), scene.to_json().unwrap(), "{}", path.display());

        let node = scene.nodes().last().unwrap();
        scene.rename(node, "edited").unwrap();
        scene.transform_mut(node).unwrap().position = [1.0, 2.0, 3.0];
        scene.insert(node, Edited(7)).unwrap();
        for name in ["edited.scene.json", "edited.scene.bin"] {
            scene.save_with(folder.path().join(name), &saving).unwrap();
            let reloaded = Scene::load_with(folder.path().join(name), &loading).unwrap();
            assert_eq!(reloaded.get(node), Some(&Edited(7)));
            assert_eq!(reloaded.to_json().unwrap(), scene.to_json().unwrap(), "{}", path.display());
        }
    }
}

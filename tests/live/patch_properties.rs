//! Seeded properties of patches and recordings in a running scene, against whole documents.

use four_scene::{Document, Patch, Reloader, Scene};

use crate::game::contents;
use crate::properties::{
    assert_same_file, assert_same_lines, each_seed, edit_files, load_all, loaded,
};
use crate::random_edits::assert_is_clash;

fn patched(document: &Document, patch: &Patch) -> four_scene::Result<Document> {
    let mut document = document.clone();
    document.apply_patch(patch).map(|()| document)
}

#[test]
fn applying_a_patch_equals_patching_the_document_and_loading_it() {
    each_seed(|mut editor, prefabs, mut scene| {
        if editor.random.bool() {
            load_all(&mut scene);
        }
        for _ in 0..4 {
            let mut branch = loaded(&scene.to_bytes().unwrap(), &prefabs);
            if editor.random.bool() {
                load_all(&mut branch);
            }
            let base = branch.to_document().unwrap();
            editor.edit(&mut branch, 3);
            let patch = base.diff(&branch.to_document().unwrap());
            // The scene goes its own way, so that some patches fit only in part.
            if editor.random.bool() {
                editor.edit(&mut scene, 3);
            }

            let (before, saved) = (contents(&scene), scene.to_document().unwrap());
            let expected = patched(&saved, &patch);
            let fresh = expected.map(|it| Scene::from_document_with(&it, &prefabs.options()));
            match (scene.apply_patch(&patch), fresh) {
                (Err(error), Err(misfit)) => assert_eq!(error.to_string(), misfit.to_string()),
                (Err(error), Ok(fresh)) => {
                    assert_is_clash(&error);
                    assert!(fresh.is_err() || !load_all(&mut fresh.unwrap()).is_empty());
                }
                (Ok(()), fresh) => {
                    let Ok(mut fresh) = fresh.unwrap() else {
                        // The clash is in an eager instance that the scene has unloaded.
                        return assert_ne!(load_all(&mut scene), []);
                    };
                    if editor.random.bool() {
                        assert_eq!(load_all(&mut scene), load_all(&mut fresh));
                        assert_same_lines(&contents(&scene), &contents(&fresh));
                        assert_same_file(
                            &scene.to_document().unwrap(),
                            &fresh.to_document().unwrap(),
                        );
                    }
                    continue;
                }
            }
            assert_same_lines(&contents(&scene), &before);
            assert_eq!(scene.to_document().unwrap(), saved);
        }
    });
}

#[test]
fn a_recording_equals_the_diff_of_the_documents() {
    each_seed(|mut editor, prefabs, scene| {
        let mut file = scene.to_bytes().unwrap();
        let (mut scene, mut reloader) =
            Reloader::from_bytes_with(&file, &prefabs.options()).unwrap();
        for _ in 0..6 {
            if editor.random.u8(..4) == 0 {
                load_all(&mut scene);
            }
            let before = scene.to_document().unwrap();
            scene.start_recording();
            match editor.random.u8(..8) {
                0 => {
                    file = edit_files(&mut editor, &prefabs, &file);
                    let result = reloader.reload_bytes(&mut scene, &file);
                    result.err().inspect(assert_is_clash);
                }
                1 => {
                    let mut branch = loaded(&scene.to_bytes().unwrap(), &prefabs);
                    editor.edit(&mut branch, 3);
                    let result = scene.apply_patch(&before.diff(&branch.to_document().unwrap()));
                    result.err().inspect(assert_is_clash);
                }
                2 => editor.edit(&mut scene, 10),
                _ => editor.edit(&mut scene, 2),
            }
            let (patch, after) = (scene.finish_recording().unwrap(), scene.to_document().unwrap());
            assert_same_file(&patched(&before, &patch).unwrap(), &after);
            assert_same_file(&patched(&after, &patch.inverse()).unwrap(), &before);
            assert!(patch.is_empty() || before != after, "{}", patch.to_json());
        }
    });
}

//! Seeded properties of what the model test leaves out: reloading after any edit of a scene's own file
//! and its prefabs, and undoing edits of globals, `meta`, assets, skins and clips. `SEEDS=2000` tries more,
//! and `SEED=7` just that one.

use fastrand::Rng;
use four_scene::{Document, NodeId, Reloader, Scene};

use crate::game::*;
use crate::random_edits::{Editor, assert_is_clash};

const PREFABS: &[&str] = &["lamp", "street"];

pub fn each_seed(check: impl Fn(Editor, Prefabs, Scene) + std::panic::RefUnwindSafe) {
    let fails = |&seed: &u64| {
        let run = || {
            let level = [instance("a", "street", ""), instance("b", "lamp", ""), node("c", "")];
            let Game { mut scene, prefabs, .. } = Game::new(&nodes(&level.join(",")));
            let mut editor = Editor { random: Rng::with_seed(seed), sources: PREFABS };
            editor.edit(&mut scene, 12);
            let scene = loaded(&scene.to_bytes().unwrap(), &prefabs);
            check(editor, prefabs, scene)
        };
        std::panic::catch_unwind(run).is_err()
    };
    let number = |name| std::env::var(name).ok().map(|it| it.parse::<u64>().unwrap());
    let seeds = number("SEED").map_or(0..number("SEEDS").unwrap_or(100), |seed| seed..seed + 1);
    let failed: Vec<_> = seeds.filter(fails).take(4).collect();
    assert_eq!(failed, [0; 0], "these seeds fail");
}

pub fn loaded(bytes: &[u8], prefabs: &Prefabs) -> Scene {
    Scene::from_bytes_with(bytes, &prefabs.options()).unwrap()
}

/// Loads every placeholder, and those that it brings. Returns those whose members' ids are taken.
pub fn load_all(scene: &mut Scene) -> Vec<NodeId> {
    let mut refused = Vec::new();
    loop {
        let is_placeholder =
            |&id: &NodeId| scene.prefab_source(id).is_some() && !scene.is_loaded(id);
        let Some(id) = scene.nodes().filter(is_placeholder).find(|id| !refused.contains(id)) else {
            return refused;
        };
        if let Err(error) = scene.load_subtree(id) {
            assert_is_clash(&error);
            refused.push(id);
        }
    }
}

/// Edits the prefabs at random, and returns an edited file of the scene.
pub fn edit_files(editor: &mut Editor, prefabs: &Prefabs, file: &[u8]) -> Vec<u8> {
    let mut edited = |bytes: &[u8], sources| {
        let mut scene = loaded(bytes, prefabs);
        if editor.random.bool() {
            Editor { random: editor.random.fork(), sources }.edit(&mut scene, 5);
        }
        if editor.random.bool() { scene.to_bytes() } else { scene.to_json().map(Vec::from) }
            .unwrap()
    };
    let file = edited(file, PREFABS);
    for (index, source) in PREFABS.iter().enumerate().rev() {
        prefabs.write(source, edited(&prefabs.read(source).unwrap(), &PREFABS[..index]));
    }
    file
}

#[track_caller]
pub fn assert_same_lines(found: &[impl AsRef<str>], expected: &[impl AsRef<str>]) {
    let found: Vec<_> = found.iter().map(|line| line.as_ref().to_owned()).collect();
    let expected: Vec<_> = expected.iter().map(|line| line.as_ref().to_owned()).collect();
    let lacking = |a: &[String], b: &[String]| -> Vec<_> {
        a.iter().filter(|line| !b.contains(line)).cloned().collect()
    };
    let (extra, missing) = (lacking(&found, &expected), lacking(&expected, &found));
    assert!(found == expected, "extra: {extra:#?}\nmissing: {missing:#?}");
}

fn lines_of(document: &Document) -> Vec<String> {
    document.to_json().unwrap().lines().map(String::from).collect()
}

#[track_caller]
pub fn assert_same_file(found: &Document, expected: &Document) {
    assert_same_lines(&lines_of(found), &lines_of(expected));
}

#[track_caller]
fn assert_saves_as(scene: &Scene, expected: &Document) {
    assert_same_file(&scene.to_document().unwrap(), expected);
}

#[test]
fn undoing_and_redoing_any_edits_passes_through_the_same_files() {
    each_seed(|mut editor, _, mut scene| {
        if editor.random.bool() {
            load_all(&mut scene);
        }
        let mut history = vec![scene.to_document().unwrap()];
        for _ in 0..3 {
            editor.edit(&mut scene, 3);
            history.push(scene.to_document().unwrap());
        }
        let edits: Vec<_> = history.windows(2).map(|pair| pair[0].diff(&pair[1])).collect();
        let undos = edits.iter().map(|edit| edit.inverse()).zip(&history).rev();
        let redos = edits.iter().cloned().zip(&history[1..]);
        for (patch, expected) in undos.chain(redos) {
            scene.apply_patch(&patch).unwrap();
            assert_saves_as(&scene, expected);
        }
    });
}

#[test]
fn reloading_an_untouched_scene_equals_loading_the_new_files() {
    each_seed(|mut editor, prefabs, scene| {
        let mut file = scene.to_bytes().unwrap();
        let (mut scene, mut reloader) =
            Reloader::from_bytes_with(&file, &prefabs.options()).unwrap();
        let loads_all = editor.random.bool();
        for _ in 0..2 {
            if loads_all {
                load_all(&mut scene);
            }
            file = edit_files(&mut editor, &prefabs, &file);
            let mut fresh = match Scene::from_bytes_with(&file, &prefabs.options()) {
                Ok(fresh) => fresh,
                Err(error) => {
                    assert_is_clash(&error);
                    let before = contents(&scene);
                    assert_is_clash(&reloader.reload_bytes(&mut scene, &file).unwrap_err());
                    return assert_same_lines(&contents(&scene), &before);
                }
            };
            reloader.reload_bytes(&mut scene, &file).unwrap();
            if loads_all {
                assert_eq!(load_all(&mut scene), load_all(&mut fresh));
            }
            assert_same_lines(&contents(&scene), &contents(&fresh));
            assert_saves_as(&scene, &fresh.to_document().unwrap());
        }
    });
}

#[test]
fn a_reload_keeps_what_the_game_spawned_and_leaves_a_scene_that_saves_as_it_is() {
    each_seed(|mut editor, prefabs, scene| {
        let file = scene.to_bytes().unwrap();
        let (mut scene, mut reloader) =
            Reloader::from_bytes_with(&file, &prefabs.options()).unwrap();
        editor.edit(&mut scene, 8);
        let before = (contents(&scene), scene.to_document().unwrap());
        reloader.reload_bytes(&mut scene, &file).unwrap();
        assert_same_lines(&contents(&scene), &before.0);
        assert_saves_as(&scene, &before.1);

        let parent = editor.random.choice(scene.nodes().collect::<Vec<_>>());
        let shot = scene.spawn("shot");
        scene.reparent(shot, parent).unwrap();
        let file = edit_files(&mut editor, &prefabs, &file);
        let before = contents(&scene);
        if let Err(error) = reloader.reload_bytes(&mut scene, &file) {
            assert_is_clash(&error);
            return assert_same_lines(&contents(&scene), &before);
        }
        assert!(scene.contains(shot));
        let mut saved = loaded(&scene.to_bytes().unwrap(), &prefabs);
        assert_eq!(load_all(&mut scene), load_all(&mut saved));
        assert_same_lines(&contents(&saved), &contents(&scene));
    });
}

//! Reloading from disk: both formats, bad files, and the scene's own saves.

use std::fs;

use four_scene::{DiagnosticKind, Document, Limits, Reloader};

use crate::game::*;
use crate::support::id;

fn binary(text: &str) -> Vec<u8> {
    Document::from_json(text).unwrap().to_bytes().unwrap()
}

#[test]
fn text_and_binary_reload_alike_and_may_replace_each_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level");
    fs::write(&path, binary(&lamp(1, 40))).unwrap();
    let (mut scene, mut reloader) = Reloader::load(&path).unwrap();
    *light_mut(&mut scene, "bulb") = Light { hue: 2, watts: 40, heat: 9 };
    for (content, watts) in [(binary(&lamp(1, 50)), 50), (lamp(1, 60).into_bytes(), 60)] {
        fs::write(&path, content).unwrap();
        assert_eq!(reloader.reload(&mut scene).unwrap().changed(), [id("bulb")]);
        assert_eq!(light(&scene, "bulb"), [2, watts, 9]);
    }
}

#[test]
fn a_file_that_is_cut_off_anywhere_changes_nothing() {
    for whole in [lamp(2, 60).into_bytes(), binary(&lamp(2, 60))] {
        let Game { mut scene, mut reloader, .. } = Game::new(&lamp(1, 40));
        let before = contents(&scene);
        for length in 0..whole.len() {
            assert!(reloader.reload_bytes(&mut scene, &whole[..length]).is_err(), "{length}");
            assert_eq!(contents(&scene), before);
        }
        reloader.reload_bytes(&mut scene, &whole).unwrap();
        assert_eq!(light(&scene, "bulb"), [2, 60, 0]);
    }
}

#[test]
fn one_bad_value_holds_back_all_of_an_edit_and_the_error_says_where() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.scene.json");
    fs::write(&path, lamp(1, 40)).unwrap();
    let (mut scene, mut reloader) = Reloader::load(&path).unwrap();
    let before = contents(&scene);

    fs::write(&path, lamp(2, 60).replace("60", "\n-1").replace("post", "pole")).unwrap();
    let error = reloader.reload(&mut scene).unwrap_err();
    let it = &error.diagnostics()[0];
    let place = (it.file(), it.line(), it.node(), it.field());
    assert_eq!(place, (Some(&*path), Some(2), Some(id("bulb")), Some("watts")));
    fs::remove_file(&path).unwrap();
    assert_eq!(reloader.reload(&mut scene).unwrap_err().kind(), DiagnosticKind::Io);
    assert_eq!(contents(&scene), before);
}

#[test]
fn the_options_of_the_load_hold_for_every_reload() {
    let limits = Limits::new().max_nodes(3);
    let mut game = Game::with(&tree("a b"), |options| options.strict(true).limits(limits));
    game.scene.spawn("shot");
    let mut refusal = |file: String| {
        game.reloader.reload_bytes(&mut game.scene, file.as_bytes()).unwrap_err().kind()
    };
    assert_eq!(refusal(nodes(&node("a", r#""layer": 1"#))), DiagnosticKind::UnknownData);
    assert_eq!(refusal(tree("a b c")), DiagnosticKind::Limit);
    assert_eq!(outline(&game.scene), "a b shot");
}

#[test]
fn what_the_scene_saves_to_its_own_file_is_not_an_edit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.scene.json");
    fs::write(folder.path().join("lamp"), lamp(1, 40)).unwrap();
    fs::write(&path, nodes(&instance("a", "lamp", ""))).unwrap();
    let (mut scene, mut reloader) = Reloader::load(&path).unwrap();
    light_mut(&mut scene, "a/bulb").watts = 50;
    let shot = scene.spawn("shot");
    scene.save(&path).unwrap();
    light_mut(&mut scene, "a/bulb").watts = 51;
    scene.despawn(shot).unwrap();

    // The saved override now shields its field from the prefab.
    fs::write(folder.path().join("lamp"), lamp(2, 60)).unwrap();
    reloader.reload(&mut scene).unwrap();
    assert_eq!((&*outline(&scene), light(&scene, "a/bulb")), ("a(post(bulb))", [2, 51, 0]));
    fs::write(&path, fs::read_to_string(&path).unwrap().replace(": 50", ": 70")).unwrap();
    reloader.reload(&mut scene).unwrap();
    assert_eq!(light(&scene, "a/bulb"), [2, 70, 0]);
}

#[test]
fn nor_are_its_bytes_when_the_game_writes_them_later() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level");
    fs::write(&path, lamp(1, 40)).unwrap();
    let (mut scene, mut reloader) = Reloader::load(&path).unwrap();
    light_mut(&mut scene, "bulb").watts = 50;
    let first = scene.to_bytes().unwrap();
    light_mut(&mut scene, "bulb").watts = 51;
    let second = scene.to_json().unwrap();
    light_mut(&mut scene, "bulb").watts = 52;
    for autosave in [&first, second.as_bytes()] {
        reloader.reload(&mut scene).unwrap();
        four_scene::save_bytes(&path, autosave).unwrap();
        assert_eq!(reloader.reload(&mut scene).unwrap().changed(), []);
    }
    fs::write(&path, lamp(2, 51)).unwrap();
    reloader.reload(&mut scene).unwrap();
    assert_eq!(light(&scene, "bulb"), [2, 52, 0]);
}

#[test]
fn undoing_an_edit_is_an_edit_although_the_scene_once_gave_those_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level");
    fs::write(&path, lamp(1, 40)).unwrap();
    let (mut scene, mut reloader) = Reloader::load(&path).unwrap();
    for (content, watts) in [(lamp(1, 60), 60), (scene.to_json().unwrap(), 40)] {
        fs::write(&path, content).unwrap();
        reloader.reload(&mut scene).unwrap();
        assert_eq!(light(&scene, "bulb"), [1, watts, 0]);
    }
}

#[test]
fn nor_is_it_after_the_scene_has_been_given_other_options() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.scene.json");
    fs::write(&path, lamp(1, 40)).unwrap();
    let (mut scene, mut reloader) = Reloader::load(&path).unwrap();
    scene.set_load_options(four_scene::LoadOptions::new().strict(true));
    light_mut(&mut scene, "bulb").watts = 50;
    scene.save(&path).unwrap();
    light_mut(&mut scene, "bulb").watts = 51;
    reloader.reload(&mut scene).unwrap();
    assert_eq!(light(&scene, "bulb"), [1, 51, 0]);
}

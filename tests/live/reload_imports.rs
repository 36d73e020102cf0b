//! Reloading files and prefabs that are in other tools' formats.

use four_scene::serde_json::{Value, json};

use crate::game::*;
use crate::support::id;

fn fscene(nodes: Value) -> String {
    let roots: Vec<_> = nodes.as_object().unwrap().keys().collect();
    json!({"fscene": 4, "roots": roots, "nodes": nodes}).to_string()
}

fn trs(position: [u8; 3], size: u8) -> Value {
    json!({"trs": {"t": position, "r": [0, 0, 0, 1], "s": [size, size, size]}})
}

/// In each format, a file whose one node `arm` is at this height.
fn arms(height: u8) -> Vec<String> {
    let position = [0, height, 0];
    let xyz = json!({"x": 0, "y": height, "z": 0});
    let arm = json!({"type": "group", "id": "1", "name": "arm", "transform": {"position": xyz}});
    let mut files = vec![
        json!({"formatVersion": 1, "nodes": [arm]}).to_string(),
        fscene(json!({"00000000000A0": {"name": "arm", "transform": trs(position, 1)}})),
    ];
    if cfg!(feature = "gltf") {
        let nodes = json!([{"name": "arm", "translation": position}]);
        let model =
            json!({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": nodes});
        files.push(model.to_string());
    }
    files
}

#[test]
fn an_edit_arrives_from_the_file_itself_and_from_a_prefab() {
    for (old, new) in arms(1).iter().zip(arms(2)) {
        let mut of_prefab = Game::new(&nodes(""));
        of_prefab.prefabs.write("model", &**old);
        of_prefab.edit(&nodes(&instance("a", "model", "")));
        for (mut game, path) in [(Game::new(old), "arm"), (of_prefab, "a/arm")] {
            let arm = game.scene.find(path).unwrap();
            game.scene.transform_mut(arm).unwrap().scale = [3.0; 3];
            game.scene.insert(arm, Light { hue: 1, watts: 2, heat: 9 }).unwrap();
            let report = match path {
                "arm" => game.edit(&new),
                _ => game.edit_prefab("model", &new),
            };
            assert_eq!(
                [report.added(), report.removed(), report.changed()],
                [&[][..], &[], &[arm]]
            );
            let pose = game.scene.transform(arm).unwrap();
            assert_eq!((pose.position, pose.scale), ([0.0, 2.0, 0.0], [3.0; 3]), "{new}");
            assert_eq!(game.scene.get::<Light>(arm).unwrap().heat, 9);
        }
    }
}

#[test]
fn a_prefab_that_is_cut_off_anywhere_changes_nothing() {
    for (old, new) in arms(1).iter().zip(arms(2)) {
        let mut game = Game::new(&nodes(""));
        game.prefabs.write("model", &**old);
        game.edit(&nodes(&instance("a", "model", "")));
        let before = contents(&game.scene);
        for length in 0..new.len() {
            game.prefabs.write("model", &new[..length]);
            assert!(game.reloader.reload(&mut game.scene).is_err(), "{}", &new[..length]);
            assert_eq!(contents(&game.scene), before);
        }
        assert!(game.scene.is_loaded(id("a")));
    }
}

#[test]
fn an_fscene_follows_its_prefab_but_for_what_it_overrides() {
    let prefab = |height, size| {
        let arm = json!({"name": "arm", "transform": trs([0, height, 0], size)});
        fscene(json!({"00000000000A0": arm, "00000000000B0": {"name": "leg"}}))
    };
    let moved =
        json!({"target": "00000000000A0", "path": "transform.trs.t", "value": {"v3": [7, 0, 0]}});
    let link = json!({"source": "model", "overrides": [moved]});
    let level = fscene(json!({"00000000000C0": {"name": "a", "instance": link}}));
    let mut game = Game::new(&fscene(json!({})));
    game.prefabs.write("model", prefab(1, 1));
    game.edit(&level);

    game.prefabs.write("model", prefab(2, 3));
    assert_eq!(game.edit(&level).warnings(), []);
    let pose = game.scene.transform(game.scene.find("a/arm").unwrap()).unwrap();
    assert_eq!((pose.position, pose.scale), ([7.0, 0.0, 0.0], [3.0; 3]));
}

#[test]
fn the_cycle_of_an_fscene_stays_cut() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("me");
    let me = |name| fscene(json!({"00000000000A0": {"name": name, "instance": {"source": "me"}}}));
    std::fs::write(&path, me("old")).unwrap();
    let (mut scene, mut reloader) = four_scene::Reloader::load(&path).unwrap();
    std::fs::write(&path, me("new")).unwrap();
    reloader.reload(&mut scene).unwrap();
    assert_eq!(outline(&scene), "new(new)");
}

//! Reloading files that an older build wrote.

use four_scene::serde_json::json;
use four_scene::{BoxError, Document, LoadOptions, Registry, Scene};

use crate::game::*;
use crate::reload_components::Tank;
use crate::support::id;

/// Version 2 has a sun, and a halo and a twin for each light.
fn upgrade(_: u32, document: &mut Document) -> Result<(), BoxError> {
    for node in document.nodes().collect::<Vec<_>>() {
        if let Some(light) = document.component_json(node, "light")? {
            let halo = document.spawn_child(node, "halo")?;
            document.set_component_json(halo, "light", &light)?;
            let twin = document.duplicate(halo)?;
            document.rename(twin, "twin")?;
        }
    }
    let sun = document.spawn("sun");
    Ok(document.set_component_json(sun, "light", &json!({"hue": 0, "watts": 255}))?)
}

fn at_version_2(options: LoadOptions) -> LoadOptions {
    let mut registry = Registry::linked().unwrap();
    registry.set_save_version(2, upgrade).unwrap();
    options.registry(registry)
}

#[test]
fn the_nodes_that_a_migration_adds_keep_their_identity() {
    let mut game = Game::with(&lamp(1, 40), at_version_2);
    let added = ["sun", "post/bulb/halo", "post/bulb/twin"].map(|it| game.scene.find(it).unwrap());
    added.iter().for_each(|&it| game.scene.get_mut::<Light>(it).unwrap().heat = 9);

    // The migration now has more to do before it gets to the bulb.
    let torch = node("torch", r#""components": {"light": {"hue": 1, "watts": 1}}"#);
    let report = game.edit(&lamp(1, 60).replace('[', &format!("[{torch},")));
    assert_eq!(outline(&game.scene), "torch(halo twin) post(bulb(halo twin)) sun");
    assert_eq!((report.added().len(), report.removed()), (3, &[][..]));
    let lights = added.map(|it| game.scene.get::<Light>(it).map(|it| (it.watts, it.heat)));
    assert_eq!(lights, [(255, 9), (60, 9), (60, 9)].map(Some));
}

#[test]
fn upgrading_a_file_to_the_save_version_is_no_change() {
    let mut game = Game::with(&lamp(1, 40), at_version_2);
    light_mut(&mut game.scene, "bulb").hue = 7;
    let before = contents(&game.scene);
    let report = game.edit(&Game::with(&lamp(1, 40), at_version_2).scene.to_json().unwrap());
    assert_eq!([report.added(), report.removed(), report.changed()], [[]; 3]);
    assert_eq!(contents(&game.scene), before);
}

#[test]
fn an_override_finds_the_member_that_a_migration_adds_to_its_prefab() {
    let mut game = Game::with(&nodes(&instance("a", "lamp", "")), at_version_2);
    let halo = game.scene.find("a/post/bulb/halo").unwrap();
    game.scene.get_mut::<Light>(halo).unwrap().hue = 7;
    game.edit_prefab("lamp", &lamp(1, 60));

    let options = at_version_2(game.prefabs.options()).strict(true);
    let loaded = Scene::from_json_with(&game.scene.to_json().unwrap(), &options).unwrap();
    for scene in [game.scene, loaded] {
        assert_eq!(scene.get(halo), Some(&Light { hue: 7, watts: 60, heat: 0 }));
    }
}

#[test]
fn after_a_migration_new_ids_are_random_again() {
    let [one, other] = [(); 2].map(|()| Game::with(&tree("a"), at_version_2).scene.spawn("shot"));
    assert_ne!(one, other);
}

#[test]
fn a_migration_that_fails_changes_nothing() {
    let level = |barrels| nodes(&node("n", &format!(r#""components": {{"boiler": {barrels}}}"#)));
    let Game { mut scene, mut reloader, .. } = Game::new(&level(r#"{"barrels": 1, "psi": 5}"#));
    let before = contents(&scene);
    let error = reloader.reload_bytes(&mut scene, level(r#"{"psi": 6}"#).as_bytes()).unwrap_err();
    assert!(error.to_string().ends_with("from version 1 to 2 failed: no barrels"), "{error}");
    assert_eq!(contents(&scene), before);
}

#[test]
fn upgrading_an_override_leaves_the_edits_of_its_member_alone() {
    let level = |change: &str| {
        let more = format!(r#""lazy": true, "overrides": {{"n": {{"components": {{{change}}}}}}}"#);
        nodes(&instance("a", "cellar", &more))
    };
    let old = r#""boiler": {"set": {"barrels": 2}, "base": {"barrels": 1, "psi": 5}}"#;
    let new = r#""tank@2": {"set": {"litres": 200}, "base": {"litres": 100, "pressure": 5}}"#;
    for is_unloaded in [false, true] {
        let mut game = Game::new(&level(old));
        let tank = r#""components": {"boiler": {"barrels": 1, "psi": 5}}"#;
        game.prefabs.write("cellar", nodes(&node("n", tank)));
        game.scene.load_subtree(id("a")).unwrap();
        game.scene.get_mut::<Tank>(id("a/n")).unwrap().litres = 150;
        if is_unloaded {
            game.scene.unload_subtree(id("a")).unwrap();
        }
        game.edit(&level(new));
        game.scene.load_subtree(id("a")).unwrap();
        assert_eq!(game.scene.get::<Tank>(id("a/n")).unwrap().litres, 150, "{is_unloaded}");
        assert_eq!(game.scene.warnings(), []);
    }
}

#[test]
fn an_edit_of_an_old_override_replaces_the_one_that_waits_in_a_placeholder() {
    let level = |barrels| {
        let change = json!({"set": {"barrels": barrels}, "base": {"barrels": 1, "psi": 5}});
        let overrides = json!({"n": {"components": {"boiler": change}}});
        nodes(&instance("a", "cellar", &format!(r#""lazy": true, "overrides": {overrides}"#)))
    };
    let mut game = Game::new(&level(2));
    let tank = r#""components": {"boiler": {"barrels": 1, "psi": 5}}"#;
    game.prefabs.write("cellar", nodes(&node("n", tank)));
    game.scene.load_subtree(id("a")).unwrap();
    game.scene.get_mut::<Tank>(id("a/n")).unwrap().pressure = 6;
    game.scene.unload_subtree(id("a")).unwrap();
    game.edit(&level(3));
    game.scene.load_subtree(id("a")).unwrap();
    assert_eq!(game.scene.get(id("a/n")), Some(&Tank { litres: 300, pressure: 6, slosh: 0 }));
    assert_eq!(game.scene.warnings(), []);
}

#[test]
fn a_reload_migrates_an_edited_override_onto_the_nodes_that_are_made_of_its_member() {
    let level = |watts: u8| {
        let light = json!({"set": {"watts": watts}, "base": {"hue": 1, "watts": 40}});
        let overrides = json!({"bulb": {"components": {"light": light}}});
        nodes(&instance("a", "lamp", &format!(r#""overrides": {overrides}"#)))
    };
    let mut game = Game::with(&level(50), at_version_2);
    let watts = |scene: &Scene| {
        let nodes = ["a/post/bulb", "a/post/bulb/halo", "a/post/bulb/twin"];
        nodes.map(|it| scene.get::<Light>(scene.find(it).unwrap()).unwrap().watts)
    };
    assert_eq!(watts(&game.scene), [50; 3]);
    game.edit(&level(60));
    assert_eq!(watts(&game.scene), [60; 3]);
}

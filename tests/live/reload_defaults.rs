//! Defaults that come out differently on each load.

use std::sync::atomic::{AtomicU32, Ordering};

use four_scene::{Reloader, SceneComponent, SceneValue};

use crate::game::*;
use crate::support::id;

fn next_seed() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(100);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

#[derive(SceneValue, Clone, Debug, PartialEq)]
struct Sapling {
    height: u8,
    #[scene(default = next_seed)]
    seed: u32,
}

#[derive(SceneComponent, Clone, Debug, PartialEq)]
struct Grove {
    #[scene(default = next_seed)]
    seed: u32,
    saplings: Vec<Sapling>,
}

fn level(fields: &str) -> String {
    nodes(&node("n", &format!(r#""components": {{"grove": {{{fields}}}}}"#)))
}

fn grove(game: &Game) -> Grove {
    game.scene.get::<Grove>(id("n")).unwrap().clone()
}

#[test]
fn a_new_default_is_no_edit_of_the_file() {
    let file = level(r#""saplings": [{"height": 1}]"#);
    let mut game = Game::new(&file);
    game.scene.get_mut::<Grove>(id("n")).unwrap().seed = 7;
    let mut expected = grove(&game);
    assert_eq!(game.edit(&file).changed(), []);
    assert_eq!(grove(&game), expected);

    game.edit(&level(r#""saplings": [{"height": 2}]"#));
    expected.saplings[0].height = 2;
    assert_eq!(grove(&game), expected);

    game.edit(&level(r#""seed": 9, "saplings": [{"height": 2}, {"height": 3}]"#));
    assert_eq!((grove(&game).seed, grove(&game).saplings.len()), (9, 2));
}

#[test]
fn nor_is_it_an_edit_of_a_prefab_at_any_depth() {
    let prefabs = Prefabs::default();
    prefabs.write("grove", level(r#""saplings": [{"height": 1}]"#));
    prefabs.write("wood", nodes(&instance("g", "grove", "")));
    let file = nodes(&[instance("a", "grove", ""), instance("b", "wood", "")].join(","));
    let (scene, reloader) = Reloader::from_bytes_with(file.as_bytes(), &prefabs.options()).unwrap();
    let mut game = Game { scene, reloader, prefabs };
    let groves =
        |game: &Game| ["a/n", "b/g/n"].map(|it| game.scene.get::<Grove>(id(it)).unwrap().clone());
    let (mut expected, saved) = (groves(&game), game.scene.to_json().unwrap());
    assert_eq!(game.edit(&file).changed(), []);
    assert_eq!(groves(&game), expected);

    game.edit_prefab("grove", &level(r#""saplings": [{"height": 2}]"#));
    expected.iter_mut().for_each(|it| it.saplings[0].height = 2);
    assert_eq!(groves(&game), expected);
    assert_eq!(game.scene.to_json().unwrap(), saved, "the members gain no overrides");

    game.edit_prefab("grove", &level(r#""seed": 9, "saplings": []"#));
    assert_eq!(groves(&game).map(|it| it.seed), [9, 9]);
}

#[test]
fn nor_of_a_component_that_an_override_adds() {
    let added = r#""overrides": {"bulb": {"components": {"grove": {"value": {"saplings": []}}}}}"#;
    let file = nodes(&instance("a", "lamp", added));
    let mut game = Game::new(&file);
    game.scene.get_mut::<Grove>(id("a/bulb")).unwrap().seed = 7;
    assert_eq!(game.edit(&file).changed(), []);
    game.edit_prefab("lamp", &lamp(2, 60));
    assert_eq!(game.scene.get::<Grove>(id("a/bulb")).unwrap().seed, 7);
}

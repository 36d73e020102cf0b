//! Pins and reverts that have not been saved, when the file edits the same link.

use four_scene::OverridePart;

use crate::game::*;
use crate::support::id;

fn level(fields: &str) -> String {
    let light = format!(r#""components": {{"light": {{"set": {{{fields}}}}}}}"#);
    nodes(&instance("a", "lamp", &format!(r#""overrides": {{"bulb": {{{light}}}}}"#)))
}

fn hue() -> OverridePart {
    OverridePart::field("light", "hue")
}

#[test]
fn a_pin_hides_the_prefabs_change() {
    let mut game = Game::new(&level(r#""watts": 50"#));
    game.scene.pin(id("a/bulb"), &hue()).unwrap();
    game.prefabs.write("lamp", lamp(2, 40));
    game.edit(&level(r#""watts": 60"#));
    assert_eq!(light(&game.scene, "a/bulb"), [1, 60, 0]);
    game.edit_prefab("lamp", &lamp(3, 40));
    assert_eq!(light(&game.scene, "a/bulb"), [1, 60, 0]);
}

#[test]
fn a_pin_yields_to_the_files_own_override() {
    let mut game = Game::new(&level(r#""watts": 50"#));
    game.scene.pin(id("a/bulb"), &hue()).unwrap();
    game.edit(&level(r#""hue": 7, "watts": 50"#));
    assert_eq!(light(&game.scene, "a/bulb"), [7, 50, 0]);
}

#[test]
fn a_revert_lets_the_prefabs_change_through() {
    let mut game = Game::new(&level(r#""hue": 7, "watts": 50"#));
    game.scene.revert(id("a"), id("a/bulb"), &hue()).unwrap();
    game.prefabs.write("lamp", lamp(2, 40));
    game.edit(&level(r#""hue": 7, "watts": 60"#));
    assert_eq!(light(&game.scene, "a/bulb"), [2, 60, 0]);
    assert_eq!(game.scene.overrides(id("a")).unwrap().len(), 1);
}

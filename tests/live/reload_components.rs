//! A reload's changes to components.

use four_scene::serde_json::{Value, json};
use four_scene::{BoxError, SceneComponent};

use crate::game::*;
use crate::support::id;

fn with(components: &str) -> String {
    nodes(&node("n", &format!(r#""components": {{{components}}}"#)))
}

#[test]
fn only_the_fields_that_the_file_changes_are_set() {
    let mut game = Game::new(&lamp(1, 40));
    *light_mut(&mut game.scene, "bulb") = Light { hue: 2, watts: 41, heat: 9 };
    assert_eq!(game.edit(&lamp(1, 60)).changed(), [id("bulb")]);
    assert_eq!(light(&game.scene, "bulb"), [2, 60, 9]);
    game.edit(&lamp(1, 40));
    assert_eq!(light(&game.scene, "bulb"), [2, 40, 9]);
}

#[test]
fn the_file_adds_and_removes_components_and_those_of_the_game_stay() {
    let mut game = Game::new(&with(r#""span": {"from": 1, "to": 2}"#));
    game.scene.insert(id("n"), Wire(id("n"))).unwrap();
    game.edit(&with(r#""light": {"hue": 1, "watts": 2}"#));
    assert_eq!(game.scene.component_names(id("n")), ["light", "wire"]);
    assert_eq!(light(&game.scene, "n"), [1, 2, 0]);
}

#[test]
fn a_component_that_the_game_removed_stays_away() {
    let mut game = Game::new(&lamp(1, 40));
    game.scene.remove::<Light>(id("bulb"));
    let report = game.edit(&lamp(1, 60));
    assert_eq!(game.scene.get::<Light>(id("bulb")), None);
    assert_eq!(messages(report.warnings()), ["the file changes it, but it has been removed"]);
}

#[test]
fn a_mix_that_the_validator_refuses_gives_way_to_the_file() {
    let mut game = Game::new(&with(r#""span": {"from": 1, "to": 9}"#));
    game.scene.get_mut::<Span>(id("n")).unwrap().from = 8;
    let report = game.edit(&with(r#""span": {"from": 1, "to": 5}"#));
    assert_eq!(game.scene.get(id("n")), Some(&Span { from: 1, to: 5 }));
    assert!(report.warnings()[0].message().ends_with("so it gets all of them from the file"));
}

#[test]
fn the_fields_of_two_variants_are_never_mixed() {
    #[derive(SceneComponent, Debug, PartialEq)]
    enum Gait {
        Walk { pace: u8, sway: u8 },
        Run { pace: u8, sway: u8 },
    }
    let file = |pace| with(&format!(r#""gait": {{"Walk": {{"pace": {pace}, "sway": 1}}}}"#));
    let mut game = Game::new(&file(1));
    game.scene.insert(id("n"), Gait::Run { pace: 7, sway: 7 }).unwrap();
    game.edit(&file(2));
    assert_eq!(game.scene.get(id("n")), Some(&Gait::Walk { pace: 2, sway: 1 }));
}

#[derive(SceneComponent, Debug, PartialEq)]
#[scene(alias = "boiler", version = 2, migrate = to_litres)]
struct Tank {
    litres: u32,
    #[scene(alias = "psi")]
    pressure: u32,
    #[scene(transient)]
    slosh: u8,
}

fn to_litres(_: u32, data: &mut Value) -> Result<(), BoxError> {
    let barrels = data.as_object_mut().and_then(|it| it.remove("barrels")).ok_or("no barrels")?;
    data["litres"] = json!(barrels.as_u64().ok_or("not a number")? * 100);
    Ok(())
}

#[test]
fn an_edit_under_former_names_and_versions_reaches_the_field_of_today() {
    let mut game = Game::new(&with(r#""boiler": {"barrels": 1, "psi": 5}"#));
    game.scene.insert(id("n"), Tank { litres: 100, pressure: 6, slosh: 1 }).unwrap();
    game.edit(&with(r#""boiler": {"barrels": 2, "psi": 5}"#));
    assert_eq!(game.scene.get(id("n")), Some(&Tank { litres: 200, pressure: 6, slosh: 1 }));
}

#[test]
fn an_upgrade_of_the_file_is_no_change() {
    let mut game = Game::new(&with(r#""boiler": {"barrels": 1, "psi": 5}"#));
    game.scene.insert(id("n"), Tank { litres: 7, pressure: 6, slosh: 1 }).unwrap();
    assert_eq!(game.edit(&with(r#""tank@2": {"pressure": 5, "litres": 100}"#)).changed(), []);
    assert_eq!(game.scene.get(id("n")), Some(&Tank { litres: 7, pressure: 6, slosh: 1 }));
}

#[test]
fn unknown_data_follows_the_file() {
    let file = |n: u8| {
        let light = format!(r#""light": {{"hue": 1, "watts": 2, "glow": {n}}}"#);
        let more = format!(r#""layer": {n}, "components": {{{light}, "mod": {{"a": {n}}}}}"#);
        crate::support::file(&format!(r#""nodes": [{}], "editor": {n}"#, node("n", &more)))
    };
    let mut game = Game::new(&file(1));
    light_mut(&mut game.scene, "n").heat = 9;
    let report = game.edit(&file(2));
    let fresh = Game::new(&file(2)).scene;
    assert_eq!(game.scene.to_json().unwrap(), fresh.to_json().unwrap());
    assert_eq!(light(&game.scene, "n"), [1, 2, 9]);
    assert_eq!(report.warnings(), fresh.warnings());

    let plain = with(r#""light": {"hue": 1, "watts": 2}"#);
    game.edit(&plain);
    assert_eq!(game.scene.to_json().unwrap(), Game::new(&plain).scene.to_json().unwrap());
}

#[test]
fn with_keep_invalid_a_component_can_break_and_be_mended() {
    let file = |to| with(&format!(r#""span": {{"from": 5, "to": {to}}}"#));
    let mut game = Game::with(&file(6), |options| options.keep_invalid(true));
    assert_eq!(game.edit(&file(4)).warnings().len(), 1);
    assert_eq!(game.scene.get::<Span>(id("n")), None);
    assert_eq!(game.scene.field_json(id("n"), "span", "to").unwrap(), 4);
    assert_eq!(game.edit(&file(7)).warnings(), []);
    assert_eq!(game.scene.get(id("n")), Some(&Span { from: 5, to: 7 }));
}

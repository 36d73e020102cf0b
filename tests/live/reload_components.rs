//! A reload's changes to components.

use std::collections::{HashMap, HashSet};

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
pub struct Tank {
    pub litres: u32,
    #[scene(alias = "psi")]
    pub pressure: u32,
    #[scene(transient)]
    pub slosh: u8,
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
fn a_former_name_beside_the_current_one_changes_nothing() {
    let tank = r#""tank@2": {"litres": 100, "pressure": 5}"#;
    let mut game = Game::new(&with(tank));
    let report = game.edit(&with(&format!(r#""boiler": {{"barrels": 2, "psi": 9}}, {tank}"#)));
    assert_eq!(game.scene.get(id("n")), Some(&Tank { litres: 100, pressure: 5, slosh: 0 }));
    assert_eq!(report.warnings()[0].component(), Some("boiler"));

    game.edit(&with(tank));
    assert_eq!(game.scene.get(id("n")), Some(&Tank { litres: 100, pressure: 5, slosh: 0 }));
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

#[derive(SceneComponent)]
struct Stall {
    #[scene(serde)]
    prices: HashMap<u8, HashSet<u8>>,
    #[scene(serde)]
    queue: Vec<u8>,
}

fn stall(queue: [u8; 2]) -> String {
    let prices: HashMap<_, _> = (0..12).map(|item| (item, Vec::from_iter(0..12))).collect();
    with(&format!(r#""stall": {}"#, json!({"prices": prices, "queue": queue})))
}

#[test]
fn the_order_of_a_hash_map_in_a_serde_field_is_no_change() {
    let mut game = Game::new(&stall([1, 2]));
    game.scene.get_mut::<Stall>(id("n")).unwrap().prices.clear();
    assert_eq!(game.edit(&stall([1, 2])).changed(), []);
    game.edit(&stall([2, 1]));
    let live = game.scene.get::<Stall>(id("n")).unwrap();
    assert_eq!((live.prices.len(), &*live.queue), (0, &[2, 1][..]));
}

#[test]
fn nor_is_it_an_edit_of_a_member_or_of_its_prefab() {
    let mut game = Game::new(&nodes(""));
    game.prefabs.write("stall", stall([1, 2]));
    game.edit(&nodes(&instance("a", "stall", "")));
    assert_eq!(game.scene.overrides(id("a")).unwrap(), []);
    game.scene.get_mut::<Stall>(id("a/n")).unwrap().prices.clear();
    game.edit_prefab("stall", &stall([2, 1]));
    let live = game.scene.get::<Stall>(id("a/n")).unwrap();
    assert_eq!((live.prices.len(), &*live.queue), (0, &[2, 1][..]));
    let overrides = game.scene.overrides(id("a")).unwrap();
    let parts: Vec<_> = overrides.iter().map(|it| it.part()).collect();
    assert_eq!(parts, [&four_scene::OverridePart::field("stall", "prices")]);
}

#[test]
fn unknown_data_within_such_a_map_reaches_a_member() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Ware {
        price: u8,
    }
    #[derive(SceneComponent)]
    struct Market(#[scene(serde)] HashMap<u8, Ware>);

    let wares: HashMap<_, _> = (0..12).map(|it| (it, json!({"price": 1, "tax": 2}))).collect();
    let mut game = Game::new(&nodes(""));
    game.prefabs.write("market", with(&format!(r#""market": {}"#, json!(wares))));
    game.edit(&nodes(&instance("a", "market", "")));
    assert_eq!(game.scene.component_json(id("a/n"), "market").unwrap(), Some(json!(wares)));
    assert_eq!(game.scene.overrides(id("a")).unwrap(), []);
}

//! A reload's changes to the tree and to node keys.

use four_scene::engine::{self, KinematicController};

use crate::game::*;
use crate::support::id;

#[test]
fn nodes_keep_their_identity_and_the_report_names_what_happened() {
    let mut game = Game::new(&tree("a a>b a>c d e"));
    game.scene.insert(id("b"), Light { hue: 1, watts: 2, heat: 3 }).unwrap();
    let report = game.edit(&tree("a d d>b d>f f>g e").replace(r#""name": "e""#, r#""name": "z""#));

    assert_eq!(outline(&game.scene), "a d(b f(g)) z");
    assert_eq!(light(&game.scene, "b"), [1, 2, 3]);
    assert_eq!(report.added(), [id("f"), id("g")]);
    assert_eq!(report.removed(), [id("c")]);
    assert_eq!(report.changed(), [id("b"), id("e")]);
    assert_eq!(report.warnings(), []);
}

#[test]
fn an_unchanged_file_undoes_nothing_that_the_game_did() {
    let mut game = Game::new(&tree("a b c"));
    game.scene.despawn(id("a")).unwrap();
    game.scene.reparent(id("c"), id("b")).unwrap();
    game.scene.rename(id("b"), "boss").unwrap();
    game.scene.spawn("shot");
    let report = game.edit(&tree("a b c"));
    assert_eq!(outline(&game.scene), "boss(c) shot");
    assert_eq!([report.added(), report.removed(), report.changed()], [[]; 3]);
}

#[test]
fn a_controller_in_mid_move_keeps_moving() {
    let file = |more: &str| {
        let components = r#""components": {"four:kinematic-controller": {}}"#;
        nodes(&node("lift", &format!("{more} {components}")))
    };
    let (mut game, lift) = (Game::new(&file("")), id("lift"));
    game.scene.get_mut::<KinematicController>(lift).unwrap().move_to([0.0, 8.0, 0.0], 4.0).unwrap();
    engine::step(&mut game.scene, 1.0).unwrap();

    game.edit(&file(r#""scale": [2, 2, 2],"#));
    assert_eq!(game.scene.transform(lift).unwrap().scale, [2.0; 3]);
    assert_eq!(game.scene.transform(lift).unwrap().position, [0.0, 2.0, 0.0]);
    engine::step(&mut game.scene, 1.0).unwrap();
    assert_eq!(game.scene.transform(lift).unwrap().position, [0.0, 4.0, 0.0]);
}

#[test]
fn the_file_wins_a_key_that_both_have_changed() {
    let mut game = Game::new(&tree("a"));
    game.scene.transform_mut(id("a")).unwrap().position = [1.0, 1.0, 1.0];
    game.edit(&nodes(&node("a", r#""position": [0, 5, 0]"#)));
    assert_eq!(game.scene.transform(id("a")).unwrap().position, [0.0, 5.0, 0.0]);
}

#[test]
fn a_reorder_leaves_spawned_siblings_in_the_scene() {
    let mut game = Game::new(&tree("a b c"));
    game.scene.spawn("shot");
    game.edit(&tree("c a b"));
    assert_eq!(outline(&game.scene), "c a b shot");
}

#[test]
fn a_spawned_node_takes_the_place_of_a_removed_parent() {
    let mut game = Game::new(&tree("a a>b b>c a>d"));
    let shot = game.scene.spawn_child(id("c"), "shot").unwrap();
    game.scene.spawn_child(shot, "trail").unwrap();
    let report = game.edit(&tree("a a>d"));
    assert_eq!(outline(&game.scene), "a(shot(trail) d)");
    assert_eq!(messages(report.warnings()), ["the file removes its parent, whose place it takes"]);
    assert_eq!(report.changed(), [shot]);
}

#[test]
fn a_despawned_node_stays_away_and_what_the_file_does_to_it_is_reported() {
    let mut game = Game::new(&tree("a b"));
    game.scene.despawn(id("a")).unwrap();
    let report = game.edit(&tree("a a>c c>d b").replace(r#""name": "a""#, r#""name": "z""#));
    assert_eq!(outline(&game.scene), "b");
    let expected = [
        "the file puts it under a node that has been despawned",
        "the file changes it, but it has been despawned",
    ];
    assert_eq!(messages(report.warnings()), expected);
}

#[test]
fn a_move_that_would_close_a_cycle_is_left_out() {
    let mut game = Game::new(&tree("a b"));
    game.scene.reparent(id("b"), id("a")).unwrap();
    let report = game.edit(&tree("b b>a"));
    assert_eq!(outline(&game.scene), "a(b)");
    let expected = "the file moves it under a node that is now below it; it stays";
    assert_eq!(messages(report.warnings()), [expected]);
}

#[test]
fn a_node_without_an_id_is_known_by_its_name() {
    let file = |x| nodes(&format!(r#"{{"name": "door", "position": [{x}, 0, 0]}}"#));
    let mut game = Game::new(&file(1));
    let door = game.scene.find("door").unwrap();
    assert_eq!(game.edit(&file(2)).changed(), [door]);
    assert_eq!(game.edit(&file(2).replace("door", "gate")).removed(), [door]);
}

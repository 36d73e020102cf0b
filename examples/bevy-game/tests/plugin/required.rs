//! Components that others require.

use std::sync::atomic::{AtomicU32, Ordering};

use bevy::sprite::Anchor;

use crate::support::*;

#[derive(Component, Reflect, Default, Debug, PartialEq)]
#[reflect(Component, Default)]
struct Armour(u32);

#[derive(Component, SceneComponent, Debug, PartialEq)]
struct Honour(u32);

#[derive(Component, Reflect)]
#[reflect(Component)]
#[require(Armour(100), Honour(5))]
struct Knight(u8);

#[test]
fn an_untouched_level_has_no_overrides_and_a_save_gets_its_later_edits() {
    let mut game = Game::new();
    game.spawn_a(json!({"bevy:sprite": {}, "bevy:text2d": "a"}));
    game.frames(2);
    let text = game.text();
    assert!(!text.contains("overrides"), "{text}");

    game.write_a(json!({"bevy:sprite": {}, "bevy:anchor": [0.5, 0.5]}));
    let mut next = game.again(|_| ());
    next.load(text);
    assert_eq!(*next.the::<Anchor>("a"), Anchor::TOP_RIGHT);
}

#[test]
fn one_that_has_changed_is_saved_and_an_earlier_save_resets_it() {
    let mut game = Game::new();
    game.load(one_node(json!({"bevy:sprite": {}})));
    let (entity, before) = (game.one("it"), game.text());
    assert!(!before.contains("anchor"));
    game.entity_mut(entity).insert(Anchor::TOP_LEFT);
    let after = game.text();
    for (text, anchor) in
        [(before.clone(), Anchor::CENTER), (after, Anchor::TOP_LEFT), (before, Anchor::CENTER)]
    {
        game.load(&text);
        assert_eq!((*game.the::<Anchor>("it"), game.text()), (anchor, text));
    }
    game.entity_mut(entity).remove::<Sprite>();
    assert!(game.text().contains("anchor"));
}

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
struct Seed(u32);

static SEEDS: AtomicU32 = AtomicU32::new(1);

#[derive(Component, Reflect)]
#[reflect(Component)]
#[require(Seed(SEEDS.fetch_add(1, Ordering::Relaxed)))]
struct Tree;

#[test]
fn one_whose_constructor_may_give_another_value_is_saved() {
    let mut game = Game::new();
    game.load(one_node(json!({"tree": {}})));
    let mut next = Game::new();
    next.load(game.text());
    assert_eq!(next.the::<Seed>("it").0, game.the::<Seed>("it").0);
}

#[test]
fn one_that_the_game_has_removed_stays_away() {
    let mut game = Game::new();
    game.spawn_a(json!({"knight": 1}));
    let knight = game.one("a");
    game.entity_mut(knight).remove::<(Armour, Honour)>();
    game.reload_a(json!({"knight": 2}));
    let text = game.text();
    assert_has(&text, &["four:without", r#"["armour", "honour"]"#]);
    for mut game in [game.again(|_| ()), game] {
        game.load(&text);
        let knight = game.one("a");
        let knight = game.entity(knight);
        assert_eq!(
            (knight.get::<Knight>().unwrap().0, knight.get::<Armour>(), knight.get::<Honour>()),
            (2, None, None)
        );
    }
}

#[test]
fn one_that_a_file_drops_is_made_anew_by_its_constructor() {
    let mut game = Game::new();
    game.spawn_a(json!({"knight": 1, "armour": 1, "honour": 1, "bevy:sprite": {}, "bevy:anchor": [0.5, 0.5]}));
    game.reload_a(json!({"knight": 1, "bevy:sprite": {}}));
    assert_eq!((game.the::<Armour>("a").0, game.the::<Honour>("a").0), (100, 5));
    assert_eq!(*game.the::<Anchor>("a"), Anchor::CENTER);
    assert!(!game.text().contains("anchor"));
}

#[test]
fn what_came_with_a_component_goes_with_it() {
    let mut game = Game::new();
    game.spawn_a(json!({"bevy:sprite": {"custom_size": [1, 1]}, "bevy:spot-light": {}}));
    game.frames(2);
    game.reload_a(json!({}));
    let text = game.text();
    assert!(!text.contains("overrides"), "{text}");
}

//! Defaults that come out differently on each load.

use std::sync::atomic::{AtomicU32, Ordering};

use four_scene::{SceneComponent, SceneValue};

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

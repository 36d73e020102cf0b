//! A panic in a user's code leaves no change half made.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use four_scene::{BoxError, Document, Scene, SceneComponent, SceneValue};

use crate::game::*;

thread_local! {
    /// How many more checks pass before one panics.
    static FUSE: Cell<Option<usize>> = const { Cell::new(None) };
}

fn burn<T>(_: &T) -> Result<(), BoxError> {
    let left = FUSE.get();
    FUSE.set(left.and_then(|left| left.checked_sub(1)));
    assert_ne!(left, Some(0), "the fuse has burnt down");
    Ok(())
}

#[derive(SceneComponent, Debug)]
#[scene(validate = burn)]
struct Stove {
    plates: Vec<Plate>,
    #[scene(transient)]
    heat: u8,
}

#[derive(SceneValue, Debug)]
#[scene(validate = burn)]
struct Plate {
    size: u8,
    #[scene(transient)]
    heat: u8,
}

fn kitchen(name: &str, size: u8) -> String {
    let stove =
        format!(r#""components": {{"stove": {{"plates": [{{"size": 1}}, {{"size": {size}}}]}}}}"#);
    nodes(&[node("a", &stove), node("b", &stove), node(name, "")].join(","))
}

/// Makes each of the checks that `change` runs panic in turn.
fn survives_every_panic(change: impl Fn(&mut Game)) {
    let mut game = Game::new(&kitchen("old", 2));
    for (_, stove) in game.scene.query_mut::<Stove>() {
        (stove.heat, stove.plates[0].heat, stove.plates[1].heat) = (7, 8, 9);
    }
    let state = |scene: &Scene| {
        format!("{:?}{:?}", contents(scene), Vec::from_iter(scene.query::<Stove>()))
    };
    let before = state(&game.scene);
    for checks in 0.. {
        FUSE.set(Some(checks));
        let result = catch_unwind(AssertUnwindSafe(|| change(&mut game)));
        if FUSE.take().is_some() {
            assert!(result.is_ok() && checks > 10);
            break;
        }
        assert!(result.is_err(), "the panic of check {checks} was swallowed");
        assert_eq!(state(&game.scene), before, "after {checks} checks");
    }
    for (_, stove) in game.scene.query::<Stove>() {
        assert_eq!((stove.heat, stove.plates[1].size, stove.plates[1].heat), (7, 3, 9));
    }
}

#[test]
fn a_patch_is_all_or_nothing() {
    let [old, new] =
        [kitchen("old", 2), kitchen("new", 3)].map(|it| Document::from_json(&it).unwrap());
    survives_every_panic(|game| game.scene.apply_patch(&old.diff(&new)).unwrap());
}

#[test]
fn so_is_a_reload() {
    survives_every_panic(|game| _ = game.edit(&kitchen("new", 3)));
}

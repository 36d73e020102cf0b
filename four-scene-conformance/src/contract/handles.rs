//! `HostEntity`.

use std::collections::HashSet;

use four_scene::world::{Host, HostEntity};

use crate::game::Game;
use crate::subject::Subject;

/// A handle of this generation or a later one is taken for a token.
const FIRST_TOKEN_GENERATION: u64 = 1 << 20;

pub fn bits_tell_entities_apart_and_lead_back<S: Subject>() {
    let mut game = Game::<S>::new();
    let all = [game.churn(), game.churn()].concat();
    let mut seen = HashSet::new();
    for entity in all {
        let bits = entity.to_bits();
        assert_eq!(
            S::Entity::from_bits(bits),
            Some(entity),
            "`HostEntity::from_bits` has to reverse `to_bits`, which gave {bits:#x}"
        );
        assert!(
            seen.insert(bits),
            "`HostEntity::to_bits` gave {bits:#x} twice; an entity needs another generation than \
             the despawned one whose index it has"
        );
        assert!(
            bits >> 32 < FIRST_TOKEN_GENERATION,
            "`HostEntity::to_bits` gave {bits:#x} for a young entity; the high half has to be its \
             generation alone"
        );
    }
}

pub fn indices_are_small_and_unique<S: Subject>() {
    let mut game = Game::<S>::new();
    game.churn();
    let mut seen = HashSet::new();
    for _ in 0..400 {
        let index = game.host.spawn().index();
        assert!(seen.insert(index), "`HostEntity::index` is {index} for two living entities");
        assert!(
            index < 1 << 16,
            "`HostEntity::index` is {index} in a small host; override it if the low half of the \
             bits is not the index"
        );
    }
}

pub fn contains_is_false_for_a_made_up_handle_with_any_index<S: Subject>() {
    let mut game = Game::<S>::new();
    (0..3).for_each(|_| _ = game.host.spawn());
    for generation in [1, 3, FIRST_TOKEN_GENERATION + 1, 0x7FFF_FFFF, 0x9E37_79B9, 0xFFFF_FFFF] {
        for low in [1, 2, 0x7FFF_FFFF, 0x8000_0000, 0xFFFF_FFFE, 0xFFFF_FFFF] {
            let bits = generation << 32 | low;
            let Some(token) = S::Entity::from_bits(bits) else {
                panic!(
                    "`HostEntity::from_bits` refuses {bits:#x}; it has to take any odd generation \
                     with any low half but zero"
                )
            };
            assert_eq!(token.to_bits(), bits, "`HostEntity::from_bits` or `to_bits` loses bits");
            assert!(
                generation < FIRST_TOKEN_GENERATION || !game.host.contains(token),
                "`Host::contains` takes the made-up handle {bits:#x} for a living entity"
            );
        }
    }
}

pub fn contains_is_false_for_an_index_that_was_never_used<S: Subject>() {
    let mut game = Game::<S>::new();
    let near = game.host.spawn().to_bits() as u32;
    for low in [near.wrapping_add(500), near.wrapping_sub(500)] {
        let handles =
            [0, 1].map(|generation| S::Entity::from_bits(generation << 32 | u64::from(low)));
        for handle in handles.into_iter().flatten() {
            assert!(
                !game.host.contains(handle),
                "`Host::contains` holds for {handle:?}, whose index has never been given out; check \
                 that the index is in use, and not only the generation"
            );
        }
    }
}

pub fn a_placeholder_has_bits_and_is_not_alive<S: Subject>() {
    let mut game = Game::<S>::new();
    let entity = game.host.spawn();
    let placeholder = S::Entity::placeholder();
    assert_ne!(placeholder, Some(entity), "`HostEntity::placeholder` is a living entity");
    assert_eq!(
        placeholder.and_then(|it| S::Entity::from_bits(it.to_bits())),
        placeholder,
        "`HostEntity::from_bits` has to reverse `to_bits` for the placeholder too"
    );
    assert!(
        !placeholder.is_some_and(|it| game.host.contains(it)),
        "`Host::contains` takes the placeholder for a living entity"
    );
}

//! An `EntityId` has a longer index and a shorter generation than the core's bits.

use four_scene::world::HostEntity;

use crate::adapter::*;
use crate::shared::support::*;

#[test]
fn the_generation_is_low_in_the_high_half() {
    let bits = Entity::new_from_index_and_gen(6, 3).to_bits();
    assert_eq!((bits >> 32, bits as u32), (3, 7));
}

#[test]
fn any_bits_with_a_low_half_are_an_id() {
    let mut random = fastrand::Rng::with_seed(1);
    let edges = [1, 1 << 32 | 1, 0xFFFF << 32 | 1, 0xFFFF_0001_FFFF_FFFF, u64::MAX];
    for bits in edges.into_iter().chain((0..1000).map(|_| random.u64(..) | 1)) {
        assert_eq!(Entity::from_bits(bits).map(Entity::to_bits), Some(bits));
    }
}

#[test]
fn bits_without_an_index_are_none() {
    assert_eq!([0, 5 << 32].map(Entity::from_bits), [None, None]);
}

#[test]
fn the_dead_id_loads_as_itself() {
    let mut world = World::new();
    spawn(&mut world, "wolf", (Follow { target: Entity::dead() },));
    let mut other = world_of(&text(&mut world));
    let wolf = one(&mut other, "wolf");
    assert_eq!(target(&other, wolf), Entity::dead());
}

#[test]
fn an_id_in_a_serde_field_is_refused() {
    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(transparent)]
    struct Foe(Entity);

    components! {
        struct Grudge(#[scene(serde)] Foe);
    }

    let mut world = World::new();
    let foe = spawn(&mut world, "knight", ());
    spawn(&mut world, "wolf", (Grudge(Foe(foe)),));
    let error = scenes::capture(&mut world).unwrap_err().to_string();
    assert!(error.contains("as the number of an entity"), "{error}");
}

//! What systems see of a save and of a load.

use std::sync::{Arc, Mutex};

use four_scene::SceneComponent;
use shipyard::all_storages::CustomStorageAccess;
use shipyard::{Component, IntoIter, UniqueView, View, ViewMut, Workload};

use crate::adapter::*;
use crate::shared::support::*;

#[derive(Component, SceneComponent)]
#[track(All)]
struct Fuel(u32);

fn fuels(world: &World) -> Vec<u32> {
    world.run(|fuels: View<Fuel>| fuels.iter().map(|it| it.0).collect())
}

#[test]
fn a_save_flags_nothing() {
    let mut world = World::new();
    let truck = world.add_entity((Fuel(1),));
    world.clear_all_inserted_and_modified();
    // shipyard's clearing would itself flag a unique as modified.
    world.add_unique(Score(1));
    text(&mut world);
    assert!(!world.run(|fuels: View<Fuel>| fuels.is_inserted_or_modified(truck)));
    assert!(!world.run(|score: UniqueView<Score>| score.is_modified()));
}

#[test]
fn a_save_keeps_the_order_of_a_sorted_view() {
    let mut world = World::new();
    world.bulk_add_entity([2, 3, 1].map(|fuel| (Fuel(fuel),)));
    world.run(|mut fuels: ViewMut<Fuel>| fuels.sort_unstable_by(|a, b| a.0.cmp(&b.0)));
    text(&mut world);
    assert_eq!(fuels(&world), [1, 2, 3]);
}

#[test]
fn a_save_creates_no_storage_but_its_memory() {
    let mut world = World::new();
    world.add_entity((Fuel(1),));
    let storages = |world: &World| world.all_storages().unwrap().iter_storages().len();
    let before = storages(&world);
    text(&mut world);
    assert_eq!(storages(&world), before + 1);
}

#[test]
fn a_quickload_flags_what_it_adds_overwrites_and_takes_away() {
    let mut world = World::new();
    let [emptied, kept] = [1, 2].map(|fuel| world.add_entity((Fuel(fuel),)));
    let filled = world.add_entity(());
    let saved = text(&mut world);
    remove::<Fuel>(&mut world, emptied);
    insert(&mut world, filled, Fuel(3));
    world.clear_all_inserted_and_modified();

    quickload(&mut world, &saved);
    let fuels = world.borrow::<View<Fuel>>().unwrap();
    assert!(fuels.is_inserted(emptied) && fuels.is_modified(kept) && fuels.is_deleted(filled));
}

#[test]
fn a_quickload_flags_a_unique_that_it_overwrites_as_modified() {
    let mut world = World::new();
    world.add_unique(Score(1));
    let saved = text(&mut world);
    let flags = Arc::new(Mutex::new(Vec::new()));
    let seen = flags.clone();
    let watch = move |score: UniqueView<Score>| {
        seen.lock().unwrap().push((score.is_inserted(), score.is_modified()));
    };
    Workload::new("watch").with_system(watch).add_to_world(&world).unwrap();

    world.run_default_workload().unwrap();
    quickload(&mut world, &saved);
    world.run_default_workload().unwrap();
    assert_eq!(flags.lock().unwrap()[1], (false, true));
}

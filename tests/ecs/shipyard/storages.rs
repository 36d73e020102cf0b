//! Every storage is saved, marked as run-time only, or named in an error.

use std::marker::PhantomData;
use std::rc::Rc;

use four_scene::Scene;
use four_scene::engine::Motion;
use shipyard::advanced::{Storage, StorageId};
use shipyard::borrow::NonSendSync;
use shipyard::sparse_set::SparseSet;
use shipyard::{Component, EntitiesViewMut, Unique, ViewMut};

use crate::adapter::*;
use crate::shared::support::*;

#[derive(Component, Unique)]
struct Forgotten<T: 'static>(PhantomData<T>);

#[derive(Component, Unique)]
struct Window(PhantomData<Rc<()>>);

struct Grid;
struct Quadtree;

impl Storage for Grid {}
impl Storage for Quadtree {}

four_scene::transient!(Forgotten<Vec<u8>>, Quadtree, Window);

#[track_caller]
fn assert_refused<T>(world: &mut World) {
    let error = scenes::to_scene(world).unwrap_err().to_string();
    assert!(error.contains(&format!("`{}`", std::any::type_name::<T>())), "{error}");
}

fn add_local<T: Component>(world: &World, component: T) {
    let mut entities = world.borrow::<EntitiesViewMut>().unwrap();
    entities.add_entity(&mut *world.borrow::<NonSendSync<ViewMut<T>>>().unwrap(), component);
}

#[test]
fn a_component_with_no_codec_is_named_while_an_entity_has_it() {
    let mut world = World::new();
    let holder = spawn(&mut world, "crate", (Forgotten::<Option<u8>>(PhantomData),));
    assert_refused::<Forgotten<Option<u8>>>(&mut world);
    despawn(&mut world, holder);
    scenes::to_scene(&mut world).unwrap();
}

#[test]
fn a_unique_with_no_codec_is_named() {
    let mut world = World::new();
    world.add_unique(Forgotten::<u8>(PhantomData));
    assert_refused::<Forgotten<u8>>(&mut world);
}

#[test]
fn types_that_are_not_send_are_named() {
    let mut world = World::new();
    add_local(&world, Forgotten::<Rc<u8>>(PhantomData));
    assert_refused::<Forgotten<Rc<u8>>>(&mut world);

    let mut world = World::new();
    world.add_unique_non_send_sync(Forgotten::<Rc<u8>>(PhantomData));
    assert_refused::<Forgotten<Rc<u8>>>(&mut world);
}

#[test]
fn a_custom_storage_is_named() {
    let mut world = World::new();
    world.add_custom_storage(StorageId::of::<Grid>(), Grid).unwrap();
    assert_refused::<Grid>(&mut world);
}

#[test]
fn a_second_storage_of_a_saved_type_is_not_taken_for_the_first() {
    let mut world = World::new();
    let knight = spawn(&mut world, "knight", (Health { current: 1 },));
    let mut former = SparseSet::new_custom_storage();
    _ = former.insert(knight, Health { current: 2 }, world.get_tracking_timestamp());
    world.add_custom_storage(StorageId::Custom(1), former).unwrap();
    assert_refused::<SparseSet<Health>>(&mut world);
}

#[test]
fn any_storage_can_be_marked_as_run_time_only() {
    let mut world = World::new();
    world.add_entity((Forgotten::<Vec<u8>>(PhantomData),));
    world.add_unique(Forgotten::<Vec<u8>>(PhantomData));
    add_local(&world, Window(PhantomData));
    world.add_unique_non_send_sync(Window(PhantomData));
    world.add_custom_storage(StorageId::of::<Quadtree>(), Quadtree).unwrap();
    let scene = scenes::to_scene(&mut world).unwrap();
    assert_eq!((scene.len(), kinds(scene.warnings())), (2, vec![]));
}

#[test]
fn what_an_unchecked_deletion_leaves_behind_is_not_saved() {
    let mut world = World::new();
    let ghost = spawn(&mut world, "ghost", (Saved, Forgotten::<u8>(PhantomData)));
    world.run(|mut entities: EntitiesViewMut| entities.delete_unchecked(ghost));
    world.add_entity(());
    let scene = scenes::to_scene(&mut world).unwrap();
    assert_eq!((names(&scene), scene.query::<Saved>().count()), (vec![""], 0));
}

#[test]
fn a_type_that_is_no_unique_is_kept_as_a_global() {
    let mut scene = Scene::new();
    scene.set_global(Health { current: 3 });
    let mut world = World::new();
    let spawned = scenes::spawn(&mut world, scene).unwrap();
    let warning = spawned.warnings()[0].to_string();
    assert!(warning.contains("is not a `Unique`"), "{warning}");
    let saved = Scene::from_json(&text(&mut world)).unwrap();
    assert_eq!(saved.global(), Some(&Health { current: 3 }));
}

#[test]
fn the_engine_types_are_components() {
    let mut world = World::new();
    spawn(&mut world, "cart", (Motion::new([4.0, 0.0, 0.0]),));
    let mut other = world_of(&text(&mut world));
    let cart = one(&mut other, "cart");
    assert!(other.get::<&Motion>(cart).is_ok());
}

#[test]
fn a_component_that_overwrites_one_left_behind_is_saved() {
    let mut world = World::new();
    for current in 0..2 {
        let ghost = world.add_entity((Health { current },));
        world.run(|mut entities: EntitiesViewMut| entities.delete_unchecked(ghost));
    }
    world.add_entity((Health { current: 2 },));
    let scene = scenes::to_scene(&mut world).unwrap();
    assert_eq!(Vec::from_iter(scene.query::<Health>().map(|(_, it)| it.current)), [2]);
}

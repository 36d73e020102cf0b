//! Naming a type that has no codec takes an entity out of the world for a moment.

use std::sync::Arc;

use four_scene::SaveOptions;
use four_scene::hecs_0_11::{self as scenes, Selection};
use hecs::{Entity, World};

struct Unsaved(Arc<()>, u8);

#[test]
fn the_world_is_as_it_was() {
    let (mut world, owner) = (World::new(), Arc::new(()));
    let entities = Vec::from_iter((0..5).map(|at| world.spawn((Unsaved(owner.clone(), at),))));
    scenes::globals(&mut world);
    world.despawn(entities[1]).unwrap();
    let options = SaveOptions::new().skip_unregistered(true);
    let save =
        |world: &mut World| scenes::to_scene_with(world, Selection::all(), &options).unwrap();
    let contents = |world: &mut World| {
        Vec::from_iter(world.query_mut::<(Entity, &Unsaved)>().into_iter().map(|(entity, it)| {
            assert!(Arc::ptr_eq(&it.0, &owner));
            (entity, it.1)
        }))
    };
    let before = contents(&mut world);
    save(&mut world);
    assert_eq!(contents(&mut world), before);
    assert_eq!((before.len(), Arc::strong_count(&owner)), (4, 5));
    assert_eq!(world.spawn(()).id(), entities[1].id());
}

use bevy_ecs::prelude::*;
use four_scene::SceneComponent;

use crate::adapter::*;
use crate::shared::support::*;

#[derive(Component, SceneComponent)]
#[relationship(relationship_target = LikedBy)]
struct Likes(Entity);

#[derive(Component)]
#[relationship_target(relationship = Likes)]
struct LikedBy(Vec<Entity>);

#[derive(Component, SceneComponent)]
#[relationship(relationship_target = Inventory)]
struct ItemOf(Entity);

#[derive(Component, SceneComponent)]
#[relationship_target(relationship = ItemOf, linked_spawn)]
struct Inventory {
    #[relationship]
    items: Vec<Entity>,
    selected: u8,
}

#[test]
fn a_relationship_is_rebuilt_once() {
    let mut world = World::new();
    let fan = spawn(&mut world, "fan", ());
    let idol = spawn(&mut world, "idol", ());
    insert(&mut world, fan, Likes(idol));
    let saved = text(&mut world);
    let mut world = world_of(&saved);
    let (fan, idol) = (one(&mut world, "fan"), one(&mut world, "idol"));
    assert_eq!(world.get::<LikedBy>(idol).unwrap().0, [fan]);
    quickload(&mut world, &saved);
    assert_eq!(world.get::<LikedBy>(idol).unwrap().0, [fan]);
}

#[test]
fn a_target_that_derives_keeps_its_order_and_its_fields() {
    let mut world = World::new();
    let [bag, a, b, c] = ["bag", "a", "b", "c"].map(|name| spawn(&mut world, name, ()));
    [c, a, b].into_iter().for_each(|item| insert(&mut world, item, ItemOf(bag)));
    edit(&mut world, bag, |inventory: &mut Inventory| inventory.selected = 2);
    let saved = text(&mut world);
    assert_eq!(text(&mut world_of(&saved)), saved);

    // The chest is despawned with its items, which the item has to have left by then.
    let chest = spawn(&mut world, "chest", ());
    insert(&mut world, a, ItemOf(chest));
    quickload(&mut world, &saved);
    assert_eq!(world.get::<Inventory>(bag).unwrap().items, [c, a, b]);
    assert_eq!(text(&mut world), saved);
}

#[test]
fn children_keep_their_order_and_a_transient_one_its_place() {
    let mut world = World::new();
    let [shelf, a, b] = ["shelf", "a", "b"].map(|name| spawn(&mut world, name, ()));
    let glow = spawn(&mut world, "glow", scenes::Transient);
    world.entity_mut(shelf).add_children(&[b, glow, a]);
    let scene = scenes::to_scene(&mut world).unwrap();
    assert_eq!(names(&scene), ["shelf", "b", "a"]);
    let saved = scene.to_json().unwrap();
    assert_eq!(text(&mut world_of(&saved)), saved);

    world.get_mut::<Children>(shelf).unwrap().swap(0, 2);
    quickload(&mut world, &saved);
    assert_eq!(**world.get::<Children>(shelf).unwrap(), [b, glow, a]);
}

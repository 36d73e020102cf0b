use bevy_ecs::prelude::*;
use four_scene::{DiagnosticKind, SceneComponent};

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

#[test]
fn a_target_without_sources_keeps_its_fields() {
    let mut world = World::new();
    let bag = spawn(&mut world, "bag", Inventory { items: Vec::new(), selected: 2 });
    let saved = text(&mut world);
    assert_eq!(text(&mut world_of(&saved)), saved);

    // Bevy takes the target off as its last source is despawned.
    spawn(&mut world, "loot", ItemOf(bag));
    quickload(&mut world, &saved);
    assert_eq!(text(&mut world), saved);
}

#[test]
fn a_quickload_removes_a_target_without_sources_that_the_file_lacks() {
    let mut world = World::new();
    let bag = spawn(&mut world, "bag", ());
    let saved = text(&mut world);
    insert(&mut world, bag, Inventory { items: Vec::new(), selected: 2 });
    quickload(&mut world, &saved);
    assert_eq!(text(&mut world), saved);
}

#[test]
fn a_relationship_that_bevy_refuses_is_reported() {
    let nodes = r#""nodes": [
        {"id": "vain", "components": {"likes": {"$node": "vain"}}},
        {"id": "bereft", "components": {"likes": {"$node": "gone"}}},
        {"id": "fan", "components": {"likes": {"$node": "vain"}}}
    ]"#;
    let spawned = spawn_text(&mut World::new(), &file(nodes));
    let lost = spawned.warnings().iter().filter(|it| it.kind() == DiagnosticKind::NotKept);
    let lost: Vec<_> = lost.map(|it| (it.node(), it.component())).collect();
    assert_eq!(lost, ["vain", "bereft"].map(|id| (id.parse().ok(), Some("likes"))));
}

#[test]
fn one_to_one_relationships_trade_places_in_a_quickload() {
    #[derive(Component, SceneComponent)]
    #[relationship(relationship_target = RiddenBy)]
    struct Rides(Entity);

    #[derive(Component, SceneComponent)]
    #[relationship_target(relationship = Rides)]
    struct RiddenBy(Entity);

    let mut world = World::new();
    let [horse, mule] = ["horse", "mule"].map(|name| spawn(&mut world, name, ()));
    let knight = spawn(&mut world, "knight", Rides(horse));
    let squire = spawn(&mut world, "squire", Rides(mule));
    let saved = text(&mut world);
    insert(&mut world, knight, Rides(mule));
    insert(&mut world, squire, Rides(horse));
    for _ in 0..2 {
        assert_eq!(quickload(&mut world, &saved).warnings(), []);
        assert_eq!(text(&mut world), saved);
    }
}

#[test]
fn a_saved_entity_outlasts_the_newcomer_that_it_has_come_to_hang_from() {
    let mut world = World::new();
    let coin = spawn(&mut world, "coin", ());
    let saved = text(&mut world);
    let chest = spawn(&mut world, "chest", ());
    let glow = spawn(&mut world, "glow", (scenes::Transient, ChildOf(chest)));
    set_parent(&mut world, coin, glow);
    quickload(&mut world, &saved);
    assert_eq!((one(&mut world, "coin"), is_alive(&world, glow)), (coin, false));
    assert_eq!(text(&mut world), saved);
}

#[test]
fn an_edit_reports_the_relationship_that_goes_with_its_target() {
    let nodes =
        r#""nodes": [{"id": "idol"}, {"id": "fan", "components": {"likes": {"$node": "idol"}}}]"#;
    let mut world = world_of(&file(nodes));
    let ((), warnings) =
        scenes::edit(&mut world, |it| it.despawn("idol".parse().unwrap())).unwrap();
    let lost = Vec::from_iter(warnings.iter().map(|it| (it.kind(), it.node(), it.component())));
    assert_eq!(lost, [(DiagnosticKind::NotKept, "fan".parse().ok(), Some("likes"))]);
}

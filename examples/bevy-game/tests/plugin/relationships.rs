//! Relationships keep their sources, the order of those, and the other fields of their targets.

use bevy::ecs::relationship::Relationship;

use crate::support::*;

/// Gives a marked owner unmarked items, in an order that is neither that of spawning nor its reverse.
pub fn furnish<R: Relationship>(game: &mut Game) -> Entity {
    let owner = game.spawn(named("owner")).id();
    let items = ["axe", "bow", "cup"].map(|name| game.spawn(Name::new(name)).id());
    game.spawn((Name::new("string"), ChildOf(items[1])));
    [1, 2, 0].into_iter().for_each(|at| _ = game.entity_mut(items[at]).insert(R::from(owner)));
    owner
}

pub fn items<R: Relationship>(game: &mut Game) -> Vec<String> {
    let items = Vec::from_iter(game.the::<R::RelationshipTarget>("owner").iter());
    game.names(items)
}

fn check_order<R: Relationship>() {
    let mut game = Game::new();
    let owner = furnish::<R>(&mut game);
    let snapshot = scenes::capture_with(&mut game, marked(), &SaveOptions::new().snapshot(true));
    let (text, snapshot) = (game.text(), snapshot.unwrap().to_bytes().unwrap().0);
    for content in [text.as_bytes(), &snapshot] {
        let mut next = Game::new();
        next.load(content);
        assert_eq!(items::<R>(&mut next), ["bow", "cup", "axe"]);
        assert_eq!((next.all("string").len(), next.text()), (1, text.clone()));

        let bow = game.one("bow");
        game.despawn(bow);
        game.spawn((Name::new("new"), R::from(owner)));
        game.load(content);
        assert_eq!(items::<R>(&mut game), ["bow", "cup", "axe"]);
        assert_eq!(game.all("new"), []);
    }
}

#[derive(Component, SceneComponent)]
#[relationship(relationship_target = Bag)]
struct InBag(Entity);

#[derive(Component)]
#[relationship_target(relationship = InBag, linked_spawn)]
struct Bag(Vec<Entity>);

#[test]
fn an_owner_takes_its_items_along_in_their_order_with_no_codec_on_the_target() {
    check_order::<InBag>();
}

#[test]
fn the_order_of_the_file_needs_no_word_even_in_a_snapshot() {
    let mut game = Game::new();
    let owner = game.spawn(named("owner")).id();
    game.spawn((Name::new("axe"), InBag(owner), Guard::default()));
    game.spawn((Name::new("bow"), InBag(owner)));
    game.spawn((Name::new("cup"), InBag(owner), Guard::default()));
    assert!(!game.text().contains("four:order"));
    let mut next = Game::new();
    let copy = scenes::to_scene_with(&mut game, marked(), &SaveOptions::new()).unwrap();
    scenes::spawn(&mut next, copy).unwrap();
    assert_eq!(items::<InBag>(&mut next), ["axe", "bow", "cup"]);
}

#[derive(Component, Reflect)]
#[reflect(Component)]
#[relationship(relationship_target = Shelf)]
pub struct OnShelf(Entity);

#[derive(Component, Reflect)]
#[reflect(Component)]
#[relationship_target(relationship = OnShelf, linked_spawn)]
pub struct Shelf(Vec<Entity>);

#[test]
fn a_reflected_relationship_keeps_its_order() {
    check_order::<OnShelf>();
}

#[derive(Component, Reflect)]
#[reflect(Component)]
#[relationship(relationship_target = Chest)]
struct InChest(Entity);

#[derive(Component, Reflect)]
#[reflect(Component)]
#[relationship_target(relationship = InChest, linked_spawn)]
struct Chest {
    gold: u32,
    #[relationship]
    items: Vec<Entity>,
}

#[test]
fn a_reflected_target_keeps_its_other_fields() {
    check_order::<InChest>();
    let mut game = Game::new();
    let owner = furnish::<InChest>(&mut game);
    game.get_mut::<Chest>(owner).unwrap().gold = 7;
    game.spawn((named("empty"), Chest { gold: 2, items: Vec::new() }));
    let mut next = Game::new();
    next.load(game.bytes());
    assert_eq!((next.the::<Chest>("owner").gold, next.the::<Chest>("empty").gold), (7, 2));
}

#[derive(Component, SceneComponent)]
#[relationship(relationship_target = Purse)]
struct InPurse(Entity);

#[derive(Component)]
#[relationship_target(relationship = InPurse, linked_spawn)]
struct Purse {
    #[relationship]
    coins: Vec<Entity>,
    _is_open: bool,
}

#[test]
fn a_target_with_other_fields_and_no_codec_fails_the_save() {
    let mut game = Game::new();
    furnish::<InPurse>(&mut game);
    assert_has(&game.try_text().unwrap_err(), &["no codec claims `plugin::relationships::Purse`"]);
}

#[test]
fn a_transient_source_is_not_saved_and_stays_listed() {
    let mut game = Game::new();
    let owner = furnish::<OnShelf>(&mut game);
    game.spawn((Name::new("preview"), OnShelf(owner), Transient));
    let text = game.text();
    game.load(text);
    assert_eq!(items::<OnShelf>(&mut game), ["bow", "cup", "axe", "preview"]);
}

#[derive(Component, Reflect)]
#[reflect(Component)]
#[relationship(relationship_target = Squad)]
struct InSquad(Entity);

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
#[relationship_target(relationship = InSquad)]
struct Squad {
    medals: Vec<u8>,
    founders: Vec<Entity>,
    #[relationship]
    members: Vec<Entity>,
}

#[test]
fn a_targets_other_lists_are_not_taken_for_its_sources() {
    let mut game = Game::new();
    game.load(file(json!([
        {"id": "squad", "name": "squad", "components": {"squad": {}}},
        {"name": "recruit", "components": {"in-squad": {"$node": "squad"}}},
    ])));
    let (recruit, squad) = (game.one("recruit"), game.the::<Squad>("squad"));
    assert_eq!((&*squad.founders, &*squad.members), (&[][..], &[recruit][..]));
}

#[derive(Component, Reflect)]
#[reflect(Component)]
#[relationship(relationship_target = Guild)]
struct InGuild(Entity);

#[derive(Component, Reflect)]
#[reflect(Component)]
#[relationship_target(relationship = InGuild, linked_spawn)]
struct Guild {
    motto: String,
    #[relationship]
    #[reflect(ignore)]
    members: Vec<Entity>,
}

#[test]
fn a_target_whose_list_reflection_ignores_keeps_its_order_and_its_other_field() {
    check_order::<InGuild>();
    let mut game = Game::new();
    let owner = furnish::<InGuild>(&mut game);
    game.get_mut::<Guild>(owner).unwrap().motto = "Onward".into();
    let mut next = Game::new();
    next.load(game.bytes());
    assert_eq!(next.the::<Guild>("owner").motto, "Onward");
}

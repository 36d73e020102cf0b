//! An entity that a `serde` field hides from the derive.

use std::collections::{BTreeSet, HashMap};

use four_scene::{SceneComponent, hecs_0_11 as scenes};
use hecs::{Entity, World};
use serde::{Deserialize, Serialize};

type Alias = Entity;

#[derive(Serialize, Deserialize, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[serde(transparent)]
struct Target(Entity);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Aim {
    Point([f32; 2]),
    Foe(Entity),
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Slot {
    Index(u32),
    Item(Entity),
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "is")]
enum Order {
    Follow { leader: Target },
}

#[derive(Serialize, Deserialize)]
enum Goal {
    Idle(Box<u64>),
    Attack(Entity),
    Boxed(Box<Entity>),
    Aliased(Option<Alias>),
    Transparent(Target),
    Keys(HashMap<Target, u8>),
    Set(BTreeSet<Target>),
    Untagged(Aim),
    BesideANumber(Slot),
    Tagged(Order),
}

#[derive(SceneComponent)]
struct HiddenGoal {
    #[scene(serde)]
    goal: Goal,
}

#[test]
fn it_is_refused_wherever_it_is() {
    let mut world = World::new();
    let (foe, other) = (world.spawn(()), world.spawn(()));
    let hunter = world.spawn((HiddenGoal { goal: Goal::Idle(Box::new(foe.to_bits().get())) },));
    assert!(scenes::to_scene(&mut world).is_ok(), "a number is not an entity");
    for goal in [
        Goal::Attack(foe),
        Goal::Boxed(Box::new(foe)),
        Goal::Aliased(Some(Entity::DANGLING)),
        Goal::Transparent(Target(foe)),
        Goal::Keys([(Target(foe), 1), (Target(other), 2)].into()),
        Goal::Set([Target(foe), Target(other)].into()),
        Goal::Untagged(Aim::Foe(foe)),
        Goal::BesideANumber(Slot::Item(foe)),
        Goal::Tagged(Order::Follow { leader: Target(other) }),
    ] {
        world.insert_one(hunter, HiddenGoal { goal }).unwrap();
        let error = scenes::to_scene(&mut world).unwrap_err();
        assert_eq!(error.diagnostics()[0].field(), Some("goal"));
        assert!(error.to_string().contains("as the number of an entity"), "{error}");
    }
}

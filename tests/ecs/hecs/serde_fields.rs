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
fn another_engines_handle_is_refused_too() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    struct Actor {
        bits: u64,
    }

    impl four_scene::world::HostEntity for Actor {
        fn to_bits(self) -> u64 {
            self.bits
        }

        fn from_bits(bits: u64) -> Option<Self> {
            Some(Self { bits })
        }
    }

    four_scene::entity_field!(Actor);

    #[derive(SceneComponent)]
    struct Cast(#[scene(serde)] Option<Box<Actor>>);

    let mut world = World::new();
    let stage = world.spawn((Cast(None),));
    assert!(scenes::capture(&mut world).is_ok());
    world.get::<&mut Cast>(stage).unwrap().0 = Some(Actor { bits: 7 }.into());
    let error = scenes::capture(&mut world).unwrap_err().to_string();
    assert!(error.contains("Actor>` as the number of an entity"), "{error}");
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

/// Untagged enums that mix entities with numbers, and have the listed traits.
macro_rules! among_numbers {
    ($test:ident, $holder:ident: $($traits:ident),*) => {
        #[test]
        fn $test() {
            #[derive(Serialize, Deserialize, $($traits),*)]
            #[serde(untagged)]
            enum Either<A, B> {
                First(A),
                Second(B),
            }
            #[derive(Serialize, Deserialize, $($traits),*)]
            #[serde(tag = "is")]
            enum Mixed {
                BeforeU64 { all: Vec<Either<Entity, u64>> },
                BeforeFloat { one: Either<Entity, f64> },
                AfterU32 { one: Either<u32, Entity> },
                AfterU64 { one: Either<u64, Entity> },
            }
            #[derive(SceneComponent)]
            struct $holder {
                #[scene(serde)]
                it: Mixed,
            }
            use Either::{First, Second};
            let mut world = World::new();
            let (live, dead) = (world.spawn(()), world.spawn(()));
            world.despawn(dead).unwrap();
            let all = vec![Second(3_000_000_000), Second(4_000_000_000)];
            let hunter = world.spawn(($holder { it: Mixed::BeforeU64 { all } },));
            assert!(scenes::to_scene(&mut world).is_ok(), "a number is not an entity");
            let hiding = |foe| {
                [
                    Mixed::BeforeU64 { all: vec![Second(3_000_000_000), First(foe)] },
                    Mixed::BeforeFloat { one: First(foe) },
                    Mixed::AfterU32 { one: Second(foe) },
                ]
            };
            let last = [Mixed::AfterU64 { one: Second(live) }];
            for it in hiding(live).into_iter().chain(hiding(dead)).chain(last) {
                world.insert_one(hunter, $holder { it }).unwrap();
                let error = scenes::to_scene(&mut world).unwrap_err();
                assert_eq!(error.diagnostics()[0].field(), Some("it"));
                assert!(error.to_string().contains("as the number of an entity"), "{error}");
            }
        }
    };
}

among_numbers!(it_is_refused_among_numbers_alive_or_dead, Sights:);
among_numbers!(so_it_is_in_a_type_that_can_be_compared, ComparableSights: Debug, PartialEq);

#[test]
fn debug_tells_a_large_number_from_an_entity() {
    #[derive(Serialize, Deserialize, Debug)]
    #[serde(untagged)]
    enum Count {
        Small(u32),
        Large(u64),
    }
    #[derive(SceneComponent)]
    struct Tally(#[scene(serde)] Count);
    let mut world = World::new();
    let bits = world.spawn(()).to_bits().get();
    world.spawn((Tally(Count::Large(bits)),));
    assert!(scenes::to_scene(&mut world).unwrap().to_json().unwrap().contains(&bits.to_string()));
}

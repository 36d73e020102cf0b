//! Random steps. Each picks its targets by number, so it stays valid when others are shrunk away.

use proptest::prelude::*;

use crate::model::faults::{Culprit, Fault};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    Spawn,
    Despawn,
    Reparent,
    /// Moves a member out of its instance.
    Leave,
    /// Moves a member that has left back into its instance.
    Return,
    MoveBefore,
    Insert,
    Remove,
    Set,
    Refer,
    Heat,
    Instantiate,
    Load,
    Unload,
    Unpack,
    Pin,
    Revert,
    Duplicate,
    Append,
    Patch,
    Mark,
    Undo,
    Reload,
    Snapshot,
    Bump,
}

/// Each operation, with how often it comes up. A patch can carry any that comes before `Duplicate`.
pub const OPERATIONS: [(Operation, usize); 25] = [
    (Operation::Spawn, 4),
    (Operation::Despawn, 3),
    (Operation::Reparent, 4),
    (Operation::Leave, 4),
    (Operation::Return, 4),
    (Operation::MoveBefore, 2),
    (Operation::Insert, 3),
    (Operation::Remove, 3),
    (Operation::Set, 6),
    (Operation::Refer, 4),
    (Operation::Heat, 3),
    (Operation::Instantiate, 4),
    (Operation::Load, 8),
    (Operation::Unload, 5),
    (Operation::Unpack, 2),
    (Operation::Pin, 3),
    (Operation::Revert, 5),
    (Operation::Duplicate, 3),
    (Operation::Append, 2),
    (Operation::Patch, 4),
    (Operation::Mark, 2),
    (Operation::Undo, 5),
    (Operation::Reload, 6),
    (Operation::Snapshot, 3),
    (Operation::Bump, 2),
];

#[derive(Clone, Debug)]
pub struct Step {
    pub operation: Operation,
    pub picks: [u8; 8],
    pub fault: Option<Fault>,
    /// Whether a world is saved afterwards. That gives out ids, and could hide a fault.
    pub saves: bool,
}

pub fn sequences() -> impl Strategy<Value = Vec<Step>> {
    let with_saves = |share| prop::collection::vec(step(share), 1..40);
    prop_oneof![with_saves(0.02), with_saves(0.5)]
}

fn step(share_of_saves: f64) -> impl Strategy<Value = Step> {
    let weighted = OPERATIONS.iter().flat_map(|&(operation, weight)| vec![operation; weight]);
    let operation = prop::sample::select(weighted.collect::<Vec<_>>()).no_shrink();
    let picks = any::<[u8; 8]>().no_shrink();
    let fault = prop::option::weighted(0.3, fault().no_shrink());
    (operation, picks, fault, prop::bool::weighted(share_of_saves)).prop_map(
        |(operation, picks, fault, saves)| {
            // The other culprits would never be called.
            let only_encodes = matches!(
                operation,
                Operation::Duplicate
                    | Operation::Append
                    | Operation::Mark
                    | Operation::Unload
                    | Operation::Pin
            );
            let fault = fault.map(|it| {
                if only_encodes { Fault { culprit: Culprit::Validator, ..it } } else { it }
            });
            Step { operation, picks, fault, saves }
        },
    )
}

fn fault() -> impl Strategy<Value = Fault> {
    let after_calls = prop_oneof![3 => Just(0), 1 => 1..8_u32];
    (prop::sample::select(&Culprit::ALL), after_calls, any::<bool>())
        .prop_map(|(culprit, after_calls, panics)| Fault { culprit, after_calls, panics })
}

//! Moving a node.

use super::{Step, Transaction};
use crate::base::error::Result;
use crate::base::id::Slot;
use crate::graph::{Graph, Storage};

/// Moves a node under `parent`: before the sibling `next`, or else last.
pub(crate) fn relocate(
    graph: &Graph<impl Storage>,
    slot: Slot,
    parent: Slot,
    next: Option<Slot>,
) -> Result<Transaction> {
    if graph.tree.is_within(parent, slot) {
        return Err(graph.refuse(slot, "cannot be moved under itself"));
    } else if next == Some(slot) {
        return Ok(Transaction::default());
    }
    let mut transaction = Transaction::from(Step::Move { slot, parent, next });
    // A member that leaves has to outlive its instance, and so do the assets that it names.
    if !graph.ledger.sections.rigs.assets().is_empty()
        && graph.owner(slot).is_some_and(|claim| !graph.is_inside(parent, claim.instance))
    {
        let assets = graph.assets_from_above(slot);
        if !assets.is_empty() {
            transaction.push(Step::OwnAssets(assets));
        }
    }
    Ok(transaction)
}

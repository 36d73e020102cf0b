//! Making prefabs of nodes, giving instances other prefabs, and copying nodes out of a scene.
//!
//! Each edit is made to the scene's document, and reaches the scene as one patch. So it happens whole or
//! not at all, and a recording can undo it.

mod clipboard;
mod make;
mod relink;
mod selection;

pub(crate) use clipboard::{note_folder, take_in_folder};
pub(crate) use make::{confine_rigs, dissolve, replace_with_instance};
pub(crate) use relink::relink;
pub(crate) use selection::Selection;

use super::instances::{settled, with_edits};
use super::{Step, Transaction};
use crate::base::error::Result;
use crate::base::sources::Home;
use crate::graph::{Graph, Storage};

/// Where the scene lies, once the program has named `source`.
pub(crate) fn home_with(graph: &Graph, source: &str) -> Home {
    let mut home = settled(&graph.ledger.home).into_owned();
    if home.needs_choosing(source) {
        home.choose(source, graph.sources().into_iter().map(|(source, _)| source));
    }
    home
}

/// Pins the edits of every instance that has members from `source`, so that a change of that prefab
/// does not take their place.
pub(crate) fn pin_users(graph: &Graph, source: &str) -> Result<Transaction> {
    let mut transaction = Transaction::default();
    for (slot, instance) in graph.instances() {
        let mut sources = instance.expansion().into_iter().flat_map(|it| &it.template.sources);
        if sources.any(|it| graph.ledger.home.is_same_file(it, source)) {
            let pinned = with_edits(graph, slot, instance, &mut Transaction::default())?;
            transaction.push(Step::SetInstance(graph.tree.node(slot).id, Some(pinned)));
        }
    }
    Ok(transaction)
}

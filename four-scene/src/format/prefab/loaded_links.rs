//! Taking the links of a file that has just been read into its ledger.

use super::Updater;
use crate::base::error::{DiagnosticKind, Place, suggestion};
use crate::base::id::Slot;
use crate::codec::wire::Problem;
use crate::format::{Loader, Site};
use crate::graph::Storage;
use crate::ledger::Instance;
use crate::model::node::{INSTANCE, OVERRIDABLE_KEYS};

impl Loader<'_> {
    /// Makes each node that has a link a placeholder, and returns their slots. From here on links are
    /// not JSON.
    pub fn take_links(&mut self) -> Vec<Slot> {
        let tree = &self.graph.tree;
        let has_link = |slot: &Slot| tree.node(*slot).written_link().is_some();
        let mut slots = Vec::from_iter(tree.slots_with_details().filter(has_link));
        self.graph.ledger.reserve(slots.len(), 0);
        slots.retain(|&slot| {
            let node = self.graph.tree.node_mut(slot);
            match (Instance::take_from(node).expect("it has a link"), node.id) {
                (Ok(instance), id) => {
                    self.graph.ledger.set_instance(id, instance);
                    self.check_link(slot);
                    true
                }
                (Err(problem), _) => {
                    self.findings.error(Site::node(slot), problem);
                    false
                }
            }
        });
        slots
    }

    /// Updates a prefab's link once, so that what an outer file says of a placeholder can go on top.
    pub fn update_link(&mut self, slot: Slot) {
        let (id, ledger) = (self.graph.tree.node(slot).id, &mut self.graph.ledger);
        let Some(mut link) = ledger.link(id).filter(|it| !it.overrides.is_empty()).cloned() else {
            return;
        };
        for warning in Updater::of(self.rules).link(&mut link) {
            self.findings.warning(Site::node(slot), warning);
        }
        ledger.set_instance(id, Instance::placeholder(link));
    }

    /// Warns of the keys in a link that this build does not know.
    pub(super) fn check_link(&mut self, slot: Slot) {
        let Some(link) = self.graph.ledger.link(self.graph.tree.node(slot).id) else { return };
        let mut warn = |path: &[&str], key: &str, known: &[&str]| {
            let message = format!(
                "unknown field{}; it is kept as it is",
                suggestion(key, known.iter().copied())
            );
            let path =
                Vec::from_iter([&[INSTANCE], path, &[key]].concat().into_iter().map(Place::Key));
            let problem = Problem::new(DiagnosticKind::UnknownData, message).about_key();
            self.findings.warning(Site::node(slot), problem.within(&path));
        };
        link.unknown_keys
            .iter()
            .for_each(|(key, _)| warn(&[], key, &["lazy", "overrides", "children"]));
        for (member, edits) in &link.overrides {
            for (key, _) in
                edits.keys.iter().filter(|(key, _)| !OVERRIDABLE_KEYS.contains(&key.as_str()))
            {
                let known =
                    [&OVERRIDABLE_KEYS[..], &[INSTANCE, "removed", "children", "components"]];
                warn(&["overrides", member], key, &known.concat());
            }
        }
    }
}

//! The end of every load: the checks that need the whole file, and then its state.

use foldhash::HashSet;

use super::loader::{TOP_LEVEL_KEYS, unknown_key};
use super::sections::SCHEMA;
use super::state::STATE;
use super::text::comments::note_renames;
use super::{Loaded, Loader, Site};
use crate::base::budget::{Budget, entry_of};
use crate::base::error::{Error, Result};
use crate::base::id::{NodeId, Slot};
use crate::graph::{Reference, Storage, Typed};
use crate::model::node::{INSTANCE, Node};
use crate::model::save_version_in;

/// Noting the target of a dangling reference, which the scene then reserves.
const DANGLING_COST: u64 = 2 * entry_of::<NodeId>();

/// A file that has been read. Its instances have no members yet.
pub(crate) struct Unfinished<'r, 't> {
    pub loader: Loader<'r>,
    /// The file, if the slots follow its nodes.
    text: Option<&'t str>,
}

impl Unfinished<'_, '_> {
    /// Checks the references, restores a snapshot's state, and reports all that was found.
    pub fn finish(self) -> Result<Loaded> {
        let Self { mut loader, text } = self;
        // References to a node that could not be read would only add noise.
        if !loader.findings.has_errors() || loader.rules.is_strict {
            loader.check_references();
            loader.restore_state(text);
        }
        if loader.rules.is_prefab {
            loader.graph.ledger.sections.held_state.former_payloads = loader.former_payloads;
        }
        loader.rules.budget.check()?;
        let warnings = loader.findings.finish(&loader.graph, text)?;
        Ok(Loaded { graph: loader.graph, warnings })
    }
}

impl<'r> Loader<'r> {
    /// Checks what only the whole file can show.
    pub fn end<'t>(mut self, text: Option<&'t str>) -> Result<Unfinished<'r, 't>> {
        self.rules.budget.check()?;
        // A prefab's members and its overrides have their keys rewritten along with their links.
        self.rules.key_paths = None;
        // Members are compared with their prefab, and need all of their components for that.
        self.rules.skims_unknown = false;
        self.graph
            .ledger
            .sections
            .save_version
            .get_or_insert(save_version_in(self.graph.ledger.sections.meta.as_ref()).unwrap_or(1));
        self.graph.order_sections();
        self.rules
            .types
            .inspect(|types| note_renames(&mut self.graph.ledger.sections.comments, types));
        for (key, _) in self
            .graph
            .ledger
            .sections
            .others
            .iter()
            .filter(|(key, _)| key != SCHEMA && key != STATE)
        {
            let known = [&TOP_LEVEL_KEYS[..], &super::rigs::SECTIONS].concat();
            self.findings.warning(Site::default(), unknown_key("section", key, &known));
        }
        for slot in self.graph.tree.slots_with_details().collect::<Vec<_>>() {
            self.check_details(slot);
        }
        Ok(Unfinished { loader: self, text })
    }

    /// Gives up after an error that has been noted, and reports the earlier ones with it.
    pub fn abandon<T>(self, text: &str) -> Result<T> {
        Err(self.findings.into_error(&self.graph, Some(text)))
    }

    fn check_details(&mut self, slot: Slot) {
        let node = self.graph.tree.node(slot);
        for (key, _) in node.details().unknown_keys.iter().filter(|(key, _)| key != INSTANCE) {
            self.findings.warning(Site::node(slot), unknown_key("node key", key, &Node::KEYS));
        }
        self.settle_kept_names(slot);
    }

    fn check_references(&mut self) {
        let is_missing = |id| self.graph.tree.slot(id).is_none();
        let typed = match self.codec.decoding.references.iter().any(|&id| is_missing(id)) {
            true => Typed::Search,
            false => Typed::AreSound,
        };
        let (mut targets, budget) = (HashSet::default(), self.rules.budget);
        let note = &mut |reference: Reference| {
            if budget.charge_content(DANGLING_COST).is_ok() {
                targets.insert(reference.target);
                self.findings.dangling(reference, "not in the file");
            }
        };
        self.graph.visit_dangling(typed, &mut self.codec.encoder, |_| true, is_missing, note);
        self.graph.ledger.reserved.extend(targets);
    }
}

/// Fails if reading or expanding prefabs has run the budget out.
pub(crate) fn check_after_prefabs(budget: &Budget) -> Result<()> {
    budget.check().map_err(|refusal| with_prefabs_expanded(refusal.into()))
}

/// Says that it is a scene's prefabs that take it beyond a limit.
pub(crate) fn with_prefabs_expanded(error: Error) -> Error {
    let reason = error.first_message();
    Error::new(error.kind(), format!("with its prefabs expanded, {reason}"))
}

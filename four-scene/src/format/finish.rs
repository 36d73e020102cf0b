//! The end of every load: the checks that need the whole file, and then its prefabs and its state.

use foldhash::HashSet;

use super::loader::{TOP_LEVEL_KEYS, unknown_key};
use super::sections::SCHEMA;
use super::state::STATE;
use super::{Loaded, Loader, Site};
use crate::budget::{Budget, entry_of};
use crate::error::{Error, Result};
use crate::host::{INSTANCE, Node, Reference, Typed, save_version_in};
use crate::id::{NodeId, Slot};

/// Noting the target of a dangling reference, which the scene then reserves.
const DANGLING_COST: u64 = 2 * entry_of::<NodeId>();

impl Loader<'_> {
    /// Checks what only the whole file can show. `text` is the file, if the slots follow its nodes.
    pub fn finish(mut self, text: Option<&str>) -> Result<Loaded> {
        self.rules.budget.check()?;
        // A prefab's members and its overrides have their keys rewritten along with their links.
        self.rules.mesh_sources = None;
        self.host
            .sections
            .save_version
            .get_or_insert(save_version_in(self.host.sections.meta.as_ref()).unwrap_or(1));
        self.host.order_sections();
        for (key, _) in
            self.host.sections.others.iter().filter(|(key, _)| key != SCHEMA && key != STATE)
        {
            let known = [&TOP_LEVEL_KEYS[..], &super::rigs::SECTIONS].concat();
            self.findings.warning(Site::default(), unknown_key("section", key, &known));
        }
        for slot in self.host.tree.slots_with_extra().collect::<Vec<_>>() {
            self.check_extra(slot);
        }
        // A tree with errors may have a cycle.
        if let Some(prefabs) = self.rules.prefabs.filter(|_| !self.findings.has_errors()) {
            prefabs.expand(&mut self);
            check_after_prefabs(self.rules.budget)?;
        }
        // References to a node that could not be read would only add noise.
        if !self.findings.has_errors() || self.rules.is_strict {
            self.check_references();
            self.restore_state(text);
        }
        self.rules.budget.check()?;
        let warnings = self.findings.finish(&self.host, text)?;
        Ok(Loaded { host: self.host, warnings })
    }

    /// Gives up after an error that has been noted, and reports the earlier ones with it.
    pub fn abandon(self, text: &str) -> Result<Loaded> {
        Err(self.findings.into_error(&self.host, Some(text)))
    }

    fn check_extra(&mut self, slot: Slot) {
        let node = self.host.tree.node(slot);
        for (key, _) in node.extra().unknown_keys.iter().filter(|(key, _)| key != INSTANCE) {
            self.findings.warning(Site::node(slot), unknown_key("node key", key, &Node::KEYS));
        }
        self.settle_kept_names(slot);
    }

    fn check_references(&mut self) {
        let is_missing = |id| self.host.tree.slot(id).is_none();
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
        self.host.visit_dangling(typed, &mut self.codec.encoder, |_| true, is_missing, note);
        self.host.tree.reserved.extend(targets);
    }
}

/// Fails if reading or expanding prefabs has run the budget out.
pub(crate) fn check_after_prefabs(budget: &Budget) -> Result<()> {
    budget.check().map_err(|refusal| with_prefabs_expanded(refusal.into()))
}

/// Says that it is a scene's prefabs that take it beyond a limit.
pub(crate) fn with_prefabs_expanded(error: Error) -> Error {
    let reason = error.diagnostics()[0].message();
    Error::new(error.kind(), format!("with its prefabs expanded, {reason}"))
}

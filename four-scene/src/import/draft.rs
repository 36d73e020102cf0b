//! The host that an importer is building, and what it has to say.

use super::source::Source;
use crate::error::{DiagnosticKind, Result};
use crate::format::{Findings, LoadRules, Loaded, Loader, Site};
use crate::host::{Host, Node};
use crate::id::Slot;
use crate::json::Json;
use crate::limits::Limits;
use crate::wire::Problem;

pub(super) struct Draft {
    pub host: Host,
    pub findings: Findings,
    pub limits: Limits,
    pub expanded: u64,
    /// The values that a repeated key has replaced, until they join the document's extras.
    pub replaced: Vec<Json>,
}

impl Draft {
    pub fn new(source: &Source<'_>, rules: LoadRules<'_>) -> Self {
        let mut host = Host::default();
        host.sections.had_comments = source.has_comments;
        let mut findings = Findings::new(rules.is_strict);
        for repeated in &source.repeated_keys {
            let message = format!("{}; its last value is used", repeated.message());
            let problem = Problem::new(DiagnosticKind::Structure, message);
            findings.warning(Site::default().at(repeated.offset), problem);
        }
        Self { host, findings, limits: rules.limits, expanded: 0, replaced: source.replaced() }
    }

    /// Adds a last child. If another node has its id, the caller must report that.
    pub fn add_node(&mut self, node: Node, parent: Slot) -> Result<Slot> {
        let tree = &mut self.host.tree;
        self.limits.check_nodes(tree.slot_count())?;
        if tree.slot(node.id).is_none() {
            return Ok(tree.add(node, parent));
        }
        // It is read all the same, to find what else is wrong.
        let slot = tree.push_loose(node);
        tree.attach(slot, parent, None);
        Ok(slot)
    }

    pub fn finish(self, text: &str, rules: LoadRules<'_>) -> Result<Loaded> {
        Loader::of_untyped_with(self.host, rules, self.findings)?.finish(Some(text))
    }
}

//! The graph that an importer is building, and what it has to say.

use super::cost::Spending;
use super::source::Source;
use crate::base::budget::small_string;
use crate::base::error::{DiagnosticKind, Result};
use crate::base::id::Slot;
use crate::base::limits::Limits;
use crate::codec::json::Json;
use crate::codec::wire::Problem;
use crate::format::{Findings, Loader, Site, Unfinished};
use crate::graph::{Graph, Storage};
use crate::import::Rules;
use crate::model::comments::Comments;
use crate::model::node::{NODE_COST, Node};

pub(super) struct Draft {
    pub graph: Graph,
    pub findings: Findings,
    pub limits: Limits,
    pub spending: Spending,
    /// The values that a repeated key has replaced, until they join the document's extras.
    pub replaced: Vec<Json>,
}

impl Draft {
    pub fn new(source: &Source<'_>, rules: Rules<'_>) -> Self {
        let mut graph = Graph::default();
        graph.ledger.sections.comments =
            Comments { has_foreign: source.has_comments, ..Comments::default() }.into();
        let mut findings = Findings::new(rules.is_strict);
        for repeated in &source.repeated_keys {
            let message = format!("{}; its last value is used", repeated.message());
            let problem = Problem::new(DiagnosticKind::Structure, message);
            findings.warning(Site::default().at(repeated.offset), problem);
        }
        let spending = Spending::new(rules.budget.clone(), source.top().document_size());
        Self { graph, findings, limits: rules.limits, spending, replaced: source.replaced() }
    }

    /// Adds a last child. If another node has its id, the caller must report that.
    pub fn add_node(&mut self, node: Node, parent: Slot) -> Result<Slot> {
        let tree = &mut self.graph.tree;
        self.limits.check_nodes(tree.slot_count())?;
        self.spending.budget.charge_content(NODE_COST + small_string(node.name.len()))?;
        if tree.slot(node.id).is_none() {
            return Ok(tree.add(node, parent));
        }
        // It is read all the same, to find what else is wrong.
        let slot = tree.push_loose(node);
        tree.attach(slot, parent, None);
        Ok(slot)
    }

    /// `translated` is what the importer has returned.
    pub fn finish<'r, 't>(
        mut self,
        translated: Result<()>,
        text: &'t str,
        rules: Rules<'r>,
    ) -> Result<Unfinished<'r, 't>> {
        if self.spending.is_refusal_placed {
            return Err(self.findings.into_error(&self.graph, Some(text)));
        }
        translated?;
        self.spending.release();
        Loader::of_untyped_with(self.graph, rules.load, self.findings)?.end(Some(text))
    }
}

//! A part of the document that a scene would save, made at the cost of that part.
//!
//! Patches are applied to an excerpt, and recordings compare two. So the code for documents decides
//! what fits and what has changed, for running scenes too.

mod nodes;
mod sections;
mod selection;

pub(super) use sections::SectionParts;
pub(super) use selection::{Need, Selection};

use crate::base::error::Result;
use crate::format::Registry;
use crate::graph::{Document, Graph};

impl Selection {
    /// The selection has to be [closed](Self::close) over `graph`.
    pub fn excerpt(&self, graph: &Graph, registry: &Registry) -> Result<Document> {
        let mut excerpt = Graph::default();
        excerpt.ledger.limits = graph.ledger.limits;
        excerpt.ledger.home.clone_from(&graph.ledger.home);
        excerpt.ledger.home.trail = None;
        nodes::copy(self, graph, registry, &mut excerpt)?;
        self.sections.copy(graph, registry.save_version(), &mut excerpt.ledger)?;
        Ok(Document { graph: excerpt, warnings: Vec::new() })
    }
}

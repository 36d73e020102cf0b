//! Expanding a document's instances with no types, as far as they go, for `tree` to show.

use std::collections::BTreeSet;

use super::input::Input;
use crate::base::error::Diagnostic;
use crate::format::{LoadOptions, Reading};
use crate::graph::Graph;
use crate::io::{Library, Purpose};
use crate::ledger::Templates;

/// Gives the eager instances in `graph` their members, and returns what kept any from it.
///
/// Every instance keeps its link, also within a prefab. The result is not fit to be saved.
pub(super) fn expand(graph: &mut Graph, input: &Input, options: &LoadOptions) -> Vec<Diagnostic> {
    let home = input.shown_home(options);
    let reading = &Reading { budget: input.budget.clone(), ..Reading::new(options, &home) };
    let none = Templates::default();
    let mut library = Library::new(reading, &none, Purpose::Outline);
    // Reading these first keeps their problems from being hidden by one of the file's own.
    let eager = graph.sources().into_iter().filter(|&(_, is_lazy)| !is_lazy);
    let sources: BTreeSet<_> = eager.map(|(source, _)| source).collect();
    let mut problems: Vec<_> =
        sources.into_iter().flat_map(|source| library.read(source).unwrap_or_default()).collect();
    let outline = crate::io::load::outline(std::mem::take(graph), reading, &mut library);
    *graph = outline.graph;
    problems.extend(outline.warnings);
    Diagnostic::name_file(&mut problems, &input.name);
    problems
}

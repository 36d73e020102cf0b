//! Reporting the links that a save writes, and that the next load would refuse to follow.

use foldhash::HashSet;

use crate::base::error::{DiagnosticKind, Place, quote};
use crate::base::id::Slot;
use crate::base::sources::{Home, Need, resolve};
use crate::codec::wire::Problem;
use crate::graph::{Graph, Storage};
use crate::model::link::AnyLink;
use crate::model::node::INSTANCE;

/// For each source that is out of reach from `next`, the first of `instances` that leads to it.
pub(crate) fn out_of_reach(
    graph: &Graph,
    instances: impl Iterator<Item = Slot>,
    next: &Home,
) -> Vec<(Slot, Problem)> {
    let (home, mut found) = (graph.ledger.home.or_in(next.folder.as_deref()), Vec::new());
    let (mut written, mut checked) = (HashSet::default(), HashSet::default());
    for slot in instances {
        let sources = graph.link(graph.tree.node(slot).id).into_iter().flat_map(AnyLink::sources);
        for (source, _) in sources.filter(|&(source, _)| written.insert(source)) {
            let source = resolve("", source);
            let template = graph.ledger.templates().get(&source);
            let mut within =
                Vec::from_iter(template.iter().flat_map(|it| it.sources.iter().cloned()));
            within.sort_unstable();
            for source in [source].into_iter().chain(within).filter(|it| checked.insert(it.clone()))
            {
                if let Some(Err(reason)) =
                    home.file(&source).map(|it| next.check(&it, Need::Prefab))
                {
                    let message = format!(
                        "loading the saved file will not read the prefab {}: {reason}",
                        quote(&source)
                    );
                    let problem = Problem::new(DiagnosticKind::Io, message);
                    found.push((
                        slot,
                        problem.within(&[Place::Key(INSTANCE), Place::Key("source")]),
                    ));
                }
            }
        }
    }
    found
}

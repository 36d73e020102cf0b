//! Reporting the links that a save writes, and that the next load would refuse to follow.

use foldhash::HashSet;

use crate::error::{DiagnosticKind, Place, quote};
use crate::host::{Host, INSTANCE};
use crate::id::Slot;
use crate::prefab::sources_in;
use crate::sources::{Home, Need, resolve};
use crate::wire::Problem;

/// For each source that is out of reach from `next`, the first of `instances` that leads to it.
pub(crate) fn out_of_reach(
    host: &Host,
    instances: impl Iterator<Item = Slot>,
    next: &Home,
) -> Vec<(Slot, Problem)> {
    let (home, mut found) = (host.prefabs.home.or_in(next.folder.as_deref()), Vec::new());
    let (mut written, mut checked) = (HashSet::default(), HashSet::default());
    for slot in instances {
        let sources = sources_in(Vec::from_iter(host.tree.node(slot).link()));
        for (source, _) in sources.into_iter().filter(|&(source, _)| written.insert(source)) {
            let source = resolve("", source);
            let template = host.prefabs.templates.get(&source);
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

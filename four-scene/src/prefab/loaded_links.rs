//! Checking and updating the links of a file that has just been read.

use super::Link;
use super::update::Updater;
use crate::error::{DiagnosticKind, Place, suggestion};
use crate::format::{Loader, Site};
use crate::host::INSTANCE;
use crate::id::Slot;
use crate::wire::Problem;

/// Updates a prefab's links once, so that what an outer file says of a placeholder can go on top.
pub(super) fn update_links(loader: &mut Loader<'_>) {
    for slot in loader.host.tree.slots_with_extra().collect::<Vec<_>>() {
        let node = loader.host.tree.node_mut(slot);
        let Some(link) = node.link() else { continue };
        let (link, warnings) = Updater::of(loader.rules).updated(link);
        node.set_other_key(INSTANCE, Some(link));
        warnings.into_iter().for_each(|warning| loader.findings.warning(Site::node(slot), warning));
    }
}

fn unknown_keys(link: &Link) -> impl Iterator<Item = Problem> {
    let unknown = |hint: String, path: &[&str]| {
        let message = format!("unknown field{hint}; it is kept as it is");
        let path = Vec::from_iter(path.iter().copied().map(Place::Key));
        Problem::new(DiagnosticKind::UnknownData, message).about_key().within(&path)
    };
    let own = link
        .unknown_keys()
        .map(move |key| unknown(suggestion(key, ["lazy", "overrides", "children"]), &[key]));
    own.chain(link.unknown_override_keys().map(move |(member, key)| {
        let known = super::OVERRIDABLE_KEYS.into_iter().chain([
            INSTANCE,
            "removed",
            "children",
            "components",
        ]);
        unknown(suggestion(key, known), &["overrides", member, key])
    }))
}

/// Checks the links of these nodes, and returns those that are not lazy.
pub(super) fn eager_links(loader: &mut Loader<'_>, slots: Vec<Slot>) -> Vec<(Slot, Link)> {
    let mut eager = Vec::new();
    for slot in slots {
        match loader.host.tree.node(slot).link().map(Link::parse) {
            Some(Ok(link)) => {
                for problem in unknown_keys(&link) {
                    loader
                        .findings
                        .warning(Site::node(slot), problem.within(&[Place::Key(INSTANCE)]));
                }
                eager.extend((!link.is_lazy).then_some((slot, link)));
            }
            Some(Err(problem)) => {
                loader.findings.error(Site::node(slot), problem.within(&[Place::Key(INSTANCE)]))
            }
            None => {}
        }
    }
    eager
}

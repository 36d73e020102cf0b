//! The types and the context that a host adds to the options of a call.

use super::Host;
use crate::base::error::{DiagnosticKind, Result};
use crate::base::id::Slot;
use crate::codec::component::{NameUse, split_key};
use crate::format::{Findings, LoadOptions, Registry, Site};
use crate::graph::Storage;
use crate::hosts::scene::Scene;

/// `options`, with the types and the context of a world. Read a [`Scene`], a [`Prefab`](super::Prefab) or
/// a [`Reloader`](crate::Reloader) with these, and it knows the types that only the engine describes.
///
/// # Errors
///
/// If two of those types claim one name.
pub fn load_options<H: Host>(world: &H, options: &LoadOptions) -> Result<LoadOptions> {
    let (registry, context) = (registry(world, &options.registry)?, options.context.clone());
    Ok(LoadOptions { registry, context: world.context(context), ..options.clone() })
}

/// The one that the program has chosen, or else the host's of today.
pub(super) fn registry(host: &impl Host, given: &Option<Registry>) -> Result<Option<Registry>> {
    match given.as_ref().filter(|given| !given.is_a_hosts) {
        Some(chosen) => Ok(Some(chosen.clone())),
        None => Ok(host.registry()?.map(Registry::into_a_hosts)),
    }
}

/// Decodes what a scene has only kept, because it was read without the host's types.
pub(super) fn revive(host: &impl Host, scene: &mut Scene) -> Result<()> {
    let Scene { graph, options, warnings, .. } = scene;
    let Some(registry) =
        options.registry.is_none().then(|| registry(host, &None)).transpose()?.flatten()
    else {
        return Ok(());
    };
    let built = |name: &str| match registry.types.get(name)? {
        NameUse::Type(info) => Some(info).filter(|info| !info.is_derived()),
        NameUse::Retired => None,
    };
    let (mut codec, mut findings) = (graph.ledger.codec(), Findings::new(options.is_strict));
    let mut slots = Vec::from_iter(graph.tree.slots_with_details().chain([Slot::SCENE]));
    slots.sort_unstable();
    slots.dedup();
    for slot in slots {
        let payloads = graph.tree.node(slot).details().payloads.clone();
        for (name, payload) in payloads.iter() {
            let is_due = registry.types.outranking(name, &payloads).is_none();
            let Some(info) = built(name).filter(|it| is_due && payload.version <= it.version())
            else {
                continue;
            };
            let (column, site) =
                (graph.tree.columns.get_or_add(info), || Site::component(slot, name));
            match column.decode_payload(slot, payload, &mut codec, &mut graph.ledger.labels) {
                Ok(problems) => {
                    problems.into_iter().for_each(|it| findings.warning(site(), it));
                    graph.tree.node_mut(slot).remove_payload(name);
                }
                Err(problems) if options.keeps_invalid => {
                    problems.into_iter().for_each(|it| findings.warning(site(), it));
                }
                Err(problems) => problems.into_iter().for_each(|it| findings.error(site(), it)),
            }
        }
    }
    warnings.retain(|warning| {
        let name = warning.component().map(|key| split_key(key).0);
        warning.kind() != DiagnosticKind::UnknownComponent || name.and_then(built).is_none()
    });
    warnings.extend(findings.finish(graph, None)?);
    // They were read without those types too.
    graph.ledger.clear_templates();
    options.registry = Some(registry);
    Ok(())
}

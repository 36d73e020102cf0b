//! A world has one set of options for the prefabs that it loads later, however many scenes are in it.

use crate::base::limits::Limits;
use crate::format::LoadOptions;
use crate::hosts::scene::Scene;
use crate::ledger::Ledger;

/// Whether a scene may go on to read files.
pub(super) fn loads_later(ledger: &Ledger) -> bool {
    ledger.has_instances() || ledger.home.trail.is_some()
}

/// Gives a scene that stands for the host's the options of one that is about to be appended to it. What
/// either could load before, it can afterwards.
pub(super) fn take_on(own: &mut Scene, host_loads_later: bool, scene: &Scene) {
    let (ours, theirs, ledger) = (&own.options, &scene.options, &scene.graph.ledger);
    let policies = match (host_loads_later, loads_later(ledger)) {
        (true, false) => ours.clone(),
        (false, true) => theirs.clone(),
        _ => more_lenient(ours, theirs),
    };
    let options = LoadOptions {
        registry: theirs.registry.clone().or_else(|| ours.registry.clone()),
        resolver: theirs.resolver.clone().or_else(|| ours.resolver.clone()),
        limits: wider(ours.limits, theirs.limits),
        is_strict: policies.is_strict,
        keeps_invalid: policies.keeps_invalid,
        keeps_missing_prefabs: policies.keeps_missing_prefabs,
        unknown_components: policies.unknown_components,
        ..theirs.clone()
    };
    let Ledger { home, context, limits, .. } = &mut own.graph.ledger;
    own.options = options.within(&ledger.home).within(home);

    // The folder stays, since the sources of the world's instances start from it.
    let former = home.clone();
    LoadOptions { folder: None, ..own.options.clone() }.apply_to(home);
    home.admit(&former);
    if ledger.home.trail.is_some() {
        home.trail.clone_from(&ledger.home.trail);
        home.note_unseen_reads();
    }
    context.extend(&ledger.context);
    *limits = wider(*limits, ledger.limits);
}

fn more_lenient(ours: &LoadOptions, theirs: &LoadOptions) -> LoadOptions {
    let agree = ours.unknown_components == theirs.unknown_components;
    LoadOptions {
        is_strict: ours.is_strict && theirs.is_strict,
        keeps_invalid: ours.keeps_invalid || theirs.keeps_invalid,
        keeps_missing_prefabs: ours.keeps_missing_prefabs || theirs.keeps_missing_prefabs,
        unknown_components: if agree { ours.unknown_components } else { Default::default() },
        ..LoadOptions::new()
    }
}

fn wider(ours: Limits, theirs: Limits) -> Limits {
    Limits {
        file_size: ours.file_size.max(theirs.file_size),
        expanded_size: ours.expanded_size.max(theirs.expanded_size),
        nodes: ours.nodes.max(theirs.nodes),
        nesting: ours.nesting.max(theirs.nesting),
        prefab_depth: ours.prefab_depth.max(theirs.prefab_depth),
    }
}

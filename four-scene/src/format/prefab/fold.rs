//! Preparing a save: members are left out, and each instance's link says how they differ.

use std::path::Path;

use foldhash::HashSet;

use super::Capturer;
use crate::base::error::Result;
use crate::base::id::Slot;
use crate::codec::wire::Fault;
use crate::format::{Findings, Folded, SaveRules, Site};
use crate::graph::{Graph, Membership, Storage};
use crate::model::link::rewrite_sources;
use crate::model::node::INSTANCE;

/// `folder` is where the file will be, if that is known.
pub(crate) fn fold(
    graph: &Graph,
    rules: &SaveRules<'_>,
    folder: Option<&Path>,
) -> Result<(Folded, Findings)> {
    let (tree, top) = (&graph.tree, graph.existing_or_scene(rules.subtree)?);
    let is_instance = |slot: &Slot| graph.link(tree.node(*slot).id).is_some();
    let instances: Vec<_> = match top {
        Slot::SCENE => graph.links().into_iter().map(|(slot, _)| slot).collect(),
        _ => tree.subtree(top).skip(1).filter(is_instance).collect(),
    };
    // An instance at or above the top is not saved, so its members are written out.
    let unsaved = HashSet::from_iter(tree.ancestry(top).map(|slot| tree.node(slot).id));
    let mut folded = Folded { relocation: graph.relocation(folder)?, ..Folded::default() };
    let mut capturer =
        Capturer::new(graph, rules.types, rules.context, Findings::new(rules.is_strict));
    folded.nodes.reserve(instances.len());
    for &slot in &instances {
        if graph.owner(slot).is_some_and(|claim| !unsaved.contains(&claim.instance)) {
            continue;
        }
        let node = tree.node(slot);
        let instance = graph.ledger.instance(node.id);
        let mut link = match instance {
            Some(instance) if instance.expansion().is_some() => {
                let membership = graph.membership(slot);
                folded.is_member.resize(tree.slot_count(), false);
                membership.all().for_each(|member| folded.is_member[member.index()] = true);
                if rules.is_snapshot || !instance.link().is_lazy {
                    folded.eager_members += members_after_loading(graph, &membership, rules);
                }
                capturer.link(slot, instance, &membership).into_json()
            }
            Some(placeholder) => placeholder.link_json(),
            None if folded.relocation.is_none() => continue,
            None => node.written_link().expect("it is an instance").clone(),
        };
        if let Some(relocation) = &folded.relocation {
            rewrite_sources(&mut link, &|source| relocation.apply(source));
        }
        if link.nesting() > rules.limits.nesting {
            capturer.findings.error(Site::node(slot), Fault::too_deep(rules.limits.nesting));
        }
        let mut node = node.clone();
        match instance {
            Some(instance) => instance.put_into(&mut node, link),
            None => node.set_other_key(INSTANCE, Some(link)),
        }
        folded.nodes.insert(slot, node);
    }
    if let Some(relocation) = &folded.relocation {
        for slot in graph.slots_with_path_keys() {
            if !folded.is_member(slot) {
                let node = folded.nodes.entry(slot).or_insert_with(|| tree.node(slot).clone());
                node.move_path_key(&|source| relocation.apply(source));
            }
        }
    }
    (folded.instances, folded.references) = (instances, capturer.references);
    Ok((folded, capturer.findings))
}

/// How many members a load holds to its limit for a loaded instance. Removed ones count there too.
fn members_after_loading(graph: &Graph, membership: &Membership, rules: &SaveRules<'_>) -> usize {
    let inner = membership.members.iter().flatten().filter(|&&slot| {
        let inner = graph.ledger.instance(graph.tree.node(slot).id);
        inner
            .is_some_and(|it| it.expansion().is_some() && (rules.is_snapshot || !it.link().is_lazy))
    });
    let nested = inner.map(|&slot| members_after_loading(graph, &graph.membership(slot), rules));
    membership.members.len() + nested.sum::<usize>()
}

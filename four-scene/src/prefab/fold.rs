//! Preparing a save: members are left out, and each instance's link says how they differ.

use std::path::Path;

use super::{Capturer, sources};
use crate::error::Result;
use crate::format::{Findings, Folded, SaveRules, Site};
use crate::host::{Host, INSTANCE};
use crate::id::Slot;
use crate::wire::Fault;

/// `folder` is where the file will be, if that is known.
pub(crate) fn fold(
    host: &Host,
    rules: &SaveRules<'_>,
    folder: Option<&Path>,
) -> Result<(Folded, Findings)> {
    let (tree, mut folded) = (&host.tree, Folded::default());
    let top = tree.existing_or_scene(rules.subtree)?;
    let is_instance = |slot: &Slot| tree.node(*slot).link().is_some();
    let instances: Vec<_> = match top {
        Slot::SCENE => host.links().map(|(slot, _)| slot).collect(),
        _ => tree.subtree(top).skip(1).filter(is_instance).collect(),
    };
    let mut capturer =
        Capturer::new(host, rules.types, rules.context, Findings::new(rules.is_strict));
    let relocation = sources::relocation(host, folder)?;
    for &slot in &instances {
        let id = tree.node(slot).id;
        if let Some(expansion) = host.prefabs.loaded.get(&id) {
            let scope = host.scope(id);
            folded.is_member.resize(tree.slot_count(), false);
            let members = expansion
                .template
                .members
                .iter()
                .filter_map(|member| tree.slot(scope.id(member.node.id)));
            members.for_each(|member| folded.is_member[member.index()] = true);
        }
    }
    for &slot in &instances {
        let node = tree.node(slot);
        let link = match host.prefabs.loaded.contains_key(&node.id) {
            _ if folded.is_member(slot) => None,
            true => capturer.link(slot).map(|link| link.to_json()),
            false => node.link().filter(|_| relocation.is_some()).cloned(),
        };
        let Some(mut link) = link else { continue };
        if let Some(relocation) = &relocation {
            sources::rewrite(&mut link, &|source| relocation.apply(source));
        }
        if link.nesting() > rules.limits.nesting {
            capturer.findings.error(Site::node(slot), Fault::too_deep(rules.limits.nesting));
        }
        let mut node = node.clone();
        node.set_other_key(INSTANCE, Some(link));
        folded.nodes.insert(slot, node);
    }
    if let Some(relocation) = &relocation {
        for slot in host.slots_with_mesh_keys() {
            if !folded.is_member(slot) {
                let node = folded.nodes.entry(slot).or_insert_with(|| tree.node(slot).clone());
                node.move_mesh_key(&|source| relocation.apply(source));
            }
        }
    }
    folded.instances = instances;
    (folded.references, folded.relocation) = (capturer.references, relocation);
    Ok((folded, capturer.findings))
}

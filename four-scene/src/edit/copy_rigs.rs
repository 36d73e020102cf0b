//! The skins, clips and embedded assets that go with copied nodes.
//!
//! What an instance has inherited is not among them: the ledger gives that to its copy.

use super::remap::{Minter, Remap};
use crate::base::error::{DiagnosticKind, Error, Result, quote};
use crate::base::id::{NodeId, Slot};
use crate::graph::{Graph, Placed, Storage};
use crate::model::rig::{Clip, Entry, RigId, Rigs, Skin, Table};

/// What a duplicate of `top` has of its own.
pub(super) fn duplicate<H: Storage>(
    graph: &Graph<H>,
    top: Slot,
    remap: &Remap,
    minter: &mut Minter<'_, H>,
) -> Rigs {
    let (source, mut rigs) = (&graph.ledger.sections.rigs, Rigs::default());
    if source.is_empty() {
        return rigs;
    }
    let is_copied = |id: &NodeId| remap.ids.contains_key(id);
    for (id, skin) in touched(graph, &source.skins, remap) {
        let (mut copy, skins) = (skin.clone(), &mut Skin::table_mut(&mut rigs).own);
        if !skin.joints.iter().any(is_copied) && source.skins.own.contains_key(&id) {
            // Another mesh on the same skeleton shares its skin.
            copy.nodes.extend(skin.nodes.iter().filter_map(|node| remap.ids.get(node)));
            skins.insert(id, copy);
        } else if skin.nodes.iter().any(is_copied) || skin.joints.iter().all(is_copied) {
            copy.confine(&|id| is_copied(&id));
            copy.remap(&|id| remap.id(id));
            skins.insert(minter.rig_id::<Skin>(|_| false), copy);
        }
    }
    for (_, clip) in touched(graph, &source.clips, remap) {
        let copy = duplicate_clip(graph, clip, graph.tree.node(top).id, remap);
        Clip::table_mut(&mut rigs).own.insert(minter.rig_id::<Clip>(|_| false), copy);
    }
    rigs.assets_mut().make_own(graph.assets_from_above(top));
    rigs
}

/// The entries that have to do with the copied nodes, but for those of a copied instance.
fn touched<'t, T: Placed>(
    graph: &Graph<impl Storage>,
    table: &'t Table<T>,
    remap: &Remap,
) -> impl Iterator<Item = (RigId, &'t T)> {
    let is_copied = |id| remap.ids.contains_key(&id);
    let entries =
        table.iter().filter(move |&(id, _)| !table.instance_of(id).is_some_and(is_copied));
    entries.filter(move |(_, entry)| entry.touches(graph, &is_copied))
}

/// Playing the copy must not move the original, so channels that lead outside are left out.
fn duplicate_clip(graph: &Graph<impl Storage>, clip: &Clip, top: NodeId, remap: &Remap) -> Clip {
    let is_copied = |id| remap.ids.contains_key(&id);
    let (mut copy, mut bound) = (clip.clone(), graph.bind(clip));
    copy.channels.retain_mut(|channel| match bound.next().flatten() {
        Some(slot) => {
            channel.target = graph.tree.node(slot).id;
            is_copied(channel.target)
        }
        None => clip.root.is_some_and(is_copied),
    });
    copy.confine(&is_copied);
    copy.move_under(top);
    copy.remap(&|id| remap.id(id));
    copy
}

/// What `other` has of its own, once its nodes are under `parent`. It fails if an embedded asset would
/// have to be dropped.
pub(super) fn append<H: Storage>(
    graph: &Graph<H>,
    parent: Slot,
    other: &Rigs,
    remap: &Remap,
    minter: &mut Minter<'_, H>,
) -> Result<Rigs> {
    let (ours, mut rigs) = (&graph.ledger.sections.rigs, other.clone());
    if let Some(key) = ours.assets().clash_with(other.assets()) {
        let message = format!("both scenes embed {}, and not as the same asset", quote(key));
        return Err(Error::new(DiagnosticKind::InvalidArgument, message));
    }
    let parent = parent.as_node().map(|slot| graph.tree.node(slot).id);
    rigs.skins = appended(&ours.skins, &other.skins, parent, remap, minter).into();
    rigs.clips = appended(&ours.clips, &other.clips, parent, remap, minter).into();
    Ok(rigs)
}

fn appended<T: Entry>(
    ours: &Table<T>,
    other: &Table<T>,
    parent: Option<NodeId>,
    remap: &Remap,
    minter: &mut Minter<'_, impl Storage>,
) -> Table<T> {
    let mut table = Table::default();
    table.labels.clone_from(&other.labels);
    let mut free_id =
        |id| if ours.is_taken(id) { minter.rig_id::<T>(|id| other.is_taken(id)) } else { id };
    for (&id, entry) in &other.own {
        let mut entry = entry.clone();
        entry.remap(&|id| remap.id(id));
        parent.into_iter().for_each(|parent| entry.move_under(parent));
        table.own.insert(free_id(id), entry);
    }
    for (&id, json) in &other.invalid {
        table.add_invalid(free_id(id), json.clone(), &|id| remap.id(id));
    }
    table
}

//! Loading and unloading an instance in a world: its subtree is copied out, a scene does the work,
//! and only the members transfer.

use std::any::Any;
use std::iter::successors;

use foldhash::{HashMap, HashSet};

use super::Binding;
use super::api::Spawned;
use super::commit::{Transfer, commit};
use super::copier::Copier;
use super::ecs::{Bits, Ecs};
use super::gather::Gatherer;
use crate::base::error::{Diagnostic, DiagnosticKind, Error, Result};
use crate::base::id::{NodeId, Slot};
use crate::codec::component::Columns;
use crate::format::{Findings, SaveOptions};
use crate::host::Host;
use crate::hosts::scene::Scene;

/// The part of a world that streaming one instance has to see.
struct Part {
    instance: NodeId,
    /// Depth first: all that is below the outermost instance which it may be a member of, and the
    /// members that have left that.
    rows: Vec<usize>,
    /// Those of them that may be its members, at any depth.
    members: HashSet<usize>,
}

impl Part {
    fn around<W: Ecs>(gatherer: &Gatherer<'_, W>, instance: Bits) -> Result<Self> {
        let Gatherer { census, forest, ids, copier, .. } = gatherer;
        let (top, ledger) = (forest.rows.find(instance).get(), &copier.scene.graph.ledger);
        let below = forest.below(census, |row| Some(row) == top);
        let message = "the entity is not a node: it is despawned, transient, or not loaded yet";
        let instance =
            ids[*below.first().ok_or_else(|| Error::new(DiagnosticKind::NoSuchNode, message))?];

        let claimants = |id| successors(Some(id), |&id| Some(ledger.claim(id)?.instance));
        let (outermost, scope) =
            (claimants(instance).last().unwrap_or(instance), ledger.scope(instance));
        let has_members_id =
            |id| ledger.labels.get(id).is_some_and(|it| scope.member(it).is_some());
        let is_top =
            |row: usize| [instance, outermost].contains(&ids[row]) || has_members_id(ids[row]);
        let may_be_member = |row: &usize| claimants(ids[*row]).skip(1).any(|id| id == instance);
        let members = below.into_iter().filter(may_be_member).collect();
        Ok(Self { instance, rows: forest.below(census, is_top), members })
    }

    /// Leaves the scene with what is to change in the world: the instance, and all that is below it.
    fn trim(&self, scene: &mut Scene) {
        let tree = &mut scene.graph.tree;
        let slot = tree.slot(self.instance).expect("streaming keeps the instance");
        tree.move_before(slot, Slot::SCENE, None);
        for root in tree.children(Slot::SCENE).filter(|&root| root != slot).collect::<Vec<_>>() {
            tree.despawn(&tree.subtree(root).collect::<Vec<_>>());
        }
    }
}

fn rearranging<W: Ecs>(gatherer: &Gatherer<'_, W>) -> Transfer {
    Transfer {
        only_rearranges: true,
        globals: gatherer.memory.globals.clone(),
        ..Transfer::default()
    }
}

pub(in crate::hosts) fn load<W: Ecs>(world: &mut W, instance: Bits) -> Result<Spawned<W::Entity>> {
    let options = SaveOptions::new();
    let mut gatherer = Gatherer::new(world, &options)?;
    let part = Part::around(&gatherer, instance)?;
    gatherer.add_nodes(&part.rows, |_| false);
    let transfer = rearranging(&gatherer);
    let (mut scene, census) = gatherer.finish()?;
    scene.load_subtree(part.instance)?;
    part.trim(&mut scene);
    let is_strict = scene.options.is_strict;
    commit(world, &census, scene, transfer, Findings::new(is_strict))
}

pub(in crate::hosts) fn unload<W: Ecs>(world: &mut W, instance: Bits) -> Result<Vec<Diagnostic>> {
    let options = SaveOptions::new();
    let mut gatherer = Gatherer::new(world, &options)?;
    let part = Part::around(&gatherer, instance)?;
    gatherer.add_nodes(&part.rows, |row| part.members.contains(&row));
    let graph = &gatherer.copier.scene.graph;
    let membership = graph.membership(graph.existing(part.instance)?);
    let members = HashSet::from_iter(membership.all().map(|slot| graph.tree.node(slot).id));
    let is_member = |row: &usize| members.contains(&gatherer.ids[*row]);
    let rows = Vec::from_iter(part.rows.iter().copied().filter(is_member));
    let referenced = referenced_from_outside(&gatherer, &rows);
    let (vacated, despawned) =
        rows.iter().partition(|&&row| referenced.contains(&gatherer.ids[row]));
    let transfer = Transfer { vacated, despawned, ..rearranging(&gatherer) };
    let (mut scene, census) = gatherer.finish()?;
    scene.unload_subtree(part.instance)?;
    part.trim(&mut scene);
    // What has left the instance but is still below it keeps the components that it has in the world.
    scene.graph.tree.columns = Columns::default();
    commit(world, &census, scene, transfer, Findings::new(false)).map(|spawned| spawned.warnings)
}

/// The nodes that the components of all but `members` refer to.
fn referenced_from_outside<W: Ecs>(
    gatherer: &Gatherer<'_, W>,
    members: &[usize],
) -> HashSet<NodeId> {
    let Gatherer { world, census, bindings, copier: Copier { scene, codec, .. }, .. } = gatherer;
    let mut encoder = scene.graph.ledger.codec().encoder;
    encoder.context = codec.encoder.context.clone();
    let referring = |types: &[_], is_global| {
        let mut saved = bindings.saved::<W>(types, is_global);
        saved.retain(|(binding, _)| binding.info.has_references());
        saved
    };
    let mut search = |entity, types: &[(Binding, W::Access)]| {
        let Some(view) = world.view(entity) else { return };
        for &(binding, access) in types {
            let note = &mut |value: &dyn Any| binding.info.note_references(value, &mut encoder);
            // What cannot be saved is reported by whoever saves it.
            _ = W::read(access, view, |held| {
                (binding.view)(held, &scene.graph.ledger.context, note)
            });
        }
    };
    let (members, mut by_archetype) = (HashSet::from_iter(members), HashMap::default());
    for (_, resident) in
        census.residents.iter().enumerate().filter(|(row, _)| !members.contains(row))
    {
        let types = by_archetype.entry(resident.archetype);
        search(
            resident.entity,
            types.or_insert_with(|| referring(&world.types(resident.entity), false)),
        );
    }
    world
        .globals()
        .into_iter()
        .for_each(|(holder, held)| search(holder, &referring(&[held], true)));
    encoder.references.into_iter().collect()
}

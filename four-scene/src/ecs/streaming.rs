//! Loading and unloading an instance in a world: its subtree is copied out, a scene does the work,
//! and only the members change.

use std::any::Any;

use foldhash::{HashMap, HashSet};

use super::Binding;
use super::api::Spawned;
use super::commit::{Change, commit};
use super::copier::Copier;
use super::gather::Gatherer;
use super::world::{Bits, Ecs};
use crate::error::{Diagnostic, DiagnosticKind, Error, Result};
use crate::format::Findings;
use crate::id::NodeId;
use crate::options::SaveOptions;

/// The id of `instance`, and the rows of its subtree.
fn subtree<W: Ecs>(gatherer: &Gatherer<'_, W>, instance: Bits) -> Result<(NodeId, Vec<usize>)> {
    let top = gatherer.forest.rows.find(instance).get();
    let rows = gatherer.forest.below(&gatherer.census, |row| Some(row) == top);
    let message = "the entity is not a node: it is despawned, transient, or not loaded yet";
    let top = rows.first().ok_or_else(|| Error::new(DiagnosticKind::NoSuchNode, message))?;
    Ok((gatherer.ids[*top], rows))
}

fn rearranging<W: Ecs>(gatherer: &Gatherer<'_, W>) -> Change {
    Change { only_rearranges: true, globals: gatherer.memory.globals.clone(), ..Change::default() }
}

pub(super) fn load<W: Ecs>(world: &mut W, instance: Bits) -> Result<Spawned<W::Entity>> {
    let options = SaveOptions::new();
    let mut gatherer = Gatherer::new(world, &options)?;
    let (id, rows) = subtree(&gatherer, instance)?;
    gatherer.add_nodes(&rows, |_, _| false);
    let change = rearranging(&gatherer);
    let (mut scene, census) = gatherer.finish()?;
    scene.load_subtree(id)?;
    let is_strict = scene.options.is_strict;
    commit(world, &census, scene, change, Findings::new(is_strict))
}

pub(super) fn unload<W: Ecs>(world: &mut W, instance: Bits) -> Result<Vec<Diagnostic>> {
    let options = SaveOptions::new();
    let mut gatherer = Gatherer::new(world, &options)?;
    let (id, mut rows) = subtree(&gatherer, instance)?;
    gatherer.add_nodes(&rows, |host, node| host.lies_in(node, id));
    rows.retain(|&row| gatherer.copier.scene.host.lies_in(gatherer.ids[row], id));
    let referenced = referenced_from_outside(&gatherer, &rows);
    let (vacated, despawned) =
        rows.iter().partition(|&&row| referenced.contains(&gatherer.ids[row]));
    let change = Change { vacated, despawned, ..rearranging(&gatherer) };
    let (mut scene, census) = gatherer.finish()?;
    scene.unload_subtree(id)?;
    commit(world, &census, scene, change, Findings::new(false)).map(|spawned| spawned.warnings)
}

/// The nodes that the components of all but `members` refer to.
fn referenced_from_outside<W: Ecs>(
    gatherer: &Gatherer<'_, W>,
    members: &[usize],
) -> HashSet<NodeId> {
    let Gatherer { world, census, bindings, copier: Copier { scene, codec, .. }, .. } = gatherer;
    let mut encoder = scene.host.codec().encoder;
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
            _ = W::read(access, view, |held| (binding.view)(held, &scene.host.context, note));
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

//! From a scene to a world. A node whose id the world has goes into the entity that has it.

use foldhash::HashMap;

use super::allocation::Allocation;
use super::api::Spawned;
use super::binding::Bindings;
use super::census::Census;
use super::ecs::{Bits, Ecs};
use super::identity::{Identity, KeptParts};
use super::memory::Memory;
use super::pose;
use super::references::Entering;
use super::stage::{self, Staged};
use super::write::Writer;
use crate::base::error::{Diagnostic, DiagnosticKind, Result};
use crate::base::id::{IdMap, Slot};
use crate::codec::wire::Problem;
use crate::format::{Findings, Site};
use crate::host::{Graph, Host};
use crate::hosts::scene::Scene;

/// What a scene does to a world, besides adding the nodes that are new to it.
#[derive(Default)]
pub(in crate::hosts) struct Transfer {
    /// Whether the entities that are there only take their nodes' places and links.
    pub only_rearranges: bool,
    /// The parents that roots of the scene have in the world, and keep.
    pub attached: IdMap<Bits>,
    /// The rows to despawn.
    pub despawned: Vec<usize>,
    /// The rows to leave empty, for the sake of what refers to them.
    pub vacated: Vec<usize>,
    /// What is kept of the globals, beside what the scene brings.
    pub globals: KeptParts,
}

/// Nothing has changed if this fails.
pub(in crate::hosts) fn commit<W: Ecs>(
    world: &mut W,
    census: &Census,
    mut scene: Scene,
    transfer: Transfer,
    mut findings: Findings,
) -> Result<Spawned<W::Entity>> {
    let bindings = Bindings::new::<W>(&scene.options.registry)?;
    let graph = &mut scene.graph;
    let slots: Vec<_> = graph.tree.subtree(Slot::SCENE).skip(1).collect();
    stage::keep_unfit::<W>(graph, &bindings, &mut findings);
    warn_of_shear(graph, census, &transfer, &mut findings);
    let mut is_leaving = vec![false; census.residents.len()];
    transfer.despawned.iter().chain(&transfer.vacated).for_each(|&row| is_leaving[row] = true);
    let staying = |id| census.row(id).filter(|&row| !is_leaving[row]);
    let mut dangling = world.memory().map(|memory| memory.dangling.clone()).unwrap_or_default();

    let mut allocation = Allocation::of_nodes(world, census, graph, &slots);
    allocation
        .add_references(world, graph, &dangling, |id| staying(id).map(|row| census.entity(row)));
    let entering = Entering(std::mem::take(&mut allocation.by_id));
    let mut stage = stage::stage::<W>(
        graph,
        &bindings,
        |context| world.entering(context.with(entering)),
        &mut findings,
    );
    let mut warnings =
        findings.finish(graph, None).inspect_err(|_| allocation.undo(world, &slots))?;

    for &(entity, id) in &allocation.dangling {
        world.despawn(entity);
        dangling.insert(entity, id);
    }
    allocation
        .vacant
        .iter()
        .for_each(|&(entity, id)| world.identify(entity, Identity::vacant(entity, id)));
    let mut globals = transfer.globals.clone();
    globals.kept_fields.extend(stage.kept_fields.remove(&Slot::SCENE).unwrap_or_default());
    globals.keep_payloads(graph.tree.node(Slot::SCENE));
    // The globals are set first, so that hooks and observers find them.
    stage
        .rows
        .of(Slot::SCENE)
        .for_each(|(column, row)| world.set_global(&mut stage.columns[column], row));
    let (only_rearranges, attached) = (transfer.only_rearranges, &transfer.attached);
    let scratch = Writer {
        world,
        census,
        graph,
        only_rearranges,
        attached,
        allocation: &allocation,
        bindings: &bindings,
    }
    .write(&slots, &mut stage);
    clear_away(world, census, &transfer);
    let lost = world.finish_writing(scratch, &mut stage.columns);
    warnings.extend(warn_of_lost(&lost, graph, &allocation, &stage.columns));

    let entity = |slot: Slot| W::entity(allocation.by_slot[slot.index()].0);
    let entities = slots.iter().map(|&slot| (graph.tree.node(slot).id, entity(slot))).collect();
    let roots = graph.tree.children(Slot::SCENE).map(entity).collect();
    let mut spawned = Spawned { entities, roots, warnings: std::mem::take(&mut scene.warnings) };
    spawned.warnings.extend(warnings);
    let is_present =
        |id| spawned.entities.contains_key(&id) || (census.has(id) && staying(id).is_some());
    world.set_memory(Memory::new(scene, globals, dangling, is_present));
    Ok(spawned)
}

fn warn_of_shear(graph: &Graph, census: &Census, transfer: &Transfer, findings: &mut Findings) {
    for slot in graph.tree.slots_with_details() {
        let node = graph.tree.node(slot);
        if pose::is_sheared(node) && !(transfer.only_rearranges && census.has(node.id)) {
            let message = "its matrix shears, which a transform cannot show; \
                           the shear is kept for saving";
            findings.warning(Site::node(slot), Problem::new(DiagnosticKind::NotKept, message));
        }
    }
}

/// These are warnings even in a strict load, since the world has changed by now.
fn warn_of_lost<A>(
    relationships: &[(Bits, usize)],
    graph: &Graph,
    allocation: &Allocation,
    columns: &[Staged<A>],
) -> Vec<Diagnostic> {
    if relationships.is_empty() {
        return Vec::new();
    }
    let entity = |slot: Slot| allocation.by_slot[slot.index()].0;
    let slots: HashMap<_, _> = graph.tree.subtree(Slot::SCENE).map(|it| (entity(it), it)).collect();
    let mut findings = Findings::new(false);
    for (entity, column) in relationships {
        let message = "the world has removed this relationship, since its target is missing, \
                       is the node itself, or takes only one source";
        let site = Site::component(slots[entity], columns[*column].binding.info.name());
        findings.warning(site, Problem::new(DiagnosticKind::NotKept, message));
    }
    findings.finish(graph, None).unwrap_or_default()
}

/// This runs after the writing, since a despawn may take along whatever is still attached to an entity.
fn clear_away<W: Ecs>(world: &mut W, census: &Census, transfer: &Transfer) {
    transfer.vacated.iter().for_each(|&row| world.set_parent(census.entity(row), None));
    transfer.despawned.iter().for_each(|&row| world.despawn(census.entity(row)));
    for resident in transfer.vacated.iter().map(|&row| &census.residents[row]) {
        world.vacate(resident.entity);
        resident
            .id
            .inspect(|&id| world.identify(resident.entity, Identity::vacant(resident.entity, id)));
    }
}

//! Getting a scene's components ready for a world. All that can fail happens here.

use std::any::{Any, TypeId};

use foldhash::HashMap;

use super::binding::{Binding, Bindings};
use super::ecs::Ecs;
use crate::base::error::DiagnosticKind;
use crate::base::id::{NodeId, Slot};
use crate::codec::component::{Codec, Column, Copied, KeptFields};
use crate::codec::wire::{Context, Fault, Problem};
use crate::format::{Findings, Site};
use crate::host::{Graph, Host};

/// The values of one type, as the world will hold them.
pub(in crate::hosts) struct Staged<A> {
    pub binding: Binding,
    pub access: A,
    /// For [`take`](super::binding::take).
    pub values: Box<dyn Any>,
}

/// Every staged value, found by its slot.
pub(in crate::hosts) struct Stage<A> {
    pub columns: Vec<Staged<A>>,
    pub rows: RowsBySlot,
    pub kept_fields: HashMap<Slot, Vec<(TypeId, KeptFields)>>,
}

/// A linked list for each slot, of a column and a row. Asking every column about every slot would
/// take as long as there are types times nodes.
pub(in crate::hosts) struct RowsBySlot {
    heads: Vec<u32>,
    /// A column, a row, and the index of the slot's next entry.
    entries: Vec<(u32, u32, u32)>,
}

impl RowsBySlot {
    const END: u32 = u32::MAX;

    fn push(&mut self, slot: Slot, column: usize, row: usize) {
        let next = std::mem::replace(&mut self.heads[slot.index()], self.entries.len() as u32);
        self.entries.push((column as u32, row as u32, next));
    }

    pub fn of(&self, slot: Slot) -> impl Iterator<Item = (usize, usize)> {
        let entry = |index: u32| self.entries.get(index as usize);
        std::iter::successors(entry(self.heads[slot.index()]), move |&&(.., next)| entry(next))
            .map(|&(column, row, _)| (column as usize, row as usize))
    }
}

/// Turns the components that the world cannot hold into kept payloads, and drops empty columns.
pub(in crate::hosts) fn keep_unfit<W: Ecs>(
    graph: &mut Graph,
    bindings: &Bindings,
    findings: &mut Findings,
) {
    let mut encoder = graph.ledger.codec().encoder;
    let mut columns = std::mem::take(&mut graph.tree.columns);
    for column in &mut columns.all {
        let (binding, name) = (bindings.of(column.info), column.info.name());
        let lacks = [false, true].map(|is_global| W::access(&binding, is_global).err());
        let unfit = |&slot: &Slot| Some((slot, lacks[usize::from(slot == Slot::SCENE)]?));
        for (slot, lack) in column.holders().iter().filter_map(unfit).collect::<Vec<_>>() {
            let row = column.row(slot).expect("it is a holder");
            match column.live(row).payload(&mut encoder, &graph.ledger.labels) {
                Ok((payload, _)) => {
                    graph.tree.node_mut(slot).details_mut().payloads.insert(name.into(), payload);
                    let message = format!("`{}` {lack}; it is kept as it is", binding.held_name);
                    let problem = Problem::new(DiagnosticKind::Registry, message);
                    findings.warning(Site::component(slot, name), problem);
                }
                Err(fault) => findings.error(Site::component(slot, name), fault),
            }
            column.remove(slot);
        }
    }
    graph.tree.columns = columns;
}

/// Every node that a live component refers to, perhaps several times.
pub(in crate::hosts) fn references(graph: &Graph) -> Vec<NodeId> {
    let mut encoder = graph.ledger.codec().encoder;
    for column in graph.tree.columns.all.iter().filter(|column| column.info.has_references()) {
        for row in 0..column.holders().len() {
            column.info.note_references(column.value(row), &mut encoder);
        }
    }
    encoder.references
}

/// Takes the columns out of `graph`. `entering` is the context that gives entities and handles.
pub(in crate::hosts) fn stage<W: Ecs>(
    graph: &mut Graph,
    bindings: &Bindings,
    entering: impl FnOnce(Context) -> Context,
    findings: &mut Findings,
) -> Stage<W::Access> {
    let mut codec = graph.ledger.codec();
    codec.decoding.context = entering(codec.decoding.context);
    let heads = vec![RowsBySlot::END; graph.tree.slot_count()];
    let entries =
        Vec::with_capacity(graph.tree.columns.all.iter().map(|it| it.holders().len()).sum());
    let rows = RowsBySlot { heads, entries };
    let mut stage = Stage { columns: Vec::new(), rows, kept_fields: HashMap::default() };
    for mut column in std::mem::take(&mut graph.tree.columns).all {
        let (info, binding) = (column.info, bindings.of(column.info));
        let Some(&first) = column.holders().first() else { continue };
        let Ok(access) = W::access(&binding, first == Slot::SCENE) else { continue };
        for (slot, kept_fields) in column.take_kept_fields() {
            stage.kept_fields.entry(slot).or_default().push((info.rust_type(), kept_fields));
        }
        let mut failed = |slot, fault| findings.error(Site::component(slot, info.name()), fault);
        if info.has_references() {
            column = redecoded(&column, &mut codec, &mut failed);
        }
        for (row, &slot) in column.holders().iter().enumerate() {
            stage.rows.push(slot, stage.columns.len(), row);
        }
        match (binding.unload)(column, &graph.ledger.context) {
            Ok(values) => stage.columns.push(Staged { binding, access, values }),
            Err((slot, fault)) => failed(slot, fault),
        }
    }
    stage
}

fn redecoded(column: &Column, codec: &mut Codec, failed: &mut impl FnMut(Slot, Fault)) -> Column {
    let mut copy = column.empty_like();
    for (row, &slot) in column.holders().iter().enumerate() {
        if let Ok(Copied::WithoutState(fault)) | Err(fault) =
            copy.copy_in(slot, column.value(row), codec)
        {
            failed(slot, fault);
        }
    }
    copy
}

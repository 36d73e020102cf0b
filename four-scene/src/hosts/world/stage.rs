//! Getting a scene's components ready for a host. All that can fail happens here.

use super::batch::HeldValues;
use super::bindings::held_for;
use super::relationships::is_order;
use super::{ComponentType, Host};
use crate::base::error::DiagnosticKind;
use crate::base::id::{NodeId, Slot};
use crate::codec::component::{Codec, Column, Copied};
use crate::codec::wire::{Fault, Problem};
use crate::format::{Findings, Site};
use crate::graph::{Graph, Storage};

/// The values of one type, as the host will hold them.
pub(super) struct Staged<A> {
    pub of: &'static ComponentType,
    /// For entities. `None` if the type can only be a global.
    pub access: Option<A>,
    /// The slot of each row.
    pub holders: Vec<Slot>,
    pub values: Box<dyn HeldValues>,
}

/// Call only once [`keep_unfit`] has seen to it that the host can hold the type there.
pub(super) fn access<H: Host>(of: &ComponentType, is_global: bool) -> H::Access {
    H::access(of, is_global).expect("what the host cannot hold is only kept")
}

/// Turns the components that the host cannot hold into kept payloads.
pub(super) fn keep_unfit<H: Host>(graph: &mut Graph, findings: &mut Findings) {
    let mut encoder = graph.ledger.codec().encoder;
    let mut columns = std::mem::take(&mut graph.tree.columns);
    for column in columns.all.iter_mut().filter(|it| !is_order::<H>(it.info.rust_type())) {
        let (of, name) = (held_for(column.info), column.info.name());
        let lacks = [false, true].map(|is_global| H::access(of, is_global).err());
        let unfit = |&slot: &Slot| Some((slot, lacks[usize::from(slot == Slot::SCENE)]?));
        for (slot, lack) in column.holders().iter().filter_map(unfit).collect::<Vec<_>>() {
            let row = column.row(slot).expect("it is a holder");
            match column.live(row).payload(&mut encoder, &graph.ledger.labels) {
                Ok((payload, _)) => {
                    graph.tree.node_mut(slot).details_mut().payloads.insert(name.into(), payload);
                    let message = format!("`{}` {lack}; it is kept as it is", of.name());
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
pub(super) fn references(graph: &Graph) -> Vec<NodeId> {
    let mut encoder = graph.ledger.codec().encoder;
    for column in graph.tree.columns.all.iter().filter(|column| column.info.has_references()) {
        for row in 0..column.holders().len() {
            column.info.note_references(column.value(row), &mut encoder);
        }
    }
    encoder.references
}

/// Takes the columns out of `graph`. The codec decodes for the host.
pub(super) fn stage<H: Host>(
    graph: &mut Graph,
    codec: &mut Codec,
    findings: &mut Findings,
) -> Vec<Staged<H::Access>> {
    let mut staged = Vec::new();
    for mut column in std::mem::take(&mut graph.tree.columns).all {
        let (info, of) = (column.info, held_for(column.info));
        if column.holders().is_empty() {
            continue;
        }
        let mut failed = |slot, fault| findings.error(Site::component(slot, info.name()), fault);
        if info.has_references() {
            column = redecoded(&column, codec, &mut failed);
        }
        let (access, holders) = (H::access(of, false).ok(), column.holders().to_vec());
        match (of.unload)(column, &graph.ledger.context) {
            Ok(values) => staged.push(Staged { of, access, holders, values }),
            Err((slot, fault)) => failed(slot, fault),
        }
    }
    staged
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

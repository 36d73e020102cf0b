//! Handing the transient fields of a host's components to the values that are about to replace them.

use std::panic::resume_unwind;
use std::sync::Arc;

use smol_str::SmolStr;

use super::Host;
use super::allocation::Allocation;
use super::changes::States;
use super::references::Leaving;
use super::stage::{self, Staged};
use crate::base::error::Result;
use crate::base::id::Slot;
use crate::codec::value::Carry;
use crate::codec::wire::{DecodeState, Decoder, Problem};
use crate::format::{Findings, Site};
use crate::graph::Graph;

pub(super) struct Carrier<'c> {
    pub leaving: &'c Leaving,
    pub changed_assets: &'c Arc<[SmolStr]>,
    pub states: &'c States,
    /// Whether a slot's holder keeps what it has.
    pub is_edited: &'c dyn Fn(Slot) -> bool,
}

impl Carrier<'_> {
    /// If a validator refuses a value with what it has been handed, or panics, all goes back.
    pub fn carry_all<H: Host>(
        &self,
        host: &mut H,
        graph: &Graph,
        allocation: &Allocation<H::Entity>,
        columns: &mut [Staged<H::Access>],
    ) -> Result<()> {
        let mut pass = |staged: &mut Staged<H::Access>, row: usize, carry: &mut Carry| {
            let holder = staged.holders[row].as_node().map(|slot| allocation.entity(slot));
            let (access, new) =
                (stage::access::<H>(staged.of, holder.is_none()), staged.values.get_mut(row));
            let carry_over = staged.of.carry.expect("a stand-in carries nothing");
            host.modify(access, holder, |old| carry_over(staged.of.info, new, old, carry));
        };

        let rows = columns.iter().enumerate().filter(|(_, staged)| staged.of.carry.is_some());
        let rows = rows.flat_map(|(column, staged)| {
            let edited =
                staged.holders.iter().enumerate().filter(|(_, slot)| (self.is_edited)(**slot));
            edited.map(move |(row, _)| (column, row))
        });
        let mut done = Vec::new();
        for (column, row) in Vec::from_iter(rows) {
            let (staged, mut carry) = (&mut columns[column], self.start(graph));
            let (info, slot) = (staged.of.info, staged.holders[row]);
            pass(staged, row, &mut carry);
            let new = &*staged.values.get_mut(row);
            let refusal = carry.encode(&|encoder| info.encode_value(new, encoder)).err();
            let (refusal, panic) = (carry.broken_sharing.take().or(refusal), carry.panic.take());
            done.push((column, row, carry));
            if refusal.is_some() || panic.is_some() {
                for (column, row, mut carry) in done.drain(..).rev() {
                    carry.reverse();
                    pass(&mut columns[column], row, &mut carry);
                }
            }
            if let Some(panic) = panic {
                resume_unwind(panic);
            }
            refusal.map_or(Ok(()), |fault| Err(graph.error(slot, info.name(), fault.into())))?;
        }
        Ok(())
    }

    /// Puts back the `snapshot` fields that an edit has set, since they have been carried over too.
    pub fn restore_states<A>(
        &self,
        columns: &mut [Staged<A>],
        decoding: &mut DecodeState,
        findings: &mut Findings,
    ) {
        for Staged { of, holders, values, .. } in
            columns.iter_mut().filter(|it| it.of.carry.is_some())
        {
            let Some(codec) = of.info.state else { continue };
            for (row, &slot) in holders.iter().enumerate() {
                let Some(state) = self.states.get(&(of.info.rust_type(), slot)) else { continue };
                let decoder = &mut Decoder::new(state, decoding);
                if let Err(fault) = (codec.restore_value)(values.get_mut(row), decoder) {
                    findings.warning(Site::component(slot, of.info.name()), Problem::from(fault));
                }
            }
        }
    }

    fn start(&self, graph: &Graph) -> Carry {
        let mut encoder = graph.ledger.codec().encoder;
        encoder.context = self.leaving.clone().add_to(encoder.context);
        let mut carry = Carry::new(encoder, Default::default());
        carry.changed_assets = self.changed_assets.clone();
        carry
    }
}

//! Reading the nodes of a large file while other threads skim them.
//!
//! Every component is still decoded here, in order, so codecs and the budget see what they would without.

use std::mem::take;

use super::TextReader;
use super::skim::{STRETCH, Skimmed, SkimmedNode, Skimmer};
use crate::base::id::Slot;
use crate::base::pipeline;
use crate::codec::json::Scan;
use crate::codec::wire::Decoder;

/// Less text than this is read before a second thread would pay.
const SHORTEST_SHARED: usize = 1 << 20;

impl<'t> TextReader<'t, '_> {
    /// Call at the first node.
    pub(super) fn skimmer(&self) -> Option<Skimmer<'t>> {
        let types = self.loader.rules.types?;
        (self.scanner.rest().len() >= SHORTEST_SHARED && pipeline::has_threads())
            .then(|| Skimmer::new(&self.scanner, types, self.loader.rules.limits.nesting))?
    }

    /// Reads from the first node to the end of the list.
    pub(super) fn nodes_skimmed_ahead(&mut self, skimmer: &Skimmer<'t>) -> Scan<()> {
        let mut starts = (self.scanner.offset..self.scanner.text.len()).step_by(STRETCH);
        let mut columns = vec![None; skimmer.types.len()];
        pipeline::run(&|start| (start + STRETCH, skimmer.skim(start)), |pipeline| {
            loop {
                let (end, mut skimmed) =
                    pipeline.next(&mut starts).unwrap_or((usize::MAX, Skimmed::default()));
                let mut nodes = take(&mut skimmed.nodes).into_iter().peekable();
                while let offset = self.scanner.offset
                    && offset < end
                {
                    while nodes.next_if(|node| node.text.start < offset).is_some() {}
                    let node = nodes.next_if(|node| node.text.start == offset);
                    let next = node.as_ref().and_then(|node| node.next);
                    match node {
                        Some(node) => self.take_in(node, &skimmed, skimmer, &mut columns)?,
                        None => self.next_node(Self::node)?,
                    }
                    match next {
                        Some(next) => self.scanner.offset = next,
                        None if self.scanner.next_item(&mut false)? => {}
                        None => return Ok(()),
                    }
                }
            }
        })
    }

    /// `columns` has the column of each of the skimmer's types, once that is known.
    fn take_in(
        &mut self,
        node: SkimmedNode,
        skimmed: &Skimmed,
        skimmer: &Skimmer<'t>,
        columns: &mut [Option<usize>],
    ) -> Scan<()> {
        self.next_node(|reader, slot, partial| {
            *partial = node.keys;
            for component in &skimmed.components[node.components] {
                let (key, column) =
                    (&skimmer.types[component.index].0, &mut columns[component.index]);
                *column = column.or_else(|| reader.loader.current_column(key));
                let packed = &skimmed.packed[component.packed.clone()];
                if !column.is_some_and(|column| reader.decode(slot, column, packed)) {
                    reader.scanner.offset = component.offset;
                    reader.loader.payload_thoroughly(slot, key, &mut reader.scanner)?;
                }
            }
            reader.scanner.offset = node.text.end;
            Ok(())
        })
    }

    fn decode(&mut self, slot: Slot, column: usize, packed: &[u8]) -> bool {
        let column = &mut self.loader.graph.tree.columns.all[column];
        let mut decoder = Decoder::new(packed, &mut self.loader.codec.decoding);
        column.row(slot).is_none() && column.decode(slot, &mut decoder).is_ok()
    }
}

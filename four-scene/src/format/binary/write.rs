//! Writes the body of a binary file: sections, labels, nodes, then a column for each type.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::container::Packaging;
use super::read::SMALLEST_NODE;
use super::{Compression, has};
use crate::base::budget::CREDIT_PER_BYTE;
use crate::base::error::Result;
use crate::codec::component::{Column, Spaced};
use crate::codec::json::{Json, Printer};
use crate::codec::wire::{Encoder, Fault, Layout, Put, Reader, Unpacker};
use crate::format::{Output, Saver, rigs};
use crate::graph::{Reference, Typed};
use crate::model::node::{Node, Transform};

/// About what a node with a few components takes, so that a buffer seldom has to grow.
const BYTES_PER_NODE: usize = 96;

/// The payloads of one key.
#[derive(Default)]
struct UntypedColumn {
    /// Their JSON, end to end.
    text: String,
    /// The place of each, and where it is in the text.
    entries: Vec<(usize, Range<usize>)>,
}

impl UntypedColumn {
    fn push(&mut self, place: usize, json: &Json) {
        let start = self.text.len();
        json.write_compact(&mut self.text);
        self.entries.push((place, start..self.text.len()));
    }
}

/// Returns the file, unless `output` is a stream.
pub(crate) fn write(
    saver: &mut Saver<'_>,
    compression: Compression,
    output: &mut Output<'_>,
) -> Result<Vec<u8>> {
    if !output.is_stream() {
        saver.encoder.bytes.reserve(saver.slots.len() * BYTES_PER_NODE);
    }
    let version = saver.binary_version();
    let packaging = Packaging::start(
        &mut saver.encoder.bytes,
        version,
        saver.meta.as_ref(),
        compression,
        output,
        saver.limits,
    )?;
    let mut writer =
        BinaryWriter { saver, packaging, untyped: BTreeMap::new(), entries: Vec::new() };
    writer.sections();
    writer.labels();
    writer.flat(BinaryWriter::nodes)?;
    for column in writer.saver.columns.clone() {
        match column.owns_memory() {
            true => writer.typed_column(column)?,
            false => writer.flat(|writer| writer.typed_column(column))?,
        }
    }
    writer.untyped_columns()?;
    // No column has an empty key.
    writer.saver.encoder.bytes.put_str("");
    writer.packaging.finish(&mut writer.saver.encoder.bytes)?;
    Ok(std::mem::take(&mut saver.encoder.bytes))
}

struct BinaryWriter<'w, 's, 'o> {
    saver: &'w mut Saver<'s>,
    packaging: Packaging<'w, 'o>,
    untyped: BTreeMap<SmolStr, UntypedColumn>,
    /// Those of the column at hand. The allocation is reused.
    entries: Vec<Spaced>,
}

impl BinaryWriter<'_, '_, '_> {
    /// Writes a part that a load makes little of, beyond nodes and rows.
    fn flat(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let start = self.packaging.position(&self.saver.encoder.bytes);
        write(self)?;
        let length = self.packaging.position(&self.saver.encoder.bytes) - start;
        self.packaging.output.bulk.flat += length;
        Ok(())
    }

    fn sections(&mut self) {
        let bases = self.saver.bases();
        let Saver { graph, rigs, state, encoder, .. } = self.saver;
        let (sections, floats) = rigs::binary_sections(rigs, &graph.ledger.labels);
        put_members(
            &mut encoder.bytes,
            sections.iter().chain(&graph.ledger.sections.others).chain(bases).chain(&*state),
        );
        rigs::put_bulk(&mut encoder.bytes, rigs, &floats);
    }

    /// Writes the labels that a saved node has or a saved component names, and no others.
    fn labels(&mut self) {
        let saver = &*self.saver;
        let (own, others): (Vec<_>, Vec<_>) =
            saver.graph.ledger.labels.iter().partition(|&(id, _)| saver.is_saved(id));
        let mut labels: Vec<SmolStr> = own.into_iter().map(|(_, label)| label.into()).collect();
        if !others.is_empty() {
            let mut encoder = Encoder::new(saver.encoder.context.clone(), saver.limits.nesting);
            let (included, missing) =
                (|slot| saver.place(slot).is_some(), |id| !saver.is_saved(id));
            let mut targets = HashSet::default();
            let note = &mut |reference: Reference| _ = targets.insert(reference.target);
            saver.graph.visit_dangling(Typed::Search, &mut encoder, included, missing, note);
            let spelled = targets.into_iter().filter_map(|id| saver.graph.ledger.labels.get(id));
            labels.extend(spelled.map(SmolStr::new));
        }
        labels.sort_unstable();
        labels.dedup();
        let bytes = &mut self.saver.encoder.bytes;
        bytes.put_count(labels.len());
        labels.iter().for_each(|label| bytes.put_str(label));
    }

    fn nodes(&mut self) -> Result<()> {
        self.keep_payloads(0);
        self.saver.encoder.bytes.put_count(self.saver.slots.len() - 1);
        for place in 1..self.saver.slots.len() {
            let (node, parent) = (self.saver.node(place), self.saver.parent_place(place));
            self.saver.prefetch_after(place);
            let bytes = &mut self.saver.encoder.bytes;
            if node.details.is_some() {
                let start = bytes.len();
                put_node_with_extra(bytes, node, place - parent);
                // A link is parsed, and its overrides are decoded.
                self.packaging.output.bulk.content += match node.details().unknown_keys.is_empty() {
                    true => node.footprint(0),
                    false => CREDIT_PER_BYTE * (bytes.len() - start - SMALLEST_NODE) as u64,
                };
                self.keep_payloads(place);
            } else {
                put_node(bytes, node, &node.transform, 0, place - parent);
            }
            self.packaging.offer(&mut self.saver.encoder.bytes)?;
        }
        Ok(())
    }

    fn keep_payloads(&mut self, place: usize) {
        for (name, payload) in self.saver.kept_payloads(place) {
            self.untyped.entry(payload.key(name)).or_default().push(place, &payload.json);
        }
    }

    fn typed_column(&mut self, column: &Column) -> Result<()> {
        let mut entries = std::mem::take(&mut self.entries);
        self.list_entries(column, &mut entries);
        if self.saver.has_untyped_rows(column) {
            entries.retain(|entry| {
                !self.set_aside_untyped(column, entry.gap as usize, entry.row as usize)
            });
        }
        let mut next_place = 0;
        for entry in &mut entries {
            (entry.gap, next_place) = (entry.gap - next_place, entry.gap + 1);
        }
        if !entries.is_empty() {
            put_column_head(
                &mut self.saver.encoder.bytes,
                &column.info.key(),
                column.info.layout(),
                entries.len(),
            );
            self.values(column, &entries)?;
        }
        self.entries = entries;
        Ok(())
    }

    /// The saved components of a column in order, each with its gap from place 0.
    fn list_entries(&self, column: &Column, entries: &mut Vec<Spaced>) {
        let saver = &*self.saver;
        entries.clear();
        // Sorting is quicker for a rare type, and asking every node for a common one.
        if column.holders().len() < saver.slots.len() / 32 {
            let rows = column.holders().iter().zip(0..);
            entries.extend(
                rows.filter_map(|(&slot, row)| {
                    Some(Spaced { gap: saver.place(slot)? as u32, row })
                }),
            );
            entries.sort_unstable_by_key(|entry| entry.gap);
            return;
        }
        // Whether a node has the component is a coin toss, so this is written without a branch on it.
        entries.resize(column.holders().len() + 1, Spaced::default());
        let (first, mut count) = (usize::from(saver.place(saver.slots[0]).is_none()), 0);
        let unfilled = entries.as_mut_slice();
        for (&slot, place) in saver.slots[first..].iter().zip(first as u32..) {
            let row = column.row(slot);
            unfilled[count] = Spaced { gap: place, row: row.unwrap_or(0) as u32 };
            count += usize::from(row.is_some());
        }
        entries.truncate(count);
    }

    /// Unknown fields have no place in the type's layout, so such a component is written untyped.
    fn set_aside_untyped(&mut self, column: &Column, place: usize, row: usize) -> bool {
        let is_untyped = self.saver.is_untyped_row(column, row);
        if is_untyped && let Some(payload) = self.saver.payload(column, row) {
            let payloads = self.untyped.entry(payload.key(column.info.name())).or_default();
            payloads.push(place, &payload.json);
        }
        is_untyped
    }

    fn values(&mut self, column: &Column, mut entries: &[Spaced]) -> Result<()> {
        let safe_indirections = column.info.layout().indirections_within(self.saver.limits.nesting);
        while let [first, ..] = entries {
            let run = |encoder: &mut Encoder| {
                column.encode_run(entries, encoder, self.packaging.enough())
            };
            let done = safe_indirections
                .map_or(0, |most| self.saver.encoder.within_indirections(most, run));
            if done == 0
                && let Err(fault) = self.doubtful_value(column, *first)
            {
                self.saver.failed(column, first.row as usize, fault);
            }
            entries = &entries[done.max(1)..];
            self.packaging.offer(&mut self.saver.encoder.bytes)?;
        }
        Ok(())
    }

    /// Writes a value that fails, or might be nested too deeply. That limit is on levels of text,
    /// so that what one format saves the other can hold.
    fn doubtful_value(
        &mut self,
        column: &Column,
        Spaced { gap, row }: Spaced,
    ) -> Result<(), Fault> {
        let encoder = &mut self.saver.encoder;
        encoder.bytes.put_varint(gap.into());
        let start = encoder.bytes.len();
        column.encode(row as usize, encoder)?;
        let unpacker = Unpacker::new(
            column.info.layout(),
            &self.saver.graph.ledger.labels,
            encoder.max_nesting,
        );
        unpacker.print(&mut Reader::new(&encoder.bytes[start..]), &mut Printer::default())
    }

    fn untyped_columns(&mut self) -> Result<()> {
        let bytes = &mut self.saver.encoder.bytes;
        for (key, UntypedColumn { text, mut entries }) in std::mem::take(&mut self.untyped) {
            entries.sort_unstable_by_key(|&(place, _)| place);
            self.packaging.output.bulk.copies += (key.len() * entries.len()) as u64;
            put_column_head(bytes, &key, &Layout::any(), entries.len());
            let mut next_place = 0;
            for (place, range) in entries {
                bytes.put_count(place - next_place);
                bytes.put_str(&text[range]);
                next_place = place + 1;
                self.packaging.offer(bytes)?;
            }
        }
        Ok(())
    }
}

fn put_column_head(bytes: &mut Vec<u8>, key: &str, layout: &Layout, count: usize) {
    bytes.put_str(key);
    layout.store(bytes);
    bytes.put_count(count);
}

#[inline]
fn flag(flag: u8, is_set: bool) -> u8 {
    flag * u8::from(is_set)
}

/// Up to the scale. The caller adds the `extra_parts`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn put_node(
    bytes: &mut Vec<u8>,
    node: &Node,
    transform: &Transform,
    extra_parts: u8,
    distance_to_parent: usize,
) {
    let (position, rotation, scale) = transform.saved();
    bytes.push(
        flag(has::NAME, !node.name.is_empty())
            | flag(has::POSITION, position.is_some())
            | flag(has::ROTATION, rotation.is_some())
            | flag(has::SCALE, scale.is_some())
            | extra_parts,
    );
    bytes.put_id(node.id);
    bytes.put_count(distance_to_parent);
    if !node.name.is_empty() {
        bytes.put_str(&node.name);
    }
    put_floats_if(bytes, position.is_some(), &transform.position);
    put_floats_if(bytes, rotation.is_some(), &transform.rotation);
    put_floats_if(bytes, scale.is_some(), &transform.scale);
}

/// Writing and taking back is quicker than a branch that cannot be guessed.
#[inline]
fn put_floats_if<const N: usize>(bytes: &mut Vec<u8>, is_saved: bool, floats: &[f32; N]) {
    let end = bytes.len() + size_of_val(floats) * usize::from(is_saved);
    bytes.put_floats(floats);
    bytes.truncate(end);
}

fn put_node_with_extra(bytes: &mut Vec<u8>, node: &Node, distance_to_parent: usize) {
    let (pose, details) = (node.pose(), node.details());
    let digits = pose.carried_digits();
    let has_other_keys = !details.unknown_keys.is_empty() || digits.is_some();
    let extra_parts = flag(has::PIVOT, pose.saved_pivot().is_some())
        | flag(has::MATRIX, pose.matrix.is_some())
        | flag(has::HIDDEN, details.is_hidden)
        | flag(has::OTHER_KEYS, has_other_keys);
    put_node(bytes, node, &pose.transform, extra_parts, distance_to_parent);
    pose.saved_pivot().inspect(|floats| bytes.put_floats(floats));
    pose.matrix.inspect(|floats| bytes.put_floats(floats));
    if has_other_keys {
        put_members(bytes, details.unknown_keys.iter().chain(&digits));
    }
}

fn put_members<'j>(
    bytes: &mut Vec<u8>,
    members: impl Iterator<Item = &'j (SmolStr, Json)> + Clone,
) {
    bytes.put_count(members.clone().count());
    for (key, value) in members {
        bytes.put_str(key);
        bytes.put_str(&Json::to_compact(value));
    }
}

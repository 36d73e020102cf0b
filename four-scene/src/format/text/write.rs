//! Writes canonical text.

use std::mem::take;

use smol_str::SmolStr;

use super::FORMAT;
use super::comments::{inserted, place};
use crate::base::error::Result;
use crate::base::prefetch::DISTANCE;
use crate::codec::component::{Column, Payload};
use crate::codec::json::{Json, Key, Printer};
use crate::codec::wire::{Reader, Unpacker};
use crate::format::sections::SCHEMA;
use crate::format::{Output, Saver, rigs};
use crate::model::node::{Node, Pose, PoseKey};

/// The size of the text is guessed from this many nodes, so that its buffer seldom has to move.
const SAMPLED_NODES: usize = 256;
/// One large map among the first nodes says nothing about the rest.
const MOST_BYTES_PER_NODE: usize = 1024;
/// What each node takes for its braces, its indentation and the key of its id.
const SMALLEST_NODE: u64 = 12;

/// Returns the text, unless `output` is a stream.
pub(crate) fn write(saver: &mut Saver<'_>, output: &mut Output<'_>) -> Result<String> {
    let comments = take(&mut saver.comments);
    saver.comments.has_foreign = comments.has_foreign;
    // Comments are put into the whole text.
    let enough = if comments.by_holder.is_empty() { output.enough() } else { usize::MAX };
    let columns = saver.columns.iter().map(|&column| LiveColumn::new(column, saver)).collect();
    let mut writer =
        TextWriter { rows: RowsByPlace::new(saver), columns, saver, printer: Printer::default() };
    writer.head();
    writer.printer.key(false, "nodes");
    writer.printer.open('[');
    for place in 1..writer.saver.slots.len() {
        if place == SAMPLED_NODES && !output.is_stream() {
            let per_node = (writer.printer.text.len() / SAMPLED_NODES).min(MOST_BYTES_PER_NODE);
            writer
                .printer
                .text
                .reserve((per_node + per_node / 8) * (writer.saver.slots.len() - place));
        }
        writer.saver.prefetch_after(place);
        writer.node(place);
        writer.saver.limits.check_file_size(writer.printer.text.len() as u64)?;
        if writer.printer.text.len() >= enough {
            output.write(writer.printer.text.as_bytes(), &writer.saver.limits)?;
            writer.printer.text.clear();
        }
    }
    writer.printer.close(']', writer.saver.slots.len() == 1);
    writer.tail();
    if !comments.by_holder.is_empty() {
        let text = &mut writer.printer.text;
        *text = inserted(text, place(&comments, text, writer.saver.limits.nesting));
    }
    output.write(writer.printer.text.as_bytes(), &writer.saver.limits)?;
    output.bulk.flat = SMALLEST_NODE * (writer.saver.slots.len() as u64 - 1);
    Ok(writer.printer.text)
}

struct LiveColumn<'s> {
    column: &'s Column,
    key: Key,
    unpacker: Unpacker<'s>,
}

impl<'s> LiveColumn<'s> {
    fn new(column: &'s Column, saver: &Saver<'s>) -> Self {
        let unpacker =
            Unpacker::new(column.info.layout(), &saver.graph.ledger.labels, saver.limits.nesting);
        Self { column, key: Key::new(&column.info.key()), unpacker }
    }
}

/// The live components of each place, as a column and a row, in the order of their names.
///
/// Asking every column about every node would take as long as there are types times nodes.
struct RowsByPlace {
    /// Those of place `p` are `entries[ends[p]..ends[p + 1]]`.
    ends: Vec<usize>,
    entries: Vec<(u32, u32)>,
}

impl RowsByPlace {
    fn new(saver: &Saver<'_>) -> Self {
        let each = |visit: &mut dyn FnMut(usize, (u32, u32))| {
            for (column, index) in saver.columns.iter().zip(0..) {
                for (&slot, row) in column.holders().iter().zip(0..) {
                    if let Some(place) = saver.place(slot) {
                        visit(place, (index, row));
                    }
                }
            }
        };
        // A counting sort. While it fills, `ends[p + 1]` moves from the start of `p` to its end.
        let mut ends = vec![0; saver.slots.len() + 2];
        each(&mut |place, _| ends[place + 2] += 1);
        (2..ends.len()).for_each(|index| ends[index] += ends[index - 1]);
        let mut entries = vec![(0, 0); ends[ends.len() - 1]];
        each(&mut |place, entry| {
            entries[ends[place + 1]] = entry;
            ends[place + 1] += 1;
        });
        Self { ends, entries }
    }
}

struct TextWriter<'w, 's> {
    saver: &'w mut Saver<'s>,
    printer: Printer,
    columns: Vec<LiveColumn<'s>>,
    rows: RowsByPlace,
}

impl TextWriter<'_, '_> {
    fn head(&mut self) {
        self.printer.open('{');
        let schema = self.saver.graph.ledger.sections.others.iter().find(|(key, _)| key == SCHEMA);
        if let Some((key, schema)) = schema {
            self.printer.key(true, key);
            self.printer.json(schema);
        }
        self.printer.key(schema.is_none(), "format");
        self.printer.string(FORMAT);
        self.printer.key(false, "version");
        self.printer.integer(false, self.saver.text_version().into());
        if let Some(meta) = &self.saver.meta {
            self.printer.key(false, "meta");
            self.printer.json(meta);
        }
        self.components(0, "\"globals\": ");
    }

    fn tail(&mut self) {
        self.members(&rigs::text_sections(&self.saver.rigs, &self.saver.graph.ledger.labels));
        self.members(
            self.saver.graph.ledger.sections.others.iter().filter(|(key, _)| key != SCHEMA),
        );
        self.members(self.saver.bases());
        let state = self.saver.state.take();
        self.members(&state);
        self.printer.close('}', false);
        self.printer.text.push('\n');
    }

    fn members<'j>(&mut self, members: impl IntoIterator<Item = &'j (SmolStr, Json)>) {
        for (key, value) in members {
            self.printer.key(false, key);
            self.printer.json(value);
        }
    }

    /// Starts a member other than the first, from its quoted key and colon.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn member(&mut self, member: &str) {
        self.printer.line(false);
        self.printer.text.push_str(member);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn floats<const N: usize>(&mut self, member: &str, floats: Option<&[f32; N]>) {
        if let Some(floats) = floats {
            self.member(member);
            self.printer.floats(floats);
        }
    }

    fn node(&mut self, place: usize) {
        let (node, labels) = (self.saver.node(place), &self.saver.graph.ledger.labels);
        self.printer.line(place == 1);
        self.printer.open('{');
        self.printer.line(true);
        self.printer.text.push_str("\"id\": ");
        self.printer.id(node.id, labels);
        if !node.name.is_empty() {
            self.member("\"name\": ");
            self.printer.string(&node.name);
        }
        if let parent @ 1.. = self.saver.parent_place(place) {
            self.member("\"parent\": ");
            self.printer.id(self.saver.node(parent).id, labels);
        }
        if node.details.is_some() {
            self.keys_with_extra(node);
        } else {
            let (position, rotation, scale) = node.transform.saved();
            self.floats("\"position\": ", position);
            self.floats("\"rotation\": ", rotation);
            self.floats("\"scale\": ", scale);
        }
        self.components(place, "\"components\": ");
        self.printer.close('}', false);
    }

    fn pose_key<const N: usize>(&mut self, pose: &Pose, key: PoseKey, floats: Option<&[f32; N]>) {
        if let Some(digits) = pose.digits(key) {
            self.printer.key(false, key.name());
            self.printer.json(digits);
        } else if let Some(floats) = floats {
            self.printer.key(false, key.name());
            self.printer.floats(floats);
        }
    }

    fn keys_with_extra(&mut self, node: &Node) {
        let (pose, details) = (node.pose(), node.details());
        let (position, rotation, scale) = pose.transform.saved();
        self.pose_key(&pose, PoseKey::Position, position);
        self.pose_key(&pose, PoseKey::Rotation, rotation);
        self.pose_key(&pose, PoseKey::Scale, scale);
        self.pose_key(&pose, PoseKey::Pivot, pose.saved_pivot());
        self.pose_key(&pose, PoseKey::Matrix, pose.matrix.as_ref());
        if details.is_hidden {
            self.member("\"visible\": false");
        }
        self.members(&details.unknown_keys);
    }

    /// Writes the live and the kept components of a place, merged by name.
    #[inline]
    fn components(&mut self, place: usize, member: &str) {
        let live = self.rows.ends[place]..self.rows.ends[place + 1];
        // Most nodes have no details, and are spared making and asking an iterator.
        let has_details = self.saver.node(place).details.is_some();
        let mut kept = has_details.then(|| self.saver.kept_payloads(place).peekable());
        if live.is_empty() && kept.as_mut().is_none_or(|kept| kept.peek().is_none()) {
            return;
        }
        self.member(member);
        self.printer.open('{');
        let mut first = true;
        for entry in live {
            if let Some(&(column, later_row)) = self.rows.entries.get(entry + DISTANCE) {
                self.columns[column as usize].column.prefetch(later_row as usize);
            }
            let (column, row) = self.rows.entries[entry];
            let name = self.columns[column as usize].column.info.name();
            while let Some(kept) = &mut kept
                && let Some((name, payload)) = kept.next_if(|&(kept, _)| kept < name)
            {
                self.payload(std::mem::take(&mut first), name, payload);
            }
            self.live(std::mem::take(&mut first), column as usize, row as usize);
        }
        if let Some(kept) = kept {
            kept.for_each(|(name, it)| self.payload(std::mem::take(&mut first), name, it));
        }
        self.printer.close('}', false);
    }

    fn payload(&mut self, is_first: bool, name: &str, payload: &Payload) {
        self.printer.key(is_first, &payload.key(name));
        self.printer.json(&payload.json);
    }

    /// After a failure the text is useless, and writing goes on only to find the other failures.
    #[inline]
    fn live(&mut self, is_first: bool, column: usize, row: usize) {
        let LiveColumn { column, ref key, unpacker } = self.columns[column];
        if self.saver.is_untyped_row(column, row) {
            if let Some(payload) = self.saver.payload(column, row) {
                self.payload(is_first, column.info.name(), &payload);
            }
            return;
        }
        self.printer.known_key(is_first, key);
        let encoder = &mut self.saver.encoder;
        encoder.bytes.clear();
        let encoded = column.encode(row, encoder);
        if let Err(fault) = encoded
            .and_then(|()| unpacker.print(&mut Reader::new(&encoder.bytes), &mut self.printer))
        {
            self.saver.failed(column, row, fault);
        }
    }
}

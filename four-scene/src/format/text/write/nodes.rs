//! Printing a batch of nodes. It needs nothing else, so any thread can do it.

use super::batch::{Batch, BatchedNode, Component};
use super::members;
use crate::base::id::Labels;
use crate::codec::component::Payload;
use crate::codec::json::{Key, Printer};
use crate::codec::wire::{Fault, Layout, Reader, Unpacker};
use crate::format::Saver;
use crate::model::node::{Node, Pose, PoseKey};

/// What all batches are printed with.
pub(super) struct Spellings<'s> {
    /// Those of the saver's columns.
    columns: Vec<(Key, &'s Layout)>,
    labels: &'s Labels,
    max_nesting: usize,
}

impl<'s> Spellings<'s> {
    pub fn new(saver: &Saver<'s>) -> Self {
        let columns = saver.columns.iter().map(|it| (Key::new(&it.info.key()), it.info.layout()));
        Self {
            columns: columns.collect(),
            labels: &saver.graph.ledger.labels,
            max_nesting: saver.limits.nesting,
        }
    }
}

/// A row of one of the saver's columns that cannot be printed.
pub(super) struct Failure {
    pub column: usize,
    pub row: usize,
    pub fault: Fault,
}

pub(super) struct NodeWriter<'w> {
    pub printer: &'w mut Printer,
    pub failures: &'w mut Vec<Failure>,
    pub spellings: &'w Spellings<'w>,
}

impl NodeWriter<'_> {
    pub fn batch(&mut self, batch: &Batch<'_>) {
        for (node, place) in batch.nodes.iter().zip(batch.first_place..) {
            match place {
                0 => self.components("\"globals\": ", &batch.components, &batch.packed),
                _ => self.node(node, place == 1, batch),
            }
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

    fn node(&mut self, batched: &BatchedNode<'_>, is_first: bool, batch: &Batch<'_>) {
        let (node, labels) = (batched.node, self.spellings.labels);
        self.printer.line(is_first);
        self.printer.open('{');
        self.printer.line(true);
        self.printer.text.push_str("\"id\": ");
        self.printer.id(node.id, labels);
        if !node.name.is_empty() {
            self.member("\"name\": ");
            self.printer.string(&node.name);
        }
        if let Some(parent) = batched.parent {
            self.member("\"parent\": ");
            self.printer.id(parent, labels);
        }
        if node.details.is_some() {
            self.keys_with_extra(node);
        } else {
            let (position, rotation, scale) = node.transform.saved();
            self.floats("\"position\": ", position);
            self.floats("\"rotation\": ", rotation);
            self.floats("\"scale\": ", scale);
        }
        let components = &batch.components[batched.components.clone()];
        self.components("\"components\": ", components, &batch.packed);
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
        members(self.printer, &details.unknown_keys);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn components(&mut self, member: &str, components: &[Component<'_>], packed: &[u8]) {
        if components.is_empty() {
            return;
        }
        self.member(member);
        self.printer.open('{');
        for (index, component) in components.iter().enumerate() {
            match component {
                &Component::Packed { column, row, start } => {
                    self.packed(index == 0, column as usize, row as usize, &packed[start..]);
                }
                Component::Kept(name, payload) => self.payload(index == 0, name, payload),
                Component::Untyped(name, payload) => self.payload(index == 0, name, payload),
            }
        }
        self.printer.close('}', false);
    }

    fn payload(&mut self, is_first: bool, name: &str, payload: &Payload) {
        self.printer.key(is_first, &payload.key(name));
        self.printer.json(&payload.json);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn packed(&mut self, is_first: bool, column: usize, row: usize, bytes: &[u8]) {
        let Spellings { columns, labels, max_nesting } = self.spellings;
        let (key, layout) = &columns[column];
        self.printer.known_key(is_first, key);
        let unpacker = Unpacker::new(layout, labels, *max_nesting);
        if let Err(fault) = unpacker.print(&mut Reader::new(bytes), self.printer) {
            self.failures.push(Failure { column, row, fault });
        }
    }
}

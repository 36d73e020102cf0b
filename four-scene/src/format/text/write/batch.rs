//! Encoding the components of a few nodes, for printing later. All code of a user's runs here.

use std::mem::take;
use std::ops::Range;

use crate::base::id::NodeId;
use crate::base::prefetch::DISTANCE;
use crate::codec::component::Payload;
use crate::format::Saver;
use crate::model::node::Node;

/// A batch ends at either of these, so that it is still in the cache when it is printed.
const MOST_NODES: usize = 128;
const MOST_BYTES: usize = 32 << 10;

pub(super) struct Batch<'s> {
    pub first_place: usize,
    pub nodes: Vec<BatchedNode<'s>>,
    pub components: Vec<Component<'s>>,
    pub packed: Vec<u8>,
}

pub(super) struct BatchedNode<'s> {
    pub node: &'s Node,
    pub parent: Option<NodeId>,
    pub components: Range<usize>,
}

pub(super) enum Component<'s> {
    /// A row of one of the saver's columns, and where its bytes start.
    Packed {
        column: u32,
        row: u32,
        start: usize,
    },
    Kept(&'s str, &'s Payload),
    /// A live one that has unknown data.
    Untyped(&'s str, Box<Payload>),
}

pub(super) struct Batcher<'w, 's> {
    pub saver: &'w mut Saver<'s>,
    rows: RowsByPlace,
    next_place: usize,
}

impl<'w, 's> Batcher<'w, 's> {
    pub fn new(saver: &'w mut Saver<'s>) -> Self {
        Self { rows: RowsByPlace::new(saver), saver, next_place: 0 }
    }

    /// Adds the live and the kept components of a place, merged by name.
    #[inline]
    fn components(&mut self, place: usize, components: &mut Vec<Component<'s>>) {
        // Most nodes have no details, and are spared making and asking an iterator.
        let has_details = self.saver.node(place).details.is_some();
        let mut kept = has_details.then(|| self.saver.kept_payloads(place).peekable());
        for entry in self.rows.ends[place]..self.rows.ends[place + 1] {
            if let Some(&(column, later_row)) = self.rows.entries.get(entry + DISTANCE) {
                self.saver.columns[column as usize].prefetch(later_row as usize);
            }
            if let Some(&(column, sooner_row)) = self.rows.entries.get(entry + DISTANCE / 2) {
                self.saver.columns[column as usize].prefetch_pointees(sooner_row as usize);
            }
            let (column, row) = self.rows.entries[entry];
            while let Some(kept) = &mut kept
                && let name = self.saver.columns[column as usize].info.name()
                && let Some((name, payload)) = kept.next_if(|&(kept, _)| kept < name)
            {
                components.push(Component::Kept(name, payload));
            }
            self.live(column, row, components);
        }
        if let Some(kept) = kept {
            components.extend(kept.map(|(name, payload)| Component::Kept(name, payload)));
        }
    }

    /// After a failure the text is useless, and writing goes on only to find the other failures.
    #[inline]
    fn live(&mut self, index: u32, row: u32, components: &mut Vec<Component<'s>>) {
        let (column, start) = (self.saver.columns[index as usize], self.saver.encoder.bytes.len());
        if self.saver.is_untyped_row(column, row as usize) {
            let payload = self.saver.payload(column, row as usize);
            let name = column.info.name();
            return components.extend(payload.map(|it| Component::Untyped(name, Box::new(it))));
        }
        match column.encode(row as usize, &mut self.saver.encoder) {
            Ok(()) => components.push(Component::Packed { column: index, row, start }),
            Err(fault) => self.saver.failed(column, row as usize, fault),
        }
    }
}

/// The first batch has the scene itself, and nothing else.
impl<'s> Iterator for Batcher<'_, 's> {
    type Item = Batch<'s>;

    fn next(&mut self) -> Option<Batch<'s>> {
        let first_place = Some(self.next_place).filter(|&place| place < self.saver.slots.len())?;
        let count = if first_place == 0 { 1 } else { self.saver.slots.len() - first_place };
        let count = count.min(MOST_NODES);
        let (mut nodes, mut components) =
            (Vec::with_capacity(count), Vec::with_capacity(4 * count));
        self.saver.encoder.bytes = Vec::with_capacity(count * MOST_BYTES / MOST_NODES);
        while nodes.len() < count && self.saver.encoder.bytes.len() < MOST_BYTES {
            let (place, start) = (self.next_place, components.len());
            self.saver.prefetch_after(place);
            self.components(place, &mut components);
            let parent = (place > 0).then(|| self.saver.parent_place(place)).filter(|&it| it > 0);
            nodes.push(BatchedNode {
                node: self.saver.node(place),
                parent: parent.map(|parent| self.saver.node(parent).id),
                components: start..components.len(),
            });
            self.next_place += 1;
        }
        Some(Batch { first_place, nodes, components, packed: take(&mut self.saver.encoder.bytes) })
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

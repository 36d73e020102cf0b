//! Whole entities on their way into a host, once nothing can fail any more.

use std::any::{Any, type_name};
use std::fmt;

use foldhash::HashMap;

use super::allocation::Allocation;
use super::order::Order;
use super::stage::Staged;
use super::{Host, Kept, Part};
use crate::base::id::{NodeId, Slot};
use crate::graph::{Storage, Tree};
use crate::model::node::Transform;

const TAKEN_ONCE: &str = "a component is taken once";

/// A `Vec<Option<T>>` whose values are moved out one by one.
pub(super) trait HeldValues: Any {
    fn get_mut(&mut self, row: usize) -> &mut dyn Any;
    fn take_boxed(&mut self, row: usize) -> Box<dyn Any + Send + Sync>;
}

impl<T: Any + Send + Sync> HeldValues for Vec<Option<T>> {
    fn get_mut(&mut self, row: usize) -> &mut dyn Any {
        self[row].as_mut().expect(TAKEN_ONCE)
    }

    fn take_boxed(&mut self, row: usize) -> Box<dyn Any + Send + Sync> {
        Box::new(self[row].take().expect(TAKEN_ONCE))
    }
}

/// The values of a type that is described at run time.
#[cfg(feature = "bevy-0_20")]
pub(super) struct Boxes(pub Vec<Option<Box<dyn Any + Send + Sync>>>);

#[cfg(feature = "bevy-0_20")]
impl HeldValues for Boxes {
    fn get_mut(&mut self, row: usize) -> &mut dyn Any {
        &mut **self.0[row].as_mut().expect(TAKEN_ONCE)
    }

    fn take_boxed(&mut self, row: usize) -> Box<dyn Any + Send + Sync> {
        self.0[row].take().expect(TAKEN_ONCE)
    }
}

/// A component for a host to take.
#[must_use = "the component is lost unless it is taken"]
pub struct HeldValue<'v> {
    pub(super) values: &'v mut dyn HeldValues,
    pub(super) row: usize,
}

impl HeldValue<'_> {
    /// The component.
    ///
    /// # Panics
    ///
    /// If `T` is not the type whose access came with it.
    #[inline]
    pub fn take<T: 'static>(self) -> T {
        let values = (self.values as &mut dyn Any).downcast_mut::<Vec<Option<T>>>();
        let values = values.unwrap_or_else(|| panic!("the value is no `{}`", type_name::<T>()));
        values[self.row].take().expect(TAKEN_ONCE)
    }

    /// The component, for an engine that stores it boxed.
    pub fn into_box(self) -> Box<dyn Any + Send + Sync> {
        self.values.take_boxed(self.row)
    }
}

impl fmt::Debug for HeldValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HeldValue").finish_non_exhaustive()
    }
}

/// What an entity of a [`Batch`] is given beside its components.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Frame<'f, E> {
    /// It is alive, unless a hook has despawned it.
    pub entity: E,
    /// Whether it has just been spawned. Otherwise it loses the name, the parent and the kept data
    /// that it is not given, and its mark as run-time only.
    pub is_new: bool,
    /// `None` leaves it as it is.
    pub id: Option<NodeId>,
    /// Empty if it has none.
    pub name: &'f str,
    /// `None` leaves it as it is.
    pub transform: Option<Transform>,
    /// For [`Host::set_visible`].
    pub is_visible: bool,
    /// `None` for a root.
    pub parent: Option<E>,
    /// As [`Part::Kept`].
    pub kept: Option<&'f Kept>,
}

impl<'f, E: Copy> Frame<'f, E> {
    /// The same, as calls of [`Host::set`].
    pub fn parts(self) -> impl Iterator<Item = Part<'f, E>> {
        let is_old = !self.is_new;
        let parts = [
            self.id.map(Part::Id),
            (is_old || !self.name.is_empty()).then_some(Part::Name(self.name)),
            self.transform.map(Part::Transform),
            (is_old || self.parent.is_some()).then_some(Part::Parent(self.parent)),
            (is_old || self.kept.is_some()).then(|| Part::Kept(self.kept.cloned())),
            is_old.then_some(Part::NotTransient),
        ];
        parts.into_iter().flatten()
    }
}

/// The entities that [`Host::fill`] has to write, numbered from 0, and their components.
///
/// The types of those are numbered too, as *columns*. The components that an entity must lose are gone
/// already.
pub struct Batch<'b, H: Host> {
    pub(super) frames: Frames<'b, H::Entity>,
    pub(super) columns: &'b mut [Staged<H::Access>],
    pub(super) cells: Cells,
    /// Each component that the engine has not let stand, with the reason.
    pub(super) refusals: Vec<(Slot, usize, &'static str)>,
}

/// All that a [`Frame`] is made from.
#[derive(Clone, Copy)]
pub(super) struct Frames<'f, E> {
    pub tree: &'f Tree,
    /// In the order of the batch.
    pub slots: &'f [Slot],
    pub depth_first: &'f [Slot],
    pub allocation: &'f Allocation<E>,
    pub kept: &'f HashMap<Slot, Kept>,
    pub order: Option<&'f Order>,
}

impl<'b, H: Host> Batch<'b, H> {
    /// How many entities there are.
    pub fn len(&self) -> usize {
        self.frames.slots.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the batch resumes a snapshot. Its entities are then in the order that the engine has
    /// to iterate them in, also those that are not new. Otherwise parents come before their children.
    pub fn resumes_order(&self) -> bool {
        self.frames.order.is_some()
    }

    /// Whether every entity has just been spawned.
    pub fn are_all_new(&self) -> bool {
        self.frames.slots.iter().all(|&slot| self.frames.allocation.is_new(slot))
    }

    /// What the entity at `index` is given beside its components.
    #[inline]
    pub fn frame(&self, index: usize) -> Frame<'b, H::Entity> {
        self.frames.at(self.frames.slots[index])
    }

    /// The columns in which the entity at `index` has a component, in rising order.
    #[inline]
    pub fn columns(&self, index: usize) -> impl Iterator<Item = usize> {
        self.cells.of(index).iter().map(|cell| cell.column as usize)
    }

    /// For each column in turn, how to reach its type. `None` if that can only be a global.
    pub fn accesses(&self) -> impl Iterator<Item = Option<H::Access>> {
        self.columns.iter().map(|column| column.access)
    }

    /// How to reach the type of one of those columns.
    #[inline]
    pub fn access(&self, column: usize) -> H::Access {
        self.columns[column].access.expect("an entity only has what the host can hold")
    }

    /// One of the components of the entity at `index`.
    ///
    /// # Panics
    ///
    /// If the entity has none in that column.
    #[inline]
    pub fn value(&mut self, index: usize, column: usize) -> HeldValue<'_> {
        let cell = self.cells.of(index).iter().find(|cell| cell.column as usize == column);
        let row = cell.expect("the entity has a component in this column").row as usize;
        HeldValue { values: &mut *self.columns[column].values, row }
    }

    /// Hands over each component of the entity at `index`, with its column.
    #[inline]
    pub fn take_all(
        &mut self,
        index: usize,
        mut take: impl FnMut(usize, H::Access, HeldValue<'_>),
    ) {
        for cell in self.cells.of(index) {
            let (column, row) = (cell.column as usize, cell.row as usize);
            take(
                column,
                self.access(column),
                HeldValue { values: &mut *self.columns[column].values, row },
            );
        }
    }

    /// Warns that the engine has not let a component stand.
    pub fn report(&mut self, index: usize, column: usize, reason: &'static str) {
        self.refusals.push((self.frames.slots[index], column, reason));
    }

    pub(super) fn write_piecemeal(&mut self, host: &mut H) {
        let Frames { depth_first, allocation, order, .. } = self.frames;
        let mut is_in_batch = vec![false; self.frames.tree.slot_count()];
        for &slot in depth_first {
            let frame = self.frames.at(slot);
            frame.parts().for_each(|part| host.set(frame.entity, part));
            if !(frame.is_new && frame.is_visible) {
                host.set_visible(frame.entity, frame.is_visible);
            }
            is_in_batch[slot.index()] = true;
        }
        for Staged { access, holders, values, .. } in &mut *self.columns {
            let Some(access) = *access else { continue };
            let rows = holders.iter().enumerate().filter(|(_, slot)| is_in_batch[slot.index()]);
            // A component that is replaced would keep its place in the order.
            for (_, &slot) in rows.clone().filter(|_| order.is_some()) {
                host.remove(access, Some(allocation.entity(slot)));
            }
            for (row, &slot) in rows {
                let value = HeldValue { values: &mut **values, row };
                host.insert(access, Some(allocation.entity(slot)), value);
            }
        }
    }
}

impl<H: Host> fmt::Debug for Batch<'_, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("len", &self.len()).finish_non_exhaustive()
    }
}

impl<'f, E: super::HostEntity> Frames<'f, E> {
    #[inline]
    fn at(&self, slot: Slot) -> Frame<'f, E> {
        let Self { tree, allocation, order, .. } = *self;
        let (node, entity, kept) = (tree.node(slot), allocation.entity(slot), self.kept.get(&slot));
        let transform = kept.and_then(Kept::shown_transform).unwrap_or(node.transform);
        let goes_without_transform = allocation.without_transform.contains(&entity)
            || order.is_some_and(|order| order.without_transform.contains(&node.id));
        let parent = tree.parent(slot).as_node().map(|parent| allocation.entity(parent));
        Frame {
            entity,
            is_new: allocation.is_new(slot),
            id: Some(node.id).filter(|id| order.is_none_or(|it| !it.without_id.contains(id))),
            name: &node.name,
            transform: Some(transform)
                .filter(|it| !(goes_without_transform && *it == Transform::IDENTITY)),
            is_visible: !node.details().is_hidden,
            parent: parent.or_else(|| allocation.attached.get(&node.id).copied()),
            kept,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Cell {
    column: u32,
    row: u32,
}

/// Where each entity's components are. Asking every column about every entity would take as long as
/// there are types times entities.
pub(super) struct Cells {
    /// Where each entity's cells start, and then where the last one's end.
    starts: Vec<u32>,
    cells: Vec<Cell>,
}

impl Cells {
    /// A counting sort of the rows whose holders are among `slots`.
    pub fn new<A>(slots: &[Slot], slot_count: usize, columns: &[Staged<A>]) -> Self {
        // The other holders count as one more entity.
        let mut indices = vec![slots.len() as u32; slot_count];
        slots.iter().zip(0..).for_each(|(slot, index)| indices[slot.index()] = index);
        let mut starts = vec![0; slots.len() + 1];
        for slot in columns.iter().flat_map(|column| &column.holders) {
            starts[indices[slot.index()] as usize] += 1;
        }
        let mut end = 0;
        for count in &mut starts {
            end += *count;
            *count = end;
        }
        let mut cells = vec![Cell::default(); end as usize];
        for (column, staged) in columns.iter().enumerate().rev() {
            for (slot, row) in staged.holders.iter().zip(0..) {
                let start = &mut starts[indices[slot.index()] as usize];
                *start -= 1;
                cells[*start as usize] = Cell { column: column as u32, row };
            }
        }
        Self { starts, cells }
    }

    #[inline]
    fn of(&self, index: usize) -> &[Cell] {
        &self.cells[self.starts[index] as usize..self.starts[index + 1] as usize]
    }
}

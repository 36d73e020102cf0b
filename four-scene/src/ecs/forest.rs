//! A world's hierarchy, in an order that owes nothing to its archetypes.

use std::iter::successors;
use std::sync::Arc;

use foldhash::HashMap;

use super::api::Selection;
use super::binding::Bindings;
use super::census::Census;
use super::rows::{MaybeRow, Rows};
use super::world::{Ecs, Resident};

pub(super) struct Forest {
    pub rows: Arc<Rows>,
    parents: Vec<MaybeRow>,
    /// Every row, depth first.
    pub order: Vec<usize>,
    /// The rows that were made roots because their parents go round in a circle.
    pub cyclic: Vec<usize>,
}

/// The rank of an entity that has never been saved: after the others.
const UNRANKED: u64 = 1 << 63;

impl Forest {
    pub fn of<W: Ecs>(world: &W, census: &Census) -> Self {
        let residents = &census.residents;
        let rows = Arc::new(Rows::of(residents, W::index));
        let parent = |it: &Resident| it.parent.map(|parent| rows.find(parent)).unwrap_or_default();
        let parents: Vec<_> = residents.iter().map(parent).collect();
        let ranks = residents.iter().map(|resident| {
            resident.own().map_or(UNRANKED | u64::from(resident.index), |kept| kept.rank)
        });
        let mut ranked: Vec<_> = ranks.zip(0..).collect();
        world.sibling_places(|child, place| {
            rows.find(child).get().into_iter().for_each(|row| ranked[row].0 = place as u64);
        });
        ranked.sort_unstable();

        // Linked lists, each from its last sibling to its first, which a stack turns round again.
        let mut last_child = vec![MaybeRow::default(); residents.len()];
        let mut previous = last_child.clone();
        for &(_, row) in &ranked {
            if let Some(parent) = parents[row].get() {
                previous[row] = std::mem::replace(&mut last_child[parent], MaybeRow::to(row));
            }
        }
        let order = Vec::with_capacity(residents.len());
        let mut forest = Self { rows, parents, order, cyclic: Vec::new() };
        let (mut is_visited, mut stack) = (vec![false; residents.len()], Vec::new());
        for wants_roots in [true, false] {
            for &(_, top) in &ranked {
                if is_visited[top] || (wants_roots && forest.parent(top).is_some()) {
                    continue;
                }
                forest.cyclic.extend(std::mem::take(&mut forest.parents[top]).get().map(|_| top));
                stack.push(top);
                while let Some(row) = stack.pop() {
                    is_visited[row] = true;
                    forest.order.push(row);
                    let children = successors(last_child[row].get(), |&it| previous[it].get());
                    stack.extend(children.filter(|&child| !is_visited[child]));
                }
            }
        }
        forest
    }

    /// `None` for a root, an entity whose parent is gone, and one that closes a cycle.
    #[inline]
    pub fn parent(&self, row: usize) -> Option<usize> {
        self.parents[row].get()
    }

    /// The rows that a selection takes, depth first.
    pub fn selected<W: Ecs>(
        &self,
        world: &W,
        census: &Census,
        bindings: &Bindings,
        selection: Selection,
    ) -> Vec<usize> {
        let Some(marker) = selection.marker else { return self.below(census, |_| true) };
        let marker = Some(bindings.of(marker).held);
        let mut by_archetype = HashMap::default();
        self.below(census, |row| {
            let is_marked = || world.types(census.entity(row)).iter().any(|held| held.id == marker);
            *by_archetype.entry(census.residents[row].archetype).or_insert_with(is_marked)
        })
    }

    /// The rows that are tops and their descendants, depth first, but for what is transient or vacant.
    pub fn below(&self, census: &Census, mut is_top: impl FnMut(usize) -> bool) -> Vec<usize> {
        #[derive(Clone, Copy, PartialEq)]
        enum Standing {
            Outside,
            Vacant,
            Taken,
            Barred,
        }
        let by_itself = |(row, resident): (usize, &Resident)| match resident.is_transient {
            true => Standing::Barred,
            false if resident.is_vacant() => Standing::Vacant,
            false if is_top(row) => Standing::Taken,
            false => Standing::Outside,
        };
        let mut standings: Vec<_> = census.residents.iter().enumerate().map(by_itself).collect();
        let mut taken = self.order.clone();
        taken.retain(|&row| {
            standings[row] = match (self.parent(row).map(|it| standings[it]), standings[row]) {
                (Some(Standing::Barred), _) => Standing::Barred,
                (Some(Standing::Taken), Standing::Outside) => Standing::Taken,
                (_, own) => own,
            };
            standings[row] == Standing::Taken
        });
        taken
    }

    pub fn ancestors(&self, row: usize) -> impl Iterator<Item = usize> {
        successors(self.parent(row), |&parent| self.parent(parent))
    }
}

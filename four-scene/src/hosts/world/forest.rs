//! A world's hierarchy, in an order that owes nothing to its archetypes.

use std::iter::successors;

use super::bindings::{Bindings, held_for};
use super::census::{Census, Resident};
use super::rows::MaybeRow;
use super::{Host, Selection, relationships};

pub(super) struct Forest {
    parents: Vec<MaybeRow>,
    /// Every row, depth first.
    pub order: Vec<usize>,
    /// The rows that were made roots because their parents go round in a circle.
    pub cyclic: Vec<usize>,
}

impl Forest {
    pub fn of(host: &impl Host, census: &Census) -> Self {
        let Census { residents, rows } = census;
        let parent = |it: &Resident| it.parent.map(|parent| rows.find(parent)).unwrap_or_default();
        let parents: Vec<_> = residents.iter().map(parent).collect();
        let mut ranks: Vec<_> = residents.iter().map(|resident| resident.rank).collect();
        host.sibling_places(|child, place| {
            census.row(child).into_iter().for_each(|row| ranks[row] = place as u64);
        });

        let families = Families::of(&parents, &ranks);

        let order = Vec::with_capacity(residents.len());
        let mut forest = Self { parents, order, cyclic: Vec::new() };
        let mut is_visited = vec![false; residents.len()];
        families.walk(families.roots(), &mut is_visited, &mut forest.order);
        let mut unreached: Vec<_> = (0..ranks.len()).filter(|&row| !is_visited[row]).collect();
        unreached.sort_by_key(|&row| ranks[row]);
        for top in unreached {
            if !is_visited[top] {
                forest.parents[top] = MaybeRow::default();
                forest.cyclic.push(top);
                families.walk(&[top as u32], &mut is_visited, &mut forest.order);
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
    pub fn selected(
        &self,
        host: &impl Host,
        bindings: &Bindings,
        census: &Census,
        selection: Selection,
    ) -> Vec<usize> {
        let Some(marker) = selection.marker else { return self.below(census, |_| true) };
        let (marker, mut is_marked) = (held_for(marker).id(), vec![false; self.parents.len()]);
        host.types(|held, holders| {
            let marked = holders.iter().take_while(|_| held.id == Some(marker));
            marked.filter_map(|&it| census.row(it)).for_each(|row| is_marked[row] = true);
        });
        self.mark_owned(census, relationships::ownerships(host, bindings, census), &mut is_marked);
        self.below(census, |row| is_marked[row])
    }

    /// Also marks what goes with a marked row: its descendants, and what any of those own. Each edge
    /// leads from an owner to what it owns.
    fn mark_owned(&self, census: &Census, mut edges: Vec<[usize; 2]>, is_marked: &mut [bool]) {
        if edges.is_empty() {
            return;
        }
        edges.extend((0..is_marked.len()).filter_map(|row| Some([self.parent(row)?, row])));
        edges.sort_unstable();
        let mut is_live = vec![false; is_marked.len()];
        self.below(census, |_| true).into_iter().for_each(|row| is_live[row] = true);
        let mut pending = Vec::from_iter((0..is_marked.len()).filter(|&row| is_marked[row]));
        while let Some(owner) = pending.pop() {
            let from_here = &edges[edges.partition_point(|edge| edge[0] < owner)..];
            for &[_, owned] in from_here.iter().take_while(|it| it[0] == owner && is_live[owner]) {
                pending.extend((!std::mem::replace(&mut is_marked[owned], true)).then_some(owned));
            }
        }
    }

    /// The rows that are tops and their descendants, depth first, but for what is transient, vacant or
    /// the engine's own.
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
            false if resident.is_vacant => Standing::Vacant,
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
            standings[row] == Standing::Taken && !census.residents[row].is_engines
        });
        taken
    }

    pub fn ancestors(&self, row: usize) -> impl Iterator<Item = usize> {
        successors(self.parent(row), |&parent| self.parent(parent))
    }
}

/// The rows, grouped by parent and then in order of rank. The roots are the first group.
struct Families {
    members: Vec<u32>,
    /// Where each group starts, and then where the last ends.
    starts: Vec<u32>,
}

impl Families {
    /// A counting sort by parent, which leaves only siblings to be compared.
    fn of(parents: &[MaybeRow], ranks: &[u64]) -> Self {
        let group = |parent: MaybeRow| parent.get().map_or(0, |row| row + 1);
        let mut starts = vec![0; parents.len() + 2];
        parents.iter().for_each(|&parent| starts[group(parent)] += 1);
        let mut end = 0;
        for count in &mut starts {
            end += *count;
            *count = end;
        }
        let mut members = vec![0; parents.len()];
        for (row, &parent) in parents.iter().enumerate().rev() {
            let start = &mut starts[group(parent)];
            *start -= 1;
            members[*start as usize] = row as u32;
        }
        let mut ranked = Vec::new();
        for bounds in starts.windows(2).filter(|bounds| bounds[1] - bounds[0] > 1) {
            let family = &mut members[bounds[0] as usize..bounds[1] as usize];
            // With the ranks at hand, the sort waits for no memory.
            ranked.clear();
            ranked.extend(
                family.iter().map(|&row| u128::from(ranks[row as usize]) << 32 | u128::from(row)),
            );
            ranked.sort_unstable();
            family.iter_mut().zip(&ranked).for_each(|(member, &key)| *member = key as u32);
        }
        Self { members, starts }
    }

    fn group(&self, number: usize) -> &[u32] {
        &self.members[self.starts[number] as usize..self.starts[number + 1] as usize]
    }

    fn roots(&self) -> &[u32] {
        self.group(0)
    }

    /// Adds `tops` and their descendants to `order`, depth first.
    fn walk(&self, tops: &[u32], is_visited: &mut [bool], order: &mut Vec<usize>) {
        let mut stack: Vec<_> = tops.iter().rev().copied().collect();
        while let Some(row) = stack.pop() {
            let row = row as usize;
            if !std::mem::replace(&mut is_visited[row], true) {
                order.push(row);
                stack.extend(self.group(row + 1).iter().rev());
            }
        }
    }
}

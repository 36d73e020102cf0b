//! A world's hierarchy, in an order that owes nothing to its archetypes.

use foldhash::HashMap;

use super::api::Selection;
use super::binding::Bindings;
use super::census::Census;
use super::world::{Bits, Ecs, Resident};

pub(super) struct Forest {
    /// The census's row of each entity.
    pub rows: HashMap<Bits, usize>,
    /// By row. `None` for a root, an entity whose parent is gone, and one that closes a cycle.
    pub parents: Vec<Option<usize>>,
    /// Every row, depth first.
    pub order: Vec<usize>,
    /// The rows that were made roots because their parents go round in a circle.
    pub cyclic: Vec<usize>,
}

/// The rank of an entity that has never been saved: after the others.
const UNRANKED: u64 = 1 << 63;

impl Forest {
    pub fn of(world: &impl Ecs, census: &Census) -> Self {
        let residents = &census.residents;
        let rows: HashMap<_, _> = residents.iter().map(|it| it.entity).zip(0..).collect();
        let parents: Vec<_> = residents.iter().map(|it| rows.get(&it.parent?).copied()).collect();
        let ranks = residents.iter().map(|resident| {
            resident.own().map_or(UNRANKED | u64::from(resident.index), |kept| kept.rank)
        });
        let mut ranked: Vec<_> = ranks.zip(0..).collect();
        world.sibling_places(|child, place| {
            rows.get(&child).into_iter().for_each(|&row| ranked[row].0 = place as u64);
        });
        ranked.sort_unstable();

        // Linked lists, each from its last sibling to its first, which a stack turns round again.
        let mut last_child = vec![None; residents.len()];
        let mut previous = vec![None; residents.len()];
        for &(_, row) in &ranked {
            previous[row] = parents[row].and_then(|parent: usize| last_child[parent].replace(row));
        }
        let order = Vec::with_capacity(residents.len());
        let mut forest = Self { rows, parents, order, cyclic: Vec::new() };
        let (mut is_visited, mut stack) = (vec![false; residents.len()], Vec::new());
        for wants_roots in [true, false] {
            for &(_, top) in &ranked {
                if is_visited[top] || (wants_roots && forest.parents[top].is_some()) {
                    continue;
                }
                forest.cyclic.extend(forest.parents[top].take().map(|_| top));
                stack.push(top);
                while let Some(row) = stack.pop() {
                    is_visited[row] = true;
                    forest.order.push(row);
                    let children = std::iter::successors(last_child[row], |&child| previous[child]);
                    stack.extend(children.filter(|&child| !is_visited[child]));
                }
            }
        }
        forest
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
            standings[row] = match (self.parents[row].map(|it| standings[it]), standings[row]) {
                (Some(Standing::Barred), _) => Standing::Barred,
                (Some(Standing::Taken), Standing::Outside) => Standing::Taken,
                (_, own) => own,
            };
            standings[row] == Standing::Taken
        });
        taken
    }

    pub fn ancestors(&self, row: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parents[row], |&parent| self.parents[parent])
    }
}

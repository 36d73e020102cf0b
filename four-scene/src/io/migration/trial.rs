//! Running one step of a migration on many stand-ins at once.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};

use foldhash::HashSet;
use smol_str::SmolStr;

use crate::base::error::Result;
use crate::base::id::{IdMap, Namesakes, NodeId, Slot};
use crate::format::Registry;
use crate::graph::{Document, Graph, Storage};
use crate::model::node::Node;

/// How often a batch that fails is halved to find the stand-ins that it fails on. Without a bound,
/// the time would be quadratic.
const MOST_SPLITS: usize = 128;

/// One step, and the document that it has yet to run on. Stand-ins join a copy of that, so the
/// function finds the globals, the `meta` and the nodes that it expects.
pub(super) struct Trial<'t> {
    pub graph: &'t Graph,
    pub registry: &'t Registry,
    pub from: u32,
}

/// `N` variants of one stand-in. Each goes into another copy of the document.
pub(super) struct Entry<'e, const N: usize> {
    /// Where it goes, unless it takes the place of a node that has its id.
    pub parent: Slot,
    /// The member's id as the document would spell it.
    pub label: &'e SmolStr,
    pub variants: [&'e Node; N],
}

/// What has become of one variant. It has no nodes if the migration has despawned it.
#[derive(Default)]
pub(super) struct Family {
    /// The stand-in, and then the nodes that were spawned below one of these or copied from one.
    pub nodes: Vec<Node>,
    /// For each of the latter, what its id is derived from: a place in `nodes`, a name and a number.
    pub origins: Vec<(usize, SmolStr, u64)>,
}

/// By the node that they come from, the names and numbers that new ids were derived from.
type Offspring<'o> = IdMap<Vec<(&'o SmolStr, u64)>>;

pub(super) struct Outcome<const N: usize> {
    pub families: [Family; N],
    /// Whether the variants in its batch have made a difference to the rest of the document.
    pub reaches_further: bool,
}

impl Trial<'_> {
    /// Gives each entry's outcome, or why the migration fails on it. Fails if the migration does so
    /// without any stand-in.
    pub fn run<const N: usize>(
        &self,
        entries: &[Entry<'_, N>],
    ) -> Result<Vec<Result<Outcome<N>, String>>> {
        let mut outcomes = Vec::from_iter(entries.iter().map(|_| Err(String::new())));
        // Stand-ins with the same components mostly fail together, so those are parted last.
        let names = |&at: &usize| entries[at].variants[0].details().payloads.keys();
        let mut order = Vec::from_iter(0..entries.len());
        order.sort_by(|a, b| names(a).cmp(names(b)));
        let (mut batches, mut splits) = (VecDeque::from([&order[..]]), 0);
        while let Some(batch) = batches.pop_front().filter(|it| !it.is_empty()) {
            let reason = match self.run_batch(&Vec::from_iter(batch.iter().map(|&at| &entries[at])))
            {
                Ok(found) => {
                    batch.iter().zip(found).for_each(|(&at, outcome)| outcomes[at] = Ok(outcome));
                    continue;
                }
                Err(reason) => reason,
            };
            if splits == 0 {
                self.registry.step(self.from, &mut self.copy())?;
            }
            if batch.len() == 1 || splits == MOST_SPLITS {
                batch.iter().for_each(|&at| outcomes[at] = Err(reason.clone()));
                continue;
            }
            let borders =
                (1..batch.len()).filter(|&at| names(&batch[at - 1]).ne(names(&batch[at])));
            let middle = batch.len() / 2;
            let border = borders.min_by_key(|at| at.abs_diff(middle)).unwrap_or(middle);
            batches.extend(<[_; 2]>::from(batch.split_at(border)));
            splits += 1;
        }
        Ok(outcomes)
    }

    fn copy(&self) -> Document {
        let mut graph = self.graph.without_columns();
        graph.remember_spellings();
        Document { graph, warnings: Vec::new() }
    }

    fn run_batch<const N: usize>(
        &self,
        batch: &[&Entry<'_, N>],
    ) -> Result<Vec<Outcome<N>>, String> {
        let mut families =
            Vec::from_iter(batch.iter().map(|_| [(); N].map(|()| Family::default())));
        let (mut first_rest, mut reaches_further) = (None::<Vec<Node>>, false);
        for variant in 0..N {
            let mut document = self.copy();
            for entry in batch {
                let (node, graph) = (entry.variants[variant], &mut document.graph);
                if node.id == NodeId::spelled(entry.label) {
                    graph.ledger.labels.learn(node.id, entry.label.clone());
                }
                match graph.tree.slot(node.id) {
                    Some(slot) => {
                        graph.tree.rename(slot, &node.name);
                        graph.tree.node_mut(slot).clone_from(node);
                    }
                    None => _ = graph.tree.add(node.clone(), entry.parent),
                }
            }
            let step = AssertUnwindSafe(|| self.registry.call_migration(self.from, &mut document));
            catch_unwind(step).map_err(|_| "it panicked")?.map_err(|error| error.to_string())?;

            let (graph, mut taken) = (&document.graph, HashSet::default());
            let mut offspring = Offspring::default();
            for (origin, name, number) in
                graph.ledger.mint.deriving.iter().flat_map(Namesakes::origins)
            {
                origin.inspect(|&id| offspring.entry(id).or_default().push((name, number)));
            }
            offspring.values_mut().for_each(|it| it.sort_unstable());
            for (entry, families) in batch.iter().zip(&mut families) {
                families[variant] =
                    self.family(graph, &offspring, entry.variants[variant].id, &mut taken);
            }
            let rest = graph.tree.subtree(Slot::SCENE).filter(|slot| !taken.contains(slot));
            let mut rest = rest.map(|slot| graph.tree.node(slot));
            match &first_rest {
                None => first_rest = Some(rest.cloned().collect()),
                Some(first) => {
                    let mut is_next =
                        |node: &Node| rest.next().is_some_and(|it| it.says_the_same(node));
                    reaches_further |= !first.iter().all(&mut is_next) || rest.next().is_some();
                }
            }
        }
        Ok(families.into_iter().map(|families| Outcome { families, reaches_further }).collect())
    }

    /// Adds the slots of its nodes to `taken`.
    fn family(
        &self,
        graph: &Graph,
        offspring: &Offspring<'_>,
        id: NodeId,
        taken: &mut HashSet<Slot>,
    ) -> Family {
        let (mut slots, mut origins) = (Vec::from_iter(graph.tree.slot(id)), Vec::new());
        let mut next = 0;
        while let Some(origin) = slots.get(next).map(|&slot| graph.tree.node(slot).id) {
            for &(name, number) in offspring.get(&origin).into_iter().flatten() {
                let id = NodeId::derived(Some(origin), name, number);
                if let Some(slot) =
                    graph.tree.slot(id).filter(|_| self.graph.tree.slot(id).is_none())
                {
                    slots.push(slot);
                    origins.push((next, name.clone(), number));
                }
            }
            next += 1;
        }
        taken.extend(&slots);
        Family { nodes: slots.iter().map(|&slot| graph.tree.node(slot).clone()).collect(), origins }
    }
}

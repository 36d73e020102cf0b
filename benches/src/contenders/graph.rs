//! Checks any contender's graph against the generator, through its id index and child lists.

use rustc_hash::FxHashMap;

use super::plain::Record;
use super::{Live, Nodes};

pub trait Graph: Sized + 'static {
    const KEEPS_SIBLING_ORDER: bool = true;

    fn from_nodes(nodes: &Nodes) -> Self;

    fn node_count(&self) -> usize;

    fn record(&self, id: u64) -> Option<Record>;

    fn child_ids(&self, id: u64) -> Vec<u64>;
}

impl<G: Graph> Live<Nodes> for G {
    fn build(nodes: &Nodes) -> Self {
        Self::from_nodes(nodes)
    }

    fn check(&self, nodes: &Nodes) -> Result<(), String> {
        same("the node count", nodes.len(), self.node_count())?;
        let mut children = FxHashMap::<_, Vec<u64>>::default();
        for node in nodes {
            let siblings = children.entry(node.parent).or_default();
            siblings.push(node.id.to_bits());
        }
        for node in nodes {
            let id = node.id.to_bits();
            same(&node.name, Some(Record::from(node)), self.record(id))?;

            let mut expected = children.remove(&Some(node.id)).unwrap_or_default();
            let mut found = self.child_ids(id);
            if !Self::KEEPS_SIBLING_ORDER {
                expected.sort_unstable();
                found.sort_unstable();
            }
            if expected != found {
                return Err(format!("{} has the wrong children", node.name));
            }
        }
        Ok(())
    }
}

fn same<T: PartialEq + std::fmt::Debug>(what: &str, expected: T, found: T) -> Result<(), String> {
    if expected == found {
        return Ok(());
    }
    Err(format!("{what}: expected {expected:?}, found {found:?}"))
}

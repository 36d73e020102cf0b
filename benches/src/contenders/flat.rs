//! The static baselines: a flat list of nodes, each with a list of one closed enum.

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::child_lists::ChildLists;
use super::graph::Graph;
use super::peers::peers;
use super::plain::{AnyComponent, Record};
use super::{Contender, Nodes};

pub fn contenders() -> Vec<Contender<Nodes>> {
    peers!(FlatGraph<AnyComponent>, Vec<Record>, |graph| &graph.records, FlatGraph::link)
}

pub fn json<C: Held>(key: &'static str, label: &'static str) -> Contender<Nodes> {
    Contender::text::<FlatGraph<C>>(
        key,
        label,
        |graph| serde_json::to_string(&graph.records).unwrap(),
        |text| FlatGraph::link(serde_json::from_str(text).unwrap()),
    )
}

pub fn postcard<C: Held>(key: &'static str, label: &'static str) -> Contender<Nodes> {
    Contender::binary::<FlatGraph<C>>(
        key,
        label,
        |graph| postcard::to_stdvec(&graph.records).unwrap(),
        |bytes| FlatGraph::link(postcard::from_bytes(bytes).unwrap()),
    )
}

/// How a node holds a component of any type.
pub trait Held: Serialize + DeserializeOwned + 'static {
    fn hold(component: &AnyComponent) -> Self;

    fn to_enum(&self) -> AnyComponent;
}

impl Held for AnyComponent {
    fn hold(component: &AnyComponent) -> Self {
        component.clone()
    }

    fn to_enum(&self) -> AnyComponent {
        self.clone()
    }
}

pub struct FlatGraph<C> {
    pub records: Vec<Record<C>>,
    index: FxHashMap<u64, u32>,
    children: ChildLists,
}

impl<C> FlatGraph<C> {
    pub fn link(records: Vec<Record<C>>) -> Self {
        let ids = records.iter().map(|record| record.id);
        let index: FxHashMap<u64, u32> = ids.zip(0..records.len() as u32).collect();
        let mut children = ChildLists::new(records.len());
        for (child, record) in records.iter().enumerate().rev() {
            if let Some(parent) = record.parent {
                children.push_front(index[&parent], child as u32);
            }
        }
        Self { records, index, children }
    }
}

impl<C: Held> Graph for FlatGraph<C> {
    fn from_nodes(nodes: &Nodes) -> Self {
        let record = |node| Record::from(node).with_components(C::hold);
        Self::link(nodes.iter().map(record).collect())
    }

    fn node_count(&self) -> usize {
        self.records.len()
    }

    fn record(&self, id: u64) -> Option<Record> {
        Some(self.records[*self.index.get(&id)? as usize].with_components(C::to_enum))
    }

    fn child_ids(&self, id: u64) -> Vec<u64> {
        let children = self.children.of(self.index[&id]);
        children.map(|i| self.records[i as usize].id).collect()
    }
}

//! four-scene, through its public API.

use four_scene::{Compression, NodeId, SaveOptions, Scene};

use super::graph::Graph;
use super::plain::Record;
use super::{Contender, Format, Live, Nodes};
use crate::workload::{self, Node};

pub fn contenders<S>() -> [Contender<S>; 3]
where
    Scene: Live<S>,
{
    [
        Contender::text::<Scene>(
            Format::Text.ours(),
            "four-scene text",
            |scene| scene.to_json().unwrap(),
            |text| Scene::from_json(text).unwrap(),
        ),
        Contender::binary::<Scene>(
            Format::Binary.ours(),
            "four-scene binary",
            |scene| scene.to_bytes().unwrap(),
            |bytes| Scene::from_bytes(bytes).unwrap(),
        ),
        Contender::binary::<Scene>(
            "four-lz4",
            "four-scene binary, LZ4",
            |scene| {
                let options = SaveOptions::new().compression(Compression::Lz4);
                scene.to_bytes_with(&options).unwrap().0
            },
            |bytes| Scene::from_bytes(bytes).unwrap(),
        ),
    ]
}

impl Graph for Scene {
    fn from_nodes(nodes: &Nodes) -> Self {
        workload::build(nodes).unwrap()
    }

    fn node_count(&self) -> usize {
        self.len()
    }

    fn record(&self, id: u64) -> Option<Record> {
        let id = NodeId::from_bits(id);
        let transform = self.transform(id)?;
        Some(Record::from(&Node {
            id,
            parent: self.parent(id),
            name: self.name(id)?.into(),
            position: transform.position,
            rotation: transform.rotation,
            scale: transform.scale,
            motion: self.get(id).cloned(),
            body: self.get(id).cloned(),
            collider: self.get(id).cloned(),
            follow: self.get(id).cloned(),
            label: self.get(id).cloned(),
        }))
    }

    fn child_ids(&self, id: u64) -> Vec<u64> {
        let children = self.children(NodeId::from_bits(id));
        children.map(NodeId::to_bits).collect()
    }
}

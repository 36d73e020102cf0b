//! four-scene, with the workload in a hecs world.

use std::cell::RefCell;

use four_scene::hecs_0_11::{self as scenes, Name, Parent, Spawned};
use four_scene::{NodeId, Scene, Transform};
use hecs::{Entity, World};
use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::hecs_world::cloned;
use super::plain::Record;
use super::{Contender, Nodes};
use crate::workload::{self, Node};

pub fn contenders() -> [Contender<Nodes>; 2] {
    [
        Contender::text::<InHecs>(
            "four-hecs-text",
            "four-scene text, hecs world",
            |graph| graph.to_scene().to_json().unwrap(),
            |text| InHecs::of(Scene::from_json(text).unwrap()),
        ),
        Contender::binary::<InHecs>(
            "four-hecs-binary",
            "four-scene binary, hecs world",
            |graph| graph.to_scene().to_bytes().unwrap(),
            |bytes| InHecs::of(Scene::from_bytes(bytes).unwrap()),
        ),
    ]
}

struct InHecs {
    /// A save may give out ids, so it needs the world mutably.
    world: RefCell<World>,
    spawned: Spawned<Entity>,
    children: FxHashMap<Entity, Vec<Entity>>,
}

impl InHecs {
    fn of(scene: Scene) -> Self {
        let mut world = World::new();
        let spawned = scenes::spawn(&mut world, scene).unwrap();
        // The adapter keeps no child lists, and every other contender pays for them.
        let mut children = FxHashMap::<_, Vec<_>>::default();
        for (child, parent) in world.query_mut::<(Entity, &Parent)>() {
            children.entry(parent.0).or_default().push(child);
        }
        Self { world: world.into(), spawned, children }
    }

    fn to_scene(&self) -> Scene {
        scenes::to_scene(&mut self.world.borrow_mut()).unwrap()
    }

    fn id_of(&self, entity: Entity) -> NodeId {
        *self.world.borrow().get::<&NodeId>(entity).unwrap()
    }
}

impl Graph for InHecs {
    const KEEPS_SIBLING_ORDER: bool = false;

    fn from_nodes(nodes: &Nodes) -> Self {
        Self::of(workload::build(nodes).unwrap())
    }

    fn node_count(&self) -> usize {
        self.world.borrow().query::<&NodeId>().iter().count()
    }

    fn record(&self, id: u64) -> Option<Record> {
        let world = self.world.borrow();
        let entity = world.entity(*self.spawned.entities().get(&NodeId::from_bits(id))?).ok()?;
        let Transform { position, rotation, scale } = cloned(entity)?;
        Some(Record::from(&Node {
            id: cloned(entity)?,
            parent: cloned::<Parent>(entity).map(|parent| self.id_of(parent.0)),
            name: cloned::<Name>(entity)?.0,
            position,
            rotation,
            scale,
            motion: cloned(entity),
            body: cloned(entity),
            collider: cloned(entity),
            follow: cloned(entity),
            label: cloned(entity),
        }))
    }

    fn child_ids(&self, id: u64) -> Vec<u64> {
        let children = self.children.get(&self.spawned.entities()[&NodeId::from_bits(id)]);
        children.into_iter().flatten().map(|&child| self.id_of(child).to_bits()).collect()
    }
}

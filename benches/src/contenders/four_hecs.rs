//! four-scene, with the workload in a hecs world.

use std::cell::RefCell;

use four_scene::hecs_0_11::{self as scenes, Capture, Name, Parent, Spawned};
use four_scene::{NodeId, Scene, Transform};
use hecs::{Entity, World};

use super::child_lists::ChildLists;
use super::graph::Graph;
use super::hecs_world::{cloned, first_at};
use super::plain::Record;
use super::{Contender, Nodes};
use crate::workload::{self, Node};

pub fn contenders() -> [Contender<Nodes>; 2] {
    [
        Contender::text::<InHecs>(
            "four-hecs-text",
            "four-scene text, hecs world",
            |graph| graph.capture().to_json().unwrap().0,
            |text| InHecs::of(Scene::from_json(text).unwrap()),
        ),
        Contender::binary::<InHecs>(
            "four-hecs-binary",
            "four-scene binary, hecs world",
            |graph| graph.capture().to_bytes().unwrap().0,
            |bytes| InHecs::of(Scene::from_bytes(bytes).unwrap()),
        ),
    ]
}

struct InHecs {
    /// A save may give out ids, so it needs the world mutably.
    world: RefCell<World>,
    spawned: Spawned<Entity>,
    children: ChildLists,
}

impl InHecs {
    fn of(scene: Scene) -> Self {
        let mut world = World::new();
        let spawned = scenes::spawn(&mut world, scene).unwrap();
        // The adapter keeps no child lists, and every other contender pays for them.
        let mut children = ChildLists::new(world.len() as usize);
        for (child, parent) in world.query_mut::<(Entity, &Parent)>() {
            children.push_front(parent.0.id(), child.id());
        }
        Self { world: world.into(), spawned, children }
    }

    fn capture(&self) -> Capture {
        scenes::capture(&mut self.world.borrow_mut()).unwrap()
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
        let children = self.children.of(self.spawned.entities()[&NodeId::from_bits(id)].id());
        children.map(|child| self.id_of(first_at(child)).to_bits()).collect()
    }
}

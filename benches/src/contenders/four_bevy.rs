//! four-scene, with the workload in a Bevy world.
//!
//! It has Bevy's own `Transform`, and so the two components that this requires, which Bevy's own
//! serializer is spared.

use std::cell::RefCell;

use bevy_ecs::component::{Mutable, StorageType};
use bevy_ecs::prelude::{ChildOf, Children, Component, Entity, Name, World};
use bevy_transform::components::Transform;
use four_scene::bevy_0_20::{self as scenes, Spawned};
use four_scene::{NodeId, Scene};

use super::graph::Graph;
use super::plain::Record;
use super::{Contender, Nodes};
use crate::workload::components::{Body, Collider, Follow, Label, Motion};
use crate::workload::{self, Node};

macro_rules! components {
    ($($ty:ty),*) => {$(
        impl Component for $ty {
            const STORAGE_TYPE: StorageType = StorageType::Table;
            type Mutability = Mutable;
        }
    )*};
}

components!(Body, Collider, Follow, Label, Motion);

pub fn contenders() -> [Contender<Nodes>; 2] {
    [
        Contender::text::<InBevy>(
            "four-bevy-text",
            "four-scene text, Bevy world",
            |graph| graph.capture().to_json().unwrap().0,
            |text| InBevy::of(Scene::from_json(text).unwrap()),
        ),
        Contender::binary::<InBevy>(
            "four-bevy-binary",
            "four-scene binary, Bevy world",
            |graph| graph.capture().to_bytes().unwrap().0,
            |bytes| InBevy::of(Scene::from_bytes(bytes).unwrap()),
        ),
    ]
}

struct InBevy {
    /// A save may give out ids, so it needs the world mutably.
    world: RefCell<World>,
    spawned: Spawned<Entity>,
}

impl InBevy {
    fn of(scene: Scene) -> Self {
        let mut world = World::new();
        let spawned = scenes::spawn(&mut world, scene).unwrap();
        Self { world: world.into(), spawned }
    }

    fn capture(&self) -> scenes::Capture {
        scenes::capture(&mut self.world.borrow_mut()).unwrap()
    }

    fn id_of(&self, entity: Entity) -> NodeId {
        *self.world.borrow().get(entity).unwrap()
    }
}

impl Graph for InBevy {
    fn from_nodes(nodes: &Nodes) -> Self {
        Self::of(workload::build(nodes).unwrap())
    }

    fn node_count(&self) -> usize {
        self.world.borrow().iter_entities().filter(|entity| entity.contains::<NodeId>()).count()
    }

    fn record(&self, id: u64) -> Option<Record> {
        let world = self.world.borrow();
        let entity = world.entity(*self.spawned.entities().get(&NodeId::from_bits(id))?);
        let transform: &Transform = entity.get()?;
        Some(Record::from(&Node {
            id: *entity.get()?,
            parent: entity.get::<ChildOf>().map(|of| self.id_of(of.parent())),
            name: entity.get::<Name>()?.to_string(),
            position: transform.translation.into(),
            rotation: transform.rotation.into(),
            scale: transform.scale.into(),
            motion: entity.get().cloned(),
            body: entity.get().cloned(),
            collider: entity.get().cloned(),
            follow: entity.get().cloned(),
            label: entity.get().cloned(),
        }))
    }

    fn child_ids(&self, id: u64) -> Vec<u64> {
        let world = self.world.borrow();
        let children = world.get::<Children>(self.spawned.entities()[&NodeId::from_bits(id)]);
        children.into_iter().flatten().map(|&child| self.id_of(child).to_bits()).collect()
    }
}

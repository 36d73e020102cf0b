//! The workload in a hecs world, at hecs's best.
//!
//! Entities are numbered in archetype order, without which hecs loads in quadratic time. Parents
//! are entity handles, which need no look-up, and the order of siblings is not kept.

use hecs::{Component, Entity, EntityBuilder, EntityRef, World};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Nodes;
use super::child_lists::ChildLists;
use super::graph::Graph;
use super::plain::{AnyComponent, Record};
use crate::workload::Node;

/// Every saved type, under the name that [`Key`] gives it.
pub mod saved {
    use serde::{Deserialize, Serialize};

    pub use crate::contenders::plain::{Body, Collider, Follow, Label, Motion, Transform};

    #[derive(Clone, Serialize, Deserialize)]
    pub struct Id(pub u64);

    #[derive(Clone, Serialize, Deserialize)]
    pub struct Name(pub String);

    #[derive(Clone, Serialize, Deserialize)]
    pub struct Parent(pub hecs::Entity);
}

/// Calls a macro with the names of all the saved types.
macro_rules! with_saved_types {
    ($callback:ident) => {
        $callback! { Id, Name, Parent, Transform, Motion, Body, Collider, Follow, Label }
    };
}
pub(super) use with_saved_types;

macro_rules! key {
    ($($name:ident),*) => {
        /// A type's name in a file.
        #[derive(Clone, Copy, Serialize, Deserialize)]
        pub enum Key { $($name),* }
    };
}
with_saved_types!(key);

pub struct HecsGraph {
    pub world: World,
    index: FxHashMap<u64, Entity>,
    children: ChildLists,
}

impl HecsGraph {
    pub fn link(mut world: World) -> Self {
        let count = world.len() as usize;
        let mut index = FxHashMap::with_capacity_and_hasher(count, Default::default());
        for (entity, id) in world.query_mut::<(Entity, &saved::Id)>() {
            index.insert(id.0, entity);
        }
        let mut children = ChildLists::new(count);
        for (entity, parent) in world.query_mut::<(Entity, &saved::Parent)>() {
            children.push_front(parent.0.id(), entity.id());
        }
        Self { world, index, children }
    }

    fn id_of(&self, entity: Entity) -> u64 {
        self.world.get::<&saved::Id>(entity).unwrap().0
    }
}

impl Graph for HecsGraph {
    const KEEPS_SIBLING_ORDER: bool = false;

    fn from_nodes(nodes: &Nodes) -> Self {
        let mut sorted: Vec<&Node> = nodes.iter().collect();
        sorted.sort_by_key(|node| archetype(node));
        let mut world = World::new();
        let ids = sorted.iter().map(|node| node.id.to_bits());
        let entities: FxHashMap<u64, Entity> = ids.map(|id| (id, world.spawn(()))).collect();

        let mut builder = EntityBuilder::new();
        for record in sorted.into_iter().map(Record::from) {
            builder.add(saved::Id(record.id));
            builder.add(saved::Name(record.name));
            builder.add(record.transform);
            if let Some(parent) = record.parent {
                builder.add(saved::Parent(entities[&parent]));
            }
            for component in record.components {
                match component {
                    AnyComponent::Motion(motion) => builder.add(motion),
                    AnyComponent::Body(body) => builder.add(body),
                    AnyComponent::Collider(collider) => builder.add(collider),
                    AnyComponent::Follow(follow) => builder.add(follow),
                    AnyComponent::Label(label) => builder.add(label),
                };
            }
            world.insert(entities[&record.id], builder.build()).unwrap();
        }
        Self::link(world)
    }

    fn node_count(&self) -> usize {
        self.world.len() as usize
    }

    fn record(&self, id: u64) -> Option<Record> {
        let entity = self.world.entity(*self.index.get(&id)?).ok()?;
        let components = [
            cloned(entity).map(AnyComponent::Motion),
            cloned(entity).map(AnyComponent::Body),
            cloned(entity).map(AnyComponent::Collider),
            cloned(entity).map(AnyComponent::Follow),
            cloned(entity).map(AnyComponent::Label),
        ];
        Some(Record {
            id,
            name: cloned::<saved::Name>(entity)?.0,
            parent: cloned::<saved::Parent>(entity).map(|parent| self.id_of(parent.0)),
            transform: cloned(entity)?,
            components: components.into_iter().flatten().collect(),
        })
    }

    fn child_ids(&self, id: u64) -> Vec<u64> {
        let children = self.children.of(self.index[&id].id());
        children.map(|slot| self.id_of(first_at(slot))).collect()
    }
}

/// Nothing is ever despawned, so every entity is the first to have its index.
pub fn first_at(index: u32) -> Entity {
    Entity::from_bits(1 << 32 | u64::from(index)).unwrap()
}

fn archetype(node: &Node) -> [bool; 6] {
    [
        node.parent.is_some(),
        node.motion.is_some(),
        node.body.is_some(),
        node.collider.is_some(),
        node.follow.is_some(),
        node.label.is_some(),
    ]
}

pub fn cloned<T: Component + Clone>(entity: EntityRef) -> Option<T> {
    entity.get::<&T>().map(|component| T::clone(&component))
}

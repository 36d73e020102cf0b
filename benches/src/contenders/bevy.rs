//! Bevy's reflection-based world serializer, with its own RON layout and with postcard.
//!
//! Names and the hierarchy are Bevy's own components. The transform is the plain one, since
//! Bevy's would bring along two more components that no other contender pays for.

use std::any::TypeId;
use std::sync::LazyLock;

use bevy_asset::{AssetPath, LoadFromPath, UntypedHandle};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::{ChildOf, Children, Component, Entity, Name, ReflectComponent, World};
use bevy_reflect::{Reflect, TypeRegistry};
use bevy_world_serialization::serde::{DynamicWorldSerializer, WorldDeserializer};
use bevy_world_serialization::{DynamicWorld, DynamicWorldBuilder};
use rustc_hash::FxHashMap;
use serde::de::{DeserializeSeed, Deserializer};

use super::graph::Graph;
use super::plain::{AnyComponent, Body, Collider, Follow, Label, Motion, Record, Transform};
use super::{Contender, Nodes};

pub fn contenders() -> [Contender<Nodes>; 2] {
    [
        Contender::text::<BevyGraph>(
            "bevy-ron",
            "Bevy, RON",
            |graph| graph.extract().serialize(&TYPES).unwrap(),
            |text| BevyGraph::read(&mut ron::Deserializer::from_str(text).unwrap()),
        ),
        Contender::binary::<BevyGraph>(
            "bevy-postcard",
            "Bevy, postcard",
            |graph| {
                let extracted = graph.extract();
                postcard::to_stdvec(&DynamicWorldSerializer::new(&extracted, &TYPES)).unwrap()
            },
            |bytes| BevyGraph::read(&mut postcard::Deserializer::from_bytes(bytes)),
        ),
    ]
}

static TYPES: LazyLock<TypeRegistry> = LazyLock::new(|| {
    let mut types = TypeRegistry::new();
    // Registering a tuple registers its members.
    types.register::<(Id, Name, ChildOf, Children, Transform)>();
    types.register::<(Motion, Body, Collider, Follow, Label)>();
    types
});

#[derive(Component, Reflect)]
#[reflect(Component)]
#[type_path = "game"]
struct Id(u64);

struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(&mut self, _: TypeId, _: AssetPath<'static>) -> UntypedHandle {
        unreachable!("the workload has no assets")
    }
}

struct BevyGraph {
    world: World,
    index: FxHashMap<u64, Entity>,
}

impl BevyGraph {
    fn extract(&self) -> DynamicWorld {
        // By query and not from the index, to visit the entities in storage order.
        let mut nodes = self.world.try_query::<(Entity, &Id)>().unwrap();
        DynamicWorldBuilder::from_world(&self.world, &TYPES)
            .extract_entities(nodes.iter(&self.world).map(|(entity, _)| entity))
            .build()
    }

    fn read<'de>(deserializer: impl Deserializer<'de>) -> Self {
        let seed = WorldDeserializer { type_registry: &TYPES, load_from_path: &mut NoAssets };
        let mut world = World::new();
        seed.deserialize(deserializer)
            .unwrap()
            .write_to_world_with(&mut world, &mut EntityHashMap::default(), &TYPES)
            .unwrap();
        let mut nodes = world.query::<(Entity, &Id)>();
        let index = nodes.iter(&world).map(|(e, id)| (id.0, e)).collect();
        Self { world, index }
    }

    fn id_of(&self, entity: Entity) -> u64 {
        self.world.get::<Id>(entity).unwrap().0
    }
}

impl Graph for BevyGraph {
    fn from_nodes(nodes: &Nodes) -> Self {
        let mut world = World::new();
        let mut index = FxHashMap::default();
        for record in nodes.iter().map(Record::from) {
            let mut entity = world.spawn((Id(record.id), Name::new(record.name), record.transform));
            if let Some(parent) = record.parent {
                entity.insert(ChildOf(index[&parent]));
            }
            for component in record.components {
                match component {
                    AnyComponent::Motion(motion) => entity.insert(motion),
                    AnyComponent::Body(body) => entity.insert(body),
                    AnyComponent::Collider(collider) => entity.insert(collider),
                    AnyComponent::Follow(follow) => entity.insert(follow),
                    AnyComponent::Label(label) => entity.insert(label),
                };
            }
            index.insert(record.id, entity.id());
        }
        Self { world, index }
    }

    fn node_count(&self) -> usize {
        self.index.len()
    }

    fn record(&self, id: u64) -> Option<Record> {
        let entity = self.world.entity(*self.index.get(&id)?);
        let components = [
            entity.get().cloned().map(AnyComponent::Motion),
            entity.get().cloned().map(AnyComponent::Body),
            entity.get().cloned().map(AnyComponent::Collider),
            entity.get().cloned().map(AnyComponent::Follow),
            entity.get().cloned().map(AnyComponent::Label),
        ];
        Some(Record {
            id,
            name: entity.get::<Name>()?.to_string(),
            parent: entity.get::<ChildOf>().map(|of| self.id_of(of.parent())),
            transform: entity.get().cloned()?,
            components: components.into_iter().flatten().collect(),
        })
    }

    fn child_ids(&self, id: u64) -> Vec<u64> {
        let children = self.world.get::<Children>(self.index[&id]);
        let children = children.into_iter().flatten();
        children.map(|&child| self.id_of(child)).collect()
    }
}

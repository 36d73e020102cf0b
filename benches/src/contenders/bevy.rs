//! Bevy's reflection-based world serializer, with its own RON layout and with postcard, and four-scene
//! on the same reflected components.
//!
//! Names and the hierarchy are Bevy's own components. The transform is the plain one, since
//! Bevy's would bring along two more components that no other contender pays for.

use std::any::TypeId;
use std::cell::RefCell;
use std::sync::LazyLock;

use bevy_asset::{AssetPath, LoadFromPath, UntypedHandle};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::{ChildOf, Children, Component, Entity, Name, ReflectComponent, World};
use bevy_reflect::{Reflect, TypeRegistry};
use bevy_world_serialization::serde::{DynamicWorldSerializer, WorldDeserializer};
use bevy_world_serialization::{DynamicWorld, DynamicWorldBuilder};
use four_scene::LoadOptions;
use four_scene::bevy_0_20::{self as scenes, SavedAs, SceneApp, Selection};
use rustc_hash::FxHashMap;
use serde::de::{DeserializeSeed, Deserializer};

use super::graph::Graph;
use super::plain::{AnyComponent, Body, Collider, Follow, Label, Motion, Record, Transform};
use super::{Contender, Nodes};

pub fn contenders() -> [Contender<Nodes>; 4] {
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
        Contender::text::<Reflected>(
            "four-reflected-text",
            "four-scene text, reflected",
            |graph| graph.capture().to_json().unwrap().0,
            |text| Reflected::load(text.as_bytes()),
        ),
        Contender::binary::<Reflected>(
            "four-reflected-binary",
            "four-scene binary, reflected",
            |graph| graph.capture().to_bytes().unwrap().0,
            Reflected::load,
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
        Self::indexed(world)
    }

    fn indexed(mut world: World) -> Self {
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

/// A save may give out ids, so it needs the world mutably.
struct Reflected(RefCell<BevyGraph>);

impl Reflected {
    /// The workload's derived components have the plain names.
    fn register(world: &mut World) {
        let named = |name| SavedAs::new().name(name);
        world.save_as::<Id>(named("game:id")).save_as::<Transform>(named("game:transform"));
        world.save_as::<Motion>(named("game:motion")).save_as::<Body>(named("game:body"));
        world.save_as::<Collider>(named("game:collider")).save_as::<Follow>(named("game:follow"));
        world.save_as::<Label>(named("game:label"));
    }

    fn capture(&self) -> scenes::Capture {
        scenes::capture(&mut self.0.borrow_mut().world).unwrap()
    }

    fn load(bytes: &[u8]) -> Self {
        let mut world = World::new();
        Self::register(&mut world);
        scenes::load_bytes(&mut world, bytes, Selection::all(), &LoadOptions::new()).unwrap();
        Self(BevyGraph::indexed(world).into())
    }
}

impl Graph for Reflected {
    fn from_nodes(nodes: &Nodes) -> Self {
        let mut graph = BevyGraph::from_nodes(nodes);
        Self::register(&mut graph.world);
        Self(graph.into())
    }

    fn node_count(&self) -> usize {
        self.0.borrow().node_count()
    }

    fn record(&self, id: u64) -> Option<Record> {
        self.0.borrow().record(id)
    }

    fn child_ids(&self, id: u64) -> Vec<u64> {
        self.0.borrow().child_ids(id)
    }
}

//! hecs's row serializer, an entity at a time, with serde_json.

use hecs::serialize::row;
use hecs::{EntityBuilder, EntityRef, World};
use serde::de::MapAccess;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::hecs_world::{HecsGraph, Key, saved, with_saved_types};
use super::{Contender, Nodes};

pub fn contender() -> Contender<Nodes> {
    Contender::text("hecs-rows", "hecs rows, serde_json", save, load)
}

fn save(graph: &HecsGraph) -> String {
    serde_json::to_string(&ByRow(&graph.world)).unwrap()
}

fn load(text: &str) -> HecsGraph {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    HecsGraph::link(row::deserialize(&mut Rows, &mut deserializer).unwrap())
}

struct ByRow<'a>(&'a World);

impl Serialize for ByRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        row::serialize(self.0, &mut Rows, serializer)
    }
}

struct Rows;

macro_rules! contexts {
    ($($name:ident),*) => {
        impl row::SerializeContext for Rows {
            fn serialize_entity<S: SerializeMap>(
                &mut self,
                entity: EntityRef<'_>,
                mut map: S,
            ) -> Result<S::Ok, S::Error> {
                $(row::try_serialize::<saved::$name, _, _>(&entity, &Key::$name, &mut map)?;)*
                map.end()
            }
        }

        impl row::DeserializeContext for Rows {
            fn deserialize_entity<'de, M: MapAccess<'de>>(
                &mut self,
                mut map: M,
                entity: &mut EntityBuilder,
            ) -> Result<(), M::Error> {
                while let Some(key) = map.next_key()? {
                    match key {
                        $(Key::$name => entity.add::<saved::$name>(map.next_value()?),)*
                    };
                }
                Ok(())
            }
        }
    };
}
with_saved_types!(contexts);

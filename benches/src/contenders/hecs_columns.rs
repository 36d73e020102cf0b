//! hecs's column serializer, an archetype at a time, with postcard.

use hecs::serialize::column;
use hecs::{Archetype, ColumnBatchBuilder, ColumnBatchType, World};
use serde::de::SeqAccess;
use serde::ser::{Serialize, SerializeTuple, Serializer};

use super::hecs_world::{HecsGraph, Key, saved, with_saved_types};
use super::{Contender, Nodes};

pub fn contender() -> Contender<Nodes> {
    Contender::binary("hecs-columns", "hecs columns, postcard", save, load)
}

fn save(graph: &HecsGraph) -> Vec<u8> {
    postcard::to_stdvec(&ByColumn(&graph.world)).unwrap()
}

fn load(bytes: &[u8]) -> HecsGraph {
    let mut deserializer = postcard::Deserializer::from_bytes(bytes);
    HecsGraph::link(column::deserialize(&mut Reader::default(), &mut deserializer).unwrap())
}

struct ByColumn<'a>(&'a World);

impl Serialize for ByColumn<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        column::serialize(self.0, &mut Writer, serializer)
    }
}

struct Writer;

#[derive(Default)]
struct Reader {
    /// The columns of the archetype being read.
    keys: Vec<Key>,
}

macro_rules! contexts {
    ($($name:ident),*) => {
        impl column::SerializeContext for Writer {
            fn component_count(&self, archetype: &Archetype) -> usize {
                archetype.component_types().len()
            }

            fn serialize_component_ids<S: SerializeTuple>(
                &mut self,
                archetype: &Archetype,
                mut out: S,
            ) -> Result<S::Ok, S::Error> {
                $(column::try_serialize_id::<saved::$name, _, _>(archetype, &Key::$name, &mut out)?;)*
                out.end()
            }

            fn serialize_components<S: SerializeTuple>(
                &mut self,
                archetype: &Archetype,
                mut out: S,
            ) -> Result<S::Ok, S::Error> {
                $(column::try_serialize::<saved::$name, _>(archetype, &mut out)?;)*
                out.end()
            }
        }

        impl column::DeserializeContext for Reader {
            fn deserialize_component_ids<'de, A: SeqAccess<'de>>(
                &mut self,
                mut keys: A,
            ) -> Result<ColumnBatchType, A::Error> {
                self.keys.clear();
                let mut types = ColumnBatchType::new();
                while let Some(key) = keys.next_element()? {
                    match key {
                        $(Key::$name => types.add::<saved::$name>(),)*
                    };
                    self.keys.push(key);
                }
                Ok(types)
            }

            fn deserialize_components<'de, A: SeqAccess<'de>>(
                &mut self,
                count: u32,
                mut columns: A,
                batch: &mut ColumnBatchBuilder,
            ) -> Result<(), A::Error> {
                for key in &self.keys {
                    match key {
                        $(Key::$name => {
                            column::deserialize_column::<saved::$name, _>(count, &mut columns, batch)?
                        })*
                    }
                }
                Ok(())
            }
        }
    };
}
with_saved_types!(contexts);

//! From a reflected value to its packed form.

use bevy_reflect::{PartialReflect, ReflectRef};

use super::plan::{AS_PLANNED, Kind, Plan, Record};
use crate::base::error::Place;
use crate::codec::value::SceneValue;
use crate::codec::wire::{Encoder, Fault};
use crate::hosts::bevy::handle;

impl Plan {
    pub fn encode(&self, value: &dyn PartialReflect, encoder: &mut Encoder) -> Result<(), Fault> {
        let kind = self.kind();
        if let Kind::Leaf(leaf) = kind {
            return (leaf.encode)(value, encoder);
        }
        let whole = || value.try_as_reflect().expect(AS_PLANNED);
        match (kind, value.reflect_ref()) {
            (Kind::Refused(reason), _) => Err(Fault::invalid(reason)),
            (Kind::Serde(serde), _) => serde.encode(whole(), encoder),
            (Kind::Handle(reflected, _), _) => {
                let untyped =
                    reflected.downcast_handle_untyped(whole().as_any()).expect(AS_PLANNED);
                handle::encode(whole().as_any(), &untyped, encoder)
            }
            (Kind::Record(record, _), _) if record.saved.is_empty() => ().__encode(encoder),
            (Kind::Record(record, _), ReflectRef::Struct(it)) => {
                record.encode(|at| it.field_at(at), encoder)
            }
            (Kind::Record(record, _), ReflectRef::TupleStruct(it)) => {
                record.encode(|at| it.field(at), encoder)
            }
            (Kind::Record(record, _), ReflectRef::Tuple(it)) => {
                record.encode(|at| it.field(at), encoder)
            }
            (Kind::Option(content), ReflectRef::Enum(it)) => {
                it.field_at(0).is_some().__encode(encoder)?;
                it.field_at(0).map_or(Ok(()), |value| content.encode(value, encoder))
            }
            (Kind::Enum(variants), ReflectRef::Enum(it)) => {
                encoder.variant(it.variant_index());
                variants[it.variant_index()].1.encode(|at| it.field_at(at), encoder)
            }
            (Kind::List(item), ReflectRef::List(it)) => {
                encoder.list(it.iter(), |value, encoder| item.encode(value, encoder))
            }
            (Kind::Array(_, 0), _) => ().__encode(encoder),
            (Kind::Array(item, _), ReflectRef::Array(it)) => {
                it.iter().enumerate().try_for_each(|(at, value)| {
                    item.encode(value, encoder).map_err(|fault| fault.within(&[Place::Index(at)]))
                })
            }
            (Kind::Set(item, order), ReflectRef::Set(it)) => {
                let items = Vec::from_iter(it.iter()).into_iter();
                encoder
                    .keyed(item.shape, *order, items, |value, encoder| item.encode(value, encoder))
            }
            (Kind::Map(keys, values, order), ReflectRef::Map(it)) => {
                let entries = Vec::from_iter(it.iter()).into_iter();
                encoder.keyed(keys.shape, *order, entries, |(key, value), encoder| {
                    keys.encode(key, encoder).and_then(|()| values.encode(value, encoder))
                })
            }
            _ => unreachable!("{AS_PLANNED}"),
        }
    }
}

impl Record {
    fn encode<'v>(
        &self,
        field: impl Fn(usize) -> Option<&'v dyn PartialReflect>,
        encoder: &mut Encoder,
    ) -> Result<(), Fault> {
        self.saved.iter().try_for_each(|member| {
            let value = field(member.index).expect(AS_PLANNED);
            member.plan.encode(value, encoder).map_err(|fault| fault.within(&member.place))
        })
    }
}

//! From the packed form to a reflected value.
//!
//! Bevy's dynamic types take an allocation for each field. So a struct or a variant is filled in place,
//! starting from its default or from a blank one, wherever there is such.

use bevy_reflect::array::DynamicArray;
use bevy_reflect::enums::{DynamicEnum, DynamicVariant};
use bevy_reflect::list::DynamicList;
use bevy_reflect::map::DynamicMap;
use bevy_reflect::set::DynamicSet;
use bevy_reflect::structs::DynamicStruct;
use bevy_reflect::tuple::DynamicTuple;
use bevy_reflect::tuple_struct::DynamicTupleStruct;
use bevy_reflect::{PartialReflect, Reflect, ReflectMut};

use super::plan::{AS_PLANNED, Kind, Plan, Record, Style};
use crate::base::budget::block;
use crate::base::error::Place;
use crate::base::limits::Limits;
use crate::codec::wire::{Context, DecodeState, Decoder, Fault};
use crate::hosts::bevy::handle::{self, HandleType};

type Partial = Box<dyn PartialReflect>;

impl Plan {
    /// A value of the type itself.
    pub fn decode_whole(&self, decoder: &mut Decoder<'_>) -> Result<Box<dyn Reflect>, Fault> {
        let value = match (self.decode(decoder)?.try_into_reflect(), self.kind()) {
            // A `FromReflect` that is written by hand may check the fields, or work out ignored ones.
            (Ok(filled), Kind::Record(..) | Kind::Enum(_)) if self.from_reflect.is_some() => {
                self.make(&*filled)?
            }
            (Ok(whole), _) => whole,
            (Err(dynamic), _) => self.make(&*dynamic)?,
        };
        decoder.charge(block(size_of_val(&*value))).map(|()| value)
    }

    /// A value of the type, or a dynamic one that stands for it.
    pub fn decode(&self, decoder: &mut Decoder<'_>) -> Result<Partial, Fault> {
        Ok(match self.kind() {
            Kind::Leaf(leaf) => (leaf.decode)(decoder)?,
            Kind::Refused(reason) => return Err(Fault::invalid(reason)),
            Kind::Serde(serde) => serde.decode(decoder)?,
            Kind::Handle(reflected, asset) => {
                let of = HandleType::reflected(self.ty.id(), reflected, asset);
                reflected.typed(handle::decode(&of, decoder)?)
            }
            Kind::Record(record, Some(default)) => {
                let mut value = default.default().into_partial_reflect();
                record.fill(&mut *value, decoder).map(|()| value)?
            }
            Kind::Record(record, None) => match self.blank(record, |it| record.dynamic(it)) {
                Some(mut value) => record.fill(&mut *value, decoder).map(|()| value)?,
                None => record.dynamic(decoder)?,
            },
            Kind::Option(content) => Box::new(match decoder.input.bool()? {
                true => {
                    DynamicEnum::new("Some", DynamicTuple::from_iter([content.decode(decoder)?]))
                }
                false => DynamicEnum::new("None", DynamicVariant::Unit),
            }),
            Kind::Enum(variants) => {
                let index = decoder.variant(variants.len())?;
                let (name, record) = &variants[index];
                let dynamic = |decoder: &mut Decoder<'_>| -> Result<Partial, Fault> {
                    Ok(Box::new(DynamicEnum::new_with_index(
                        index,
                        *name,
                        record.variant(decoder)?,
                    )))
                };
                match self.blank(record, dynamic) {
                    Some(mut value) => record.fill_saved(&mut *value, decoder).map(|()| value)?,
                    None => dynamic(decoder)?,
                }
            }
            Kind::List(item) => {
                let count = decoder.input.count()?;
                Box::new(DynamicList::from_iter(decoder.items(count, |it| item.decode_item(it))?))
            }
            Kind::Array(item, length) => {
                (*length == 0).then(|| decoder.filler()).transpose()?;
                Box::new(DynamicArray::new(
                    decoder.items(*length, |it| item.decode_item(it))?.into(),
                ))
            }
            // A dynamic set or map would need a reflected hash of each key.
            Kind::Set(item, _) => {
                let mut whole = self.make(&DynamicSet::default())?;
                let set = whole.reflect_mut().as_set().expect(AS_PLANNED);
                decoder.keyed::<Partial>(item.shape, |it| {
                    Ok(set.insert_boxed(item.decode_item(it)?))
                })?;
                whole
            }
            Kind::Map(keys, values, _) => {
                let mut whole = self.make(&DynamicMap::default())?;
                let map = whole.reflect_mut().as_map().expect(AS_PLANNED);
                decoder.keyed::<[Partial; 2]>(keys.shape, |it| {
                    Ok(map.insert_boxed(keys.decode_item(it)?, values.decode_item(it)?).is_none())
                })?;
                whole
            }
        })
    }

    /// A value of a struct or a variant whose fields are zero or empty, if they can be.
    fn blank(
        &self,
        record: &Record,
        dynamic: impl Fn(&mut Decoder<'_>) -> Result<Partial, Fault>,
    ) -> Option<Partial> {
        let blank = record.blank.get_or_init(|| {
            let state = &mut DecodeState::new(Context::new(), Limits::default().nesting);
            self.make(&*dynamic(&mut Decoder::new(&[0; 1024], state)).ok()?).ok()
        });
        Some(self.make(&**blank.as_ref()?).ok()?)
    }

    /// A whole value is smaller than a dynamic one, and shows what it takes.
    fn decode_item(&self, decoder: &mut Decoder<'_>) -> Result<Partial, Fault> {
        match self.can_be_made() {
            true => Ok(self.decode_whole(decoder)?),
            false => self.decode(decoder),
        }
    }

    fn decode_into(
        &self,
        target: &mut dyn PartialReflect,
        decoder: &mut Decoder<'_>,
    ) -> Result<(), Fault> {
        match self.kind() {
            Kind::Leaf(leaf) => (leaf.decode_into)(target, decoder),
            // A field that is left out gets its own struct's default, and not that of the outer one.
            Kind::Record(record, _) if !(record.has_defaults && decoder.marks_presence) => {
                record.fill(target, decoder)
            }
            Kind::Array(item, length @ 1..) => (0..*length).try_for_each(|at| {
                let array = target.reflect_mut().as_array().expect(AS_PLANNED);
                let decoded = item.decode_into(array.get_mut(at).expect(AS_PLANNED), decoder);
                decoded.map_err(|fault| fault.within(&[Place::Index(at)]))
            }),
            Kind::Enum(variants) => {
                let (before, index) = (decoder.bookmark(), decoder.variant(variants.len())?);
                let (held, (_, record)) =
                    (target.reflect_mut().as_enum().expect(AS_PLANNED), &variants[index]);
                if held.variant_index() == index {
                    return record.fill_saved(target, decoder);
                }
                decoder.rewind(before);
                self.replace(target, decoder)
            }
            Kind::Option(_)
                if target.reflect_ref().as_enum().is_ok_and(|it| it.field_len() == 0) =>
            {
                let before = decoder.bookmark();
                if !decoder.input.bool()? {
                    return Ok(());
                }
                decoder.rewind(before);
                self.replace(target, decoder)
            }
            _ => self.replace(target, decoder),
        }
    }

    fn replace(
        &self,
        target: &mut dyn PartialReflect,
        decoder: &mut Decoder<'_>,
    ) -> Result<(), Fault> {
        let value = self.decode(decoder)?;
        let whole = match value.try_into_reflect() {
            Ok(whole) => whole,
            Err(dynamic) if self.from_reflect.is_some() => self.make(&*dynamic)?,
            // Applying a value keeps what the target has beyond it, so a list has to be empty first.
            Err(dynamic) => {
                _ = target.reflect_mut().as_list().map(|list| list.drain());
                return target.try_apply(&*dynamic).map_err(|_| self.unmade());
            }
        };
        target.try_as_reflect_mut().expect(AS_PLANNED).set(whole).map_err(|_| self.unmade())
    }

    fn make(&self, dynamic: &dyn PartialReflect) -> Result<Box<dyn Reflect>, Fault> {
        let made = self.from_reflect.as_ref().and_then(|it| it.from_reflect(dynamic));
        made.ok_or_else(|| self.unmade())
    }

    #[cold]
    pub fn unmade(&self) -> Fault {
        Fault::invalid(format!("`FromReflect` makes no `{}` of this", self.ty.short_path()))
    }
}

/// A field of a struct, a tuple or an enum's variant.
pub(super) fn field_mut(holder: &mut dyn PartialReflect, index: usize) -> &mut dyn PartialReflect {
    let field = match holder.reflect_mut() {
        ReflectMut::Struct(it) => it.field_at_mut(index),
        ReflectMut::TupleStruct(it) => it.field_mut(index),
        ReflectMut::Tuple(it) => it.field_mut(index),
        ReflectMut::Enum(it) => it.field_at_mut(index),
        _ => None,
    };
    field.expect(AS_PLANNED)
}

impl Record {
    fn fill(
        &self,
        target: &mut dyn PartialReflect,
        decoder: &mut Decoder<'_>,
    ) -> Result<(), Fault> {
        self.saved.is_empty().then(|| decoder.filler()).transpose()?;
        for (index, _, skipped) in &self.skipped {
            let field = field_mut(target, *index).try_as_reflect_mut().expect(AS_PLANNED);
            _ = field.set(skipped.generate_default());
        }
        self.fill_saved(target, decoder)
    }

    fn fill_saved(
        &self,
        target: &mut dyn PartialReflect,
        decoder: &mut Decoder<'_>,
    ) -> Result<(), Fault> {
        for member in &self.saved {
            if !self.has_defaults || decoder.is_present()? {
                let decoded = member.plan.decode_into(field_mut(target, member.index), decoder);
                decoded.map_err(|fault| fault.within(&member.place))?;
            }
        }
        Ok(())
    }

    /// Each field with its name, in their order.
    fn fields(
        &self,
        decoder: &mut Decoder<'_>,
    ) -> Result<impl Iterator<Item = (&'static str, Partial)>, Fault> {
        let mut fields = Vec::with_capacity(self.saved.len() + self.skipped.len());
        for member in &self.saved {
            let value = member.plan.decode(decoder).map_err(|fault| fault.within(&member.place))?;
            fields.push((member.name, value));
        }
        for (index, name, skipped) in &self.skipped {
            fields.insert(*index, (*name, skipped.generate_default()));
        }
        Ok(fields.into_iter())
    }

    fn dynamic(&self, decoder: &mut Decoder<'_>) -> Result<Partial, Fault> {
        self.saved.is_empty().then(|| decoder.filler()).transpose()?;
        let fields = self.fields(decoder)?;
        Ok(match self.style {
            Style::Named | Style::Unit => Box::new(DynamicStruct::from_iter(fields)),
            Style::TupleStruct => Box::new(DynamicTupleStruct::from_iter(fields.map(|it| it.1))),
            Style::Tuple => Box::new(DynamicTuple::from_iter(fields.map(|it| it.1))),
        })
    }

    fn variant(&self, decoder: &mut Decoder<'_>) -> Result<DynamicVariant, Fault> {
        let fields = self.fields(decoder)?;
        Ok(match self.style {
            Style::Unit => DynamicVariant::Unit,
            Style::Named => DynamicStruct::from_iter(fields).into(),
            Style::TupleStruct | Style::Tuple => {
                DynamicTuple::from_iter(fields.map(|it| it.1)).into()
            }
        })
    }
}

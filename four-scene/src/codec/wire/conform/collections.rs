//! Lists, arrays, tuples and maps.

use smol_str::SmolStr;

use super::Conformer;
use super::objects::LeftOut;
use crate::base::error::{Place, quote};
use crate::codec::json::number::Integer;
use crate::codec::json::{Json, reserved};
use crate::codec::wire::kept_data::{InObject, UnknownMember};
use crate::codec::wire::{Body, KeptData, Shape, ShapeLink};

impl<'j> Conformer<'_, 'j> {
    /// Conforms each item with `conform`, and gathers what they leave over.
    pub(super) fn items(
        &mut self,
        items: &'j [Json],
        mut conform: impl FnMut(&mut Self, usize, &'j Json) -> Option<KeptData>,
    ) -> Option<KeptData> {
        let all_kept_data = items.iter().enumerate().filter_map(|(index, item)| {
            Some((
                index,
                self.at(Place::Index(index), |conformer| conform(conformer, index, item))?,
            ))
        });
        KeptData::in_items(items, all_kept_data.collect())
    }

    pub(super) fn list(&mut self, item: &Shape, value: &'j Json) -> Option<KeptData> {
        let Json::Array(items) = value else { return self.mismatch("a list", value) };
        let leftovers = self.counted(items, |conformer, index, value| {
            conformer.at(Place::Index(index), |conformer| conformer.value(item, value))
        });
        let (mut in_items, mut left_out) = (Vec::new(), Vec::new());
        for (index, leftover) in leftovers {
            match leftover {
                Ok(kept_data) => in_items.push((index - left_out.len(), kept_data)),
                Err(LeftOut) => left_out.push(index),
            }
        }
        KeptData::in_list(items, in_items, left_out)
    }

    pub(super) fn array(
        &mut self,
        item: &Shape,
        length: usize,
        value: &'j Json,
    ) -> Option<KeptData> {
        match (value, item.axes(length)) {
            (Json::Array(items), _) if items.len() == length => {
                if length == 0 {
                    self.bytes().push(0);
                }
                self.items(items, |conformer, _, value| conformer.value(item, value))
            }
            (Json::Object(_), Some(axes)) => self.vector(item, axes, value),
            _ => self.mismatch(&list_of(length), value),
        }
    }

    /// `{"x": …, "y": …}`, as other tools write a vector.
    fn vector(&mut self, item: &Shape, axes: &[&'static str], value: &'j Json) -> Option<KeptData> {
        let coordinates: Option<Vec<_>> = axes.iter().map(|axis| value.get(axis)).collect();
        let has_no_more = value.as_object().is_some_and(|members| members.len() == axes.len());
        let Some(coordinates) = coordinates.filter(|_| has_no_more) else {
            let expected =
                format!("{}, or exactly the keys {}", list_of(axes.len()), axes.join(", "));
            return self.mismatch(&expected, value);
        };
        for (axis, coordinate) in axes.iter().zip(coordinates) {
            self.at(Place::Key(axis), |conformer| conformer.scalar(item, coordinate));
        }
        None
    }

    pub(super) fn tuple(&mut self, shapes: &[ShapeLink], value: &'j Json) -> Option<KeptData> {
        match value {
            Json::Array(items) if items.len() == shapes.len() => self
                .items(items, |conformer, index, item| conformer.value(shapes[index].get(), item)),
            _ => self.mismatch(&list_of(shapes.len()), value),
        }
    }

    /// Both spellings are read for any key, so that a key type may gain a variant with fields.
    pub(super) fn map(
        &mut self,
        key: &'static Shape,
        entry: &Shape,
        value: &'j Json,
    ) -> Option<KeptData> {
        match value {
            Json::Object(members) if key.version() > 1 => {
                self.map_before_versions(key, value, members)
            }
            Json::Object(members) => {
                let leftovers = self.counted(members, |conformer, _, (name, member)| {
                    conformer.at(Place::Key(name), |conformer| {
                        conformer.key(key, name);
                        conformer.value(entry, member)
                    })
                });
                let mut kept_data = InObject::default();
                for (position, leftover) in leftovers {
                    let (name, value) = &members[position];
                    let key = saved_key(key, name).unwrap_or_else(|| name.clone());
                    match leftover {
                        Ok(inner) => kept_data.inner.push((key, inner)),
                        Err(LeftOut) => {
                            kept_data.unknown.push(UnknownMember {
                                position,
                                key,
                                value: value.clone(),
                            });
                        }
                    }
                }
                let kept_data = kept_data.into_kept_data(None);
                if key.is_spelled_as_key() {
                    kept_data
                } else {
                    kept_data.map(|_| KeptData::whole(value))
                }
            }
            Json::Array(pairs) => {
                let leftovers = self.counted(pairs, |conformer, index, pair| {
                    conformer.at(Place::Index(index), |conformer| match pair {
                        Json::Array(both) if both.len() == 2 => conformer
                            .items(both, |conformer, index, half| {
                                conformer.value([key, entry][index], half)
                            }),
                        _ => conformer.mismatch("a [key, value] pair", pair),
                    })
                });
                (!leftovers.is_empty()).then(|| KeptData::whole(value))
            }
            _ if key.is_spelled_as_key() => self.mismatch("an object", value),
            _ => self.mismatch("a list of [key, value] pairs", value),
        }
    }

    fn key(&mut self, shape: &Shape, spelled: &str) -> Option<()> {
        let Some(name) = reserved::unescape(spelled) else {
            return self.fail("expected a map, found a reference".to_owned());
        };
        let found = Json::String(name.into());
        match shape {
            Shape::Str | Shape::Char => self.scalar(shape, &found),
            Shape::Int(int) => self.checked_integer(*int, Integer::from_digits(name), &found),
            Shape::Struct(_, Body::Newtype(field)) => {
                self.mark_present(field);
                self.key(field.shape.get(), spelled)
            }
            Shape::Enum(named, choice) => {
                if choice.has_default {
                    self.bytes().push(1);
                }
                self.bare_variant(named, choice, name)
            }
            _ => self.fail(format!(
                "expected a list of [key, value] pairs, found the key {}",
                quote(name)
            )),
        }
    }
}

/// How saving will spell a key that was read, perhaps under an alias or as a person typed it.
fn saved_key(shape: &Shape, spelled: &str) -> Option<SmolStr> {
    let name = reserved::unescape(spelled)?;
    match shape {
        Shape::Int(_) => Integer::from_digits(name).map(Integer::to_text),
        Shape::Struct(_, Body::Newtype(field)) => saved_key(field.shape.get(), spelled),
        Shape::Enum(_, choice) => {
            let variant = choice.variants.iter().find(|variant| variant.answers_to(name))?;
            Some(variant.name.into())
        }
        _ => Some(reserved::escape(name).into()),
    }
}

pub(super) fn list_of(length: usize) -> String {
    format!("a list of {length} item{}", if length == 1 { "" } else { "s" })
}

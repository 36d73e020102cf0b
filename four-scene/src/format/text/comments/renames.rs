//! Noting the present names of the components and fields that comments stand beside.

use std::sync::Arc;

use smol_str::SmolStr;

use crate::codec::component::{NameUse, TypeTable, split_key};
use crate::codec::wire::{Body, Shape};
use crate::model::comments::{Comments, Waypoint};

pub(crate) fn note_renames(comments: &mut Arc<Comments>, types: &TypeTable) {
    if comments.by_holder.is_empty() {
        return;
    }
    for list in Arc::make_mut(comments).by_holder.values_mut() {
        for way in Arc::make_mut(list).iter_mut().map(|comment| &mut comment.way) {
            let holds_components = |step: &_| matches!(step, Waypoint::Key { name, .. } if name == "components" || name == "globals");
            let Some(holder) = way.iter().position(holds_components) else { continue };
            let [Waypoint::Key { name, current }, rest @ ..] = &mut way[holder + 1..] else {
                continue;
            };
            let Some(NameUse::Type(info)) = types.get(split_key(name).0) else { continue };
            *current = Some(SmolStr::new_static(info.name()));
            // In an override, the fields lie under `set`, `value` or `base`.
            let fields = rest.iter_mut().skip(usize::from(holder > 0));
            _ = fields.into_iter().try_fold(Within::Value(info.shape()), Within::follow);
        }
    }
}

#[derive(Clone, Copy)]
enum Within {
    Value(&'static Shape),
    Variant(&'static Body),
}

impl Within {
    fn follow(self, waypoint: &mut Waypoint) -> Option<Self> {
        let shape = match self {
            Self::Value(shape) => shape.innermost(),
            Self::Variant(Body::Newtype(field)) => field.shape.get().innermost(),
            Self::Variant(body) => return Self::field([body].into_iter(), waypoint),
        };
        match (shape, waypoint) {
            (Shape::Option(content), waypoint) => match content.get().innermost() {
                Shape::Option(_) => None,
                content => Self::Value(content).follow(waypoint),
            },
            (Shape::Struct(_, body), waypoint) => Self::field([body].into_iter(), waypoint),
            (Shape::Enum(_, choice), Waypoint::Key { name, current }) if choice.tag.is_none() => {
                let variant = choice.variants.iter().find(|variant| variant.answers_to(name))?;
                *current = Some(SmolStr::new_static(variant.name));
                Some(Self::Variant(&variant.body))
            }
            (Shape::Enum(_, choice), waypoint) => {
                Self::field(choice.variants.iter().map(|variant| &variant.body), waypoint)
            }
            (Shape::List(part) | Shape::Set(part) | Shape::Array(part, _), _)
            | (Shape::Map(_, part), Waypoint::Key { .. }) => Some(Self::Value(part.get())),
            _ => None,
        }
    }

    fn field(bodies: impl Iterator<Item = &'static Body>, waypoint: &mut Waypoint) -> Option<Self> {
        let mut fields = bodies.flat_map(Body::fields);
        let field = match waypoint {
            Waypoint::Item { index, .. } => fields.nth(*index)?,
            Waypoint::Key { name, current } => {
                let field = fields.find(|field| field.answers_to(name))?;
                *current = Some(SmolStr::new_static(field.name));
                field
            }
        };
        Some(Self::Value(field.shape.get()))
    }
}

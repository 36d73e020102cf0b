//! A reflected component or resource: its codec, and how a world reaches it.

use std::any::{Any, TypeId};
use std::fmt;

use bevy_ecs::prelude::*;
use bevy_ecs::ptr::PtrMut;
use bevy_ecs::reflect::ReflectComponent;
use bevy_reflect::std_traits::ReflectDefault;
use bevy_reflect::{PartialReflect, Reflect, ReflectFromPtr, ReflectMut};

use super::carry::swap;
use super::decode::field_mut;
use super::names::SavedAs;
use super::plan::{AS_PLANNED, Kind, Plan};
use crate::codec::component::{Boxed, BuiltCodec, ComponentInfo};
use crate::codec::wire::{Decoder, Encoder, Fault};
use crate::hosts::bevy::access::SetResource;
use crate::hosts::world::ComponentType;

pub struct Reflected {
    pub(super) plan: &'static Plan,
    pub(super) from_any: ReflectFromPtr,
    pub(super) default: Option<ReflectDefault>,
    pub component: ReflectComponent,
    /// Only for a resource.
    pub set_resource: Option<SetResource>,
}

impl Reflected {
    pub(super) fn into_info(self, saved_as: &SavedAs) -> &'static ComponentInfo {
        let this: &Self = Box::leak(Box::new(self));
        let (ty, shape) = (this.plan.ty, this.plan.shape);
        let info = ComponentInfo::built(
            ty.id(),
            saved_as.names(ty).leak(),
            saved_as.migration,
            shape,
            this,
        );
        let info: &ComponentInfo = Box::leak(Box::new(info));
        info.bind(Box::new(ComponentType::built(info, Box::new(this))));
        info
    }

    pub fn id(&self) -> TypeId {
        self.plan.ty.id()
    }

    /// Whether all that it saves is one collection of entities, as most targets of relationships do.
    pub fn is_only_entities(&self) -> bool {
        is_entities(self.plan)
    }

    pub fn is_default(&self, value: &dyn Reflect) -> bool {
        let Some(default) = &self.default else { return false };
        value.reflect_partial_eq(&*default.default()) == Some(true)
    }

    /// Gives a relationship's target other sources, and says whether reflection could.
    ///
    /// It does not say which field has them. So each is tried, until `sources_of` shows the change.
    pub fn set_sources(
        &self,
        target: &mut dyn Any,
        sources_of: impl Fn(&dyn Any) -> Vec<Entity>,
        sources: &[Entity],
    ) -> bool {
        let Kind::Record(record, _) = self.plan.kind() else { return false };
        let trial = Vec::from_iter(Entity::from_raw_u32(u32::MAX - 2));
        record.saved.iter().filter(|member| is_entities(member.plan)).any(|member| {
            let former = exchange(field_mut(self.reflect_mut(target), member.index), &trial);
            let is_the_list = sources_of(target) == trial;
            let lasting = if is_the_list { sources } else { &former };
            exchange(field_mut(self.reflect_mut(target), member.index), lasting);
            is_the_list
        })
    }

    /// # Safety
    ///
    /// The value is of this type.
    #[allow(unsafe_code)]
    pub unsafe fn at<'v>(&self, value: PtrMut<'v>) -> &'v mut dyn Any {
        // SAFETY: The caller has vouched for the type, and the pointer is valid and exclusive.
        unsafe { (*self.from_any.raw_pointer_cast()(value.as_ptr().cast())).as_any_mut() }
    }

    /// Puts the saved fields of `value` in the place of those of `target`.
    pub fn assign(&self, target: &mut dyn Any, value: &mut dyn Any) {
        self.carry(value, target);
        swap(self.reflect_mut(target), self.reflect_mut(value));
    }

    fn reflect_mut<'v>(&self, value: &'v mut dyn Any) -> &'v mut dyn Reflect {
        self.from_any.as_reflect_mut(value).expect(AS_PLANNED)
    }
}

/// Whether a type is an entity, a collection of those, or a struct of just one such.
fn is_entities(plan: &Plan) -> bool {
    match plan.kind() {
        Kind::List(item) | Kind::Set(item, _) => item.ty.is::<Entity>(),
        Kind::Record(record, _) => matches!(&record.saved[..], [only] if is_entities(only.plan)),
        _ => plan.ty.is::<Entity>(),
    }
}

/// Gives such a value other entities, and returns those that it had.
fn exchange(collection: &mut dyn PartialReflect, entities: &[Entity]) -> Vec<Entity> {
    if let Some(only) = collection.try_downcast_mut::<Entity>() {
        return vec![std::mem::replace(
            only,
            entities.first().copied().unwrap_or(Entity::PLACEHOLDER),
        )];
    }
    let former = match collection.reflect_mut() {
        ReflectMut::List(list) => {
            let former = list.drain();
            entities.iter().for_each(|&entity| list.push(Box::new(entity)));
            former
        }
        ReflectMut::Set(set) => {
            let former = set.drain();
            entities.iter().for_each(|&entity| _ = set.insert_boxed(Box::new(entity)));
            former
        }
        _ => return exchange(field_mut(collection, 0), entities),
    };
    former.into_iter().filter_map(|it| it.try_take().ok()).collect()
}

impl BuiltCodec for Reflected {
    fn type_name(&self) -> &'static str {
        self.plan.ty.path()
    }

    fn encode(&self, value: &dyn Any, encoder: &mut Encoder) -> Result<(), Fault> {
        self.plan.encode(self.from_any.as_reflect(value).expect(AS_PLANNED), encoder)
    }

    fn decode(&self, decoder: &mut Decoder<'_>) -> Result<Boxed, Fault> {
        Ok(self.plan.decode_whole(decoder)?)
    }

    fn carry(&self, new: &mut dyn Any, old: &mut dyn Any) {
        self.plan.carry(self.reflect_mut(new), self.reflect_mut(old));
    }
}

impl fmt::Debug for Reflected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Reflected").field(&self.type_name()).finish()
    }
}

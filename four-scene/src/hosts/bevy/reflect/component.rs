//! A reflected component or resource: its codec, and how a world reaches it.

use std::any::{Any, TypeId};
use std::fmt;

use bevy_ecs::prelude::*;
use bevy_ecs::ptr::PtrMut;
use bevy_ecs::reflect::ReflectComponent;
use bevy_reflect::{PartialReflect, Reflect, ReflectFromPtr, ReflectMut, ReflectRef};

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

    /// Whether it is a struct of one field. A relationship's target then has nothing but its sources.
    pub fn has_one_field(&self) -> bool {
        matches!(self.plan.kind(), Kind::Record(record, _) if record.saved.len() == 1)
    }

    /// Gives a relationship's target the sources `ordered`, in place of those that are `listed`.
    pub fn reorder(&self, target: &mut dyn Any, listed: &[Entity], ordered: &[Entity]) {
        let target = self.reflect_mut(target);
        // Reflection does not say which field has them, so it is known by what it holds.
        for index in 0..field_count(target) {
            let field = field_mut(target, index);
            if entities(field).is_some_and(|held| held == listed) {
                return refill(field, ordered);
            }
        }
    }

    /// # Safety
    ///
    /// The value is of this type.
    #[allow(unsafe_code)]
    pub unsafe fn at<'v>(&self, value: PtrMut<'v>) -> &'v mut dyn Any {
        // SAFETY: The caller has vouched for the type, and the pointer is valid and exclusive.
        unsafe { (*self.from_any.raw_pointer_cast()(value.as_ptr().cast())).as_any_mut() }
    }

    /// Puts `value` in the place of `target`, as an assignment would.
    pub fn assign(&self, target: &mut dyn Any, value: &mut dyn Any) {
        swap(self.reflect_mut(target), self.reflect_mut(value));
    }

    fn reflect_mut<'v>(&self, value: &'v mut dyn Any) -> &'v mut dyn Reflect {
        self.from_any.as_reflect_mut(value).expect(AS_PLANNED)
    }
}

fn field_count(value: &dyn PartialReflect) -> usize {
    match value.reflect_ref() {
        ReflectRef::Struct(it) => it.field_len(),
        ReflectRef::TupleStruct(it) => it.field_len(),
        _ => 0,
    }
}

/// `None` unless the value is a collection of entities.
fn entities(value: &dyn PartialReflect) -> Option<Vec<Entity>> {
    let entity = |item: &dyn PartialReflect| item.try_downcast_ref::<Entity>().copied();
    match value.reflect_ref() {
        ReflectRef::List(it) => it.iter().map(entity).collect(),
        ReflectRef::Set(it) => it.iter().map(entity).collect(),
        ReflectRef::TupleStruct(it) if it.field_len() == 1 => entities(it.field(0)?),
        _ => entity(value).map(|it| Vec::from_iter((it != Entity::PLACEHOLDER).then_some(it))),
    }
}

fn refill(collection: &mut dyn PartialReflect, entities: &[Entity]) {
    if let Some(only) = collection.try_downcast_mut::<Entity>() {
        return *only = entities.first().copied().unwrap_or(Entity::PLACEHOLDER);
    }
    match collection.reflect_mut() {
        ReflectMut::List(list) => {
            list.drain();
            entities.iter().for_each(|&entity| list.push(Box::new(entity)));
        }
        ReflectMut::Set(set) => {
            set.drain();
            entities.iter().for_each(|&entity| _ = set.insert_boxed(Box::new(entity)));
        }
        ReflectMut::TupleStruct(wrapper) => _ = wrapper.field_mut(0).map(|it| refill(it, entities)),
        _ => {}
    }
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

//! The functions that reach one type in a world, by what that type is to Bevy.

use std::alloc::Layout;
use std::any::{Any, TypeId};
use std::sync::LazyLock;

use bevy_ecs::component::{ComponentId, ComponentMutability};
use bevy_ecs::prelude::*;
use bevy_ecs::ptr::OwningPtr;
use bevy_state::state::{FreelyMutableState, NextState, State};
use foldhash::HashMap;

use super::reflect::Reflected;
use super::relationships::{BevyRelationship, BevyTarget};
use crate::world::{Bind, ComponentType, HeldValue};

/// How Bevy reaches the components, or the resource, of one type.
#[derive(Clone, Copy, Debug)]
pub enum Access {
    Typed(Typed),
    Reflected(&'static Reflected),
}

#[derive(Clone, Copy, Debug)]
pub struct Typed {
    id: TypeId,
    read: for<'e> fn(EntityRef<'e>) -> Option<&'e dyn Any>,
    pub(super) read_all: ReadAll,
    modify: Modify,
    register: fn(&mut World) -> ComponentId,
    pub(super) insert_again: fn(&mut EntityWorldMut<'_>),
    pub(super) kind: Kind,
    /// Bevy may take such a component off again.
    pub(super) is_relationship: bool,
}

type ReadAll = fn(&World, &[Entity], &mut dyn FnMut(Entity, &dyn Any));
type Modify = fn(&mut World, Entity, &mut dyn FnMut(&mut dyn Any));
/// Moves a value out, to a function that has to take it.
type Give = fn(HeldValue<'_>, &mut dyn FnMut(OwningPtr<'_>, Layout));
pub(super) type SetResource = fn(&mut World, Box<dyn Any + Send + Sync>);

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Component(Give),
    Resource(SetResource),
    /// The side of a relationship that Bevy builds from the other, with how to restore the rest of it.
    Target(fn(&mut World, Entity, HeldValue<'_>)),
}

pub struct BevyComponent(Typed);
pub struct BevyResource(Typed);
pub struct BevyState(Typed);

/// A world has this from when a load has asked for another state.
#[derive(Resource)]
pub(super) struct Transitioning;

/// The type with this id, if it derives or has a stand-in.
pub(super) fn linked(held: TypeId) -> Option<&'static ComponentType> {
    static ALL: LazyLock<HashMap<TypeId, &ComponentType>> =
        LazyLock::new(|| ComponentType::all().map(|of| (of.id(), of)).collect());
    ALL.get(&held).copied()
}

impl Access {
    pub(super) fn of(of: &ComponentType, is_global: bool) -> Result<Self, &'static str> {
        let typed = || {
            let is_relationship = of.bound::<BevyRelationship>().is_some();
            let component = of.bound::<BevyComponent>().map(|it| Typed { is_relationship, ..it.0 });
            let state = of.bound::<BevyState>().map(|it| it.0);
            let resource = state.or(of.bound::<BevyResource>().map(|it| it.0));
            resource.or(of.bound::<BevyTarget>().map(|it| it.0)).or(component).map(Self::Typed)
        };
        let access = of.bound().copied().map(Self::Reflected).or_else(typed);
        match (access, access.and_then(Self::set_resource).is_some(), is_global) {
            (_, true, false) => Err("is a Bevy `Resource`, which a node cannot have"),
            (_, false, true) => Err("is not a Bevy `Resource`"),
            _ => access.ok_or("is not a Bevy `Component`"),
        }
    }

    pub(super) fn id(self) -> TypeId {
        match self {
            Self::Typed(typed) => typed.id,
            Self::Reflected(reflected) => reflected.id(),
        }
    }

    pub(super) fn register(self, world: &mut World) -> ComponentId {
        match self {
            Self::Typed(typed) => (typed.register)(world),
            Self::Reflected(reflected) => reflected.component.register_component(world),
        }
    }

    /// Only a resource has this.
    pub(super) fn set_resource(self) -> Option<SetResource> {
        match self {
            Self::Typed(Typed { kind: Kind::Resource(set), .. }) => Some(set),
            Self::Typed(_) => None,
            Self::Reflected(reflected) => reflected.set_resource,
        }
    }

    pub(super) fn read(self, holder: EntityRef<'_>) -> Option<&dyn Any> {
        match self {
            Self::Typed(typed) => (typed.read)(holder),
            Self::Reflected(reflected) => Some(reflected.component.reflect(holder)?.as_any()),
        }
    }

    /// Bevy runs the hooks of an immutable component around an edit.
    pub(super) fn modify(
        self,
        world: &mut World,
        entity: Entity,
        edit: &mut dyn FnMut(&mut dyn Any),
    ) {
        let reflected = match self {
            Self::Typed(typed) => return (typed.modify)(world, entity, edit),
            Self::Reflected(reflected) => reflected,
        };
        let id = self.register(world);
        let is_mutable = world.components().get_info(id).is_some_and(|info| info.mutable());
        let Ok(mut holder) = world.get_entity_mut(entity) else { return };
        if is_mutable {
            let held = reflected.component.reflect_mut(&mut holder);
            held.into_iter().for_each(|mut held| edit(held.as_any_mut()));
        } else {
            // SAFETY: The id is that of the type which `reflected` is for.
            #[allow(unsafe_code)]
            holder.modify_component_by_id(id, |held| {
                edit(unsafe { reflected.at(held.into_inner()) })
            });
        }
    }
}

impl Typed {
    pub(super) fn new<T: Component>(kind: Kind) -> Self {
        Self {
            id: TypeId::of::<T>(),
            read: |holder| Some(holder.get::<T>()?),
            read_all: read_all::<T>,
            modify: modify::<T>,
            register: World::register_component::<T>,
            insert_again: |holder| _ = holder.take::<T>().map(|held| _ = holder.insert(held)),
            kind,
            is_relationship: false,
        }
    }
}

impl<T: Component> Bind<T> for BevyComponent {
    fn bind() -> Self {
        Self(Typed::new::<T>(Kind::Component(|value, receive| {
            OwningPtr::make(value.take::<T>(), |value| receive(value, Layout::new::<T>()));
        })))
    }
}

impl<T: Resource> Bind<T> for BevyResource {
    fn bind() -> Self {
        Self(Typed::new::<T>(Kind::Resource(set_resource::<T>)))
    }
}

impl<S: FreelyMutableState> Bind<State<S>> for BevyState {
    fn bind() -> Self {
        Self(Typed::new::<State<S>>(Kind::Resource(set_state::<S>)))
    }
}

fn unboxed<T: 'static>(value: Box<dyn Any + Send + Sync>) -> T {
    *value.downcast().expect("a value comes with the access for its type")
}

pub(super) fn set_resource<T: Resource>(world: &mut World, value: Box<dyn Any + Send + Sync>) {
    world.insert_resource(unboxed::<T>(value));
}

/// Asks for a transition, so that `OnExit` and `OnEnter` run.
pub(super) fn set_state<S: FreelyMutableState>(
    world: &mut World,
    value: Box<dyn Any + Send + Sync>,
) {
    let state = unboxed::<State<S>>(value);
    let is_other = world.get_resource::<State<S>>().is_none_or(|now| **now != *state);
    let Some(mut next) = world.get_resource_mut::<NextState<S>>() else {
        return world.insert_resource(state);
    };
    *next = NextState::PendingIfDifferent(state.get().clone());
    if is_other {
        world.insert_resource(Transitioning);
    }
}

fn read_all<T: Component>(
    world: &World,
    holders: &[Entity],
    visit: &mut dyn FnMut(Entity, &dyn Any),
) {
    for &holder in holders {
        world.get::<T>(holder).inspect(|&held| visit(holder, held));
    }
}

fn modify<T: Component>(world: &mut World, entity: Entity, edit: &mut dyn FnMut(&mut dyn Any)) {
    let Ok(mut holder) = world.get_entity_mut(entity) else { return };
    if const { T::Mutability::MUTABLE } {
        // SAFETY: The type is mutable, as just checked.
        #[allow(unsafe_code)]
        let held = unsafe { holder.get_mut_assume_mutable::<T>() };
        held.into_iter().for_each(|mut held| edit(&mut *held));
    } else {
        holder.modify_component(|held: &mut T| edit(held));
    }
}

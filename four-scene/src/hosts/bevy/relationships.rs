//! Relationships other than `ChildOf`. Bevy builds a target's list as each source is inserted.

use std::any::{Any, TypeId};

use bevy_ecs::component::{ComponentId, ComponentInfo};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::ptr::Ptr;
use bevy_ecs::relationship::{Relationship, RelationshipAccessor, RelationshipSourceCollection};

use super::access::{Access, Kind, Typed, linked};
use super::reflect::{Reflected, Reflection, Types};
use crate::world::{Bind, ComponentType, HeldType, HeldValue, Sources};

/// What a derived relationship knows of its target, which need not have a codec.
#[derive(Clone, Copy)]
pub struct BevyRelationship {
    target_has_other_fields: bool,
    order: fn(&mut World, Entity, &[Entity]),
}

pub struct BevyTarget(pub(super) Typed);

impl<T: Relationship> Bind<T> for BevyRelationship {
    fn bind() -> Self {
        let list = size_of::<<T::RelationshipTarget as RelationshipTarget>::Collection>();
        Self {
            target_has_other_fields: size_of::<T::RelationshipTarget>() > list,
            order: |world, entity, first| {
                if let Some(mut live) = world.get_mut::<T::RelationshipTarget>(entity) {
                    *live.collection_mut_risky() = collect(merged(first, live.iter()));
                }
            },
        }
    }
}

impl<T: RelationshipTarget> Bind<T> for BevyTarget {
    fn bind() -> Self {
        Self(Typed::new::<T>(Kind::Target(restore::<T>)))
    }
}

fn derived(relationship: TypeId) -> Option<BevyRelationship> {
    linked(relationship)?.bound().copied()
}

/// The sources that are `listed`, with those that are among `first` in that order and before the rest.
fn merged(first: &[Entity], listed: impl Iterator<Item = Entity>) -> Vec<Entity> {
    let listed = Vec::from_iter(listed);
    let mut unplaced = EntityHashSet::from_iter(listed.clone());
    first.iter().copied().chain(listed).filter(|&source| unplaced.remove(source)).collect()
}

fn collect<C: RelationshipSourceCollection>(sources: Vec<Entity>) -> C {
    let mut collection = C::with_capacity(sources.len());
    collection.extend_from_iter(sources);
    collection
}

/// Bevy has listed the sources already. What was saved only gives their order, and any other fields.
fn restore<T: RelationshipTarget>(world: &mut World, entity: Entity, value: HeldValue<'_>) {
    let mut saved = value.take::<T>();
    let Ok(mut holder) = world.get_entity_mut(entity) else { return };
    let live = holder.get::<T>().into_iter().flat_map(T::iter);
    *saved.collection_mut_risky() = collect(merged(&Vec::from_iter(saved.iter()), live));
    match holder.get_mut::<T>() {
        Some(mut live) => *live = saved,
        None => _ = holder.insert(saved),
    }
}

/// As [`restore`]. Returns the value if the entity has no such target yet, and has to be given it.
pub(super) fn restore_reflected(
    world: &mut World,
    entity: Entity,
    reflected: &'static Reflected,
    mut saved: Box<dyn Any + Send + Sync>,
) -> Option<Box<dyn Any + Send + Sync>> {
    let id = reflected.component.register_component(world);
    let (list, live) = (List::of(world.components().get_info(id)?)?, listed(world, entity, id));
    let ordered = merged(&list.sources_of(&*saved), live.iter().flatten().copied());
    reflected.set_sources(&mut *saved, |it| list.sources_of(it), &ordered);
    if live.is_none() {
        return Some(saved);
    }
    Access::Reflected(reflected)
        .modify(world, entity, &mut |live| reflected.assign(live, &mut *saved));
    None
}

/// A relationship's target, as a type.
#[derive(Clone, Copy)]
pub(super) struct List {
    held: Option<TypeId>,
    iter: for<'a> unsafe fn(Ptr<'a>) -> Box<dyn Iterator<Item = Entity> + 'a>,
    owns_sources: bool,
    relationship: ComponentId,
}

#[allow(unsafe_code)]
impl List {
    pub fn of(info: &ComponentInfo) -> Option<Self> {
        match *info.relationship_accessor()? {
            RelationshipAccessor::RelationshipTarget {
                iter, linked_spawn, relationship, ..
            } => {
                Some(Self { held: info.type_id(), iter, owns_sources: linked_spawn, relationship })
            }
            RelationshipAccessor::Relationship { .. } => None,
        }
    }

    fn sources_of(self, value: &dyn Any) -> Vec<Entity> {
        assert_eq!(Some(value.type_id()), self.held, "a value comes with its own access");
        // SAFETY: The value is of the target's type, as just checked, and is borrowed throughout.
        unsafe { (self.iter)(Ptr::new(std::ptr::NonNull::from(value).cast())) }.collect()
    }

    /// Whether the sources and their order are all that it has, and can be restored without it.
    pub fn is_rebuilt(self, world: &World, types: Option<&Types>) -> bool {
        let relationship =
            world.components().get_info(self.relationship).and_then(|it| it.type_id());
        let reflected = |id: Option<TypeId>| types?.reflected(id?);
        match (reflected(self.held), relationship.and_then(derived)) {
            _ if self.held.is_some_and(ComponentType::is_declared) => false,
            (Some(target), _) => target.is_only_entities(),
            (None, Some(relationship)) => !relationship.target_has_other_fields,
            (None, None) => reflected(relationship).is_none(),
        }
    }
}

/// The sources in an entity's target of this type, if it has one.
pub(super) fn listed(world: &World, entity: Entity, target: ComponentId) -> Option<Vec<Entity>> {
    let list = List::of(world.components().get_info(target)?)?;
    let held = world.get_entity(entity).ok()?.get_by_id(target).ok()?;
    // SAFETY: The function and the value are both those of the component `target` in this world.
    #[allow(unsafe_code)]
    Some(unsafe { (list.iter)(held) }.collect())
}

pub(super) fn visit_all(world: &World, mut visit: impl FnMut(Sources<'_, Entity>)) {
    let types = Reflection::types_of(world).ok().flatten();
    let infos = world.components().iter_registered();
    let lists = infos.filter_map(|(id, info)| Some((id, List::of(info)?)));
    for (id, list) in lists.filter(|&(id, _)| Some(id) != world.component_id::<Children>()) {
        let relationship = world.components().get_info(list.relationship);
        let Some(relationship) = relationship.and_then(ComponentInfo::type_id) else { continue };
        let is_computed = list.is_rebuilt(world, types.as_deref());
        let held = HeldType { id: list.held, name: None, is_computed };
        let archetypes = world.archetypes().iter().filter(|it| it.contains(id));
        for target in archetypes.flat_map(|it| it.entities()).map(|it| it.id()) {
            let sources = &listed(world, target, id).unwrap_or_default();
            visit(Sources {
                relationship,
                list: held,
                target,
                sources,
                are_owned: list.owns_sources,
            });
        }
    }
}

pub(super) fn order(world: &mut World, relationship: TypeId, entity: Entity, first: &[Entity]) {
    if let Some(derived) = derived(relationship) {
        return (derived.order)(world, entity, first);
    }
    let find = || {
        let info = world.components().get_info(world.components().get_id(relationship)?)?;
        let target = info.relationship_accessor()?.counterpart_id();
        let (types, list) =
            (Reflection::types_of(world).ok()??, List::of(world.components().get_info(target)?)?);
        let sides = types.reflected(relationship).zip(types.reflected(list.held?))?;
        Some((sides, list, merged(first, listed(world, entity, target)?.into_iter())))
    };
    let Some(((source, target), list, ordered)) = find() else { return };
    let mut is_set = false;
    Access::Reflected(target).modify(world, entity, &mut |it| {
        is_set = target.set_sources(it, |it| list.sources_of(it), &ordered);
    });
    // Reflection ignores the list. A source that is inserted again becomes the last.
    if !is_set && ordered.len() > 1 {
        ordered
            .into_iter()
            .for_each(|it| super::fill::insert_again(world, Access::Reflected(source), it));
    }
}

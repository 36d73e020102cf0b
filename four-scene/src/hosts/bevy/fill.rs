//! Giving an entity all of its components at once.
//!
//! One at a time, hooks and observers would see half an entity, and a required component would be made
//! with its default only to be replaced. Bevy has no safe way to insert a bundle whose types are only
//! known at run time.

use std::alloc::Layout;
use std::any::{Any, TypeId};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::sync::Arc;

use bevy_camera::visibility::Visibility;
use bevy_ecs::bundle::{BundleScratch, BundleWriter};
use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use bevy_ecs::ptr::OwningPtr;
use bevy_ecs::relationship::RelationshipAccessor;
use bevy_transform::components::GlobalTransform;
use foldhash::HashMap;

use super::access::{Access, Kind, Typed};
use super::own::to_bevy;
use super::reflect::{Reflection, Types};
use super::required::{self, Implied, Removed};
use super::{relationships, visibility};
use crate::Transform;
use crate::world::{Batch, Frame, HeldValue, Kept, Transient};

const LOST_RELATIONSHIP: &str = "the world has removed this relationship, since its target is \
                                 missing, is the node itself, or takes only one source";

/// Keeps an entity out of its table for a moment. It comes back as the last there.
#[derive(Component)]
pub(super) struct Unseated;

/// A type, as one world knows it.
#[derive(Clone, Copy)]
struct Column {
    access: Access,
    id: ComponentId,
    is_relationship: bool,
    is_target: bool,
}

impl Column {
    /// Bevy tells the two sides of a relationship only once both are registered.
    fn new(world: &mut World, access: Access) -> Self {
        let id = access.register(world);
        let accessor = world.components().get_info(id).and_then(|it| it.relationship_accessor());
        let (is_relationship, is_target) = match (access, accessor) {
            (Access::Typed(it), _) => (it.is_relationship, matches!(it.kind, Kind::Target(_))),
            (_, Some(RelationshipAccessor::Relationship { .. })) => (true, false),
            (_, other) => (false, other.is_some()),
        };
        Self { access, id, is_relationship, is_target }
    }
}

/// The components for one entity. It borrows the world throughout, and each column is that world's.
struct Insertion<'i> {
    world: &'i mut World,
    bundle: BundleWriter<'i>,
}

#[allow(unsafe_code)]
impl Insertion<'_> {
    fn add<C: Component>(&mut self, component: Option<C>) {
        let Some(component) = component else { return };
        let id = self.world.register_component::<C>();
        // SAFETY: The id and the layout are those of `C`, and the value is moved to the bundle.
        OwningPtr::make(component, |value| unsafe {
            self.bundle.push_component_by_id(id, value, Layout::new::<C>());
        });
    }

    fn add_value(&mut self, column: &Column, value: HeldValue<'_>) {
        let Access::Typed(Typed { kind: Kind::Component(give), .. }) = column.access else {
            return self.add_box(column, value.into_box());
        };
        // SAFETY: The id and `give` are made for one type, whose value is given with its layout and is
        // moved to the bundle.
        give(value, &mut |value, layout| unsafe {
            self.bundle.push_component_by_id(column.id, value, layout)
        });
    }

    fn add_box(&mut self, column: &Column, value: Box<dyn Any + Send + Sync>) {
        assert_eq!((*value).type_id(), column.access.id(), "a value comes with its own access");
        let (layout, raw) = (Layout::for_value(&*value), NonNull::from(Box::leak(value)));
        // SAFETY: The id is that of the value's type, as just checked. The value is moved to the bundle,
        // and then its box is freed without dropping it.
        unsafe {
            self.bundle.push_component_by_id(column.id, OwningPtr::new(raw.cast()), layout);
            drop(Box::from_raw(raw.as_ptr() as *mut ManuallyDrop<dyn Any + Send + Sync>));
        }
    }

    fn write(self, entity: Entity) {
        // SAFETY: Every id is from the entity's world.
        unsafe { self.bundle.write(&mut self.world.entity_mut(entity)) };
    }
}

fn insert_alone(world: &mut World, entity: Entity, add: impl FnOnce(&mut Insertion<'_>)) {
    if world.get_entity(entity).is_ok() {
        let mut scratch = BundleScratch::default();
        let mut insertion = Insertion { world, bundle: scratch.writer() };
        add(&mut insertion);
        insertion.write(entity);
    }
}

pub(super) fn insert(world: &mut World, access: Access, entity: Entity, value: HeldValue<'_>) {
    let column = &Column::new(world, access);
    required::around_insertion(world, entity, column.id, &[], |world| match access {
        Access::Typed(Typed { kind: Kind::Target(restore), .. }) => restore(world, entity, value),
        Access::Reflected(target) if column.is_target => {
            if let Some(new) =
                relationships::restore_reflected(world, entity, target, value.into_box())
            {
                insert_alone(world, entity, |insertion| insertion.add_box(column, new));
            }
        }
        _ => insert_alone(world, entity, |insertion| insertion.add_value(column, value)),
    });
}

/// Takes a component off, and puts it back.
pub(super) fn insert_again(world: &mut World, access: Access, entity: Entity) {
    let column = &Column::new(world, access);
    let Ok(mut holder) = world.get_entity_mut(entity) else { return };
    match access {
        Access::Typed(typed) => (typed.insert_again)(&mut holder),
        Access::Reflected(reflected) => {
            if let Some(held) = reflected.component.take(&mut holder) {
                insert_alone(world, entity, |insertion| insertion.add_box(column, held));
            }
        }
    }
}

/// What the entities of a batch get by requirement. That is the same for all that are given the same.
struct Implications {
    types: Arc<Types>,
    known: HashMap<(Vec<ComponentId>, bool), Option<Implied>>,
}

impl Implications {
    /// `None` if no entity can have any.
    fn new(world: &World, columns: &[Option<Column>]) -> Option<Self> {
        let types = Reflection::types_of(world).ok()??;
        let mut brought =
            columns.iter().flatten().flat_map(|it| required::brought_by(world, &types, it.id));
        let is_needed = brought.next().is_some() || world.component_id::<Implied>().is_some();
        drop(brought);
        is_needed.then(|| Self { types, known: HashMap::default() })
    }

    fn note(
        &mut self,
        world: &mut World,
        entity: Entity,
        given: Vec<ComponentId>,
        is_visible: bool,
    ) {
        if world.get_entity(entity).is_ok() {
            let known = self.known.entry((given, is_visible));
            match known
                .or_insert_with_key(|(given, _)| Implied::of(world, &self.types, entity, given))
            {
                Some(implied) => _ = world.entity_mut(entity).insert(implied.clone()),
                None if world.get::<Implied>(entity).is_some() => {
                    _ = world.entity_mut(entity).remove::<Implied>()
                }
                None => {}
            }
        }
    }
}

pub(super) fn fill(world: &mut World, batch: &mut Batch<'_, World>) {
    batch.accesses().flatten().for_each(|access| _ = access.register(world));
    let columns = Vec::from_iter(batch.accesses().map(|it| Some(Column::new(world, it?))));
    let column_of = |held| batch.accesses().position(|it| it.is_some_and(|it| it.id() == held));
    let [of_visibility, of_global, of_removed] =
        [TypeId::of::<Visibility>(), TypeId::of::<GlobalTransform>(), TypeId::of::<Removed>()]
            .map(column_of);
    let mut implications = Implications::new(world, &columns);
    let (mut scratch, mut targets, mut relationships) =
        (BundleScratch::default(), Vec::new(), Vec::new());
    for index in 0..batch.len() {
        let frame = batch.frame(index);
        let Frame { entity, id, name, transform, kept, is_visible, .. } = frame;
        let parent = make_way(world, frame);
        if world.get_entity(entity).is_err() {
            continue;
        }
        let has = |column: Option<usize>| {
            column.is_some_and(|it| batch.columns(index).any(|own| own == it))
        };
        let (has_visibility, has_removed) = (has(of_visibility), has(of_removed));
        // A `Transform` would have Bevy overwrite a `GlobalTransform` that the game has set.
        let transform = transform.filter(|it| !(has(of_global) && *it == Transform::IDENTITY));
        let mut insertion = Insertion { world, bundle: scratch.writer() };
        insertion.add(id);
        insertion.add(kept.cloned());
        insertion.add(transform.map(to_bevy));
        insertion.add((!name.is_empty()).then(|| Name::new(name.to_owned())));
        insertion.add(parent.map(ChildOf));
        insertion.add((!is_visible && !has_visibility).then_some(Visibility::Hidden));
        insertion.add(batch.resumes_order().then_some(Unseated));
        batch.take_all(index, |at, _, value| {
            let column = columns[at].as_ref().expect("an entity only has what the world can hold");
            relationships.extend(column.is_relationship.then_some((index, at)));
            match column.is_target {
                true => targets.push((index, at)),
                false => insertion.add_value(column, value),
            }
        });
        insertion.write(entity);
        if !is_visible && has_visibility && !visibility::is_programs() {
            visibility::set(world, entity, false);
        }
        if let Some(implications) = &mut implications {
            let given = batch.columns(index).filter_map(|at| Some(columns[at]?.id)).collect();
            implications.note(world, entity, given, is_visible);
        }
        if has_removed {
            Removed::carry_out(world, entity);
        }
    }

    // The targets of relationships have waited for their sources.
    for (index, column) in targets {
        insert(world, batch.access(column), batch.frame(index).entity, batch.value(index, column));
    }
    for (index, column) in relationships {
        let holder = world.get_entity(batch.frame(index).entity);
        if holder.is_ok_and(|holder| batch.access(column).read(holder).is_none()) {
            batch.report(index, column, LOST_RELATIONSHIP);
        }
    }
    visibility::give_to_ancestors(world, (0..batch.len()).map(|index| batch.frame(index).entity));
    for index in (0..batch.len()).filter(|_| batch.resumes_order()) {
        _ = world
            .get_entity_mut(batch.frame(index).entity)
            .map(|mut it| _ = it.remove::<Unseated>());
    }
}

/// Takes off an entity the parts that it must lose, and returns the parent that it has to be given.
fn make_way(world: &mut World, frame: Frame<'_, Entity>) -> Option<Entity> {
    let Frame { entity, is_new, name, parent, kept, .. } = frame;
    // An observer has despawned the parent, which would have taken this child along.
    if parent.is_some_and(|parent| world.get_entity(parent).is_err()) {
        _ = world.try_despawn(entity);
    }
    if is_new {
        return parent;
    }
    if frame.is_visible {
        visibility::set(world, entity, true);
    }
    let mut former = world.get_entity_mut(entity).ok()?;
    let former_parent = former.get::<ChildOf>().map(ChildOf::parent);
    if kept.is_none() && former.contains::<Kept>() {
        former.remove::<Kept>();
    }
    // An observer of that may have despawned it.
    let mut former = world.get_entity_mut(entity).ok()?;
    match (name, parent) {
        ("", None) => _ = former.remove::<(Transient, Name, ChildOf)>(),
        ("", _) => _ = former.remove::<(Transient, Name)>(),
        (_, None) => _ = former.remove::<(Transient, ChildOf)>(),
        _ => _ = former.remove::<Transient>(),
    }
    // Inserting it again would search the siblings, and move the entity to their end.
    parent.filter(|&parent| Some(parent) != former_parent)
}

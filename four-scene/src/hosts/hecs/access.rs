//! The functions that reach one type in a world.

use std::any::Any;

use hecs_0_11::{Component, Entity, EntityBuilder, TypeInfo, World};

use super::archetypes::Archetypes;
use crate::world::{Batch, Bind, HeldValue};

type GetAll = fn(&World, &[Entity], &mut dyn FnMut(Entity, &dyn Any));
type Modify = fn(&mut World, Entity, &mut dyn FnMut(&mut dyn Any));
/// Takes a column of a batch, and the indices of the entities that have it.
type WriteColumn = fn(&Archetypes, &mut Batch<'_, World>, usize, &[u32]);

/// How hecs reaches the components of one type.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub(super) type_info: fn() -> TypeInfo,
    pub(super) get_all: GetAll,
    pub(super) modify: Modify,
    pub(super) add: fn(&mut EntityBuilder, HeldValue<'_>),
    pub(super) write_column: WriteColumn,
    pub(super) remove: fn(&mut World, Entity),
}

impl<T: Component> Bind<T> for Access {
    fn bind() -> Self {
        Self {
            type_info: TypeInfo::of::<T>,
            get_all: |world, holders, visit| {
                let view = world.view::<&T>();
                for &holder in holders {
                    view.get(holder).inspect(|&held| visit(holder, held));
                }
            },
            modify: |world, holder, edit| {
                _ = world.get::<&mut T>(holder).map(|mut it| edit(&mut *it))
            },
            add: |builder, value| _ = builder.add(value.take::<T>()),
            write_column: |archetypes, batch, column, indices| {
                let mut writers = archetypes.writers::<T>();
                for index in indices.iter().map(|&index| index as usize) {
                    writers.push(index, Some(batch.value(index, column).take()));
                }
            },
            remove: |world, holder| _ = world.remove_one::<T>(holder),
        }
    }
}

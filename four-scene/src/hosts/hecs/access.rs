//! The functions that reach one type in a world.

use std::any::Any;

use hecs_0_11::{ColumnBatchBuilder, Component, Entity, EntityBuilder, TypeInfo, World};

use crate::world::{Batch, Bind, Value};

type GetAll = fn(&World, &[Entity], &mut dyn FnMut(Entity, &dyn Any));
type Modify = fn(&mut World, Entity, &mut dyn FnMut(&mut dyn Any));
/// Takes the indices of some of a batch's entities, and a column that they all have.
type WriteColumn = fn(&ColumnBatchBuilder, &mut Batch<'_, World>, &[u32], usize);

/// How hecs reaches the components of one type.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub(super) type_info: fn() -> TypeInfo,
    pub(super) get_all: GetAll,
    pub(super) modify: Modify,
    pub(super) add: fn(&mut EntityBuilder, Value<'_>),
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
            modify: |world, holder, edit| _ = world.get::<&mut T>(holder).map(|mut it| edit(&mut *it)),
            add: |builder, value| _ = builder.add(value.take::<T>()),
            write_column: |builder, batch, indices, column| {
                write(builder, indices, |index| batch.value(index, column).take::<T>());
            },
            remove: |world, holder| _ = world.remove_one::<T>(holder),
        }
    }
}

/// Fills the column of a `T`, if the archetype has one.
pub(super) fn write<T: Component>(
    builder: &ColumnBatchBuilder,
    indices: &[u32],
    mut value: impl FnMut(usize) -> T,
) {
    let Some(mut writer) = builder.writer::<T>() else { return };
    for &index in indices {
        _ = writer.push(value(index as usize));
    }
}

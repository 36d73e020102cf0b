//! A type that a host may have to hold, and how typed storage gets at it with no list of types.

use std::any::{Any, TypeId, type_name};
use std::fmt;

use super::batch::HeldValues;
use super::bindings;
use crate::base::id::Slot;
use crate::codec::component::{Column, ComponentInfo, SceneComponent};
use crate::codec::value::{Carry, Via};
use crate::codec::wire::{Context, Fault};

type View = fn(&dyn Any, &Context, &mut dyn FnMut(&dyn Any)) -> Result<(), Fault>;
type Unload = fn(Column, &Context) -> Result<Box<dyn HeldValues>, (Slot, Fault)>;
/// Takes the new value, and then the old one.
type CarryOver = fn(&ComponentInfo, &mut dyn Any, &mut dyn Any, &mut Carry);

pub(super) const SAME_TYPE: &str = "a host gives the component of the type that it is asked for";

/// A type that has a codec, as a host holds it: one that derives
/// [`SceneComponent`](crate::SceneComponent), or the other side of a [`stand_in!`](crate::stand_in).
pub struct ComponentType {
    /// The type that is saved.
    pub(super) info: &'static ComponentInfo,
    id: TypeId,
    name: &'static str,
    /// Shows a held value as the type that is saved.
    pub(super) view: View,
    /// Makes a column's values held ones.
    pub(super) unload: Unload,
    /// A stand-in does not say which fields of the held type no file holds.
    pub(super) carry: Option<CarryOver>,
    pub(super) tables: Vec<Box<dyn Any + Send + Sync>>,
    /// Whether its crate has `bind!`. Otherwise it has only the tables of the built-in hosts.
    pub(super) has_met_bind: bool,
}

/// A table of functions that reach the components of type `T`, for an engine whose storage is generic.
///
/// Implement it for every `T` that the engine can hold, and name the table in [`bind!`](crate::bind).
/// The derive then makes one for each type, which [`ComponentType::bound`] gives back.
pub trait Bind<T>: Any + Send + Sync {
    /// The table for `T`.
    fn bind() -> Self;
}

impl ComponentType {
    /// Every one that is linked into the program, for an engine that cannot list the types that it holds.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        bindings::linked()
    }

    /// Whether the program says at link time what becomes of a type: by a derive, a
    /// [`stand_in!`](crate::stand_in) or [`transient!`](crate::transient).
    pub fn is_declared(held: TypeId) -> bool {
        bindings::is_declared(held)
    }

    /// That of a type which is described at run time, with the table that its host needs.
    #[cfg(feature = "bevy-0_20")]
    pub(crate) fn built(info: &'static ComponentInfo, table: Box<dyn Any + Send + Sync>) -> Self {
        Self {
            info,
            id: info.rust_type(),
            name: info.type_name(),
            view: view_as_it_is,
            unload: |column, _| {
                Ok(Box::new(super::batch::Boxes(
                    column.into_boxes().into_iter().map(Some).collect(),
                )))
            },
            carry: Some(|info, new, old, _| _ = info.built_codec().map(|it| it.carry(new, old))),
            tables: vec![table],
            has_met_bind: true,
        }
    }

    /// The name that files use.
    pub fn saved_name(&self) -> &'static str {
        self.info.name()
    }

    /// That of the values which the host holds.
    pub fn id(&self) -> TypeId {
        self.id
    }

    /// Their type's name, as [`std::any::type_name`] gives it.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The type's table, if `Table` implements [`Bind`] for it and its crate has named that in
    /// [`bind!`](crate::bind).
    pub fn bound<Table: Any>(&self) -> Option<&Table> {
        self.tables.iter().find_map(|table| table.downcast_ref())
    }

    #[doc(hidden)]
    pub fn __of<T: SceneComponent>() -> Self {
        let carry: CarryOver = |_, new, old, carry| {
            let [new, old] = [new, old].map(|it| it.downcast_mut::<T>().expect(SAME_TYPE));
            new.__carry(old, carry);
        };
        let unload: Unload = |column, _| unload::<T, T>(column, Ok);
        Self { carry: Some(carry), ..Self::new::<T, T>(view_as_it_is, unload) }
    }

    #[doc(hidden)]
    pub fn __stand_in<T: SceneComponent + Via<H>, H: Send + Sync + 'static>() -> Self {
        let view: View = |held, context, visit| {
            let saved = T::save(held.downcast_ref().expect(SAME_TYPE), context);
            saved.map(|saved| visit(&saved)).map_err(Fault::refused)
        };
        Self::new::<T, H>(view, |column, context| {
            unload(column, |saved: T| saved.load(context).map_err(Fault::refused))
        })
    }

    #[doc(hidden)]
    pub fn __erased(self) -> Box<dyn Any + Send + Sync> {
        Box::new(self)
    }

    fn new<T: SceneComponent, H: 'static>(view: View, unload: Unload) -> Self {
        let (id, name) = (TypeId::of::<H>(), type_name::<H>());
        Self {
            info: T::__info(),
            id,
            name,
            view,
            unload,
            carry: None,
            tables: Vec::new(),
            has_met_bind: false,
        }
    }
}

impl fmt::Debug for ComponentType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ComponentType").field("name", &self.name).finish_non_exhaustive()
    }
}

fn view_as_it_is(
    held: &dyn Any,
    _: &Context,
    visit: &mut dyn FnMut(&dyn Any),
) -> Result<(), Fault> {
    visit(held);
    Ok(())
}

fn unload<T: 'static, H: Send + Sync + 'static>(
    column: Column,
    convert: impl Fn(T) -> Result<H, Fault>,
) -> Result<Box<dyn HeldValues>, (Slot, Fault)> {
    let (holders, values) = column.into_holders_and_values::<T>();
    let mut held = Vec::with_capacity(values.len());
    for (value, slot) in values.into_iter().zip(holders) {
        held.push(Some(convert(value).map_err(|fault| (slot, fault))?));
    }
    Ok(Box::new(held))
}

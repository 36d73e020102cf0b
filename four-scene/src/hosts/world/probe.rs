//! Making a host's tables for a type, in the one place where that type is known: its derive.
//!
//! Rust has no way to ask generic code whether a bound holds. A method call on a concrete type can,
//! since it falls back on a `Deref` target when the bound of the first method fails.

use std::marker::PhantomData;
use std::ops::Deref;

use super::{Bind, ComponentType};

pub struct Probe<Table, T>(PhantomData<fn() -> (Table, T)>);

pub struct Unbound;

impl<Table, T> Probe<Table, T> {
    pub const NEW: Self = Self(PhantomData);
}

impl<Table: Bind<T>, T> Probe<Table, T> {
    pub fn add_to(&self, held: &mut ComponentType) {
        held.tables.push(Box::new(Table::bind()));
    }
}

impl<Table, T> Deref for Probe<Table, T> {
    type Target = Unbound;

    fn deref(&self) -> &Unbound {
        &Unbound
    }
}

impl Unbound {
    pub fn add_to(&self, _: &mut ComponentType) {}
}

/// The tables that a crate has named in `bind!`.
pub struct Tables<First = (), Second = ()> {
    are_named: bool,
    types: PhantomData<fn() -> (First, Second)>,
}

impl<First, Second> Tables<First, Second> {
    pub const NEW: Self = Self { are_named: true, types: PhantomData };

    pub fn probes<T>(self, held: &mut ComponentType) -> (Probe<First, T>, Probe<Second, T>) {
        held.has_met_bind = self.are_named;
        (Probe::NEW, Probe::NEW)
    }
}

/// What a crate without `bind!` finds.
pub mod no_tables {
    use super::Tables;

    pub const __FOUR_SCENE_TABLES: Tables = Tables { are_named: false, ..Tables::NEW };
}

/// Has every derive and `stand_in!` of this crate make the tables of your host, where they implement
/// [`Bind`](crate::world::Bind) for the type.
///
/// Write it once, at the root of each crate that defines components. It takes one table, or two for an
/// engine whose globals have other bounds than its components. The built-in hosts need none.
///
/// ```standalone_crate
/// use four_scene::SceneComponent;
/// use four_scene::world::{Bind, ComponentType};
///
/// struct Size(usize);
///
/// trait Small {}
///
/// impl<T: Small> Bind<T> for Size {
///     fn bind() -> Self {
///         Self(size_of::<T>())
///     }
/// }
///
/// four_scene::bind!(Size);
///
/// #[derive(SceneComponent)]
/// struct Health(u32);
///
/// impl Small for Health {}
///
/// #[derive(SceneComponent)]
/// struct Title(String);
///
/// fn main() {
///     let sizes = ComponentType::all().filter_map(|it| Some(it.bound::<Size>()?.0));
///     assert_eq!(Vec::from_iter(sizes), [4]);
/// }
/// ```
#[macro_export]
#[allow(clippy::crate_in_macro_def, reason = "it is the caller's root that is meant")]
macro_rules! bind {
    ($first:ty $(, $second:ty)? $(,)?) => {
        const __FOUR_SCENE_TABLES: $crate::__private::Tables<$first $(, $second)?> =
            $crate::__private::Tables::NEW;
        // This does not compile anywhere but at the crate's root.
        const _: $crate::__private::Tables<$first $(, $second)?> = crate::__FOUR_SCENE_TABLES;
        $crate::__bind_shipped!();
    };
}

/// An item of a derived `impl SceneComponent`.
#[doc(hidden)]
#[macro_export]
macro_rules! __binding {
    () => {
        const __BINDING: $crate::__private::Option<$crate::__private::Binding> =
            $crate::__private::Some(|| {
                $crate::__private::probed!($crate::__private::ComponentType::__of::<Self>(), Self)
                    .__erased()
            });
    };
}

/// Adds to a `ComponentType` every table that can be made for its concrete type.
#[doc(hidden)]
#[macro_export]
#[allow(clippy::crate_in_macro_def, reason = "it is the caller's root that is meant")]
macro_rules! __probed {
    ($component_type:expr, $held:ty) => {{
        let mut __type = $component_type;
        // The inner import hides the outer one, if the crate's root has the name.
        #[allow(unused_imports)]
        let __tables = {
            use $crate::__private::no_tables::*;
            {
                use crate::*;
                __FOUR_SCENE_TABLES
            }
        };
        let __probes = __tables.probes::<$held>(&mut __type);
        __probes.0.add_to(&mut __type);
        __probes.1.add_to(&mut __type);
        $crate::__probe_hecs!(__type, $held);
        $crate::__probe_bevy!(__type, $held);
        $crate::__probe_shipyard!(__type, $held);
        __type
    }};
}

#[cfg(feature = "hecs-0_11")]
#[doc(hidden)]
#[macro_export]
macro_rules! __probe_hecs {
    ($type:ident, $held:ty) => {
        $crate::__private::Probe::<$crate::__private::HecsAccess, $held>::NEW.add_to(&mut $type);
    };
}

#[cfg(not(feature = "hecs-0_11"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __probe_hecs {
    ($type:ident, $held:ty) => {};
}

#[cfg(feature = "bevy-0_20")]
#[doc(hidden)]
#[macro_export]
macro_rules! __probe_bevy {
    ($type:ident, $held:ty) => {
        $crate::__private::Probe::<$crate::__private::BevyComponent, $held>::NEW.add_to(&mut $type);
        $crate::__private::Probe::<$crate::__private::BevyRelationship, $held>::NEW
            .add_to(&mut $type);
        $crate::__private::Probe::<$crate::__private::BevyResource, $held>::NEW.add_to(&mut $type);
        $crate::__private::Probe::<$crate::__private::BevyState, $held>::NEW.add_to(&mut $type);
        $crate::__private::Probe::<$crate::__private::BevyTarget, $held>::NEW.add_to(&mut $type);
    };
}

#[cfg(not(feature = "bevy-0_20"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __probe_bevy {
    ($type:ident, $held:ty) => {};
}

#[cfg(feature = "shipyard-0_11")]
#[doc(hidden)]
#[macro_export]
macro_rules! __probe_shipyard {
    ($type:ident, $held:ty) => {
        $crate::__private::Probe::<$crate::__private::ShipyardComponent, $held>::NEW
            .add_to(&mut $type);
        $crate::__private::Probe::<$crate::__private::ShipyardUnique, $held>::NEW
            .add_to(&mut $type);
    };
}

#[cfg(not(feature = "shipyard-0_11"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __probe_shipyard {
    ($type:ident, $held:ty) => {};
}

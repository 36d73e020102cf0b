//! What derived code calls. It is not public API, and changes in any release.

pub use std::any::{Any, TypeId};
pub use std::boxed::Box;
pub use std::marker::{PhantomData, Send, Sync};
pub use std::mem::swap;
pub use std::option::Option::{self, None, Some};
pub use std::primitive::u8 as Byte;
pub use std::result::Result::{self, Err, Ok};
pub use std::sync::Arc;
pub use std::unreachable;

pub use inventory;

#[cfg(feature = "host")]
pub use crate::__probed as probed;
pub use crate::base::error::Place;
pub use crate::codec::component::{
    Binding, ComponentInfo, Registration, SceneComponent, StateCodec, Stateful, Storable, exchange,
};
#[cfg(feature = "bitflags")]
pub use crate::codec::value::FlagNames;
pub use crate::codec::value::{
    Bridge, Carry, Comparable, EntityType, FieldDefault, Implementation, Implementations, Linked,
    Makers, Pointee, ReflectField, SceneValue, SerdeField, TransientDefault, TypeDefault, Via,
    boxed, plan, shared,
};
pub use crate::codec::wire::{
    Body, Decoder, Discard, Encoder, Enum, Fallback, Fault, Field, Migrate, Named, Outline, Plain,
    Shape, ShapeFn, ShapeLink, Variant, Versioned, flattened,
};
pub use crate::format::SaveVersion;
#[cfg(feature = "bevy-0_20")]
pub use crate::hosts::bevy::{
    access::{BevyComponent, BevyResource, BevyState},
    relationships::{BevyRelationship, BevyTarget},
};
#[cfg(feature = "hecs-0_11")]
pub use crate::hosts::hecs::access::Access as HecsAccess;
#[cfg(feature = "shipyard-0_11")]
pub use crate::hosts::shipyard::access::{
    ComponentAccess as ShipyardComponent, UniqueAccess as ShipyardUnique,
};
#[cfg(feature = "host")]
pub use crate::hosts::world::{
    ComponentType, Mark,
    probe::{Probe, Tables, no_tables},
    references::{decode_entity, encode_entity},
};
pub use crate::{
    __attempt as attempt, __binding as binding, __scene_object as scene_object,
    __submit_linked as submit_linked,
};

use crate::base::error::BoxError;

/// `?` without the conversion, which takes noticeably longer to compile.
///
/// Macro hygiene does not keep a constant named `value` out of a pattern, hence the underscores.
#[doc(hidden)]
#[macro_export]
macro_rules! __attempt {
    ($result:expr) => {
        match $result {
            $crate::__private::Ok(__value) => __value,
            $crate::__private::Err(__fault) => return $crate::__private::Err(__fault),
        }
    };
}

/// Without a host there is nothing to bind a component to.
#[cfg(not(feature = "host"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __binding {
    () => {};
}

/// Stands in for the codec of flags, so that the error names the feature.
#[cfg(not(feature = "bitflags"))]
pub type FlagNames<F> = TurnOnTheFeatureBitflagsOfFourScene<F>;

#[cfg(not(feature = "bitflags"))]
pub struct TurnOnTheFeatureBitflagsOfFourScene<F>(PhantomData<F>);

/// Holds what the compiler is to check of a type's outlines.
pub trait Checked {
    const __CHECKS: ();
}

/// Both derives implement this, so that the error for a type with both names the fix.
pub trait SceneComponentIncludesSceneValueSoRemoveThatDerive {}

/// The function that `#[scene(validate = …)]` names.
pub type Validate<T, E> = fn(&T) -> Result<(), E>;

/// What a [`Validate`] function may return.
#[diagnostic::on_unimplemented(
    message = "a `validate` function cannot return `{Self}`",
    label = "its error says nothing that could be shown",
    note = "use `String`, `&'static str`, `BoxError`, or an error type that is `Send + Sync`"
)]
pub trait Verdict {
    fn __into_result(self) -> Result<(), Fault>;
}

#[diagnostic::do_not_recommend]
impl<E: Into<BoxError>> Verdict for Result<(), E> {
    #[inline]
    fn __into_result(self) -> Result<(), Fault> {
        self.map_err(Fault::refused)
    }
}

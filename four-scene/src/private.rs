//! What derived code calls. It is not public API, and changes in any release.

pub use std::any::TypeId;
pub use std::marker::{PhantomData, Send, Sync};
pub use std::option::Option::{self, None, Some};
pub use std::result::Result::{self, Err, Ok};
pub use std::unreachable;

pub use inventory;

pub use crate::component::{ComponentInfo, Migrate, Registration, SceneComponent};
pub use crate::error::Place;
pub use crate::registry::SaveVersion;
pub use crate::value::{
    Bridge, FieldDefault, SceneValue, SerdeField, TransientDefault, TypeDefault, Via,
};
pub use crate::wire::{Body, Decoder, Discard, Encoder, Enum, Fault, Field, Named, Shape, Variant};
pub use crate::{__attempt as attempt, __register as register, __submit_linked as submit_linked};

use crate::error::BoxError;

/// `?` without the conversion, which takes noticeably longer to compile.
#[doc(hidden)]
#[macro_export]
macro_rules! __attempt {
    ($result:expr) => {
        match $result {
            $crate::__private::Ok(value) => value,
            $crate::__private::Err(fault) => return $crate::__private::Err(fault),
        }
    };
}

/// Runs the function that `#[scene(validate = …)]` names.
#[inline]
pub fn validated<T, E: Into<BoxError>>(
    validate: fn(&T) -> Result<(), E>,
    value: &T,
) -> Result<(), Fault> {
    validate(value).map_err(Fault::refused)
}

//! Finding the traits by which two values of a `serde` field can be compared. It needs none of them.

use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::ops::Deref;

/// A type's `==`, if it has one.
pub type Equality<T> = Option<fn(&T, &T) -> bool>;

/// A type's `Debug`, if it has one.
pub type Printer<T> = Option<fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result>;

pub type Comparisons<T> = (Equality<T>, Printer<T>);

/// Stands for a concrete type. Where that lacks a trait, the call goes on to the target of `Deref`.
#[doc(hidden)]
pub struct Comparable<T>(pub PhantomData<T>);

#[doc(hidden)]
pub struct Incomparable;

impl<T: PartialEq> Comparable<T> {
    pub fn __equality(&self) -> Equality<T> {
        Some(T::eq)
    }
}

impl<T: Debug> Comparable<T> {
    pub fn __printer(&self) -> Printer<T> {
        Some(T::fmt)
    }
}

impl Incomparable {
    pub fn __equality<T>(&self) -> Equality<T> {
        None
    }

    pub fn __printer<T>(&self) -> Printer<T> {
        None
    }
}

impl<T> Deref for Comparable<T> {
    type Target = Incomparable;

    fn deref(&self) -> &Incomparable {
        &Incomparable
    }
}

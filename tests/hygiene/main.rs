//! Derived code compiles without a warning and works, whatever surrounds the type.

#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic, clippy::nursery)]
#![deny(elided_lifetimes_in_paths, trivial_casts, unused_qualifications, unused_results)]

#[macro_use]
mod support;

mod declarations;
mod generics;
mod scopes;

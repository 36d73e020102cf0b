//! Bevy's reflection as a codec.
//!
//! Each type is looked at once, and gets a [`Plan`](plan::Plan): a shape, as a derive would give it, and
//! the steps that move a value to and from the same packed form. All else works from the shape.

mod carry;
mod component;
mod decode;
mod encode;
mod fields;
mod leaves;
mod names;
mod opaque;
mod plan;
mod planner;
mod types;

pub(super) use component::Reflected;
pub use names::SavedAs;
pub(super) use types::{Reflection, Types};

//! The shapes of components as inspectors and scripts see them, and fields by path.

mod blank;
mod path;
mod shape;
mod walk;

pub(crate) use blank::blank;
pub(crate) use path::parse as parse_path;
pub use shape::{FieldShape, ValueKind, ValueShape, VariantShape};
pub(crate) use walk::{Absent, reach, unknown, unknown_fields};

//! Components by name and fields by path, for inspectors and scripts.

mod api;
mod blank;
mod edit;
mod path;
mod shape;
mod walk;

pub use shape::{FieldShape, ValueKind, ValueShape, VariantShape};

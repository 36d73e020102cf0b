//! Descriptions of a registry's types, for use outside the program.

mod json_schema;
mod lock;

pub use lock::assert_compatible;

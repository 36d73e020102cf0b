//! The JSON Schema and the lock. Many types here share a saved name, so every registry is built by
//! hand; `schema_linked.rs` covers the linked one.

mod json_schema;
mod lock_components;
mod lock_file;
mod lock_members;
mod lock_snapshots;
mod lock_types;
mod lock_values;
mod support;
#[cfg(feature = "validator")]
mod validator;

//! One value to bytes or JSON and back, and what is known of the types that do so.

pub(crate) mod component;
pub(crate) mod fields;
pub(crate) mod json;
pub(crate) mod parts;
pub(crate) mod value;
pub(crate) mod wire;

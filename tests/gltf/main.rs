//! glTF models, read as scenes and as prefabs.

mod bad_input;
mod buffers;
mod corpus;
mod custom_properties;
mod flawed_parts;
mod ids;
mod meshopt;
mod nodes;
mod prefabs;
mod rigs;
mod support;

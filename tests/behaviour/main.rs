//! The library as its users see it. One program, since each costs a link; its component names are
//! therefore unique across the modules.

mod derive;
mod field_types;
mod support;

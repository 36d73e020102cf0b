//! Changing a scene while it runs: fields by name, patches and reloading. One program, so its
//! component names are unique across the modules.

mod fields;
mod shapes;
mod support;
mod survival;

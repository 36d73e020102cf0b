//! The plugin against the real `bevy` crate, headless.

mod computed;
mod fields;
mod golden;
mod handles;
mod levels;
mod manual;
mod names;
mod reflected;
mod relationships;
mod reloads;
mod required;
mod resources;
mod saves;
mod support;
mod whole_level;

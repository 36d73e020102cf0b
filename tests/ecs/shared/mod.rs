//! What holds for every ECS. Each test program brings its own `adapter`.

mod claims;
mod ids;
mod kept;
mod poses;
mod prefabs;
mod quickload;
mod references;
mod spawning;
pub mod support;
mod values;

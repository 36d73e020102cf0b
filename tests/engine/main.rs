//! The shipped components, and `engine::step`.

mod authority;
mod kinematic;
mod motion;
mod physics;
mod registry;
mod support;
mod trajectories;

//! The tests that an implementation of [`four_scene::world::Host`] has to pass.
//!
//! Add this crate as a dev-dependency, and call [`suite!`] in a test file of its own. This is all of
//! `tests/conformance.rs` for Bevy:
//!
//! ```ignore
//! use bevy_ecs::prelude::{Component, Resource, World};
//! use four_scene::world::Transient;
//!
//! four_scene_conformance::suite! {
//!     host: World,
//!     new: World::new(),
//!     insert: |world, entity, component| world.entity_mut(entity).insert(component),
//!     mark_transient: |world, entity| world.entity_mut(entity).insert(Transient),
//!     set_global: |world, global| world.insert_resource(global),
//!     component_attributes: { #[derive(Component)] },
//!     global_attributes: { #[derive(Resource)] },
//! }
//! ```
//!
//! | Tests | Check |
//! |---|---|
//! | `contract::*` | Each method of `Host` and `HostEntity`. A failure names the method, so mend these first |
//! | `behaviour::*` | What a game relies on: saves, ids, references, unknown data, prefabs, streaming, snapshots, patches and hot reload |
//! | `model::quick` | Fixed random sequences of every operation, against a plain reference model |
//! | `model::long` | Fresh sequences, for ten minutes. It is ignored unless you ask for it |
//!
//! A failure of the model test prints its seed and a short sequence that shows it.
//!
//! ```sh
//! cargo test --test conformance contract
//! FOUR_SCENE_MODEL_SEED=7 cargo test --test conformance model::quick
//! FOUR_SCENE_MODEL_SECONDS=60 cargo test --test conformance model::long -- --ignored --nocapture
//! ```

mod behaviour;
mod contract;
mod game;
mod levels;
mod macros;
mod model;
mod samples;
mod subject;

/// What the macros' output calls.
#[doc(hidden)]
pub mod __private {
    pub use crate::subject::*;

    pub mod behaviour {
        pub use crate::behaviour::*;
    }

    pub mod contract {
        pub use crate::contract::*;
    }

    pub mod model {
        pub use crate::model::entry::*;
    }

    pub mod samples {
        pub use crate::model::migrations::{check_armour, rename_points};
        pub use crate::samples::*;
    }
}

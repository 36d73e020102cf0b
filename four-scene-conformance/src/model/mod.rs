//! Random sequences of every operation, run on each host and on a plain reference model.
//!
//! After each step the host equals the model, and so does what it saves. A step that the model
//! refuses, or that users' code stops, changes nothing. A failure prints its seed and a short sequence.
//!
//! ```sh
//! cargo test --features hecs,bevy --test model
//! FOUR_SCENE_MODEL_SEED=7 cargo test --test model scene::quick
//! FOUR_SCENE_MODEL_SECONDS=60 cargo test --features hecs --test model hecs::long -- --ignored --nocapture
//! ```

mod actions;
mod checks;
mod components;
mod faults;
mod files;
mod hosts;
mod perform;
mod project;
mod reference;
mod rows;
mod run;
mod search;
mod steps;
mod targets;

macro_rules! tests_of {
    ($module:ident, $host:ty) => {
        mod $module {
            #[test]
            fn quick() {
                crate::search::quick::<$host>();
            }

            #[test]
            #[ignore = "runs for ten minutes"]
            fn long() {
                crate::search::long::<$host>();
            }
        }
    };
}

tests_of!(scene, four_scene::Scene);
#[cfg(feature = "hecs")]
tests_of!(hecs, crate::hosts::hecs::Game);
#[cfg(feature = "bevy")]
tests_of!(bevy, crate::hosts::bevy::Game);

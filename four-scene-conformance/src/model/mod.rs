//! Random sequences of every operation, run on a host and on a plain reference model.
//!
//! After each step the host equals the model, and so does what it saves. A step that the model
//! refuses, or that users' code stops, changes nothing. A failure prints its seed and a short sequence.

mod actions;
mod checks;
pub mod entry;
mod faults;
mod files;
mod hosts;
pub mod migrations;
mod perform;
mod project;
mod reference;
mod rows;
mod run;
mod search;
mod steps;
mod targets;
mod typed;

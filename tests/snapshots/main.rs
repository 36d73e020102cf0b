//! Snapshots: the `state` section, and games that resume from it.

mod controller;
mod evolution;
mod fields;
mod ids_and_order;
mod malformed;
mod section;
mod support;

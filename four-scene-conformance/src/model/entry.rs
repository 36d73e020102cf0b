//! The tests that the macros call.

use four_scene::{NodeId, Scene};

use super::hosts::world::World;
use super::{search, typed};
use crate::subject::{ModelTwins, Subject};

pub fn quick_on_scene<T: ModelTwins<NodeId>>() {
    search::quick::<Scene>(typed::calls::<T, NodeId>());
}

pub fn long_on_scene<T: ModelTwins<NodeId>>() {
    search::long::<Scene>(typed::calls::<T, NodeId>());
}

pub fn quick_on_world<S: Subject>() {
    search::quick::<World<S>>(typed::calls::<S, S::Entity>());
}

pub fn long_on_world<S: Subject>() {
    search::long::<World<S>>(typed::calls::<S, S::Entity>());
}

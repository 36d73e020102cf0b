//! The suite's components and globals, as plain values.
//!
//! An engine's traits can only be implemented in the user's crate. So the macro defines there a twin of
//! each type, with the same name and fields, and that is what a host holds.

use std::collections::HashMap;
use std::hash::Hash;

use four_scene::SceneValue;

pub const LIGHT: &str = "conformance:light";
pub const WIRE: &str = "conformance:wire";
pub const ARMOUR: &str = "conformance:armour";
pub const WALK: &str = "conformance:walk";
pub const SWIM: &str = "conformance:swim";
pub const SCORE: &str = "conformance:score";

/// Its `heat` is a transient field that snapshots save.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub hue: u32,
    pub watts: u32,
    pub heat: u32,
}

/// `R` is the host's entity, or a `NodeId` where a `Scene` is the host.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wire<R> {
    pub to: R,
}

/// It has a migration and a validator.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Armour {
    pub rating: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walk {
    pub speed: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Swim {
    pub speed: u32,
}

/// It has references at every depth.
#[derive(Clone, Debug, PartialEq)]
pub struct Squad<E: Eq + Hash> {
    pub captain: Option<E>,
    pub members: Vec<E>,
    pub threats: HashMap<E, u32>,
    pub orders: Vec<Order<E>>,
}

#[derive(Clone, Debug, PartialEq, SceneValue)]
pub enum Order<E> {
    Rest,
    Guard { post: Option<Box<E>> },
}

/// It is marked as run-time only. It also has a codec, without which a test could not read it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cache {
    pub hits: u32,
}

/// It has no codec, so a save has to refuse it.
pub struct Route;

/// It has no codec, and is marked as run-time only.
pub struct Trail;

/// A global.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub points: u32,
}

/// A global.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leader<E> {
    pub who: E,
}

//! The benchmark's sections. Each prints its tables and judges its own targets.

#[cfg(feature = "bevy")]
mod bevy_spawns;
mod compile;
pub mod fresh;
mod growth;
mod levels;
mod merging;
mod noncanonical;
mod prefabs;
mod shuffled;
mod speed;
mod streaming;
mod terrain;
mod trait_objects;
mod undo;
mod worlds;

use clap::ValueEnum;

use crate::options::Options;
use crate::report::Targets;

/// The number of nodes at which most targets are stated.
const STANDARD_SIZE: usize = 100_000;
const MILLION: usize = 1_000_000;

#[derive(Clone, Copy, ValueEnum)]
pub enum Section {
    /// Time, size and heap of every contender
    Speed,
    /// Spawning a prefab in a Bevy app
    #[cfg(feature = "bevy")]
    BevySpawns,
    /// The first load in a fresh process
    Fresh,
    /// A scene of options, enums, strings and short lists
    Actors,
    /// One terrain of long lists
    Terrain,
    /// Fields that are trait objects, against typetag
    TraitObjects,
    /// One parent of all nodes, and one chain, at a tenth of the size and at the whole
    Growth,
    /// Saving after edits have shuffled the storage
    Shuffled,
    /// Loading text that is minified, or has its keys reordered too
    Noncanonical,
    /// Instances of one small prefab, against the same nodes written out
    Prefabs,
    /// Streaming lazy rooms, snapshots, and growth with links and overrides
    Levels,
    /// Diff, patch and merge, at a tenth of the size and at the whole
    Merging,
    /// Recording an edit and undoing it, at a hundredth of the size and at the whole
    Undo,
    /// Spawning, capturing and patching in a hecs world, at a hundredth of the size and at the whole
    Worlds,
    /// Peak heap while saving to a file
    Streaming,
    /// Building 200 components, against serde's derives
    Compile,
}

impl Section {
    pub fn run(self, options: &Options, targets: &mut Targets) {
        match self {
            Self::Speed => speed::run(options, targets),
            #[cfg(feature = "bevy")]
            Self::BevySpawns => bevy_spawns::run(options, targets),
            Self::Fresh => fresh::run(options),
            Self::Actors => speed::run_actors(options, targets),
            Self::Terrain => terrain::run(options, targets),
            Self::TraitObjects => trait_objects::run(options, targets),
            Self::Growth => growth::run(options, targets),
            Self::Shuffled => shuffled::run(options, targets),
            Self::Noncanonical => noncanonical::run(options, targets),
            Self::Prefabs => prefabs::run(options, targets),
            Self::Levels => levels::run(options, targets),
            Self::Merging => merging::run(options, targets),
            Self::Undo => undo::run(options, targets),
            Self::Worlds => worlds::run(options, targets),
            Self::Streaming => streaming::run(options, targets),
            Self::Compile => compile::run(options, targets),
        }
    }
}

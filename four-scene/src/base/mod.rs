//! What every other folder stands on: errors, ids, limits, and where files lie.

pub(crate) mod ascii;
pub(crate) mod budget;
pub(crate) mod error;
pub(crate) mod id;
pub(crate) mod journal;
pub(crate) mod limits;
pub(crate) mod math;
#[cfg(feature = "rayon")]
pub(crate) mod pipeline;
pub(crate) mod prefetch;
pub(crate) mod sources;

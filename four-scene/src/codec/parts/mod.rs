//! Taking values apart. Diffs, merges, overrides and reloads all go by these rules.

mod alignment;
mod grain;
mod guess;
mod sameness;
mod sequence;

pub(crate) use alignment::align;
pub(crate) use grain::{Grain, Parts, SHORT_LIST, are_many};
pub(crate) use sameness::{fingerprint, is_same, is_same_or_absent};
pub(crate) use sequence::displaced;

//! Where the files that a scene names lie, and which of them it may read.

mod home;
mod paths;
mod relocation;
mod spelling;

pub(crate) use home::{Home, Need};
pub(crate) use paths::{absolute, real};
pub(crate) use relocation::Relocation;
pub(crate) use spelling::{check_length, resolve};

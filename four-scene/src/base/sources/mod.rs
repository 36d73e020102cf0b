//! Where the files that a scene names lie, and which of them it may read.

mod home;
mod paths;
mod relocation;
mod resolver;
mod spelling;
mod trail;

pub(crate) use home::{Home, Need};
pub(crate) use paths::source_between;
pub(crate) use paths::{absolute, real};
pub(crate) use relocation::Relocation;
pub use resolver::Resolver;
pub(crate) use resolver::RootedSources;
pub(crate) use spelling::{check_length, resolve};
pub(crate) use trail::Trail;
#[cfg(feature = "watch")]
pub(crate) use trail::fingerprint;

//! What a game relies on, whichever host it runs in.

mod authoring;
mod globals;
mod patches;
mod prefabs;
mod quickloads;
mod references;
mod reloads;
mod saves;
mod snapshots;

pub use authoring::*;
pub use globals::*;
pub use patches::*;
pub use prefabs::*;
pub use quickloads::*;
pub use references::*;
pub use reloads::*;
pub use saves::*;
pub use snapshots::*;

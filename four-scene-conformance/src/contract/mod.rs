//! What each method of `Host` and of `HostEntity` has to do. Every message names the method at fault.

mod components;
mod courier;
mod globals;
mod handles;
mod lifetimes;
mod parts;
mod whole;

pub use components::*;
pub use globals::*;
pub use handles::*;
pub use lifetimes::*;
pub use parts::*;
pub use whole::*;

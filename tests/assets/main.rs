//! Assets by key, skins and animation clips.

#[path = "../common/mod.rs"]
mod common;
mod copies;
mod embedded;
mod inherited;
mod keys;
mod moved_handles;
mod rig_digits;
mod rig_files;
mod sampling;
#[allow(dead_code, reason = "shared with the behaviour tests")]
#[path = "../behaviour/support.rs"]
mod shared;
mod support;

//! Assets by key, skins and animation clips.

mod copies;
mod embedded;
mod keys;
mod rig_files;
mod sampling;
mod support;

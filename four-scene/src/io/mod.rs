//! Every `load` and `save`: telling formats apart, options, and atomic files.

mod api;
mod atomic;
mod load;
#[cfg(feature = "import")]
mod location;
mod meta;
mod needs;
mod reach;
mod save;

#[cfg(feature = "cli")]
pub(crate) use atomic::update_file;
pub use atomic::{save_bytes, save_bytes_with};
#[cfg(feature = "cli")]
pub(crate) use load::{Read, Source, bytes as load_bytes, typed, untyped};
pub use meta::{load_meta, load_meta_with};
#[cfg(feature = "cli")]
pub(crate) use needs::check_replaceable;
#[cfg(feature = "cli")]
pub(crate) use reach::out_of_reach;
pub use save::SaveReport;

pub(crate) use load::{parse_prefab, read_file, rules as load_rules, with_prefabs};

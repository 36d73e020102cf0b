//! Every `load` and `save`: telling formats apart, options, and atomic files.

mod atomic;
mod library;
pub(crate) mod load;
mod meta;
mod migration;
mod needs;
mod next_load;
mod prefab_file;
mod reach;
mod save;

#[cfg(feature = "cli")]
pub(crate) use atomic::{replace_file, update_file};
pub use atomic::{save_bytes, save_bytes_with};
#[cfg(feature = "cli")]
pub(crate) use load::{Read, Source, bytes as load_bytes, checked, typed, untyped};
pub use meta::{load_meta, load_meta_from, load_meta_with};
#[cfg(feature = "cli")]
pub(crate) use needs::check_replaceable;
pub(crate) use prefab_file::PrefabFile;
#[cfg(feature = "cli")]
pub(crate) use reach::out_of_reach;
pub(crate) use save::Job;
pub use save::SaveReport;

pub(crate) use library::{Library, Purpose, Setting};
pub(crate) use load::{read_file, with_library};

//! Every `load` and `save`: telling formats apart, options, and atomic files.

mod api;
mod atomic;
mod load;
mod meta;
mod options;
mod save;

pub use atomic::{save_bytes, save_bytes_with};
#[cfg(feature = "cli")]
pub(crate) use load::{Source, read_file};
pub use meta::{load_meta, load_meta_with};
pub use options::{Format, LoadOptions, SaveOptions};
pub use save::SaveReport;

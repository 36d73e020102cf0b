//! Bringing what changed between two versions of a file into a scene that is running.
//!
//! Both versions get the members of the instances that the scene has loaded: the old one from the
//! templates that the scene holds, the new one from fresh ones. What a diff then finds is merged into
//! the scene, and the file wins. All that can fail is done before anything changes.

mod components;
mod hierarchy;
mod instances;
mod leavers;
mod poses;
mod report;
mod sections;
mod steady;
mod three_way;
mod update;
mod version;

pub(crate) use instances::{Narrowed, adopt_links};
pub use report::ReloadReport;
pub(super) use sections::apply as apply_to_sections;
pub(crate) use steady::steady;
pub(crate) use update::{Extent, Mode, Update};
pub(crate) use version::Version;

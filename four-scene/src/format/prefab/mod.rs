//! Prefab instances in files: expanding a link into members, and folding members back into a link.
//!
//! Nothing watches edits. A save compares each member with its prefab, and what differs becomes an
//! override. An override that the link has already stays, whatever its value, which is all that
//! pinning is.

mod apply;
mod arrange;
mod bases;
mod capture;
mod capture_components;
mod conventions;
mod expand;
mod fold;
mod loaded_links;
mod template;
mod update;
mod weight;

pub(crate) use arrange::UNDER_ITSELF;
pub(crate) use bases::{BASES, SharedBases, share_bases};
pub(crate) use capture::Capturer;
pub(crate) use conventions::Conventions;
pub(crate) use expand::{Expander, member_id_taken};
pub(crate) use fold::fold;
pub(crate) use template::build as build_template;
pub(crate) use update::{Updater, lost_pin, struct_fields};
pub(crate) use weight::{Weight, nested_too_deep};

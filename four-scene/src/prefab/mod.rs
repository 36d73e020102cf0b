//! Prefab instances: expanding a link into members, and folding members back into a link.
//!
//! Nothing watches edits. A save compares each member with its prefab, and what differs becomes an
//! override. An override that the link has already stays, whatever its value, which is all that
//! pinning is.

mod apply;
mod capture;
mod collapse;
mod conventions;
mod expand;
mod fold;
mod library;
mod link;
mod loaded_links;
mod node_keys;
mod pose_keys;
mod sources;
mod template;
mod update;
mod weight;

pub(crate) use capture::Capturer;
pub(crate) use collapse::collapse;
pub(crate) use expand::Instance;
pub(crate) use fold::fold;
pub(crate) use library::Library;
#[cfg(feature = "import")]
pub(crate) use library::unreadable;
pub(crate) use link::{Change, Entry, Link, set_member};
pub(crate) use node_keys::{OVERRIDABLE_KEYS, read as read_node_key, write as write_node_key};
pub(crate) use pose_keys::overridden as overridden_pose;
pub(crate) use sources::{paths_in, rebase, sources_in, sources_of};
pub(crate) use update::Updater;
#[cfg(feature = "import")]
pub(crate) use {
    node_keys::differs as node_key_differs,
    weight::{Weight, nested_too_deep},
};

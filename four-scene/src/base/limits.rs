//! Bounds on what a file may ask of the program that reads it.

use crate::base::error::{DiagnosticKind, Error, Result};

pub(crate) const DEFAULT_NESTING: usize = 128;

/// Bounds on the size of a scene file. Loading refuses a file beyond them, and saving refuses to
/// write one.
///
/// The defaults let a scene of a million nodes in, and keep a small file from taking much more than
/// a gigabyte.
///
/// ```
/// use four_scene::{DiagnosticKind, Limits, LoadOptions, Scene};
///
/// let options = LoadOptions::new().limits(Limits::new().max_nodes(1));
/// let text = r#"{"format": "four-scene", "version": 1, "nodes": [{}, {}]}"#;
/// let error = Scene::from_json_with(text, &options).unwrap_err();
/// assert_eq!(error.kind(), DiagnosticKind::Limit);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Limits {
    pub(crate) file_size: u64,
    pub(crate) expanded_size: u64,
    pub(crate) nodes: usize,
    pub(crate) nesting: usize,
    pub(crate) prefab_depth: usize,
}

impl Limits {
    /// The defaults.
    pub const fn new() -> Self {
        Self {
            file_size: 4 << 30,
            expanded_size: 1 << 30,
            nodes: 1 << 24,
            nesting: DEFAULT_NESTING,
            prefab_depth: 32,
        }
    }

    /// The most bytes that a file may have. The default is 4 GiB.
    pub const fn max_file_size(mut self, bytes: u64) -> Self {
        self.file_size = bytes;
        self
    }

    /// The most memory that one load may spend on what its file expands to: by decompression, by
    /// prefabs at any depth, and by whatever else a few bytes can stand for. The default is 1 GiB.
    ///
    /// What a file plainly holds is not counted, up to 64 times its size.
    pub const fn max_expanded_size(mut self, bytes: u64) -> Self {
        self.expanded_size = bytes;
        self
    }

    /// The most nodes that a file may hold, with its prefabs expanded. The default is 16,777,216.
    pub const fn max_nodes(mut self, nodes: u32) -> Self {
        // Slots are 32 bits wide, and one is the root's.
        self.nodes = if nodes == u32::MAX { nodes - 1 } else { nodes } as usize;
        self
    }

    /// How many lists and objects may enclose a value within one component or section. The default
    /// is 128. The depth of the node tree is not limited.
    ///
    /// Each level takes stack space, so a limit in the thousands needs a thread with a large stack.
    pub const fn max_nesting(mut self, levels: u16) -> Self {
        self.nesting = levels as usize;
        self
    }

    /// How many prefabs may lie within each other. The default is 32.
    pub const fn max_prefab_depth(mut self, levels: u8) -> Self {
        self.prefab_depth = levels as usize;
        self
    }

    /// Whether each file and value that `other` lets in is let in by these too.
    pub(crate) fn admits(&self, other: &Self) -> bool {
        self.file_size >= other.file_size && self.nesting >= other.nesting
    }

    pub(crate) fn check_file_size(&self, bytes: u64) -> Result<()> {
        check(bytes, self.file_size, "the file has", "bytes", "max_file_size")
    }

    pub(crate) fn check_expanded_size(&self, bytes: u64) -> Result<()> {
        match bytes <= self.expanded_size {
            true => Ok(()),
            false => Err(Error::new(DiagnosticKind::Limit, too_expanded(self.expanded_size))),
        }
    }

    #[inline]
    pub(crate) fn check_nodes(&self, nodes: usize) -> Result<()> {
        check(nodes as u64, self.nodes as u64, "the scene has", "nodes", "max_nodes")
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}

#[inline]
fn check(amount: u64, limit: u64, subject: &str, unit: &str, setter: &str) -> Result<()> {
    if amount <= limit {
        return Ok(());
    }
    let message =
        format!("{subject} more than {limit} {unit}, the limit set by `Limits::{setter}`");
    Err(Error::new(DiagnosticKind::Limit, message))
}

pub(crate) fn too_deep(limit: usize) -> String {
    format!(
        "a value is nested more than {limit} levels deep, the limit set by `Limits::max_nesting`"
    )
}

pub(crate) fn too_expanded(limit: u64) -> String {
    format!(
        "the file expands to more than {limit} bytes, the limit set by `Limits::max_expanded_size`"
    )
}

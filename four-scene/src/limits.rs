//! Bounds on what a file may ask of the program that reads it.

use crate::error::{DiagnosticKind, Error, Result};

/// Bounds on the size of a scene file. Loading refuses a file beyond them, and saving refuses to
/// write one.
///
/// The defaults are far above real use. Lower them for files from strangers.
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
            nesting: 128,
            prefab_depth: 32,
        }
    }

    /// The most bytes that a file may have. The default is 4 GiB.
    pub const fn max_file_size(mut self, bytes: u64) -> Self {
        self.file_size = bytes;
        self
    }

    /// The most bytes that a binary file may expand to: by decompression, and again where its
    /// values have to be spelled out as text. It also bounds the files of a scene's prefabs, counted
    /// once for each instance. The default is 1 GiB.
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

    pub(crate) fn check_file_size(&self, bytes: u64) -> Result<()> {
        check(bytes, self.file_size, "the file has", "bytes", "max_file_size")
    }

    pub(crate) fn check_expanded_size(&self, bytes: u64) -> Result<()> {
        let limit = self.expanded_size;
        check(bytes, limit, "the file expands to", "bytes", "max_expanded_size")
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

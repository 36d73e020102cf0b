//! A graph with no types, as users see it. Its methods are in `hosts`, but migrations and diffs
//! need the type before that.

use super::Graph;
use crate::base::error::Diagnostic;

/// What a scene file says: its nodes, with each component as JSON.
///
/// A document needs no component types, so it suits tools: it converts, formats and edits any file
/// without losing a digit. For a game, load a [`Scene`](crate::Scene), which is several times faster
/// and smaller.
///
/// ```
/// use four_scene::Document;
/// use four_scene::serde_json::json;
///
/// let mut document = Document::new();
/// let door = document.spawn("door");
/// document.set_component_json(door, "lock@2", &json!({"key": "brass"}))?;
///
/// let loaded = Document::from_bytes(&document.to_bytes()?)?;
/// assert_eq!(loaded.component_version(door, "lock"), Some(2));
/// assert_eq!(loaded, document);
/// # Ok::<(), four_scene::Error>(())
/// ```
#[derive(Default)]
pub struct Document {
    pub(crate) graph: Graph,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Document {
    /// `graph` must be untyped.
    pub(crate) fn of(graph: Graph) -> Self {
        Self { graph, warnings: Vec::new() }
    }
}

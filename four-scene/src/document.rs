//! What a file says, with no component types attached.

use crate::component::{Payload, split_key};
use crate::error::{Diagnostic, DiagnosticKind, Error, Result};
use crate::host::{Host, asset_api, node_api, rig_api};
use crate::id::{NodeId, Slot};
use crate::json::Json;
use crate::wire::Fault;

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
    pub(crate) host: Host,
    pub(crate) warnings: Vec<Diagnostic>,
}

node_api!(Document);
asset_api!(Document);
rig_api!(Document);

/// # Editing components
///
/// Pass `None` as the node to reach the globals.
impl Document {
    /// The version that a component was saved at.
    pub fn component_version(&self, node: impl Into<Option<NodeId>>, name: &str) -> Option<u32> {
        let slot = self.host.tree.existing_or_scene(node.into()).ok()?;
        self.host.tree.node(slot).extra().payloads.get(name).map(|payload| payload.version)
    }

    /// Adds or replaces a component. What is unchanged keeps its order and its digits.
    ///
    /// `key` is `name@version`. With the name alone, a component that is there keeps its version,
    /// and a new one is at version 1.
    ///
    /// # Errors
    ///
    /// If the name is empty, or `value` nests deeper than the [`Limits`](crate::Limits) allow.
    pub fn set_component_json(
        &mut self,
        node: impl Into<Option<NodeId>>,
        key: &str,
        value: &serde_json::Value,
    ) -> Result<()> {
        let slot = self.host.tree.existing_or_scene(node.into())?;
        let (name, stated_version) = split_key(key);
        if name.is_empty() {
            return Err(Error::new(
                DiagnosticKind::InvalidArgument,
                "a component's name cannot be empty",
            ));
        }
        let (former, limit) =
            (self.host.tree.node(slot).extra().payloads.get(name), self.host.limits.nesting);
        let version =
            former.filter(|_| name == key).map_or(stated_version, |former| former.version);
        let json =
            self.host.updated(former.map_or(&Json::Null, |former| &former.json), value, limit);
        let json =
            json.ok_or_else(|| self.host.error(slot, name, Fault::too_deep(limit).into()))?;
        self.host
            .tree
            .node_mut(slot)
            .extra_mut()
            .payloads
            .insert(name.into(), Payload { version, json });
        Ok(())
    }
}

impl Clone for Document {
    fn clone(&self) -> Self {
        Self { host: self.host.without_columns(), warnings: self.warnings.clone() }
    }
}

/// Documents are equal when they say the same, down to the order of keys and the digits of numbers.
impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.host, &other.host);
        let mut slots = ours.tree.subtree(Slot::SCENE).zip(theirs.tree.subtree(Slot::SCENE));
        self.len() == other.len()
            && (&ours.sections.meta, &ours.sections.others)
                == (&theirs.sections.meta, &theirs.sections.others)
            && ours.sections.rigs.says_the_same(&theirs.sections.rigs)
            && slots.all(|(a, b)| {
                ours.tree.node(a).says_the_same(theirs.tree.node(b))
                    && ours.tree.parent_id(a) == theirs.tree.parent_id(b)
            })
    }
}

impl Eq for Document {}

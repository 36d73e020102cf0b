//! The methods of a `Document`.

use std::path::Path;

use crate::base::error::{DiagnosticKind, Error, Result};
use crate::base::id::{NodeId, Slot};
use crate::codec::component::{Payload, split_key};
use crate::codec::json::Json;
use crate::codec::wire::Fault;
use crate::edit::Editable;
use crate::format::{LoadOptions, Loaded};
use crate::graph::{Document, Storage};
use crate::hosts::shared::{asset_api, by_name_api, file_api, node_api, rig_api};

node_api!(Document);
asset_api!(Document);
rig_api!(Document);
by_name_api!(Document);
file_api!(Document, untyped);

/// # Editing components
///
/// Pass `None` as the node to reach the globals.
impl Document {
    /// The version that a component was saved at.
    pub fn component_version(&self, node: impl Into<Option<NodeId>>, name: &str) -> Option<u32> {
        let slot = self.graph.existing_or_scene(node.into()).ok()?;
        self.graph.tree.node(slot).details().payloads.get(name).map(|payload| payload.version)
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
        let slot = self.graph.existing_or_scene(node.into())?;
        let (name, stated_version) = split_key(key);
        if name.is_empty() {
            return Err(Error::new(
                DiagnosticKind::InvalidArgument,
                "a component's name cannot be empty",
            ));
        }
        let (former, limit) = (
            self.graph.tree.node(slot).details().payloads.get(name),
            self.graph.ledger.limits.nesting,
        );
        let version =
            former.filter(|_| name == key).map_or(stated_version, |former| former.version);
        let json =
            self.graph.updated(former.map_or(&Json::Null, |former| &former.json), value, limit);
        let json =
            json.ok_or_else(|| self.graph.error(slot, name, Fault::too_deep(limit).into()))?;
        self.graph
            .tree
            .node_mut(slot)
            .details_mut()
            .payloads
            .insert(name.into(), Payload { version, json });
        Ok(())
    }
}

impl Clone for Document {
    fn clone(&self) -> Self {
        Self { graph: self.graph.without_columns(), warnings: self.warnings.clone() }
    }
}

/// Documents are equal when they say the same, down to the order of keys and the digits of numbers.
impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.graph, &other.graph);
        let mut slots = ours.tree.subtree(Slot::SCENE).zip(theirs.tree.subtree(Slot::SCENE));
        self.len() == other.len()
            && (&ours.ledger.sections.meta, &ours.ledger.sections.others)
                == (&theirs.ledger.sections.meta, &theirs.ledger.sections.others)
            && ours.ledger.sections.rigs.says_the_same(&theirs.ledger.sections.rigs)
            && slots.all(|(a, b)| {
                ours.tree.node(a).says_the_same(theirs.tree.node(b))
                    && ours.tree.parent_id(a) == theirs.tree.parent_id(b)
            })
    }
}

impl Eq for Document {}

impl Document {
    fn set_payload(
        &mut self,
        slot: Slot,
        name: &str,
        payload: Payload,
        _before: Option<&Editable>,
    ) -> Result<()> {
        self.graph.keep(slot, name, payload);
        Ok(())
    }

    fn of_loaded(Loaded { graph, warnings }: Loaded, _: &LoadOptions) -> Self {
        Self { graph, warnings }
    }

    fn note_save(&self, _: &Path) {}

    fn note_encoding(&self, _: &[u8]) {}
}

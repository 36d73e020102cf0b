//! What holds nodes: the one seam between the file formats and a `Scene` or a `Document`.
//!
//! A host is a tree of nodes, a column for each live component type, and the file's sections. A
//! `Document` is a host with no columns, whose components all stay payloads.

mod api;
mod assets;
mod carried_digits;
mod copy;
mod digits;
mod footprint;
mod held_state;
mod instance;
mod lending;
mod matrix;
mod mesh_keys;
mod meta;
mod node;
mod pose;
mod references;
mod rigs;
mod sections;
mod transform;
mod tree;
mod walk;

pub(crate) use api::node_api;
pub(crate) use assets::asset_api;
pub(crate) use carried_digits::CARRIED_DIGITS;
pub(crate) use footprint::{LABEL_COST, NODE_COST};
pub(crate) use instance::{Base, Expansion, Footprint, INSTANCE, Member, Prefabs, Template};
pub(crate) use mesh_keys::{MESH, move_mesh_keys};
pub(crate) use meta::decode_meta;
pub(crate) use node::{Extra, Node};
pub(crate) use pose::{Pose, PoseKey};
pub(crate) use references::{Reference, Typed};
pub(crate) use rigs::rig_api;
pub(crate) use sections::{SAVE_VERSION, Sections, save_version_in};
pub use transform::Transform;
pub(crate) use tree::Tree;

use std::sync::Mutex;

use crate::component::{Codec, Column, Columns, ComponentInfo, Payload};
use crate::error::{Diagnostic, Error, Result, bounded};
use crate::id::Slot;
use crate::json::Spellings;
use crate::limits::Limits;
use crate::wire::{Context, Problem};

#[derive(Default)]
pub(crate) struct Host {
    pub tree: Tree,
    pub columns: Columns,
    pub sections: Sections,
    pub prefabs: Prefabs,
    pub context: Context,
    /// Those of the load, which go on bounding what is done in memory.
    pub limits: Limits,
    /// What a migration of the whole document has read, while it runs.
    pub spellings: Option<Mutex<Spellings>>,
}

impl Host {
    pub fn codec(&self) -> Codec {
        Codec::new(&self.context_with_assets(), self.limits.nesting)
    }

    /// A copy of everything but the live components.
    pub fn without_columns(&self) -> Self {
        Self {
            tree: self.tree.clone(),
            columns: Columns::default(),
            sections: self.sections.clone(),
            spellings: None,
            prefabs: Prefabs { home: self.prefabs.home.clone(), ..Prefabs::default() },
            context: self.context.clone(),
            limits: self.limits,
        }
    }

    /// Removes a node, its descendants and their components.
    pub fn despawn(&mut self, top: Slot) {
        let slots: Vec<_> = self.tree.subtree(top).collect();
        self.forget_instances(&slots);
        for column in &mut self.columns.all {
            slots.iter().for_each(|&slot| _ = column.remove(slot));
        }
        self.tree.remove(&slots);
    }

    /// The live components on a slot, each with its row.
    pub fn rows(&self, slot: Slot) -> impl Iterator<Item = (&Column, usize)> {
        self.columns.all.iter().filter_map(move |column| Some((column, column.row(slot)?)))
    }

    pub fn named_row(&self, slot: Slot, name: &str) -> Option<(&Column, usize)> {
        self.rows(slot).find(|(column, _)| column.info.name() == name)
    }

    pub fn has_component(&self, slot: Slot, name: &str) -> bool {
        self.named_row(slot, name).is_some()
            || self.tree.node(slot).extra().payloads.contains_key(name)
    }

    pub fn component_names(&self, slot: Slot) -> Vec<&str> {
        let live = self.rows(slot).map(|(column, _)| column.info.name());
        let mut names: Vec<_> = self.tree.node(slot).payloads().map(|(name, _)| name).collect();
        live.for_each(|name| names.push(name));
        names.sort_unstable();
        names
    }

    /// The component of this name as a file would have it, be it live or kept.
    pub fn payload(&self, slot: Slot, name: &str) -> Result<Option<Payload>> {
        let Some((column, row)) = self.named_row(slot, name) else {
            return Ok(self.tree.node(slot).extra().payloads.get(name).cloned());
        };
        match column.payload(row, &mut self.codec().encoder, &self.tree.labels) {
            Ok((payload, _)) => Ok(Some(payload)),
            Err(fault) => Err(self.error(slot, name, fault.into())),
        }
    }

    pub fn remove_component(&mut self, slot: Slot, name: &str) -> bool {
        let mut named = self.columns.all.iter_mut().filter(|column| column.info.name() == name);
        named.any(|column| column.remove(slot)) || self.tree.node_mut(slot).remove_payload(name)
    }

    /// Drops what was kept of a type without being understood, under any of its names.
    pub fn drop_kept(&mut self, slot: Slot, info: &ComponentInfo) {
        if self.tree.node(slot).extra.is_some() {
            info.names().for_each(|name| _ = self.tree.node_mut(slot).remove_payload(name));
        }
    }

    pub fn diagnostic(
        &self,
        slot: Option<Slot>,
        component: Option<&str>,
        problem: Problem,
    ) -> Diagnostic {
        let mut diagnostic = Diagnostic::new(problem.kind, problem.message);
        diagnostic.node = slot.and_then(Slot::as_node).map(|slot| self.tree.describe(slot));
        diagnostic.component = component.map(|name| bounded(name).to_owned());
        diagnostic.field = (!problem.path.0.is_empty()).then(|| problem.path.to_string());
        diagnostic
    }

    #[cold]
    pub fn error(&self, slot: Slot, component: &str, problem: Problem) -> Error {
        self.diagnostic(Some(slot), Some(component), problem).into()
    }
}

//! A scene as `show` and `view` present it: with its members, and with what is overridden in them.

use smol_str::SmolStr;

use super::input::Input;
use super::outline;
use super::types::{Types, lossless};
use crate::base::error::{Diagnostic, Result, Step, ValuePath};
use crate::base::id::{IdMap, NodeId, Scope, Slot};
use crate::codec::json::Json;
use crate::diff::{COMPONENTS, node_as_saved};
use crate::format::LoadOptions;
use crate::graph::{Graph, Storage};
use crate::model::link::{BASE, ComponentOverride, Link, visit_changes_mut};
use crate::model::node::{INSTANCE, OVERRIDABLE_KEYS, read_node_key};

/// The key under which an override of a member's children is listed.
pub(super) const CHILDREN: &str = "children";

pub(super) struct Inspection {
    /// Untyped, and not fit to be saved.
    pub graph: Graph,
    pub warnings: Vec<Diagnostic>,
    /// What keeps the file from loading. It is shown as far as it goes.
    pub errors: Vec<Diagnostic>,
    /// For each member, the paths into its [record](Self::record) that the file overrides.
    pub overridden: IdMap<Vec<ValuePath>>,
}

impl Inspection {
    pub fn of(input: &Input, options: &LoadOptions) -> Result<Self> {
        let options = &lossless(options).keep_invalid(true).keep_missing_prefabs(true);
        let (graph, warnings, errors) = match Types::of(options)?.load(input, options) {
            Ok(scene) => {
                (input.named(scene.graph.untyped(&input.budget))?, scene.warnings, Vec::new())
            }
            Err(error) => {
                let mut document = input.document_with(options)?;
                outline::expand(&mut document.graph, input, options);
                (document.graph, document.warnings, error.diagnostics().to_vec())
            }
        };
        let mut inspection = Self { graph, warnings, errors, overridden: IdMap::default() };
        for slot in Vec::from_iter(inspection.graph.links().into_iter().map(|(slot, _)| slot)) {
            let id = inspection.graph.tree.node(slot).id;
            let scope = inspection.graph.ledger.scope(id);
            let mut json = inspection.graph.link(id).expect("it is an instance").to_json();
            if let Ok(link) = Link::parse(&json)
                && inspection.instance_of(slot).is_none()
            {
                inspection.note_overrides(&link, &scope);
            }
            // These only serve migrations.
            visit_changes_mut(&mut json, &scope, &mut |_, change| {
                if let Json::Object(members) = change {
                    members.retain(|(key, _)| key != BASE);
                }
            });
            inspection.graph.tree.node_mut(slot).set_other_key(INSTANCE, Some(json));
        }
        Ok(inspection)
    }

    fn note_overrides(&mut self, link: &Link, scope: &Scope) {
        for (member, edits) in &link.overrides {
            let id = scope.id(NodeId::spelled(member));
            edits
                .inner_link()
                .inspect(|inner| self.note_overrides(inner, &Scope::new(scope.spell(member))));
            let Some(slot) = self.graph.tree.slot(id).filter(|_| !edits.is_removed) else {
                continue;
            };
            let keys = edits.keys.iter().map(|(key, _)| key.as_str());
            let keys = keys
                .chain(edits.link.as_ref().map(|_| INSTANCE))
                .chain(edits.children.first().map(|_| CHILDREN));
            let mut paths = Vec::from_iter(keys.map(|key| ValuePath::of_keys(&[key])));
            for (key, change) in &edits.components {
                let whole = ValuePath::of_keys(&[COMPONENTS, key]);
                let payload = self.graph.tree.node(slot).details().payloads.get(key.name());
                match (change, payload.filter(|it| it.version == key.version)) {
                    (ComponentOverride::Set { fields, .. }, Some(_)) => {
                        paths.extend(
                            fields.paths().map(|path| ValuePath([&whole[..], path].concat())),
                        );
                    }
                    (ComponentOverride::Value(_), Some(_)) => paths.push(whole),
                    (ComponentOverride::Removed, _) if payload.is_none() => paths.push(whole),
                    // It is only being kept.
                    _ => {}
                }
            }
            self.overridden.entry(id).or_default().extend(paths);
        }
    }

    /// The outermost instance that a node is a member of.
    pub fn instance_of(&self, slot: Slot) -> Option<Slot> {
        let (Graph { tree, ledger, .. }, id) = (&self.graph, self.graph.tree.node(slot).id);
        let mut instances =
            Scope::splits(ledger.labels.get(id)?).filter_map(|(id, _)| tree.slot(id));
        let holds = |instance: Slot| tree.ancestry(slot).any(|ancestor| ancestor == instance);
        instances.find(|&it| tree.node(it).written_link().is_some() && holds(it))
    }

    /// A node as a file would have it, and with any overridden key that is at its default.
    pub fn record(&self, slot: Slot) -> Json {
        let node = self.graph.tree.node(slot);
        let mut record = node_as_saved(node);
        for path in self.overridden.get(&node.id).into_iter().flatten() {
            if let [Step::Key(key)] = &path[..]
                && OVERRIDABLE_KEYS.contains(&key.as_str())
                && record.get(key).is_none()
                && let Json::Object(members) = &mut record
            {
                members.insert(0, (SmolStr::clone(key), read_node_key(node, key)));
            }
        }
        record
    }
}

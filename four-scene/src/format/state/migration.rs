//! Noticing what a whole-document migration does to components that have state, which it cannot edit.

use foldhash::HashSet;
use smol_str::SmolStr;

use super::{COMPONENTS, GLOBALS, ID, NODES, ORDER, STATE};
use crate::base::error::{Diagnostic, DiagnosticKind, Place};
use crate::base::id::{NodeId, Slot};
use crate::codec::component::{NameUse, Payload, TypeTable, split_key};
use crate::codec::json::Json;
use crate::codec::wire::Problem;
use crate::graph::{Graph, Storage};

/// The components that a document's `state` section is about, as they were before a migration.
pub(crate) struct StatefulComponents<'t> {
    types: &'t TypeTable,
    /// With no payload if the document has none, as for a member of an instance.
    states: Vec<(Option<NodeId>, SmolStr, Option<Payload>)>,
    /// Each type that has an order, with those of its listed holders that the document has.
    orders: Vec<(SmolStr, Vec<Option<NodeId>>)>,
}

impl<'t> StatefulComponents<'t> {
    /// What is malformed is passed over, since restoring the state reports it.
    pub fn of(graph: &Graph, types: &'t TypeTable) -> Self {
        let mut this = Self { types, states: Vec::new(), orders: Vec::new() };
        let Some((_, section)) = graph.ledger.sections.others.iter().find(|(key, _)| key == STATE)
        else {
            return this;
        };
        let nodes = items(section.get(NODES)).iter();
        let nodes = nodes.filter_map(|it| Some((Some(id(it.get(ID)?)?), it.get(COMPONENTS))));
        for (holder, states) in nodes.chain([(None, section.get(GLOBALS))]) {
            for (key, _) in members(states) {
                let name = split_key(key).0;
                this.states.push((holder, name.into(), this.payload(graph, holder, name).cloned()));
            }
        }
        for (name, ids) in members(section.get(ORDER)) {
            let has_it = |&holder: &_| this.payload(graph, holder, name).is_some();
            let holders = items(Some(ids)).iter().map(id).filter(has_it).collect();
            this.orders.push((name.clone(), holders));
        }
        this
    }

    /// Warns of the state that no longer fits `migrated`, unless restoring it will. A document has no
    /// members, so the components of theirs that the migration has changed are given as `in_members`.
    pub fn warnings(
        &self,
        migrated: &Graph,
        in_members: &HashSet<(NodeId, SmolStr)>,
    ) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        let mut warn = |slot, name: &str, kind, message: &str| {
            let problem = Problem::new(kind, message).within(&[Place::Key(STATE)]);
            warnings.push(migrated.diagnostic(slot, Some(name), problem));
        };
        for (holder, name, before) in &self.states {
            let slot = slot(migrated, *holder);
            let is_retired = matches!(self.types.get(name), Some(NameUse::Retired));
            let after = self.payload(migrated, *holder, name);
            let is_changed = after.is_some_and(|after| before.as_ref() != Some(after))
                || holder.is_some_and(|id| in_members.contains(&(id, name.clone())));
            match after {
                None if is_retired => {
                    let message = "the state is dropped, and does not follow a component that \
                                   a migration has renamed or split";
                    warn(slot, name, DiagnosticKind::NotKept, message);
                }
                _ if is_changed && !is_retired => {
                    let message = "a migration has changed the component but not its state, \
                                   which may be stale";
                    warn(slot, name, DiagnosticKind::Migration, message);
                }
                _ => {}
            }
        }
        for (name, holders) in self.orders.iter().filter(|(_, holders)| holders.len() > 1) {
            if holders.iter().all(|&holder| self.payload(migrated, holder, name).is_none()) {
                let message = "the order of its query is dropped, since a migration has taken \
                               the component from all that were listed";
                warn(None, name, DiagnosticKind::NotKept, message);
            }
        }
        warnings
    }

    /// Under any of its type's names, since state follows an alias.
    fn payload<'h>(
        &self,
        graph: &'h Graph,
        holder: Option<NodeId>,
        name: &str,
    ) -> Option<&'h Payload> {
        let payloads = &graph.tree.node(slot(graph, holder)?).details().payloads;
        match self.types.get(name) {
            Some(NameUse::Type(info)) => info.names().find_map(|name| payloads.get(name)),
            _ => payloads.get(name),
        }
    }
}

fn slot(graph: &Graph, holder: Option<NodeId>) -> Option<Slot> {
    holder.map_or(Some(Slot::SCENE), |id| graph.tree.slot(id))
}

fn id(json: &Json) -> Option<NodeId> {
    json.as_str()?.parse().ok()
}

fn members(object: Option<&Json>) -> &[(SmolStr, Json)] {
    object.and_then(Json::as_object).unwrap_or_default()
}

fn items(list: Option<&Json>) -> &[Json] {
    match list {
        Some(Json::Array(items)) => items,
        _ => &[],
    }
}

//! The section in which a file holds each long `base` once. In memory every override has its own.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::HashMap;
use smol_str::{SmolStr, ToSmolStr};

use crate::base::error::{DiagnosticKind, Place, quote};
use crate::base::id::{NodeId, Scope, Slot};
use crate::codec::json::Json;
use crate::codec::wire::Problem;
use crate::format::{Folded, Loader, Site};
use crate::graph::{Graph, Storage};
use crate::model::link::{BASE, visit_changes, visit_changes_mut};
use crate::model::node::{INSTANCE, Node};

pub(crate) const BASES: &str = "four:bases";
/// `{"$base": key}` stands for an entry of that section.
const SHARED: &str = "$base";

/// In bytes of compact text. Such a base is hardly longer than its key, and is easier to read in place.
const LONGEST_IN_PLACE: usize = 64;

#[derive(Default)]
pub(crate) struct SharedBases {
    pub section: Option<(SmolStr, Json)>,
    pub cost_of_copies: u64,
}

/// The text that a change's base is known by, if it is long. Its references are spelled as in the prefab,
/// so that all instances agree.
fn shareable<'j>(scope: &Scope, change: &'j Json) -> Option<(String, Cow<'j, Json>)> {
    let mut base = Cow::Borrowed(change.get(BASE)?);
    let (mut count, mut inside) = (0, 0);
    base.visit_references(&mut |_, spelled| {
        count += 1;
        inside += usize::from(scope.member(spelled).is_some());
    });
    if count > 0 {
        base.to_mut().redirect_references(&|spelled| scope.member(spelled).map(SmolStr::new));
    }
    let text = base.to_compact();
    (count == inside && text.len() > LONGEST_IN_PLACE).then_some((text, base))
}

/// How often each long base occurs in the links of these nodes.
fn census<'n>(graph: &Graph, nodes: impl Iterator<Item = &'n Node>) -> HashMap<String, usize> {
    let mut counts = HashMap::default();
    for (id, link) in nodes.filter_map(|node| Some((node.id, node.written_link()?))) {
        if link.get("overrides").is_some() {
            visit_changes(link, &graph.ledger.scope(id), &mut |scope, change| {
                shareable(scope, change)
                    .into_iter()
                    .for_each(|it| *counts.entry(it.0).or_default() += 1);
            });
        }
    }
    counts
}

fn repeats(census: &HashMap<String, usize>) -> usize {
    census.values().map(|count| count - 1).sum()
}

fn link_mut(node: &mut Node) -> Option<&mut Json> {
    let keys = &mut node.details_mut().unknown_keys;
    keys.iter_mut().find(|(key, _)| key == INSTANCE).map(|(_, link)| link)
}

/// Moves the bases that a save would repeat into the section.
pub(crate) fn share_bases(graph: &Graph, folded: &mut Folded) {
    let Folded { instances, nodes, shared_bases: shared, .. } = folded;
    let saved = |slot: &Slot| nodes.get(slot).unwrap_or(graph.tree.node(*slot));
    let counts = census(graph, instances.iter().map(saved));
    // So an older file stays as it is until an edit would add to its copies.
    if repeats(&counts) <= graph.ledger.sections.repeated_bases {
        return;
    }
    let mut entries = BTreeMap::new();
    for &slot in instances.iter() {
        let node = graph.tree.node(slot);
        if node.written_link().is_some_and(|link| link.get("overrides").is_some()) {
            nodes.entry(slot).or_insert_with(|| node.clone());
        }
        let Some(link) = nodes.get_mut(&slot).and_then(link_mut) else { continue };
        visit_changes_mut(link, &graph.ledger.scope(node.id), &mut |scope, change| {
            let repeated = shareable(scope, change).filter(|(text, _)| counts[text] > 1);
            let Some((text, base)) = repeated else { return };
            // Branches that add the same base give it the same key.
            let key = NodeId::derived(None, &text, 0).to_smolstr();
            if *entries.entry(key.clone()).or_insert_with(|| Json::clone(&base)) == *base {
                shared.cost_of_copies += cost_of_copy(&base, scope);
                *change.get_mut(BASE).expect("it has one") = Json::wrap(SHARED, Json::String(key));
            }
        });
    }
    shared.section = Some((BASES.into(), Json::Object(entries.into_iter().collect())));
}

fn cost_of_copy(base: &Json, scope: &Scope) -> u64 {
    let mut cost = base.footprint();
    base.visit_references(&mut |_, _| cost += scope.spelled().len() as u64);
    cost
}

impl Loader<'_> {
    /// Gives each override of a file that has just been read its own base.
    pub(in crate::format) fn take_in_bases(&mut self) {
        let tree = &self.graph.tree;
        let has_link = |slot: &Slot| tree.node(*slot).written_link().is_some();
        let slots = Vec::from_iter(tree.slots_with_details().filter(has_link));
        let section = self.take_section(BASES);
        if section.is_none() {
            let nodes = slots.iter().map(|&slot| self.graph.tree.node(slot));
            self.graph.ledger.sections.repeated_bases = repeats(&census(&self.graph, nodes));
        }
        if let Some(other) = section.as_ref().filter(|it| it.as_object().is_none()) {
            let problem = Problem::mismatch("an object", other).within(&[Place::Key(BASES)]);
            return self.findings.error(Site::default(), problem);
        }
        let entries = section.as_ref().and_then(Json::as_object).unwrap_or_default();
        let entries = HashMap::from_iter(entries.iter().map(|(key, base)| (key.as_str(), base)));
        for slot in slots {
            let node = self.graph.tree.node_mut(slot);
            let id = node.id;
            let link = link_mut(node).filter(|link| link.get("overrides").is_some());
            let Some(link) = link else { continue };
            visit_changes_mut(link, &self.graph.ledger.scope(id), &mut |scope, change| {
                let Some(key) = change.get(BASE).and_then(|it| it.wrapped(SHARED)?.as_str()) else {
                    return;
                };
                let Some(&base) = entries.get(key) else {
                    self.findings.warning(Site::node(slot), no_such_base(key));
                    if let Json::Object(members) = change {
                        members.retain(|(key, _)| key != BASE);
                    }
                    return;
                };
                if self.rules.budget.charge(cost_of_copy(base, scope)).is_ok() {
                    let own = change.get_mut(BASE).expect("it has one");
                    own.clone_from(base);
                    own.redirect_references(&|member| Some(scope.spell(member)));
                }
            });
        }
    }
}

/// A merge by lines can leave a file so.
fn no_such_base(key: &str) -> Problem {
    let message = format!("`{BASES}` lacks {}, so an override has no `base`", quote(key));
    Problem::new(DiagnosticKind::NotKept, message).within(&[Place::Key(INSTANCE)])
}

//! What a value refers to, and whether a version of the scene has that.

use foldhash::HashSet;

use super::arrangement::{Arrangement, Fate};
use super::links::{instances, link_of, note_removed};
use super::sides::{Side, Sides};
use super::survey::Survey;
use crate::base::error::{clip, quote};
use crate::base::id::{IdMap, NodeId, Scope};
use crate::codec::json::{Json, reserved};
use crate::diff::level::Level;
use crate::graph::{Graph, Storage};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Target<'j> {
    /// As it is spelled.
    Node(&'j str),
    Asset(&'j str),
}

/// The targets in a value that `matter`, each once, in order.
pub(super) fn targets<'j>(
    level: Level,
    value: &'j Json,
    matter: impl Fn(Target<'j>) -> bool,
) -> Vec<Target<'j>> {
    let (mut found, mut seen) = (Vec::new(), HashSet::default());
    let mut note = |target| found.extend((matter(target) && seen.insert(target)).then_some(target));
    visit(value, &mut note);
    if matches!(level, Level::State) {
        visit_state(value, &mut note);
    }
    found
}

fn visit<'j>(value: &'j Json, note: &mut impl FnMut(Target<'j>)) {
    match (value, value.sole_member()) {
        (_, Some((reserved::NODE, Json::String(id)))) => note(Target::Node(id)),
        (_, Some((reserved::ASSET, Json::String(key)))) => note(Target::Asset(key)),
        (Json::Array(items), _) => items.iter().for_each(|item| visit(item, note)),
        (Json::Object(members), _) => members.iter().for_each(|(_, member)| visit(member, note)),
        _ => {}
    }
}

/// A snapshot names the nodes whose state it holds by their bare ids.
fn visit_state<'j>(state: &'j Json, note: &mut impl FnMut(Target<'j>)) {
    let items = |list: &'j Json| if let Json::Array(items) = list { &items[..] } else { &[] };
    let holders = state.get("nodes").map(items).unwrap_or_default().iter();
    let orders = state.get("order").and_then(Json::as_object).unwrap_or_default().iter();
    let ids =
        holders.filter_map(|node| node.get("id")).chain(orders.flat_map(|(_, ids)| items(ids)));
    ids.filter_map(Json::as_str).for_each(|id| note(Target::Node(id)));
}

/// Says which targets one version has.
pub(super) struct Present<'h> {
    graph: &'h Graph,
    removed_members: HashSet<NodeId>,
    /// The instances that only this side has linked to another prefab, whose members are unknown.
    relinked: HashSet<NodeId>,
    /// Those of the instances in which a side has removed members, each with whether this one has.
    arrangements: IdMap<(&'h Arrangement, bool)>,
}

impl<'h> Present<'h> {
    pub fn in_each(graphs: Sides<&'h Graph>, survey: &'h Survey) -> Sides<Self> {
        let Sides { side, base, favoured, other } = graphs;
        let mut each = Sides {
            side,
            base: Self::new(base, [base, base]),
            favoured: Self::new(favoured, [base, other]),
            other: Self::new(other, [base, favoured]),
        };
        for (&instance, arrangements) in &survey.arrangements {
            let arrangements = arrangements.as_ref().favouring(side);
            let versions = [&mut each.base, &mut each.favoured, &mut each.other];
            for (version, own) in versions.into_iter().zip(arrangements.into_array()) {
                let removes = !own.removed.is_subset(&arrangements.base.removed);
                version.arrangements.insert(instance, (own, removes));
            }
        }
        each
    }

    fn new(graph: &'h Graph, other_versions: [&Graph; 2]) -> Self {
        let (mut removed_members, mut relinked) = (HashSet::default(), HashSet::default());
        for (id, link) in instances(graph) {
            note_removed(&graph.ledger.scope(id), link, &mut removed_members);
            let [base, opposite] = other_versions.map(|graph| link_of(graph, id)?.get("source"));
            if base.is_some() && base == opposite && base != link.get("source") {
                relinked.insert(id);
            }
        }
        Self { graph, removed_members, relinked, arrangements: IdMap::default() }
    }

    /// The node that is the target, or the instance that it lies in.
    pub fn node_for(&self, spelled: &str) -> Option<NodeId> {
        let (tree, id) = (&self.graph.tree, NodeId::spelled(spelled));
        if tree.slot(id).is_some() {
            return Some(id);
        }
        let mut enclosing = Scope::splits(spelled).map(|(outer, _)| outer).chain([id]);
        let instance = enclosing.find(|&id| link_of(self.graph, id).is_some())?;
        let is_removed = enclosing.any(|member| self.removed_members.contains(&member))
            || matches!(self.fate(spelled), Some((Fate::Removed(_), _)));
        (!is_removed && !self.relinked.contains(&instance)).then_some(instance)
    }

    fn fate(&self, spelled: &str) -> Option<(Fate, bool)> {
        let (arrangement, removes) =
            Scope::splits(spelled).find_map(|it| self.arrangements.get(&it.0))?;
        Some((arrangement.fate(spelled), *removes))
    }

    /// Whether the target is a member that may have gone with one which this side has removed.
    fn is_in_doubt(&self, target: Target<'_>) -> bool {
        matches!(target, Target::Node(spelled) if self.fate(spelled) == Some((Fate::Unknown, true))
            && self.graph.tree.slot(NodeId::spelled(spelled)).is_none())
    }

    fn may_lack(&self, target: Target<'_>) -> bool {
        !self.has(target) || self.is_in_doubt(target)
    }

    /// Of assets, only the embedded ones are known.
    pub fn has(&self, target: Target<'_>) -> bool {
        match target {
            Target::Node(spelled) => self.node_for(spelled).is_some(),
            Target::Asset(key) => self.graph.ledger.sections.rigs.assets().own.contains_key(key),
        }
    }

    /// Why the opposite side, which is `lacking`, cannot take a reference that this `side` has.
    pub fn explain_loss(&self, side: Side, target: Target<'_>, lacking: &Self) -> String {
        let is_relinked = matches!(target, Target::Node(spelled)
            if Scope::splits(spelled).any(|(instance, _)| lacking.relinked.contains(&instance)));
        let is_doubt = lacking.has(target);
        let (target, opposite) = (self.describe(target), side.opposite());
        match is_relinked {
            _ if is_doubt => format!(
                "{side} refers to {target}, which may lie under a member that {opposite} removed; only \
                 the prefab could tell, and it is not at hand"
            ),
            true => format!("{side} refers to {target}, whose prefab {opposite} replaced"),
            false => format!("{side} refers to {target}, which {opposite} deleted"),
        }
    }

    fn describe(&self, target: Target<'_>) -> String {
        let tree = &self.graph.tree;
        match target {
            Target::Node(spelled) => match tree.slot(NodeId::spelled(spelled)) {
                Some(slot) => format!("node {}", self.graph.describe(slot).text),
                None => format!("node {}", clip(spelled)),
            },
            Target::Asset(key) => format!("asset {}", quote(key)),
        }
    }
}

/// What becomes of the targets that one side has deleted.
pub(super) struct Stakes<'s> {
    pub present: Sides<&'s Present<'s>>,
    pub in_result: &'s IdMap<Option<NodeId>>,
}

impl Stakes<'_> {
    /// Whether the other side has this target, and the result will not.
    pub fn is_lost(&self, target: Target<'_>) -> bool {
        let Sides { base, favoured, other, .. } = self.present;
        let is_left_out = || match target {
            Target::Node(spelled) => {
                other.node_for(spelled).is_some_and(|id| !self.in_result.contains_key(&id))
            }
            Target::Asset(_) => false,
        };
        favoured.may_lack(target) && other.has(target) && (base.has(target) || is_left_out())
    }

    /// Whether this is a node of the base that a side has deleted, and that the result lacks.
    pub fn is_gone(&self, spelled: &str) -> bool {
        let (Sides { base, favoured, other, .. }, id) = (self.present, NodeId::spelled(spelled));
        base.graph.tree.slot(id).is_some()
            && !self.in_result.contains_key(&id)
            && [favoured, other].iter().any(|side| !side.has(Target::Node(spelled)))
    }

    /// Whether the favoured side has this target, and the other deleted it.
    pub fn is_deleted_by_other(&self, target: Target<'_>) -> bool {
        let Sides { base, favoured, other, .. } = self.present;
        other.may_lack(target) && favoured.has(target) && base.has(target)
    }

    pub fn are_in(&self, level: Level, value: &Json) -> bool {
        let matter = |target| self.is_lost(target) || self.is_deleted_by_other(target);
        !targets(level, value, matter).is_empty()
    }
}

//! Members that have left their instance. In a file each is a removed member and an ordinary node with its id.

use std::borrow::Cow;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::arrangement::{Arrangement, Fate, MemberPath};
use super::disputes::{Cause, Dispute};
use super::links::{link_of, note_removed};
use super::references::{Target, targets};
use super::sides::{Conflict, Side, Sides};
use crate::base::error::{ValuePath, clip};
use crate::base::id::{NodeId, Scope, Slot};
use crate::diff::level::Level;
use crate::graph::{Graph, Storage};
use crate::model::link::Link;
use crate::model::node::{INSTANCE, Node};

/// Nodes that a side has taken out of an instance, and has to give up if it takes that back.
#[derive(Clone)]
pub(super) struct Departure {
    pub side: Side,
    nodes: Vec<(NodeId, SmolStr)>,
}

impl Departure {
    /// All that the favoured side has taken out of the instance.
    pub fn of(graphs: Sides<&Graph>, differing: &[NodeId], instance: NodeId) -> Self {
        let has = |graph: &Graph, id| graph.tree.slot(id).is_some();
        let labelled = |&id: &NodeId| {
            let label = graphs.favoured.ledger.labels.get(id)?;
            let is_member = Scope::splits(label).any(|(outer, _)| outer == instance);
            (is_member && has(graphs.favoured, id) && !has(graphs.base, id))
                .then(|| (id, label.into()))
        };
        Self { side: graphs.side, nodes: differing.iter().filter_map(labelled).collect() }
    }

    /// The overrides that remove their members.
    pub fn paths<'a>(&'a self, own: &'a Arrangement) -> impl Iterator<Item = MemberPath> {
        self.nodes.iter().filter_map(|(id, _)| Some(own.overrides.get(id)?.path.clone()))
    }

    /// All of it, if it holds one of these, since only the prefab knows which of its nodes hang together.
    pub fn if_among(&self, mut members: impl Iterator<Item = NodeId>) -> Self {
        let is_involved = members.any(|member| self.holds(member));
        Self { side: self.side, nodes: if is_involved { self.nodes.clone() } else { Vec::new() } }
    }

    pub fn holds(&self, node: NodeId) -> bool {
        self.nodes.iter().any(|&(id, _)| id == node)
    }

    /// Removes the nodes. Their other children go to the instance, where they stay within reach.
    pub fn take_back(&self, instance: NodeId, graph: &mut Graph) {
        for &(id, _) in &self.nodes {
            let tree = &mut graph.tree;
            let Some(slot) = tree.slot(id) else { continue };
            let mut above =
                std::iter::successors(tree.slot(instance), |&it| tree.parent(it).as_node());
            let heir = tree.slot(instance).filter(|_| !above.any(|it| it == slot));
            let heir: Slot = heir.unwrap_or(tree.parent(slot));
            for child in Vec::from_iter(tree.children(slot)) {
                tree.move_after(child, heir, tree.last_child(heir));
            }
            graph.despawn(slot);
        }
    }

    /// The members that the favoured side has moved out or back in, while the other has deleted them.
    pub fn against_deletions(
        &self,
        graphs: Sides<&Graph>,
        instance: NodeId,
        arrangements: Sides<&Arrangement>,
    ) -> Vec<Dispute> {
        let Sides { base, favoured, other, .. } = arrangements;
        let (mover, remover) = (self.side, self.side.opposite());
        let has = |id| graphs.map(|graph| graph.tree.slot(id).is_some());
        let dispute = |id: NodeId, gone: NodeId, way: &str| {
            let moved = favoured.overrides.get(&id).or(base.overrides.get(&id))?;
            let message = format!(
                "{mover} moves member {} {way}, and {remover} deleted it",
                clip(&moved.label)
            );
            let path = ValuePath::of_keys(&[INSTANCE, "overrides"]);
            let departure = self.if_among([id].into_iter());
            let cause = Cause::Removal {
                instance,
                remover,
                removals: other.removals_above(gone).map(|it| it.path.clone()).collect(),
                edited: departure.paths(favoured).chain([moved.path.clone()]).collect(),
                moved: None,
                departure,
            };
            Some(Dispute { conflict: Conflict { node: Some(instance), path, message }, cause })
        };
        let left =
            self.nodes.iter().filter(|(id, _)| favoured.removed.contains(id) && !has(*id).other);
        let left = left.filter_map(|(id, label)| {
            let is_new =
                |gone: &NodeId| !base.removed.contains(gone) && !favoured.removed.contains(gone);
            let gone = match other.fate(label) {
                Fate::Removed(gone) => gone,
                Fate::Unknown => other.removed.iter().copied().filter(is_new).min()?,
                Fate::Present => return None,
            };
            dispute(*id, gone, "out of the instance")
        });
        let mut returned = Vec::from_iter(base.removed.difference(&favoured.removed).copied());
        returned.retain(|&id| {
            has(id).into_array() == [true, false, false] && other.removed.contains(&id)
        });
        returned.sort();
        left.chain(returned.into_iter().filter_map(|id| dispute(id, id, "back into the instance")))
            .collect()
    }
}

/// Has an instance remove `member`, as `own` does, which is another version of it.
pub(super) fn let_go(instance: &mut Cow<'_, Node>, own: &Node, member: &str) {
    let removes = |node: &Node| {
        let (scope, mut removed) = (Scope::new("instance".into()), HashSet::default());
        node.written_link().inspect(|link| note_removed(&scope, link, &mut removed));
        removed.contains(&scope.id(NodeId::spelled(member)))
    };
    let parsed = |node: &Node| Link::parse(node.written_link()?).ok();
    if !removes(own) || removes(instance) {
        return;
    }
    let Some((mut link, own)) = parsed(instance).zip(parsed(own)) else { return };
    for (key, edits) in own.overrides {
        let within = member.strip_prefix(key.as_str()).is_some_and(|it| it.starts_with('/'));
        if key == member || within && edits.inner_link().is_some() {
            link.overrides.insert(key, edits);
        }
    }
    instance.to_mut().set_other_key(INSTANCE, Some(link.into_json()));
}

/// What the base's override of a member refers to, if a side has since made that member an ordinary node.
pub(super) fn former_targets(graphs: Sides<&Graph>, node: NodeId) -> Vec<Target<'_>> {
    let label = graphs.ours_and_theirs().into_iter().find_map(|it| it.ledger.labels.get(node));
    let splits =
        label.filter(|_| graphs.base.tree.slot(node).is_none()).into_iter().flat_map(Scope::splits);
    let edits = splits.filter_map(|(instance, member)| {
        link_of(graphs.base, instance)?.get("overrides")?.get(member)
    });
    edits.flat_map(|edits| targets(Level::Unit, edits, |_| true)).collect()
}

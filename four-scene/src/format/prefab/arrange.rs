//! Which members an instance has, and where its link's lists of `children` put them and other nodes.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::Expander;
use super::expand::Matched;
use crate::base::error::Place;
use crate::base::id::{IdMap, NodeId, Slot};
use crate::graph::Storage;

/// Why a list of children is not applied in full.
pub(crate) const UNDER_ITSELF: &str = "it would move a node under itself";

/// By the member's index in the template.
pub(super) struct Placing {
    pub ids: Vec<NodeId>,
    /// Empty until the members are spawned, and then `None` for one that is absent.
    pub slots: Vec<Option<Slot>>,
    /// Those that are removed, or lie below one that is. Empty if there are none.
    absent: Vec<bool>,
    /// The index of each id. Empty if the link lists no children.
    indices: IdMap<usize>,
}

impl Placing {
    pub fn is_absent(&self, index: usize) -> bool {
        self.absent.get(index) == Some(&true)
    }

    fn listed<'l>(&'l self, children: &'l [SmolStr]) -> impl Iterator<Item = usize> + 'l {
        children.iter().filter_map(|spelled| self.indices.get(&NodeId::spelled(spelled)).copied())
    }
}

/// Each list of children that counts, after the member that it is for. The instance's own comes first.
fn lists<'l>(
    own: &'l [SmolStr],
    matched: &'l Matched,
) -> impl Iterator<Item = (Option<usize>, &'l [SmolStr])> {
    let present = matched.iter().filter(|(_, edits)| !edits.is_removed);
    let of_members = present.map(|(&index, edits)| (Some(index), edits.children.as_slice()));
    [(None, own)].into_iter().chain(of_members).filter(|(_, list)| !list.is_empty())
}

impl Expander<'_, '_> {
    pub(super) fn placing(&self, own: &[SmolStr], matched: &Matched) -> Placing {
        let members = &self.template.members;
        let ids = Vec::from_iter(members.iter().map(|member| self.scope.id(member.node.id)));
        let indices = match lists(own, matched).next() {
            Some(_) => ids.iter().copied().zip(0..).collect(),
            None => IdMap::default(),
        };
        let slots = Vec::with_capacity(ids.len());
        let mut placing = Placing { ids, slots, absent: Vec::new(), indices };

        let removed = matched.iter().filter(|(_, edits)| edits.is_removed);
        let mut pending = Vec::from_iter(removed.map(|(&index, _)| index));
        if pending.is_empty() {
            return placing;
        }
        let mut new_parents = HashMap::default();
        for (parent, list) in lists(own, matched) {
            new_parents.extend(placing.listed(list).map(|child| (child, parent)));
        }
        let mut absent = vec![false; members.len()];
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut absent[index], true) {
                let unmoved =
                    members[index].children.iter().filter(|it| !new_parents.contains_key(it));
                let listed =
                    matched.get(&index).into_iter().flat_map(|it| placing.listed(&it.children));
                pending.extend(unmoved);
                pending.extend(listed.filter(|child| new_parents.get(child) == Some(&Some(index))));
            }
        }
        placing.absent = absent;
        placing
    }

    /// Moves the listed nodes, in order, to the end of their parents' children.
    pub(super) fn arrange(&mut self, placing: &Placing, own: &[SmolStr], matched: &Matched) {
        // Members are parked under the instance first, since a parent may be about to move under what
        // is now its child.
        for (_, list) in lists(&[], matched) {
            for child in placing.listed(list).filter_map(|index| placing.slots[index]) {
                self.loader.graph.tree.move_before(child, self.slot, None);
            }
        }
        for (member, list) in lists(own, matched) {
            let Some(parent) = member.map_or(Some(self.slot), |index| placing.slots[index]) else {
                continue;
            };
            for (place, spelled) in list.iter().enumerate() {
                if let Err(reason) = self.place(placing, spelled, parent) {
                    let member = member.map(|index| &*self.template.members[index].spelled);
                    self.not_applied(
                        member,
                        &[Place::Key("children"), Place::Index(place)],
                        reason,
                    );
                }
            }
        }
    }

    fn place(
        &mut self,
        placing: &Placing,
        spelled: &str,
        parent: Slot,
    ) -> Result<(), &'static str> {
        let has_waiting_roots = self.loader.has_waiting_roots;
        let (graph, id) = (&mut self.loader.graph, NodeId::spelled(spelled));
        let index = placing.indices.get(&id);
        let Some(child) = graph.tree.slot(id) else {
            let is_lost =
                self.scope.member(spelled).is_some_and(|member| self.template.has_lost(member))
                    && self.scene.is_none_or(|scene| scene.slot(id).is_none());
            return if is_lost { Err("the prefab has no such member") } else { Ok(()) };
        };
        // Any other node has to be waiting. If it is elsewhere, it has been moved away while the
        // instance was not loaded.
        let waits_under = graph.tree.parent(child);
        let waits_further_out = || {
            graph.waits_further_out(child, self.slot)
                || has_waiting_roots
                    && waits_under == Slot::SCENE
                    && !graph.tree.is_within(self.slot, child)
        };
        // The instance's own list only orders its children. The outer link says which those are.
        let may_join = index.is_some_and(|&index| !placing.is_absent(index))
            || waits_under == self.slot
            || parent != self.slot && waits_further_out();
        if may_join && graph.tree.is_within(parent, child) {
            return Err(UNDER_ITSELF);
        } else if may_join {
            graph.tree.move_before(child, parent, None);
        }
        Ok(())
    }
}

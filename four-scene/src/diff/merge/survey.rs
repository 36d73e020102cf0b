//! What both runs of a merge have to know of its three versions, worked out once.

use foldhash::HashSet;

use super::arrangement::Arrangement;
use super::disputes::parsed_link;
use super::links::{Moves, link_of, moves, note_removed};
use super::prefabs::Prefabs;
use super::sides::Sides;
use crate::base::id::{IdMap, NodeId, Scope, Slot};
use crate::graph::{Graph, Storage};

#[derive(Default)]
pub(super) struct Survey {
    /// The nodes that the two sides do not have alike.
    pub differing: Vec<NodeId>,
    /// Those of the instances in which a side has removed members, or brought some back.
    pub arrangements: IdMap<Sides<Arrangement>>,
    /// The instances within which the moves of both sides may not form a tree together.
    pub whole_links: HashSet<NodeId>,
}

impl Survey {
    pub fn of(graphs: Sides<&Graph>, prefabs: &mut Prefabs) -> Self {
        let ([ours, theirs], mut survey) =
            (graphs.ours_and_theirs().map(|it| &it.tree), Self::default());
        for node in ours.subtree(Slot::SCENE).skip(1).map(|slot| ours.node(slot)) {
            if !theirs.slot(node.id).is_some_and(|slot| theirs.node(slot).says_the_same(node)) {
                survey.differing.push(node.id);
            }
        }
        let ids = theirs.subtree(Slot::SCENE).skip(1).map(|slot| theirs.node(slot).id);
        survey.differing.extend(ids.filter(|&id| ours.slot(id).is_none()));
        // A node with a member's id bears on its instance, even where the two links are alike.
        let enclosing = |&id: &NodeId| {
            let label =
                graphs.ours_and_theirs().into_iter().find_map(|it| it.ledger.labels.get(id));
            label.into_iter().flat_map(Scope::splits).map(|(instance, _)| instance).chain([id])
        };
        let is_instance = |&id: &NodeId| link_of(graphs.ours_and_theirs()[0], id).is_some();
        let instances =
            HashSet::from_iter(survey.differing.iter().flat_map(enclosing).filter(is_instance));
        instances.into_iter().for_each(|id| survey.instance(graphs, id, prefabs));
        survey
    }

    fn instance(&mut self, graphs: Sides<&Graph>, id: NodeId, prefabs: &mut Prefabs) {
        let scope = graphs.favoured.ledger.scope(id);
        let removed = graphs.map(|graph| {
            let mut removed = HashSet::default();
            link_of(graph, id).inspect(|link| note_removed(&scope, link, &mut removed));
            removed
        });
        let removes = removed.favoured != removed.base || removed.other != removed.base;
        let moves = moves(graphs, id);
        let links =
            (removes || moves == Moves::OfMembers).then(|| graphs.map(|it| parsed_link(it, id)));
        let arrangements = match links {
            Some(Sides {
                side,
                base: Some(base),
                favoured: Some(favoured),
                other: Some(other),
            }) if base.source == favoured.source && base.source == other.source => {
                let links = Sides { side, base, favoured, other };
                Some(links.map(|link| Arrangement::of(&link, &scope, prefabs)))
            }
            _ => None,
        };
        let combine =
            |it: &Sides<Arrangement>| Arrangement::moves_combine(it.as_ref().into_array());
        if moves == Moves::OfOneNode
            || moves == Moves::OfMembers && !arrangements.as_ref().is_some_and(combine)
        {
            self.whole_links.insert(id);
        }
        self.arrangements.extend(arrangements.filter(|_| removes).map(|it| (id, it)));
    }
}

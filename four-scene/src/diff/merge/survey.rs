//! What both runs of a merge have to know of its three versions, worked out once.

use foldhash::HashSet;

use super::arrangement::Arrangement;
use super::disputes::parsed_link;
use super::links::{Moves, link_of, moves, note_removed};
use super::prefabs::Prefabs;
use super::sides::Sides;
use crate::base::id::{IdMap, NodeId, Slot};
use crate::graph::{Graph, Storage};

#[derive(Default)]
pub(super) struct Survey {
    /// The nodes that the two sides do not have alike.
    pub differing: Vec<NodeId>,
    /// Those of the instances in which a side has removed members.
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
                node.written_link().inspect(|_| survey.instance(graphs, node.id, prefabs));
            }
        }
        let ids = theirs.subtree(Slot::SCENE).skip(1).map(|slot| theirs.node(slot).id);
        survey.differing.extend(ids.filter(|&id| ours.slot(id).is_none()));
        survey
    }

    fn instance(&mut self, graphs: Sides<&Graph>, id: NodeId, prefabs: &mut Prefabs) {
        let scope = graphs.favoured.ledger.scope(id);
        let removed = graphs.map(|graph| {
            let mut removed = HashSet::default();
            link_of(graph, id).inspect(|link| note_removed(&scope, link, &mut removed));
            removed
        });
        let removes =
            [&removed.favoured, &removed.other].iter().any(|it| !it.is_subset(&removed.base));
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

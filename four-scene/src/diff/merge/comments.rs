//! Merging comments, which never conflict: the result has whatever either side has written.

use foldhash::{HashMap, HashSet};

use super::sides::Sides;
use crate::base::id::NodeId;
use crate::diff::order;
use crate::format::text::comments::{Placed, inserted, place};
use crate::graph::Graph;
use crate::model::comments::{Comment, Comments, Waypoint};

pub(super) fn merge(comments: Sides<&Comments>) -> Comments {
    let holders = comments.favoured.by_holder.keys().chain(comments.other.by_holder.keys());
    let merged = |&holder| (holder, merge_lists(comments.map(|it| it.of(holder))).into());
    let mut by_holder: HashMap<_, std::sync::Arc<[_]>> =
        HashSet::from_iter(holders).into_iter().map(merged).collect();
    by_holder.retain(|_, comments| !comments.is_empty());
    Comments { by_holder, has_foreign: comments.favoured.has_foreign || comments.other.has_foreign }
}

/// A comment stays the same one if its item moves: it goes by its text, its keys, and how many like it
/// come before.
type Identity<'c> = (&'c str, Vec<&'c str>, usize);

fn identities(comments: &[Comment]) -> Vec<Identity<'_>> {
    let mut counts = HashMap::default();
    let identities = comments.iter().map(|comment| {
        let keys = Vec::from_iter(comment.way.iter().filter_map(|waypoint| match waypoint {
            Waypoint::Key { name, .. } => Some(name.as_str()),
            Waypoint::Item { .. } => None,
        }));
        let count =
            counts.entry((&comment.text, keys.clone())).and_modify(|it| *it += 1).or_insert(0);
        (comment.text.as_str(), keys, *count)
    });
    identities.collect()
}

fn merge_lists(lists: Sides<&[Comment]>) -> Vec<Comment> {
    let ids = lists.map(identities).into_array();
    let [base, ours, theirs] =
        [0, 1, 2].map(|at| HashMap::from_iter(ids[at].iter().zip(lists.into_array()[at])));
    let stays = |id: &&Identity<'_>| {
        !base.contains_key(id) || ours.contains_key(id) && theirs.contains_key(id)
    };
    let staying = ids.each_ref().map(|ids| Vec::from_iter(ids.iter().filter(stays)));
    let chosen = |id| {
        let moved = ours.get(id).filter(|&ours| base.get(id) != Some(ours));
        moved.or(theirs.get(id)).map(|&comment| comment.clone())
    };
    order::merge(staying.each_ref().map(Vec::as_slice))
        .items
        .into_iter()
        .filter_map(chosen)
        .collect()
}

/// Whether a side has written something beside a node, which deleting that would lose.
pub(super) fn has_new_comments(base: &Comments, side: &Graph, node: NodeId) -> bool {
    let before = HashSet::from_iter(base.of(Some(node)).iter().map(|comment| &comment.text));
    side.ledger.sections.comments.of(Some(node)).iter().any(|it| !before.contains(&it.text))
}

/// Puts comments into a text that may have markers. One within a conflict goes with each side's value.
pub(super) fn put_into(marked: String, comments: &Comments, max_nesting: usize) -> String {
    if comments.by_holder.is_empty() {
        return marked;
    }
    // For each side, its text and the number that each of those lines has among the marked ones.
    let (mut views, mut shown) = ([(); 2].map(|()| (String::new(), Vec::new())), [true; 2]);
    let mut is_common = Vec::new();
    for (number, line) in marked.split_inclusive('\n').enumerate() {
        match line.as_bytes()[0] {
            b'<' => shown = [true, false],
            b'|' => shown = [false, false],
            b'=' => shown = [false, true],
            b'>' => shown = [true, true],
            _ => views.iter_mut().zip(shown).filter(|it| it.1).for_each(|((text, numbers), _)| {
                text.push_str(line);
                numbers.push(number);
            }),
        }
        is_common.push(shown == [true; 2]);
    }
    let [ours, theirs] = views.map(|(text, numbers)| {
        let mut placed = place(comments, &text, max_nesting);
        placed.iter_mut().for_each(|it| it.line = numbers[it.line]);
        placed
    });
    let rank = |it: &Placed<'_>| (it.is_exact, is_common[it.line]);
    let address = |it: &Placed<'_>| std::ptr::from_ref(it.comment);
    let [of_ours, of_theirs] = [&ours, &theirs]
        .map(|all| HashMap::from_iter(all.iter().map(|it| (address(it), rank(it)))));
    let ours =
        ours.iter().filter(|it| of_theirs.get(&address(it)).is_none_or(|&other| other <= rank(it)));
    let theirs = theirs.iter().filter(|it| {
        of_ours
            .get(&address(it))
            .is_none_or(|&other| other < rank(it) || other == rank(it) && !other.1)
    });
    inserted(&marked, ours.chain(theirs).copied().collect())
}

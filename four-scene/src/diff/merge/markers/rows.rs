//! Which entries of ours and of theirs stand for each other.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use super::Pair;
use crate::base::id::Slot;
use crate::codec::json::Json;
use crate::codec::parts::{self, displaced};
use crate::graph::{Storage, Tree};

/// The places of two entries that stand for each other, or of one that only one side has.
pub(super) type Row = Pair<Option<usize>>;

pub(super) fn align_items([ours, theirs]: Pair<&[Json]>) -> Vec<Row> {
    let (mut rows, mut next) = (Vec::new(), 0);
    for (place, twin) in parts::align(ours, theirs).into_iter().enumerate() {
        rows.extend((next..twin.unwrap_or(next)).map(|only| [None, Some(only)]));
        rows.push([Some(place), twin]);
        next = twin.map_or(next, |twin| twin + 1);
    }
    rows.extend((next..theirs.len()).map(|only| [None, Some(only)]));
    rows
}

/// Nodes are read in any order, so one whose parent is in dispute stays where we have it, and only
/// its `parent` is marked.
pub(super) fn align_nodes([ours, theirs]: Pair<&Tree>) -> Vec<Row> {
    let ids = [ours, theirs].map(|tree| {
        Vec::from_iter(tree.subtree(Slot::SCENE).skip(1).map(|slot| tree.node(slot).id))
    });
    if ids[0] == ids[1] {
        return (0..ids[0].len()).map(|place| [Some(place); 2]).collect();
    }
    let mut travelling = HashSet::default();
    for slot in theirs.subtree(Slot::SCENE).skip(1) {
        let (id, parent) = (theirs.node(slot).id, theirs.parent_id(slot));
        let follows = parent.is_some_and(|parent| travelling.contains(&parent));
        if ours.slot(id).is_some_and(|own| follows || ours.parent_id(own) != parent) {
            travelling.insert(id);
        }
    }
    align([&ids[0], &ids[1]], |id| travelling.contains(id))
}

/// Both orders are kept, except that a `travelling` key of theirs is paired wherever ours is.
pub(super) fn align<K: Eq + Hash>(
    [ours, theirs]: Pair<&[K]>,
    travelling: impl Fn(&K) -> bool,
) -> Vec<Row> {
    let place_in_theirs: HashMap<_, usize> = theirs.iter().zip(0..).collect();
    let twin = |key| place_in_theirs.get(key).copied();
    let ranks: Vec<_> = ours.iter().map(|key| twin(key).filter(|_| !travelling(key))).collect();
    let (mut rows, mut next) = (Vec::new(), 0);
    let only_theirs = |places: std::ops::Range<usize>| {
        places.filter(|&place| !travelling(&theirs[place])).map(|place| [None, Some(place)])
    };
    for ((place, key), is_displaced) in ours.iter().enumerate().zip(displaced(&ranks)) {
        match twin(key) {
            Some(twin) if !is_displaced => {
                rows.extend(only_theirs(next..twin));
                rows.push([Some(place), Some(twin)]);
                next = twin + 1;
            }
            twin => rows.push([Some(place), twin.filter(|_| travelling(key))]),
        }
    }
    rows.extend(only_theirs(next..theirs.len()));
    rows
}

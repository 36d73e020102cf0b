//! Which items of two versions of a list are the same item, edited or not.

use std::ops::Range;

use foldhash::HashMap;

use super::guess::{has_repeats, is_grid};
use super::sameness::visit_leaves;
use super::{displaced, fingerprint, is_same};
use crate::codec::json::Json;

/// How often the gaps between matched items are searched again. It keeps the time near linear.
const MOST_ROUNDS: usize = 8;
/// How far an edited item is looked for, beyond what the difference in length accounts for.
const SLACK: usize = 8;
/// Where a gap would take more comparisons for each item, its items count as replaced.
const WIDEST_SEARCH: usize = 64;

/// A stretch of the old list and one of the new, in which nothing is matched yet.
type Gap = [Range<usize>; 2];

/// For each item of `old`, its place in `new`. The places rise, so an item that has moved has none.
/// Nor has an edited item that could be taken for another.
pub(crate) fn align(old: &[Json], new: &[Json]) -> Vec<Option<usize>> {
    let keeps_length = old.len() == new.len();
    if keeps_length && (is_grid(old) || is_grid(new)) {
        return (0..old.len()).map(Some).collect();
    }
    let places = by_content(old, new);
    let has_shift = places.iter().enumerate().any(|(from, to)| to.is_some_and(|to| to != from));
    if !(keeps_length && has_shift && has_repeats(old)) {
        return places;
    }
    // Among equal items, a tile that is erased and painted elsewhere looks like a shift of the rest.
    let in_place =
        Vec::from_iter((0..old.len()).map(|at| is_same(&old[at], &new[at]).then_some(at)));
    let unmatched = |places: &[Option<usize>]| places.iter().filter(|it| it.is_none()).count();
    if unmatched(&in_place) <= 2 * unmatched(&places) { in_place } else { places }
}

fn by_content(old: &[Json], new: &[Json]) -> Vec<Option<usize>> {
    let prints = [old, new].map(|items| Vec::from_iter(items.iter().map(fingerprint)));
    let mut places = vec![None; old.len()];
    let mut pending = vec![([0..old.len(), 0..new.len()], 0)];
    while let Some(([mut before, mut now], round)) = pending.pop() {
        let is_equal = |old: usize, new: usize| prints[0][old] == prints[1][new];
        while !before.is_empty() && !now.is_empty() {
            if is_equal(before.start, now.start) {
                places[before.start] = Some(now.start);
                (before.start, now.start) = (before.start + 1, now.start + 1);
            } else if is_equal(before.end - 1, now.end - 1) {
                (before.end, now.end) = (before.end - 1, now.end - 1);
                places[before.end] = Some(now.end);
            } else {
                break;
            }
        }
        let gap = [before.clone(), now.clone()];
        let anchors = if round < MOST_ROUNDS { unique_in_both(&prints, &gap) } else { Vec::new() };
        if anchors.is_empty() {
            for (from, to) in in_order(most_alike(&old[before.clone()], &new[now.clone()])) {
                places[before.start + from] = Some(now.start + to);
            }
            continue;
        }
        for (from, to) in anchors {
            places[from] = Some(to);
            pending.push(([before.start..from, now.start..to], round + 1));
            (before.start, now.start) = (from + 1, to + 1);
        }
        pending.push(([before, now], round + 1));
    }
    places
}

/// The most of `pairs` whose second places rise as their first ones do.
fn in_order(pairs: Vec<(usize, usize)>) -> Vec<(usize, usize)> {
    let ranks = Vec::from_iter(pairs.iter().map(|&(_, to)| Some(to)));
    let kept = pairs.into_iter().zip(displaced(&ranks)).filter(|&(_, is_displaced)| !is_displaced);
    kept.map(|(pair, _)| pair).collect()
}

fn unique_in_both(prints: &[Vec<u64>; 2], gap: &Gap) -> Vec<(usize, usize)> {
    let [in_old, in_new] = [0, 1].map(|side| {
        let mut only_places = HashMap::default();
        for place in gap[side].clone() {
            only_places
                .entry(prints[side][place])
                .and_modify(|it| *it = None)
                .or_insert(Some(place));
        }
        only_places
    });
    let pair = |place: usize| in_old[&prints[0][place]].zip(*in_new.get(&prints[0][place])?);
    in_order(gap[0].clone().filter_map(pair).collect())
}

/// The pairs of items that have more scalars in common with each other than with any other.
fn most_alike(old: &[Json], new: &[Json]) -> Vec<(usize, usize)> {
    let reach = old.len().abs_diff(new.len()) + SLACK;
    if old.is_empty() || new.is_empty() || reach.min(old.len()).min(new.len()) > WIDEST_SEARCH {
        return Vec::new();
    }
    let [old, new] = [old, new].map(|items| Vec::from_iter(items.iter().map(leaves)));
    let near =
        |place: usize, length: usize| place.saturating_sub(reach)..length.min(place + reach + 1);
    let mut best = [vec![Best::default(); old.len()], vec![Best::default(); new.len()]];
    for from in 0..old.len() {
        for to in near(from, new.len()) {
            let shared = shared(&old[from], &new[to]);
            // While the length holds, an item that keeps its place wins a tie.
            let stays = from == to && old.len() == new.len();
            if shared > 0 && (stays || 2 * shared >= old[from].len().min(new[to].len())) {
                best[0][from].consider(to, (shared, stays));
                best[1][to].consider(from, (shared, stays));
            }
        }
    }
    let mutual = |(from, it): (usize, &Best)| {
        it.place.filter(|&to| best[1][to].place == Some(from)).map(|to| (from, to))
    };
    best[0].iter().enumerate().filter_map(mutual).collect()
}

#[derive(Clone, Copy, Default)]
struct Best {
    score: (usize, bool),
    /// `None` if several have the score.
    place: Option<usize>,
}

impl Best {
    fn consider(&mut self, place: usize, score: (usize, bool)) {
        if score >= self.score {
            *self = Self { score, place: (score > self.score).then_some(place) };
        }
    }
}

fn leaves(item: &Json) -> Vec<u64> {
    let mut leaves = Vec::new();
    visit_leaves(item, 0, &mut |leaf| leaves.push(leaf));
    leaves.sort_unstable();
    leaves
}

fn shared(a: &[u64], b: &[u64]) -> usize {
    let (few, many) = if a.len() < b.len() { (a, b) } else { (b, a) };
    few.iter().filter(|leaf| many.binary_search(leaf).is_ok()).count()
}

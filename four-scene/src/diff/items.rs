//! Lining up the items of three versions of a list, for a merge or a reload to decide on each.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::order;
use crate::codec::json::Json;
use crate::codec::parts::{Parts, align, fingerprint, is_same};

/// Each has the index in the base that it is at, or that it goes before.
pub(crate) enum Item<'j> {
    /// One item as the base and the two sides have it.
    One(usize, [Option<&'j Json>; 3]),
    /// What each side has in place of the same stretch.
    Disputed(usize, [&'j [Json]; 2]),
}

/// The items of the result in their order, for the base and the two sides.
pub(crate) fn items(parts: Parts, lists: [&[Json]; 3]) -> Vec<Item<'_>> {
    match parts {
        Parts::Indices => (0..lists[0].len())
            .map(|index| Item::One(index, lists.map(|it| it.get(index))))
            .collect(),
        Parts::Set => by_key(lists, |item| item),
        Parts::Pairs => {
            by_key(lists, |pair| pair.as_array().and_then(<[_]>::first).unwrap_or(pair))
        }
        _ => Some(in_sequence(lists))
            .filter(|items| has_right_counts(items, lists) && !repeats_a_key(items, lists))
            .unwrap_or_else(|| vec![Item::Disputed(0, [lists[1], lists[2]])]),
    }
}

fn by_key<'j>(lists: [&'j [Json]; 3], key: fn(&Json) -> &Json) -> Vec<Item<'j>> {
    let rank = |item| (key(item).to_compact().parse::<i128>().ok(), key(item).to_compact());
    let keys = lists.map(|list| Vec::from_iter(list.iter().map(rank)));
    let places = keys.each_ref().map(|keys| HashMap::from_iter(keys.iter().zip(0..)));
    if places.iter().zip(lists).any(|(places, list)| places.len() < list.len()) {
        return vec![Item::Disputed(0, [lists[1], lists[2]])];
    }
    let mut order =
        order::merge(keys.each_ref().map(Vec::from_iter).each_ref().map(Vec::as_slice)).items;
    if keys[1].is_sorted() && keys[2].is_sorted() {
        order.sort_unstable();
    }
    let item = |key| {
        let versions = [0, 1, 2].map(|version| Some(&lists[version][*places[version].get(key)?]));
        Item::One(places[0].get(key).copied().unwrap_or(lists[0].len()), versions)
    };
    order.into_iter().map(item).collect()
}

/// A stretch of the base, and what one side has in its place.
struct Hunk {
    side: usize,
    old: Range<usize>,
    length: usize,
    /// Whether that is the same item, edited.
    is_edit: bool,
}

impl Hunk {
    /// Where both sides add items at one place, nothing says which come first.
    fn collides(&self, other: &Self) -> bool {
        let grows = |hunk: &Self| hunk.length > hunk.old.len();
        let (ours, theirs) = (&self.old, &other.old);
        let touch = ours.start <= theirs.end && theirs.start <= ours.end;
        let overlap = ours.start < theirs.end && theirs.start < ours.end;
        self.side != other.side && (overlap || touch && grows(self) && grows(other))
    }
}

fn hunks(side: usize, base: &[Json], list: &[Json]) -> Vec<Hunk> {
    let pairs =
        align(base, list).into_iter().enumerate().filter_map(|(from, to)| Some((from, to?)));
    let (mut hunks, mut next) = (Vec::new(), (0, 0));
    for (from, to) in pairs.chain([(base.len(), list.len())]) {
        let hunk = |old, length, is_edit| Hunk { side, old, length, is_edit };
        match to - next.1 {
            0 => hunks.extend((next.0..from).map(|gone| hunk(gone..gone + 1, 0, false))),
            length => hunks.push(hunk(next.0..from, length, false)),
        }
        hunks.extend((base.get(from) != list.get(to)).then(|| hunk(from..from + 1, 1, true)));
        next = (from + 1, to + 1);
    }
    hunks
}

fn in_sequence([base, first, second]: [&[Json]; 3]) -> Vec<Item<'_>> {
    let mut all = hunks(0, base, first);
    all.extend(hunks(1, base, second));
    all.sort_by_key(|hunk| (hunk.old.start, hunk.old.end));
    let (mut items, mut done, mut rest, mut sides) = (Vec::new(), 0, &all[..], [first, second]);
    let untouched = |index| Item::One(index, [Some(&base[index]); 3]);
    while let Some(start) = rest.first().map(|hunk| hunk.old.start) {
        let group = rest.split_off(..colliding(rest)).unwrap_or_default();
        let end = group.iter().map(|hunk| hunk.old.end).max().unwrap_or(start);
        items.extend((done..start).map(untouched));
        let runs = [0, 1].map(|side| {
            let own = group.iter().filter(|hunk| hunk.side == side);
            let length = own.fold(end - start, |sum, hunk| sum + hunk.length - hunk.old.len());
            let run = sides[side].split_off(..start - done + length).unwrap_or_default();
            &run[start - done..]
        });
        let same = |a: &[Json], b: &[Json]| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        };
        let added = |first, second| Item::One(start, [None, first, second]);
        match runs {
            [[a], [b]] if group.iter().all(|hunk| hunk.is_edit) => {
                items.push(Item::One(start, [&base[start], a, b].map(Some)));
            }
            [a, b] if same(a, b) => {
                items.extend(a.iter().zip(b).map(|(a, b)| added(Some(a), Some(b))))
            }
            [a, b] if same(b, &base[start..end]) => {
                items.extend(a.iter().map(|it| added(Some(it), None)))
            }
            [a, b] if same(a, &base[start..end]) => {
                items.extend(b.iter().map(|it| added(None, Some(it))))
            }
            runs => items.push(Item::Disputed(start, runs)),
        }
        done = end;
    }
    items.extend((done..base.len()).map(untouched));
    items
}

/// How many of the hunks have to be decided together with the first.
fn colliding(hunks: &[Hunk]) -> usize {
    let mut last: [Option<&Hunk>; 2] = [None; 2];
    let mut count = 0;
    for (place, hunk) in hunks.iter().enumerate() {
        let reach = last.iter().flatten().map(|it| it.old.end).max();
        if reach.is_some_and(|reach| hunk.old.start > reach) {
            break;
        }
        if place == 0 || last[1 - hunk.side].is_some_and(|other| other.collides(hunk)) {
            // Those that were passed over lie between two that collide.
            hunks[count..=place].iter().for_each(|it| last[it.side] = Some(it));
            count = place + 1;
        }
    }
    count
}

/// A move is a removal and an insertion. So an item that one side moves comes back if the other removes
/// it, and doubles if the other moves it too.
fn has_right_counts(items: &[Item<'_>], lists: [&[Json]; 3]) -> bool {
    let (mut counts, mut inserted) = (HashMap::<u64, [usize; 4]>::default(), Vec::new());
    for item in items {
        let Item::One(_, [base, first, second]) = *item else { return true };
        let taken = if first == base { second.or(first) } else { first };
        let Some(print) = taken.map(fingerprint) else { continue };
        counts.entry(print).or_default()[3] += 1;
        inserted.extend(base.is_none().then_some(print));
    }
    for (version, list) in lists.iter().enumerate().filter(|_| !inserted.is_empty()) {
        list.iter().for_each(|item| counts.entry(fingerprint(item)).or_default()[version] += 1);
    }
    inserted.iter().all(|print| match counts[print] {
        [base, first, second, result] if first == base => result == second,
        [base, first, second, result] if second == base || second == first => result == first,
        _ => true,
    })
}

/// Whether the lists may be maps that are spelled as pairs, and both sides add the same key.
fn repeats_a_key(items: &[Item<'_>], lists: [&[Json]; 3]) -> bool {
    let key =
        |item: &Json| item.as_array().filter(|it| it.len() == 2).map(|it| fingerprint(&it[0]));
    let are_distinct = |mut keys: &mut dyn Iterator<Item = Option<u64>>| {
        let mut seen = HashSet::default();
        (&mut keys).all(|key| key.is_some_and(|key| seen.insert(key)))
    };
    let mut taken = items.iter().filter_map(|item| match *item {
        Item::One(_, [base, first, second]) => {
            if first == base { second.or(first) } else { first }.map(key)
        }
        Item::Disputed(..) => None,
    });
    lists.iter().all(|list| are_distinct(&mut list.iter().map(key))) && !are_distinct(&mut taken)
}

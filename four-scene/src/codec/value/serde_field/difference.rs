//! Comparing what `Debug` prints for a value and for its copy, which serde describes alike.
//!
//! Unlike `==`, this says where they differ. So a field that serde is told to skip can be excused.

use foldhash::HashSet;

use super::printed::{Kind, Printed, entry};
use super::records::{Fate, Records};

/// With how many items of the other set an item is compared, to find its copy.
const MOST_PARTNERS: usize = 256;

/// From harmless to grave.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Difference<'t> {
    None,
    InSkippedField,
    Unclear,
    /// What the value has, and what its copy has there.
    Loss(&'t str, &'t str),
}

pub(super) fn between<'t>(value: &'t str, copy: &'t str, records: &Records<'_>) -> Difference<'t> {
    compare((value, copy), Fate::Saved, records)
}

fn gravest<'t>(differences: impl Iterator<Item = Difference<'t>>) -> Difference<'t> {
    let mut gravest = Difference::None;
    for difference in differences {
        if let Difference::Loss(..) = difference {
            return difference;
        }
        gravest = gravest.max(difference);
    }
    gravest
}

fn compare<'t, 'r>(
    texts: (&'t str, &'t str),
    fate: Fate<'r>,
    records: &'r Records<'_>,
) -> Difference<'t> {
    if texts.0 == texts.1 {
        return Difference::None;
    }
    if let Fate::Skipped = fate {
        return Difference::InSkippedField;
    }
    let (ours, theirs) = (Printed::of(texts.0), Printed::of(texts.1));
    let outline = |it: &Printed<'t>| (it.kind, it.name, it.items.len());
    if outline(&ours) != outline(&theirs) || ours.items.is_empty() {
        // An untagged enum or a flattened `None` does this. A default hardly ever has content.
        let is_other_variant = ours.name != theirs.name && !theirs.name.is_empty();
        return match fate {
            _ if is_other_variant => Difference::Loss(texts.0, texts.1),
            Fate::Saved if ours.kind != Kind::Other => Difference::Loss(texts.0, texts.1),
            Fate::Saved | Fate::Unknown => Difference::Unclear,
            Fate::Skipped | Fate::SkippedOrIntact(_) => Difference::InSkippedField,
        };
    }
    let pairs = ours.items.iter().copied().zip(theirs.items.iter().copied());
    match ours.kind {
        Kind::Struct => {
            let fields = Vec::from_iter(ours.items.iter().filter_map(|it| Some(entry(it)?.0)));
            gravest(pairs.filter(|(a, b)| a != b).map(|pair| {
                match (entry(pair.0), entry(pair.1)) {
                    (Some((field, value)), Some((other, copied))) if field == other => {
                        let fate = records.fate_of(field, (ours.name, &fields), fate);
                        match compare((value, copied), fate, records) {
                            // With the name of the field, the message says more.
                            Difference::Loss(lost, _) if lost == value => {
                                Difference::Loss(pair.0, pair.1)
                            }
                            difference => difference,
                        }
                    }
                    _ => Difference::Unclear,
                }
            }))
        }
        Kind::Unordered => compare_unordered((ours.items, theirs.items), fate, records),
        _ => {
            let fate = match fate {
                Fate::SkippedOrIntact(_) => fate,
                _ => records.fate_of_items(ours.name, ours.items.len()).unwrap_or(fate),
            };
            gravest(pairs.map(|pair| compare(pair, fate, records)))
        }
    }
}

fn compare_unordered<'t, 'r>(
    (mut ours, mut theirs): (Vec<&'t str>, Vec<&'t str>),
    fate: Fate<'r>,
    records: &'r Records<'_>,
) -> Difference<'t> {
    let all_theirs = HashSet::from_iter(theirs.iter().copied());
    let shared = HashSet::from_iter(ours.iter().copied().filter(|item| all_theirs.contains(item)));
    for items in [&mut ours, &mut theirs] {
        items.retain(|item| !shared.contains(item));
        items.sort_unstable();
    }
    let key = |item| entry(item).map(|(key, _)| key);
    let compare_items = |own, other| match (entry(own), entry(other)) {
        (Some(a), Some(b)) => {
            compare((a.0, b.0), fate, records).max(compare((a.1, b.1), fate, records))
        }
        _ => compare((own, other), fate, records),
    };
    gravest(ours.iter().zip(&theirs).map(|(&own, &aligned)| {
        let difference = compare_items(own, aligned);
        if difference < Difference::Unclear || key(own).is_some_and(|it| Some(it) == key(aligned)) {
            return difference;
        }
        // A skipped field can give an item another place among the sorted ones.
        let others = theirs.iter().take(MOST_PARTNERS).map(|other| compare_items(own, other));
        let untried = (theirs.len() > MOST_PARTNERS).then_some(Difference::Unclear);
        let mildest = others.chain(untried).min();
        mildest.filter(|it| !matches!(it, Difference::Loss(..))).unwrap_or(difference)
    }))
}

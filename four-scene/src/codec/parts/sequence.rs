//! The fewest moves that turn one order into another.

/// For items in their new order, each with its old rank: whether it is one of the fewest that have to
/// be put in place. An item with no rank is new, and always is.
///
/// The others are a longest increasing subsequence, which takes O(n log n).
pub(crate) fn displaced(ranks: &[Option<usize>]) -> Vec<bool> {
    // For each length, the item that ends a run of that length at the lowest rank.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = vec![None; ranks.len()];
    for (item, rank) in ranks.iter().enumerate().filter(|(_, rank)| rank.is_some()) {
        let length = match ends.last() {
            Some(&last) if ranks[last] > *rank => ends.partition_point(|&end| ranks[end] < *rank),
            _ => ends.len(),
        };
        previous[item] = length.checked_sub(1).map(|shorter| ends[shorter]);
        match ends.get_mut(length) {
            Some(end) => *end = item,
            None => ends.push(item),
        }
    }
    let mut is_displaced = vec![true; ranks.len()];
    for item in std::iter::successors(ends.last().copied(), |&item| previous[item]) {
        is_displaced[item] = false;
    }
    is_displaced
}

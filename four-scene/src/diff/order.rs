//! Merging the order of siblings, of keys, or of the nodes that a link lists.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use crate::codec::parts::displaced;

pub(super) struct Order<T> {
    pub items: Vec<T>,
    /// Whether the sides disagree. The items that both have are then in the favoured order.
    pub is_contested: bool,
}

/// The favoured and the other list must hold only what belongs in the result. Unless the order is
/// contested, it does not depend on which side is favoured.
pub(super) fn merge<T: Copy + Ord + Hash>([base, favoured, other]: [&[T]; 3]) -> Order<T> {
    if favoured == other {
        return Order { items: favoured.to_vec(), is_contested: false };
    }
    let common = [within(favoured, other), within(other, favoured)];
    let unmoved = || [HashSet::default(), HashSet::default()];
    let mut moved = match common[0] == common[1] {
        true => unmoved(),
        false => common.each_ref().map(|list| moved_from(base, list)),
    };
    let is_contested =
        collide(&common[0], &moved[0], &moved[1]) || collide(&common[1], &moved[1], &moved[0]);
    let skeleton = if is_contested {
        moved = unmoved();
        common[0].clone()
    } else {
        let stays = |item: &T| !moved.iter().any(|moved| moved.contains(item));
        let still: Vec<_> = common[0].iter().copied().filter(stays).collect();
        weave(&still, [(&common[0], &moved[1]), (&common[1], &moved[0])])
    };
    Order { items: weave(&skeleton, [(favoured, &moved[1]), (other, &moved[0])]), is_contested }
}

fn within<T: Copy + Eq + Hash>(list: &[T], filter: &[T]) -> Vec<T> {
    let filter: HashSet<_> = filter.iter().collect();
    list.iter().copied().filter(|item| filter.contains(item)).collect()
}

fn moved_from<T: Copy + Eq + Hash>(base: &[T], list: &[T]) -> HashSet<T> {
    let rank_in_base: HashMap<_, _> = base.iter().zip(0..).collect();
    let ranks: Vec<_> = list.iter().map(|item| rank_in_base.get(item).copied()).collect();
    let is_displaced = list.iter().zip(displaced(&ranks));
    is_displaced.filter_map(|(&item, is_displaced)| is_displaced.then_some(item)).collect()
}

/// Whether a side moved an item that the opposite side moved too, or put one next to such an item.
/// Of two neighbours that swap, either may count as the one that moved.
fn collide<T: Eq + Hash>(list: &[T], own: &HashSet<T>, opposite: &HashSet<T>) -> bool {
    let meets = |a, b| own.contains(a) && opposite.contains(b);
    !own.is_disjoint(opposite)
        || list.windows(2).any(|pair| meets(&pair[0], &pair[1]) || meets(&pair[1], &pair[0]))
}

/// Puts each list's own items after the item of `skeleton` that they follow there. With each list
/// come the items that it has to pass over, as the opposite side has moved them.
fn weave<T: Copy + Ord + Hash>(skeleton: &[T], lists: [(&[T], &HashSet<T>); 2]) -> Vec<T> {
    let place_in_skeleton: HashMap<_, usize> = skeleton.iter().zip(1..).collect();
    let mut runs: HashMap<usize, [Vec<T>; 2]> = HashMap::default();
    for (side, (list, passed_over)) in lists.into_iter().enumerate() {
        let mut anchor = 0;
        for item in list.iter().filter(|item| !passed_over.contains(item)) {
            match place_in_skeleton.get(item) {
                Some(&place) => anchor = place,
                None => runs.entry(anchor).or_default()[side].push(*item),
            }
        }
    }
    let mut woven = Vec::new();
    for anchor in 0..=skeleton.len() {
        woven.extend(anchor.checked_sub(1).map(|place| skeleton[place]));
        let mut both = runs.remove(&anchor).unwrap_or_default();
        both.sort_unstable();
        woven.extend(both.into_iter().flatten());
    }
    woven
}

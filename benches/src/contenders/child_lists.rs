//! Child lists for the peers that have none: linked through one array, so they allocate once.

use std::iter;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Links {
    first_child: u32,
    next_sibling: u32,
}

pub struct ChildLists(Vec<Links>);

impl ChildLists {
    pub fn new(node_count: usize) -> Self {
        let unlinked = Links { first_child: NONE, next_sibling: NONE };
        Self(vec![unlinked; node_count])
    }

    pub fn push_front(&mut self, parent: u32, child: u32) {
        let next = std::mem::replace(&mut self.0[parent as usize].first_child, child);
        self.0[child as usize].next_sibling = next;
    }

    pub fn of(&self, parent: u32) -> impl Iterator<Item = u32> {
        let present = |link: u32| (link != NONE).then_some(link);
        let first = present(self.0[parent as usize].first_child);
        iter::successors(first, move |&child| present(self.0[child as usize].next_sibling))
    }
}

//! Where a node lives in memory.

/// An index into a graph's arrays. Unlike an id it is reused, and it never reaches a user or a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Slot(u32);

impl Slot {
    /// The scene itself: the parent of the roots, and the holder of the globals.
    pub const SCENE: Self = Self(0);

    #[inline]
    pub fn new(index: usize) -> Self {
        Self(index.try_into().expect("a scene holds fewer than 2^32 nodes"))
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// `None` for [`Self::SCENE`].
    #[inline]
    pub fn as_node(self) -> Option<Self> {
        (self != Self::SCENE).then_some(self)
    }
}

//! Remembering what a graph was, while it is edited.
//!
//! The containers of the tree and the ledger each keep a journal of their own. Swapping those in gives
//! the graph as it was, at the cost of what has been written since.

use std::ops::Deref;

use super::Graph;
use crate::base::journal::Journaling;

impl Graph {
    pub fn is_recording(&self) -> bool {
        self.ledger.former_sections().is_some()
    }

    pub fn start_recording(&mut self) {
        self.journal(Journaling::Start);
    }

    pub fn stop_recording(&mut self) {
        self.journal(Journaling::Stop);
    }

    /// The graph as it was when the recording started. Its components are only to be reached through
    /// [`Storage::components`](super::Storage::components).
    pub fn rewound(&mut self) -> Rewound<'_> {
        self.journal(Journaling::Swap);
        Rewound(self)
    }

    fn journal(&mut self, journaling: Journaling) {
        self.ledger.journal(journaling);
        self.tree.journal(journaling, &self.ledger.context, self.ledger.limits.nesting);
    }
}

/// Returns its graph to the present when it is dropped, even by a panic.
pub(crate) struct Rewound<'g>(&'g mut Graph);

impl Deref for Rewound<'_> {
    type Target = Graph;

    fn deref(&self) -> &Graph {
        self.0
    }
}

impl Drop for Rewound<'_> {
    fn drop(&mut self) {
        self.0.journal(Journaling::Swap);
    }
}

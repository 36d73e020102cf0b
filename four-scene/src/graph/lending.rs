//! Handing JSON to users as a `serde_json::Value`, and taking their edits back.
//!
//! A `Value` has no order of keys and no digits. A migration of a whole document may move one to any
//! component of any node, so while that runs, the graph remembers how all that it read was spelled.

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::Value;

use super::Graph;
use crate::codec::json::{Json, Spellings};
use crate::codec::wire::Problem;

impl Graph {
    pub fn remember_spellings(&mut self) {
        self.spellings = Some(Mutex::default());
    }

    /// Returns a warning if a value that was moved may have got the spelling of another.
    pub fn forget_spellings(&mut self) -> Option<Problem> {
        let has_guessed = self.spellings()?.has_guessed_an_order;
        self.spellings = None;
        has_guessed.then(Problem::guessed_order)
    }

    fn spellings(&self) -> Option<MutexGuard<'_, Spellings>> {
        Some(self.spellings.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn lend(&self, json: &Json) -> Value {
        self.spellings().map_or_else(|| json.to_value(), |mut spellings| spellings.lend(json))
    }

    /// As [`Json::updated`].
    pub fn updated(&self, former: &Json, edited: &Value, max_nesting: usize) -> Option<Json> {
        match self.spellings() {
            Some(mut spellings) => spellings.updated(former, edited, max_nesting),
            None => former.updated(edited, max_nesting),
        }
    }
}

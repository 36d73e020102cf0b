//! Which embedded assets a handle was made of, so that a save can take them along.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashSet;
use smol_str::SmolStr;

use super::Embedded;

pub(crate) struct Provenance {
    pub key: SmolStr,
    pub asset: Arc<Embedded>,
    /// Of the handles that its loader asked for.
    pub(super) needs: Vec<Arc<Self>>,
}

impl Provenance {
    /// The assets of these, and all that those need.
    pub fn assets(mut pending: Vec<Arc<Self>>) -> Vec<(SmolStr, Arc<Embedded>)> {
        let (mut seen, mut assets) = (HashSet::default(), Vec::new());
        while let Some(next) = pending.pop() {
            if seen.insert(Arc::as_ptr(&next)) {
                assets.push((next.key.clone(), next.asset.clone()));
                pending.extend_from_slice(&next.needs);
            }
        }
        assets
    }
}

/// In a context, this gathers the provenance of each handle that is saved or loaded.
#[derive(Clone, Default)]
pub(crate) struct Trace(Arc<Mutex<Vec<Arc<Provenance>>>>);

impl Trace {
    pub(super) fn note(&self, provenance: Option<Arc<Provenance>>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(provenance);
    }

    pub fn take(&self) -> Vec<Arc<Provenance>> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

//! Which embedded assets a handle was made of, so that a save can take them along.

use std::sync::Arc;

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

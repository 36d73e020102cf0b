//! What prefabs amount to, which is held to the limits before any is expanded.

use crate::error::{DiagnosticKind, Error, Result};
use crate::limits::Limits;

/// What a file amounts to once its own instances are expanded.
#[derive(Clone, Copy, Default)]
pub(crate) struct Weight {
    pub nodes: u64,
    pub bytes: u64,
}

impl Weight {
    pub fn plus(self, other: Self) -> Self {
        Self {
            nodes: self.nodes.saturating_add(other.nodes),
            bytes: self.bytes.saturating_add(other.bytes),
        }
    }

    pub fn check(self, limits: &Limits) -> Result<()> {
        limits
            .check_nodes(self.nodes.try_into().unwrap_or(usize::MAX))
            .and_then(|()| limits.check_expanded_size(self.bytes))
            .map_err(|error| {
                let reason = error.diagnostics()[0].message();
                Error::new(error.kind(), format!("with its prefabs expanded, {reason}"))
            })
    }
}

pub(crate) fn nested_too_deep(limits: &Limits) -> Error {
    let message = format!(
        "prefabs are nested more than {} deep, the limit set by `Limits::max_prefab_depth`",
        limits.prefab_depth
    );
    Error::new(DiagnosticKind::Limit, message)
}

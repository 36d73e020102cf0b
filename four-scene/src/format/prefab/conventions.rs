//! What a file states about the meaning of its instances: its handedness, and its rule for cycles.

use crate::base::error::{DiagnosticKind, quote};
use crate::base::id::Slot;
use crate::codec::json::Json;
use crate::codec::wire::Problem;
use crate::graph::{Graph, Storage};
use crate::model::Template;
use crate::model::other_tools::{CONVENTIONS, CUTS_CYCLES, HANDEDNESS};

#[derive(Clone, Copy)]
pub(crate) struct Conventions {
    /// A scene that does not say so is taken to be right-handed.
    pub is_left_handed: bool,
    /// Whether an instance that closes a cycle of prefabs is made lazy, and is no error.
    pub cuts_cycles: bool,
}

impl Conventions {
    pub fn of(graph: &Graph<impl Storage>) -> Self {
        let record =
            graph.payload(Slot::SCENE, CONVENTIONS).ok().flatten().map(|payload| payload.json);
        let get = |key| record.as_ref().and_then(|record| record.get(key));
        Self {
            is_left_handed: get(HANDEDNESS).and_then(Json::as_str) == Some("left"),
            cuts_cycles: get(CUTS_CYCLES).is_some(),
        }
    }

    /// Nothing is mirrored for the user, who is told unless the instance `is_mirrored`.
    pub fn clash(
        self,
        source: &str,
        prefab: &Template,
        is_mirrored: impl FnOnce() -> bool,
    ) -> Option<Problem> {
        if self.is_left_handed == prefab.is_left_handed || is_mirrored() {
            return None;
        }
        let [theirs, ours] =
            if self.is_left_handed { ["right", "left"] } else { ["left", "right"] };
        let message = format!(
            "the prefab {} is {theirs}-handed and this scene is {ours}-handed, so it shows as its \
             mirror image; to turn it round, scale the instance by -1 along z",
            quote(source)
        );
        Some(Problem::new(DiagnosticKind::Structure, message))
    }
}

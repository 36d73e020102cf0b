//! What a reload did.

use foldhash::HashSet;

use crate::base::error::Diagnostic;
use crate::base::id::NodeId;

/// What a reload did, for whatever mirrors the scene: a renderer, a physics engine, an outliner.
#[derive(Clone, Debug, Default)]
pub struct ReloadReport {
    pub(super) added: Vec<NodeId>,
    pub(super) removed: Vec<NodeId>,
    pub(super) changed: Vec<NodeId>,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl ReloadReport {
    /// The nodes that are new, parents first.
    pub fn added(&self) -> &[NodeId] {
        &self.added
    }

    /// The nodes that are gone.
    pub fn removed(&self) -> &[NodeId] {
        &self.removed
    }

    /// The other nodes that were edited or moved.
    pub fn changed(&self) -> &[NodeId] {
        &self.changed
    }

    /// What loading the files had to say, and where the running scene kept a change from applying
    /// as it was made.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Puts those of the files' own load first. They know their lines, so they replace their repeats.
    pub(crate) fn add_load_warnings(&mut self, of_load: Vec<Diagnostic>) {
        fn gist(warning: &Diagnostic) -> (Option<&str>, &str) {
            (warning.component(), warning.message())
        }
        let said: HashSet<_> = of_load.iter().map(gist).collect();
        self.warnings.retain(|warning| !said.contains(&gist(warning)));
        drop(said);
        self.warnings.splice(..0, of_load);
    }
}

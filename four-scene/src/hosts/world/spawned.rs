//! What a load or a spawn returns.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::OnceLock;

use crate::base::error::Diagnostic;
use crate::base::id::{IdMap, NodeId};

/// The entities that a scene became.
#[derive(Clone, Debug)]
pub struct Spawned<E> {
    nodes: Vec<(NodeId, E)>,
    /// Most callers never ask for it.
    by_id: OnceLock<IdMap<E>>,
    roots: Vec<E>,
    warnings: Vec<Diagnostic>,
}

impl<E: Copy> Spawned<E> {
    pub(super) fn new(nodes: Vec<(NodeId, E)>, roots: Vec<E>, warnings: Vec<Diagnostic>) -> Self {
        Self { nodes, by_id: OnceLock::new(), roots, warnings }
    }

    /// The entity of each node, by the id that the node had in the scene. One that an observer has
    /// despawned since is still listed.
    pub fn entities(&self) -> &HashMap<NodeId, E, impl BuildHasher + Clone + use<E>> {
        self.by_id.get_or_init(|| self.nodes.iter().copied().collect())
    }

    pub(super) fn by_former_ids(self, new_ids: impl IntoIterator<Item = (NodeId, NodeId)>) -> Self {
        let entity = |(old, new)| Some((old, *self.entities().get(&new)?));
        Self::new(new_ids.into_iter().filter_map(entity).collect(), self.roots, self.warnings)
    }
}

impl<E> Spawned<E> {
    /// The entities of the scene's roots, in order.
    pub fn roots(&self) -> &[E] {
        &self.roots
    }

    /// What loading the scene had to say, and then what the world could not take as it was.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    #[cfg(feature = "bevy-0_20")]
    pub(in crate::hosts) fn warn(&mut self, warning: Diagnostic) {
        self.warnings.push(warning);
    }

    pub(super) fn into_warnings(self) -> Vec<Diagnostic> {
        self.warnings
    }
}

//! What a world remembers of its files that belongs to no one entity.

use foldhash::HashMap;

use super::ecs::Bits;
use super::identity::KeptParts;
use crate::base::id::NodeId;
use crate::base::journal::Journaling;
use crate::format::LoadOptions;
use crate::host::Graph;
use crate::hosts::scene::Scene;
use crate::ledger::Ledger;

#[derive(Default)]
pub(in crate::hosts) struct Memory {
    ledger: Ledger,
    pub options: LoadOptions,
    pub globals: KeptParts,
    /// The dead entities that stand for dangling references, so that those are saved as they were read.
    pub dangling: HashMap<Bits, NodeId>,
    /// The spawned nodes that skins and clips depend on.
    anchors: Vec<NodeId>,
}

impl Memory {
    /// `is_present` says which nodes the world has once `scene` is in it.
    pub fn new(
        scene: Scene,
        globals: KeptParts,
        dangling: HashMap<Bits, NodeId>,
        is_present: impl Fn(NodeId) -> bool,
    ) -> Self {
        let Scene { graph: Graph { mut ledger, .. }, options, .. } = scene;
        ledger.journal(Journaling::Stop);
        let rigs = &ledger.sections.rigs;
        let roots = rigs.clips.own.values().filter_map(|clip| clip.root.as_ref());
        let skinned =
            rigs.skins.own.values().flat_map(|skin| skin.nodes.iter().chain(&skin.joints));
        let anchors = roots.chain(skinned).copied().filter(|&id| is_present(id)).collect();
        // A seeded mint could not know the ids that the world has.
        (ledger.mint, ledger.reserved) = Default::default();
        Self { ledger, options, globals, dangling, anchors }
    }

    /// A scene with no nodes yet, which knows nothing of those that are not present.
    pub fn skeleton(&self, is_present: impl Fn(NodeId) -> bool) -> Scene {
        let mut ledger = self.ledger.clone();
        self.forget(&mut ledger, is_present);
        Scene {
            graph: Graph::of(ledger),
            warnings: Vec::new(),
            options: self.options.clone(),
            ..Scene::default()
        }
    }

    /// Drops the instances, skins and clips that go with nodes which are not present.
    ///
    /// Nothing tells us of a despawn when it happens, so it is acted out here.
    pub fn forget(&self, ledger: &mut Ledger, is_present: impl Fn(NodeId) -> bool) {
        let watched = ledger.instances().map(|(id, _)| id).chain(self.anchors.iter().copied());
        let gone = Vec::from_iter(watched.filter(|&id| !is_present(id)));
        ledger.forget(&gone);
        ledger.sweep_labels(is_present);
        if !gone.is_empty() {
            ledger.sections.rigs.forget_nodes(&gone.into_iter().collect());
        }
    }
}

//! What a world remembers of its files that belongs to no one entity.

use foldhash::HashMap;

use super::kept::Rest;
use super::world::Bits;
use crate::host::{Host, Node, Tree};
use crate::id::{NodeId, Slot};
use crate::options::LoadOptions;
use crate::scene::Scene;

#[derive(Default)]
pub(super) struct Memory {
    /// With no nodes and no columns: the labels, the sections and the loaded prefabs.
    host: Host,
    pub options: LoadOptions,
    pub globals: Rest,
    /// The dead entities that stand for dangling references, so that those are saved as they were read.
    pub dangling: HashMap<Bits, NodeId>,
    /// The spawned nodes that skins and clips depend on.
    anchors: Vec<NodeId>,
}

impl Memory {
    /// `is_present` says which nodes the world has once `scene` is in it.
    pub fn new(
        scene: Scene,
        globals: Rest,
        dangling: HashMap<Bits, NodeId>,
        is_present: impl Fn(NodeId) -> bool,
    ) -> Self {
        let Scene { mut host, options, .. } = scene;
        let rigs = &host.sections.rigs;
        let roots = rigs.clips.own.values().filter_map(|clip| clip.root.as_ref());
        let skinned =
            rigs.skins.own.values().flat_map(|skin| skin.nodes.iter().chain(&skin.joints));
        let anchors = roots.chain(skinned).copied().filter(|&id| is_present(id)).collect();
        // This also drops a seeded mint, which could not know the ids that the world has.
        let labels = std::mem::take(&mut host.tree.labels);
        host.tree = Tree::default();
        host.tree.labels = labels;
        Self { host, options, globals, dangling, anchors }
    }

    /// A scene with no nodes yet, which knows nothing of those that are not present.
    pub fn skeleton(&self, is_present: impl Fn(NodeId) -> bool) -> Scene {
        let mut host = self.host.without_columns();
        host.prefabs.loaded.clone_from(&self.host.prefabs.loaded);
        host.prefabs.templates.clone_from(&self.host.prefabs.templates);
        self.forget(&mut host, |_, id| !is_present(id));
        Scene { host, warnings: Vec::new(), options: self.options.clone() }
    }

    /// Drops the instances, skins and clips that go with nodes which `host` must not have.
    ///
    /// Nothing tells us of a despawn when it happens, so it is acted out here.
    pub fn forget(&self, host: &mut Host, is_gone: impl Fn(&Host, NodeId) -> bool) {
        let watched = host.prefabs.loaded.keys().chain(&self.anchors).copied();
        let mut gone: Vec<_> = watched.filter(|&id| is_gone(host, id)).collect();
        gone.sort_unstable();
        gone.dedup();
        let Some((&first, others)) = gone.split_first() else { return };
        let top = host.tree.add(Node::new(first, ""), Slot::SCENE);
        others.iter().for_each(|&id| _ = host.tree.add(Node::new(id, ""), top));
        host.despawn_rigs(top);
        host.despawn(top);
    }
}

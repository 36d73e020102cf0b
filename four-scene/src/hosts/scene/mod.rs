//! The live, typed graph. All of its methods are in this folder, or come from the macros of `shared`.

mod authoring;
mod by_name;
mod files;
mod overrides;
mod patches;
mod prefab_edit;
mod prefabs;
mod reloader;
mod streaming;
#[cfg(feature = "watch")]
mod watch;

pub use prefab_edit::PrefabEdit;
pub use reloader::Reloader;
pub use streaming::{PreparedSubtree, SubtreeReader};
#[cfg(feature = "watch")]
pub use watch::Watcher;

use std::any::TypeId;
use std::collections::HashMap;

use crate::base::error::{Diagnostic, DiagnosticKind, Result};
use crate::base::id::{NodeId, Slot};
use crate::codec::component::SceneComponent;
use crate::codec::wire::Context;
use crate::edit::{self, Loading, TakenIds};
use crate::format::LoadOptions;
use crate::graph::{Graph, Storage};
use crate::hosts::shared::{asset_api, by_name_api, node_api, rig_api};
use crate::model::node::Transform;

/// A tree of nodes, each with a name, a transform and at most one component of each type.
///
/// Only a type that derives [`SceneComponent`] can be inserted, so all that a scene holds can be
/// saved. What a loaded file held beyond this build's types is kept, and written back.
///
/// ```
/// use four_scene::{NodeId, Scene, SceneComponent};
///
/// #[derive(SceneComponent)]
/// struct Follow { target: NodeId }
///
/// let mut scene = Scene::new();
/// let player = scene.spawn("player");
/// let camera = scene.spawn_child(player, "camera")?;
/// scene.insert(camera, Follow { target: player })?;
///
/// let mut loaded = Scene::from_json(&scene.to_json()?)?;
/// assert_eq!(loaded.find("player/camera"), Some(camera));
///
/// let twin = loaded.duplicate(player)?;
/// let its_camera = loaded.children(twin).next().unwrap();
/// assert_eq!(loaded.get::<Follow>(its_camera).unwrap().target, twin);
/// # Ok::<(), four_scene::Error>(())
/// ```
#[derive(Default)]
pub struct Scene {
    pub(crate) graph: Graph,
    pub(crate) warnings: Vec<Diagnostic>,
    /// For the prefabs that are loaded later.
    pub(crate) options: LoadOptions,
    /// Where each warning that a patch has added is among `warnings`, by its text.
    pub(crate) patch_warnings: HashMap<String, usize>,
}

node_api!(Scene);
asset_api!(Scene);
rig_api!(Scene);
by_name_api!(Scene);

/// # Components
impl Scene {
    /// Gives a node a component, in place of any that it has of that type.
    ///
    /// That includes one that was loaded and kept without being understood. The unknown fields of a
    /// component that was understood stay, since replacing is a way to edit.
    pub fn insert<T: SceneComponent>(&mut self, id: NodeId, component: T) -> Result<()> {
        self.insert_at(self.graph.existing(id)?, component);
        Ok(())
    }

    /// A node's component.
    pub fn get<T: SceneComponent>(&self, id: NodeId) -> Option<&T> {
        self.get_at(self.graph.tree.slot(id)?)
    }

    /// A node's component, to change it.
    pub fn get_mut<T: SceneComponent>(&mut self, id: NodeId) -> Option<&mut T> {
        self.get_mut_at(self.graph.tree.slot(id)?)
    }

    /// Takes a component off a node. One that was kept without being understood is dropped.
    pub fn remove<T: SceneComponent>(&mut self, id: NodeId) -> Option<T> {
        self.remove_at(self.graph.tree.slot(id)?)
    }

    /// Every node that has a `T`, with it. The order is not the tree's, but it is the same on every
    /// run that makes the same edits.
    pub fn query<T: SceneComponent>(&self) -> impl Iterator<Item = (NodeId, &T)> {
        let column = self.graph.tree.columns.get(TypeId::of::<T>());
        let rows =
            column.into_iter().flat_map(|column| column.holders().iter().zip(column.values()));
        rows.filter_map(|(slot, value)| Some((self.graph.tree.node(slot.as_node()?).id, value)))
    }

    /// As [`query`](Self::query), to change the components.
    pub fn query_mut<T: SceneComponent>(&mut self) -> impl Iterator<Item = (NodeId, &mut T)> {
        self.graph.tree.rows_mut()
    }

    /// As [`query_mut`](Self::query_mut), with each node's transform too.
    pub fn for_each_with_transform<T: SceneComponent>(
        &mut self,
        update: impl FnMut(NodeId, &mut T, &mut Transform),
    ) {
        self.graph.tree.for_each_with_transform(update);
    }

    fn insert_at<T: SceneComponent>(&mut self, slot: Slot, component: T) {
        self.graph.drop_kept(slot, T::__info());
        self.graph.tree.columns.get_or_add(T::__info()).insert(slot, component);
    }

    fn get_at<T: SceneComponent>(&self, slot: Slot) -> Option<&T> {
        let column = self.graph.tree.columns.get(TypeId::of::<T>())?;
        column.row(slot).map(|row| &column.values()[row])
    }

    fn get_mut_at<T: SceneComponent>(&mut self, slot: Slot) -> Option<&mut T> {
        let column = self.graph.tree.columns.get_mut(TypeId::of::<T>())?;
        column.row(slot).map(|row| column.value_mut(row))
    }

    fn remove_at<T: SceneComponent>(&mut self, slot: Slot) -> Option<T> {
        self.graph.drop_kept(slot, T::__info());
        self.graph.tree.columns.get_mut(T::__info().rust_type())?.take(slot)
    }
}

/// # Globals
///
/// A global is an ordinary component that the scene itself holds: the map, the seed, the score.
impl Scene {
    /// Sets a global, in place of any of that type.
    pub fn set_global<T: SceneComponent>(&mut self, global: T) {
        self.insert_at(Slot::SCENE, global);
    }

    /// A global.
    pub fn global<T: SceneComponent>(&self) -> Option<&T> {
        self.get_at(Slot::SCENE)
    }

    /// A global, to change it.
    pub fn global_mut<T: SceneComponent>(&mut self) -> Option<&mut T> {
        self.get_mut_at(Slot::SCENE)
    }

    /// Takes a global out of the scene.
    pub fn remove_global<T: SceneComponent>(&mut self) -> Option<T> {
        self.remove_at(Slot::SCENE)
    }
}

/// # Whole scenes
impl Scene {
    /// Moves the nodes of `other` into this scene: under `parent`, or with `None` among the roots.
    /// Its skins, clips and embedded assets come along. Its globals, `meta` and other sections do not.
    ///
    /// This is how to load into a scene that is running. The load is over before anything here
    /// changes, so a bad file leaves the scene as it was.
    ///
    /// Nodes keep their ids, except where one is taken: then the newcomer gets a new id, which the
    /// references in `other` follow, and the nodes are copied as by [`duplicate`](Self::duplicate).
    /// The result maps each id in `other` to the one that the node has here.
    ///
    /// ```
    /// # use four_scene::Scene;
    /// # let mut room = Scene::new();
    /// # room.spawn("table");
    /// # let file = room.to_bytes()?;
    /// let mut level = Scene::new();
    /// level.append(None, Scene::from_bytes(&file)?)?;
    /// level.append(None, Scene::from_bytes(&file)?)?;
    /// assert_eq!(level.len(), 2);
    /// # Ok::<(), four_scene::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a component that has to be copied cannot be saved, or the scenes embed different assets
    /// under one key. Nothing has changed then.
    pub fn append(
        &mut self,
        parent: impl Into<Option<NodeId>>,
        other: Self,
    ) -> Result<HashMap<NodeId, NodeId>> {
        self.append_with(parent.into(), other, TakenIds::Replace)
    }

    pub(crate) fn append_with(
        &mut self,
        parent: Option<NodeId>,
        mut other: Self,
        taken_ids: TakenIds,
    ) -> Result<HashMap<NodeId, NodeId>> {
        let parent = self.graph.existing_or_scene(parent)?;
        let (mut home, theirs) = (self.graph.ledger.home.clone(), &other.graph.ledger);
        let was_snapshot = theirs.sections.was_snapshot;
        let has_read_prefabs = theirs.instances().any(|(_, it)| it.expansion().is_some());
        home.join(&theirs.home);
        if theirs.home.confinement.is_some() {
            home.keep_confined(
                &theirs.home,
                other.graph.sources().into_iter().map(|(source, _)| source),
            );
        }
        other.graph.rebase(home.folder.as_deref())?;
        let displaced = edit::displaced_data(&other.graph);
        let (transaction, ids) = edit::append(&self.graph, parent, other.graph, taken_ids)?;
        self.commit(transaction);
        if has_read_prefabs {
            home.note_unseen_reads();
        }
        self.options = self.options.within(&home);
        self.graph.ledger.home = home;
        self.warnings.extend(other.warnings);
        let is_copied = ids.iter().any(|(old, new)| old != new);
        self.warnings.extend(displaced.into_iter().filter(|_| is_copied));
        if was_snapshot && is_copied {
            let message = "the appended snapshot had ids that are taken, so its nodes are copied \
                           without their state";
            self.warnings.push(Diagnostic::new(DiagnosticKind::NotKept, message));
        }
        Ok(ids.into_iter().collect())
    }

    /// Sets what [`Via`](crate::Via) codecs see when this scene is saved or its nodes are copied. A
    /// loaded scene starts with the context of its load.
    pub fn set_context(&mut self, context: Context) {
        self.graph.ledger.context = context;
    }

    /// Those of the load, with the context that the scene has now.
    pub(crate) fn current_options(&self) -> LoadOptions {
        self.options.clone().context(self.graph.ledger.context.clone())
    }

    pub(crate) fn loading(&self) -> Loading {
        Loading::new(self.current_options())
    }
}

//! A scene's public methods for prefab instances.

use super::Scene;
use crate::base::error::Result;
use crate::base::id::NodeId;
use crate::edit;
use crate::format::LoadOptions;
use crate::model::link::Link;

/// # Prefabs
///
/// An *instance* is a node that has the roots of another file as its children. Those nodes and their
/// descendants are its *members*. Edit them like any other: a save writes the link and the
/// differences. `docs/prefabs.md` in the repository has the rules.
impl Scene {
    /// Sets how prefabs are found and read from now on. A loaded scene starts with the options of
    /// its load.
    ///
    /// Their limits hold for saving too. The values of their context are added to the scene's, which
    /// only [`set_context`](Self::set_context) replaces.
    pub fn set_load_options(&mut self, options: LoadOptions) {
        let ledger = &mut self.graph.ledger;
        ledger.context.extend(&options.context);
        ledger.limits = options.limits;
        options.apply_to(&mut ledger.home);
        ledger.clear_templates();
        ledger.home.note_unseen_reads();
        self.options = options;
    }

    /// Makes a node an instance of the prefab at `source`, which is relative to the scene's file.
    ///
    /// The source is your choice, so it may lie outside the folders that a file may lead to, unless
    /// [`confine_sources`](LoadOptions::confine_sources) is set.
    ///
    /// ```
    /// # use four_scene::{LoadOptions, Scene};
    /// # let mut lamp = Scene::new();
    /// # lamp.spawn("bulb");
    /// # let file = lamp.to_bytes()?;
    /// # let mut scene = Scene::new();
    /// # scene.set_load_options(LoadOptions::new().resolver(move |_: &str| Ok(file.clone())));
    /// let corner = scene.spawn("corner");
    /// scene.instantiate(corner, "lamp.scene.bin")?;
    ///
    /// let bulb = scene.find("corner/bulb").unwrap();
    /// assert_eq!(scene.instance_of(bulb), Some(corner));
    /// assert!(!scene.to_json()?.contains("bulb"));
    /// # Ok::<(), four_scene::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the node is an instance already, the prefab cannot be loaded, or another node has the id of
    /// one of its members, as after [`unpack`](Self::unpack). Nothing has changed then.
    pub fn instantiate(&mut self, id: NodeId, source: &str) -> Result<()> {
        self.link(id, Link::new(source, false))
    }

    /// Makes a node a placeholder for the prefab at `source`, until
    /// [`load_subtree`](Self::load_subtree).
    ///
    /// # Errors
    ///
    /// If the node is an instance already, or `source` is empty. The prefab is not read yet.
    pub fn instantiate_lazy(&mut self, id: NodeId, source: &str) -> Result<()> {
        self.link(id, Link::new(source, true))
    }

    /// The file that an instance links to, whether or not it is loaded.
    pub fn prefab_source(&self, instance: NodeId) -> Option<&str> {
        self.graph.ledger.link(instance).map(|link| link.source.as_str())
    }

    /// The instance that a node is a member of. The members of a prefab's own eager instances count
    /// as that prefab's.
    pub fn instance_of(&self, member: NodeId) -> Option<NodeId> {
        self.graph.owner_of(member).map(|claim| claim.instance)
    }

    /// The member of a loaded instance that has this id in the prefab's file.
    pub fn find_member(&self, instance: NodeId, id_in_prefab: &str) -> Option<NodeId> {
        let id = NodeId::spelled(&self.graph.ledger.scope(instance).spell(id_in_prefab));
        self.contains(id).then_some(id)
    }

    /// As [`find_member`](Self::find_member), for an instance that need not be loaded.
    ///
    /// The scene notes where the id leads, so that a field that holds it is saved as a reference into
    /// that instance, and does not count as dangling.
    pub fn refer_to_member(&mut self, instance: NodeId, id_in_prefab: &str) -> NodeId {
        let spelled = self.graph.ledger.scope(instance).spell(id_in_prefab);
        self.graph.ledger.labels.read(&spelled).unwrap_or_else(|_| NodeId::spelled(&spelled))
    }

    /// Cuts an instance's link. Its members become ordinary nodes, with the same ids.
    ///
    /// # Errors
    ///
    /// If the node is not a loaded instance, or has an override that is only being kept, which
    /// would be lost: [`revert`](Self::revert) that first.
    pub fn unpack(&mut self, instance: NodeId) -> Result<()> {
        edit::unpack(&self.graph, self.graph.existing(instance)?).map(|it| self.commit(it))
    }

    fn link(&mut self, id: NodeId, link: Link) -> Result<()> {
        let slot = self.graph.existing(id)?;
        edit::instantiate(&self.graph, slot, link, self.loading()).map(|it| self.commit(it))
    }
}

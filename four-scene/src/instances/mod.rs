//! A scene's public methods for prefab instances.

mod overrides;
mod streaming;

pub use overrides::{Override, OverridePart};
pub use streaming::{PreparedSubtree, SubtreeReader};

use crate::budget::Budget;
use crate::error::{Diagnostic, DiagnosticKind, Error, Result};
use crate::files::Reading;
use crate::format::{Findings, Loader, check_after_prefabs};
use crate::host::INSTANCE;
use crate::id::{NodeId, Slot};
use crate::io::parse_prefab;
use crate::options::LoadOptions;
use crate::prefab::{Capturer, Library, Link, collapse, sources_of};
use crate::registry::Registry;
use crate::scene::Scene;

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
        self.host.context.extend(&options.context);
        self.host.limits = options.limits;
        options.apply_to(&mut self.host.prefabs.home);
        self.host.prefabs.templates.clear();
        self.options = LoadOptions { trail: self.options.trail.take(), ..options };
        self.options.note_unseen_reads();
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
        let home = self.host.prefabs.home.clone();
        let slot = self.link(id, source, false)?;
        self.load_instance(slot, Link::new(source, false), self.new_budget()).inspect_err(|_| {
            self.host.tree.node_mut(slot).set_other_key(INSTANCE, None);
            self.host.prefabs.home = home;
        })
    }

    /// Makes a node a placeholder for the prefab at `source`, until
    /// [`load_subtree`](Self::load_subtree).
    ///
    /// # Errors
    ///
    /// If the node is an instance already, or `source` is empty. The prefab is not read yet.
    pub fn instantiate_lazy(&mut self, id: NodeId, source: &str) -> Result<()> {
        self.link(id, source, true).map(|_| self.host.prefabs.home.settle())
    }

    /// The file that an instance links to, whether or not it is loaded.
    pub fn prefab_source(&self, instance: NodeId) -> Option<&str> {
        self.host.link(instance)?.get("source")?.as_str()
    }

    /// The instance that a node is a member of. The members of a prefab's own eager instances count
    /// as that prefab's.
    pub fn instance_of(&self, member: NodeId) -> Option<NodeId> {
        self.host.owner(member).map(|(instance, _)| instance)
    }

    /// The member of a loaded instance that has this id in the prefab's file.
    pub fn find_member(&self, instance: NodeId, id_in_prefab: &str) -> Option<NodeId> {
        let id = NodeId::spelled(&self.host.scope(instance).spell(id_in_prefab));
        self.contains(id).then_some(id)
    }

    /// As [`find_member`](Self::find_member), for an instance that need not be loaded.
    ///
    /// The scene notes where the id leads, so that a field that holds it is saved as a reference into
    /// that instance, and does not count as dangling.
    pub fn refer_to_member(&mut self, instance: NodeId, id_in_prefab: &str) -> NodeId {
        let spelled = self.host.scope(instance).spell(id_in_prefab);
        self.host.tree.labels.read(&spelled).unwrap_or_else(|_| NodeId::spelled(&spelled))
    }

    /// Cuts an instance's link. Its members become ordinary nodes, with the same ids.
    ///
    /// # Errors
    ///
    /// If the node is not a loaded instance, or has an override that is only being kept, which
    /// would be lost: [`revert`](Self::revert) that first.
    pub fn unpack(&mut self, instance: NodeId) -> Result<()> {
        let slot = self.loaded_instance(instance)?;
        if self.overrides(instance)?.iter().any(|listed| !listed.is_applied()) {
            return Err(self.refuse(
                slot,
                "has overrides that are not applied; revert them before unpacking it",
            ));
        }
        self.host.tree.node_mut(slot).set_other_key(INSTANCE, None);
        self.host.adopt_members(instance);
        Ok(())
    }

    fn link(&mut self, id: NodeId, source: &str, is_lazy: bool) -> Result<Slot> {
        let slot = self.host.tree.existing(id)?;
        if self.host.tree.node(slot).link().is_some() {
            return Err(self.refuse(slot, "is an instance already"));
        }
        if source.is_empty() {
            return Err(self.refuse(slot, "cannot be an instance of an empty source"));
        }
        if !self.host.prefabs.templates.contains_key(source)
            && self.host.prefabs.home.needs_choosing(source)
        {
            let mut home = self.host.prefabs.home.clone();
            home.choose(source, sources_of(&self.host).into_iter().map(|(source, _)| source));
            self.host.prefabs.home = home;
        }
        self.host
            .tree
            .node_mut(slot)
            .set_other_key(INSTANCE, Some(Link::new(source, is_lazy).to_json()));
        Ok(slot)
    }

    /// Each call that reads prefabs is a load of its own.
    fn new_budget(&self) -> Budget {
        Budget::new(&self.options.limits)
    }

    fn refuse(&self, slot: Slot, reason: &str) -> Error {
        Error::new(
            DiagnosticKind::InvalidArgument,
            format!("node {} {reason}", self.host.tree.describe(slot).text),
        )
    }

    fn loaded_instance(&self, id: NodeId) -> Result<Slot> {
        let slot = self.host.tree.existing(id)?;
        match self.host.prefabs.loaded.contains_key(&id) {
            true => Ok(slot),
            false => Err(self.refuse(slot, "is not a loaded instance")),
        }
    }

    /// The link of an instance, with every edit of its members.
    fn current_link(&self, slot: Slot) -> Result<(Link, Vec<Diagnostic>)> {
        let mut capturer =
            Capturer::new(&self.host, None, &self.host.context, Findings::new(false));
        let link = capturer.link(slot);
        let warnings = capturer.findings.finish(&self.host, None)?;
        Ok((link.ok_or_else(|| self.refuse(slot, "is not an instance"))?, warnings))
    }

    /// Those of the load, with the context that the scene has now.
    pub(crate) fn current_options(&self) -> LoadOptions {
        self.options.clone().context(self.host.context.clone())
    }

    /// Lends the host to a loader, to go on as a load would.
    fn load_more(
        &mut self,
        budget: Budget,
        work: impl FnOnce(&mut Loader<'_>, &Library<'_>),
    ) -> Result<()> {
        let (options, home) = (self.current_options(), self.host.prefabs.home.clone());
        let registry = Registry::given_or_linked(&options.registry)?;
        let reading = Reading { budget, ..Reading::later(&options, &home) };
        let library =
            Library::new(&reading, parse_prefab, std::mem::take(&mut self.host.prefabs.templates));
        let mut loader =
            Loader::of_host(std::mem::take(&mut self.host), reading.rules(Some(&registry), None));
        work(&mut loader, &library);
        self.host = loader.host;
        let result = loader.findings.finish(&self.host, None);
        self.host.prefabs.templates = library.into_templates();
        check_after_prefabs(&reading.budget)?;
        result.map(|warnings| self.warnings.extend(warnings))
    }

    /// On failure the node is a placeholder with the link that it had.
    fn load_instance(&mut self, slot: Slot, link: Link, budget: Budget) -> Result<()> {
        let before = link.to_json();
        self.host.prefabs.home.settle();
        self.load_more(budget, |loader, library| library.expand_all(loader, vec![(slot, link)]))
            .inspect_err(|_| {
                collapse(&mut self.host, slot);
                self.host.tree.node_mut(slot).set_other_key(INSTANCE, Some(before));
            })
    }
}

//! Loading and unloading instances while a scene runs.

use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;
use smol_str::SmolStr;

use crate::budget::Budget;
use crate::error::{Diagnostic, Result};
use crate::files::Reading;
use crate::host::{INSTANCE, Template};
use crate::id::NodeId;
use crate::io::parse_prefab;
use crate::options::LoadOptions;
use crate::prefab::{Library, collapse};
use crate::scene::Scene;
use crate::sources::Home;

/// The slow half of [`Scene::load_subtree`], which can run on another thread.
pub struct SubtreeReader {
    instance: NodeId,
    source: SmolStr,
    options: LoadOptions,
    reloads: u64,
    home: Home,
    templates: HashMap<SmolStr, Arc<Template>>,
}

/// A prefab that has been read, for [`Scene::insert_subtree`].
pub struct PreparedSubtree {
    instance: NodeId,
    templates: HashMap<SmolStr, Arc<Template>>,
    warnings: Vec<Diagnostic>,
    /// How often the scene had been reloaded when the reader was made.
    reloads: u64,
}

impl SubtreeReader {
    /// Reads and parses the prefab, and those that it holds.
    ///
    /// # Errors
    ///
    /// If one of them cannot be loaded.
    pub fn read(self) -> Result<PreparedSubtree> {
        let reading = Reading::later(&self.options, &self.home);
        let library = Library::new(&reading, parse_prefab, self.templates);
        let warnings = library.read(&self.source)?;
        Ok(PreparedSubtree {
            instance: self.instance,
            templates: library.into_templates(),
            warnings,
            reloads: self.reloads,
        })
    }
}

impl fmt::Debug for SubtreeReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SubtreeReader").field("source", &self.source).finish_non_exhaustive()
    }
}

impl fmt::Debug for PreparedSubtree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PreparedSubtree").field("instance", &self.instance).finish_non_exhaustive()
    }
}

/// # Streaming
///
/// A lazy instance is a placeholder until it is loaded, and it is always saved as one.
impl Scene {
    /// Whether a node is an instance whose members are in the scene.
    pub fn is_loaded(&self, instance: NodeId) -> bool {
        self.host.prefabs.loaded.contains_key(&instance)
    }

    /// Gives a placeholder its members. It does nothing to an instance that has them. What the load
    /// has to say is added to [`warnings`](Self::warnings).
    ///
    /// # Errors
    ///
    /// If the node is not an instance, its prefab cannot be loaded, or another node has the id of one of
    /// its members. It stays a placeholder then.
    pub fn load_subtree(&mut self, instance: NodeId) -> Result<()> {
        self.load_subtree_within(instance, self.new_budget())
    }

    /// As [`Self::load_subtree`], as part of a larger load.
    pub(crate) fn load_subtree_within(&mut self, instance: NodeId, budget: Budget) -> Result<()> {
        let slot = self.host.tree.existing(instance)?;
        if self.is_loaded(instance) {
            return Ok(());
        }
        let (link, _) = self.current_link(slot)?;
        self.load_instance(slot, link, budget)
    }

    /// Frees an instance's members. Edits of them stay as overrides, and nodes that were added to
    /// them wait under the instance. It does nothing to a placeholder.
    ///
    /// # Errors
    ///
    /// If the node is not an instance, or a member's component cannot be saved. Nothing has changed
    /// then.
    pub fn unload_subtree(&mut self, instance: NodeId) -> Result<()> {
        let slot = self.host.tree.existing(instance)?;
        let (link, warnings) = self.current_link(slot)?;
        collapse(&mut self.host, slot);
        self.host.tree.node_mut(slot).set_other_key(INSTANCE, Some(link.to_json()));
        self.host.prefabs.free_unused();
        self.warnings.extend(warnings);
        Ok(())
    }

    /// Starts a [`load_subtree`](Self::load_subtree) whose reading and parsing need no scene.
    ///
    /// ```
    /// # use four_scene::{LoadOptions, Scene};
    /// # let mut district = Scene::new();
    /// # district.spawn("harbour");
    /// # let file = district.to_bytes()?;
    /// # let mut scene = Scene::new();
    /// # scene.set_load_options(LoadOptions::new().resolver(move |_: &str| Ok(file.clone())));
    /// let south = scene.spawn("south");
    /// scene.instantiate_lazy(south, "south.scene.bin")?;
    ///
    /// let reader = scene.subtree_reader(south)?;
    /// let subtree = std::thread::spawn(|| reader.read()).join().unwrap()?;
    /// scene.insert_subtree(subtree)?;
    /// assert!(scene.find("south/harbour").is_some());
    /// # Ok::<(), four_scene::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the node is not an instance.
    pub fn subtree_reader(&self, instance: NodeId) -> Result<SubtreeReader> {
        let slot = self.host.tree.existing(instance)?;
        let source = self
            .prefab_source(instance)
            .ok_or_else(|| self.refuse(slot, "is not an instance"))?
            .into();
        let (home, templates) =
            (self.host.prefabs.home.clone(), self.host.prefabs.templates.clone());
        let (options, reloads) = (self.current_options(), self.options.reloads());
        Ok(SubtreeReader { instance, source, options, reloads, home, templates })
    }

    /// Finishes what [`subtree_reader`](Self::subtree_reader) started. If the scene has been
    /// [reloaded](crate::Reloader) meanwhile, the prefab may have changed, and is read again.
    ///
    /// # Errors
    ///
    /// As [`load_subtree`](Self::load_subtree).
    pub fn insert_subtree(&mut self, subtree: PreparedSubtree) -> Result<()> {
        if subtree.reloads == self.options.reloads() {
            for (source, template) in subtree.templates {
                self.host.prefabs.templates.entry(source).or_insert(template);
            }
            self.warnings.extend(subtree.warnings);
        }
        self.load_subtree(subtree.instance)
    }
}

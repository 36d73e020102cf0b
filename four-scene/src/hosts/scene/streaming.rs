//! Loading and unloading instances while a scene runs.

use std::fmt;
use std::sync::Arc;

use smol_str::SmolStr;

use super::Scene;
use crate::base::error::{Diagnostic, Result};
use crate::base::id::NodeId;
use crate::base::sources::{Home, resolve};
use crate::edit::{self, Loading};
use crate::format::{LoadOptions, Reading};
use crate::io::{Library, Purpose};
use crate::ledger::Templates;

/// The slow half of [`Scene::load_subtree`], which can run on another thread.
pub struct SubtreeReader {
    instance: NodeId,
    source: SmolStr,
    options: LoadOptions,
    reloads: u64,
    home: Home,
    known: Arc<Templates>,
}

/// A prefab that has been read, for [`Scene::insert_subtree`].
pub struct PreparedSubtree {
    instance: NodeId,
    templates: Templates,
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
        let mut library = Library::new(&reading, &self.known, Purpose::Load);
        let (warnings, mut templates) = (library.read(&self.source)?, library.fresh);
        // The scene may have freed a template that it had.
        let source = resolve("", &self.source);
        self.known.get(&source).inspect(|&known| templates.insert(source.clone(), known.clone()));
        Ok(PreparedSubtree { instance: self.instance, templates, warnings, reloads: self.reloads })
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
/// A lazy instance is a placeholder until it is loaded, and only a snapshot resumes it loaded.
impl Scene {
    /// Whether a node is an instance whose members are in the scene.
    pub fn is_loaded(&self, instance: NodeId) -> bool {
        self.graph.ledger.is_loaded(instance)
    }

    /// Gives a placeholder its members. It does nothing to an instance that has them. What the load
    /// has to say is added to [`warnings`](Self::warnings).
    ///
    /// # Errors
    ///
    /// If the node is not an instance, its prefab cannot be loaded, or another node has the id of one of
    /// its members. It stays a placeholder then.
    pub fn load_subtree(&mut self, instance: NodeId) -> Result<()> {
        self.load_subtree_with(instance, self.loading())
    }

    pub(crate) fn load_subtree_with(&mut self, instance: NodeId, loading: Loading) -> Result<()> {
        edit::load(&self.graph, self.graph.existing(instance)?, loading).map(|it| self.commit(it))
    }

    /// Frees an instance's members. Edits of them stay as overrides, and nodes that were added to
    /// them wait under the instance. It does nothing to a placeholder.
    ///
    /// # Errors
    ///
    /// If the node is not an instance, or a member's component cannot be saved. Nothing has changed
    /// then.
    pub fn unload_subtree(&mut self, instance: NodeId) -> Result<()> {
        self.unload_keeping_prefab(instance).map(|()| self.graph.ledger.free_unused_templates())
    }

    pub(crate) fn unload_keeping_prefab(&mut self, instance: NodeId) -> Result<()> {
        edit::unload(&self.graph, self.graph.existing(instance)?).map(|it| self.commit(it))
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
        let slot = self.graph.existing(instance)?;
        let source = self
            .prefab_source(instance)
            .ok_or_else(|| self.graph.refuse(slot, "is not an instance"))?
            .into();
        let (home, known) = (self.graph.ledger.home.clone(), self.graph.ledger.templates().clone());
        let (options, reloads) = (self.current_options(), home.reloads());
        Ok(SubtreeReader { instance, source, options, reloads, home, known })
    }

    /// Finishes what [`subtree_reader`](Self::subtree_reader) started. If the scene has been
    /// [reloaded](crate::Reloader) meanwhile, the prefab may have changed, and is read again.
    ///
    /// # Errors
    ///
    /// As [`load_subtree`](Self::load_subtree).
    pub fn insert_subtree(&mut self, subtree: PreparedSubtree) -> Result<()> {
        if subtree.reloads != self.graph.ledger.home.reloads() {
            return self.load_subtree(subtree.instance);
        }
        let first = self.warnings.len();
        self.load_subtree_with(
            subtree.instance,
            Loading { templates: subtree.templates, ..self.loading() },
        )?;
        self.warnings.splice(first..first, subtree.warnings);
        Ok(())
    }
}

//! A scene that is read once, and spawned any number of times.

use std::fmt;
use std::mem::take;
use std::path::Path;
use std::sync::Arc;

use super::memory::Turn;
use super::spawn::{Ids, spawn};
use super::{Host, Spawned};
use crate::base::error::{Diagnostic, DiagnosticKind, Result};
use crate::base::id::Slot;
use crate::codec::wire::Problem;
use crate::edit;
use crate::format::{Findings, LoadOptions, Site};
use crate::graph::{Graph, Storage};
use crate::hosts::scene::Scene;
use crate::model::Sections;

/// Nodes that are ready to be [spawned](super::spawn_prefab) any number of times, into any world. No
/// file is read for that, and the size of the world makes no difference. Clones are cheap.
///
/// Each spawn is a copy, and is saved whole. For one that is saved as a link, prepare a scene that has
/// an [instance](Scene::instantiate) of the file. Prepare it again after a reload, which it does not see.
#[derive(Clone)]
pub struct Prefab {
    scene: Arc<Scene>,
    warnings: Arc<[Diagnostic]>,
}

impl Prefab {
    /// Prepares a scene's nodes, with their skins, clips and embedded assets. Its globals and `meta`
    /// are no part of a prefab.
    ///
    /// # Errors
    ///
    /// If a component cannot be saved, since that is how it is copied.
    pub fn new(mut scene: Scene) -> Result<Self> {
        let (mut warnings, graph) = (take(&mut scene.warnings), &mut scene.graph);
        let mut findings = Findings::new(scene.options.is_strict);
        for name in graph.component_names(Slot::SCENE) {
            let problem =
                Problem::new(DiagnosticKind::NotKept, "a prefab's globals are not spawned");
            findings.warning(Site::component(Slot::SCENE, name), problem);
        }
        warnings.extend(findings.finish(graph, None)?);
        warnings.extend(edit::displaced_data(graph));
        let sections = &mut graph.ledger.sections;
        *sections = Sections { rigs: take(&mut sections.rigs), ..Sections::default() };
        root_clips(graph);
        edit::with_new_ids(graph)?;
        Ok(Self { scene: scene.into(), warnings: warnings.into() })
    }

    /// Reads a file, and prepares it.
    ///
    /// # Errors
    ///
    /// As [`Scene::load`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &LoadOptions::new())
    }

    /// As [`load`](Self::load), with options.
    ///
    /// # Errors
    ///
    /// As [`Scene::load`].
    pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        Self::new(Scene::load_with(&path, options)?).map_err(|error| error.in_file(path.as_ref()))
    }

    /// What loading and preparing it had to say. Spawns do not repeat this.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub(super) fn spawn<H: Host>(&self, turn: &mut Turn<'_, H>) -> Result<Spawned<H::Entity>> {
        let (graph, new_ids) = edit::with_new_ids(&self.scene.graph)?;
        let copy = Scene { graph, options: self.scene.options.clone(), ..Scene::default() };
        Ok(spawn(turn, copy, Ids::AreNew)?.by_former_ids(new_ids))
    }
}

/// A clip goes when its root does. One that had none would stay in the world for each copy, for good.
fn root_clips(graph: &mut Graph) {
    let Graph { tree, ledger, .. } = graph;
    let root_above = |id| tree.ancestry(tree.slot(id)?).last().map(|slot| tree.node(slot).id);
    for clip in Arc::make_mut(&mut ledger.sections.rigs.clips).own.values_mut() {
        let only_root =
            tree.children(Slot::SCENE).next().filter(|&it| tree.next_sibling(it).is_none());
        let mut roots = clip.channels.iter().map(|channel| root_above(channel.target));
        let common = roots.next().flatten().filter(|&first| roots.all(|it| it == Some(first)));
        clip.root = clip.root.or(only_root.map(|slot| tree.node(slot).id)).or(common);
    }
}

impl fmt::Debug for Prefab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prefab").field("nodes", &self.scene.len()).finish_non_exhaustive()
    }
}

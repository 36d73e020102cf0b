//! What holds the nodes while a sequence runs: a scene, or an engine's world.

pub mod scene;
pub mod world;

use std::collections::HashMap;

use four_scene::{NodeId, Scene};

use crate::model::actions::Edit;
use crate::model::project::{Project, Result};
use crate::model::rows::Row;

/// The id that each copied node had, and the one that its copy has.
pub type Copies = HashMap<NodeId, NodeId>;

pub trait Host: Sized {
    /// A world shows no links, has an order of its own, and refers to nodes by `Entity`.
    const IS_WORLD: bool;

    fn start(scene: Scene, project: &mut Project) -> Result<Self>;

    /// Every node, read without saving anything.
    fn rows(&mut self, project: &mut Project) -> Vec<Row>;

    /// Lends out the host as a scene, as it would be saved.
    fn read<T>(
        &mut self,
        project: &mut Project,
        read: impl FnOnce(&Scene, &mut Project) -> Result<T>,
    ) -> Result<T>;

    /// Lends out the host as a scene, and makes the host what that then is.
    fn change<T>(
        &mut self,
        project: &mut Project,
        change: impl FnOnce(&mut Scene, &mut Project) -> Result<T>,
    ) -> Result<T>;

    /// A host overrides this to make the edits that it can by its own means.
    fn edit(&mut self, edit: &Edit, project: &mut Project) -> Result {
        self.change(project, |scene, project| scene::edit(scene, edit, project))
    }

    /// Makes the running host what a scene says.
    fn quickload(&mut self, other: Scene, project: &mut Project) -> Result {
        self.change(project, |scene, _| {
            *scene = other;
            Ok(())
        })
    }

    /// Adds a scene's nodes among the roots.
    fn add(&mut self, other: Scene, project: &mut Project) -> Result<Copies> {
        self.change(project, |scene, project| scene::append(scene, None, other, project))
    }
}

//! Applying a patch to a running scene: a reload from what it would save to that, patched.

use crate::base::error::Result;
use crate::diff::Patch;
use crate::edit::reload::{Mode, Update};
use crate::format::SaveOptions;
use crate::hosts::scene::Scene;
use crate::ledger::Templates;

/// # Patches
impl Scene {
    /// Makes a patch's changes, as [`Document::apply_patch`](crate::Document::apply_patch) would to the saved
    /// scene. With [`Patch::inverse`] that gives an editor undo and redo.
    ///
    /// Transient fields survive, and a change to an instance's overrides reaches its members. What
    /// decoding has to say is added to [`warnings`](Self::warnings). However small the patch, the whole
    /// scene is encoded and compared.
    ///
    /// ```
    /// let mut scene = four_scene::Scene::new();
    /// let door = scene.spawn("door");
    /// let before = scene.to_document()?;
    /// scene.rename(door, "gate")?;
    /// let edit = before.diff(&scene.to_document()?);
    ///
    /// scene.apply_patch(&edit.inverse())?;
    /// assert_eq!(scene.name(door), Some("door"));
    /// # Ok::<(), four_scene::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the scene cannot be saved, the patch does not fit it, a type refuses a value, or a prefab
    /// cannot be loaded. Nothing has changed then.
    pub fn apply_patch(&mut self, patch: &Patch) -> Result<()> {
        let options = SaveOptions { registry: self.options.registry.clone(), ..SaveOptions::new() };
        let (old, _) = self.to_document_with(&options)?;
        let mut new = old.clone();
        new.apply_patch(patch)?;
        let templates = Templates::clone(self.graph.ledger.templates());
        let update = Update::prepare(
            &self.graph,
            &self.current_options(),
            Mode::Patch,
            old.graph,
            new.graph,
            templates,
        )?;
        for warning in new
            .warnings
            .into_iter()
            .chain(update.commit(&mut self.graph).warnings().iter().cloned())
        {
            // Undoing and redoing would repeat them without end.
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        Ok(())
    }
}

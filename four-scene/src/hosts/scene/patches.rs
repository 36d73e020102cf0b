//! Patches for a running scene: applying one, and recording edits into one.

use crate::base::error::{DiagnosticKind, Error, Result};
use crate::diff::Patch;
use crate::edit::{self, Unsaved};
use crate::format::Registry;
use crate::hosts::scene::Scene;

/// # Patches
impl Scene {
    /// Makes a patch's changes, as [`Document::apply_patch`](crate::Document::apply_patch) would to the saved
    /// scene. With [`Patch::inverse`] that gives an editor undo and redo.
    ///
    /// Transient fields survive, and a change to an instance's overrides reaches its members. What
    /// decoding has to say is added to [`warnings`](Self::warnings). It costs what the patch touches,
    /// however large the scene is.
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
    /// If the patch does not fit, what it touches cannot be saved, a type refuses a value, or a prefab
    /// cannot be loaded. Nothing has changed then.
    pub fn apply_patch(&mut self, patch: &Patch) -> Result<()> {
        let update = edit::patch(&self.graph, &self.current_options(), patch)?;
        for warning in update.commit(&mut self.graph).warnings {
            // Undoing and redoing would repeat them without end.
            let place = self.patch_warnings.entry(warning.to_string()).or_insert(usize::MAX);
            if self.warnings.get(*place) != Some(&warning) {
                *place = self.warnings.len();
                self.warnings.push(warning);
            }
        }
        Ok(())
    }

    /// Starts to note every edit, for [`finish_recording`](Self::finish_recording). If the scene is
    /// recording already, that goes on, and no edit is lost.
    ///
    /// ```
    /// let mut scene = four_scene::Scene::new();
    /// let door = scene.spawn("door");
    ///
    /// scene.start_recording();
    /// scene.rename(door, "gate")?;
    /// scene.spawn_child(door, "lock")?;
    /// let edit = scene.finish_recording()?;
    ///
    /// scene.apply_patch(&edit.inverse())?;
    /// assert_eq!((scene.name(door), scene.len()), (Some("door"), 1));
    /// # Ok::<(), four_scene::Error>(())
    /// ```
    pub fn start_recording(&mut self) {
        if !self.graph.is_recording() {
            self.graph.start_recording();
        }
    }

    /// Ends a recording, and returns a patch with the effect of the [diff](crate::Document::diff) between
    /// the scene's documents then and now. It costs what the edits touched.
    ///
    /// A component is seen to change when it is borrowed mutably, so an edit through a `Mutex` or
    /// another shared reference is missed.
    ///
    /// # Errors
    ///
    /// If the scene is not recording, or something that was edited cannot be saved. If that is its
    /// present value, the recording goes on, so you can mend the value and finish again. If it is the
    /// value from before the edit, no patch could undo it, and the recording ends.
    pub fn finish_recording(&mut self) -> Result<Patch> {
        if !self.graph.is_recording() {
            let message = "the scene is not recording; call `start_recording` first";
            return Err(Error::new(DiagnosticKind::InvalidArgument, message));
        }
        let registry = Registry::given_or_linked(&self.options.registry)?;
        let result = match edit::recorded(&mut self.graph, &registry) {
            Err(Unsaved::Present(error)) => return Err(error),
            Err(Unsaved::Start(error)) => Err(error),
            Ok(patch) => Ok(patch),
        };
        self.graph.stop_recording();
        result
    }
}

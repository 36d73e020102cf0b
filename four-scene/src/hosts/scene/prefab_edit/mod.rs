//! Applying an override to its prefab: one edit of a file and of the scene that uses it.

mod transfer;

use std::sync::Arc;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::Scene;
use crate::base::error::{DiagnosticKind, Result};
use crate::base::id::NodeId;
use crate::diff::Patch;
use crate::edit::authoring::{Selection, dissolve, pin_users};
use crate::edit::reload::{Mode, Update};
use crate::edit::{OverridePart, revert};
use crate::format::Loaded;
use crate::graph::Graph;
use crate::io::PrefabFile;
use crate::ledger::Templates;
use transfer::Transfer;

/// What [`Scene::apply_override`] did to a prefab and to the scene. Keep it to undo and redo that.
#[derive(Clone)]
pub struct PrefabEdit {
    source: SmolStr,
    /// The prefab before and after.
    contents: [Arc<[u8]>; 2],
    patch: Patch,
    /// Whether the patch fits the scene before the prefab changes, or only afterwards.
    is_patch_first: bool,
}

impl PrefabEdit {
    /// The prefab that it changes, as the instance's link names it.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The edit that undoes this one.
    #[must_use]
    pub fn inverse(&self) -> Self {
        let [before, after] = self.contents.clone();
        let (source, patch) = (self.source.clone(), self.patch.inverse());
        Self { source, contents: [after, before], patch, is_patch_first: !self.is_patch_first }
    }
}

impl std::fmt::Debug for PrefabEdit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PrefabEdit").field("source", &self.source).finish_non_exhaustive()
    }
}

/// # Editing prefabs
impl Scene {
    /// Saves an override into the instance's prefab, where every instance gets it, and takes it off this one.
    /// The arguments are those of [`revert`](Self::revert).
    ///
    /// The other edits of those instances are [pinned](Self::pin), and so stay. A patch changes no file, so
    /// undo this with the result, and not with a recording. Transient fields stay, unless the part is one
    /// of the hierarchy.
    ///
    /// ```
    /// # use four_scene::{LoadOptions, OverridePart, Scene};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut street = Scene::new();
    /// # street.set_load_options(LoadOptions::new().folder(folder.path()));
    /// # let (bulb, right) = (street.spawn("bulb"), street.spawn("right"));
    /// # let left = street.make_prefab(&[bulb], "left.scene.json")?;
    /// # street.instantiate(right, "left.scene.json")?;
    /// let [ours, other] = ["left/bulb", "right/bulb"].map(|path| street.find(path).unwrap());
    /// street.set_visible(ours, false)?;
    ///
    /// let edit = street.apply_override(left, ours, &OverridePart::key("visible"))?;
    /// assert_eq!(street.is_visible(other), Some(false));
    /// street.apply_prefab_edit(&edit.inverse())?;
    /// assert_eq!([ours, other].map(|id| street.is_visible(id)), [Some(false), Some(true)]);
    /// # Ok::<(), four_scene::BoxError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such override, it refers to a node outside the instance, the prefab cannot be written
    /// or has changed since it was read, or an instance would no longer load. Nothing has changed then.
    pub fn apply_override(
        &mut self,
        instance: NodeId,
        node: NodeId,
        part: &OverridePart,
    ) -> Result<PrefabEdit> {
        let (home, options) = (self.graph.ledger.home.clone(), self.current_options());
        let transfer = Transfer::of(self, instance, node, part)?;
        let source = SmolStr::new(self.prefab_source(instance).unwrap_or_default());
        let file = PrefabFile::new(&source, &home, &options);
        let before =
            file.read()?.ok_or_else(|| file.refusal(DiagnosticKind::MissingPrefab, "is gone"))?;
        let (Loaded { graph, .. }, its_options) = file.open(&before)?;
        let mut prefab = Self { graph, options: its_options, ..Self::default() };
        let added = transfer.make(&mut prefab, &file)?;
        let after = file.encode(&prefab.graph, Some(&before))?;

        let contents = [before, after].map(Arc::from);
        let take_off = |scene: &mut Self| scene.take_off(instance, node, part, &added);
        // A list of children is no override any more once the prefab agrees, and so could not be restored.
        let is_patch_first = *part == OverridePart::Children;
        let patch = match is_patch_first {
            true => {
                let patch = self.quietly(take_off)?;
                self.with_prefab(&source, &contents, |_| Ok(()))
                    .or_else(|error| self.apply_patch(&patch.inverse()).and(Err(error)))?;
                patch
            }
            false => self.with_prefab(&source, &contents, take_off)?,
        };
        Ok(PrefabEdit { source, contents, patch, is_patch_first })
    }

    /// Removes an override, and the `added` nodes that have gone into the prefab with it.
    fn take_off(
        &mut self,
        instance: NodeId,
        node: NodeId,
        part: &OverridePart,
        added: &[NodeId],
    ) -> Result<Patch> {
        let (overridden, slot) = (self.own_document()?, self.graph.existing(instance)?);
        let reverting = revert(&self.graph, slot, node, part, self.loading())?;
        self.commit(match part {
            OverridePart::Field { .. } | OverridePart::Component(_) => {
                reverting.without_components()
            }
            _ => reverting,
        });
        if !added.is_empty() {
            let (waiting, scope) = (self.own_document()?, self.graph.ledger.scope(instance));
            let (mut dissolved, added) = (waiting.clone(), Selection::of(&self.graph, added)?);
            dissolve(&mut dissolved.graph, &added, &|it| scope.spell(it))?;
            self.apply_patch(&waiting.diff(&dissolved))?;
        }
        Ok(overridden.diff(&self.own_document()?))
    }

    /// Makes an edit again, or with [`PrefabEdit::inverse`] undoes it.
    ///
    /// # Errors
    ///
    /// If the prefab or the override is not as the edit expects. Nothing has changed then.
    pub fn apply_prefab_edit(&mut self, edit: &PrefabEdit) -> Result<()> {
        let PrefabEdit { source, contents, patch, is_patch_first } = edit;
        if !is_patch_first {
            return self.with_prefab(source, contents, |scene| scene.apply_patch(patch));
        }
        self.quietly(|scene| scene.apply_patch(patch))?;
        self.with_prefab(source, contents, |_| Ok(()))
            .or_else(|error| self.apply_patch(&patch.inverse()).and(Err(error)))
    }

    /// Replaces a prefab's content, brings that in, and goes on with `then`. A failure takes all that back.
    fn with_prefab<T>(
        &mut self,
        source: &str,
        [before, after]: &[Arc<[u8]>; 2],
        then: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (home, options) = (self.graph.ledger.home.clone(), self.current_options());
        let (file, pins) =
            (PrefabFile::new(source, &home, &options), pin_users(&self.graph, source)?);
        file.write(Some(before), after)?;
        self.commit(pins);
        self.reload_prefabs().and_then(|()| self.quietly(then)).or_else(|error| {
            file.write(Some(after), before).and_then(|()| self.reload_prefabs()).and(Err(error))
        })
    }

    /// Between an edit's two steps the override and the prefab do not fit, which is worth no warning.
    fn quietly<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let warnings = self.warnings.len();
        step(self).inspect(|_| self.warnings.truncate(warnings))
    }

    /// The report would only repeat what the prefabs said when they were first read.
    fn reload_prefabs(&mut self) -> Result<()> {
        let (options, mode) = (
            self.current_options().strict(false),
            Mode::Reload { were_missing: &HashSet::default() },
        );
        let [old, new] = [(); 2].map(|()| Graph::default());
        Update::prepare(&self.graph, &options, mode, old, new, Templates::default())?
            .commit(&mut self.graph);
        Ok(())
    }
}

//! Listing, pinning and reverting overrides.

use super::Scene;
use crate::base::error::Result;
use crate::base::id::NodeId;
use crate::edit::{self, Override, OverridePart};

/// # Overrides
///
/// Whatever differs from the prefab is an override. One that has been loaded from a file, or pinned,
/// stays an override even while it equals the prefab, until it is reverted.
impl Scene {
    /// How a loaded instance differs from its prefab.
    ///
    /// ```
    /// # use four_scene::{LoadOptions, OverridePart, Scene};
    /// # let mut lamp = Scene::new();
    /// # lamp.spawn("bulb");
    /// # let file = lamp.to_bytes()?;
    /// # let mut scene = Scene::new();
    /// # scene.set_load_options(LoadOptions::new().resolver(move |_: &str| Ok(file.clone())));
    /// # let corner = scene.spawn("corner");
    /// scene.instantiate(corner, "lamp.scene.bin")?;
    /// let bulb = scene.find("corner/bulb").unwrap();
    /// scene.set_visible(bulb, false)?;
    ///
    /// let hidden = scene.overrides(corner)?.remove(0);
    /// assert_eq!((hidden.node(), hidden.part()), (bulb, &OverridePart::key("visible")));
    /// scene.revert(corner, bulb, hidden.part())?;
    /// assert_eq!(scene.is_visible(bulb), Some(true));
    /// # Ok::<(), four_scene::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the node is not a loaded instance, or a member's component cannot be saved.
    pub fn overrides(&self, instance: NodeId) -> Result<Vec<Override>> {
        edit::list_overrides(&self.graph, self.graph.existing(instance)?)
    }

    /// Makes a member's node key, field or whole component an override as it is now, so that later
    /// edits of the prefab do not reach it.
    ///
    /// # Errors
    ///
    /// If the node is not a member, or has no such part.
    pub fn pin(&mut self, member: NodeId, part: &OverridePart) -> Result<()> {
        edit::pin(&self.graph, self.graph.existing(member)?, part).map(|it| self.commit(it))
    }

    /// Removes one of an instance's overrides, so that the part follows the prefab again. It does
    /// nothing if that part is not overridden. A field takes the overrides within it along, and one
    /// that lies within a wider override leaves the rest of that.
    ///
    /// A component that is reverted, even in one field, starts its transient fields afresh. Reverting
    /// [`OverridePart::Node`] or [`OverridePart::Children`] does so for all of the instance's members.
    ///
    /// # Errors
    ///
    /// If `instance` is not a loaded instance, there is no such component or field, what results is
    /// refused by a validator, or a member that is to come back has left the instance and still exists.
    /// Nothing has changed then.
    pub fn revert(&mut self, instance: NodeId, node: NodeId, part: &OverridePart) -> Result<()> {
        let slot = self.graph.existing(instance)?;
        edit::revert(&self.graph, slot, node, part, self.loading()).map(|it| self.commit(it))
    }
}

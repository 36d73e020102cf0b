//! Which entities belong to a world's scene.

use crate::codec::component::{ComponentInfo, SceneComponent};

/// Which entities of a world are its scene: those that a save takes, and a replacement replaces.
///
/// A [`Transient`] entity and its descendants are never among them.
#[derive(Clone, Copy, Debug)]
pub struct Selection {
    pub(super) marker: Option<&'static ComponentInfo>,
}

impl Selection {
    /// Every entity.
    pub fn all() -> Self {
        Self { marker: None }
    }

    /// The entities that have an `M`, and their descendants. The marker is saved like any component,
    /// so the entities still have it after a load.
    pub fn marked<M: SceneComponent>() -> Self {
        Self { marker: Some(M::__info()) }
    }
}

/// Marks an entity and its descendants as run-time only: a camera, a menu, a spark. They are in no
/// [`Selection`], so they are not saved, and a quickload does not despawn them for that.
///
/// An entity that was saved before it got the mark loses it when that save is quickloaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Transient;

//! This crate's types as Bevy components, and Bevy's `Disabled` as one of this crate's.

use std::sync::Arc;

use bevy_ecs::component::{Component, ComponentCloneBehavior, Mutable, StorageType};
use bevy_ecs::entity_disabling;
use bevy_ecs::resource::Resource;

use super::Transient;
use crate::engine::{Collider, KinematicController, Motion, PoseTarget, RigidBody};
use crate::hosts::world::identity::Identity;
use crate::hosts::world::memory::Memory;
use crate::{BoxError, Context, NodeId, SceneComponent, Via};

macro_rules! components {
    ($($ty:ty),* => $cloning:expr) => {$(
        impl Component for $ty {
            const STORAGE_TYPE: StorageType = StorageType::Table;
            type Mutability = Mutable;

            fn clone_behavior() -> ComponentCloneBehavior {
                $cloning
            }
        }
    )*};
}

components!(Collider, KinematicController, Motion, PoseTarget, RigidBody => ComponentCloneBehavior::clone::<Self>());
components!(Identity, Transient => ComponentCloneBehavior::clone::<Self>());
// A clone gets an id of its own when it is saved.
components!(NodeId => ComponentCloneBehavior::Ignore);

#[derive(Resource)]
pub(super) struct Remembered(pub Arc<Memory>);

/// The entity is hidden from Bevy's queries.
#[derive(SceneComponent)]
#[scene(name = "four:disabled")]
struct Disabled;

impl Via<entity_disabling::Disabled> for Disabled {
    fn save(_: &entity_disabling::Disabled, _: &Context) -> Result<Self, BoxError> {
        Ok(Self)
    }

    fn load(self, _: &Context) -> Result<entity_disabling::Disabled, BoxError> {
        Ok(entity_disabling::Disabled)
    }
}

crate::stand_in!(entity_disabling::Disabled, via = Disabled);

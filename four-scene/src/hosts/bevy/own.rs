//! This crate's types as Bevy components, and Bevy's `Disabled` as one of this crate's.

use std::sync::Arc;

use bevy_ecs::entity_disabling;
use bevy_ecs::resource::Resource;

use super::Transient;

use crate::hosts::world::identity::Identity;
use crate::hosts::world::memory::Memory;
use crate::{BoxError, Context, NodeId, SceneComponent, Via};

/// Makes types components, which the clone of an entity gets if they are `cloned`.
macro_rules! components {
    ($($ty:ty),*; cloned = $is_cloned:literal) => {$(
        impl bevy_ecs::component::Component for $ty {
            const STORAGE_TYPE: bevy_ecs::component::StorageType = bevy_ecs::component::StorageType::Table;
            type Mutability = bevy_ecs::component::Mutable;

            fn clone_behavior() -> bevy_ecs::component::ComponentCloneBehavior {
                use bevy_ecs::component::ComponentCloneBehavior as Behavior;
                if $is_cloned { Behavior::clone::<Self>() } else { Behavior::Ignore }
            }
        }
    )*};
}

pub(crate) use components;

components!(Identity, Transient; cloned = true);
// A clone gets an id of its own when it is saved.
components!(NodeId; cloned = false);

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

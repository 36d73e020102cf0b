//! This crate's types as Bevy components, and Bevy's `Disabled` as one of this crate's.

use std::sync::{Arc, Mutex};

use bevy_ecs::entity_disabling;
use bevy_ecs::resource::Resource;
use bevy_transform::components::Transform as BevyTransform;

use super::handle::AssetTypes;
use crate::world::{Kept, Memory, Transient};
use crate::{AssetCatalog, BoxError, Context, NodeId, SceneComponent, Transform, Via};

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

components!(Kept, Transient; cloned = true);
// A clone gets an id of its own when it is saved.
components!(NodeId; cloned = false);

#[derive(Resource)]
pub(super) struct Remembered {
    pub memory: Memory,
    /// Finding them takes longer than a small spawn.
    pub asset_types: Mutex<Arc<AssetTypes>>,
}

/// The keys of the assets that have no path.
#[derive(Resource, Default)]
pub(super) struct Catalog(pub AssetCatalog);

pub(super) fn to_bevy(Transform { position, rotation, scale }: Transform) -> BevyTransform {
    let rotation = glam_0_33::Quat::from_array(rotation);
    BevyTransform { translation: position.into(), rotation, scale: scale.into() }
}

pub(super) fn from_bevy(
    &BevyTransform { translation, rotation, scale }: &BevyTransform,
) -> Transform {
    Transform { position: translation.into(), rotation: rotation.to_array(), scale: scale.into() }
}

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

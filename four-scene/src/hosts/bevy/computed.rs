//! Which types and entities Bevy makes by itself. Most types are in crates that this one does not depend on, so they are
//! known by name. bevy_ecs only has names with its `debug` feature, which this crate turns on.

use bevy_ecs::archetype::Archetype;
use bevy_ecs::component::{ComponentId, ComponentInfo};
use bevy_ecs::observer::Observer;
use bevy_ecs::relationship::RelationshipAccessor;
use bevy_ecs::resource::IsResource;
use bevy_ecs::system::SystemIdMarker;
use bevy_ecs::world::World;

use crate::world::Transient;

/// What follows `bevy_` in the names of Bevy's own crates. Plugins by others share that prefix.
const CRATES: &str = "\
    a11y animation anti_alias app asset audio camera camera_controller clipboard color core_pipeline \
    dev_tools diagnostic ecs extract feathers gilrs gizmos gizmos_render gltf image input input_focus \
    light log material mesh pbr picking post_process remote render scene settings shader solari sprite \
    sprite_render state text time transform ui ui_render ui_widgets window winit world_serialization";

/// The components that Bevy's systems and hooks work out from others. An alias does not show in a
/// type's name: `RenderEntity` is `SubEntity`, and `SyncToRenderWorld` is `SyncToSubWorld`.
const COMPONENTS: &str = "\
    Aabb AudioSink CalculatedClip Cascades CascadesFrusta CascadesVisibleEntities Clusters \
    ComputedNode ComputedStackIndex ComputedTextBlock ComputedUiRenderTargetInfo \
    ComputedUiTargetCamera ContentSize CubemapFrusta CubemapVisibleEntities \
    EditableTextContentSizeState EditableTextGeneration Frustum GlobalTransform ImageNodeSize \
    Inherited InheritedVisibility ObservedBy PickingInteraction PlaybackDespawnMarker \
    PlaybackRemoveMarker PreviousGlobalTransform PreviousViewData SpatialAudioSink \
    SpriteMaterialCount SubEntity SyncToSubWorld TextLayoutInfo TextNodeFlags TransformTreeChanged \
    UiGlobalTransform ViewVisibility VisibilityClass VisibleEntities VisibleMeshEntities";

/// The components of the entities that Bevy spawns for the hardware that it finds. A gamepad that is
/// unplugged keeps its entity and its settings.
const DEVICES: &str = "GamepadSettings Monitor PointerId Window";

/// The type's own name, without its path or its arguments, if it is one of Bevy's.
fn name_in_bevy(full_name: &str) -> Option<&str> {
    let path = full_name.split('<').next()?;
    let (krate, _) = path.strip_prefix("bevy_")?.split_once("::")?;
    path.rsplit("::").next().filter(|_| CRATES.split(' ').any(|own| own == krate))
}

fn is_listed(list: &str, full_name: &str) -> bool {
    name_in_bevy(full_name).is_some_and(|name| list.split(' ').any(|listed| listed == name))
}

pub(super) fn is_computed(info: &ComponentInfo) -> bool {
    matches!(info.relationship_accessor(), Some(RelationshipAccessor::RelationshipTarget { .. }))
        || is_listed(COMPONENTS, &info.name())
}

/// What the entities of an archetype are to a scene.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    Node,
    Transient,
    /// It counts as transient, so that a quickload does not close the window.
    Device,
    /// That of a resource, an observer or a system. Nothing saved can refer to it.
    Machinery,
}

/// By the archetype's index.
pub(super) fn standings(world: &World) -> Vec<Standing> {
    let machinery = [
        world.component_id::<IsResource>(),
        world.component_id::<Observer>(),
        world.component_id::<SystemIdMarker>(),
    ];
    let devices =
        world.components().iter_registered().filter(|(_, it)| is_listed(DEVICES, &it.name()));
    let devices = Vec::from_iter(devices.map(|(id, _)| Some(id)));
    let marks: [(&[Option<ComponentId>], _); 3] = [
        (&machinery, Standing::Machinery),
        (&devices, Standing::Device),
        (&[world.component_id::<Transient>()], Standing::Transient),
    ];
    let standing = |archetype: &Archetype| {
        let mark =
            marks.iter().find(|(ids, _)| ids.iter().flatten().any(|&id| archetype.contains(id)));
        mark.map_or(Standing::Node, |&(_, standing)| standing)
    };
    world.archetypes().iter().map(standing).collect()
}

/// An app has hundreds of these, and its plugins insert them again on every run.
pub(super) fn is_bevys_resource(info: &ComponentInfo) -> bool {
    name_in_bevy(&info.name()).is_some()
}

//! Which components Bevy makes by itself, and where. Most are in crates that this one does not depend
//! on, so they are known by name. bevy_ecs only has names with its `debug` feature, which this crate turns on.

use std::sync::Arc;

use bevy_camera::visibility::Visibility;
use bevy_ecs::archetype::Archetype;
use bevy_ecs::component::{ComponentId, ComponentInfo};
use bevy_ecs::prelude::*;
use bevy_ecs::reflect::ReflectComponent;
use bevy_math::Vec2;
use bevy_reflect::{GetPath, Reflect};
use foldhash::HashMap;

use super::reflect::{Reflection, Types};
use super::relationships::List;
use super::required::{Implied, is_implied, is_required};
use super::{standing, visibility};

/// What follows `bevy_` in the names of Bevy's own crates. Plugins by others share that prefix.
const CRATES: &str = "\
    a11y animation anti_alias app asset audio camera camera_controller clipboard color core_pipeline \
    curve dev_tools diagnostic ecs extract feathers gilrs gizmos gizmos_render gltf image input \
    input_focus light log material math mesh pbr picking post_process remote render scene settings \
    shader shape solari sprite sprite_render state text time transform ui ui_render ui_widgets window \
    winit world_serialization";

/// The components that only Bevy's systems and hooks give a value. An alias does not show in a type's
/// name: `RenderEntity` is `SubEntity`, and `SyncToRenderWorld` is `SyncToSubWorld`.
const ALWAYS: &str = "\
    AudioSink CalculatedClip Cascades CascadesFrusta CascadesVisibleEntities Clusters ComputedNode \
    ComputedStackIndex ComputedTextBlock ComputedUiRenderTargetInfo ComputedUiTargetCamera \
    CubemapFrusta CubemapVisibleEntities EditableTextContentSizeState EditableTextGeneration \
    ImageNodeSize ImageNodeTextureAtlasLayout Inherited InheritedVisibility Mesh2dWireframe \
    Mesh3dWireframe ObservedBy PickingInteraction PlaybackDespawnMarker PlaybackRemoveMarker \
    PreviousGlobalTransform PreviousViewData SpatialAudioSink SpriteMaterialCount SubEntity \
    SyncToSubWorld TextLayoutInfo TextNodeFlags TransformTreeChanged UiGlobalTransform ViewVisibility \
    VisibilityClass VisibleEntities VisibleMeshEntities WorldInstance";

/// The components that a game can set too. Bevy computes each on an entity that has one of the second
/// list, and none of the third.
const CONDITIONAL: &[[&str; 3]] = &[
    [
        "Aabb",
        "ClusteredDecal LightProbe Mesh2d Mesh3d Sprite Text2d",
        "NoAutoAabb NoFrustumCulling",
    ],
    ["AccessibilityNode", "AccessibleLabel DeprecatedButton ImageNode Label", ""],
    ["ContentSize", "EditableText ImageNode Text ViewportNode", ""],
    ["Frustum", "Projection SpotLight", ""],
    ["GlobalTransform", "Transform", ""],
    ["InlineBox", "InlineImage", ""],
    ["Mesh2d", "Sprite", ""],
    ["MeshMaterial2d", "Sprite", ""],
    ["Sphere", "PointLight SpotLight", ""],
];

/// The type's own name, without its path or its arguments, if it is one of Bevy's.
pub(super) fn name_in_bevy(full_name: &str) -> Option<&str> {
    let path = full_name.split('<').next()?;
    let (krate, _) = path.strip_prefix("bevy_")?.split_once("::")?;
    path.rsplit("::").next().filter(|_| CRATES.split(' ').any(|own| own == krate))
}

pub(super) fn is_listed(list: &str, full_name: &str) -> bool {
    name_in_bevy(full_name).is_some_and(|name| list.split(' ').any(|listed| listed == name))
}

fn is_always_computed(full_name: &str) -> bool {
    let propagated = full_name.strip_suffix('>').and_then(|it| it.split_once('<'));
    is_listed(ALWAYS, full_name)
        || propagated
            .is_some_and(|(outer, inner)| is_listed("Propagate", outer) && is_listed(ALWAYS, inner))
}

/// Whether reflection is no codec for a component. It shows nothing of what a render graph or a
/// content size holds, and no file may make a device or a part of the ECS itself.
pub(super) fn is_never_saved(full_name: &str) -> bool {
    is_always_computed(full_name)
        || is_listed("CameraRenderGraph ContentSize Gamepad", full_name)
        || is_listed(standing::DEVICES, full_name)
        || full_name.starts_with("bevy_ecs::")
}

/// An app has hundreds of Bevy's own, and its plugins insert them again on every run.
pub(super) fn is_unsaved_resource(world: &World, info: &ComponentInfo) -> bool {
    let choices = world.get_resource::<Reflection>().map(Reflection::choices);
    let is_chosen =
        choices.zip(info.type_id()).is_some_and(|(it, id)| it.resources.contains_key(&id));
    !is_chosen
        && (name_in_bevy(&info.name()).is_some()
            || choices.is_some_and(|it| it.skips(&info.name(), true)))
}

/// Which of the holders of a component would get it back from Bevy.
#[derive(Clone, Copy)]
pub(super) enum Computed {
    All,
    None,
    Where(fn(&World, Entity, &ComponentInfo) -> bool),
}

pub(super) struct Rules<'w> {
    world: &'w World,
    types: Option<Arc<Types>>,
    /// For each type, what holds unless an entity's other components decide otherwise.
    known: HashMap<ComponentId, (Computed, Option<&'static [&'static str; 3]>)>,
}

impl<'w> Rules<'w> {
    pub fn new(world: &'w World) -> Self {
        Self { world, types: Reflection::types_of(world).ok().flatten(), known: HashMap::default() }
    }

    pub fn of(&mut self, id: ComponentId, info: &ComponentInfo, archetype: &Archetype) -> Computed {
        let (world, types) = (self.world, self.types.as_deref());
        let (otherwise, condition) = *self.known.entry(id).or_insert_with(|| {
            let condition = CONDITIONAL.iter().find(|[name, ..]| is_listed(name, &info.name()));
            (by_type(world, types, info), condition)
        });
        let others =
            || archetype.iter_components().filter_map(|id| world.components().get_info(id));
        let has = |list| others().any(|other| is_listed(list, &other.name()));
        let has_implied =
            || world.component_id::<Implied>().is_some_and(|it| archetype.contains(it));
        match (condition, otherwise) {
            (Some([_, causes, bars]), _) if has(causes) && !has(bars) => Computed::All,
            // A widget's own components bring the description that its systems then keep up.
            (Some(["AccessibilityNode", ..]), _) if is_required(world, archetype, id) => {
                Computed::All
            }
            (_, Computed::None) if has_implied() => Computed::Where(is_implied),
            _ => otherwise,
        }
    }
}

/// The components of one entity that it would get back from Bevy.
pub(super) fn on_entity(world: &World, entity: Entity) -> Vec<ComponentId> {
    let (mut rules, holder) = (Rules::new(world), world.entity(entity));
    let infos = world.inspect_entity(entity).into_iter().flatten();
    let computed = infos.filter(|&(id, info)| match rules.of(id, info, holder.archetype()) {
        Computed::All => true,
        Computed::None => false,
        Computed::Where(is_computed) => is_computed(world, entity, info),
    });
    computed.map(|(id, _)| id).collect()
}

fn by_type(world: &World, types: Option<&Types>, info: &ComponentInfo) -> Computed {
    let (name, reflection) = (info.name(), world.get_resource::<Reflection>());
    if is_always_computed(&name)
        || reflection.is_some_and(|it| it.choices().skips(&name, false))
        || List::of(info).is_some_and(|list| list.is_rebuilt(world, types))
    {
        return Computed::All;
    }
    match name_in_bevy(&name) {
        Some("CameraRenderGraph") => Computed::Where(is_usual_graph),
        Some("ContentSize") => Computed::Where(has_no_measure),
        // That is the node's `visible`.
        _ if info.type_id() == Some(std::any::TypeId::of::<Visibility>()) => {
            Computed::Where(|world, entity, info| {
                visibility::is_hidden(world, entity) || is_implied(world, entity, info)
            })
        }
        _ => Computed::None,
    }
}

fn reflect<'w>(world: &'w World, entity: Entity, info: &ComponentInfo) -> Option<&'w dyn Reflect> {
    let types = world.get_resource::<AppTypeRegistry>()?.read();
    types.get_type_data::<ReflectComponent>(info.type_id()?)?.reflect(world.entity(entity))
}

fn find<'w>(world: &'w World, entity: Entity, name: &str) -> Option<&'w ComponentInfo> {
    let mut infos = world.inspect_entity(entity).ok()?.map(|(_, info)| info);
    infos.find(|info| is_listed(name, &info.name()))
}

/// Whether it is the one that the entity's `Camera2d` or `Camera3d` brings. Only `Debug` shows that.
fn is_usual_graph(world: &World, entity: Entity, info: &ComponentInfo) -> bool {
    let graph = reflect(world, entity, info).map(|graph| format!("{graph:?}"));
    [("Camera2d", "Core2d"), ("Camera3d", "Core3d")].into_iter().any(|(camera, usual)| {
        find(world, entity, camera).is_some() && graph.as_ref().is_none_or(|it| it.contains(usual))
    })
}

/// Every UI node has a `ContentSize`, and the layout takes its measure away. So one that the game has
/// set only shows in a node that has content beyond its padding, and no children.
fn has_no_measure(world: &World, entity: Entity, _: &ComponentInfo) -> bool {
    let node = find(world, entity, "ComputedNode").and_then(|info| reflect(world, entity, info));
    let Some(node) = node.filter(|_| world.get::<Children>(entity).is_none()) else { return true };
    let part = |path| node.path::<Vec2>(path).copied().unwrap_or_default();
    let insets = ["padding.min_inset", "padding.max_inset", "border.min_inset", "border.max_inset"];
    // The layout rounds each of them to whole pixels.
    part("content_size").cmple(insets.map(part).into_iter().sum::<Vec2>() + 1.0).all()
}

//! The types of Bevy's larger crates, which the adapter knows only by name.

use std::alloc::Layout;

use bevy_ecs::component::{ComponentCloneBehavior, ComponentDescriptor, StorageType};
use bevy_ecs::ptr::OwningPtr;

use crate::adapter::*;
use crate::shared::support::*;

/// An entity with an empty component of this name, which spares the tests building a renderer.
#[allow(unsafe_code)]
fn spawn_with(world: &mut World, type_name: &'static str) -> Entity {
    let entity = spawn(world, "holder", ());
    // SAFETY: The component is described as `()`, and is given that.
    unsafe {
        let id = world.register_component_with_descriptor(ComponentDescriptor::new_with_layout(
            type_name,
            StorageType::Table,
            Layout::new::<()>(),
            None,
            true,
            false,
            ComponentCloneBehavior::Ignore,
            None,
        ));
        OwningPtr::make((), |value| _ = world.entity_mut(entity).insert_by_id(id, value));
    }
    entity
}

#[test]
fn only_what_bevy_itself_computes_comes_marked() {
    for (type_name, is_marked) in [
        ("bevy_camera::visibility::ViewVisibility", true),
        ("bevy_camera::primitives::Aabb", false),
        ("bevy_extract::sync_world::SubEntity<bevy_render::RenderApp>", true),
        ("bevy_extract::sync_world::SyncToSubWorld<bevy_render::RenderApp>", true),
        ("bevy_light::cluster::Clusters", true),
        ("bevy_pbr::prepass::PreviousGlobalTransform", true),
        ("bevy_ui::stack::ComputedStackIndex", true),
        ("bevy_camera::visibility::Visibility", false),
        ("bevy_rapier3d::geometry::Aabb", false),
        ("game::Cached<bevy_camera::primitives::Aabb>", false),
    ] {
        let mut world = World::new();
        spawn_with(&mut world, type_name);
        let refusal = scenes::to_scene(&mut world).err();
        let names_it = refusal.map(|error| error.to_string().contains(type_name));
        assert_eq!(names_it, (!is_marked).then_some(true), "{type_name}");
    }
}

#[test]
fn a_window_and_an_unplugged_gamepad_are_neither_saved_nor_replaced() {
    let mut world = World::new();
    let window = spawn_with(&mut world, "bevy_window::window::Window");
    let gamepad = spawn_with(&mut world, "bevy_input::gamepad::GamepadSettings");
    let saved = text(&mut world);
    assert_eq!(saved, text(&mut World::new()));
    quickload(&mut world, &saved);
    assert!(is_alive(&world, window) && is_alive(&world, gamepad));
}

#[test]
fn a_component_on_a_gamepad_is_reported() {
    let mut world = World::new();
    let gamepad = spawn_with(&mut world, "bevy_input::gamepad::GamepadSettings");
    insert(&mut world, gamepad, Health { current: 1 });
    let scene = scenes::to_scene(&mut world).unwrap();
    assert!(scene.warnings()[0].message().contains("Health` is left out"));
}

//! Saying which type a `TypeId` in a hecs world is, for the message that it has no codec.

use std::any::TypeId;

use hecs_0_11::{DynamicBundle, EntityBuilder, TypeInfo, World};

pub(super) fn describe(world: &mut World, id: TypeId) -> Option<String> {
    let info = type_info(world, id)?;
    Some(match name_in(&format!("{info:?}")) {
        Some(name) => format!("`{name}`"),
        None => {
            let size = info.layout().size();
            format!("a type of {size} bytes, which hecs can name only in a debug build")
        }
    })
}

/// Only a bundle lists its types, so an entity is taken out and spawned again under its own handle.
/// It is the last of its archetype, which leaves the order of queries as it was.
fn type_info(world: &mut World, id: TypeId) -> Option<TypeInfo> {
    let archetype = world.archetypes().find(|it| it.has_dynamic(id) && !it.is_empty())?;
    let last = *archetype.ids().last()?;
    let holder = world.iter().map(|it| it.entity()).find(|entity| entity.id() == last)?;
    let mut builder = EntityBuilder::new();
    let components = builder.add_bundle(world.take(holder).ok()?).build();
    let info = components.type_info().into_iter().find(|info| info.id() == id);
    world.spawn_at(holder, components);
    info
}

/// hecs has no accessor for the name, and does not promise that `Debug` shows it. Without it the
/// message gives the size, and nothing else changes.
fn name_in(debug: &str) -> Option<&str> {
    Some(debug.split_once("type_name: \"")?.1.rsplit_once('"')?.0)
}

//! The lines to paste for a type that no codec claims.

use bevy_ecs::prelude::*;
use bevy_ecs::reflect::ReflectComponent;

use super::computed::name_in_bevy;
use super::reflect::Reflection;
use crate::world::HeldType;

pub(super) fn for_unclaimed(
    world: &World,
    held: HeldType<'_>,
    is_resource: bool,
) -> Option<String> {
    let (id, name) = held.id.zip(held.name)?;
    let krate = name.split("::").next()?;
    let registry = world.get_resource::<AppTypeRegistry>().map(|it| it.read());
    let registration = registry.as_ref().and_then(|it| it.get(id));
    let types = Reflection::types_of(world).ok()?;
    let obstacle = types.as_ref().and_then(|it| it.obstacles.get(&id));
    let plugin = match types {
        Some(_) => "",
        None => " and `app.add_plugins(FourScenePlugin::default());`",
    };
    let to_save = match (obstacle, registration, name_in_bevy(name)) {
        (Some(obstacle), ..) => obstacle.clone(),
        (.., Some("ContentSize")) => {
            "Bevy does not show a size that is set this way; give the `Node` a width and a height"
                .into()
        }
        (.., Some("CameraRenderGraph")) => "a custom graph needs a `stand_in!`".into(),
        (_, Some(_), _) if is_resource => {
            format!("to save it, add `app.save_resource::<{name}>();`")
        }
        (_, Some(it), _) if it.contains::<ReflectComponent>() && types.is_none() => {
            "to save it, add `app.add_plugins(FourScenePlugin::default());`".into()
        }
        (_, Some(_), _) => format!(
            "to save it, add `app.register_type_data::<{name}, ReflectComponent>();`{plugin}"
        ),
        (.., Some(_)) => "Bevy does not reflect it; to save it, give it a `stand_in!`".into(),
        _ if is_resource => "derive `SceneComponent` on it, or give it a `stand_in!`".into(),
        _ => format!(
            "derive `SceneComponent` on it, or give it a `stand_in!`; or add \
             `#[derive(Reflect)] #[reflect(Component)]` and `app.register_type::<{name}>();`{plugin}"
        ),
    };
    let to_skip = match is_resource {
        true => format!("for all of a plugin's, `app.skip_resources_of(\"{krate}\");`"),
        false => format!("if it is private, `app.skip_components_of(\"{name}\");`"),
    };
    Some(format!("{to_save}. To leave it out, add `four_scene::transient!({name});`, or {to_skip}"))
}

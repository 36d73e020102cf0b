//! Saves the marked part of a Bevy app, plays on, and quickloads it.
//!
//! `cargo run --example bevy_world --features bevy`

use std::path::PathBuf;

use bevy_app::{App, TaskPoolPlugin, Update};
use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use four_scene::bevy_0_20::{self as scenes, Selection};
use four_scene::{SaveOptions, Scene, SceneComponent};

#[derive(Component, SceneComponent)]
struct Saved;

#[derive(Component, SceneComponent)]
struct Chase {
    target: Entity,
}

#[derive(Resource, SceneComponent)]
struct Steps(u32);

#[derive(Resource)]
struct SavePath(PathBuf);

four_scene::transient!(SavePath);

fn chase(
    chasers: Query<(Entity, &Chase)>,
    mut places: Query<&mut Transform>,
    mut steps: ResMut<Steps>,
) -> Result {
    for (chaser, Chase { target }) in &chasers {
        let [mut own, goal] = places.get_many_mut([chaser, *target])?;
        own.translation = own.translation.move_towards(goal.translation, 1.0);
    }
    steps.0 += 1;
    Ok(())
}

fn quicksave(world: &mut World) -> Result {
    let path = world.resource::<SavePath>().0.clone();
    scenes::save_with(world, path, Selection::marked::<Saved>(), &SaveOptions::new())?;
    Ok(())
}

fn quickload(world: &mut World) -> Result {
    let scene = Scene::load(&world.resource::<SavePath>().0)?;
    scenes::replace(world, Selection::marked::<Saved>(), scene)?;
    Ok(())
}

fn main() -> Result {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("quick.scene.json");
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TransformPlugin)).add_systems(Update, chase);
    app.insert_resource(Steps(0)).insert_resource(SavePath(path.clone()));

    let world = app.world_mut();
    let at_the_gate = Transform::from_xyz(10.0, 0.0, 0.0);
    let knight =
        world.spawn((Saved, Name::new("knight"), at_the_gate, children![Name::new("sword")])).id();
    let wolf =
        world.spawn((Saved, Name::new("wolf"), Transform::IDENTITY, Chase { target: knight })).id();
    world.spawn(Name::new("menu"));
    let report = |app: &App, when: &str| {
        let x = app.world().get::<Transform>(wolf).map_or(f32::NAN, |it| it.translation.x);
        println!("{when}: step {}, the wolf is at x = {x}", app.world().resource::<Steps>().0);
    };

    app.update();
    quicksave(app.world_mut())?;
    print!("{}", std::fs::read_to_string(&path)?);
    report(&app, "Saved");
    (0..5).for_each(|_| app.update());
    report(&app, "Later");
    quickload(app.world_mut())?;
    report(&app, "Loaded");
    Ok(())
}

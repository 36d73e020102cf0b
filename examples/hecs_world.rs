//! Saves a hecs world, quickloads it, and spawns the file once more.
//!
//! `cargo run --example hecs_world --features hecs`

use four_scene::hecs_0_11::{self as scenes, Name, Parent, Selection};
use four_scene::{BoxError, Scene, SceneComponent};
use hecs::{Entity, World};

#[derive(SceneComponent)]
struct Health(u32);

#[derive(SceneComponent)]
struct Follow {
    target: Entity,
}

/// Worked out again on every frame, so it is not saved.
struct Route(Vec<[f32; 3]>);

four_scene::transient!(Route);

fn main() -> Result<(), BoxError> {
    let mut world = World::new();
    let knight = world.spawn((Name::new("knight"), Health(100)));
    world.spawn((Name::new("sword"), Parent(knight)));
    let wolf = world.spawn((Name::new("wolf"), Follow { target: knight }, Route(vec![[0.0; 3]])));

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("quick.scene.json");
    scenes::save(&mut world, &path)?;
    print!("{}", std::fs::read_to_string(&path)?);

    world.get::<&mut Health>(knight)?.0 = 0;
    scenes::replace(&mut world, Selection::all(), Scene::load(&path)?)?;
    let (health, steps) = (world.get::<&Health>(knight)?.0, world.get::<&Route>(wolf)?.0.len());
    println!(
        "After a quickload the knight has {health} health, and the wolf's route {steps} step."
    );

    let second = scenes::spawn(&mut world, Scene::load(&path)?)?;
    let &[other_knight, other_wolf] = second.roots() else {
        unreachable!("the file has two roots")
    };
    assert_eq!(world.get::<&Follow>(other_wolf)?.target, other_knight);
    println!("Spawned again, {other_wolf:?} follows {other_knight:?} and not {knight:?}.");
    Ok(())
}

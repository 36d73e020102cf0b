//! Saves a game while a lift is in the middle of its path, and resumes it exactly.

use std::sync::Arc;

use four_scene::engine::{self, CatmullRom, KinematicController, Trajectory};
use four_scene::{
    AssetCatalog, AssetRef, BoxError, Context, LoadOptions, SaveOptions, Scene, SceneComponent,
};

const DT: f32 = 1.0 / 60.0;

/// Drops a crate at a steady rate.
#[derive(SceneComponent)]
struct Dropper {
    every: u32,
    /// No part of a level, but a save game needs it.
    #[scene(transient, snapshot)]
    frames_waited: u32,
}

/// What the program builds each time it starts: its paths, and a catalog that names them.
fn start_up() -> four_scene::Result<(Arc<dyn Trajectory>, Context)> {
    let stops = [[0.0, 0.0, 0.0], [0.0, 4.0, 1.0], [3.0, 8.0, 1.0], [6.0, 8.0, 0.0]];
    let route: Arc<dyn Trajectory> = Arc::new(CatmullRom::new(&stops, 4.0)?);
    let catalog = AssetCatalog::new();
    catalog.insert("paths/lift", AssetRef::from(route.clone()));
    Ok((route, Context::new().with(catalog)))
}

fn play(scene: &mut Scene, frames: u32) -> four_scene::Result<()> {
    for _ in 0..frames {
        engine::step(scene, DT)?;
        let mut drops = Vec::new();
        scene.for_each_with_transform(|_, dropper: &mut Dropper, transform| {
            dropper.frames_waited = (dropper.frames_waited + 1) % dropper.every;
            drops.extend((dropper.frames_waited == 0).then_some(transform.position));
        });
        for position in drops {
            let dropped = scene.spawn("crate");
            scene.transform_mut(dropped).unwrap().position = position;
        }
    }
    Ok(())
}

fn main() -> Result<(), BoxError> {
    let folder = tempfile::tempdir()?;
    let (save_game, level) =
        (folder.path().join("slot-1.scene.bin"), folder.path().join("level.scene.json"));
    let snapshot = SaveOptions::new().snapshot(true);

    let (route, context) = start_up()?;
    let mut game = Scene::with_seed(7);
    game.set_context(context);
    let lift = game.spawn("lift");
    let mut controller = KinematicController::new();
    controller.follow_path(route)?;
    game.insert(lift, controller)?;
    game.insert(lift, Dropper { every: 45, frames_waited: 0 })?;

    play(&mut game, 100)?;
    game.save_with(&save_game, &snapshot)?;
    game.save(&level)?;
    println!("saved with the lift at {:?}", game.transform(lift).unwrap().position);

    // The next day.
    let (_, context) = start_up()?;
    let mut resumed = Scene::load_with(&save_game, &LoadOptions::new().context(context))?;
    assert_eq!(resumed.warnings(), []);
    play(&mut resumed, 140)?;
    play(&mut game, 140)?;
    assert_eq!(resumed.to_json_with(&snapshot)?.0, game.to_json_with(&snapshot)?.0);
    assert_eq!((resumed.transform(lift).unwrap().position, resumed.len()), ([6.0, 8.0, 0.0], 6));
    println!("resumed: the lift arrived, and all 5 crates have the same ids and places");

    assert!(Scene::load(&level)?.get::<KinematicController>(lift).unwrap().is_idle());
    println!("a plain save of the same moment loads with the lift standing still");

    let unnamed = Arc::new(engine::Line::new([0.0; 3], [1.0; 3], 1.0)?);
    game.get_mut::<KinematicController>(lift).unwrap().follow_path(unnamed)?;
    let before = std::fs::read(&save_game)?;
    let error = game.save_with(&save_game, &snapshot).unwrap_err();
    assert_eq!(error.diagnostics()[0].node(), Some(lift));
    assert_eq!(std::fs::read(&save_game)?, before);
    println!("a path with no key fails the snapshot, and leaves the old one:\n  {error}");
    Ok(())
}

//! Derives a component, saves a scene in mid-move, and loads it back.
//!
//! Run it with `cargo run --example quickstart`.

use four_scene::engine::{self, KinematicController};
use four_scene::{BoxError, NodeId, Scene, SceneComponent};

// The derive is all that it takes: there is no list of types to keep up.
#[derive(SceneComponent)]
struct Lift {
    capacity: u32,
    passenger: Option<NodeId>,
    #[scene(transient)] // Never saved, and `false` again after a load.
    is_chiming: bool,
}

fn main() -> Result<(), BoxError> {
    let mut scene = Scene::with_seed(4); // Seeded, so that every run prints the same ids.
    let lift = scene.spawn("lift");
    let player = scene.spawn_child(lift, "player")?;
    scene.insert(lift, Lift { capacity: 6, passenger: Some(player), is_chiming: true })?;

    // Send the lift 10 m up in 2 s, and let 1 s go by.
    let mut controller = KinematicController::new();
    controller.move_to([0.0, 10.0, 0.0], 2.0)?;
    scene.insert(lift, controller)?;
    play_one_second(&mut scene)?;

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("level.scene.json");
    scene.save(&path)?;
    println!("level.scene.json:\n{}", std::fs::read_to_string(&path)?);
    show("saved", &scene, lift);

    // A file holds the scene and not the commands, so the lift is halfway up and at rest.
    let mut loaded = Scene::load(&path)?;
    show("loaded", &loaded, lift);
    play_one_second(&mut loaded)?;
    show("1 s later", &loaded, lift);
    Ok(())
}

fn play_one_second(scene: &mut Scene) -> four_scene::Result<()> {
    (0..64).try_for_each(|_| engine::step(scene, 1.0 / 64.0))
}

fn show(moment: &str, scene: &Scene, lift: NodeId) {
    let position = scene.transform(lift).unwrap().position;
    let is_idle = scene.get::<KinematicController>(lift).unwrap().is_idle();
    let state = if is_idle { "at rest" } else { "moving" };
    let is_chiming = scene.get::<Lift>(lift).unwrap().is_chiming;
    println!("{moment:>9}: {state:7} at {position:?}, chiming: {is_chiming}");
}

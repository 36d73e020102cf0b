//! Runs a moving scene, and follows your edits to its file.
//!
//! Run it with `cargo run --example hot_reload --features watch`, and edit the file that it names.
//! Give it a number of seconds, as in `-- 10`, to have it stop by itself.

use std::path::Path;
use std::time::{Duration, Instant};

use four_scene::engine::{self, KinematicController};
use four_scene::{BoxError, ReloadReport, Reloader, Scene, SceneComponent, Watcher};

const FRAMES_PER_SECOND: u32 = 50;

const LEVEL: &str = r#"{
  "format": "four-scene",
  "version": 1,
  "nodes": [
    {
      "id": "lift",
      "name": "lift",
      "components": {
        "four:kinematic-controller": {},
        "shuttle": {"height": 10.0, "seconds": 4.0}
      }
    }
  ]
}
"#;

/// Goes up and down for ever.
#[derive(SceneComponent)]
struct Shuttle {
    height: f32,
    seconds: f32,
    #[scene(transient)]
    trips: u32,
}

fn main() -> Result<(), BoxError> {
    let limit = std::env::args().nth(1).map(|seconds| seconds.parse()).transpose();
    let limit = limit.map_err(|_| "the argument is a whole number of seconds")?;
    let limit = limit.map_or(Duration::MAX, Duration::from_secs);

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("level.scene.json");
    std::fs::write(&path, LEVEL)?;
    println!("Edit {}: change the height, rename the lift, or break the file.", path.display());
    let start = Instant::now();
    play(&path, |_| start.elapsed() < limit)
}

fn play(path: &Path, mut goes_on: impl FnMut(&Scene) -> bool) -> Result<(), BoxError> {
    let (mut scene, reloader) = Reloader::load(path)?;
    let mut watcher = Watcher::new(reloader)?;
    let (frame_time, mut frame) = (Duration::from_secs(1) / FRAMES_PER_SECOND, 0);
    while goes_on(&scene) {
        match watcher.poll(&mut scene) {
            Ok(Some(report)) => show_reload(&report),
            Ok(None) => {}
            // The scene is as it was, so the game goes on.
            Err(error) => println!("not reloaded: {error}"),
        }
        dispatch(&mut scene);
        engine::step(&mut scene, frame_time.as_secs_f32())?;
        if frame % FRAMES_PER_SECOND == 0 {
            show(&scene);
        }
        frame += 1;
        std::thread::sleep(frame_time);
    }
    Ok(())
}

/// Sends each shuttle that has arrived to its other end.
fn dispatch(scene: &mut Scene) {
    let next_trip = |(id, it): (_, &Shuttle)| {
        (id, if it.trips.is_multiple_of(2) { it.height } else { 0.0 }, it.seconds)
    };
    for (id, height, seconds) in scene.query().map(next_trip).collect::<Vec<_>>() {
        // One whose file gives it a negative time waits until that is mended.
        if let Some(controller) = scene.get_mut::<KinematicController>(id)
            && controller.is_idle()
            && controller.move_to([0.0, height, 0.0], seconds).is_ok()
        {
            scene.get_mut::<Shuttle>(id).unwrap().trips += 1;
        }
    }
}

fn show(scene: &Scene) {
    for (id, Shuttle { height, trips, .. }) in scene.query() {
        let (name, y) = (scene.name(id).unwrap(), scene.transform(id).unwrap().position[1]);
        println!("{name}: at {y:.1} of {height} m, on trip {trips}");
    }
}

fn show_reload(report: &ReloadReport) {
    let [added, removed, changed] =
        [report.added(), report.removed(), report.changed()].map(<[_]>::len);
    println!("reloaded: {added} added, {removed} removed, {changed} changed");
    report.warnings().iter().for_each(|warning| println!("warning: {warning}"));
}

#[test]
fn the_lift_takes_an_edit_and_goes_on_with_its_trip() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.scene.json");
    let slow = LEVEL.replace("4.0", "4000.0");
    std::fs::write(&path, &slow).unwrap();
    let (start, mut edit, mut was_at) = (Instant::now(), Some(slow.replace("10.0", "30.0")), -1.0);
    let until_it_shows = |scene: &Scene| {
        assert!(start.elapsed() < Duration::from_secs(60), "the edit was not noticed");
        edit.take().inspect(|content| std::fs::write(&path, content).unwrap());
        let (lift, shuttle) = scene.query::<Shuttle>().next().unwrap();
        let y = scene.transform(lift).unwrap().position[1];
        assert!(y > std::mem::replace(&mut was_at, y) && shuttle.trips <= 1);
        shuttle.height != 30.0
    };
    play(&path, until_it_shows).unwrap();
}

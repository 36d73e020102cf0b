//! Writing a capture on another thread.

use four_scene::{DiagnosticKind, Scene};

use crate::adapter::*;
use crate::shared::support::*;

fn health_in(path: &std::path::Path) -> u32 {
    Scene::load(path).unwrap().query::<Health>().next().unwrap().1.current
}

#[test]
fn it_saves_the_moment_of_the_capture_and_reports_once() {
    let (mut world, folder) = (World::new(), tempfile::tempdir().unwrap());
    let knight =
        spawn(&mut world, "knight", (Health { current: 1 }, Follow { target: PLACEHOLDER }));
    let (capture, path) =
        (scenes::capture(&mut world).unwrap(), folder.path().join("auto.scene.bin"));
    despawn(&mut world, knight);

    let mut autosave = capture.save_in_background(&path);
    let report = std::iter::repeat_with(|| autosave.poll()).flatten().next().unwrap().unwrap();
    assert_eq!(kinds(report.warnings()), [DiagnosticKind::DanglingReference]);
    assert!(autosave.is_finished() && autosave.poll().is_none());
    assert_eq!(health_in(&path), 1);
}

#[test]
fn a_failure_is_reported_with_its_file() {
    let (mut world, folder) = (World::new(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("file"), "").unwrap();
    let path = folder.path().join("file/auto.scene.bin");
    let mut autosave = scenes::capture(&mut world).unwrap().save_in_background(path);
    let error = autosave.wait().unwrap().unwrap_err();
    assert_eq!(error.kind(), DiagnosticKind::Io);
    assert!(error.to_string().contains("auto.scene.bin"), "{error}");
}

#[test]
fn a_slow_save_does_not_replace_a_newer_one() {
    let (mut world, folder) = (World::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("auto.scene.json");
    world.spawn_batch((0..5000).map(|_| (Health { current: 1 },))).for_each(drop);
    let slow = scenes::capture(&mut world).unwrap().save_in_background(&path);
    let mut world = World::new();
    world.spawn((Health { current: 2 },));
    scenes::save(&mut world, &path).unwrap();
    drop(slow);
    assert_eq!(health_in(&path), 2);
}

#[test]
fn a_load_waits_for_it() {
    let (mut world, folder) = (World::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("auto.scene.json");
    world.spawn_batch((0..5000).map(|_| (Health { current: 3 },))).for_each(drop);
    let _autosave = scenes::capture(&mut world).unwrap().save_in_background(&path);
    assert_eq!(scenes::load(&mut world, &path).unwrap().roots().len(), 5000);
}

#[test]
fn dropping_it_waits_for_the_file() {
    let (mut world, folder) = (World::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("auto.scene.json");
    world.spawn_batch((0..5000).map(|_| (Health { current: 3 },))).for_each(drop);
    drop(scenes::capture(&mut world).unwrap().save_in_background(&path));
    assert_eq!(health_in(&path), 3);
}

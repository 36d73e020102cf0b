//! What an entity keeps when its world is edited as a scene.

use four_scene::{Reloader, Scene};

use crate::adapter::*;
use crate::shared::support::*;

components! {
    #[derive(Clone, Debug, PartialEq)]
    struct Hunter {
        speed: u32,
        #[scene(transient, snapshot)]
        prey: Option<Entity>,
        #[scene(transient)]
        steps: u32,
    }
}

fn level(speed: u32) -> String {
    let hunter = format!(r#"{{"hunter": {{"speed": {speed}}}}}"#);
    file(&format!(
        r#""nodes": [{{"id": "w", "name": "wolf", "components": {hunter}}}, {{"id": "h", "name": "hare"}}]"#
    ))
}

/// A world in which the wolf is after the hare.
fn hunting(scene: Scene) -> (World, Entity, Entity) {
    let mut world = World::new();
    scenes::spawn(&mut world, scene).unwrap();
    let [wolf, hare] = ["wolf", "hare"].map(|name| one(&mut world, name));
    edit(&mut world, wolf, |it: &mut Hunter| (it.prey, it.steps) = (Some(hare), 5));
    (world, wolf, hare)
}

#[test]
fn a_reload_keeps_every_transient_field() {
    let (scene, mut reloader) = Reloader::from_bytes(level(1).as_bytes()).unwrap();
    let (mut world, wolf, hare) = hunting(scene);
    scenes::reload_bytes(&mut world, &mut reloader, level(2).as_bytes()).unwrap();
    assert_eq!(get(&world, wolf), Some(Hunter { speed: 2, prey: Some(hare), steps: 5 }));
}

#[test]
fn a_snapshot_field_can_be_given_a_reference() {
    let (mut world, wolf, hare) = hunting(Scene::from_json(&level(1)).unwrap());
    let cub = spawn(&mut world, "cub", (Hunter { speed: 1, prey: None, steps: 2 },));
    let follow_the_wolf = |scene: &mut Scene| {
        let prey = scene.get::<Hunter>(scene.find("wolf").unwrap()).unwrap().prey;
        scene.get_mut::<Hunter>(scene.find("cub").unwrap()).unwrap().prey = prey;
        Ok(())
    };
    scenes::edit(&mut world, follow_the_wolf).unwrap();
    assert_eq!(get(&world, cub), Some(Hunter { speed: 1, prey: Some(hare), steps: 2 }));
    assert_eq!(get::<Hunter>(&world, wolf).unwrap().steps, 5);
}

#[test]
fn the_worlds_own_save_is_no_edit_whatever_else_has_entered_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.scene.json");
    for is_quickloaded in [false, true] {
        std::fs::write(&path, level(1)).unwrap();
        let mut world = world_of(&file(r#""nodes": [{"name": "camera"}]"#));
        let (scene, mut reloader) = Reloader::load(&path).unwrap();
        let wolf = scenes::spawn(&mut world, scene).unwrap().roots()[0];
        if is_quickloaded {
            let saved = text(&mut world);
            quickload(&mut world, &saved);
        }
        for speed in (2..40).step_by(2) {
            edit(&mut world, wolf, |it: &mut Hunter| it.speed = speed);
            let mut autosave = scenes::capture(&mut world).unwrap().save_in_background(&path);
            edit(&mut world, wolf, |it: &mut Hunter| it.speed = speed + 1);
            scenes::reload(&mut world, &mut reloader).unwrap();
            autosave.poll().into_iter().for_each(|outcome| drop(outcome.unwrap()));
            assert_eq!(get::<Hunter>(&world, wolf).unwrap().speed, speed + 1);
        }
    }
}

#[test]
fn an_undo_does_not_take_over_a_preview() {
    let mut world = world_of(&level(1));
    let remove_the_hare = |scene: &mut Scene| {
        scene.start_recording();
        scene.despawn(scene.find("hare").unwrap())?;
        scene.finish_recording()
    };
    let (before, (patch, _)) =
        (text(&mut world), scenes::edit(&mut world, remove_the_hare).unwrap());
    let preview = spawn_text(&mut world, &file(r#""nodes": [{"id": "h"}]"#)).roots()[0];
    world.insert(preview, (scenes::Transient, Health { current: 9 })).unwrap();
    scenes::apply_patch(&mut world, &patch.inverse()).unwrap();
    assert_eq!(text(&mut world), before);
    assert_eq!(get(&world, preview), Some(scenes::Transient));
}

#[cfg(feature = "watch")]
#[test]
fn a_watcher_follows_the_file_and_not_the_worlds_own_save() {
    use std::time::{Duration, Instant};

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.scene.json");
    std::fs::write(&path, level(1)).unwrap();
    let (scene, reloader) = Reloader::load(&path).unwrap();
    let (mut world, wolf, hare) = hunting(scene);
    let mut watcher = four_scene::Watcher::new(reloader).unwrap();
    let mut poll_until = |world: &mut World, is_done: &dyn Fn(&mut World) -> bool| {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !is_done(world) {
            assert!(Instant::now() < deadline, "the change never came");
            scenes::poll(world, &mut watcher).unwrap();
            std::thread::sleep(Duration::from_millis(5));
        }
    };
    std::fs::write(&path, level(2)).unwrap();
    poll_until(&mut world, &|world| get::<Hunter>(world, wolf).unwrap().speed == 2);

    edit(&mut world, wolf, |it: &mut Hunter| it.speed = 3);
    scenes::save(&mut world, &path).unwrap();
    edit(&mut world, wolf, |it: &mut Hunter| it.speed = 4);
    std::fs::write(&path, level(3).replace("hare", "rabbit")).unwrap();
    poll_until(&mut world, &|world| named(world, "rabbit") == [hare]);
    assert_eq!(get(&world, wolf), Some(Hunter { speed: 4, prey: Some(hare), steps: 5 }));
}

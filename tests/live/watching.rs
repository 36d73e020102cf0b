//! Following files on disk, however they are saved.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use four_scene::{Error, Reloader, Scene, Watcher};
use tempfile::TempDir;

use crate::game::*;
use crate::support::id;

/// Only there so that a test which fails comes to an end.
const PATIENCE: Duration = Duration::from_secs(60);

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, content)| folder.write(name, content));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    fn watch(&self, name: &str) -> Watched {
        let (scene, reloader) = Reloader::load(self.path(name)).unwrap();
        Watched { scene, watcher: Watcher::new(reloader).unwrap() }
    }
}

struct Watched {
    scene: Scene,
    watcher: Watcher,
}

impl Watched {
    /// Polls until `look` finds something in the scene or in the poll's error.
    #[track_caller]
    fn until<T>(&mut self, look: impl Fn(&Scene, Option<Error>) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let error = self.watcher.poll(&mut self.scene).err();
            if let Some(found) = look(&self.scene, error) {
                return found;
            }
            assert!(start.elapsed() < PATIENCE, "the change was not noticed");
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    #[track_caller]
    fn until_watts(&mut self, label: &str, watts: u8) {
        self.until(|scene, _| {
            scene.get::<Light>(id(label)).filter(|it| it.watts == watts).map(drop)
        });
    }

    #[track_caller]
    fn until_error(&mut self) -> Error {
        self.until(|_, error| error)
    }

    /// Lets the look that follows each new watch pass, so that only an event can cause the next.
    #[track_caller]
    fn rest(&mut self) {
        for _ in 0..15 {
            assert!(self.watcher.poll(&mut self.scene).unwrap().is_none());
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Has `save` write a lamp a few times, since a watch may be lost with the first.
    #[track_caller]
    fn assert_follows(&mut self, bulb: &str, save: impl Fn(&str)) {
        for watts in [light(&self.scene, bulb)[1] + 1, light(&self.scene, bulb)[1] + 2] {
            self.rest();
            save(&lamp(1, watts));
            self.until_watts(bulb, watts);
        }
    }
}

#[test]
fn it_follows_each_way_to_save() {
    let folder = Folder::with(&[("level.json", &lamp(1, 40))]);
    let mut watched = folder.watch("level.json");
    light_mut(&mut watched.scene, "bulb").heat = 9;
    watched.assert_follows("bulb", |content| folder.write("level.json", content));
    watched.assert_follows("bulb", |content| {
        folder.write("level.tmp", content);
        folder.rename("level.tmp", "level.json");
    });
    watched.assert_follows("bulb", |content| {
        folder.rename("level.json", "level.json~");
        folder.write("level.json", content);
    });
    watched.assert_follows("bulb", |content| {
        fs::remove_file(folder.path("level.json")).unwrap();
        folder.write("level.json", content);
    });
    assert_eq!(light(&watched.scene, "bulb"), [1, 48, 9]);
}

#[test]
fn an_edit_between_the_load_and_the_watch_is_not_missed() {
    let folder = Folder::with(&[("level", &lamp(1, 40))]);
    let (scene, reloader) = Reloader::load(folder.path("level")).unwrap();
    folder.write("level", &lamp(1, 60));
    Watched { scene, watcher: Watcher::new(reloader).unwrap() }.until_watts("bulb", 60);
}

#[test]
fn a_broken_or_deleted_file_is_reported_once_and_followed_when_it_is_back() {
    let folder = Folder::with(&[("level", &lamp(1, 40))]);
    let mut watched = folder.watch("level");
    folder.write("level", &lamp(1, 60)[..90]);
    assert_eq!(watched.until_error().diagnostics()[0].file(), Some(&*folder.path("level")));
    watched.rest();
    fs::remove_file(folder.path("level")).unwrap();
    assert!(watched.until_error().io_error().is_some());
    assert_eq!(light(&watched.scene, "bulb"), [1, 40, 0]);
    watched.assert_follows("bulb", |content| folder.write("level", content));
}

#[test]
fn it_follows_nested_prefabs_and_those_that_are_loaded_later() {
    let street =
        [instance("near", "../a/lamp", ""), instance("far", "../b/lamp", r#""lazy": true"#)];
    let folder = Folder::with(&[
        ("level", &nodes(&instance("s", "streets/street", ""))),
        ("streets/street", &nodes(&street.join(","))),
        ("a/lamp", &lamp(1, 40)),
        ("b/lamp", &lamp(1, 40)),
    ]);
    let mut watched = folder.watch("level");
    watched.assert_follows("s/near/bulb", |content| folder.write("a/lamp", content));
    watched.scene.load_subtree(id("s/far")).unwrap();
    watched.assert_follows("s/far/bulb", |content| folder.write("b/lamp", content));
}

#[test]
fn it_follows_a_prefab_that_a_reload_adds_even_before_its_folder_exists() {
    let folder = Folder::with(&[("level", &nodes(""))]);
    let mut watched = folder.watch("level");
    folder.write("level", &nodes(&instance("a", "new/props/lamp", "")));
    assert!(watched.until_error().to_string().contains("new/props/lamp"));
    watched.rest();
    folder.write("new/props/lamp", &lamp(1, 40));
    watched.until_watts("a/bulb", 40);
    watched.assert_follows("a/bulb", |content| folder.write("new/props/lamp", content));
}

#[test]
fn it_follows_a_folder_that_is_replaced() {
    let level = nodes(&instance("a", "art/props/lamp", ""));
    let folder = Folder::with(&[("level", &level), ("art/props/lamp", &lamp(1, 40))]);
    let mut watched = folder.watch("level");
    watched.assert_follows("a/bulb", |content| {
        fs::remove_dir_all(folder.path("art")).unwrap();
        folder.write("art/props/lamp", content);
    });
    watched.assert_follows("a/bulb", |content| {
        _ = fs::remove_dir_all(folder.path("old"));
        folder.rename("art/props", "old");
        folder.write("art/props/lamp", content);
    });
}

#[cfg(unix)]
#[test]
fn it_follows_a_symbolic_link_and_where_that_is_pointed_next() {
    let folder = Folder::with(&[("one/lamp", &lamp(1, 40)), ("two/lamp", &lamp(1, 60))]);
    let link = |name, target| {
        std::os::unix::fs::symlink(target, folder.path("link.tmp")).unwrap();
        folder.rename("link.tmp", name);
    };
    link("current", "one");
    link("level", "current/lamp");
    let mut watched = folder.watch("level");
    watched.assert_follows("bulb", |content| folder.write("one/lamp", content));
    link("current", "two");
    watched.until_watts("bulb", 60);
    watched.assert_follows("bulb", |content| folder.write("two/lamp", content));
}

#[test]
fn neither_other_files_nor_the_scenes_own_save_cause_a_reload() {
    let folder = Folder::with(&[("level.json", &lamp(1, 40))]);
    let mut watched = folder.watch("level.json");
    folder.write("notes", "");
    light_mut(&mut watched.scene, "bulb").watts = 50;
    watched.scene.save(folder.path("level.json")).unwrap();
    watched.assert_follows("bulb", |content| folder.write("level.json", content));
}

#[test]
fn it_follows_the_prefabs_of_a_scene_that_has_no_file() {
    let (folder, mut scene) = (Folder::with(&[("lamp", &lamp(1, 40))]), Scene::new());
    scene.set_load_options(four_scene::LoadOptions::new().folder(folder.0.path()));
    scene.spawn_with_id(id("a"), None, "a").unwrap();
    scene.instantiate(id("a"), "lamp").unwrap();
    let mut watched = Watched { scene, watcher: Watcher::new(Reloader::new()).unwrap() };
    folder.write("lamp", &lamp(1, 60));
    watched.until_watts("a/bulb", 60);
    watched.assert_follows("a/bulb", |content| folder.write("lamp", content));
}

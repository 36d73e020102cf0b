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
fn it_follows_a_folder_that_is_deleted_and_made_again() {
    let level = nodes(&instance("a", "art/props/lamp", ""));
    let folder = Folder::with(&[("level", &level), ("art/props/lamp", &lamp(1, 40))]);
    let mut watched = folder.watch("level");
    watched.assert_follows("a/bulb", |content| {
        fs::remove_dir_all(folder.path("art")).unwrap();
        folder.write("art/props/lamp", content);
    });
}

#[test]
fn it_follows_a_folder_that_is_renamed_and_made_again() {
    let level = nodes(&instance("a", "art/props/lamp", ""));
    let folder = Folder::with(&[("level", &level), ("art/props/lamp", &lamp(1, 40))]);
    folder.watch("level").assert_follows("a/bulb", |content| {
        _ = fs::remove_dir_all(folder.path("old"));
        folder.rename("art/props", "old");
        folder.write("art/props/lamp", content);
    });
}

/// Windows renames no folder that has a watched one below it.
#[cfg(unix)]
#[test]
fn it_follows_a_folder_further_up_that_is_swapped_for_another() {
    let level = nodes(&instance("a", "art/town/props/lamp", ""));
    let folder = Folder::with(&[("level", &level), ("art/town/props/lamp", &lamp(1, 40))]);
    let mut watched = folder.watch("level");
    watched.assert_follows("a/bulb", |content| {
        _ = fs::remove_dir_all(folder.path("old"));
        folder.write("new/props/lamp", content);
        folder.rename("art/town", "old");
        folder.rename("new", "art/town");
    });
    watched.assert_follows("a/bulb", |content| folder.write("art/town/props/lamp", content));
}

#[test]
fn it_follows_prefabs_in_more_folders_than_macos_has_watches() {
    let links = (0..40).map(|it| instance(&format!("i{it}"), &format!("props/{it}/lamp"), ""));
    let folder = Folder::with(&[("level", &nodes(&Vec::from_iter(links).join(",")))]);
    (0..40).for_each(|it| folder.write(&format!("props/{it}/lamp"), &lamp(1, 40)));
    let mut watched = folder.watch("level");
    watched.assert_follows("i0/bulb", |content| folder.write("props/0/lamp", content));
    watched.assert_follows("i39/bulb", |content| folder.write("props/39/lamp", content));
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

#[test]
fn it_follows_the_prefabs_of_an_appended_scene() {
    let folder = Folder::with(&[
        ("level", &nodes("")),
        ("rooms/room", &nodes(&instance("a", "lamp", ""))),
        ("rooms/lamp", &lamp(1, 40)),
    ]);
    let mut watched = folder.watch("level");
    watched.rest();
    watched.scene.append(None, Scene::load(folder.path("rooms/room")).unwrap()).unwrap();
    folder.write("rooms/lamp", &lamp(1, 60));
    watched.until_watts("a/bulb", 60);
    watched.assert_follows("a/bulb", |content| folder.write("rooms/lamp", content));
}

#[test]
fn it_follows_a_prefab_that_was_being_read_during_a_reload() {
    let level = |more: &str| nodes(&(instance("a", "lamp", r#""lazy": true"#) + more));
    let folder = Folder::with(&[("level", &level("")), ("lamp", &lamp(1, 40))]);
    let mut watched = folder.watch("level");
    let prepared = watched.scene.subtree_reader(id("a")).unwrap().read().unwrap();
    folder.write("level", &level(r#", {"id": "b"}"#));
    watched.until(|scene, _| scene.contains(id("b")).then_some(()));
    watched.scene.insert_subtree(prepared).unwrap();
    watched.assert_follows("a/bulb", |content| folder.write("lamp", content));
}

#[cfg(feature = "gltf")]
#[test]
fn it_follows_a_model_and_the_buffer_beside_it() {
    let model = |name: &str| {
        let model = four_scene::serde_json::json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"name": "arm"}],
            "buffers": [{"uri": "keys.bin", "byteLength": 16}],
            "bufferViews": [{"buffer": 0, "byteLength": 16}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 1},
                {"bufferView": 0, "byteOffset": 4, "componentType": 5126, "type": "VEC3", "count": 1},
            ],
            "animations": [{
                "name": name,
                "samplers": [{"input": 0, "output": 1}],
                "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
            }],
        });
        model.to_string()
    };
    let level = nodes(&instance("a", "art/arm.gltf", ""));
    let folder = Folder::with(&[("level", &level), ("art/arm.gltf", &model("rise"))]);
    let write_keys = |height: f32| {
        let keys = [0.0, 0.0, height, 0.0].map(f32::to_le_bytes);
        fs::write(folder.path("art/keys.bin"), keys.as_flattened()).unwrap();
    };
    write_keys(1.0);
    let mut watched = folder.watch("level");
    watched.rest();
    folder.write("art/arm.gltf", &model("lift"));
    let clip = watched.until(|scene, _| scene.find_clip(id("a"), "lift"));

    let before = watched.scene.clip(clip).unwrap().clone();
    watched.rest();
    write_keys(2.0);
    watched.until(|scene, _| (scene.clip(clip) != Some(&before)).then_some(()));
    watched.scene.apply_clip(clip, 0.0).unwrap();
    let arm = watched.scene.find("a/arm").unwrap();
    assert_eq!(watched.scene.transform(arm).unwrap().position, [0.0, 2.0, 0.0]);
}

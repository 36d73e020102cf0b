use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::app::PluginGroupBuilder;
pub use bevy::prelude::*;
pub use four_scene::bevy_0_20::{
    self as scenes, FourScenePlugin, Saved, SavedAs, SceneApp, SceneAssetRoot, Selection, Transient,
};
pub use four_scene::serde_json::{self, Value, json};
pub use four_scene::{LoadOptions, SaveOptions, SceneComponent};
use tempfile::TempDir;

/// An app with Bevy's default plugins, whose assets and saves are in a folder of its own.
pub struct Game {
    pub app: App,
    folder: Arc<TempDir>,
}

impl Game {
    pub fn new() -> Self {
        Self::with(|_| ())
    }

    pub fn with(set_up: impl FnOnce(&mut App)) -> Self {
        Self::in_folder(tempfile::tempdir().unwrap().into(), set_up)
    }

    /// The next run of the same game.
    pub fn again(&self, set_up: impl FnOnce(&mut App)) -> Self {
        Self::in_folder(self.folder.clone(), set_up)
    }

    fn in_folder(folder: Arc<TempDir>, set_up: impl FnOnce(&mut App)) -> Self {
        Self::start(App::new(), folder, |app, bevys, ours| set_up(app.add_plugins((bevys, ours))))
    }

    /// For an app that adds the plugins itself.
    pub fn of(app: App, add: impl FnOnce(&mut App, PluginGroupBuilder, FourScenePlugin)) -> Self {
        Self::start(app, tempfile::tempdir().unwrap().into(), add)
    }

    fn start(
        mut app: App,
        folder: Arc<TempDir>,
        add: impl FnOnce(&mut App, PluginGroupBuilder, FourScenePlugin),
    ) -> Self {
        let file_path = folder.path().to_str().unwrap().to_owned();
        let assets =
            AssetPlugin { file_path, watch_for_changes_override: Some(false), ..default() };
        add(
            &mut app,
            DefaultPlugins.set(assets),
            FourScenePlugin::default().folder(folder.path().join("saves")),
        );
        app.finish();
        app.cleanup();
        app.update();
        Self { app, folder }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, asset: &str, nodes: Value) {
        let path = self.folder().join(asset);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, file(nodes)).unwrap();
    }

    pub fn server(&self) -> AssetServer {
        self.resource::<AssetServer>().clone()
    }

    /// Spawns a marked root for `a.scene.json`, which has one node with the name `a`.
    pub fn spawn_a(&mut self, components: Value) -> Entity {
        self.write_a(components);
        let root = SceneAssetRoot(self.server().load("a.scene.json"));
        let root = self.spawn((named("level"), root)).id();
        self.until(|game| !game.all("a").is_empty());
        root
    }

    pub fn write_a(&self, components: Value) {
        self.write("a.scene.json", json!([{"id": "a", "name": "a", "components": components}]));
    }

    /// Changes that file, and waits for the reload.
    pub fn reload_a(&mut self, components: Value) {
        let (before, nodes) =
            (self.all("mark").len(), json!({"id": "a", "name": "a", "components": components}));
        let marks = (0..=before).map(|at| json!({"id": format!("mark-{at}"), "name": "mark"}));
        self.write("a.scene.json", [nodes].into_iter().chain(marks).collect());
        self.server().reload("a.scene.json");
        self.until(|game| game.all("mark").len() > before);
    }

    pub fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.app.update());
    }

    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(30), "it never happened");
            self.app.update();
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Runs a command, and gives what `read` makes of the event that follows.
    pub fn run<E: Event, T: Send + 'static>(
        &mut self,
        command: impl Command<Out = ()>,
        read: impl Fn(&E) -> T + Send + Sync + 'static,
    ) -> T {
        let (sender, receiver) = std::sync::mpsc::channel();
        let observer = self.add_observer(move |event: On<E>| _ = sender.send(read(&event))).id();
        self.commands().queue(command);
        self.flush();
        let mut outcome = None;
        self.until(|_| receiver.try_recv().map(|it| outcome = Some(it)).is_ok());
        self.despawn(observer);
        outcome.unwrap()
    }

    pub fn all(&mut self, name: &str) -> Vec<Entity> {
        let mut named = self.query::<(Entity, &Name)>();
        named.iter(self).filter(|(_, it)| it.as_str() == name).map(|(entity, _)| entity).collect()
    }

    #[track_caller]
    pub fn one(&mut self, name: &str) -> Entity {
        let all = self.all(name);
        assert_eq!(all.len(), 1, "entities named {name}");
        all[0]
    }

    #[track_caller]
    pub fn the<T: Component>(&mut self, name: &str) -> &T {
        let entity = self.one(name);
        self.get(entity).unwrap()
    }

    pub fn names(&self, entities: impl IntoIterator<Item = Entity>) -> Vec<String> {
        entities.into_iter().map(|it| self.get::<Name>(it).unwrap().to_string()).collect()
    }

    fn capture(&mut self) -> four_scene::Result<scenes::Capture> {
        scenes::capture_with(self, marked(), &SaveOptions::new().strict(true))
    }

    /// A strict save of the marked entities.
    pub fn try_text(&mut self) -> Result<String, String> {
        self.capture().and_then(|it| Ok(it.to_json()?.0)).map_err(|error| error.to_string())
    }

    #[track_caller]
    pub fn text(&mut self) -> String {
        self.try_text().unwrap_or_else(|error| panic!("{error}"))
    }

    pub fn bytes(&mut self) -> Vec<u8> {
        self.capture().unwrap().to_bytes().unwrap().0
    }

    /// The saved components of a root.
    pub fn saved(&mut self, name: &str) -> Value {
        let file: Value = serde_json::from_str(&self.text()).unwrap();
        let node = file["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name);
        node.unwrap()["components"].clone()
    }

    pub fn try_load(&mut self, content: impl AsRef<[u8]>) -> Result<(), String> {
        let loaded =
            scenes::load_bytes(self, content.as_ref(), marked(), &LoadOptions::new().strict(true));
        loaded
            .map(|it| assert_eq!(it.warnings().len(), 0, "{:?}", it.warnings()))
            .map_err(|it| it.to_string())
    }

    #[track_caller]
    pub fn load(&mut self, content: impl AsRef<[u8]>) {
        self.try_load(content).unwrap_or_else(|error| panic!("{error}"));
    }
}

impl Deref for Game {
    type Target = World;

    fn deref(&self) -> &World {
        self.app.world()
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }
}

pub fn marked() -> Selection {
    Selection::marked::<Saved>()
}

pub fn named(name: &'static str) -> (Saved, Name) {
    (Saved, Name::new(name))
}

pub fn file(nodes: Value) -> String {
    json!({"format": "four-scene", "version": 1, "nodes": nodes}).to_string()
}

/// A file of one marked node, which is named `it`.
pub fn one_node(mut components: Value) -> String {
    components["four:saved"] = json!({});
    file(json!([{"id": "it", "name": "it", "components": components}]))
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct Guard {
    pub health: u32,
    pub speed: f32,
    #[reflect(ignore)]
    pub route: Vec<u8>,
}

//! A running scene whose file and prefabs are in memory, and the components that it uses.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::sync::{Arc, Mutex};

use four_scene::{
    BoxError, Diagnostic, LoadOptions, NodeId, ReloadReport, Reloader, Scene, SceneComponent,
};

pub use crate::common::{instance, nodes, outline};
use crate::support::id;

#[derive(SceneComponent, Debug, PartialEq)]
pub struct Light {
    pub hue: u8,
    pub watts: u8,
    #[scene(transient)]
    pub heat: u8,
}

#[derive(SceneComponent, Debug, PartialEq)]
pub struct Wire(pub NodeId);

#[derive(SceneComponent, Debug, PartialEq)]
#[scene(validate = Span::check)]
pub struct Span {
    pub from: u8,
    pub to: u8,
}

impl Span {
    fn check(&self) -> Result<(), BoxError> {
        if self.from <= self.to { Ok(()) } else { Err("it ends before it starts".into()) }
    }
}

/// A node whose id and name are `label`, with any other members.
pub fn node(label: &str, more: &str) -> String {
    format!(r#"{{"id": "{label}", "name": "{label}", {more}}}"#)
}

/// A file of bare nodes, each given as `label` or `parent>label`.
pub fn tree(labels: &str) -> String {
    let entry = |it: &str| match it.split_once('>') {
        Some((parent, label)) => node(label, &format!(r#""parent": "{parent}""#)),
        None => node(it, ""),
    };
    nodes(&labels.split_whitespace().map(entry).collect::<Vec<_>>().join(","))
}

/// A file with the nodes `post(bulb)`.
pub fn lamp(hue: u8, watts: u8) -> String {
    let post = node("post", r#""components": {"wire": {"$node": "bulb"}}"#);
    let light = format!(r#""components": {{"light": {{"hue": {hue}, "watts": {watts}}}}}"#);
    nodes(&format!("{post}, {}", node("bulb", &format!(r#""parent": "post", {light}"#))))
}

/// A node's hue, watts and heat.
#[track_caller]
pub fn light(scene: &Scene, label: &str) -> [u8; 3] {
    scene.get::<Light>(id(label)).map(|it| [it.hue, it.watts, it.heat]).unwrap()
}

#[track_caller]
pub fn light_mut<'s>(scene: &'s mut Scene, label: &str) -> &'s mut Light {
    scene.get_mut(id(label)).unwrap()
}

/// A line for each node, members included, and for each skin and clip, inherited or not.
pub fn contents(scene: &Scene) -> Vec<String> {
    let describe = |id| {
        let payload =
            |name| format!(" {name} {}", scene.component_json(id, name).unwrap().unwrap());
        let components: String = scene.component_names(id).into_iter().map(payload).collect();
        let parent = scene.parent(id).map(|it| scene.spelling(it));
        let pose = (scene.transform(id).unwrap().position, scene.is_visible(id));
        let (name, link) = (scene.name(id), (scene.prefab_source(id), scene.is_loaded(id)));
        format!("{} {name:?} {parent:?} {pose:?} {link:?}{components}", scene.spelling(id))
    };
    let skins = scene.skins(None).map(|it| format!("{it:?}"));
    let mut rigs: Vec<_> = skins.chain(scene.clips(None).map(|it| format!("{it:?}"))).collect();
    rigs.sort();
    scene.nodes().map(describe).chain(rigs).collect()
}

pub fn messages(diagnostics: &[Diagnostic]) -> Vec<&str> {
    diagnostics.iter().map(Diagnostic::message).collect()
}

#[derive(Clone, Default)]
pub struct Prefabs(Arc<Mutex<BTreeMap<String, Vec<u8>>>>);

impl Prefabs {
    pub fn write(&self, source: &str, content: impl Into<Vec<u8>>) {
        self.0.lock().unwrap().insert(source.into(), content.into());
    }

    pub fn remove(&self, source: &str) {
        self.0.lock().unwrap().remove(source);
    }

    pub fn read(&self, source: &str) -> Option<Vec<u8>> {
        self.0.lock().unwrap().get(source).cloned()
    }

    pub fn options(&self) -> LoadOptions {
        let this = self.clone();
        LoadOptions::new().resolver(move |it: &str| this.read(it).ok_or(ErrorKind::NotFound.into()))
    }
}

pub struct Game {
    pub scene: Scene,
    pub reloader: Reloader,
    /// At first `lamp`, and `street`, which has the instances `near` and `far`. That one is lazy.
    pub prefabs: Prefabs,
}

impl Game {
    #[track_caller]
    pub fn new(file: &str) -> Self {
        Self::with(file, |options| options)
    }

    #[track_caller]
    pub fn with(file: &str, choose: impl FnOnce(LoadOptions) -> LoadOptions) -> Self {
        let prefabs = Prefabs::default();
        prefabs.write("lamp", lamp(1, 40));
        let lamps = [instance("near", "lamp", ""), instance("far", "lamp", r#""lazy": true"#)];
        prefabs.write("street", nodes(&lamps.join(",")));
        let (scene, reloader) =
            Reloader::from_bytes_with(file.as_bytes(), &choose(prefabs.options())).unwrap();
        Self { scene, reloader, prefabs }
    }

    #[track_caller]
    pub fn edit(&mut self, file: &str) -> ReloadReport {
        self.reloader.reload_bytes(&mut self.scene, file.as_bytes()).unwrap()
    }

    #[track_caller]
    pub fn edit_prefab(&mut self, source: &str, file: &str) -> ReloadReport {
        self.prefabs.write(source, file);
        self.reloader.reload(&mut self.scene).unwrap()
    }
}

//! A project's prefabs, in memory, and the components that they use.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::sync::{Arc, Mutex};

use four_scene::serde_json::{self, Value};
use four_scene::{Document, LoadOptions, NodeId, Scene, SceneComponent};

pub use crate::common::{id, instance, nodes, outline};
use crate::support::*;

#[derive(SceneComponent, Debug, PartialEq)]
pub struct Light {
    pub colour: String,
    pub watts: u8,
    #[scene(transient)]
    pub flicker: u8,
}

#[derive(SceneComponent, Debug, PartialEq)]
pub struct Wires(pub BTreeSet<NodeId>);

#[derive(SceneComponent, Debug, PartialEq)]
pub struct Price(pub u32);

/// post(bulb, switch)
pub const LAMP: &str = r#"
    {"id": "post", "name": "post", "components": {"price": 5, "plugin": {"a": 1, "at": {"$node": "bulb"}}}},
    {"id": "bulb", "name": "bulb", "parent": "post", "position": [0, 3, 0],
     "components": {"light": {"colour": "white", "watts": 40}}},
    {"id": "switch", "name": "switch", "parent": "post",
     "components": {"wires": [{"$node": "bulb"}, {"$node": "post"}, {"$node": "switch"}]}}"#;

pub fn light<'s>(scene: &'s Scene, node: &str) -> (&'s str, u8) {
    scene.get::<Light>(id(node)).map(|light| (&*light.colour, light.watts)).unwrap()
}

/// What a saved file has as the link of a node.
pub fn saved_link(text: &str, node: &str) -> Value {
    let file: Value = serde_json::from_str(text).unwrap();
    file["nodes"].as_array().unwrap().iter().find(|saved| saved["id"] == node).unwrap()["instance"]
        .clone()
}

#[derive(Clone, Default)]
pub struct Project {
    files: Arc<Mutex<BTreeMap<String, Vec<u8>>>>,
    pub reads: Arc<Mutex<Vec<String>>>,
}

impl Project {
    pub fn with_lamp() -> Self {
        let project = Self::default();
        project.write("lamp", LAMP);
        project
    }

    pub fn write(&self, source: &str, list: &str) {
        self.files.lock().unwrap().insert(source.into(), nodes(list).into());
    }

    pub fn save(&self, source: &str, document: &Document) {
        self.files.lock().unwrap().insert(source.into(), document.to_bytes().unwrap());
    }

    pub fn read(&self, source: &str) -> Vec<u8> {
        self.files.lock().unwrap()[source].clone()
    }

    pub fn options(&self) -> LoadOptions {
        let project = self.clone();
        LoadOptions::new().resolver(move |source: &str| {
            project.reads.lock().unwrap().push(source.into());
            project.files.lock().unwrap().get(source).cloned().ok_or(ErrorKind::NotFound.into())
        })
    }

    #[track_caller]
    pub fn load(&self, list: &str) -> Scene {
        Scene::from_json_with(&nodes(list), &self.options()).unwrap()
    }

    /// Saves a scene and loads it again, by each way, which must agree and be stable.
    #[track_caller]
    pub fn reload(&self, scene: &Scene) -> Scene {
        let (text, bytes, options) =
            (scene.to_json().unwrap(), scene.to_bytes().unwrap(), self.options());
        assert_eq!(Document::from_bytes(&bytes).unwrap().to_json().unwrap(), text);
        let reloaded = Scene::from_json_with(&text, &options).unwrap();
        let others = [
            Scene::from_bytes_with(&bytes, &options),
            Scene::from_document_with(&scene.to_document().unwrap(), &options),
        ];
        for other in others.map(Result::unwrap) {
            assert_eq!(
                (other.to_json().unwrap(), contents(&other)),
                (reloaded.to_json().unwrap(), contents(&reloaded))
            );
        }
        reloaded
    }

    /// As [`Self::reload`], where the prefabs have not changed, so that nothing else may.
    #[track_caller]
    pub fn assert_round_trips(&self, scene: &Scene) {
        let reloaded = self.reload(scene);
        assert_eq!(outline(&reloaded), outline(scene));
        assert_eq!(contents(&reloaded), contents(scene));
        assert_eq!(reloaded.to_json().unwrap(), scene.to_json().unwrap());
    }
}

/// All that a scene holds, members included.
pub fn contents(scene: &Scene) -> Vec<String> {
    let describe = |id| {
        let components: Vec<_> = scene
            .component_names(id)
            .into_iter()
            .map(|name| (name, scene.component_json(id, name).unwrap()))
            .collect();
        let pose = (scene.transform(id), scene.pivot(id), scene.matrix(id), scene.is_visible(id));
        format!(
            "{} {:?} {:?} {pose:?} {components:?}",
            scene.spelling(id),
            scene.name(id),
            scene.parent(id)
        )
    };
    scene.nodes().map(describe).collect()
}

/// The warnings, but for the one about the lamp's unknown component.
pub fn warnings(scene: &Scene) -> Vec<String> {
    summary(
        &scene
            .warnings()
            .iter()
            .filter(|warning| warning.component() != Some("plugin"))
            .cloned()
            .collect::<Vec<_>>(),
    )
}

//! Small models, and ways to look at what they import as.

use four_scene::serde_json::{Value, json};
use four_scene::{Diagnostic, Document, NodeId, Scene};

pub const FLOAT: u32 = 5126;

/// A model with one buffer.
#[derive(Clone)]
pub struct Model {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Model {
    pub fn new(mut json: Value) -> Self {
        json["asset"] = json!({"version": "2.0"});
        Self { json, buffer: Vec::new() }
    }

    /// A body whose arm is a joint. The clip `rise` lifts it by 4 in 2 seconds, and `reach` moves
    /// it along x.
    pub fn rigged() -> Self {
        let mut model = Self::new(json!({
            "scenes": [{"nodes": [0]}],
            "nodes": [{"name": "body", "mesh": 0, "skin": 0, "children": [1]}, {"name": "arm"}],
            "meshes": [{"name": "skin", "primitives": []}],
        }));
        let bind = [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., 0., -3., 1.];
        let matrices = model.floats("MAT4", 1, &bind);
        model.push("skins", json!({"name": "rig", "joints": [1], "inverseBindMatrices": matrices}));
        for (name, end) in [("rise", [0., 4., 0.]), ("reach", [2., 0., 0.])] {
            let output = model.floats("VEC3", 2, &[[0.; 3], end].concat());
            model.clip(name, 1, "translation", "LINEAR", output);
        }
        model
    }

    /// Adds an item to a top-level list, and returns its index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([]));
        let list = list.as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.buffer.len()}]);
        self.push("bufferViews", view)
    }

    pub fn floats(&mut self, kind: &str, count: usize, floats: &[f32]) -> usize {
        let view = self.view(&bytes_of(floats));
        let accessor =
            json!({"bufferView": view, "componentType": FLOAT, "type": kind, "count": count});
        self.push("accessors", accessor)
    }

    /// Adds a clip of one channel, with keyframes at 0 and 2 seconds.
    pub fn clip(
        &mut self,
        name: &str,
        node: usize,
        path: &str,
        interpolation: &str,
        output: usize,
    ) {
        let input = self.floats("SCALAR", 2, &[0., 2.]);
        let clip = json!({
            "name": name,
            "samplers": [{"input": input, "output": output, "interpolation": interpolation}],
            "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
        });
        self.push("animations", clip);
    }

    /// With the value at a JSON Pointer replaced, or added to its object.
    pub fn with(mut self, pointer: &str, value: Value) -> Self {
        let (outer, key) = pointer.rsplit_once('/').unwrap();
        match self.json.pointer_mut(pointer) {
            Some(place) => *place = value,
            None => self.json.pointer_mut(outer).unwrap()[key] = value,
        }
        self
    }

    /// The text, with its buffer at `uri`.
    pub fn gltf(&self, uri: &str) -> String {
        format!("{:#}", self.clone().with("/buffers/0/uri", json!(uri)).json)
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        container(&[(b"JSON", &text), (b"BIN\0", &self.buffer)])
    }

    /// Imports it, and checks that the result survives both of our formats.
    #[track_caller]
    pub fn import(&self) -> Scene {
        let scene = Scene::from_bytes(&self.glb()).unwrap();
        let saved = scene.to_json().unwrap();
        let ways = [
            Scene::from_json(&saved),
            Scene::from_bytes(&scene.to_bytes().unwrap()),
            Scene::from_document(&Document::from_bytes(&self.glb()).unwrap()),
        ];
        for (way, again) in ways.into_iter().enumerate() {
            assert_eq!(again.unwrap().to_json().unwrap(), saved, "by way {way}");
        }
        scene
    }

    #[track_caller]
    pub fn errors(&self) -> Vec<String> {
        summaries(Scene::from_bytes(&self.glb()).unwrap_err().diagnostics())
    }
}

pub fn container(chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let length = |length: usize| u32::try_from(length).unwrap().to_le_bytes();
    let chunks =
        chunks.iter().map(|(kind, bytes)| [&length(bytes.len()), &kind[..], bytes].concat());
    let chunks: Vec<_> = chunks.flatten().collect();
    [b"glTF", &length(2), &length(12 + chunks.len()), &chunks[..]].concat()
}

pub fn bytes_of(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}

#[track_caller]
pub fn node(scene: &Scene, path: &str) -> NodeId {
    scene.find(path).unwrap_or_else(|| panic!("there is no {path}"))
}

#[track_caller]
pub fn component(scene: &Scene, path: &str, name: &str) -> Value {
    scene.component_json(node(scene, path), name).unwrap().unwrap()
}

/// What is kept of the document.
pub fn extras(scene: &Scene) -> Value {
    scene.component_json(None, "gltf:document").unwrap().unwrap()
}

/// `field: message`. Each must have a position.
pub fn summaries(diagnostics: &[Diagnostic]) -> Vec<String> {
    let summary = |diagnostic: &Diagnostic| {
        assert!(diagnostic.line().is_some(), "{diagnostic}");
        let field = diagnostic.field().map(|field| format!("{field}: ")).unwrap_or_default();
        format!("{field}{}", diagnostic.message())
    };
    diagnostics.iter().map(summary).collect()
}

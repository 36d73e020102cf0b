//! flutter_scene's documents, held to what its own library makes of them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use four_scene::serde_json::{self, Value, json};
use four_scene::{Document, NodeId, Scene};

use crate::{Folder, Run};

/// Where we differ on purpose: flutter_scene loses these in composing `prefab_lossy.fscene`.
const LOSSES: [&str; 8] = [
    // It drops the `visible`, `layers` and lazy link of a prefab's only root.
    "Hidden: fscene:node",
    "Hidden: lazy",
    "Hidden: visible",
    // It leaves a reference from an override to a member dangling.
    "Lossy: fscene:switch",
    // It lets an override of the root's transform overwrite the instance's placement.
    "Lossy: world",
    "Lossy/Base: world",
    "Lossy/Bulb: world",
    "Lossy/Shade: world",
];

fn corpus(suffix: &str) -> Vec<PathBuf> {
    let top = super::top().join("fscene");
    let entries = ["public", "samples"].map(|name| top.join(name).read_dir().unwrap());
    let paths = entries.into_iter().flatten().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| path.to_string_lossy().ends_with(suffix)).collect();
    assert!(!paths.is_empty(), "{} has no {suffix} files", top.display());
    paths
}

#[track_caller]
fn run(folder: &Folder, before: &str, path: &Path, after: &str) {
    let mut command = folder.command(before);
    command.arg(path).args(after.split_whitespace()).arg("--asset-root").arg(super::top());
    let run = Run::from(command);
    assert_eq!(run.code, Some(0), "{before} {}: {}", path.display(), run.stderr);
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

#[test]
#[ignore = "reads ../shared/corpus, which is not part of the repository"]
fn expanding_matches_composing_but_for_its_losses() {
    let folder = Folder::with(&[]);
    for composed in corpus(".composed.fscene") {
        let path = PathBuf::from(composed.to_str().unwrap().replace(".composed", ""));
        let losses = if path.ends_with("prefab_lossy.fscene") { &LOSSES[..] } else { &[] };
        let losses: BTreeSet<_> = losses.iter().map(|&loss| loss.to_owned()).collect();
        let theirs = Theirs::facts(&read_json(&composed));
        run(&folder, "convert", &path, "linked.json");
        for source in [path.clone(), folder.path("linked.json")] {
            run(&folder, "convert --expand", &source, "flat.json");
            let mut ours = Ours::facts(&folder.path("flat.json"));
            // Both stop at a cycle. We keep the link, as a lazy one.
            ours.retain(|_, fact| *fact != json!(path.file_name().unwrap().to_str()));
            assert_eq!(differences(&ours, &theirs), losses, "{}", path.display());
        }
    }
}

#[test]
#[ignore = "reads ../shared/corpus, which is not part of the repository"]
fn payloads_keep_their_bytes_and_each_instance_has_its_own_rig() {
    let samples = corpus("rig.fsceneb")[0].parent().unwrap().to_owned();
    let payloads = read_json(&samples.join("rig.payloads.json"));
    for name in ["rig.fsceneb", "rig_manifest.fscene", "rig_user.fscene"] {
        let scene = Scene::load(samples.join(name)).unwrap();
        for (id, hex) in payloads.as_object().unwrap() {
            let bytes = scene.embedded_bytes(&format!("CCEC2MQCFH6P93C8S1XDYHD70W/chunk:{id}"));
            let spelled: String = bytes.unwrap().iter().map(|byte| format!("{byte:02x}")).collect();
            assert_eq!(spelled, *hex, "{id} in {name}");
        }
    }
    let mut scene = Scene::load(samples.join("rig_user.fscene")).unwrap();
    let wave = scene.find_clip(scene.find("Second"), "Wave").unwrap();
    scene.apply_clip(wave, 0.5).unwrap();
    let hip = |body| {
        let skin = scene.skin_of(scene.find(body).unwrap()).unwrap();
        scene.joint_matrices(skin).unwrap()[0][12..15].to_vec()
    };
    assert_eq!([hip("Rig/Rig/Body"), hip("Second/Rig/Body")], [[-1.0, 0.0, 0.0], [1.0, 0.25, 0.0]]);
}

/// What is so of each node, under keys such as `Lamp/Bulb: world`. A reference is the path that it
/// leads to, and an asset is its value.
type Facts = BTreeMap<String, Value>;

fn differences(ours: &Facts, theirs: &Facts) -> BTreeSet<String> {
    let numbers = |fact: &Value| serde_json::from_value::<[f64; 16]>(fact.clone()).unwrap();
    let agree = |key: &String| match (ours.get(key), theirs.get(key)) {
        (Some(ours), Some(theirs)) if key.ends_with(": world") => {
            numbers(ours).iter().zip(numbers(theirs)).all(|(a, b)| (a - b).abs() < 1e-5)
        }
        (ours, theirs) => ours == theirs,
    };
    ours.keys().chain(theirs.keys()).filter(|key| !agree(key)).cloned().collect()
}

/// Namesakes are told apart by their order.
fn free_path(paths: &BTreeMap<String, String>, parent: &str, name: &str) -> String {
    let mut path = format!("{parent}/{name}").trim_start_matches('/').to_owned();
    while paths.values().any(|taken| *taken == path) {
        path.push('\'');
    }
    path
}

fn map_values(value: &Value, convert: impl Fn(&Value) -> Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(convert).collect(),
        Value::Object(members) => members.iter().map(|(key, it)| (key, convert(it))).collect(),
        other => other.clone(),
    }
}

/// A composed document, read without the importer.
struct Theirs<'t> {
    file: &'t Value,
    paths: BTreeMap<String, String>,
}

impl<'t> Theirs<'t> {
    fn facts(file: &'t Value) -> Facts {
        let (mut this, mut facts) = (Self { file, paths: BTreeMap::new() }, Facts::new());
        let identity = std::array::from_fn(|at| f64::from(at % 5 == 0));
        this.place(&file["roots"], "", identity, &mut facts);
        for (id, path) in &this.paths {
            let node = &file["nodes"][id];
            let mut note = |what: &str, fact| facts.insert(format!("{path}: {what}"), fact);
            note("visible", json!(node["visible"] != false));
            if let Some(layers) = node.get("layers") {
                note("fscene:node", json!({"layers": layers}));
            }
            if let Some(link) = node.get("instance") {
                note("lazy", link["source"].clone());
            }
            if let Some(skin) = node.get("skin") {
                let joints = &file["skins"][skin.as_str().unwrap()]["joints"];
                note("joints", map_values(joints, |id| json!(this.paths[id.as_str().unwrap()])));
            }
            for component in node["components"].as_array().into_iter().flatten() {
                let properties = component.get("properties").cloned().unwrap_or(json!({}));
                let name = format!("fscene:{}", component["type"].as_str().unwrap());
                assert_eq!(note(&name, this.plain(&properties)), None);
            }
        }
        facts
    }

    fn place(&mut self, ids: &Value, parent: &str, above: [f64; 16], facts: &mut Facts) {
        for id in ids.as_array().into_iter().flatten().map(|id| id.as_str().unwrap()) {
            let node = &self.file["nodes"][id];
            let path = free_path(&self.paths, parent, node["name"].as_str().unwrap());
            let local = local_matrix(&node["transform"]);
            let world = std::array::from_fn(|at| {
                (0..4).map(|k| above[4 * k + at % 4] * local[at / 4 * 4 + k]).sum()
            });
            facts.insert(format!("{path}: world"), json!(world));
            self.paths.insert(id.to_owned(), path.clone());
            self.place(&node["children"], &path, world, facts);
        }
    }

    fn plain(&self, value: &Value) -> Value {
        const TAGS: [&str; 13] =
            ["b", "i", "d", "s", "v2", "v3", "v4", "q", "m4", "c", "list", "map", "rref"];
        let sole = value.as_object().filter(|it| it.len() == 1).and_then(|it| it.iter().next());
        let pooled = |id| self.file["resources"].get(id).or_else(|| self.file["payloads"].get(id));
        match (sole, value.as_str().and_then(pooled)) {
            (Some((tag, id)), _) if tag == "nref" => json!(self.paths.get(id.as_str().unwrap())),
            (Some((tag, content)), _) if TAGS.contains(&tag.as_str()) => self.plain(content),
            (_, Some(asset)) => self.plain(asset),
            _ => map_values(value, |inner| self.plain(inner)),
        }
    }
}

fn local_matrix(transform: &Value) -> [f64; 16] {
    if let Some(matrix) = transform.get("matrix") {
        return serde_json::from_value(matrix.clone()).unwrap();
    }
    let part =
        |key: &str| serde_json::from_value::<Vec<f64>>(transform["trs"][key].clone()).unwrap();
    let (t, s, [x, y, z, w]) = (part("t"), part("s"), part("r").try_into().unwrap());
    let columns = [
        [1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + z * w), 2.0 * (x * z - y * w), 0.0],
        [2.0 * (x * y - z * w), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + x * w), 0.0],
        [2.0 * (x * z + y * w), 2.0 * (y * z - x * w), 1.0 - 2.0 * (x * x + y * y), 0.0],
        [t[0], t[1], t[2], 1.0],
    ];
    std::array::from_fn(|at| columns[at / 4][at % 4] * s.get(at / 4).unwrap_or(&1.0))
}

/// An expanded file of ours, in which an instance and its only root count as one node.
struct Ours {
    document: Document,
    file: Value,
    paths: BTreeMap<String, String>,
}

impl Ours {
    fn facts(path: &Path) -> Facts {
        let (document, file) = (Document::load(path).unwrap(), read_json(path));
        let (mut this, mut chains) = (Self { document, file, paths: BTreeMap::new() }, Vec::new());
        this.place(this.document.roots().collect(), "", &mut chains);
        let (document, mut facts) = (&this.document, Facts::new());
        for chain in chains {
            let (inner, spelled) =
                (chain[chain.len() - 1], document.spelling(chain[chain.len() - 1]));
            let path = &this.paths[&spelled];
            let mut note = |what: &str, fact| facts.insert(format!("{path}: {what}"), fact);
            note("world", json!(document.world_matrix(inner)));
            note("visible", json!(chain.iter().all(|&id| document.is_visible(id).unwrap())));
            let saved =
                this.file["nodes"].as_array().unwrap().iter().find(|it| it["id"] == *spelled);
            if let Some(source) = saved.unwrap()["instance"]["source"].as_str() {
                note("lazy", json!(source.rsplit('/').next()));
            }
            if let Some(skin) = document.skin_of(inner) {
                let joints = document.skin(skin).unwrap().joints.iter();
                note("joints", joints.map(|&id| &*this.paths[&document.spelling(id)]).collect());
            }
            for name in document.component_names(inner) {
                let mut fact = this.plain(&document.component_json(inner, name).unwrap().unwrap());
                // These record how the source spelled things, which `Theirs` has made plain.
                let fields = fact.as_object_mut().unwrap();
                fields.retain(|key, _| !key.starts_with('/'));
                if name != "fscene:node" || !fields.is_empty() {
                    note(name, fact);
                }
            }
        }
        facts
    }

    fn place(&mut self, ids: Vec<NodeId>, parent: &str, chains: &mut Vec<Vec<NodeId>>) {
        for id in ids {
            let only_root = |&id: &NodeId| {
                let [child] = self.document.children(id).collect::<Vec<_>>()[..] else {
                    return None;
                };
                let scope = self.document.spelling(id) + "/";
                self.document.spelling(child).starts_with(&scope).then_some(child)
            };
            let chain: Vec<_> = std::iter::successors(Some(id), only_root).collect();
            let inner = chain[chain.len() - 1];
            let path = free_path(&self.paths, parent, self.document.name(id).unwrap());
            self.paths.insert(self.document.spelling(inner), path.clone());
            chains.push(chain);
            self.place(self.document.children(inner).collect(), &path, chains);
        }
    }

    fn plain(&self, value: &Value) -> Value {
        match (value["$node"].as_str(), value["$asset"].as_str()) {
            (Some(id), _) => json!(self.paths.get(id)),
            (_, Some(key)) => {
                let mut asset = self.plain(&self.file["assets"][key]["value"]);
                // The composed files are of version 4, which says this by its number.
                asset.as_object_mut().unwrap().remove("legacyWinding");
                asset
            }
            _ => map_values(value, |inner| self.plain(inner)),
        }
    }
}

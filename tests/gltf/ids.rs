//! Ids hold when a model is exported again.

use std::collections::BTreeMap;

use four_scene::serde_json::{Value, json};
use four_scene::{NodeId, Scene};

use crate::support::{Model, node};

/// Namesakes and unnamed nodes, told apart by place, by mesh, and by what is below them.
fn street() -> Vec<Value> {
    let nodes = json!([
        {"name": "street", "children": [1, 2, 3, 4, 5, 6]},
        {"name": "lamp", "translation": [1, 0, 0]},
        {"name": "lamp", "translation": [2, 0, 0]},
        {"mesh": 0},
        {"mesh": 1},
        {"children": [7]},
        {"children": [8]},
        {"name": "cat"},
        {"name": "dog"},
        {"children": [10]},
        {"name": "cat"},
    ]);
    nodes.as_array().unwrap().clone()
}

/// Exports the nodes, their children and the meshes in a random order. Each node is tagged with its
/// index in `nodes`, and the result has the id for each tag.
fn export(nodes: &[Value], seed: u64) -> BTreeMap<u64, NodeId> {
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut order, swaps_meshes) = (Vec::from_iter(0..nodes.len()), random.bool());
    random.shuffle(&mut order);
    let mut exported = Vec::new();
    for &old in &order {
        let mut node = nodes[old].clone();
        node["extras"] = json!({"tag": old});
        if let Some(Value::Array(children)) = node.get_mut("children") {
            random.shuffle(children);
            children.iter_mut().for_each(|it| *it = json!(order.iter().position(|old| it == old)));
        }
        if let Some(mesh) = node.get_mut("mesh").filter(|_| swaps_meshes) {
            *mesh = json!(1 - mesh.as_u64().unwrap());
        }
        exported.push(node);
    }
    let mesh = |index| json!({"primitives": [{"attributes": {"POSITION": index}}]});
    let meshes = if swaps_meshes { [1, 0] } else { [0, 1] }.map(mesh);
    let accessors = [1, 2].map(|size| json!({"min": [0, 0, 0], "max": [size, size, size]}));
    let scene =
        Model::new(json!({"nodes": exported, "meshes": meshes, "accessors": accessors})).import();
    let tag =
        |id| scene.component_json(id, "gltf:node").unwrap().unwrap()["extras"]["tag"].as_u64();
    scene.nodes().map(|id| (tag(id).unwrap(), id)).collect()
}

#[test]
fn nodes_keep_theirs_when_others_are_added_and_all_are_reordered() {
    let (before, mut nodes) = (export(&street(), 0), street());
    nodes[0]["children"] = json!([1, 2, 3, 4, 5, 6, 11, 12, 13, 14]);
    nodes[9]["children"] = json!([10, 15]);
    nodes.extend([
        json!({"name": "lamp", "translation": [0.5, 0, 0]}),
        json!({"mesh": 0, "scale": [2, 2, 2]}),
        json!({"name": "cat"}),
        json!({}),
        json!({"name": "kitten"}),
        json!({}),
    ]);
    for seed in 1..20 {
        let mut after = export(&nodes, seed);
        assert_eq!(after.split_off(&11).len(), 6);
        assert_eq!(after, before, "with seed {seed}");
    }
}

#[test]
fn a_named_node_keeps_its_id_through_edits_and_a_given_one_through_anything() {
    let import = |nodes| Model::new(json!({"nodes": nodes})).import();
    let extras = json!({"four:id": "exit"});
    let before = import(json!([{"name": "a"}, {"name": "door", "extras": extras}]));
    let after = import(
        json!([{"name": "a", "scale": [2, 2, 2], "children": [1]}, {"name": "gate", "extras": extras}]),
    );
    assert_eq!(node(&before, "a"), node(&after, "a"));
    assert_eq!(node(&before, "door"), node(&after, "a/gate"));
}

#[test]
fn identical_twins_get_an_id_each() {
    assert_eq!(
        Model::new(json!({"nodes": [{}, {}, {"name": "a"}, {"name": "a"}]})).import().len(),
        4
    );
}

#[test]
fn skins_and_clips_keep_theirs_named_or_not() {
    for names in [["rise", "reach", "hop"], [""; 3], ["take"; 3]] {
        let mut model = Model::rigged().with("/skins/0/name", json!(names[0].replace("take", "")));
        model.json["animations"][0]["name"] = json!(names[0]);
        model.json["animations"][1]["name"] = json!(names[1]);
        let before = model.import();

        let output = model.floats("VEC3", 2, &[7.; 6]);
        model.clip(names[2], 1, "translation", "LINEAR", output);
        model.push("skins", json!({"joints": [0]}));
        for list in ["animations", "skins"] {
            model.json[list].as_array_mut().unwrap().reverse();
        }
        let after = model.with("/nodes/0/skin", json!(1)).import();
        assert_eq!((after.clips(None).count(), after.skins(None).count()), (3, 2));
        assert!(before.clips(None).all(|(id, clip)| after.clip(id) == Some(clip)));
        assert!(before.skins(None).all(|(id, skin)| after.skin(id) == Some(skin)));
    }
}

/// Overrides in users' files are saved under these.
#[test]
fn they_never_change() {
    let ids = |scene: Scene| {
        let rigs = scene.skins(None).map(|it| it.0).chain(scene.clips(None).map(|it| it.0));
        let rigs = rigs.map(|id| id.to_string());
        Vec::from_iter(scene.nodes().map(|id| id.to_string()).chain(rigs)).join(" ")
    };
    let unnamed =
        Model::rigged().with("/skins/0/name", json!("")).with("/animations/0/name", json!(""));
    assert_eq!(
        ids(unnamed.import()),
        "DVJD2CMCC1Y0R 7ART6ZM9G3EJP 9PM9CC3SD3KCE 0K3KK33AAB1YP 2Q2SRJDV9V85D"
    );
    let street = Vec::from_iter(export(&street(), 0).into_values().map(|id| id.to_string()));
    assert_eq!(
        street[1..6].join(" "),
        "0KR02T953X602 923WAVM5W5XRZ 3E8MFW3B2NBGF EQH7NR143XFGM 0MY5JJ1H9H973"
    );
}

//! A real validator and the loader must agree on what a clean file is.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use four_scene::serde_json::{self, Value, json};
use four_scene::{
    BoxError, LoadOptions, NodeId, Registry, SaveOptions, Scene, SceneComponent, SceneValue,
};

use crate::support::registry;

fn is_valid(registry: &Registry, file: &Value) -> bool {
    let schema = serde_json::from_str(&registry.json_schema()).unwrap();
    jsonschema::draft7::meta::validate(&schema).unwrap();
    jsonschema::draft7::new(&schema).unwrap().is_valid(file)
}

fn load(registry: &Registry, file: &Value) -> four_scene::Result<Scene> {
    let options = LoadOptions::new().registry(registry.clone()).strict(true);
    Scene::from_json_with(&file.to_string(), &options)
}

fn file_with(components: Value) -> Value {
    json!({"format": "four-scene", "version": 1, "nodes": [{"id": "n", "components": components}]})
}

/// The file loads and is valid, and so is what saving makes of it.
#[track_caller]
fn assert_clean(registry: &Registry, file: &Value) {
    let scene = load(registry, file).unwrap();
    assert!(is_valid(registry, file), "the schema refuses {file}");
    let (text, _) = scene.to_json_with(&SaveOptions::new().registry(registry.clone())).unwrap();
    assert!(is_valid(registry, &serde_json::from_str(&text).unwrap()), "the schema refuses {text}");
}

#[track_caller]
fn assert_mistaken(registry: &Registry, file: &Value) {
    assert!(load(registry, file).is_err(), "the loader accepts {file}");
    assert!(!is_valid(registry, file), "the schema accepts {file}");
}

/// Checks lists of good and of bad payloads, for a component that is saved as this type.
macro_rules! agree {
    ($ty:ty, $good:tt, $bad:tt) => {{
        #[derive(SceneComponent)]
        struct It($ty);

        for payload in json!($good).as_array().unwrap() {
            assert_clean(&registry!(It), &file_with(json!({"it": payload})));
        }
        for payload in json!($bad).as_array().unwrap() {
            assert_mistaken(&registry!(It), &file_with(json!({"it": payload})));
        }
    }};
}

#[test]
fn scalars() {
    agree!(bool, [true], [1, "true", null]);
    agree!(u8, [0, 255, 1.0], [256, -1, 1.5, "1"]);
    agree!(u64, [1, "18446744073709551615"], [-1, "-1", "many", ""]);
    agree!(i128, [-1, "-170141183460469231731687303715884105728"], [0.5, "1.5"]);
    agree!(f32, [1, -0.5, "NaN", "Infinity", "-Infinity"], ["nan", "1.0", null]);
    agree!(char, ["a", "🦀"], ["", "ab"]);
    agree!((), [null], [{}]);
    agree!(NodeId, [{"$node": "n"}], ["n", {"$node": ""}, {"$node": 1}, {"$node": "n", "x": 1}]);
    agree!(Value, [null, {"any": [1, "thing"]}], []);
}

#[test]
fn options() {
    #[derive(SceneValue)]
    struct Count(Option<Box<Count>>);

    agree!(Option<u8>, [null, 1], ["1"]);
    agree!(Option<Option<u8>>, [null, 1, {"$some": null}], [{"$some": "1"}]);
    agree!(Option<()>, [null, {"$some": null}], [1]);
    agree!(Count, [null, {"$some": {"$some": null}}], [1]);
}

#[test]
fn collections() {
    #[derive(SceneValue, PartialEq, Eq, PartialOrd, Ord)]
    enum Side {
        Left,
        Right,
    }

    agree!(Vec<u8>, [[], [1, 2]], [[300], {}]);
    agree!(BTreeSet<char>, [["b", "a"]], [[1]]);
    agree!([f32; 2], [[1, 2], {"x": 1, "y": 2}], [[1], [1, 2, 3], {"x": 1}]);
    agree!([u8; 0], [[]], [[1]]);
    agree!((u8, String), [[1, "a"]], [[1], ["a", 1], [1, "a", 2]]);
    agree!(BTreeMap<String, u8>, [{"a": 1, "$$b": 2}, [["a", 1]]], [{"a": "b"}, {"$node": 1}]);
    agree!(BTreeMap<char, u8>, [{"a": 1, "$$": 2}], [{"ab": 1}]);
    agree!(BTreeMap<i8, u8>, [{"-1": 1}], [{"a": 1}]);
    agree!(BTreeMap<Side, u8>, [{"Left": 1}], [{"Up": 1}]);
    agree!(BTreeMap<(u8, u8), bool>, [[[[1, 2], true]]], [{"a": true}, [[[1, 2]]]]);
    agree!(Duration, [{"secs": 1, "nanos": 2}], [{"secs": 1}]);
}

#[test]
fn structs() {
    #[derive(SceneValue)]
    #[scene(discard = "old")]
    struct Größe {
        #[scene(alias = "w")]
        width: u8,
        #[scene(default, alias = "h")]
        height: u8,
    }

    #[derive(SceneValue)]
    #[scene(discard)]
    struct Open {}

    #[derive(SceneValue)]
    struct Grown(u8, Option<u8>);

    #[derive(SceneValue)]
    struct Tree<T> {
        value: T,
        children: Vec<Tree<T>>,
    }

    agree!(
        Größe,
        [{"width": 1}, {"w": 1, "h": 2}, {"width": 1, "old": []}, {"width": 1, "w": 1}, {"w": 1, "h": 1, "height": 1}],
        [{}, {"w": 1, "hieght": 1}, {"w": ""}]
    );
    agree!(Open, [{"any": 1}], [[]]);
    agree!(Grown, [[1], [1, 2]], [[], [1, 2, 3]]);
    agree!(
        Tree<u8>,
        [{"value": 1, "children": [{"value": 2, "children": []}]}],
        [{"value": 1, "children": [{"value": "2", "children": []}]}]
    );
}

#[test]
fn enums() {
    #[derive(SceneValue)]
    enum Mode {
        #[scene(alias = "Fixed")]
        Rigid,
        Spring(f32),
        Orbit {
            radius: Option<f32>,
        },
    }

    #[derive(SceneValue)]
    #[scene(tag = "type")]
    enum Form {
        Point,
        #[scene(alias = "Sphere")]
        Ball {
            radius: f32,
        },
    }

    agree!(
        Mode,
        ["Rigid", "Fixed", {"Rigid": null}, {"Spring": 1}, "Orbit", {"Orbit": {"radius": 1}}],
        ["rigid", "Spring", {}, {"Spring": "a"}, {"Spring": 1, "Rigid": null}]
    );
    agree!(
        Form,
        ["Point", {"type": "Point"}, {"type": "Sphere", "radius": 1}],
        ["Ball", {"type": "Ball"}, {"radius": 1}, {"type": "Point", "radius": 1}]
    );
}

#[test]
fn versions_aliases_and_unknown_components() {
    #[derive(SceneComponent)]
    #[scene(alias = "pace", version = 2, migrate = from_text)]
    struct Speed(u8);

    #[derive(SceneComponent, Default)]
    #[scene(lenient, default)]
    struct Settings {
        volume: u8,
    }

    fn from_text(_: u32, data: &mut Value) -> Result<(), BoxError> {
        *data = data.as_str().ok_or("not text")?.parse::<u8>()?.into();
        Ok(())
    }

    let registry = registry!(Speed, Settings);
    for good in
        [json!({"speed@2": 1}), json!({"pace@2": 1}), json!({"speed": "1", "settings": null})]
    {
        assert_clean(&registry, &file_with(good));
    }
    for bad in [json!({"speed@2": "1"}), json!({"pace@2": "1"}), json!({"settings": 3})] {
        assert_mistaken(&registry, &file_with(bad));
    }
    assert!(is_valid(&registry, &file_with(json!({"speed@3": [], "weather": "rain"}))));
}

#[test]
fn nodes_and_sections() {
    #[derive(SceneComponent)]
    struct Score(u8);

    let registry = registry!(Score);
    let file = json!({
        "$schema": "scene.schema.json",
        "format": "four-scene",
        "version": 1,
        "meta": {"title": "cave"},
        "globals": {"score": 1},
        "nodes": [
            {"id": "a", "name": "a", "position": [1, 2, 3], "rotation": [0, 0, 1, 0], "parent": null},
            {"parent": "a", "scale": {"x": 1, "y": 2, "z": 3}, "pivot": [1, 0, 0], "visible": false},
            {"matrix": vec![2; 16]},
        ],
    });
    assert_clean(&registry, &file);
    for (key, mistake) in [
        ("format", json!("other")),
        ("version", json!(3)),
        ("globals", json!({"score": "1"})),
        ("nodes", json!({})),
        ("nodes", json!([{"id": ""}])),
        ("nodes", json!([{"position": [1, 2]}])),
        ("nodes", json!([{"postion": [1, 2, 3]}])),
        ("nodes", json!([{"components": []}])),
    ] {
        let mut file = file.clone();
        file[key] = mistake;
        assert_mistaken(&registry, &file);
    }
}

#[test]
fn snapshots() {
    #[derive(SceneComponent)]
    struct Gun {
        ammo: u8,
        #[scene(transient, snapshot)]
        heat: f32,
    }

    let with_state = |state| {
        let mut file = file_with(json!({"gun": {"ammo": 1}}));
        file["state"] = state;
        file
    };
    let of_gun = |gun| with_state(json!({"nodes": [{"id": "n", "components": {"gun": gun}}]}));
    let registry = registry!(Gun);
    assert_clean(&registry, &of_gun(json!({"heat": 0.5})));
    assert_clean(&registry, &with_state(json!({"mint": "x", "order": {"gun": ["n", null]}})));
    assert_mistaken(&registry, &of_gun(json!({"ammo": 1})));
    assert_mistaken(&registry, &of_gun(json!({"heat": true})));
    assert_mistaken(&registry, &with_state(json!({"nodes": [{}]})));
}

#[test]
fn values_with_versions() {
    #[derive(SceneValue)]
    #[scene(version = 3, migrate = crate::support::unchanged)]
    struct Grid {
        cells: u8,
    }

    agree!(
        Option<Grid>,
        [null, {"cells": 1}, {"$version@2": {"cells": 1}}, {"$version@3": {"cells": 1}}],
        [{"$version@3": {"cells": true}}, {"$version@3": {}}]
    );
}

#[test]
fn flattened_structs_and_trait_objects() {
    #[four_scene::scene_trait]
    trait Effect {}

    #[four_scene::scene_impl(name = "burn", alias = "fire")]
    impl Effect for u8 {}

    #[derive(SceneValue)]
    struct Part {
        effect: Box<dyn Effect>,
    }

    #[derive(SceneValue)]
    struct Whole {
        #[scene(flatten)]
        part: Part,
    }

    agree!(
        Whole,
        [{"effect": {"burn": 1}}, {"effect": {"fire": 1}}],
        [{}, {"part": {"effect": {"burn": 1}}}, {"effect": {"burn": true}}, {"effect": 1}]
    );
    agree!(Result<u8, ()>, [{"Ok": 1}, {"Err": null}], [{"Ok": null}, 1]);
}

//! Where a model's bytes come from.

use std::fs;
use std::io::ErrorKind;

use four_scene::serde_json::{Value, json};
use four_scene::{DiagnosticKind, Document, Limits, LoadOptions, Scene};

use crate::support::{FLOAT, Model, bytes_of, container, node, summaries};

fn saved(scene: four_scene::Result<Scene>) -> String {
    scene.unwrap().to_json().unwrap()
}

#[test]
fn a_data_uri_is_base64_or_percent_encoded() {
    let mut model = Model::new(json!({"nodes": [{}]}));
    let output =
        model.push("accessors", json!({"componentType": FLOAT, "type": "VEC3", "count": 2}));
    model.clip("clip", 0, "scale", "STEP", output);
    let uris = [
        "data:application/octet-stream;base64,AAAAAAAAAEA=",
        "data:application/gltf-buffer;base64,AAAAAAAA\r\nAEA",
        "DATA:;base64,AAAAAAAAAEA%3d",
        "data:,%00%00%00%00%00%00%00@",
    ];
    for uri in uris {
        assert_eq!(saved(Scene::from_json(&model.gltf(uri))), saved(Ok(model.import())));
    }
}

#[test]
fn an_integer_may_be_spelled_as_a_decimal() {
    fn respell(value: &mut Value) {
        match value {
            Value::Number(number) => *value = json!(number.as_f64()),
            Value::Array(items) => items.iter_mut().for_each(respell),
            Value::Object(members) => members.values_mut().for_each(respell),
            _ => {}
        }
    }
    let mut model = Model::rigged().with("/bufferViews/1/byteStride", json!(12));
    let (indices, values) = (model.view(&[1]), model.view(&bytes_of(&[7., 8., 9.])));
    let sparse = json!({"count": 1, "values": {"bufferView": values},
        "indices": {"bufferView": indices, "componentType": 5121}});
    let mut model = model.with("/accessors/1/sparse", sparse);
    respell(&mut model.json);
    assert!(model.json.to_string().contains(r#""componentType":5121.0"#));

    let mut scene = model.import();
    scene.apply_clip(scene.find_clip(None, "rise").unwrap(), 2.0).unwrap();
    assert_eq!(scene.transform(node(&scene, "body/arm")).unwrap().position, [7., 8., 9.]);
}

#[test]
fn a_file_is_found_beside_the_model_and_within_the_confinement() {
    let (folder, model) = (tempfile::tempdir().unwrap(), Model::rigged());
    let (models, path) = (folder.path().join("models"), folder.path().join("models/hero.gltf"));
    fs::create_dir(&models).unwrap();
    fs::write(folder.path().join("é 100%.bin"), &model.buffer).unwrap();
    fs::write(&path, model.gltf("../%C3%A9%20100%.bin")).unwrap();
    let options = LoadOptions::new().asset_root(folder.path());
    assert_eq!(Scene::load_with(&path, &options).unwrap().clips(None).count(), 2);
    assert_eq!(Document::load_with(&path, &options).unwrap().clips(None).count(), 2);

    let error = Scene::load_with(&path, &options.confine_sources(models)).unwrap_err();
    assert_eq!(
        summaries(error.diagnostics()),
        [
            "buffers[0].uri: cannot read the buffer \"../é 100%.bin\": it is outside the folder that \
          sources are confined to"
        ]
    );
}

#[test]
fn no_spelling_of_a_path_leaves_the_confinement() {
    let (folder, model) = (tempfile::tempdir().unwrap(), Model::rigged());
    let (models, path) = (folder.path().join("models"), folder.path().join("models/hero.gltf"));
    fs::create_dir(&models).unwrap();
    fs::write(folder.path().join("a.bin"), &model.buffer).unwrap();
    let options = LoadOptions::new().asset_root(folder.path());
    for uri in ["%2e%2e%2Fa.bin", "..\\a.bin", "..%5ca.bin", "./b/../../a.bin", "%2Fa.bin"] {
        fs::write(&path, model.gltf(uri)).unwrap();
        Scene::load_with(&path, &options).unwrap();
        let error = Scene::load_with(&path, &options.clone().confine_sources(&models)).unwrap_err();
        assert!(error.to_string().contains("outside the folder"), "{uri}: {error}");
    }
}

#[test]
fn a_prefab_s_buffer_comes_through_the_resolver() {
    let model = Model::rigged();
    let mut scene = Scene::new();
    scene.set_load_options(LoadOptions::new().resolver(move |source: &str| match source {
        "models/hero.gltf" => Ok(model.gltf("./data/hero.bin").into_bytes()),
        "models/data/hero.bin" => Ok(model.buffer.clone()),
        _ => Err(ErrorKind::NotFound.into()),
    }));
    let hero = scene.spawn("hero");
    scene.instantiate(hero, "models/hero.gltf").unwrap();
    assert!(scene.find_clip(hero, "rise").is_some());
}

#[test]
fn no_other_uri_reaches_the_resolver() {
    let options = LoadOptions::new().resolver(|source: &str| panic!("{source} was asked for"));
    for uri in
        ["https://example.invalid/a.bin", "//example.invalid/a.bin", "file:a.bin", "C:\\a.bin"]
    {
        let scene = Scene::from_json_with(&Model::rigged().gltf(uri), &options).unwrap();
        let warning = scene.warnings()[0].message();
        assert!(warning.starts_with("expected a relative path or a data URI"), "{warning}");
    }
}

#[test]
fn a_buffer_of_geometry_alone_is_never_read() {
    let mut model = Model::new(json!({"nodes": [{"mesh": 0}], "meshes": [{"primitives": []}]}));
    model.floats("VEC3", 1, &[0.; 3]);
    let options = LoadOptions::new().resolver(|source: &str| panic!("{source} was asked for"));
    assert_eq!(Scene::from_json_with(&model.gltf("a.bin"), &options).unwrap().len(), 1);
}

#[test]
fn an_extension_s_chunk_is_passed_over() {
    let text = br#"{"asset": {"version": "2.1"}, "nodes": [{}]}"#;
    let file = container(&[(b"JSON", text), (b"ACME", b"1234")]);
    assert_eq!(Scene::from_bytes(&file).unwrap().len(), 1);
}

#[test]
fn limits_hold() {
    let load = |model: &Model, limits| {
        Scene::from_bytes_with(&model.glb(), &LoadOptions::new().limits(limits))
            .map_err(|it| it.kind())
            .err()
    };
    assert_eq!(load(&Model::rigged(), Limits::new().max_nodes(1)), Some(DiagnosticKind::Limit));

    let zeros = json!({"componentType": FLOAT, "type": "VEC3", "count": u64::MAX});
    let vast = Model::rigged().with("/accessors/1", zeros);
    assert_eq!(load(&vast, Limits::new()), Some(DiagnosticKind::Limit));

    let limits = Limits::new().max_expanded_size(1000);
    let channel = Model::rigged().json["animations"][0]["channels"][0].clone();
    let repeated = Model::rigged().with("/animations/0/channels", json!(vec![channel; 100]));
    assert_eq!([load(&Model::rigged(), limits), load(&repeated, limits)], [None, None]);
    // Each channel has a copy of its target's name.
    let repeated = repeated.with("/nodes/1/name", json!("arm".repeat(10_000)));
    assert_eq!(load(&repeated, limits), Some(DiagnosticKind::Limit));
}

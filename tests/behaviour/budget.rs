//! What a load with types is charged for.

use four_scene::{DiagnosticKind, Limits, LoadOptions, Scene, SceneComponent, SceneValue};

use crate::common::file;

/// A `null` in a file, and 4 KiB in memory.
type Page = Option<[[u32; 32]; 32]>;

#[derive(SceneComponent, Default)]
#[scene(lenient, default)]
struct Book {
    pages: Vec<Page>,
}

#[derive(SceneValue)]
struct Preface {
    pages: Vec<Page>,
}

fn within(bytes: u64) -> LoadOptions {
    LoadOptions::new().limits(Limits::new().max_expanded_size(bytes))
}

fn pages(count: usize) -> String {
    format!(r#"{{"pages": [{}]}}"#, vec!["null"; count].join(","))
}

#[test]
fn a_value_counts_at_its_size_in_memory_and_no_leniency_excuses_it() {
    let load = |count| {
        let text = file(&format!(r#""globals": {{"book": {}}}"#, pages(count)));
        Scene::from_json_with(&text, &within(1 << 20).keep_invalid(true))
    };
    assert_eq!(load(200).unwrap().global::<Book>().unwrap().pages.len(), 200);
    assert_eq!(load(400).unwrap_err().kind(), DiagnosticKind::Limit);
}

#[test]
fn meta_counts_too() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slot");
    let load = |count| {
        std::fs::write(&path, file(&format!(r#""meta": {}"#, pages(count)))).unwrap();
        four_scene::load_meta_with::<Preface>(&path, &within(1 << 20))
            .map(|it| it.unwrap().pages.len())
    };
    assert_eq!(load(200).unwrap(), 200);
    assert_eq!(load(400).unwrap_err().kind(), DiagnosticKind::Limit);
}

#[cfg(feature = "lz4")]
#[test]
fn the_json_of_a_changed_type_is_freed_once_it_is_decoded() {
    use four_scene::serde_json::json;
    use four_scene::{Compression, Document, SaveOptions};

    #[derive(SceneComponent)]
    struct Chunk {
        #[scene(default)]
        biome: u8,
        tiles: Vec<u8>,
    }

    let mut document = Document::new();
    for _ in 0..16 {
        let chunk = document.spawn("");
        document.set_component_json(chunk, "chunk", &json!({"tiles": vec![0; 4096]})).unwrap();
    }
    let (bytes, _) =
        document.to_bytes_with(&SaveOptions::new().compression(Compression::Lz4)).unwrap();
    // As JSON the chunks take 2 MiB together.
    let scene = Scene::from_bytes_with(&bytes, &within(1 << 20)).unwrap();
    assert_eq!(
        scene.query::<Chunk>().filter(|(_, it)| (it.biome, it.tiles.len()) == (0, 4096)).count(),
        16
    );
}

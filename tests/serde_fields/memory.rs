//! What a value is charged to the load's budget.

use std::collections::{BTreeMap, HashMap};

use four_scene::{DiagnosticKind, Limits, LoadOptions, Scene, SceneComponent};
use serde::{Deserialize, Serialize};

use crate::file;

fn within(bytes: u64) -> LoadOptions {
    LoadOptions::new().limits(Limits::new().max_expanded_size(bytes))
}

#[test]
fn a_value_counts_at_its_size_in_memory() {
    /// A `null` in a file, and 4 KiB in memory.
    type Page = Option<[[u32; 32]; 32]>;
    deriving! { ()
        struct Blank {
            #[serde(default)]
            page: Page,
        }
        enum Pages {
            List(Vec<Page>),
            Linked(std::collections::LinkedList<Page>),
            Boxed(Vec<Option<Box<Blank>>>),
            Map(BTreeMap<u32, Page>),
            Pairs(HashMap<(u32,), Page>),
        }
    }
    #[derive(SceneComponent)]
    struct Book {
        #[scene(serde)]
        it: Pages,
    }
    for (outline, item) in [
        (r#"{"List": [@]}"#, "null"),
        (r#"{"Linked": [@]}"#, "null"),
        (r#"{"Boxed": [@]}"#, "{}"),
        (r#"{"Map": {@}}"#, r#""N": null"#),
        (r#"{"Pairs": [@]}"#, "[[N], null]"),
    ] {
        let load = |count: u32| {
            let items = Vec::from_iter((0..count).map(|key| item.replace('N', &key.to_string())));
            let text = file("book", &outline.replace('@', &items.join(",")));
            Scene::from_json_with(&text, &within(1 << 20).keep_invalid(true)).map(drop)
        };
        assert!(load(90).is_ok(), "{outline}");
        assert_eq!(load(400).unwrap_err().kind(), DiagnosticKind::Limit, "{outline}");
    }
}

#[cfg(feature = "lz4")]
#[test]
fn what_is_freed_after_each_value_does_not_add_up() {
    use four_scene::{Compression, SaveOptions};

    deriving! { (Debug)
        #[serde(tag = "is")]
        enum Layer {
            Tiles { all: Vec<[u8; 32]> },
        }
    }
    holder!(Chunk, Vec<[u8; 32]>);
    holder!(TaggedChunk, Layer);
    holder!(Sign, String);
    let load = |insert: fn(&mut Scene, four_scene::NodeId)| {
        let mut scene = Scene::new();
        for _ in 0..128 {
            let node = scene.spawn("chunk");
            insert(&mut scene, node);
        }
        let (bytes, _) =
            scene.to_bytes_with(&SaveOptions::new().compression(Compression::Lz4)).unwrap();
        Scene::from_bytes_with(&bytes, &within(4 << 20)).map(drop)
    };
    load(|scene, node| scene.insert(node, Chunk { it: vec![[7; 32]; 64] }).unwrap()).unwrap();
    load(|scene, node| {
        scene.insert(node, TaggedChunk { it: Layer::Tiles { all: vec![[7; 32]; 64] } }).unwrap();
    })
    .unwrap();
    // The text is there twice: decompressed, and in the values.
    let signs = load(|scene, node| scene.insert(node, Sign { it: "a".repeat(24 << 10) }).unwrap());
    assert_eq!(signs.unwrap_err().kind(), DiagnosticKind::Limit);
}

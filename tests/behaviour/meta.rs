//! `meta`, the application's own section.

use four_scene::serde_json::{Value, json};
use four_scene::{Scene, SceneValue, load_meta};

use crate::support::*;

#[derive(SceneValue, Debug, PartialEq)]
struct Slot {
    title: String,
    minutes: u32,
}

#[test]
fn meta_is_read_from_the_start_of_a_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    // Short, and longer than the first read, with characters that it can cut in two.
    for title in ["Harbour".to_owned(), "漢".repeat(20_000), format!("x{}", "漢".repeat(20_000))]
    {
        let slot = Slot { title, minutes: 90 };
        let mut scene = Scene::new();
        scene.set_meta(&slot).unwrap();
        (0..30_000).for_each(|_| _ = scene.spawn(""));
        for name in ["a.scene.json", "a.scene.bin"] {
            let path = folder.path().join(name);
            scene.save(&path).unwrap();
            let mut bytes = std::fs::read(&path).unwrap();
            bytes.iter_mut().rev().take(100).for_each(|byte| *byte = 0xFF);
            std::fs::write(&path, bytes).unwrap();
            assert!(Scene::load(&path).is_err());
            assert_eq!(load_meta(&path).unwrap().as_ref(), Some(&slot));
        }
    }
}

#[test]
fn meta_is_found_wherever_a_person_has_put_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.scene.json");
    let nodes = vec!["{}"; 20_000].join(",");
    std::fs::write(&path, file(&format!(r#""nodes": [{nodes}], "meta": 5"#))).unwrap();
    assert_eq!(load_meta(&path).unwrap(), Some(5_u8));
    assert_eq!(problems(load_meta::<Slot>(&path)), ["meta: expected an object, found 5"]);
    std::fs::write(&path, file(&format!(r#""nodes": [{nodes}]"#))).unwrap();
    assert_eq!(load_meta::<u8>(&path).unwrap(), None);
}

#[test]
fn setting_a_struct_keeps_the_keys_that_it_lacks() {
    let mut scene =
        Scene::from_json(&file(r#""meta": {"thumbnail": "a.png", "title": "Old", "minutes": 1}"#))
            .unwrap();
    scene.set_meta(&Slot { title: "New".into(), minutes: 2 }).unwrap();
    let expected = json!({"title": "New", "minutes": 2, "thumbnail": "a.png"});
    assert!(
        reloads(&scene)
            .iter()
            .all(|scene| scene.meta::<Value>().unwrap().as_ref() == Some(&expected))
    );
    scene.remove_meta();
    assert_eq!(scene.meta::<Value>().unwrap(), None);
}

#[test]
fn and_so_do_the_structs_within_it() {
    #[derive(SceneValue)]
    struct Menu {
        last: Slot,
        others: Vec<Slot>,
    }
    let slot = |minutes| json!({"title": "a", "minutes": minutes, "thumbnail": "a.png"});
    let meta = |minutes| json!({"last": slot(minutes), "others": [slot(5)], "theme": 1});
    let mut scene = Scene::from_json(&file(&format!(r#""meta": {}"#, meta(1)))).unwrap();
    let mut menu: Menu = scene.meta().unwrap().unwrap();
    menu.last.minutes = 2;
    scene.set_meta(&menu).unwrap();
    assert_eq!(scene.meta::<Value>().unwrap(), Some(meta(2)));
}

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

#[test]
fn saving_reports_the_keys_that_had_no_place_left() {
    let meta = r#""meta": [{"title": "a", "minutes": 1, "thumbnail": "a.png"}]"#;
    let mut scene = Scene::from_json(&file(meta)).unwrap();
    let lost = |scene: &Scene| -> Vec<String> {
        let (_, report) = scene.to_bytes_with(&Default::default()).unwrap();
        report.warnings().iter().map(|warning| warning.field().unwrap().into()).collect()
    };
    scene.set_meta(&vec![Slot { title: "a".into(), minutes: 2 }]).unwrap();
    assert_eq!(lost(&scene), ["meta[0].thumbnail"]);
    scene.remove_meta();
    assert_eq!(lost(&scene), [""; 0]);
}

#[test]
fn and_a_value_under_a_former_name_that_differed() {
    #[derive(SceneValue)]
    struct Renamed {
        #[scene(alias = "name")]
        title: String,
    }
    let mut scene = Scene::from_json(&file(r#""meta": {"name": "old", "title": "new"}"#)).unwrap();
    let meta: Renamed = scene.meta().unwrap().unwrap();
    scene.set_meta(&meta).unwrap();
    assert_eq!(scene.meta::<Value>().unwrap(), Some(json!({"title": "new"})));
    let (_, report) = scene.to_bytes_with(&Default::default()).unwrap();
    assert_eq!(report.warnings()[0].field(), Some("meta.name"));
}

#[test]
fn unknown_keys_stay_although_the_rest_does_not_fit() {
    let meta = r#""meta": {"last": {"title": "a", "thumbnail": "a.png"}}"#;
    let mut scene = Scene::from_json(&file(meta)).unwrap();
    let slots = [("last".to_owned(), Slot { title: "b".into(), minutes: 2 })];
    scene.set_meta(&std::collections::BTreeMap::from(slots)).unwrap();
    let expected = json!({"last": {"title": "b", "minutes": 2, "thumbnail": "a.png"}});
    assert_eq!(scene.meta::<Value>().unwrap(), Some(expected));
}

#[test]
fn and_so_do_those_of_a_serde_field_in_an_item_that_is_unchanged() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Foreign {
        size: u8,
    }
    #[derive(SceneValue)]
    struct Item(#[scene(serde)] Foreign);
    let meta = r#""meta": [{"size": 1, "unit": "m"}, {"size": 2}]"#;
    let mut scene = Scene::from_json(&file(meta)).unwrap();
    scene.set_meta(&vec![Item(Foreign { size: 1 }), Item(Foreign { size: 3 })]).unwrap();
    let expected = json!([{"size": 1, "unit": "m"}, {"size": 3}]);
    assert_eq!(scene.meta::<Value>().unwrap(), Some(expected));
}

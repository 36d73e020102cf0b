//! What version 2 adds for prefabs and patches: paths at any depth, and bases that are shared.

use four_scene::{Document, Patch, Scene, SceneComponent, SceneValue};

use crate::{id, in_both_formats, path};

#[derive(SceneComponent)]
#[scene(name = "garrison")]
struct Garrison {
    strength: Strength,
    tiles: Vec<u8>,
    stores: Vec<Store>,
}

#[derive(SceneValue)]
struct Strength {
    archers: u32,
    riders: u32,
}

#[derive(SceneValue)]
struct Store {
    ware: String,
}

fn garrison<'s>(scene: &'s Scene, node: &str) -> &'s Garrison {
    scene.get(id(node)).unwrap()
}

#[test]
fn deep_overrides_and_their_shared_base_come_back() {
    for scene in in_both_formats("v2-overrides") {
        let (east, west) = (garrison(&scene, "east/keep"), garrison(&scene, "west/keep"));
        assert_eq!((east.strength.archers, east.strength.riders, east.tiles[18]), (9, 2, 0));
        assert_eq!((west.strength.archers, west.tiles[18], &*west.stores[1].ware), (4, 7, "mead"));
        assert_eq!(scene.warnings(), []);
    }
}

#[test]
fn a_patch_of_items_applies_and_is_still_what_a_diff_gives() {
    let text = std::fs::read_to_string(path("v2-items.patch.json")).unwrap();
    let old = Document::load(path("v1-fort.scene.json")).unwrap();
    let mut new = old.clone();
    new.apply_patch(&Patch::from_json(&text).unwrap()).unwrap();
    assert_eq!(old.diff(&new).to_json(), text);
    let scene = Scene::from_document(&new).unwrap();
    let Garrison { tiles, stores, .. } = garrison(&scene, "keep");
    assert_eq!(tiles[3], 1);
    assert_eq!(Vec::from_iter(stores.iter().map(|it| &*it.ware)), ["salt", "oats", "ale"]);
}

#[test]
fn comments_come_back_where_they_were() {
    let file = path("v1-fort.scene.json");
    let text = std::fs::read_to_string(&file).unwrap();
    assert_eq!(text.matches("//").count() + text.matches("/*").count(), 4);
    assert_eq!(Scene::load(&file).unwrap().to_json().unwrap(), text);
}

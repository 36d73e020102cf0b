//! `meta` on its way through a world.

use four_scene::hecs_0_11 as scenes;
use four_scene::{SaveOptions, Scene, SceneValue};

#[test]
fn a_key_that_setting_it_dropped_is_still_reported() {
    #[derive(SceneValue)]
    struct Slot {
        minutes: u8,
    }
    let text = r#"{"format": "four-scene", "version": 1, "meta": [{"minutes": 1, "icon": "a"}]}"#;
    let mut scene = Scene::from_json(text).unwrap();
    scene.set_meta(&vec![Slot { minutes: 2 }]).unwrap();
    let mut world = hecs::World::new();
    scenes::spawn(&mut world, scene).unwrap();
    let (_, report) =
        scenes::to_scene(&mut world).unwrap().to_json_with(&SaveOptions::new()).unwrap();
    assert_eq!(report.warnings()[0].field(), Some("meta[0].icon"));
}

//! Snapshots of levels whose rooms are streamed.

use std::io::ErrorKind;

use four_scene::{LoadOptions, NodeId, SaveOptions, Scene, SceneComponent};

#[derive(SceneComponent)]
struct Sentry {
    #[scene(transient, snapshot)]
    cooldown: u32,
}

fn file(nodes: &str) -> String {
    format!(r#"{{"format": "four-scene", "version": 1, "nodes": [{nodes}]}}"#)
}

fn id(spelled: &str) -> NodeId {
    spelled.parse().unwrap()
}

fn options() -> LoadOptions {
    LoadOptions::new().resolver(|source: &str| {
        let nodes = match source {
            "post" => r#"{"id": "guard", "components": {"sentry": {}}}"#,
            _ => r#"{"id": "gate", "instance": {"source": "post", "lazy": true}}"#,
        };
        Ok(file(nodes).into_bytes())
    })
}

/// The lazy `fort` and its lazy gate are loaded, and the eager `tower` is not.
fn game() -> Scene {
    let level = file(
        r#"{"id": "fort", "instance": {"source": "fort", "lazy": true}},
           {"id": "camp", "instance": {"source": "post", "lazy": true}},
           {"id": "tower", "instance": {"source": "post"}}"#,
    );
    let mut game = Scene::from_json_with(&level, &options()).unwrap();
    game.load_subtree(id("fort")).unwrap();
    game.load_subtree(id("fort/gate")).unwrap();
    game.unload_subtree(id("tower")).unwrap();
    game.get_mut::<Sentry>(id("fort/gate/guard")).unwrap().cooldown = 9;
    game
}

fn snapshot(scene: &Scene) -> String {
    scene.to_json_with(&SaveOptions::new().snapshot(true).strict(true)).unwrap().0
}

fn cooldowns(scene: &Scene) -> Vec<(String, u32)> {
    scene.query::<Sentry>().map(|(node, sentry)| (scene.spelling(node), sentry.cooldown)).collect()
}

#[test]
fn the_same_rooms_are_running_with_their_state() {
    let resumed = Scene::from_json_with(&snapshot(&game()), &options().strict(true)).unwrap();
    assert_eq!(cooldowns(&resumed), [("fort/gate/guard".to_owned(), 9)]);
    assert_eq!(snapshot(&resumed), snapshot(&game()));
}

#[test]
fn a_plain_save_goes_by_the_links() {
    let loaded = Scene::from_json_with(&game().to_json().unwrap(), &options()).unwrap();
    assert_eq!(cooldowns(&loaded), [("tower/guard".to_owned(), 0)]);
}

#[test]
fn state_waits_for_a_room_whose_prefab_is_missing() {
    let nowhere = LoadOptions::new().resolver(|_: &str| Err(ErrorKind::NotFound.into()));
    assert!(Scene::from_json_with(&snapshot(&game()), &nowhere).is_err());
    let waiting = Scene::from_json_with(&snapshot(&game()), &nowhere.keep_missing_prefabs(true));

    let mut resumed = Scene::from_json_with(&snapshot(&waiting.unwrap()), &options()).unwrap();
    assert_eq!((cooldowns(&resumed), resumed.warnings()), (Vec::new(), &[][..]));
    for cooldown in [9, 0] {
        resumed.load_subtree(id("fort")).unwrap();
        resumed.load_subtree(id("fort/gate")).unwrap();
        assert_eq!(cooldowns(&resumed), [("fort/gate/guard".to_owned(), cooldown)]);
        resumed.unload_subtree(id("fort")).unwrap();
    }
}

//! Skins and clips that go with duplicated, appended, saved and despawned nodes.

use std::sync::Arc;

use four_scene::{NodeId, SaveOptions, Scene};

use crate::support::*;

/// `body`, `arm` and `hand`.
fn parts(scene: &Scene, hero: NodeId) -> [NodeId; 3] {
    Vec::from_iter(scene.descendants(hero)).try_into().unwrap()
}

#[test]
fn a_duplicate_animates_apart() {
    let mut scene = rigged();
    let twin = scene.duplicate(id("hero")).unwrap();
    let [body, arm, hand] = parts(&scene, twin);
    let skin = scene.skin(scene.find_skin(twin, "skin").unwrap()).unwrap();
    assert_eq!((&skin.nodes[..], &skin.joints[..]), (&[body][..], &[arm, hand][..]));

    let (wave, original) = (scene.find_clip(twin, "wave").unwrap(), "wave".parse().unwrap());
    assert_eq!(scene.find_clip(id("hero"), "wave"), Some(original));
    let values = |clip| &scene.clip(clip).unwrap().channels[0].values;
    assert!(Arc::ptr_eq(values(wave), values(original)));
    scene.apply_clip(wave, 1.0).unwrap();
    let position = |node| scene.transform(node).unwrap().position;
    assert_eq!((position(hand), position(id("hand"))), ([1.0, 2.0, 3.0], [0.0; 3]));
    assert_eq!(scene.transform(id("lamp")).unwrap().scale, [1.0; 3]);
}

#[test]
fn despawning_a_duplicate_leaves_nothing_behind() {
    let mut scene = rigged();
    for node in ["hero", "body", "hand", "lamp"] {
        let copy = scene.duplicate(id(node)).unwrap();
        scene.despawn(copy).unwrap();
        assert_eq!(scene.to_json().unwrap(), rigged().to_json().unwrap(), "{node}");
    }
}

#[test]
fn a_second_mesh_on_one_skeleton_shares_its_skin() {
    let mut scene = rigged();
    let cloak = scene.duplicate(id("body")).unwrap();
    assert_eq!(scene.skin_of(cloak), "skin".parse().ok());
    assert_eq!((scene.skins(None).count(), scene.clips(None).count()), (1, 1));
}

#[test]
fn appending_keeps_ids_that_are_free_and_remaps_the_rest() {
    let mut level = Scene::new();
    level.append(None, rigged()).unwrap();
    assert_eq!(level.to_json().unwrap(), rigged().to_json().unwrap());

    let room = level.spawn("room");
    let ids = level.append(room, rigged()).unwrap();
    let clip = level.clip(level.find_clip(room, "wave").unwrap()).unwrap();
    let targets: Vec<_> = clip.channels.iter().map(|channel| channel.target).collect();
    assert_eq!((clip.root, targets), (Some(room), vec![ids[&id("hand")], ids[&id("lamp")]]));
    let skin = level.skin(level.skin_of(ids[&id("body")]).unwrap()).unwrap();
    assert_eq!(skin.joints, [ids[&id("arm")], ids[&id("hand")]]);
    assert_eq!((level.skins(None).count(), level.clips(None).count()), (2, 2));
}

#[test]
fn a_subtree_takes_what_touches_it_and_reports_what_leaves_it() {
    let mut scene = rigged();
    let twin = scene.duplicate(id("hero")).unwrap();
    let (text, report) = scene.to_json_with(&SaveOptions::new().subtree(id("hero"))).unwrap();
    assert_eq!(
        summary(report.warnings()),
        [
            "animations.wave.channels[1].target: refers to node lamp, which is outside the saved subtree"
        ]
    );
    let saved = Scene::from_json(&text).unwrap();
    let whole = rigged();
    assert!(saved.skins(None).eq(whole.skins(None)) && saved.clips(None).eq(whole.clips(None)));

    let (bytes, report) = scene.to_bytes_with(&SaveOptions::new().subtree(twin)).unwrap();
    assert_eq!(report.warnings(), []);
    let saved = Scene::from_bytes(&bytes).unwrap();
    let clips: Vec<_> = saved.clips(None).map(|(id, clip)| (Some(id), clip.root)).collect();
    assert_eq!(clips, [(scene.find_clip(twin, "wave"), None)]);
}

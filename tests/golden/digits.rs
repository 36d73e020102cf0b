//! Poses with more digits than an `f32` holds.

use four_scene::Scene;

use crate::{id, in_both_formats, path};

#[test]
fn digits_come_back() {
    for scene in in_both_formats("v1-digits") {
        assert_eq!(scene.warnings(), []);
        assert_eq!(scene.transform(id("station")).unwrap().position, [6378137.0, 0.0, 0.0]);
    }
}

/// Version 0.1.0 wrote this file from `v1-digits.scene.bin`, and then patched one position.
#[test]
fn digits_that_an_older_build_carried_come_back_unless_it_edited_their_key() {
    let scene = Scene::load(path("v1-digits-carried.scene.json")).unwrap();
    let original = std::fs::read_to_string(path("v1-digits.scene.json")).unwrap();
    let expected = original.replace("[6378137.123, 0.0, 0.0]", "[6378137.0, 5.0, 0.0]");
    assert_eq!((scene.warnings(), scene.to_json().unwrap()), (&[][..], expected));
}

#[test]
fn the_digits_of_skins_and_clips_come_back() {
    for scene in in_both_formats("v1-rig-digits") {
        let clip = scene.clip("wave".parse().unwrap()).unwrap();
        assert_eq!((scene.warnings(), &*clip.channels[0].times), (&[][..], &[0.0, 1.0 / 3.0][..]));
    }
}

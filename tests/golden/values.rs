//! Version 2 of each format: values that record versions of their own, among them trait objects.

use four_scene::{Document, Patch, Registry, Scene};

use crate::types::Wizard;
use crate::{id, in_both_formats, path};

#[test]
fn they_come_back() {
    for scene in in_both_formats("v2-values") {
        let wizard = scene.get::<Wizard>(id("merlin")).unwrap();
        assert_eq!(
            format!("{:?}", (&wizard.spells[0], &wizard.reach, &wizard.session.server)),
            "(Length(15), {Length(10): Included(Length(20)), Length(30): Excluded(Length(40)), \
             Length(50): Unbounded}, Ok([::1]:80))"
        );
        let before_1970 = wizard.session.joined.duration_since(std::time::UNIX_EPOCH).unwrap_err();
        assert_eq!(before_1970.duration().as_nanos(), 1_999_999_500);
    }
}

#[test]
fn a_patch_still_adds_them() {
    let patch = Patch::from_json(&std::fs::read_to_string(path("v2-values.patch.json")).unwrap());
    let mut scene = Scene::new();
    scene.apply_patch(&patch.unwrap()).unwrap();
    assert_eq!(scene.to_document().unwrap(), Document::load(path("v2-values.scene.json")).unwrap());
}

#[test]
fn a_lock_still_describes_them() {
    let warnings = Registry::linked().unwrap().check_lock(path("v2.lock")).unwrap();
    let mut changes = warnings.iter().map(|warning| warning.message());
    assert_eq!(changes.find(|change| !change.starts_with("is a new name")), None);
}

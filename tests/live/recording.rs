//! Recording edits into a patch.

use four_scene::{DiagnosticKind, Patch, Scene};

use crate::game::*;
use crate::support::id;

/// The recorded patch, which has to be the very one that a diff gives.
#[track_caller]
fn recorded(scene: &mut Scene, edit: impl FnOnce(&mut Scene)) -> Patch {
    let before = scene.to_document().unwrap();
    scene.start_recording();
    edit(scene);
    let patch = scene.finish_recording().unwrap();
    assert_eq!(patch.to_json(), before.diff(&scene.to_document().unwrap()).to_json());
    patch
}

#[test]
fn overrides_are_recorded_as_a_diff_has_them() {
    let mut scene = Game::new(&nodes(&instance("a", "street", ""))).scene;
    scene.load_subtree(id("a/far")).unwrap();
    for member in ["a/near/post", "a/near/bulb", "a/far/bulb", "a/near/post"] {
        recorded(&mut scene, |scene| scene.transform_mut(id(member)).unwrap().position[0] += 1.0);
    }
    recorded(&mut scene, |scene| light_mut(scene, "a/near/bulb").watts = 60);
    recorded(&mut scene, |scene| light_mut(scene, "a/near/bulb").watts = 40);
}

#[test]
fn what_changes_no_file_is_no_edit() {
    let mut scene = Game::new(&tree("a b c")).scene;
    scene.insert(id("a"), Light { hue: 1, watts: 1, heat: 0 }).unwrap();
    let patch = recorded(&mut scene, |scene| {
        light_mut(scene, "a").heat = 9;
        scene.reparent(id("b"), id("a")).unwrap();
        scene.move_before(id("b"), id("c")).unwrap();
        let spark = scene.spawn("spark");
        scene.despawn(spark).unwrap();
    });
    assert!(patch.is_empty());
}

#[test]
fn finishing_needs_a_start_and_a_second_start_loses_nothing() {
    let mut scene = Game::new(&tree("a b")).scene;
    assert_eq!(scene.finish_recording().unwrap_err().kind(), DiagnosticKind::InvalidArgument);
    recorded(&mut scene, |scene| {
        scene.rename(id("a"), "first").unwrap();
        scene.start_recording();
        scene.rename(id("b"), "second").unwrap();
    });
    assert!(scene.finish_recording().unwrap_err().to_string().contains("start_recording"));
}

#[test]
fn a_value_that_cannot_be_saved_can_be_mended_before_finishing() {
    let mut scene = Game::new(&tree("a")).scene;
    recorded(&mut scene, |scene| {
        scene.insert(id("a"), Span { from: 2, to: 1 }).unwrap();
        let error = scene.finish_recording().unwrap_err();
        assert_eq!(error.to_string(), scene.to_document().unwrap_err().to_string());
        scene.get_mut::<Span>(id("a")).unwrap().to = 3;
    });
}

#[test]
fn one_that_could_not_be_saved_matters_only_if_it_is_edited() {
    let mut scene = Game::new(&tree("a b")).scene;
    scene.insert(id("a"), Span { from: 2, to: 1 }).unwrap();
    scene.start_recording();
    scene.rename(id("a"), "renamed").unwrap();
    let patch = scene.finish_recording().unwrap();
    scene.apply_patch(&patch.inverse()).unwrap();
    assert_eq!(scene.name(id("a")), Some("a"));

    scene.start_recording();
    scene.despawn(id("a")).unwrap();
    assert!(scene.finish_recording().unwrap_err().to_string().contains("ends before it starts"));
    assert!(recorded(&mut scene, |_| {}).is_empty());
}

#[test]
fn loading_an_instance_that_has_got_a_child_is_no_edit() {
    let mut scene = Game::new(&nodes(&instance("a", "lamp", ""))).scene;
    scene.reparent(id("a/bulb"), id("a")).unwrap();
    scene.unload_subtree(id("a")).unwrap();
    scene.spawn_child(id("a"), "sign").unwrap();
    assert!(recorded(&mut scene, |scene| scene.load_subtree(id("a")).unwrap()).is_empty());
}

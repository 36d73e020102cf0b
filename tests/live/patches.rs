//! Applying a patch to a running scene.

use four_scene::{DiagnosticKind, Document, OverridePart, Patch, Scene};

use crate::game::*;
use crate::support::id;

fn between(old: &str, new: &str) -> Patch {
    Document::from_json(old).unwrap().diff(&Document::from_json(new).unwrap())
}

fn record(scene: &mut Scene, edit: impl FnOnce(&mut Scene)) -> Patch {
    let before = scene.to_document().unwrap();
    edit(scene);
    before.diff(&scene.to_document().unwrap())
}

#[test]
fn undo_and_redo_leave_transient_fields_and_later_edits_alone() {
    let mut scene = Game::new(&lamp(1, 40)).scene;
    let edit = record(&mut scene, |scene| light_mut(scene, "bulb").watts = 60);
    *light_mut(&mut scene, "bulb") = Light { hue: 2, watts: 60, heat: 9 };
    scene.apply_patch(&edit.inverse()).unwrap();
    assert_eq!(light(&scene, "bulb"), [2, 40, 9]);
    scene.apply_patch(&edit).unwrap();
    assert_eq!(light(&scene, "bulb"), [2, 60, 9]);
}

#[test]
fn undo_reaches_members_and_brings_back_a_despawned_instance() {
    let mut scene = Game::new(&nodes(&instance("a", "street", ""))).scene;
    light_mut(&mut scene, "a/near/bulb").heat = 9;
    let edit = record(&mut scene, |scene| light_mut(scene, "a/near/bulb").watts = 60);
    scene.apply_patch(&edit.inverse()).unwrap();
    assert_eq!(light(&scene, "a/near/bulb"), [1, 40, 9]);
    assert_eq!(scene.overrides(id("a")).unwrap(), []);

    scene.apply_patch(&edit).unwrap();
    let despawn = record(&mut scene, |scene| scene.despawn(id("a")).unwrap());
    scene.apply_patch(&despawn.inverse()).unwrap();
    assert_eq!(light(&scene, "a/near/bulb"), [1, 60, 0]);
}

#[test]
fn a_patch_that_does_not_fit_changes_nothing_and_says_why() {
    let mut scene = Game::new(&lamp(1, 41)).scene;
    let error = scene.apply_patch(&between(&lamp(1, 40), &lamp(2, 60))).unwrap_err();
    let it = &error.diagnostics()[0];
    let place = (it.kind(), it.node(), it.component(), it.field());
    assert_eq!(place, (DiagnosticKind::Conflict, Some(id("bulb")), Some("light"), Some("watts")));
    assert!(it.message().contains("40") && it.message().contains("41"), "{it}");
    assert_eq!(light(&scene, "bulb"), [1, 41, 0]);
}

#[test]
fn nor_does_one_with_a_value_that_its_type_refuses_or_a_missing_prefab() {
    let old = lamp(1, 40);
    let mut scene = Game::new(&old).scene;
    let (before, new) =
        (contents(&scene), lamp(2, 40).replace(r#": "post", "c"#, r#": "pole", "c"#));
    let new = new.replace(r#""parent": "pole""#, r#""parent": "post""#);
    let with_wire = |more: &str| new.replace(r#""wire""#, &format!(r#"{more}, "wire""#));
    for (new, reason) in [
        (new.replace("40", "400"), "400"),
        (with_wire(r#""span": {"from": 2, "to": 1}"#), "it ends before it starts"),
        (new.replace(r#""parent""#, r#""instance": {"source": "gone"}, "parent""#), "gone"),
    ] {
        let error = scene.apply_patch(&between(&old, &new)).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
        assert_eq!(contents(&scene), before);
    }
}

#[test]
fn a_patch_fits_however_a_reference_is_spelled() {
    let wire =
        |to: &str| nodes(&node("n", &format!(r#""components": {{"wire": {{"$node": "{to}"}}}}"#)));
    let mut scene = Game::new(&wire(&id("a/bulb").to_string())).scene;
    scene.apply_patch(&between(&wire("a/bulb"), &wire("n"))).unwrap();
    assert_eq!(scene.get(id("n")), Some(&Wire(id("n"))));
}

#[test]
fn a_member_that_a_patch_takes_away_with_its_parent_comes_back_with_its_edits() {
    let mut game = Game::new(&nodes(&instance("a", "lamp", "")));
    light_mut(&mut game.scene, "a/bulb").watts = 60;
    let saved = game.scene.to_bytes().unwrap();
    let mut copy = Scene::from_bytes_with(&saved, &game.prefabs.options()).unwrap();
    let patch = record(&mut copy, |copy| copy.despawn(id("a/post")).unwrap());
    game.scene.apply_patch(&patch).unwrap();
    assert_eq!(game.scene.to_json().unwrap(), copy.to_json().unwrap());
    game.scene.apply_patch(&patch.inverse()).unwrap();
    assert_eq!(light(&game.scene, "a/bulb"), [1, 60, 0]);
}

#[test]
fn a_patch_of_another_member_keeps_the_pinned_removal_of_one_that_has_returned() {
    let mut game = Game::new(&nodes(&instance("a", "lamp", "")));
    game.edit_prefab("lamp", &tree("post post>bulb sign"));
    let scene = &mut game.scene;
    scene.reparent(id("a/bulb"), None).unwrap();
    scene.unload_subtree(id("a")).unwrap();
    scene.load_subtree(id("a")).unwrap();
    scene.reparent(id("a/bulb"), id("a/post")).unwrap();
    let patch = record(scene, |scene| scene.despawn(id("a/sign")).unwrap());
    scene.apply_patch(&patch.inverse()).unwrap();
    scene.despawn(id("a/post")).unwrap();
    scene.revert(id("a"), id("a/post"), &OverridePart::Node).unwrap();
    assert_eq!(outline(scene), "a(post sign)");
}

#[test]
fn a_members_first_override_by_a_patch_pins_no_other_member() {
    let link = r#""overrides": {"bulb": {"name": "lit"}}"#;
    let mut game = Game::new(&nodes(&instance("a", "lamp", link)));
    light_mut(&mut game.scene, "a/bulb").watts = 60;
    let patch = record(&mut game.scene, |scene| scene.rename(id("a/post"), "pole").unwrap());
    game.scene.apply_patch(&patch.inverse()).unwrap();
    game.scene.apply_patch(&patch).unwrap();
    game.edit_prefab("lamp", &lamp(1, 75));
    assert_eq!(light(&game.scene, "a/bulb"), [1, 75, 0]);
}

#[test]
fn a_patch_of_a_members_name_pins_its_link_too() {
    let mut game = Game::new(&nodes(&instance("a", "street", "")));
    let scene = &mut game.scene;
    scene.load_subtree(id("a/far")).unwrap();
    light_mut(scene, "a/far/bulb").watts = 60;
    let patch = record(scene, |scene| scene.rename(id("a/far"), "further").unwrap());
    scene.apply_patch(&patch.inverse()).unwrap();
    scene.despawn(id("a/far")).unwrap();
    scene.revert(id("a"), id("a/far"), &OverridePart::Node).unwrap();
    scene.load_subtree(id("a/far")).unwrap();
    assert_eq!(light(scene, "a/far/bulb"), [1, 60, 0]);
}

#[test]
fn undoing_an_unpack_takes_back_the_ids_that_an_inner_instance_has_now() {
    let mut scene = Game::new(&nodes(&instance("a", "street", ""))).scene;
    let before = contents(&scene);
    let patch = record(&mut scene, |scene| {
        scene.unpack(id("a")).unwrap();
        scene.despawn(id("a/near/post")).unwrap();
        scene.instantiate(id("a/near"), "lamp").unwrap();
    });
    scene.apply_patch(&patch.inverse()).unwrap();
    assert_eq!(scene.instance_of(id("a/near/post")), Some(id("a")));
    assert_eq!(contents(&scene), before);
}

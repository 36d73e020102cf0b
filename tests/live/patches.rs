//! Applying a patch to a running scene.

use four_scene::{DiagnosticKind, Document, Patch, Scene};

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

//! Changed prefabs and changed links.

use std::cell::Cell;

use four_scene::{DiagnosticKind, OverridePart, Reloader, Scene, SceneComponent};

use crate::game::*;
use crate::support::id;

fn watts_of_bulb(watts: u8) -> String {
    format!(
        r#""overrides": {{"bulb": {{"components": {{"light": {{"set": {{"watts": {watts}}}}}}}}}}}"#
    )
}

#[test]
fn a_changed_prefab_reaches_each_instance_but_for_its_overrides() {
    let lamps = [instance("a", "lamp", ""), instance("b", "lamp", &watts_of_bulb(99))];
    let mut game = Game::new(&nodes(&lamps.join(",")));
    light_mut(&mut game.scene, "a/bulb").heat = 9;
    let report = game.edit_prefab("lamp", &lamp(2, 60));
    assert_eq!(light(&game.scene, "a/bulb"), [2, 60, 9]);
    assert_eq!(light(&game.scene, "b/bulb"), [2, 99, 0]);
    assert_eq!(report.changed(), [id("a/bulb"), id("b/bulb")]);
    assert_eq!(game.scene.overrides(id("a")).unwrap(), []);
}

#[test]
fn a_live_edit_of_a_member_yields_only_to_a_change_of_that_field_and_not_if_it_is_pinned() {
    let mut game = Game::new(&nodes(&instance("a", "lamp", "")));
    light_mut(&mut game.scene, "a/bulb").hue = 7;
    game.edit_prefab("lamp", &lamp(1, 60));
    assert_eq!(light(&game.scene, "a/bulb"), [7, 60, 0]);
    game.edit_prefab("lamp", &lamp(2, 60));
    assert_eq!(light(&game.scene, "a/bulb"), [2, 60, 0]);
    game.scene.pin(id("a/bulb"), &OverridePart::field("light", "hue")).unwrap();
    game.edit_prefab("lamp", &lamp(3, 60));
    assert_eq!(light(&game.scene, "a/bulb"), [2, 60, 0]);
}

#[test]
fn it_reaches_nested_instances_and_lazy_ones_whether_loaded_or_not() {
    let streets = [instance("s", "street", ""), instance("t", "street", "")];
    let mut game = Game::new(&nodes(&streets.join(",")));
    game.scene.load_subtree(id("s/far")).unwrap();
    light_mut(&mut game.scene, "s/far/bulb").heat = 9;

    game.edit_prefab("lamp", &lamp(1, 60));
    assert_eq!(light(&game.scene, "s/near/bulb"), [1, 60, 0]);
    assert_eq!(light(&game.scene, "s/far/bulb"), [1, 60, 9]);
    assert!(!game.scene.is_loaded(id("t/far")));
    game.scene.load_subtree(id("t/far")).unwrap();
    assert_eq!(light(&game.scene, "t/far/bulb"), [1, 60, 0]);
}

#[test]
fn a_subtree_that_was_prepared_before_a_reload_does_not_bring_the_old_prefab_back() {
    let lamps = [instance("a", "lamp", ""), instance("b", "lamp", r#""lazy": true"#)];
    let mut game = Game::new(&nodes(&lamps.join(",")));
    let prepared = game.scene.subtree_reader(id("b")).unwrap().read().unwrap();
    game.edit_prefab("lamp", &lamp(2, 60));
    game.scene.insert_subtree(prepared).unwrap();
    assert_eq!(light(&game.scene, "b/bulb"), [2, 60, 0]);
}

#[test]
fn nor_does_it_when_no_other_instance_has_that_prefab() {
    let mut game = Game::new(&nodes(&instance("b", "lamp", r#""lazy": true"#)));
    let prepared = game.scene.subtree_reader(id("b")).unwrap().read().unwrap();
    game.edit_prefab("lamp", &lamp(2, 60));
    game.scene.insert_subtree(prepared).unwrap();
    assert_eq!(light(&game.scene, "b/bulb"), [2, 60, 0]);
}

#[test]
fn it_reaches_the_instances_of_a_scene_that_was_built_in_code() {
    let (prefabs, mut scene) = (Prefabs::default(), Scene::new());
    prefabs.write("lamp", lamp(1, 40));
    scene.set_load_options(prefabs.options());
    let spawned = scene.spawn("spawned");
    scene.instantiate(spawned, "lamp").unwrap();

    prefabs.write("lamp", lamp(1, 60));
    Reloader::new().reload(&mut scene).unwrap();
    let bulb = scene.find("spawned/post/bulb").unwrap();
    assert_eq!(scene.get::<Light>(bulb).unwrap().watts, 60);
}

#[test]
fn members_come_and_go_and_what_the_game_put_under_them_stays() {
    let mut game = Game::new(&nodes(&instance("a", "lamp", "")));
    game.scene.spawn_child(id("a/bulb"), "moth").unwrap();
    let report = game.edit_prefab("lamp", &tree("post post>shade"));
    assert_eq!(outline(&game.scene), "a(post(shade moth))");
    assert_eq!([report.added(), report.removed()], [[id("a/shade")], [id("a/bulb")]]);
    assert_eq!(game.scene.instance_of(id("a/shade")), Some(id("a")));
}

#[test]
fn an_edited_override_reaches_its_member() {
    let level = |more: &str| nodes(&instance("a", "lamp", more));
    let mut game = Game::new(&level(""));
    *light_mut(&mut game.scene, "a/bulb") = Light { hue: 7, watts: 40, heat: 9 };
    game.edit(&level(&watts_of_bulb(99)));
    assert_eq!(light(&game.scene, "a/bulb"), [7, 99, 9]);
    game.edit(&level(""));
    assert_eq!(light(&game.scene, "a/bulb"), [7, 40, 9]);
}

#[test]
fn edits_that_wait_in_an_unloaded_instance_survive_an_edit_of_its_link() {
    let level = |more: &str| nodes(&instance("a", "lamp", &format!(r#""lazy": true, {more}"#)));
    let mut game = Game::new(&level(""));
    game.scene.load_subtree(id("a")).unwrap();
    light_mut(&mut game.scene, "a/bulb").hue = 7;
    game.scene.unload_subtree(id("a")).unwrap();
    game.edit(&level(&watts_of_bulb(99)));
    game.scene.load_subtree(id("a")).unwrap();
    assert_eq!(light(&game.scene, "a/bulb"), [7, 99, 0]);
}

#[test]
fn the_file_makes_changes_and_cuts_links() {
    let mut game = Game::new(&tree("a"));
    game.edit(&nodes(&instance("a", "lamp", "")));
    assert_eq!(outline(&game.scene), "a(post(bulb))");
    game.edit(&nodes(&instance("a", "street", "")));
    assert_eq!(outline(&game.scene), "a(near(post(bulb)) far)");
    game.edit(&tree("a"));
    assert_eq!((&*outline(&game.scene), game.scene.prefab_source(id("a"))), ("a", None));
}

#[test]
fn an_unpacked_instance_no_longer_follows_its_prefab() {
    let mut game = Game::new(&nodes(&instance("a", "lamp", "")));
    game.scene.unpack(id("a")).unwrap();
    game.edit_prefab("lamp", &lamp(1, 60));
    assert_eq!(
        (light(&game.scene, "a/bulb"), game.scene.prefab_source(id("a"))),
        ([1, 40, 0], None)
    );
}

#[test]
fn a_broken_missing_or_cyclic_prefab_changes_nothing() {
    let level = |more: &str| nodes(&format!("{}, {more}", instance("a", "lamp", "")));
    let mut game = Game::new(&level(""));
    let (before, edited) = (contents(&game.scene), level(&node("b", "")));
    for content in [Some(lamp(1, 60)[..90].to_owned()), None, Some(level(""))] {
        match content {
            Some(content) => game.prefabs.write("lamp", content),
            None => game.prefabs.remove("lamp"),
        }
        let errors = [
            game.reloader.reload(&mut game.scene).unwrap_err(),
            game.reloader.reload_bytes(&mut game.scene, edited.as_bytes()).unwrap_err(),
        ];
        assert!(errors.iter().all(|it| it.to_string().contains("lamp")), "{errors:?}");
        assert_eq!(contents(&game.scene), before);
    }
    game.prefabs.write("lamp", lamp(1, 60));
    assert_eq!(game.edit(&edited).added(), [id("b")]);
    assert_eq!(light(&game.scene, "a/bulb"), [1, 60, 0]);
}

#[test]
fn a_missing_prefab_is_loaded_once_it_appears_and_cannot_go_missing_again() {
    let level = nodes(&instance("a", "late", ""));
    let mut game = Game::with(&level, |options| options.keep_missing_prefabs(true));
    game.edit_prefab("late", &lamp(1, 40));
    assert_eq!(outline(&game.scene), "a(post(bulb))");
    game.prefabs.remove("late");
    let error = game.reloader.reload(&mut game.scene).unwrap_err();
    assert_eq!(error.kind(), DiagnosticKind::MissingPrefab);
}

#[test]
fn nor_can_a_prefab_within_a_prefab() {
    let level = nodes(&instance("s", "street", ""));
    let mut game = Game::with(&level, |options| options.keep_missing_prefabs(true));
    let before = contents(&game.scene);
    game.prefabs.remove("lamp");
    let error = game.reloader.reload(&mut game.scene).unwrap_err();
    assert_eq!((error.kind(), contents(&game.scene)), (DiagnosticKind::MissingPrefab, before));

    // A new link may still lead to a file that is yet to be made.
    game.edit_prefab("street", &nodes(&instance("near", "late", "")));
    assert_eq!(outline(&game.scene), "s(near)");
    game.edit_prefab("late", &lamp(1, 40));
    assert_eq!(outline(&game.scene), "s(near(post(bulb)))");
}

#[test]
fn a_node_that_has_the_id_of_a_new_member_becomes_that_member() {
    let mut game = Game::new(&nodes(&instance("a", "lamp", "")));
    game.scene.spawn_with_id(id("a/shade"), None, "early").unwrap();
    game.scene.insert(id("a/shade"), Light { hue: 1, watts: 2, heat: 9 }).unwrap();
    let report = game.edit_prefab("lamp", &tree("post post>shade"));
    assert_eq!((&*outline(&game.scene), report.added()), ("a(post(shade))", &[][..]));
    assert_eq!(light(&game.scene, "a/shade"), [1, 2, 9]);
    let saved = Scene::from_json_with(&game.scene.to_json().unwrap(), &game.prefabs.options());
    assert_eq!(contents(&saved.unwrap()), contents(&game.scene));
}

#[test]
fn but_one_that_its_instance_lies_under_fails_the_reload() {
    let mut game = Game::new(&nodes(&instance("a", "lamp", "")));
    game.scene.spawn_with_id(id("a/shade"), None, "early").unwrap();
    game.scene.reparent(id("a"), id("a/shade")).unwrap();
    let before = contents(&game.scene);
    game.prefabs.write("lamp", tree("post post>shade"));
    let error = game.reloader.reload(&mut game.scene).unwrap_err();
    assert_eq!((error.kind(), contents(&game.scene)), (DiagnosticKind::Structure, before));
}

#[test]
fn a_member_that_has_left_no_longer_follows_the_prefab() {
    let mut game = Game::new(&nodes(&instance("a", "lamp", "")));
    game.scene.reparent(id("a/bulb"), None).unwrap();
    game.edit_prefab("lamp", &lamp(2, 60));
    assert_eq!(light(&game.scene, "a/bulb"), [1, 40, 0]);
    game.edit_prefab("lamp", &tree("post bulb bulb>wire"));
    assert_eq!(outline(&game.scene), "a(post) bulb");
    game.edit_prefab("lamp", &tree("post"));
    assert_eq!(light(&game.scene, "a/bulb"), [1, 40, 0]);
}

#[test]
fn one_that_is_an_instance_follows_its_own_prefab_and_not_the_outer_one() {
    let mut game = Game::new(&nodes(&instance("a", "street", "")));
    game.scene.load_subtree(id("a/far")).unwrap();
    game.scene.reparent(id("a/far"), None).unwrap();
    let hidden = r#""lazy": true, "overrides": {"bulb": {"visible": false}}"#;
    game.edit_prefab("street", &nodes(&instance("far", "lamp", hidden)));
    assert_eq!(game.scene.is_visible(id("a/far/bulb")), Some(true));
    game.prefabs.write("street", tree(""));
    game.edit_prefab("lamp", &tree("post post>bulb sign"));
    assert_eq!(outline(&game.scene), "a far(post(bulb) sign)");
}

#[test]
fn nor_does_an_edit_of_an_unloaded_instance_bring_one_back() {
    let mut game = Game::new(&nodes(&instance("a", "lamp", "")));
    game.scene.reparent(id("a/bulb"), None).unwrap();
    game.scene.unload_subtree(id("a")).unwrap();
    game.edit(&nodes(&instance("a", "lamp", r#""overrides": {"bulb": {"name": "lit"}}"#)));
    game.scene.load_subtree(id("a")).unwrap();
    assert_eq!(outline(&game.scene), "a(post) bulb");
}

#[test]
fn a_reload_keeps_the_pinned_removal_of_a_member_that_has_returned() {
    let mut game = Game::new(&nodes(&instance("a", "lamp", "")));
    game.edit_prefab("lamp", &tree("post post>bulb"));
    game.scene.reparent(id("a/post"), None).unwrap();
    game.scene.unload_subtree(id("a")).unwrap();
    game.scene.load_subtree(id("a")).unwrap();
    game.scene.reparent(id("a/bulb"), id("a")).unwrap();
    game.edit_prefab("lamp", &tree("post post>bulb sign"));
    game.scene.despawn(id("a/bulb")).unwrap();
    game.scene.despawn(id("a/post")).unwrap();
    game.scene.revert(id("a"), id("a/post"), &OverridePart::Node).unwrap();
    assert_eq!(outline(&game.scene), "a(post sign)");
}

#[test]
fn a_new_first_child_of_a_member_that_is_an_instance_goes_where_a_load_puts_it() {
    let mut game = Game::new(&nodes(&instance("a", "street", "")));
    game.prefabs.write("sign", tree("board"));
    game.scene.instantiate(id("a/near"), "sign").unwrap();
    game.edit_prefab("lamp", &tree("base post post>bulb"));
    assert_eq!(outline(&game.scene), "a(near(board base post(bulb)) far)");
}

#[test]
fn a_component_that_no_longer_validates_can_be_taken_from_a_member() {
    thread_local!(static HAS_EXPIRED: Cell<bool> = const { Cell::new(false) });

    #[derive(SceneComponent)]
    #[scene(validate = Permit::check)]
    struct Permit {
        number: u8,
    }

    impl Permit {
        fn check(&self) -> Result<(), &'static str> {
            if HAS_EXPIRED.get() { Err("it has expired") } else { Ok(()) }
        }
    }

    let mut game = Game::new(&nodes(&instance("a", "lamp", "")));
    game.edit_prefab("lamp", &nodes(&node("post", r#""components": {"permit": {"number": 1}}"#)));
    assert!(game.scene.get::<Permit>(id("a/post")).is_some());
    HAS_EXPIRED.set(true);
    game.edit_prefab("lamp", &tree("post"));
    assert!(game.scene.get::<Permit>(id("a/post")).is_none());
}

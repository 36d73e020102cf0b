//! Merges that need the types or the prefabs.

use four_scene::{Document, LoadOptions, Merge, Scene};

use crate::project::*;

type Edit = fn(&mut Scene);

/// Of the instance `a`, with the plain enemy `hero` and the node `bag`.
fn merged(project: &Project, options: &LoadOptions, [ours, theirs]: [Edit; 2]) -> Merge {
    let version = |edit: Edit| {
        let plain = r#"{"id": "hero", "name": "hero"}, {"id": "bag", "name": "bag"}"#;
        let mut scene =
            project.scene(&format!("{}, {plain}", instance("a", "camp", r#""lazy": false"#)));
        scene.insert(id("hero"), orc()).unwrap();
        edit(&mut scene);
        Document::from_json(&scene.to_json().unwrap()).unwrap()
    };
    Document::merge_with(&version(|_| ()), &version(ours), &version(theirs), options).unwrap()
}

fn said(merge: &Merge) -> Vec<String> {
    merge.conflicts().iter().map(|conflict| conflict.message().replace('"', "'")).collect()
}

#[track_caller]
fn clean(edits: [Edit; 2]) -> Scene {
    let project = Project::new();
    let scene = project.load(
        &merged(&project, &project.options(), edits).into_document().unwrap().to_json().unwrap(),
    );
    assert_eq!(messages(&scene), [""; 0]);
    scene
}

/// Each way to settle it has to give what that side has.
#[track_caller]
fn assert_conflict(edits: [Edit; 2], expected: &str) {
    let project = Project::new();
    let merge = merged(&project, &project.options(), edits);
    assert_eq!(said(&merge), [expected]);
    for (settled, edit) in
        [merge.clone().prefer_ours(), merge.prefer_theirs()].into_iter().zip(edits)
    {
        assert_eq!(
            settled,
            merged(&project, &project.options(), [edit; 2]).into_document().unwrap()
        );
    }
}

#[test]
fn a_type_says_what_looks_cannot() {
    let mut scene = clean([
        |it| _ = enemy(it, "hero").tags.insert("red".into()),
        |it| _ = enemy(it, "hero").tags.insert("big".into()),
    ]);
    assert!(enemy(&mut scene, "hero").tags.iter().eq(["big", "red"]));
    let mut scene = clean([
        |it| _ = enemy(it, "hero").prices.remove("ale"),
        |it| _ = enemy(it, "hero").prices.remove("pie"),
    ]);
    assert!(enemy(&mut scene, "hero").prices.is_empty());
}

#[test]
fn a_validator_has_its_say_on_a_component_and_on_an_override() {
    let expected = "the edits of both sides are not valid together: too strong";
    assert_conflict(
        [|it| enemy(it, "hero").stats.hp = 60, |it| enemy(it, "hero").stats.speed = 60],
        expected,
    );
    assert_conflict(
        [|it| enemy(it, "a/orc").stats.hp = 60, |it| enemy(it, "a/orc").stats.speed = 60],
        expected,
    );
}

#[test]
fn overrides_of_different_parts_merge_unless_a_list_changes_its_length() {
    let mut scene = clean([
        |it| enemy(it, "a/orc").stats.hp = 20,
        |it| (enemy(it, "a/orc").is_boss, enemy(it, "a/orc").tiles[3]) = (true, 1),
    ]);
    assert_eq!((overridden(&scene, "a").len(), enemy(&mut scene, "a/orc").stats.hp), (3, 20));
    let project = Project::new();
    let merge = merged(
        &project,
        &project.options(),
        [|it| enemy(it, "a/orc").tiles[3] = 1, |it| enemy(it, "a/orc").tiles.push(2)],
    );
    assert_eq!(
        merge.conflicts()[0].field(),
        Some("instance.overrides.orc.components.enemy.set.tiles")
    );
}

#[test]
fn overrides_of_one_list_merge_as_the_list_does() {
    let mut scene =
        clean([|it| _ = enemy(it, "a/orc").loot.pop(), |it| enemy(it, "a/orc").loot[0].count = 7]);
    assert_eq!(enemy(&mut scene, "a/orc").loot, [loot("axe", 7), loot("coin", 5)]);
}

#[test]
fn under_an_instance_and_under_its_member_are_two_places() {
    assert_conflict(
        [
            |it| it.reparent(id("bag"), id("a")).unwrap(),
            |it| it.reparent(id("bag"), id("a/bed")).unwrap(),
        ],
        "within node 'a' (a), ours puts it under the instance itself, and theirs under its member bed",
    );
}

const REMOVE_ORC: Edit = |it| it.despawn(id("a/orc")).unwrap();

#[test]
fn removing_a_member_conflicts_with_editing_or_naming_what_is_below_it() {
    assert_conflict(
        [REMOVE_ORC, |it| it.rename(id("a/club"), "axe").unwrap()],
        "theirs edits member a/club, which lies under a/orc, and ours removed that",
    );
    assert_conflict(
        [REMOVE_ORC, |it| enemy(it, "hero").target = Some(id("a/club"))],
        "theirs refers to node a/club, which ours deleted",
    );
}

#[test]
fn what_lies_elsewhere_merges_if_the_prefab_can_tell() {
    let elsewhere: [Edit; 2] = [
        |it| it.rename(id("a/bed"), "cot").unwrap(),
        |it| enemy(it, "hero").target = Some(id("a/bed")),
    ];
    for edit in elsewhere {
        assert!(!clean([REMOVE_ORC, edit]).contains(id("a/club")));
        let blind = merged(&Project::new(), &LoadOptions::new(), [REMOVE_ORC, edit]);
        assert!(said(&blind)[0].ends_with("only the prefab could tell, and it is not at hand"));
    }
}

#[test]
fn moves_of_members_merge_unless_they_form_a_cycle() {
    let fire_under_bed: Edit = |it| it.reparent(id("a/fire"), id("a/bed")).unwrap();
    let scene = clean([fire_under_bed, |it| it.reparent(id("a/club"), id("a/fire")).unwrap()]);
    assert_eq!(outline(&scene), "a(tent(orc bed(fire(club)))) hero bag");
    let project = Project::new();
    let merge = merged(
        &project,
        &project.options(),
        [fire_under_bed, |it| it.reparent(id("a/tent"), id("a/fire")).unwrap()],
    );
    assert_eq!(merge.conflicts()[0].field(), Some("instance"));
}

#[derive(four_scene::SceneValue, PartialEq, Eq, PartialOrd, Ord)]
#[scene(version = 2, migrate = Self::migrate)]
struct Badge(u32);

impl Badge {
    fn migrate(_: u32, _: &mut four_scene::serde_json::Value) -> Result<(), four_scene::BoxError> {
        Ok(())
    }
}

#[derive(four_scene::SceneComponent)]
struct Sash {
    badges: std::collections::BTreeSet<Badge>,
}

#[test]
fn a_set_that_one_side_has_migrated_stays_whole() {
    let [base, theirs] = ["1, 2", "2"].map(|badges| {
        let node = format!(r#"{{"id": "n", "components": {{"sash": {{"badges": [{badges}]}}}}}}"#);
        Document::from_json(&nodes(&node)).unwrap()
    });
    let ours = Scene::from_document(&base).unwrap().to_document().unwrap();
    assert_eq!(Document::merge(&base, &ours, &theirs).unwrap().conflicts().len(), 1);
}

#[test]
fn a_value_that_is_copied_within_a_document_keeps_its_version() {
    let mut scene = Scene::new();
    let node = scene.spawn("hero");
    scene.insert(node, Sash { badges: [Badge(7)].into() }).unwrap();
    let mut document = scene.to_document().unwrap();
    let badge = document.field_json(node, "sash", "badges[0]").unwrap();
    document.set_field_json(node, "sash", "badges[1]", &badge).unwrap();
    assert_eq!(document.to_json().unwrap().matches(r#"{"$version@2": 7}"#).count(), 2);
}

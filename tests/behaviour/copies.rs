//! References: how they follow a copy, and what happens to those that lead nowhere.

use std::collections::HashMap;

use four_scene::{
    DiagnosticKind, Document, NodeId, SaveOptions, Scene, SceneComponent, SceneValue,
};

use crate::support::*;

#[derive(SceneComponent, Debug, PartialEq)]
struct Aim {
    target: NodeId,
}

#[test]
fn references_follow_a_copy_wherever_they_sit() {
    #[derive(SceneValue, Debug, PartialEq)]
    enum Duty {
        Guard { post: Aim },
    }
    #[derive(SceneComponent, Debug, PartialEq)]
    struct Squad(Option<NodeId>, Vec<NodeId>, HashMap<NodeId, u8>, Duty);
    let squad = |inside, outside| {
        Squad(
            Some(inside),
            vec![outside, inside],
            [(inside, 1), (outside, 2)].into(),
            Duty::Guard { post: Aim { target: inside } },
        )
    };
    let mut scene = Scene::new();
    let (leader, base) = (scene.spawn("leader"), scene.spawn("base"));
    let scout = scene.spawn_child(leader, "scout").unwrap();
    scene.insert(leader, squad(scout, base)).unwrap();
    scene.set_visible(scout, false).unwrap();

    let copy = scene.duplicate(leader).unwrap();
    let its_scout = scene.children(copy).next().unwrap();
    assert!(scene.roots().eq([leader, copy, base]) && its_scout != scout);
    assert_eq!(
        (scene.get(leader), scene.get(copy)),
        (Some(&squad(scout, base)), Some(&squad(its_scout, base)))
    );
    assert_eq!((scene.name(its_scout), scene.is_visible(its_scout)), (Some("scout"), Some(false)));
}

#[test]
fn references_follow_a_copy_inside_data_that_is_not_understood() {
    let text = file(
        r#""nodes": [{"id": "n", "link": {"$node": "n"}, "components": {
            "alien": [{"$node": "n"}, {"$node": "far"}], "aim": {"target": {"$node": "far"}, "spare": {"$node": "n"}}
        }}, {"id": "far"}]"#,
    );
    let expected = |copy| {
        format!(
            r#"{{"id":"{copy}","link":{{"$node":"{copy}"}},"components":{{"aim":{{"target":{{"$node":"far"}},"spare":{{"$node":"{copy}"}}}},"alien":[{{"$node":"{copy}"}},{{"$node":"far"}}]}}}}"#
        )
    };
    let (mut scene, mut document) =
        (Scene::from_json(&text).unwrap(), Document::from_json(&text).unwrap());
    let (in_scene, in_document) =
        (scene.duplicate(node()).unwrap(), document.duplicate(node()).unwrap());
    assert!(minify(&scene.to_json().unwrap()).contains(&expected(in_scene)));
    assert!(minify(&document.to_json().unwrap()).contains(&expected(in_document)));
}

#[test]
fn a_copy_that_fails_changes_nothing() {
    #[derive(SceneComponent)]
    #[scene(validate = never)]
    struct Unsaveable;
    fn never(_: &Unsaveable) -> Result<(), &'static str> {
        Err("never")
    }
    let mut scene = scene_with(Aim { target: node() });
    let child = scene.spawn_child(node(), "child").unwrap();
    scene.insert(child, Unsaveable).unwrap();
    assert_eq!(scene.duplicate(node()).unwrap_err().diagnostics()[0].node(), Some(child));
    assert_eq!((scene.len(), scene.query::<Aim>().count()), (2, 1));
}

#[test]
fn a_subtree_is_saved_alone_and_what_leaves_it_is_reported() {
    let mut scene = Scene::new();
    let (room, sun) = (scene.spawn("room"), scene.spawn("sun"));
    let [table, lamp, plant] =
        ["table", "lamp", "plant"].map(|name| scene.spawn_child(room, name).unwrap());
    let cup = scene.spawn_child(table, "cup").unwrap();
    for (id, target) in [(room, sun), (cup, lamp), (lamp, room), (plant, sun), (sun, cup)] {
        scene.insert(id, Aim { target }).unwrap();
    }
    scene.set_global(Aim { target: sun });
    scene.set_meta(&1).unwrap();

    let options = SaveOptions::new().subtree(room);
    let ((text, in_text), (bytes, in_binary)) =
        (scene.to_json_with(&options).unwrap(), scene.to_bytes_with(&options).unwrap());
    assert_eq!(in_text.warnings(), in_binary.warnings());
    assert_eq!(
        in_text.warnings().iter().map(ToString::to_string).collect::<Vec<_>>(),
        [("lamp", lamp, room), ("plant", plant, sun)].map(|(name, id, target)| format!(
            r#"node "room/{name}" ({id}), component "aim", field "target": refers to node {target}, which is outside the saved subtree"#
        ))
    );
    let part = Scene::from_bytes(&bytes).unwrap();
    assert_eq!(part.to_json().unwrap(), text);
    assert_eq!(scene.to_document_with(&options).unwrap().0.to_json().unwrap(), text);
    assert!(part.roots().eq([table, lamp, plant]) && part.len() == 4);
    assert_eq!(
        (part.get(plant), part.global::<Aim>(), part.meta::<u8>().unwrap()),
        (Some(&Aim { target: sun }), None, None)
    );
    assert_eq!(part.warnings().len(), 2);
}

#[test]
fn a_dangling_reference_is_written_as_it_is_with_a_warning() {
    let mut scene =
        Scene::from_json(&file_with(r#""aim": {"target": {"$node": "ghost"}}"#)).unwrap();
    assert_eq!(
        scene.warnings()[0].to_string(),
        r#"line 1, column 95: node n, component "aim", field "target": refers to node ghost, which is not in the file"#
    );
    assert_eq!(saved_payload(&reloads(&scene)[2]), r#"{"target":{"$node":"ghost"}}"#);
    let strict = SaveOptions::new().strict(true);
    assert_eq!(scene.to_bytes_with(&strict).unwrap_err().kind(), DiagnosticKind::DanglingReference);
    scene.remove::<Aim>(node());
    assert!(scene.to_bytes_with(&strict).unwrap().0.windows(5).all(|bytes| bytes != b"ghost"));
}

#[test]
fn a_dangling_reference_never_binds_to_a_new_node() {
    let mut scene = Scene::with_seed(7);
    let (dead, archer) = (scene.spawn("dead"), scene.spawn("archer"));
    scene.insert(archer, Aim { target: dead }).unwrap();
    scene.despawn(dead).unwrap();
    for mut scene in reloads(&scene).into_iter().chain([scene]) {
        scene.seed_ids(7);
        assert_ne!(scene.spawn("newborn"), dead);
    }
}

#[test]
fn a_file_appended_twice_gives_two_whole_copies() {
    let text = file(
        r#""globals": {"aim": {"target": {"$node": "a"}}}, "nodes": [
            {"id": "a", "components": {"aim": {"target": {"$node": "b"}}}},
            {"id": "b", "parent": "a", "components": {"aim": {"target": {"$node": "a"}}}}
        ]"#,
    );
    let [a, b]: [NodeId; 2] = ["a", "b"].map(|label| label.parse().unwrap());
    let mut level = Scene::new();
    let (stage, watcher) = (level.spawn("stage"), level.spawn("watcher"));
    let first = level.append(stage, Scene::from_json(&text).unwrap()).unwrap();
    level.insert(watcher, Aim { target: b }).unwrap();
    let second = level.append(stage, Scene::from_json(&text).unwrap()).unwrap();

    assert_eq!(first, [(a, a), (b, b)].into());
    assert!(level.descendants(stage).eq([a, b, second[&a], second[&b]]) && level.len() == 6);
    for ids in [first, second] {
        assert_eq!(level.get(ids[&a]), Some(&Aim { target: ids[&b] }));
        assert_eq!(level.get(ids[&b]), Some(&Aim { target: ids[&a] }));
    }
    assert_eq!((level.get(watcher), level.global::<Aim>()), (Some(&Aim { target: b }), None));
    assert_eq!(level.spelling(a), "a");
}

#[test]
fn a_seeded_mint_never_makes_the_id_of_a_node_that_came_from_elsewhere() {
    let made_with_the_seed = || {
        let mut scene = Scene::with_seed(7);
        let (prey, archer) = (scene.spawn("prey"), scene.spawn("archer"));
        scene.insert(archer, Aim { target: prey }).unwrap();
        (scene, prey)
    };
    let (mut reseeded, prey) = made_with_the_seed();
    reseeded.seed_ids(7);
    let [mut appended, mut chosen, mut appended_late] = [7; 3].map(Scene::with_seed);
    appended.append(None, made_with_the_seed().0).unwrap();
    chosen.spawn_with_id(prey, None, "prey").unwrap();
    for mut scene in [reseeded, appended, chosen] {
        scene.despawn(prey).unwrap();
        assert_ne!(scene.spawn("newborn"), prey);
    }
    let mut bereft = made_with_the_seed().0;
    bereft.despawn(prey).unwrap();
    appended_late.append(None, bereft).unwrap();
    assert_ne!(appended_late.spawn("newborn"), prey);
}

#[test]
fn branches_of_one_document_mint_different_ids_unless_it_is_seeded() {
    let next_ids = |document: Document| {
        [document.clone().spawn(""), Scene::from_document(&document).unwrap().spawn("")]
    };
    let ([one, other], [first, second]) =
        (next_ids(Document::new()), next_ids(Document::with_seed(7)));
    assert_ne!(one, other);
    assert_eq!(first, second);
}

#[test]
fn a_reference_in_meta_is_checked_like_any_other() {
    let mut scene = Scene::new();
    let (dead, room) = (scene.spawn("dead"), scene.spawn("room"));
    scene.set_meta(&Aim { target: dead }).unwrap();
    scene.despawn(dead).unwrap();
    let strict = || SaveOptions::new().strict(true);
    assert_eq!(
        problems(scene.to_json_with(&strict())),
        [format!("meta.target: refers to node {dead}, which is not in the scene")]
    );
    assert_eq!(reloads(&scene)[2].warnings()[0].field(), Some("meta.target"));
    scene.to_json_with(&strict().subtree(room)).unwrap();
}

//! A `save_version!` migration reaches overrides, whichever of the prefab and the scene is older.

use std::cell::Cell;

use four_scene::serde_json::{self, Value, json};
use four_scene::{BoxError, DiagnosticKind, Document, LoadOptions, NodeId, Registry};
use four_scene::{Scene, SceneComponent};

use crate::project::*;

#[derive(SceneComponent)]
struct Pace(f64);

#[derive(SceneComponent)]
struct Vigour {
    hp: u32,
    shield: u32,
}

#[derive(SceneComponent)]
struct Prey {
    target: NodeId,
}

type Migrate = fn(u32, &mut Document) -> Result<(), BoxError>;

/// A build at `version`, and the prefabs that it finds.
struct Build {
    project: Project,
    options: LoadOptions,
}

fn document(version: u32, nodes: Value) -> Value {
    json!({"format": "four-scene", "version": 1, "meta": {"save_version": version}, "nodes": nodes})
}

fn body(components: Value) -> Value {
    json!([{"id": "body", "name": "body", "components": components}])
}

/// The instance `a` of `goblin`, with these changes of the components of `body`.
fn guard(is_lazy: bool, changes: Value) -> Value {
    let overrides = json!({"body": {"components": changes}});
    json!([{"id": "a", "instance": {"source": "goblin", "lazy": is_lazy, "overrides": overrides}}])
}

impl Build {
    fn new(version: u32, migrate: Migrate) -> Self {
        let (project, mut registry) = (Project::default(), Registry::linked().unwrap());
        registry.retire("stats").unwrap().retire("armour").unwrap();
        registry.set_save_version(version, migrate).unwrap();
        Self { options: project.options().registry(registry), project }
    }

    fn prefab(self, source: &str, version: u32, nodes: Value) -> Self {
        let text = document(version, nodes).to_string();
        self.project.save(source, &Document::from_json(&text).unwrap());
        self
    }

    /// Saves each prefab at this build's version.
    fn upgrade(&self, sources: &[&str]) {
        for source in sources {
            let scene = Scene::from_bytes_with(&self.project.read(source), &self.options).unwrap();
            self.project.save(source, &scene.to_document().unwrap());
        }
    }

    #[track_caller]
    fn load(&self, version: u32, nodes: &Value) -> Scene {
        Scene::from_json_with(&document(version, nodes.clone()).to_string(), &self.options).unwrap()
    }

    /// Loads an old scene, saves it, and loads that with everything streamed in. Nothing may warn.
    #[track_caller]
    fn settled(&self, nodes: &Value) -> Scene {
        let migrated = self.load(1, nodes);
        assert_eq!(warnings(&migrated), [""; 0]);
        let mut scene = Scene::from_json_with(&migrated.to_json().unwrap(), &self.options).unwrap();
        let is_placeholder =
            |scene: &Scene, id| scene.prefab_source(id).is_some() && !scene.is_loaded(id);
        while let Some(next) =
            Vec::from_iter(scene.nodes()).into_iter().find(|&it| is_placeholder(&scene, it))
        {
            scene.load_subtree(next).unwrap();
        }
        assert_eq!(warnings(&scene), [""; 0]);
        scene
    }
}

fn components(scene: &Scene, node: &str) -> Value {
    let with_payload =
        |name: &str| (name.to_owned(), scene.component_json(id(node), name).unwrap());
    let names = scene.component_names(id(node)).into_iter().map(with_payload);
    Value::Object(names.map(|(name, payload)| (name, payload.unwrap())).collect())
}

fn saved_changes(scene: &Scene) -> Value {
    saved_link(&scene.to_json().unwrap(), "a")["overrides"]["body"]["components"].clone()
}

/// Checks an eager and a lazy instance, before and after their prefab is upgraded.
#[track_caller]
fn assert_becomes(migrate: Migrate, prefab: Value, changes: Value, expected: Value) {
    let build = Build::new(2, migrate).prefab("goblin", 1, body(prefab));
    for is_upgraded in [false, true] {
        for is_lazy in [false, true] {
            let scene = build.settled(&guard(is_lazy, changes.clone()));
            let found = components(&scene, "a/body");
            assert_eq!(found, expected, "upgraded: {is_upgraded}, lazy: {is_lazy}");
        }
        build.upgrade(&["goblin"]);
    }
}

fn each(
    document: &mut Document,
    name: &str,
    mut edit: impl FnMut(&mut Document, NodeId, Value) -> Result<(), BoxError>,
) -> Result<(), BoxError> {
    for node in Vec::from_iter(document.nodes()) {
        if let Some(payload) = document.component_json(node, name)? {
            edit(document, node, payload)?;
        }
    }
    Ok(())
}

thread_local!(static CALLS: Cell<usize> = const { Cell::new(0) });

fn split(_: u32, document: &mut Document) -> Result<(), BoxError> {
    CALLS.set(CALLS.get() + 1);
    each(document, "stats", |document, node, stats| {
        document.set_component_json(node, "pace", &stats["pace"])?;
        Ok(document.set_component_json(node, "vigour", &json!({"hp": stats["hp"], "shield": 0}))?)
    })
}

fn stats() -> Value {
    json!({"pace": 2.5, "hp": 10})
}

fn set_stats(fields: Value) -> Value {
    json!({"stats": {"set": fields, "base": stats()}})
}

fn split_up(pace: f64, hp: u32) -> Value {
    json!({"pace": pace, "vigour": {"hp": hp, "shield": 0}})
}

#[test]
fn every_form_of_override_follows_a_split() {
    let check =
        |changes, expected| assert_becomes(split, json!({"stats": stats()}), changes, expected);
    check(set_stats(json!({"pace": 9.0})), split_up(9.0, 10));
    check(set_stats(json!({"hp": 3})), split_up(2.5, 3));
    check(json!({"stats": {"set": {"hp": 3}}}), split_up(2.5, 3));
    check(json!({"stats": {"value": {"pace": 1.0, "hp": 1}}}), split_up(1.0, 1));
    check(json!({"stats": {"removed": true}}), json!({}));
    let added = json!({"stats": {"value": stats()}});
    assert_becomes(split, json!({}), added, split_up(2.5, 10));
}

#[test]
fn what_is_not_overridden_still_follows_the_prefab_and_what_is_pinned_does_not() {
    for is_lazy in [false, true] {
        for (changes, expected) in [
            (set_stats(json!({"hp": 3})), split_up(7.0, 3)),
            (set_stats(json!({"hp": 10})), split_up(7.0, 10)),
            (set_stats(json!({"pace": 2.5})), split_up(2.5, 70)),
            (json!({"stats": {"value": stats()}}), split_up(2.5, 10)),
        ] {
            let build = Build::new(2, split).prefab("goblin", 1, body(json!({"stats": stats()})));
            let saved = build.load(1, &guard(is_lazy, changes)).to_json().unwrap();
            let build = build.prefab("goblin", 2, body(split_up(7.0, 70)));
            let mut scene = Scene::from_json_with(&saved, &build.options).unwrap();
            scene.load_subtree(id("a")).unwrap();
            assert_eq!(components(&scene, "a/body"), expected);
        }
    }
}

#[test]
fn a_renamed_component_keeps_its_pinned_strings_and_its_references() {
    fn rename(_: u32, document: &mut Document) -> Result<(), BoxError> {
        for (old, new) in [("lamp", "light"), ("hunts", "prey")] {
            each(document, old, |document, node, payload| {
                document.remove_component(node, old);
                Ok(document.set_component_json(node, new, &payload)?)
            })?;
        }
        Ok(())
    }
    let (lamp, hunts) =
        (json!({"colour": "red", "watts": 4}), json!({"target": {"$node": "body"}}));
    let changes = json!({
        "lamp": {"set": {"colour": "red"}, "base": lamp},
        "hunts": {"set": {"target": {"$node": "a"}}, "base": {"target": {"$node": "a/body"}}},
    });
    for is_lazy in [false, true] {
        let build =
            Build::new(2, rename).prefab("goblin", 1, body(json!({"lamp": lamp, "hunts": hunts})));
        let expected = json!({
            "light": {"set": {"colour": "red"}, "base": lamp},
            "prey": changes["hunts"],
        });
        assert_eq!(saved_changes(&build.settled(&guard(is_lazy, changes.clone()))), expected);
    }
}

/// Makes one component of two, and passes over a node that lacks either.
fn merge(_: u32, document: &mut Document) -> Result<(), BoxError> {
    each(document, "stats", |document, node, stats| {
        if let Some(armour) = document.component_json(node, "armour")? {
            let vigour = json!({"hp": stats["hp"], "shield": armour["plates"]});
            document.set_component_json(node, "vigour", &vigour)?;
        }
        Ok(())
    })
}

fn armoured() -> Value {
    json!({"stats": stats(), "armour": {"plates": 2}})
}

#[test]
fn the_overrides_of_components_that_are_merged_are_merged() {
    let mut changes = set_stats(json!({"hp": 3}));
    changes["armour"] = json!({"set": {"plates": 8}, "base": {"plates": 2}});
    assert_becomes(merge, armoured(), changes, json!({"vigour": {"hp": 3, "shield": 8}}));
}

#[test]
fn an_old_prefab_supplies_the_components_that_are_not_overridden() {
    let build = Build::new(2, merge).prefab("goblin", 1, body(armoured()));
    for is_lazy in [false, true] {
        let scene = build.settled(&guard(is_lazy, set_stats(json!({"hp": 3}))));
        assert_eq!(components(&scene, "a/body"), json!({"vigour": {"hp": 3, "shield": 2}}));
    }
}

#[test]
fn an_upgraded_prefab_supplies_the_components_that_the_migration_leaves_alone() {
    fn by_price(_: u32, document: &mut Document) -> Result<(), BoxError> {
        each(document, "stats", |document, node, stats| {
            let price = document.field_json(node, "price", "")?.as_f64().ok_or("no price")?;
            let pace = stats["pace"].as_f64().ok_or("no pace")? * price;
            Ok(document.set_component_json(node, "pace", &json!(pace))?)
        })
    }
    let (prefab, changes) =
        (json!({"stats": stats(), "price": 4}), set_stats(json!({"pace": 3.0})));
    assert_becomes(by_price, prefab, changes, json!({"pace": 12.0, "price": 4}));
}

#[test]
fn what_cannot_be_migrated_is_kept_and_reported_and_spoils_no_other_override() {
    fn fails(from: u32, document: &mut Document) -> Result<(), BoxError> {
        each(document, "stats", |document, node, _| {
            Ok(document.field_json(node, "armour", "").map(drop)?)
        })?;
        merge(from, document)
    }
    fn panics(from: u32, document: &mut Document) -> Result<(), BoxError> {
        fails(from, document).unwrap();
        Ok(())
    }
    for migrate in [merge, fails, panics] {
        let build = Build::new(2, migrate).prefab("goblin", 1, body(armoured()));
        build.upgrade(&["goblin"]);
        let mut both = set_stats(json!({"hp": 4}));
        both["armour"] = json!({"value": {"plates": 8}});
        let (mut nodes, mut other) =
            (guard(false, set_stats(json!({"hp": 3}))), guard(false, both));
        other[0]["id"] = "b".into();
        nodes.as_array_mut().unwrap().push(other[0].take());

        let scene = build.load(1, &nodes);
        assert_eq!(components(&scene, "b/body"), json!({"vigour": {"hp": 4, "shield": 8}}));
        assert_eq!(components(&scene, "a/body"), json!({"vigour": {"hp": 10, "shield": 2}}));
        let kinds = |scene: &Scene| Vec::from_iter(scene.warnings().iter().map(|it| it.kind()));
        assert_eq!(kinds(&scene), [DiagnosticKind::Migration, DiagnosticKind::UnappliedOverride]);
        assert_eq!(scene.warnings()[0].field(), Some("instance.overrides.body"));

        let mut again = Scene::from_json_with(&scene.to_json().unwrap(), &build.options).unwrap();
        assert_eq!(kinds(&again), [DiagnosticKind::UnappliedOverride]);
        let kept = json!({"stats": {"set": {"hp": 3}, "base": stats(), "save_version": 1}});
        assert_eq!(saved_changes(&again), kept);
        for kept in again.overrides(id("a")).unwrap() {
            again.revert(id("a"), kept.node(), kept.part()).unwrap();
        }
        assert_eq!(saved_changes(&again), Value::Null);
    }
}

#[test]
fn a_migration_that_fails_on_the_document_itself_fails_the_load() {
    let build = Build::new(2, |_, _| Err("no".into())).prefab("goblin", 2, body(json!({})));
    let text = document(1, guard(true, set_stats(json!({"hp": 3})))).to_string();
    let error = Scene::from_json_with(&text, &build.options).unwrap_err();
    assert_eq!(error.kind(), DiagnosticKind::Migration);
}

#[test]
fn a_removal_follows_a_migration_that_needs_a_real_payload() {
    fn strict(from: u32, document: &mut Document) -> Result<(), BoxError> {
        for (name, field) in [("stats", "hp"), ("light", "watts")] {
            each(document, name, |_, _, it| {
                Ok(it[field].as_u64().map(drop).ok_or("no number")?)
            })?;
        }
        split(from, document)
    }
    let prefab = json!({"stats": stats(), "light": {"colour": "red", "watts": 4}});
    let mut changes = set_stats(json!({"hp": 3}));
    changes["light"] = json!({"removed": true});
    assert_becomes(strict, prefab.clone(), changes, split_up(2.5, 3));

    let build = Build::new(2, strict).prefab("goblin", 1, body(prefab));
    let removal = guard(true, json!({"stats": {"removed": true}}));
    assert_eq!(build.settled(&removal).component_names(id("a/body")), ["light"]);
    build.upgrade(&["goblin"]);
    let kept = json!({"stats": {"removed": true, "save_version": 1}});
    assert_eq!(saved_changes(&build.load(1, &removal)), kept);
}

#[test]
fn node_keys_are_migrated_with_the_globals_and_nodes_of_the_document() {
    fn rescale(_: u32, document: &mut Document) -> Result<(), BoxError> {
        document.find("camera").ok_or("no camera")?;
        let factor = document.field_json(None, "price", "")?.as_f64().ok_or("no factor")? as f32;
        for node in Vec::from_iter(document.nodes()) {
            let position = &mut document.transform_mut(node).ok_or("no node")?.position;
            *position = position.map(|it| it * factor);
            if document.is_visible(node) == Some(false) {
                document.set_component_json(node, "pace", &json!(0.0))?;
            }
        }
        Ok(())
    }
    let build = Build::new(2, rescale).prefab("goblin", 2, body(json!({})));
    let overrides = json!({"body": {"name": "b", "position": [1, 2, 3], "visible": false}});
    let link = json!({"source": "goblin", "overrides": overrides});
    let mut file = document(1, json!([{"name": "camera"}, {"id": "a", "instance": link}]));
    file["globals"] = json!({"price": 10});
    let old = Document::from_json(&file.to_string()).unwrap();
    let scene = Scene::from_document_with(&old, &build.options.strict(true)).unwrap();
    let member = id("a/body");
    assert_eq!(scene.transform(member).unwrap().position, [10.0, 20.0, 30.0]);
    assert_eq!((scene.name(member), scene.is_visible(member)), (Some("b"), Some(false)));
    assert_eq!(components(&scene, "a/body"), json!({"pace": 0.0}));
}

#[test]
fn an_override_follows_its_component_to_a_node_that_is_spawned_for_it() {
    fn move_out(_: u32, document: &mut Document) -> Result<(), BoxError> {
        each(document, "stats", |document, node, stats| {
            let legs = document.spawn_child(node, "legs")?;
            Ok(document.set_component_json(legs, "pace", &stats["pace"])?)
        })
    }
    let build = Build::new(2, move_out).prefab("goblin", 1, body(json!({"stats": stats()})));
    for is_lazy in [false, true, false] {
        let paces = |changes| {
            let scene = build.settled(&guard(is_lazy, changes));
            Vec::from_iter(scene.query::<Pace>().map(|(_, it)| it.0))
        };
        assert_eq!(paces(set_stats(json!({"pace": 9.0}))), [9.0]);
        assert_eq!(paces(json!({"stats": {"removed": true}})), [0.0; 0]);
        if is_lazy {
            build.upgrade(&["goblin"]);
        }
    }
}

#[test]
fn a_value_that_is_moved_out_of_the_member_is_kept_and_reported() {
    fn to_global(_: u32, document: &mut Document) -> Result<(), BoxError> {
        each(document, "stats", |it, _, stats| {
            Ok(it.set_component_json(None, "pace", &stats["pace"])?)
        })
    }
    let build = Build::new(2, to_global).prefab("goblin", 1, body(json!({"stats": stats()})));
    let scene = build.load(1, &guard(false, set_stats(json!({"pace": 9.0}))));
    assert!(warnings(&scene)[0].contains("moves the value out"), "{:?}", warnings(&scene));
    assert_eq!(saved_changes(&scene)["stats"]["set"], json!({"pace": 9.0}));
}

#[test]
fn a_migration_that_finds_a_node_by_its_path_reaches_the_overrides_of_that_node() {
    fn heal(_: u32, document: &mut Document) -> Result<(), BoxError> {
        if let Some(body) = document.find("body") {
            let hp = document.field_json(body, "vigour", "hp")?.as_u64().ok_or("no hp")?;
            document.set_field_json(body, "vigour", "hp", &json!(hp * 2))?;
        }
        Ok(())
    }
    let vigour = json!({"hp": 10, "shield": 0});
    let build = Build::new(2, heal).prefab("goblin", 1, body(json!({"vigour": vigour})));
    let instance = |(label, hp): (&str, u32)| {
        let mut node =
            guard(false, json!({"vigour": {"set": {"hp": hp}, "base": vigour}}))[0].take();
        node["id"] = label.into();
        node
    };
    let scene = build.settled(&[("a", 3), ("b", 4)].map(instance).into_iter().collect());
    assert_eq!(Vec::from_iter(scene.query::<Vigour>().map(|(_, it)| it.hp)), [6, 8]);
}

#[test]
fn each_step_runs_once_on_overrides_at_any_depth_and_of_any_age() {
    /// Merges, and then adds one to each shield.
    fn steps(from: u32, document: &mut Document) -> Result<(), BoxError> {
        if from == 1 {
            return merge(from, document);
        }
        each(document, "vigour", |document, node, vigour| {
            let shield = vigour["shield"].as_u64().ok_or("no shield")? + 1;
            Ok(document.set_field_json(node, "vigour", "shield", &json!(shield))?)
        })
    }
    let plates = |count: u32| json!({"armour": {"set": {"plates": count}, "base": {"plates": 2}}});
    for is_lazy in [false, true] {
        let build = Build::new(3, steps).prefab("goblin", 1, body(armoured())).prefab(
            "camp",
            1,
            guard(is_lazy, set_stats(json!({"hp": 3}))),
        );
        let inner = guard(is_lazy, plates(5))[0]["instance"].take();
        let mut overrides = match is_lazy {
            true => json!({"a": {"instance": inner}}),
            false => json!({"a/body": {"components": plates(5)}}),
        };
        let nodes = |overrides: &Value| json!([{"id": "c", "instance": {"source": "camp", "overrides": overrides}}]);
        let scene = build.settled(&nodes(&overrides));
        assert_eq!(components(&scene, "c/a/body"), json!({"vigour": {"hp": 3, "shield": 6}}));

        // An override makes a member an instance, and that one's member too.
        let deepest = guard(is_lazy, plates(7))[0]["instance"].take();
        let link = json!({"source": "goblin", "lazy": is_lazy, "overrides": {"body": {"instance": deepest}}});
        overrides = json!({"body": {"instance": link}});
        let deep = json!([{"id": "c", "instance": {"source": "goblin", "overrides": overrides}}]);
        let found = components(&build.settled(&deep), "c/body/body/body");
        assert_eq!(found, json!({"vigour": {"hp": 10, "shield": 8}}));

        // The scene is newer than its prefab, and older than the build.
        let set = json!({"vigour": {"set": {"shield": 20}, "base": {"hp": 10, "shield": 2}}});
        let mut scene = build.load(2, &guard(is_lazy, set));
        scene.load_subtree(id("a")).unwrap();
        assert_eq!(components(&scene, "a/body"), json!({"vigour": {"hp": 10, "shield": 21}}));
    }
}

#[test]
fn an_untouched_override_keeps_its_bytes_and_its_lazy_prefab_is_not_read() {
    let link = r#""lazy": true, "overrides": {"z": {"scale": [1.50, 1, 1e0], "components": {
        "plugin": {"set": {"b": 1.10, "a": 2}, "base": {"b": 0, "a": 2}}, "other": {"removed": true}}},
        "body": {"visible": true}}"#;
    let text = nodes(&instance("a", "goblin", link));
    let build = Build::new(2, split);
    let saved = Scene::from_json_with(&text, &build.options).unwrap().to_json().unwrap();
    let canonical = Document::from_json(&text).unwrap().to_json().unwrap();
    let from_nodes = |text: &str| text[text.find("\"nodes\"").unwrap()..].to_owned();
    assert_eq!(from_nodes(&saved), from_nodes(&canonical));
    assert_eq!(serde_json::from_str::<Value>(&saved).unwrap()["meta"]["save_version"], 2);

    let scene = build.load(1, &guard(true, set_stats(json!({"pace": 9.0}))));
    assert_eq!(saved_changes(&scene), json!({"pace": {"value": 9.0}}));
    assert_eq!(*build.project.reads.lock().unwrap(), [""; 0]);
}

#[test]
fn the_function_runs_as_often_for_many_overrides_as_for_few_and_once_for_none() {
    let calls = |count: u32, is_lazy: bool| {
        let build = Build::new(2, split).prefab("goblin", 1, body(json!({"stats": stats()})));
        let instance = |hp: u32| {
            let mut node = guard(is_lazy, set_stats(json!({"hp": hp})))[0].take();
            node["id"] = format!("g{hp}").into();
            node
        };
        CALLS.set(0);
        build.load(1, &(0..count).map(instance).collect());
        CALLS.get()
    };
    assert_eq!(calls(0, false), 1);
    for is_lazy in [false, true] {
        assert_eq!(calls(300, is_lazy), calls(20, is_lazy));
    }
}

//! A component's `version` and `migrate`.

use four_scene::serde_json::{Value, json};
use four_scene::{BoxError, DiagnosticKind, NodeId, Scene, SceneComponent, UnknownComponents};

use crate::builds::*;
use crate::support::*;

#[derive(SceneComponent)]
#[scene(name = "timer")]
struct First(u32);

#[derive(SceneComponent, Debug, PartialEq)]
#[scene(version = 3, migrate = Self::upgrade)]
struct Timer {
    seconds: f32,
    owner: Option<NodeId>,
}

impl Timer {
    fn upgrade(from: u32, data: &mut Value) -> Result<(), BoxError> {
        match from {
            1 => *data = json!({"millis": data.take()}),
            _ => {
                let millis = data.as_object_mut().and_then(|fields| fields.remove("millis"));
                data["seconds"] =
                    (millis.and_then(|millis| millis.as_f64()).ok_or("no millis")? / 1000.0).into();
            }
        }
        Ok(())
    }
}

#[test]
fn migrations_chain_from_any_older_version() {
    let build = Build::with::<Timer>();
    for files in [
        saved_by(First(1500)),
        files_with(r#""timer@2": {"millis": 1500}"#),
        files_with(r#""timer@3": {"seconds": 1.5}"#),
    ] {
        for scene in build.load_all(files) {
            assert_eq!(
                (scene.get(node()), scene.warnings()),
                (Some(&Timer { seconds: 1.5, owner: None }), &[][..])
            );
            assert_eq!(build.saved(&scene).0, r#""timer@3":{"seconds":1.5,"owner":null}"#);
        }
    }
}

#[test]
fn a_merged_file_may_mix_versions() {
    let text = file(
        r#""nodes": [{"components": {"timer": 1000}}, {"components": {"timer@3": {"seconds": 2}}}]"#,
    );
    for scene in Build::with::<Timer>().load_all(both_formats(&text)) {
        assert!(scene.nodes().map(|id| scene.get::<Timer>(id).unwrap().seconds).eq([1.0, 2.0]));
    }
}

#[test]
fn what_a_migration_leaves_alone_keeps_its_order_and_its_digits() {
    let rest = r#""z":[1e999,123456789012345678901234567890,-0,1.10],"a":{"y":1,"x":2}"#;
    let build = Build::with::<Timer>();
    for scene in build.load_all(files_with(&format!(
        r#""timer@2": {{"owner": {{"$node": "n"}}, {rest}, "millis": 100}}"#
    ))) {
        assert_eq!(
            build.saved(&scene).0,
            format!(r#""timer@3":{{"seconds":0.1,{rest},"owner":{{"$node":"n"}}}}"#)
        );
    }
}

#[test]
fn a_failing_migration_names_the_node_and_the_step() {
    for file in files_with(r#""timer": "soon""#) {
        let error = Build::with::<Timer>().load(&file).unwrap_err();
        let expected =
            r#"node n, component "timer": migrating from version 2 to 3 failed: no millis"#;
        assert!(
            error.kind() == DiagnosticKind::Migration && error.to_string().ends_with(expected),
            "{error}"
        );
    }
}

#[test]
fn a_newer_component_is_kept_untouched_and_reported() {
    let (old, new) = (Build::with::<First>(), Build::with::<Timer>());
    let timer = || Timer { seconds: 0.1, owner: Some(node()) };
    for mut scene in old.load_all(saved_by(timer())) {
        assert_eq!(
            summary(scene.warnings()),
            ["version 3 is newer than this build's 1; it is kept as it is"]
        );
        assert!(scene.get::<First>(node()).is_none());
        assert!(
            new.load_all(old.save(&scene)).iter().all(|scene| scene.get(node()) == Some(&timer()))
        );
        scene.insert(node(), First(1)).unwrap();
        assert_eq!(old.saved(&scene).0, r#""timer":1"#);
    }
    let refusing = old.load_options().unknown_components(UnknownComponents::Refuse);
    assert_eq!(
        Scene::from_bytes_with(&saved_by(timer())[1], &refusing).unwrap_err().kind(),
        DiagnosticKind::NewerVersion
    );
}

/// The payload of `shelf`, after a migration that renames `old` and has `edit` change it.
macro_rules! migrated {
    ($old:expr, $edit:expr) => {{
        #[derive(SceneComponent)]
        #[scene(name = "shelf", version = 2, migrate = upgrade)]
        struct Shelf {}
        fn upgrade(_: u32, data: &mut Value) -> Result<(), BoxError> {
            let edit: fn(&mut Value) = $edit;
            *data = json!({"new": data["old"].take()});
            edit(&mut data["new"]);
            Ok(())
        }
        let build = Build::with::<Shelf>();
        let scene = build.load(file_with(&format!(r#""shelf": {{"old": {}}}"#, $old)).as_bytes());
        let saved = build.saved(&scene.unwrap()).0;
        saved.strip_prefix(r#""shelf@2":{"new":"#).unwrap().strip_suffix('}').unwrap().to_owned()
    }};
}

#[test]
fn so_does_what_it_moves() {
    let old = r#"[{"y":1,"x":1.10},{"x":3,"y":4},123456789012345678901234567890,1e999,-0]"#;
    assert_eq!(migrated!(old, |_| {}), old);
    assert_eq!(
        migrated!(old, |list| list.as_array_mut().unwrap().reverse()),
        r#"[-0,1e999,123456789012345678901234567890,{"x":3,"y":4},{"y":1,"x":1.10}]"#
    );
    assert_eq!(
        migrated!(r#"{"z":1,"y":2,"x":3}"#, |map| (map["y"], map["a"]) = (json!(7), json!(8))),
        r#"{"z":1,"y":7,"x":3,"a":8}"#
    );
}

#[test]
fn integers_that_round_to_one_float_stay_apart() {
    let old = "[1000000000000000000000001,1000000000000000000000002,100000000000000000000]";
    let without_first = migrated!(old, |list| {
        assert_eq!(list[2].as_f64(), Some(1e20));
        list.as_array_mut().unwrap().remove(0);
    });
    assert_eq!(without_first, "[1000000000000000000000002,100000000000000000000]");
}

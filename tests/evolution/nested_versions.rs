//! A value with a version of its own migrates once, wherever it is held.

use std::collections::BTreeMap;

use four_scene::serde_json::{Value, json};
use four_scene::{BoxError, Document, SceneComponent, SceneValue};

use crate::builds::*;
use crate::support::*;

mod v1 {
    use super::*;

    #[derive(SceneValue, Debug, PartialEq)]
    pub struct Length(pub u32);

    #[derive(SceneComponent, Debug, PartialEq)]
    pub struct Fence {
        pub height: Length,
        pub spans: Vec<Option<Length>>,
    }
}

/// Version 1 was a number of centimetres, and version 2 a number of millimetres.
#[derive(SceneValue, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[scene(version = 3, migrate = upgrade)]
struct Length {
    millimetres: u64,
}

fn upgrade(from: u32, data: &mut Value) -> Result<(), BoxError> {
    let number = data.as_u64().ok_or("expected a number")?;
    *data = if from == 1 { json!(number * 10) } else { json!({"millimetres": number}) };
    Ok(())
}

fn mm(millimetres: u64) -> Length {
    Length { millimetres }
}

#[derive(SceneComponent, Debug, PartialEq)]
struct Fence {
    height: Length,
    spans: Vec<Option<Length>>,
}

const CURRENT: &str = r#""fence":{"height":{"$version@3":{"millimetres":10}},"spans":[null,{"$version@3":{"millimetres":20}}]}"#;

#[track_caller]
fn loaded<T: SceneComponent + std::fmt::Debug + PartialEq>(components: &str) -> T {
    let [text, binary] = Build::with::<T>().load_all(files_with(components)).map(|mut scene| {
        assert_eq!(scene.warnings(), []);
        scene.remove::<T>(node()).unwrap()
    });
    assert_eq!(text, binary);
    text
}

#[test]
fn a_value_with_no_recorded_version_is_at_the_first() {
    let old = saved_by(v1::Fence { height: v1::Length(1), spans: vec![None, Some(v1::Length(2))] });
    let build = Build::with::<Fence>();
    for scene in build.load_all(old) {
        assert_eq!(
            scene.get(node()),
            Some(&Fence { height: mm(10), spans: vec![None, Some(mm(20))] })
        );
        assert_eq!((build.saved(&scene), scene.warnings()), ((CURRENT.into(), vec![]), &[][..]));
    }
}

#[test]
fn each_value_migrates_from_its_own_version() {
    let spans = r#"[5, {"$version@1": 5}, {"$version@2": 5}, {"$version@3": {"millimetres": 5}}]"#;
    let fence: Fence = loaded(&format!(r#""fence": {{"height": 0, "spans": {spans}}}"#));
    assert_eq!(fence.spans, [50, 50, 5, 5].map(|it| Some(mm(it))));
}

#[test]
fn a_failing_step_names_the_value() {
    for file in files_with(r#""fence": {"height": 1, "spans": [2, "wide"]}"#) {
        assert_eq!(
            problems(Build::with::<Fence>().load(&file)),
            ["spans[1]: migrating from version 1 to 2 failed: expected a number"]
        );
    }
}

#[test]
fn an_older_build_keeps_the_component_of_a_newer_value() {
    let older = Build::with::<v1::Fence>();
    for scene in older.load_all(saved_by(Fence { height: mm(10), spans: vec![None, Some(mm(20))] }))
    {
        assert_eq!(scene.get::<v1::Fence>(node()), None);
        assert!(summary(scene.warnings())[0].starts_with("height: "), "{:?}", scene.warnings());
        assert_eq!(older.saved(&scene), (CURRENT.into(), vec![]));
    }
}

#[test]
fn a_lenient_component_keeps_a_newer_value_until_it_is_edited() {
    #[derive(SceneComponent, Default)]
    #[scene(lenient, default)]
    struct View {
        range: Length,
        zoom: u8,
    }

    let (build, newer) = (Build::with::<View>(), r#""view":{"range":{"$version@4":[1]},"zoom":2}"#);
    for mut scene in build.load_all(files_with(newer)) {
        assert_eq!((scene.get::<View>(node()).unwrap().zoom, scene.warnings().len()), (2, 1));
        assert_eq!(build.saved(&scene).0, newer);
        scene.get_mut::<View>(node()).unwrap().range = mm(7);
        assert!(build.saved(&scene).0.contains(r#"{"$version@3":{"millimetres":7}}"#));
    }
}

#[test]
fn the_holder_migrates_first_and_then_what_it_holds() {
    #[derive(SceneValue, Debug, PartialEq)]
    #[scene(version = 2, migrate = wrap)]
    struct Post {
        inner: Length,
    }

    #[derive(SceneComponent, Debug, PartialEq)]
    #[scene(version = 2, migrate = wrap)]
    struct Gate {
        inner: Post,
    }

    fn wrap(_: u32, data: &mut Value) -> Result<(), BoxError> {
        *data = json!({"inner": data.take()});
        Ok(())
    }

    assert_eq!(loaded::<Gate>(r#""gate": 4"#).inner.inner, mm(40));
    assert_eq!(loaded::<Gate>(r#""gate": {"$version@2": {"inner": 4}}"#).inner.inner, mm(40));
}

#[test]
fn the_keys_of_a_map_migrate() {
    #[derive(SceneComponent, Debug, PartialEq)]
    struct Prices(BTreeMap<Length, u8>);

    assert_eq!(loaded::<Prices>(r#""prices": {"3": 1}"#).0, [(mm(30), 1)].into());
}

#[test]
fn an_unknown_field_inside_a_versioned_value_is_kept() {
    let (build, more) = (Build::with::<Fence>(), CURRENT.replace(":10}", r#":10,"exact":true}"#));
    for scene in build.load_all(files_with(&more)) {
        assert_eq!(summary(scene.warnings()).len(), 1);
        assert_eq!(build.saved(&scene), (more.clone(), vec![]));
    }
}

#[test]
fn paths_and_edits_pass_over_the_version() {
    for mut scene in Build::with::<Fence>().load_all(files_with(CURRENT)) {
        assert_eq!(
            scene.field_json(node(), "fence", "height").unwrap(),
            json!({"millimetres": 10})
        );
        scene.set_field_json(node(), "fence", "height.millimetres", &json!(3)).unwrap();
        scene.set_field_json(node(), "fence", "spans", &json!([{"millimetres": 4}])).unwrap();
        assert_eq!(scene.get(node()), Some(&Fence { height: mm(3), spans: vec![Some(mm(4))] }));
    }
    let mut document = Document::from_json(&file_with(CURRENT)).unwrap();
    document.set_field_json(node(), "fence", "height.millimetres", &json!(3)).unwrap();
    assert_eq!(components_in(&document.to_json().unwrap()), CURRENT.replace(":10}", ":3}"));
}

#[test]
fn only_a_file_that_records_a_version_is_of_the_second_format() {
    #[derive(SceneComponent)]
    struct Spans(Vec<Length>);

    let version = |file: &[u8]| {
        let text = Document::from_bytes(file).unwrap().to_json().unwrap();
        text.parse::<Value>().unwrap()["version"].as_u64().unwrap()
    };
    for (spans, expected) in [(vec![], 1), (vec![mm(1)], 2)] {
        let [text, binary] = saved_by(Spans(spans));
        assert_eq!(str::from_utf8(&text).unwrap().parse::<Value>().unwrap()["version"], expected);
        assert_eq!([version(&text), version(&binary)], [expected; 2]);
        // A binary file records the version in the shape, even of an empty list.
        assert_eq!(binary[8], 2);
    }
}

#[test]
fn wrapping_fields_in_a_flattened_struct_changes_no_byte() {
    #[derive(SceneValue)]
    struct Posts {
        spans: Vec<Option<v1::Length>>,
    }

    #[derive(SceneComponent)]
    struct Fence {
        height: v1::Length,
        #[scene(flatten)]
        posts: Posts,
    }

    assert_eq!(
        saved_by(Fence { height: v1::Length(1), posts: Posts { spans: vec![None] } }),
        saved_by(v1::Fence { height: v1::Length(1), spans: vec![None] })
    );
}

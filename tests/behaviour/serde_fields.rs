//! `#[scene(serde)]`.

use std::collections::{BTreeMap, HashMap, HashSet};

use four_scene::{DiagnosticKind, SaveOptions, Scene, SceneComponent};
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Plain {
    zeta: f32,
    alpha: u64,
}

#[derive(SceneComponent, Debug)]
struct Foreign {
    #[scene(serde)]
    plain: Plain,
    #[scene(serde)]
    maybe: Option<Plain>,
    level: u8,
}

#[test]
fn a_serde_type_keeps_its_own_order_and_loses_nothing() {
    #[derive(Serialize, Deserialize, Debug)]
    enum Variants {
        Unit,
        Newtype(char),
        Tuple(i8, ()),
        Struct { a: Option<Option<u8>> },
    }
    type Maps = (BTreeMap<(u8, u8), i128>, BTreeMap<u64, f64>, BTreeMap<String, bool>);
    #[derive(SceneComponent, Debug)]
    struct Awkward(#[scene(serde)] Vec<Variants>, #[scene(serde)] Maps);

    assert_saved_as(
        Foreign { plain: Plain { zeta: 0.1, alpha: u64::MAX }, maybe: None, level: 1 },
        r#"{"plain": {"zeta": 0.1, "alpha": {"$number": "18446744073709551615"}}, "maybe": null, "level": 1}"#,
    );
    assert_saved_as(
        Awkward(
            vec![
                Variants::Unit,
                Variants::Newtype('x'),
                Variants::Tuple(-1, ()),
                Variants::Struct { a: Some(None) },
            ],
            (
                [((1, 2), i128::MIN)].into(),
                [(u64::MAX, f64::NAN), (2, -0.0)].into(),
                [("$node".into(), true)].into(),
            ),
        ),
        r#"[["Unit", {"Newtype": "x"}, {"Tuple": [-1, null]}, {"Struct": {"a": {"$some": null}}}],
            [[[[1, 2], {"$number": "-170141183460469231731687303715884105728"}]],
             {"2": -0.0, "18446744073709551615": {"$number": "NaN"}}, {"$$node": true}]]"#,
    );
}

#[derive(Serialize, Deserialize, Debug)]
#[serde(untagged)]
enum Loose {
    Whole(u64),
    Real(f32),
    Text(String),
    Nested {
        #[serde(flatten)]
        plain: Plain,
        maybe: Option<Option<u8>>,
    },
    Keyed(BTreeMap<(u8, u8), u8>),
}

#[derive(SceneComponent, Debug)]
struct Looses(#[scene(serde)] Vec<Loose>);

#[test]
fn untagged_and_flattened_types_read_from_both_formats() {
    let nested =
        Loose::Nested { plain: Plain { zeta: f32::INFINITY, alpha: 1 }, maybe: Some(None) };
    assert_saved_as(
        Looses(vec![
            Loose::Whole(u64::MAX),
            Loose::Real(f32::NAN),
            Loose::Text("NaN".into()),
            Loose::Real(7.038531e-26),
            nested,
        ]),
        r#"[{"$number": "18446744073709551615"}, {"$number": "NaN"}, "NaN", 7.038530691851209e-26,
            {"zeta": {"$number": "Infinity"}, "alpha": 1, "maybe": {"$some": null}}]"#,
    );
}

#[test]
fn what_serde_could_not_read_back_is_not_written() {
    let scene = scene_with(Looses(vec![Loose::Keyed([((1, 2), 3)].into())]));
    let expected = "serde could not read this value back: data did not match any variant of untagged enum Loose";
    assert_eq!(problems(scene.to_bytes()), [expected]);
}

#[test]
fn errors_reach_inside() {
    assert_eq!(
        load_problems(r#""foreign": {"plain": {"zeta": 1, "alpha": "x"}, "level": 1}"#),
        [r#"plain.alpha: invalid type: string "x", expected u64"#]
    );
}

#[test]
fn keys_that_the_type_skips_are_kept_while_it_is_unchanged() {
    let payload = r#"{"plain":{"zeta":1.0,"omega":true,"alpha":2},"maybe":null,"level":1}"#;
    let mut scene = Scene::from_json(&file_with(&format!("\"foreign\": {payload}"))).unwrap();
    assert_eq!(
        summary(scene.warnings()),
        [r#"plain: unknown field "omega"; it is kept while this value is unchanged"#]
    );
    scene.get_mut::<Foreign>(node()).unwrap().level = 2;
    assert_eq!(saved_payload(&reloads(&scene)[2]), payload.replace(":1}", ":2}"));

    scene.get_mut::<Foreign>(node()).unwrap().plain.alpha = 3;
    let (_, report) = scene.to_json_with(&SaveOptions::new()).unwrap();
    assert_eq!(
        (report.warnings()[0].kind(), report.warnings()[0].field()),
        (DiagnosticKind::NotKept, Some("plain"))
    );
}

#[test]
fn so_are_keys_that_a_tagged_or_flattened_type_skips() {
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "is")]
    enum Tagged {
        Ball {
            #[serde(default, alias = "radius")]
            size: u8,
        },
    }
    #[derive(Serialize, Deserialize)]
    struct Flat {
        #[serde(flatten)]
        plain: Plain,
    }
    #[derive(SceneComponent)]
    struct Buffered(#[scene(serde)] Vec<Tagged>, #[scene(serde)] Flat);

    let payload = r#"[[{"is":"Ball","size":1,"spin":2}],{"zeta":1.0,"omega":true,"alpha":2}]"#;
    let scene = Scene::from_json(&file_with(&format!("\"buffered\": {payload}"))).unwrap();
    assert_eq!(scene.warnings().len(), 2);
    assert_eq!(saved_payload(&reloads(&scene)[2]), payload);

    let with_ball = |ball| format!(r#""buffered": [[{ball}], {{"zeta": 1, "alpha": 2}}]"#);
    load::<Buffered>(&with_ball(r#"{"is": "Ball", "radius": 1}"#));
    let renamed = Scene::from_json(&file_with(&with_ball(r#"{"is": "Ball", "width": 1}"#)));
    assert_eq!(
        summary(renamed.unwrap().warnings()),
        [r#"[0]: unknown field "width"; it is kept while this value is unchanged"#]
    );
}

#[test]
fn hash_maps_and_sets_are_sorted_by_their_text() {
    #[derive(SceneComponent)]
    struct HashedBySerde {
        #[scene(serde)]
        by_name: HashMap<char, u8>,
        #[scene(serde)]
        by_pair: HashMap<(u8, u8), ()>,
        #[scene(serde)]
        within: Vec<HashSet<u8>>,
    }

    let mut scene = Scene::new();
    let node = scene.spawn("n");
    let hashed = HashedBySerde {
        by_name: ('a'..='h').zip(0..).collect(),
        by_pair: (0..4).map(|x| ((x, 0), ())).collect(),
        within: vec![(5..=11).collect()],
    };
    scene.insert(node, hashed).unwrap();
    let text = scene.to_json().unwrap();
    let compact: String = text.split_whitespace().collect();
    for field in [
        r#""by_name":{"a":0,"b":1,"c":2,"d":3,"e":4,"f":5,"g":6,"h":7}"#,
        r#""by_pair":[[[0,0],null],[[1,0],null],[[2,0],null],[[3,0],null]]"#,
        r#""within":[[10,11,5,6,7,8,9]]"#,
    ] {
        assert!(compact.contains(field), "{text}");
    }
    let bytes = scene.to_bytes().unwrap();
    assert_eq!(Scene::from_json(&text).unwrap().to_bytes().unwrap(), bytes);
}

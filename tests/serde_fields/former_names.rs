//! A field that a file has under its name and an alias.

use std::collections::BTreeMap;
use std::fmt::Debug;

use four_scene::{Scene, SceneComponent};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Flat, assert_comes_back, file};

deriving! { (Debug, PartialEq)
    struct Stats {
        #[serde(alias = "hp", alias = "life")]
        health: u32,
        #[serde(default, alias = "mp")]
        mana: u32,
    }
    #[serde(tag = "is")]
    enum Squad {
        Troop { all: Vec<Stats>, health: u32 },
    }
    #[serde(untagged)]
    enum Either {
        Stats(Stats),
        Chart { hp: u32, health: u32 },
        Table { hp: u32, life: u32 },
    }
    enum Unit {
        Plain(Stats),
        List(Vec<Stats>),
        Tagged(Squad),
        Flat(Flat<Option<Stats>>),
        Untagged(Either),
        Beside(BTreeMap<String, u32>, Stats),
        Written {
            #[serde(rename(serialize = "new"), alias = "new")]
            old: u32,
        },
    }
}
holder!(Army, Unit);

/// The unit as serde writes it, and the warnings of its load.
fn load_army(json: &str) -> (Value, Vec<String>) {
    let text = file("army", json);
    let binary = four_scene::Document::from_json(&text).unwrap().to_bytes().unwrap();
    let [of_text, of_binary] = [text.as_bytes(), &binary].map(|bytes| {
        let scene = Scene::from_bytes(bytes).unwrap();
        let warnings = scene.warnings().iter().map(|it| it.message().to_owned());
        (json!(scene.global::<Army>().unwrap().it), warnings.collect())
    });
    assert_eq!(of_text, of_binary);
    of_text
}

#[test]
fn the_current_name_wins_and_a_differing_former_value_is_reported() {
    let many = format!(r#"{{"List": [{}]}}"#, vec!["{@}"; 300].join(","));
    for outline in [
        r#"{"Plain": {@}}"#,
        &many,
        r#"{"Tagged": {"is": "Troop", "health": 9, "all": [{"health": 7, "mana": 0}, {@}, {@}]}}"#,
        r#"{"Flat": {"zeta": 1, @, "alpha": 2}}"#,
        r#"{"Beside": [{"health": 7, "hp": 8}, {@}]}"#,
    ] {
        let expected = outline.replace('@', r#""health": 2, "mana": 0"#);
        let expected: Value = serde_json::from_str(&expected).unwrap();
        for (members, differing) in [
            (r#""hp": 2, "health": 2"#, None),
            (r#""hp": 1, "health": 2"#, Some("hp")),
            (r#""health": 2, "hp": 1"#, Some("hp")),
            (r#""hp": "of a former type", "health": 2"#, Some("hp")),
            (r#""hp": 2, "life": 1, "health": 2"#, Some("life")),
            (r#""mp": 1, "hp": 2, "mana": 0, "health": 2"#, Some("mp")),
            (r#""hp": 2, "life": 1"#, Some("life")),
        ] {
            let json = outline.replace('@', members);
            let (unit, warnings) = load_army(&json);
            assert_eq!(unit, expected, "{json}");
            assert_eq!(warnings.len(), differing.iter().len(), "{json}: {warnings:?}");
            assert!(
                warnings.iter().zip(differing).all(|(it, key)| it.contains(key)),
                "{warnings:?}"
            );
        }
    }
}

#[test]
fn the_current_name_is_the_one_that_is_written() {
    let (unit, warnings) = load_army(r#"{"Written": {"old": 1, "new": 2}}"#);
    assert_eq!((unit, warnings.len()), (json!({"Written": {"new": 2}}), 1));
}

#[test]
fn a_variant_that_has_a_use_for_both_names_gets_both() {
    assert_comes_back(Army { it: Unit::Untagged(Either::Chart { hp: 1, health: 2 }) });
    assert_comes_back(Army { it: Unit::Untagged(Either::Table { hp: 1, life: 2 }) });
}

#[test]
fn both_names_do_not_hide_another_mistake() {
    let text = file("army", r#"{"Plain": {"hp": 1, "health": 2, "mana": "x"}}"#);
    let error = Scene::from_json(&text).unwrap_err();
    assert_eq!(error.diagnostics()[0].field(), Some("it.Plain.mana"), "{error}");
}

//! The lock's idea of a safe change of type, held against the loader for every pair of many types.

use std::collections::{BTreeMap, BTreeSet};

use four_scene::serde_json::{Value, json};
use four_scene::{LoadOptions, Registry, SaveOptions, Scene, SceneComponent, SceneValue};

use crate::support::{Lock, breaks, build, or_migrate};

#[derive(SceneValue, PartialEq, Eq, PartialOrd, Ord)]
struct Newtype(u8);

#[derive(SceneValue)]
struct Grown(u8, u8, #[scene(default)] u8);

#[derive(SceneValue)]
struct Xy {
    x: u8,
    y: u8,
}

#[derive(SceneValue)]
struct Xyz {
    x: u16,
    y: u8,
    z: Option<u8>,
}

#[derive(SceneValue, PartialEq, Eq, PartialOrd, Ord)]
enum Names {
    On,
    Off,
}

#[derive(SceneValue, PartialEq, Eq, PartialOrd, Ord)]
enum Mixed {
    On(Option<u8>),
    Off,
    Dim { level: u8 },
}

#[derive(SceneValue, PartialEq, Eq, PartialOrd, Ord)]
#[scene(tag = "is")]
enum Tagged {
    On { level: Option<u8> },
    Off,
}

struct Case {
    name: &'static str,
    registry: Registry,
    /// Each sample's payload, and its scene in text and in binary.
    saves: Vec<(Value, [Vec<u8>; 2])>,
}

impl Case {
    fn new(name: &'static str, registry: Registry, samples: Value) -> Self {
        let load = LoadOptions::new().registry(registry.clone());
        let save = SaveOptions::new().registry(registry.clone());
        let saves = samples.as_array().unwrap().iter().map(|sample| {
            let file = json!({"format": "four-scene", "version": 1, "globals": {"it": sample}});
            let scene = Scene::from_json_with(&file.to_string(), &load).unwrap();
            let text = scene.to_json_with(&save).unwrap().0;
            (sample.clone(), [text.into_bytes(), scene.to_bytes_with(&save).unwrap().0])
        });
        Self { name, saves: saves.collect(), registry }
    }

    /// Whether this type reads all that `old` wrote, without a warning or a rounded number.
    fn reads(&self, old: &Self) -> bool {
        let options = LoadOptions::new().registry(self.registry.clone()).strict(true);
        old.saves.iter().all(|(sample, files)| {
            let [text, binary] = files.each_ref().map(|file| {
                let scene = Scene::from_bytes_with(file, &options).ok()?;
                scene.component_json(None, "it").unwrap()
            });
            assert_eq!(text, binary, "{} as {}", old.name, self.name);
            text.is_some_and(|loaded| !sample.is_number() || loaded.as_f64() == sample.as_f64())
        })
    }
}

macro_rules! cases {
    ($($ty:ty => $samples:tt,)*) => {
        [$(Case::new(stringify!($ty), build!(#[derive(SceneComponent)] struct It($ty);), json!($samples))),*]
    };
}

fn cases() -> Vec<Case> {
    Vec::from(cases! {
        () => [null],
        bool => [true],
        u8 => [255],
        i8 => [-128],
        u16 => [65535],
        i16 => [-32768],
        u32 => [4294967295_u32],
        u64 => [1, "18446744073709551615"],
        i128 => [1, "-170141183460469231731687303715884105728"],
        f32 => [0.5, "NaN"],
        f64 => [0.123456789012345, "NaN"],
        char => ["a"],
        String => ["text"],
        Newtype => [255],
        Option<u8> => [null, 255],
        Option<Option<u16>> => [null, {"$some": null}, 65535],
        Vec<u8> => [[], [255, 255]],
        BTreeSet<u8> => [[], [1, 255]],
        [u8; 2] => [[255, 255]],
        [f32; 2] => [[0.5, 0.5]],
        (u8, u8) => [[255, 255]],
        Grown => [[255, 255, 255]],
        Xy => [{"x": 255, "y": 255}],
        Xyz => [{"x": 65535, "y": 255, "z": 255}],
        Names => ["On", "Off"],
        Mixed => [{"On": 1}, "Off", {"Dim": {"level": 1}}],
        Tagged => [{"is": "On", "level": 1}, {"is": "Off"}],
        BTreeMap<u8, u8> => [{"255": 255}],
        BTreeMap<Newtype, u16> => [{"255": 65535}],
        BTreeMap<Option<u8>, u8> => [[[null, 255]]],
        BTreeMap<String, u8> => [{"key": 255}],
        BTreeMap<Names, u8> => [{}, {"On": 255}],
        BTreeMap<Mixed, u8> => [[[{"On": 1}, 255]]],
        BTreeMap<Tagged, u8> => [[[{"is": "Off"}, 255]]],
        Value => [null, [{"a": 1}], "text"],
    })
}

fn is_safe(lock: &Lock, new: &Case) -> bool {
    new.registry.check_lock(lock.path()).is_ok()
}

#[test]
fn the_lock_passes_what_loads_and_little_else_fails() {
    let (cases, mut cautious) = (cases(), Vec::new());
    for old in &cases {
        let lock = Lock::of(&[&old.registry]);
        for new in &cases {
            match (is_safe(&lock, new), new.reads(old)) {
                (true, false) => panic!("{} to {} passes, but does not load", old.name, new.name),
                (false, true) => cautious.push(format!("{} to {}", old.name, new.name)),
                _ => {}
            }
        }
    }
    // This loads, but the lock would have to remember the aliases and discards of the struct.
    assert_eq!(cautious, ["Xy to BTreeMap<String, u8>"]);
}

#[test]
fn two_safe_changes_in_a_row_still_load_the_first_files() {
    let cases = cases();
    for first in &cases {
        let start = Lock::of(&[&first.registry]);
        for second in cases.iter().filter(|second| is_safe(&start, second)) {
            let lock = Lock::of(&[&first.registry, &second.registry]);
            for third in cases.iter().filter(|third| is_safe(&lock, third)) {
                assert!(third.reads(first), "{} to {} to {}", first.name, second.name, third.name);
            }
        }
    }
}

#[test]
fn a_changed_type_is_named_with_its_path() {
    let old = build! {
        #[derive(SceneComponent)]
        struct It { counts: Vec<(u8, u32)>, tags: Vec<String>, owner: Option<String> }
    };
    let new = build! {
        #[derive(SceneComponent)]
        struct It { counts: Vec<(u8, i32)>, tags: BTreeSet<String>, owner: String }
    };
    let expected = [
        r#""counts[][1]": changed from u32 to i32"#,
        r#""owner": changed from an option to string"#,
        r#""tags": changed from a list to a set, which refuses repeated items"#,
    ];
    let expected = expected.map(|start| {
        format!(r#"component "it", field {start}; change the type back; {}"#, or_migrate("It"))
    });
    assert_eq!(breaks(&[&old, &new]), expected);
}

#[test]
fn a_serde_field_is_unchecked_but_cannot_come_or_go() {
    let typed = build!(
        #[derive(SceneComponent)]
        struct It(u8);
    );
    let number = build!(
        #[derive(SceneComponent)]
        struct It(#[scene(serde)] u8);
    );
    let text = build!(
        #[derive(SceneComponent)]
        struct It(#[scene(serde)] String);
    );
    assert!(Lock::of(&[&number, &text]).text().ends_with("component it: unchecked-serde\n"));
    assert_eq!(
        breaks(&[&typed, &number]),
        [format!(
            "component \"it\": changed from u8 to unchecked-serde, and what serde reads and writes \
             cannot be checked; change the type back; {}",
            or_migrate("It")
        )]
    );
}

#[test]
fn recursive_types_are_compared_all_the_way_round() {
    let old = build! {
        #[derive(SceneComponent)]
        struct It { value: u16, children: Vec<It> }
    };
    let wider = build! {
        #[derive(SceneComponent)]
        struct It { value: u32, children: Vec<It> }
    };
    let narrower_below = build! {
        #[derive(SceneComponent)]
        struct It { value: u32, children: Vec<Child> }
        #[derive(SceneValue)]
        struct Child { value: u8, children: Vec<It> }
    };
    assert_eq!(
        breaks(&[&old, &wider, &narrower_below]),
        [format!(
            "component \"it\", field \"children[].value\": changed from u32 to u8; \
             change the type back; {}",
            or_migrate("Child")
        )]
    );
}

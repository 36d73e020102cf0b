//! A `serde` field comes back equal, or its save is refused.
//!
//! `.ci/run` also runs this with serde_json's `arbitrary_precision` and `preserve_order`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::{self, Debug};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, RandomState};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use four_scene::{DiagnosticKind, Limits, LoadOptions, Scene, SceneComponent};
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};

/// A component with one `serde` field, called `it`.
macro_rules! holder {
    ($name:ident, $ty:ty) => {
        #[derive(SceneComponent, Debug)]
        struct $name {
            #[scene(serde)]
            it: $ty,
        }
    };
}

fn scene_with<T: SceneComponent>(component: T) -> Scene {
    let mut scene = Scene::new();
    scene.set_global(component);
    scene
}

/// The one global's payload, without white space.
fn payload(scene: &Scene) -> String {
    let text: String = scene.to_json().unwrap().split_whitespace().collect();
    let (_, rest) = text.split_once(r#"{"it":"#).unwrap();
    rest.strip_suffix(r#"}},"nodes":[]}"#).unwrap().to_owned()
}

fn reloads(scene: &Scene) -> [Scene; 2] {
    let saves = [scene.to_json().unwrap().into_bytes(), scene.to_bytes().unwrap()];
    saves.map(|bytes| Scene::from_bytes(&bytes).unwrap())
}

#[track_caller]
fn assert_comes_back<T: SceneComponent + Debug>(component: T) {
    let scene = scene_with(component);
    for loaded in reloads(&scene) {
        assert_eq!(format!("{:?}", loaded.global::<T>()), format!("{:?}", scene.global::<T>()));
    }
}

#[track_caller]
fn assert_refused<T: SceneComponent>(component: T, field: &str, reason: &str) {
    let scene = scene_with(component);
    for error in [scene.to_json().unwrap_err(), scene.to_bytes().unwrap_err()] {
        let [problem] = error.diagnostics() else { panic!("{error}") };
        assert_eq!(problem.field(), Some(field), "{error}");
        assert!(problem.message().contains(reason), "{error}");
    }
}

const UNREADABLE: &str = "serde could not read this value back";
const ANOTHER_VALUE: &str = "serde would read this back as another value";

#[test]
fn a_key_that_is_skipped_has_to_come_back_as_it_was() {
    #[derive(Serialize, Deserialize, Debug)]
    struct Perks {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        taken: Vec<u8>,
    }
    #[derive(Serialize, Deserialize, Debug)]
    struct Lives {
        #[serde(default = "three", skip_serializing_if = "is_zero")]
        left: u8,
    }
    fn three() -> u8 {
        3
    }
    fn is_zero(count: &u8) -> bool {
        *count == 0
    }
    holder!(Talents, Perks);
    holder!(Player, Vec<Lives>);

    assert_comes_back(Talents { it: Perks { taken: vec![1] } });
    assert_refused(Talents { it: Perks { taken: vec![] } }, "it", "missing field `taken`");
    assert_refused(
        Player { it: vec![Lives { left: 1 }, Lives { left: 0 }] },
        "it[1]",
        ANOTHER_VALUE,
    );
}

#[test]
fn what_serde_cannot_buffer_is_refused() {
    #[derive(Serialize, Deserialize, Debug)]
    #[serde(tag = "type")]
    enum Reward {
        Purse { gold: u128 },
    }
    holder!(Quest, Reward);
    assert_refused(Quest { it: Reward::Purse { gold: 7 } }, "it", UNREADABLE);
}

#[test]
fn a_type_may_borrow_its_text() {
    #[derive(Serialize, Debug, PartialEq, Eq, PartialOrd, Ord)]
    struct Word(String);
    impl<'de> Deserialize<'de> for Word {
        fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
            <&str>::deserialize(input).map(|text| Self(text.to_owned()))
        }
    }
    holder!(Glossary, BTreeMap<Word, Word>);
    assert_comes_back(Glossary { it: [(Word("$a".into()), Word("\"b\"\n".into()))].into() });
}

#[test]
fn a_type_that_asks_for_bytes_gets_them_or_a_list() {
    #[derive(Debug)]
    struct Blob<const IS_LIST: bool>(Vec<u8>);
    struct OnlyBytes;
    struct OnlyList;
    impl Visitor<'_> for OnlyBytes {
        type Value = Vec<u8>;
        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("bytes")
        }
        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
            Ok(bytes.to_vec())
        }
    }
    impl<'de> Visitor<'de> for OnlyList {
        type Value = Vec<u8>;
        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list")
        }
        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<u8>, A::Error> {
            std::iter::from_fn(|| items.next_element().transpose()).collect()
        }
    }
    impl<const IS_LIST: bool> Serialize for Blob<IS_LIST> {
        fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
            output.serialize_bytes(&self.0)
        }
    }
    impl<'de, const IS_LIST: bool> Deserialize<'de> for Blob<IS_LIST> {
        fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
            match IS_LIST {
                true => input.deserialize_bytes(OnlyList).map(Self),
                false => input.deserialize_bytes(OnlyBytes).map(Self),
            }
        }
    }
    holder!(Texture, Blob<false>);
    holder!(Sound, Blob<true>);
    assert_comes_back(Texture { it: Blob(vec![0, 255]) });
    assert_comes_back(Sound { it: Blob(vec![0, 255]) });
    assert_eq!(payload(&scene_with(Texture { it: Blob(vec![0, 255]) })), "[0,255]");
}

#[test]
fn a_raw_value_keeps_its_text() {
    holder!(Script, Box<RawValue>);
    let text = r#"{"b": 1.10,  "a": {"$node": 1e999}}"#;
    assert_comes_back(Script { it: RawValue::from_string(text.to_owned()).unwrap() });
}

#[test]
fn untagged_keys_keep_their_variants() {
    #[derive(Serialize, Deserialize, Debug, PartialEq, Eq, PartialOrd, Ord)]
    #[serde(untagged)]
    enum Key {
        Number(u32),
        Name(String),
    }
    holder!(Table, BTreeMap<Key, u8>);
    let table = || Table { it: [(Key::Number(1), 1), (Key::Name("1".into()), 2)].into() };
    assert_comes_back(table());
    assert_comes_back(Table { it: [(Key::Number(1), 1)].into() });
    assert_eq!(payload(&scene_with(table())), r#"[[1,1],["1",2]]"#);
}

#[derive(Serialize, Deserialize, Debug)]
#[serde(untagged)]
enum Amount {
    Small(u32),
    Large(u64),
    Flat { base: u8 },
    Scaled { base: u8, factor: u8 },
}

#[test]
fn an_untagged_enum_never_changes_its_variant() {
    holder!(Amounts, BTreeMap<char, Amount>);
    let with = |amount| Amounts { it: [('a', Amount::Small(1)), ('b', amount)].into() };
    assert_comes_back(with(Amount::Large(1 << 32)));
    assert_comes_back(with(Amount::Flat { base: 1 }));
    assert_refused(with(Amount::Large(1)), "it.b", ANOTHER_VALUE);
    assert_refused(with(Amount::Scaled { base: 1, factor: 2 }), "it.b", ANOTHER_VALUE);
}

#[test]
fn nor_does_one_whose_variants_are_written_alike() {
    #[derive(Serialize, Deserialize, Debug)]
    #[serde(untagged)]
    enum Speed {
        Metres(u8),
        Miles(u8),
    }
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[serde(untagged)]
    enum Source {
        Name(String),
        File(PathBuf),
        Volume(f32),
    }
    holder!(Car, Speed);
    holder!(Playlist, Vec<Source>);
    assert_comes_back(Car { it: Speed::Metres(1) });
    assert_refused(Car { it: Speed::Miles(1) }, "it", ANOTHER_VALUE);
    assert_comes_back(Playlist { it: vec![Source::Name("a".into()), Source::Volume(f32::NAN)] });
    assert_refused(Playlist { it: vec![Source::File("a".into())] }, "it", ANOTHER_VALUE);
}

/// Types that have the listed traits, besides serde's.
macro_rules! deriving {
    ($traits:tt $($item:item)*) => {$(#[derive(Serialize, Deserialize)] #[derive $traits] $item)*};
}

/// Values that serde describes just as it does their copies.
macro_rules! lookalikes {
    ($test:ident, $holder:ident: $($traits:ident),*) => {
        #[test]
        #[allow(dead_code, reason = "nothing but `Debug` may read a skipped field")]
        fn $test() {
            deriving! { ($($traits),*)
                struct Style {
                    #[serde(skip_serializing_if = "Option::is_none")]
                    colour: Option<u8>,
                }
                struct Label {
                    text: String,
                    #[serde(flatten)]
                    style: Option<Style>,
                }
                struct Oven {
                    #[serde(default, skip_serializing_if = "is_cold")]
                    heat: i32,
                    #[serde(skip)]
                    cache: u8,
                }
                #[serde(rename_all = "camelCase")]
                struct Stove {
                    #[serde(default, skip_serializing_if = "is_cold")]
                    top_heat: i32,
                    #[serde(flatten)]
                    oven: Oven,
                }
                struct Renamed {
                    #[serde(rename = "type")]
                    id: Id,
                    #[serde(skip)]
                    cache: u8,
                }
                struct Rounded {
                    #[serde(serialize_with = "rounded")]
                    length: f32,
                }
                #[serde(untagged)]
                enum Id {
                    Name(String),
                    File(PathBuf),
                }
                #[serde(tag = "type")]
                enum Tagged {
                    Open { id: Id },
                }
                enum Lookalike {
                    Label(Label),
                    Oven(Oven),
                    Stove(Stove),
                    Renamed(Renamed),
                    Rounded(Rounded),
                    Tagged(Tagged),
                    List(Vec<Id>),
                    Map(HashMap<u8, Id>),
                }
            }
            #[derive(SceneComponent)]
            struct $holder {
                #[scene(serde)]
                it: Lookalike,
            }
            let values = |is_lost: bool| {
                let id = || if is_lost { Id::File("a, (".into()) } else { Id::Name("a, (".into()) };
                let (heat, cache) = (if is_lost { -5 } else { 0 }, 0);
                let style = (!is_lost).then_some(Style { colour: None });
                [
                    Lookalike::Label(Label { text: "a".into(), style }),
                    Lookalike::Oven(Oven { heat, cache }),
                    Lookalike::Stove(Stove { top_heat: heat, oven: Oven { heat: 1, cache } }),
                    Lookalike::Stove(Stove { top_heat: 1, oven: Oven { heat, cache } }),
                    Lookalike::Renamed(Renamed { id: id(), cache }),
                    Lookalike::Rounded(Rounded { length: if is_lost { 1.5 } else { 2.0 } }),
                    Lookalike::Tagged(Tagged::Open { id: id() }),
                    Lookalike::List(vec![Id::Name("b".into()), id()]),
                    Lookalike::Map((0..20).map(|key| (key, id())).collect()),
                ]
            };
            for (intact, lost) in values(false).into_iter().zip(values(true)) {
                let scene = scene_with($holder { it: intact });
                assert_eq!(payload(&reloads(&scene)[1]), payload(&scene));
                assert_refused($holder { it: lost }, "it", ANOTHER_VALUE);
            }
        }
    };
}

fn is_cold(heat: &i32) -> bool {
    *heat <= 0
}

fn rounded<S: Serializer>(length: &f32, output: S) -> Result<S::Ok, S::Error> {
    output.serialize_f32(length.round())
}

lookalikes!(debug_exposes_a_lookalike, Printable: Debug);
lookalikes!(equality_exposes_a_lookalike, Equatable: PartialEq);
lookalikes!(both_expose_a_lookalike, Comparable: Debug, PartialEq);

#[test]
fn a_loss_is_shown_even_beside_a_nan_or_a_skipped_field() {
    deriving! { (Debug, PartialEq)
        struct Kiln {
            #[serde(skip)]
            cache: u8,
            size: f32,
            #[serde(default, skip_serializing_if = "is_cold")]
            heat: i32,
        }
    }
    holder!(Pottery, Kiln);
    for size in [1.0, f32::NAN] {
        assert_comes_back(Pottery { it: Kiln { cache: 0, size, heat: 0 } });
        let lost = Pottery { it: Kiln { cache: 1, size, heat: -5 } };
        assert_refused(lost, "it", "another value: `heat: -5` as `heat: 0`");
    }
}

#[test]
fn a_skipped_field_may_differ() {
    deriving! { (Debug, PartialEq)
        #[serde(untagged)]
        enum Number {
            Whole(i64),
            Real(f32),
        }
        #[serde(rename_all = "kebab-case")]
        struct Cached {
            first_number: Number,
            #[serde(skip)]
            cache: Option<Vec<String>>,
        }
        #[serde(rename = "Other")]
        struct Renamed {
            #[serde(rename = "type")]
            kind: u8,
            size: u8,
            #[serde(skip)]
            cache: u8,
        }
        struct Flattening {
            #[serde(skip)]
            hits: u8,
            #[serde(flatten)]
            inner: Cached,
            #[serde(flatten)]
            rest: BTreeMap<String, Value>,
        }
        struct Pair(u8, #[serde(skip)] u8, u8);
        #[serde(rename_all = "snake_case")]
        enum State {
            AtRest(#[serde(skip)] u8),
            OnTheWay {
                to: u8,
                #[serde(skip)]
                timer: u8,
            },
        }
        #[derive(Eq, Hash)]
        struct Key {
            #[serde(skip)]
            uses: u8,
            id: u8,
        }
    }
    let cached = || Cached { first_number: Number::Whole(1), cache: Some(vec!["}, \"".into()]) };
    holder!(Caches, (HashMap<u8, Cached>, Flattening, Pair, Vec<State>, HashSet<Key>));
    let scene = scene_with(Caches {
        it: (
            [(1, cached()), (2, cached())].into(),
            Flattening { hits: 1, inner: cached(), rest: [("a".into(), json!(1))].into() },
            Pair(1, 2, 3),
            vec![State::AtRest(1), State::OnTheWay { to: 1, timer: 2 }],
            (0..3).map(|id| Key { uses: 9 - id, id }).collect(),
        ),
    });
    let expected = r#"[{"1":{"first-number":1},"2":{"first-number":1}},{"first-number":1,"a":1},[1,3],
        ["at_rest",{"on_the_way":{"to":1}}],[{"id":0},{"id":1},{"id":2}]]"#;
    assert_eq!(payload(&scene), String::from_iter(expected.split_whitespace()));

    deriving! { (Debug, PartialEq)
        struct Typed {
            #[serde(rename = "type")]
            kind: u8,
            #[serde(skip)]
            cache: u8,
        }
    }
    holder!(Tile, Typed);
    assert_eq!(payload(&scene_with(Tile { it: Typed { kind: 1, cache: 2 } })), r#"{"type":1}"#);
    holder!(Slab, Renamed);
    let slab = Slab { it: Renamed { kind: 1, size: 2, cache: 3 } };
    assert_eq!(payload(&scene_with(slab)), r#"{"type":1,"size":2}"#);
}

#[test]
fn where_nothing_shows_that_a_field_is_skipped_the_error_names_the_cure() {
    deriving! { (PartialEq)
        struct Unprintable {
            size: u8,
            #[serde(skip)]
            cache: u8,
        }
    }
    #[derive(SceneComponent)]
    struct Chest {
        #[scene(serde)]
        it: Unprintable,
    }
    let cure = "`#[serde(skip)]`, derive `Debug`, which shows that, or leave it out of the type's";
    assert_refused(Chest { it: Unprintable { size: 1, cache: 1 } }, "it", cure);
}

#[test]
fn what_only_debug_knows_of_a_type_is_no_loss() {
    #[derive(Serialize, Deserialize)]
    struct Handle(Box<u8>);
    impl Debug for Handle {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "{:p}", self.0)
        }
    }
    deriving! { (Debug)
        struct Ring {
            size: u8,
            #[serde(skip)]
            next: Arc<OnceLock<Ring>>,
        }
    }
    holder!(Device, Handle);
    holder!(Chain, Ring);
    assert_eq!(payload(&scene_with(Device { it: Handle(Box::new(1)) })), "1");
    let ring = Ring { size: 1, next: Arc::default() };
    ring.next.set(Ring { size: 2, next: ring.next.clone() }).unwrap();
    assert_eq!(payload(&scene_with(Chain { it: ring })), r#"{"size":1}"#);
}

#[test]
fn what_a_type_leaves_out_or_measures_is_no_difference() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[serde(tag = "type")]
    enum Plan {
        Patrol {
            route: Vec<u8>,
            #[serde(skip)]
            timer: u8,
        },
    }
    #[derive(Serialize, Deserialize, Debug)]
    struct Age(#[serde(serialize_with = "ticking")] u32);
    fn ticking<S: Serializer>(_: &u32, output: S) -> Result<S::Ok, S::Error> {
        static CLOCK: AtomicU32 = AtomicU32::new(0);
        output.serialize_u32(CLOCK.fetch_add(1, Ordering::Relaxed))
    }
    holder!(Guard, Plan);
    holder!(Veteran, Age);
    let guard = Guard { it: Plan::Patrol { route: vec![1], timer: 9 } };
    assert_eq!(payload(&scene_with(guard)), r#"{"type":"Patrol","route":[1]}"#);
    assert_eq!(payload(&scene_with(Veteran { it: Age(0) })), "0");
}

/// A list that serde knows nothing about.
#[derive(Debug)]
struct Custom<C>(C);

impl<C> Serialize for Custom<C>
where
    for<'c> &'c C: IntoIterator<Item: Serialize>,
{
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeSeq;
        let mut list = output.serialize_seq(None)?;
        self.0.into_iter().try_for_each(|item| list.serialize_element(&item))?;
        list.end()
    }
}

impl<'de, C: Deserialize<'de>> Deserialize<'de> for Custom<C> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        C::deserialize(input).map(Self)
    }
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Flat<M> {
    zeta: u8,
    #[serde(flatten)]
    rest: M,
    alpha: u8,
}

fn flat<M: FromIterator<(String, u8)>>(keys: &str) -> Flat<M> {
    Flat { zeta: 0, rest: keys.chars().map(|key| (key.into(), 1)).collect(), alpha: 0 }
}

#[test]
fn hashed_collections_of_any_name_are_sorted() {
    holder!(Tags, Flat<HashMap<String, u8>>);
    holder!(Bag, Vec<Custom<HashSet<u8>>>);
    // Each of these has a hasher of its own.
    for _ in 0..100 {
        let tags = scene_with(Tags { it: flat("cb") });
        assert_eq!(payload(&tags), r#"{"zeta":0,"b":1,"c":1,"alpha":0}"#);
        let bag = Bag { it: vec![Custom([2, 1].into()), Custom((3..9).collect())] };
        assert_eq!(payload(&scene_with(bag)), "[[1,2],[3,4,5,6,7,8]]");
    }
}

#[test]
fn a_fixed_hasher_does_not_show_the_history_of_its_map() {
    holder!(Flags, Flat<HashMap<String, u8, BuildHasherDefault<DefaultHasher>>>);
    let fresh = scene_with(Flags { it: flat("abcdefgh") });
    let mut grown = Flags { it: flat("hgfedcba") };
    grown.it.rest.reserve(1000);
    assert_eq!(payload(&scene_with(grown)), payload(&fresh));
    assert_eq!(payload(&reloads(&fresh)[0]), payload(&fresh));
}

#[test]
fn a_hash_map_may_be_saved_as_a_list_of_pairs() {
    #[derive(Serialize, Deserialize, Debug, Clone)]
    #[serde(into = "Vec<(u8, u8)>", from = "Vec<(u8, u8)>", bound = "")]
    struct Pairs<S: BuildHasher + Clone + Default>(HashMap<u8, u8, S>);
    impl<S: BuildHasher + Clone + Default> From<Pairs<S>> for Vec<(u8, u8)> {
        fn from(pairs: Pairs<S>) -> Self {
            pairs.0.into_iter().collect()
        }
    }
    impl<S: BuildHasher + Clone + Default> From<Vec<(u8, u8)>> for Pairs<S> {
        fn from(pairs: Vec<(u8, u8)>) -> Self {
            Self(pairs.into_iter().collect())
        }
    }
    holder!(Random, Pairs<RandomState>);
    holder!(Fixed, Pairs<BuildHasherDefault<DefaultHasher>>);
    for count in 0..40 {
        let random = Random { it: vec![(3, 0), (1, 0), (2, 0)].into() };
        assert_eq!(payload(&scene_with(random)), "[[1,0],[2,0],[3,0]]");

        let mut fixed = Fixed { it: Vec::from_iter((0..count).map(|key| (key, 0))).into() };
        fixed.it.0.reserve(1000);
        let expected = fixed.it.0.clone();
        assert_eq!(reloads(&scene_with(fixed))[0].global::<Fixed>().unwrap().it.0, expected);
    }
}

#[test]
fn an_order_that_means_something_stays() {
    #[derive(Debug)]
    struct Ordered(Vec<(String, u8)>);
    impl FromIterator<(String, u8)> for Ordered {
        fn from_iter<I: IntoIterator<Item = (String, u8)>>(entries: I) -> Self {
            Self(entries.into_iter().collect())
        }
    }
    impl Serialize for Ordered {
        fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
            output.collect_map(self.0.iter().map(|(key, value)| (key, value)))
        }
    }
    impl<'de> Visitor<'de> for Ordered {
        type Value = Self;
        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map")
        }
        fn visit_map<A: serde::de::MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    impl<'de> Deserialize<'de> for Ordered {
        fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
            input.deserialize_map(Self(Vec::new()))
        }
    }
    holder!(Menu, (Flat<Ordered>, Custom<Vec<u8>>, Custom<std::collections::BTreeSet<u8>>));
    let menu = || Menu { it: (flat("cab"), Custom(vec![2, 1]), Custom([10, 9].into())) };
    assert_comes_back(menu());
    assert_eq!(
        payload(&scene_with(menu())),
        r#"[{"zeta":0,"c":1,"a":1,"b":1,"alpha":0},[2,1],[9,10]]"#
    );
}

#[test]
fn a_list_that_would_come_back_in_another_order_is_refused() {
    #[derive(Deserialize, Debug, PartialEq)]
    struct Stack(Vec<u8>);
    impl Serialize for Stack {
        fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
            output.collect_seq(self.0.iter().rev())
        }
    }
    holder!(Deck, Stack);
    assert_refused(Deck { it: Stack(vec![1, 2, 3]) }, "it", "back in another order");
}

#[derive(SceneComponent, Debug)]
struct Plain {
    it: Value,
}
holder!(Wrapped, Value);

#[test]
fn serde_jsons_features_change_no_byte() {
    holder!(Extras, Flat<serde_json::Map<String, Value>>);
    let value = || json!({"b": [1e20, 0.1, -0.0, u64::MAX], "a": {"z": -1, "$y": null}});
    let expected =
        r#"{"a":{"$$y":null,"z":-1},"b":[1e+20,0.1,-0.0,{"$number":"18446744073709551615"}]}"#;
    assert_eq!(payload(&scene_with(Plain { it: value() })), expected);
    assert_eq!(payload(&scene_with(Wrapped { it: value() })), expected);
    let rest = [("c", 1), ("b", 2)].map(|(key, it)| (key.to_owned(), json!(it)));
    let extras = Extras { it: Flat { zeta: 0, rest: rest.into_iter().collect(), alpha: 0 } };
    assert_eq!(payload(&scene_with(extras)), r#"{"zeta":0,"b":2,"c":1,"alpha":0}"#);
}

#[test]
fn a_map_of_your_own_that_holds_json_values_is_not_sorted() {
    #[derive(Debug)]
    struct Properties(Vec<(String, Value)>);
    impl Serialize for Properties {
        fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
            use serde::ser::SerializeMap;
            let mut map = output.serialize_map(None)?;
            self.0.iter().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
            map.end()
        }
    }
    impl<'de> Visitor<'de> for Properties {
        type Value = Self;
        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map")
        }
        fn visit_map<A: serde::de::MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Self)
        }
    }
    impl<'de> Deserialize<'de> for Properties {
        fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
            input.deserialize_map(Self(Vec::new()))
        }
    }
    holder!(Panel, Properties);
    assert_comes_back(Panel {
        it: Properties(vec![("b".into(), json!(1)), ("a".into(), json!(2))]),
    });
}

#[test]
fn a_json_number_keeps_all_the_digits_that_it_has() {
    let numbers = "[1.10, -0, 0.12345678901234567890123, 340282366920938463463374607431768211455,
                    12345678901234567890123456789012345678901234567890]";
    let value: Value = serde_json::from_str(numbers).unwrap();
    assert_comes_back(Plain { it: value.clone() });
    assert_comes_back(Wrapped { it: value.clone() });

    let mut document = four_scene::Document::new();
    document.set_component_json(None, "numbers", &value).unwrap();
    let saved: Value = serde_json::from_str(&document.to_json().unwrap()).unwrap();
    assert_eq!(saved["globals"]["numbers"][3], value[3]);
}

#[test]
fn a_json_value_may_have_serde_jsons_private_keys() {
    for key in ["$serde_json::private::Number", "$serde_json::private::RawValue"] {
        assert_comes_back(Plain { it: json!({key: "1"}) });
    }
}

#[test]
fn an_entity_is_known_by_the_bits_that_it_refuses() {
    /// Reads and writes as Bevy's `Entity` does.
    #[derive(Serialize, Deserialize, Debug, Clone)]
    #[serde(into = "u64", try_from = "u64")]
    struct LikeBevy(u64);
    impl From<LikeBevy> for u64 {
        fn from(entity: LikeBevy) -> Self {
            entity.0
        }
    }
    impl TryFrom<u64> for LikeBevy {
        type Error = &'static str;
        fn try_from(bits: u64) -> Result<Self, Self::Error> {
            if bits as u32 == 0 { Err("an invalid entity") } else { Ok(Self(bits)) }
        }
    }
    #[derive(Serialize, Deserialize, Debug)]
    #[serde(transparent)]
    struct Seed(std::num::NonZeroU64);
    holder!(Leader, LikeBevy);
    holder!(Dice, Seed);
    assert_refused(Leader { it: LikeBevy(u32::MAX.into()) }, "it", "the number of an entity");
    assert_comes_back(Dice { it: Seed((1 << 32).try_into().unwrap()) });
}

/// A file with one global, whose field `it` is `json`.
fn file(component: &str, json: &str) -> String {
    let globals = format!(r#"{{"{component}": {{"it": {json}}}}}"#);
    format!(r#"{{"format": "four-scene", "version": 1, "globals": {globals}}}"#)
}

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

fn within(bytes: u64) -> LoadOptions {
    LoadOptions::new().limits(Limits::new().max_expanded_size(bytes))
}

#[test]
fn a_value_counts_at_its_size_in_memory() {
    /// A `null` in a file, and 4 KiB in memory.
    type Page = Option<[[u32; 32]; 32]>;
    deriving! { ()
        struct Blank {
            #[serde(default)]
            page: Page,
        }
        enum Pages {
            List(Vec<Page>),
            Linked(std::collections::LinkedList<Page>),
            Boxed(Vec<Option<Box<Blank>>>),
            Map(BTreeMap<u32, Page>),
            Pairs(HashMap<(u32,), Page>),
        }
    }
    #[derive(SceneComponent)]
    struct Book {
        #[scene(serde)]
        it: Pages,
    }
    for (outline, item) in [
        (r#"{"List": [@]}"#, "null"),
        (r#"{"Linked": [@]}"#, "null"),
        (r#"{"Boxed": [@]}"#, "{}"),
        (r#"{"Map": {@}}"#, r#""N": null"#),
        (r#"{"Pairs": [@]}"#, "[[N], null]"),
    ] {
        let load = |count: u32| {
            let items = Vec::from_iter((0..count).map(|key| item.replace('N', &key.to_string())));
            let text = file("book", &outline.replace('@', &items.join(",")));
            Scene::from_json_with(&text, &within(1 << 20).keep_invalid(true)).map(drop)
        };
        assert!(load(90).is_ok(), "{outline}");
        assert_eq!(load(400).unwrap_err().kind(), DiagnosticKind::Limit, "{outline}");
    }
}

#[cfg(feature = "lz4")]
#[test]
fn what_is_freed_after_each_value_does_not_add_up() {
    use four_scene::{Compression, SaveOptions};

    deriving! { (Debug)
        #[serde(tag = "is")]
        enum Layer {
            Tiles { all: Vec<[u8; 32]> },
        }
    }
    holder!(Chunk, Vec<[u8; 32]>);
    holder!(TaggedChunk, Layer);
    holder!(Sign, String);
    let load = |insert: fn(&mut Scene, four_scene::NodeId)| {
        let mut scene = Scene::new();
        for _ in 0..128 {
            let node = scene.spawn("chunk");
            insert(&mut scene, node);
        }
        let (bytes, _) =
            scene.to_bytes_with(&SaveOptions::new().compression(Compression::Lz4)).unwrap();
        Scene::from_bytes_with(&bytes, &within(4 << 20)).map(drop)
    };
    load(|scene, node| scene.insert(node, Chunk { it: vec![[7; 32]; 64] }).unwrap()).unwrap();
    load(|scene, node| {
        scene.insert(node, TaggedChunk { it: Layer::Tiles { all: vec![[7; 32]; 64] } }).unwrap();
    })
    .unwrap();
    // The text is there twice: decompressed, and in the values.
    let signs = load(|scene, node| scene.insert(node, Sign { it: "a".repeat(24 << 10) }).unwrap());
    assert_eq!(signs.unwrap_err().kind(), DiagnosticKind::Limit);
}

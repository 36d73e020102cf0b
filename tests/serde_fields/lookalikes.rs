//! Values that are written alike, and would come back as each other.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::{self, Debug};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use four_scene::SceneComponent;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use crate::{ANOTHER_VALUE, assert_comes_back, assert_refused, payload, reloads, scene_with};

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

//! How each type that has a codec is spelled, and that it comes back exactly.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::num::{NonZeroI8, NonZeroU64};
use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use four_scene::serde_json::{Value, json};
use four_scene::{NodeId, SceneComponent, SceneValue};

use crate::support::*;

/// Declares a component that is saved as its content, and checks one value of it.
macro_rules! check {
    ($name:ident($ty:ty) = $value:expr => $payload:expr) => {{
        #[derive(SceneComponent, Debug)]
        struct $name($ty);
        assert_saved_as($name($value), $payload);
    }};
}

#[test]
fn integers_beyond_2_to_the_53_are_strings() {
    check!(SmallInts((u8, i8, u16, i16, u32, i32)) = (255, -128, 65535, -32768, u32::MAX, i32::MIN)
        => "[255, -128, 65535, -32768, 4294967295, -2147483648]");
    check!(EdgeInts([i64; 4]) = [1 << 53, (1 << 53) + 1, -(1 << 53), -(1 << 53) - 1]
        => r#"[9007199254740992, "9007199254740993", -9007199254740992, "-9007199254740993"]"#);
    check!(WideInts((u64, i64, u128, i128, usize, isize)) = (u64::MAX, i64::MIN, u128::MAX, i128::MIN, 7, -7)
        => r#"["18446744073709551615", "-9223372036854775808", "340282366920938463463374607431768211455",
               "-170141183460469231731687303715884105728", 7, -7]"#);
    check!(NonZeros((NonZeroI8, NonZeroU64)) = (NonZeroI8::MIN, NonZeroU64::MIN) => "[-128, 1]");
    assert_eq!(
        load_problems(r#""non-zeros": [0, 1]"#),
        ["[0]: expected an integer other than 0, found 0"]
    );
}

#[test]
fn floats_print_shortest_at_their_own_width() {
    check!(Narrow([f32; 8]) = [0.1, -0.0, 1.0, 7.038531e-26, f32::MAX, 1e-45, 1e12, 1e13]
        => "[0.1, -0.0, 1.0, 7.038531e-26, 3.4028235e+38, 1e-45, 1000000000000.0, 1e+13]");
    check!(Wide([f64; 7]) = [0.1 + 0.2, -0.0, 5e-324, f64::MAX, 1e-5, 1e-6, 1e16]
        => "[0.30000000000000004, -0.0, 5e-324, 1.7976931348623157e+308, 0.00001, 1e-6, 1e+16]");
    check!(NotFinite((f32, f32, f64, f64)) = (f32::NAN, f32::INFINITY, f64::NEG_INFINITY, f64::NAN)
        => r#"["NaN", "Infinity", "-Infinity", "NaN"]"#);
}

#[test]
fn strings_escape_only_what_json_requires() {
    check!(Strings((String, Box<str>, Arc<str>, Cow<'static, str>, PathBuf, char)) =
        ("\"\\/\u{8}\u{c}\n\r\t\u{1}".into(), "é漢😀".into(), "".into(), "$node".into(), "a/b.png".into(), '💡')
        => r#"["\"\\/\b\f\n\r\t\u0001", "é漢😀", "", "$node", "a/b.png", "💡"]"#);
    assert_eq!(
        load_problems(r#""strings": ["", "", "", "", "", "ab"]"#),
        [r#"[5]: expected a string of one character, found the string "ab""#]
    );
}

#[cfg(unix)]
#[test]
fn a_path_that_is_not_unicode_fails_the_save() {
    use std::os::unix::ffi::OsStringExt;
    #[derive(SceneComponent)]
    struct Texture {
        path: PathBuf,
    }
    let scene = scene_with(Texture { path: std::ffi::OsString::from_vec(vec![0xFF]).into() });
    assert_eq!(
        problems(scene.to_json()),
        [r#"path: the path "\xFF" is not valid Unicode, so no file can hold it"#]
    );
}

#[test]
fn nested_options_stay_apart() {
    check!(Options(Vec<Option<Option<Option<u8>>>>) = vec![None, Some(None), Some(Some(None)), Some(Some(Some(1)))]
        => r#"[null, {"$some": null}, {"$some": {"$some": null}}, 1]"#);
    check!(OptionalNulls((Option<()>, Option<Value>, Option<Value>)) = (Some(()), Some(Value::Null), None)
        => r#"[{"$some": null}, {"$some": null}, null]"#);
}

#[test]
fn pointers_tuples_and_arrays() {
    check!(Pointers((Box<u8>, Arc<bool>, Box<[u8]>, Arc<[u8]>)) = (1.into(), true.into(), [2].into(), [].into())
        => "[1, true, [2], []]");
    check!(Tuples(((), (u8,), [u8; 0], [f32; 0], [[u8; 2]; 1])) = ((), (1,), [], [], [[2, 3]]) => "[null, [1], [], [], [[2, 3]]]");
    check!(LongArray([String; 40]) = std::array::from_fn(|_| String::new()) => &format!("[{}]", ["\"\""; 40].join(",")));
    check!(HugeArray(Box<[u8; 20_000]>) = [7; 20_000].into() => &format!("[{}]", ["7"; 20_000].join(",")));
}

#[test]
fn lists_keep_their_order() {
    check!(Lists((Vec<u8>, VecDeque<u8>, LinkedList<u8>)) = ([3, 1].into(), [2, 1].into(), [9, 0].into())
        => "[[3, 1], [2, 1], [9, 0]]");
}

#[derive(SceneValue, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Suit {
    Spades,
    Hearts,
}

#[test]
fn maps_are_objects_where_their_keys_allow() {
    check!(ByString(BTreeMap<String, u8>) = [("b".into(), 1), ("$node".into(), 2), ("$$".into(), 3)].into()
        => r#"{"$$$": 3, "$$node": 2, "b": 1}"#);
    check!(ByInteger(BTreeMap<i64, u8>) = [(10, 1), (-2, 2), (i64::MAX, 3)].into()
        => r#"{"-2": 2, "10": 1, "9223372036854775807": 3}"#);
    check!(ByVariant(BTreeMap<Suit, u8>) = [(Suit::Hearts, 1), (Suit::Spades, 2)].into() => r#"{"Spades": 2, "Hearts": 1}"#);
    check!(ByTuple(BTreeMap<(i8, bool), u8>) = [((1, true), 1), ((-1, false), 2)].into()
        => "[[[-1, false], 2], [[1, true], 1]]");
    check!(ByNode(BTreeMap<NodeId, u8>) = [(node(), 1)].into() => r#"[[{"$node": "n"}, 1]]"#);
    assert_eq!(
        load_problems(r#""by-tuple": [[[1, true], 1], [[1, true], 2]]"#),
        ["[1]: this key or item is repeated"]
    );
    assert_eq!(
        load_problems(r#""by-integer": {"1": 1, "01": 2}"#),
        ["1: this key or item is repeated"]
    );
}

#[test]
fn hashed_collections_save_in_the_order_of_sorted_ones() {
    #[derive(SceneValue, Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
    enum Key {
        Text(String),
        Cell { at: (i32, u64), tags: Vec<Option<i8>> },
    }
    #[derive(SceneComponent)]
    struct Sorted(BTreeSet<Key>, BTreeMap<Key, u8>, Vec<i32>);
    #[derive(SceneComponent)]
    struct Hashed(
        HashSet<Key>,
        HashMap<Key, u8, BuildHasherDefault<DefaultHasher>>,
        BinaryHeap<i32>,
    );

    let mut random = fastrand::Rng::with_seed(1);
    let mut key = || match random.bool() {
        true => Key::Text(
            (0..random.usize(..4)).map(|_| random.choice(['a', 'b', 'é']).unwrap()).collect(),
        ),
        false => Key::Cell {
            at: (random.i32(-2..2) * 100, random.u64(..3) << 20),
            tags: (0..random.usize(..3)).map(|_| random.bool().then(|| random.i8(-1..2))).collect(),
        },
    };
    let keys: Vec<_> = (0..300).map(|_| key()).collect();
    let pairs = || keys.iter().cloned().map(|key| (key, 1));
    let sorted =
        scene_with(Sorted(keys.iter().cloned().collect(), pairs().collect(), vec![-3, 2, 2, 300]));
    let hashed = scene_with(Hashed(
        keys.iter().cloned().collect(),
        pairs().collect(),
        [2, 300, -3, 2].into(),
    ));
    assert_eq!(saved_payload(&hashed), saved_payload(&sorted));
    for reloaded in reloads(&hashed) {
        assert_eq!(
            reloaded.get::<Hashed>(node()).unwrap().0,
            hashed.get::<Hashed>(node()).unwrap().0
        );
    }
}

#[test]
fn durations_and_ranges() {
    check!(Cooldown(Duration) = Duration::new(3, 5) => r#"{"secs": 3, "nanos": 5}"#);
    check!(Ranges((Range<u8>, RangeInclusive<f32>, RangeFrom<u8>, RangeTo<u8>, RangeToInclusive<u8>, RangeFull)) =
        (1..2, 0.5..=1.0, 3.., ..4, ..=5, ..)
        => r#"[{"start": 1, "end": 2}, {"start": 0.5, "end": 1.0}, {"start": 3}, {"end": 4}, {"end": 5}, {}]"#);
    assert_eq!(
        load_problems(r#""cooldown": {"secs": "18446744073709551615", "nanos": 1000000000}"#),
        ["nanos: expected an integer from 0 to 999999999, found 1000000000"]
    );
}

#[test]
fn json_values_are_sorted_and_cannot_pass_for_references() {
    check!(Free(Value) = json!({"$node": "x", "a": [0.1, -0.0, u64::MAX, "18446744073709551615", null], "b": {}})
        => r#"{"$$node": "x", "a": [0.1, -0.0, {"$number": "18446744073709551615"}, "18446744073709551615", null], "b": {}}"#);
    assert_eq!(
        load_problems(r#""free": {"a": {"$node": "n"}}"#),
        ["a: a serde or JSON field cannot hold a reference"]
    );
    assert_eq!(
        load_problems(r#""free": [{"$number": "NaN"}]"#),
        ["a JSON value cannot hold NaN or an infinity"]
    );
}

#[test]
fn types_may_recurse() {
    #[derive(SceneValue, Debug)]
    enum Behaviour {
        Wait(f32),
        Sequence(Vec<Behaviour>),
        Unless { condition: Box<Self>, otherwise: Option<Box<Behaviour>> },
    }
    let unless = Behaviour::Unless { condition: Behaviour::Wait(1.0).into(), otherwise: None };
    check!(Brain(Behaviour) = Behaviour::Sequence(vec![unless])
        => r#"{"Sequence": [{"Unless": {"condition": {"Wait": 1.0}, "otherwise": null}}]}"#);
}

#[cfg(feature = "field-crates")]
#[test]
fn optional_crates() {
    use glam_0_33 as old;
    use glam_0_34 as new;
    check!(Glam((old::Vec3A, new::Quat, new::IVec2, old::Mat2, new::DAffine2)) =
        (old::Vec3A::X, new::Quat::IDENTITY, new::IVec2::NEG_Y, old::Mat2::from_cols_array(&[1.0, 2.0, 3.0, 4.0]), new::DAffine2::IDENTITY)
        => "[[1.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0], [0, -1], [1.0, 2.0, 3.0, 4.0], [1.0, 0.0, 0.0, 1.0, 0.0, 0.0]]");
    check!(Unique(uuid::Uuid) = uuid::Uuid::from_u128(0xAB) => r#""00000000-0000-0000-0000-0000000000ab""#);
    check!(Small(smallvec::SmallVec<[u8; 2]>) = smallvec::smallvec![1, 2, 3] => "[1, 2, 3]");
    check!(Indexed((indexmap::IndexMap<String, u8>, indexmap::IndexSet<u8>)) = ([("z".into(), 1), ("a".into(), 2)].into(), [9, 1].into())
        => r#"[{"z": 1, "a": 2}, [9, 1]]"#);
    assert_eq!(load_problems(r#""unique": "x""#), [r#"expected a UUID, found the string "x""#]);
}

#[test]
fn keys_that_differ_only_in_what_is_not_saved_are_refused() {
    use std::collections::{BTreeMap, HashSet};

    #[derive(four_scene::SceneValue, PartialEq, Eq, PartialOrd, Ord, Hash)]
    struct Ticket(#[scene(transient)] u8, u8);
    #[derive(SceneComponent, Default)]
    struct Raffle {
        drawn: HashSet<Ticket>,
        prizes: BTreeMap<Ticket, u8>,
    }
    let tickets = || [Ticket(0, 7), Ticket(0, 8), Ticket(1, 7)];
    let prizes = tickets().into_iter().zip(0..).collect();
    for (raffle, field) in [
        (Raffle { drawn: tickets().into(), ..Raffle::default() }, "drawn"),
        (Raffle { prizes, ..Raffle::default() }, "prizes"),
    ] {
        let scene = scene_with(raffle);
        let expected =
            [format!("{field}: two keys or items are the same once saved, so they would not load")];
        assert_eq!(problems(scene.to_json()), expected);
        assert_eq!(problems(scene.to_bytes()), expected);
    }
}

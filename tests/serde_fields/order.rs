//! The order of maps and sets.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Debug};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, RandomState};

use four_scene::SceneComponent;
use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Flat, assert_comes_back, assert_refused, payload, reloads, scene_with};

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

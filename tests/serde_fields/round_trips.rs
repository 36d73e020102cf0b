//! What reads back as it was written, and what does not read back at all.

use std::collections::BTreeMap;
use std::fmt::{self, Debug};

use four_scene::SceneComponent;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::{ANOTHER_VALUE, UNREADABLE, assert_comes_back, assert_refused, payload, scene_with};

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

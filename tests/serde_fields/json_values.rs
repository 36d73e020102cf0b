//! serde_json's values and numbers, whatever its features.

use std::fmt::{self, Debug};

use four_scene::SceneComponent;
use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

use crate::{Flat, assert_comes_back, payload, scene_with};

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

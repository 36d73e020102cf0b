//! Rewrites JSON without white space.
//!
//! `serde_json::Value` would respell numbers and sort keys, and the features that stop it would
//! change the baseline too.

#[derive(Clone, Copy, PartialEq)]
pub enum Keys {
    Kept,
    /// In every object, at every level. Unlike a shuffle, this leaves none as it was.
    Reversed,
}

/// `json` must be valid.
pub fn minify(mut json: &str, keys: Keys) -> String {
    value(&mut json, keys)
}

fn value(rest: &mut &str, keys: Keys) -> String {
    if eat(rest, '{') {
        let mut members = items(rest, '}', |rest| {
            let key = value(rest, keys);
            assert!(eat(rest, ':'), "expected a colon");
            format!("{key}:{}", value(rest, keys))
        });
        if keys == Keys::Reversed {
            members.reverse();
        }
        format!("{{{}}}", members.join(","))
    } else if eat(rest, '[') {
        format!("[{}]", items(rest, ']', |rest| value(rest, keys)).join(","))
    } else {
        scalar(rest).into()
    }
}

fn items(rest: &mut &str, close: char, item: impl Fn(&mut &str) -> String) -> Vec<String> {
    let mut items = Vec::new();
    while !eat(rest, close) {
        items.push(item(rest));
        eat(rest, ',');
    }
    items
}

fn scalar<'a>(rest: &mut &'a str) -> &'a str {
    let mut values = serde_json::Deserializer::from_str(rest).into_iter::<serde::de::IgnoredAny>();
    values.next().expect("expected a value").unwrap();
    let (scalar, after) = rest.split_at(values.byte_offset());
    *rest = after;
    scalar
}

/// Skips white space, and then `token` if it comes next.
fn eat(rest: &mut &str, token: char) -> bool {
    *rest = rest.trim_ascii_start();
    let after = rest.strip_prefix(token);
    *rest = after.unwrap_or(rest);
    after.is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    const JSON: &str = r#"{ "a": [1.50, {"b": "x \" }", "c": {}}], "d": true }"#;

    #[test]
    fn keeps_scalars_as_they_were_spelled() {
        let expected = r#"{"a":[1.50,{"b":"x \" }","c":{}}],"d":true}"#;
        assert_eq!(minify(JSON, Keys::Kept), expected);
    }

    #[test]
    fn reverses_keys_at_every_level_but_not_lists() {
        let expected = r#"{"d":true,"a":[1.50,{"c":{},"b":"x \" }"}]}"#;
        assert_eq!(minify(JSON, Keys::Reversed), expected);
    }
}

//! The pieces that a schema is put together from.

use crate::codec::json::{Json, Members};

/// An object whose values are anything that converts to JSON.
macro_rules! object {
    ($($key:expr => $value:expr),* $(,)?) => {
        Json::Object(vec![$(($key.into(), $crate::schema::json_schema::keywords::ToJson::to_json($value))),*])
    };
}

pub(super) use object;

pub(super) trait ToJson {
    fn to_json(self) -> Json;
}

impl ToJson for Json {
    fn to_json(self) -> Json {
        self
    }
}

impl ToJson for bool {
    fn to_json(self) -> Json {
        Json::Bool(self)
    }
}

impl ToJson for usize {
    fn to_json(self) -> Json {
        Json::Number(self.to_string().into())
    }
}

impl ToJson for &str {
    fn to_json(self) -> Json {
        Json::String(self.into())
    }
}

impl<T: ToJson> ToJson for Vec<T> {
    fn to_json(self) -> Json {
        Json::Array(self.into_iter().map(T::to_json).collect())
    }
}

pub(super) fn anything() -> Json {
    object! {}
}

pub(super) fn reference(definition: &str) -> Json {
    object! { "$ref" => format!("#/definitions/{definition}").as_str() }
}

pub(super) fn any_of(choices: Vec<Json>) -> Json {
    match <[Json; 1]>::try_from(choices) {
        Ok([only]) => only,
        Err(none) if none.is_empty() => object! { "not" => anything() },
        Err(several) => object! { "anyOf" => several },
    }
}

/// An object with no other members than these.
pub(super) fn closed_object(properties: Members) -> Json {
    object! {
        "type" => "object",
        "properties" => Json::Object(properties),
        "additionalProperties" => false,
    }
}

/// `{key: content}`.
pub(super) fn wrapper(key: &str, content: Json) -> Json {
    with(closed_object(vec![(key.into(), content)]), "required", vec![key])
}

/// A list with a schema for each position, of which the first `required` must be there.
pub(super) fn positions(items: Vec<Json>, required: usize) -> Json {
    let most = items.len();
    object! { "type" => "array", "items" => items, "minItems" => required, "maxItems" => most }
}

/// Sets a keyword.
pub(super) fn with(schema: Json, keyword: &str, value: impl ToJson) -> Json {
    let mut members = match schema {
        Json::Object(members) if schema.get("$ref").is_none() => members,
        // Draft 7 ignores whatever stands beside a `$ref`.
        other => vec![("allOf".into(), Json::Array(vec![other]))],
    };
    members.retain(|(key, _)| key != keyword);
    members.push((keyword.into(), value.to_json()));
    Json::Object(members)
}

pub(super) fn described(schema: Json, docs: &str) -> Json {
    if docs.is_empty() { schema } else { with(schema, "description", docs) }
}

/// Valid, but left out of an editor's completions.
pub(super) fn unsuggested(schema: Json) -> Json {
    with(schema, "doNotSuggest", true)
}

/// Valid, but marked by an editor. Draft 7 has no keyword for that, so this is VS Code's.
pub(super) fn deprecated(schema: Json, reason: &str) -> Json {
    with(unsuggested(schema), "deprecationMessage", reason)
}

/// `schema` as it applies under `spelled`, which is the name or an alias.
pub(super) fn under_name(schema: Json, spelled: &str, name: &str) -> Json {
    if spelled == name { schema } else { deprecated(schema, &format!("Now called \"{name}\".")) }
}

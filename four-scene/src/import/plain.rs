//! Copying free-form data into a payload, spelled as our format requires.

use smol_str::SmolStr;

use super::source::Value;
use crate::codec::json::number::{Integer, is_exact_in_javascript};
use crate::codec::json::{Json, reserved};

/// Copies a value, down to one level beyond `max_nesting`. That bounds the recursion, and leaves
/// enough for the check of the whole payload to fail.
pub(super) fn copy(value: Value<'_>, max_nesting: usize) -> Json {
    match value.scalar() {
        Some(Json::Number(text)) => number(text),
        Some(scalar) => scalar,
        None => map_children(value, max_nesting, |_, child, nesting| copy(child, nesting)),
    }
}

/// Copies a list or an object with `convert`, which gets each key, child and the nesting left.
pub(super) fn map_children<'s>(
    value: Value<'s>,
    max_nesting: usize,
    mut convert: impl FnMut(Option<&str>, Value<'s>, usize) -> Json,
) -> Json {
    let Some(nesting) = max_nesting.checked_sub(1) else { return Json::Array(Vec::new()) };
    if value.is_list() {
        let items = value.items().map(|item| convert(None, item, nesting));
        return Json::Array(exactly(value.items().count(), items));
    }
    let member = |(key, child)| (reserved::escape(key).into(), convert(Some(key), child, nesting));
    Json::Object(exactly(value.members().count(), value.members().map(member)))
}

/// `collect` would leave room to spare, which no budget has been charged for.
fn exactly<T>(count: usize, items: impl Iterator<Item = T>) -> Vec<T> {
    let mut list = Vec::with_capacity(count);
    list.extend(items);
    list
}

pub(super) fn number(text: SmolStr) -> Json {
    match Integer::from_digits(&text) {
        Some(integer) if !is_exact_in_javascript(integer.magnitude) => {
            Json::wrap(reserved::NUMBER, Json::String(text))
        }
        _ => Json::Number(text),
    }
}

pub(super) fn node_reference(id: SmolStr) -> Json {
    Json::wrap(reserved::NODE, Json::String(id))
}

//! The members of one node.

use foldhash::HashMap;

use super::components;
use super::names::Ids;
use super::present;
use crate::error::DiagnosticKind;
use crate::host::Transform;
use crate::import::holder::Holder;
use crate::import::source::Value;

const KEYS: [&str; 9] = [
    "name",
    "transform",
    "children",
    "components",
    "layers",
    "skin",
    "instance",
    "visible",
    "shadowCasting",
];

/// Leaves `skin` and `instance`, which need all of the nodes to be there.
pub(super) fn read(holder: &mut Holder<'_, '_>, ids: Ids<'_>) {
    for (key, value) in holder.object(holder.source).into_iter().flat_map(Value::members) {
        match key {
            _ if value.is_null() && KEYS.contains(&key) => {}
            "name" => _ = holder.expect(value, "a string", Value::string),
            "transform" => transform(holder, value),
            "children" => _ = holder.list(value),
            "components" => component_list(holder, ids, value),
            "visible" => holder.node().extra_mut().is_hidden = holder.flag(value) == Some(false),
            "skin" | "instance" => {}
            _ => holder.keep_member(key, value, &KEYS),
        }
    }
}

fn transform<'s>(holder: &mut Holder<'_, 's>, source: Value<'s>) {
    let (parts, matrix) = (present(source, "trs"), present(source, "matrix"));
    if parts.or(matrix).is_none() {
        let message = "expected an object with the key \"trs\" or \"matrix\"".to_owned();
        return holder.error(source, DiagnosticKind::InvalidValue, message);
    }
    holder.node().transform = parts.and_then(|parts| trs(holder, parts)).unwrap_or_default();
    let matrix = matrix.and_then(|matrix| holder.floats(matrix, true));
    holder.node().extra_mut().matrix = matrix.map(Box::new);
    holder.keep_all_but(source, &["trs", "matrix"]);
}

fn trs<'s>(holder: &mut Holder<'_, 's>, source: Value<'s>) -> Option<Transform> {
    holder.object(source)?;
    let position = holder.required(source, "t").and_then(|list| holder.floats(list, true));
    let rotation = holder.required(source, "r").and_then(|list| holder.floats(list, true));
    let scale = holder.required(source, "s").and_then(|list| holder.floats(list, true));
    holder.keep_all_but(source, &["t", "r", "s"]);
    Some(Transform { position: position?, rotation: rotation?, scale: scale? })
}

fn component_list<'s>(holder: &mut Holder<'_, 's>, ids: Ids<'_>, list: Value<'s>) {
    let mut counts = HashMap::default();
    for entry in holder.list(list).into_iter().flat_map(Value::items) {
        let Some((kind, json)) = components::read(holder, ids, entry) else { continue };
        let count = counts.entry(kind.clone()).or_insert(0);
        holder.add_component(kind.name(*count), json, entry);
        *count += 1;
    }
}

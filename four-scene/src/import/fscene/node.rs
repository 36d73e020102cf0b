//! The members of one node.

use foldhash::HashMap;

use super::names::Ids;
use super::{components, present};
use crate::base::error::DiagnosticKind;
use crate::codec::json::Json;
use crate::import::holder::Holder;
use crate::import::source::Value;
use crate::model::node::{NodeMatrix, PoseKey, Transform};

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
            "visible" => holder.node().details_mut().is_hidden = holder.flag(value) == Some(false),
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
    holder.node().details_mut().matrix =
        matrix.and_then(|it| holder.floats(it, true)).map(NodeMatrix::boxed);
    for (key, name) in [(PoseKey::Position, "t"), (PoseKey::Rotation, "r"), (PoseKey::Scale, "s")] {
        holder.keep_digits(key, parts.and_then(|parts| parts.get(name)));
    }
    holder.keep_digits(PoseKey::Matrix, matrix);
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
    let (mut counts, mut names) = (HashMap::default(), Vec::new());
    for entry in holder.list(list).into_iter().flat_map(Value::items) {
        let Some((kind, json)) = components::read(holder, ids, entry) else { continue };
        let count = counts.entry(kind.clone()).or_insert(0);
        names.push(kind.name(*count));
        holder.add_component(kind.name(*count), json, entry);
        *count += 1;
    }
    // Ours are in the order of their names.
    if !names.is_sorted() {
        holder.keep_as(list, Json::Array(names.into_iter().map(Json::String).collect()));
    }
}

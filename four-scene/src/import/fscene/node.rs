//! The members of one node.

use super::form::Form::{self, Each, Keys, NodeId, Tagged};
use super::form::{PROPERTIES, WITH_PROPERTIES};
use super::present;
use crate::error::DiagnosticKind;
use crate::host::Transform;
use crate::import::holder::Holder;
use crate::import::source::Value;
use crate::json::Json;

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

/// The ids that this leaves as strings name nodes of the prefab, and not of this document.
const INSTANCE: Form = Keys(&[
    ("overrides", Each(&Keys(&[("value", Tagged)]))),
    ("attachments", Each(&Keys(&[("node", NodeId)]))),
    ("addedComponents", Each(&WITH_PROPERTIES)),
    ("memberComponents", Each(&Keys(&[("component", WITH_PROPERTIES)]))),
]);

pub(super) fn read(holder: &mut Holder<'_, '_>) {
    for (key, value) in holder.object(holder.source).into_iter().flat_map(Value::members) {
        match key {
            _ if value.is_null() && KEYS.contains(&key) => {}
            "name" => _ = holder.expect(value, "a string", Value::string),
            "transform" => transform(holder, value),
            "children" => _ = holder.list(value),
            "components" => components(holder, value),
            "visible" => holder.node().extra_mut().is_hidden = holder.flag(value) == Some(false),
            "instance" => {
                let instance = INSTANCE.convert(holder, value);
                holder.add_extra(key, instance);
            }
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

/// A node of ours has one component of each type, so any further ones go among its extras.
fn components<'s>(holder: &mut Holder<'_, 's>, list: Value<'s>) {
    let mut further = Vec::new();
    for entry in holder.list(list).into_iter().flat_map(Value::items) {
        let Some(name) = holder.object(entry).and_then(|entry| holder.type_name(entry)) else {
            continue;
        };
        let properties = present(entry, "properties").and_then(|it| holder.object(it));
        let Some(name) = holder.free_component_name(&name) else {
            further.push(WITH_PROPERTIES.convert(holder, entry));
            continue;
        };
        let json = properties.map_or(Json::Object(Vec::new()), |it| PROPERTIES.convert(holder, it));
        holder.add_component(name, json, entry);
        holder.keep_all_but(entry, &["type", "properties"]);
    }
    if !further.is_empty() {
        holder.add_extra("components", Json::Array(further));
    }
}

//! A node's own keys, one at a time and as JSON, which is how an override has them.

use super::Link;
use crate::error::DiagnosticKind;
use crate::host::{INSTANCE, Node};
use crate::id::Labels;
use crate::json::Json;
use crate::json::number::Float;
use crate::value::{SceneValue, decode_json};
use crate::wire::{Context, Problem};

pub(crate) const OVERRIDABLE_KEYS: [&str; 7] =
    ["name", "position", "rotation", "scale", "pivot", "matrix", "visible"];

fn floats<'n>(node: &'n Node, key: &str) -> &'n [f32] {
    match key {
        "position" => &node.transform.position,
        "rotation" => &node.transform.rotation,
        "scale" => &node.transform.scale,
        "pivot" => &node.extra().pivot,
        _ => node.extra().matrix.as_deref().map_or(&[], |matrix| matrix),
    }
}

/// For one of [`OVERRIDABLE_KEYS`].
pub(crate) fn differs(a: &Node, b: &Node, key: &str) -> bool {
    match key {
        "name" => a.name != b.name,
        "visible" => a.extra().is_hidden != b.extra().is_hidden,
        _ => !floats(a, key)
            .iter()
            .map(|x| x.to_bits())
            .eq(floats(b, key).iter().map(|x| x.to_bits())),
    }
}

/// For one of [`OVERRIDABLE_KEYS`].
pub(crate) fn read(node: &Node, key: &str) -> Json {
    match (key, floats(node, key)) {
        ("name", _) => Json::String(node.name.clone()),
        ("visible", _) => Json::Bool(!node.extra().is_hidden),
        (_, []) => Json::Null,
        (_, floats) => Json::Array(floats.iter().map(|float| float.to_json()).collect()),
    }
}

pub(crate) fn write(node: &mut Node, key: &str, value: &Json) -> Result<(), Problem> {
    match key {
        "name" => node.name = decode::<String>(value)?.into(),
        "position" => node.transform.position = decode(value)?,
        "rotation" => node.transform.rotation = decode(value)?,
        "scale" => node.transform.scale = decode(value)?,
        "pivot" => decode(value).map(|pivot| node.edit_extra(|extra| extra.pivot = pivot))?,
        "matrix" => decode(value).map(|matrix| node.edit_extra(|extra| extra.matrix = matrix))?,
        "visible" => decode(value)
            .map(|is_visible: bool| node.edit_extra(|extra| extra.is_hidden = !is_visible))?,
        "id" | "parent" => {
            let message = "this key cannot be overridden; to move a member, list it in its new parent's `children`";
            return Err(Problem::new(DiagnosticKind::InvalidValue, message).about_key());
        }
        INSTANCE if *value == Json::Null => node.set_other_key(key, None),
        INSTANCE => {
            let (inner, outer) =
                (node.link().and_then(|inner| Link::parse(inner).ok()), Link::parse(value)?);
            node.set_other_key(key, Some(inner.unwrap_or_default().overlaid(outer).to_json()));
        }
        _ => node.set_other_key(key, Some(value.clone())),
    }
    Ok(())
}

fn decode<T: SceneValue>(value: &Json) -> Result<T, Problem> {
    let decoded = decode_json(value, &mut Labels::default(), &Context::new(), 1);
    decoded.map(|(value, _)| value).map_err(|mut errors| errors.swap_remove(0))
}

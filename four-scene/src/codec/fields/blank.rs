//! A value to start from, for a component, an item or a variant that an inspector adds.

use std::any::TypeId;

use serde_json::Value;

use super::{FieldShape, ValueKind, ValueShape, VariantShape};
use crate::codec::json::Json;

impl ValueShape {
    /// The least JSON of this shape: zeros, empty strings and lists, and an enum's first variant that
    /// has a blank. Optional fields are left out, so they take their defaults.
    ///
    /// `None` if the value has to refer to a node or an asset. A validator or a codec may still refuse
    /// a blank.
    pub fn blank_json(&self) -> Option<Value> {
        blank(*self, &mut Vec::new()).map(|json| json.to_value())
    }
}

/// `enclosing` has the types that are being filled in. One that needs itself has no blank that way.
pub(crate) fn blank(shape: ValueShape, enclosing: &mut Vec<Option<TypeId>>) -> Option<Json> {
    if shape.rust_type().is_some() && enclosing.contains(&shape.rust_type()) {
        return None;
    }
    enclosing.push(shape.rust_type());
    let blank = of_kind(shape.kind(), enclosing);
    enclosing.pop();
    match shape.version() {
        1 => blank,
        version => blank.map(|blank| Json::marked(version, blank)),
    }
}

fn of_kind(kind: ValueKind, enclosing: &mut Vec<Option<TypeId>>) -> Option<Json> {
    Some(match kind {
        ValueKind::Node | ValueKind::Asset => return None,
        ValueKind::Unit | ValueKind::Any | ValueKind::Optional(_) => Json::Null,
        ValueKind::Bool => Json::Bool(false),
        ValueKind::Integer { .. } => Json::Number("0".into()),
        ValueKind::F32 | ValueKind::F64 => Json::Number("0.0".into()),
        ValueKind::Char => Json::String(" ".into()),
        ValueKind::String => Json::String("".into()),
        ValueKind::Map(key, _) if key.is_spelled_as_key() => Json::Object(Vec::new()),
        ValueKind::List(_) | ValueKind::Set(_) | ValueKind::Map(..) | ValueKind::Array(_, 0) => {
            Json::Array(Vec::new())
        }
        ValueKind::Array(item, length) => Json::Array(vec![blank(item, enclosing)?; length]),
        ValueKind::Tuple(items) => {
            let needed = items.iter().rposition(|item| !item.is_optional()).map_or(0, |at| at + 1);
            let items = items[..needed].iter().map(|item| blank(item.shape(), enclosing));
            Json::Array(items.collect::<Option<_>>()?)
        }
        ValueKind::Struct(fields) => {
            let member =
                |field: &FieldShape| Some((field.name().into(), blank(field.shape(), enclosing)?));
            let needed = fields.iter().filter(|field| !field.is_optional());
            Json::Object(needed.map(member).collect::<Option<_>>()?)
        }
        ValueKind::Enum { variants, tag } => {
            variants.iter().find_map(|variant| of_variant(variant, tag, enclosing))?
        }
    })
}

fn of_variant(
    variant: &VariantShape,
    tag: Option<&str>,
    enclosing: &mut Vec<Option<TypeId>>,
) -> Option<Json> {
    let name = Json::String(variant.name().into());
    let Some(content) = variant.content() else {
        return Some(tag.map_or(name.clone(), |tag| Json::wrap(tag, name)));
    };
    Some(match (tag, blank(content, enclosing)?) {
        (Some(tag), Json::Object(fields)) => {
            Json::Object([(tag.into(), name)].into_iter().chain(fields).collect())
        }
        (_, content) => Json::wrap(variant.name(), content),
    })
}

//! Copying `.fscene` data, with its tagged values made plain and its ids made references.

use smol_str::{SmolStr, format_smolstr};

use super::names::{AssetPool, Ids};
use crate::base::error::{DiagnosticKind, quote};
use crate::codec::json::number::Integer;
use crate::codec::json::{Json, reserved};
use crate::import::holder::Holder;
use crate::import::plain;
use crate::import::source::Value;

/// Says where the tagged values and the ids are within a value. The rest is copied as it is.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Plain,
    NodeId,
    ResourceId,
    PayloadId,
    /// The path of a file that the application loads.
    AssetPath,
    /// An object whose one key gives the type of its value, such as `{"v3": [0, 1, 0]}`.
    Tagged,
    /// A list or an object, with all of its values in one form.
    Each(&'static Form),
    /// An object, with these members not plain.
    Keys(&'static [(&'static str, Form)]),
}

pub(super) const PROPERTIES: Form = Form::Each(&Form::Tagged);

impl Form {
    pub fn convert<'s>(self, holder: &mut Holder<'_, 's>, ids: Ids<'_>, value: Value<'s>) -> Json {
        self.convert_within(holder, ids, value, holder.draft.limits.nesting)
    }

    fn convert_within<'s>(
        self,
        holder: &mut Holder<'_, 's>,
        ids: Ids<'_>,
        value: Value<'s>,
        max_nesting: usize,
    ) -> Json {
        let converted = match self {
            Self::Tagged => untag(holder, ids, value, max_nesting),
            _ if value.is_null() => None,
            Self::NodeId => node(holder, ids, value),
            Self::ResourceId => asset(holder, ids, AssetPool::Resources, value),
            Self::PayloadId => asset(holder, ids, AssetPool::Payloads, value),
            Self::AssetPath => holder.expect(value, "a path", Value::string).map(asset_reference),
            Self::Each(_) | Self::Keys(_) if value.is_list() || value.is_object() => {
                Some(plain::map_children(value, max_nesting, |key, child, nesting| {
                    self.of_child(key).convert_within(holder, ids, child, nesting)
                }))
            }
            _ => Some(plain::copy(value, max_nesting)),
        };
        converted.unwrap_or_default()
    }

    fn of_child(self, key: Option<&str>) -> Self {
        match self {
            Self::Each(form) => *form,
            Self::Keys(forms) => {
                forms.iter().find(|(name, _)| Some(*name) == key).map_or(Self::Plain, |it| it.1)
            }
            _ => Self::Plain,
        }
    }
}

fn node<'s>(holder: &mut Holder<'_, 's>, ids: Ids<'_>, value: Value<'s>) -> Option<Json> {
    holder.id(value).map(|id| plain::node_reference(ids.node(id)))
}

fn asset<'s>(
    holder: &mut Holder<'_, 's>,
    ids: Ids<'_>,
    pool: AssetPool,
    value: Value<'s>,
) -> Option<Json> {
    let id = holder.id(value)?;
    let key = ids.asset(pool, id).unwrap_or_else(|key| {
        let message = format!("refers to the resource or payload {id}, which is not in the file");
        holder.warning(value, DiagnosticKind::DanglingReference, message);
        key
    });
    Some(asset_reference(key))
}

fn asset_reference(key: SmolStr) -> Json {
    Json::wrap(reserved::ASSET, Json::String(key))
}

/// The tag and the content of a tagged value. `None` after an error.
pub(super) fn split<'s>(
    holder: &mut Holder<'_, 's>,
    tagged: Value<'s>,
) -> Option<(&'s str, Value<'s>)> {
    holder.expect(tagged, "a value with one tag, such as {\"d\": 1.5}", |tagged| {
        let mut members = tagged.members();
        members.next().filter(|_| members.next().is_none())
    })
}

/// `None` after an error.
fn untag<'s>(
    holder: &mut Holder<'_, 's>,
    ids: Ids<'_>,
    tagged: Value<'s>,
    max_nesting: usize,
) -> Option<Json> {
    let (tag, value) = split(holder, tagged)?;
    if is_ambiguous(tag, value) {
        holder.keep_as(tagged, Json::String(tag.into()));
    }
    match tag {
        "b" => holder.flag(value).map(Json::Bool),
        "i" => holder.expect(value, "a 64-bit integer", integer),
        "d" => holder.expect(value, "a number", float),
        "s" => holder.expect(value, "a string", Value::string).map(Json::String),
        "nref" => node(holder, ids, value),
        "rref" => asset(holder, ids, AssetPool::Resources, value),
        "v2" => vector(holder, value, 2),
        "v3" => vector(holder, value, 3),
        "v4" | "q" | "c" => vector(holder, value, 4),
        "m4" => vector(holder, value, 16),
        "list" => {
            holder.list(value).map(|it| PROPERTIES.convert_within(holder, ids, it, max_nesting))
        }
        "map" => {
            holder.object(value).map(|it| PROPERTIES.convert_within(holder, ids, it, max_nesting))
        }
        _ => {
            let message = format!("unknown tag {}; the value is kept with it", quote(tag));
            holder.warning(tagged, DiagnosticKind::UnknownData, message);
            Some(plain::copy(tagged, max_nesting))
        }
    }
}

/// Whether the plain value would read as one with another tag: as a vector or a matrix.
fn is_ambiguous(tag: &str, value: Value<'_>) -> bool {
    let are_floats = || value.items().all(|item| item.get("d").is_some());
    match tag {
        "q" | "c" => true,
        "list" => matches!(value.items().count(), 2..=4 | 16) && are_floats(),
        _ => false,
    }
}

/// A tool that rewrites JSON may spell it `2.0`.
fn integer(value: Value<'_>) -> Option<Json> {
    let integer = Integer::from_number(&value.number()?)?;
    i64::try_from(integer.to_signed()?).is_ok().then(|| plain::number(integer.to_text()))
}

/// With the tag gone, only the spelling tells a whole float from an integer.
fn float(value: Value<'_>) -> Option<Json> {
    let text = value.number()?;
    Some(Json::Number(if text.contains(['.', 'e', 'E']) {
        text
    } else {
        format_smolstr!("{text}.0")
    }))
}

fn vector<'s>(holder: &mut Holder<'_, 's>, list: Value<'s>, length: usize) -> Option<Json> {
    let floats = holder.expect(list, &format_smolstr!("a list of {length} numbers"), |list| {
        let floats: Vec<_> = list.items().take(length).map(float).collect::<Option<_>>()?;
        (floats.len() == length).then_some(floats)
    })?;
    holder.set_aside_after(list, length);
    Some(Json::Array(floats))
}

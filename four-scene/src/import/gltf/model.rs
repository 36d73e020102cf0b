//! A model's top-level lists, and what reading any of their items takes.

use serde::de::DeserializeOwned;
use smol_str::SmolStr;

use super::authored::components_in;
use super::clips::POINTER;
use super::container::Chunks;
use crate::base::error::{DiagnosticKind, bounded};
use crate::codec::json::number::Integer;
use crate::format::Reading;
use crate::import::holder::Holder;
use crate::import::source::Value;

pub(super) const LIGHTS: &str = "KHR_lights_punctual";

/// What a node takes in the tables of the hierarchy, the ids and the names, and to be hidden.
const NODE_TABLES: u64 = 448;
/// What any other item of a list takes in the tables of what has been read.
const ITEM_TABLES: u64 = 160;

pub(super) struct Model<'s> {
    pub chunks: Chunks<'s>,
    pub reading: &'s Reading<'s>,
    pub accessors: List<'s>,
    pub animations: List<'s>,
    pub buffers: List<'s>,
    pub cameras: List<'s>,
    pub lights: List<'s>,
    pub meshes: List<'s>,
    pub nodes: List<'s>,
    pub scenes: List<'s>,
    pub skins: List<'s>,
    pub views: List<'s>,
}

impl<'s> Model<'s> {
    pub fn of(document: &mut Holder<'_, 's>, chunks: Chunks<'s>, reading: &'s Reading<'s>) -> Self {
        let top = document.source;
        let nodes = List::of(document, Some(top), "nodes");
        nodes.items.iter().for_each(|&node| _ = document.object(node));
        let lights = List::optional(document, extension(top, LIGHTS), "lights");
        let mut list = |key| List::optional(document, Some(top), key);
        Self {
            chunks,
            reading,
            accessors: list("accessors"),
            animations: list("animations"),
            buffers: list("buffers"),
            cameras: list("cameras"),
            lights,
            meshes: list("meshes"),
            nodes,
            scenes: list("scenes"),
            skins: list("skins"),
            views: list("bufferViews"),
        }
    }
}

/// Objects that others name by index.
pub(super) struct List<'s> {
    key: &'static str,
    pub items: Vec<Value<'s>>,
}

impl<'s> List<'s> {
    fn of(holder: &mut Holder<'_, 's>, owner: Option<Value<'s>>, key: &'static str) -> Self {
        let list = owner.and_then(|owner| owner.get(key)).and_then(|list| holder.list(list));
        Self::paid_for(holder, list, key, NODE_TABLES)
    }

    /// A list that the model can do without. It is empty if the file has something else there.
    pub fn optional(
        holder: &mut Holder<'_, 's>,
        owner: Option<Value<'s>>,
        key: &'static str,
    ) -> Self {
        let list = owner.and_then(|owner| owner.get(key));
        let list = list.and_then(|list| holder.optional(list, |holder| holder.list(list)));
        Self::paid_for(holder, list, key, ITEM_TABLES)
    }

    /// It is empty if the budget has no room for `tables` bytes an item.
    fn paid_for(
        holder: &mut Holder<'_, 's>,
        list: Option<Value<'s>>,
        key: &'static str,
        tables: u64,
    ) -> Self {
        let list =
            list.filter(|&it| holder.charge(it, tables * it.items().count() as u64).is_some());
        Self { key, items: list.into_iter().flat_map(Value::items).collect() }
    }

    /// The index that `reference` holds, if this list has such an item.
    pub fn index(&self, holder: &mut Holder<'_, 's>, reference: Value<'s>) -> Option<usize> {
        self.find(reference).or_else(|| {
            let (key, count, found) = (self.key, self.items.len(), reference.describe());
            let message =
                format!("expected an index into \"{key}\", which has {count}, found {found}");
            invalid(holder, reference, message)
        })
    }

    /// As [`Self::index`], for a member that `object` must have.
    pub fn required(
        &self,
        holder: &mut Holder<'_, 's>,
        object: Value<'s>,
        key: &str,
    ) -> Option<usize> {
        let reference = holder.required(object, key)?;
        self.index(holder, reference)
    }

    /// As [`Self::index`], where another reader reports what is wrong.
    pub fn find(&self, reference: Value<'_>) -> Option<usize> {
        let index = reference.scalar()?.as_u32()? as usize;
        (index < self.items.len()).then_some(index)
    }
}

/// Reads an object as one of the gltf crate's types.
pub(super) fn parse<'s, T: DeserializeOwned>(
    holder: &mut Holder<'_, 's>,
    object: Value<'s>,
) -> Option<T> {
    holder.object(object)?;
    // An accessor's `sparse.indices` is as deep as these go.
    let parsed = serde_json::from_value(for_serde(object, 3));
    // serde quotes a string of any length.
    parsed.map_or_else(|error| invalid(holder, object, bounded(&error.to_string())), Some)
}

/// glTF lets an integer be spelled `2.0` or `2e0`, which serde would refuse.
fn for_serde(value: Value<'_>, nesting: usize) -> serde_json::Value {
    if let Some(scalar) = value.scalar() {
        return whole_number(value).map_or_else(|| scalar.to_value(), Into::into);
    }
    let inner = |inner| nesting.checked_sub(1).map(|nesting| for_serde(inner, nesting));
    match value.is_list() {
        true => value.items().filter_map(inner).collect(),
        false => value
            .members()
            // Their readers take these from the source.
            .filter(|(key, _)| !["extensions", "extras", "name"].contains(key))
            .filter_map(|(key, member)| Some((key, inner(member)?)))
            .collect(),
    }
}

fn whole_number(value: Value<'_>) -> Option<u64> {
    Integer::from_number(&value.number()?)?.to_unsigned()?.try_into().ok()
}

/// A length, an offset or a count that `object` must have.
pub(super) fn size<'s>(holder: &mut Holder<'_, 's>, object: Value<'s>, key: &str) -> Option<u64> {
    let value = holder.required(object, key)?;
    holder.expect(value, "a whole number", whole_number)
}

pub(super) fn size_or_zero<'s>(
    holder: &mut Holder<'_, 's>,
    object: Value<'s>,
    key: &str,
) -> Option<u64> {
    match object.get(key) {
        Some(value) if !value.is_null() => size(holder, object, key),
        _ => Some(0),
    }
}

/// As [`items_of`], where anything but a list is only set aside.
pub(super) fn optional_items<'s>(
    holder: &mut Holder<'_, 's>,
    list: Option<Value<'s>>,
) -> impl Iterator<Item = Value<'s>> + use<'s> {
    let list = list.and_then(|list| holder.optional(list, |holder| holder.list(list)));
    list.into_iter().flat_map(Value::items)
}

/// The items of a list that may be absent.
pub(super) fn items_of<'s>(
    holder: &mut Holder<'_, 's>,
    list: Option<Value<'s>>,
) -> impl Iterator<Item = Value<'s>> + use<'s> {
    list.and_then(|list| holder.list(list)).into_iter().flat_map(Value::items)
}

pub(super) fn name_of(object: Value<'_>) -> SmolStr {
    object.get("name").and_then(Value::string).unwrap_or_default()
}

pub(super) fn extension<'s>(object: Value<'s>, name: &str) -> Option<Value<'s>> {
    object.get("extensions")?.get(name)
}

/// Reports an error, and gives up.
pub(super) fn invalid<'s, T>(
    holder: &mut Holder<'_, 's>,
    value: Value<'s>,
    message: impl Into<String>,
) -> Option<T> {
    holder.error(value, DiagnosticKind::InvalidValue, message.into());
    None
}

/// Keeps what an object has besides its name and the members and extensions that are `used`.
pub(super) fn keep_rest<'s>(holder: &mut Holder<'_, 's>, object: Value<'s>, used: &[&str]) {
    for (key, value) in object.members().filter(|(key, _)| !used.contains(key)) {
        match key {
            "name" => _ = holder.optional(value, |it| it.expect(value, "a string", Value::string)),
            "extras" => {
                warn_of_misplaced_components(holder, value);
                holder.keep(value);
            }
            "extensions" => {
                let extensions = holder.optional(value, |holder| holder.object(value));
                let extensions = extensions.into_iter().flat_map(Value::members);
                for (name, value) in extensions.filter(|(name, _)| !used.contains(name)) {
                    if is_for_renderers(name) || name == POINTER {
                        holder.keep(value);
                    } else {
                        let reason = "this extension is not applied";
                        holder.set_aside(value, DiagnosticKind::UnknownData, reason);
                    }
                }
            }
            _ => holder.keep_unknown(key, value, used),
        }
    }
}

/// Blender has a panel of custom properties for an object's data too, which looks just the same.
pub(super) fn warn_of_misplaced_components<'s>(holder: &mut Holder<'_, 's>, extras: Value<'s>) {
    if let Some(components) = components_in(extras) {
        let message = "these are not applied; components belong on a node \
                       (in Blender, an object or a bone) or on the default scene";
        holder.warning(components, DiagnosticKind::UnknownData, message.to_owned());
    }
}

/// Whether an extension only concerns geometry, materials or textures, which stay in the model.
pub(super) fn is_for_renderers(extension: &str) -> bool {
    let topic = extension.split_once('_').map_or("", |(_vendor, topic)| topic);
    ["materials_", "texture_", "draco_", "meshopt_", "mesh_quantization"]
        .iter()
        .any(|start| topic.starts_with(start))
}

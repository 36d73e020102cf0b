//! A model's top-level lists, and what reading any of their items takes.

use std::cell::Cell;

use serde::de::DeserializeOwned;
use smol_str::SmolStr;

use super::authored::COMPONENTS;
use super::container::Chunks;
use crate::error::DiagnosticKind;
use crate::format::Location;
use crate::import::holder::Holder;
use crate::import::source::Value;
use crate::json::number::Integer;

pub(super) const LIGHTS: &str = "KHR_lights_punctual";

pub(super) struct Model<'s> {
    pub chunks: Chunks<'s>,
    pub location: &'s dyn Location,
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
    /// How many bytes have been made of what the file says once and uses many times.
    expanded: Cell<u64>,
}

impl<'s> Model<'s> {
    pub fn of(
        document: &mut Holder<'_, 's>,
        chunks: Chunks<'s>,
        location: &'s dyn Location,
    ) -> Self {
        let top = document.source;
        let lights = List::of(document, extension(top, LIGHTS), "lights");
        let mut list = |key| List::of(document, Some(top), key);
        Self {
            chunks,
            location,
            accessors: list("accessors"),
            animations: list("animations"),
            buffers: list("buffers"),
            cameras: list("cameras"),
            lights,
            meshes: list("meshes"),
            nodes: list("nodes"),
            scenes: list("scenes"),
            skins: list("skins"),
            views: list("bufferViews"),
            expanded: Cell::new(0),
        }
    }

    /// Counts `bytes` against the limit, before they are made for `cause`.
    pub fn expand(&self, holder: &mut Holder<'_, 's>, cause: Value<'s>, bytes: u64) -> Option<()> {
        let limits = holder.draft.limits;
        let before = self.expanded.replace(self.expanded.get().saturating_add(bytes));
        limits.check_expanded_size(before).ok()?;
        let Err(error) = limits.check_expanded_size(self.expanded.get()) else {
            return Some(());
        };
        holder.error(cause, error.kind(), error.diagnostics()[0].message().to_owned());
        None
    }
}

/// Objects that others name by index.
pub(super) struct List<'s> {
    key: &'static str,
    pub items: Vec<Value<'s>>,
}

impl<'s> List<'s> {
    pub fn of(holder: &mut Holder<'_, 's>, owner: Option<Value<'s>>, key: &'static str) -> Self {
        let items = Vec::from_iter(items_of(holder, owner.and_then(|owner| owner.get(key))));
        items.iter().for_each(|&item| _ = holder.object(item));
        Self { key, items }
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
    // An accessor's `sparse.indices` is as deep as these go.
    let parsed = serde_json::from_value(for_serde(object, 3));
    parsed.map_or_else(|error| invalid(holder, object, error.to_string()), Some)
}

/// glTF lets an integer be spelled `2.0` or `2e0`, which serde would refuse.
fn for_serde(value: Value<'_>, nesting: usize) -> serde_json::Value {
    if let Some(scalar) = value.scalar() {
        let whole = value.number().and_then(|text| Integer::from_number(&text)?.to_unsigned());
        let whole = whole.and_then(|whole| u64::try_from(whole).ok());
        return whole.map_or_else(|| scalar.to_value(), Into::into);
    }
    let inner = |inner| nesting.checked_sub(1).map(|nesting| for_serde(inner, nesting));
    match value.is_list() {
        true => value.items().filter_map(inner).collect(),
        false => value
            .members()
            // Their readers take these from the source, and a data URI is too large to copy.
            .filter(|(key, _)| !["extensions", "extras", "uri"].contains(key))
            .filter_map(|(key, member)| Some((key, inner(member)?)))
            .collect(),
    }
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
            "name" => _ = holder.expect(value, "a string", Value::string),
            "extras" => {
                warn_of_misplaced_components(holder, value);
                holder.keep(value);
            }
            "extensions" => {
                let extensions = holder.object(value).into_iter().flat_map(Value::members);
                for (name, value) in extensions.filter(|(name, _)| !used.contains(name)) {
                    if is_for_renderers(name) {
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
    if let Some(components) = extras.get(COMPONENTS) {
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

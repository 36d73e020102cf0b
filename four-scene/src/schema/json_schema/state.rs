//! The schema of the `state` section.

use super::keywords::{any_of, closed_object, described, object, reference, under_name};
use super::values::{self, Definitions, list};
use crate::codec::component::join_key;
use crate::codec::json::{Json, Members};
use crate::format::Registry;

/// The name of the definition that [`components`] gives.
pub(super) const STATES: &str = "scene.states";

pub(super) fn section() -> Json {
    let node = object! {
        "type" => "object",
        "required" => vec!["id"],
        "properties" => object! { "id" => values::id(), "components" => reference(STATES) },
        "additionalProperties" => false,
    };
    let holder = any_of(vec![values::id(), values::null()]);
    let order = object! { "type" => "object", "additionalProperties" => list(holder) };
    let keys = [
        ("mint", values::id(), "The seed of the ids that are minted next."),
        ("reserved", list(values::id()), "Ids that are never minted."),
        ("loaded", list(values::id()), "The lazy instances that are loaded."),
        ("unloaded", list(values::id()), "The eager instances that are not loaded."),
        ("order", order, "For each component, its nodes in the order of a query."),
        ("globals", reference(STATES), "The state of the scene's own components."),
        ("nodes", list(node), "The state of each node's components."),
    ];
    let keys = keys.map(|(key, schema, docs)| (key.into(), described(schema, docs)));
    described(closed_object(keys.into()), "What a snapshot needs in order to resume exactly.")
}

/// The `snapshot` fields of each type that has some.
pub(super) fn components(registry: &Registry, definitions: &mut Definitions) -> Json {
    let mut properties = Members::new();
    for info in registry.components() {
        let Some(state) = info.state else { continue };
        let schema = definitions.schema((state.shape)());
        for key in info.names().map(|name| join_key(name, info.version())) {
            properties.push((key.clone(), under_name(schema.clone(), &key, &info.key())));
        }
    }
    object! { "type" => "object", "properties" => Json::Object(properties) }
}

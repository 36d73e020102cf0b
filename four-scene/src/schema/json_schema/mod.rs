//! A JSON Schema for text scenes: the file, its nodes and their components.

mod keywords;
mod named;
mod sections;
mod state;
mod values;

use crate::codec::component::{ComponentInfo, join_key};
use crate::codec::json::{Json, Members, Printer};
use crate::codec::value::SceneValue;
use crate::format::Registry;
use crate::model::SAVE_VERSION;
use crate::model::node::{INSTANCE, Node};
use keywords::{
    any_of, anything, closed_object, deprecated, described, object, reference, under_name, with,
};
use values::Definitions;

// No Rust type has a dot in its name, so these are free.
const NODE: &str = "scene.node";
const COMPONENTS: &str = "scene.components";

/// How many of a component's older versions are marked as such. The others pass as unknown.
const MARKED_VERSIONS: usize = 16;

impl Registry {
    /// A JSON Schema (draft 7) for text scenes with these components, as pretty JSON.
    ///
    /// With it an editor completes and checks scene files, and shows doc comments. Former names are
    /// valid but deprecated. Unknown components and other versions of known ones pass unchecked. An
    /// unknown field, which loading only warns of, is a mistake here, since it is usually a typo.
    ///
    /// ```
    /// use four_scene::{Registry, SceneComponent};
    ///
    /// /// How hard the wind blows.
    /// #[derive(SceneComponent)]
    /// struct Wind(f32);
    ///
    /// let schema = Registry::new().register::<Wind>()?.json_schema();
    /// assert!(schema.contains(r#""description": "How hard the wind blows.""#));
    /// # Ok::<(), four_scene::Error>(())
    /// ```
    pub fn json_schema(&self) -> String {
        let mut definitions = Definitions::default();
        let (node, components) = (node(&mut definitions), components(self, &mut definitions));
        let sections = sections::sections(&mut definitions);
        let mut all = vec![(NODE.into(), node), (COMPONENTS.into(), components)];
        all.push((state::STATES.into(), state::components(self, &mut definitions)));
        all.extend(definitions.into_sorted());
        let mut printer = Printer::default();
        printer.json(&file(sections, all));
        printer.text + "\n"
    }
}

fn file(sections: Members, definitions: Members) -> Json {
    let save_version = object! {
        "description" => "Which of the application's migrations this file has had.",
        "type" => "integer",
        "minimum" => 1,
    };
    let properties = object! {
        "$schema" => object! { "type" => "string" },
        "format" => object! { "const" => "four-scene" },
        "version" => object! { "description" => "The version of the file format.", "enum" => vec![1, 2] },
        "meta" => object! {
            "description" => "The application's own data, which can be read without the rest.",
            "properties" => object! { SAVE_VERSION => save_version },
        },
        "globals" => described(reference(COMPONENTS), "Components of the scene itself."),
        "nodes" => object! {
            "description" => "Every node, in one flat list. Siblings keep this order.",
            "type" => "array",
            "items" => reference(NODE),
        },
        "state" => state::section(),
    };
    let properties = sections.into_iter().fold(properties, |all, (key, one)| with(all, &key, one));
    object! {
        "$schema" => "http://json-schema.org/draft-07/schema#",
        "title" => "four-scene file",
        "type" => "object",
        "required" => vec!["format", "version"],
        "properties" => properties,
        "allowComments" => true,
        "allowTrailingCommas" => true,
        "definitions" => Json::Object(definitions),
    }
}

fn node(definitions: &mut Definitions) -> Json {
    let keys =
        Node::KEYS.iter().chain(&[INSTANCE]).map(|&key| (key.into(), node_key(key, definitions)));
    closed_object(keys.collect())
}

fn node_key(key: &str, definitions: &mut Definitions) -> Json {
    let mut of = |shape| definitions.schema(shape);
    let (schema, docs) = match key {
        "id" => (values::id(), "Names this node for good: a generated id, or any label."),
        "name" => (of(String::__shape()), "What people call this node. It need not be unique."),
        "parent" => (any_of(vec![values::id(), values::null()]), "The id of the parent node."),
        "position" => (of(<[f32; 3]>::__shape()), "The position, relative to the parent."),
        "rotation" => (of(<[f32; 4]>::__shape()), "The rotation, as a quaternion: x, y, z, w."),
        "scale" => (of(<[f32; 3]>::__shape()), "The scale along each axis."),
        "pivot" => (of(<[f32; 3]>::__shape()), "The point that the node turns and scales about."),
        "matrix" => (of(<[f32; 16]>::__shape()), "Takes the place of the transform and the pivot."),
        "visible" => (of(bool::__shape()), "False hides the node."),
        "components" => (reference(COMPONENTS), "At most one of each type, by saved name."),
        INSTANCE => (instance(), "Makes a prefab's roots the children of this node."),
        _ => (anything(), ""),
    };
    described(schema, docs)
}

fn instance() -> Json {
    let of_type = |name: &str, docs| described(object! { "type" => name }, docs);
    object! {
        "type" => "object",
        "required" => Json::Array(vec![Json::String("source".into())]),
        "properties" => object! {
            "source" => of_type("string", "The prefab: relative to this file, or from the asset root with `/`."),
            "lazy" => of_type("boolean", "True keeps this a placeholder until the program loads it."),
            "replaces" => of_type("boolean", "True ignores the overrides that a prefab gives this placeholder."),
            "children" => of_type("array", "The order of the children, where it is not the prefab's."),
            "overrides" => of_type("object", "How each member differs, by its id in the prefab."),
        },
        "additionalProperties" => false,
    }
}

fn components(registry: &Registry, definitions: &mut Definitions) -> Json {
    let mut properties = Members::new();
    for info in registry.components() {
        let (current, payload) = (info.key(), payload(info, definitions));
        for name in info.names() {
            let key = join_key(name, info.version());
            properties.push((key.clone(), under_name(payload.clone(), &key, &current)));
            for older in (1..info.version()).rev().take(MARKED_VERSIONS) {
                let reason = format!("An older version, which loads as \"{current}\".");
                properties.push((join_key(name, older), deprecated(anything(), &reason)));
            }
        }
    }
    for name in registry.types.retired() {
        properties.push((name.into(), deprecated(anything(), "Retired: loading drops it.")));
    }
    object! { "type" => "object", "properties" => Json::Object(properties) }
}

fn payload(info: &ComponentInfo, definitions: &mut Definitions) -> Json {
    let mut choices = vec![definitions.schema(info.shape())];
    choices.extend(info.is_lenient.then(values::null));
    described(any_of(choices), info.docs())
}

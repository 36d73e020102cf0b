//! `extras.components`: components that were written as custom properties, in our own spelling.
//!
//! Their author sees names and no ids, so a reference may hold a name or a path.

use std::hash::Hash;

use foldhash::HashMap;
use smol_str::{SmolStr, ToSmolStr};

use super::hierarchy::Hierarchy;
use super::model::{Model, invalid, name_of};
use super::parts::Parts;
use crate::base::budget::OverBudget;
use crate::base::error::{DiagnosticKind, quote};
use crate::base::id::{Labels, NodeId};
use crate::codec::component::{Payload, TypeTable, split_key};
use crate::codec::json::{Json, Members, Scanner, reserved};
use crate::import::holder::{Holder, mismatch};
use crate::import::source::Value;
use crate::import::{Draft, cost, plain};

const COMPONENTS: &str = "components";

/// The index that each key stands for, or `None` where several share it.
type Index<K> = HashMap<K, Option<usize>>;

/// What references can name.
pub(super) struct Names<'n> {
    nodes: Index<SmolStr>,
    children: Index<(Option<usize>, SmolStr)>,
    meshes: Index<SmolStr>,
    ids: &'n [NodeId],
    parts: &'n Parts,
    /// The program's types, unless the model is read as a document.
    types: Option<&'n TypeTable>,
}

impl<'n> Names<'n> {
    pub fn of(
        model: &Model<'_>,
        hierarchy: &Hierarchy,
        ids: &'n [NodeId],
        parts: &'n Parts,
        types: Option<&'n TypeTable>,
    ) -> Self {
        let names = || model.nodes.items.iter().copied().map(name_of);
        Self {
            nodes: index(names()),
            children: index(hierarchy.parents.iter().copied().zip(names())),
            meshes: index(model.meshes.items.iter().copied().map(name_of)),
            ids,
            parts,
            types,
        }
    }

    /// The id that a reference means. One that names nothing is left for the loader to warn of.
    fn node(&self, named: &str, labels: &Labels) -> Result<SmolStr, String> {
        let by_path = || {
            let child = |parent, name: &str| self.children.get(&(parent, name.into())).copied();
            let mut names = named.strip_prefix('/').unwrap_or(named).split('/');
            let root = child(None, names.next()?)?;
            names.try_fold(root, |node, name| node.map_or(Some(None), |it| child(Some(it), name)))
        };
        match self
            .nodes
            .get(named)
            .copied()
            .or_else(by_path)
            .filter(|_| !is_given_id(named, labels))
        {
            None => Ok(named.into()),
            Some(Some(node)) => Ok(labels.spell(self.ids[node])),
            Some(None) => Err(format!(
                "several nodes answer to {}; write its path from a root, such as \"/House/Door\", or rename one",
                quote(named)
            )),
        }
    }

    /// Blender gives an object's name, which must not be taken for another's id or for a path.
    fn object(&self, name: &str, labels: &Labels) -> Result<SmolStr, String> {
        match self.nodes.get(name) {
            Some(&Some(node)) => Ok(labels.spell(self.ids[node])),
            Some(None) => Err(format!("several nodes are called {}; rename one", quote(name))),
            None if is_given_id(name, labels) => {
                Err(format!("no node is called {}; export that object too", quote(name)))
            }
            None => Ok(name.into()),
        }
    }

    fn mesh(&self, name: &str) -> Result<Json, String> {
        let index = self.meshes.get(name).copied().flatten();
        let index = index.ok_or_else(|| format!("no single mesh is called {}", quote(name)))?;
        Ok(Json::wrap(reserved::ASSET, Json::String(self.parts.mesh_key(index))))
    }

    fn link(&self, json: &mut Json, draft: &Draft) -> Result<(), String> {
        let labels = &draft.graph.ledger.labels;
        *json = match (json.as_node_reference(), data_block(json)) {
            (Some(named), _) => plain::node_reference(self.node(named, labels)?),
            (_, Some(("Object", name))) => plain::node_reference(self.object(name, labels)?),
            (_, Some(("Mesh", name))) => self.mesh(name)?,
            _ => {
                return match json {
                    Json::Array(items) => items.iter_mut().try_for_each(|it| self.link(it, draft)),
                    Json::Object(members) => {
                        members.iter_mut().try_for_each(|(_, it)| self.link(it, draft))
                    }
                    _ => Ok(()),
                };
            }
        };
        // A short name can stand for a long label or path.
        draft.spending.budget.charge_content(cost::of_json(json)).map_err(OverBudget::message)
    }
}

fn is_given_id(text: &str, labels: &Labels) -> bool {
    text.parse().is_ok_and(|id| labels.get(id).is_some())
}

fn index<K: Eq + Hash>(keys: impl Iterator<Item = K>) -> Index<K> {
    let mut index = Index::default();
    for (place, key) in keys.enumerate() {
        index.entry(key).and_modify(|shared| *shared = None).or_insert(Some(place));
    }
    index
}

/// The type and the name in what Blender writes for a property that points at a data-block.
fn data_block(json: &Json) -> Option<(&str, &str)> {
    json.as_object().filter(|members| members.len() == 2)?;
    json.get("type")?.as_str().zip(json.get("name")?.as_str())
}

/// The `components` among `extras`, unless their form shows them to be another tool's.
///
/// Ours are an object, or a string that holds one, which is easier to edit in Blender.
pub(super) fn components_in(extras: Value<'_>) -> Option<Value<'_>> {
    let is_ours = |text: SmolStr| matches!(text.trim_start().chars().next(), None | Some('{'));
    extras.get(COMPONENTS).filter(|it| it.is_object() || it.string().is_some_and(is_ours))
}

/// Gives the holder the components among `extras`. Returns the rest, less the members that are `used`.
pub(super) fn read<'s>(
    holder: &mut Holder<'_, 's>,
    model: &Model<'s>,
    names: &Names<'_>,
    extras: Value<'s>,
    used: &[&str],
) -> Option<Json> {
    let Some(source) = components_in(extras) else { return other_extras(holder, extras, used) };
    let components = holder.optional(source, |holder| components(holder, model, source));
    let mut origins = source.members().map(|(_, origin)| origin);
    let mut is_source_kept = false;
    for (key, json) in components.unwrap_or_default() {
        let origin = origins.next();
        let Err(message) = add(holder, names, &key, json, origin.unwrap_or(source)) else {
            continue;
        };
        // Under the name of one of the program's types, this is no other tool's data but a mistake.
        let is_typed = names.types.is_some_and(|types| types.get(split_key(&key).0).is_some());
        match origin {
            _ if is_typed => {
                holder.error(origin.unwrap_or(source), DiagnosticKind::InvalidValue, message)
            }
            Some(origin) => holder.set_aside(origin, DiagnosticKind::InvalidValue, &message),
            None => {
                let message = format!("in {}: {message}; it is kept among the extras", quote(&key));
                holder.warning(source, DiagnosticKind::InvalidValue, message);
                if !std::mem::replace(&mut is_source_kept, true) {
                    holder.keep(source);
                }
            }
        }
    }
    other_extras(holder, extras, &[used, &[COMPONENTS]].concat())
}

fn components<'s>(
    holder: &mut Holder<'_, 's>,
    model: &Model<'s>,
    source: Value<'s>,
) -> Option<Members> {
    let nesting = holder.draft.limits.nesting + 1;
    let parsed = match source.string() {
        Some(text) if text.trim().is_empty() => return None,
        Some(text) => embedded(&text, nesting),
        None => {
            let mut scanner = Scanner::new(&model.chunks.json[source.offset()..]);
            scanner.value(nesting).map_err(|error| error.message)
        }
    };
    match parsed {
        Ok(Json::Object(members)) => Some(members),
        Ok(_) => invalid(holder, source, mismatch("an object, or a string that holds one", source)),
        Err(message) => invalid(holder, source, message),
    }
}

fn embedded(text: &str, max_nesting: usize) -> Result<Json, String> {
    Json::parse(text, max_nesting).map_err(|error| {
        let column =
            text.char_indices().take_while(|&(offset, _)| offset < error.offset).count() + 1;
        format!("at character {column} of this string: {}", error.message)
    })
}

fn add<'s>(
    holder: &mut Holder<'_, 's>,
    names: &Names<'_>,
    key: &str,
    mut json: Json,
    origin: Value<'s>,
) -> Result<(), String> {
    let (name, version) = split_key(key);
    if name.is_empty() {
        return Err("a component's name cannot be empty".to_owned());
    }
    if let Some(text) = json.as_str().filter(|text| text.trim_start().starts_with('{')) {
        json = embedded(text, holder.draft.limits.nesting)?;
    }
    names.link(&mut json, holder.draft)?;
    let is_set_aside = ["gltf:node", "gltf:document"].contains(&name);
    if is_set_aside || holder.node().details().payloads.contains_key(name) {
        return Err(format!("the name {} is in use already", quote(name)));
    }
    if holder.charge(origin, cost::of_json(&json)).is_some() {
        holder.add_payload(name.to_smolstr(), Payload { version, json }, origin);
    }
    Ok(())
}

/// `extras` without the members that are `used`, unless that leaves nothing.
pub(super) fn other_extras<'s>(
    holder: &Holder<'_, 's>,
    extras: Value<'s>,
    used: &[&str],
) -> Option<Json> {
    let Json::Object(mut members) = holder.plain(extras) else { return Some(holder.plain(extras)) };
    members.retain(|(key, _)| !used.contains(&key.as_str()));
    (!members.is_empty()).then_some(Json::Object(members))
}

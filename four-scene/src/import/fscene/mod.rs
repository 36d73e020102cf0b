//! flutter_scene's documents: flat pools of nodes, resources, skins, animations and payloads by id,
//! as `.fscene` text or in an `.fsceneb` container.

mod assets;
mod components;
mod composed;
mod container;
mod decompose;
mod edits;
mod form;
mod hierarchy;
mod id;
mod instances;
mod names;
mod node;
mod pool;
mod prefabs;
mod rigs;
mod sections;

use smol_str::SmolStr;

use super::cost::Spending;
use super::holder::Holder;
use super::source::Value;
use super::{Draft, plain, read_json};
use crate::base::error::{DiagnosticKind, Error, Result};
use crate::base::id::Slot;
use crate::codec::json::Json;
use crate::format::prefab::{Weight, nested_too_deep};
use crate::format::{LoadRules, Unfinished};
use crate::graph::Tree;
use crate::import::Rules;
use crate::model::node::Node;
use assets::Assets;
use container::Container;
use hierarchy::Hierarchy;
use id::DocumentId;
use instances::Instance;
use names::Names;
use pool::Pool;
use prefabs::{Prefab, Prefabs};
use rigs::Rigs;

const NAMESPACE: &str = "fscene";
/// Version 6 changes the handedness, and is not settled.
const NEWEST_VERSION: u32 = 5;

/// Why a document is being read.
#[derive(Clone, Copy)]
enum Role<'c> {
    /// To be imported, with the container that it came in.
    Top(Option<&'c Container<'c>>),
    /// To translate the instances of it, which takes its nodes and no more.
    Prefab,
}

pub(super) fn read_text<'r, 't>(text: &'t str, rules: Rules<'r>) -> Result<Unfinished<'r, 't>> {
    read(text, None, rules)
}

pub(super) fn read_container<'r, 't>(
    bytes: &'t [u8],
    rules: Rules<'r>,
) -> Result<Unfinished<'r, 't>> {
    let container = Container::parse(bytes)?;
    read(container.text, Some(&container), rules)
}

fn read<'r, 't>(
    text: &'t str,
    container: Option<&Container<'_>>,
    rules: Rules<'r>,
) -> Result<Unfinished<'r, 't>> {
    read_json(text, rules, |draft, top| {
        translate(draft, top, &mut Prefabs::new(rules), Role::Top(container)).map(drop)
    })
}

/// Fills the draft. `None` after an error. The prefab's tree is still the draft's.
fn translate(
    draft: &mut Draft,
    top: Value<'_>,
    prefabs: &mut Prefabs<'_>,
    role: Role<'_>,
) -> Result<Option<Prefab>> {
    if let Role::Prefab = role {
        let budget = draft.spending.budget.for_file(top.document_size());
        budget.charge_content(top.index_size())?;
        draft.spending = Spending::new(budget, top.document_size());
    }
    let mut document = Holder::new(draft, NAMESPACE, Slot::SCENE, top);
    let Some(version) = document.version("fscene", 1..=NEWEST_VERSION) else { return Ok(None) };
    let pool = Pool::read(&mut document);
    let instances = Instance::all_of(&pool, prefabs, role)?;
    let mut names = names(&mut document, &pool, &instances);
    let (nodes, depth) = measure(&names, &prefabs.rules)?;
    let assets = Assets::name(&mut document, &mut names);
    if let Role::Top(container) = role {
        sections::read(&mut document, names.ids(), version);
        let bytes = assets.bytes(&mut document, &names, container, prefabs.rules)?;
        assets.embed(&mut document, &names, version, &bytes);
        Rigs { names: &names, bytes: &bytes }.read(&mut document, &pool);
    }
    let hierarchy = hierarchy(&mut document, &pool);
    document.finish();

    add_nodes(draft, &pool, &hierarchy, &names)?;
    let edited = instances::link(draft, &names, &instances)?;
    if let Role::Prefab = role {
        // Any other error would only make the prefab count as unreadable.
        draft.spending.budget.check()?;
    }
    let only_root = hierarchy.only_root().map(|root| pool.nodes[root].0);
    Ok(Some(Prefab { names, only_root, tree: Tree::default(), edited, nodes, depth }))
}

fn names<'s>(document: &mut Holder<'_, 's>, pool: &Pool<'s>, instances: &[Instance<'s>]) -> Names {
    let mut names = Names::new(document.draft.spending.budget.clone());
    names.document = present(document.source, "documentId")
        .and_then(|id| document.expect(id, "an id of 26 base-32 digits", DocumentId::of));
    names.nodes = pool.nodes.iter().map(|&(id, _)| id).collect();
    let eager = instances.iter().filter(|instance| !instance.link.is_lazy);
    names.instances = eager.filter_map(|it| Some((it.id, it.prefab()?.clone()))).collect();
    names
}

/// Holds the prefabs to the limits before any id is derived from them.
fn measure(
    names: &Names,
    LoadRules { limits, budget, .. }: &LoadRules<'_>,
) -> Result<(u64, usize)> {
    let prefabs = || names.instances.values();
    let own = names.nodes.len() as u64;
    let nodes = prefabs().fold(own, |sum, prefab| sum.saturating_add(prefab.nodes));
    // What is made of them is charged as it is made.
    match prefabs().map(|prefab| prefab.depth + 1).max() {
        None => Ok((nodes, 0)),
        Some(depth) if depth > limits.prefab_depth => Err(nested_too_deep(limits)),
        Some(depth) => Weight { nodes, bytes: 0 }.check(limits, budget).map(|()| (nodes, depth)),
    }
}

fn hierarchy<'s>(document: &mut Holder<'_, 's>, pool: &Pool<'s>) -> Hierarchy<'s> {
    let roots = present(document.source, "roots").and_then(|roots| document.list(roots));
    let hierarchy = Hierarchy::of(pool, roots);
    hierarchy.report_unused_links(document, None);
    if !hierarchy.orphans.is_empty() {
        let reference = |&orphan: &usize| plain::node_reference(pool.nodes[orphan].0.label());
        let orphans = hierarchy.orphans.iter().map(reference);
        document.add_extra("orphans", Json::Array(orphans.collect()));
    }
    hierarchy
}

fn add_nodes<'s>(
    draft: &mut Draft,
    pool: &Pool<'s>,
    hierarchy: &Hierarchy<'s>,
    names: &Names,
) -> Result<()> {
    let mut slots = vec![Slot::SCENE; pool.nodes.len()];
    for &(index, parent) in &hierarchy.order {
        let (id, source) = pool.nodes[index];
        let id = (draft.graph.ledger.labels.read(&id.label()))
            .map_err(|message| Error::new(DiagnosticKind::Structure, message))?;
        let name = source.get("name").and_then(Value::string).unwrap_or_default();
        let parent = parent.map_or(Slot::SCENE, |parent| slots[parent]);
        slots[index] = draft.add_node(Node::new(id, &name), parent)?;
        let mut holder = Holder::new(draft, NAMESPACE, slots[index], source);
        node::read(&mut holder, names.ids());
        hierarchy.report_unused_links(&mut holder, Some(index));
        if hierarchy.orphans.contains(&index) {
            let message = "no root leads to this node; it becomes a root".to_owned();
            holder.warning(source, DiagnosticKind::Structure, message);
        }
        holder.finish();
    }
    Ok(())
}

/// A member, unless it is `null`, which stands for an absent one.
fn present<'s>(object: Value<'s>, key: &str) -> Option<Value<'s>> {
    object.get(key).filter(|value| !value.is_null())
}

/// The items of a member, if that is a list.
fn items<'s>(object: Value<'s>, key: &str) -> impl Iterator<Item = Value<'s>> + use<'s> {
    object.get(key).into_iter().flat_map(Value::items)
}

impl<'s> Holder<'_, 's> {
    /// The items of a member that may be absent, and otherwise has to be a list.
    fn items(&mut self, object: Value<'s>, key: &str) -> impl Iterator<Item = Value<'s>> + use<'s> {
        present(object, key).and_then(|list| self.list(list)).into_iter().flat_map(Value::items)
    }

    fn required_string(&mut self, object: Value<'s>, key: &str) -> Option<SmolStr> {
        self.required(object, key).and_then(|value| self.expect(value, "a string", Value::string))
    }
}

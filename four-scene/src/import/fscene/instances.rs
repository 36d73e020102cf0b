//! A document's prefab instances: finding their prefabs, and giving their nodes links of ours.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::rc::Rc;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::components::Kind;
use super::composed::Composed;
use super::edits::{EDITS, Editor};
use super::id::LocalId;
use super::names::Names;
use super::pool::Pool;
use super::prefabs::{Found, Prefab, Prefabs};
use super::{NAMESPACE, Role, present};
use crate::base::budget::{block_of, entry_of, table_of};
use crate::base::error::{DiagnosticKind, Result, Step, ValuePath, quote};
use crate::base::id::{NodeId, Slot};
use crate::codec::component::Payload;
use crate::codec::json::{Json, Members, set_member};
use crate::codec::wire::Fault;
use crate::format::{Site, unreadable};
use crate::graph::{Storage, Tree};
use crate::import::holder::Holder;
use crate::import::source::Value;
use crate::import::{Draft, cost};
use crate::model::link::{ComponentOverride, Link, MemberOverride};
use crate::model::node::{INSTANCE, Node, write_node_key};

/// The extras that are about a node's components, and so go where those do.
const RENDERING_EXTRAS: [&str; 2] = ["layers", "shadowCasting"];

pub(super) struct Instance<'s> {
    pub id: LocalId,
    node: Value<'s>,
    /// The value of the node's `instance`.
    pub source: Value<'s>,
    pub link: Link,
    found: Found,
}

impl<'s> Instance<'s> {
    /// Reads the prefabs that are needed. What is wrong with a link is reported with its node.
    pub fn all_of(pool: &Pool<'s>, prefabs: &mut Prefabs<'_>, role: Role<'_>) -> Result<Vec<Self>> {
        let mut instances = Vec::new();
        for &(id, node) in &pool.nodes {
            let Some(source) = present(node, INSTANCE) else { continue };
            let text = |key| source.get(key).and_then(Value::string).unwrap_or_default();
            let mut link = Link::new(&text("source"), text("load") == "lazy");
            // A lazy one is read only for its edits, which no outer document can see.
            let is_needed = !link.is_lazy || matches!(role, Role::Top(_)) && has_edits(source);
            let mut found = Found::Opaque;
            if is_needed && !link.source.is_empty() {
                (link.source, found) = prefabs.find(&link.source)?;
            }
            instances.push(Self { id, node, source, link, found });
        }
        Ok(instances)
    }

    pub fn prefab(&self) -> Option<&Rc<Prefab>> {
        if let Found::Prefab(prefab) = &self.found { Some(prefab) } else { None }
    }

    fn check(&self, holder: &mut Holder<'_, 's>) -> Option<()> {
        let path = holder.object(self.source).and_then(|it| holder.required(it, "source"))?;
        holder.expect(path, "a path", |path| path.string().filter(|path| !path.is_empty()))?;
        holder.keep_all_but(self.source, &[&["source", "load"], &EDITS[..]].concat());
        if let Some(load) = present(self.source, "load")
            && !matches!(load.string().as_deref(), Some("eager" | "lazy"))
        {
            let reason = r#"this is neither "eager" nor "lazy", so the instance is eager"#;
            holder.set_aside(load, DiagnosticKind::InvalidValue, reason);
        }
        let reason = match &self.found {
            Found::Prefab(_) => return Some(()),
            Found::Opaque if !has_edits(self.source) => return None,
            Found::Opaque => "it is not an .fscene document".to_owned(),
            Found::Unreadable(error) if error.kind() == ErrorKind::PermissionDenied => {
                let problem = unreadable(&self.link.source, error);
                holder.error(path, problem.kind, problem.message);
                return None;
            }
            Found::Unreadable(error) => error.to_string(),
        };
        let message = format!(
            "the instance is not fitted to its prefab {}, and any edits of that are only kept \
             among the extras: {reason}",
            quote(&self.link.source)
        );
        holder.warning(path, DiagnosticKind::MissingPrefab, message);
        EDITS.iter().filter_map(|key| present(self.source, key)).for_each(|it| holder.keep(it));
        None
    }
}

fn has_edits(instance: Value<'_>) -> bool {
    let is_edit = |list: Value<'_>| !list.is_list() || list.items().next().is_some();
    EDITS.iter().filter_map(|key| present(instance, key)).any(is_edit)
}

/// Returns the nodes that have been merged or edited.
pub(super) fn link(
    draft: &mut Draft,
    names: &Names,
    instances: &[Instance<'_>],
) -> Result<HashMap<LocalId, Composed>> {
    let (budget, mut edited) = (draft.spending.budget.clone(), HashMap::default());
    for (&id, prefab) in &names.instances {
        let Some(root) = prefab.only_root.and_then(|root| prefab.composed_in(id, root)) else {
            continue;
        };
        let merged = take_for_merging(&mut draft.graph.tree, id).merge(root);
        budget.charge_content(merged.cost())?;
        edited.insert(id, merged);
    }
    let (mut links, mut extras) = (BTreeMap::new(), Vec::new());
    for instance in instances {
        budget.charge_content(cost::ENTRY)?;
        let slot = slot_of(&draft.graph.tree, &instance.id.label());
        let mut holder = Holder::new(draft, NAMESPACE, slot, instance.node);
        if let Some((_, prefab)) = instance.check(&mut holder).zip(instance.prefab()) {
            Editor { holder: &mut holder, names, instance, prefab, edited: &mut edited }.apply();
        }
        extras.push((slot, holder.into_extras()));
        links.insert(instance.id.label(), (instance, instance.link.clone()));
    }

    let tree = &mut draft.graph.tree;
    for (spelled, entry) in edited.values().flat_map(Composed::entries) {
        budget.charge_content(cost_of(&entry))?;
        match spelled.split_once('/') {
            Some((instance, member)) => {
                let (_, link) = links.get_mut(instance).expect("a member is an instance's");
                link.overrides.insert(member.into(), entry);
            }
            None => apply(tree.node_mut(slot_of(tree, spelled)), entry),
        }
    }
    for (slot, extras) in extras.into_iter().filter(|(_, extras)| !extras.is_empty()) {
        set_fields(tree.node_mut(slot), &Kind::EXTRAS.name(0), extras);
    }
    for (label, (instance, link)) in links {
        let (slot, link) = (slot_of(&draft.graph.tree, &label), link.to_json());
        let node = draft.graph.tree.node_mut(slot);
        let deepest = node.payloads().map(|(_, payload)| &payload.json).chain([&link]);
        if deepest.map(Json::nesting).any(|nesting| nesting > draft.limits.nesting) {
            let site = Site::node(slot).at(instance.source.offset());
            draft.findings.error(site, Fault::too_deep(draft.limits.nesting));
        }
        node.set_other_key(INSTANCE, Some(link));
    }
    Ok(edited)
}

fn cost_of(entry: &MemberOverride) -> u64 {
    let of_members = |members: &Members| -> u64 {
        let each = members.iter().map(|(key, json)| cost::of_text(key) + cost::of_copy(json));
        block_of::<(SmolStr, Json)>(members.len()) + each.sum::<u64>()
    };
    let changes = entry.components.values().map(|change| match change {
        ComponentOverride::Set { fields, base } => {
            let each = fields.iter().map(|(path, json)| {
                let key = cost::of_text(path.key_at(0).unwrap_or_default());
                block_of::<(ValuePath, Json, Step)>(1) + key + cost::of_copy(json)
            });
            each.sum::<u64>() + base.as_ref().map_or(0, cost::of_copy)
        }
        ComponentOverride::Value(json) => cost::of_copy(json),
        ComponentOverride::Removed | ComponentOverride::Unknown(_) => 0,
    });
    let tables = table_of::<(SmolStr, ComponentOverride)>(entry.components.len())
        + entry_of::<MemberOverride>();
    tables + of_members(&entry.keys) + changes.sum::<u64>()
}

fn slot_of(tree: &Tree, label: &str) -> Slot {
    tree.slot(NodeId::spelled(label)).expect("every node of the pool has been added")
}

/// Takes an instance's components from its node, since they go to the prefab's root.
fn take_for_merging(tree: &mut Tree, id: LocalId) -> Composed {
    let node = tree.node_mut(slot_of(tree, &id.label()));
    let (mut taken, name) = (node.clone(), Kind::EXTRAS.name(0));
    node.details_mut().payloads = Default::default();
    if let Some(Payload { json: Json::Object(extras), .. }) =
        taken.details_mut().payloads.get_mut(&name)
    {
        let staying = extras.extract_if(.., |(key, _)| !RENDERING_EXTRAS.contains(&key.as_str()));
        let staying: Members = staying.collect();
        if !staying.is_empty() {
            set_fields(node, &name, staying);
        }
    }
    Composed::of(id.label(), &taken)
}

/// A node of the document itself needs no override.
fn apply(node: &mut Node, entry: MemberOverride) {
    for (key, value) in &entry.keys {
        write_node_key(node, key, value).expect("the value was read from a node");
    }
    for (name, change) in entry.components {
        match change {
            ComponentOverride::Set { fields, .. } => {
                let fields = fields
                    .iter()
                    .filter_map(|(path, it)| Some((path.key_at(0)?.into(), it.clone())));
                set_fields(node, &name, fields.collect())
            }
            ComponentOverride::Value(json) => {
                _ = node
                    .details_mut()
                    .payloads
                    .insert(SmolStr::new(&*name), Payload { version: 1, json })
            }
            ComponentOverride::Removed | ComponentOverride::Unknown(_) => {
                _ = node.remove_payload(&name)
            }
        }
    }
}

fn set_fields(node: &mut Node, name: &str, fields: Members) {
    let payloads = &mut node.details_mut().payloads;
    if !payloads.contains_key(name) {
        payloads.insert(name.into(), Payload { version: 1, json: Json::Object(Vec::new()) });
    }
    if let Some(Payload { json: Json::Object(members), .. }) = payloads.get_mut(name) {
        fields.into_iter().for_each(|(key, value)| set_member(members, &key, value));
    }
}

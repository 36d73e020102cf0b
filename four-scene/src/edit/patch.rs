//! Applying a patch to a running scene: a reload from the part of its document that the patch touches
//! to that part, patched.

use std::sync::Arc;

use smol_str::SmolStr;

use super::excerpt::{Need, Selection};
use super::reload::{Extent, Mode, Narrowed, Update};
use crate::base::error::Result;
use crate::base::id::{IdMap, NodeId, Slot};
use crate::codec::component::split_key;
use crate::codec::json::Json;
use crate::codec::wire::Trace;
use crate::diff::{COMPONENTS, Change, Edit, GLOBALS, Patch, Placement, split_path};
use crate::format::{LoadOptions, Registry};
use crate::graph::{Document, Graph, Storage};
use crate::ledger::Templates;
use crate::model::Template;
use crate::model::asset::Embedded;
use crate::model::link::Link;
use crate::model::node::{INSTANCE, OVERRIDABLE_KEYS};

const OVERRIDES: &str = "overrides";

pub(crate) fn patch(live: &Graph, options: &LoadOptions, patch: &Patch) -> Result<Update> {
    let (mut selection, context) = (select(live, patch), &live.ledger.context);
    let holders = selection.components.keys().filter_map(|&it| live.existing_or_scene(it).ok());
    let members = selection.overrides.values().flatten().filter_map(|&id| live.tree.slot(id));
    let nearby = live.borrowed_assets(context, holders.chain(members), &Trace::default());
    prepare(live, options, patch, &mut selection, nearby).or_else(|error| {
        // The patch may name an asset that the saved scene only has for a handle somewhere else.
        match live.borrowed_assets(context, live.tree.subtree(Slot::SCENE), &Trace::default()) {
            all if all.is_empty() => Err(error),
            all => prepare(live, options, patch, &mut selection, all),
        }
    })
}

fn prepare(
    live: &Graph,
    options: &LoadOptions,
    patch: &Patch,
    selection: &mut Selection,
    borrowed_assets: Vec<(SmolStr, Arc<Embedded>)>,
) -> Result<Update> {
    let registry = Registry::given_or_linked(&options.registry)?;
    let patched = |selection: &mut Selection| -> Result<[Document; 2]> {
        selection.close(live);
        let old = selection.excerpt(live, &registry)?;
        let mut new = old.clone();
        new.apply_patch(patch).map(|()| [old, new])
    };
    let [mut old, mut new] = match patched(selection) {
        // Only the whole link tells whether there are any overrides, and what to say of a misfit.
        Err(_) if !selection.overrides.is_empty() => {
            let instances = Vec::from_iter(selection.overrides.keys().copied());
            instances.into_iter().for_each(|id| selection.add(id, &[Need::Link]));
            patched(selection)?
        }
        result => result?,
    };

    let mut narrowed = IdMap::default();
    for (&id, members) in &selection.overrides {
        if let Some(expansion) =
            live.ledger.expansion(id).filter(|_| !selection.has(id, Need::Contents))
        {
            // A member may be selected only to show that the link has overrides, and must not be pinned.
            let claims = members.iter().filter_map(|&member| live.ledger.claim(member));
            let changed = claims.filter(|&claim| {
                let member = &live.ledger.member(claim).spelled;
                override_in(&old.graph, id, member) != override_in(&new.graph, id, member)
            });
            let template = Arc::new(expansion.template.narrowed(changed.map(|it| it.index)));
            let captured = written_link(&old.graph, id).and_then(|it| Link::parse(it).ok());
            narrow_link(&mut old.graph, id, &template);
            narrow_link(&mut new.graph, id, &template);
            let captured = captured.map(|link| link.overrides).unwrap_or_default();
            narrowed.insert(id, Narrowed { template, captured });
        }
    }
    let extent = Extent { narrowed, borrowed_assets, is_anchor: &|id| is_anchor(selection, id) };
    let (mode, templates) = (Mode::Patch(&extent), Templates::default());
    let mut update = Update::prepare(live, options, mode, old.graph, new.graph, templates)?;
    update.report.warnings.splice(..0, new.warnings);
    Ok(update)
}

/// Members are not selected unless they are placed, so their order is compared as in whole versions.
fn is_anchor(selection: &Selection, id: NodeId) -> bool {
    selection.has(id, Need::Stub) && !selection.has(id, Need::Place)
}

fn select(live: &Graph, patch: &Patch) -> Selection {
    let mut selection = Selection::default();
    for change in &patch.changes {
        match *change {
            Change::Add { node, to, .. } | Change::Move { node, to, .. } => {
                selection.add(node, &[Need::Place]);
                add_destination(&mut selection, live, to);
            }
            Change::Remove { node, .. } => {
                selection.add(node, &[Need::Place, Need::Components, Need::Contents]);
            }
            Change::Edit { node, ref edit } => add_edit(&mut selection, live, node, edit),
        }
        if let Change::Move { from, .. } | Change::Remove { from, .. } = change {
            from.parent.inspect(|&parent| selection.add(parent, &[Need::Stub]));
        }
    }
    selection
}

fn add_destination(selection: &mut Selection, live: &Graph, to: Placement) {
    let mut last = None;
    match (to.parent, live.existing_or_scene(to.parent)) {
        (Some(parent), _) if live.ledger.is_loaded(parent) => {
            selection.add(parent, &[Need::Contents])
        }
        (_, Ok(parent)) => last = live.tree.last_child(parent).map(|it| live.tree.node(it).id),
        _ => {}
    }
    to.parent.inspect(|&parent| selection.add(parent, &[Need::Stub]));
    [to.after, to.before, last]
        .into_iter()
        .flatten()
        .for_each(|id| selection.add(id, &[Need::Place]));
}

fn add_edit(selection: &mut Selection, live: &Graph, holder: Option<NodeId>, edit: &Edit) {
    if holder.is_none() {
        selection.sections.add(&edit.path);
    }
    match (holder, split_path(holder.is_some(), &edit.path).0, edit.path.key_at(0)) {
        (_, Some(key), _) => selection.add_component(holder, split_key(key).0),
        (None, _, section) if section.is_none_or(|it| it == GLOBALS) => {
            selection.add_keys(None);
            for name in live.component_names(Slot::SCENE) {
                selection.add_component(None, name);
            }
        }
        (None, ..) => {}
        (Some(id), _, Some(key)) if OVERRIDABLE_KEYS.contains(&key) => {
            selection.add(id, &[Need::Keys]);
        }
        (Some(id), _, Some(key)) if key == COMPONENTS => selection.add(id, &[Need::Components]),
        (Some(id), _, key) => match edited_members(live, id, edit) {
            Some(members) => {
                members.into_iter().for_each(|member| selection.add_override(id, member));
                match edit.path.len() {
                    2 => selection.add(id, &[Need::Link]),
                    // A member's first override fits if the link has any other.
                    3 => other_overridden(live, id)
                        .into_iter()
                        .for_each(|it| selection.add_override(id, it)),
                    _ => {}
                }
            }
            None if key.is_none() => selection.add(id, &[Need::Contents, Need::Components]),
            // An unknown key has its place beside the link.
            None if key.is_some_and(|key| key != INSTANCE)
                && live.ledger.instance(id).is_none() =>
            {
                selection.add(id, &[Need::Keys]);
            }
            None => selection.add(id, &[Need::Contents]),
        },
    }
}

/// A member that an instance's link is known to have an override for.
fn other_overridden(live: &Graph, instance: NodeId) -> Option<NodeId> {
    let mut names = live.ledger.link(instance)?.overrides.keys();
    names.find_map(|name| present_member(live, instance, name))
}

/// The member that the prefab spells as `name`, unless it is removed or has left.
fn present_member(live: &Graph, instance: NodeId, name: &str) -> Option<NodeId> {
    let id = live.ledger.scope(instance).id(NodeId::spelled(name));
    let claim = live.owner_of(id).filter(|claim| claim.instance == instance)?;
    (live.ledger.member(claim).spelled == name).then_some(id)
}

/// Whether a key of a member's override is about that node alone, and not about the tree.
fn is_local(key: &str) -> bool {
    key == COMPONENTS || OVERRIDABLE_KEYS.contains(&key)
}

/// The members of `instance` that an edit is for, if it only changes the node keys and components of
/// members that are there.
fn edited_members(live: &Graph, instance: NodeId, edit: &Edit) -> Option<Vec<NodeId>> {
    let is_all_local =
        |json: &Json| json.as_object().is_some_and(|it| it.iter().all(|it| is_local(&it.0)));
    let values = || edit.old.iter().chain(&edit.new);
    let path = Vec::from_iter(edit.path.iter().map(|step| step.as_key().unwrap_or_default()));
    let names = match *path.strip_prefix(&[INSTANCE, OVERRIDES])? {
        [member, key, ..] => is_local(key).then_some(vec![member])?,
        [member] => values().all(is_all_local).then_some(vec![member])?,
        [] => {
            let entries = values().map(Json::as_object).collect::<Option<Vec<_>>>()?;
            let entries = entries.into_iter().flatten();
            entries
                .map(|(member, it)| is_all_local(it).then_some(&**member))
                .collect::<Option<_>>()?
        }
    };
    let members = names.into_iter().map(|name| present_member(live, instance, name));
    let members: Vec<_> = members.collect::<Option<_>>()?;
    (!members.is_empty() && live.owner_of(instance).is_none()).then_some(members)
}

fn written_link(version: &Graph, id: NodeId) -> Option<&Json> {
    version.tree.node(version.tree.slot(id)?).written_link()
}

fn override_in<'g>(version: &'g Graph, instance: NodeId, member: &str) -> Option<&'g Json> {
    written_link(version, instance)?.get(OVERRIDES)?.get(member)
}

/// Leaves in a link only what it says of the node keys and components of a narrowed template's members.
fn narrow_link(version: &mut Graph, id: NodeId, template: &Template) {
    let Some(node) = version.tree.slot(id).map(|slot| version.tree.node_mut(slot)) else { return };
    let Some(link) = node.written_link() else { return };
    let overrides = link.get(OVERRIDES).and_then(Json::as_object).unwrap_or_default();
    let local = |(member, edits): &(SmolStr, Json)| {
        let index = *template.index.get(&NodeId::spelled(member))?;
        let mut edits = (template.members[index].spelled == *member).then(|| edits.clone())?;
        if let Json::Object(keys) = &mut edits {
            keys.retain(|(key, _)| key != INSTANCE && key != "children");
        }
        Some((member.clone(), edits))
    };
    let overrides = (OVERRIDES.into(), Json::Object(overrides.iter().filter_map(local).collect()));
    let source = link.get("source").map(|source| ("source".into(), source.clone()));
    node.set_other_key(
        INSTANCE,
        Some(Json::Object(source.into_iter().chain([overrides]).collect())),
    );
}

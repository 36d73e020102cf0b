//! Telling an edit of the file from a value that comes out differently on each load, as a random
//! default does.

use std::sync::Arc;

use foldhash::HashMap;
use smol_str::SmolStr;

use crate::base::error::Result;
use crate::base::id::{NodeId, Slot};
use crate::codec::json::Json;
use crate::graph::{Graph, Storage};
use crate::model::Template;

/// Gives `new` the `old` value of whatever is not the same when its file is loaded again. That is
/// only done if a component differs. All three graphs are untyped.
pub(crate) fn steady(
    old: &Graph,
    new: &mut Graph,
    load_again: impl FnOnce() -> Result<Graph>,
) -> Result<()> {
    let mut changed: Vec<(Slot, SmolStr, &Json)> = Vec::new();
    for slot in new.tree.slots_with_details() {
        for (name, payload) in new.tree.node(slot).payloads() {
            let former = counterpart(old, new, slot, name).filter(|&it| *it != payload.json);
            changed.extend(former.map(|former| (slot, name.into(), former)));
        }
    }
    if changed.is_empty() {
        return Ok(());
    }
    let again = load_again()?;
    for (slot, name, former) in changed {
        if let Some(again) = counterpart(&again, new, slot, &name)
            && let Some(payload) = new.tree.node_mut(slot).details_mut().payloads.get_mut(&name)
        {
            steady_value(former, &mut payload.json, again);
        }
    }
    Ok(())
}

/// As [`steady`], for a prefab. Its members then still equal it, and so gain no overrides.
pub(super) fn steady_template(
    old: &Template,
    new: &mut Template,
    load_again: impl FnOnce() -> Result<Arc<Template>>,
) -> Result<()> {
    let mut changed = Vec::new();
    for member in &mut new.members {
        for base in &mut member.components {
            let former = base_in(old, member.node.id, &base.name);
            let former = former.filter(|&it| *it != base.payload.json);
            changed.extend(former.map(|former| (member.node.id, base, former)));
        }
    }
    if changed.is_empty() {
        return Ok(());
    }
    let again = load_again()?;
    for (member, base, former) in changed {
        if let Some(again) = base_in(&again, member, &base.name)
            && *again != base.payload.json
        {
            steady_value(former, &mut base.payload.json, again);
            base.packed = None;
        }
    }
    Ok(())
}

fn base_in<'t>(template: &'t Template, member: NodeId, name: &str) -> Option<&'t Json> {
    Some(&template.members[*template.index.get(&member)?].base(name)?.payload.json)
}

/// The component in `other` that `graph` has at `slot`.
fn counterpart<'o>(other: &'o Graph, graph: &Graph, slot: Slot, name: &str) -> Option<&'o Json> {
    let id = slot.as_node().map(|slot| graph.tree.node(slot).id);
    let slot = id.map_or(Some(Slot::SCENE), |id| other.tree.slot(id))?;
    other.tree.node(slot).details().payloads.get(name).map(|payload| &payload.json)
}

fn steady_value(old: &Json, new: &mut Json, again: &Json) {
    if new == again {
        return;
    }
    // Items that are shuffled on each load cannot be matched by their places.
    if let Some(items) = unordered(new).filter(|items| Some(items) == unordered(again).as_ref()) {
        if Some(items) == unordered(old) {
            new.clone_from(old);
        }
        return;
    }
    match (old, &mut *new, again) {
        (Json::Object(old), Json::Object(new), Json::Object(again)) => {
            let [old, again] = [old, again]
                .map(|members| HashMap::from_iter(members.iter().map(|(key, value)| (key, value))));
            for (key, new) in new {
                if let Some((old, again)) = old.get(key).zip(again.get(key)) {
                    steady_value(old, new, again);
                }
            }
        }
        (Json::Array(old), Json::Array(new), Json::Array(again)) if new.len() == again.len() => {
            // Once the file has added or removed items, places no longer tell which is which.
            if old.len() == new.len() {
                let items = old.iter().zip(new).zip(again);
                items.for_each(|((old, new), again)| steady_value(old, new, again));
            }
        }
        _ => new.clone_from(old),
    }
}

/// The items of a list, sorted.
fn unordered(json: &Json) -> Option<Vec<String>> {
    let Json::Array(items) = json else { return None };
    let mut items: Vec<_> = items.iter().map(Json::to_compact).collect();
    items.sort_unstable();
    Some(items)
}

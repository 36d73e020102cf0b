//! Putting the members of a prefab in place of the nodes that it is made of.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::Selection;
use crate::base::error::Result;
use crate::base::id::{NodeId, Scope, Slot};
use crate::codec::json::Json;
use crate::codec::parts::Grain;
use crate::diff::redirect_references;
use crate::edit::Transaction;
use crate::edit::instances::with_edits;
use crate::format::prefab::struct_fields;
use crate::graph::{Graph, Storage};
use crate::model::link::{
    ComponentKey, ComponentOverride, Fields, Link, MemberLink, MemberOverride, Reach,
};
use crate::model::node::{INSTANCE, Node};
use crate::model::rig::{Clip, Entry, Skin};

/// Leaves in `prefab` the skins and clips that name only its own nodes, and the others in `scene`.
pub(crate) fn confine_rigs(selection: &Selection<'_>, prefab: &mut Graph, scene: &mut Graph) {
    fn divide<T: Entry>(selection: &Selection<'_>, prefab: &mut Graph, scene: &mut Graph) {
        let (labels, in_scene) = (
            &selection.graph.ledger.labels,
            &mut T::table_mut(&mut scene.ledger.sections.rigs).own,
        );
        T::table_mut(&mut prefab.ledger.sections.rigs).own.retain(|id, _| {
            let mut is_inside = true;
            in_scene.get(id).inspect(|it| {
                it.visit_nodes(&mut |_, node| is_inside &= selection.holds(&labels.spell(node)))
            });
            is_inside && in_scene.remove(id).is_some()
        });
    }
    divide::<Skin>(selection, prefab, scene);
    divide::<Clip>(selection, prefab, scene);
}

/// Edits `document`, which is that of the selection's scene. `instance` has no link yet.
pub(crate) fn replace_with_instance(
    document: &mut Graph,
    selection: &Selection<'_>,
    instance: Node,
    source: &str,
) -> Result<()> {
    let (live, spelled) = (selection.graph, document.ledger.labels.spell(instance.id));
    let (scope, first) = (Scope::new(spelled.clone()), selection.tops[0]);
    for &top in &selection.tops {
        if live.owner(top).is_some() {
            return Err(
                live.refuse(top, "is a member of an instance; select that, or unpack it first")
            );
        } else if live.tree.parent(top) != live.tree.parent(first) {
            let other = live.describe(first).text;
            return Err(live.refuse(
                top,
                &format!("has another parent than node {other}; move it there first"),
            ));
        }
    }
    let own =
        Link { overrides: outward_references(selection, &scope)?, ..Link::new(source, false) };

    let first = live.tree.node(first).id;
    let place = document.existing(first)?;
    let parent = document.tree.parent(place);
    // Under a member, a node has its place by a list in the link.
    if let Some(mut link) =
        parent.as_node().and_then(|it| Link::parse(document.tree.node(it).written_link()?).ok())
    {
        let listed = link.clone();
        relist(&mut link, &|child| match NodeId::spelled(child) == first {
            true => Some(spelled.clone()),
            false => (!selection.holds(child)).then(|| child.clone()),
        });
        if link != listed {
            document.tree.node_mut(parent).set_other_key(INSTANCE, Some(link.into_json()));
        }
    }
    let slot = document.tree.add_before(instance, parent, Some(place));
    dissolve(document, selection, &|node| scope.spell(node))?;
    document.tree.node_mut(slot).set_other_key(INSTANCE, Some(own.into_json()));
    Ok(())
}

/// Takes the selected nodes out of their scene's `document`. What referred to one gets its `successor`.
pub(crate) fn dissolve(
    document: &mut Graph,
    selection: &Selection<'_>,
    successor: &dyn Fn(&str) -> SmolStr,
) -> Result<()> {
    for &top in &selection.tops {
        document.despawn(document.existing(selection.graph.tree.node(top).id)?);
    }
    redirect_references(document, &|spelled| selection.holds(spelled).then(|| successor(spelled)))
}

fn relist(link: &mut Link, listed: &dyn Fn(&SmolStr) -> Option<SmolStr>) {
    link.children = link.children.iter().filter_map(listed).collect();
    for edits in link.overrides.values_mut() {
        edits.children = edits.children.iter().filter_map(listed).collect();
        if let Some(MemberLink::To(inner)) = &mut edits.link {
            relist(inner, listed);
        }
    }
}

/// No reference leads out of a prefab, so the instance has each such one as an override.
fn outward_references(
    selection: &Selection<'_>,
    scope: &Scope,
) -> Result<BTreeMap<SmolStr, MemberOverride>> {
    let (graph, mut overrides) = (selection.graph, BTreeMap::new());
    // As the prefab would give it and as it has to be, if those differ.
    let versions = |json: &Json| {
        let [mut given, mut due] = [json.clone(), json.clone()];
        given.redirect_references(&|spelled| Some(scope.spell(spelled)));
        due.redirect_references(&|spelled| selection.holds(spelled).then(|| scope.spell(spelled)));
        (given != due).then_some([given, due])
    };
    let is_lazy =
        |slot: Slot| graph.ledger.link(graph.tree.node(slot).id).is_some_and(|it| it.is_lazy);
    for &slot in
        selection.slots.iter().filter(|&&slot| !graph.enclosing_instances(slot).any(is_lazy))
    {
        let (node, mut edits) = (graph.tree.node(slot), MemberOverride::default());
        for (key, json) in &node.details().unknown_keys {
            edits.keys.extend(versions(json).map(|[_, due]| (key.clone(), due)));
        }
        for name in graph.component_names(slot) {
            let Some(payload) = graph.payload(slot, name)? else { continue };
            let Some([given, due]) = versions(&payload.json) else { continue };
            let change = match graph
                .live(slot, name)
                .filter(|live| struct_fields(live.info).is_some())
            {
                Some(live) => {
                    let grain = Grain::of_payload(Some(live.info), payload.version);
                    let fields =
                        Fields::between([&given, &due], [].into_iter(), grain, Reach::BelowFields);
                    ComponentOverride::of(fields, || Some(given))
                }
                None => Some(ComponentOverride::Value(due)),
            };
            edits
                .components
                .extend(change.map(|it| (ComponentKey::new(name, payload.version), it)));
        }
        if let Some(inner) = graph
            .ledger
            .instance(node.id)
            .filter(|it| it.link().is_lazy || it.expansion().is_none())
            && let Some([_, due]) =
                versions(&with_edits(graph, slot, inner, &mut Transaction::default())?.link_json())
        {
            if !inner.link().is_lazy {
                return Err(graph
                    .refuse(slot, "has overrides that lead out of the selection; load it first"));
            }
            let link = Link::parse(&due).expect("a reference stays a reference");
            edits.link = Some(MemberLink::To(Link { replaces: true, ..link }.into()));
        }
        overrides.extend((!edits.is_empty()).then(|| (graph.ledger.labels.spell(node.id), edits)));
    }
    Ok(overrides)
}

//! Listing, pinning and reverting overrides.

use std::mem::take;

use smol_str::SmolStr;

use super::field_overrides::{check_exists, current_path, forget_field, no_such_field};
use super::instances::{instance_at, rebuild, settled, with_edits};
use super::{Content, Loading, Step, Transaction, draft};
use crate::base::error::{Result, quote};
use crate::base::id::{NodeId, Slot};
use crate::codec::json::{Json, set_member};
use crate::format::prefab::{Expander, UNDER_ITSELF};
use crate::format::{LoadRules, Loader, Registry, Residency};
use crate::graph::{Graph, Storage};
use crate::ledger::{Claim, Expansion, Instance};
use crate::model::link::{ComponentKey, ComponentOverride, Fields, MemberOverride, pose_keys};
use crate::model::node::{
    INSTANCE, Node, OVERRIDABLE_KEYS, PoseKey, read_node_key, write_node_key,
};

/// What an override is of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OverridePart {
    /// A key of the node itself, such as `name` or `position`.
    Key(String),
    /// A part of a component, at any depth.
    Field {
        /// The component's saved name.
        component: String,
        /// Its path, as [`set_field_json`](crate::Scene::set_field_json) takes it: `watts`, `stats.hp`
        /// or `tiles[5]`.
        field: String,
    },
    /// A whole component: one that is added, removed, or has no fields.
    Component(String),
    /// The node's children: some were added, moved here or reordered.
    Children,
    /// The node, which is removed.
    Node,
}

impl OverridePart {
    /// Makes an [`OverridePart::Key`].
    pub fn key(key: &str) -> Self {
        Self::Key(key.to_owned())
    }

    /// Makes an [`OverridePart::Field`].
    pub fn field(component: &str, field: &str) -> Self {
        Self::Field { component: component.to_owned(), field: field.to_owned() }
    }

    /// Makes an [`OverridePart::Component`].
    pub fn component(name: &str) -> Self {
        Self::Component(name.to_owned())
    }
}

/// One way in which an instance differs from its prefab.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Override {
    node: NodeId,
    part: OverridePart,
    is_applied: bool,
}

impl Override {
    /// The member, or for the order of the prefab's roots the instance.
    pub fn node(&self) -> NodeId {
        self.node
    }

    /// What is overridden.
    pub fn part(&self) -> &OverridePart {
        &self.part
    }

    /// False for one that is only being kept, because its target is gone or it cannot be migrated.
    pub fn is_applied(&self) -> bool {
        self.is_applied
    }
}

fn loaded_at(graph: &Graph<impl Storage>, slot: Slot) -> Result<(&Instance, &Expansion)> {
    let instance = graph.ledger.instance(graph.tree.node(slot).id);
    let loaded = instance.and_then(|instance| Some((instance, instance.expansion()?)));
    loaded.ok_or_else(|| match graph.owner(slot).filter(|_| instance.is_none()) {
        Some(_) => {
            graph.refuse(slot, "is a member of an instance, which has its overrides; give that one")
        }
        None => graph.refuse(slot, "is not a loaded instance"),
    })
}

pub(crate) fn list_overrides(graph: &Graph<impl Storage>, slot: Slot) -> Result<Vec<Override>> {
    let (instance, expansion) = loaded_at(graph, slot)?;
    let link = with_edits(graph, slot, instance, &mut Transaction::default())?.into_link();
    let id = graph.tree.node(slot).id;
    let own = Override { node: id, part: OverridePart::Children, is_applied: true };
    let (scope, mut listed) =
        (graph.ledger.scope(id), Vec::from_iter((!link.children.is_empty()).then_some(own)));
    for (member, edits) in &link.overrides {
        let in_prefab = NodeId::spelled(member);
        let (node, exists) =
            (scope.id(in_prefab), expansion.template.index.contains_key(&in_prefab));
        let mut list = |part, is_applied| listed.push(Override { node, part, is_applied });
        let of_node = [
            edits.is_removed.then_some(OverridePart::Node),
            (!edits.children.is_empty()).then_some(OverridePart::Children),
        ];
        let keys = edits
            .keys
            .iter()
            .map(|(key, _)| key.as_str())
            .chain(edits.link.as_ref().map(|_| INSTANCE));
        of_node
            .into_iter()
            .flatten()
            .chain(keys.map(OverridePart::key))
            .for_each(|part| list(part, exists));
        for (key, component) in &edits.components {
            let is_applied =
                exists && !expansion.unapplied.contains(&(member.clone(), key.clone()));
            match component {
                ComponentOverride::Set { fields, .. } => fields.iter().for_each(|(path, _)| {
                    list(OverridePart::field(key.name(), &path.spelled()), is_applied);
                }),
                _ => list(OverridePart::component(key.name()), is_applied),
            }
        }
    }
    Ok(listed)
}

/// Makes a part of the member at `slot` an override as it is now.
pub(crate) fn pin(
    graph: &Graph<impl Storage>,
    slot: Slot,
    part: &OverridePart,
) -> Result<Transaction> {
    let claim =
        graph.owner(slot).ok_or_else(|| graph.refuse(slot, "is not a member of an instance"))?;
    let (owner, mut transaction) = (graph.existing(claim.instance)?, Transaction::default());
    let instance = with_edits(graph, owner, instance_at(graph, owner)?, &mut transaction)?;
    let (mut link, spelled) = (instance.link().clone(), &graph.ledger.member(claim).spelled);
    let component = |name: &str| {
        let missing = || graph.refuse(slot, &format!("has no component {}", quote(name)));
        let payload = graph.payload(slot, name)?.ok_or_else(missing)?;
        let key = ComponentKey::new(name, payload.version);
        if instance
            .expansion()
            .is_some_and(|it| it.unapplied.contains(&(spelled.clone(), key.clone())))
        {
            let reason = format!(
                "has an override of {} that is not applied; revert that first",
                quote(name)
            );
            return Err(graph.refuse(slot, &reason));
        }
        Ok((key, payload))
    };
    // The link only has to name the part. Capturing it again takes its value from the member.
    let edits = link.overrides.entry(spelled.clone()).or_default();
    match part {
        OverridePart::Key(key) if OVERRIDABLE_KEYS.contains(&key.as_str()) => {
            set_member(&mut edits.keys, key, Json::Null);
        }
        OverridePart::Component(name) => {
            edits.components.insert(component(name)?.0, ComponentOverride::Value(Json::Null));
        }
        OverridePart::Field { component: name, field } => {
            let (key, payload) = component(name)?;
            let path = current_path(graph, (slot, name), &payload, field)?;
            if path.is_empty() || payload.json.field(&path).is_none() {
                return Err(no_such_field(graph, slot, name, field));
            }
            let nothing = ComponentOverride::Set { fields: Fields::default(), base: None };
            if let ComponentOverride::Set { fields, .. } =
                edits.components.entry(key).or_insert(nothing)
            {
                fields.overlay(Fields::from_iter([(path, Json::Null)]));
            }
        }
        _ => return Err(graph.refuse(slot, &format!("cannot have {part:?} pinned"))),
    }
    let pinned = with_edits(graph, owner, &instance.with_link(link), &mut transaction)?;
    transaction.push(Step::SetInstance(claim.instance, Some(pinned)));
    pin_inner_edits(graph, owner, &mut transaction)?;
    Ok(transaction)
}

/// Pins the edits of the loaded instances that lie in the one at `slot`, whose own link has them too.
fn pin_inner_edits(
    graph: &Graph<impl Storage>,
    slot: Slot,
    transaction: &mut Transaction,
) -> Result<()> {
    for inner in graph.membership(slot).all() {
        let id = graph.tree.node(inner).id;
        if let Some(instance) = graph.ledger.instance(id).filter(|it| it.expansion().is_some()) {
            // The outer instance has had the same warnings.
            let pinned = with_edits(graph, inner, instance, &mut Transaction::default())?;
            transaction.push(Step::SetInstance(id, Some(pinned)));
        }
    }
    Ok(())
}

/// Makes a part of `node` follow the prefab of the instance at `slot` again.
pub(crate) fn revert(
    graph: &Graph<impl Storage>,
    slot: Slot,
    node: NodeId,
    part: &OverridePart,
    loading: Loading,
) -> Result<Transaction> {
    let (id, mut transaction) = (graph.tree.node(slot).id, Transaction::default());
    let instance = with_edits(graph, slot, loaded_at(graph, slot)?.0, &mut transaction)?;
    let (mut link, scope) = (instance.link().clone(), graph.ledger.scope(id));
    let edits =
        link.overrides.iter_mut().find(|(member, _)| scope.id(NodeId::spelled(member)) == node);
    let member = graph.tree.slot(node).and_then(|it| Some((it, graph.owner(it)?)));
    let member = member.filter(|(_, claim)| claim.instance == id);
    let changes_the_tree = matches!(part, OverridePart::Node | OverridePart::Children)
        || *part == OverridePart::key(INSTANCE);
    check_exists(graph, slot, (node, member), part, edits.as_ref().map(|(_, edits)| &**edits))?;
    let is_reverted = match edits {
        Some((_, edits)) => {
            let before = edits.clone();
            match part {
                OverridePart::Field { component, field } => {
                    forget_field(graph, member, edits, component, field)?
                }
                _ => forget(edits, part),
            }
            // A node that waits under an inner instance for one of its members is that one's override.
            if let Some((member, _)) = member.filter(|_| *part == OverridePart::Children) {
                let is_deeper = |child: &&SmolStr| {
                    graph
                        .tree
                        .slot(NodeId::spelled(child))
                        .is_some_and(|it| graph.tree.parent(it) != member)
                };
                edits.children.extend(before.children.iter().filter(is_deeper).cloned());
            }
            let is_reverted = *edits != before;
            if let Some(member) = member.filter(|_| is_reverted && !changes_the_tree) {
                reapply(graph, slot, member, part, edits, &loading, &mut transaction)?;
            }
            is_reverted
        }
        None if node == id && *part == OverridePart::Children => {
            !take(&mut link.children).is_empty()
        }
        None => false,
    };
    if let Some(left) = graph.tree.slot(node).filter(|_| is_reverted && *part == OverridePart::Node)
    {
        return Err(graph.refuse(left, "has left its instance; move it back, or despawn it first"));
    }
    if !(is_reverted && changes_the_tree) {
        transaction.push(Step::SetInstance(id, Some(instance.with_link(link))));
        pin_inner_edits(graph, slot, &mut transaction)?;
        return Ok(transaction);
    }
    // The instances among its members stay loaded or not, unless it is their link that is reverted.
    let inner = graph.membership(slot).all().map(|it| graph.tree.node(it).id).collect::<Vec<_>>();
    let stays = |&inner: &NodeId| inner != node || !matches!(part, OverridePart::Key(_));
    let states = inner
        .into_iter()
        .filter(stays)
        .filter_map(|inner| Some((inner, graph.ledger.instance(inner)?.expansion().is_some())));
    let home = settled(&graph.ledger.home);
    let mut rebuilt = rebuild(graph, slot, link, Residency(states.collect()), home, loading)?;
    if rebuilt.warnings.iter().any(|warning| warning.message().ends_with(UNDER_ITSELF)) {
        let reason =
            "has another override by which that would move a node under itself; revert it first";
        return Err(graph.refuse(slot, reason));
    }
    rebuilt.warnings.splice(..0, transaction.warnings);
    Ok(rebuilt)
}

fn forget(edits: &mut MemberOverride, part: &OverridePart) {
    match part {
        OverridePart::Key(key) if key == INSTANCE => edits.link = None,
        OverridePart::Key(key) => edits.keys.retain(|(other, _)| other != key),
        OverridePart::Component(name) => edits.components.retain(|key, _| key.name() != name),
        OverridePart::Field { .. } => {}
        OverridePart::Children => edits.children.clear(),
        OverridePart::Node => edits.is_removed = false,
    }
}

/// Adds the steps that make one key or component of a member what its prefab and `edits` say.
fn reapply(
    graph: &Graph<impl Storage>,
    instance: Slot,
    (slot, claim): (Slot, Claim),
    part: &OverridePart,
    edits: &mut MemberOverride,
    loading: &Loading,
    transaction: &mut Transaction,
) -> Result<()> {
    let name = match part {
        OverridePart::Field { component: name, .. } | OverridePart::Component(name) => name,
        OverridePart::Key(key) => {
            let base = graph.ledger.member(claim).node_in(&graph.ledger.scope(claim.instance));
            transaction
                .push(Step::SetNode(slot, with_key_of(&base, graph.tree.node(slot), key, edits)));
            return Ok(());
        }
        OverridePart::Children | OverridePart::Node => return Ok(()),
    };
    let (mut draft, top) = draft::around(graph, instance);
    let path = graph.tree.ancestry(slot).take_while(|&ancestor| ancestor != instance);
    let stub = draft::add_path(&mut draft, graph, path.collect(), top);
    let registry = Registry::given_or_linked(&loading.options.registry)?;
    let rules = LoadRules::new(&loading.options, Some(&registry));
    let mut loader = Loader::of_draft(draft, rules, &graph.ledger);
    let template = &loaded_at(graph, instance)?.1.template;
    Expander::new(&mut loader, top, template).one_component(claim.index, stub, name, edits);
    transaction.warnings.extend(loader.findings.finish(&loader.graph, None)?);
    transaction.push(Step::SetComponent(slot, name.into(), Content::take(&mut loader.graph, stub)));
    Ok(())
}

/// `node` with one key as `base` has it. The keys of a pose go together, so `edits` has the others.
fn with_key_of(base: &Node, node: &Node, key: &str, edits: &MemberOverride) -> Node {
    let mut node = node.clone();
    if PoseKey::named(key).is_some() {
        node.set_pose(pose_keys::overridden(&base.pose(), &edits.keys));
    } else if OVERRIDABLE_KEYS.contains(&key) {
        write_node_key(&mut node, key, &read_node_key(base, key)).expect("a node's key reads back");
    } else {
        node.set_other_key(key, base.other_key(key).cloned());
    }
    node
}

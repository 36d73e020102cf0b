//! A node, or all of a scene but its nodes, as one JSON object.

use smol_str::SmolStr;

use super::Plan;
use crate::base::error::{Diagnostic, DiagnosticKind, Place, Result, Step};
use crate::base::id::{NodeId, Slot};
use crate::base::limits::Limits;
use crate::codec::component::{Payload, Payloads, split_key};
use crate::codec::json::{Json, Members};
use crate::codec::wire::{Fault, Problem};
use crate::format::prefab::BASES;
use crate::format::{LoadOptions, LoadRules};
use crate::graph::{Graph, Storage};
use crate::model::asset::ASSETS;
use crate::model::node::{Node, OVERRIDABLE_KEYS, read_node_key, write_node_key};
use crate::model::rig::{Clip, Entry, Skin};
use crate::model::save_version_in;

pub(crate) const COMPONENTS: &str = "components";
pub(crate) const GLOBALS: &str = "globals";
pub(crate) const META: &str = "meta";

const RIG_SECTIONS: [&str; 3] = [ASSETS, Skin::SECTION, Clip::SECTION];

/// Every key is there, also at its default, so that an edit always has an old value to show.
pub(crate) fn of_node(node: &Node) -> Json {
    let own = OVERRIDABLE_KEYS.iter().map(|&key| (key.into(), read_node_key(node, key)));
    let others = node.details().unknown_keys.iter().cloned();
    Json::Object(own.chain(others).chain([(COMPONENTS.into(), components(node))]).collect())
}

/// Only the keys that a file would have.
pub(crate) fn of_node_as_saved(node: &Node) -> Json {
    let (mut record, blank) = (of_node(node), of_node(&Node::blank()));
    if let Json::Object(members) = &mut record {
        members.retain(|(key, value)| blank.get(key) != Some(value));
    }
    record
}

/// `globals` and the sections of rigs are there even when empty.
pub(crate) fn of_scene(graph: &Graph) -> Json {
    let meta = graph.ledger.sections.meta.as_ref();
    let meta = graph.ledger.sections.stamped_meta(meta, 1).unwrap_or_else(|_| meta.cloned());
    let mut members = Members::from_iter(meta.map(|meta| (META.into(), meta)));
    members.push((GLOBALS.into(), components(graph.tree.node(Slot::SCENE))));
    let mut rigs = graph.rig_sections();
    for name in RIG_SECTIONS {
        let section = rigs.extract_if(.., |(key, _)| key == name).next();
        members.push(section.unwrap_or((name.into(), Json::Object(Vec::new()))));
    }
    members.extend(graph.ledger.sections.others.iter().cloned());
    Json::Object(members)
}

fn components(node: &Node) -> Json {
    let member = |(name, payload): (&str, &Payload)| (payload.key(name), payload.json.clone());
    Json::Object(node.payloads().map(member).collect())
}

/// Records come from patches too, so nothing in them is taken on trust.
pub(crate) fn to_node(id: NodeId, record: Json, limits: &Limits) -> Result<Node, Problem> {
    let mut node = Node::new(id, "");
    for (key, value) in members(record)? {
        let here = |problem: Problem| problem.within(&[Place::Key(&key)]);
        match key.as_str() {
            COMPONENTS => {
                let payloads = payloads(value, limits).map_err(here)?;
                node.edit_details(|details| details.payloads = payloads);
            }
            own if OVERRIDABLE_KEYS.contains(&own) => {
                write_node_key(&mut node, own, &value).map_err(here)?
            }
            taken if Node::KEYS.contains(&taken) => return Err(here(not_a_value())),
            _ => {
                let value = within_limit(value, limits).map_err(here)?;
                node.details_mut().unknown_keys.push((key, value));
            }
        }
    }
    node.take_in_carried_digits()?;
    Ok(node)
}

/// A graph with no nodes. `keeps_invalid` lets skins and clips through that do not load.
pub(crate) fn to_scene(record: Json, keeps_invalid: bool, limits: Limits) -> Result<Graph> {
    let (rigs, rest): (Members, Members) = members(record)
        .map_err(in_section)?
        .into_iter()
        .partition(|(key, _)| RIG_SECTIONS.contains(&key.as_str()));
    let options = LoadOptions::new().limits(limits).keep_invalid(keeps_invalid);
    let mut graph = Graph::of_rig_sections(rigs, LoadRules::new(&options, None))?;
    for (key, value) in rest {
        let here = |problem: Problem| in_section(problem.within(&[Place::Key(&key)]));
        match key.as_str() {
            GLOBALS => {
                let globals = payloads(value, &limits).map_err(here)?;
                graph.tree.node_mut(Slot::SCENE).edit_details(|details| details.payloads = globals);
            }
            META => graph.ledger.sections.meta = Some(within_limit(value, &limits).map_err(here)?),
            "format" | "version" | "nodes" | BASES => return Err(here(not_a_value()).into()),
            _ => {
                let value = within_limit(value, &limits).map_err(here)?;
                graph.ledger.sections.others.push((key, value));
            }
        }
    }
    graph.order_sections();
    graph.ledger.sections.save_version =
        Some(save_version_in(graph.ledger.sections.meta.as_ref()).unwrap_or(1));
    Ok(graph)
}

/// Whether a graph was loaded with skins or clips that are only being kept.
pub(crate) fn keeps_invalid(graph: &Graph) -> bool {
    let rigs = &graph.ledger.sections.rigs;
    !(rigs.skins.invalid.is_empty() && rigs.clips.invalid.is_empty())
}

fn in_section(problem: Problem) -> Diagnostic {
    Graph::default().diagnostic(None, None, problem)
}

fn payloads(components: Json, limits: &Limits) -> Result<Payloads, Problem> {
    let mut payloads = Payloads::new();
    for (key, json) in members(components)? {
        let here = |problem: Problem| problem.within(&[Place::Key(&key)]);
        let refuse = |message| Err(here(Problem::new(DiagnosticKind::Structure, message)));
        let (name, version) = split_key(&key);
        let json = within_limit(json, limits).map_err(here)?;
        if name.is_empty() {
            return refuse("a component's name cannot be empty");
        }
        if payloads.insert(name.into(), Payload { version, json }).is_some() {
            return refuse("this component is there already, at another version");
        }
    }
    Ok(payloads)
}

fn members(json: Json) -> Result<Members, Problem> {
    match json {
        Json::Object(members) => Ok(members),
        other => Err(Problem::mismatch("an object", &other)),
    }
}

fn within_limit(json: Json, limits: &Limits) -> Result<Json, Problem> {
    match json.nesting() <= limits.nesting {
        true => Ok(json),
        false => Err(Fault::too_deep(limits.nesting).into()),
    }
}

fn not_a_value() -> Problem {
    Problem::new(DiagnosticKind::InvalidValue, "this key cannot be set as a value")
}

/// The component that a path into a record leads into, if any, and the rest of the path.
pub(crate) fn split_path(is_node: bool, path: &[Step]) -> (Option<&str>, &[Step]) {
    match path {
        [Step::Key(holder), Step::Key(key), rest @ ..]
            if holder == if is_node { COMPONENTS } else { GLOBALS } =>
        {
            (Some(key), rest)
        }
        _ => (None, path),
    }
}

/// A problem at `path` in the record of `node`, or with `None` in that of the scene.
pub(crate) fn diagnostic(
    graph: &Graph,
    node: Option<NodeId>,
    path: &[Step],
    problem: Problem,
) -> Diagnostic {
    let (component, rest) = split_path(node.is_some(), path);
    let places: Vec<_> = rest.iter().map(Step::place).collect();
    let slot = node.and_then(|id| graph.tree.slot(id));
    graph.diagnostic(slot, component.map(|key| split_key(key).0), problem.within(&places))
}

/// Points every reference in an untyped graph for which `redirect` gives a spelled id at that id.
pub(crate) fn redirect_references(
    graph: &mut Graph,
    redirect: &dyn Fn(&str) -> Option<SmolStr>,
) -> Result<()> {
    let mut sections = of_scene(graph);
    sections.redirect_references(redirect);
    let scene = to_scene(sections, keeps_invalid(graph), graph.ledger.limits)?;
    Plan { scene: Some(scene), ..Plan::default() }.carry_out(graph);
    for slot in Vec::from_iter(graph.tree.slots_with_details().filter_map(Slot::as_node)) {
        graph.tree.node_mut(slot).json_mut().for_each(|json| json.redirect_references(redirect));
    }
    Ok(())
}

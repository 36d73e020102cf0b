//! Finding the part of a member's component that a path names, and taking its override back.

use super::OverridePart;
use crate::base::error::{Error, Result, Step, ValuePath, quote};
use crate::base::id::{NodeId, Slot};
use crate::codec::component::Payload;
use crate::codec::fields::parse_path;
use crate::codec::json::Json;
use crate::codec::parts::Grain;
use crate::graph::{Graph, Storage};
use crate::ledger::Claim;
use crate::model::link::{ComponentKey, ComponentOverride, Fields, MemberOverride, Reach};

/// A member that is there, if the node is one.
type Member = Option<(Slot, Claim)>;

/// `field` as a save spells it, as far as it leads into the component's `payload`.
pub(crate) fn current_path(
    graph: &Graph<impl Storage>,
    (slot, name): (Slot, &str),
    payload: &Payload,
    field: &str,
) -> Result<ValuePath> {
    let mut path = parse_path(field)?;
    let grain = Grain::of_payload(graph.live(slot, name).map(|live| live.info), payload.version);
    let mut here = Some((grain, &payload.json));
    for step in &mut path {
        let Some((grain, json)) = here.map(|(grain, json)| grain.inside(json)) else { break };
        grain.current(json, step).into_iter().for_each(|current| *step = current);
        here = json.part(step).map(|part| (grain.child(json, step.place()), part));
    }
    Ok(ValuePath(path))
}

pub(super) fn no_such_field(
    graph: &Graph<impl Storage>,
    slot: Slot,
    name: &str,
    field: &str,
) -> Error {
    graph.refuse(slot, &format!("has no field {} in {}", quote(field), quote(name)))
}

/// The prefab's payload of a member's component.
fn in_prefab(graph: &Graph<impl Storage>, claim: Claim, name: &str) -> Option<Payload> {
    Some(graph.ledger.member(claim).base(name)?.payload_in(&graph.ledger.scope(claim.instance)))
}

/// Refuses a component or a field that neither the member, nor its prefab, nor its `edits` have.
pub(super) fn check_exists(
    graph: &Graph<impl Storage>,
    instance: Slot,
    (node, member): (NodeId, Member),
    part: &OverridePart,
    edits: Option<&MemberOverride>,
) -> Result<()> {
    let (name, field) = match part {
        OverridePart::Component(name) => (name, None),
        OverridePart::Field { component, field } => (component, Some(field)),
        _ => return Ok(()),
    };
    let changes = edits.into_iter().flat_map(|edits| &edits.components);
    let changes = Vec::from_iter(changes.filter(|(key, _)| key.name() == name));
    let path = parse_path(field.map_or("", String::as_str))?;
    let is_named = |(_, change): &(_, &ComponentOverride)| match change {
        ComponentOverride::Set { fields, .. } => fields.paths().any(|it| it.starts_with(&path)),
        _ => path.is_empty(),
    };
    if changes.iter().any(is_named) {
        return Ok(());
    }
    let Some((slot, claim)) = member else {
        let node = graph.ledger.labels.spell(node);
        let reason = format!("has no member {} with a component {}", quote(&node), quote(name));
        return Err(graph.refuse(instance, &reason));
    };
    let payloads = [graph.payload(slot, name)?, in_prefab(graph, claim, name)];
    if payloads == [None, None] {
        return Err(graph.refuse(slot, &format!("has no component {}", quote(name))));
    }
    let Some(field) = field else { return Ok(()) };
    for payload in payloads.iter().flatten() {
        if payload.json.field(&current_path(graph, (slot, name), payload, field)?).is_some() {
            return Ok(());
        }
    }
    Err(no_such_field(graph, slot, name, field))
}

/// Takes a part of a component out of a member's `edits`. If that lies within a wider override, the rest
/// of that one stays.
pub(super) fn forget_field(
    graph: &Graph<impl Storage>,
    member: Member,
    edits: &mut MemberOverride,
    name: &str,
    field: &str,
) -> Result<()> {
    let mut path = ValuePath(parse_path(field)?);
    let mut versions = None;
    if let Some((slot, claim)) = member
        && let Some(live) = graph.payload(slot, name)?
    {
        path = current_path(graph, (slot, name), &live, field)?;
        let grain = Grain::of_payload(graph.live(slot, name).map(|it| it.info), live.version);
        let base = in_prefab(graph, claim, name).filter(|base| base.version == live.version);
        versions = base.map(|base| (slot, base, live, grain));
    }
    let mut wider = None;
    edits.components.retain(|key, change| {
        let fields = match change {
            _ if key.name() != name => return true,
            ComponentOverride::Set { fields, .. } => fields,
            ComponentOverride::Value(_) => {
                wider = Some((key.clone(), vec![ValuePath::default()]));
                return true;
            }
            _ => return true,
        };
        fields.retain(|other, _| !other.starts_with(&path));
        if fields.cover([&path[..]].into_iter()) {
            wider = Some((key.clone(), fields.iter().map(|(path, _)| path.clone()).collect()));
        }
        !fields.is_empty()
    });
    let Some((key, pins)) = wider else { return Ok(()) };
    let (slot, change) = match (versions, member) {
        (Some((slot, base, live, grain)), _) if key == ComponentKey::new(name, live.version) => {
            (slot, narrowed(&base.json, live.json, grain, &pins, &path))
        }
        (_, Some((slot, _))) => (slot, None),
        (_, None) => return Ok(()),
    };
    let change = change.ok_or_else(|| {
        let (field, name) = (quote(field), quote(name));
        let reason = format!("overrides what holds {field} in {name} as one value; revert that");
        graph.refuse(slot, &reason)
    })?;
    edits.components.remove(&key);
    edits.components.extend(change.map(|change| (key, change)));
    Ok(())
}

/// The override that has all that `pins` have of `live`, but for `path`. `None` if there can be none.
fn narrowed(
    base: &Json,
    mut live: Json,
    grain: Grain,
    pins: &[ValuePath],
    path: &ValuePath,
) -> Option<Option<ComponentOverride>> {
    let (last, way) = path.split_last()?;
    let mut kept = Vec::from_iter(pins.iter().filter(|pin| !path.starts_with(pin)).cloned());
    for depth in
        pins.iter().filter(|pin| path.starts_with(pin)).map(|pin| pin.len()).min()?..path.len()
    {
        let holder = ValuePath(path[..depth].to_vec());
        let siblings: Vec<Step> = match live.field(&holder)?.unwrapped() {
            Json::Object(members) => members.iter().map(|it| Step::Key(it.0.clone())).collect(),
            list => (0..list.as_array()?.len()).map(Step::Index).collect(),
        };
        kept.extend(
            siblings.into_iter().filter(|it| *it != path[depth]).map(|it| holder.joined(it)),
        );
    }
    let holder =
        way.iter().try_fold(&mut live, |json, step| json.unwrapped_mut().part_mut(step))?;
    match (base.field(path), holder.unwrapped_mut()) {
        (Some(value), _) => Fields::from_iter([(path.clone(), value.clone())]).apply(&mut live),
        (None, Json::Object(members)) => members.retain(|(key, _)| last.as_key() != Some(key)),
        (None, _) => return None,
    }
    let fields = Fields::between([base, &live], kept.iter().map(|it| &it[..]), grain, Reach::Grain);
    let follows_prefab = !fields.cover([&path[..]].into_iter());
    follows_prefab.then(|| ComponentOverride::of(fields, || Some(base.clone())))
}

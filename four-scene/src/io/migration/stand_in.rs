//! The nodes that stand in for an overridden member while a migration runs.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::prefabs::Original;
use crate::base::error::{Step, ValuePath};
use crate::base::id::NodeId;
use crate::codec::component::{NameUse, Payload, TypeTable};
use crate::codec::json::{ByKey, Json};
use crate::model::link::{ComponentKey, ComponentOverride, Fields, MemberOverride, pose_keys};
use crate::model::node::{Node, node_key_differs, write_node_key, write_node_keys};

/// Whether a migration may be shown values that no file has. It might panic at one, and where that
/// cannot be caught it would end the program.
const MAY_MAKE_UP: bool = cfg!(panic = "unwind");

/// A payload of each component that a document has, by name. A removal holds none of its own.
pub(super) type Specimens = HashMap<SmolStr, Payload>;

/// How a stand-in is made. Each is tried on the overrides that those before it have not migrated.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Attempt {
    /// From the prefab of an eager link, if that is old enough, or else from the override alone.
    Plain,
    /// From a lazy link's prefab too, or with the other components that a newer prefab has.
    Thorough,
    /// As the member itself, in a copy of its prefab. That takes a run for each instance.
    InPrefab,
    /// Without the removals for which the member has no payload. If the prefab is not at hand, what is
    /// made of a `value` override and of the components beside it is overridden whole.
    Bare,
}

pub(super) struct StandIn {
    /// Without the override.
    pub base: Node,
    pub edited: Node,
    /// As `edited`, but different in what is overridden and yet equals the base. That shows where a
    /// migration takes a pin.
    pub contrast: Option<Node>,
    /// Whether it has all that the member had.
    pub is_whole: bool,
    /// The components that are from a newer prefab. They only count if the migration leaves them alone.
    pub borrowed: Vec<SmolStr>,
    /// The components whose `base` is no more than their overridden fields.
    pub baseless: HashSet<SmolStr>,
    /// The pinned fields that `contrast` has as they are, each after its component.
    pub plain_pins: Vec<(SmolStr, ValuePath)>,
    /// The overrides that it was made from. The member's others stay as they are.
    pub used: Vec<ComponentKey>,
}

impl StandIn {
    pub fn new(
        id: NodeId,
        edits: &MemberOverride,
        original: Option<&Original>,
        attempt: Attempt,
        (types, specimens): (&TypeTable, &Specimens),
    ) -> Self {
        let is_whole = original.is_some_and(|it| it.is_contemporary);
        let newer = original.filter(|_| !is_whole).map(|it| &it.node);
        let mut base = match original {
            Some(original) if attempt == Attempt::InPrefab => original.node.clone(),
            Some(original) if is_whole => Node { id, ..original.node.clone() },
            _ => Node::new(id, newer.map_or("", |it| &it.name)),
        };
        if let Some((_, Json::Bool(is_visible))) = edits.keys.iter().find(|it| it.0 == "visible")
            && !is_whole
        {
            base.details_mut().is_hidden = *is_visible;
        }
        let (mut used, mut baseless) = (Vec::new(), HashSet::default());
        for (key, change) in in_effect(edits) {
            let name = key.name();
            let own = take_under_any_name(&mut base, name, types);
            let payload = match change {
                ComponentOverride::Set { fields, base } => {
                    let fits = |it: &Payload| {
                        let own = ByKey::of(it.json.unmarked());
                        let has = |path: &[Step]| match path {
                            [Step::Key(key)] => own.has(key),
                            _ => base.is_some() || it.json.field(path).is_some(),
                        };
                        it.version == key.version
                            && it.json.version() == base.as_ref().map_or(1, Json::version)
                            && fields.paths().all(has)
                            && base.as_ref().is_none_or(|base| fields.hold_in(base, &it.json))
                    };
                    own.filter(fits).or_else(|| {
                        baseless.extend(base.is_none().then(|| name.into()));
                        let json = base.clone().unwrap_or_else(|| fields.skeleton());
                        Some(Payload { version: key.version, json })
                    })
                }
                ComponentOverride::Removed if own.is_none() => {
                    let empty = Payload { version: 1, json: Json::Object(Vec::new()) };
                    let found = specimens.get(name).or_else(|| newer?.details().payloads.get(name));
                    match found.cloned().or(MAY_MAKE_UP.then_some(empty)) {
                        Some(specimen) if attempt != Attempt::Bare => Some(specimen),
                        _ => continue,
                    }
                }
                _ => own,
            };
            payload.map(|payload| base.details_mut().payloads.insert(name.into(), payload));
            used.push(key.clone());
        }
        // What a removed component has become is among these, and would hide the removal.
        let has_removals = edits.components.values().any(|it| *it == ComponentOverride::Removed);
        let lender = newer.filter(|_| attempt == Attempt::Thorough && !has_removals && MAY_MAKE_UP);
        let named = HashSet::from_iter(used.iter().map(ComponentKey::name));
        let mut borrowed = Vec::new();
        for (name, payload) in lender.iter().flat_map(|it| it.payloads()) {
            if !named.contains(name) {
                base.details_mut().payloads.insert(name.into(), payload.clone());
                borrowed.push(name.into());
            }
        }
        let mut edited = base.clone();
        apply(edits, &mut edited);
        let is_value = |change: &_| matches!(change, &ComponentOverride::Value(_));
        if attempt == Attempt::Bare && !is_whole && edits.components.values().any(is_value) {
            edited.payloads().for_each(|(name, _)| _ = base.remove_payload(name));
        }
        let (contrast, plain_pins) = (None, Vec::new());
        Self { base, edited, contrast, is_whole, borrowed, baseless, plain_pins, used }
            .with_contrast(edits)
    }

    fn with_contrast(mut self, edits: &MemberOverride) -> Self {
        let mut contrast = self.edited.clone();
        for (key, value) in &edits.keys {
            if !node_key_differs(&self.base, &self.edited, key)
                && let Some(other) = varied(value)
            {
                _ = write_node_key(&mut contrast, key, &other);
            }
        }
        for (key, change) in in_effect(edits) {
            let Some(base) = self.base.details().payloads.get(key.name()) else { continue };
            match change {
                ComponentOverride::Value(_) => _ = contrast.remove_payload(key.name()),
                ComponentOverride::Set { fields, .. } => {
                    let (top_level, mut others) = (ByKey::of(base.json.unmarked()), Vec::new());
                    let in_base = |path: &ValuePath| match &path[..] {
                        [Step::Key(key)] => top_level.get(key),
                        _ => base.json.field(path),
                    };
                    for (field, value) in fields.iter().filter(|it| in_base(it.0) == Some(it.1)) {
                        match varied(value) {
                            Some(other) => others.push((field.clone(), other)),
                            None => self.plain_pins.push((key.name().into(), field.clone())),
                        }
                    }
                    set_fields(&mut contrast, key, &others.into_iter().collect());
                }
                _ => {}
            }
        }
        self.contrast = Some(contrast).filter(|it| !it.says_the_same(&self.edited));
        self
    }
}

/// The overrides that a load would apply: of several for one component, the newest.
fn in_effect(edits: &MemberOverride) -> impl Iterator<Item = (&ComponentKey, &ComponentOverride)> {
    let known = edits.components.iter().filter(|it| !matches!(it.1, ComponentOverride::Unknown(_)));
    let mut newest = Vec::from_iter(known);
    newest.sort_by_key(|(key, _)| (key.name(), std::cmp::Reverse(key.version)));
    newest.dedup_by_key(|(key, _)| key.name());
    newest.into_iter()
}

/// Applies an override to an untyped node, as far as it goes. The load reports the rest.
pub(super) fn apply(edits: &MemberOverride, node: &mut Node) {
    let pose = node.details().matrix.is_some().then(|| node.pose());
    write_node_keys(node, &edits.keys);
    pose.inspect(|pose| node.set_pose(pose_keys::overridden(pose, &edits.keys)));
    for (key, change) in in_effect(edits) {
        match change {
            ComponentOverride::Set { fields, .. } => set_fields(node, key, fields),
            ComponentOverride::Value(json) => {
                let payload = Payload { version: key.version, json: json.clone() };
                node.details_mut().payloads.insert(key.name().into(), payload);
            }
            _ => _ = node.remove_payload(key.name()),
        }
    }
}

fn set_fields(node: &mut Node, key: &ComponentKey, fields: &Fields) {
    if let Some(Payload { version, json }) = node.details_mut().payloads.get_mut(key.name())
        && *version == key.version
    {
        fields.apply(json);
    }
}

/// A prefab and an override may know one component by different aliases.
fn take_under_any_name(node: &mut Node, name: &str, types: &TypeTable) -> Option<Payload> {
    let payloads = &mut node.details_mut().payloads;
    payloads.remove(name).or_else(|| match types.get(name)? {
        NameUse::Type(info) => info.names().find_map(|name| payloads.remove(name)),
        NameUse::Retired => None,
    })
}

/// A value of the same form with other numbers and flags, if it has any. Strings stay, since most
/// name a variant or a node.
fn varied(value: &Json) -> Option<Json> {
    fn vary(json: &mut Json) {
        match json {
            Json::Bool(flag) => *flag = !*flag,
            Json::Number(digits) => {
                *digits = if digits.parse() == Ok(1.0) { "2" } else { "1" }.into()
            }
            Json::Array(items) => items.iter_mut().for_each(vary),
            Json::Object(members) => members.iter_mut().for_each(|(_, it)| vary(it)),
            Json::Null | Json::String(_) => {}
        }
    }
    let mut other = value.clone();
    vary(&mut other);
    (MAY_MAKE_UP && other != *value).then_some(other)
}

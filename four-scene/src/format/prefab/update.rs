//! Bringing overrides up to the versions and the names that their types have today.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashSet;
use smol_str::SmolStr;

use crate::base::error::{DiagnosticKind, Place, Step, ValuePath, quote};
use crate::base::id::Labels;
use crate::codec::component::{ComponentInfo, NameUse, TypeTable};
use crate::codec::json::{ByKey, Json, Scanner};
use crate::codec::parts::Grain;
use crate::codec::wire::{Body, ConformRules, Named, Problem, Shape, conform, pack_in_order};
use crate::format::LoadRules;
use crate::model::link::{ComponentKey, ComponentOverride, Fields, Link, MemberOverride, Reach};
use crate::model::node::INSTANCE;

/// Updates a placeholder's overrides by their types alone, since its prefab has not been read. Two
/// files' overrides of one placeholder can be combined and told apart only under the same names.
pub(crate) struct Updater<'t> {
    types: Option<&'t TypeTable>,
    max_nesting: usize,
}

impl<'t> Updater<'t> {
    pub fn of(rules: LoadRules<'t>) -> Self {
        Self { types: rules.types, max_nesting: rules.limits.nesting }
    }

    /// Returns the warnings. What cannot be updated stays, to be reported when the link is loaded.
    pub fn link(&self, link: &mut Link) -> Vec<Problem> {
        let mut warnings = Vec::new();
        for (member, edits) in &mut link.overrides {
            let place = [INSTANCE, "overrides", member].map(Place::Key);
            let lost_pins = self.components(edits);
            warnings.extend(lost_pins.iter().map(|field| lost_pin(field).within(&place)));
        }
        warnings
    }

    /// As [`Self::link`], for one that is JSON. If that is malformed, it stays as it is.
    pub fn updated(&self, json: &Json) -> (Json, Vec<Problem>) {
        let Ok(mut link) = Link::parse(json) else { return (json.clone(), Vec::new()) };
        let warnings = self.link(&mut link);
        (link.into_json(), warnings)
    }

    /// Returns the pins that are lost.
    pub(super) fn components(&self, edits: &mut MemberOverride) -> Vec<SmolStr> {
        let (changes, claim) =
            (&mut edits.components, |key: &ComponentKey| self.types?.get(key.name()));
        changes.retain(|key, change| {
            !matches!(claim(key), Some(NameUse::Retired)) || change.save_version().is_some()
        });
        let (mut settled, mut lost_pins) = (Vec::new(), Vec::new());
        for (key, change) in by_precedence(changes.clone(), self.types) {
            let Some(NameUse::Type(info)) = claim(&key) else { continue };
            let current = match change {
                ComponentOverride::Removed => ComponentKey::new(info.name(), 1),
                _ => ComponentKey::new(info.name(), info.version()),
            };
            if !settled.contains(&info.name())
                && (current == key || !changes.contains_key(&current))
                && let Ok(updated) = self.change(info, key.version, change, &mut lost_pins)
            {
                settled.push(info.name());
                changes.remove(&key);
                changes.extend(updated.map(|change| (current, change)));
            }
        }
        lost_pins
    }

    fn change(
        &self,
        info: &'static ComponentInfo,
        version: u32,
        change: ComponentOverride,
        all_lost_pins: &mut Vec<SmolStr>,
    ) -> Result<Option<ComponentOverride>, ()> {
        match change {
            ComponentOverride::Removed => Ok(Some(change)),
            ComponentOverride::Value(json) if version <= info.version() => {
                let migrated = migrated(info, version, &json, self.max_nesting).map_err(drop)?;
                Ok(Some(ComponentOverride::Value(migrated)))
            }
            ComponentOverride::Set { fields, base } => {
                let versions = [Versions::of(version, base.as_ref()), Versions::current(info)];
                match update(Some(info), versions, &fields, base.as_ref(), self.max_nesting)
                    .map_err(drop)?
                {
                    Updated::Whole(value) => Ok(value.map(ComponentOverride::Value)),
                    Updated::Fields { fields, base, lost_pins } => {
                        all_lost_pins.extend(lost_pins);
                        Ok(ComponentOverride::of(fields, || base))
                    }
                }
            }
            ComponentOverride::Value(_) | ComponentOverride::Unknown(_) => Err(()),
        }
    }
}

/// Overrides in the order in which they are tried. Of several for one component, the one under its
/// current name comes first, and then the newest. The others are only being kept.
pub(super) fn by_precedence(
    components: BTreeMap<ComponentKey, ComponentOverride>,
    types: Option<&TypeTable>,
) -> Vec<(ComponentKey, ComponentOverride)> {
    let mut ranked = Vec::from_iter(components.into_iter().rev());
    ranked
        .sort_by_key(|(key, _)| (types.map(|it| it.precedence(key.name())), Reverse(key.version)));
    ranked
}

pub(crate) fn lost_pin(field: &str) -> Problem {
    let message = format!(
        "{} was pinned at the prefab's value, and is not pinned after migration",
        quote(field)
    );
    Problem::new(DiagnosticKind::NotKept, message)
}

/// Whether a payload has, at every depth, just the names that its type writes.
pub(super) fn is_spelled_as_today(
    info: &ComponentInfo,
    payload: &Json,
    max_nesting: usize,
) -> bool {
    let (text, labels) = (payload.to_compact(), &mut Labels::default());
    pack_in_order(
        info.layout(),
        &mut Scanner::new(&text),
        labels,
        max_nesting,
        &mut Vec::new(),
        None,
    )
}

pub(super) enum Updated {
    Fields {
        fields: Fields,
        base: Option<Json>,
        /// Fields that were pinned at their base's value, so that a migration shows no trace of them.
        lost_pins: Vec<SmolStr>,
    },
    /// The payload no longer has fields, and the override makes a difference to it or does not.
    Whole(Option<Json>),
}

/// The saved fields of a component whose payload is always the same object.
pub(crate) fn struct_fields(
    info: &ComponentInfo,
) -> Option<(&'static Named, &'static [crate::codec::wire::Field])> {
    match info.shape().innermost() {
        Shape::Struct(named, Body::Fields(fields)) => Some((named, fields)),
        _ => None,
    }
}

/// What the fields of an override depend on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Versions {
    component: u32,
    /// That of the value which the component wraps, and whose fields they then are.
    content: u32,
}

impl Versions {
    pub fn of(component: u32, payload: Option<&Json>) -> Self {
        Self { component, content: payload.map_or(1, Json::version) }
    }

    fn current(info: &ComponentInfo) -> Self {
        Self { component: info.version(), content: info.shape().version() }
    }
}

impl std::fmt::Display for Versions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.content {
            1 => write!(f, "{}", self.component),
            content => write!(f, "{} with its content at {content}", self.component),
        }
    }
}

/// A payload with the component and every value in it at this build's versions.
fn migrated(
    info: &ComponentInfo,
    version: u32,
    payload: &Json,
    max_nesting: usize,
) -> Result<Json, Problem> {
    let json = info.migrate(version, payload, max_nesting)?.json;
    if !info.layout().has_marks() {
        return Ok(json);
    }
    let rules = ConformRules::new(max_nesting);
    let conformed = conform(info.shape(), &json, rules, &mut Labels::default());
    let json = conformed.upgraded.unwrap_or(json);
    // Deeper values say what version they are at, and are reported when they are decoded.
    match conformed.errors.into_iter().next().filter(|_| json.version() != info.shape().version()) {
        Some(problem) => Err(problem),
        None => Ok(json),
    }
}

/// Takes `fields` and `old_base` from their version to ours. The error says why the override cannot apply.
pub(super) fn update(
    info: Option<&ComponentInfo>,
    [theirs, ours]: [Versions; 2],
    fields: &Fields,
    old_base: Option<&Json>,
    max_nesting: usize,
) -> Result<Updated, String> {
    let rename = |mut json: Json| {
        if let Json::Object(members) = json.unmarked_mut() {
            let given = HashSet::from_iter(members.iter().map(|(key, _)| key.clone()));
            members.retain_mut(|(key, _)| {
                current_name(info, key, &given).map(|it| *key = it).is_some()
            });
        }
        json
    };
    let renamed = current_names(info, fields);
    if theirs == ours {
        let base = old_base.cloned().map(rename);
        let with_marks = info.filter(|it| it.layout().has_marks()).zip(base.as_ref());
        let upgraded = with_marks.and_then(|(info, base)| {
            let upgraded =
                |payload: &Json| migrated(info, info.version(), payload, max_nesting).ok();
            let edited = renamed.applied_to(base);
            let [without, with] = [upgraded(base)?, upgraded(&edited)?];
            (without != *base || with != edited)
                .then(|| read_off(info, &renamed, base, without, &with))
        });
        return Ok(upgraded.unwrap_or(Updated::Fields {
            fields: renamed,
            base,
            lost_pins: Vec::new(),
        }));
    }
    let is_older = theirs.component <= ours.component;
    let Some(info) = info.filter(|info| is_older && Versions::current(info) == ours) else {
        return Err(format!(
            "it is at version {theirs} and the prefab at {ours}, and this build cannot migrate it"
        ));
    };
    let Some(old_base) =
        old_base.filter(|it| fields.is_deep() || it.unmarked().as_object().is_some())
    else {
        return Err(format!(
            "it is at version {theirs}, and lacks the `base` that a migration needs"
        ));
    };
    let migrated = |payload: &Json| {
        migrated(info, theirs.component, payload, max_nesting).map(rename).map_err(|it| it.message)
    };
    let (without, with) = (migrated(old_base)?, migrated(&fields.applied_to(old_base))?);
    match (without.unmarked(), with.unmarked(), struct_fields(info)) {
        (Json::Object(before), Json::Object(after), Some(_)) => {
            let after = ByKey::new(after);
            if let Some((gone, _)) = before.iter().find(|(key, _)| !after.has(key)) {
                let gone = quote(gone);
                return Err(format!("after migration it would have to remove the field {gone}"));
            }
        }
        (.., None) if fields.is_deep() => {}
        _ => return Ok(Updated::Whole((with != without).then_some(with))),
    }
    Ok(read_off(info, &renamed, &rename(old_base.clone()), without, &with))
}

/// The override that `fields` have become, now that `old_base` is migrated `without` and `with` them.
fn read_off(
    info: &ComponentInfo,
    fields: &Fields,
    old_base: &Json,
    without: Json,
    with: &Json,
) -> Updated {
    let is_lost = |(path, value): &(&ValuePath, &Json)| {
        with.field(path).is_none() && old_base.field(path) == Some(value)
    };
    let lost_pins = fields.iter().filter(is_lost).map(|(path, _)| path.spelled().into()).collect();
    // A field that was overridden whole stays so under any new name.
    let reach = match struct_fields(info) {
        Some(_) if fields.is_deep() => Reach::BelowFields,
        Some(_) => Reach::TopLevel,
        None => Reach::Grain,
    };
    let pins = fields.paths().filter(|path| with.field(path).is_some());
    let grain = Grain::of_payload(Some(info), info.version());
    let fields = Fields::between([&without, with], pins, grain, reach);
    Updated::Fields { fields, base: Some(without), lost_pins }
}

/// `fields`, with the first key of each path by its [current name](current_name).
fn current_names(info: Option<&ComponentInfo>, fields: &Fields) -> Fields {
    let given = fields.iter().filter_map(|(path, _)| path.key_at(0).map(SmolStr::new)).collect();
    let renamed = |(path, value): (&ValuePath, &Json)| {
        let mut path = path.clone();
        if let Some(Step::Key(key)) = path.0.first_mut() {
            *key = current_name(info, key, &given)?;
        }
        Some((path, value.clone()))
    };
    fields.iter().filter_map(renamed).collect()
}

/// The name of a top-level field that is among the `given` ones. `None` if the type discards it.
fn current_name(
    info: Option<&ComponentInfo>,
    key: &SmolStr,
    given: &HashSet<SmolStr>,
) -> Option<SmolStr> {
    let Some((named, fields)) = info.and_then(struct_fields) else { return Some(key.clone()) };
    match fields.iter().find(|field| field.answers_to(key)) {
        // A name that another outranks is left for decoding to report.
        Some(field) if field.names().find(|&name| given.contains(name)) == Some(key) => {
            Some(field.name.into())
        }
        None if named.discard.drops(key) => None,
        _ => Some(key.clone()),
    }
}

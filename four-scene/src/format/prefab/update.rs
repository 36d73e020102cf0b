//! Bringing overrides up to the versions and the names that their types have today.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use smol_str::SmolStr;

use crate::base::error::{DiagnosticKind, Place, quote};
use crate::base::id::Labels;
use crate::codec::component::{ComponentInfo, NameUse, TypeTable, migrate};
use crate::codec::json::{ByKey, Json, Members, Scanner, set_members};
use crate::codec::wire::{Body, Named, Problem, Shape, pack_in_order};
use crate::format::LoadRules;
use crate::model::link::{ComponentKey, ComponentOverride, Link, MemberOverride};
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
                let migrated = migrate(info, version, &json, self.max_nesting).map_err(drop)?;
                Ok(Some(ComponentOverride::Value(migrated.json)))
            }
            ComponentOverride::Set { fields, base } => {
                let versions = [version, info.version()];
                match update(Some(info), versions, &fields, base.as_ref(), self.max_nesting)
                    .map_err(drop)?
                {
                    Updated::Whole(value) => Ok(value.map(ComponentOverride::Value)),
                    Updated::Fields { fields, base, lost_pins } => {
                        all_lost_pins.extend(lost_pins);
                        Ok((!fields.is_empty()).then_some(ComponentOverride::Set { fields, base }))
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
    pack_in_order(info.layout(), &mut Scanner::new(&text), labels, max_nesting, &mut Vec::new())
}

pub(super) enum Updated {
    Fields {
        fields: Members,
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
    let mut shape = info.shape();
    loop {
        match shape {
            Shape::Struct(named, Body::Fields(fields)) => return Some((named, fields)),
            Shape::Struct(_, Body::Newtype(field)) => shape = field.shape.get(),
            _ => return None,
        }
    }
}

/// Takes `fields` and `old_base` from their version to ours. The error says why the override cannot apply.
pub(super) fn update(
    info: Option<&ComponentInfo>,
    [theirs, ours]: [u32; 2],
    fields: &Members,
    old_base: Option<&Json>,
    max_nesting: usize,
) -> Result<Updated, String> {
    let rename = |json: &Json| match json {
        Json::Object(members) => Json::Object(current_names(info, members)),
        other => other.clone(),
    };
    if theirs == ours {
        let fields = current_names(info, fields);
        return Ok(Updated::Fields { fields, base: old_base.map(rename), lost_pins: Vec::new() });
    }
    let Some(info) = info.filter(|info| theirs < ours && info.version() == ours) else {
        return Err(format!(
            "it is at version {theirs} and the prefab at {ours}, and this build cannot migrate it"
        ));
    };
    let Some(old_base @ Json::Object(old_members)) = old_base else {
        return Err(format!(
            "it is at version {theirs}, and lacks the `base` that a migration needs"
        ));
    };
    let mut overridden = old_members.clone();
    set_members(&mut overridden, fields.clone());
    let migrated = |payload: &Json| {
        migrate(info, theirs, payload, max_nesting)
            .map(|migrated| rename(&migrated.json))
            .map_err(|problem| problem.message)
    };
    let (without, with) = (migrated(old_base)?, migrated(&Json::Object(overridden))?);
    let (Json::Object(before), Json::Object(after), Some(_)) =
        (&without, &with, struct_fields(info))
    else {
        return Ok(Updated::Whole((with != without).then_some(with)));
    };
    let (in_before, in_after) = (ByKey::new(before), ByKey::new(after));
    if let Some((gone, _)) = before.iter().find(|(key, _)| !in_after.has(key)) {
        return Err(format!("after migration it would have to remove the field {}", quote(gone)));
    }
    let (pins, in_old) = (current_names(Some(info), fields), ByKey::new(old_members));
    let pins = ByKey::new(&pins);
    let is_set = |key: &str, value: &Json| in_before.get(key) != Some(value) || pins.has(key);
    let untraceable = fields.iter().filter(|(key, value)| in_old.get(key) == Some(value));
    let lost_pins =
        current_names(Some(info), &untraceable.cloned().collect()).into_iter().map(|(key, _)| key);
    Ok(Updated::Fields {
        fields: after.iter().filter(|(key, value)| is_set(key, value)).cloned().collect(),
        lost_pins: lost_pins.filter(|key| !in_after.has(key)).collect(),
        base: Some(without),
    })
}

/// Replaces aliases, and drops the fields that the type discards.
fn current_names(info: Option<&ComponentInfo>, members: &Members) -> Members {
    let Some((named, fields)) = info.and_then(struct_fields) else { return members.clone() };
    let given = ByKey::new(members);
    let renamed = members.iter().filter_map(|(key, value)| {
        match fields.iter().find(|field| field.answers_to(key)) {
            // A name that another outranks is left for decoding to report.
            Some(field) if field.names().find(|name| given.has(name)) == Some(key) => {
                Some((field.name.into(), value.clone()))
            }
            None if named.discard.drops(key) => None,
            _ => Some((key.clone(), value.clone())),
        }
    });
    renamed.collect()
}

//! Bringing an override of some fields up to the version and the names that its base has today.

use smol_str::SmolStr;

use super::link::set_member;
use crate::component::{ComponentInfo, migrate};
use crate::error::quote;
use crate::host::Base;
use crate::json::{Json, Members};
use crate::wire::{Body, Named, Shape};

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
pub(super) fn struct_fields(
    info: &ComponentInfo,
) -> Option<(&'static Named, &'static [crate::wire::Field])> {
    let mut shape = info.shape();
    loop {
        match shape {
            Shape::Struct(named, Body::Fields(fields)) => return Some((named, fields)),
            Shape::Struct(_, Body::Newtype(field)) => shape = (field.shape)(),
            _ => return None,
        }
    }
}

/// `fields` and `old_base` are at `version`. The error says why the override cannot apply.
pub(super) fn update(
    base: &Base,
    version: u32,
    fields: &Members,
    old_base: Option<&Json>,
    max_nesting: usize,
) -> Result<Updated, String> {
    let rename = |json: &Json| match json {
        Json::Object(members) => Json::Object(current_names(base.info, members)),
        other => other.clone(),
    };
    let (theirs, ours) = (version, base.payload.version);
    if theirs == ours {
        if base.payload.json.as_object().is_none() {
            return Err("the prefab's component has no fields to set".to_owned());
        }
        let fields = current_names(base.info, fields);
        return Ok(Updated::Fields { fields, base: old_base.map(rename), lost_pins: Vec::new() });
    }
    let Some(info) = base.info.filter(|info| theirs < ours && info.version() == ours) else {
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
    fields.iter().for_each(|(key, value)| set_member(&mut overridden, key, value.clone()));
    let migrated = |payload: &Json| {
        migrate(info, version, payload, max_nesting)
            .map(|json| rename(&json))
            .map_err(|problem| problem.message)
    };
    let (without, with) = (migrated(old_base)?, migrated(&Json::Object(overridden))?);
    let (Json::Object(before), Json::Object(after), Some(_)) =
        (&without, &with, struct_fields(info))
    else {
        return Ok(Updated::Whole((with != without).then_some(with)));
    };
    if let Some((gone, _)) = before.iter().find(|(key, _)| with.get(key).is_none()) {
        return Err(format!("after migration it would have to remove the field {}", quote(gone)));
    }
    let pins = current_names(base.info, fields);
    let is_set = |key: &str, value: &Json| {
        without.get(key) != Some(value) || pins.iter().any(|(pin, _)| pin == key)
    };
    let untraceable = fields.iter().filter(|field| old_members.contains(field));
    let lost_pins =
        current_names(base.info, &untraceable.cloned().collect()).into_iter().map(|(key, _)| key);
    Ok(Updated::Fields {
        fields: after.iter().filter(|(key, value)| is_set(key, value)).cloned().collect(),
        lost_pins: lost_pins.filter(|key| with.get(key).is_none()).collect(),
        base: Some(without),
    })
}

/// Replaces aliases, and drops the fields that the type discards.
fn current_names(info: Option<&ComponentInfo>, members: &Members) -> Members {
    let Some((named, fields)) = info.and_then(struct_fields) else { return members.clone() };
    let renamed = members.iter().filter_map(|(key, value)| {
        match fields.iter().find(|field| field.answers_to(key)) {
            // Beside its current name, a former one is left for decoding to refuse.
            Some(field) if members.iter().all(|(other, _)| other != field.name) => {
                Some((field.name.into(), value.clone()))
            }
            None if named.discard.drops(key) => None,
            _ => Some((key.clone(), value.clone())),
        }
    });
    renamed.collect()
}

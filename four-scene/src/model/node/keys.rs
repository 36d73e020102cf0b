//! A node's own keys, one at a time and as JSON, which is how an override has them.

use super::{CARRIED_DIGITS, Node, Pose, PoseKey};
use crate::base::error::DiagnosticKind;
use crate::base::id::Labels;
use crate::codec::json::{Json, Members, set_members};
use crate::codec::value::{SceneValue, decode_json};
use crate::codec::wire::{Context, Problem};

pub(crate) const OVERRIDABLE_KEYS: [&str; 7] =
    ["name", "position", "rotation", "scale", "pivot", "matrix", "visible"];

/// For one of [`OVERRIDABLE_KEYS`].
pub(crate) fn differs(a: &Node, b: &Node, key: &str) -> bool {
    match PoseKey::named(key) {
        Some(key) => !a.pose().agrees_on(key, &b.pose()),
        None if key == "name" => a.name != b.name,
        None => a.details().is_hidden != b.details().is_hidden,
    }
}

/// For one of [`OVERRIDABLE_KEYS`].
pub(crate) fn read(node: &Node, key: &str) -> Json {
    match PoseKey::named(key) {
        Some(key) => node.pose().to_json(key),
        None if key == "name" => Json::String(node.name.clone()),
        None => Json::Bool(!node.details().is_hidden),
    }
}

/// Sets one key as a file would, and no other.
pub(crate) fn write(node: &mut Node, key: &str, value: &Json) -> Result<(), Problem> {
    if let Some(key) = PoseKey::named(key) {
        let mut pose = node.pose();
        return write_pose(&mut pose, key, value).map(|()| node.set_pose(pose));
    }
    match key {
        "name" => node.name = decode::<String>(value)?.into(),
        "visible" => decode(value)
            .map(|is_visible: bool| node.edit_details(|details| details.is_hidden = !is_visible))?,
        "id" | "parent" => {
            let message = "this key cannot be overridden; to move a member, list it in its new parent's `children`";
            return Err(Problem::new(DiagnosticKind::InvalidValue, message).about_key());
        }
        CARRIED_DIGITS => {
            node.set_other_key(key, Some(value.clone()));
            node.take_in_carried_digits()?;
        }
        _ => node.set_other_key(key, Some(value.clone())),
    }
    Ok(())
}

/// Sets the keys of an override, and returns what is wrong with each that cannot be set.
pub(crate) fn write_all<'k>(node: &mut Node, keys: &'k Members) -> Vec<(&'k str, Problem)> {
    let has_meaning = |key: &str| {
        OVERRIDABLE_KEYS.contains(&key) || ["id", "parent", CARRIED_DIGITS].contains(&key)
    };
    let (mut problems, mut unknown) = (Vec::new(), Members::new());
    for (key, value) in keys {
        match has_meaning(key) {
            true => problems.extend(write(node, key, value).err().map(|it| (key.as_str(), it))),
            false => unknown.push((key.clone(), value.clone())),
        }
    }
    if !unknown.is_empty() {
        set_members(&mut node.details_mut().unknown_keys, unknown);
    }
    problems
}

pub(crate) fn write_pose(pose: &mut Pose, key: PoseKey, value: &Json) -> Result<(), Problem> {
    match key {
        PoseKey::Position => pose.transform.position = decode(value)?,
        PoseKey::Rotation => pose.transform.rotation = decode(value)?,
        PoseKey::Scale => pose.transform.scale = decode(value)?,
        PoseKey::Pivot => pose.pivot = decode(value)?,
        PoseKey::Matrix => pose.matrix = decode(value)?,
    }
    pose.keep_digits(key, value);
    Ok(())
}

fn decode<T: SceneValue>(value: &Json) -> Result<T, Problem> {
    let decoded = decode_json(value, &mut Labels::default(), &Context::new(), 1);
    decoded.map(|(value, _)| value).map_err(|mut errors| errors.swap_remove(0))
}

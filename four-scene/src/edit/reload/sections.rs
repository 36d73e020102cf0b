//! The file's changes to what lies beside its nodes and globals.

use std::collections::BTreeMap;

use super::three_way::{by_member, merged};
use crate::codec::json::Json;
use crate::diff::Level;
use crate::format::STATE;
use crate::model::Sections;
use crate::model::rig::{Clip, Entry, Rigs, Skin};

pub(crate) fn apply(live: &mut Sections, old: &Sections, new: &Sections) {
    if old.meta != new.meta {
        live.meta = merged(Level::payload(), [old, live, new].map(|it| it.meta.as_ref()));
    }
    if old.others != new.others {
        live.others = by_member(
            Level::Scene,
            &Json::Null,
            [old, live, new].map(|it| Some(it.others.as_slice())),
        );
    }
    // A snapshot's state is of the moment that it was taken, and the scene has its own.
    live.others.retain(|(key, _)| key != STATE);
    if old.save_version != new.save_version {
        live.save_version = new.save_version;
    }
    live.comments.follow(&old.comments, &new.comments);
    apply_to_table::<Skin>(&mut live.rigs, &old.rigs, &new.rigs);
    apply_to_table::<Clip>(&mut live.rigs, &old.rigs, &new.rigs);
    apply_to_assets(&mut live.rigs, &old.rigs, &new.rigs);
}

pub(super) fn apply_to_assets(live: &mut Rigs, old: &Rigs, new: &Rigs) {
    let (old, new) = (&old.assets().own, &new.assets().own);
    if old != new {
        let live = live.assets_mut();
        live.displaced.retain(|key| old.get(key) == new.get(key));
        live.superseded.extend(old.keys().filter(|&key| old.get(key) != new.get(key)).cloned());
        apply_to_entries(&mut live.own, old, new);
    }
}

fn apply_to_table<T: Entry>(live: &mut Rigs, old: &Rigs, new: &Rigs) {
    let (old, new) = (T::table(old), T::table(new));
    if old.has_own() || new.has_own() {
        let live = T::table_mut(live);
        apply_to_entries(&mut live.own, &old.own, &new.own);
        apply_to_entries(&mut live.invalid, &old.invalid, &new.invalid);
        live.labels.extend(new.labels.clone());
    }
}

/// An entry that the game has removed stays removed, as a node does.
fn apply_to_entries<K: Ord + Clone, V: PartialEq + Clone>(
    live: &mut BTreeMap<K, V>,
    old: &BTreeMap<K, V>,
    new: &BTreeMap<K, V>,
) {
    live.retain(|key, _| new.contains_key(key) || !old.contains_key(key));
    for (key, entry) in new {
        if old.get(key).is_none_or(|former| former != entry && live.contains_key(key)) {
            live.insert(key.clone(), entry.clone());
        }
    }
}

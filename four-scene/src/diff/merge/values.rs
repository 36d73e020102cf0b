//! Merging the three versions of one record.

use foldhash::HashSet;
use smol_str::SmolStr;

use super::links::merge_children;
use super::mixing::{
    Member, SET, is_omitted_when_empty, mixes, override_beside_revert, sets_nothing,
};
use super::order;
use super::references::{Stakes, Target, targets};
use super::sides::{Conflict, Sides};
use crate::base::id::NodeId;
use crate::codec::json::{Json, Members, set_member};
use crate::diff::edits::brief;
use crate::diff::level::Level;
use crate::diff::sameness::{is_same, is_same_or_absent};

const MATRIX: &str = "matrix";
const POSE: [&str; 4] = ["position", "rotation", "scale", "pivot"];

pub(super) struct Values<'v, 'j> {
    stakes: &'v Stakes<'v>,
    node: Option<NodeId>,
    /// Both sides added the node. Nothing shows who is right where they differ, or that it is one
    /// node at all: its id may be a label, or come from its name.
    is_added_twice: bool,
    path: Vec<SmolStr>,
    pub conflicts: Vec<Conflict>,
    /// The targets that the other side deleted, and that the result refers to on the favoured one's word.
    pub needed: Vec<Target<'j>>,
}

impl<'v, 'j> Values<'v, 'j> {
    pub fn new(stakes: &'v Stakes<'v>, node: Option<NodeId>, is_added_twice: bool) -> Self {
        Self {
            stakes,
            node,
            is_added_twice,
            path: Vec::new(),
            conflicts: Vec::new(),
            needed: Vec::new(),
        }
    }

    pub fn record(&mut self, records: Sides<&'j Json>) -> Json {
        let level = if self.node.is_some() { Level::Node } else { Level::Scene };
        Json::Object(self.members(level, records.map(Some)))
    }

    fn conflict(&mut self, message: String) {
        self.conflicts.push(Conflict { node: self.node, path: self.path.clone(), message });
    }

    fn members(&mut self, level: Level, objects: Sides<Option<&'j Json>>) -> Members {
        let keeps_pose = matches!(level, Level::Node | Level::Override)
            && !self.is_added_twice
            && self.poses_collide(objects);
        let objects = objects.map(|object| object.and_then(Json::as_object).unwrap_or_default());
        let names = objects
            .map(|members| Vec::from_iter(members.iter().map(|(key, _)| level.identity(key))));
        let by_name = objects.map(|members| {
            let entries = members.iter().map(|(key, value)| (level.identity(key), (key, value)));
            foldhash::HashMap::from_iter(entries)
        });
        let only_in_other = names.other.iter().filter(|name| !by_name.favoured.contains_key(*name));
        let mut merged = foldhash::HashMap::default();
        for &name in names.favoured.iter().chain(only_in_other) {
            let mut versions = by_name.as_ref().map(|members| members.get(name).copied());
            if keeps_pose && (name == MATRIX || POSE.contains(&name)) {
                versions.other = versions.base;
            }
            self.path.push(name.into());
            merged.extend(self.member(level.member(name), versions).map(|member| (name, member)));
            self.path.pop();
        }
        let is_sorted = names.favoured.is_sorted() && names.other.is_sorted();
        let names = names.map(|names| {
            Vec::from_iter(names.into_iter().filter(|name| merged.contains_key(name)))
        });
        let order = order::merge(names.as_ref().map(Vec::as_slice));
        if order.is_contested {
            self.conflict("both sides changed the order of its keys".to_owned());
        }
        let mut names = order.items;
        // A save sorts a map, so that is what it stays.
        if is_sorted {
            names.sort_unstable();
        }
        names.into_iter().filter_map(|name| merged.remove(name)).collect()
    }

    /// A matrix poses a node in place of its other keys, so a new one would void an edit of those.
    fn poses_collide(&mut self, nodes: Sides<Option<&Json>>) -> bool {
        let key = |key: &str| nodes.map(|node| node.and_then(|node| node.get(key)));
        let has_matrix =
            key(MATRIX).map(|matrix| matrix.is_some_and(|matrix| *matrix != Json::Null));
        if has_matrix.base && !has_matrix.favoured && !has_matrix.other {
            // Each key then holds a part of the matrix, whether or not that side edited it.
            let differs = |name| !is_same_or_absent(key(name).favoured, key(name).other);
            let collides = POSE.into_iter().any(differs);
            if collides {
                self.path.push(MATRIX.into());
                self.conflict("both sides put another transform in its place".to_owned());
                self.path.pop();
            }
            return collides;
        }
        if has_matrix.base || has_matrix.favoured == has_matrix.other {
            return false;
        }
        let poser = if has_matrix.favoured { nodes.side } else { nodes.side.opposite() };
        let is_voided = |name: &&str| {
            let Sides { base, favoured, other, .. } = key(name);
            let edited = if has_matrix.favoured { other } else { favoured };
            !is_same_or_absent(edited, base) && !is_same_or_absent(favoured, other)
        };
        let Some(voided) = POSE.into_iter().find(is_voided) else { return false };
        self.path.push(voided.into());
        self.conflict(format!(
            "{} changed it, and {poser} set a matrix in its place",
            poser.opposite()
        ));
        self.path.pop();
        true
    }

    /// The version to take, unless both sides changed it and differ.
    fn uncontested(
        &self,
        versions: Sides<Member<'j>>,
        same: fn(&Json, &Json) -> bool,
    ) -> Option<Member<'j>> {
        let Sides { base, favoured, other, .. } = versions;
        let same = |a: Member<'_>, b: Member<'_>| {
            a.zip(b).map_or(a == b, |(a, b)| a.0 == b.0 && same(a.1, b.1))
        };
        match () {
            () if favoured == other => Some(favoured),
            // Either spelling will do, as long as it does not depend on the side.
            () if same(favoured, other) => [favoured, other]
                .into_iter()
                .max_by_key(|member| member.map(|(_, value)| value.to_compact())),
            () if self.is_added_twice => None,
            () if same(base, favoured) => Some(other),
            () if same(base, other) => Some(favoured),
            () => None,
        }
    }

    /// `edited` with only the fields that survive the other side's revert of the whole override.
    fn partly_reverted(&mut self, edited: &Json, overrides: Sides<Option<&'j Json>>) -> Json {
        self.path.push(SET.into());
        let fields = self.members(Level::Fields, overrides.map(|json| json?.get(SET)));
        self.path.pop();
        let mut members = edited.as_object().unwrap_or_default().to_vec();
        set_member(&mut members, SET, Json::Object(fields));
        Json::Object(members)
    }

    fn member(&mut self, level: Level, versions: Sides<Member<'j>>) -> Option<(SmolStr, Json)> {
        let owned = |member: Member<'_>| member.map(|(key, value)| (key.clone(), value.clone()));
        let plain = self.uncontested(versions, Json::eq);
        if let Some(plain) = plain
            && !plain.is_some_and(|(_, value)| self.stakes.are_in(level, value))
        {
            return owned(plain);
        }
        let key = versions.favoured.or(versions.other).map(|(key, _)| key.clone());
        let values = versions.map(|member| member.map(|(_, value)| value));
        let is_contested_override = level == Level::OverriddenComponent && plain.is_none();
        let kept = |mixed: Json| {
            let is_empty = mixed.as_object().is_some_and(<[_]>::is_empty);
            let is_omitted = (is_empty && is_omitted_when_empty(level))
                || (is_contested_override && sets_nothing(&mixed));
            (!is_omitted).then_some(mixed)
        };
        if is_contested_override && let Some(edited) = override_beside_revert(versions) {
            return key.zip(kept(self.partly_reverted(edited, values)));
        }
        if mixes(level, versions) {
            return key.zip(kept(Json::Object(self.members(level, values))));
        }
        let mixed = || match level {
            Level::Children => merge_children(values).map(|list| key.zip(list)),
            _ => None,
        };
        let plain = plain.or_else(|| self.uncontested(versions, is_same));
        let mut merged = plain.map(owned).or_else(mixed).unwrap_or_else(|| {
            self.conflict(changed_two_ways(versions));
            owned(versions.favoured)
        });
        if self.loses_a_target(level, merged.as_ref().map(|(_, value)| value), values) {
            merged = owned(versions.favoured);
        }
        self.note_needed(level, merged.as_ref().map(|(_, value)| value), values);
        merged
    }

    /// A reference that dangles on the favoured side already is not the merge's doing.
    fn loses_a_target(
        &mut self,
        level: Level,
        merged: Option<&Json>,
        values: Sides<Option<&'j Json>>,
    ) -> bool {
        let is_lost = |target: Target<'_>| self.stakes.is_lost(target);
        let lost = newly_dangling(level, merged, [values.other, values.favoured], is_lost);
        for &target in &lost {
            let Sides { side, favoured, other, .. } = self.stakes.present;
            self.conflict(other.explain_loss(side.opposite(), target, favoured));
        }
        !lost.is_empty()
    }

    fn note_needed(
        &mut self,
        level: Level,
        merged: Option<&Json>,
        values: Sides<Option<&'j Json>>,
    ) {
        let is_deleted = |target: Target<'_>| self.stakes.is_deleted_by_other(target);
        for target in newly_dangling(level, merged, [values.favoured, values.other], is_deleted) {
            let Sides { side, favoured, other, .. } = self.stakes.present;
            self.conflict(favoured.explain_loss(side, target, other));
            self.needed.push(target);
        }
    }
}

/// The targets that are `gone`, which `merged` has from the referrer and the deleter does not have.
fn newly_dangling<'j>(
    level: Level,
    merged: Option<&Json>,
    [referrer, deleter]: [Option<&'j Json>; 2],
    gone: impl Fn(Target<'_>) -> bool,
) -> Vec<Target<'j>> {
    let [merged, known] = [merged, deleter].map(|value| {
        HashSet::from_iter(value.into_iter().flat_map(|value| targets(level, value, &gone)))
    });
    let is_new = |target| merged.contains(&target) && !known.contains(&target);
    referrer.map(|value| targets(level, value, is_new)).unwrap_or_default()
}

fn changed_two_ways(versions: Sides<Member<'_>>) -> String {
    let is_versioned = versions.favoured.zip(versions.other).is_some_and(|(a, b)| a.0 != b.0);
    let [ours, theirs] = versions.ours_and_theirs().map(|member| match member {
        Some((key, value)) if is_versioned => format!("has {key} as {}", brief(Some(value))),
        Some((_, value)) => format!("has {}", brief(Some(value))),
        None if versions.base.is_none() => "lacks it".to_owned(),
        None => "removed it".to_owned(),
    });
    format!("ours {ours}, and theirs {theirs}")
}

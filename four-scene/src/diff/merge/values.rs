//! Merging the three versions of one record.

use foldhash::HashSet;
use smol_str::SmolStr;

use super::links::merge_children;
use super::mixing::{Member, override_beside_revert, parts};
use super::references::{Stakes, Target, targets};
use super::sides::{Conflict, Sides};
use super::validation::Validator;
use crate::base::error::{Step, ValuePath};
use crate::base::id::NodeId;
use crate::codec::json::{Json, Members, marks};
use crate::codec::parts::{Parts, is_same, is_same_or_absent};
use crate::diff::edits::brief;
use crate::diff::level::{Level, sets_fields};
use crate::diff::{Item, items, order};
use crate::model::link::{BASE, SET, SET_AT};

const MATRIX: &str = "matrix";
const POSE: [&str; 4] = ["position", "rotation", "scale", "pivot"];

/// Stands for the key that an item does not have.
static NO_KEY: SmolStr = SmolStr::new_static("");

pub(super) struct Values<'v, 't, 'j> {
    pub stakes: &'v Stakes<'v>,
    pub validator: &'v mut Validator<'t>,
    pub node: Option<NodeId>,
    /// Both sides added the node. Nothing shows who is right where they differ, or that it is one
    /// node at all: its id may be a label, or come from its name.
    pub is_added_twice: bool,
    /// The moves that both sides have made within this instance may not form a tree together.
    pub has_whole_link: bool,
    /// What the node referred to while it was a member. Those references are not new.
    pub former_targets: Vec<Target<'v>>,
    pub path: ValuePath,
    pub conflicts: Vec<Conflict>,
    /// The targets that the other side deleted, and that the result refers to on the favoured one's word.
    pub needed: Vec<Target<'j>>,
}

impl<'j> Values<'_, '_, 'j> {
    pub fn record(&mut self, records: Sides<&'j Json>) -> Json {
        let level = if self.node.is_some() { Level::Node } else { Level::Scene };
        Json::Object(self.members(level, records.map(Some)))
    }

    fn conflict(&mut self, message: String) {
        self.conflicts.push(Conflict { node: self.node, path: self.path.clone(), message });
    }

    fn at<T>(&mut self, step: Step, merge: impl FnOnce(&mut Self) -> T) -> T {
        // Messages name a field as `set_field_json` does.
        let has_step = step.as_key().is_none_or(|key| marks::version_in(key).is_none());
        self.path.0.extend(has_step.then_some(step));
        let merged = merge(self);
        self.path.0.truncate(self.path.len() - usize::from(has_step));
        merged
    }

    fn members(&mut self, level: Level, objects: Sides<Option<&'j Json>>) -> Members {
        let keeps_pose = matches!(level, Level::Node | Level::Override)
            && !self.is_added_twice
            && self.poses_collide(objects);
        let Some(holder) = objects.favoured.or(objects.other) else { return Members::new() };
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
            if matches!(level, Level::OverriddenComponent(_)) && name == BASE {
                // The paths of both sides hold in either.
                let either = || either_spelling([versions.favoured, versions.other]);
                let base = self.uncontested(versions, Json::eq).flatten().or_else(either);
                merged.extend(owned(base).map(|member| (name, member)));
                continue;
            }
            let key = versions.favoured.or(versions.other).map_or(name, |(key, _)| key);
            let inner = level.member(holder, key, Some(self.validator.types));
            let member = self.at(Step::key(name), |this| {
                let member = this.member(inner, versions);
                this.validated(level, member, versions)
            });
            merged.extend(member.map(|member| (name, member)));
        }
        let rank = |name: &&'j str| (name.parse::<i128>().ok(), *name);
        let is_sorted = [&names.favoured, &names.other].map(|it| it.is_sorted());
        let is_in_rank = [&names.favoured, &names.other].map(|it| it.is_sorted_by_key(rank));
        let names = names.map(|names| {
            Vec::from_iter(names.into_iter().filter(|name| merged.contains_key(name)))
        });
        let order = order::merge(names.as_ref().map(Vec::as_slice).into_array());
        if order.is_contested {
            self.conflict("both sides changed the order of its keys".to_owned());
        }
        let mut names = order.items;
        // A save sorts a map, so that is what it stays.
        if is_in_rank == [true; 2] && matches!(level, Level::Value(_)) {
            names.sort_by_cached_key(rank);
        } else if is_sorted == [true; 2] {
            names.sort_unstable();
        }
        names.into_iter().filter_map(|name| merged.remove(name)).collect()
    }

    /// A member of an object at `level`, unless it is a component whose type refuses the mix.
    fn validated(
        &mut self,
        level: Level,
        merged: Option<(SmolStr, Json)>,
        versions: Sides<Member<'j>>,
    ) -> Option<(SmolStr, Json)> {
        let refusal = match level {
            Level::Components => Validator::refusal,
            Level::OverriddenComponents => Validator::refusal_of_override,
            _ => return merged,
        };
        let (key, json) = merged.as_ref()?;
        let sides = [versions.favoured, versions.other];
        let is_mixed = !sides.contains(&Some((key, json)));
        let reason = is_mixed.then(|| refusal(self.validator, key, json)).flatten();
        // One that a side has broken by itself is not the merge's doing.
        let mut is_sound =
            |(key, json): (&SmolStr, _)| refusal(self.validator, key, json).is_none();
        let Some(reason) = reason.filter(|_| sides.into_iter().flatten().all(&mut is_sound)) else {
            return merged;
        };
        self.conflict(format!("the edits of both sides are not valid together: {reason}"));
        owned(versions.favoured)
    }

    fn items(&mut self, level: Level, parts: Parts, lists: Sides<Option<&'j Json>>) -> Vec<Json> {
        let (side, holder) = (lists.side, lists.favoured.unwrap_or(&Json::Null));
        let lists = lists.map(|list| list.and_then(Json::as_array).unwrap_or_default());
        let mut merged = Vec::with_capacity(lists.favoured.len());
        for item in items(parts, lists.into_array()) {
            match item {
                Item::One(index, [base, favoured, other]) => {
                    let versions =
                        Sides { side, base, favoured, other }.map(|it| Some((&NO_KEY, it?)));
                    let item = self.at(Step::Index(index), |it| {
                        it.member(level.item(holder, index), versions)
                    });
                    merged.extend(item.map(|(_, item)| item));
                }
                Item::Disputed(index, [favoured, other]) => {
                    let runs = Sides { side, base: favoured, favoured, other }.ours_and_theirs();
                    let [ours, theirs] = runs.map(|run| match run {
                        [] => "nothing".to_owned(),
                        [only] => brief(Some(only)),
                        [first, ..] => format!("{} items, from {}", run.len(), brief(Some(first))),
                    });
                    let message = format!("here ours has {ours}, and theirs has {theirs}");
                    self.at(Step::Index(index), |this| {
                        this.conflict(message);
                        for item in favoured {
                            let values =
                                Sides { side, base: None, favoured: Some(item), other: None };
                            this.note_needed(Level::Unit, Some(item), values);
                        }
                    });
                    merged.extend_from_slice(favoured);
                }
            }
        }
        merged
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
                let message = "both sides put another transform in its place".to_owned();
                self.at(Step::key(MATRIX), |this| this.conflict(message));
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
        let message =
            format!("{} changed it, and {poser} set a matrix in its place", poser.opposite());
        self.at(Step::key(voided), |this| this.conflict(message));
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
            () if same(favoured, other) => Some(either_spelling([favoured, other])),
            () if self.is_added_twice => None,
            () if same(base, favoured) => Some(other),
            () if same(base, other) => Some(favoured),
            () => None,
        }
    }

    /// `edited` with only the fields that survive the other side's revert of the whole override.
    fn partly_reverted(
        &mut self,
        level: Level,
        edited: &Json,
        overrides: Sides<Option<&'j Json>>,
    ) -> Json {
        let mut members = edited.as_object().unwrap_or_default().to_vec();
        for (key, value) in members.iter_mut().filter(|(key, _)| key == SET || key == SET_AT) {
            let (level, fields) =
                (level.member(edited, key, None), overrides.map(|it| it?.get(key)));
            *value = Json::Object(self.at(Step::key(key), |this| this.members(level, fields)));
        }
        members.retain(|(key, value)| key == BASE || value.as_object() != Some(&[]));
        Json::Object(members)
    }

    fn member(&mut self, level: Level, versions: Sides<Member<'j>>) -> Option<(SmolStr, Json)> {
        let plain = self.uncontested(versions, Json::eq);
        if let Some(plain) = plain
            && !plain.is_some_and(|(_, value)| self.stakes.are_in(level, value))
        {
            return owned(plain);
        }
        let key = versions.favoured.or(versions.other).map(|(key, _)| key.clone());
        let values = versions.map(|member| member.map(|(_, value)| value));
        let is_override = matches!(level, Level::OverriddenComponent(_));
        let kept = |mixed: Json| {
            let is_empty = mixed.as_object().is_some_and(<[_]>::is_empty);
            let sets_nothing =
                is_override && values.base.is_some_and(sets_fields) && !sets_fields(&mixed);
            (!(sets_nothing || is_empty && level.is_omitted_when_empty())).then_some(mixed)
        };
        if is_override
            && plain.is_none()
            && let Some(edited) = override_beside_revert(level, versions)
        {
            return key.zip(kept(self.partly_reverted(level, edited, values)));
        }
        match parts(level, versions) {
            Parts::Whole => {}
            _ if self.has_whole_link && matches!(level, Level::Link) => {}
            Parts::Members => return key.zip(kept(Json::Object(self.members(level, values)))),
            // A side that has left the list alone has nothing to add to it.
            _ if plain.is_some() => {}
            parts => return key.zip(Some(Json::Array(self.items(level, parts, values)))),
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
        if let (Level::Children, Some((_, Json::Array(children)))) = (level, &mut merged) {
            // A node is also listed just for its order, which is no reason to keep it.
            children.retain(|it| !it.as_node_reference().is_some_and(|it| self.stakes.is_gone(it)));
            let is_empty = children.is_empty();
            merged.take_if(|_| is_empty);
        }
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
        let is_lost = |target: Target<'_>| {
            self.stakes.is_lost(target) && !self.former_targets.contains(&target)
        };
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
        let is_deleted = |target: Target<'_>| {
            self.stakes.is_deleted_by_other(target) && !self.former_targets.contains(&target)
        };
        for target in newly_dangling(level, merged, [values.favoured, values.other], is_deleted) {
            let Sides { side, favoured, other, .. } = self.stakes.present;
            self.conflict(favoured.explain_loss(side, target, other));
            self.needed.push(target);
        }
    }
}

fn owned(member: Member<'_>) -> Option<(SmolStr, Json)> {
    member.map(|(key, value)| (key.clone(), value.clone()))
}

/// Either will do, as long as it does not depend on the side.
fn either_spelling(members: [Member<'_>; 2]) -> Member<'_> {
    members.into_iter().flatten().max_by_key(|(_, value)| value.to_compact())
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

//! Values that have versions of their own.

use std::mem::take;

use foldhash::HashMap;

use super::Conformer;
use crate::codec::json::number::Integer;
use crate::codec::json::{Json, Members, marks, reserved};
use crate::codec::wire::{KeptData, Problem, Shape, Versioned, migrate};

/// The version that a value without a mark is at.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unmarked {
    /// As in a file.
    First,
    /// As in an edit, which is written for this build.
    Current,
}

/// What one pass wants in place of the outdated values that it has met.
#[derive(Default)]
pub(super) struct Upgrades {
    /// By the address of each such value. Following a path to each would take quadratic time in a map.
    replacements: HashMap<*const Json, Json>,
    pub warnings: Vec<Problem>,
}

impl Upgrades {
    pub fn applied_to(&mut self, json: &Json) -> Option<Json> {
        (!self.replacements.is_empty()).then(|| self.copy(json))
    }

    fn copy(&mut self, json: &Json) -> Json {
        match (self.replacements.get_mut(&std::ptr::from_ref(json)), json) {
            (Some(replacement), _) => take(replacement),
            (None, Json::Array(items)) => {
                Json::Array(items.iter().map(|it| self.copy(it)).collect())
            }
            (None, Json::Object(members)) => {
                Json::Object(members.iter().map(|(key, it)| (key.clone(), self.copy(it))).collect())
            }
            (None, scalar) => scalar.clone(),
        }
    }
}

impl<'j> Conformer<'_, 'j> {
    pub(super) fn versioned(&mut self, versioned: &Versioned, value: &'j Json) -> Option<KeptData> {
        let ours = versioned.version;
        let theirs = match value.as_mark() {
            Some((theirs, content)) if theirs == ours => {
                let inner = self.value(versioned.content.get(), content)?;
                return KeptData::in_members(vec![(marks::key(ours), inner)]);
            }
            Some((theirs, _)) if theirs > ours => {
                return self.fail_as(Problem::newer(theirs, ours));
            }
            Some((theirs, _)) => theirs,
            None if self.rules.unmarked == Unmarked::Current => {
                return self.replace(value, Json::marked(ours, value.clone()));
            }
            None => 1,
        };
        let limit = self.rules.max_nesting;
        match migrate(Some(versioned.migrate), theirs..ours, value.unmarked(), limit) {
            Ok(migrated) => {
                self.upgrades.warnings.extend(migrated.warning.map(|it| it.within(&self.path)));
                let mut json = migrated.json;
                // What an older value holds is as old as a file's.
                if self.rules.unmarked == Unmarked::Current {
                    let rules = super::ConformRules { unmarked: Unmarked::First, ..self.rules };
                    let inner = super::conform(versioned.content.get(), &json, rules, self.labels);
                    json = inner.upgraded.unwrap_or(json);
                }
                self.replace(value, Json::marked(ours, json))
            }
            Err(problem) => self.fail_as(problem),
        }
    }

    /// A mark where this build has a type at version 1.
    pub(super) fn unexpected_mark(&mut self, value: &Json) -> Option<KeptData> {
        match value.version() {
            1 => self.replace(value, value.unmarked().clone()),
            theirs => self.fail_as(Problem::newer(theirs, 1)),
        }
    }

    /// A map from when its keys had no version, and so could be the keys of an object.
    pub(super) fn map_before_versions(
        &mut self,
        key: &'static Shape,
        map: &Json,
        members: &Members,
    ) -> Option<KeptData> {
        let is_text = matches!(key.innermost(), Shape::Str | Shape::Char);
        let pair = |(name, value): &(smol_str::SmolStr, Json)| {
            let name = reserved::unescape(name).unwrap_or(name);
            let key = match Integer::from_digits(name).filter(|_| !is_text) {
                Some(integer) => Json::Number(integer.to_text()),
                None => Json::String(name.into()),
            };
            Json::Array(vec![key, value.clone()])
        };
        self.replace(map, Json::Array(members.iter().map(pair).collect()))
    }

    fn replace(&mut self, outdated: &Json, replacement: Json) -> Option<KeptData> {
        self.upgrades.replacements.insert(std::ptr::from_ref(outdated), replacement);
        None
    }
}

//! A node's components, of which several may have one type, and how they differ from a prefab's.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::rc::Rc;

use smol_str::{SmolStr, format_smolstr};

use super::form::PROPERTIES;
use super::names::Ids;
use super::{NAMESPACE, present};
use crate::base::budget::{block_of, table_of};
use crate::base::id::Scope;
use crate::codec::json::{Json, set_member};
use crate::import::cost;
use crate::import::holder::Holder;
use crate::import::source::Value;
use crate::model::link::{ComponentKey, ComponentOverride, Fields};
use crate::model::node::Node;

/// A type of component, by our name for the first one that a node has.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Kind(SmolStr);

impl Kind {
    /// The component that holds a node's extras.
    pub const EXTRAS: Self = Self(SmolStr::new_static("fscene:node"));

    /// What would read as a number, a version or the extras is percent-encoded.
    pub fn of(their_name: &str) -> Self {
        let mut name = format!("{NAMESPACE}:");
        for (index, character) in their_name.char_indices() {
            match "%#@".contains(character) || (index, their_name) == (0, "node") {
                true => _ = write!(name, "%{:02X}", u32::from(character)),
                false => name.push(character),
            }
        }
        Self(name.into())
    }

    /// A node of ours has one component of each name, so those after the first are numbered.
    pub fn name(&self, index: usize) -> SmolStr {
        if index == 0 { self.0.clone() } else { format_smolstr!("{}#{}", self.0, index + 1) }
    }
}

/// Reads `{"type": …, "properties": …}`. `None` after an error.
pub(super) fn read<'s>(
    holder: &mut Holder<'_, 's>,
    ids: Ids<'_>,
    entry: Value<'s>,
) -> Option<(Kind, Json)> {
    let name = holder.object(entry).and_then(|entry| holder.type_name(entry))?;
    let properties = present(entry, "properties").and_then(|it| holder.object(it));
    let json =
        properties.map_or(Json::Object(Vec::new()), |it| PROPERTIES.convert(holder, ids, it));
    holder.keep_all_but(entry, &["type", "properties"]);
    Some((Kind::of(&name), json))
}

/// A component is shared with its base until it is edited.
type ByKind = BTreeMap<Kind, Vec<Rc<Json>>>;

#[derive(Clone)]
pub(super) struct Components {
    now: ByKind,
    /// As they were before this document's edits.
    base: ByKind,
    /// The kinds whose components no longer stand for those of the base.
    replaced: BTreeSet<Kind>,
    /// The fields that have been set, each in the first component of its kind.
    overridden: BTreeSet<(Kind, SmolStr)>,
}

impl Components {
    fn unedited(base: ByKind) -> Self {
        Self { now: base.clone(), base, replaced: BTreeSet::new(), overridden: BTreeSet::new() }
    }

    pub fn of(node: &Node) -> Self {
        let payloads = &node.details().payloads;
        let firsts = payloads.keys().filter(|name| !name.contains('#'));
        let with_all = |kind: Kind| {
            let all =
                (0..).map_while(|index| Some(payloads.get(&kind.name(index))?.json.clone().into()));
            (kind.clone(), all.collect())
        };
        Self::unedited(firsts.cloned().map(Kind).map(with_all).collect())
    }

    /// What an instance gets of these, which are a prefab's.
    pub fn within(mut self, scope: &Scope) -> Self {
        self.base.clear();
        for json in self.now.values_mut().flatten() {
            Rc::make_mut(json).redirect_references(&|member| Some(scope.spell(member)));
        }
        Self::unedited(self.now)
    }

    /// Puts `others` before those of their kinds. Their extras go on top of these.
    pub fn prepend(&mut self, others: Self) {
        for (kind, mut all) in others.now {
            if kind == Kind::EXTRAS {
                let extras = all.iter().filter_map(|json| json.as_object()).flatten();
                extras.for_each(|(key, value)| self.set_extra(key, value.clone()));
            } else {
                all.extend(self.now.remove(&kind).unwrap_or_default());
                self.replaced.insert(kind.clone());
                self.now.insert(kind, all);
            }
        }
    }

    pub fn append(&mut self, kind: Kind, json: Json) {
        self.now.entry(kind).or_default().push(json.into());
    }

    pub fn replace(&mut self, kind: Kind, only: Option<Json>) {
        self.replaced.insert(kind.clone());
        self.now.insert(kind, only.into_iter().map(Rc::new).collect());
    }

    pub fn set_extra(&mut self, key: &str, value: Json) {
        self.now.entry(Kind::EXTRAS).or_insert_with(|| vec![Json::Object(Vec::new()).into()]);
        _ = self.set(Kind::EXTRAS, key, &[], value);
    }

    /// Sets a field of the first component of a kind, or what `steps` lead to within that field.
    pub fn set(
        &mut self,
        kind: Kind,
        field: &str,
        steps: &[SmolStr],
        value: Json,
    ) -> Result<(), &'static str> {
        let first = self.now.get_mut(&kind).and_then(|all| all.first_mut());
        let Some(Json::Object(fields)) = first.map(Rc::make_mut) else {
            return Err("the node has no such component");
        };
        if steps.is_empty() {
            set_member(fields, field, value);
        } else {
            let start = fields.iter_mut().find(|(key, _)| key == field).map(|(_, json)| json);
            let end = start.and_then(|start| steps.iter().try_fold(start, step));
            *end.ok_or("the component has nothing at that path")? = value;
        }
        self.overridden.insert((kind, field.into()));
        Ok(())
    }

    /// What setting a field of this kind is about to copy.
    pub fn cost_of_setting(&self, kind: &Kind) -> u64 {
        let first = self.now.get(kind).and_then(|all| all.first());
        first.filter(|&json| Rc::strong_count(json) > 1).map_or(0, |json| cost::of_json(json))
    }

    /// What one copy of these takes.
    pub fn cost(&self) -> u64 {
        let each = self.now.values().flatten().map(|it| cost::of_json(it) + block_of::<Json>(2));
        2 * table_of::<(Kind, Vec<Json>)>(self.now.len()) + each.sum::<u64>()
    }

    /// The overrides that make these of the base, by name.
    pub fn changes(&self) -> BTreeMap<ComponentKey, ComponentOverride> {
        let mut changes = BTreeMap::new();
        for (kind, all) in &self.now {
            let bases = self.base.get(kind).map_or(&[][..], Vec::as_slice);
            for index in 0..all.len().max(bases.len()) {
                let change = match (all.get(index), bases.get(index)) {
                    (None, _) => Some(ComponentOverride::Removed),
                    (Some(json), Some(base)) if !self.replaced.contains(kind) => {
                        self.overridden_fields(kind, json, base).filter(|_| index == 0)
                    }
                    (Some(json), _) => Some(ComponentOverride::Value(Json::clone(json))),
                };
                changes
                    .extend(change.map(|change| (ComponentKey::parse(&kind.name(index)), change)));
            }
        }
        changes
    }

    fn overridden_fields(
        &self,
        kind: &Kind,
        json: &Json,
        base: &Json,
    ) -> Option<ComponentOverride> {
        let mut fields = json.as_object()?.to_vec();
        fields.retain(|(field, _)| self.overridden.contains(&(kind.clone(), field.clone())));
        ComponentOverride::of(Fields::of_members(fields), || Some(base.clone()))
    }
}

fn step<'j>(json: &'j mut Json, step: &SmolStr) -> Option<&'j mut Json> {
    match json {
        Json::Array(items) => items.get_mut(step.parse::<usize>().ok()?),
        Json::Object(members) => {
            members.iter_mut().find(|(key, _)| key == step).map(|it| &mut it.1)
        }
        _ => None,
    }
}

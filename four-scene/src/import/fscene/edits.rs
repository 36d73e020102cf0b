//! What one instance changes in its prefab, applied in flutter_scene's order.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::components::{self, Kind};
use super::composed::{Composed, Pose};
use super::form::{self, Form};
use super::id::LocalId;
use super::instances::Instance;
use super::names::{Ids, Names};
use super::prefabs::{Prefab, unedited};
use super::present;
use crate::base::error::{DiagnosticKind, quote};
use crate::codec::json::{Json, reserved};
use crate::graph::{Graph, Storage};
use crate::import::digits::PoseDigits;
use crate::import::holder::Holder;
use crate::import::source::Value;

/// The keys of an `instance` that list edits.
pub(super) const EDITS: [&str; 6] = [
    "memberComponents",
    "overrides",
    "removedNodes",
    "attachments",
    "addedComponents",
    "removedComponentTypes",
];
const NO_SUCH_NODE: &str = "the prefab has no such node";

/// Charges for a copy of a node. A refusal ends the edits once the current one is done.
fn charged(holder: &mut Holder<'_, '_>, composed: Composed) -> Composed {
    holder.charge(holder.source, composed.cost());
    composed
}

/// What an override does to its target.
enum Setting {
    Name(SmolStr),
    Visible(bool),
    Pose(Pose, PoseDigits),
    Details(SmolStr, Json),
    /// A field and the steps into it, with their keys escaped.
    Field(Kind, Vec<SmolStr>, Json),
    Unsupported(String),
}

/// Where a method gives `None`, it has reported an error.
pub(super) struct Editor<'e, 'd, 's> {
    pub holder: &'e mut Holder<'d, 's>,
    pub names: &'e Names,
    pub instance: &'e Instance<'s>,
    pub prefab: &'e Prefab,
    pub edited: &'e mut HashMap<LocalId, Composed>,
}

impl<'e, 's> Editor<'e, '_, 's> {
    pub fn apply(mut self) {
        self.each("memberComponents", Self::member_component);
        self.each("overrides", Self::set);
        self.each("removedNodes", Self::remove_node);
        self.place_children();
        self.each("addedComponents", |this, entry| {
            let (kind, json) = components::read(this.holder, this.ids(), entry)?;
            this.own().components.append(kind, json);
            Some(())
        });
        self.each("removedComponentTypes", |this, entry| {
            let name = this.holder.expect(entry, "the name of a type", Value::string)?;
            this.own().components.replace(Kind::of(&name), None);
            Some(())
        });
    }

    fn each(&mut self, key: &str, mut edit: impl FnMut(&mut Self, Value<'s>) -> Option<()>) {
        for entry in self.holder.items(self.instance.source, key) {
            if self.holder.charge(entry, 0).is_some() {
                edit(self, entry);
            }
        }
    }

    fn ids(&self) -> Ids<'e> {
        Ids { names: self.names, instance: Some((self.instance.id, self.prefab)) }
    }

    /// The node that an id of the prefab names. A lazy instance is not merged with its root.
    fn member(&mut self, id: LocalId) -> Option<&mut Composed> {
        let is_merged = Some(id) == self.prefab.only_root && !self.instance.link.is_lazy;
        let key = if is_merged { self.instance.id } else { id.in_instance(self.instance.id) };
        Some(match self.edited.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(charged(self.holder, self.prefab.composed_in(self.instance.id, id)?))
            }
        })
    }

    fn in_document(&mut self, id: LocalId) -> Option<&mut Composed> {
        Some(match self.edited.entry(id) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let composed = unedited(self.names, &self.holder.draft.graph.tree, id)?;
                entry.insert(charged(self.holder, composed))
            }
        })
    }

    /// An id that the prefab lacks is looked up in the document.
    fn target(&mut self, id: LocalId) -> Option<&mut Composed> {
        if self.member(id).is_some() { self.member(id) } else { self.in_document(id) }
    }

    /// What flutter_scene takes for the instance's node.
    fn own(&mut self) -> &mut Composed {
        let root = self.prefab.only_root.filter(|&root| self.member(root).is_some());
        let own = if let Some(root) = root {
            self.member(root)
        } else {
            self.in_document(self.instance.id)
        };
        own.expect("the instance is a node of the document")
    }

    fn skip(&mut self, entry: Value<'s>, reason: &str) {
        let reason = format!("this is not applied, since {reason}");
        self.holder.set_aside(entry, DiagnosticKind::InvalidValue, &reason);
    }

    fn member_component(&mut self, entry: Value<'s>) -> Option<()> {
        let member =
            self.holder.object(entry).and_then(|it| self.holder.required_id(it, "member"))?;
        let component = self.holder.required(entry, "component")?;
        let (kind, json) = components::read(self.holder, self.ids(), component)?;
        self.holder.keep_all_but(entry, &["member", "component"]);
        match self.target(member) {
            Some(member) => member.components.replace(kind, Some(json)),
            None => self.skip(entry, NO_SUCH_NODE),
        }
        Some(())
    }

    fn set(&mut self, entry: Value<'s>) -> Option<()> {
        let target =
            self.holder.object(entry).and_then(|it| self.holder.required_id(it, "target"))?;
        let path = self.holder.required_string(entry, "path")?;
        let setting =
            self.holder.required(entry, "value").and_then(|it| self.setting(&path, it))?;
        self.holder.keep_all_but(entry, &["target", "path", "value"]);
        let kind = match &setting {
            Setting::Field(kind, ..) => Some(kind.clone()),
            Setting::Details(..) => Some(Kind::EXTRAS),
            _ => None,
        };
        let copy = kind.and_then(|it| Some(self.target(target)?.components.cost_of_setting(&it)));
        self.holder.charge(entry, copy.unwrap_or(0))?;
        let outcome = self.target(target).ok_or(NO_SUCH_NODE.to_owned()).and_then(|target| {
            match setting {
                Setting::Name(name) => target.rename(name),
                Setting::Visible(is_visible) => target.set_visible(is_visible),
                Setting::Pose(pose, digits) => target.pose(pose, &digits),
                Setting::Details(key, json) => target.components.set_extra(&key, json),
                Setting::Field(kind, path, json) => {
                    target.components.set(kind, &path[0], &path[1..], json)?
                }
                Setting::Unsupported(reason) => return Err(reason),
            }
            Ok(())
        });
        outcome.unwrap_or_else(|reason| self.skip(entry, &reason));
        Some(())
    }

    fn setting(&mut self, path: &str, tagged: Value<'s>) -> Option<Setting> {
        let (ids, holder) = (self.ids(), &mut *self.holder);
        let (tag, value) = form::split(holder, tagged)?;
        let mut json = || Form::Tagged.convert(holder, ids, tagged);
        Some(match (&path.split('.').collect::<Vec<_>>()[..], tag) {
            (["components", kind, path @ ..], _) if !path.is_empty() => {
                let path = path.iter().map(|step| reserved::escape(step).into()).collect();
                Setting::Field(Kind::of(kind), path, json())
            }
            (["layers"], "i") | (["shadowCasting"], "s") => Setting::Details(path.into(), json()),
            (["name"], "s") => Setting::Name(holder.expect(value, "a string", Value::string)?),
            (["visible"], "b") => Setting::Visible(holder.flag(value)?),
            (["transform", "matrix"], "m4") => {
                Setting::Pose(Pose::Matrix(holder.floats(value, true)?), PoseDigits::of(value))
            }
            (["transform", "trs", "t"], "v3") => {
                Setting::Pose(Pose::Position(holder.floats(value, true)?), PoseDigits::of(value))
            }
            (["transform", "trs", "r"], "q") => {
                Setting::Pose(Pose::Rotation(holder.floats(value, true)?), PoseDigits::of(value))
            }
            (["transform", "trs", "s"], "v3") => {
                Setting::Pose(Pose::Scale(holder.floats(value, true)?), PoseDigits::of(value))
            }
            _ => Setting::Unsupported(format!(
                "no value with the tag {} can be set at {}",
                quote(tag),
                quote(path)
            )),
        })
    }

    fn remove_node(&mut self, entry: Value<'s>) -> Option<()> {
        let id = self.holder.id(entry)?;
        match self.member(id) {
            Some(member) => member.is_removed = true,
            None => self.skip(entry, NO_SUCH_NODE),
        }
        Some(())
    }

    /// Hands the nodes that wait under the instance to the members that are to have them.
    fn place_children(&mut self) {
        let mut parents = HashMap::default();
        self.each("attachments", |this, entry| {
            // The hierarchy has reported an id that is malformed.
            let node = this.holder.object(entry).and_then(|it| this.holder.required(it, "node"))?;
            this.holder.keep_all_but(entry, &["node", "parent"]);
            let link = present(entry, "parent");
            let parent = link.and_then(|link| this.holder.id(link));
            let member = parent.filter(|&id| this.member(id).is_some_and(|it| !it.is_removed));
            if let Some(link) = link.filter(|_| member != parent) {
                this.skip(link, "the instance has no such member");
            }
            parents.insert(LocalId::of(node)?.label(), member);
            Some(())
        });
        let Graph { tree, ledger, .. } = &self.holder.draft.graph;
        let children =
            tree.children(self.holder.slot).map(|it| ledger.labels.spell(tree.node(it).id));
        for child in children.collect::<Vec<_>>() {
            let parent = match parents.get(&child) {
                Some(&Some(parent)) => self.member(parent),
                // A placeholder keeps its own children.
                None if self.instance.link.is_lazy => None,
                _ => Some(self.own()),
            };
            parent.into_iter().for_each(|parent| parent.added_children.push(child.clone()));
        }
    }
}

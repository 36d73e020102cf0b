//! What a host remembers of its prefab instances. `prefab` expands and folds them.
//!
//! An instance's link is the node key `instance`, held as JSON like any other, so that formats and
//! documents carry it without knowing it. A member is known by its label, `INSTANCE/MEMBER`.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::{Host, Node};
use crate::component::{ComponentInfo, Payload};
use crate::error::{DiagnosticKind, Error, Result};
use crate::id::{IdMap, Labels, NodeId, Scope, Slot};
use crate::json::Json;
use crate::rig::Rigs;
use crate::sources::Home;
use crate::wire::Context;

pub(crate) const INSTANCE: &str = "instance";

#[derive(Default)]
pub(crate) struct Prefabs {
    /// The instances whose members are in the tree.
    pub loaded: IdMap<Expansion>,
    /// By source, so that each is read once.
    pub templates: HashMap<SmolStr, Arc<Template>>,
    pub home: Home,
}

#[derive(Clone)]
pub(crate) struct Expansion {
    pub template: Arc<Template>,
    /// The overrides of components that are only being kept, by member and key.
    pub unapplied: HashSet<(SmolStr, SmolStr)>,
}

/// A prefab, loaded and with its own instances expanded, ready to be copied many times.
pub(crate) struct Template {
    /// Depth first.
    pub members: Vec<Member>,
    pub roots: Vec<usize>,
    pub index: IdMap<usize>,
    /// Every id that its components refer to, and how that is spelled.
    pub referenced: IdMap<SmolStr>,
    /// Its own source, and those of the prefabs that are expanded in it.
    pub sources: HashSet<SmolStr>,
    pub rigs: Rigs,
    /// The one that its components were decoded in, which has its embedded assets.
    pub context: Context,
    pub is_left_handed: bool,
    /// Its [identity](Home::identity).
    pub file: PathBuf,
    pub footprint: Footprint,
}

/// The memory that each instance of a prefab takes, but for what its live components hold.
#[derive(Default)]
pub(crate) struct Footprint {
    pub bytes: u64,
    /// How many ids it spells out. Each starts with the instance's own.
    pub spellings: u64,
    pub spelled_bytes: u64,
    pub longest_spelling: usize,
    /// The most parts that `/` divides one into.
    pub most_levels: u64,
}

pub(crate) struct Member {
    /// Without its components.
    pub node: Node,
    pub spelled: SmolStr,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub components: Vec<Base>,
}

/// A component as the prefab has it.
pub(crate) struct Base {
    pub name: SmolStr,
    pub payload: Payload,
    /// `None` if it is only kept.
    pub info: Option<&'static ComponentInfo>,
    /// The quick way to a copy, unless the payload holds more than the component does.
    pub packed: Option<Vec<u8>>,
    pub has_references: bool,
}

impl Prefabs {
    /// Lets go of the templates that nothing else holds. One may be listed under several spellings.
    pub fn free_unused(&mut self) {
        let mut listings = HashMap::default();
        self.templates.values().for_each(|it| *listings.entry(Arc::as_ptr(it)).or_insert(0) += 1);
        let is_used = |it: &&Arc<Template>| Arc::strong_count(it) > listings[&Arc::as_ptr(it)];
        let used: HashSet<_> = self.templates.values().filter(is_used).map(Arc::as_ptr).collect();
        self.templates.retain(|_, template| used.contains(&Arc::as_ptr(template)));
    }
}

impl Member {
    pub fn base(&self, name: &str) -> Option<&Base> {
        self.components.iter().find(|base| base.name == name)
    }
}

impl Node {
    /// A node key that has no field of its own.
    pub fn other_key(&self, key: &str) -> Option<&Json> {
        self.extra().unknown_keys.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn set_other_key(&mut self, key: &str, value: Option<Json>) {
        self.edit_extra(|extra| {
            let keys = &mut extra.unknown_keys;
            match (keys.iter().position(|(name, _)| name == key), value) {
                (Some(place), Some(value)) => keys[place].1 = value,
                (Some(place), None) => drop(keys.remove(place)),
                (None, Some(value)) => keys.push((key.into(), value)),
                (None, None) => {}
            }
        });
    }

    pub fn link(&self) -> Option<&Json> {
        self.other_key(INSTANCE)
    }
}

impl Host {
    /// The nodes that are instances, loaded or not, each with its link.
    pub fn links(&self) -> impl Iterator<Item = (Slot, &Json)> {
        self.tree.slots_with_extra().filter_map(|slot| Some((slot, self.tree.node(slot).link()?)))
    }

    pub fn link(&self, instance: NodeId) -> Option<&Json> {
        self.tree.node(self.tree.slot(instance)?).link()
    }

    pub fn scope(&self, instance: NodeId) -> Scope {
        Scope::new(self.tree.labels.spell(instance))
    }

    /// The loaded instance that has a member with this id, and that member's index. The member may
    /// have been removed.
    pub fn owner(&self, id: NodeId) -> Option<(NodeId, usize)> {
        if self.prefabs.loaded.is_empty() {
            return None;
        }
        Scope::splits(self.tree.labels.get(id)?).find_map(|(instance, member)| {
            let template = &self.prefabs.loaded.get(&instance)?.template;
            Some((instance, *template.index.get(&NodeId::spelled(member))?))
        })
    }

    /// Whether a node is a member of `instance`, or of an instance that is one, and so on.
    pub fn lies_in(&self, id: NodeId, instance: NodeId) -> bool {
        let owner = |&id: &NodeId| self.owner(id).map(|(owner, _)| owner);
        std::iter::successors(owner(&id), owner).any(|owner| owner == instance)
    }

    /// Whether `spelled` lies in an instance that is not loaded, and so may well exist.
    pub fn is_in_unloaded_instance(&self, spelled: &str) -> bool {
        Scope::splits(spelled).any(|(instance, _)| {
            self.link(instance).is_some() && !self.prefabs.loaded.contains_key(&instance)
        })
    }

    /// Refuses an id that a node has, or that a member would need in order to come back.
    pub fn check_unclaimed(&self, id: NodeId) -> Result<()> {
        let message = if let Some(holder) = self.tree.slot(id) {
            format!("the id is taken by node {}", self.tree.describe(holder).text)
        } else if self.owner(id).is_some() {
            "the id is that of a removed member of an instance; `revert` brings it back".to_owned()
        } else if self.tree.labels.get(id).is_some_and(|it| self.is_in_unloaded_instance(it)) {
            "the id is that of a member of an instance that is not loaded".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::new(DiagnosticKind::InvalidArgument, message))
    }

    /// As [`Tree::relocate`](super::Tree::relocate), but a member stays among its instance's.
    pub fn relocate(&mut self, slot: Slot, parent: Slot, next: Option<Slot>) -> Result<()> {
        let instance_of = |slot| self.owner(self.tree.node(slot).id).map(|(instance, _)| instance);
        if let Some(instance) = instance_of(slot)
            && parent != self.tree.parent(slot)
            && self.tree.slot(instance) != Some(parent)
            && parent.as_node().and_then(instance_of) != Some(instance)
        {
            let message = format!(
                "node {} is a member of a prefab instance, and can only move under that instance \
                 or its other members; `duplicate` it, or `unpack` the instance",
                self.tree.describe(slot).text
            );
            return Err(Error::new(DiagnosticKind::InvalidArgument, message));
        }
        self.tree.relocate(slot, parent, next)
    }

    /// Notes that an instance's members are gone, or are about to go.
    pub fn end_expansion(&mut self, instance: NodeId) {
        self.sections.rigs.disinherit(instance);
        self.prefabs.loaded.remove(&instance);
    }

    /// Makes an instance's members ordinary nodes.
    pub fn adopt_members(&mut self, instance: NodeId) {
        self.sections.rigs.adopt(instance);
        self.prefabs.loaded.remove(&instance);
    }

    /// Call before despawning `slots`. A game spawns instances without end, so their labels go too.
    pub(super) fn forget_instances(&mut self, slots: &[Slot]) {
        for &slot in slots {
            let instance = self.tree.node(slot).id;
            let Some(expansion) = self.prefabs.loaded.get(&instance) else { continue };
            let template = expansion.template.clone();
            self.end_expansion(instance);
            let scope = self.scope(instance);
            for &member in template.index.keys().chain(template.referenced.keys()) {
                self.tree.labels.forget(scope.id(member));
            }
        }
    }

    /// Makes `new_ids`, which has a minted id for each of `slots` that needs one, fit the instances
    /// among them: whatever lies in such an instance gets its id from the copy's. Returns the
    /// spellings of those ids.
    pub(super) fn derive_member_ids(
        &self,
        slots: &[Slot],
        new_ids: &mut IdMap<NodeId>,
    ) -> Result<Labels> {
        let mut labels = Labels::default();
        let nodes = || slots.iter().map(|&slot| self.tree.node(slot));
        let is_copied_member =
            |id| self.owner(id).is_some_and(|(instance, _)| new_ids.contains_key(&instance));
        let outermost = nodes().filter(|node| node.link().is_some() && !is_copied_member(node.id));
        let instances: IdMap<_> =
            outermost.filter_map(|node| Some((node.id, *new_ids.get(&node.id)?))).collect();
        if instances.is_empty() {
            return Ok(labels);
        }
        let mut spellings: Vec<_> = self.spelled_references(slots);
        spellings.retain(|spelled| !new_ids.contains_key(&NodeId::spelled(spelled)));
        let members = nodes().filter(|node| is_copied_member(node.id));
        spellings.extend(members.map(|node| self.tree.labels.spell(node.id)));
        for spelled in spellings {
            // An instance's own id may have a slash. Of several, take the owner, or else the innermost.
            let copy = Scope::splits(&spelled)
                .filter(|(old, _)| instances.contains_key(old))
                .max_by_key(|&(old, _)| self.lies_in(NodeId::spelled(&spelled), old))
                .map(|(old, member)| format!("{}/{member}", instances[&old]));
            if let Some(copy) = copy {
                let id = labels.read(&copy).map_err(|it| Error::new(DiagnosticKind::Limit, it))?;
                new_ids.insert(NodeId::spelled(&spelled), id);
            }
        }
        Ok(labels)
    }

    /// How each reference from these nodes is spelled.
    fn spelled_references(&self, slots: &[Slot]) -> Vec<SmolStr> {
        let (mut found, mut encoder) = (Vec::new(), self.codec().encoder);
        let mut search =
            |json: &Json| json.visit_references(&mut |_, spelled| found.push(spelled.into()));
        for &slot in slots {
            let extra = self.tree.node(slot).extra();
            extra.unknown_keys.iter().for_each(|(_, json)| search(json));
            extra.payloads.values().for_each(|payload| search(&payload.json));
            for (column, row) in self.rows(slot) {
                // One that cannot be encoded fails the copy in a moment.
                if let Ok((payload, _)) = column.payload(row, &mut encoder, &self.tree.labels) {
                    search(&payload.json);
                }
            }
        }
        found
    }
}

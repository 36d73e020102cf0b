//! All that four-scene needs of the engine. `docs/hosts.md` has the contract of each method.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::ops::Deref;

use four_scene::Transform;
use four_scene::world::{
    ComponentType, Entry, HeldType, HeldValue, Host, HostEntity, Kept, Memory, Part, Transient,
};
use slotmap::{Key, KeyData};

use super::engine::{Components, Engine, Kind, NodeKey, Pose};

impl HostEntity for NodeKey {
    fn to_bits(self) -> u64 {
        self.data().as_ffi()
    }

    fn from_bits(bits: u64) -> Option<Self> {
        Some(Self::from(KeyData::from_ffi(bits))).filter(|key| key.to_bits() == bits)
    }

    fn placeholder() -> Option<Self> {
        Some(Self::null())
    }
}

four_scene::entity_field!(NodeKey);

impl Host for Engine {
    type Entity = NodeKey;
    type Access = Kind;

    fn access(of: &ComponentType, _is_global: bool) -> Result<Kind, &'static str> {
        Ok(Kind { name: of.name(), id: of.id() })
    }

    fn memory(&self) -> Option<impl Deref<Target = Memory>> {
        self.globals.get::<Memory>()
    }

    fn set_memory(&mut self, memory: Memory) {
        self.globals.insert(memory);
    }

    fn contains(&self, key: NodeKey) -> bool {
        self.node(key).is_some()
    }

    fn entities(&self, mut visit: impl FnMut(Entry<'_, NodeKey>)) {
        for (key, node) in self.nodes() {
            let Pose { position, rotation, scale } = node.pose;
            visit(Entry {
                name: &node.name,
                transform: Some(Transform { position, rotation, scale }),
                parent: node.parent(),
                kept: node.components.get(),
                is_transient: node.components.get::<Transient>().is_some(),
                ..Entry::new(key)
            });
        }
    }

    fn types(&self, mut visit: impl FnMut(HeldType<'_>, &[NodeKey])) {
        let mut holders = BTreeMap::<Kind, Vec<NodeKey>>::new();
        for (key, node) in self.nodes() {
            node.components.kinds().for_each(|kind| holders.entry(kind).or_default().push(key));
        }
        holders.iter().for_each(|(&kind, keys)| visit(held_type(kind), keys));
    }

    fn globals(&self, visit: impl FnMut(HeldType<'_>)) {
        self.globals.kinds().map(held_type).for_each(visit);
    }

    fn get(&self, kind: Kind, holder: Option<NodeKey>, visit: impl FnOnce(&dyn Any)) {
        let held = holder.map_or(Some(&self.globals), |key| Some(&self.node(key)?.components));
        held.and_then(|it| it.get_any(kind)).map(visit);
    }

    fn modify(&mut self, kind: Kind, holder: Option<NodeKey>, edit: impl FnOnce(&mut dyn Any)) {
        components(self, holder).and_then(|it| it.get_any_mut(kind)).map(edit);
    }

    fn insert(&mut self, kind: Kind, holder: Option<NodeKey>, value: HeldValue<'_>) {
        if let Some(components) = components(self, holder) {
            components.insert_boxed(kind, value.into_box());
        }
    }

    fn remove(&mut self, kind: Kind, holder: Option<NodeKey>) {
        if let Some(components) = components(self, holder) {
            components.remove(kind);
        }
    }

    fn spawn(&mut self) -> NodeKey {
        self.add("")
    }

    fn despawn(&mut self, key: NodeKey) {
        self.destroy(key);
    }

    fn clear(&mut self, key: NodeKey) {
        self.attach(key, None);
        if let Some(node) = self.node_mut(key) {
            (node.name, node.pose, node.components) = Default::default();
        }
    }

    fn set(&mut self, key: NodeKey, part: Part<'_, NodeKey>) {
        let Some(node) = self.node_mut(key) else { return };
        match part {
            Part::Id(_) => {}
            Part::Name(name) => name.clone_into(&mut node.name),
            Part::Transform(Transform { position, rotation, scale }) => {
                node.pose = Pose { position, rotation, scale };
            }
            Part::Parent(parent) => self.attach(key, parent),
            Part::Kept(Some(kept)) => node.components.insert(kept),
            Part::Kept(None) => node.components.remove(Kind::of::<Kept>()),
            Part::NotTransient => node.components.remove(Kind::of::<Transient>()),
        }
    }

    fn sibling_places(&self, mut visit: impl FnMut(NodeKey, usize)) {
        let children = self.nodes().flat_map(|(_, node)| node.children().iter().enumerate());
        children.for_each(|(place, &child)| visit(child, place));
    }

    fn order_children(&mut self, parent: NodeKey, children: &[NodeKey]) {
        let ranks: HashMap<_, _> = children.iter().zip(0..).collect();
        self.sort_children(parent, |child| ranks.get(&child).copied());
    }
}

fn components(engine: &mut Engine, holder: Option<NodeKey>) -> Option<&mut Components> {
    match holder {
        Some(key) => Some(&mut engine.node_mut(key)?.components),
        None => Some(&mut engine.globals),
    }
}

fn held_type(kind: Kind) -> HeldType<'static> {
    HeldType { name: Some(kind.name), ..kind.id.into() }
}

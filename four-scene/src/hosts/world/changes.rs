//! What an edit has changed in the copy of a world, found by comparing.

use std::any::TypeId;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::bindings::held_for;
use super::references::Dangling;
use super::{ComponentType, pose};
use crate::base::error::Result;
use crate::base::id::{NodeId, Slot};
use crate::codec::component::{Column, Packer};
use crate::codec::value::mentions;
use crate::graph::{Graph, Storage, Tree};
use crate::model::asset::EmbeddedAssets;
use crate::model::node::{Node, Transform};

/// Encoded `snapshot` fields, by their component's type and holder.
pub(super) type States = HashMap<(TypeId, Slot), Vec<u8>>;

/// The copy as it was before the edit, with its components packed.
pub(super) struct Before {
    pub tree: Tree,
    states: States,
    assets: Arc<EmbeddedAssets>,
}

impl Before {
    pub fn of(graph: &Graph) -> Result<Self> {
        let mut tree = graph.tree.without_columns();
        for column in &graph.tree.columns.all {
            *tree.columns.get_or_add(column.info) = packed(graph, column)?;
        }
        Ok(Self {
            tree,
            states: states(graph),
            assets: graph.ledger.sections.rigs.assets().clone(),
        })
    }
}

fn states(graph: &Graph) -> States {
    let (mut states, mut encoder) = (States::default(), graph.ledger.codec().encoder);
    for column in &graph.tree.columns.all {
        let held = column.info.rust_type();
        states.extend(column.states(&mut encoder).map(|(slot, state)| ((held, slot), state)));
    }
    states
}

fn packed(graph: &Graph, column: &Column) -> Result<Column> {
    let (mut encoder, holders) = (graph.ledger.codec().encoder, column.holders());
    let mut packer = Packer::new(column.info, &mut encoder, holders.len(), graph.tree.slot_count());
    for (row, &slot) in holders.iter().enumerate() {
        let packed = packer.pack(slot, column.value(row));
        packed.map_err(|fault| graph.error(slot, column.info.name(), fault.into()))?;
    }
    let mut packed = packer.finish();
    column.kept_fields().for_each(|(slot, fields)| packed.restore_kept_fields(slot, fields));
    Ok(packed)
}

/// A node that was there before, and what its entity has to be told.
pub(super) struct Edited {
    pub slot: Slot,
    pub has_new_name: bool,
    pub has_new_parent: bool,
    pub transform: Option<Transform>,
    pub is_visible: Option<bool>,
}

#[derive(Default)]
pub(super) struct Changes {
    /// By slot: the one that its node had before.
    formers: Vec<Option<Slot>>,
    /// Depth first, as are the next two.
    pub added: Vec<Slot>,
    pub edited: Vec<Edited>,
    /// The parents whose children are in another order, or are not the same. The scene may be one.
    pub families: Vec<Slot>,
    /// By their former slots, children first.
    pub removed: Vec<Slot>,
    /// Each with the slot of the holder that stays.
    pub removed_components: Vec<(&'static ComponentType, Slot)>,
    /// The slots that were there before, and that may have other data to keep.
    pub touched: HashSet<Slot>,
    /// The keys that lead to other embedded assets now.
    pub changed_assets: Arc<[SmolStr]>,
    /// Those that the edit has changed.
    pub states: States,
    /// By column, the slots whose components are as before.
    unchanged: Vec<Vec<Slot>>,
}

impl Changes {
    pub fn between(before: &Before, graph: &Graph, dangling: &Dangling) -> Result<Self> {
        let mut changes = Self::default();
        changes.compare_nodes(&before.tree, &graph.tree);
        let mut states = states(graph);
        states.retain(|&(held, slot), state| {
            let former = changes.former(slot).and_then(|slot| before.states.get(&(held, slot)));
            former.is_some_and(|former| former != state)
        });
        changes.states = states;

        let assets = graph.ledger.sections.rigs.assets();
        let differs = |(key, old): &(SmolStr, _)| assets.get(key).is_some_and(|new| new != old);
        changes.changed_assets =
            before.assets.all().into_iter().filter(differs).map(|it| it.0).collect();
        // What refers to a node that comes back holds a dead entity, and needs the new one.
        let added = changes.added.iter().map(|&slot| graph.tree.node(slot).id);
        let revived = HashSet::from_iter(added.filter(|&id| dangling.entity(id).is_some()));
        for column in &graph.tree.columns.all {
            changes.compare_column(before, graph, &packed(graph, column)?, &revived);
        }
        changes.find_removed_components(&before.tree, &graph.tree);
        Ok(changes)
    }

    /// The slot that a node, or the scene, had before.
    pub fn former(&self, slot: Slot) -> Option<Slot> {
        self.formers[slot.index()]
    }

    /// Leaves in the graph only the components that have to be written.
    pub fn drop_unchanged(&self, graph: &mut Graph) {
        for (column, unchanged) in graph.tree.columns.all.iter_mut().zip(&self.unchanged) {
            unchanged.iter().rev().for_each(|&slot| _ = column.remove(slot));
        }
    }

    fn compare_nodes(&mut self, old: &Tree, new: &Tree) {
        self.formers = vec![None; new.slot_count()];
        self.formers[Slot::SCENE.index()] = Some(Slot::SCENE);
        let mut families = HashSet::default();
        for slot in new.subtree(Slot::SCENE).skip(1) {
            let (node, parent) = (new.node(slot), new.parent(slot));
            self.formers[slot.index()] = old.slot(node.id);
            let Some(former) = self.former(slot) else {
                self.added.push(slot);
                self.families.extend(families.insert(parent).then_some(parent));
                continue;
            };
            let has_new_parent = self.former(parent) != Some(old.parent(former));
            let previous = new.previous_sibling(slot).map(|it| self.former(it));
            if has_new_parent || previous != old.previous_sibling(former).map(Some) {
                self.families.extend(families.insert(parent).then_some(parent));
            }
            let (was, is_same) = (old.node(former), old.node(former).says_the_same(node));
            if has_new_parent || !is_same {
                let transform = Some(shown(node)).filter(|it| !it.has_bits_of(&shown(was)));
                let has_new_name = was.name != node.name;
                let is_hidden = node.details().is_hidden;
                let is_visible = (is_hidden != was.details().is_hidden).then_some(!is_hidden);
                self.edited.push(Edited {
                    slot,
                    has_new_name,
                    has_new_parent,
                    transform,
                    is_visible,
                });
                self.touched.extend((!is_same).then_some(slot));
            }
        }
        if !old.node(Slot::SCENE).says_the_same(new.node(Slot::SCENE)) {
            self.touched.insert(Slot::SCENE);
        }
        let formers = old.subtree(Slot::SCENE).skip(1);
        self.removed = formers.filter(|&slot| new.slot(old.node(slot).id).is_none()).collect();
        self.removed.reverse();
    }

    fn compare_column(
        &mut self,
        before: &Before,
        graph: &Graph,
        new: &Column,
        revived: &HashSet<NodeId>,
    ) {
        let (old, mut unchanged) = (before.tree.columns.get(new.info.rust_type()), Vec::new());
        let mut encoder = graph.ledger.codec().encoder;
        let assets = if new.info.layout().has_assets() { &*self.changed_assets } else { &[] };
        let mut touched = Vec::new();
        for (row, &slot) in new.holders().iter().enumerate() {
            let Some(former) = self.former(slot) else { continue };
            let (bytes, references) = new.packed_row(row);
            let is_same =
                old.and_then(|old| Some((old, old.row(former)?))).is_some_and(|(old, was_at)| {
                    let mut payload = |column: &Column, row| {
                        column
                            .live(row)
                            .payload(&mut encoder, &graph.ledger.labels)
                            .ok()
                            .map(|it| it.0)
                    };
                    old.packed_row(was_at).0 == bytes
                        && (!old.has_kept_fields(former) && !new.has_kept_fields(slot)
                            || payload(old, was_at) == payload(new, row))
                });
            let is_stale =
                mentions(bytes, assets) || references.iter().any(|id| revived.contains(id));
            let has_new_state = self.states.contains_key(&(new.info.rust_type(), slot));
            if is_same && !is_stale && !has_new_state { &mut unchanged } else { &mut touched }
                .push(slot);
        }
        self.touched.extend(touched);
        self.unchanged.push(unchanged);
    }

    fn find_removed_components(&mut self, old: &Tree, new: &Tree) {
        let pairs = self.formers.iter().enumerate();
        let slots: HashMap<_, _> =
            pairs.filter_map(|(at, was)| Some(((*was)?, Slot::new(at)))).collect();
        for column in &old.columns.all {
            let now = new.columns.get(column.info.rust_type());
            for &slot in column.holders().iter().filter_map(|former| slots.get(former)) {
                if now.and_then(|now| now.row(slot)).is_none() {
                    self.removed_components.push((held_for(column.info), slot));
                    self.touched.insert(slot);
                }
            }
        }
    }
}

fn shown(node: &Node) -> Transform {
    pose::shown(node).unwrap_or(node.transform)
}

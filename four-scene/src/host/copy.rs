//! Copying nodes under new ids, within a host or from another.
//!
//! A component is copied by saving and loading it. That needs no `Clone`, resets transient fields,
//! and finds every reference. The copy is built apart, so a failure changes nothing.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::{Host, Node};
use crate::component::{Codec, Column};
use crate::error::{Diagnostic, Result};
use crate::id::{IdMap, Labels, NodeId, Slot};
use crate::wire::{Decoder, Problem};

impl Host {
    /// Copies a node and its descendants to just after that node.
    pub fn duplicate(&mut self, top: Slot) -> Result<NodeId> {
        let slots: Vec<_> = self.tree.subtree(top).collect();
        let mut new_ids =
            self.mint_for(slots.iter().map(|&slot| self.tree.node(slot).id).collect());
        let labels = self.derive_member_ids(&slots, &mut new_ids)?;
        let copy_of_top = new_ids[&self.tree.node(top).id];
        let rigs = self.duplicate_rigs(top, &new_ids);
        let copy = self.copy(&slots, new_ids, labels)?;
        let next = self.tree.links[top.index()].next.as_node();
        self.absorb(copy, self.tree.parent(top), next);
        self.add_rigs(rigs);
        Ok(copy_of_top)
    }

    /// Moves the nodes of `other` under `parent`. Those whose ids are taken get new ones; the result
    /// has the id that each node has here.
    pub fn append(&mut self, parent: Slot, mut other: Self) -> Result<IdMap<NodeId>> {
        let (rigs, had_comments) = (other.sections.rigs.clone(), other.sections.had_comments);
        self.check_assets_agree(&rigs)?;
        // Seeded alike, this mint could make an id that `other` has, or dangles at.
        if self.tree.mint.is_seeded {
            other.reserve_known_ids();
            self.tree.reserved.extend(&other.tree.reserved);
        }
        let slots: Vec<_> = other.tree.subtree(Slot::SCENE).skip(1).collect();
        let ids = || slots.iter().map(|&slot| other.tree.node(slot).id);
        let mut all_ids: IdMap<_> = ids().map(|id| (id, id)).collect();
        // A removed member of an instance still has a claim on its id.
        let is_taken = |&id: &NodeId| self.tree.slot(id).is_some() || self.owner(id).is_some();
        let taken: Vec<_> = ids().filter(is_taken).collect();
        if !taken.is_empty() {
            let mut new_ids = self.mint_for(taken);
            let new_labels = other.derive_member_ids(&slots, &mut new_ids)?;
            all_ids
                .iter_mut()
                .for_each(|(old, id)| *id = new_ids.get(old).copied().unwrap_or(*old));
            let labels = other.tree.labels.clone();
            other = other.copy(&slots, new_ids, new_labels)?;
            other.tree.labels.extend(labels);
        }
        self.absorb(other, parent, None);
        self.append_rigs(&rigs, parent, &all_ids);
        self.sections.had_comments |= had_comments;
        Ok(all_ids)
    }

    /// A warning for each piece of unknown data that edits have left no place for. A copy lacks those.
    pub fn displaced_data(&self) -> Vec<Diagnostic> {
        let (mut encoder, mut warnings) = (self.codec().encoder, Vec::new());
        for column in self.columns.all.iter().filter(|column| column.has_residues()) {
            for (row, &slot) in column.holders().iter().enumerate() {
                if slot != Slot::SCENE
                    && column.has_residue(slot)
                    && let Ok((_, lost)) = column.payload(row, &mut encoder, &self.tree.labels)
                {
                    let name = Some(column.info.name());
                    let warning = |path| self.diagnostic(Some(slot), name, Problem::not_kept(path));
                    warnings.extend(lost.into_iter().map(warning));
                }
            }
        }
        warnings
    }

    fn mint_for(&mut self, ids: Vec<NodeId>) -> IdMap<NodeId> {
        ids.into_iter().map(|id| (id, self.tree.mint_id_for(Some(id), ""))).collect()
    }

    /// A host with copies of `slots`, which are whole subtrees in depth-first order. `labels` spell
    /// the new ids.
    fn copy(&self, slots: &[Slot], new_ids: IdMap<NodeId>, labels: Labels) -> Result<Self> {
        let mut copy = Self::default();
        copy.tree.labels = labels;
        let mut codec = self.codec();
        codec.decoding.redirects = new_ids;
        let mut places: HashMap<Slot, Slot> = HashMap::default();
        for &slot in slots {
            let parent = places.get(&self.tree.parent(slot)).copied().unwrap_or(Slot::SCENE);
            let node =
                redirected(self.tree.node(slot), &codec.decoding.redirects, &copy.tree.labels);
            let expansion = self.prefabs.loaded.get(&self.tree.node(slot).id);
            copy.prefabs.loaded.extend(expansion.map(|expansion| (node.id, expansion.clone())));
            let place = copy.tree.add(node, parent);
            places.insert(slot, place);
            for (column, row) in self.rows(slot) {
                self.copy_component(column, row, &mut copy, place, &mut codec)
                    .map_err(|problem| self.error(slot, column.info.name(), problem))?;
            }
        }
        Ok(copy)
    }

    fn copy_component(
        &self,
        column: &Column,
        row: usize,
        copy: &mut Self,
        place: Slot,
        codec: &mut Codec,
    ) -> Result<(), Problem> {
        let target = copy.columns.get_or_add(column.info);
        codec.encoder.clear();
        if !column.has_residue(column.holders()[row]) {
            column.encode(row, &mut codec.encoder)?;
            if target
                .decode(place, &mut Decoder::new(&codec.encoder.bytes, &mut codec.decoding))
                .is_ok()
            {
                return Ok(());
            }
        }
        let (mut payload, _) = column.payload(row, &mut codec.encoder, &self.tree.labels)?;
        payload.json.redirect_references(&|spelled| {
            redirect(spelled, &codec.decoding.redirects, &copy.tree.labels)
        });
        match target.decode_payload(place, &payload, codec, &mut copy.tree.labels) {
            Ok(_) => Ok(()),
            Err(mut problems) => Err(problems.swap_remove(0)),
        }
    }

    /// Moves in the nodes of `other`, whose ids are all free here. Its globals stay behind.
    fn absorb(&mut self, mut other: Self, parent: Slot, next: Option<Slot>) {
        let mut places = vec![parent; other.tree.slot_count()];
        let slots: Vec<_> = other.tree.subtree(Slot::SCENE).skip(1).collect();
        for slot in slots {
            let old_parent = other.tree.parent(slot);
            let next = next.filter(|_| old_parent == Slot::SCENE);
            places[slot.index()] =
                self.tree.add_before(other.tree.take(slot), places[old_parent.index()], next);
        }
        for mut column in other.columns.all {
            column.remove(Slot::SCENE);
            self.columns.get_or_add(column.info).absorb(column, |slot| places[slot.index()]);
        }
        self.tree.labels.extend(other.tree.labels);
        self.sections.held_state.absorb(other.sections.held_state);
        self.prefabs.loaded.extend(other.prefabs.loaded);
    }
}

fn redirect(spelled: &str, new_ids: &IdMap<NodeId>, labels: &Labels) -> Option<SmolStr> {
    new_ids.get(&NodeId::spelled(spelled)).map(|&id| labels.spell(id))
}

fn redirected(node: &Node, new_ids: &IdMap<NodeId>, labels: &Labels) -> Node {
    let mut copy = Node { id: new_ids.get(&node.id).copied().unwrap_or(node.id), ..node.clone() };
    copy.json_mut()
        .for_each(|json| json.redirect_references(&|spelled| redirect(spelled, new_ids, labels)));
    copy
}

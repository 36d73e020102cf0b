//! Finding the references that lead nowhere, and where each one sits.

use foldhash::HashSet;
use smol_str::SmolStr;

use super::{Graph, Storage};
use crate::base::error::{Place, ValuePath};
use crate::base::id::{NodeId, Slot};
use crate::codec::json::Json;
use crate::codec::wire::Encoder;
use crate::model::node::INSTANCE;

pub(crate) struct Reference {
    /// `None` in a section.
    pub holder: Option<Slot>,
    /// The key of the component that it is in. `None` in a section or an unknown node key.
    pub component: Option<SmolStr>,
    pub path: ValuePath,
    pub target: NodeId,
    pub spelled: SmolStr,
    /// Whether it leads into an instance that is not loaded, or is part of a link, whose expansion
    /// reports on it.
    pub may_exist: bool,
}

/// Whether live components need searching. Their codecs list the references that pass through them,
/// so a reader or a writer usually knows that all is well, and spares encoding them again.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Typed {
    Search,
    AreSound,
}

impl Graph {
    /// Gives `found` each reference to a node that is `missing`, from the slots that are `included`.
    pub fn visit_dangling(
        &self,
        typed: Typed,
        encoder: &mut Encoder,
        included: impl Fn(Slot) -> bool,
        missing: impl Fn(NodeId) -> bool,
        found: &mut dyn FnMut(Reference),
    ) {
        self.visit_dangling_in_rigs(&included, &missing, found);
        let mut search = |holder, component: Option<SmolStr>, key: Option<&str>, json: &Json| {
            json.visit_references(&mut |path, spelled| {
                let target = NodeId::spelled(spelled);
                if missing(target) {
                    let mut path = ValuePath::of(path);
                    path.prefix(key.map(Place::Key).as_slice());
                    found(Reference {
                        holder,
                        component: component.clone(),
                        path,
                        target,
                        spelled: spelled.into(),
                        may_exist: (holder.is_some() && key == Some(INSTANCE))
                            || self.is_in_unloaded_instance(spelled),
                    });
                }
            });
        };
        if let Some(meta) = self.ledger.sections.meta.as_ref().filter(|_| included(Slot::SCENE)) {
            search(None, None, Some("meta"), meta);
        }
        for (key, section) in &self.ledger.sections.others {
            search(None, None, Some(key), section);
        }
        for slot in self.tree.slots_with_details().filter(|&slot| included(slot)) {
            let details = self.tree.node(slot).details();
            details
                .unknown_keys
                .iter()
                .for_each(|(key, value)| search(Some(slot), None, Some(key), value));
            for (name, payload) in details.payloads.iter() {
                search(Some(slot), Some(payload.key(name)), None, &payload.json);
            }
        }
        for column in self
            .tree
            .columns
            .all
            .iter()
            .filter(|column| typed == Typed::Search || column.has_any_kept_fields())
        {
            for (row, &slot) in
                column.holders().iter().enumerate().filter(|&(_, &slot)| included(slot))
            {
                encoder.clear();
                let is_suspect = column.has_kept_fields(slot)
                    || (typed == Typed::Search
                        && column.encode(row, encoder).is_ok()
                        && encoder.references.iter().any(|&id| missing(id)));
                // A component that cannot be encoded is reported by whoever saves it.
                if is_suspect
                    && let Ok((payload, _)) = column.live(row).payload(encoder, &self.ledger.labels)
                {
                    search(Some(slot), Some(payload.key(column.info.name())), None, &payload.json);
                }
            }
        }
        encoder.clear();
        for (slot, instance) in self.instances().into_iter().filter(|&(slot, _)| included(slot)) {
            instance.link().visit_references(&mut |spelled| {
                let target = NodeId::spelled(spelled);
                if missing(target) {
                    let (holder, path) = (Some(slot), ValuePath::of(&[Place::Key(INSTANCE)]));
                    let spelled = spelled.into();
                    found(Reference {
                        holder,
                        component: None,
                        path,
                        target,
                        spelled,
                        may_exist: true,
                    });
                }
            });
        }
    }

    /// Drops the labels of despawned instances' members that nothing refers to. That takes a search of the
    /// whole graph, so it waits until there are more of them than nodes.
    pub fn sweep_labels(&mut self) {
        const FEW: usize = 1024;
        if self.ledger.stale_label_count() > self.tree.len().max(FEW) && !self.is_recording() {
            let referenced = self.dangling_targets();
            self.ledger.sweep_labels(|id| self.tree.slot(id).is_some() || referenced.contains(&id));
        }
    }

    fn dangling_targets(&self) -> HashSet<NodeId> {
        let (is_missing, mut targets) = (|id| self.tree.slot(id).is_none(), HashSet::default());
        let note = &mut |reference: Reference| _ = targets.insert(reference.target);
        self.visit_dangling(
            Typed::Search,
            &mut self.ledger.codec().encoder,
            |_| true,
            is_missing,
            note,
        );
        targets
    }

    /// Keeps every id that a node has or a reference names from being minted, even after a despawn.
    pub fn reserve_known_ids(&mut self) {
        let slots = self.tree.subtree(Slot::SCENE).skip(1);
        let ids: Vec<_> = slots.map(|slot| self.tree.node(slot).id).collect();
        let targets = self.dangling_targets();
        self.ledger.reserved.extend(ids.into_iter().chain(targets));
    }
}

//! Giving nodes new ids. Whatever lies in an instance that gets one follows it.

use foldhash::HashSet;
use smol_str::SmolStr;

use super::Step;
use crate::base::error::{DiagnosticKind, Error, Result};
use crate::base::id::{IdMap, Labels, Mint, NodeId, Scope, Slot, check_label};
use crate::codec::json::Json;
use crate::graph::{Graph, Storage};
use crate::model::link::redirect_children;
use crate::model::rig::{Entry, RigId};

/// Makes ids for a transaction. They are used up only if that is committed.
pub(super) struct Minter<'g, H> {
    graph: &'g Graph<H>,
    mint: Mint,
    /// Ids that it must not make, although the graph does not know them.
    pub avoided: HashSet<NodeId>,
}

impl<'g, H: Storage> Minter<'g, H> {
    pub fn new(graph: &'g Graph<H>) -> Self {
        Self { graph, mint: graph.ledger.mint.tentative(), avoided: HashSet::default() }
    }

    /// `original` is the node that the new one is a copy of.
    fn id(&mut self, original: Option<NodeId>) -> NodeId {
        loop {
            let id = self.mint.next_id_after(&self.graph.ledger.mint, original);
            if self.graph.may_mint(id) && !self.avoided.contains(&id) {
                return id;
            }
        }
    }

    pub fn rig_id<T: Entry>(&mut self, is_spoken_for: impl Fn(RigId) -> bool) -> RigId {
        loop {
            let id = RigId(self.id(None));
            if !T::table(&self.graph.ledger.sections.rigs).is_taken(id) && !is_spoken_for(id) {
                return id;
            }
        }
    }

    pub fn into_step(self) -> Step {
        Step::Mint(self.mint)
    }
}

/// The new id of each node that gets one, and of each absent member that those refer to.
#[derive(Default)]
pub(super) struct Remap {
    pub ids: IdMap<NodeId>,
    /// How the new ids are spelled.
    pub labels: Labels,
}

impl Remap {
    /// For a copy of the nodes at `slots` in `source`, in which those in `renamed` need other ids.
    pub fn new(
        source: &Graph<impl Storage>,
        slots: &[Slot],
        renamed: impl Iterator<Item = NodeId>,
        minter: &mut Minter<'_, impl Storage>,
    ) -> Result<Self> {
        let ids = renamed.map(|id| (id, minter.id(Some(id)))).collect();
        let mut remap = Self { ids, labels: Labels::default() };
        if !remap.ids.keys().any(|&id| source.link(id).is_some()) {
            return Ok(remap);
        }
        let label = |&slot: &Slot| source.ledger.labels.get(source.tree.node(slot).id);
        let mut labels = Vec::from_iter(slots.iter().filter_map(label));
        // An instance's label starts those of its members, so this has it first.
        labels.sort_unstable_by_key(|label| label.len());
        labels.into_iter().try_for_each(|label| remap.follow_instance(source, label))?;
        // A reference to a node that exists elsewhere, such as a member that has left, stays.
        for spelled in references(source, slots) {
            if source.tree.slot(NodeId::spelled(&spelled)).is_none() {
                remap.follow_instance(source, &spelled)?;
            }
        }
        Ok(remap)
    }

    fn follow_instance(&mut self, source: &Graph<impl Storage>, spelled: &str) -> Result<()> {
        if let Some(label) = self.label_in_new_instance(source, spelled) {
            let new =
                self.labels.read(&label).map_err(|it| Error::new(DiagnosticKind::Limit, it))?;
            self.ids.insert(NodeId::spelled(spelled), new);
        }
        Ok(())
    }

    /// Derives a new label for `spelled` from the new id of the instance that it lies in, if that has one.
    fn label_in_new_instance(&self, source: &Graph<impl Storage>, spelled: &str) -> Option<String> {
        let owner = source.ledger.claim(NodeId::spelled(spelled)).map(|claim| claim.instance);
        let is_its =
            |instance| owner.map_or_else(|| source.link(instance).is_some(), |it| it == instance);
        let (instance, member) =
            Scope::splits(spelled).filter(|&(instance, _)| is_its(instance)).last()?;
        Some(format!("{}/{member}", self.labels.spell(*self.ids.get(&instance)?)))
    }

    pub fn id(&self, id: NodeId) -> NodeId {
        self.ids.get(&id).copied().unwrap_or(id)
    }

    pub fn apply_to(&self, json: &mut Json) {
        json.redirect_references(&|old| {
            Some(self.labels.spell(*self.ids.get(&NodeId::spelled(old))?))
        });
    }

    /// A listed child is no reference to one node, but a member's place. So it follows its instance even
    /// if that member has left the original.
    pub fn apply_to_link(&self, source: &Graph<impl Storage>, link: &mut Json) {
        self.apply_to(link);
        redirect_children(link, &|old| {
            let label = self.label_in_new_instance(source, old)?;
            check_label(&label).is_ok().then(|| label.into())
        });
    }
}

/// How each reference from these nodes is spelled.
fn references(graph: &Graph<impl Storage>, slots: &[Slot]) -> Vec<SmolStr> {
    let (mut found, mut encoder) = (Vec::new(), graph.ledger.codec().encoder);
    for &slot in slots {
        let node = graph.tree.node(slot);
        graph
            .ledger
            .link(node.id)
            .inspect(|it| it.visit_references(&mut |it| found.push(it.into())));
        let mut search = |json: &Json| json.visit_references(&mut |_, it| found.push(it.into()));
        node.details().unknown_keys.iter().for_each(|(_, json)| search(json));
        node.payloads().for_each(|(_, payload)| search(&payload.json));
        for live in graph.tree.components(slot) {
            // One that cannot be encoded fails the copy in a moment.
            if let Ok((payload, _)) = live.payload(&mut encoder, &graph.ledger.labels) {
                search(&payload.json);
            }
        }
    }
    found
}

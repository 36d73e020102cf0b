//! Some nodes of a scene with all that is below them, and a document of just those.

use std::collections::BTreeSet;

use foldhash::HashSet;
use smol_str::SmolStr;

use crate::base::budget::Budget;
use crate::base::error::{DiagnosticKind, Error, Result};
use crate::base::id::{NodeId, Scope, Slot};
use crate::edit::copy::copy;
use crate::edit::remap::Remap;
use crate::format::{LoadOptions, SaveOptions};
use crate::graph::{Document, Graph, Storage};
use crate::io::Job;

pub(crate) struct Selection<'s> {
    pub graph: &'s Graph,
    /// The nodes that are below no other, in the order of the tree.
    pub tops: Vec<Slot>,
    /// All of them, depth first.
    pub slots: Vec<Slot>,
    ids: HashSet<NodeId>,
}

impl<'s> Selection<'s> {
    pub fn of(graph: &'s Graph, nodes: &[NodeId]) -> Result<Self> {
        let tree = &graph.tree;
        let chosen = nodes.iter().map(|&id| graph.existing(id)).collect::<Result<HashSet<_>>>()?;
        if chosen.is_empty() {
            return Err(Error::new(DiagnosticKind::InvalidArgument, "no node is selected"));
        }
        let mut selection =
            Self { graph, tops: Vec::new(), slots: Vec::new(), ids: HashSet::default() };
        for slot in tree.subtree(Slot::SCENE) {
            let is_below = tree.parent_id(slot).is_some_and(|id| selection.ids.contains(&id));
            if is_below || chosen.contains(&slot) {
                selection.tops.extend((!is_below).then_some(slot));
                selection.slots.push(slot);
                selection.ids.insert(tree.node(slot).id);
            }
        }
        Ok(selection)
    }

    /// Whether a reference leads to one of these nodes, or to a member that one of them lacks for now.
    pub fn holds(&self, spelled: &str) -> bool {
        let id = NodeId::spelled(spelled);
        let is_selected_instance =
            |(id, _)| self.ids.contains(&id) && self.graph.link(id).is_some();
        self.ids.contains(&id)
            || self.graph.tree.slot(id).is_none()
                && Scope::splits(spelled).any(is_selected_instance)
    }

    /// The spelled ids of those that have left an instance, whose other members may still refer to them.
    pub fn former_members(&self) -> impl Iterator<Item = SmolStr> {
        let graph = self.graph;
        let labels =
            self.slots.iter().filter_map(|&slot| graph.ledger.labels.get(graph.tree.node(slot).id));
        let has_left = |label: &&str| {
            Scope::splits(label).any(|(instance, _)| {
                !self.ids.contains(&instance) && graph.link(instance).is_some()
            })
        };
        labels.filter(has_left).map(SmolStr::new)
    }

    /// The nodes as roots of a file, with their comments, their skins and clips, and the assets that they
    /// name. A member whose instance is not among them is an ordinary node there.
    pub fn to_document(&self, options: &LoadOptions) -> Result<Document> {
        let (own, tree) = (&self.graph.ledger, &self.graph.tree);
        let mut draft = copy(self.graph, &self.slots, &Remap::default())?;
        let ledger = &mut draft.ledger;
        ledger.labels.extend(own.labels.clone());
        (ledger.home, ledger.context, ledger.limits) =
            (own.home.clone(), own.context.clone(), own.limits);
        ledger.sections.save_version = own.sections.save_version;
        ledger.sections.comments = own.sections.comments.of_nodes(Some).into();
        let is_included =
            |slot: Slot| slot != Slot::SCENE && self.ids.contains(&tree.node(slot).id);
        ledger.sections.rigs.absorb(&self.graph.saved_rigs(&is_included));
        let saving = SaveOptions { registry: options.registry.clone(), ..SaveOptions::new() };
        let (mut graph, _) = Job::typed(&draft, &saving)?.untyped_graph(Budget::UNLIMITED)?;
        drop_unnamed_assets(&mut graph);
        Ok(Document::of(graph))
    }
}

fn drop_unnamed_assets(graph: &mut Graph) {
    let mut named = BTreeSet::new();
    for slot in Vec::from_iter(graph.tree.slots_with_details()) {
        graph.tree.node_mut(slot).json_mut().for_each(|json| json.collect_asset_keys(&mut named));
    }
    let (own, mut pending) = (&mut graph.ledger.sections.rigs.assets_mut().own, named.clone());
    while let Some(key) = pending.pop_first() {
        let mut inner = BTreeSet::new();
        own.get(&key)
            .into_iter()
            .flat_map(|it| &it.members)
            .for_each(|(_, it)| it.collect_asset_keys(&mut inner));
        pending.extend(inner.into_iter().filter(|key| named.insert(key.clone())));
    }
    own.retain(|key, _| named.contains(key));
}

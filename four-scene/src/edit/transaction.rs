//! A change that is known to fit, as a list of steps.

use std::sync::Arc;

use smol_str::SmolStr;

use super::reload::apply_to_sections;
use super::{Content, Prepared};
use crate::base::error::Diagnostic;
use crate::base::id::{Labels, Mint, NodeId, Slot};
use crate::base::sources::Home;
use crate::diff::Plan;
use crate::graph::{Graph, Storage};
use crate::ledger::{Instance, Templates};
use crate::model::Sections;
use crate::model::asset::Embedded;
use crate::model::node::Node;

#[derive(Default)]
#[must_use]
pub(crate) struct Transaction {
    steps: Vec<Step>,
    /// What preparing it had to say.
    pub warnings: Vec<Diagnostic>,
}

/// The slots in a step are those that the graph had when the transaction was prepared.
pub(crate) enum Step {
    /// Under `parent`: before the sibling `next`, or else last.
    Move {
        slot: Slot,
        parent: Slot,
        next: Option<Slot>,
    },
    /// Adds and moves nodes by their ids.
    Arrange(Box<Plan>),
    /// With its descendants.
    Despawn(Slot),
    /// Puts what is below `top` in the draft under `onto`, before `next`. A node whose id the graph has
    /// only stands for that one, which takes its place.
    Graft {
        draft: Box<Graph>,
        top: Slot,
        onto: Slot,
        next: Option<Slot>,
    },
    SetNode(Slot, Node),
    /// In place of any component of that name.
    SetComponent(Slot, SmolStr, Content),
    /// On a node that an earlier step may have added, or with `None` among the globals.
    Install(Option<NodeId>, Box<Prepared>),
    /// `None` makes the node no instance.
    SetInstance(NodeId, Option<Instance>),
    /// As [`Ledger::set_overrides`](crate::ledger::Ledger::set_overrides).
    SetOverrides(NodeId, Instance),
    Unpack(NodeId),
    /// Makes the changes that lead from the first sections to the second.
    EditSections(Box<[Sections; 2]>),
    LearnLabels(Labels),
    /// Keeps a seeded mint from making these ids.
    Reserve(Vec<NodeId>),
    ClearTemplates,
    /// Makes embedded assets the scene's own.
    OwnAssets(Vec<(SmolStr, Arc<Embedded>)>),
    AddTemplates(Templates),
    SetHome(Box<Home>),
    /// Uses up the ids that a tentative mint has made.
    Mint(Mint),
}

impl Transaction {
    /// For where the components have their new values already, and so may keep their transient fields.
    pub fn without_components(mut self) -> Self {
        self.steps.retain(|step| !matches!(step, Step::SetComponent(..) | Step::Install(..)));
        self
    }

    pub fn push(&mut self, step: Step) {
        self.steps.push(step);
    }

    /// Returns the warnings.
    pub fn commit(self, graph: &mut Graph<impl Storage>) -> Vec<Diagnostic> {
        self.steps.into_iter().for_each(|step| step.commit(graph));
        self.warnings
    }
}

impl From<Step> for Transaction {
    fn from(step: Step) -> Self {
        Self { steps: vec![step], warnings: Vec::new() }
    }
}

impl Step {
    fn commit(self, graph: &mut Graph<impl Storage>) {
        let Graph { tree, ledger, .. } = graph;
        match self {
            Self::Move { slot, parent, next } => tree.move_before(slot, parent, next),
            Self::Arrange(plan) => plan.carry_out(graph),
            Self::Despawn(top) => graph.despawn(top),
            Self::Graft { draft, top, onto, next } => graft(graph, *draft, top, onto, next),
            Self::SetNode(slot, node) => *tree.node_mut(slot) = node,
            Self::SetComponent(slot, name, content) => content.put(graph, slot, name),
            Self::Install(holder, prepared) => {
                let slot = graph.existing_or_scene(holder).expect("its holder is there by now");
                prepared.install(graph, slot);
            }
            Self::SetInstance(id, Some(instance)) => ledger.set_instance(id, instance),
            Self::SetInstance(id, None) => _ = ledger.remove_instance(id),
            Self::SetOverrides(id, narrowed) => ledger.set_overrides(id, &narrowed),
            Self::Unpack(id) => ledger.unpack(id),
            Self::EditSections(both) => apply_to_sections(&mut ledger.sections, &both[0], &both[1]),
            Self::LearnLabels(labels) => ledger.labels.extend(labels),
            Self::Reserve(ids) => ledger.reserved.extend(ids),
            Self::ClearTemplates => ledger.clear_templates(),
            Self::OwnAssets(assets) => ledger.sections.rigs.assets_mut().make_own(assets),
            Self::AddTemplates(templates) => ledger.add_templates(templates),
            Self::SetHome(home) => ledger.home = *home,
            Self::Mint(tentative) => ledger.mint.catch_up(tentative),
        }
    }
}

fn graft(
    graph: &mut Graph<impl Storage>,
    mut draft: Graph,
    top: Slot,
    onto: Slot,
    next: Option<Slot>,
) {
    let mut slots = vec![onto; draft.tree.slot_count()];
    let waiting = &mut graph.ledger.sections.held_state.waiting;
    for slot in draft.tree.subtree(top).skip(1).collect::<Vec<_>>() {
        let (above, node) = (draft.tree.parent(slot), draft.tree.take(slot));
        let (parent, next) = (slots[above.index()], next.filter(|_| above == top));
        waiting.remove(&node.id);
        slots[slot.index()] = match graph.tree.slot(node.id) {
            Some(existing) => {
                graph.tree.move_before(existing, parent, next);
                existing
            }
            None => graph.tree.add_before(node, parent, next),
        };
    }
    for mut column in draft.tree.columns.all {
        column.remove(Slot::SCENE);
        graph.tree.write(column, |slot| slots[slot.index()]);
    }
    graph.ledger.absorb(draft.ledger);
}

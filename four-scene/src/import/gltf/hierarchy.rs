//! The forest that the lists of children make, and which of its trees the model's scene shows.

use super::model::{Model, items_of};
use crate::error::DiagnosticKind;
use crate::import::holder::Holder;
use crate::import::source::Value;

/// Nodes are their indices in the file.
pub(super) struct Hierarchy {
    pub parents: Vec<Option<usize>>,
    pub children: Vec<Vec<usize>>,
    /// Those of the default scene first.
    pub roots: Vec<usize>,
    /// Every node, depth first.
    pub order: Vec<usize>,
    /// The roots of each scene.
    pub scenes: Vec<Vec<usize>>,
    pub default_scene: Option<usize>,
    is_listed: Vec<bool>,
}

impl Hierarchy {
    /// `None` if the nodes form no forest, which has been reported.
    pub fn of<'s>(document: &mut Holder<'_, 's>, model: &Model<'s>) -> Option<Self> {
        let nodes = &model.nodes.items;
        let (mut parents, mut children) = (vec![None; nodes.len()], vec![Vec::new(); nodes.len()]);
        for (parent, source) in nodes.iter().enumerate() {
            for reference in items_of(document, source.get("children")) {
                let Some(child) = model.nodes.index(document, reference) else { continue };
                if has_no_parent(document, reference, child, &parents) {
                    parents[child] = Some(parent);
                    children[parent].push(child);
                }
            }
        }
        let mut roots_of = |scene: &Value<'s>| {
            let references = items_of(document, scene.get("nodes"));
            let root = |reference| {
                let root = model.nodes.index(document, reference)?;
                has_no_parent(document, reference, root, &parents).then_some(root)
            };
            references.filter_map(root).collect()
        };
        let scenes: Vec<Vec<usize>> = model.scenes.items.iter().map(&mut roots_of).collect();
        let default_scene = match document.source.get("scene") {
            Some(reference) => model.scenes.index(document, reference),
            None => (!scenes.is_empty()).then_some(0),
        };

        let mut is_listed = vec![false; nodes.len()];
        let mut roots = default_scene.map(|scene| scenes[scene].clone()).unwrap_or_default();
        roots.retain(|&root| !std::mem::replace(&mut is_listed[root], true));
        roots.extend((0..nodes.len()).filter(|&node| parents[node].is_none() && !is_listed[node]));
        let (mut order, mut pending) = (Vec::new(), Vec::from_iter(roots.iter().rev().copied()));
        while let Some(node) = pending.pop() {
            order.push(node);
            pending.extend(children[node].iter().rev());
        }
        if let Some(node) = in_a_cycle(&order, &parents) {
            let message = "this node is its own ancestor".to_owned();
            document.error(nodes[node], DiagnosticKind::Structure, message);
            return None;
        }
        Some(Self { parents, children, roots, order, scenes, default_scene, is_listed })
    }

    /// Whether this is a root that the default scene leaves out. A model with no scene has none.
    pub fn is_offstage(&self, node: usize) -> bool {
        self.default_scene.is_some() && self.parents[node].is_none() && !self.is_listed[node]
    }
}

fn has_no_parent<'s>(
    document: &mut Holder<'_, 's>,
    reference: Value<'s>,
    node: usize,
    parents: &[Option<usize>],
) -> bool {
    let Some(parent) = parents[node] else { return true };
    let message = format!("node {node} is a child of node {parent} already");
    document.error(reference, DiagnosticKind::Structure, message);
    false
}

fn in_a_cycle(reached: &[usize], parents: &[Option<usize>]) -> Option<usize> {
    let mut is_reached = vec![false; parents.len()];
    reached.iter().for_each(|&node| is_reached[node] = true);
    let stranded = is_reached.iter().position(|is_reached| !is_reached)?;
    // It may only hang from the cycle.
    std::iter::successors(Some(stranded), |&node| parents[node]).nth(parents.len())
}

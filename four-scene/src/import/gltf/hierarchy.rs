//! The forest that the lists of children make, and which of its trees the model's scene shows.

use super::model::{Model, items_of, optional_items};
use crate::base::error::DiagnosticKind;
use crate::import::holder::Holder;

/// Nodes are their indices in the file.
#[derive(Default)]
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
        let (parents, children) = (vec![None; nodes.len()], vec![Vec::new(); nodes.len()]);
        let is_listed = vec![false; nodes.len()];
        let mut hierarchy = Self { parents, children, is_listed, ..Self::default() };
        hierarchy.read_children(document, model);
        hierarchy.sort(&[]);
        if let Some(node) = in_a_cycle(&hierarchy.order, &hierarchy.parents) {
            let message = "this node is its own ancestor".to_owned();
            document.error(nodes[node], DiagnosticKind::Structure, message);
            return None;
        }
        hierarchy.read_scenes(document, model);
        let scene = hierarchy.default_scene.map(|scene| hierarchy.scenes[scene].clone());
        let mut listed = scene.unwrap_or_default();
        listed.retain(|&node| !std::mem::replace(&mut hierarchy.is_listed[node], true));
        hierarchy.free_roots(document, model);
        hierarchy.sort(&listed);
        Some(hierarchy)
    }

    fn read_children<'s>(&mut self, document: &mut Holder<'_, 's>, model: &Model<'s>) {
        for (parent, source) in model.nodes.items.iter().enumerate() {
            for reference in items_of(document, source.get("children")) {
                let Some(child) = model.nodes.index(document, reference) else { continue };
                let Some(first) = self.parents[child] else {
                    self.parents[child] = Some(parent);
                    self.children[parent].push(child);
                    continue;
                };
                let message = format!("node {child} is a child of node {first} already");
                if first == parent {
                    document.set_aside(reference, DiagnosticKind::Structure, &message);
                } else {
                    document.error(reference, DiagnosticKind::Structure, message);
                }
            }
        }
    }

    fn read_scenes<'s>(&mut self, document: &mut Holder<'_, 's>, model: &Model<'s>) {
        for scene in &model.scenes.items {
            let references = optional_items(document, scene.get("nodes"));
            let root = |root| document.optional(root, |it| model.nodes.index(it, root));
            self.scenes.push(references.filter_map(root).collect());
        }
        let stated = document.source.get("scene");
        let stated = stated.and_then(|at| document.optional(at, |it| model.scenes.index(it, at)));
        self.default_scene = stated.or((!self.scenes.is_empty()).then_some(0));
    }

    /// Some exporters give the scene's root a parent that is not in the scene. Viewers start from
    /// the scene's list, so such a parent neither moves nor hides it.
    fn free_roots<'s>(&mut self, document: &mut Holder<'_, 's>, model: &Model<'s>) {
        let mut is_shown = self.is_listed.clone();
        for &node in &self.order {
            let Some(parent) = self.parents[node] else { continue };
            is_shown[node] |= is_shown[parent];
            if self.is_listed[node] {
                let fate = if is_shown[parent] {
                    "it stays there, since that is in the scene too"
                } else {
                    self.parents[node] = None;
                    "it becomes a root, since that is not in the scene"
                };
                let message =
                    format!("this root of the default scene is a child of node {parent}; {fate}");
                document.warning(model.nodes.items[node], DiagnosticKind::Structure, message);
            }
        }
        for children in &mut self.children {
            children.retain(|&child| self.parents[child].is_some());
        }
    }

    /// Finds the roots, the `listed` ones first, and puts all that they lead to in order.
    fn sort(&mut self, listed: &[usize]) {
        let others = (0..self.parents.len()).filter(|&node| !self.is_listed[node]);
        let nodes = listed.iter().copied().chain(others);
        self.roots = nodes.filter(|&node| self.parents[node].is_none()).collect();
        self.order.clear();
        let mut pending = Vec::from_iter(self.roots.iter().rev().copied());
        while let Some(node) = pending.pop() {
            self.order.push(node);
            pending.extend(self.children[node].iter().rev());
        }
    }

    /// Whether this is a root that the default scene leaves out. A model with no scene has none.
    pub fn is_offstage(&self, node: usize) -> bool {
        self.default_scene.is_some() && self.parents[node].is_none() && !self.is_listed[node]
    }
}

fn in_a_cycle(reached: &[usize], parents: &[Option<usize>]) -> Option<usize> {
    let mut is_reached = vec![false; parents.len()];
    reached.iter().for_each(|&node| is_reached[node] = true);
    let stranded = is_reached.iter().position(|is_reached| !is_reached)?;
    // It may only hang from the cycle.
    std::iter::successors(Some(stranded), |&node| parents[node]).nth(parents.len())
}

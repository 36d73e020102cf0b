//! The nodes of a scene, and what follows from the tree alone.

use std::collections::BTreeMap;
use std::iter::successors;
use std::rc::Rc;

use super::node::{Link, Node, splits};
use super::values::{Id, Unit, Value};

/// The step has to fail, and to change nothing.
#[derive(Debug)]
pub struct Refused;

pub type Outcome<T = ()> = Result<T, Refused>;

pub fn require(condition: bool) -> Outcome {
    condition.then_some(()).ok_or(Refused)
}

/// The members that each source gives, depth first, under their ids in the prefab.
pub type Prefabs = Rc<BTreeMap<String, Vec<Node>>>;

/// A running scene, or a file, which is a tree with no loaded instance.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// Siblings are in the order of this list.
    pub nodes: Vec<Node>,
    pub prefabs: Prefabs,
}

impl Tree {
    pub fn get(&self, id: &str) -> Outcome<&Node> {
        self.nodes.iter().find(|node| node.id == id).ok_or(Refused)
    }

    pub fn get_mut(&mut self, id: &str) -> Outcome<&mut Node> {
        self.nodes.iter_mut().find(|node| node.id == id).ok_or(Refused)
    }

    pub fn has(&self, id: &str) -> bool {
        self.get(id).is_ok()
    }

    pub fn link(&self, id: &str) -> Outcome<&Link> {
        self.get(id)?.link.as_ref().ok_or(Refused)
    }

    pub fn link_mut(&mut self, id: &str) -> Outcome<&mut Link> {
        self.get_mut(id)?.link.as_mut().ok_or(Refused)
    }

    pub fn is_loaded(&self, id: &str) -> bool {
        self.link(id).is_ok_and(|link| link.is_loaded)
    }

    pub fn is_placeholder(&self, id: &str) -> bool {
        self.link(id).is_ok_and(|link| !link.is_loaded)
    }

    pub fn children(&self, parent: Option<&str>) -> Vec<Id> {
        let children = self.nodes.iter().filter(|node| node.parent.as_deref() == parent);
        children.map(|node| node.id.clone()).collect()
    }

    /// All that is below a node, or with `None` every node, depth first.
    pub fn below(&self, parent: Option<&str>) -> Vec<Id> {
        self.children(parent).iter().flat_map(|child| self.subtree(child)).collect()
    }

    pub fn subtree(&self, top: &str) -> Vec<Id> {
        [vec![top.to_owned()], self.below(Some(top))].concat()
    }

    pub fn ids_where(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Id> {
        self.below(None).into_iter().filter(|id| is_wanted(id)).collect()
    }

    /// Moves a node under `parent`: just before the sibling `next`, or else last.
    pub fn place(&mut self, id: &str, parent: Option<&str>, next: Option<&str>) -> Outcome {
        let mut ancestors = successors(parent, |id| self.get(id).ok()?.parent.as_deref());
        require(ancestors.all(|ancestor| ancestor != id && self.has(ancestor)))?;
        let from = self.nodes.iter().position(|node| node.id == id).ok_or(Refused)?;
        let node = Node { parent: parent.map(Id::from), ..self.nodes.remove(from) };
        let to = self.nodes.iter().position(|node| Some(&*node.id) == next);
        self.nodes.insert(to.unwrap_or(self.nodes.len()), node);
        Ok(())
    }

    pub fn despawn(&mut self, id: &str) -> Outcome {
        require(self.has(id))?;
        let gone = self.subtree(id);
        self.nodes.retain(|node| !gone.contains(&node.id));
        Ok(())
    }

    /// The loaded instance that gives this id to a member, whether or not that member is there.
    pub fn giver<'i>(&self, id: &'i str) -> Option<&'i str> {
        let gives = |&(instance, member): &(&str, &str)| {
            let link = self.link(instance).ok().filter(|link| link.is_loaded);
            link.is_some_and(|link| self.prefabs[&link.source].iter().any(|it| it.id == member))
        };
        splits(id).find(gives).map(|(instance, _)| instance)
    }

    /// A node is a member while its parent is the instance that gives its id, or lies in that.
    pub fn instance_of<'i>(&self, id: &'i str) -> Option<&'i str> {
        let instance = self.giver(id)?;
        let parent = self.get(id).ok()?.parent.as_deref()?;
        (parent == instance || self.lies_in(parent, instance)).then_some(instance)
    }

    /// Whether a node is a member of `instance`, or of an instance that is one, and so on.
    pub fn lies_in(&self, id: &str, instance: &str) -> bool {
        self.instance_of(id).is_some_and(|it| it == instance || self.lies_in(it, instance))
    }

    pub fn is_in_placeholder(&self, id: &str) -> bool {
        splits(id).any(|(instance, _)| self.is_placeholder(instance))
    }

    pub fn has_dangling_reference(&self) -> bool {
        self.nodes.iter().any(|node| match node.values.get(&Unit::Target) {
            Some(Value::Node(target)) => !self.has(target) && !self.is_in_placeholder(target),
            other => other.is_some(),
        })
    }

    /// Gives each light the heat that it has in `other`.
    pub fn take_heat_from(&mut self, other: &Self) {
        for node in self.nodes.iter_mut().filter(|node| node.values.contains_key(&Unit::Watts)) {
            node.heat = other.get(&node.id).map_or(0, |it| it.heat);
        }
    }
}

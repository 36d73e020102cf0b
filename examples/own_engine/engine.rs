//! A small engine with a scene graph. It knows nothing of saving.

use std::any::{Any, TypeId, type_name};
use std::collections::BTreeMap;

use slotmap::SlotMap;

slotmap::new_key_type! {
    /// A handle for a node.
    pub struct NodeKey;
}

#[derive(Default)]
pub struct Engine {
    pub globals: Components,
    nodes: SlotMap<NodeKey, Node>,
}

#[derive(Default)]
pub struct Node {
    pub name: String,
    pub pose: Pose,
    pub components: Components,
    parent: Option<NodeKey>,
    children: Vec<NodeKey>,
}

/// Relative to the parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: [f32; 3],
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
}

/// At most one value of each type.
#[derive(Default)]
pub struct Components(BTreeMap<Kind, Box<dyn Any + Send + Sync>>);

/// A type of component, with its name for the inspector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    pub name: &'static str,
    pub id: TypeId,
}

impl Engine {
    /// Adds a root.
    pub fn add(&mut self, name: &str) -> NodeKey {
        self.nodes.insert(Node { name: name.to_owned(), ..Node::default() })
    }

    /// Removes a node and all that is below it.
    pub fn destroy(&mut self, key: NodeKey) {
        self.attach(key, None);
        let mut doomed = vec![key];
        while let Some(node) = doomed.pop().and_then(|key| self.nodes.remove(key)) {
            doomed.extend(node.children);
        }
    }

    pub fn node(&self, key: NodeKey) -> Option<&Node> {
        self.nodes.get(key)
    }

    pub fn node_mut(&mut self, key: NodeKey) -> Option<&mut Node> {
        self.nodes.get_mut(key)
    }

    pub fn nodes(&self) -> impl Iterator<Item = (NodeKey, &Node)> {
        self.nodes.iter()
    }

    /// Makes a node the last child of `parent`, or a root. One that has this parent stays in place.
    pub fn attach(&mut self, key: NodeKey, parent: Option<NodeKey>) {
        let parent = parent.filter(|&parent| self.nodes.contains_key(parent));
        let Some(node) = self.nodes.get_mut(key).filter(|node| node.parent != parent) else {
            return;
        };
        if let Some(former) = std::mem::replace(&mut node.parent, parent) {
            self.nodes[former].children.retain(|&child| child != key);
        }
        if let Some(parent) = parent {
            self.nodes[parent].children.push(key);
        }
    }

    /// Sorts the children that have a rank. The others keep their places.
    pub fn sort_children(&mut self, parent: NodeKey, rank: impl Fn(NodeKey) -> Option<usize>) {
        let Some(Node { children, .. }) = self.nodes.get_mut(parent) else { return };
        let mut sorted = children.clone();
        sorted.retain(|&child| rank(child).is_some());
        sorted.sort_by_key(|&child| rank(child));
        let places = children.iter_mut().filter(|child| rank(**child).is_some());
        places.zip(sorted).for_each(|(place, child)| *place = child);
    }
}

impl Node {
    pub fn parent(&self) -> Option<NodeKey> {
        self.parent
    }

    pub fn children(&self) -> &[NodeKey] {
        &self.children
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self { position: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] }
    }
}

impl Components {
    pub fn insert<T: Any + Send + Sync>(&mut self, value: T) {
        self.insert_boxed(Kind::of::<T>(), Box::new(value));
    }

    pub fn get<T: Any>(&self) -> Option<&T> {
        self.get_any(Kind::of::<T>())?.downcast_ref()
    }

    pub fn insert_boxed(&mut self, kind: Kind, value: Box<dyn Any + Send + Sync>) {
        self.0.insert(kind, value);
    }

    pub fn get_any(&self, kind: Kind) -> Option<&dyn Any> {
        Some(&**self.0.get(&kind)?)
    }

    pub fn get_any_mut(&mut self, kind: Kind) -> Option<&mut dyn Any> {
        Some(&mut **self.0.get_mut(&kind)?)
    }

    pub fn remove(&mut self, kind: Kind) {
        self.0.remove(&kind);
    }

    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        self.0.keys().copied()
    }
}

impl Kind {
    pub fn of<T: Any>() -> Self {
        Self { name: type_name::<T>(), id: TypeId::of::<T>() }
    }
}

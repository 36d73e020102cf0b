//! A node as flutter_scene has it once prefabs are composed, and the overrides that make ours match.
//!
//! flutter_scene merges a prefab's only root into the instance's node. We keep that root as a child,
//! so one node of theirs is a chain of ours. The outermost has its name and its placement, and the
//! innermost its components, its children and its world transform.

use smol_str::SmolStr;

use super::components::Components;
use super::decompose::{decompose, product};
use super::id::LocalId;
use crate::base::budget::{block_of, entry_of};
use crate::base::id::Scope;
use crate::codec::json::Json;
use crate::import::cost;
use crate::import::digits::PoseDigits;
use crate::model::link::MemberOverride;
use crate::model::node::{
    Node, NodeMatrix, OVERRIDABLE_KEYS, PoseKey, Transform, node_key_differs, read_node_key,
};

const POSE_KEYS: [&str; 4] = ["position", "rotation", "scale", "matrix"];

#[derive(Clone)]
pub(super) struct Composed {
    /// Outermost first, and never empty.
    levels: Vec<Level>,
    pub components: Components,
    /// The nodes of the document that go under it.
    pub added_children: Vec<SmolStr>,
    pub is_removed: bool,
}

/// One of our nodes.
#[derive(Clone)]
struct Level {
    spelled: SmolStr,
    /// Without its components and its link.
    node: Node,
    overridden: Vec<&'static str>,
}

impl Level {
    fn set_pose(&mut self, transform: Transform, matrix: Option<[f32; 16]>) {
        let before = self.node.clone();
        self.node.transform = transform;
        self.node.edit_details(|details| details.matrix = matrix.map(NodeMatrix::boxed));
        let changed =
            POSE_KEYS.into_iter().filter(|key| node_key_differs(&before, &self.node, key));
        self.overridden.extend(changed);
    }

    fn is_in_place(&self) -> bool {
        self.node.local_matrix() == Transform::IDENTITY.to_matrix([0.0; 3])
    }
}

/// What an override makes of a transform.
pub(super) enum Pose {
    Position([f32; 3]),
    Rotation([f32; 4]),
    Scale([f32; 3]),
    Matrix([f32; 16]),
}

impl Composed {
    pub fn of(spelled: SmolStr, whole: &Node) -> Self {
        let mut node = Node::new(whole.id, &whole.name);
        node.set_pose(whole.pose());
        node.edit_details(|details| details.is_hidden = whole.details().is_hidden);
        Self {
            levels: vec![Level { spelled, node, overridden: Vec::new() }],
            components: Components::of(whole),
            added_children: Vec::new(),
            is_removed: false,
        }
    }

    /// What an instance gets of this node of a prefab.
    pub fn within(mut self, scope: &Scope) -> Self {
        for level in &mut self.levels {
            level.spelled = scope.spell(&level.spelled);
            level.overridden.clear();
        }
        Self { components: self.components.within(scope), added_children: Vec::new(), ..self }
    }

    /// Makes this instance one with the only root of its prefab.
    pub fn merge(mut self, mut root: Self) -> Self {
        if self.levels[0].node.name.is_empty() {
            self.rename(root.levels[0].node.name.clone());
        }
        root.components.prepend(self.components);
        self.levels.append(&mut root.levels);
        Self { components: root.components, ..self }
    }

    /// What one copy of this takes.
    pub fn cost(&self) -> u64 {
        let level = |it: &Level| it.node.footprint(0) + cost::of_text(&it.spelled);
        let levels = block_of::<Level>(self.levels.len().max(4));
        let levels = levels + self.levels.iter().map(level).sum::<u64>();
        entry_of::<(LocalId, Self)>() + levels + self.components.cost()
    }

    pub fn rename(&mut self, name: SmolStr) {
        self.levels[0].node.name = name;
        self.levels[0].overridden.push("name");
    }

    pub fn set_visible(&mut self, is_visible: bool) {
        for (depth, level) in self.levels.iter_mut().enumerate() {
            if depth == 0 || is_visible && level.node.details().is_hidden {
                level.node.edit_details(|details| details.is_hidden = !is_visible);
                level.overridden.push("visible");
            }
        }
    }

    /// Where this is an instance of the document itself, its placement stays and its root moves.
    pub fn pose(&mut self, pose: Pose, digits: &PoseDigits) {
        let start = self.first_member();
        let (outer, inner) = self.levels[start..].split_first_mut().expect("there is a level");
        for posed in inner.iter_mut().filter(|level| !level.is_in_place()) {
            let whole = product(&outer.node.local_matrix(), &posed.node.local_matrix());
            outer.set_pose(outer.node.transform, Some(whole));
            posed.set_pose(Transform::IDENTITY, None);
        }
        let own = outer.node.transform;
        let parts = outer.node.details().matrix.as_ref().map_or(own, |it| decompose(&it.floats));
        let (key, transform, matrix) = match pose {
            Pose::Position(position) => (PoseKey::Position, Transform { position, ..parts }, None),
            Pose::Rotation(rotation) => (PoseKey::Rotation, Transform { rotation, ..parts }, None),
            Pose::Scale(scale) => (PoseKey::Scale, Transform { scale, ..parts }, None),
            Pose::Matrix(matrix) => (PoseKey::Matrix, own, Some(matrix)),
        };
        outer.set_pose(transform, matrix);
        digits.give(&mut outer.node, key);
        outer.overridden.push(key.name());
    }

    /// The outermost level that is a member of an instance, or else the only one.
    fn first_member(&self) -> usize {
        self.levels.iter().position(|level| level.spelled.contains('/')).unwrap_or(0)
    }

    /// How each of our nodes has to be changed, by its spelled id.
    pub fn entries(&self) -> impl Iterator<Item = (&str, MemberOverride)> {
        self.levels.iter().enumerate().map(|(depth, level)| {
            let keys = OVERRIDABLE_KEYS.into_iter();
            let keys = keys.filter(|key| level.overridden.contains(key));
            let with_value =
                |key: &str| -> (SmolStr, Json) { (key.into(), read_node_key(&level.node, key)) };
            let mut entry = MemberOverride {
                keys: keys.map(with_value).collect(),
                ..MemberOverride::default()
            };
            entry.is_removed = self.is_removed && depth == self.first_member();
            if depth + 1 == self.levels.len() {
                entry.components = self.components.changes();
                entry.children.clone_from(&self.added_children);
            }
            (level.spelled.as_str(), entry)
        })
    }
}

//! Joints, and the nodes whose meshes they deform.

use std::sync::Arc;

use super::digits::ExactList;
use super::entry::{Unknown, Visit, check_finite, invalid};
use super::{Entry, Floats, Rigs, Table};
use crate::SceneValue;
use crate::base::error::Place::{Index, Key};
use crate::base::id::NodeId;
use crate::codec::json::Json;
use crate::codec::wire::Problem;

const MATRICES: &str = "inverse_bind_matrices";

/// A skeleton's joints, and the nodes whose meshes follow them.
#[derive(SceneValue, Clone, Debug, PartialEq)]
pub struct Skin {
    /// What people call this skin. It need not be unique.
    #[scene(default)]
    pub name: String,
    /// The nodes that share this skin.
    #[scene(default)]
    pub nodes: Vec<NodeId>,
    /// The joints, in the order that vertices index them.
    pub joints: Vec<NodeId>,
    /// From the mesh's space to each joint's, column-major. With none, each is the identity.
    #[scene(default)]
    pub inverse_bind_matrices: Arc<[[f32; 16]]>,
    #[scene(transient)]
    unknown: Unknown,
    #[scene(transient)]
    digits: ExactList,
}

impl Skin {
    /// A skin that no node uses yet, with no inverse bind matrices.
    pub fn new(name: impl Into<String>, joints: impl Into<Vec<NodeId>>) -> Self {
        Self {
            name: name.into(),
            nodes: Vec::new(),
            joints: joints.into(),
            inverse_bind_matrices: Arc::default(),
            unknown: Unknown::default(),
            digits: ExactList::default(),
        }
    }
}

impl Entry for Skin {
    const SECTION: &str = "skins";
    const NOUN: &str = "skin";

    fn table(rigs: &Rigs) -> &Table<Self> {
        &rigs.skins
    }

    fn table_mut(rigs: &mut Rigs) -> &mut Table<Self> {
        Arc::make_mut(&mut rigs.skins)
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn check(&self) -> Result<(), Problem> {
        let (joints, matrices) = (self.joints.len(), self.inverse_bind_matrices.len());
        if matrices != 0 && matrices != joints {
            let message = format!("expected one for each of {joints} joints, found {matrices}");
            return Err(invalid(&[Key(MATRICES)], message));
        }
        let mut matrices = self.inverse_bind_matrices.iter().enumerate();
        matrices
            .try_for_each(|(index, matrix)| check_finite(&[Key(MATRICES), Index(index)], matrix))
    }

    fn visit_nodes(&self, visit: &mut Visit<'_>) {
        for (key, ids) in [("nodes", &self.nodes), ("joints", &self.joints)] {
            ids.iter().enumerate().for_each(|(index, &id)| visit(&[Key(key), Index(index)], id));
        }
        self.unknown.visit_nodes(&[], visit);
    }

    fn remap(&mut self, map: &dyn Fn(NodeId) -> NodeId) {
        self.nodes.iter_mut().chain(&mut self.joints).for_each(|id| *id = map(*id));
        self.unknown.remap(map);
    }

    fn keep_unknown(&mut self, read: &Json) {
        self.unknown = Unknown::of::<Self>(read);
        self.digits = ExactList::of(read.get(MATRICES));
    }

    fn restore_unknown(&self, written: &mut Json) {
        self.digits.restore(written.get_mut(MATRICES));
        self.unknown.restore(written);
    }

    fn has_digits(&self) -> bool {
        !self.digits.is_empty()
    }

    fn drop_stale_digits(&mut self) {
        self.digits.keep_if_fits(self.inverse_bind_matrices.as_flattened());
    }

    fn take_floats(&mut self) -> Floats {
        vec![std::mem::take(&mut self.inverse_bind_matrices).as_flattened().into()]
    }

    fn put_floats(&mut self, floats: Floats) -> Option<()> {
        let [floats] = &floats[..] else { return None };
        let (matrices, []) = floats.as_chunks() else { return None };
        self.inverse_bind_matrices = matrices.into();
        Some(())
    }
}

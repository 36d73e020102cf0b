//! A prefab, ready to be copied into many instances.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashSet;
use smol_str::SmolStr;

use crate::base::id::{IdMap, NodeId, Scope};
use crate::base::limits::Limits;
use crate::codec::component::{ComponentInfo, Payload};
use crate::codec::wire::{Context, DecodeState};
use crate::model::link::Link;
use crate::model::node::Node;
use crate::model::rig::Rigs;

/// A prefab, loaded and with its own eager instances expanded.
pub(crate) struct Template {
    /// Depth first.
    pub members: Vec<Member>,
    pub roots: Vec<usize>,
    pub index: IdMap<usize>,
    /// Every id that its components refer to, and how that is spelled.
    pub referenced: IdMap<SmolStr>,
    /// Its own source, and those of the prefabs that are expanded in it.
    pub sources: HashSet<SmolStr>,
    pub rigs: Rigs,
    /// The context that its components were decoded in, which has its embedded assets.
    pub context: Context,
    pub is_left_handed: bool,
    /// Its [identity](crate::base::sources::Home::identity).
    pub file: PathBuf,
    pub demand: Demand,
}

/// At most what a load has to allow for a prefab, with the prefabs that are expanded in it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Demand {
    pub footprint: Footprint,
    /// What the live components of each instance take of the budget.
    pub components: u64,
    /// What each instance is weighed at for the members that an inner instance removes.
    pub removed: u64,
    /// What each instance counts as. Members that an inner instance removes count too.
    pub nodes: u64,
    /// What reading it takes of the budget, once for all instances.
    pub reading: u64,
    /// How many prefabs lie within each other, with this one.
    pub depth: usize,
    /// The loosest that any of its files was read under.
    pub limits: Limits,
}

/// The memory that each instance of a prefab takes, but for what its live components hold.
#[derive(Clone, Copy, Default)]
pub(crate) struct Footprint {
    pub bytes: u64,
    /// How many ids it spells out. Each starts with the instance's own.
    pub spellings: u64,
    pub spelled_bytes: u64,
    pub longest_spelling: usize,
    /// The most parts that `/` divides one into.
    pub most_levels: u64,
}

pub(crate) struct Member {
    /// Without its components.
    pub node: Node,
    pub spelled: SmolStr,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// Sorted by name.
    pub components: Vec<Base>,
    /// Only for a placeholder.
    pub link: Option<Arc<Link>>,
}

/// A component as the prefab has it.
#[derive(Clone)]
pub(crate) struct Base {
    pub name: SmolStr,
    pub payload: Payload,
    /// `None` if it is only kept.
    pub info: Option<&'static ComponentInfo>,
    /// The quick way to a copy, unless the payload holds more than the component does.
    pub packed: Option<Vec<u8>>,
    pub has_references: bool,
    /// What it was migrated from, if it has `snapshot` fields.
    pub former: Option<Box<Payload>>,
}

impl Template {
    /// Whether `member` would be an id in this prefab, and none has it. One that leads into an instance
    /// which the scene has loaded for a member is that instance's business, or an ordinary node's.
    pub fn has_lost(&self, member: &str) -> bool {
        let is_foreign = |(id, _): (NodeId, &str)| {
            self.index.get(&id).is_some_and(|&index| {
                let Member { spelled, children, .. } = &self.members[index];
                let scope = Scope::new(spelled.clone());
                children.iter().all(|&child| scope.member(&self.members[child].spelled).is_none())
            })
        };
        !self.index.contains_key(&NodeId::spelled(member)) && !Scope::splits(member).any(is_foreign)
    }

    /// The state for decoding its packed components in an instance. Even a reference that dangles
    /// stays inside the instance, so that it cannot bind to a node of the outer scene.
    pub fn decoding(&self, scope: &Scope, max_nesting: usize) -> DecodeState {
        let redirects = self.referenced.keys().map(|&id| (id, scope.id(id))).collect();
        DecodeState { redirects, ..DecodeState::new(self.context.clone(), max_nesting) }
    }

    /// A template of just these members, each a root that is no placeholder.
    pub fn narrowed(&self, indices: impl Iterator<Item = usize>) -> Self {
        let alone = |member: &Member| Member {
            node: member.node.clone(),
            spelled: member.spelled.clone(),
            parent: None,
            children: Vec::new(),
            components: member.components.clone(),
            link: None,
        };
        let members = Vec::from_iter(indices.map(|index| alone(&self.members[index])));
        let mut referenced = IdMap::default();
        for base in members.iter().flat_map(|member| &member.components) {
            base.payload.json.visit_references(&mut |_, spelled| {
                referenced.insert(NodeId::spelled(spelled), spelled.into());
            });
        }
        Self {
            roots: (0..members.len()).collect(),
            index: members.iter().map(|member| member.node.id).zip(0..).collect(),
            members,
            referenced,
            sources: HashSet::default(),
            rigs: self.rigs.only_assets(),
            context: self.context.clone(),
            is_left_handed: self.is_left_handed,
            file: self.file.clone(),
            demand: Demand::default(),
        }
    }
}

impl Member {
    pub fn base(&self, name: &str) -> Option<&Base> {
        let place = self.components.binary_search_by(|base| base.name.as_str().cmp(name));
        Some(&self.components[place.ok()?])
    }

    pub fn node_in(&self, scope: &Scope) -> Node {
        self.node_with_id(scope.id(self.node.id), scope)
    }

    /// As [`Self::node_in`], for a caller that has hashed the `id` already.
    pub fn node_with_id(&self, id: NodeId, scope: &Scope) -> Node {
        let mut node = Node { id, ..self.node.clone() };
        node.json_mut().for_each(|json| json.redirect_references(&|it| Some(scope.spell(it))));
        node
    }

    pub fn link_in(&self, scope: &Scope) -> Option<Link> {
        let mut link = Link::clone(self.link.as_ref()?);
        link.redirect_references(&|member| Some(scope.spell(member)));
        Some(link)
    }
}

impl Base {
    pub fn payload_in(&self, scope: &Scope) -> Payload {
        let mut payload = self.payload.clone();
        if self.has_references {
            payload.json.redirect_references(&|member| Some(scope.spell(member)));
        }
        payload
    }
}

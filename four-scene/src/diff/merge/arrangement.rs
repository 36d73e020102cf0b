//! Which members one version of an instance has, and under which parents.

use std::collections::BTreeSet;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::prefabs::Prefabs;
use crate::base::id::{IdMap, NodeId, Scope};
use crate::diff::cycles::cycles;
use crate::model::link::{Link, MemberOverride};

/// The members whose overrides hold the links on the way to one, and then that one.
pub(super) type MemberPath = Vec<SmolStr>;

#[derive(Default)]
pub(super) struct Arrangement {
    /// The members of the prefabs that could be read.
    known: HashSet<NodeId>,
    /// The members that are instances of a prefab that could not.
    unread: HashSet<NodeId>,
    /// `None` stands for the instance.
    parents: IdMap<Option<NodeId>>,
    /// The spellings of the nodes that the link lists as children.
    listed: IdMap<SmolStr>,
    pub removed: HashSet<NodeId>,
    pub overrides: IdMap<Override>,
}

/// What a link says of one member, without any link that it gives that.
pub(super) struct Override {
    pub label: SmolStr,
    pub path: MemberPath,
    pub edits: MemberOverride,
}

#[derive(PartialEq)]
pub(super) enum Fate {
    Present,
    /// Along with this member.
    Removed(NodeId),
    Unknown,
}

impl Arrangement {
    pub fn of(link: &Link, scope: &Scope, prefabs: &mut Prefabs) -> Self {
        let mut arrangement = Self::default();
        arrangement.add(link, None, scope, &[], prefabs);
        arrangement
    }

    /// `inherited` is the link that a prefab gives the instance, which lies at `path`.
    fn add(
        &mut self,
        own: &Link,
        inherited: Option<Link>,
        scope: &Scope,
        path: &[SmolStr],
        prefabs: &mut Prefabs,
    ) {
        let top = (!path.is_empty()).then(|| NodeId::spelled(scope.spelled()));
        let template = prefabs.template(&own.source);
        self.unread.extend(top.filter(|_| template.is_none()));
        let members = template.as_ref().map_or(&[][..], |template| &template.members);
        for member in members {
            let parent = member.parent.map(|parent| scope.id(members[parent].node.id));
            self.known.insert(scope.id(member.node.id));
            self.parents.insert(scope.id(member.node.id), parent.or(top));
        }
        let link = inherited.unwrap_or_default().overlaid(own.clone());
        self.parents.extend(link.children.iter().map(|child| (NodeId::spelled(child), top)));
        let listed =
            link.overrides.values().flat_map(|edits| &edits.children).chain(&link.children);
        self.listed.extend(listed.map(|child| (NodeId::spelled(child), child.clone())));
        for (member, edits) in &link.overrides {
            let id = scope.id(NodeId::spelled(member));
            self.parents.extend(edits.children.iter().map(|it| (NodeId::spelled(it), Some(id))));
            self.removed.extend(edits.is_removed.then_some(id));
        }
        for (member, edits) in &own.overrides {
            let (label, path) =
                (scope.spell(member), [path, std::slice::from_ref(member)].concat());
            if let Some(inner) = edits.inner_link() {
                let index = template.as_ref().and_then(|it| it.index.get(&NodeId::spelled(member)));
                let inherited = index.and_then(|&index| members[index].link_in(scope));
                self.add(inner, inherited, &Scope::new(label.clone()), &path, prefabs);
            }
            let mut edits = edits.clone();
            edits.link.take_if(|_| own.overrides[member].inner_link().is_some());
            self.overrides.insert(NodeId::spelled(&label), Override { label, path, edits });
        }
    }

    pub fn fate(&self, label: &str) -> Fate {
        let enclosing = Vec::from_iter(Scope::splits(label).map(|(instance, _)| instance).skip(1));
        let mut is_certain = true;
        // A member of a placeholder that the link says nothing of goes with that placeholder.
        for id in [NodeId::spelled(label)].into_iter().chain(enclosing.into_iter().rev()) {
            let above = std::iter::successors(Some(id), |id| *self.parents.get(id)?);
            if let Some(gone) =
                above.take(self.parents.len() + 1).find(|id| self.removed.contains(id))
            {
                return Fate::Removed(gone);
            }
            is_certain &= id == NodeId::spelled(label) || !self.unread.contains(&id);
            if self.known.contains(&id) {
                return if is_certain { Fate::Present } else { Fate::Unknown };
            }
        }
        Fate::Unknown
    }

    /// The spellings of the nodes that this version may have under another parent than `base`, in order.
    pub fn moved_since<'a>(&'a self, base: &'a Self) -> BTreeSet<&'a SmolStr> {
        let listed = self.listed.iter().chain(&base.listed);
        listed
            .filter(|(id, _)| self.parents.get(id) != base.parents.get(id))
            .map(|it| it.1)
            .collect()
    }

    /// The overrides that remove this member or an ancestor of it.
    pub fn removals_above(&self, member: NodeId) -> impl Iterator<Item = &Override> {
        let above = std::iter::successors(Some(member), |id| *self.parents.get(id)?);
        let removed = above.take(self.parents.len() + 1).filter(|id| self.removed.contains(id));
        removed.filter_map(|id| self.overrides.get(&id))
    }

    /// Whether the moves of both sides together are known to leave a tree.
    pub fn moves_combine([base, one, another]: [&Self; 3]) -> bool {
        let moved = |side: &Self| {
            let places = side.parents.iter().filter(|(id, it)| base.parents.get(id) != Some(it));
            Vec::from_iter(places.map(|(&id, &parent)| (id, parent)))
        };
        let moves = IdMap::from_iter(moved(one).into_iter().chain(moved(another)));
        let parent = |id| *moves.get(&id).or(base.parents.get(&id))?;
        let is_known = |id: &NodeId| one.known.contains(id) && another.known.contains(id);
        !(one.known.is_empty() || another.known.is_empty())
            && moves.values().flatten().all(is_known)
            && cycles(moves.keys().copied(), parent).is_empty()
    }
}

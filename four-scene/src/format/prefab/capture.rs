//! Working out an instance's overrides, by comparing its members with the prefab.

use smol_str::SmolStr;

use crate::base::id::{NodeId, Scope, Slot};
use crate::codec::component::{Codec, Columns, TypeTable};
use crate::codec::json::{Json, Members};
use crate::codec::wire::{Context, DecodeState};
use crate::format::Findings;
use crate::graph::{Graph, Membership, Storage};
use crate::ledger::{Expansion, Instance};
use crate::model::Member;
use crate::model::link::{Link, MemberLink, MemberOverride, pose_keys};
use crate::model::node::{Node, OVERRIDABLE_KEYS, node_key_differs, read_node_key};

pub(crate) struct Capturer<'c, H> {
    pub(super) graph: &'c Graph<H>,
    /// A component of any other type is left out. `None` takes every type.
    pub(super) types: Option<&'c TypeTable>,
    pub findings: Findings,
    /// Every reference that the members' live components hold.
    pub references: Vec<NodeId>,
    pub(super) codec: Codec,
    /// Where a base is decoded, to be compared the way that it would be saved.
    pub(super) scratch: Columns,
}

/// The instance at hand.
pub(super) struct Subject<'s> {
    id: NodeId,
    pub scope: Scope,
    pub expansion: &'s Expansion,
    /// For the prefab's packed components. Most instances never need it.
    pub decoding: Option<DecodeState>,
    /// As [`Membership::members`], if they have been gathered.
    members: Option<&'s [Option<Slot>]>,
    /// The link that a prefab gives it, if it is a placeholder of one.
    pub inherited: Option<Link>,
}

impl<'c, H: Storage> Capturer<'c, H> {
    pub fn new(
        graph: &'c Graph<H>,
        types: Option<&'c TypeTable>,
        context: &Context,
        findings: Findings,
    ) -> Self {
        let codec = Codec::new(context, graph.ledger.limits.nesting);
        Self { graph, types, findings, references: Vec::new(), codec, scratch: Columns::default() }
    }

    /// The link of the `instance` at `slot`, with every edit of its members.
    pub fn link(&mut self, slot: Slot, instance: &Instance, membership: &Membership) -> Link {
        let (graph, mut link) = (self.graph, instance.link().clone());
        let Some(expansion) = instance.expansion() else { return link };
        let mut subject = self.subject(slot, &link, expansion, Some(&membership.members));
        let live = graph.tree.children(slot);
        link.children = self.children(&subject, live, None, &link.children);
        for (index, member) in expansion.template.members.iter().enumerate() {
            let before = link.overrides.remove(&member.spelled).unwrap_or_default();
            let edits = match self.member_slot(&subject, index) {
                Some(slot) => self.member(&mut subject, index, slot, before),
                None => self.absent_member(&subject, member, before),
            };
            if !edits.is_empty() {
                link.overrides.insert(member.spelled.clone(), edits);
            }
        }
        link
    }

    /// A link with the source of the `instance` at `slot`, and the overrides of just these `members`.
    pub fn partial_link(&mut self, slot: Slot, instance: &Instance, members: &[Slot]) -> Link {
        let (graph, whole) = (self.graph, instance.link());
        let mut link = Link::new(&whole.source, whole.is_lazy);
        let Some(expansion) = instance.expansion() else { return link };
        let mut subject = self.subject(slot, whole, expansion, None);
        for (slot, claim) in members.iter().filter_map(|&it| Some((it, graph.owner(it)?))) {
            let spelled = &graph.ledger.member(claim).spelled;
            let before = whole.overrides.get(spelled).cloned().unwrap_or_default();
            let edits = self.member(&mut subject, claim.index, slot, before);
            link.overrides.insert(spelled.clone(), edits);
        }
        link
    }

    fn subject<'s>(
        &self,
        slot: Slot,
        link: &Link,
        expansion: &'s Expansion,
        members: Option<&'s [Option<Slot>]>,
    ) -> Subject<'s> {
        let id = self.graph.tree.node(slot).id;
        let inherited = self.inherited_link(slot).filter(|it| it.source == link.source);
        let scope = self.graph.ledger.scope(id);
        Subject { id, scope, expansion, decoding: None, members, inherited }
    }

    /// `None` if the member is removed or has left.
    fn member_slot(&self, subject: &Subject<'_>, index: usize) -> Option<Slot> {
        let look_up = || {
            let id = subject.scope.id(subject.expansion.template.members[index].node.id);
            self.graph.owner_of(id).filter(|claim| claim.instance == subject.id)?;
            self.graph.tree.slot(id)
        };
        subject.members.map_or_else(look_up, |members| members[index])
    }

    /// An absent member keeps its overrides, for a `revert` that brings it back.
    fn absent_member(
        &self,
        subject: &Subject<'_>,
        member: &Member,
        mut edits: MemberOverride,
    ) -> MemberOverride {
        let exists = |id| self.graph.tree.slot(id).is_some();
        // Those that are still here had left it, and must neither go nor come back with it. But a file
        // may have an ordinary node waiting for a member that it removes.
        let is_waiting = |id| edits.is_removed && self.graph.owner_of(id).is_none();
        edits.children.retain(|child| {
            let id = NodeId::spelled(child);
            !exists(id) || is_waiting(id)
        });
        // One that went with its parent needs no word of its own. One that has left does, since its id
        // would be taken if the prefab moved it elsewhere.
        edits.is_removed |=
            member.parent.is_none_or(|parent| self.member_slot(subject, parent).is_some())
                || exists(subject.scope.id(member.node.id));
        edits
    }

    /// The `live` children of a member, or with `None` of the instance, from the first that is not
    /// where the prefab would put it.
    fn children(
        &self,
        subject: &Subject<'_>,
        live: impl Iterator<Item = Slot>,
        member: Option<&Member>,
        before: &[SmolStr],
    ) -> Vec<SmolStr> {
        let (Graph { tree, ledger, .. }, template) = (self.graph, &subject.expansion.template);
        let base = member.map_or(&template.roots, |member| &member.children);
        let mut in_order = base.iter().map(|&index| self.member_slot(subject, index));
        let tail = live.skip_while(|&child| in_order.any(|base| base == Some(child)));
        let mut tail = Vec::from_iter(tail.map(|child| tree.node(child).id));
        // The instance's own children follow the members without being listed.
        let is_member = |&id: &NodeId| ledger.claim(id).is_some_and(|it| it.instance == subject.id);
        if member.is_none() && !tail.iter().any(is_member) {
            tail.clear();
        }
        // So do those that it got while it was not loaded, and loading it is no edit of its link.
        let (unlisted, rest) = tail.split_at(tail.len().saturating_sub(before.len()));
        let is_as_before = || rest.iter().copied().eq(before.iter().map(|it| NodeId::spelled(it)));
        if member.is_none() && !unlisted.iter().any(is_member) && is_as_before() {
            tail.drain(..unlisted.len());
        }
        let is_gone = |spelled: &&SmolStr| {
            subject.scope.member(spelled).is_some_and(|member| template.has_lost(member))
                && tree.slot(NodeId::spelled(spelled)).is_none()
        };
        let listed = tail.into_iter().map(|child| ledger.labels.spell(child));
        listed.chain(before.iter().filter(is_gone).cloned()).collect()
    }

    fn member(
        &mut self,
        subject: &mut Subject<'_>,
        index: usize,
        slot: Slot,
        before: MemberOverride,
    ) -> MemberOverride {
        let (graph, member) = (self.graph, &subject.expansion.template.members[index]);
        let node = graph.tree.node(slot);
        let (link, children) = match graph.ledger.instance(node.id) {
            Some(inner) => {
                let membership = graph.membership(slot);
                // In a file, the nodes that are added to the inner members wait under this one. Those that
                // the prefab has waiting there are no reason for a list by themselves.
                let is_moved_by_inner_link = |child: &Slot| {
                    let claim = graph.ledger.claim(graph.tree.node(*child).id);
                    graph.tree.parent(*child) != slot
                        && claim.is_some_and(|claim| {
                            claim.instance == subject.id
                                && graph.ledger.member(claim).parent == Some(index)
                        })
                };
                let waiting = || membership.added.iter().copied();
                let others = waiting().filter(|child| !is_moved_by_inner_link(child));
                let mut children = self.children(subject, others, Some(member), &before.children);
                if !children.is_empty() {
                    children = self.children(subject, waiting(), Some(member), &before.children);
                }
                let link = self.link(slot, inner, &membership);
                (self.over_inherited(link, member.link_in(&subject.scope)), children)
            }
            None => (
                member.link.as_ref().map(|_| MemberLink::Cut),
                self.children(subject, graph.tree.children(slot), Some(member), &before.children),
            ),
        };
        MemberOverride {
            keys: node_keys(&member.node, node, before.keys),
            link,
            children,
            components: self.components(subject, member, slot, before.components),
            ..MemberOverride::default()
        }
    }

    /// How the link of a member differs from the one that its prefab gives it.
    fn over_inherited(&self, mut link: Link, inherited: Option<Link>) -> Option<MemberLink> {
        if let Some(inherited) = inherited {
            if self.graph.ledger.home.is_same_file(&link.source, &inherited.source) {
                link.source.clone_from(&inherited.source);
            }
            link = link.without(&inherited)?;
        }
        Some(MemberLink::To(link.into()))
    }

    fn inherited_link(&self, slot: Slot) -> Option<Link> {
        let (claim, ledger) = (self.graph.owner(slot)?, &self.graph.ledger);
        ledger.member(claim).link_in(&ledger.scope(claim.instance))
    }
}

/// The keys in which `node` differs from `base`, and those that are `pinned`.
fn node_keys(base: &Node, node: &Node, mut pinned: Members) -> Members {
    let is_unknown = |(key, _): &mut (SmolStr, Json)| !OVERRIDABLE_KEYS.contains(&key.as_str());
    let unknown = Members::from_iter(pinned.extract_if(.., is_unknown));
    let is_pinned = |key: &str| pinned.iter().any(|(pin, _)| pin == key);
    let overridden = |key: &str| {
        (is_pinned(key) || node_key_differs(node, base, key))
            .then(|| (key.into(), read_node_key(node, key)))
    };
    let mut keys = Members::from_iter(overridden("name"));
    let is_plain = node.details.is_none() && base.details.is_none() && pinned.is_empty();
    if !(is_plain && node.transform.has_bits_of(&base.transform)) {
        keys.extend(pose_keys::differences(&base.pose(), &node.pose(), is_pinned));
        keys.extend(overridden("visible"));
    }
    keys.extend(unknown);
    keys
}

//! One member's override: taking it out of its link, and putting the migrated one back.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::Migrator;
use super::difference::Migrated;
use super::overrides::Progress;
use super::prefabs::{Original, Prefab};
use crate::base::error::{DiagnosticKind, Place};
use crate::base::id::{Namesakes, NodeId, Scope, Slot};
use crate::codec::wire::Problem;
use crate::format::prefab::lost_pin;
use crate::graph::{Graph, Storage};
use crate::model::link::{ComponentOverride, Link, MemberLink, MemberOverride};
use crate::model::node::INSTANCE;

/// A link, be it a node's own or one that an override gives a member.
pub(super) struct Site {
    /// The node of the document that holds it.
    pub slot: Slot,
    /// The members that lead from that node's link to this one.
    path: Vec<SmolStr>,
    outer: Option<Rc<Site>>,
    pub scope: Scope,
    source: SmolStr,
    /// Whether it, or a link around it, is lazy.
    pub is_lazy: bool,
    replaces: bool,
    /// The link that a prefab gives the same member, before the step and after it.
    inherited: [OnceCell<Option<Link>>; 2],
}

pub(super) struct Subject {
    pub site: Rc<Site>,
    pub member: SmolStr,
    /// The member's id as the document would spell it.
    pub label: SmolStr,
    /// The id of its stand-in.
    pub id: NodeId,
    /// Its node keys and components.
    pub edits: MemberOverride,
    /// The best that has been made of it so far, or why nothing has.
    pub outcome: Result<Migrated, String>,
    /// By the name of each retired component that it overrides.
    pub fates: BTreeMap<SmolStr, Fate>,
    /// The prefab that has the member at the override's version, and the member's id there.
    pub home: Option<(Rc<Prefab>, NodeId)>,
}

/// Whether the override of a retired component may be dropped after the last step.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    /// A step has made something of it.
    Used,
    /// No step has, although each saw the whole member.
    Ignored,
    /// The step from this version may have passed over it for want of the member's other components.
    Doubted(u32),
}

impl Migrator<'_> {
    /// In the order of `links`.
    pub(super) fn subjects(
        &self,
        graph: &Graph,
        links: &[(Slot, Link)],
        file: &str,
    ) -> Vec<Subject> {
        let (mut subjects, mut ids) = (Vec::new(), HashSet::default());
        let (resolve, mut spare_ids) = (self.reading.home.resolver_for(file), Namesakes::default());
        for &(slot, ref link) in links {
            let instance = graph.ledger.labels.spell(graph.tree.node(slot).id);
            let mut pending = vec![(link, instance, Vec::new(), None::<Rc<Site>>)];
            while let Some((link, instance, path, outer)) = pending.pop() {
                let site = Rc::new(Site {
                    slot,
                    path,
                    scope: Scope::new(instance),
                    source: resolve(&link.source),
                    is_lazy: link.is_lazy || outer.as_ref().is_some_and(|it| it.is_lazy),
                    replaces: link.replaces,
                    inherited: Default::default(),
                    outer,
                });
                for (member, edits) in &link.overrides {
                    let label = site.scope.spell(member);
                    if let Some(inner) = edits.inner_link() {
                        let path = [&site.path[..], std::slice::from_ref(member)].concat();
                        pending.push((inner, label.clone(), path, Some(site.clone())));
                    }
                    if edits.keys.is_empty() && edits.components.is_empty() {
                        continue;
                    }
                    // A member that has left its instance still has the id.
                    let mut id = NodeId::spelled(&label);
                    while graph.tree.slot(id).is_some() || !ids.insert(id) {
                        id = spare_ids.next_id(Some(id), &label);
                    }
                    let edits = MemberOverride {
                        replaces: edits.replaces,
                        keys: edits.keys.clone(),
                        components: edits.components.clone(),
                        ..MemberOverride::default()
                    };
                    let (site, member) = (site.clone(), member.clone());
                    subjects.push(Subject {
                        site,
                        member,
                        label,
                        id,
                        edits,
                        outcome: Err(String::new()),
                        fates: BTreeMap::new(),
                        home: None,
                    });
                }
            }
        }
        subjects
    }

    /// The member that an override is applied to, at the version before the step or after it.
    pub(super) fn original_of(&mut self, subject: &Subject, version: u32) -> Option<Original> {
        let site = &*subject.site;
        let found = self.original(&site.source, &subject.member, version)?.in_scope(&site.scope);
        let inherited = site.inherited[version as usize % 2].get_or_init(|| {
            let (outer, holder) = site.outer.as_ref().zip(site.path.last())?;
            let mut link = Link::clone(&*self.original(&outer.source, holder, version)?.link?);
            link.redirect_references(&|member| Some(outer.scope.spell(member)));
            (!site.replaces && self.reading.home.is_same_file(&link.source, &site.source))
                .then_some(link)
        });
        Some(match inherited {
            Some(link) if !subject.edits.replaces => found.overridden(link, &subject.member),
            _ => found,
        })
    }
}

impl Subject {
    /// Puts the outcome into the link of its node, and says whether that has changed.
    pub fn write_into(
        self,
        mut link: &mut Link,
        graph: &Graph,
        from: u32,
        progress: &mut Progress,
    ) -> bool {
        let Self { site, member, label, id, edits: old, outcome, fates, .. } = self;
        let (mut problems, is_last) = (Vec::new(), progress.last_version == Some(from + 1));
        let mut refuse = |fate: &str, from: u32, reason: &str| {
            let message = format!(
                "this override is {fate}, since the migration from save version {from} to {} \
                 cannot take it: {reason}",
                from + 1
            );
            problems.push(Problem::new(DiagnosticKind::Migration, message));
        };
        let is_plain =
            |change: &ComponentOverride| !matches!(change, ComponentOverride::Unknown(_));
        let Migrated { mut edits, spawned, changed, lost_pins } =
            outcome.unwrap_or_else(|reason| {
                let mut edits = old.clone();
                edits
                    .components
                    .values_mut()
                    .filter(|it| is_plain(it))
                    .for_each(|it| it.leave_at(from));
                refuse(if edits == old { "applied as it is" } else { KEPT }, from, &reason);
                Migrated { edits, ..Migrated::default() }
            });
        edits.components.retain(|key, change| match fates.get(key.name()) {
            _ if !(is_last && is_plain(change)) => true,
            Some(&Fate::Doubted(version)) => {
                let name = key.name();
                refuse(KEPT, version, &format!("it makes nothing of the retired `{name}` without the member's other components"));
                change.leave_at(version);
                true
            }
            fate => fate.is_none(),
        });
        problems.extend(lost_pins.iter().map(|field| lost_pin(field)));
        let members = site.path.iter().chain([&member]);
        let place =
            Vec::from_iter(members.flat_map(|it| [INSTANCE, "overrides", it].map(Place::Key)));
        let located = |it: Problem| graph.diagnostic(Some(site.slot), None, it.within(&place));
        progress.warnings.extend(problems.into_iter().map(located));
        progress.fates.insert(label, fates);
        progress.changed.extend(changed.into_iter().map(|name| (id, name)));
        if edits == old && spawned.is_empty() {
            return false;
        }
        for holder in &site.path {
            match link.overrides.get_mut(holder).and_then(|it| it.link.as_mut()) {
                Some(MemberLink::To(inner)) => link = inner,
                _ => unreachable!("the path was taken from this link"),
            }
        }
        for (member, edits) in spawned.into_iter().chain([(member, edits)]) {
            let entry = link.overrides.entry(member).or_default();
            (entry.keys, entry.components) = (edits.keys, edits.components);
            entry.is_removed |= edits.is_removed;
        }
        true
    }
}

const KEPT: &str = "kept but not applied";

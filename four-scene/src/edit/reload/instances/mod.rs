//! Giving both versions of a file the members that the scene has, and working out what each instance
//! is afterwards.

mod links;
mod templates;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::leavers::has_left;
use super::three_way::merged;
use super::update::Mode;
use crate::base::error::{Diagnostic, Place, Result};
use crate::base::id::{NodeId, Slot};
use crate::codec::json::Json;
use crate::codec::parts::Parts;
use crate::codec::wire::Problem;
use crate::diff::Level;
use crate::edit::{Step, Transaction};
use crate::format::prefab::{Expander, member_id_taken};
use crate::format::{LoadOptions, Loader, Site};
use crate::graph::{Graph, Storage, Taken};
use crate::ledger::{Expansion, Instance, Templates};
use crate::model::Template;
use crate::model::link::{AnyLink, Link, MemberOverride};
use crate::model::node::{INSTANCE, Node};

/// What a node that is or was an instance ends up as.
pub(super) struct Outcome {
    pub id: NodeId,
    instance: Option<Instance>,
    /// Whether it only has a [narrowed](Template::narrowed) template's members.
    is_narrowed: bool,
}

/// The members of an instance whose keys and components a patch changes.
pub(crate) struct Narrowed {
    pub template: Arc<Template>,
    /// Their whole overrides before the patch, with the children and links that the versions lack.
    pub captured: BTreeMap<SmolStr, MemberOverride>,
}

pub(super) struct Versions<'e, 'r> {
    pub live: &'e Graph,
    pub options: &'e LoadOptions,
    pub mode: Mode<'e>,
    pub old: Loader<'r>,
    pub new: Loader<'r>,
    /// Those for `new`.
    pub templates: Templates,
    /// The scene's own templates by their files, until each has been compared with its successor.
    pub predecessors: HashMap<&'e Path, &'e Template>,
    /// The instances that [have left](has_left) another. They may have got stand-ins since.
    pub left: HashSet<NodeId>,
    pub warnings: &'e mut Vec<Diagnostic>,
}

fn link_of(graph: &Graph, id: NodeId) -> Option<Json> {
    graph.ledger.instance(id).map(Instance::link_json).or_else(|| Some(graph.link(id)?.to_json()))
}

/// Makes a node of one version a placeholder with this link.
fn set_link(graph: &mut Graph, slot: Slot, link: &Json) -> Result<(), Problem> {
    let (instance, node) = (Instance::parse(link.clone())?, graph.tree.node_mut(slot));
    // The link that the node has gives the new one its place among the keys.
    if let Some(Ok(former)) = Instance::take_from(node) {
        graph.ledger.set_instance(node.id, former);
    }
    graph.ledger.set_instance(node.id, instance);
    Ok(())
}

fn instances(graph: &Graph) -> impl Iterator<Item = NodeId> {
    graph.links().into_iter().map(|(slot, _)| graph.tree.node(slot).id)
}

impl Versions<'_, '_> {
    /// An instance comes before those among its members, which get their links from it.
    pub fn run(&mut self) -> Result<Vec<Outcome>> {
        let (live, is_patch) = (self.live, matches!(self.mode, Mode::Patch(_)));
        let mut pending =
            Vec::from_iter(instances(&self.new.graph).chain(instances(&self.old.graph)));
        if !is_patch {
            pending.extend(instances(live).filter(|&id| live.ledger.is_loaded(id)));
        }
        // An instance in one version may be a member in the other, which has to have it by then.
        let labels = [&self.new.graph, &self.old.graph, live].map(|graph| &graph.ledger.labels);
        pending.sort_by_cached_key(|&id| {
            labels.iter().find_map(|it| it.get(id)).map_or(0, |label| label.matches('/').count())
        });
        let (mut seen, mut outcomes, mut whole) = (HashSet::default(), Vec::new(), Vec::new());
        pending.reverse();
        while let Some(id) = pending.pop() {
            if let Mode::Patch(extent) = self.mode
                && let Some(narrowed) = extent.narrowed.get(&id)
            {
                outcomes.extend(seen.insert(id).then(|| self.narrowed(id, narrowed)));
            } else if seen.insert(id) {
                if !is_patch {
                    self.stand_in(id);
                }
                outcomes.extend(self.instance(id)?);
                pending.extend(self.inner_instances(id).into_iter().rev());
                whole.push(id);
            }
        }
        // This comes last, since any instance of the old version may be giving up an id.
        if is_patch {
            whole.into_iter().for_each(|id| self.check_new_members(id));
        }
        Ok(outcomes)
    }

    fn narrowed(&mut self, id: NodeId, Narrowed { template, captured }: &Narrowed) -> Outcome {
        for version in [&mut self.old, &mut self.new] {
            expand(version, self.live, id, link_of(&version.graph, id).as_ref(), template);
        }
        // A patch pins all the overrides of a member that it changes.
        let instance = self.new.graph.ledger.instance(id).map(|instance| {
            let mut link = instance.link().clone();
            for member in template.members.iter().map(|member| &member.spelled) {
                let Some(whole) = captured.get(member) else { continue };
                let edits = link.overrides.entry(member.clone()).or_default();
                edits.children.clone_from(&whole.children);
                edits.link.clone_from(&whole.link);
            }
            instance.with_link(link)
        });
        Outcome { id, instance, is_narrowed: true }
    }

    /// A patch's versions lack most of the scene, so expanding has not seen every id that is taken.
    fn check_new_members(&mut self, id: NodeId) {
        let (old, new, scope) = (&self.old.graph, &self.new.graph, self.new.graph.ledger.scope(id));
        let Some((slot, expansion)) = new.tree.slot(id).zip(new.ledger.expansion(id)) else {
            return;
        };
        let problem = expansion.template.members.iter().find_map(|member| {
            let member_id = scope.id(member.node.id);
            new.owner_of(member_id)?;
            let taken = self.live.taken(member_id, None).filter(|taken| match taken {
                Taken::RemovedMember(instance) => old.link(*instance).is_none(),
                _ => old.tree.slot(member_id).is_none(),
            })?;
            Some(member_id_taken(self.live, &scope.spell(&member.spelled), taken))
        });
        if let Some(problem) = problem {
            self.new.findings.error(Site::node(slot), problem);
        }
    }

    /// Gives an instance that the game has spawned, or has moved out of another, a node in both versions,
    /// where it never changes.
    fn stand_in(&mut self, id: NodeId) {
        let (live, old) = (self.live, &self.old.graph);
        let is_spawned = old.tree.slot(id).is_none() && live.owner_of(id).is_none();
        if has_left(live, [old, &self.new.graph], id) {
            self.left.insert(id);
        } else if !(is_spawned && live.ledger.is_loaded(id)) {
            return;
        }
        for Graph { tree, ledger, .. } in [&mut self.old.graph, &mut self.new.graph] {
            self.live.ledger.labels.get(id).inspect(|&label| ledger.labels.learn(id, label.into()));
            if tree.slot(id).is_none() {
                tree.add(Node::new(id, ""), Slot::SCENE);
            }
        }
    }

    fn inner_instances(&self, id: NodeId) -> Vec<NodeId> {
        let graphs = [&self.new.graph, &self.old.graph];
        let has_link = |member: &NodeId| {
            let is_loaded = self.live.ledger.is_loaded(*member);
            graphs
                .iter()
                .any(|it| it.link(*member).is_some() || is_loaded && it.owner_of(*member).is_some())
        };
        let members = |graph: &Graph| -> Vec<_> {
            let (Some(expansion), scope) = (graph.ledger.expansion(id), graph.ledger.scope(id))
            else {
                return Vec::new();
            };
            expansion.template.members.iter().map(|member| scope.id(member.node.id)).collect()
        };
        graphs.into_iter().flat_map(members).filter(has_link).collect()
    }

    fn instance(&mut self, id: NodeId) -> Result<Option<Outcome>> {
        if self.live.tree.slot(id).is_none() && self.old.graph.tree.slot(id).is_some() {
            return Ok(None);
        }
        let [old, pinned, new] = self.links(id);
        let returned = self.returned_members(id);
        let with_returned = self.link_with_returned(id, &returned);
        let live = with_returned.or_else(|| pinned.clone());
        let source = |link: &Option<Json>| link.as_ref()?.get("source").cloned();
        let is_lazy =
            |link: &Option<Json>| link.as_ref().is_some_and(|it| AnyLink::Written(it).is_lazy());
        let expansion = self.live.ledger.expansion(id);
        // The game may have unpacked it, or made it an instance of something else.
        let is_linked_as_filed = source(&old) == source(&live);
        let is_edited = old != new && (is_linked_as_filed || source(&old) != source(&new));
        // The scene's own link has the pins, but none of the edits that a save has captured.
        let goes_by_file = is_edited || matches!(self.mode, Mode::Patch(_));

        let is_reloaded = matches!(self.mode, Mode::Reload { .. }) && expansion.is_some();
        let [old, new] = match is_reloaded && is_edited && source(&new) == source(&live) {
            true if is_linked_as_filed => self.with_pins(id, [old, new], &live),
            _ => [old, new],
        };

        if let Some(Expansion { template, .. }) = expansion {
            let link = if goes_by_file && is_linked_as_filed { &old } else { &live };
            expand(&mut self.old, self.live, id, link.as_ref(), template);
        }
        let Some(slot) = self.new.graph.tree.slot(id) else { return Ok(None) };
        let link = if goes_by_file { &new } else { &live };
        let was_missing =
            matches!(self.mode, Mode::Reload { were_missing } if were_missing.contains(&id));
        let is_new = source(link) != source(&live) || is_lazy(link) != is_lazy(&live);
        let is_due = (is_new || was_missing) && !is_lazy(link);
        // A patch that gives it another link leaves it as a load would. A reload keeps it running.
        let stays_loaded = expansion.is_some() && !(is_new && matches!(self.mode, Mode::Patch(_)));
        if let Some(link) = link.as_ref().filter(|_| stays_loaded || is_due)
            && let Some(template) = self.template(slot, link, expansion.is_some() && !is_new)?
        {
            let nodes = self.new.graph.tree.len() + template.members.len();
            self.options.limits.check_nodes(nodes)?;
            expand(&mut self.new, self.live, id, Some(link), &template);
        }

        // Expanding has brought both links up to this build's names and versions.
        let [old, new] = [&self.old.graph, &self.new.graph].map(|graph| link_of(graph, id));
        let fresh = self.new.graph.ledger.expansion(id).cloned();
        let link = match self.mode {
            Mode::Patch(_) if !is_edited => return Ok(None),
            Mode::Patch(_) => new,
            _ if is_edited => merged(Level::Link, [&old, &pinned, &new].map(Option::as_ref)),
            _ if fresh.is_some() => new,
            _ => pinned,
        };
        let instance =
            link.map(Instance::parse).transpose().map_err(|it| self.in_link(slot, it))?;
        let instance = instance.map(|instance| match fresh {
            Some(expansion) if matches!(self.mode, Mode::Patch(_)) && stays_loaded => {
                Instance::loaded(self.with_only_changes_pinned(id, instance.into_link()), expansion)
            }
            Some(expansion) if !is_edited => {
                Instance::loaded(self.as_pinned(id, instance.into_link(), &returned), expansion)
            }
            Some(expansion) => Instance::loaded(instance.into_link(), expansion),
            None if is_edited && matches!(self.mode, Mode::Reload { .. }) => {
                self.kept_apart(id, instance)
            }
            None => instance,
        });
        Ok(Some(Outcome { id, instance, is_narrowed: false }))
    }

    fn in_link(&self, slot: Slot, problem: Problem) -> Diagnostic {
        self.new.graph.diagnostic(Some(slot), None, problem.within(&[Place::Key(INSTANCE)]))
    }
}

fn expand(
    loader: &mut Loader<'_>,
    live: &Graph,
    id: NodeId,
    link: Option<&Json>,
    template: &Arc<Template>,
) {
    let Some((slot, link)) = loader.graph.tree.slot(id).zip(link) else { return };
    match set_link(&mut loader.graph, slot, link) {
        Ok(()) => drop(Expander::new(loader, slot, template).into_part_of(&live.tree).expand()),
        Err(problem) => loader.findings.error(Site::node(slot), problem),
    }
}

impl Outcome {
    /// The whole template that it is loaded from.
    pub fn template(&self) -> Option<&Arc<Template>> {
        Some(&self.instance.as_ref().filter(|_| !self.is_narrowed)?.expansion()?.template)
    }

    /// The step that frees its members' ids, if it is loaded and does not stay so from the same prefab.
    pub fn release(&self, live: &Graph) -> Option<Step> {
        let former = live.ledger.instance(self.id).filter(|_| !self.is_narrowed)?;
        let file = &former.expansion()?.template.file;
        let placeholder = || Instance::placeholder(former.link().clone());
        let goes = self.template().is_none_or(|template| template.file != *file);
        goes.then(|| Step::SetInstance(self.id, Some(placeholder())))
    }

    /// `remains` says whether the scene has the node afterwards.
    pub fn into_step(self, remains: bool) -> Step {
        match self.instance.filter(|_| remains) {
            Some(narrowed) if self.is_narrowed => Step::SetOverrides(self.id, narrowed),
            instance => Step::SetInstance(self.id, instance),
        }
    }
}

/// Makes the overrides that the scene has saved its own, as loading that file would.
pub(crate) fn adopt_links(live: &Graph, old: &Graph, saved: &Graph) -> Transaction {
    let mut transaction = Transaction::default();
    for id in instances(saved) {
        let [old, ours, new] = [old, live, saved].map(|graph| link_of(graph, id));
        let is_same_prefab = ours
            .as_ref()
            .zip(new.as_ref())
            .is_some_and(|(a, b)| Level::Link.parts(&[a, b]) == Parts::Members);
        // A placeholder's link has all of its edits already.
        if let Some(instance) = live.ledger.instance(id).filter(|it| it.expansion().is_some())
            && is_same_prefab
            && let Some(link) = merged(Level::Link, [&old, &ours, &new].map(Option::as_ref))
            && let Ok(link) = Link::parse(&link)
        {
            transaction.push(Step::SetInstance(id, Some(instance.with_link(link))));
        }
    }
    transaction
}

//! Giving both versions of a file the members that the scene has, and working out what each instance
//! is afterwards.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::leavers::{has_left, keep_out};
use super::steady::steady_template;
use super::three_way::merged;
use super::update::Mode;
use crate::base::error::{Diagnostic, DiagnosticKind, Place, Result};
use crate::base::id::{NodeId, Slot};
use crate::base::sources::resolve;
use crate::codec::json::Json;
use crate::codec::parts::Parts;
use crate::codec::wire::Problem;
use crate::diff::Level;
use crate::edit::{Step, Transaction};
use crate::format::prefab::{Expander, Updater, member_id_taken};
use crate::format::{LoadOptions, Loader, Reading, Site};
use crate::graph::{Graph, Storage, Taken};
use crate::io::{Library, Purpose};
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
        let in_link = |problem: Problem| {
            self.new.graph.diagnostic(Some(slot), None, problem.within(&[Place::Key(INSTANCE)]))
        };
        let instance = link.map(Instance::parse).transpose().map_err(in_link)?;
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

    /// A patch pins the overrides of the members that it changes. The `patched` link has every edit of the
    /// others too, and those keep the pins that they had.
    fn with_only_changes_pinned(&self, id: NodeId, mut patched: Link) -> Link {
        let [Some(old), Some(live)] = [&self.old.graph, self.live].map(|it| it.ledger.link(id))
        else {
            return patched;
        };
        let changed = |member: &SmolStr| {
            old.overrides.get(member) != patched.overrides.get(member)
                || self.is_taken_away(id, member)
        };
        let pinned = live.overrides.iter().filter(|(member, _)| !changed(member));
        let given = patched.overrides.iter().filter(|(member, _)| changed(member));
        let kept = pinned.chain(given).filter(|(_, edits)| !edits.is_empty());
        patched.overrides = kept.map(|(member, edits)| (member.clone(), edits.clone())).collect();
        patched
    }

    /// Whether a patch takes a member away, or the parent of one that is away already. Only the link can
    /// hold that member's edits from then on.
    fn is_taken_away(&self, instance: NodeId, spelled: &str) -> bool {
        let (old, new) = (&self.old.graph, &self.new.graph);
        let scope = new.ledger.scope(instance);
        let id = scope.id(NodeId::spelled(spelled));
        let parent = || {
            let members = &new.ledger.expansion(instance)?.template.members;
            let claim = new.ledger.claim(id).filter(|it| it.instance == instance)?;
            Some(scope.id(members[members[claim.index].parent?].node.id))
        };
        let goes = |id| old.owner_of(id).is_some() && new.owner_of(id).is_none();
        goes(id) || new.owner_of(id).is_none() && parent().is_some_and(goes)
    }

    /// A link has a member as removed from when it left. One that is back follows the prefab again, unless
    /// the file has it as a node of its own.
    fn returned_members(&self, id: NodeId) -> Vec<SmolStr> {
        let (Mode::Reload { .. }, Some(link)) = (self.mode, self.live.ledger.link(id)) else {
            return Vec::new();
        };
        let scope = self.live.ledger.scope(id);
        let is_back = |spelled: &&SmolStr| {
            let member = scope.id(NodeId::spelled(spelled));
            self.live.owner_of(member).is_some()
                && [&self.old, &self.new].iter().all(|it| it.graph.tree.slot(member).is_none())
        };
        let removed = link.overrides.iter().filter(|(_, edits)| edits.is_removed);
        removed.map(|(spelled, _)| spelled).filter(is_back).cloned().collect()
    }

    /// The scene's link, changed so that it gives the `returned` members too. `None` if there are none.
    fn link_with_returned(&self, id: NodeId, returned: &[SmolStr]) -> Option<Json> {
        let mut link = self.live.ledger.link(id).filter(|_| !returned.is_empty())?.clone();
        let scope = self.live.ledger.scope(id);
        for spelled in returned {
            link.overrides.entry(spelled.clone()).or_default().is_removed = false;
            // Its parent in the prefab may still be away.
            link.children.push(scope.spell(spelled));
        }
        Some(link.into_json())
    }

    /// Undoes [`Self::link_with_returned`], since a reload neither pins nor reverts anything.
    fn as_pinned(&self, id: NodeId, mut link: Link, returned: &[SmolStr]) -> Link {
        if let Some(pinned) = self.live.ledger.link(id).filter(|_| !returned.is_empty()) {
            link.children.clone_from(&pinned.children);
            for spelled in returned {
                link.overrides.entry(spelled.clone()).or_default().is_removed = true;
            }
        }
        link
    }

    /// A placeholder whose link the file has edited, without the members that have left it.
    fn kept_apart(&self, id: NodeId, instance: Instance) -> Instance {
        let Some(live) = self.live.ledger.link(id) else { return instance };
        let stays = |node| {
            let [old, live, new] = [&self.old.graph, self.live, &self.new.graph]
                .map(|it| it.tree.slot(node).is_some());
            live && (new || !old)
        };
        let mut link = instance.link().clone();
        keep_out(&mut link, live, &self.live.ledger.scope(id), &stays);
        if link == *instance.link() { instance } else { instance.with_link(link) }
    }

    /// The file's old and new link, each with what the scene has pinned or reverted and not saved.
    fn with_pins(
        &mut self,
        id: NodeId,
        filed: [Option<Json>; 2],
        live: &Option<Json>,
    ) -> [Option<Json>; 2] {
        let ([Some(old), Some(new)], Some(live)) = (&filed, live) else { return filed };
        let updater = Updater::of(self.new.rules);
        let [(old, _), (live, _), (new, lost)] = [old, live, new].map(|it| updater.updated(it));
        if old == live {
            return filed;
        }
        let slot = self.live.tree.slot(id);
        self.warnings.extend(lost.into_iter().map(|it| self.live.diagnostic(slot, None, it)));
        let after = merged(Level::Link, [Some(&old), Some(&live), Some(&new)]);
        let before = merged(Level::Link, [Some(&new), after.as_ref(), Some(&old)]);
        [before, after]
    }

    /// The old, the live and the new link. Expanding brings links up to this build's names and
    /// versions; those of a placeholder are brought there now, if they have to be merged.
    fn links(&mut self, id: NodeId) -> [Option<Json>; 3] {
        if self.left.contains(&id) {
            return [(); 3].map(|()| link_of(self.live, id));
        }
        let links = [&self.old.graph, self.live, &self.new.graph].map(|it| link_of(it, id));
        let is_loaded = self.live.ledger.is_loaded(id);
        let (Mode::Reload { .. }, false, [Some(old), Some(live), Some(new)]) =
            (self.mode, is_loaded || links[0] == links[2], &links)
        else {
            return links;
        };
        let updater = Updater::of(self.new.rules);
        let [(old, _), (live, _), (new, lost)] = [old, live, new].map(|it| updater.updated(it));
        for (graph, link) in [(&mut self.old.graph, &old), (&mut self.new.graph, &new)] {
            let slot = graph.tree.slot(id).expect("it has a link");
            // A malformed one stays as it is, to be reported with the outcome.
            _ = set_link(graph, slot, link);
        }
        let slot = self.live.tree.slot(id);
        self.warnings.extend(lost.into_iter().map(|it| self.live.diagnostic(slot, None, it)));
        [old, live, new].map(Some)
    }

    /// `None` if the instance stays a placeholder. One that `is_running` never goes back to that.
    fn template(
        &mut self,
        slot: Slot,
        link: &Json,
        is_running: bool,
    ) -> Result<Option<Arc<Template>>> {
        let link = Link::parse(link).map_err(|problem| {
            self.new.graph.diagnostic(Some(slot), None, problem.within(&[Place::Key(INSTANCE)]))
        })?;
        let source = resolve("", &link.source);
        let id = self.new.graph.tree.node(slot).id;
        if matches!(self.mode, Mode::Patch(_)) {
            let running = self.live.ledger.expansion(id).filter(|_| is_running);
            let known = self.live.ledger.templates();
            if let Some(template) = running.map(|it| &it.template).or(known.get(&source)) {
                return Ok(Some(template.clone()));
            } else if self.templates.is_empty() {
                // The prefab may hold those that the scene has read.
                self.templates = Templates::clone(known);
            }
        }
        if self.templates.get(&source).is_none() {
            let result = self.read(&source, &self.templates);
            // Within a prefab, an instance that is running has no link, and so no expansion.
            let outer =
                self.live.owner_of(id).and_then(|it| self.live.ledger.expansion(it.instance));
            let is_needed =
                is_running || outer.is_some_and(|it| it.template.sources.contains(&source));
            let may_be_missing = self.options.keeps_missing_prefabs && !is_needed;
            match result {
                Ok((fresh, warnings)) => {
                    self.templates.extend(fresh);
                    self.warnings.extend(warnings);
                }
                Err(error) if may_be_missing && error.kind() == DiagnosticKind::MissingPrefab => {}
                Err(error) => return Err(error),
            }
        }
        self.steady(&source)?;
        Ok(self.templates.get(&source).cloned())
    }

    /// Reads a prefab and those that it holds, unless they are `known`.
    fn read(&self, source: &str, known: &Templates) -> Result<(Templates, Vec<Diagnostic>)> {
        let mut home = self.live.ledger.home.clone();
        home.join(&self.new.graph.ledger.home);
        let reading = Reading::later(self.options, &home);
        let mut library = Library::new(&reading, known, Purpose::Load);
        library.read(source).map(|warnings| (library.fresh, warnings))
    }

    /// Gives a fresh template the defaults that its predecessor had, before any instance holds it.
    fn steady(&mut self, source: &str) -> Result<()> {
        let predecessor =
            self.templates.get(source).and_then(|new| self.predecessors.remove(&*new.file));
        let Some(old) = predecessor else { return Ok(()) };
        let (mut new, sources) = self.templates.remove(&old.file).expect("both are of one file");
        if let Some(new) = Arc::get_mut(&mut new) {
            steady_template(old, new, || {
                let (again, _) = self.read(source, &Templates::default())?;
                Ok(again.get(source).expect("it has been read").clone())
            })?;
        }
        sources.into_iter().for_each(|source| self.templates.insert(source, new.clone()));
        Ok(())
    }

    /// The keys of the assets that a prefab embeds differently now.
    pub fn changed_assets(&self, outcomes: &[Outcome]) -> Vec<SmolStr> {
        let all = |template: &Template| template.rigs.assets().all();
        let (mut compared, mut keys) = (HashSet::default(), Vec::new());
        for outcome in outcomes {
            if let Some((old, new)) = self.live.ledger.expansion(outcome.id).zip(outcome.template())
                && !Arc::ptr_eq(&old.template, new)
                && compared.insert([&old.template, new].map(Arc::as_ptr))
            {
                let now = all(new);
                let changed =
                    all(&old.template).into_iter().filter(|(key, it)| now.get(key) != Some(it));
                keys.extend(changed.map(|(key, _)| key));
            }
        }
        keys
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

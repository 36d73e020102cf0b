//! Giving both versions of a file the members that the scene has, and working out what each instance
//! is afterwards.

use std::mem::take;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::steady::steady_template;
use super::three_way::merged;
use super::update::Mode;
use crate::asset::EmbeddedAssets;
use crate::diff::Level;
use crate::error::{Diagnostic, DiagnosticKind, Place, Result};
use crate::files::Reading;
use crate::format::{Loader, Site};
use crate::host::{Expansion, Host, INSTANCE, Node, Template};
use crate::id::{NodeId, Slot};
use crate::io::parse_prefab;
use crate::json::Json;
use crate::options::LoadOptions;
use crate::prefab::{Instance, Library, Link, Updater};
use crate::sources::resolve;

pub(super) type Templates = HashMap<SmolStr, Arc<Template>>;

/// What a node that is or was an instance ends up as.
pub(super) struct Outcome {
    id: NodeId,
    link: Option<Json>,
    /// `None` for a placeholder.
    expansion: Option<Expansion>,
}

pub(super) struct Expander<'e, 'r> {
    pub live: &'e Host,
    pub options: &'e LoadOptions,
    pub mode: Mode<'e>,
    pub old: Loader<'r>,
    pub new: Loader<'r>,
    /// Those for `new`.
    pub templates: Templates,
    /// The scene's own templates by their files, until each has been compared with its successor.
    pub predecessors: HashMap<&'e Path, &'e Template>,
    pub warnings: &'e mut Vec<Diagnostic>,
}

fn link_of(host: &Host, id: NodeId) -> Option<Json> {
    host.link(id).cloned()
}

fn instances(host: &Host) -> impl Iterator<Item = NodeId> {
    host.links().map(|(slot, _)| host.tree.node(slot).id)
}

impl Expander<'_, '_> {
    /// An instance comes before those among its members, which get their links from it.
    pub fn run(&mut self) -> Result<Vec<Outcome>> {
        let live = self.live;
        let is_outermost =
            |id: &_| live.prefabs.loaded.contains_key(id) && live.owner(*id).is_none();
        let of_game: Vec<_> = instances(live).filter(is_outermost).collect();
        of_game.iter().for_each(|&id| self.stand_in(id));
        let mut pending: Vec<_> =
            instances(&self.new.host).chain(instances(&self.old.host)).chain(of_game).collect();
        let (mut seen, mut outcomes) = (HashSet::default(), Vec::new());
        pending.reverse();
        while let Some(id) = pending.pop() {
            if seen.insert(id) && !self.is_out_of_reach(id) {
                outcomes.extend(self.instance(id)?);
                pending.extend(self.inner_instances(id).into_iter().rev());
            }
        }
        Ok(outcomes)
    }

    /// Gives an instance that the game has spawned a node in both versions, where it never changes.
    fn stand_in(&mut self, id: NodeId) {
        if self.old.host.tree.slot(id).is_some() {
            return;
        }
        for tree in [&mut self.old.host.tree, &mut self.new.host.tree] {
            self.live.tree.labels.get(id).inspect(|&label| tree.labels.learn(id, label.into()));
            if tree.slot(id).is_none() {
                tree.add(Node::new(id, ""), Slot::SCENE);
            }
        }
    }

    /// Whether a patch cannot have anything to do with an instance's members, which spares making them.
    fn is_out_of_reach(&self, id: NodeId) -> bool {
        fn outline(host: &Host, id: NodeId) -> Option<(Option<&Json>, Vec<NodeId>)> {
            let (tree, slot) = (&host.tree, host.tree.slot(id)?);
            Some((tree.node(slot).link(), tree.children(slot).map(|it| tree.node(it).id).collect()))
        }
        matches!(self.mode, Mode::Patch)
            && self.live.owner(id).is_none()
            && !self.live.sections.rigs.assets().is_heir(id)
            && outline(&self.old.host, id) == outline(&self.new.host, id)
    }

    fn inner_instances(&self, id: NodeId) -> Vec<NodeId> {
        let hosts = [&self.new.host, &self.old.host];
        let has_link = |member: &NodeId| {
            self.live.prefabs.loaded.contains_key(member)
                || hosts.iter().any(|host| host.link(*member).is_some())
        };
        let members = |host: &Host| -> Vec<_> {
            let (Some(expansion), scope) = (host.prefabs.loaded.get(&id), host.scope(id)) else {
                return Vec::new();
            };
            expansion.template.members.iter().map(|member| scope.id(member.node.id)).collect()
        };
        hosts.into_iter().flat_map(members).filter(has_link).collect()
    }

    fn instance(&mut self, id: NodeId) -> Result<Option<Outcome>> {
        if self.live.tree.slot(id).is_none() && self.old.host.tree.slot(id).is_some() {
            return Ok(None);
        }
        let [old, live, new] = self.links(id);
        let source = |link: &Option<Json>| link.as_ref()?.get("source").cloned();
        let is_lazy = |link: &Option<Json>| link.as_ref().is_some_and(Link::is_lazy_in);
        let expansion = self.live.prefabs.loaded.get(&id);
        // The game may have unpacked it, or made it an instance of something else.
        let is_linked_as_filed = source(&old) == source(&live);
        let is_edited = old != new && (is_linked_as_filed || source(&old) != source(&new));
        // The scene's own link has the pins, but none of the edits that a save has captured.
        let goes_by_file = is_edited || matches!(self.mode, Mode::Patch);

        let is_reloaded = matches!(self.mode, Mode::Reload { .. }) && expansion.is_some();
        let [old, new] = match is_reloaded && is_edited && source(&new) == source(&live) {
            true if is_linked_as_filed => self.with_pins(id, [old, new], &live),
            _ => [old, new],
        };

        if let Some(Expansion { template, .. }) = expansion {
            let link = if goes_by_file && is_linked_as_filed { &old } else { &live };
            expand(&mut self.old, id, link.as_ref(), template);
        }
        let Some(slot) = self.new.host.tree.slot(id) else { return Ok(None) };
        let link = if goes_by_file { &new } else { &live };
        let was_missing =
            matches!(self.mode, Mode::Reload { were_missing } if were_missing.contains(&id));
        let is_new = source(link) != source(&live) || is_lazy(link) != is_lazy(&live);
        let is_due = (is_new || was_missing) && !is_lazy(link);
        if let Some(link) = link.as_ref().filter(|_| expansion.is_some() || is_due)
            && let Some(template) = self.template(slot, link, expansion.is_some() && !is_new)?
        {
            let nodes = self.new.host.tree.len() + template.members.len();
            self.options.limits.check_nodes(nodes)?;
            expand(&mut self.new, id, Some(link), &template);
        }

        // Expanding has brought both links up to this build's names and versions.
        let [old, new] = [&self.old.host, &self.new.host].map(|host| link_of(host, id));
        let fresh = self.new.host.prefabs.loaded.get(&id).cloned();
        let link = match self.mode {
            Mode::Patch if !is_edited => {
                return Ok(Some(Outcome { id, link: live, expansion: expansion.cloned() }));
            }
            Mode::Patch => new,
            _ if is_edited => merged(Level::Link, [&old, &live, &new].map(Option::as_ref)),
            _ if fresh.is_some() => new,
            _ => live,
        };
        Ok(Some(Outcome { id, link, expansion: fresh }))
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
        let links = [&self.old.host, self.live, &self.new.host].map(|it| link_of(it, id));
        let is_loaded = self.live.prefabs.loaded.contains_key(&id);
        let (Mode::Reload { .. }, false, [Some(old), Some(live), Some(new)]) =
            (self.mode, is_loaded || links[0] == links[2], &links)
        else {
            return links;
        };
        let updater = Updater::of(self.new.rules);
        let [(old, _), (live, _), (new, lost)] = [old, live, new].map(|it| updater.updated(it));
        for (host, link) in [(&mut self.old.host, &old), (&mut self.new.host, &new)] {
            let slot = host.tree.slot(id).expect("it has a link");
            host.tree.node_mut(slot).set_other_key(INSTANCE, Some(link.clone()));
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
            self.new.host.diagnostic(Some(slot), None, problem.within(&[Place::Key(INSTANCE)]))
        })?;
        let source = resolve("", &link.source);
        let id = self.new.host.tree.node(slot).id;
        if let (Mode::Patch, true) = (self.mode, is_running) {
            return Ok(Some(self.live.prefabs.loaded[&id].template.clone()));
        }
        if !self.templates.contains_key(&source) {
            let mut templates = take(&mut self.templates);
            let result = self.read(&source, &mut templates);
            self.templates = templates;
            // Within a prefab, an instance that is running has no link, and so no expansion.
            let outer = self.live.owner(id).map(|(outer, _)| &self.live.prefabs.loaded[&outer]);
            let is_needed =
                is_running || outer.is_some_and(|it| it.template.sources.contains(&source));
            let may_be_missing = self.options.keeps_missing_prefabs && !is_needed;
            match result {
                Ok(warnings) => self.warnings.extend(warnings),
                Err(error) if may_be_missing && error.kind() == DiagnosticKind::MissingPrefab => {}
                Err(error) => return Err(error),
            }
        }
        self.steady(&source)?;
        Ok(self.templates.get(&source).cloned())
    }

    /// Adds a prefab to `templates`, with those that it holds.
    fn read(&self, source: &str, templates: &mut Templates) -> Result<Vec<Diagnostic>> {
        let mut home = self.live.prefabs.home.clone();
        home.join(&self.new.host.prefabs.home);
        let reading = Reading::later(self.options, &home);
        let library = Library::new(&reading, parse_prefab, take(templates));
        let result = library.read(source);
        *templates = library.into_templates();
        result
    }

    /// Gives a fresh template the defaults that its predecessor had, before any instance holds it.
    fn steady(&mut self, source: &str) -> Result<()> {
        let Some(mut new) = self.templates.get(source).cloned() else { return Ok(()) };
        let Some(old) = self.predecessors.remove(&*new.file) else { return Ok(()) };
        let listings = self.templates.extract_if(|_, it| Arc::ptr_eq(it, &new));
        let spellings: Vec<_> = listings.map(|(spelling, _)| spelling).collect();
        if let Some(new) = Arc::get_mut(&mut new) {
            steady_template(old, new, || {
                let mut again = Templates::default();
                self.read(source, &mut again).map(|_| again[source].clone())
            })?;
        }
        self.templates.extend(spellings.into_iter().map(|spelling| (spelling, new.clone())));
        Ok(())
    }

    /// The keys of the assets that a prefab embeds differently now.
    pub fn changed_assets(&self, outcomes: &[Outcome]) -> Vec<SmolStr> {
        let all = |template: &Template| EmbeddedAssets::default().under(template.rigs.assets()).own;
        let (mut compared, mut keys) = (HashSet::default(), Vec::new());
        for outcome in outcomes {
            if let Some((old, new)) =
                self.live.prefabs.loaded.get(&outcome.id).zip(outcome.expansion.as_ref())
                && compared.insert([&old.template, &new.template].map(Arc::as_ptr))
            {
                let now = all(&new.template);
                let changed =
                    all(&old.template).into_iter().filter(|(key, it)| now.get(key) != Some(it));
                keys.extend(changed.map(|(key, _)| key));
            }
        }
        keys
    }
}

fn expand(loader: &mut Loader<'_>, id: NodeId, link: Option<&Json>, template: &Arc<Template>) {
    let Some((slot, link)) = loader.host.tree.slot(id).zip(link) else { return };
    match Link::parse(link) {
        Ok(link) => drop(Instance::new(loader, slot, template).expand(link)),
        Err(problem) => loader.findings.error(Site::node(slot), problem),
    }
}

impl Outcome {
    /// Call once the scene has the members.
    pub fn commit(self, host: &mut Host) {
        let Some(slot) = host.tree.slot(self.id) else { return };
        host.tree.node_mut(slot).set_other_key(INSTANCE, self.link);
        host.end_expansion(self.id);
        if let Some(expansion) = self.expansion {
            let scope = host.scope(self.id);
            host.sections.rigs.inherit(&expansion.template.rigs, self.id, &|id| scope.id(id));
            host.prefabs.loaded.insert(self.id, expansion);
        }
    }
}

/// Makes the overrides that the scene has saved its own, as loading that file would.
pub(super) fn adopt_links(live: &mut Host, old: &Host, saved: &Host) {
    for id in instances(saved) {
        let [old, ours, new] = [old, &*live, saved].map(|host| link_of(host, id));
        let is_same_prefab =
            ours.as_ref().zip(new.as_ref()).is_some_and(|(a, b)| Level::Link.splits(a, b));
        // A placeholder's link has all of its edits already.
        if let Some(slot) = live.tree.slot(id)
            && is_same_prefab
            && live.prefabs.loaded.contains_key(&id)
        {
            let link = merged(Level::Link, [&old, &ours, &new].map(Option::as_ref));
            live.tree.node_mut(slot).set_other_key(INSTANCE, link);
        }
    }
}

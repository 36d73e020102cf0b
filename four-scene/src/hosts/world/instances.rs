//! Making a host's own entities instances of a prefab, and keeping those up with their files.

use std::iter::successors;

use smol_str::SmolStr;

use super::commit::{Arrival, Transfer};
use super::gather::{Gatherer, Purpose, slot_of};
use super::ids::Standing;
use super::memory::Turn;
use super::mirror::Mirror;
use super::{Host, globals, leftovers, load_options, stage};
use crate::base::error::{Diagnostic, DiagnosticKind, Result, quote};
use crate::base::id::{NodeId, Scope, Slot};
use crate::codec::component::{Payload, join_key};
use crate::codec::wire::Context;
use crate::edit::reload::ReloadReport;
use crate::format::prefab::Conventions;
use crate::format::{
    Findings, LoadOptions, Loader, Reading, Registry, Residency, SaveOptions, check_after_prefabs,
};
use crate::graph::{Graph, Storage};
use crate::hosts::scene::Reloader;
use crate::io::{Library, Purpose as Reads, Setting};
use crate::ledger::{Instance, Ledger, Templates};
use crate::model::link::{AnyLink, Link};
use crate::model::node::Node;

/// A host whose entities ask for prefabs.
pub(in crate::hosts) trait AssetHost: Host {
    /// The saved name of the component that does.
    const ASKS_FOR_PREFAB: &str;

    fn children(&self, parent: Self::Entity) -> Vec<Self::Entity>;
}

/// A prefab that has been read, with all that it needs to be loaded.
pub(in crate::hosts) struct Prepared {
    pub source: SmolStr,
    templates: Templates,
    globals: Vec<(SmolStr, Payload)>,
}

impl Prepared {
    /// Also returns what the files had to say.
    pub fn read(source: &str, options: &LoadOptions) -> Result<(Self, Vec<Diagnostic>)> {
        let (home, known) = (options.home(None), Templates::default());
        let reading = Reading::later(options, &home);
        let mut library = Library::new(&reading, &known, Reads::Load);
        library.globals = Some(Vec::new());
        let warnings = library.read(source)?;
        let (templates, globals) = (library.fresh, library.globals.unwrap_or_default());
        Ok((Self { source: source.into(), templates, globals }, warnings))
    }

    /// The sources of the instances in it that are not loaded with it.
    pub fn lazy_sources(&self) -> impl Iterator<Item = &str> {
        let members = self.templates.get(&self.source).into_iter().flat_map(|it| &it.members);
        let links = members.filter_map(|member| member.link.as_deref());
        links.flat_map(|link| AnyLink::Parsed(link).sources()).map(|(source, _)| source)
    }
}

/// Makes each entity an instance of a prefab, in place of any other. The cost is that of the new members,
/// however large the host is. A global of the prefab is set unless the host has it.
///
/// Returns the entities that were not such an instance already, and the warnings.
pub(in crate::hosts) fn instantiate<H: AssetHost>(
    host: &mut H,
    entities: &[H::Entity],
    prefab: &Prepared,
    options: &LoadOptions,
) -> Result<(Vec<H::Entity>, Vec<Diagnostic>)> {
    let turn = &mut Turn::take(host)?;
    let options = load_options(turn.host, options)?;
    if turn.state.ledger.is_none() {
        // They hold for what the world streams in or reloads later.
        let ledger = turn.state.ledger.insert(Ledger::default());
        (ledger.limits, ledger.context) = (options.limits, options.context.clone());
        turn.state.options = options.clone();
    }
    let bindings = turn.state.bindings::<H>(&options.registry)?;
    let (draft, roots, mut warnings) = draft(turn, entities, &prefab.source, &options);
    turn.leave_memory();
    let (mut graph, mut findings) =
        expand(draft, turn.state.ledger.get_or_insert_default(), prefab, &options)?;
    globals::yield_to_host(turn.host, &bindings, &turn.state.globals, &mut graph, &mut findings);
    stage::keep_unfit::<H>(&mut graph, &mut findings);
    let kept_globals = globals::kept_with(turn.state.globals.clone(), &graph);

    let is_member = |slot: &Slot| slot.index() > roots.len();
    let members = Vec::from_iter(graph.tree.subtree(Slot::SCENE).filter(is_member));
    // These are members of a former prefab, or have left it.
    let holder = |&slot: &Slot| turn.state.ids.node(&*turn.host, graph.tree.node(slot).id);
    let namesakes = Vec::from_iter(members.iter().filter_map(holder));
    let mut transfer = Transfer { is_beside: true, ..Transfer::of(&graph, members) };
    transfer.barred.extend(&namesakes);
    let mut arrival = Arrival::prepare(turn, &mut graph, transfer, findings, None)?;

    roots.iter().for_each(|&root| despawn_members(turn, root));
    namesakes.into_iter().for_each(|entity| turn.give_new_id(entity, &mut graph));
    turn.state.forget_despawned(&*turn.host, &roots);
    arrival.commit(turn, &graph);
    turn.state.globals = kept_globals;
    turn.state.add_anchors(turn.host, &graph.ledger);
    turn.state.ledger.get_or_insert_default().absorb(graph.ledger);
    let entities = roots.iter().filter_map(|&id| turn.state.ids.node(&*turn.host, id)).collect();
    leftovers::note_and_clear(turn, roots.into_iter());
    warnings.extend(arrival.warnings);
    Ok((entities, warnings))
}

/// A graph with a placeholder for each entity that needs one, their ids, and why any others get none.
fn draft<H: AssetHost>(
    Turn { host, state, .. }: &mut Turn<'_, H>,
    entities: &[H::Entity],
    source: &str,
    options: &LoadOptions,
) -> (Graph, Vec<NodeId>, Vec<Diagnostic>) {
    let (mut graph, mut roots, mut refusals) = (Graph::default(), Vec::new(), Vec::new());
    let ledger = state.ledger.get_or_insert_default();
    graph.ledger.context = options.context.clone();
    (graph.ledger.home, graph.ledger.limits) = (ledger.home.clone(), options.limits);
    let placeholder = Instance::placeholder(Link::new(source, false));
    for &entity in entities.iter().filter(|&&entity| host.contains(entity)) {
        let id = state.ids.id_of(&**host, entity).unwrap_or_else(|| {
            let (id, rank) = (graph.mint_id(None, ""), state.ids.new_rank());
            state.ids.set(entity, id, rank, Standing::Unsaved);
            id
        });
        if ledger.link(id).is_some_and(|link| link.source == source) {
            continue;
        }
        if let Some(label) = ledger.labels.get(id) {
            let refusal = match Scope::splits(label).count() >= options.limits.prefab_depth {
                true => Some("is nested more deeply than the limit allows"),
                false => asks_for_itself::<H>(ledger, id, source)
                    .then_some("has a node that spawns it again"),
            };
            if let Some(reason) = refusal {
                let message = format!(
                    "the prefab {} {reason}, so {} stays empty",
                    quote(source),
                    quote(label)
                );
                refusals.push(Diagnostic::new(DiagnosticKind::Structure, message));
                continue;
            }
            graph.ledger.labels.learn(id, label.into());
        }
        graph.tree.add(Node::new(id, ""), Slot::SCENE);
        graph.ledger.set_instance(id, placeholder.clone());
        roots.push(id);
    }
    (graph, roots, refusals)
}

/// Whether prefabs alone have led from `source` to this member, which would go on without end.
fn asks_for_itself<H: AssetHost>(ledger: &Ledger, member: NodeId, source: &str) -> bool {
    let asker =
        |id| ledger.claim(id).filter(|&it| ledger.member(it).base(H::ASKS_FOR_PREFAB).is_some());
    let mut around = successors(asker(member), |claim| asker(claim.instance));
    around.any(|claim| ledger.link(claim.instance).is_some_and(|link| link.source == source))
}

fn expand(
    draft: Graph,
    ledger: &Ledger,
    prefab: &Prepared,
    options: &LoadOptions,
) -> Result<(Graph, Findings)> {
    let (registry, slots) =
        (Registry::given_or_linked(&options.registry)?, draft.tree.children(Slot::SCENE).collect());
    let reading = Reading::later(options, &ledger.home);
    let setting = Setting {
        conventions: Conventions::of(&draft),
        residency: Residency::default(),
        other_nodes: 0,
        is_mirrored: &|| false,
    };
    let mut loader = Loader::of_draft(draft, reading.rules(Some(&registry)), ledger);
    Library::new(&reading, &prefab.templates, Reads::Load).expand(&mut loader, slots, &setting);
    // What they refer to is in the first instance.
    let first = loader.graph.tree.children(Slot::SCENE).next();
    if let Some(scope) = first.map(|it| loader.graph.ledger.scope(loader.graph.tree.node(it).id)) {
        for (name, Payload { version, mut json }) in prefab.globals.iter().cloned() {
            json.redirect_references(&|member| Some(scope.spell(member)));
            loader.payload(Slot::SCENE, &join_key(&name, version), json);
        }
    }
    check_after_prefabs(&reading.budget)?;
    Ok((loader.graph, loader.findings))
}

/// Despawns an instance's members, and leaves an ordinary entity.
pub(in crate::hosts) fn uninstantiate<H: AssetHost>(host: &mut H, entity: H::Entity) -> Result<()> {
    let turn = &mut Turn::take(host)?;
    turn.state.ids.id_of(&*turn.host, entity).inspect(|&id| despawn_members(turn, id));
    Ok(())
}

/// The engine takes along what is below the members that are the instance's children. The others have
/// left it.
fn despawn_members<H: AssetHost>(Turn { host, state, .. }: &mut Turn<'_, H>, instance: NodeId) {
    let Some(ledger) = state.ledger.as_mut().filter(|it| it.instance(instance).is_some()) else {
        return;
    };
    for child in state.ids.node(&**host, instance).map(|it| host.children(it)).unwrap_or_default() {
        let claim = state.ids.id_of(&**host, child).and_then(|id| ledger.claim(id));
        if claim.is_some_and(|it| it.instance == instance) {
            host.despawn(child);
        }
    }
    let (scope, members) =
        (ledger.scope(instance), ledger.expansion(instance).map(|it| &it.template.members));
    let members = Vec::from_iter(members.into_iter().flatten().map(|it| scope.id(it.node.id)));
    ledger.forget(&[instance]);
    state.forget_despawned(&**host, &members);
}

/// Reads the prefab of every loaded instance again, also of a transient one, and applies what has changed.
/// The values of `context` are added to the world's.
pub(in crate::hosts) fn reload_prefabs<H: Host>(
    host: &mut H,
    context: Context,
) -> Result<ReloadReport> {
    let turn = &mut Turn::take(host)?;
    let mut own = turn.state.ledger.as_ref().map(|it| it.context.clone()).unwrap_or_default();
    own.extend(&context);
    let options = SaveOptions::new().context(own);
    let mut gatherer = Gatherer::new(turn, &options, Purpose::Edit)?;
    let Gatherer { census, forest, leaving, scene, .. } = &gatherer;
    let mut rows = forest.order.clone();
    rows.retain(|&row| !census.residents[row].is_vacant && !census.residents[row].is_engines);
    let (ledger, trail) = (&scene.graph.ledger, scene.graph.ledger.home.trail.clone());
    let members = rows.iter().copied().filter(|&row| ledger.claim(leaving.ids[row]).is_some());
    let members = foldhash::HashSet::from_iter(members.map(slot_of));
    gatherer.add(turn, &rows, |slot| members.contains(&slot));

    let mut mirror = Mirror::new(turn, gatherer)?;
    let mut report = Reloader::new().reload(mirror.scene())?;
    // The program may follow the world with a reloader of its own.
    mirror.scene().graph.ledger.home.trail = trail;
    report.warnings.extend(mirror.write_back(turn, None)?.into_warnings());
    Ok(report)
}

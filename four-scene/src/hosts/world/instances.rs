//! Making a host's own entities instances of a prefab, and keeping those up with their files.

use std::mem::take;

use smol_str::SmolStr;

use super::commit::{Arrival, Transfer};
use super::gather::{Gatherer, Purpose, slot_of};
use super::ids::Standing;
use super::memory::Turn;
use super::mirror::Mirror;
use super::{Host, globals, leftovers, load_options, stage};
use crate::base::error::{Diagnostic, DiagnosticKind, Error, Result};
use crate::base::id::{NodeId, Scope, Slot};
use crate::codec::component::{Payload, join_key};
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
pub(in crate::hosts) fn instantiate<H: Host>(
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
    let (draft, roots) = draft(turn, entities, &prefab.source, &options)?;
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
    Ok((entities, arrival.warnings))
}

/// A graph with a placeholder for each entity that needs one, and their ids.
fn draft<H: Host>(
    Turn { host, state, .. }: &mut Turn<'_, H>,
    entities: &[H::Entity],
    source: &str,
    options: &LoadOptions,
) -> Result<(Graph, Vec<NodeId>)> {
    let (mut graph, mut roots) = (Graph::default(), Vec::new());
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
            // A prefab may have a member that asks for that very prefab.
            if Scope::splits(label).count() >= options.limits.prefab_depth {
                let message = format!("the prefab {source:?} is nested too deeply, or in itself");
                return Err(Error::new(DiagnosticKind::Limit, message));
            }
            graph.ledger.labels.learn(id, label.into());
        }
        graph.tree.add(Node::new(id, ""), Slot::SCENE);
        graph.ledger.set_instance(id, placeholder.clone());
        roots.push(id);
    }
    Ok((graph, roots))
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
pub(in crate::hosts) fn uninstantiate<H: Host>(host: &mut H, entity: H::Entity) -> Result<()> {
    let turn = &mut Turn::take(host)?;
    turn.state.ids.id_of(&*turn.host, entity).inspect(|&id| despawn_members(turn, id));
    Ok(())
}

/// The engine takes along what is below the members that are the instance's children. The others have
/// left it.
fn despawn_members<H: Host>(Turn { host, state, .. }: &mut Turn<'_, H>, instance: NodeId) {
    let Some(ledger) = state.ledger.as_mut().filter(|it| it.instance(instance).is_some()) else {
        return;
    };
    let (parent, mut members) = (state.ids.node(&**host, instance), Vec::new());
    host.entities(|entry| {
        let id = state.ids.id_of(&**host, entry.entity).filter(|_| entry.parent == parent);
        let is_member =
            id.and_then(|id| ledger.claim(id)).is_some_and(|it| it.instance == instance);
        members.extend(is_member.then_some(entry.entity));
    });
    members.into_iter().for_each(|member| host.despawn(member));
    ledger.forget(&[instance]);
    let mut ledger = take(ledger);
    state.forget(&mut ledger, |id| state.ids.node(&**host, id).is_some());
    state.ledger = Some(ledger);
}

/// Reads the prefab of every loaded instance again, also of a transient one, and applies what has changed.
pub(in crate::hosts) fn reload_prefabs<H: Host>(host: &mut H) -> Result<ReloadReport> {
    let (turn, options) = (&mut Turn::take(host)?, SaveOptions::new());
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

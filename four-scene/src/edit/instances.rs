//! Making, loading, unloading and unpacking instances.

use std::borrow::Cow;

use foldhash::HashSet;

use super::{Step, Transaction, draft, list_overrides};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::id::{NodeId, Slot};
use crate::base::sources::Home;
use crate::codec::wire::{Problem, Trace};
use crate::format::prefab::{Capturer, Conventions, member_id_taken};
use crate::format::{
    Findings, LoadOptions, Loader, Reading, Registry, Residency, Site, check_after_prefabs,
};
use crate::graph::{Graph, Membership, Storage, Taken};
use crate::io::{Library, Purpose, Setting};
use crate::ledger::{Instance, Templates};
use crate::model::link::Link;

/// What an edit needs in order to read prefabs and decode their components.
pub(crate) struct Loading {
    pub options: LoadOptions,
    pub budget: Budget,
    /// Prefabs that have been read ahead.
    pub templates: Templates,
}

impl Loading {
    /// Each edit that reads prefabs is a load of its own.
    pub fn new(options: LoadOptions) -> Self {
        Self { budget: Budget::new(&options.limits), options, templates: Templates::default() }
    }
}

pub(super) fn instance_at(graph: &Graph<impl Storage>, slot: Slot) -> Result<&Instance> {
    let instance = graph.ledger.instance(graph.tree.node(slot).id);
    instance.ok_or_else(|| graph.refuse(slot, "is not an instance"))
}

/// Makes a node an instance, and loads it unless the link is lazy.
pub(crate) fn instantiate(
    graph: &Graph,
    slot: Slot,
    link: Link,
    loading: Loading,
) -> Result<Transaction> {
    let (id, ledger) = (graph.tree.node(slot).id, &graph.ledger);
    if ledger.instance(id).is_some() {
        return Err(graph.refuse(slot, "is an instance already"));
    } else if link.source.is_empty() {
        return Err(graph.refuse(slot, "cannot be an instance of an empty source"));
    }
    let mut home = settled(&ledger.home);
    if ledger.templates().get(&link.source).is_none() && ledger.home.needs_choosing(&link.source) {
        home.to_mut().choose(&link.source, graph.sources().into_iter().map(|(source, _)| source));
    }
    if !link.is_lazy {
        return rebuild(graph, slot, link, Residency::default(), home, loading);
    }
    let mut transaction =
        Transaction::from(Step::SetInstance(id, Some(Instance::placeholder(link))));
    keep_home(&mut transaction, home);
    Ok(transaction)
}

/// Gives a placeholder its members.
pub(crate) fn load(
    graph: &Graph<impl Storage>,
    slot: Slot,
    loading: Loading,
) -> Result<Transaction> {
    let instance = instance_at(graph, slot)?;
    if instance.expansion().is_some() {
        return Ok(Transaction::default());
    }
    let home = settled(&graph.ledger.home);
    rebuild(graph, slot, instance.link().clone(), Residency::default(), home, loading)
}

/// Takes an instance's members out, and keeps their edits in its link.
pub(crate) fn unload(graph: &Graph<impl Storage>, slot: Slot) -> Result<Transaction> {
    let (instance, mut transaction) = (instance_at(graph, slot)?, Transaction::default());
    if instance.expansion().is_some() {
        let link = with_edits(graph, slot, instance, &mut transaction)?.into_link();
        let membership = graph.membership(slot);
        // The link only has an asset's key, and a handle from elsewhere goes with its member.
        let borrowed =
            graph.borrowed_assets(&graph.ledger.context, membership.all(), &Trace::default());
        if !borrowed.is_empty() {
            transaction.push(Step::OwnAssets(borrowed));
        }
        collapse(graph, slot, &membership, &mut transaction);
        transaction
            .push(Step::SetInstance(graph.tree.node(slot).id, Some(Instance::placeholder(link))));
    }
    Ok(transaction)
}

/// Cuts a loaded instance's link.
pub(crate) fn unpack(graph: &Graph<impl Storage>, slot: Slot) -> Result<Transaction> {
    if list_overrides(graph, slot)?.iter().any(|listed| !listed.is_applied()) {
        let reason = "has overrides that are not applied; revert them before unpacking it";
        return Err(graph.refuse(slot, reason));
    }
    Ok(Step::Unpack(graph.tree.node(slot).id).into())
}

/// `instance`, which is the one at `slot` or has its members, with every edit of those in its link.
pub(super) fn with_edits(
    graph: &Graph<impl Storage>,
    slot: Slot,
    instance: &Instance,
    transaction: &mut Transaction,
) -> Result<Instance> {
    let mut capturer = Capturer::new(graph, None, &graph.ledger.context, Findings::new(false));
    let link = capturer.link(slot, instance, &graph.membership(slot));
    transaction.warnings.extend(capturer.findings.finish(graph, None)?);
    let Some(mut expansion) = instance.expansion().cloned() else { return Ok(instance.clone()) };
    // An edit may have taken the place of an override that was only being kept.
    let before = instance.link();
    expansion
        .unapplied
        .retain(|(member, key)| link.component(member, key) == before.component(member, key));
    Ok(Instance::loaded(link, expansion))
}

/// Makes the node at `slot` a loaded instance of `link`, in place of any members that it has.
pub(super) fn rebuild(
    graph: &Graph<impl Storage>,
    slot: Slot,
    link: Link,
    residency: Residency,
    home: Cow<'_, Home>,
    loading: Loading,
) -> Result<Transaction> {
    let (id, membership) = (graph.tree.node(slot).id, graph.membership(slot));
    let (mut draft, stub) = draft::around(graph, slot);
    membership.added.iter().for_each(|&added| _ = draft::add_stub(&mut draft, graph, added, stub));
    for waiting in waiting_further_out(graph, slot, &link) {
        if draft.tree.slot(graph.tree.node(waiting).id).is_none() {
            draft::add_stub(&mut draft, graph, waiting, Slot::SCENE);
        }
    }
    draft.ledger.set_instance(id, Instance::placeholder(link));
    draft.ledger.home = Home::clone(&home);
    let stubs = draft.tree.slot_count();

    let registry = Registry::given_or_linked(&loading.options.registry)?;
    let reading = Reading { budget: loading.budget, ..Reading::later(&loading.options, &home) };
    let mut library = Library::new(&reading, graph.ledger.templates(), Purpose::Load);
    library.fresh = loading.templates;
    let setting = Setting {
        conventions: Conventions::of(graph),
        residency,
        other_nodes: graph.tree.len() - membership.all().count() - draft.tree.len(),
        is_mirrored: &|| graph.tree.is_mirrored(slot),
    };
    let mut loader = Loader::of_draft(draft, reading.rules(Some(&registry)), &graph.ledger);
    loader.has_waiting_roots = true;
    library.expand(&mut loader, vec![stub], &setting);
    check_after_prefabs(&reading.budget)?;
    loader.restore_waiting_state(&graph.ledger);
    let Loader { graph: draft, mut findings, .. } = loader;
    if let Err(problem) = check_new_ids(graph, slot, &membership, &draft, stubs) {
        findings.error(Site::node(stub), problem);
    }

    let mut transaction = Transaction::default();
    transaction.warnings = findings.finish(&draft, None)?;
    collapse(graph, slot, &membership, &mut transaction);
    transaction.push(Step::AddTemplates(library.fresh));
    transaction.push(Step::Graft { draft: draft.into(), top: stub, onto: slot, next: None });
    keep_home(&mut transaction, home);
    Ok(transaction)
}

/// The nodes that a link lists as children, and that wait under an instance which its own is a member
/// of. A draft has them as roots.
fn waiting_further_out(graph: &Graph<impl Storage>, slot: Slot, link: &Link) -> Vec<Slot> {
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(graph.owner(slot).map(|_| link)));
    while let Some(link) = pending.pop() {
        let listed =
            link.overrides.values().flat_map(|edits| &edits.children).chain(&link.children);
        found.extend(listed.filter_map(|spelled| graph.tree.slot(NodeId::spelled(spelled))));
        pending.extend(link.inner_links().map(|(_, inner)| inner));
    }
    found.retain(|&it| graph.waits_further_out(it, slot) && !graph.tree.is_within(slot, it));
    found
}

/// Refuses a draft whose nodes after its `stubs` need ids that the graph has not given up with the
/// `former` members of the instance at `slot`.
fn check_new_ids(
    graph: &Graph<impl Storage>,
    slot: Slot,
    former: &Membership,
    draft: &Graph,
    stubs: usize,
) -> Result<(), Problem> {
    let replaced = HashSet::from_iter(former.all().chain([slot]).map(|it| graph.tree.node(it).id));
    for id in (stubs..draft.tree.slot_count()).map(|new| draft.tree.node(Slot::new(new)).id) {
        match graph.taken(id, None).filter(|_| !replaced.contains(&id)) {
            Some(Taken::RemovedMember(instance)) if replaced.contains(&instance) => {}
            Some(taken) => {
                return Err(member_id_taken(graph, &draft.ledger.labels.spell(id), taken));
            }
            None => {}
        }
    }
    Ok(())
}

/// Adds the steps that take an instance's members out. The nodes that were added to them are not the
/// prefab's to take along, so they move up to the instance.
fn collapse(
    graph: &Graph<impl Storage>,
    slot: Slot,
    membership: &Membership,
    transaction: &mut Transaction,
) {
    for &added in &membership.added {
        transaction.push(Step::Move { slot: added, parent: slot, next: None });
    }
    // Unlike a despawn, this keeps the labels of their members, for the references that lead to them.
    let ids = membership.all().map(|member| graph.tree.node(member).id);
    for inner in ids.filter(|&id| graph.ledger.instance(id).is_some()) {
        transaction.push(Step::SetInstance(inner, None));
    }
    let roots = membership.members.iter().flatten().filter(|&&it| graph.tree.parent(it) == slot);
    roots.for_each(|&root| transaction.push(Step::Despawn(root)));
}

/// A scene that reads prefabs must not depend on the working directory from then on.
pub(super) fn settled(home: &Home) -> Cow<'_, Home> {
    let mut home = Cow::Borrowed(home);
    if !home.is_settled() {
        home.to_mut().settle();
    }
    home
}

fn keep_home(transaction: &mut Transaction, home: Cow<'_, Home>) {
    if let Cow::Owned(home) = home {
        transaction.push(Step::SetHome(home.into()));
    }
}

//! What is remembered of a host's files and entities, and the turn that one call takes with it.

use std::fmt;
use std::mem::take;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashSet;

use super::bindings::Bindings;
use super::ids::{Ids, Standing, UNRANKED};
use super::kept::KeptParts;
use super::leftovers::Copies;
use super::references::Dangling;
use super::{Host, HostEntity, Part};
use crate::base::error::{DiagnosticKind, Error, Result};
use crate::base::id::NodeId;
use crate::base::journal::Journaling;
use crate::format::{LoadOptions, Registry};
use crate::graph::Graph;
use crate::hosts::scene::Scene;
use crate::ledger::Ledger;

/// What this crate remembers of a host: its entities' ids, its prefab instances, and all that its files
/// had beside their nodes. A [`Host`] only has to store it. A clone suits a clone of the host.
pub struct Memory {
    /// `None` while a call has it.
    state: Arc<Mutex<Option<State>>>,
}

impl Memory {
    fn of(state: Option<State>) -> Self {
        Self { state: Arc::new(Mutex::new(state)) }
    }

    fn lock(&self) -> MutexGuard<'_, Option<State>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn shared(&self) -> Self {
        Self { state: self.state.clone() }
    }

    pub(super) fn ids<T>(&self, read: impl FnOnce(&Ids) -> Option<T>) -> Option<T> {
        read(&self.lock().as_ref()?.ids)
    }
}

impl Default for Memory {
    fn default() -> Self {
        Self::of(Some(State::default()))
    }
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        Self::of(Some(self.lock().clone().unwrap_or_default()))
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Memory").finish_non_exhaustive()
    }
}

#[derive(Clone, Default)]
pub(super) struct State {
    pub ids: Ids,
    /// How many entities the host had when it was last searched for the ids that its program has chosen.
    pub last_census: Option<usize>,
    pub copies: Copies,
    /// `None` until the first scene comes.
    pub ledger: Option<Ledger>,
    pub options: LoadOptions,
    pub globals: KeptParts,
    pub dangling: Arc<Dangling>,
    /// The spawned nodes that skins and clips depend on.
    anchors: HashSet<NodeId>,
    /// How many more nodes may be spawned until the ledger is searched for those that are gone.
    pub until_sweep: usize,
    bindings: Option<Arc<Bindings>>,
}

impl State {
    pub fn bindings<H: Host>(&mut self, registry: &Option<Registry>) -> Result<Arc<Bindings>> {
        let registry = Registry::given_or_linked(registry)?;
        match self.bindings.as_ref().filter(|known| known.are_for(&registry)) {
            Some(known) => Ok(known.clone()),
            None => Ok(self.bindings.insert(Bindings::new(registry, H::is_part)?.into()).clone()),
        }
    }

    /// The type that the host holds for a saved name, by the latest [`Self::bindings`].
    pub fn held_type(&self, name: &str) -> Option<std::any::TypeId> {
        self.bindings.as_ref()?.held_type(name)
    }

    /// Takes the ledger of a scene that has just entered the host, in place of its own.
    pub fn adopt(&mut self, host: &impl Host, scene: Scene) {
        let Scene { graph: Graph { mut ledger, .. }, options, .. } = scene;
        ledger.journal(Journaling::Stop);
        // A seeded mint could not know the ids that the world has.
        (ledger.mint, ledger.reserved) = Default::default();
        // Or a reloader would take the world's next save for an edit.
        if ledger.home.trail.is_none() {
            ledger.home.trail = self.ledger.as_ref().and_then(|former| former.home.trail.clone());
            ledger.home.note_unseen_reads();
        }
        self.anchors.clear();
        self.add_anchors(host, &ledger);
        (self.ledger, self.options) = (Some(ledger), options);
    }

    pub fn add_anchors(&mut self, host: &impl Host, ledger: &Ledger) {
        let rigs = &ledger.sections.rigs;
        let is_node = |id: &NodeId| self.ids.node(host, *id).is_some();
        let roots =
            rigs.clips.own.values().filter_map(|clip| clip.root.as_ref()).filter(|id| is_node(id));
        // A skin goes with the last of its joints, so those that are gone already have to be remembered.
        let skins = rigs.skins.own.values().map(|skin| skin.nodes.iter().chain(&skin.joints));
        let skinned = skins.filter(|nodes| nodes.clone().any(is_node)).flatten();
        let anchors = Vec::from_iter(roots.chain(skinned).copied());
        self.anchors.extend(anchors);
    }

    /// A scene with no nodes yet, which knows nothing of those that are not present.
    pub fn skeleton(&self, is_present: impl Fn(NodeId) -> bool) -> Scene {
        let mut ledger = self.ledger.clone().unwrap_or_default();
        self.forget(&mut ledger, is_present);
        Scene { graph: Graph::of(ledger), options: self.options.clone(), ..Scene::default() }
    }

    /// Drops the instances, skins and clips that go with nodes which are not present.
    ///
    /// Nothing tells us of a despawn when it happens, so it is acted out here.
    pub fn forget(&self, ledger: &mut Ledger, is_present: impl Fn(NodeId) -> bool) {
        let watched = ledger.instances().map(|(id, _)| id).chain(self.anchors.iter().copied());
        let gone = Vec::from_iter(watched.filter(|&id| !is_present(id)));
        ledger.forget(&gone);
        ledger.sweep_labels(is_present);
        if !gone.is_empty() {
            ledger.sections.rigs.forget_nodes(&gone.into_iter().collect());
        }
    }

    /// As [`Self::forget`] for its own ledger, if it may know of a despawned node among `suspects`.
    ///
    /// Otherwise that waits until as many nodes have been spawned as it takes time, so that the ledger
    /// of a game which never saves does not grow without end.
    pub fn forget_despawned(&mut self, host: &impl Host, suspects: &[NodeId]) {
        let Some(mut ledger) = self.ledger.take() else { return };
        let is_present = |id| self.ids.node(host, id).is_some();
        let is_watched = |id| ledger.instance(id).is_some() || self.anchors.contains(&id);
        let gone = Vec::from_iter(suspects.iter().copied().filter(|&id| is_watched(id)));
        let gone = Vec::from_iter(gone.into_iter().filter(|&id| !is_present(id)));
        let has_lost_anchor = gone.iter().any(|id| self.anchors.contains(id));
        if has_lost_anchor || self.until_sweep < suspects.len() {
            self.forget(&mut ledger, is_present);
            self.anchors.clear();
            self.add_anchors(host, &ledger);
            self.until_sweep = ledger.instances().count() + self.anchors.len();
        } else {
            ledger.forget(&gone);
            self.until_sweep -= suspects.len();
        }
        self.ledger = Some(ledger);
    }
}

/// A host and its state, for one call. The state goes back when this is dropped, even by a panic.
///
/// An engine may run its program's hooks in the middle of a call. A second call from there would save
/// half a scene, or have the first overwrite what it remembers.
pub(super) struct Turn<'h, H: Host> {
    pub host: &'h mut H,
    pub state: State,
    memory: Memory,
    is_in_host: bool,
}

impl<'h, H: Host> Turn<'h, H> {
    pub fn take(host: &'h mut H) -> Result<Self> {
        // Or the first change would carry out what is queued, after the host had been looked at.
        if host.memory().is_none_or(|memory| memory.lock().is_some()) {
            host.flush();
        }
        let own = host.memory().map(|memory| memory.shared());
        let (is_in_host, memory) = (own.is_some(), own.unwrap_or_default());
        let state = memory.lock().take().ok_or_else(|| {
            let message = "another call is in the middle of changing this world; \
                           make this one from a system, and not from a hook or an observer";
            Error::new(DiagnosticKind::Conflict, message)
        })?;
        Ok(Self { host, state, memory, is_in_host })
    }

    pub fn choose_id(&mut self, entity: H::Entity, id: NodeId) -> Result<()> {
        if !self.host.contains(entity) {
            return Err(Error::new(DiagnosticKind::NoSuchNode, "the entity is despawned"));
        }
        if self.state.ids.holder(&*self.host, id).is_some_and(|holder| holder != entity) {
            return Err(Error::new(
                DiagnosticKind::InvalidArgument,
                format!("another entity has the id {id}"),
            ));
        }
        let rank = self.state.ids.record(entity).map(|record| record.rank);
        self.state.ids.set(
            entity,
            id,
            rank.unwrap_or(UNRANKED | u64::from(entity.index())),
            Standing::Saved,
        );
        self.leave_memory();
        self.host.set(entity, Part::Id(id));
        Ok(())
    }

    /// Frees the id of an entity that no save has, for a node of `graph`.
    pub fn give_new_id(&mut self, entity: H::Entity, graph: &mut Graph) {
        let (id, rank) = (graph.mint_id(None, ""), self.state.ids.new_rank());
        self.state.ids.set(entity, id, rank, Standing::Unsaved);
        self.host.set(entity, Part::Id(id));
    }

    /// Call once nothing can fail any more, since a call that fails leaves its host as it was.
    pub fn leave_memory(&mut self) {
        if !std::mem::replace(&mut self.is_in_host, true) {
            self.host.set_memory(self.memory.shared());
        }
    }
}

impl<H: Host> Drop for Turn<'_, H> {
    fn drop(&mut self) {
        *self.memory.lock() = Some(take(&mut self.state));
    }
}

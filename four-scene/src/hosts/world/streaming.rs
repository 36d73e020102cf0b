//! Loading and unloading an instance in a host, through a mirror of just the nodes around it.

use std::iter::successors;

use foldhash::HashSet;

use super::gather::{Gatherer, Purpose, slot_of};
use super::memory::Turn;
use super::mirror::Mirror;
use super::references::Leaving;
use super::{Host, HostEntity, Spawned};
use crate::base::error::{Diagnostic, DiagnosticKind, Error, Result};
use crate::base::id::{NodeId, Slot};
use crate::format::SaveOptions;

/// The part of a world that streaming one instance has to see.
struct Region {
    instance: NodeId,
    /// Depth first: all that is below the outermost instance which it may be a member of, and the
    /// members that have left that.
    rows: Vec<usize>,
    /// Those of them that may be its members, at any depth.
    members: HashSet<Slot>,
}

impl Region {
    fn around(gatherer: &Gatherer<'_>, instance: impl HostEntity) -> Result<Self> {
        let Gatherer { census, forest, leaving: Leaving { ids, .. }, scene, .. } = gatherer;
        let (top, ledger) = (census.row(instance), &scene.graph.ledger);
        let below = forest.below(census, |row| Some(row) == top);
        let message = "the entity is not a node: it is despawned, transient, or not loaded yet";
        let instance =
            ids[*below.first().ok_or_else(|| Error::new(DiagnosticKind::NoSuchNode, message))?];

        let claimants = |id| successors(Some(id), |&id| Some(ledger.claim(id)?.instance));
        let (outermost, scope) =
            (claimants(instance).last().unwrap_or(instance), ledger.scope(instance));
        let has_members_id =
            |id| ledger.labels.get(id).is_some_and(|it| scope.member(it).is_some());
        let is_top =
            |row: usize| [instance, outermost].contains(&ids[row]) || has_members_id(ids[row]);
        let may_be_member = |row: &usize| claimants(ids[*row]).skip(1).any(|id| id == instance);
        let members = below.into_iter().filter(may_be_member).map(slot_of).collect();
        Ok(Self { instance, rows: forest.below(census, is_top), members })
    }
}

pub(super) fn load<H: Host>(
    turn: &mut Turn<'_, H>,
    instance: H::Entity,
) -> Result<Spawned<H::Entity>> {
    let options = SaveOptions::new();
    let mut gatherer = Gatherer::new(turn, &options, Purpose::Edit)?;
    let region = Region::around(&gatherer, instance)?;
    gatherer.add(turn, &region.rows, |_| false);
    let mut mirror = Mirror::new(turn, gatherer)?;
    mirror.scene().load_subtree(region.instance)?;
    mirror.write_back(turn, Some(region.instance))
}

pub(super) fn unload<H: Host>(
    turn: &mut Turn<'_, H>,
    instance: H::Entity,
) -> Result<Vec<Diagnostic>> {
    let options = SaveOptions::new();
    let mut gatherer = Gatherer::new(turn, &options, Purpose::Unload)?;
    let region = Region::around(&gatherer, instance)?;
    gatherer.add(turn, &region.rows, |slot| region.members.contains(&slot));
    let mut mirror = Mirror::new(turn, gatherer)?;
    mirror.scene().unload_subtree(region.instance)?;
    mirror.write_back(turn, None).map(Spawned::into_warnings)
}

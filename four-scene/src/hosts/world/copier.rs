//! Copying the components of a world's entities into a scene.
//!
//! They stay where they are. Each is copied by encoding and decoding it, as a duplicate's is.

use std::any::TypeId;

use foldhash::HashMap;

use super::binding::{Binding, Bindings, Fate};
use super::ecs::{Ecs, HeldType};
use crate::base::error::DiagnosticKind;
use crate::base::id::Slot;
use crate::codec::component::{Codec, Copied};
use crate::codec::wire::Problem;
use crate::format::{Findings, SaveOptions, Site};
use crate::host::{Graph, Tree};
use crate::hosts::scene::Scene;
use crate::ledger::Ledger;

/// What becomes of the types that one archetype has.
pub(in crate::hosts) struct Plan<A> {
    /// The types that are saved, each with the index of its column in the scene.
    saved: Vec<(Binding, A, usize)>,
    /// The types that no codec claims, and the slots that have gone without.
    unclaimed: Vec<HeldType>,
    incomplete: Vec<Slot>,
}

pub(in crate::hosts) struct Copier<'c> {
    pub options: &'c SaveOptions,
    pub scene: Scene,
    pub codec: Codec,
    pub findings: Findings,
    /// Finding the name of a type may take a search of the world.
    pub type_names: HashMap<TypeId, String>,
}

impl Copier<'_> {
    pub fn plan<W: Ecs>(
        &mut self,
        bindings: &Bindings,
        mut types: Vec<HeldType>,
        is_global: bool,
    ) -> Plan<W::Access> {
        let columns = &mut self.scene.graph.tree.columns;
        let placed =
            |(binding, access): (Binding, _)| (binding, access, columns.index_of(binding.info));
        let saved = bindings.saved::<W>(&types, is_global).into_iter().map(placed).collect();
        types.retain(|held| matches!(bindings.fate::<W>(held), Fate::Unclaimed));
        Plan { saved, unclaimed: types, incomplete: Vec::new() }
    }

    pub fn copy<W: Ecs>(&mut self, plan: &mut Plan<W::Access>, entity: W::View<'_>, slot: Slot) {
        let Graph { tree: Tree { columns, .. }, ledger: Ledger { context, .. }, .. } =
            &mut self.scene.graph;
        for &(ref binding, access, column) in &plan.saved {
            let mut copied = Ok(Copied::Whole);
            let viewed = W::read(access, entity, |held| {
                (binding.view)(held, context, &mut |value| {
                    copied = columns.all[column].copy_in(slot, value, &mut self.codec);
                })
            });
            let site = || Site::component(slot, binding.info.name());
            match viewed.unwrap_or(Ok(())).and(copied) {
                Ok(Copied::Whole) => {}
                Ok(Copied::WithoutState(fault)) if !self.options.is_snapshot => {
                    self.findings.warning(site(), Problem::from(fault).defaulted());
                }
                Ok(Copied::WithoutState(fault)) | Err(fault) => self.findings.error(site(), fault),
            }
        }
        if !plan.unclaimed.is_empty() {
            plan.incomplete.push(slot);
        }
    }

    /// Comes after the copying, since naming a type may need the world mutably.
    pub fn report_unclaimed<W: Ecs>(&mut self, world: &mut W, plan: &Plan<W::Access>) {
        let describe = |held: &HeldType| match held.id {
            Some(id) => self.type_names.entry(id).or_insert_with(|| world.describe(held)).clone(),
            None => world.describe(held),
        };
        let mut names: Vec<_> = plan.unclaimed.iter().map(describe).collect();
        names.sort_unstable();
        for &slot in &plan.incomplete {
            names.iter().for_each(|name| self.report(Site::node(slot), name));
        }
    }

    fn report(&mut self, site: Site, held: &str) {
        let problem =
            |rest| Problem::new(DiagnosticKind::Registry, format!("no codec claims {held}{rest}"));
        let advice = "; derive `SceneComponent` on it, give it a `stand_in!`, \
                      or mark it as run-time only with `transient!`";
        match self.options.skips_unregistered {
            true => self.findings.warning(site, problem(", so it is left out")),
            false => self.findings.error(site, problem(advice)),
        }
    }
}

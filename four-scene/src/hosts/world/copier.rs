//! Reading a host's components into the columns of a graph. They stay where they are.

use std::any::Any;

use super::census::Census;
use super::gather::{Purpose, slot_of};
use super::holdings::{Holders, Holdings};
use super::{ComponentType, HeldType, Host};
use crate::base::error::DiagnosticKind;
use crate::base::id::{NodeId, Slot};
use crate::codec::component::{Codec, Copied, Packer};
use crate::codec::wire::{Fault, Problem};
use crate::format::{Findings, SaveOptions, Site};
use crate::graph::Graph;
use crate::model::asset::AssetCatalog;

const USUAL_ADVICE: &str = "derive `SceneComponent` on it, give it a `stand_in!`, \
                            or mark it as run-time only with `transient!`";

pub(super) struct Copier<'c> {
    pub options: &'c SaveOptions,
    pub purpose: Purpose,
    pub codec: Codec,
    pub findings: Findings,
    /// The nodes that the packed components refer to.
    pub references: Vec<NodeId>,
}

impl Copier<'_> {
    /// Copies the components of the holders that `is_wanted`, by their slots.
    pub fn copy<H: Host>(
        &mut self,
        host: &mut H,
        graph: &mut Graph,
        census: &Census,
        mut holdings: Holdings<H::Entity>,
        is_wanted: impl Fn(Slot) -> bool,
    ) {
        let narrow = |holders: &mut Holders<H::Entity>| {
            holders
                .entities
                .retain(|&it| census.row(it).is_some_and(|row| is_wanted(slot_of(row))));
            holders.is_global &= is_wanted(Slot::SCENE);
            holders.len() > 0
        };
        let slot = |holder: Option<H::Entity>| {
            holder.and_then(|it| census.row(it)).map_or(Slot::SCENE, slot_of)
        };
        for (of, mut holders) in holdings.saved {
            if narrow(&mut holders) {
                self.copy_column(host, graph, of, &holders, slot);
            }
        }

        holdings.unclaimed.retain(|_, holders| self.purpose != Purpose::Edit && narrow(holders));
        for ((name, id), holders) in holdings.unclaimed {
            let held = HeldType { id, name: name.as_deref(), is_computed: false };
            let advice = host.advice(held, holders.is_global);
            let name = name.map(|name| format!("`{name}`")).or_else(|| host.describe(id?));
            let cause = format!("no codec claims {}", name.as_deref().unwrap_or("a type"));
            let entities = holders.entities.iter().map(|&entity| Some(entity));
            for holder in entities.chain(holders.is_global.then_some(None)) {
                let advice = advice.as_deref().unwrap_or(USUAL_ADVICE);
                self.report_unsaved(Site::node(slot(holder)), cause.clone(), advice);
            }
        }
    }

    fn copy_column<H: Host>(
        &mut self,
        host: &H,
        graph: &mut Graph,
        of: &ComponentType,
        holders: &Holders<H::Entity>,
        slot: impl Fn(Option<H::Entity>) -> Slot,
    ) {
        let is_packed = self.is_packed(graph, of);
        let (Self { codec, findings, options, purpose, references }, mut count) = (self, 0);
        let (context, slots) = (&graph.ledger.context, graph.tree.slot_count());
        let mut visit = |take: &mut dyn FnMut(Slot, &dyn Any) -> Result<Copied, Fault>| {
            holders.visit(host, of, |holder, held| {
                let (slot, mut copied) = (slot(holder), Ok(Copied::Whole));
                let viewed = (of.view)(held, context, &mut |value| copied = take(slot, value));
                let site = || Site::component(slot, of.info.name());
                match viewed.and(copied) {
                    Ok(Copied::Whole) => {}
                    // The host goes on holding that state.
                    Ok(Copied::WithoutState(_)) if *purpose == Purpose::Edit => {}
                    // Likewise, and nobody has promised that a type which only the engine describes
                    // can be saved.
                    Err(fault) if *purpose == Purpose::Edit && !of.info.is_derived() => {
                        let mut problem = Problem::from(fault);
                        problem.message.push_str("; so no edit or reload reaches this component");
                        findings.warning(site(), problem);
                    }
                    Ok(Copied::WithoutState(fault)) if !options.is_snapshot => {
                        findings.warning(site(), Problem::from(fault).defaulted());
                    }
                    Ok(Copied::WithoutState(fault)) | Err(fault) => findings.error(site(), fault),
                }
                count += 1;
            })
        };

        let column = graph.tree.columns.get_or_add(of.info);
        let reached = if is_packed {
            let mut packer = Packer::new(of.info, &mut codec.encoder, holders.len(), slots);
            let reached =
                visit(&mut |slot, value| packer.pack(slot, value).map(|()| Copied::Whole));
            references.extend(packer.references());
            *column = packer.finish();
            reached
        } else {
            column.reserve(holders.len(), slots);
            visit(&mut |slot, value| column.copy_in(slot, value, codec))
        };

        let is_missing = (count != holders.len()).then_some("is listed by the host, but not shown");
        if let Some(reason) = reached.err().or(is_missing) {
            let message = format!("`{}` {reason}, so it cannot be saved", of.name());
            let site = Site::component(slot(holders.entities.first().copied()), of.info.name());
            findings.error(site, Problem::new(DiagnosticKind::Registry, message));
        }
    }

    /// A save needs a value itself only for its state, and to tell which embedded asset a handle is.
    fn is_packed(&self, graph: &Graph, of: &ComponentType) -> bool {
        let has_state = self.options.is_snapshot && of.info.state.is_some();
        let may_hold_embedded = || {
            graph.ledger.context.get().is_some_and(AssetCatalog::has_loaded_embedded)
                && of.info.layout().has_assets()
        };
        self.purpose == Purpose::Write && !has_state && !may_hold_embedded()
    }

    pub fn report_unbound(&mut self, of: &ComponentType) {
        if self.purpose != Purpose::Edit {
            let cause =
                format!("the host cannot find `{}`, since its crate has no `bind!`", of.name());
            let advice = "add that, give the type a `stand_in!` in a crate that has it, \
                          or mark it as run-time only with `transient!`";
            self.report_unsaved(Site::default(), cause, advice);
        }
    }

    fn report_unsaved(&mut self, site: Site, cause: String, advice: &str) {
        let problem = |message| Problem::new(DiagnosticKind::Registry, message);
        match self.options.skips_unregistered {
            true => self.findings.warning(site, problem(format!("{cause}, so it is left out"))),
            false => self.findings.error(site, problem(format!("{cause}; {advice}"))),
        }
    }
}

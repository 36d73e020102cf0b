//! Making sure that a file which is being saved loads under the limits of its save.
//!
//! A quick upper bound clears nearly every scene. One that it does not clear is loaded, to find out.

use std::path::Path;

use foldhash::HashMap;
use smol_str::format_smolstr;

use super::{Library, Purpose, load};
use crate::base::error::{DiagnosticKind, Error, Result};
use crate::base::sources::{Home, resolve};
use crate::format::prefab::Weight;
use crate::format::{LoadOptions, Reading, Registry, Saver};
use crate::graph::{Graph, Storage};
use crate::ledger::Templates;
use crate::model::link::Link;
use crate::model::{Demand, Template};

pub(super) struct NextLoad<'n> {
    graph: &'n Graph,
    options: LoadOptions,
}

/// The instances of one prefab.
struct Use<'u> {
    demand: Demand,
    /// `None` if they are not loaded.
    template: Option<&'u Template>,
    count: u64,
    footprints: u64,
}

impl<'n> NextLoad<'n> {
    /// Without a registry the file is loaded as a document.
    pub fn of(saver: &Saver<'n>, registry: Option<Registry>) -> Self {
        let options =
            LoadOptions::new().limits(saver.limits).context(saver.encoder.context.clone());
        let options =
            LoadOptions { registry, ..options.keep_invalid(true).keep_missing_prefabs(true) };
        Self { graph: saver.graph, options }
    }

    /// Whether the load is within the limits for certain. `own_cost` is what the file itself takes of
    /// the budget.
    pub fn surely_fits(&self, saver: &Saver<'_>, own_cost: u64, is_snapshot: bool) -> bool {
        let uses = self.uses(saver, is_snapshot);
        let (limits, own) =
            (&self.options.limits, Weight { nodes: saver.slots.len() as u64 - 1, bytes: own_cost });
        let fits = |components: &dyn Fn(&Use<'_>) -> u64| {
            let weights = uses.iter().map(|it| {
                let each = Weight { nodes: it.demand.nodes, bytes: components(it) };
                let once = it.demand.reading.saturating_add(it.footprints);
                each.times(it.count).plus(Weight { nodes: 0, bytes: once })
            });
            let Weight { nodes, bytes } = weights.fold(own, Weight::plus);
            nodes <= limits.nodes as u64 && bytes <= limits.expanded_size
        };
        let measured = |it: &Use<'_>| {
            it.template.map_or(it.demand.components, |it| it.cost_of_components(limits))
        };
        uses.iter()
            .all(|it| it.demand.depth <= limits.prefab_depth && limits.admits(&it.demand.limits))
            && (fits(&|it| it.demand.components) || fits(&measured))
    }

    /// The prefabs that the load expands.
    fn uses(&self, saver: &Saver<'_>, is_snapshot: bool) -> Vec<Use<'n>> {
        let (Graph { tree, ledger, .. }, mut uses) = (self.graph, HashMap::default());
        let mut add = |link: &'n Link, instance: &str, template: Option<&'n Template>| {
            let used =
                uses.entry((&link.source, template.map(std::ptr::from_ref))).or_insert_with(|| {
                    let demand =
                        template.map(|it| it.demand).or_else(|| self.demand(&link.source))?;
                    Some(Use { demand, template, count: 0, footprints: 0 })
                });
            if let Some(used) = used {
                used.count += 1;
                used.footprints =
                    used.footprints.saturating_add(used.demand.footprint_as(instance));
            }
        };
        for id in saver.instances().iter().map(|&slot| tree.node(slot).id) {
            // A document's links are not in its ledger, and loading one reads no prefab.
            let Some(instance) = ledger.instance(id) else { continue };
            let (link, template) = (instance.link(), instance.expansion().map(|it| &*it.template));
            let is_due = if is_snapshot { template.is_some() } else { !link.is_lazy };
            if !is_due {
                continue;
            }
            let spelled = ledger.labels.spell(id);
            add(link, &spelled, template);
            // The members of a loaded instance have their own turn.
            let mut pending = Vec::from_iter(template.is_none().then_some((link, spelled)));
            while let Some((link, outer)) = pending.pop() {
                for (member, inner) in link.inner_links().filter(|(_, inner)| !inner.is_lazy) {
                    let spelled = format_smolstr!("{outer}/{member}");
                    add(inner, &spelled, None);
                    pending.push((inner, spelled));
                }
            }
        }
        uses.into_values().flatten().collect()
    }

    /// That of a prefab with no loaded instance. It is read only if the scene never has read it. `None`
    /// if it is missing or broken, which is not the save's to report.
    fn demand(&self, source: &str) -> Option<Demand> {
        let (ledger, source) = (&self.graph.ledger, resolve("", source));
        ledger.templates().demand(&source).or_else(|| {
            let (home, none) = (self.home(), Templates::default());
            let reading = Reading::later(&self.options, &home);
            let mut library = Library::new(&reading, &none, Purpose::Load);
            match library.read(&source) {
                Err(error) if first_limit(&error).is_some() => Some(Demand::beyond_limits()),
                _ => library.fresh.demand(&source),
            }
        })
    }

    /// What is read here is none of a watcher's business.
    fn home(&self) -> Home {
        let mut home = self.graph.ledger.home.clone();
        home.trail = None;
        home
    }

    /// Loads the file, as if from `folder`. Only a limit fails this.
    pub fn check(&self, bytes: &[u8], folder: Option<&Path>) -> Result<()> {
        let mut home = self.home();
        if home.resolver.is_none() && folder.is_some() {
            home.folder = folder.map(Path::to_owned);
        }
        let read = if self.options.registry.is_some() { load::typed } else { load::untyped };
        let error = load::bytes(bytes, &Reading::later(&self.options, &home), read).err();
        error.as_ref().and_then(first_limit).map_or(Ok(()), |reason| {
            Err(Error::new(DiagnosticKind::Limit, format!("the file would not load: {reason}")))
        })
    }
}

fn first_limit(error: &Error) -> Option<&str> {
    let limit = error.diagnostics().iter().find(|it| it.kind() == DiagnosticKind::Limit);
    limit.map(|it| it.message())
}

//! Loading the instances of one file, or of a draft, from a library's templates.

use std::mem::take;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::{Library, Purpose};
use crate::base::error::{DiagnosticKind, Place, Result};
use crate::base::id::Slot;
use crate::base::sources::resolve;
use crate::codec::wire::Problem;
use crate::format::prefab::{Conventions, Expander, Weight};
use crate::format::{Loader, Residency, Site};
use crate::graph::{Graph, Storage};
use crate::ledger::Instance;
use crate::model::link::Link;
use crate::model::node::INSTANCE;

/// What the graph that is being loaded cannot tell, if it is a draft of a part of a scene.
pub(crate) struct Setting<'s> {
    pub conventions: Conventions,
    pub residency: Residency,
    /// How many nodes the scene has beside those of the graph.
    pub other_nodes: usize,
    /// Whether the graph's roots lie in a mirrored space. It is asked only where that matters.
    pub is_mirrored: &'s dyn Fn() -> bool,
}

impl Library<'_> {
    /// Takes in the links of a file that has just been read, and loads the instances that are due.
    pub(in crate::io) fn expand_file(&mut self, loader: &mut Loader<'_>) {
        let prefab = self.chain[1..].last().map(|level| level.source.clone());
        if let (Purpose::Compare { expands }, None) = (self.purpose, &prefab) {
            self.own_nodes = Some(loader.graph.untyped(loader.rules.budget));
            if !expands {
                return;
            }
        }
        loader.graph.ledger.home.clone_from(self.reading.home);
        // From here on a prefab's sources are relative to the top scene, like those of its members.
        if let Some(prefab) = &prefab {
            loader.graph.rewrite_sources(&self.reading.home.resolver_for(prefab));
        }
        let mut slots = loader.take_links();
        let mut residency = Residency::default();
        match prefab {
            Some(_) => slots.iter().for_each(|&slot| loader.update_link(slot)),
            None if loader.rules.types.is_some() => {
                residency = Residency::of(&loader.graph.ledger.sections)
            }
            None => {}
        }
        slots.retain(|&slot| is_due(&loader.graph, slot, &residency, true));
        let conventions = Conventions::of(&loader.graph);
        self.expand(
            loader,
            slots,
            &Setting { conventions, residency, other_nodes: 0, is_mirrored: &|| false },
        );
    }

    /// Loads the placeholders at `slots`, and those among their members that are due.
    pub fn expand(&mut self, loader: &mut Loader<'_>, slots: Vec<Slot>, setting: &Setting<'_>) {
        let is_top = self.chain.len() == 1;
        if is_top && setting.conventions.cuts_cycles {
            // A file that names itself is taken in once before the cycle is cut.
            self.chain[0].source = SmolStr::default();
        }
        let result = self
            .weigh(loader, &slots, setting)
            .and_then(|()| self.expand_each(loader, slots, setting));
        if let Err(refusal) = result {
            loader.findings.error(Site::default(), refusal);
        }
        if is_top {
            loader.findings.adopt(take(&mut self.errors), take(&mut self.warnings));
        }
    }

    /// Reads the prefabs of these instances, and refuses them before any is expanded if they are too
    /// much together. So ten small files that each hold ten of the next are refused at once.
    fn weigh(
        &mut self,
        loader: &mut Loader<'_>,
        slots: &[Slot],
        setting: &Setting<'_>,
    ) -> Result<(), Problem> {
        let (is_top, outer) = (self.chain.len() == 1, self.chain[self.chain.len() - 1].copies);
        let own = loader.graph.tree.len() + setting.other_nodes;
        let mut total =
            if is_top { Weight { nodes: own as u64, bytes: 0 } } else { Weight::of_members(own) };
        self.check_weight(Weight { bytes: 0, ..total.times(outer) })?;
        let sources =
            Vec::from_iter(slots.iter().map(|&slot| &link_at(&loader.graph, slot).source));
        let mut counts = HashMap::default();
        sources.iter().for_each(|&source| *counts.entry(source).or_insert(0) += 1);
        for source in sources {
            // What is wrong with a prefab is reported at each of its links, in a moment.
            if let Some(count) = counts.remove(source)
                && let Ok(template) =
                    self.template(&resolve("", source), outer.saturating_mul(count))
            {
                total = total.plus(template.weight("").times(count));
                self.check_weight(total.times(outer))?;
            }
        }
        self.check_refusal()?;
        let members = total.nodes as usize - own;
        loader.graph.tree.reserve(members);
        loader.graph.ledger.reserve(0, members);
        Ok(())
    }

    /// Fails only beyond a limit. Any other problem is noted at its link.
    fn expand_each(
        &mut self,
        loader: &mut Loader<'_>,
        mut pending: Vec<Slot>,
        setting: &Setting<'_>,
    ) -> Result<(), Problem> {
        let mut clashing = HashSet::default();
        pending.reverse();
        while let Some(slot) = pending.pop() {
            let source = resolve("", &link_at(&loader.graph, slot).source);
            let template = self.template(&source, 1);
            self.check_refusal()?;
            let template = match template {
                Ok(template) => template,
                Err(problem) => {
                    self.leave_unloaded(loader, slot, &source, problem, setting);
                    continue;
                }
            };
            let tree = &loader.graph.tree;
            let nodes = (tree.len() + setting.other_nodes + template.members.len()) as u64;
            self.check_weight(Weight { nodes, bytes: 0 })?;
            let is_mirrored = || tree.is_mirrored(slot) != (setting.is_mirrored)();
            if !clashing.contains(&source)
                && let Some(clash) = setting.conventions.clash(&source, &template, is_mirrored)
            {
                loader.findings.warning(Site::node(slot), clash.within(&[Place::Key(INSTANCE)]));
                clashing.insert(source);
            }
            for (inner, is_overridden) in Expander::new(loader, slot, &template).expand() {
                pending.extend(
                    is_due(&loader.graph, inner, &setting.residency, is_overridden)
                        .then_some(inner),
                );
            }
        }
        self.check_refusal()
    }

    /// Reports why the prefab of the placeholder at `slot` cannot be had.
    fn leave_unloaded(
        &mut self,
        loader: &mut Loader<'_>,
        slot: Slot,
        source: &SmolStr,
        problem: Problem,
        setting: &Setting<'_>,
    ) {
        let mut problem = problem.within(&[Place::Key(INSTANCE), Place::Key("source")]);
        let (spelling, _) = self.first_spelling(source);
        if problem.kind == DiagnosticKind::MissingPrefab
            && self.reading.options.keeps_missing_prefabs
        {
            problem.message.push_str("; the instance is kept as a placeholder");
        } else if setting.conventions.cuts_cycles && self.is_in_chain(&spelling) {
            let link = Link { is_lazy: true, ..link_at(&loader.graph, slot).clone() };
            let graph = &mut loader.graph;
            graph.ledger.set_instance(graph.tree.node(slot).id, Instance::placeholder(link));
            problem.message.push_str("; the instance is made lazy");
        } else {
            return loader.findings.error(Site::node(slot), problem);
        }
        loader.findings.warning(Site::node(slot), problem);
    }
}

fn link_at(graph: &Graph, slot: Slot) -> &Link {
    graph.ledger.link(graph.tree.node(slot).id).expect("it is an instance")
}

/// Whether a placeholder is to be loaded. An eager link that is not `untried` is one whose prefab was
/// missing when the file that has it was read.
fn is_due(graph: &Graph, slot: Slot, residency: &Residency, is_untried: bool) -> bool {
    residency.wants(graph.tree.node(slot).id).unwrap_or(is_untried && !link_at(graph, slot).is_lazy)
}

//! Refusing a save that would replace a file which the scene needs.
//!
//! An ordinary save pays little for this. Lazy prefabs are read only to replace a file that they could
//! lead to, and that the scene was neither loaded from nor saved to.

mod target;
mod trace;

use std::collections::BTreeSet;
use std::path::Path;

use smol_str::SmolStr;

use super::load;
use crate::base::error::{DiagnosticKind, Error, Result, quote};
use crate::base::id::Slot;
use crate::base::sources::{Need, resolve};
use crate::graph::{Graph, Storage};
use crate::model::link::AnyLink;
use target::Kind;
use trace::{Named, Trace};

/// Fails if saving what is below `top` as `file` would destroy a prefab or a model.
pub(crate) fn check_replaceable(graph: &Graph, top: Slot, file: &Path) -> Result<()> {
    let check = |folder| {
        Check { graph, trace: Trace::new(graph, graph.ledger.home.or_in(folder), file) }.run(top)
    };
    // Without a folder, sources start from the working directory, and once saved from the file's.
    if graph.ledger.home.folder.is_none() {
        check(Some(Path::new("")))?;
    }
    check(file.parent())
}

struct Check<'c> {
    graph: &'c Graph,
    trace: Trace<'c>,
}

fn refusal(message: String) -> Error {
    Error::new(DiagnosticKind::Structure, message)
}

fn cycle() -> Error {
    refusal(
        "the scene holds an instance of this very file, so saving here would make a cycle".into(),
    )
}

impl Check<'_> {
    fn run(&self, top: Slot) -> Result<()> {
        match Kind::of(&self.trace.target, &self.graph.ledger.limits) {
            Kind::Nothing => self.is_no_missing_prefab(top)?,
            Kind::Scene => self.is_no_prefab(top)?,
            Kind::Foreign(description) => {
                return Err(refusal(format!(
                    "this is {description} document, which a scene cannot take the place of; save \
                     under another name"
                )));
            }
            Kind::Other if self.trace.is_needed_at_all() => {
                let message =
                    "the scene needs this file, which would be lost; save under another name";
                return Err(refusal(message.to_owned()));
            }
            Kind::Other => {}
        }
        // A prefab that could not be read may need the target, unless the target is a version of this scene.
        match self.trace.unread.get() {
            Some(reason)
                if !self.trace.home.is_own_file(&self.trace.target) && !self.shares_a_node() =>
            {
                Err(refusal(format!(
                    "the scene may need this file, since {reason}; delete the file first if it does not"
                )))
            }
            _ => Ok(()),
        }
    }

    fn shares_a_node(&self) -> bool {
        self.former().is_some_and(|Graph { tree, .. }| {
            tree.subtree(Slot::SCENE)
                .skip(1)
                .any(|it| self.graph.tree.slot(tree.node(it).id).is_some())
        })
    }

    fn is_no_missing_prefab(&self, top: Slot) -> Result<()> {
        let (saved, _) = self.links(top);
        let is_cycle =
            saved.iter().any(|(source, is_lazy)| !is_lazy && self.trace.is_target(source));
        if is_cycle { Err(cycle()) } else { Ok(()) }
    }

    fn is_no_prefab(&self, top: Slot) -> Result<()> {
        let (saved, others) = self.links(top);
        if self.trace.any_leads_to_target(&saved, false) {
            return Err(cycle());
        }
        if let Some(source) = self.lazy_way_to_target(&saved, top) {
            return Err(refusal(format!(
                "the scene needs this file for its instance of {}; save under another name",
                quote(source)
            )));
        }
        if top != Slot::SCENE
            && self.trace.any_leads_to_target(&others, true)
            && !self.keeps_ids(top)
        {
            let message = "the scene holds instances of this file, and the subtree does not have its \
                           ids, so their overrides would be lost; load the prefab to edit it";
            return Err(refusal(message.to_owned()));
        }
        Ok(())
    }

    /// Scenes may hold each other lazily, so a way back to a former version of this one is no fault.
    fn lazy_way_to_target<'s>(&self, saved: &'s BTreeSet<Named>, top: Slot) -> Option<&'s SmolStr> {
        let mut sources = saved.iter().map(|(source, _)| source);
        if let Some(source) = sources.clone().find(|source| self.trace.is_target(source)) {
            let names_itself = |former: &Graph| {
                let names = |(source, _)| {
                    former.ledger.home.file(source).as_ref() == Some(&self.trace.target)
                };
                former.sources().into_iter().any(names)
            };
            if !self.former().is_some_and(|former| names_itself(&former)) {
                return Some(source);
            }
        }
        // A resolver may be slow, and is not asked for what the scene has not loaded.
        let is_within_reach = self.trace.home.resolver.is_none()
            && self.trace.home.check(&self.trace.target, Need::Prefab).is_ok();
        let is_own = top == Slot::SCENE && self.trace.home.is_own_file(&self.trace.target);
        if saved.is_empty() || is_own || !is_within_reach || self.has_every_former_node() {
            return None;
        }
        let mut seen = BTreeSet::new();
        sources.find(|source| self.trace.leads_to_target(source, true, &mut seen))
    }

    fn has_every_former_node(&self) -> bool {
        self.former().is_some_and(|Graph { tree, .. }| {
            let mut ids = tree.subtree(Slot::SCENE).skip(1).map(|slot| tree.node(slot).id);
            tree.len() > 0 && ids.all(|id| self.graph.tree.slot(id).is_some())
        })
    }

    /// Whether the subtree is an edit of the target. Members are none, since overrides name a
    /// prefab's nodes by the ids that they have in its file.
    fn keeps_ids(&self, top: Slot) -> bool {
        let (graph, id) = (self.graph, |slot| self.graph.tree.node(slot).id);
        let instances = [top].into_iter().chain(graph.enclosing_instances(top));
        let sources = instances.filter_map(|slot| graph.link(id(slot))).flat_map(AnyLink::sources);
        let around = sources.map(|(it, is_lazy)| (resolve("", it), is_lazy));
        !self.trace.any_leads_to_target(&around.collect(), true)
            && self.former().is_none_or(|Graph { tree, .. }| {
                tree.len() == 0
                    || graph.tree.subtree(top).skip(1).any(|it| tree.slot(id(it)).is_some())
            })
    }

    /// What the target holds now.
    fn former(&self) -> Option<Graph> {
        load::file(&self.trace.target, &self.trace.options, load::untyped)
            .ok()
            .map(|loaded| loaded.graph)
    }

    /// The sources of the links that would be saved, and those of the scene's other links.
    fn links(&self, top: Slot) -> (BTreeSet<Named>, BTreeSet<Named>) {
        let graph = self.graph;
        let below: Option<BTreeSet<_>> =
            (top != Slot::SCENE).then(|| graph.tree.subtree(top).skip(1).collect());
        let is_below = |slot: Slot| below.as_ref().is_none_or(|below| below.contains(&slot));
        // A placeholder that comes with a prefab is that prefab's link, unless it is written out.
        let is_inherited = |slot| {
            graph.owner(slot).is_some_and(|claim| {
                graph.tree.slot(claim.instance).is_some_and(is_below)
                    && graph.ledger.member(claim).link.is_some()
            })
        };
        let is_written = |slot| is_below(slot) && !is_inherited(slot);
        let (mut saved, mut others) = (BTreeSet::new(), BTreeSet::new());
        for (slot, link) in graph.links() {
            let list = if is_written(slot) { &mut saved } else { &mut others };
            list.extend(link.sources());
        }
        let resolved = |list: BTreeSet<(&str, bool)>| {
            list.into_iter().map(|(source, is_lazy)| (resolve("", source), is_lazy)).collect()
        };
        (resolved(saved), resolved(others))
    }
}

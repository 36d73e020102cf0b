//! Giving a running scene's component other saved content, while all that no file holds survives.
//!
//! It takes two steps, so that many changes can be all or nothing. A [`Preparer`] decodes, migrates
//! and validates, and changes nothing. What it has [`Prepared`] is then given the transient fields,
//! which can be taken back, and installed, which cannot fail.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use foldhash::HashSet;
use smol_str::SmolStr;

use crate::base::error::{Diagnostic, DiagnosticKind, Error, NodeDescription, Result};
use crate::base::id::{Labels, NodeId, Slot};
use crate::codec::component::{Column, ComponentInfo, NameUse, Payload};
use crate::codec::json::Json;
use crate::codec::value::Carry;
use crate::codec::wire::{Fault, Problem};
use crate::format::{LoadOptions, LoadRules, Loader, Registry};
use crate::graph::{Graph, Storage};

/// Takes payloads in as the scene's load would have.
pub(crate) struct Preparer<'s> {
    graph: &'s Graph,
    options: &'s LoadOptions,
    pub registry: Registry,
    /// Another graph whose embedded assets the payloads name, if the scene is about to get those.
    pub assets_of: Option<&'s Graph>,
    /// The keys that lead to other assets there.
    pub changed_assets: Arc<[SmolStr]>,
    pub keeps_invalid: bool,
    pub is_strict: bool,
}

/// A component that is ready to go on a node.
pub(crate) struct Prepared {
    name: SmolStr,
    /// `None` if the registry lacks the name.
    info: Option<&'static ComponentInfo>,
    pub content: Content,
    pub warnings: Vec<Diagnostic>,
    labels: Labels,
    references: Vec<NodeId>,
    respelled: HashSet<(Json, Json)>,
    changed_assets: Arc<[SmolStr]>,
}

pub(crate) enum Content {
    /// A column with one row.
    Live(Column),
    Kept(Payload),
    /// It is retired, or unknown and to be dropped.
    Nothing,
}

impl Content {
    /// Takes out the one component that a draft has, which is on `slot`.
    pub fn take(draft: &mut Graph, slot: Slot) -> Self {
        let kept = std::mem::take(&mut draft.tree.node_mut(slot).details_mut().payloads);
        let kept = kept.into_entries().next().map(|(_, payload)| Self::Kept(payload));
        let live = draft.tree.columns.all.pop().filter(|column| !column.holders().is_empty());
        live.map(Self::Live).or(kept).unwrap_or(Self::Nothing)
    }

    /// Puts it on `slot`, in place of any component of this name.
    pub fn put(self, graph: &mut Graph<impl Storage>, slot: Slot, name: SmolStr) {
        if let Self::Live(column) = self {
            graph.drop_kept(slot, column.info);
            return graph.tree.write(column, |_| slot);
        }
        graph.remove_component(slot, &name);
        if let Self::Kept(payload) = self {
            graph.tree.node_mut(slot).details_mut().payloads.insert(name, payload);
        }
    }
}

impl<'s> Preparer<'s> {
    pub fn new(graph: &'s Graph, options: &'s LoadOptions) -> Result<Self> {
        Ok(Self {
            graph,
            options,
            registry: Registry::given_or_linked(&options.registry)?,
            assets_of: None,
            changed_assets: Arc::default(),
            keeps_invalid: options.keeps_invalid,
            is_strict: options.is_strict,
        })
    }

    /// The type that answers to a name or an alias. The scene may hold one that the registry lacks.
    pub fn info(&self, name: &str) -> Option<&'static ComponentInfo> {
        match self.registry.types.get(name) {
            Some(NameUse::Type(info)) => Some(info),
            _ => (self.graph.tree.columns.all.iter().map(|column| column.info))
                .find(|info| info.answers_to(name)),
        }
    }

    /// `node` is `None` for a global. It need not exist yet.
    pub fn prepare(&self, node: Option<NodeId>, name: &str, payload: Payload) -> Result<Prepared> {
        let (graph, info, key) = (self.graph, self.info(name), payload.key(name));
        if payload.json.nesting() > graph.ledger.limits.nesting {
            let problem = Fault::too_deep(graph.ledger.limits.nesting).into();
            return Err(self.placed_error(node, &graph.error(Slot::SCENE, name, problem)));
        }
        let mut registry = self.registry.clone();
        if let Some(unregistered) = info.filter(|info| !registry.types.has(info)) {
            registry.register_info(unregistered)?;
        }
        let mut loader = self.loader(&registry);
        info.inspect(|info| self.note_handles(node, info, &mut loader));
        loader.payload(Slot::SCENE, &key, payload.json);
        let Loader { graph: mut scratch, findings, codec, .. } = loader;
        let warnings = findings.finish(&scratch, None);
        let warnings = warnings.map_err(|error| self.placed_error(node, &error))?;
        Ok(Prepared {
            name: name.into(),
            info,
            content: Content::take(&mut scratch, Slot::SCENE),
            warnings: self.placed(node, &warnings),
            labels: scratch.ledger.labels,
            references: codec.decoding.references,
            respelled: codec.decoding.respelled.unwrap_or_default(),
            changed_assets: self.changed_assets.clone(),
        })
    }

    /// One for a graph of its own, in which the component is a global.
    fn loader<'l>(&'l self, registry: &'l Registry) -> Loader<'l> {
        let graph = self.graph;
        let mut loader = Loader::new(LoadRules {
            keeps_invalid: self.keeps_invalid,
            is_strict: self.is_strict,
            limits: graph.ledger.limits,
            context: &graph.ledger.context,
            ..LoadRules::new(self.options, Some(registry))
        });
        let assets = self.assets_of.unwrap_or(graph).ledger.sections.rigs.assets();
        loader.codec.decoding.context = assets.scoped(&graph.ledger.context, graph.ledger.limits);
        loader.codec.encoder.context = loader.codec.decoding.context.clone();
        loader.codec.decoding.respelled = Some(HashSet::default());
        loader
    }

    /// Prefabs may embed different assets under one key. Encoding the component that is there tells
    /// the context which of them its keys mean.
    fn note_handles(&self, node: Option<NodeId>, info: &ComponentInfo, loader: &mut Loader<'_>) {
        let graph = self.assets_of.unwrap_or(self.graph);
        if !graph.ledger.sections.rigs.assets().is_empty()
            && let Ok(slot) = graph.existing_or_scene(node)
            && let Some(column) = graph.tree.columns.get(info.rust_type())
            && let Some(row) = column.row(slot)
        {
            _ = column.encode(row, &mut loader.codec.encoder);
        }
    }

    fn placed(&self, node: Option<NodeId>, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
        let describe = |id| match self.graph.tree.slot(id) {
            Some(slot) => self.graph.describe(slot),
            None => NodeDescription { id, text: self.graph.ledger.labels.spell(id).into() },
        };
        let mut placed = diagnostics.to_vec();
        placed.iter_mut().for_each(|diagnostic| diagnostic.node = node.map(describe));
        placed
    }

    fn placed_error(&self, node: Option<NodeId>, error: &Error) -> Error {
        Error::check(self.placed(node, error.diagnostics())).expect_err("there is an error")
    }
}

/// Moves what no file holds from the live components to those that are to replace them, and returns
/// the warnings. If a validator refuses the two together, the transient fields start afresh.
///
/// This is the last of a user's code to run. If it panics, all is moved back.
pub(super) fn carry_all(
    graph: &mut Graph,
    replacements: &mut [(Option<NodeId>, Prepared)],
) -> Vec<Diagnostic> {
    let (mut warnings, mut carried) = (Vec::new(), Vec::new());
    let result = catch_unwind(AssertUnwindSafe(|| {
        for (index, (holder, prepared)) in replacements.iter_mut().enumerate() {
            let Ok(slot) = graph.existing_or_scene(*holder) else { continue };
            match prepared.carry(graph, slot) {
                Ok(carry) => carried.extend(carry.map(|carry| (index, slot, carry))),
                Err(mut problem) => {
                    problem.kind = DiagnosticKind::NotKept;
                    problem.message.push_str("; so its transient fields start afresh");
                    warnings.push(graph.diagnostic(Some(slot), Some(&prepared.name), problem));
                }
            }
        }
    }));
    let Err(panic) = result else { return warnings };
    for (index, slot, carry) in carried {
        if let Some((live, fresh)) = replacements[index].1.columns(graph) {
            live.carry_back(fresh, slot, carry);
        }
    }
    resume_unwind(panic)
}

impl Prepared {
    /// Puts the component on `slot`, in place of any of its name. It is an error if a validator refuses
    /// the transient fields together with the new content, and then nothing has changed.
    pub fn commit_if_valid(mut self, graph: &mut Graph, slot: Slot) -> Result<()> {
        self.carry(graph, slot).map_err(|problem| graph.error(slot, &self.name, problem))?;
        self.install(graph, slot);
        Ok(())
    }

    /// The graph's column and the fresh one, if both exist.
    fn columns<'c>(&'c mut self, graph: &'c mut Graph) -> Option<(&'c mut Column, &'c mut Column)> {
        let Content::Live(fresh) = &mut self.content else { return None };
        Some((graph.tree.columns.get_mut(fresh.info.rust_type())?, fresh))
    }

    fn carry(&mut self, graph: &mut Graph, slot: Slot) -> Result<Option<Carry>, Problem> {
        let mut carry =
            Carry::new(graph.ledger.codec().encoder, std::mem::take(&mut self.respelled));
        carry.changed_assets = self.changed_assets.clone();
        let carried = self.columns(graph).map(|(live, fresh)| live.carry_to(fresh, slot, carry));
        Ok(carried.transpose()?)
    }

    pub(super) fn install(self, graph: &mut Graph<impl Storage>, slot: Slot) {
        graph.ledger.labels.extend(self.labels);
        for id in self.references {
            if graph.tree.slot(id).is_none() {
                graph.ledger.reserved.insert(id);
            }
        }
        if let Some(info) = self.info {
            graph.drop_kept(slot, info);
        }
        // What is kept under an alias takes the place of the live component too.
        if let (Some(info), Content::Kept(_) | Content::Nothing) = (self.info, &self.content) {
            graph.remove_component(slot, info.name());
        }
        self.content.put(graph, slot, self.name);
    }
}

//! Giving a running scene's component other saved content, while all that no file holds survives.
//!
//! It takes two steps, so that many changes can be all or nothing. A [`Preparer`] decodes, migrates
//! and validates, and changes nothing. Committing what it has [`Prepared`] cannot fail.

use std::sync::Arc;

use foldhash::HashSet;
use smol_str::SmolStr;

use crate::component::{Claim, Column, ComponentInfo, Payload};
use crate::error::{Diagnostic, DiagnosticKind, Error, NodeDescription, Result};
use crate::format::{LoadRules, Loader};
use crate::host::Host;
use crate::id::{Labels, NodeId, Slot};
use crate::io::load_rules;
use crate::json::Json;
use crate::registry::Registry;
use crate::scene::Scene;
use crate::value::Carry;
use crate::wire::{Fault, Problem};

/// Takes payloads in as the scene's load would have.
pub(crate) struct Preparer<'s> {
    scene: &'s Scene,
    pub registry: Registry,
    /// Another host whose embedded assets the payloads name, if the scene is about to get those.
    pub assets_of: Option<&'s Host>,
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

impl<'s> Preparer<'s> {
    pub fn new(scene: &'s Scene) -> Result<Self> {
        let options = &scene.options;
        Ok(Self {
            scene,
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
            Some(Claim::Type(info)) => Some(info),
            _ => (self.scene.host.columns.all.iter().map(|column| column.info))
                .find(|info| info.answers_to(name)),
        }
    }

    /// `node` is `None` for a global. It need not exist yet.
    pub fn prepare(&self, node: Option<NodeId>, name: &str, payload: Payload) -> Result<Prepared> {
        let (host, info, key) = (&self.scene.host, self.info(name), payload.key(name));
        if payload.json.nesting() > host.limits.nesting {
            let problem = Fault::too_deep(host.limits.nesting).into();
            return Err(self.placed_error(node, &host.error(Slot::SCENE, name, problem)));
        }
        let mut registry = self.registry.clone();
        if let Some(unregistered) = info.filter(|info| !registry.types.has(info)) {
            registry.register_info(unregistered)?;
        }
        let mut loader = self.loader(&registry);
        info.inspect(|info| self.note_handles(node, info, &mut loader));
        loader.payload(Slot::SCENE, &key, payload.json);
        let Loader { host: mut scratch, findings, codec, .. } = loader;
        let warnings = findings.finish(&scratch, None);
        let warnings = warnings.map_err(|error| self.placed_error(node, &error))?;
        let kept = std::mem::take(&mut scratch.tree.node_mut(Slot::SCENE).extra_mut().payloads)
            .into_entries()
            .next();
        let live = scratch.columns.all.pop().filter(|column| !column.holders().is_empty());
        Ok(Prepared {
            name: name.into(),
            info,
            content: (live.map(Content::Live))
                .or(kept.map(|(_, payload)| Content::Kept(payload)))
                .unwrap_or(Content::Nothing),
            warnings: self.placed(node, &warnings),
            labels: scratch.tree.labels,
            references: codec.decoding.references,
            respelled: codec.decoding.respelled.unwrap_or_default(),
            changed_assets: self.changed_assets.clone(),
        })
    }

    /// One for a host of its own, in which the component is a global.
    fn loader<'l>(&'l self, registry: &'l Registry) -> Loader<'l> {
        let host = &self.scene.host;
        let mut loader = Loader::new(LoadRules {
            keeps_invalid: self.keeps_invalid,
            is_strict: self.is_strict,
            limits: host.limits,
            context: &host.context,
            ..load_rules(&self.scene.options, Some(registry), None)
        });
        let assets = self.assets_of.unwrap_or(host).sections.rigs.assets();
        loader.codec.decoding.context = assets.scoped(&host.context, host.limits);
        loader.codec.encoder.context = loader.codec.decoding.context.clone();
        loader.codec.decoding.respelled = Some(HashSet::default());
        loader
    }

    /// Prefabs may embed different assets under one key. Encoding the component that is there tells
    /// the context which of them its keys mean.
    fn note_handles(&self, node: Option<NodeId>, info: &ComponentInfo, loader: &mut Loader<'_>) {
        let host = self.assets_of.unwrap_or(&self.scene.host);
        if !host.sections.rigs.assets().is_empty()
            && let Ok(slot) = host.tree.existing_or_scene(node)
            && let Some(column) = host.columns.get(info.rust_type())
            && let Some(row) = column.row(slot)
        {
            _ = column.encode(row, &mut loader.codec.encoder);
        }
    }

    fn placed(&self, node: Option<NodeId>, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
        let tree = &self.scene.host.tree;
        let describe = |id| match tree.slot(id) {
            Some(slot) => tree.describe(slot),
            None => NodeDescription { id, text: tree.labels.spell(id).into() },
        };
        let mut placed = diagnostics.to_vec();
        placed.iter_mut().for_each(|diagnostic| diagnostic.node = node.map(describe));
        placed
    }

    fn placed_error(&self, node: Option<NodeId>, error: &Error) -> Error {
        Error::check(self.placed(node, error.diagnostics())).expect_err("there is an error")
    }
}

impl Prepared {
    /// Puts the component on `slot`, in place of any of its name, and returns the warnings.
    ///
    /// If a validator refuses the transient fields together with the new content, they start afresh.
    pub fn commit(mut self, host: &mut Host, slot: Slot) -> Vec<Diagnostic> {
        if let Err(mut problem) = self.carry(host, slot) {
            problem.kind = DiagnosticKind::NotKept;
            problem.message.push_str("; so its transient fields start afresh");
            self.warnings.push(host.diagnostic(Some(slot), Some(&self.name), problem));
        }
        self.install(host, slot)
    }

    /// As [`Self::commit`], but what a validator refuses is an error, and then nothing has changed.
    pub fn commit_if_valid(mut self, host: &mut Host, slot: Slot) -> Result<Vec<Diagnostic>> {
        self.carry(host, slot).map_err(|problem| host.error(slot, &self.name, problem))?;
        Ok(self.install(host, slot))
    }

    fn carry(&mut self, host: &mut Host, slot: Slot) -> Result<(), Problem> {
        let Content::Live(fresh) = &mut self.content else { return Ok(()) };
        let mut carry = Carry::new(host.codec().encoder, std::mem::take(&mut self.respelled));
        carry.changed_assets = self.changed_assets.clone();
        let column = host.columns.get_mut(fresh.info.rust_type());
        Ok(column.map_or(Ok(()), |column| column.carry_to(fresh, slot, carry))?)
    }

    fn install(self, host: &mut Host, slot: Slot) -> Vec<Diagnostic> {
        host.tree.labels.extend(self.labels);
        for id in self.references {
            if host.tree.slot(id).is_none() {
                host.tree.reserved.insert(id);
            }
        }
        if let Some(info) = self.info {
            host.drop_kept(slot, info);
        }
        if let Content::Live(fresh) = self.content {
            host.columns.get_or_add(fresh.info).replace(slot, fresh);
            return self.warnings;
        }
        host.remove_component(slot, self.info.map_or(&self.name, |info| info.name()));
        if let Content::Kept(payload) = self.content {
            host.tree.node_mut(slot).extra_mut().payloads.insert(self.name, payload);
        }
        self.warnings
    }
}

//! What every reader shares: deciding what becomes of each component.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::former_names::FormerKeys;
use super::{Findings, LoadOptions, Registry, Site};
use crate::base::budget::{Budget, small_string, table_of};
use crate::base::error::{Diagnostic, DiagnosticKind, Place, Result, quote, suggestion};
use crate::base::id::Slot;
use crate::base::limits::Limits;
use crate::codec::component::{Codec, ComponentInfo, NameUse, Payload, TypeTable, split_key};
use crate::codec::json::{Json, Scan, Scanner};
use crate::codec::wire::{Context, Decoder, LongList, Problem, pack_in_order};
use crate::graph::{Graph, Storage};
use crate::ledger::Ledger;
use crate::model::asset::EmbeddedAssets;
use crate::model::other_tools::{CARRIED, is_imported};
use crate::model::{FormerPayloads, PATH_KEYED, move_path_keys};

/// What loading does with a component that no registered type claims.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UnknownComponents {
    /// Warn, hold on to the payload, and write it back on saving.
    #[default]
    Keep,
    /// Fail the load.
    Refuse,
    /// Warn, and leave it out.
    Drop,
}

#[derive(Clone, Copy)]
pub(crate) struct LoadRules<'r> {
    /// `None` for a document, where every component stays a payload.
    pub types: Option<&'r TypeTable>,
    pub unknown_components: UnknownComponents,
    pub keeps_invalid: bool,
    /// Whether the scene is only checked, so that an unknown component matters only for its references.
    pub skims_unknown: bool,
    pub is_strict: bool,
    pub is_prefab: bool,
    pub limits: Limits,
    pub context: &'r Context,
    /// That of the whole load, with the credit of the file that is being read.
    pub budget: &'r Budget,
    /// Makes the paths in the file's path keys start from the top scene's folder, if they do not.
    pub key_paths: Option<&'r dyn Fn(&str) -> SmolStr>,
}

impl<'r> LoadRules<'r> {
    /// The rules for content that is in memory already. Without a registry it stays untyped.
    pub fn new(options: &'r LoadOptions, registry: Option<&'r Registry>) -> Self {
        Self {
            types: registry.map(|registry| &*registry.types),
            unknown_components: options.unknown_components,
            keeps_invalid: options.keeps_invalid,
            skims_unknown: false,
            is_strict: options.is_strict,
            is_prefab: false,
            limits: options.limits,
            context: &options.context,
            budget: Budget::UNLIMITED,
            key_paths: None,
        }
    }
}

pub(crate) struct Loaded {
    pub graph: Graph,
    pub warnings: Vec<Diagnostic>,
}

pub(super) const TOP_LEVEL_KEYS: [&str; 5] = ["format", "version", "meta", "globals", "nodes"];

pub(crate) struct Loader<'r> {
    pub graph: Graph,
    pub rules: LoadRules<'r>,
    pub findings: Findings,
    pub codec: Codec,
    /// The column for each key that has a type's current name and version.
    current_keys: HashMap<Box<str>, usize>,
    /// The warning for each unknown name, since finding the nearest known one takes a while.
    unknown_names: HashMap<SmolStr, String>,
    pub(super) former_keys: FormerKeys,
    pub(super) former_payloads: FormerPayloads,
    /// Whether the graph's roots stand for nodes that wait further out, and so may join an instance.
    pub has_waiting_roots: bool,
    /// The scene's embedded assets, once an override needs them. A draft has those of the scene that
    /// it is for.
    pub(super) scene_assets: Option<Arc<EmbeddedAssets>>,
    /// The context for the overrides of each prefab that embeds assets, by its file.
    pub(super) override_contexts: HashMap<PathBuf, Context>,
    packed: Vec<u8>,
}

impl<'r> Loader<'r> {
    pub fn new(rules: LoadRules<'r>) -> Self {
        Self::of_graph(Graph::default(), rules)
    }

    /// Goes on loading into a graph.
    pub fn of_graph(mut graph: Graph, rules: LoadRules<'r>) -> Self {
        (graph.ledger.context, graph.ledger.limits) = (rules.context.clone(), rules.limits);
        let mut codec = graph.ledger.codec();
        (codec.decoding.budget, codec.encoder.budget) =
            (rules.budget.clone(), rules.budget.clone());
        Self {
            codec,
            graph,
            rules,
            findings: Findings::new(rules.is_strict),
            current_keys: HashMap::default(),
            unknown_names: HashMap::default(),
            former_keys: FormerKeys::default(),
            former_payloads: FormerPayloads::default(),
            has_waiting_roots: false,
            scene_assets: None,
            override_contexts: HashMap::default(),
            packed: Vec::new(),
        }
    }

    /// Loads into a draft of what is to join the scene with the ledger `outer`.
    pub fn of_draft(draft: Graph, rules: LoadRules<'r>, outer: &Ledger) -> Self {
        let mut loader = Self::of_graph(draft, rules);
        loader.codec.decoding.context = outer.context_with_assets();
        loader.codec.encoder.context = loader.codec.decoding.context.clone();

        loader.scene_assets = Some(outer.sections.rigs.assets().clone());
        loader
    }

    /// Goes on from a graph whose components are all payloads, as if they had just been read.
    pub fn of_untyped(graph: Graph, rules: LoadRules<'r>) -> Result<Self> {
        Self::of_untyped_with(graph, rules, Findings::new(rules.is_strict))
    }

    /// As [`Self::of_untyped`], adding to what was found while the graph was built.
    pub fn of_untyped_with(graph: Graph, rules: LoadRules<'r>, findings: Findings) -> Result<Self> {
        rules.limits.check_nodes(graph.tree.len())?;
        let mut loader = Self { findings, ..Self::of_graph(graph, rules) };
        for slot in loader.graph.tree.slots_with_details().collect::<Vec<_>>() {
            let node = loader.graph.tree.node_mut(slot);
            let payloads = node.edit_details(|details| std::mem::take(&mut details.payloads));
            for (name, payload) in payloads.into_entries() {
                loader.payload(slot, &payload.key(&name), payload.json);
            }
        }
        Ok(loader)
    }

    /// The column that a payload under `key` goes into as it is, with no migration.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn current_column(&mut self, key: &str) -> Option<usize> {
        match self.current_keys.get(key) {
            Some(&column) => Some(column),
            None => self.look_up_column(key),
        }
    }

    fn look_up_column(&mut self, key: &str) -> Option<usize> {
        let (name, version) = split_key(key);
        if self.key_paths(name).is_some() {
            return None;
        }
        let NameUse::Type(info) = self.rules.types?.get(name)? else { return None };
        let is_current = name == info.name() && version == info.version();
        let column = is_current.then(|| self.graph.tree.columns.index_of(info))?;
        self.current_keys.insert(key.into(), column);
        Some(column)
    }

    fn key_paths(&self, component: &str) -> Option<&'r dyn Fn(&str) -> SmolStr> {
        self.rules.key_paths.filter(|_| component == PATH_KEYED)
    }

    /// Reads the payload that is next in `scanner`.
    #[inline]
    pub fn payload_text(&mut self, slot: Slot, key: &str, scanner: &mut Scanner<'_>) -> Scan<()> {
        if let Some(column) = self.current_column(key) {
            let bookmark = scanner.bookmark();
            let mut long_lists = Vec::new();
            if self.quickly(slot, column, scanner, Some(&mut long_lists)) {
                return Ok(());
            }
            scanner.rewind(bookmark);
            if !long_lists.is_empty() && self.quickly(slot, column, scanner, None) {
                return Ok(());
            }
            scanner.rewind(bookmark);
        }
        self.payload_thoroughly(slot, key, scanner)
    }

    /// Decodes a payload that has no surprise, and says whether it could.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn quickly<'t>(
        &mut self,
        slot: Slot,
        column: usize,
        scanner: &mut Scanner<'t>,
        mut long_lists: Option<&mut Vec<LongList<'t>>>,
    ) -> bool {
        let (column, labels) =
            (&mut self.graph.tree.columns.all[column], &mut self.graph.ledger.labels);
        let (layout, max_nesting) = (column.info.layout(), self.rules.limits.nesting);
        self.packed.clear();
        let lists = long_lists.as_deref_mut();
        column.row(slot).is_none()
            && pack_in_order(layout, scanner, labels, max_nesting, &mut self.packed, lists)
            && {
                let mut decoder = Decoder::new(&self.packed, &mut self.codec.decoding);
                decoder.long_lists = long_lists.map_or(&[], |lists| lists);
                column.decode(slot, &mut decoder).is_ok()
            }
    }

    /// As [`Self::payload_text`], with no shortcut.
    pub fn payload_thoroughly(
        &mut self,
        slot: Slot,
        key: &str,
        scanner: &mut Scanner<'_>,
    ) -> Scan<()> {
        let json = scanner.value_within(self.rules.limits.nesting, self.rules.budget)?;
        self.payload(slot, key, json);
        scanner.paid(self.rules.budget.check())
    }

    /// Takes in a payload of any name, version and shape.
    pub fn payload(&mut self, slot: Slot, key: &str, mut json: Json) {
        // The load has failed, which `finish` reports.
        if self.rules.budget.check().is_err() {
            return;
        }
        let (name, version) = split_key(key);
        self.key_paths(name).inspect(|new_source| move_path_keys(&mut json, new_source));
        let payload = Payload { version, json };
        match self.rules.types.map(|types| (types, types.get(name))) {
            _ if name.is_empty() => {
                self.structure_error(slot, key, "a component's name cannot be empty")
            }
            None => self.keep(slot, key, payload),
            Some((_, Some(NameUse::Retired))) => {}
            Some((_, Some(NameUse::Type(info)))) => self.known(slot, key, info, payload),
            Some((_, None)) if CARRIED.contains(&name) => self.keep(slot, key, payload),
            Some((types, None)) => self.unknown(slot, key, types, payload),
        }
    }

    fn known(&mut self, slot: Slot, key: &str, info: &'static ComponentInfo, payload: Payload) {
        let site = || Site::component(slot, key);
        let (theirs, ours) = (payload.version, info.version());
        if theirs > ours && !info.is_lenient {
            let newer = Problem::newer(theirs, ours).about_key();
            return self.keep_for_another_build(slot, key, payload, vec![newer]);
        }
        let (budget, size) = (self.rules.budget, payload.json.heap_size());
        // Decoding copies the payload, to keep what is unknown. A migration makes a `Value` of it too.
        let copies = match theirs < ours || info.layout().has_marks() {
            true => 4 * size + table_of::<(String, serde_json::Value)>(1) * payload.json.objects(),
            false => size,
        };
        if budget.require_content(copies).is_err() {
            return;
        }
        if !self.make_way(slot, key, info, &payload) {
            return;
        }
        let column = self.graph.tree.columns.get_or_add(info);
        match column.decode_payload(slot, &payload, &mut self.codec, &mut self.graph.ledger.labels)
        {
            Ok(warnings) => {
                // Unknown data may hold on to all of the payload.
                if theirs < ours && info.state.is_some() {
                    self.former_payloads.insert((slot, info.name()), payload);
                } else if !column.has_kept_fields(slot) {
                    budget.free(size);
                }
                warnings.into_iter().for_each(|warning| self.findings.warning(site(), warning))
            }
            Err(errors) if errors.iter().all(Problem::is_for_another_build) => {
                self.keep_for_another_build(slot, key, payload, errors);
            }
            Err(errors) if self.rules.keeps_invalid => {
                for mut error in errors {
                    error.message.push_str("; the component is kept as it is");
                    self.findings.warning(site(), error);
                }
                self.keep(slot, key, payload);
            }
            Err(errors) => errors.into_iter().for_each(|error| self.findings.error(site(), error)),
        }
    }

    fn keep_for_another_build(
        &mut self,
        slot: Slot,
        key: &str,
        payload: Payload,
        reasons: Vec<Problem>,
    ) {
        for mut reason in reasons {
            if self.rules.unknown_components == UnknownComponents::Refuse {
                self.findings.error(Site::component(slot, key), reason);
                continue;
            }
            let subject = if reason.is_about_key { "it" } else { "the component" };
            reason.message += &format!("; {subject} is kept as it is");
            self.findings.warning(Site::component(slot, key), reason);
        }
        self.keep(slot, key, payload);
    }

    fn unknown(&mut self, slot: Slot, key: &str, types: &TypeTable, mut payload: Payload) {
        let (name, policy) = (split_key(key).0, self.rules.unknown_components);
        let message = self
            .unknown_names
            .entry(name.into())
            .or_insert_with(|| unknown_component(name, types, policy));
        let problem = Problem::new(DiagnosticKind::UnknownComponent, message.clone()).about_key();
        match policy {
            UnknownComponents::Refuse => self.findings.error(Site::component(slot, key), problem),
            _ => self.findings.warning(Site::component(slot, key), problem),
        }
        if self.rules.skims_unknown && !payload.json.has_references() {
            payload.json = Json::Null;
        }
        if policy != UnknownComponents::Drop {
            self.keep(slot, key, payload);
        }
    }

    fn keep(&mut self, slot: Slot, key: &str, payload: Payload) {
        let cost = self.graph.tree.node(slot).cost_of_another_payload() + small_string(key.len());
        if self.rules.budget.charge_content(cost).is_err() {
            return;
        }
        let payloads = &mut self.graph.tree.node_mut(slot).details_mut().payloads;
        match split_key(key).0 {
            name if payloads.contains_key(name) => self.repeated(slot, key),
            name => _ = payloads.insert(name.into(), payload),
        }
    }

    pub fn repeated(&mut self, slot: Slot, key: &str) {
        self.structure_error(
            slot,
            key,
            "this component is given twice, perhaps under a former name; keep one",
        );
    }

    fn structure_error(&mut self, slot: Slot, key: &str, message: &str) {
        self.findings.error(
            Site::component(slot, key),
            Problem::new(DiagnosticKind::Structure, message).about_key(),
        );
    }

    /// Indexes the nodes that a reader has pushed.
    pub fn index_nodes(&mut self) {
        for (slot, first) in self.graph.tree.index_loose() {
            let message = format!("this id is taken by node {}", self.graph.describe(first).text);
            let problem =
                Problem::new(DiagnosticKind::Structure, message).within(&[Place::Key("id")]);
            self.findings.error(Site::node(slot), problem);
        }
    }
}

pub(super) fn unknown_key(what: &str, key: &str, known: &[&str]) -> Problem {
    let message =
        format!("unknown {what}{}; it is kept as it is", suggestion(key, known.iter().copied()));
    Problem::new(DiagnosticKind::UnknownData, message).within(&[Place::Key(key)]).about_key()
}

fn unknown_component(name: &str, types: &TypeTable, policy: UnknownComponents) -> String {
    let near = suggestion(name, types.types().map(ComponentInfo::name));
    let fate = match policy {
        UnknownComponents::Keep => "; it is kept as it is",
        UnknownComponents::Drop => "; it is dropped",
        UnknownComponents::Refuse => "",
    };
    let advice = match () {
        () if !near.is_empty() || is_imported(name) => String::new(),
        () if types.is_empty() => {
            ". The registry is empty: add the type with `Registry::register`".to_owned()
        }
        () => format!(
            ". If {} is from a crate that your code never names, add `use that_crate as _;`",
            quote(name)
        ),
    };
    format!("no registered type has this name{near}{fate}{advice}")
}

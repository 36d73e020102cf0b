//! Applying the `state` section to the scene that was loaded with it.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::upgrade::upgrade;
use super::{COMPONENTS, GLOBALS, ID, LOADED, MINT, NODES, ORDER, RESERVED, STATE, UNLOADED};
use crate::base::error::{DiagnosticKind, Place, ValuePath, clip, quote};
use crate::base::id::{Mint, NodeId, Slot};
use crate::codec::component::{ComponentInfo, NameUse, Payload, TypeTable, split_key};
use crate::codec::json::{Json, Target, locate};
use crate::codec::wire::Problem;
use crate::format::{Loader, Site};
use crate::graph::Storage;
use crate::ledger::Ledger;

impl<'r> Loader<'r> {
    /// Takes the section out of a scene, and applies it. A document keeps it as it is.
    pub(in crate::format) fn restore_state(&mut self, text: Option<&str>) {
        let Some(types) = self.rules.types else { return };
        let Some(section) = self.take_section(STATE) else { return };
        self.graph.ledger.sections.was_snapshot = true;
        self.restore(&section, types, text);
    }

    /// Gives the nodes of a draft the state that has been waiting for them in `outer`.
    pub fn restore_waiting_state(&mut self, outer: &Ledger) {
        let (waiting, tree) = (&outer.sections.held_state.waiting, &self.graph.tree);
        if let Some(types) = self.rules.types.filter(|_| !waiting.is_empty()) {
            let entries = tree.subtree(Slot::SCENE).filter_map(|it| waiting.get(&tree.node(it).id));
            self.restore(&Json::wrap(NODES, Json::Array(entries.cloned().collect())), types, None);
        }
    }

    fn restore(&mut self, section: &Json, types: &'r TypeTable, text: Option<&str>) {
        let mut restorer = Restorer {
            loader: self,
            types,
            path: vec![Place::Key(STATE)],
            restored: HashMap::default(),
            notes: Vec::new(),
            targets: Vec::new(),
        };
        restorer.section(section);

        let Restorer { notes, targets, .. } = restorer;
        let text = text.filter(|_| !targets.is_empty());
        let mut offsets = text.map(|text| locate(text, &targets)).into_iter().flatten();
        for Note { site, problem, is_error } in notes {
            let site = Site { offset: offsets.next(), ..site };
            match is_error {
                true => self.findings.error(site, problem),
                false => self.findings.warning(site, problem),
            }
        }
    }
}

/// A finding that waits for its place in the text.
struct Note {
    site: Site,
    problem: Problem,
    is_error: bool,
}

struct Restorer<'a, 'r, 'j> {
    loader: &'a mut Loader<'r>,
    types: &'r TypeTable,
    /// From the top of the file to the value at hand.
    path: Vec<Place<'j>>,
    /// The components that have been given state, by their current names, with its key and value.
    restored: HashMap<(Slot, &'j str), (&'j str, &'j Json)>,
    notes: Vec<Note>,
    /// Where each note is.
    targets: Vec<Target>,
}

impl<'j> Restorer<'_, '_, 'j> {
    fn section(&mut self, section: &'j Json) {
        self.check_keys(section, &[MINT, RESERVED, LOADED, UNLOADED, ORDER, GLOBALS, NODES]);
        // These have had their effect on the instances, and are only checked here.
        for key in [LOADED, UNLOADED] {
            self.member(section, key, |this, ids| this.items(ids, |this, id| _ = this.id(id)));
        }
        self.member(section, MINT, |this, seed| {
            if let Some(seed) = this.id(seed) {
                let ledger = &mut this.loader.graph.ledger;
                ledger.mint = Mint::seeded(seed.to_bits());
                // The resumed scene has to skip the same ids as the saved one, and no others.
                ledger.reserved.clear();
            }
        });
        self.member(section, RESERVED, |this, ids| {
            this.items(ids, |this, id| {
                let id = this.id(id);
                this.loader.graph.ledger.reserved.extend(id);
            });
        });
        // Before any state is set, since reordering resets it.
        let mut orders = HashMap::default();
        self.member(section, ORDER, |this, all| {
            this.members(all, |this, name, ids| {
                let Some((current, slots)) = this.order(name, ids) else { return };
                if name == current || !orders.contains_key(current) {
                    orders.insert(current, slots);
                }
            });
        });
        self.reorder_columns(&orders);
        self.member(section, GLOBALS, |this, states| this.components(Slot::SCENE, states));
        self.member(section, NODES, |this, nodes| this.items(nodes, Self::node));
    }

    /// A type's name, and the slots that are listed for it.
    fn order(&mut self, name: &str, ids: &'j Json) -> Option<(&'static str, Vec<Slot>)> {
        let mut slots = Vec::new();
        self.items(ids, |this, id| match id {
            Json::Null => slots.push(Slot::SCENE),
            _ => slots.extend(this.id(id).and_then(|id| this.loader.graph.tree.slot(id))),
        });
        match self.types.get(name) {
            Some(NameUse::Type(info)) => return Some((info.name(), slots)),
            Some(NameUse::Retired) => {}
            None => {
                _ = self
                    .loader
                    .graph
                    .ledger
                    .sections
                    .held_state
                    .orders
                    .insert(name.into(), ids.clone())
            }
        }
        None
    }

    /// Puts the listed holders of each type first, and the others after them, depth first.
    fn reorder_columns(&mut self, orders: &HashMap<&str, Vec<Slot>>) {
        let tree = &self.loader.graph.tree;
        let mut ranks = vec![0; tree.slot_count()];
        tree.subtree(Slot::SCENE).enumerate().for_each(|(rank, slot)| ranks[slot.index()] = rank);
        for index in 0..self.loader.graph.tree.columns.all.len() {
            let column = &mut self.loader.graph.tree.columns.all[index];
            let listed = orders.get(column.info.name()).into_iter().flatten().copied();
            let listed: HashMap<Slot, usize> = listed.zip(0..).collect();
            let mut holders = column.holders().to_vec();
            holders.sort_by_cached_key(|slot| {
                (listed.get(slot).copied().unwrap_or(usize::MAX), ranks[slot.index()])
            });
            if holders == column.holders() {
                continue;
            }
            match column.reordered(&holders, &mut self.loader.codec) {
                Ok(reordered) => *column = reordered,
                Err(fault) => {
                    let (name, reason) = (column.info.name(), fault.message());
                    self.not_kept(format!("the order of {name:?} is not restored: {reason}"));
                }
            }
        }
    }

    fn node(&mut self, entry: &'j Json) {
        let Some(spelled) = entry.get(ID) else {
            return self.mismatch("an object with an \"id\"", entry);
        };
        self.check_keys(entry, &[ID, COMPONENTS]);
        let Some(id) = self.at(Place::Key(ID), |this| this.id(spelled)) else { return };
        let Some(slot) = self.loader.graph.tree.slot(id) else {
            let (graph, spelled) = (&mut self.loader.graph, spelled.as_str().unwrap_or_default());
            if graph.is_in_unloaded_instance(spelled) {
                graph.ledger.sections.held_state.waiting.insert(id, entry.clone());
                return;
            }
            let spelled = clip(spelled);
            return self
                .not_kept(format!("node {spelled} is not in the scene; its state is dropped"));
        };
        self.member(entry, COMPONENTS, |this, states| this.components(slot, states));
    }

    fn components(&mut self, slot: Slot, states: &'j Json) {
        let Json::Object(states) = states else { return self.mismatch("an object", states) };
        let mut states = Vec::from_iter(states);
        states.sort_by_key(|(key, _)| self.types.precedence(split_key(key).0));
        for (key, state) in states {
            self.at(Place::Key(key), |this| this.component(slot, key, state));
        }
    }

    fn component(&mut self, slot: Slot, key: &'j str, json: &'j Json) {
        let (name, version) = split_key(key);
        let info = match self.types.get(name) {
            Some(NameUse::Retired) => return,
            Some(NameUse::Type(info)) => Some(info),
            None => None,
        };
        match self.restored.entry((slot, info.map_or(name, |info| info.name()))) {
            Entry::Vacant(entry) => _ = entry.insert((key, json)),
            Entry::Occupied(entry) => {
                let (used_key, used) = *entry.get();
                if split_key(used_key).0 == name {
                    let message = "this state is given twice; keep one";
                    self.about(slot, key, Problem::new(DiagnosticKind::Structure, message), true);
                } else if used != json {
                    self.about(slot, key, Problem::outranked(used_key), false);
                }
                return;
            }
        }
        let graph = &mut self.loader.graph;
        let node = graph.tree.node(slot);
        // Loading the component has said already that it is kept.
        if node.details().payloads.contains_key(name) {
            let held =
                graph.ledger.sections.held_state.components.entry(slot.as_node().map(|_| node.id));
            held.or_default().insert(name.into(), Payload { version, json: json.clone() });
            return;
        }
        let live = info
            .and_then(|info| Some((info, graph.tree.columns.get(info.rust_type())?.row(slot)?)));
        let outcome = live
            .ok_or_else(|| "the component is not there".to_owned())
            .and_then(|(info, row)| self.live_component((slot, key), info, row, json));
        if let Err(reason) = outcome {
            let message = format!("the state is dropped, since {reason}");
            self.about(slot, key, Problem::new(DiagnosticKind::NotKept, message), false);
        }
    }

    /// The error says why the state is dropped.
    fn live_component(
        &mut self,
        (slot, key): (Slot, &str),
        info: &'static ComponentInfo,
        row: usize,
        json: &Json,
    ) -> Result<(), String> {
        let (theirs, ours) = (split_key(key).1, info.version());
        if theirs > ours {
            return Err(format!("it is of version {theirs}, and this build's is {ours}"));
        }
        let codec = info.state.ok_or("the type has no `snapshot` fields in this build")?;
        let mut json = Cow::Borrowed(json);
        if theirs < ours {
            let former = self.loader.former_payloads.get(&(slot, info.name()));
            let former = former.filter(|it| it.version == theirs).map(|it| &it.json);
            let state = Payload { version: theirs, json: json.into_owned() };
            let upgraded =
                upgrade((info, codec), &state, former, self.loader.rules.limits.nesting)?;
            upgraded.warnings.into_iter().for_each(|it| self.about(slot, key, it, false));
            json = Cow::Owned(upgraded.state);
        }
        let Loader { graph, codec: working, .. } = &mut *self.loader;
        let column = graph.tree.columns.get_or_add(info);
        let result = codec.load(column, row, &json, working, &mut graph.ledger.labels);
        match result {
            // A migration from before the type had such fields must not make a snapshot unreadable.
            Err(errors) if theirs < ours => {
                let first = &errors[0];
                Err(format!(
                    "after its migration {} does not fit: {}",
                    quote(&first.path.to_string()),
                    first.message
                ))
            }
            result => {
                self.report(slot, key, info, result);
                Ok(())
            }
        }
    }

    /// State that does not decode fails the load, unless its component's payload would not.
    fn report(
        &mut self,
        slot: Slot,
        key: &str,
        info: &ComponentInfo,
        result: Result<Vec<Problem>, Vec<Problem>>,
    ) {
        let is_sound =
            result.as_ref().is_err_and(|it| it.iter().all(Problem::is_for_another_build));
        let is_tolerant = is_sound || info.is_lenient || self.loader.rules.keeps_invalid;
        let is_dropped = result.is_err();
        for mut problem in result.unwrap_or_else(|errors| errors) {
            if is_dropped && is_tolerant {
                problem.message.push_str("; the component's state is dropped");
            }
            self.about(slot, key, problem, is_dropped && !is_tolerant);
        }
    }
}

/// Walking the section, and saying where a problem is.
impl<'j> Restorer<'_, '_, 'j> {
    fn at<T>(&mut self, place: Place<'j>, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(place);
        let result = visit(self);
        self.path.pop();
        result
    }

    fn member(&mut self, object: &'j Json, key: &'j str, visit: impl FnOnce(&mut Self, &'j Json)) {
        if let Some(value) = object.get(key) {
            self.at(Place::Key(key), |this| visit(this, value));
        }
    }

    fn members(&mut self, object: &'j Json, mut visit: impl FnMut(&mut Self, &'j str, &'j Json)) {
        let Json::Object(members) = object else { return self.mismatch("an object", object) };
        for (key, value) in members {
            self.at(Place::Key(key), |this| visit(this, key, value));
        }
    }

    fn items(&mut self, list: &'j Json, mut visit: impl FnMut(&mut Self, &'j Json)) {
        let Json::Array(items) = list else { return self.mismatch("a list", list) };
        for (index, item) in items.iter().enumerate() {
            self.at(Place::Index(index), |this| visit(this, item));
        }
    }

    fn check_keys(&mut self, object: &'j Json, known: &[&str]) {
        self.members(object, |this, key, _| {
            if !known.contains(&key) {
                this.not_kept("unknown key; it is dropped".to_owned());
            }
        });
    }

    fn id(&mut self, json: &Json) -> Option<NodeId> {
        let id = json.as_str().and_then(|text| text.parse().ok());
        if id.is_none() {
            self.mismatch("an id", json);
        }
        id
    }

    fn mismatch(&mut self, expected: &str, found: &Json) {
        let is_error = !self.loader.rules.keeps_invalid;
        let fate = if is_error { "" } else { "; it is dropped" };
        self.here(Problem::invalid(found.mismatch(expected) + fate), is_error);
    }

    fn not_kept(&mut self, message: String) {
        self.here(Problem::new(DiagnosticKind::NotKept, message), false);
    }

    fn here(&mut self, problem: Problem, is_error: bool) {
        self.targets.push(Target { path: ValuePath::of(&self.path), is_key: false });
        let problem = problem.within(&self.path);
        self.notes.push(Note { site: Site::default(), problem, is_error });
    }

    /// Names the node and the component, and points into the section.
    fn about(&mut self, slot: Slot, key: &str, problem: Problem, is_error: bool) {
        let mut path = problem.path.clone();
        path.prefix(&self.path);
        self.targets.push(Target { path, is_key: problem.is_about_key });
        let problem = problem.within(&[Place::Key(STATE)]);
        self.notes.push(Note { site: Site::component(slot, key), problem, is_error });
    }
}

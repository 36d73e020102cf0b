//! Reads a text file in one pass, with its keys in any order.

#[cfg(feature = "rayon")]
mod ahead;
#[cfg(feature = "rayon")]
mod skim;

use std::borrow::Cow;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::comments::gather;
use super::{NODE_LEVEL, header, hierarchy};
use crate::base::error::{DiagnosticKind, Place, Result};
use crate::base::id::{Namesakes, NodeId, Slot};
use crate::codec::json::{Json, RepeatedKey, Scan, Scanner, SyntaxError};
use crate::codec::value::SceneValue;
use crate::codec::wire::{ConformRules, Problem, Reader, conform};
use crate::format::{LoadRules, Loader, Site, Unfinished};
use crate::graph::{Graph, Storage};
use crate::model::node::{CARRIED_DIGITS, NODE_COST, Node, NodeMatrix, PoseKey, Transform};

/// The length of an id's digits with their quotes.
const QUOTED_ID: usize = NodeId::DIGITS + 2;

const GLOBALS_LEVEL: usize = 2;

/// `text` must have been identified as ours.
pub(crate) fn read<'r, 't>(text: &'t str, rules: LoadRules<'r>) -> Result<Unfinished<'r, 't>> {
    let mut reader = TextReader {
        scanner: header::open(text).map_err(|error| error.into_error(text))?,
        loader: Loader::new(rules),
        parents: Vec::new(),
        namesakes: Namesakes::default(),
        carriers: Vec::new(),
    };
    reader.loader.look_ahead_for_assets(text);
    match reader.document() {
        Ok(()) => hierarchy::link(&mut reader.loader, &reader.parents),
        Err(error) => {
            let problem = Problem::new(error.kind, error.message);
            reader.loader.findings.error(Site::default().at(error.offset), problem);
            return reader.loader.abandon(text);
        }
    }
    reader.take_in_carried_digits();
    drop(reader.parents);
    reader.loader.read_text_rigs();
    reader.loader.take_in_bases();
    let Loader { graph: Graph { tree, ledger, .. }, findings, .. } = &mut reader.loader;
    ledger.sections.lacked_ids = reader.namesakes.origins().next().is_some();
    if reader.scanner.saw_comment && !findings.has_errors() {
        let id_at = &|place| tree.node(Slot::new(place + 1)).id;
        ledger.sections.comments = gather(text, id_at, rules.limits.nesting, rules.budget).into();
    }
    reader.loader.end(Some(text))
}

struct TextReader<'t, 'r> {
    scanner: Scanner<'t>,
    loader: Loader<'r>,
    parents: Vec<Option<NodeId>>,
    namesakes: Namesakes,
    /// The nodes that have digits as a binary file carries them.
    carriers: Vec<Slot>,
}

/// What is known of a node while its keys are being read.
#[derive(Default)]
struct PartialNode {
    id: Option<NodeId>,
    parent: Option<NodeId>,
    name: SmolStr,
    transform: Transform,
}

impl<'t> TextReader<'t, '_> {
    fn document(&mut self) -> Scan<()> {
        let (mut seen, mut first) = (HashSet::default(), true);
        while let Some(key) = self.scanner.next_key(&mut first)? {
            if !seen.insert(key.clone()) {
                self.skip_repeated(&key)?;
                continue;
            }
            match &*key {
                "format" | "version" => self.scanner.skip_value()?,
                "meta" => self.loader.graph.ledger.sections.meta = Some(self.json()?),
                "globals" => self.components(Slot::SCENE)?,
                "nodes" => self.nodes()?,
                other => {
                    let section = self.json()?;
                    self.loader.graph.ledger.sections.others.push((other.into(), section));
                }
            }
        }
        self.report_repeated_keys(Site::default());
        self.scanner.expect_end()
    }

    fn json(&mut self) -> Scan<Json> {
        self.scanner.value_within(self.loader.rules.limits.nesting, self.loader.rules.budget)
    }

    #[cold]
    fn skip_repeated(&mut self, key: &str) -> Scan<()> {
        self.scanner
            .repeated_keys
            .push(RepeatedKey { key: key.into(), offset: self.scanner.key_offset });
        self.scanner.skip_value()
    }

    fn report_repeated_keys(&mut self, site: Site) {
        for repeated in self.scanner.repeated_keys.drain(..) {
            let problem = Problem::new(DiagnosticKind::Structure, repeated.message());
            self.loader.findings.error(site.clone().at(repeated.offset), problem);
        }
    }

    /// Reports that the next value, which is under `key`, is not what is `expected`.
    #[cold]
    fn mismatch(&mut self, site: Site, key: Option<&str>, expected: &str) -> Scan<()> {
        let problem = Problem::mismatch(expected, &self.json()?);
        self.loader.findings.error(site, problem.within(key.map(Place::Key).as_slice()));
        Ok(())
    }

    fn nodes(&mut self) -> Scan<()> {
        self.report_repeated_keys(Site::default());
        if !self.scanner.eat(b'[') {
            return self.mismatch(Site::default(), Some("nodes"), "a list of nodes");
        }
        let mut first = true;
        while self.scanner.next_item(&mut first)? {
            #[cfg(feature = "rayon")]
            if self.parents.is_empty()
                && let Some(skimmer) = self.skimmer()
            {
                return self.nodes_skimmed_ahead(&skimmer);
            }
            self.next_node(Self::node)?;
        }
        Ok(())
    }

    /// Adds the node that is next, as `read` finds it.
    #[inline]
    fn next_node(
        &mut self,
        read: impl FnOnce(&mut Self, Slot, &mut PartialNode) -> Scan<()>,
    ) -> Scan<()> {
        if let Err(error) = self.loader.rules.limits.check_nodes(self.parents.len() + 1) {
            let message = error.first_message();
            return Err(SyntaxError::of_kind(error.kind(), self.scanner.offset, message));
        }
        self.scanner.paid(self.loader.rules.budget.charge_content(NODE_COST))?;
        let slot = self.loader.graph.tree.push_loose(Node::blank());
        let mut partial = PartialNode::default();
        let result = read(self, slot, &mut partial);
        // Also after a syntax error, since earlier problems may name this node.
        self.complete(slot, partial);
        result?;
        if !self.scanner.repeated_keys.is_empty() {
            self.report_repeated_keys(Site::node(slot));
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn complete(&mut self, slot: Slot, PartialNode { id, parent, name, transform }: PartialNode) {
        let id = id.unwrap_or_else(|| self.namesakes.next_id(parent, &name));
        self.loader.graph.tree.complete_loose(slot, id, name, transform);
        self.parents.push(parent);
    }

    #[inline]
    fn node(&mut self, slot: Slot, partial: &mut PartialNode) -> Scan<()> {
        if !self.scanner.eat(b'{') {
            return self.mismatch(Site::node(slot), None, "a node, which is an object");
        }
        let (mut seen, mut first) = ([false; Node::KEYS.len()], true);
        let mut seen_unknown: Option<HashSet<Cow<'t, str>>> = None;
        while self.scanner.next_member_at(&mut first, NODE_LEVEL)? {
            let (key, known) = key_of_node(&mut self.scanner)?;
            let is_new = match known {
                Some(index) => !std::mem::replace(&mut seen[index], true),
                None => seen_unknown.get_or_insert_default().insert(key.clone()),
            };
            if is_new { self.node_key(slot, &key, partial) } else { self.skip_repeated(&key) }?;
        }
        Ok(())
    }

    #[inline]
    fn node_key(&mut self, slot: Slot, key: &str, partial: &mut PartialNode) -> Scan<()> {
        match key {
            "id" => partial.id = self.id(slot, key)?,
            "parent" if self.scanner.eat_token("null") => {}
            "parent" => partial.parent = self.id(slot, key)?,
            "name" if self.scanner.peek() == Some(b'"') => {
                partial.name = SmolStr::new(self.scanner.string()?);
            }
            "name" => self.mismatch(Site::node(slot), Some(key), "a string")?,
            "position" => partial.transform.position = self.floats(slot, PoseKey::Position)?,
            "rotation" => partial.transform.rotation = self.floats(slot, PoseKey::Rotation)?,
            "scale" => partial.transform.scale = self.floats(slot, PoseKey::Scale)?,
            "pivot" => {
                self.node_mut(slot).details_mut().pivot = self.floats(slot, PoseKey::Pivot)?
            }
            "matrix" => {
                self.node_mut(slot).details_mut().matrix =
                    Some(NodeMatrix::boxed(self.floats(slot, PoseKey::Matrix)?))
            }
            "visible" if self.scanner.eat_token("true") => {}
            "visible" if self.scanner.eat_token("false") => {
                self.node_mut(slot).details_mut().is_hidden = true
            }
            "visible" => self.mismatch(Site::node(slot), Some(key), "true or false")?,
            "components" => self.components(slot)?,
            _ => {
                let value = self.json()?;
                self.carriers.extend((key == CARRIED_DIGITS).then_some(slot));
                self.node_mut(slot).details_mut().unknown_keys.push((key.into(), value));
            }
        }
        Ok(())
    }

    #[inline]
    fn node_mut(&mut self, slot: Slot) -> &mut Node {
        self.loader.graph.tree.node_mut(slot)
    }

    #[inline]
    fn id(&mut self, slot: Slot, key: &str) -> Scan<Option<NodeId>> {
        if self.scanner.peek() != Some(b'"') {
            return self
                .mismatch(Site::node(slot), Some(key), "an id, which is a string")
                .map(|()| None);
        }
        if let Some(id) = id_in_digits(&mut self.scanner) {
            return Ok(Some(id));
        }
        let result =
            self.loader.graph.ledger.labels.read(&self.scanner.string()?).map_err(|message| {
                let problem =
                    Problem::new(DiagnosticKind::Structure, message).within(&[Place::Key(key)]);
                self.loader.findings.error(Site::node(slot), problem);
            });
        Ok(result.ok())
    }

    #[inline]
    fn floats<const N: usize>(&mut self, slot: Slot, key: PoseKey) -> Scan<[f32; N]> {
        let bookmark = self.scanner.bookmark();
        if let Some(floats) = self.scanner.lossless_floats() {
            return Ok(floats);
        }
        self.scanner.rewind(bookmark);
        self.floats_and_digits(slot, key)
    }

    #[cold]
    fn floats_and_digits<const N: usize>(&mut self, slot: Slot, key: PoseKey) -> Scan<[f32; N]> {
        let rules = ConformRules::new(self.loader.rules.limits.nesting);
        let (json, labels) = (self.json()?, &mut self.loader.graph.ledger.labels);
        let conformed = conform(<[f32; N]>::__shape(), &json, rules, labels);
        for error in conformed.errors {
            self.loader.findings.error(Site::node(slot), error.within(&[Place::Key(key.name())]));
        }
        let floats = Reader::new(&conformed.bytes).floats().unwrap_or([0.0; N]);
        self.node_mut(slot).edit_details(|details| details.digits.set(key, &floats, &json));
        Ok(floats)
    }

    fn take_in_carried_digits(&mut self) {
        for slot in std::mem::take(&mut self.carriers) {
            if let Err(problem) = self.node_mut(slot).take_in_carried_digits() {
                self.loader.findings.error(Site::node(slot), problem);
            }
        }
    }

    #[inline]
    fn components(&mut self, slot: Slot) -> Scan<()> {
        if !self.scanner.eat(b'{') {
            let expected = "an object with a member for each component";
            return self.mismatch(
                Site::node(slot),
                slot.as_node().and(Some("components")),
                expected,
            );
        }
        self.scanner.level = if slot == Slot::SCENE { GLOBALS_LEVEL } else { NODE_LEVEL + 1 };
        let mut first = true;
        while self.scanner.next_member_at(&mut first, self.scanner.level)? {
            let key = self.scanner.key()?;
            self.loader.payload_text(slot, &key, &mut self.scanner)?;
        }
        Ok(())
    }
}

/// Reads a key and its colon. Returns it with its index among [`Node::KEYS`].
#[cfg_attr(not(debug_assertions), inline(always))]
fn key_of_node<'t>(scanner: &mut Scanner<'t>) -> Scan<(Cow<'t, str>, Option<usize>)> {
    // Comparing with the keys that are spelled as a save does is quicker than reading a string.
    let rest = scanner.rest();
    let is_next = |key: &str| {
        let after = rest.strip_prefix(b"\"").and_then(|it| it.strip_prefix(key.as_bytes()));
        after.is_some_and(|it| it.starts_with(b"\":"))
    };
    if let Some(index) = Node::KEYS.into_iter().position(is_next) {
        scanner.offset += Node::KEYS[index].len() + r#""":"#.len();
        return Ok((Node::KEYS[index].into(), Some(index)));
    }
    let key = scanner.key()?;
    let index = Node::KEYS.iter().position(|known| *known == key);
    Ok((key, index))
}

/// Reads the id that is next, unless it is a label.
#[cfg_attr(not(debug_assertions), inline(always))]
fn id_in_digits(scanner: &mut Scanner<'_>) -> Option<NodeId> {
    let [b'"', digits @ .., b'"'] = scanner.rest().first_chunk::<QUOTED_ID>()? else { return None };
    NodeId::from_digits(digits).inspect(|_| scanner.offset += QUOTED_ID)
}

//! One text for two ways to settle a merge, with git's markers where they differ.
//!
//! The two are aligned by node, by key and by item, not by line, so that a block never straddles two values
//! and any choice among the blocks leaves the commas right.

mod blocks;
mod rows;

use foldhash::HashMap;

use super::Alternative;
use crate::base::error::Result;
use crate::base::id::{NodeId, Slot};
use crate::codec::json::{Json, Printer, reserved, set_member};
use crate::codec::parts::{Parts, align as align_lists};
use crate::diff::level::Level;
use crate::diff::record;
use crate::format::prefab::BASES;
use crate::graph::{Document, Graph, Storage};
use blocks::Blocks;
use rows::{Row, align, align_items, align_nodes};

/// The file, a section and an entry of that enclose a value.
const OWN_NESTING: usize = 4;
const NODES: &str = "nodes";

/// Something of ours and of theirs.
type Pair<T> = [T; 2];

/// How conflicts are shown.
#[derive(Clone, Copy)]
pub(crate) struct Markers<'b> {
    pub size: usize,
    /// If each block is to show what this has, as with git's `diff3`.
    pub base: Option<&'b Document>,
}

impl Default for Markers<'_> {
    /// As git's.
    fn default() -> Self {
        Self { size: 7, base: None }
    }
}

/// A member of an object or an item of a list.
#[derive(Clone, Copy, PartialEq)]
struct Entry<'j> {
    key: Option<&'j str>,
    value: &'j Json,
}

/// What ours, theirs and the base have in one place.
type Entries<'j> = [Option<Entry<'j>>; 3];

impl Markers<'_> {
    /// Only the nodes that differ are looked into. The others are copied from the text of ours.
    pub(super) fn between(self, ours: &Document, theirs: &Alternative) -> Result<String> {
        let text = ours.to_json()?;
        let (spans, frame) = split_off_nodes(&text, ours.len());
        let parse = |text: &str| {
            let nesting = ours.graph.ledger.limits.nesting + OWN_NESTING;
            Json::parse(text, nesting).map_err(|error| error.into_error(text))
        };
        let frame = parse(&frame)?;
        let mut their_frame = parse(&without_nodes(&theirs.document.graph).to_json()?)?;
        // These follow from the nodes, and are read in either form.
        if let Json::Object(members) = &mut their_frame {
            let of_ours =
                ["version", BASES].into_iter().filter_map(|key| Some((key, frame.get(key)?)));
            of_ours.for_each(|(key, value)| set_member(members, key, value.clone()));
            members.sort_by_key(|(key, _)| key == crate::format::STATE);
        }
        let base_frame =
            self.base.map(|base| parse(&without_nodes(&base.graph).to_json()?)).transpose()?;

        let mut blocks = Blocks {
            text: String::with_capacity(text.len() + text.len() / 8),
            marker_size: self.size,
            shows_base: self.base.is_some(),
            open: Default::default(),
        };
        blocks.common("{");
        let base = self.base.map(|base| &base.graph);
        let mut marked = Marked { blocks, ours: &ours.graph, spans, theirs, base };
        marked.members(Level::Scene, [&frame, &their_frame], base_frame.as_ref(), 1);
        marked.blocks.common("\n}\n");
        Ok(marked.blocks.text)
    }
}

/// The lines of each of a canonical text's `count` nodes, and the text without them.
fn split_off_nodes(text: &str, count: usize) -> (Vec<&str>, String) {
    const START: &str = "\n  \"nodes\": [";
    const END_OF_NODE: &str = "\n    }";
    let (head, mut rest) = text.split_at(text.find(START).map_or(0, |at| at + START.len()));
    let mut spans = Vec::with_capacity(count);
    while let Some(end) = rest.find(END_OF_NODE).filter(|_| spans.len() < count) {
        let (span, after) = rest.split_at(end + END_OF_NODE.len());
        spans.push(span);
        rest = after.strip_prefix(',').unwrap_or(after);
    }
    (spans, [head, rest].concat())
}

fn without_nodes(graph: &Graph) -> Document {
    let mut frame = Graph::of(graph.ledger.without_instances());
    frame.ledger.sections.comments = Default::default();
    frame.tree.node_mut(Slot::SCENE).clone_from(graph.tree.node(Slot::SCENE));
    Document::of(frame)
}

/// A node as an item of `nodes`.
fn written(graph: &Graph, id: NodeId) -> Option<Json> {
    let slot = graph.tree.slot(id)?;
    let Json::Object(mut members) = record::of_node_as_saved(graph.tree.node(slot)) else {
        return None;
    };
    let member = |key: &str, id| (key.into(), Json::String(graph.ledger.labels.spell(id)));
    let after_name = usize::from(members.first().is_some_and(|(key, _)| key == "name"));
    members
        .splice(after_name..after_name, graph.tree.parent_id(slot).map(|it| member("parent", it)));
    members.insert(0, member("id", id));
    Some(Json::Object(members))
}

struct Marked<'m> {
    blocks: Blocks,
    ours: &'m Graph,
    spans: Vec<&'m str>,
    theirs: &'m Alternative,
    base: Option<&'m Graph>,
}

impl Marked<'_> {
    fn members(&mut self, level: Level, objects: Pair<&Json>, base: Option<&Json>, depth: usize) {
        let [ours, theirs, base] = [Some(objects[0]), Some(objects[1]), base].map(|object| {
            let members = object.and_then(Json::as_object).unwrap_or_default().iter();
            Vec::from_iter(members.map(|(key, value)| Entry { key: Some(key), value }))
        });
        let name = |entry: &Entry<'_>| level.identity(entry.key.unwrap_or_default()).to_owned();
        let names = [&ours, &theirs].map(|entries| Vec::from_iter(entries.iter().map(name)));
        let base = HashMap::from_iter(base.iter().map(|entry| (name(entry), *entry)));
        for ([own, their], commas) in with_commas(&align([&names[0], &names[1]], |_| false)) {
            let [own, their] = [own.map(|at| ours[at]), their.map(|at| theirs[at])];
            let Some(any @ Entry { key: Some(key), .. }) = own.or(their) else { continue };
            match (level, key) {
                (Level::Scene, NODES) => self.nodes(commas),
                _ => {
                    let entries = [own, their, base.get(&name(&any)).copied()];
                    self.entry(level.member(objects[0], key, None), entries, commas, depth);
                }
            }
        }
    }

    fn items(&mut self, level: Level, lists: Pair<&[Json]>, base: &[Json], depth: usize) {
        let [of_ours, of_theirs] = lists.map(|list| align_lists(list, base));
        for ([own, their], commas) in with_commas(&align_items(lists)) {
            let former = own.and_then(|at| of_ours[at]).or(their.and_then(|at| of_theirs[at]));
            let items = [(lists[0], own), (lists[1], their), (base, former)];
            let entries = items.map(|(list, at)| Some(Entry { key: None, value: &list[at?] }));
            self.entry(level.item(&Json::Null, 0), entries, commas, depth);
        }
    }

    fn nodes(&mut self, commas: Pair<&str>) {
        let (Alternative { document, own }, ours) = (self.theirs, self.ours);
        let graphs = [ours, &document.graph];
        let ids = graphs.map(|Graph { tree, .. }| {
            Vec::from_iter(tree.subtree(Slot::SCENE).skip(1).map(|slot| tree.node(slot).id))
        });
        let record =
            |side: usize, id| written(graphs[if own.contains(&id) { side } else { 0 }], id);
        if ids.iter().any(Vec::is_empty) {
            let lists = [0, 1].map(|side| {
                Json::Array(ids[side].iter().filter_map(|&id| record(side, id)).collect())
            });
            let [own, their] =
                lists.each_ref().map(|value| Some(Entry { key: Some(NODES), value }));
            return self.entry(Level::Unit, [own, their, None], commas, 1);
        }
        self.blocks.common(&(line_start(Some(NODES), 1).text + "["));
        for (row, commas) in with_commas(&align_nodes(graphs.map(|graph| &graph.tree))) {
            let found = [0, 1].map(|side| row[side].map(|place| ids[side][place]));
            if let (Some(place), Some(id)) = (row[0], found[1])
                && commas[0] == commas[1]
                && !own.contains(&id)
            {
                self.blocks.common(self.spans[place]);
                self.blocks.common(commas[0]);
                continue;
            }
            let former =
                self.base.zip(found[0].or(found[1])).and_then(|(base, id)| written(base, id));
            let [own, their] = [0, 1].map(|side| record(side, found[side]?));
            let entries =
                [&own, &their, &former].map(|it| Some(Entry { key: None, value: it.as_ref()? }));
            self.entry(Level::Node, entries, commas, 2);
        }
        self.close("]", commas, 1);
    }

    fn entry(&mut self, level: Level, entries: Entries<'_>, commas: Pair<&str>, depth: usize) {
        let base = entries[2].map(|entry| entry.value);
        let mut by_line = false;
        if let [Some(ours), Some(theirs), _] = entries
            && ours != theirs
            && ours.key == theirs.key
            && let values = [ours.value, theirs.value]
            && values.iter().all(|value| spans_lines(value))
        {
            let start = line_start(ours.key, depth).text;
            let has_only_scalars = |items: &[Json]| items.iter().all(Json::is_scalar);
            match (level.parts(&values), values.map(Json::as_array)) {
                (Parts::Members, _) => {
                    self.blocks.common(&(start + "{"));
                    self.members(level, values, base, depth + 1);
                    return self.close("}", commas, depth);
                }
                (_, [Some(a), Some(b)]) if has_only_scalars(a) || has_only_scalars(b) => {
                    by_line = has_only_scalars(a) && has_only_scalars(b);
                }
                (parts, [Some(a), Some(b)]) if parts != Parts::Whole => {
                    self.blocks.common(&(start + "["));
                    self.items(
                        level,
                        [a, b],
                        base.and_then(Json::as_array).unwrap_or_default(),
                        depth + 1,
                    );
                    return self.close("]", commas, depth);
                }
                _ => {}
            }
        }
        let commas = [commas[0], commas[1], commas[usize::from(entries[0].is_none())]];
        let print = |lane: usize| entries[lane].map(|entry| print(entry, depth) + commas[lane]);
        self.blocks.either(&[0, 1, 2].map(|lane| print(lane).unwrap_or_default()), by_line);
    }

    fn close(&mut self, bracket: &str, commas: Pair<&str>, depth: usize) {
        let line = line_start(None, depth).text + bracket;
        self.blocks.either(&[commas[0], commas[1], commas[0]].map(|it| line.clone() + it), false);
    }
}

/// Each row, with what ends its entry on either side.
fn with_commas(rows: &[Row]) -> impl Iterator<Item = (Row, Pair<&'static str>)> {
    let last = [0, 1].map(|side| rows.iter().rposition(|row| row[side].is_some()));
    let commas = move |place| last.map(|last| if last == Some(place) { "" } else { "," });
    rows.iter().enumerate().map(move |(place, &row)| (row, commas(place)))
}

fn spans_lines(value: &Json) -> bool {
    match (value, value.sole_member()) {
        (_, Some((key, _))) => !reserved::is_reserved(key),
        (Json::Object(members), _) => !members.is_empty(),
        (Json::Array(items), _) => !items.is_empty(),
        _ => false,
    }
}

fn line_start(key: Option<&str>, depth: usize) -> Printer {
    let mut printer = Printer { level: depth, ..Printer::default() };
    match key {
        Some(key) => printer.key(true, key),
        None => printer.line(true),
    }
    printer
}

fn print(entry: Entry<'_>, depth: usize) -> String {
    let mut printer = line_start(entry.key, depth);
    printer.json(entry.value);
    printer.text
}

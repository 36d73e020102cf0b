//! One text for two ways to settle a merge, with git's markers where they differ.
//!
//! The two are aligned by node and by key, not by line, so that a block never straddles two values and
//! any choice among the blocks leaves the commas right.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use crate::base::error::Result;
use crate::base::id::{NodeId, Slot};
use crate::codec::json::{Json, Printer, reserved};
use crate::diff::level::Level;
use crate::diff::sequence::displaced;
use crate::graph::{Document, Storage, Tree};

/// The file, its nodes, a node and its components enclose a payload.
const OWN_NESTING: usize = 4;

/// Something of ours and of theirs.
type Pair<T> = [T; 2];
/// The places of two entries that stand for each other, or of one that only one side has.
type Row = Pair<Option<usize>>;

/// A member of an object or an item of a list.
#[derive(Clone, Copy, PartialEq)]
struct Entry<'j> {
    key: Option<&'j str>,
    value: &'j Json,
}

pub(super) fn mark(ours: &Document, theirs: &Document, marker_size: usize) -> Result<String> {
    let as_json = |document: &Document| {
        let text = document.to_json()?;
        let nesting = document.graph.ledger.limits.nesting + OWN_NESTING;
        Json::parse(&text, nesting).map_err(|error| error.into_error(&text))
    };
    let files = [as_json(ours)?, as_json(theirs)?];
    let mut marked = Marked {
        text: "{".to_owned(),
        block: Pair::default(),
        marker_size,
        node_rows: align_nodes([&ours.graph.tree, &theirs.graph.tree]),
    };
    marked.members(Level::Scene, files.each_ref(), 1);
    marked.common("\n}\n");
    Ok(marked.text)
}

/// Each piece of text starts with its line break.
struct Marked {
    text: String,
    /// The differing lines since the last common one.
    block: Pair<String>,
    marker_size: usize,
    node_rows: Vec<Row>,
}

impl Marked {
    fn common(&mut self, lines: &str) {
        if !lines.is_empty() && self.block != Pair::<String>::default() {
            let [ours, theirs] = std::mem::take(&mut self.block);
            let [start, middle, end] = ["<", "=", ">"].map(|sign| sign.repeat(self.marker_size));
            self.text += &format!("\n{start} ours{ours}\n{middle}{theirs}\n{end} theirs");
        }
        self.text += lines;
    }

    /// Only the lines from the first that differs to the last go into the block.
    fn either(&mut self, texts: Pair<String>) {
        let [ours, theirs] = texts.each_ref().map(|text| Vec::from_iter(text.split('\n').skip(1)));
        let head = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
        let (rest, their_rest) = (&ours[head..], &theirs[head..]);
        let tail =
            rest.iter().rev().zip(their_rest.iter().rev()).take_while(|(a, b)| a == b).count();
        let joined = |lines: &[&str]| String::from_iter(lines.iter().flat_map(|line| ["\n", line]));
        self.common(&joined(&ours[..head]));
        for (block, lines) in self.block.iter_mut().zip([rest, their_rest]) {
            *block += &joined(&lines[..lines.len() - tail]);
        }
        self.common(&joined(&rest[rest.len() - tail..]));
    }

    fn members(&mut self, level: Level, objects: Pair<&Json>, depth: usize) {
        let members = objects.map(|object| object.as_object().unwrap_or_default());
        let keys = members
            .map(|members| Vec::from_iter(members.iter().map(|(key, _)| level.identity(key))));
        let entries = members.map(|members| {
            Vec::from_iter(members.iter().map(|(key, value)| Entry { key: Some(key), value }))
        });
        self.entries(level, &entries, &align([&keys[0], &keys[1]], |_| false), depth);
    }

    /// `level` is that of the object, and is not used for the list of nodes.
    fn entries(
        &mut self,
        level: Level,
        entries: &Pair<Vec<Entry<'_>>>,
        rows: &[Row],
        depth: usize,
    ) {
        let last = [0, 1].map(|side| rows.iter().rposition(|row| row[side].is_some()));
        for (place, row) in rows.iter().enumerate() {
            let pair = [0, 1].map(|side| row[side].map(|index| entries[side][index]));
            let commas = last.map(|last| if last == Some(place) { "" } else { "," });
            if let [Some(ours), Some(theirs)] = pair
                && let Some(closer) = self.descend(level, [ours, theirs], depth)
            {
                self.either(commas.map(|comma| format!("{closer}{comma}")));
                continue;
            }
            let print = |side: usize| pair[side].map(|entry| print(entry, depth) + commas[side]);
            self.either([0, 1].map(|side| print(side).unwrap_or_default()));
        }
    }

    /// Marks within two entries that differ, if they may be taken apart. Returns their last line.
    fn descend(
        &mut self,
        outer: Level,
        [ours, theirs]: Pair<Entry<'_>>,
        depth: usize,
    ) -> Option<String> {
        let level = ours.key.map_or(Level::Node, |key| outer.member(key));
        let values = [ours.value, theirs.value];
        if ours == theirs
            || ours.key != theirs.key
            || !values.iter().all(|value| spans_lines(value))
        {
            return None;
        }
        let start = line_start(ours.key, depth).text;
        let bracket = match values {
            [Json::Array(a), Json::Array(b)]
                if (outer, ours.key) == (Level::Scene, Some("nodes")) =>
            {
                self.common(&(start + "["));
                let entries = [a, b].map(|items| {
                    Vec::from_iter(items.iter().map(|value| Entry { key: None, value }))
                });
                let rows = std::mem::take(&mut self.node_rows);
                self.entries(level, &entries, &rows, depth + 1);
                "]"
            }
            [a, b] if level.splits(a, b) => {
                self.common(&(start + "{"));
                self.members(level, values, depth + 1);
                "}"
            }
            _ => return None,
        };
        Some(line_start(None, depth).text + bracket)
    }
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

/// Nodes are read in any order, so one whose parent is in dispute stays where we have it, and only
/// its `parent` is marked.
fn align_nodes([ours, theirs]: Pair<&Tree>) -> Vec<Row> {
    let mut travelling = HashSet::default();
    for slot in theirs.subtree(Slot::SCENE).skip(1) {
        let (id, parent) = (theirs.node(slot).id, theirs.parent_id(slot));
        let follows = parent.is_some_and(|parent| travelling.contains(&parent));
        if ours.slot(id).is_some_and(|own| follows || ours.parent_id(own) != parent) {
            travelling.insert(id);
        }
    }
    let ids = |tree: &Tree| -> Vec<NodeId> {
        tree.subtree(Slot::SCENE).skip(1).map(|slot| tree.node(slot).id).collect()
    };
    align([&ids(ours), &ids(theirs)], |id| travelling.contains(id))
}

/// Both orders are kept, except that a `travelling` key of theirs is paired wherever ours is.
fn align<K: Eq + Hash>([ours, theirs]: Pair<&[K]>, travelling: impl Fn(&K) -> bool) -> Vec<Row> {
    let place_in_theirs: HashMap<_, usize> = theirs.iter().zip(0..).collect();
    let twin = |key| place_in_theirs.get(key).copied();
    let ranks: Vec<_> = ours.iter().map(|key| twin(key).filter(|_| !travelling(key))).collect();
    let (mut rows, mut next) = (Vec::new(), 0);
    let only_theirs = |places: std::ops::Range<usize>| {
        places.filter(|&place| !travelling(&theirs[place])).map(|place| [None, Some(place)])
    };
    for ((place, key), is_displaced) in ours.iter().enumerate().zip(displaced(&ranks)) {
        match twin(key) {
            Some(twin) if !is_displaced => {
                rows.extend(only_theirs(next..twin));
                rows.push([Some(place), Some(twin)]);
                next = twin + 1;
            }
            twin => rows.push([Some(place), twin.filter(|_| travelling(key))]),
        }
    }
    rows.extend(only_theirs(next..theirs.len()));
    rows
}

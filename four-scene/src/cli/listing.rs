//! A patch for people: a line for each node, and under it one for each changed value.

use smol_str::SmolStr;

use super::console::{Colour, Console};
use crate::base::error::{Place, Step, ValuePath, clip, quote};
use crate::base::id::NodeId;
use crate::codec::json::{Json, marks};
use crate::diff::{Change, Edit, Patch, Placement, brief, split_path};
use crate::graph::{Graph, Storage};

/// A value up to this long is shown whole. Of a longer one, the parts that differ are.
const LONGEST_WHOLE: usize = 60;
const MOST_PARTS: usize = 12;
/// The characters that are shown before the first difference in a long string.
const CONTEXT: usize = 20;

pub(super) struct Listing<'l> {
    pub old: &'l Graph,
    pub new: &'l Graph,
    pub is_coloured: bool,
}

impl Listing<'_> {
    pub fn print(&self, patch: &Patch, console: &mut Console) {
        let mut current = None;
        for change in &patch.changes {
            // Such an edit only says what the patch expects.
            if matches!(change, Change::Edit { edit, .. } if edit.old == edit.new) {
                continue;
            }
            let verb = if change.verb() == "spliced" { "changed" } else { change.verb() };
            let is_announced = current.replace(change.node()) == Some(change.node());
            let mut heading =
                |colour, text: String| self.line(console, colour, format!("{verb:9} {text}"));
            match change {
                Change::Add { node, record, .. } => {
                    heading(Colour::Green, describe(self.new, *node));
                    self.record(console, record, |value| [None, Some(value)]);
                }
                Change::Remove { node, record, .. } => {
                    heading(Colour::Red, describe(self.old, *node));
                    self.record(console, record, |value| [Some(value), None]);
                }
                Change::Move { node, from, to } => heading(
                    Colour::Cyan,
                    format!("{}, {}", describe(self.new, *node), self.journey(from, to)),
                ),
                Change::Edit { node: Some(node), edit } if verb == "renamed" => {
                    let former = edit.old.as_ref().and_then(Json::as_str).unwrap_or_default();
                    heading(
                        Colour::Cyan,
                        format!("{}, from {}", describe(self.new, *node), quote(former)),
                    );
                }
                Change::Edit { node, edit } => {
                    if !is_announced {
                        heading(
                            Colour::Cyan,
                            node.map_or("the scene".to_owned(), |id| describe(self.new, id)),
                        );
                    }
                    self.edit(console, node.is_some(), edit);
                }
            }
        }
    }

    fn line(&self, console: &mut Console, colour: Colour, text: String) {
        match self.is_coloured {
            true => console.coloured_line(colour, text),
            false => console.line(text),
        }
    }

    fn journey(&self, from: &Placement, to: &Placement) -> String {
        match (from.parent, to.after) {
            (parent, None) if parent == to.parent => "now first".to_owned(),
            (parent, Some(after)) if parent == to.parent => {
                format!("now after {}", describe(self.new, after))
            }
            (Some(parent), _) => format!("from under {}", describe(self.old, parent)),
            (None, _) => "from among the roots".to_owned(),
        }
    }

    /// The content of a node that only one file has.
    fn record<'j>(
        &self,
        console: &mut Console,
        record: &'j Json,
        ends: fn(&'j Json) -> [Option<&'j Json>; 2],
    ) {
        let keys = record.as_object().unwrap_or_default().iter();
        let components = record.get("components").and_then(Json::as_object).unwrap_or_default();
        for (key, value) in
            keys.filter(|(key, _)| key != "name" && key != "components").chain(components)
        {
            self.value(console, &[Place::Key(key)], ends(value));
        }
    }

    fn edit(&self, console: &mut Console, is_node: bool, edit: &Edit) {
        let is_in_component = is_node && split_path(is_node, &edit.path).0.is_some();
        let steps = edit.path[usize::from(is_in_component)..].iter().map(Step::place);
        let is_mark =
            |it: &Place<'_>| matches!(it, Place::Key(key) if marks::version_in(key).is_some());
        let (mut path, mut parts) = (Vec::from_iter(steps.filter(|it| !is_mark(it))), Vec::new());
        match path.pop_if(|_| edit.is_splice) {
            Some(Place::Index(start)) => {
                let [old, new] = edit.runs();
                for (place, values) in changed_items(old, new, start) {
                    differing_parts(&mut [&path[..], &[place]].concat(), values, &mut parts);
                }
            }
            _ => differing_parts(&mut path, [edit.old.as_ref(), edit.new.as_ref()], &mut parts),
        }
        parts.iter().take(MOST_PARTS).for_each(|(path, values)| self.value(console, path, *values));
        if parts.len() > MOST_PARTS {
            console.line(format_args!("    … and more in {}", ValuePath::of(&path)));
        }
    }

    fn value(&self, console: &mut Console, path: &[Place<'_>], [old, new]: [Option<&Json>; 2]) {
        let (colour, sign, values) = match (old, new) {
            (None, _) => (Colour::Green, '+', brief(new)),
            (_, None) => (Colour::Red, '-', brief(old)),
            _ if is_reordering(old, new) => {
                (Colour::Yellow, '~', "the order of its keys".to_owned())
            }
            (Some(old), Some(new)) => (Colour::Yellow, '~', contrast(old, new)),
        };
        let colon = if path.is_empty() { "" } else { ": " };
        self.line(console, colour, format!("  {sign} {}{colon}{values}", ValuePath::of(path)));
    }
}

/// Of two long strings, the start that they share is cut, or they might look alike.
fn contrast(old: &Json, new: &Json) -> String {
    let [old, new] = [old, new].map(Json::to_compact);
    let shared = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count();
    let cut = if shared > LONGEST_WHOLE { shared - CONTEXT } else { 0 };
    let start = old.char_indices().nth(cut).map_or(0, |(at, _)| at);
    let ellipsis = if cut > 0 { "…" } else { "" };
    format!("{ellipsis}{} -> {ellipsis}{}", clip(&old[start..]), clip(&new[start..]))
}

fn describe(graph: &Graph, id: NodeId) -> String {
    graph.tree.slot(id).map(|slot| graph.describe(slot).text).unwrap_or_default()
}

type Part<'j> = (Vec<Place<'j>>, [Option<&'j Json>; 2]);

/// Gathers one more than [`MOST_PARTS`] at most. One changed tile is then one short line.
fn differing_parts<'j>(
    path: &mut Vec<Place<'j>>,
    values: [Option<&'j Json>; 2],
    parts: &mut Vec<Part<'j>>,
) {
    let [old, new] = values;
    if old == new || parts.len() > MOST_PARTS {
        return;
    }
    let is_long = values.iter().flatten().any(|value| value.to_compact().len() > LONGEST_WHOLE);
    let inner: Vec<(Place<'j>, _)> = match values {
        [Some(Json::Array(old)), Some(Json::Array(new))] if is_long => changed_items(old, new, 0),
        [Some(Json::Object(old)), Some(Json::Object(new))] if is_long => changed_members(old, new),
        _ => Vec::new(),
    };
    if inner.is_empty() {
        parts.push((path.clone(), values));
    }
    for (place, values) in inner {
        path.push(place);
        differing_parts(path, values, parts);
        path.pop();
    }
}

/// What both lists end with is left out, so that an inserted item does not show as a change of the rest.
fn changed_items<'j>(
    old: &'j [Json],
    new: &'j [Json],
    start: usize,
) -> Vec<(Place<'j>, [Option<&'j Json>; 2])> {
    let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
    let items = (0..old.len().max(new.len()))
        .map(|at| (Place::Index(start + at), [old.get(at), new.get(at)]));
    items.filter(|(_, [old, new])| old != new).collect()
}

fn changed_members<'j>(
    old: &'j [(SmolStr, Json)],
    new: &'j [(SmolStr, Json)],
) -> Vec<(Place<'j>, [Option<&'j Json>; 2])> {
    let [in_old, in_new] = [old, new].map(|members| {
        foldhash::HashMap::from_iter(members.iter().map(|(key, value)| (key.as_str(), value)))
    });
    let added = new.iter().filter(|(key, _)| !in_old.contains_key(key.as_str()));
    let values = |key: &str| [&in_old, &in_new].map(|members| members.get(key).copied());
    let members = old.iter().chain(added).map(|(key, _)| (Place::Key(key), values(key)));
    members.filter(|(_, [old, new])| old != new).collect()
}

fn is_reordering(old: Option<&Json>, new: Option<&Json>) -> bool {
    let objects = old.and_then(Json::as_object).zip(new.and_then(Json::as_object));
    objects.is_some_and(|(old, new)| changed_members(old, new).is_empty())
}

//! `show`: one node's values, and which of them are overrides.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, counted};
use super::input::Input;
use super::inspection::{CHILDREN, Inspection};
use crate::base::error::{DiagnosticKind, Error, Result, Step, ValuePath, quote, suggestion};
use crate::base::id::{NodeId, Slot};
use crate::codec::json::{Json, reserved};
use crate::diff::COMPONENTS;
use crate::format::LoadOptions;
use crate::graph::{Graph, Storage};

const MOST_CANDIDATES: usize = 5;

#[derive(Args)]
#[command(after_help = "\
Examples:
  four-scene show level.scene.json cave/door
  four-scene show level.scene.json 7ZK2M9XQ4T1BC")]
pub(super) struct Show {
    /// A file in any format that loads, or - for standard input
    file: PathBuf,
    /// The node's id, or the names that lead to it with / between them
    #[arg(allow_hyphen_values = true)]
    node: String,
}

impl Show {
    pub fn run(&self, options: &LoadOptions, console: &mut Console) -> Result<()> {
        let input = Input::read(&self.file, options.limits)?;
        let inspection = Inspection::of(&input, options)?;
        console.errors(&inspection.errors);
        let graph = &inspection.graph;
        let slot = input.named(find(graph, &self.node))?;
        let (id, instance) = (graph.tree.node(slot).id, inspection.instance_of(slot));
        let concerned = [Some(id), instance.map(|it| graph.tree.node(it).id)];
        console.warnings(
            inspection
                .warnings
                .iter()
                .filter(|it| it.node().is_some() && concerned.contains(&it.node())),
        );

        console.line(graph.describe(slot).text);
        if let Some(instance) = instance {
            let source =
                graph.tree.node(instance).written_link().and_then(|it| it.get("source")?.as_str());
            let instance = graph.describe(instance).text;
            console.line(format_args!(
                "a member of {instance}, an instance of {}",
                source.unwrap_or_default()
            ));
        }
        let overridden = inspection.overridden.get(&id).map_or(&[][..], Vec::as_slice);
        let mut lines = Lines { graph, overridden, path: ValuePath::default(), console };
        lines.record(&inspection.record(slot), graph.tree.children(slot).count());
        Ok(())
    }
}

/// An id comes first, since nothing else could name a node whose path is another's too.
fn with_id_or_path(graph: &Graph, wanted: &str) -> Vec<Slot> {
    let tree = &graph.tree;
    if let Some(slot) = tree.slot(NodeId::spelled(wanted)) {
        return vec![slot];
    }
    let (mut found, mut pending) = (Vec::new(), vec![(Slot::SCENE, wanted)]);
    while let Some((parent, path)) = pending.pop() {
        for child in tree.children(parent) {
            match path.strip_prefix(tree.node(child).name.as_str()) {
                Some("") => found.push(child),
                rest => {
                    pending.extend(rest.and_then(|it| it.strip_prefix('/')).map(|it| (child, it)))
                }
            }
        }
    }
    found
}

fn find(graph: &Graph, wanted: &str) -> Result<Slot> {
    let (tree, found) = (&graph.tree, with_id_or_path(graph, wanted));
    let listed = |slots: &[Slot]| {
        let described = slots.iter().take(MOST_CANDIDATES).map(|&slot| graph.describe(slot).text);
        let more = (slots.len() > MOST_CANDIDATES).then(|| "…".to_owned());
        Vec::from_iter(described.chain(more)).join(", ")
    };
    let (name, nodes) =
        (wanted.rsplit('/').next().unwrap_or(wanted), || tree.subtree(Slot::SCENE).skip(1));
    let message = match found[..] {
        [slot] => return Ok(slot),
        [] if let Some(instance) = instance_on_the_way(graph, wanted) => format!(
            "the instance {} shows no such member: it is lazy, or the member is removed or not in its prefab",
            graph.describe(instance).text
        ),
        [] => match &Vec::from_iter(nodes().filter(|&slot| tree.node(slot).name == name))[..] {
            [] => {
                let near = suggestion(name, nodes().map(|slot| tree.node(slot).name.as_str()));
                format!("no node has the id or the path {}{near}", quote(wanted))
            }
            named => format!(
                "no node has the id or the path {}; of that name: {}",
                quote(wanted),
                listed(named)
            ),
        },
        _ => format!(
            "{} have this path; give one's id: {}",
            counted(found.len(), "node"),
            listed(&found)
        ),
    };
    Err(Error::new(DiagnosticKind::NoSuchNode, message))
}

/// The nearest node on the way to `wanted`, if that is an instance.
fn instance_on_the_way(graph: &Graph, wanted: &str) -> Option<Slot> {
    let mut ways = wanted.rmatch_indices('/').map(|(at, _)| &wanted[..at]);
    let nearest = ways.find_map(|way| match with_id_or_path(graph, way)[..] {
        [slot] => Some(slot),
        _ => None,
    });
    nearest.filter(|&slot| graph.tree.node(slot).written_link().is_some())
}

/// A line for each value, after the path that `set_field_json` and `revert` take.
struct Lines<'l> {
    graph: &'l Graph,
    overridden: &'l [ValuePath],
    /// Into the record.
    path: ValuePath,
    console: &'l mut Console,
}

impl Lines<'_> {
    fn record(&mut self, record: &Json, children: usize) {
        let members = record.as_object().unwrap_or_default();
        for (key, value) in members.iter().filter(|(key, _)| key != COMPONENTS) {
            self.path = ValuePath::of_keys(&[key]);
            self.value(value, 0);
        }
        self.path = ValuePath::of_keys(&[CHILDREN]);
        if children > 0 {
            self.line(0, &children.to_string());
        }
        let components = record.get(COMPONENTS).unwrap_or(&Json::Null);
        for (key, payload) in components.as_object().unwrap_or_default() {
            self.path = ValuePath::of_keys(&[COMPONENTS, key]);
            let is_split = self.splits(payload.unwrapped());
            self.line(1, &if is_split { String::new() } else { self.spelled(payload) });
            if is_split {
                self.value(payload, 2);
            }
        }
        for path in self.overridden.iter().filter(|path| path.key_at(0) == Some(COMPONENTS)) {
            if components.field(&path[1..2]).is_none() {
                self.path.clone_from(path);
                self.line(1, "removed");
            }
        }
    }

    /// The first `hidden` steps of the path are in a heading.
    fn value(&mut self, value: &Json, hidden: usize) {
        let value = value.unwrapped();
        if !self.splits(value) {
            return self.line(hidden, &self.spelled(value));
        }
        let members = value
            .as_object()
            .unwrap_or_default()
            .iter()
            .map(|(key, it)| (Step::Key(key.clone()), it));
        let items = value.as_array().unwrap_or_default();
        // Of a long list of scalars, only the overridden items get lines of their own.
        let is_flat = !items.is_empty() && items.iter().all(Json::is_scalar);
        if is_flat {
            self.line(hidden, &self.spelled(value));
        }
        for (step, part) in members.chain((0..).map(Step::Index).zip(items)) {
            self.path.0.push(step);
            if !is_flat || self.overridden.contains(&self.path) {
                self.value(part, hidden);
            }
            self.path.0.pop();
        }
    }

    fn splits(&self, value: &Json) -> bool {
        let holds_override =
            |path: &ValuePath| path.len() > self.path.len() && path.starts_with(&self.path);
        match value {
            Json::Object(members) => members.iter().any(|(key, _)| !reserved::is_reserved(key)),
            Json::Array(items) => {
                !items.iter().all(Json::is_scalar) || self.overridden.iter().any(holds_override)
            }
            _ => false,
        }
    }

    fn spelled(&self, value: &Json) -> String {
        let target =
            value.as_node_reference().and_then(|it| self.graph.tree.slot(NodeId::spelled(it)));
        match (target, value) {
            (Some(slot), _) => format!("-> {}", self.graph.describe(slot).text),
            (None, Json::Array(items)) => {
                format!("[{}]", Vec::from_iter(items.iter().map(Json::to_compact)).join(", "))
            }
            (None, _) => value.to_compact(),
        }
    }

    fn line(&mut self, hidden: usize, value: &str) {
        let is_override = self.overridden.iter().any(|path| self.path.starts_with(path));
        let (indent, path) =
            ("  ".repeat(1 + hidden / 2), ValuePath(self.path[hidden..].to_vec()).spelled());
        let path = match (hidden, self.path.key_at(1)) {
            (1, Some(component)) => component,
            _ if path.is_empty() => "all",
            _ => &path,
        };
        let (space, mark) = (
            if value.is_empty() { "" } else { " " },
            if is_override { "  (override)" } else { "" },
        );
        self.console.line(format_args!("{indent}{path}:{space}{value}{mark}"));
    }
}

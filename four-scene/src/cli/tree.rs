//! `tree`: a line for each node.

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::input::Input;
use super::outline;
use super::types::lossless;
use crate::base::error::Result;
use crate::base::id::Slot;
use crate::format::LoadOptions;
use crate::graph::{Graph, Storage};
use crate::model::link::Link;
use crate::model::node::Node;

/// Deeper nodes state their depth instead, or a long chain's output would grow with its square.
const DEEPEST_DRAWN: usize = 32;

#[derive(Args)]
#[command(after_help = "\
Examples:
  four-scene tree level.scene.json
  four-scene tree --depth 1 world.scene.bin")]
pub(super) struct Tree {
    /// A file in any format that loads, or - for standard input
    file: PathBuf,
    /// Go only this many levels below the roots
    #[arg(long, value_name = "LEVELS")]
    depth: Option<usize>,
}

impl Tree {
    pub fn run(&self, options: &LoadOptions, console: &mut Console) -> Result<()> {
        let input = Input::read(&self.file, options.limits)?;
        let mut document = input.document_with(options)?;
        console.warnings(document.warnings());
        console.errors(&outline::expand(&mut document.graph, &input, &lossless(options)));
        let globals = components(document.graph.tree.node(Slot::SCENE));
        if !globals.is_empty() {
            console.line(format_args!("(globals){globals}"));
        }
        self.print_nodes(&document.graph, console);
        Ok(())
    }

    fn print_nodes(&self, graph: &Graph, console: &mut Console) {
        let tree = &graph.tree;
        // The siblings still to come at each level, from the roots down.
        let mut levels = vec![tree.children(Slot::SCENE).peekable()];
        while let Some(siblings) = levels.last_mut() {
            let Some(slot) = siblings.next() else {
                levels.pop();
                continue;
            };
            let has_more = levels[1..].iter_mut().map(|siblings| siblings.peek().is_some());
            let mut line = branches(has_more) + &describe(graph, slot);
            if self.depth.is_none_or(|depth| levels.len() <= depth) {
                levels.push(tree.children(slot).peekable());
            } else if let below @ 1.. = tree.subtree(slot).skip(1).count() {
                line += &format!(" … {below} below");
            }
            console.line(line);
        }
    }
}

/// What goes before a node, given for each level below the roots whether more siblings follow.
fn branches(has_more: impl ExactSizeIterator<Item = bool>) -> String {
    let depth = has_more.len();
    let branch = |(has_more, level)| match (level == depth, has_more) {
        (true, true) => "├─ ",
        (true, false) => "└─ ",
        (false, true) => "│  ",
        (false, false) => "   ",
    };
    let drawn: String = has_more.zip(1..=DEEPEST_DRAWN).map(branch).collect();
    if depth > DEEPEST_DRAWN { format!("{drawn}[depth {depth}] ") } else { drawn }
}

fn describe(graph: &Graph, slot: Slot) -> String {
    let node = graph.tree.node(slot);
    let space = if node.name.is_empty() { "" } else { " " };
    let hidden = if node.details().is_hidden { ", hidden" } else { "" };
    let instance = match node.written_link().map(Link::parse) {
        Some(Ok(link)) if link.is_lazy => format!(" [lazy instance of {}]", link.source),
        Some(Ok(link)) => format!(" [instance of {}]", link.source),
        _ => String::new(),
    };
    let id = graph.ledger.labels.spell(node.id);
    format!("{}{space}({id}{hidden}){instance}{}", node.name, components(node))
}

/// `: follow-camera@2, health`, or nothing.
fn components(node: &Node) -> String {
    let keys: Vec<_> = node.payloads().map(|(name, payload)| payload.key(name)).collect();
    if keys.is_empty() { String::new() } else { format!(": {}", keys.join(", ")) }
}

//! `view`: one web page that shows a scene, or what changed between two.
//!
//! All that comes from a file reaches the page as JSON, and its scripts only ever set that as text.

mod data;

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::input::{Input, is_standard_stream};
use super::inspection::Inspection;
use super::output::{deliver, refuse_scene};
use crate::base::error::Result;
use crate::format::LoadOptions;
use data::Data;

const PAGE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/page.css");
/// They share one scope, and each uses only those before it.
const SCRIPTS: [&str; 7] = [
    include_str!("page/scene.js"),
    include_str!("page/elements.js"),
    include_str!("page/list.js"),
    include_str!("page/tree.js"),
    include_str!("page/inspector.js"),
    include_str!("page/plan.js"),
    include_str!("page/main.js"),
];

#[derive(Args)]
#[command(after_help = "\
The page needs no network and no other file.

Examples:
  four-scene view level.scene.json --output level.html
  four-scene view old.scene.json new.scene.json --output review.html")]
pub(super) struct View {
    /// A file in any format that loads, or - for standard input
    file: PathBuf,
    /// A later version, to show with what has changed since FILE
    #[arg(value_name = "NEW")]
    later: Option<PathBuf>,
    /// The page to write, or - for standard output
    #[arg(short, long, value_name = "PAGE")]
    output: PathBuf,
}

impl View {
    pub fn run(&self, options: &LoadOptions, console: &mut Console) -> Result<()> {
        if is_standard_stream(&self.file) && self.later.as_deref().is_some_and(is_standard_stream) {
            console.wrong_usage("only one of the files can be standard input");
            return Ok(());
        }
        refuse_scene(&self.output, "page", options)?;
        let inspect = |path: &PathBuf| {
            let input = Input::read(path, options.limits)?;
            Result::<_>::Ok((Inspection::of(&input, options)?, input.name))
        };
        let (first, later) = (inspect(&self.file)?, self.later.as_ref().map(inspect).transpose()?);
        let (old, new) = later.as_ref().map_or((None, &first), |later| (Some(&first), later));
        let names =
            Vec::from_iter(old.into_iter().chain([new]).map(|(_, name)| name.to_string_lossy()));
        let Data { scene, records } = Data::of(&names, old.map(|it| &it.0), &new.0);
        console.errors(&new.0.errors);

        // Nothing in JSON can end its element without a `<`, and that occurs only within strings.
        let [scene, records] = [scene, records].map(|json| json.replace('<', r"\u003c"));
        let script = SCRIPTS.join("\n");
        let parts = [STYLE, &scene, &records, &script, ""];
        let page: String = PAGE.split("{{}}").zip(parts).flat_map(<[&str; 2]>::from).collect();
        deliver(page.as_bytes(), &self.output, console)
    }
}

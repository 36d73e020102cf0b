//! `check`: loads files as the game would.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::Args;

use super::console::{Console, counted};
use super::input::Input;
use super::prefabs::{Network, identity};
use super::types::Types;
use super::walk;
use crate::base::error::{Diagnostic, Error, Result};
use crate::format::{LoadOptions, Reading, check_after_prefabs};
use crate::io::checked;

#[derive(Args)]
#[command(after_help = "\
Examples:
  four-scene check level.scene.json
  four-scene check --strict assets saves/slot-1.sav")]
pub(super) struct Check {
    /// Files, folders to search for *.scene.json and *.scene.bin, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too, and on components that this command has no type for
    #[arg(long)]
    strict: bool,
}

impl Check {
    pub fn run(&self, options: &LoadOptions, console: &mut Console) -> Result<()> {
        let options = &options.clone().strict(options.is_strict || self.strict);
        let mut types = Types::of(options)?;
        let files = walk::files(&self.paths, console);
        let mut failures = 0;
        for path in &files {
            let result = Input::read(path, options.limits)
                .and_then(|input| check(&input, options, &mut types, console));
            if let Err(error) = result {
                console.error(&error);
                failures += 1;
            }
            console.flush();
        }
        types.note_unknown("checked", console);
        if failures > 0 && files.len() > 1 {
            console.fail(format_args!("{failures} of {} files failed", files.len()));
        }
        Ok(())
    }
}

fn check(
    input: &Input,
    options: &LoadOptions,
    types: &mut Types,
    console: &mut Console,
) -> Result<()> {
    let budget = &input.budget;
    let mut scene = types.load_with_lazy(input, options, checked, |_| true, budget)?;
    let (mut errors, mut warnings) = (Vec::new(), std::mem::take(&mut scene.warnings));
    let (has_links, nodes) = (scene.graph.ledger.has_instances(), scene.len());
    drop(scene);
    if has_links {
        // That has loaded the file's own instances. Each prefab answers for the lazy ones that it has.
        let (graph, home) = (Network::of(input, options)?, input.shown_home(options));
        let reading = Reading { budget: budget.clone(), ..Reading::new(options, &home) };
        for file in graph.files[1..].iter().filter(|file| file.has_lazy_links) {
            let options = file.as_scene(options);
            let loaded = file.read(&reading).and_then(|prefab| {
                types.load_with_lazy(&prefab, &options, checked, |_| true, budget)
            });
            input.named(check_after_prefabs(budget))?;
            match loaded {
                Ok(prefab) => warnings.extend(prefab.warnings),
                Err(error) => errors.extend_from_slice(error.diagnostics()),
            }
        }
        remove_repeats(&mut warnings, options);
        remove_repeats(&mut errors, options);
    }
    console.warnings(&warnings);
    Error::check(errors)?;
    let (name, nodes) = (input.name.display(), counted(nodes, "node"));
    match warnings.len() {
        0 => console.line(format_args!("{name}: ok, {nodes}")),
        count => console.line(format_args!("{name}: ok, {nodes}, {}", counted(count, "warning"))),
    }
    Ok(())
}

/// A file that is reached in several ways says the same each time, under different paths.
fn remove_repeats(diagnostics: &mut Vec<Diagnostic>, options: &LoadOptions) {
    let mut seen = HashSet::new();
    diagnostics.retain(|said| {
        let file = said.file().map(|file| identity(file, options));
        let texts = [said.component(), said.field(), Some(said.message())];
        seen.insert((file, said.node(), texts.map(|text| text.map(str::to_owned))))
    });
}

//! `check`: loads files as the game would.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, counted};
use super::input::Input;
use super::types::Types;
use super::walk;
use crate::error::Result;
use crate::io::LoadOptions;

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
    let scene = types.load(input, options)?;
    console.warnings(scene.warnings());
    let (name, nodes) = (input.name.display(), counted(scene.len(), "node"));
    match scene.warnings().len() {
        0 => console.line(format_args!("{name}: ok, {nodes}")),
        count => console.line(format_args!("{name}: ok, {nodes}, {}", counted(count, "warning"))),
    }
    Ok(())
}

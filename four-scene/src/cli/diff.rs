//! `diff`: what changed between two files, for people or as a patch.

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::console::Console;
use super::input::{Input, is_standard_stream};
use super::listing::Listing;
use crate::base::error::Result;
use crate::format::LoadOptions;

#[derive(Args)]
#[command(after_help = "\
Exit code: 0 if the files say the same, 1 if they differ, 2 if one cannot be read.

Examples:
  four-scene diff old.scene.json new.scene.bin
  four-scene diff --json old.scene.json new.scene.json > edits.patch.json
  git difftool --tool scene --no-prompt    (after `four-scene setup-git`)")]
pub(super) struct Diff {
    /// A file in any format that loads, or - for standard input
    #[arg(value_name = "A", required_unless_present = "git")]
    old: Option<PathBuf>,
    /// The file to compare it with
    #[arg(value_name = "B", required_unless_present = "git")]
    new: Option<PathBuf>,
    /// Print a patch, for `four-scene patch`
    #[arg(long)]
    json: bool,
    /// When to colour the listing
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: When,
    /// Take the arguments that git gives an external diff, and exit with 0 if the files differ
    #[arg(long, value_name = "ARG", num_args = 1..=9, allow_hyphen_values = true, conflicts_with_all = ["old", "json"])]
    git: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum When {
    Auto,
    Always,
    Never,
}

impl Diff {
    pub fn run(&self, options: &LoadOptions, console: &mut Console) -> Result<()> {
        console.reserve_code_1();
        match (&self.git[..], &self.old, &self.new) {
            (_, Some(old), Some(new)) if is_standard_stream(old) && is_standard_stream(new) => {
                console.wrong_usage("only one of the files can be standard input")
            }
            (_, Some(old), Some(new)) => {
                let read = |path| Input::read(path, options.limits);
                if self.compare([read(old)?, read(new)?], options, console)? {
                    console.answer_no();
                }
            }
            ([path], ..) => console.line(format_args!("{}: not merged yet", path.display())),
            ([path, old, _, _, new, _, _, rename @ ..], ..) => {
                let names = [path, rename.first().unwrap_or(path)];
                console.line(format_args!("--- {}", names[0].display()));
                console.line(format_args!("+++ {}", names[1].display()));
                // Git stops at a command that fails, and one broken file should not hide the rest.
                let compared = git_version(old, names[0], options).and_then(|old| {
                    self.compare([old, git_version(new, names[1], options)?], options, console)
                });
                compared.map_or_else(|error| console.warnings(error.diagnostics()), drop);
            }
            _ => console.wrong_usage("--git takes the 1, 7 or 9 arguments that git gives it"),
        }
        Ok(())
    }

    /// Says whether they differ.
    fn compare(
        &self,
        [old, new]: [Input; 2],
        options: &LoadOptions,
        console: &mut Console,
    ) -> Result<bool> {
        let (old, new) = (old.document_with(options)?, new.document_with(options)?);
        let patch = old.diff(&new);
        match self.json {
            true => console.content(patch.to_json().as_bytes()),
            false => Listing { old: &old.graph, new: &new.graph, is_coloured: self.is_coloured() }
                .print(&patch, console),
        }
        Ok(!patch.is_empty())
    }

    fn is_coloured(&self) -> bool {
        let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
        let is_dumb = env::var_os("TERM").is_some_and(|terminal| terminal == "dumb");
        let is_watched = io::stdout().is_terminal() || is_set("GIT_PAGER_IN_USE");
        match self.color {
            When::Auto => is_watched && !is_dumb && !is_set("NO_COLOR"),
            When::Always => true,
            When::Never => false,
        }
    }
}

/// For the side of an added or deleted file that lacks it, git gives `/dev/null` on every system.
fn git_version(file: &Path, name: &Path, options: &LoadOptions) -> Result<Input> {
    let input = match file == Path::new("/dev/null") {
        true => Input::of_file(file, Vec::new(), options.limits).or_empty_scene(),
        false => Input::read(file, options.limits)?,
    };
    Ok(input.standing_for(name))
}

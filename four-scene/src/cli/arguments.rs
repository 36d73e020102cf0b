//! The commands and their help. Each command's own arguments are in its module.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::check::Check;
use super::completions::Completions;
use super::convert::Convert;
use super::deps::Deps;
use super::diff::Diff;
use super::fmt::Fmt;
use super::limits::LimitFlags;
use super::merge::Merge;
use super::mv::Mv;
use super::patch::Patch;
use super::schema::Schema;
use super::setup_git::SetupGit;
use super::show::Show;
use super::tree::Tree;
use super::upgrade::Upgrade;
use super::view::View;

const AFTER_HELP: &str = "\
Examples:
  four-scene check assets
  four-scene fmt --check assets
  four-scene tree level.scene.json
  four-scene convert level.scene.json level.scene.bin

Your project's own tool:
  `check`, `upgrade` and `schema` cover the component types that are linked into
  the command. To link yours, turn on four-scene's `cli` feature and add a binary:

      use my_game as _;
      fn main() { four_scene::cli::main() }

Exit code:
  0 on success, 1 for a problem with the input, 2 for wrong usage.
  `diff` and `merge` give 1 for a difference or a conflict, and 2 for any failure";

/// Checks, formats, shows, converts, moves, compares, merges and upgrades scene files
#[derive(Parser)]
#[command(name = "four-scene", version, after_help = AFTER_HELP)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// The folder that prefab sources which begin with / start from
    #[arg(long, global = true, value_name = "DIR")]
    pub asset_root: Option<PathBuf>,
    #[command(flatten)]
    pub limits: LimitFlags,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Load files and report every problem
    Check(Check),
    /// Rewrite text files in the canonical layout
    Fmt(Fmt),
    /// List a file's nodes and their components
    Tree(Tree),
    /// Print one node's values, and which of them are overrides
    Show(Show),
    /// Write a web page that shows a scene, or what changed between two
    View(View),
    /// List the prefabs and assets that a file needs
    Deps(Deps),
    /// Write a file as text or as binary
    Convert(Convert),
    /// Move a scene or a model, and mend the links to it and in it
    Mv(Mv),
    /// List what changed between two files, or print it as a patch
    Diff(Diff),
    /// Make or undo the changes of a patch
    Patch(Patch),
    /// Combine two sets of edits to one file, also as git's merge driver
    Merge(Merge),
    /// Make git merge and show this repository's scenes with this command
    SetupGit(SetupGit),
    /// Rewrite files to this build's names and versions
    Upgrade(Upgrade),
    /// Describe this build's scene files as a JSON Schema
    Schema(Schema),
    /// Print a script with which a shell completes commands and flags
    Completions(Completions),
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_arguments_are_consistent() {
        super::Arguments::command().debug_assert();
    }
}

//! `completions`: a script with which a shell completes commands and flags.

use std::env;
use std::path::PathBuf;

use clap::{Args, Command};

use super::console::Console;

#[derive(Args)]
#[command(after_help = "\
Examples:
  four-scene completions bash > ~/.local/share/bash-completion/completions/four-scene
  four-scene completions fish > ~/.config/fish/completions/four-scene.fish
  four-scene completions zsh > \"${fpath[1]}/_four-scene\"")]
pub(super) struct Completions {
    /// The shell to write the script for
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(&self, mut command: Command, console: &mut Console) {
        // A project's own tool has a name of its own.
        let program = PathBuf::from(env::args_os().next().unwrap_or_default());
        let name = program.file_stem().and_then(|name| name.to_str());
        let name = name.unwrap_or(command.get_name()).to_owned();
        // Straight to standard output, a closed pipe would be a panic.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, &name, &mut script);
        // For bash, clap_complete 4.6 spells a hyphen in the name in two ways, and so completes
        // nothing after a subcommand.
        let [stray, usual] = ["__subcmd__", "__"].map(|hyphen| name.replace('-', hyphen));
        console.content(String::from_utf8_lossy(&script).replace(&stray, &usual).as_bytes());
    }
}

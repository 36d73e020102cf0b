//! The `four-scene` command, for a project to build with its own component types.
//!
//! The stock command formats, lists and converts any file, but cannot see into components whose
//! types it lacks. A project's own tool has the same commands, and its `check`, `upgrade` and
//! `schema` cover every type that is linked into it.

mod arguments;
mod check;
mod console;
mod convert;
mod fmt;
mod input;
mod limits;
mod output;
mod rewrite;
mod schema;
mod tree;
mod types;
mod upgrade;
mod walk;

use std::{process, thread};

use clap::Parser;

use crate::error::{Error, Result};
use crate::limits::Limits;
use arguments::{Arguments, Command};
use console::Console;

/// Runs the command that the program's arguments name, with every linked type, and exits.
///
/// The exit code is 0 on success, 1 for a problem with the input, and 2 for wrong usage.
///
/// ```no_run
/// # extern crate std as my_game;
/// // src/bin/scenes.rs
/// use my_game as _; // The linker leaves out a crate that is never named.
///
/// fn main() {
///     four_scene::cli::main()
/// }
/// ```
pub fn main() -> ! {
    let mut console = Console::new();
    match Arguments::try_parse() {
        Ok(arguments) => {
            run_on_own_stack(&arguments, &mut console).unwrap_or_else(|error| console.error(&error))
        }
        Err(answer) => console.parser_answer(&answer),
    }
    process::exit(console.finish() as i32)
}

/// The main thread's stack has a fixed size, and `--max-nesting` can call for more.
fn run_on_own_stack(arguments: &Arguments, console: &mut Console) -> Result<()> {
    let Arguments { command, limits } = arguments;
    thread::scope(|scope| {
        let worker = thread::Builder::new()
            .name("four-scene".into())
            .stack_size(limits.stack_size())
            .spawn_scoped(scope, || run(command, limits.limits(), console))
            .map_err(|error| Error::io("start a thread", error))?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// An error ends the command. One that concerns a single file of many goes to `console` instead.
fn run(command: &Command, limits: Limits, console: &mut Console) -> Result<()> {
    match command {
        Command::Check(check) => check.run(limits, console),
        Command::Fmt(fmt) => fmt.run(limits, console),
        Command::Tree(tree) => tree.run(limits, console),
        Command::Convert(convert) => convert.run(limits, console),
        Command::Upgrade(upgrade) => upgrade.run(limits, console),
        Command::Schema(schema) => schema.run(console),
    }
}

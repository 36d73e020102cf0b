//! The `four-scene` command, for a project to build with its own component types.
//!
//! The stock command formats, lists and converts any file, but cannot see into components whose
//! types it lacks. A project's own tool has the same commands, and its `check`, `upgrade` and
//! `schema` cover every type that is linked into it.

mod arguments;
mod asset_keys;
mod check;
mod completions;
mod console;
mod convert;
mod cost;
mod deps;
mod diff;
mod fmt;
mod git;
mod input;
mod inspection;
mod limits;
mod listing;
mod merge;
mod mv;
mod outline;
mod output;
mod patch;
mod prefabs;
mod rewrite;
mod schema;
mod setup_git;
mod show;
mod tree;
mod types;
mod upgrade;
mod view;
mod walk;

use std::{process, thread};

use clap::{CommandFactory, Parser};

use crate::base::error::{Error, Result};
use crate::format::LoadOptions;
use arguments::{Arguments, Command};
use console::Console;

/// Runs the command that the program's arguments name, with every linked type, and exits.
///
/// The exit code is 0 on success, 1 for a problem with the input, and 2 for wrong usage. For
/// `diff` and `merge`, 1 is a difference or a conflict, and 2 any failure.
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
    main_with(LoadOptions::new())
}

/// As [`main`], with the options that your game loads with.
///
/// Every command takes their registry, context, limits and way of finding prefabs, though a flag has
/// the last word. Only `check` follows the rest, so that no option makes a command lose data from a
/// file.
///
/// ```no_run
/// use four_scene::{Context, LoadOptions};
///
/// struct Palette(Vec<&'static str>);
///
/// let context = Context::new().with(Palette(vec!["red", "green"]));
/// four_scene::cli::main_with(LoadOptions::new().context(context))
/// ```
pub fn main_with(options: LoadOptions) -> ! {
    let mut console = Console::new();
    match Arguments::try_parse() {
        Ok(Arguments { command, asset_root, limits }) => {
            let asset_root = asset_root.or(options.asset_root);
            let options =
                LoadOptions { limits: limits.applied_to(options.limits), asset_root, ..options };
            run_on_own_stack(&command, &options, &mut console)
                .unwrap_or_else(|error| console.error(&error))
        }
        Err(answer) => console.parser_answer(&answer),
    }
    process::exit(console.finish() as i32)
}

/// The main thread's stack has a fixed size, and `--max-nesting` can call for more.
fn run_on_own_stack(command: &Command, options: &LoadOptions, console: &mut Console) -> Result<()> {
    thread::scope(|scope| {
        let worker = thread::Builder::new()
            .name("four-scene".into())
            .stack_size(limits::stack_size(&options.limits))
            .spawn_scoped(scope, || run(command, options, console))
            .map_err(|error| Error::io("start a thread", error))?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// An error ends the command. One that concerns a single file of many goes to `console` instead.
fn run(command: &Command, options: &LoadOptions, console: &mut Console) -> Result<()> {
    match command {
        Command::Check(check) => check.run(options, console),
        Command::Fmt(fmt) => fmt.run(options.limits, console),
        Command::Tree(tree) => tree.run(options, console),
        Command::Show(show) => show.run(options, console),
        Command::View(view) => view.run(options, console),
        Command::Mv(mv) => mv.run(options, console),
        Command::SetupGit(setup) => setup.run(options, console),
        Command::Deps(deps) => deps.run(options, console),
        Command::Convert(convert) => convert.run(options, console),
        Command::Diff(diff) => diff.run(options, console),
        Command::Patch(patch) => patch.run(options, console),
        Command::Merge(merge) => merge.run(options, console),
        Command::Upgrade(upgrade) => upgrade.run(options, console),
        Command::Schema(schema) => schema.run(options, console),
        Command::Completions(completions) => {
            completions.run(Arguments::command(), console);
            Ok(())
        }
    }
}

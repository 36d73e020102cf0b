//! The `four-scene` binary, run as a user runs it.

mod check;
mod concurrency;
mod convert;
mod corpus;
mod diff;
mod digits;
mod fmt;
mod folders;
#[cfg(unix)]
mod git;
mod imports;
#[cfg(target_os = "linux")]
mod memory;
#[cfg(target_os = "linux")]
mod memory_bombs;
#[cfg(target_os = "linux")]
mod memory_imports;
#[cfg(target_os = "linux")]
mod memory_ordinary;
mod merge;
mod mv;
mod prefabs;
mod reach;
mod schema;
mod show;
mod snapshots;
mod streams;
mod support;
mod tree;
mod usage;

use support::{Folder, Run};

const LEVEL: &str = include_str!("level.scene.json");
const EMPTY: &str = "{\n  \"format\": \"four-scene\",\n  \"version\": 1,\n  \"nodes\": []\n}\n";

impl Folder {
    fn command(&self, arguments: &str) -> std::process::Command {
        self.command_of(env!("CARGO_BIN_EXE_four-scene"), arguments)
    }

    fn run(&self, arguments: &str) -> Run {
        self.command(arguments).into()
    }
}

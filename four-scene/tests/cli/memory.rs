//! Running the command under a cap on memory.

use crate::{Folder, Run};

pub const DEFAULT_CAP: u64 = 1_300_000_000;
/// For a command that is given [`TIGHT`].
pub const TIGHT_CAP: u64 = 200_000_000;
pub const TIGHT: &str = "--max-expanded-size 16MiB";

impl Folder {
    /// Runs the command with at most `cap` bytes of heap and stack. Beyond that it aborts.
    pub fn run_capped(&self, cap: u64, arguments: &str) -> Run {
        let script = format!(r#"ulimit -d {} && exec "$@""#, cap / 1024);
        let mut shell = self.command_of("sh", "-c");
        shell.args([&script, "sh", env!("CARGO_BIN_EXE_four-scene")]);
        shell.args(arguments.split_whitespace());
        shell.into()
    }
}

impl Run {
    #[track_caller]
    pub fn is_over_budget(&self) {
        let is_named = self.stderr.contains("the limit set by --max-expanded-size\n");
        assert!(self.code == Some(1) && is_named, "{:?}: {}", self.code, self.stderr);
    }
}

//! Small files that stand for a great deal. Each is loaded or refused under a cap on memory.

use crate::support::scene;
use crate::{Folder, Run};

#[expect(dead_code, reason = "no test uses it yet")]
pub const DEFAULT_CAP: u64 = 1_300_000_000;
/// For a command that is given [`TIGHT`].
pub const TIGHT_CAP: u64 = 200_000_000;
#[expect(dead_code, reason = "no test uses it yet")]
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

fn links(count: usize, source: &str, rest: &str) -> String {
    let link = |id| format!(r#"{{"id":"{id}","instance":{{"source":"{source}"{rest}}}}}"#);
    scene(&Vec::from_iter((0..count).map(link)).join(","))
}

#[test]
fn prefabs_within_prefabs_are_refused_before_they_are_expanded() {
    let folder = Folder::with(&[("7.json", &scene("{}"))]);
    for level in 0..7 {
        folder.write(&format!("{level}.json"), links(9, &format!("{}.json", level + 1), ""));
    }
    for command in ["check 0.json", "tree 0.json", "convert --expand 0.json out.bin"] {
        folder.run_capped(TIGHT_CAP, command).is_over_budget();
    }
}

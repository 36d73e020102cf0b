//! Builds and runs the fixtures.

use std::path::{Path, PathBuf};
use std::process::Command;

/// What the probe says of `echo` in a program that does not link `ambience`.
pub const ECHO_IS_UNKNOWN: &str = "warning: no registered type has this name; it is kept as it is. \
    If \"echo\" is from a crate that your code never names, add `use that_crate as _;`";

/// What the probe says in a program that links both `weather` and `rival`.
pub const CLASHES: [&str; 3] = [
    "error: `rival::mist::Mist` and `weather::rain::Rain` both claim the component name \"drizzle\"; \
     change one `#[scene(name = …)]` or `alias`",
    "error: `rival::wind::Wind` and `weather::wind::Wind` both claim the component name \"wind\"; \
     change one `#[scene(name = …)]` or `alias`",
    "error: `rival::halo::Halo` and `weather::halo::Halo` both claim the name \"halo\" for one trait; \
     change one `name` or `alias` in `#[scene_impl(…)]`",
];

pub fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/linking/fixtures").join(path)
}

/// A `cargo build` of the fixtures, into the target folder that they all share.
pub fn build(profile: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(source("")).args(["build", "--locked", "--profile", profile]);
    cargo.arg("--target-dir").arg(target());
    // CI often turns this off, which would merge the object files that these tests keep apart.
    cargo.env_remove("CARGO_INCREMENTAL");
    cargo
}

/// Where a build for `platform`, which is empty for the host, leaves `file`.
pub fn built(platform: &str, profile: &str, file: &str) -> PathBuf {
    target().join(platform).join(if profile == "dev" { "debug" } else { profile }).join(file)
}

fn target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("linking")
}

/// The lines that a command prints. It has to succeed.
#[track_caller]
pub fn run(command: &mut Command) -> Vec<String> {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}:\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).lines().map(str::to_owned).collect()
}

//! wasm32-unknown-unknown under Node. `WASM_RUSTC` may name another compiler that has the target.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::fixture::{CLASHES, ECHO_IS_UNKNOWN, build, built, run, source};

const PLATFORM: &str = "wasm32-unknown-unknown";

const PLATFORM_FACTS: [&str; 12] = [
    "from text: wind 7, rain 9",
    "from binary: wind 7, rain 9",
    "a prefab through a resolver: wind 7, rain 9",
    "a.scene.json: cannot read the file: this platform has no files; use `from_bytes` and `to_bytes`",
    "a.scene.json: cannot read the file: this platform has no files; use `from_bytes` and `to_bytes`",
    "a.scene.json: cannot write the file: this platform has no files; use `from_bytes` and `to_bytes`",
    "cannot read the prefab \"a.scene.json\": this platform has no files; use `LoadOptions::resolver`",
    "two runs alike: the same id",
    "with other randomness: another id",
    "with another file: another id",
    "with another name: another id",
    "seeded, with other randomness: the same id",
];

/// Builds `package` with `cargo`, and returns its module.
fn module(mut cargo: Command, profile: &str, package: &str) -> PathBuf {
    cargo.envs(std::env::var_os("WASM_RUSTC").map(|rustc| ("RUSTC", rustc)));
    run(cargo.args(["-p", package, "--target", PLATFORM]));
    built(PLATFORM, profile, &format!("{package}.wasm"))
}

fn node(script: &str, profile: &str, features: &str) -> Vec<String> {
    let mut cargo = build(profile);
    cargo.args(["--features", features]);
    // With the same features throughout, the library is built once.
    cargo.args(cfg!(feature = "lz4").then_some("--features=lz4"));
    run(Command::new("node").arg(source(script)).arg(module(cargo, profile, "embedded")))
}

/// All in one test, since the builds write the same file.
fn everything_works(profile: &str) {
    assert_eq!(
        node("embedded/main.mjs", profile, ""),
        ["registered: rain tide wind", ECHO_IS_UNKNOWN, "saved: echo rain wind"]
    );
    assert_eq!(node("embedded/platform.mjs", profile, ""), PLATFORM_FACTS);
    assert_eq!(node("embedded/main.mjs", profile, "clash"), CLASHES);
    #[cfg(feature = "lz4")]
    files_cross_between_32_and_64_bits(profile);
}

#[cfg(feature = "lz4")]
fn files_cross_between_32_and_64_bits(profile: &str) {
    use four_scene::{Compression, Document, SaveOptions};

    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let ours = Document::from_json(include_str!("../golden/files/v1.scene.json")).unwrap();
    ours.save_with(path("host.bin"), &SaveOptions::new().compression(Compression::Lz4)).unwrap();

    let mut cargo = build(profile);
    cargo.args(["--features", "lz4"]);
    let mut node = Command::new("node");
    node.arg(source("embedded/compression.mjs")).arg(module(cargo, profile, "embedded"));
    run(node.current_dir(&folder));
    assert_eq!(std::fs::read(path("plain.bin")).unwrap(), ours.to_bytes().unwrap());
    assert_eq!(Document::load(path("compressed.bin")).unwrap(), ours);
}

#[test]
#[ignore = "needs Node and the wasm target"]
fn debug() {
    everything_works("dev");
}

#[test]
#[ignore = "needs Node and the wasm target"]
fn release() {
    everything_works("release");
}

#[test]
#[ignore = "needs Node and the wasm target"]
fn the_browser_example_keeps_its_garden_between_visits() {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/browser");
    let mut cargo = build("dev");
    cargo.current_dir(example);
    let module = module(cargo, "dev", "garden");
    assert_eq!(
        run(Command::new("node").arg(source("garden.mjs")).arg(module)),
        [
            "first visit: []",
            "second visit: [[1,2,30]]",
            "third visit: [[1,2,30],[3,4,60]]",
            "a bad save: kept, and reported"
        ]
    );
}

//! wasm32-unknown-unknown under Node. `WASM_RUSTC` may name another compiler that has the target.

use std::process::Command;

use crate::fixture::{CLASHES, ECHO_IS_UNKNOWN, build, built, run, source};

const PLATFORM: &str = "wasm32-unknown-unknown";

fn report(profile: &str, features: &str) -> Vec<String> {
    let mut cargo = build(profile);
    cargo.envs(std::env::var_os("WASM_RUSTC").map(|rustc| ("RUSTC", rustc)));
    run(cargo.args(["-p", "embedded", "--target", PLATFORM, "--features", features]));
    let module = built(PLATFORM, profile, "embedded.wasm");
    run(Command::new("node").arg(source("embedded/main.mjs")).arg(module))
}

/// Both in one test, since the two builds write the same file.
fn every_type_registers_and_clashes_are_reported(profile: &str) {
    assert_eq!(
        report(profile, ""),
        ["registered: rain tide wind", ECHO_IS_UNKNOWN, "saved: echo rain wind"]
    );
    assert_eq!(report(profile, "clash"), CLASHES);
}

#[test]
#[ignore = "needs Node and the wasm target"]
fn debug() {
    every_type_registers_and_clashes_are_reported("dev");
}

#[test]
#[ignore = "needs Node and the wasm target"]
fn release() {
    every_type_registers_and_clashes_are_reported("release");
}

//! A static library in a C program, whose linker takes only the object files that something uses.

use std::process::Command;

use crate::fixture::{ECHO_IS_UNKNOWN, build, built, run, source};

/// Links the library with `flag` in force, and runs the program.
fn report(profile: &str, flag: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    run(build(profile).args(["-p", "embedded"]));
    let mut cc = Command::new("cc");
    cc.arg(source("embedded/main.c")).arg(flag).arg(built("", profile, "libembedded.a"));
    run(cc.args(["-Wl,--no-whole-archive", "-lpthread", "-ldl", "-lm", "-o"]).arg(&program));
    run(&mut Command::new(program))
}

const EVERY_TYPE: [&str; 3] =
    ["registered: rain tide wind", ECHO_IS_UNKNOWN, "saved: echo rain wind"];

#[test]
#[ignore = "needs a C compiler"]
fn used_types_register_and_what_the_linker_drops_costs_no_data() {
    let report = report("dev", "-Wl,--no-whole-archive");
    // Unused types may come along with code that they share. Nothing refers to a `retire!`.
    assert!(report[0].starts_with("registered: ") && report[0].ends_with(" wind"), "{report:?}");
    assert!(report.iter().any(|line| line.starts_with("warning: ") && line.contains("\"fog\"")));
    assert!(report.last().unwrap().contains(" echo fog "), "{report:?}");
}

#[test]
#[ignore = "needs a C compiler"]
fn the_whole_archive_registers_every_type() {
    assert_eq!(report("dev", "-Wl,--whole-archive"), EVERY_TYPE);
}

#[test]
#[ignore = "slow: an optimised build; needs a C compiler"]
fn fat_lto_registers_every_type() {
    assert_eq!(report("lto", "-Wl,--no-whole-archive"), EVERY_TYPE);
}

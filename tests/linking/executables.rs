//! Programs that rustc links itself.

use std::fs;
use std::process::Command;

use crate::fixture::{CLASHES, ECHO_IS_UNKNOWN, build, built, run};

fn program(profile: &str, name: &str) -> Command {
    run(build(profile).args(["-p", "game", "-p", "plugin"]));
    Command::new(built("", profile, name))
}

macro_rules! in_each_profile {
    ($($check:ident),*) => {
        mod debug {
            $(#[test] fn $check() { super::$check("dev") })*
        }
        mod fat_lto {
            $(#[test] #[ignore = "slow: an optimised build"] fn $check() { super::$check("lto") })*
        }
        mod thin_lto {
            $(#[test] #[ignore = "slow: an optimised build"] fn $check() { super::$check("thin-lto") })*
        }
    };
}

in_each_profile!(
    a_named_crate_registers_even_its_unused_types,
    a_crate_that_is_never_named_is_reported_and_its_data_kept,
    clashes_are_reported_before_anything_is_written,
    a_trait_finds_its_implementations_in_other_crates,
    a_plugin_hands_over_its_types
);

fn a_named_crate_registers_even_its_unused_types(profile: &str) {
    let report = run(&mut program(profile, "named"));
    assert_eq!(report, ["registered: echo rain wind", "saved: echo rain wind"]);
}

fn a_crate_that_is_never_named_is_reported_and_its_data_kept(profile: &str) {
    let report = run(&mut program(profile, "unnamed"));
    assert_eq!(report, ["registered: rain wind", ECHO_IS_UNKNOWN, "saved: echo rain wind"]);
}

fn clashes_are_reported_before_anything_is_written(profile: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.scene.json");
    fs::write(&path, "the last save").unwrap();

    let report = run(program(profile, "clash").arg(&path));
    assert_eq!(report, [&CLASHES[..], &["save: Err(Registry)"]].concat());
    assert_eq!(fs::read_to_string(&path).unwrap(), "the last save");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

fn a_trait_finds_its_implementations_in_other_crates(profile: &str) {
    assert_eq!(run(&mut program(profile, "omens")), ["rain", "a storm in 2 hours"]);
}

fn a_plugin_hands_over_its_types(profile: &str) {
    use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};

    // The host opens the plugin with `dlopen`.
    if cfg!(unix) {
        let plugin = built("", profile, &format!("{DLL_PREFIX}plugin{DLL_SUFFIX}"));
        assert_eq!(
            run(program(profile, "host").arg(plugin)),
            ["before: 1 warning", "registered: spell", "decoded by the plugin: true"]
        );
    }
}

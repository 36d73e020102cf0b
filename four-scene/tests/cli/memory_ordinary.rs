//! What the command takes for a large ordinary scene, as a multiple of its file.

use crate::Folder;
use crate::support::scene;

/// An eighth of a million, so that lists and tables are as full as they are for a million.
const NODES: usize = 125_000;

/// Writes a compact file with one small untyped component on each node, and returns its size.
fn write_crowd(folder: &Folder) -> u64 {
    let node = |index| {
        format!(r#"{{"id":"n{index:06}","components":{{"health":{{"current":10,"max":100}}}}}}"#)
    };
    let text = scene(&Vec::from_iter((0..NODES).map(node)).join(","));
    folder.write("crowd.scene.json", &text);
    text.len() as u64
}

#[track_caller]
fn run_within(folder: &Folder, bytes: u64, arguments: &str) -> String {
    // The least that the command runs in at all is its stack, and what it takes to start.
    folder.write("empty.scene.json", crate::EMPTY);
    let starts = |&cap: &u64| folder.run_capped(cap, "check empty.scene.json").code == Some(0);
    let least = (1..100).map(|megabytes| megabytes << 20).find(starts).unwrap();
    let run = folder.run_capped(least + bytes, arguments);
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    run.stdout
}

#[test]
fn check_takes_at_most_eight_times_the_file() {
    let folder = Folder::with(&[]);
    let size = write_crowd(&folder);
    let said = run_within(&folder, 8 * size, "check crowd.scene.json");
    assert_eq!(said, format!("crowd.scene.json: ok, {NODES} nodes\n"));
}

#[test]
fn convert_takes_at_most_twelve_times_the_file() {
    let folder = Folder::with(&[]);
    let size = write_crowd(&folder);
    run_within(&folder, 12 * size, "convert crowd.scene.json crowd.scene.bin");
    run_within(&folder, 12 * size, "convert crowd.scene.bin back.scene.json");
    assert_eq!(folder.text("back.scene.json").matches(r#""max": 100"#).count(), NODES);
}

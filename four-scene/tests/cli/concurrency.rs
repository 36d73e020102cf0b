//! A command that rewrites a file does not undo what another program has written meanwhile.

use std::fs;
use std::process::{Child, Stdio};

use crate::support::scene;
use crate::{Folder, Run};

const CHANGED: &str = "error: a.json: cannot write the file: another program has changed it since \
    it was read; run the command again\n";

/// Each node has a number for its id, and those of `renamed` have another name.
fn level(renamed: &[usize]) -> String {
    let name = |node| if renamed.contains(&node) { "new" } else { "old" };
    let node = |node| format!(r#"{{"id":"n{node}","name":"{}"}}"#, name(node));
    scene(&Vec::from_iter((0..8).map(node)).join(","))
}

/// Has `a.json`, and for each node a file that renames it and a patch that does.
fn project() -> Folder {
    let folder = Folder::with(&[("a.json", &level(&[])), ("base.json", &level(&[]))]);
    for node in 0..8 {
        folder.write(&format!("{node}.json"), level(&[node]));
        let patch = folder.run(&format!("diff --json base.json {node}.json")).stdout;
        folder.write(&format!("{node}.patch"), patch);
    }
    folder
}

fn start(folder: &Folder, arguments: &str) -> Child {
    folder.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(command: Child) -> Run {
    command.wait_with_output().unwrap().into()
}

fn names_in(folder: &Folder) -> Vec<std::ffi::OsString> {
    let entries = fs::read_dir(folder.path("")).unwrap();
    let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name()));
    names.sort();
    names
}

#[test]
fn of_commands_at_once_exactly_those_that_succeed_are_applied() {
    let folder = project();
    folder.write("expected.json", "");
    let names = names_in(&folder);
    for _ in 0..10 {
        folder.write("a.json", level(&[]));
        let edit = |node| match node % 2 {
            0 => format!("patch a.json {node}.patch"),
            _ => format!("merge base.json a.json {node}.json"),
        };
        let formatter = start(&folder, "fmt a.json");
        let edits = Vec::from_iter((0..8).map(|node| start(&folder, &edit(node))));
        let runs = Vec::from_iter(edits.into_iter().chain([formatter]).map(finish));
        let succeeded = Vec::from_iter((0..runs.len()).filter(|&it| runs[it].code == Some(0)));
        assert!(!succeeded.is_empty());
        for failed in runs.iter().filter(|run| run.code != Some(0)) {
            assert_eq!(failed.stderr, CHANGED);
        }
        folder.write("expected.json", level(&succeeded));
        folder.run("diff expected.json a.json").gives(0, "", "");
        assert_eq!(names_in(&folder), names);
    }
}

/// A patch is read after its file, so a pipe in its place holds the command between read and write.
#[cfg(unix)]
fn patch_while(folder: &Folder, patch: &[u8], other_program: impl FnOnce()) -> Run {
    use std::io::Write;

    assert!(folder.command_of("mkfifo", "pipe").status().unwrap().success());
    let command = start(folder, "patch a.json pipe");
    let mut pipe = fs::File::options().write(true).open(folder.path("pipe")).unwrap();
    other_program();
    pipe.write_all(patch).unwrap();
    drop(pipe);
    let run = finish(command);
    fs::remove_file(folder.path("pipe")).unwrap();
    run
}

#[cfg(unix)]
#[test]
fn what_an_editor_or_a_game_writes_meanwhile_stays() {
    let folder = project();
    let (path, edited, names) = (folder.path("a.json"), level(&[1]), names_in(&folder));
    let in_place_and_at_the_same_time = || {
        let time = fs::metadata(&path).unwrap().modified().unwrap();
        folder.write("a.json", &edited);
        fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
    };
    let by_rename = || four_scene::save_bytes(&path, edited.as_bytes()).unwrap();
    for writer in [&in_place_and_at_the_same_time as &dyn Fn(), &by_rename] {
        folder.write("a.json", level(&[]));
        patch_while(&folder, &folder.bytes("0.patch"), writer).gives(1, "", CHANGED);
        assert_eq!((folder.text("a.json"), names_in(&folder)), (edited.clone(), names.clone()));
    }

    let delete = || fs::remove_file(&path).unwrap();
    patch_while(&folder, &folder.bytes("0.patch"), delete).gives(1, "", CHANGED);
    assert!(!path.exists());
}

#[cfg(unix)]
#[test]
fn a_command_with_nothing_to_change_does_not_put_the_old_content_back() {
    let folder = project();
    let empty = folder.run("diff --json a.json a.json").stdout;
    patch_while(&folder, empty.as_bytes(), || folder.write("a.json", level(&[1]))).gives(0, "", "");
    assert_eq!(folder.text("a.json"), level(&[1]));
}

#[cfg(unix)]
#[test]
fn a_command_does_not_rewrite_a_file_out_of_turn() {
    let folder = project();
    let turn = fs::File::open(folder.path("")).unwrap();
    turn.lock().unwrap();
    let error = "error: a.json: cannot write the file: another program keeps its folder locked\n";
    folder.assert_untouched("a.json", || folder.run("fmt a.json").gives(1, "", error));
}

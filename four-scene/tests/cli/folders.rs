use std::path::MAIN_SEPARATOR_STR;

use crate::{EMPTY, Folder};

fn passed(files: &[&str]) -> String {
    let line = |file: &&str| format!("{}: ok, 0 nodes\n", file.replace('/', MAIN_SEPARATOR_STR));
    files.iter().map(line).collect()
}

#[test]
fn a_folder_stands_for_its_scene_files_in_order() {
    let folder = Folder::with(&[
        ("in/z.scene.json", EMPTY),
        ("in/m/b.SCENE.JSON", EMPTY),
        ("in/package.json", "{}"),
        ("in/z.scene.json.bak", ""),
        ("in/._z.scene.json", ""),
        ("in/.git/c.scene.json", ""),
    ]);
    folder.run("convert in/z.scene.json in/a.scene.bin").gives(0, "", "");
    let found = passed(&["in/a.scene.bin", "in/m/b.SCENE.JSON", "in/z.scene.json"]);
    folder.run("check in").gives(0, &found, "");
    folder.run("check in in/m in/z.scene.json").gives(0, &found, "");
}

#[test]
fn a_folder_without_scene_files_does_not_pass() {
    let error = "error: in: the folder has no *.scene.json or *.scene.bin files\n";
    Folder::with(&[("in/a.json", EMPTY)]).run("check in").gives(1, "", error);
}

#[cfg(unix)]
fn link(folder: &Folder, links: &[(&str, &str)]) {
    for (link, target) in links {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn links_within_the_folder_are_followed_but_not_in_circles() {
    let folder = Folder::with(&[("in/a.scene.json", EMPTY), ("in/.store/b.scene.json", EMPTY)]);
    link(&folder, &[("in/loop", "."), ("in/near", ".store"), ("in/.store/back", "../near")]);
    link(&folder, &[("in/twin.scene.json", "a.scene.json"), ("in/.#a.scene.json", "an editor")]);
    link(&folder, &[("alias", "in")]);
    folder.run("check in").gives(0, &passed(&["in/a.scene.json", "in/near/b.scene.json"]), "");
    let found = passed(&["alias/a.scene.json", "alias/near/b.scene.json"]);
    folder.run("check alias").gives(0, &found, "");
}

#[cfg(unix)]
#[test]
fn links_that_lead_outside_are_skipped_with_a_note() {
    let untidy = crate::support::scene("");
    let folder = Folder::with(&[("mod/a.scene.json", EMPTY), ("mod-2/b.scene.json", &untidy)]);
    link(&folder, &[("mod/lib", "../mod-2"), ("mod/c.scene.json", "lib/b.scene.json")]);
    link(&folder, &[("mod/up", ".."), ("mod/notes.txt", "../mod-2/b.scene.json")]);
    let note = |name| {
        format!("note: mod/{name}: skipped, as it links outside mod; name it to include it\n")
    };
    let notes = ["c.scene.json", "lib", "up"].map(note).concat();
    folder.assert_untouched("mod-2/b.scene.json", || {
        folder.run("fmt mod").gives(0, "", &notes);
        folder.run("upgrade mod").gives(0, "[1/1] mod/a.scene.json: up to date\n", &notes);
        folder.run("check mod").gives(0, &passed(&["mod/a.scene.json"]), &notes);
    });
    folder.run("fmt mod/lib").gives(0, "mod/lib/b.scene.json: formatted\n", "");
}

#[cfg(unix)]
#[test]
fn a_broken_link_to_a_scene_does_not_pass() {
    let folder = Folder::with(&[("in/a.scene.json", EMPTY)]);
    link(&folder, &[("in/b.scene.json", "gone"), ("in/other", "gone")]);
    let run = folder.run("check in");
    assert_eq!(run.code, Some(1));
    assert!(run.stderr.starts_with("error: in/b.scene.json: cannot read"), "{}", run.stderr);
    assert!(run.stderr.ends_with("error: 1 of 2 files failed\n"), "{}", run.stderr);
}

#[cfg(unix)]
#[test]
fn file_names_cannot_steer_the_terminal() {
    let folder = Folder::with(&[("in/\u{1b}a.scene.json", EMPTY), ("in/\u{1b}b.scene.json", "")]);
    folder.run("check in").gives(
        1,
        "in/\\u{1b}a.scene.json: ok, 0 nodes\n",
        "error: in/\\u{1b}b.scene.json:1:1: the file is empty\nerror: 1 of 2 files failed\n",
    );
}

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
#[test]
fn links_are_followed_but_not_in_circles() {
    let folder = Folder::with(&[("in/a.scene.json", EMPTY), ("far/b.scene.json", EMPTY)]);
    let links = [("in/loop", "."), ("in/near", "../far"), ("in/twin.scene.json", "a.scene.json")];
    for (link, target) in links {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    folder.run("check in").gives(0, &passed(&["in/a.scene.json", "in/near/b.scene.json"]), "");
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

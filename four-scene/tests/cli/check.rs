use crate::support::scene;
use crate::{EMPTY, Folder, LEVEL};

const NOTE: &str = "note: not checked, since this command has only four-scene's own types: \
    3 components (\"follow-camera\", \"health\", \"weather\"). \
    Your project's own tool has yours too; see --help\n";

#[test]
fn a_projects_components_get_one_note_for_all_files() {
    let folder = Folder::with(&[("a.json", LEVEL), ("b.json", LEVEL)]);
    folder.run("check a.json b.json").gives(0, "a.json: ok, 2 nodes\nb.json: ok, 2 nodes\n", NOTE);
}

#[test]
fn strict_does_not_pass_what_it_cannot_check() {
    let errors = r#"error: a.json:5:5: global "weather": this command has no type of this name
error: a.json:13:9: node "player" (7ZK2M9XQ4T1BC), component "health": this command has no type of this name
error: a.json:24:9: node "player/camera" (camera), component "follow-camera": this command has no type of this name
"#;
    let run = Folder::with(&[("a.json", LEVEL)]).run("check --strict a.json");
    run.gives(1, "", &format!("{errors}{NOTE}"));
}

#[test]
fn a_warning_fails_only_a_strict_check() {
    let folder = Folder::with(&[("a.json", &scene(r#"{"id":"n","nmae":"x"}"#))]);
    let problem = "a.json:1:55: node n, field \"nmae\": \
        unknown node key (did you mean \"name\"?); it is kept as it is\n";
    folder.run("check a.json").gives(
        0,
        "a.json: ok, 1 node, 1 warning\n",
        &format!("warning: {problem}"),
    );
    folder.run("check --strict a.json").gives(1, "", &format!("error: {problem}"));
}

#[test]
fn a_bad_file_does_not_stop_the_rest() {
    let bad = scene(r#"{"id":"n","name":7,"visible":0}"#);
    let folder = Folder::with(&[("bad.json", &bad), ("empty.json", ""), ("good.json", EMPTY)]);
    let errors = r#"error: bad.json:1:62: node n, field "name": expected a string, found 7
error: bad.json:1:74: node n, field "visible": expected true or false, found 0
error: empty.json:1:1: the file is empty
error: 2 of 3 files failed
"#;
    folder.run("check bad.json empty.json good.json").gives(1, "good.json: ok, 0 nodes\n", errors);
}

#[test]
fn a_missing_file_is_bad_input() {
    let folder = Folder::with(&[]);
    let reason = std::fs::File::open(folder.path("a.json")).unwrap_err();
    let error = format!("error: a.json: cannot read the file: {reason}\n");
    folder.run("check a.json").gives(1, "", &error);
}

#[test]
fn a_limit_names_its_flag() {
    let folder = Folder::with(&[("a.json", &scene("{},{}"))]);
    folder.run("check --max-nodes 1 a.json").gives(
        1,
        "",
        "error: a.json:1:48: the scene has more than 1 nodes, the limit set by --max-nodes\n",
    );
    folder.run("--max-file-size 10 tree a.json").gives(
        1,
        "",
        "error: a.json: the file has more than 10 bytes, the limit set by --max-file-size\n",
    );
}

#[test]
fn the_highest_nesting_limit_has_the_stack_for_it() {
    let deep = "[".repeat(65_000) + &"]".repeat(65_000);
    let node = format!(r#"{{"id":"n","components":{{"deep":{deep}}}}}"#);
    let folder = Folder::with(&[("a.json", &scene(&node))]);
    assert!(folder.run("tree a.json").stderr.ends_with("the limit set by --max-nesting\n"));
    folder.run("convert --max-nesting 65535 a.json a.bin").gives(0, "", "");
    folder.run("tree --max-nesting 65535 a.bin").gives(0, "(n): deep\n", "");
}

#[test]
fn the_engine_components_are_checked_and_so_is_their_spelling() {
    let node = r#"{"id":"n","components":{"four:colider":{}}}"#;
    Folder::with(&[("a.json", &scene(node))]).run("check a.json").gives(
        0,
        "a.json: ok, 1 node, 1 warning\n",
        "warning: a.json:1:69: node n, component \"four:colider\": \
         this command has no type of this name (did you mean \"four:collider\"?)\n",
    );
}

#[test]
fn a_component_without_a_type_is_checked_for_references_and_repeats() {
    let dangling = scene(r#"{"id":"n","components":{"aim":[{"$node":"gone"}]}}"#);
    let twice = scene(r#"{"id":"n","components":{"aim":1,"aim@2":2}}"#);
    let folder = Folder::with(&[("a.json", &dangling), ("b.json", &twice)]);
    assert!(folder.run("check a.json").stderr.contains("refers to node gone, which is not in"));
    assert!(folder.run("check b.json").stderr.contains("this component is given twice"));
}

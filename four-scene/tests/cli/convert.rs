use crate::support::scene;
use crate::{EMPTY, Folder, LEVEL};

#[test]
fn canonical_text_comes_back_byte_for_byte() {
    let folder = Folder::with(&[("a.scene.json", LEVEL)]);
    for flags in ["", "--compress"] {
        folder.run(&format!("convert {flags} a.scene.json a.scene.bin")).gives(0, "", "");
        assert!(folder.bytes("a.scene.bin").starts_with(b"\x89SCENE"));
        folder.run("convert a.scene.bin b.scene.json").gives(0, "", "");
        assert_eq!(folder.text("b.scene.json"), LEVEL);
        folder.run("convert a.scene.bin -").gives(0, LEVEL, "");
    }
}

#[test]
fn compression_shrinks_what_repeats() {
    let tiles = format!(r#"{{"components":{{"tiles":{:?}}}}}"#, [7; 5000]);
    let folder = Folder::with(&[("a.json", &scene(&tiles))]);
    folder.run("convert a.json plain.bin").gives(0, "", "");
    folder.run("convert --compress a.json small.bin").gives(0, "", "");
    assert!(folder.bytes("small.bin").len() < folder.bytes("plain.bin").len() / 10);
    folder.run("tree --max-expanded-size 1KiB small.bin").gives(
        1,
        "",
        "error: small.bin: the file expands to more than 1024 bytes, \
         the limit set by --max-expanded-size\n",
    );
}

#[test]
fn any_name_will_do_with_a_format() {
    let folder = Folder::with(&[("a.json", LEVEL)]);
    folder.run("convert --to binary a.json slot.sav").gives(0, "", "");
    let printed = folder.command("convert --to binary a.json -").output().unwrap();
    assert_eq!(printed.stdout, folder.bytes("slot.sav"));
    folder.run("convert slot.sav -").gives(0, LEVEL, "");
}

#[test]
fn text_keeps_comments_and_binary_warns_that_it_does_not() {
    let folder = Folder::with(&[("a.json", &format!("// a remark\n{EMPTY}"))]);
    let warning = "warning: a.json: the loaded file had comments, which are not saved\n";
    folder.run("convert a.json -").gives(0, &folder.text("a.json"), "");
    folder.run("convert a.json a.bin").gives(0, "", warning);
}

#[test]
fn a_dangling_reference_is_kept_and_reported_once() {
    let node = r#"{"id":"n","components":{"aim":{"$node":"gone"}}}"#;
    let folder = Folder::with(&[("a.json", &scene(node))]);
    let problem = "node n, component \"aim\": refers to node gone, which is not in the file\n";
    folder.run("convert a.json a.bin").gives(0, "", &format!("warning: a.json:1:75: {problem}"));
    assert!(folder.run("convert a.bin -").stdout.contains(r#""aim": {"$node": "gone"}"#));
}

#[test]
fn the_output_is_untouched_by_bad_input_or_by_no_change() {
    let folder = Folder::with(&[("a.json", LEVEL), ("bad.json", ""), ("out.json", LEVEL)]);
    folder.assert_untouched("out.json", || {
        folder.run("convert a.json out.json").gives(0, "", "");
        let error = "error: bad.json:1:1: the file is empty\n";
        folder.run("convert bad.json out.json").gives(1, "", error);
    });
}

#[test]
fn an_output_that_only_starts_alike_is_replaced() {
    let half = &LEVEL[..LEVEL.len() / 2];
    for former in [half, &format!("{LEVEL} "), &LEVEL.replace("player", "PLAYER")] {
        let folder = Folder::with(&[("a.json", LEVEL), ("out.json", former)]);
        folder.run("convert a.json out.json").gives(0, "", "");
        assert_eq!(folder.text("out.json"), LEVEL);
    }
}

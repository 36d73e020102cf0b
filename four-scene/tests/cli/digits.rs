use crate::Folder;
use crate::support::scene;

const FAR: &str = "[6378137.123, 0.0, 0.0]";

fn at(x: &str, more: &str) -> String {
    scene(&format!(r#"{{"id":"n",{more}"position":[{x},0,0]}}"#))
}

#[test]
fn every_command_that_writes_keeps_a_positions_digits() {
    let folder = Folder::with(&[
        ("a.json", &at("6378137.123", "")),
        ("base.json", &at("6378137.2", "")),
        ("ours.json", &at("6378137.2", r#""name":"ours","#)),
        ("level.json", &scene(r#"{"id":"i","instance":{"source":"a.json"}}"#)),
    ]);
    let listing = "changed   n\n  ~ position: [6378137.2,0.0,0.0] -> [6378137.123,0.0,0.0]\n";
    folder.run("diff base.json a.json").gives(1, listing, "");
    folder.write("edit.json", folder.run("diff --json base.json a.json").stdout);
    folder.run("convert a.json a.bin").gives(0, "", "");
    for (command, written) in [
        ("fmt a.json", "a.json"),
        ("convert a.bin back.json", "back.json"),
        ("convert --expand level.json flat.json", "flat.json"),
        ("merge base.json ours.json a.bin", "ours.json"),
        ("patch base.json edit.json", "base.json"),
    ] {
        let run = folder.run(command);
        assert_eq!(run.code, Some(0), "{command}: {}", run.stderr);
        assert!(folder.text(written).contains(FAR), "{command}");
    }
}

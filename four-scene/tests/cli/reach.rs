//! What a command may read on a file's behalf, and what it may replace.

use crate::support::scene;
use crate::{Folder, Run};

fn link(source: &str, rest: &str) -> String {
    scene(&format!(r#"{{"id":"i","instance":{{"source":"{source}"{rest}}}}}"#))
}

/// A model whose skin's matrix is in the file `uri`.
fn skinned(uri: &str) -> String {
    format!(
        r#"{{"asset":{{"version":"2.0"}},"nodes":[{{"name":"a"}}],
            "skins":[{{"joints":[0],"inverseBindMatrices":0}}],
            "accessors":[{{"bufferView":0,"componentType":5126,"type":"MAT4","count":1}}],
            "bufferViews":[{{"buffer":0,"byteLength":64}}],"buffers":[{{"uri":"{uri}","byteLength":64}}]}}"#
    )
}

/// A model whose geometry, which no import reads, is in `fox data.bin`.
const FOX: &str = r#"{"asset":{"version":"2.0"},"nodes":[{"name":"fox","mesh":0}],
    "meshes":[{"primitives":[]}],"buffers":[{"uri":"fox%20data.bin","byteLength":8}]}"#;

#[track_caller]
fn assert_fails_with(run: Run, reason: &str) {
    assert!(run.code != Some(0) && run.stderr.contains(reason), "{:?}: {}", run.code, run.stderr);
}

impl Folder {
    /// Runs the command in the folder `game`.
    fn run_in_game(&self, arguments: &str) -> Run {
        let mut command = self.command(arguments);
        command.current_dir(self.path("game"));
        command.into()
    }
}

#[test]
fn every_command_reads_prefabs_below_the_working_directory_and_no_higher() {
    let folder = Folder::with(&[
        ("secret.json", &scene(r#"{"name":"secret"}"#)),
        ("game/lamp.json", &scene(r#"{"name":"bulb"}"#)),
        ("game/levels/good.json", &link("../lamp.json", "")),
        ("game/levels/bad.json", &link("../../secret.json", "")),
        ("game/levels/lazy.json", &link("../../secret.json", r#","lazy":true"#)),
    ]);
    let cure = "it is outside the project's folders; set --asset-root to a folder that holds it";
    for command in ["check {}", "tree {}", "deps {}", "convert --expand {} -", "upgrade {}"] {
        let on = |file| command.replace("{}", file);
        assert_eq!(folder.run_in_game(&on("levels/good.json")).code, Some(0), "{command}");
        let run = folder.run_in_game(&on("levels/bad.json"));
        assert!(!run.stdout.contains("secret)") && !run.stdout.contains("\"secret\""));
        assert_fails_with(run, cure);
        assert_eq!(folder.run_in_game(&on("levels/bad.json --asset-root ..")).code, Some(0));
    }
    assert_fails_with(folder.run_in_game("check levels/lazy.json"), cure);

    let mut by_absolute_path = folder.command("check");
    by_absolute_path.current_dir(folder.path("game")).arg(folder.path("game/levels/good.json"));
    assert_eq!(Run::from(by_absolute_path).code, Some(0));
}

#[test]
fn a_model_reads_bytes_beside_itself_only() {
    let folder = Folder::with(&[
        ("private/note.txt", &"A".repeat(64)),
        ("models/data/own.bin", &"A".repeat(64)),
        ("models/good.gltf", &skinned("data/own.bin")),
        ("models/bad.gltf", &skinned("../private/note.txt")),
        ("level.json", &link("models/bad.gltf", "")),
    ]);
    assert_eq!(folder.run("convert models/good.gltf -").code, Some(0));
    let cure = "it is outside the folder of the file that names it; set --asset-root";
    for command in [
        "convert models/bad.gltf -",
        "convert --expand level.json -",
        "diff level.json models/bad.gltf",
    ] {
        let run = folder.run(command);
        assert_eq!(run.stdout, "");
        assert_fails_with(run, cure);
    }
    let mut from_a_pipe = folder.command("convert - -");
    folder.write("piped.gltf", skinned("private/note.txt"));
    from_a_pipe.stdin(std::fs::File::open(folder.path("piped.gltf")).unwrap());
    assert_fails_with(from_a_pipe.into(), "from memory or a pipe may read; set --asset-root");
    assert_eq!(folder.run("convert --asset-root . models/bad.gltf -").code, Some(0));
}

#[test]
fn convert_replaces_no_prefab_of_its_input() {
    let folder = Folder::with(&[
        ("lamp.json", &scene("{}")),
        ("street.json", &link("lamp.json", "")),
        ("town.json", &link("street.json", r#","lazy":true"#)),
    ]);
    for input in ["street.json", "--expand street.json", "town.json", "--expand town.json"] {
        folder.assert_untouched("lamp.json", || {
            assert_fails_with(
                folder.run(&format!("convert {input} lamp.json")),
                "error: lamp.json: the scene",
            );
        });
    }
    folder.run("convert street.json street.json").gives(0, "", "");
}

#[test]
fn convert_replaces_no_model_and_no_part_of_one() {
    let folder = Folder::with(&[("fox.gltf", FOX), ("level.json", &link("fox.gltf", ""))]);
    folder.write("fox data.bin", "geometry");
    folder.run("convert fox.gltf fox.json").gives(0, "", "");
    for input in ["fox.gltf", "fox.json", "level.json"] {
        for (output, reason) in
            [("fox.gltf", "this is a glTF document"), ("fox data.bin", "the scene needs this file")]
        {
            let mut command = folder.command(&format!("convert --to binary {input}"));
            command.arg(output);
            folder.assert_untouched(output, || assert_fails_with(command.into(), reason));
        }
    }
    folder.write("other.bin", "something else");
    folder.run("convert fox.gltf other.bin").gives(0, "", "");
}

#[test]
fn convert_warns_of_a_link_that_its_output_could_not_follow() {
    let folder =
        Folder::with(&[("game/lamp.json", &scene("{}")), ("game/a.json", &link("lamp.json", ""))]);
    folder.write("out/keep", "");
    let mut command = folder.command("convert ../game/a.json a.json");
    command.current_dir(folder.path("out"));
    let run = Run::from(command);
    assert!(
        run.code == Some(0) && run.stderr.contains("will not read the prefab"),
        "{}",
        run.stderr
    );
}

#[cfg(unix)]
#[test]
fn a_key_stays_rooted_if_the_asset_root_is_given_through_a_link() {
    let folder = Folder::with(&[("assets/models/m.gltf", FOX)]);
    std::os::unix::fs::symlink("assets", folder.path("alias")).unwrap();
    for (root, model) in [("alias", "assets"), ("assets", "alias"), ("alias", "alias")] {
        let run = folder.run(&format!("convert --asset-root {root} {model}/models/m.gltf -"));
        assert!(run.stdout.contains(r#"{"$asset": "/models/m.gltf#Mesh0"}"#), "{}", run.stdout);
    }
}

#[test]
fn convert_protects_what_standard_input_and_overrides_name() {
    let key = r#"{"gltf:mesh":{"value":{"mesh":{"$asset":"fox.gltf#Mesh0"}}}}"#;
    let folder = Folder::with(&[
        ("props/lamp.json", &scene(r#"{"id":"bulb"}"#)),
        ("fox.gltf", &FOX.replace("%20data", "")),
        ("fox.bin", "geometry"),
        (
            "a.json",
            &link("props/lamp.json", &format!(r#","overrides":{{"bulb":{{"components":{key}}}}}"#)),
        ),
    ]);
    let mut piped = folder.command("convert - props/lamp.json");
    piped.stdin(std::fs::File::open(folder.path("a.json")).unwrap());
    folder
        .assert_untouched("props/lamp.json", || assert_fails_with(piped.into(), "this very file"));
    folder.assert_untouched("fox.bin", || {
        assert_fails_with(folder.run("convert a.json fox.bin"), "needs this file")
    });
}

#[test]
fn no_command_replaces_a_damaged_model_and_schema_replaces_no_scene() {
    let folder = Folder::with(&[("a.json", &scene("{}")), ("cut.gltf", &FOX[..40])]);
    assert_fails_with(folder.run("convert --to text a.json cut.gltf"), "another tool's document");
    folder.assert_untouched("a.json", || {
        assert_fails_with(folder.run("schema a.json"), "this is a scene")
    });
    (0..2).for_each(|_| assert_eq!(folder.run("schema scene.schema.json").code, Some(0)));
}

#[test]
fn check_reports_a_broken_lazy_prefab_once() {
    let lazy = |id| format!(r#"{{"id":"{id}","instance":{{"source":"room.json","lazy":true}}}}"#);
    let links = scene(&Vec::from_iter((0..50).map(lazy)).join(","));
    let folder = Folder::with(&[("room.json", &scene(r#"{"name":7}"#)), ("a.json", &links)]);
    assert_eq!(folder.run("check a.json").stderr.lines().count(), 2);
}

//! `mv`.

use crate::Folder;
use crate::support::scene;

fn linking(sources: &[&str]) -> String {
    let node = |source| format!(r#"{{"name":"it","instance":{{"source":"{source}"}}}}"#);
    scene(&Vec::from_iter(sources.iter().map(node)).join(","))
}

/// The level holds the lamp, which holds the bulb.
fn project() -> Folder {
    Folder::with(&[
        ("levels/town.scene.json", &format!("// Ours.\n{}", linking(&["../lamp.scene.json"]))),
        ("lamp.scene.json", &linking(&["bulb.scene.json"])),
        ("bulb.scene.json", &scene(r#"{"id":"wire"}"#)),
    ])
}

#[track_caller]
fn assert_sound(folder: &Folder, flags: &str) {
    let run = folder.run(&format!("check {flags} ."));
    assert_eq!((run.code, &*run.stderr), (Some(0), ""));
}

#[test]
fn the_links_to_a_scene_and_in_it_are_mended_and_nothing_else_is_touched() {
    let folder = project();
    folder.run("convert levels/town.scene.json town.scene.bin");
    folder.assert_untouched("bulb.scene.json", || {
        let said = "levels/town.scene.json: mended\ntown.scene.bin: mended\n\
            lamp.scene.json: moved to props/old/light.scene.json\n";
        folder.run("mv lamp.scene.json props/old/light.scene.json").gives(0, said, "");
    });
    assert!(folder.text("levels/town.scene.json").starts_with("// Ours.\n"));
    assert!(folder.text("props/old/light.scene.json").contains(r#""../../bulb.scene.json""#));
    assert!(!folder.path("lamp.scene.json").exists());
    assert_sound(&folder, "");
}

#[test]
fn a_source_from_the_asset_root_stays_one() {
    let folder = Folder::with(&[
        ("assets/town.scene.json", &linking(&["/bulb.scene.json"])),
        ("assets/bulb.scene.json", &scene("")),
    ]);
    let unsure = folder.run("mv assets/bulb.scene.json assets/props/");
    assert!(
        unsure.code == Some(1) && unsure.stderr.contains("give --asset-root"),
        "{}",
        unsure.stderr
    );
    assert_eq!(
        folder.run("mv --asset-root assets assets/bulb.scene.json assets/props/").code,
        Some(0)
    );
    assert!(folder.text("assets/town.scene.json").contains(r#""/props/bulb.scene.json""#));
    assert_sound(&folder, "--asset-root assets");
}

#[test]
fn a_model_takes_its_buffer_along_and_keeps_its_images() {
    let model = r#"{"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],"nodes":[{"name":"trunk"}],
        "buffers":[{"uri":"tree.bin","byteLength":4}],"images":[{"uri":"bark%20a.png"}]}"#;
    let folder = Folder::with(&[
        ("tree.gltf", model),
        ("tree.bin", "1234"),
        ("bark a.png", ""),
        ("wood.scene.json", &linking(&["tree.gltf"])),
    ]);
    let said = "wood.scene.json: mended\ntree.bin: moved to models/tree.bin\ntree.gltf: moved to models/tree.gltf\n";
    folder.run("mv tree.gltf models/").gives(0, said, "");
    assert_eq!(folder.text("models/tree.gltf"), model.replace("bark%20a", "../bark%20a"));
    assert!(folder.run("tree wood.scene.json").stdout.contains("trunk"));
}

#[test]
fn a_mesh_key_is_mended_in_any_component() {
    let holder = scene(
        r#"{"components":{"collider":{"parts":[{"$asset":"tree.gltf#Mesh0"},{"$asset":"oak#1"}]}}}"#,
    );
    let folder = Folder::with(&[
        ("tree.gltf", r#"{"asset":{"version":"2.0"}}"#),
        ("wood.scene.json", &holder),
    ]);
    assert_eq!(folder.run("mv tree.gltf art/").code, Some(0));
    let text = folder.text("wood.scene.json");
    assert!(text.contains(r#""art/tree.gltf#Mesh0""#) && text.contains(r#""oak#1""#), "{text}");
}

#[test]
fn a_move_that_cannot_be_finished_changes_nothing() {
    let folder = project();
    folder.write("broken.scene.json", r#"{"source": "lamp.scene.json""#);
    for (arguments, reason) in [
        ("lamp.scene.json light.scene.json", "its links cannot be mended"),
        ("bulb.scene.json lamp.scene.json", "this file exists already"),
        ("bulb.scene.json bulb.scene.bin", "this name is for another format"),
        ("bulb.scene.json props", "to make it one, end it with /"),
        ("levels maps", "only a regular file can be moved"),
    ] {
        folder.assert_untouched("levels/town.scene.json", || {
            let run = folder.run(&format!("mv {arguments}"));
            assert!(run.code == Some(1) && run.stderr.contains(reason), "{}", run.stderr);
        });
        assert!(
            folder.path("lamp.scene.json").exists() && !folder.path("light.scene.json").exists()
        );
    }
}

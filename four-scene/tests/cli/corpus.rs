//! Every scene that was written elsewhere, through the command.

mod fscene;

use std::path::{Path, PathBuf};

use crate::support::{Folder, Run};

const ENDINGS: [&str; 5] = [".four.json", ".fscene", ".fsceneb", ".gltf", ".glb"];

/// Converted files lie elsewhere, and may read their prefabs only if this is the asset root.
fn top() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus")
}

fn files(path: PathBuf) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path];
    }
    path.read_dir().unwrap().flat_map(|entry| files(entry.unwrap().path())).collect()
}

#[test]
#[ignore = "reads ../shared/corpus, which is not part of the repository"]
fn every_valid_scene_converts_checks_and_survives_binary() {
    let files = files(top());
    let folder = Folder::with(&[]);
    let run = |command: &str, file: &Path, output: Option<&str>| {
        let mut command = folder.command(command);
        command.arg(file).args(output).arg("--asset-root").arg(top());
        Run::from(command)
    };
    for ending in ENDINGS {
        let has_ending = |file: &&PathBuf| file.to_string_lossy().ends_with(ending);
        let scenes: Vec<_> = files.iter().filter(has_ending).collect();
        assert!(!scenes.is_empty(), "the corpus has no {ending} files");
        for scene in scenes {
            let steps = [
                ("check", scene.as_path(), None),
                ("convert --expand", scene, Some("flat.scene.bin")),
                ("check", "flat.scene.bin".as_ref(), None),
                ("convert", scene, Some("a.scene.json")),
                ("convert", "a.scene.json".as_ref(), Some("a.scene.bin")),
                ("check a.scene.json", "a.scene.bin".as_ref(), None),
                ("convert", "a.scene.bin".as_ref(), Some("b.scene.json")),
            ];
            for (command, file, output) in steps {
                let Run { code, stderr, .. } = run(command, file, output);
                assert_eq!(code, Some(0), "{command}, for {}:\n{stderr}", scene.display());
            }
            let is_same = folder.text("a.scene.json") == folder.text("b.scene.json");
            assert!(is_same, "{} changes on its way through binary", scene.display());
        }
    }
}

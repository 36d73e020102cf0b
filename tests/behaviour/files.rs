//! Saving to a file: names, permissions, links, backups, and real failures.

use std::fs;
use std::path::Path;

use four_scene::{DiagnosticKind, Format, SaveOptions, Scene, SceneComponent};

use crate::support::*;

pub fn scene_of(nodes: usize) -> Scene {
    let mut scene = Scene::with_seed(1);
    (0..nodes).for_each(|_| _ = scene.spawn("node"));
    scene
}

pub fn nodes_in(path: impl AsRef<Path>) -> usize {
    Scene::load(path).unwrap().len()
}

pub fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn the_name_picks_the_format_to_write_and_the_content_the_one_to_read() {
    let folder = tempfile::tempdir().unwrap();
    let (scene, path) = (scene_of(1), |name| folder.path().join(name));
    scene.save(path("a.JSON")).unwrap();
    scene.save(path("a.bin")).unwrap();
    scene.save_with(path("b.json"), &SaveOptions::new().format(Format::Binary)).unwrap();
    assert_eq!(
        ["a.JSON", "a.bin", "b.json"].map(|name| fs::read(path(name)).unwrap()[0]),
        [b'{', 0x89, 0x89]
    );
    assert_eq!(nodes_in(path("b.json")), 1);
    for name in ["slot.sav", "json", "level.four.json"] {
        assert_eq!(scene.save(path(name)).unwrap_err().kind(), DiagnosticKind::InvalidArgument);
    }
    assert_eq!(names_in(folder.path()), ["a.JSON", "a.bin", "b.json"]);
}

#[test]
fn a_backup_holds_the_file_that_was_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let (path, options) = (folder.path().join("a.scene.bin"), SaveOptions::new().backup(true));
    scene_of(1).save_with(&path, &options).unwrap();
    assert_eq!(names_in(folder.path()), ["a.scene.bin"]);
    scene_of(2).save_with(&path, &options).unwrap();
    four_scene::save_bytes_with(&path, &scene_of(3).to_bytes().unwrap(), &options).unwrap();
    assert_eq!((nodes_in(&path), nodes_in(folder.path().join("a.scene.bin.bak"))), (3, 2));
}

#[test]
fn a_codec_that_fails_or_panics_late_leaves_the_old_file() {
    #[derive(SceneComponent)]
    #[scene(validate = blow)]
    struct Fuse {
        panics: bool,
    }
    fn blow(fuse: &Fuse) -> Result<(), &'static str> {
        assert!(!fuse.panics, "a codec panics");
        Err("blown")
    }
    let folder = tempfile::tempdir().unwrap();
    for path in ["a.scene.bin", "a.scene.json"].map(|name| folder.path().join(name)) {
        scene_of(1).save(&path).unwrap();
        let mut scene = scene_of(20_000);
        let last = scene.spawn("last");
        scene.insert(last, Fuse { panics: false }).unwrap();
        assert_eq!(problems(scene.save_with(&path, &SaveOptions::new().backup(true))), ["blown"]);
        scene.insert(last, Fuse { panics: true }).unwrap();
        assert!(
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| scene.save(&path))).is_err()
        );
        assert_eq!(nodes_in(path), 1);
    }
    assert_eq!(names_in(folder.path()), ["a.scene.bin", "a.scene.json"]);
}

#[test]
fn a_strict_save_with_a_warning_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.scene.json");
    scene_of(2).save(&path).unwrap();
    let scene = Scene::from_json(&file_with(r#""x": {"$node": "gone"}"#)).unwrap();
    assert_eq!(
        scene.save_with(&path, &SaveOptions::new().strict(true)).unwrap_err().kind(),
        DiagnosticKind::DanglingReference
    );
    assert_eq!(nodes_in(&path), 2);
    assert_eq!(scene.save(&path).unwrap().warnings()[0].file(), Some(&*path));
}

#[test]
fn what_cannot_be_replaced_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (locked, directory) =
        (folder.path().join("locked.json"), folder.path().join("folder.json"));
    fs::create_dir(&directory).unwrap();
    scene_of(1).save(&locked).unwrap();
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();
    assert_eq!(problems(scene_of(2).save(&locked)), ["cannot write the file: it is read-only"]);
    assert_eq!(
        problems(scene_of(2).save(&directory)),
        ["cannot write the file: it is not a regular file"]
    );
    let homeless = scene_of(2).save(folder.path().join("no/a.json")).unwrap_err();
    assert_eq!(homeless.kind(), DiagnosticKind::Io);
    assert_eq!(homeless.io_error().unwrap().kind(), std::io::ErrorKind::NotFound);
    assert_eq!(
        homeless.diagnostics()[0].message(),
        "cannot write the file: its folder does not exist"
    );
    assert_eq!(nodes_in(locked), 1);
}

#[test]
fn saves_of_one_file_at_once_all_succeed_and_leave_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let (path, options) = (&folder.path().join("a.scene.bin"), &SaveOptions::new().backup(true));
    std::thread::scope(|scope| {
        for nodes in 1..=4 {
            scope.spawn(move || {
                (0..5).for_each(|_| _ = scene_of(nodes).save_with(path, options).unwrap())
            });
        }
    });
    assert!((1..=4).contains(&nodes_in(path)));
    assert_eq!(names_in(folder.path()), ["a.scene.bin", "a.scene.bin.bak"]);
}

#[cfg(windows)]
#[test]
fn a_save_waits_for_a_program_that_holds_the_file() {
    use std::os::windows::fs::OpenOptionsExt;

    const SHARE_READ: u32 = 1;
    const SHARE_WRITE: u32 = 2;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.scene.bin");
    scene_of(1).save(&path).unwrap();
    for sharing in [SHARE_READ, SHARE_READ | SHARE_WRITE] {
        let scanner = fs::File::options().read(true).share_mode(sharing).open(&path).unwrap();
        assert_eq!(scene_of(2).save(&path).unwrap_err().kind(), DiagnosticKind::Io);
        std::thread::scope(|scope| {
            let save = scope.spawn(|| scene_of(3).save(&path));
            std::thread::sleep(std::time::Duration::from_millis(100));
            drop(scanner);
            save.join().unwrap().unwrap();
        });
        assert_eq!((nodes_in(&path), names_in(folder.path())), (3, vec!["a.scene.bin".into()]));
    }
}

#[cfg(unix)]
mod unix {
    use std::io::{BufRead, BufReader};
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::{Command, Stdio};
    use std::time::Duration;

    use super::*;

    #[test]
    fn permissions_are_kept_and_links_are_followed() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::create_dir(path("real")).unwrap();
        symlink("real/a.json", path("inner.json")).unwrap();
        symlink("inner.json", path("outer.json")).unwrap();
        scene_of(1).save(path("outer.json")).unwrap();
        fs::set_permissions(path("real/a.json"), fs::Permissions::from_mode(0o640)).unwrap();

        scene_of(2).save_with(path("outer.json"), &SaveOptions::new().backup(true)).unwrap();
        assert!(path("outer.json").is_symlink() && path("inner.json").is_symlink());
        for (name, nodes) in [("real/a.json", 2), ("real/a.json.bak", 1)] {
            assert_eq!(
                (
                    nodes_in(path(name)),
                    fs::metadata(path(name)).unwrap().permissions().mode() & 0o777
                ),
                (nodes, 0o640)
            );
        }
        symlink("loop.json", path("loop.json")).unwrap();
        assert_eq!(
            problems(scene_of(1).save(path("loop.json"))),
            ["cannot write the file: its symbolic links form a cycle"]
        );
    }

    #[test]
    fn a_lock_of_the_programs_own_does_not_stop_its_save() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.scene.bin");
        scene_of(1).save(&path).unwrap();
        let held = [folder.path(), &path].map(|path| fs::File::open(path).unwrap());
        held.iter().for_each(|file| file.lock().unwrap());
        scene_of(2).save(&path).unwrap();
        assert_eq!(nodes_in(path), 2);
    }

    /// Set when this program runs one of its own tests again, as the process that comes to grief.
    const VICTIM_FOLDER: &str = "FOUR_SCENE_TEST_VICTIM_FOLDER";

    /// Runs `test` in a new process, after the shell commands in `setup`.
    fn victim(shell: &[&str], setup: &str, test: &str, folder: &Path) -> Command {
        let mut command = Command::new(shell[0]);
        command.args(&shell[1..]).args(["-c", &format!("{setup} && exec \"$0\" \"$@\"")]);
        command.arg(std::env::current_exe().unwrap());
        command.args([
            "--exact",
            &format!("files::unix::{test}"),
            "--nocapture",
            "--include-ignored",
        ]);
        command.env(VICTIM_FOLDER, folder);
        command
    }

    /// Saves more than there is room for, in every way, over small files.
    fn overflow(folder: &Path, expected: std::io::ErrorKind) {
        let large = scene_of(50_000);
        for path in ["a.scene.bin", "a.scene.json"].map(|name| folder.join(name)) {
            scene_of(3).save(&path).unwrap();
            for error in [
                large.save(&path).unwrap_err(),
                four_scene::save_bytes(&path, &[0; 1 << 20]).unwrap_err(),
            ] {
                assert_eq!(error.io_error().unwrap().kind(), expected);
            }
            assert_eq!(nodes_in(path), 3);
        }
        assert_eq!(names_in(folder), ["a.scene.bin", "a.scene.json"]);
        println!("the old files are whole");
    }

    fn assert_survives(mut victim: Command) {
        let output = victim.output().unwrap();
        assert!(
            String::from_utf8_lossy(&output.stdout).contains("the old files are whole"),
            "{output:?}"
        );
    }

    #[test]
    fn a_quota_that_runs_out_leaves_the_old_file() {
        if let Some(folder) = std::env::var_os(VICTIM_FOLDER) {
            return overflow(folder.as_ref(), std::io::ErrorKind::FileTooLarge);
        }
        let folder = tempfile::tempdir().unwrap();
        let setup = "trap '' XFSZ && ulimit -f 256";
        assert_survives(victim(
            &["sh"],
            setup,
            "a_quota_that_runs_out_leaves_the_old_file",
            folder.path(),
        ));
    }

    #[cfg(target_os = "linux")]
    #[test]
    #[ignore = "mounts a small file system in a namespace of its own, which not every machine allows"]
    fn a_full_disk_leaves_the_old_file() {
        if let Some(folder) = std::env::var_os(VICTIM_FOLDER) {
            return overflow(folder.as_ref(), std::io::ErrorKind::StorageFull);
        }
        let folder = tempfile::tempdir().unwrap();
        let setup = format!("mount -t tmpfs -o size=256k small \"${VICTIM_FOLDER}\"");
        let shell = ["unshare", "--map-root-user", "--mount", "sh"];
        assert_survives(victim(&shell, &setup, "a_full_disk_leaves_the_old_file", folder.path()));
    }

    #[test]
    fn a_kill_at_any_moment_leaves_a_whole_file() {
        const SIZES: [usize; 2] = [4_000, 5_000];
        if let Some(folder) = std::env::var_os(VICTIM_FOLDER) {
            let (path, scenes) = (Path::new(&folder).join("a.scene.json"), SIZES.map(scene_of));
            println!("saving");
            // Bounded, in case the parent is gone before it can kill.
            for scene in scenes.iter().cycle().take(10_000) {
                scene.save_with(&path, &SaveOptions::new().backup(true)).unwrap();
            }
            return;
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.scene.json");
        for _ in 0..2 {
            scene_of(SIZES[0]).save_with(&path, &SaveOptions::new().backup(true)).unwrap();
        }
        for attempt in 0..30 {
            let mut command =
                victim(&["sh"], "true", "a_kill_at_any_moment_leaves_a_whole_file", folder.path());
            let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
            BufReader::new(child.stdout.take().unwrap())
                .lines()
                .find(|line| line.as_ref().unwrap().ends_with("saving"))
                .unwrap()
                .unwrap();
            std::thread::sleep(Duration::from_micros(1_700 * attempt));
            child.kill().unwrap();
            child.wait().unwrap();
            assert!(
                SIZES.contains(&nodes_in(&path))
                    && SIZES.contains(&nodes_in(folder.path().join("a.scene.json.bak")))
            );
        }
        assert!(names_in(folder.path()).len() > 2, "no kill came in the middle of a write");
    }
}

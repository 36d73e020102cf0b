//! A save keeps who may do what with a file, and what is attached to it.

use std::fs;
use std::path::{Path, PathBuf};

use four_scene::SaveOptions;
use tempfile::TempDir;

use crate::files::{nodes_in, scene_of};

/// A folder, and the scene of one node in it.
fn saved() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.scene.json");
    scene_of(1).save(&path).unwrap();
    (folder, path)
}

/// Saves over the file, and asserts that `look` finds the same in the new one and in the backup.
#[track_caller]
fn assert_kept<T: PartialEq + std::fmt::Debug>(path: &Path, look: impl Fn(&Path) -> T) {
    let (before, backup) = (look(path), path.with_added_extension("bak"));
    scene_of(2).save_with(path, &SaveOptions::new().backup(true)).unwrap();
    assert_eq!([nodes_in(path), nodes_in(&backup)], [2, 1]);
    assert_eq!([&look(path), &look(&backup)], [&before; 2]);
}

#[cfg(any(target_os = "macos", windows))]
fn run(program: &str, before: &[&str], path: &Path, after: &[&str]) -> String {
    let output = std::process::Command::new(program).args(before).arg(path).args(after).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8_lossy(&output.stdout).replace(path.to_str().unwrap(), "")
}

#[cfg(unix)]
#[test]
fn extended_attributes_are_kept() {
    // The system's temporary folder may be in memory, where older kernels have no attributes.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let path = folder.path().join("a.scene.json");
    scene_of(1).save(&path).unwrap();
    xattr::set(&path, "user.tags", b"red\0blue").unwrap();
    xattr::set(&path, "user.empty", b"").unwrap();
    assert_kept(&path, |path| ["user.tags", "user.empty"].map(|it| xattr::get(path, it).unwrap()));
}

#[cfg(unix)]
#[test]
fn a_new_file_gets_the_mode_of_any_new_file() {
    let (folder, path) = saved();
    let plain = fs::File::create(folder.path().join("plain")).unwrap();
    assert_eq!(fs::metadata(path).unwrap().permissions(), plain.metadata().unwrap().permissions());
}

#[cfg(target_os = "macos")]
#[test]
fn an_acl_is_kept() {
    let (_folder, path) = saved();
    run("chmod", &["+a", "nobody deny read"], &path, &[]);
    assert_kept(&path, |path| {
        Vec::from_iter(run("ls", &["-le"], path, &[]).lines().skip(1).map(str::to_owned))
    });
}

#[cfg(windows)]
#[test]
fn an_acl_is_kept() {
    let (_folder, path) = saved();
    // The group of guests, whose name depends on the language.
    run("icacls", &[], &path, &["/deny", "*S-1-5-32-546:(RD)"]);
    assert_kept(&path, |path| {
        Vec::from_iter(run("icacls", &[], path, &[]).split_whitespace().map(str::to_owned))
    });
}

#[cfg(windows)]
#[test]
fn a_hidden_file_stays_hidden() {
    use std::os::windows::fs::MetadataExt;

    let (_folder, path) = saved();
    run("attrib", &["+H"], &path, &[]);
    assert_kept(&path, |path| fs::metadata(path).unwrap().file_attributes());
}

#[cfg(target_os = "linux")]
mod linux {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

    use rustix::thread::{Gid, Uid, set_thread_gid, set_thread_groups, set_thread_uid};

    use super::*;
    use crate::files::names_in;
    use crate::support::problems;

    const ACL: &str = "system.posix_acl_access";
    const PLAYER: u32 = 1201;
    const OTHER: u32 = 1202;
    const TEAM: u32 = 1203;

    /// As Linux stores `user::rw-, user:OTHER:rw-, group::r--, mask::rw-, other::---`.
    fn acl() -> Vec<u8> {
        let entries: [(u16, u16, u32); 5] =
            [(1, 6, !0), (2, 6, OTHER), (4, 4, !0), (16, 6, !0), (32, 0, !0)];
        let entries = entries.map(|(tag, rights, id)| {
            [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
        });
        [2u32.to_le_bytes().to_vec(), entries.concat()].concat()
    }

    /// The owner, the group, the mode and the ACL.
    fn access(path: &Path) -> (u32, u32, u32, Option<Vec<u8>>) {
        let found = fs::metadata(path).unwrap();
        (found.uid(), found.gid(), found.mode() & 0o7777, xattr::get(path, ACL).unwrap())
    }

    fn set_mode(path: &Path, mode: u32) {
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    }

    /// A file of this owner, group and mode in a folder that is open to all. Only root can make one.
    fn saved_by(owner: u32, group: u32, mode: u32) -> Option<(TempDir, PathBuf)> {
        let (folder, path) = saved();
        chown(&path, Some(owner), Some(group)).ok()?;
        set_mode(folder.path(), 0o777);
        set_mode(&path, mode);
        Some((folder, path))
    }

    /// Saves on a thread that has given up root to be `PLAYER`, a member of `TEAM`.
    fn save_as_player(path: &Path) -> four_scene::Result<four_scene::SaveReport> {
        let save = || {
            set_thread_groups(&[Gid::from_raw(TEAM)]).unwrap();
            set_thread_gid(Gid::from_raw(PLAYER)).unwrap();
            set_thread_uid(Uid::from_raw(PLAYER)).unwrap();
            scene_of(2).save(path)
        };
        std::thread::scope(|scope| scope.spawn(save).join().unwrap())
    }

    #[test]
    fn an_acl_is_kept() {
        let (_folder, path) = saved();
        xattr::set(&path, ACL, &acl()).unwrap();
        assert_kept(&path, access);
    }

    #[test]
    fn a_file_without_an_acl_does_not_get_its_folders() {
        let (folder, path) = saved();
        set_mode(&path, 0o660);
        xattr::set(folder.path(), "system.posix_acl_default", &acl()).unwrap();
        assert_kept(&path, access);
    }

    #[test]
    fn a_file_that_only_others_may_write_is_refused() {
        let (folder, path, result) = match saved_by(OTHER, OTHER, 0o644) {
            Some((folder, path)) => {
                let result = save_as_player(&path);
                (folder, path, result)
            }
            None => {
                let (folder, path) = saved();
                set_mode(&path, 0o464);
                let result = scene_of(2).save(&path);
                (folder, path, result)
            }
        };
        assert_eq!(problems(result), ["cannot write the file: Permission denied (os error 13)"]);
        assert_eq!((nodes_in(path), names_in(folder.path())), (1, vec!["a.scene.json".into()]));
    }

    mod as_root {
        use super::*;

        #[test]
        #[ignore = "needs root, to make other users' files"]
        fn the_owner_is_kept() {
            let (_folder, path) = saved_by(OTHER, TEAM, 0o2640).unwrap();
            assert_kept(&path, access);
        }

        #[test]
        #[ignore = "needs root, to make other users' files"]
        fn a_teams_file_stays_the_teams_and_lends_no_rights() {
            let (_folder, path) = saved_by(OTHER, TEAM, 0o4660).unwrap();
            save_as_player(&path).unwrap();
            assert_eq!((nodes_in(&path), access(&path)), (2, (PLAYER, TEAM, 0o660, None)));
        }

        #[test]
        #[ignore = "needs root, to make other users' files"]
        fn a_groups_rights_never_pass_to_another_group() {
            let (folder, path) = saved_by(PLAYER, OTHER, 0o640).unwrap();
            assert_eq!(
                problems(save_as_player(&path)),
                ["cannot write the file: this user is not in its group, 1202, \
              so saving would change who has access to it"]
            );
            assert_eq!(
                (nodes_in(&path), names_in(folder.path())),
                (1, vec!["a.scene.json".into()])
            );

            // Here the group has no rights of its own.
            set_mode(&path, 0o644);
            save_as_player(&path).unwrap();
            assert_eq!(access(&path), (PLAYER, PLAYER, 0o644, None));
        }
    }
}

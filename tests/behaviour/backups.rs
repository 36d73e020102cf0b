//! A damaged file never takes the place of a good backup.

use std::fs;

use four_scene::{SaveOptions, save_bytes_with};

use crate::files::{names_in, nodes_in, scene_of};

fn text(nodes: usize) -> Vec<u8> {
    scene_of(nodes).to_json().unwrap().into_bytes()
}

fn binary(nodes: usize) -> Vec<u8> {
    scene_of(nodes).to_bytes().unwrap()
}

/// Saves `new` over `former`, beside `backup`. Says whether `former` has become the backup.
#[track_caller]
fn rotates(backup: &[u8], former: &[u8], new: &[u8]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("slot.bak"), backup).unwrap();
    fs::write(path("slot"), former).unwrap();
    save_bytes_with(path("slot"), new, &SaveOptions::new().backup(true)).unwrap();
    let read = |name| fs::read(path(name)).ok();
    let after = ["slot", "slot.bak", "slot.damaged"].map(read);
    let has_rotated = after[2].is_none();
    let expected = match has_rotated {
        true => [Some(new), Some(former), None],
        false => [Some(new), Some(backup), Some(former)],
    };
    assert_eq!(after.each_ref().map(Option::as_deref), expected);
    has_rotated
}

#[test]
fn a_damaged_save_is_set_aside_and_the_next_one_is_backed_up_again() {
    let folder = tempfile::tempdir().unwrap();
    let (path, options) = (|name| folder.path().join(name), SaveOptions::new().backup(true));
    (0..2).for_each(|_| _ = scene_of(1).save_with(path("a.bin"), &options).unwrap());
    fs::write(path("a.bin"), &binary(2)[..30]).unwrap();
    scene_of(3).save_with(path("a.bin"), &options).unwrap();
    assert_eq!(names_in(folder.path()), ["a.bin", "a.bin.bak", "a.bin.damaged"]);
    assert_eq!(nodes_in(path("a.bin.bak")), 1);
    scene_of(4).save_with(path("a.bin"), &options).unwrap();
    assert_eq!(nodes_in(path("a.bin.bak")), 3);
}

#[test]
fn a_binary_file_with_any_byte_changed_or_cut_off() {
    let (backup, whole, new) = (binary(2), binary(1), binary(3));
    assert!(rotates(&backup, &whole, &new));
    for place in 0..whole.len() {
        let mut changed = whole.clone();
        changed[place] ^= 2;
        assert!(!rotates(&backup, &changed, &new), "changed at {place}");
        assert!(!rotates(&backup, &whole[..place], &new), "cut at {place}");
    }
}

#[test]
fn text_that_does_not_load() {
    let (backup, whole, new) = (text(1), String::from_utf8(text(2)).unwrap(), text(3));
    let conflict = "<<<<<<< ours\n=======\n>>>>>>> theirs\n";
    for damaged in [
        "",
        " \n",
        "{}",
        &whole[..10],
        &whole[..whole.len() - 2],
        &"\0".repeat(whole.len()),
        &format!("{conflict}{whole}"),
        &whole.replace("[\n", &format!("[\n{conflict}")),
        &whole.replace("four-scene", "four-scent"),
        &whole.replace("\"node\"", "7"),
        "version https://git-lfs.github.com/spec/v1\n",
    ] {
        assert!(!rotates(&backup, damaged.as_bytes(), &new), "{damaged}");
    }
    assert!(!rotates(&backup, &[whole.as_bytes(), b"\xFF"].concat(), &new));
}

#[test]
fn text_that_loads_is_backed_up_however_it_is_written() {
    let whole = String::from_utf8(text(2)).unwrap();
    let with_key =
        |value: String| whole.replace("\"nodes\"", &format!("\"x\": {value}, \"nodes\""));
    for former in [
        format!("// mine\r\n{whole}").into_bytes(),
        format!("\u{feff}{whole}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        // This one loads under a higher limit.
        with_key("[".repeat(200) + &"]".repeat(200)).into_bytes(),
    ] {
        assert!(rotates(&text(1), &former, &text(3)));
    }
}

#[test]
fn files_of_other_kinds() {
    assert!(rotates(b"one", b"two", b"three"));
    assert!(rotates(b"[1]", b"[2]", b"[3]"));
    assert!(!rotates(b"one", b"", b"three"));
    assert!(!rotates(b"one", b"\0\0\0", b"three"));
    assert!(!rotates(b"[1]", b"[2", b"[3]"));
}

#[test]
fn a_program_that_goes_over_to_another_kind_keeps_getting_backups() {
    assert!(rotates(&binary(1), b"encrypted 2", b"encrypted 3"));
    assert!(rotates(&text(1), b"[2]", b"[3]"));
    assert!(!rotates(&binary(1), &binary(2)[..30], b"encrypted 3"));
}

#[test]
fn damage_that_is_saved_twice_spares_the_backup_and_a_damaged_backup_is_replaced() {
    let cut = &binary(2)[..30];
    assert!(!rotates(&binary(1), cut, cut));
    assert!(rotates(b"", cut, &binary(3)));
    assert!(rotates(cut, &binary(1), &binary(3)));
}

#[test]
fn a_read_only_backup_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let (path, options) = (|name| folder.path().join(name), SaveOptions::new().backup(true));
    (1..=2).for_each(|nodes| _ = scene_of(nodes).save_with(path("a.bin"), &options).unwrap());
    let mut permissions = fs::metadata(path("a.bin.bak")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path("a.bin.bak"), permissions).unwrap();
    let error = scene_of(3).save_with(path("a.bin"), &options).unwrap_err();
    assert_eq!(error.diagnostics()[0].message(), "cannot keep a backup: it is read-only");
    assert_eq!([nodes_in(path("a.bin")), nodes_in(path("a.bin.bak"))], [2, 1]);
    assert_eq!(names_in(folder.path()), ["a.bin", "a.bin.bak"]);
}

#[cfg(unix)]
#[test]
fn a_link_in_the_place_of_the_backup_is_not_written_through() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("other"), "kept").unwrap();
    std::os::unix::fs::symlink("other", path("a.bin.bak")).unwrap();
    scene_of(1).save(path("a.bin")).unwrap();
    scene_of(2).save_with(path("a.bin"), &SaveOptions::new().backup(true)).unwrap();
    assert_eq!((nodes_in(path("a.bin.bak")), fs::read(path("other")).unwrap()), (1, "kept".into()));
}

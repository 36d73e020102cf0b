//! Which watches to ask the system for, to see what happens in some folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use notify::RecursiveMode::{self, NonRecursive, Recursive};

/// On macOS, notify allows a process 21 watches by default, which all of its watchers share.
const MOST_ON_MACOS: usize = 4;

pub(super) fn watches<'f>(
    folders: impl Iterator<Item = &'f Path>,
) -> BTreeMap<PathBuf, RecursiveMode> {
    match cfg!(target_os = "macos") {
        true => covering(&Vec::from_iter(folders), MOST_ON_MACOS),
        false => with_ancestors(folders),
    }
}

/// A watch does not show that a folder above its own is renamed, except on macOS.
fn with_ancestors<'f>(folders: impl Iterator<Item = &'f Path>) -> BTreeMap<PathBuf, RecursiveMode> {
    folders.flat_map(Path::ancestors).map(|folder| (folder.to_owned(), NonRecursive)).collect()
}

/// No more than `most` watches: folders beyond some depth share a recursive one on their ancestor.
fn covering(folders: &[&Path], most: usize) -> BTreeMap<PathBuf, RecursiveMode> {
    let cut_at = |depth| {
        let mut watches = BTreeMap::new();
        for &folder in folders {
            let ancestor = PathBuf::from_iter(folder.components().take(depth));
            match ancestor == folder {
                true => _ = watches.entry(ancestor).or_insert(NonRecursive),
                false => _ = watches.insert(ancestor, Recursive),
            }
        }
        watches
    };
    let deepest = folders.iter().map(|folder| folder.components().count()).max().unwrap_or(0);
    (2..=deepest).rev().map(cut_at).find(|it| it.len() <= most).unwrap_or_else(|| cut_at(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn too_many_folders_share_watches_as_deep_as_can_be() {
        let folders =
            ["/game", "/game/art", "/game/art/a/x", "/game/art/b", "/lib/c"].map(Path::new);
        let assert_covered = |most, expected: &[(&str, RecursiveMode)]| {
            let expected = expected.iter().map(|&(folder, mode)| (folder.into(), mode));
            assert_eq!(covering(&folders, most), BTreeMap::from_iter(expected));
        };
        assert_covered(5, &folders.map(|folder| (folder.to_str().unwrap(), NonRecursive)));
        assert_covered(
            4,
            &[("/game", NonRecursive), ("/game/art", Recursive), ("/lib/c", NonRecursive)],
        );
        assert_covered(2, &[("/game", Recursive), ("/lib", Recursive)]);
        assert_covered(1, &[("/", Recursive)]);
    }
}

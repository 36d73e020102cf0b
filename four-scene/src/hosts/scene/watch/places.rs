//! Where a change to a file can show.
//!
//! A watch on the file itself would follow its inode, which saving by rename replaces. So it is
//! folders that are watched, for the names in them that lead to the file.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::ops::Bound::{Included, Unbounded};
use std::path::{Component, Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// For each folder, by its real path, the names in it that matter.
#[derive(Default)]
pub(super) struct Places(BTreeMap<PathBuf, BTreeSet<OsString>>);

impl Places {
    /// Adds each symbolic link on the way to `file`, and the file, or else the first part of its path
    /// that is missing.
    pub fn add(&mut self, file: &Path) {
        let (mut folder, mut links) = (PathBuf::new(), 0);
        let mut rest = std::path::absolute(file).unwrap_or_default();
        loop {
            let mut parts = rest.components();
            let Some(part) = parts.next() else { return };
            let mut after = parts.as_path().to_owned();
            match part {
                Component::CurDir => {}
                Component::ParentDir => _ = folder.pop(),
                Component::Prefix(_) | Component::RootDir => folder.push(part),
                Component::Normal(name) => {
                    let path = folder.join(name);
                    let target = path.read_link().ok().filter(|_| links < MOST_LINKS);
                    let leads_on =
                        !after.as_os_str().is_empty() && path.is_dir() && !path.is_symlink();
                    if leads_on {
                        folder = path;
                    } else {
                        self.0.entry(folder.clone()).or_default().insert(name.to_owned());
                        let Some(target) = target else { return };
                        (after, links) = (target.join(after), links + 1);
                    }
                }
            }
            rest = after;
        }
    }

    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    /// Whether one of them is directly in `folder`.
    pub fn are_in(&self, folder: &Path) -> bool {
        self.0.contains_key(folder)
    }

    /// Whether one of them is in `folder`, at any depth.
    pub fn lie_within(&self, folder: &Path) -> bool {
        let mut from_there = self.0.range::<Path, _>((Included(folder), Unbounded));
        from_there.next().is_some_and(|(next, _)| next.starts_with(folder))
    }

    pub fn include(&self, others: &Self) -> bool {
        let is_known =
            |(folder, names)| self.0.get(folder).is_some_and(|known| known.is_superset(names));
        others.0.iter().all(is_known)
    }

    /// Whether an event at `path` may have changed one of the files.
    pub fn has(&self, path: &Path) -> bool {
        // Some file systems report a name in the case that it was created in.
        let is_listed = |folder, name| {
            self.0
                .get(folder)
                .is_some_and(|names| names.iter().any(|it| it.eq_ignore_ascii_case(name)))
        };
        self.0.contains_key(path)
            || path
                .parent()
                .zip(path.file_name())
                .is_some_and(|(folder, name)| is_listed(folder, name))
    }
}

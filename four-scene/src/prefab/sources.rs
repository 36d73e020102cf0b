//! The paths in links: resolving them, and keeping them true when a file moves.

use std::path::{Component, Path, PathBuf};

use smol_str::SmolStr;

use super::Link;
use crate::error::{DiagnosticKind, Error, Result};
use crate::host::{Host, INSTANCE, SourceRoots};
use crate::json::Json;
use crate::resolver::Files;

/// What `source` means when the file `named_by` says it. Both results and `named_by` are relative
/// to the top scene's folder, or start with `/`.
pub(crate) fn resolve(named_by: &str, source: &str) -> SmolStr {
    let separators = ['/', '\\'];
    let folder = match source.starts_with(separators) {
        true => "",
        false => named_by.rfind('/').map_or("", |slash| &named_by[..=slash]),
    };
    let is_rooted = source.starts_with(separators) || folder.starts_with('/');
    let mut parts = Vec::new();
    for part in folder.split('/').chain(source.split(separators)) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            // There is nothing above the asset root.
            ".." if is_rooted => {}
            _ => parts.push(part),
        }
    }
    format!("{}{}", if is_rooted { "/" } else { "" }, parts.join("/")).into()
}

impl SourceRoots {
    pub(super) fn of(files: &Files<'_>) -> Self {
        let real = |folder: &Path| Path::new(".").join(folder).canonicalize().ok();
        Self { folder: real(files.folder), asset_root: files.asset_root.and_then(real) }
    }

    /// The same for all spellings of a source, such as `lamp`, `../props/lamp` and `/props/lamp`.
    pub(super) fn identity(&self, source: &str) -> PathBuf {
        let source = resolve("", source);
        let root = if source.starts_with('/') { &self.asset_root } else { &self.folder };
        let Some(mut path) = root.clone() else { return source.as_str().into() };
        for part in source.split('/') {
            if part == ".." { _ = path.pop() } else { path.push(part) }
        }
        path
    }

    /// Gives `link` the source of `model` if both lead to one file, and says whether they do.
    pub(super) fn respell(&self, link: &mut Link, model: &Link) -> bool {
        let is_alike = link.source == model.source
            || self.identity(&link.source) == self.identity(&model.source);
        if is_alike {
            link.source.clone_from(&model.source);
        }
        is_alike
    }
}

/// Rewrites a link's source, and those of the links that its overrides give to members.
pub(super) fn rewrite(link: &mut Json, new_source: &dyn Fn(&str) -> SmolStr) {
    for (key, value) in members_mut(link) {
        match (key.as_str(), value) {
            ("source", Json::String(source)) => *source = new_source(source),
            ("overrides", entries) => {
                let keys =
                    members_mut(entries).iter_mut().flat_map(|(_, entry)| members_mut(entry));
                keys.filter(|(key, _)| key == INSTANCE)
                    .for_each(|(_, inner)| rewrite(inner, new_source));
            }
            _ => {}
        }
    }
}

fn members_mut(json: &mut Json) -> &mut [(SmolStr, Json)] {
    if let Json::Object(members) = json { members } else { &mut [] }
}

/// Each source that a host's links name, as it is written, and whether that link is lazy.
pub(crate) fn sources_of(host: &Host) -> Vec<(&str, bool)> {
    sources_in(host.links().map(|(_, link)| link).collect())
}

/// As [`sources_of`], for these links and those in their overrides.
pub(super) fn sources_in(mut links: Vec<&Json>) -> Vec<(&str, bool)> {
    let mut sources = Vec::new();
    links.reverse();
    while let Some(link) = links.pop() {
        let is_lazy = Link::is_lazy_in(link);
        sources.extend(link.get("source").and_then(Json::as_str).map(|source| (source, is_lazy)));
        let entries = link.get("overrides").and_then(Json::as_object).unwrap_or_default();
        links.extend(entries.iter().filter_map(|(_, entry)| entry.get(INSTANCE)));
    }
    sources
}

/// Rewrites a host's links and mesh keys so that they hold from `folder`.
pub(crate) fn rebase(host: &mut Host, folder: Option<&Path>) -> Result<()> {
    let has_paths = host.links().next().is_some() || !host.slots_with_mesh_keys().is_empty();
    if let Some(relocation) = Move::of(host, folder.filter(|_| has_paths))? {
        host.move_mesh_keys(&|source| relocation.apply(source));
        rewrite_all(host, &|source| relocation.apply(source));
    }
    Ok(())
}

/// Does [`rewrite`] to each of a host's links.
pub(super) fn rewrite_all(host: &mut Host, new_source: &dyn Fn(&str) -> SmolStr) {
    for slot in host.links().map(|(slot, _)| slot).collect::<Vec<_>>() {
        let keys = host.tree.node_mut(slot).extra_mut().unknown_keys.iter_mut();
        keys.filter(|(key, _)| key == INSTANCE).for_each(|(_, link)| rewrite(link, new_source));
    }
}

/// Rewrites relative sources from one folder to another.
pub(super) struct Move {
    from: Vec<String>,
    to: Vec<String>,
}

impl Move {
    /// From a host's folder to `folder`. `None` if they are the same, or one is unknown.
    pub fn of(host: &Host, folder: Option<&Path>) -> Result<Option<Self>> {
        let Some((from, to)) = host.prefabs.folder.as_deref().zip(folder) else { return Ok(None) };
        Self::between(from, to).map_err(|reason| {
            let message = format!("no relative path leads from here to the prefabs: {reason}");
            Error::new(DiagnosticKind::InvalidArgument, message)
        })
    }

    fn between(from: &Path, to: &Path) -> Result<Option<Self>, String> {
        let parts = |folder: &Path| -> Result<Vec<String>, String> {
            let folder = Path::new(".").join(folder);
            let real = folder
                .canonicalize()
                .or_else(|_| std::path::absolute(&folder))
                .map_err(|error| error.to_string())?;
            let name = |part: Component<'_>| part.as_os_str().to_str().map(str::to_owned);
            real.components()
                .map(name)
                .collect::<Option<_>>()
                .ok_or_else(|| format!("{real:?} is not valid Unicode"))
        };
        match (parts(from)?, parts(to)?) {
            (from, to) if from == to => Ok(None),
            (from, to) if from.first() != to.first() => Err("they are on another drive".to_owned()),
            (from, to) => Ok(Some(Self { from, to })),
        }
    }

    pub fn apply(&self, source: &str) -> SmolStr {
        let relative = resolve("", source);
        if relative.starts_with('/') {
            return source.into();
        }
        let mut target: Vec<&str> = self.from.iter().map(String::as_str).collect();
        for part in relative.split('/') {
            if part == ".." {
                target.truncate((target.len() - 1).max(1))
            } else {
                target.push(part)
            }
        }
        let shared = self.to.iter().zip(&target).take_while(|(a, b)| a == b).count();
        let up = std::iter::repeat_n("..", self.to.len() - shared);
        up.chain(target[shared..].iter().copied()).collect::<Vec<_>>().join("/").into()
    }
}

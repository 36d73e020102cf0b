//! The paths in a host's links and mesh keys: listing them, and rewriting them when a file moves.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

use smol_str::SmolStr;

use super::Link;
use crate::component::split_key;
use crate::error::Result;
use crate::host::{Host, INSTANCE, MESH, move_mesh_keys};
use crate::json::Json;
use crate::sources::{Home, Relocation, resolve};

impl Link {
    /// Takes the source of `model` if both lead to one file, and says whether they do.
    pub(super) fn respell_as(&mut self, model: &Self, home: &Home) -> bool {
        let is_alike = self.source == model.source
            || home.identity(&self.source) == home.identity(&model.source);
        if is_alike {
            self.source.clone_from(&model.source);
        }
        is_alike
    }
}

/// Rewrites a link's source, and the sources and mesh keys in its overrides.
pub(super) fn rewrite(link: &mut Json, new_source: &dyn Fn(&str) -> SmolStr) {
    if let Some(Json::String(source)) = link.get_mut("source") {
        *source = new_source(source);
    }
    for (_, entry) in link.get_mut("overrides").map(members_mut).unwrap_or_default() {
        if let Some(inner) = entry.get_mut(INSTANCE) {
            rewrite(inner, new_source);
        }
        let changes = entry.get_mut("components").map(members_mut).unwrap_or_default();
        for (_, change) in changes.iter_mut().filter(|(key, _)| split_key(key).0 == MESH) {
            move_mesh_keys(change, new_source);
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
pub(crate) fn sources_in(mut links: Vec<&Json>) -> Vec<(&str, bool)> {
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

/// Each prefab and model that a host names, as it is written.
pub(crate) fn paths_in(host: &Host) -> BTreeSet<SmolStr> {
    let paths = RefCell::new(host.models());
    let note = |path: &str| {
        paths.borrow_mut().insert(path.into());
        path.into()
    };
    host.links().for_each(|(_, link)| rewrite(&mut link.clone(), &note));
    paths.into_inner()
}

/// How a host's paths change if it moves to `folder`. `None` if they do not.
pub(super) fn relocation(host: &Host, folder: Option<&Path>) -> Result<Option<Relocation>> {
    let has_paths = || {
        host.links().next().is_some()
            || host.has_live_meshes()
            || !host.slots_with_mesh_keys().is_empty()
    };
    // Sources that start at the asset root hold from anywhere, even from another drive.
    let are_all_rooted = || paths_in(host).iter().all(|path| resolve("", path).starts_with('/'));
    Relocation::of(&host.prefabs.home, folder.filter(|_| has_paths()))
        .or_else(|error| if are_all_rooted() { Ok(None) } else { Err(error) })
}

/// Rewrites a host's links and mesh keys so that they hold from `folder`.
pub(crate) fn rebase(host: &mut Host, folder: Option<&Path>) -> Result<()> {
    if let Some(relocation) = relocation(host, folder)? {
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

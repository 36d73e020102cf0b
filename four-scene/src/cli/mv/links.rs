//! Mending the paths in one scene.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use smol_str::{SmolStr, format_smolstr};

use super::refusal;
use crate::base::error::{Result, quote};
use crate::base::id::Slot;
use crate::base::sources::{Home, Relocation, real, resolve, source_between};
use crate::cli::console::Console;
use crate::cli::convert::unreadable_links;
use crate::cli::input::{Input, Kind};
use crate::cli::output::encode_like;
use crate::format::LoadOptions;
use crate::graph::{Graph, Storage};
use crate::model::{move_path_keys, split_path_key};

pub(super) struct Move<'m> {
    /// Both are real paths.
    old: PathBuf,
    new: PathBuf,
    options: &'m LoadOptions,
}

impl<'m> Move<'m> {
    pub fn new(old: &Path, new: &Path, options: &'m LoadOptions) -> Self {
        Self { old: real(old), new: real(new), options }
    }

    /// The content that `input` needs once it is at `path`, if that is another.
    pub fn mended(
        &self,
        input: &Input,
        path: &Path,
        console: &mut Console,
    ) -> Result<Option<Vec<u8>>> {
        let is_moved = path != input.name;
        let mut document = match input.document_with(self.options) {
            Ok(document) => document,
            Err(error) if is_moved || self.is_named_in(&input.bytes) => {
                console.error(&error);
                return Err(refusal(
                    &input.name,
                    "it does not load, so its links cannot be mended",
                ));
            }
            Err(_) => {
                console
                    .warn(format_args!("{}: skipped, as it does not load", input.name.display()));
                return Ok(None);
            }
        };
        let (home, folder) = (document.graph.ledger.home.clone(), path.parent().unwrap_or(path));
        let relocation = input.named(Relocation::of(&home, Some(folder)))?;
        let mut changes = BTreeMap::new();
        for source in document.graph.paths() {
            let new = match self
                .source_of_new(&source, &home, folder)
                .map_err(|it| refusal(&input.name, &it))?
            {
                Some(new) => Some(new),
                None => relocation.as_ref().map(|it| it.apply(&source)),
            };
            changes.extend(new.filter(|new| *new != source).map(|new| (source, new)));
        }
        // In another component, only a key that leads to the very file is known to be a path.
        let mut copies = BTreeMap::new();
        for source in paths_in_any_key(&document.graph).into_iter().filter(|_| !is_moved) {
            let new = self.source_of_new(&source, &home, folder).ok().flatten();
            copies.extend(new.map(|new| (source, new)));
        }
        changes.extend(copies.clone());
        if let Kind::Imported { description } = input.kind()? {
            let has_payload_file =
                relocation.is_some() && contains(&input.bytes, b"\"payloadSource\"");
            let reason =
                format!("a path in it has to change, but {description} document cannot be written");
            return if changes.is_empty() && !has_payload_file {
                Ok(None)
            } else {
                Err(refusal(&input.name, &reason))
            };
        } else if changes.is_empty() {
            return Ok(None);
        }
        let new_source = |source: &str| changes.get(source).cloned().unwrap_or(source.into());
        document.graph.rewrite_sources(&new_source);
        document.graph.move_path_keys(&new_source);
        move_any_key(&mut document.graph, &|it| copies.get(it).cloned().unwrap_or(it.into()));
        document.graph.ledger.home.folder = Some(folder.into());
        console.warnings(&unreadable_links(&document.graph, path));
        Ok(Some(encode_like(input, &document, self.options)?.0))
    }

    /// What a source becomes in a file in `folder`, if it leads to the file that moves.
    fn source_of_new(
        &self,
        source: &str,
        home: &Home,
        folder: &Path,
    ) -> Result<Option<SmolStr>, String> {
        let root = home.asset_root.as_deref().map(real);
        let is_rooted = resolve("", source).starts_with('/');
        if is_rooted && root.is_none() && self.old.ends_with(&resolve("", source)[1..]) {
            return Err(format!(
                "it links to {}, which may be this file; give --asset-root",
                quote(source)
            ));
        } else if home.file(source).as_ref() != Some(&self.old) {
            return Ok(None);
        }
        let new = match root.filter(|root| is_rooted && self.new.starts_with(root)) {
            Some(root) => source_between(&root, &self.new).map(|way| format_smolstr!("/{way}")),
            None => source_between(&real(folder), &self.new),
        };
        new.map(Some).map_err(|reason| format!("no path leads from it to the new place: {reason}"))
    }

    fn is_named_in(&self, content: &[u8]) -> bool {
        self.old.file_name().is_some_and(|name| contains(content, name.as_encoded_bytes()))
    }
}

fn paths_in_any_key(graph: &Graph) -> BTreeSet<SmolStr> {
    let mut keys = BTreeSet::new();
    for node in graph.tree.subtree(Slot::SCENE).map(|slot| graph.tree.node(slot)) {
        let values = node.payloads().map(|(_, it)| &it.json).chain(node.written_link());
        values.for_each(|json| json.collect_asset_keys(&mut keys));
    }
    keys.iter().filter_map(|key| Some(split_path_key(key)?.0.into())).collect()
}

fn move_any_key(graph: &mut Graph, new_source: &dyn Fn(&str) -> SmolStr) {
    for slot in Vec::from_iter(graph.tree.slots_with_details().chain([Slot::SCENE])) {
        graph.tree.node_mut(slot).json_mut().for_each(|json| move_path_keys(json, new_source));
    }
}

fn contains(content: &[u8], part: &[u8]) -> bool {
    content.windows(part.len()).any(|window| window == part)
}

//! `deps`: the prefabs and assets that a scene needs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::input::Input;
use super::prefabs::{File, Network};
use crate::base::error::{DiagnosticKind, Result};
use crate::format::LoadOptions;

#[derive(Args)]
#[command(after_help = "\
Each line is `prefab PATH`, `missing PATH`, `asset KEY` or `embedded KEY`.

Examples:
  four-scene deps level.scene.json
  four-scene deps --asset-root assets saves/slot-1.sav")]
pub(super) struct Deps {
    /// A file in any format that loads, or - for standard input
    file: PathBuf,
}

impl Deps {
    pub fn run(&self, options: &LoadOptions, console: &mut Console) -> Result<()> {
        let Network { files } = Network::of(&Input::read(&self.file, options.limits)?, options)?;
        for file in &files[1..] {
            let kind = match file.error.as_ref().map(|error| error.kind()) {
                Some(DiagnosticKind::MissingPrefab) => "missing",
                _ => "prefab",
            };
            console.line(format_args!("{kind} {}", file.path.display()));
        }
        for (key, is_embedded) in assets(&files) {
            console.line(format_args!("{} {key}", if is_embedded { "embedded" } else { "asset" }));
        }
        files.iter().filter_map(|file| file.error.as_ref()).for_each(|error| console.error(error));
        let eager_cycles = cycles(&files, |file| &file.eager_prefabs);
        for chain in &eager_cycles {
            console.fail(format_args!("the prefabs form a cycle: {chain}"));
        }
        if eager_cycles.is_empty() {
            for chain in cycles(&files, |file| &file.prefabs) {
                console.note(format_args!("these hold each other lazily: {chain}"));
            }
        }
        Ok(())
    }
}

/// Each key that is referred to, and whether it is embedded for every file that refers to it.
fn assets(files: &[File]) -> BTreeMap<&str, bool> {
    let mut assets = BTreeMap::new();
    for (place, file) in files.iter().enumerate() {
        if file.referenced_keys.is_empty() {
            continue;
        }
        let embedded = embedded_within(files, place);
        for key in &file.referenced_keys {
            *assets.entry(key.as_str()).or_insert(true) &= embedded.contains(key.as_str());
        }
    }
    assets
}

/// A file sees its own embedded assets and those of its prefabs, but not those of its users.
fn embedded_within(files: &[File], top: usize) -> BTreeSet<&str> {
    let (mut seen, mut pending, mut keys) = (BTreeSet::from([top]), vec![top], BTreeSet::new());
    while let Some(place) = pending.pop() {
        keys.extend(files[place].embedded_keys.iter().map(|key| key.as_str()));
        pending.extend(files[place].prefabs.iter().filter(|&&prefab| seen.insert(prefab)));
    }
    keys
}

/// Chains such as `a -> b -> a`. No file is the start of two.
fn cycles(files: &[File], prefabs: fn(&File) -> &BTreeSet<usize>) -> Vec<String> {
    let (mut seen, mut found) = (BTreeSet::new(), BTreeMap::new());
    for start in 0..files.len() {
        if !seen.insert(start) {
            continue;
        }
        let mut chain = vec![(start, prefabs(&files[start]).iter())];
        while let Some((_, rest)) = chain.last_mut() {
            let Some(&next) = rest.next() else {
                chain.pop();
                continue;
            };
            if seen.insert(next) {
                chain.push((next, prefabs(&files[next]).iter()));
            } else if let Some(first) = chain.iter().position(|&(place, _)| place == next) {
                found.entry(next).or_insert_with(|| {
                    let places = chain[first..].iter().map(|&(place, _)| place).chain([next]);
                    let names = places.map(|place| files[place].path.to_string_lossy());
                    names.collect::<Vec<_>>().join(" -> ")
                });
            }
        }
    }
    found.into_values().collect()
}

//! Embedded assets: what codecs see of them, and their public methods.

use std::collections::BTreeSet;
use std::sync::Arc;

use smol_str::SmolStr;

use super::Host;
use crate::asset::{ASSETS, AssetCatalog, Embedded, Provenance, Trace, VALUE};
use crate::error::{Place, Result};
use crate::id::Slot;

use crate::value::{SceneValue, encode_json, in_section};
use crate::wire::{Context, Encoder};

impl Host {
    /// What codecs see: the application's context, and the embedded assets.
    pub fn context_with_assets(&self) -> Context {
        self.sections.rigs.assets().scoped(&self.context, self.limits)
    }

    pub fn edit_embedded(&mut self, key: &str, edit: impl FnOnce(&mut Embedded)) {
        let assets = self.sections.rigs.assets_mut();
        assets.displaced.remove(key);
        assets.superseded.extend(assets.own.contains_key(key).then(|| key.into()));
        edit(Arc::make_mut(assets.own.entry(key.into()).or_default()));
    }

    pub fn remove_embedded(&mut self, key: &str) -> bool {
        let assets = self.sections.rigs.assets_mut();
        let was_there = assets.own.remove(key).is_some();
        assets.superseded.extend(was_there.then(|| key.into()));
        was_there
    }

    pub fn embed_value<T: SceneValue>(&mut self, key: &str, value: &T) -> Result<()> {
        let json = encode_json(value, &self.tree.labels, &self.context, self.limits.nesting)
            .map_err(|problem| in_section(problem, &[ASSETS, key, VALUE].map(Place::Key)))?;
        self.edit_embedded(key, |asset| {
            match asset.members.iter_mut().find(|(name, _)| name == VALUE) {
                Some((_, former)) => *former = json,
                None => asset.members.insert(0, (VALUE.into(), json)),
            }
        });
        Ok(())
    }

    /// The inherited assets that `top` and its descendants name, from the instances above it. A copy
    /// of those nodes is no member, so it has to have them in the scene's own file.
    pub(super) fn assets_from_above(&self, top: Slot) -> Vec<(SmolStr, Arc<Embedded>)> {
        let assets = self.sections.rigs.assets();
        let above = self.tree.ancestry(top).skip(1).map(|slot| self.tree.node(slot).id);
        let instances: Vec<_> = above.filter(|&id| assets.is_heir(id)).collect();
        let (mut keys, mut seen, mut found) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        for slot in self.tree.subtree(top).take_while(|_| !instances.is_empty()) {
            // A component that cannot be encoded fails the copy itself.
            let names = self.component_names(slot).into_iter();
            let payloads = names.filter_map(|name| self.payload(slot, name).ok()?);
            payloads.for_each(|payload| payload.json.collect_asset_keys(&mut keys));
        }
        while let Some(key) = keys.pop_first() {
            let asset = instances.iter().find_map(|&instance| assets.inherited_by(instance, &key));
            if let Some(asset) = asset.filter(|_| seen.insert(key.clone())) {
                asset.members.iter().for_each(|(_, json)| json.collect_asset_keys(&mut keys));
                found.push((key, asset.clone()));
            }
        }
        found
    }

    /// The embedded assets of prefabs and other scenes that the `included` slots hold handles to,
    /// and could not load again since they do not inherit them. A file has to embed these itself.
    /// `in_state` has the handles of a snapshot's state.
    pub fn borrowed_assets(
        &self,
        context: &Context,
        included: impl Fn(Slot) -> bool,
        in_state: &Trace,
    ) -> Vec<(SmolStr, Arc<Embedded>)> {
        if !context.get().is_some_and(AssetCatalog::has_loaded_embedded) {
            return Vec::new();
        }
        let (assets, trace, mut found) =
            (self.sections.rigs.assets(), Trace::default(), in_state.take());
        found.retain(|handle| assets.get(&handle.key) != Some(&handle.asset));
        let mut encoder = Encoder::new(context.clone().with(trace.clone()), self.limits.nesting);
        for column in self.columns.all.iter().filter(|it| it.info.layout().has_assets()) {
            for (row, &slot) in column.holders().iter().enumerate().filter(|&(_, &it)| included(it))
            {
                encoder.clear();
                // A component that cannot be encoded fails the save itself.
                _ = column.encode(row, &mut encoder);
                found.extend(trace.take().into_iter().filter(|handle| {
                    let owner = self.owner(self.tree.node(slot).id);
                    let inherited = owner.and_then(|(it, _)| assets.inherited_by(it, &handle.key));
                    inherited != Some(&handle.asset)
                }));
            }
        }
        let is_wanted =
            |key: &SmolStr| assets.ever_inherited.contains(key) || !assets.superseded.contains(key);
        found.retain(|handle| is_wanted(&handle.key));
        let mut borrowed = Provenance::assets(found);
        borrowed.retain(|(key, _)| is_wanted(key));
        borrowed
    }
}

/// Implements the methods for a struct with the field `host`.
macro_rules! asset_api {
    ($ty:ident) => {
        /// # Embedded assets
        ///
        /// A file can carry assets in its `assets` section. Each has a key, and a value, bytes or
        /// both. A catalog's [loader](crate::AssetCatalog::set_loader) turns them into handles.
        impl $ty {
            /// Embeds bytes under a key, in place of any that are there.
            pub fn embed_bytes(&mut self, key: &str, bytes: impl Into<std::sync::Arc<[u8]>>) {
                self.host.edit_embedded(key, |asset| asset.bytes = Some(bytes.into()));
            }

            /// Embeds a value under a key, in place of any that is there. It may refer to other
            /// assets.
            ///
            /// # Errors
            ///
            /// If `value` cannot be saved.
            pub fn embed_value<T: $crate::SceneValue>(
                &mut self,
                key: &str,
                value: &T,
            ) -> $crate::Result<()> {
                self.host.embed_value(key, value)
            }

            /// The bytes that this file, or else one of its prefabs, embeds under a key.
            pub fn embedded_bytes(&self, key: &str) -> Option<&[u8]> {
                self.host.sections.rigs.assets().get(key)?.bytes.as_deref()
            }

            /// The value that this file, or else one of its prefabs, embeds under a key.
            ///
            /// # Errors
            ///
            /// If it does not fit `T`.
            pub fn embedded_value<T: $crate::SceneValue>(
                &self,
                key: &str,
            ) -> $crate::Result<Option<T>> {
                self.host.sections.rigs.assets().get(key).map_or(Ok(None), |asset| {
                    asset.decode(key, &self.host.context_with_assets(), &self.host.limits)
                })
            }

            /// The keys of the assets that this file itself embeds, sorted.
            pub fn embedded_keys(&self) -> impl Iterator<Item = &str> {
                self.host.sections.rigs.assets().own.keys().map(|key| key.as_str())
            }

            /// Removes an asset that this file embeds, and says whether there was one.
            pub fn remove_embedded(&mut self, key: &str) -> bool {
                self.host.remove_embedded(key)
            }
        }
    };
}

pub(crate) use asset_api;

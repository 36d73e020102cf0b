//! Embedded assets: editing them, and finding those that nodes need.

use std::collections::BTreeSet;
use std::sync::Arc;

use smol_str::SmolStr;

use super::{Graph, Storage};
use crate::base::error::{Place, Result};
use crate::base::id::Slot;
use crate::codec::value::{SceneValue, encode_json, in_section};
use crate::codec::wire::{Context, Encoder, Trace};
use crate::model::asset::{ASSETS, AssetCatalog, Embedded, Provenance, VALUE};

impl Graph {
    pub fn edit_embedded(&mut self, key: &str, edit: impl FnOnce(&mut Embedded)) {
        let assets = self.ledger.sections.rigs.assets_mut();
        assets.displaced.remove(key);
        assets.superseded.extend(assets.own.contains_key(key).then(|| key.into()));
        edit(Arc::make_mut(assets.own.entry(key.into()).or_default()));
    }

    pub fn remove_embedded(&mut self, key: &str) -> bool {
        let assets = self.ledger.sections.rigs.assets_mut();
        let was_there = assets.own.remove(key).is_some();
        assets.superseded.extend(was_there.then(|| key.into()));
        was_there
    }

    pub fn embed_value<T: SceneValue>(&mut self, key: &str, value: &T) -> Result<()> {
        let json = encode_json(
            value,
            &self.ledger.labels,
            &self.ledger.context,
            self.ledger.limits.nesting,
        )
        .map_err(|problem| in_section(problem, &[ASSETS, key, VALUE].map(Place::Key)))?;
        self.edit_embedded(key, |asset| {
            match asset.members.iter_mut().find(|(name, _)| name == VALUE) {
                Some((_, former)) => *former = json,
                None => asset.members.insert(0, (VALUE.into(), json)),
            }
        });
        Ok(())
    }
}

impl<H: Storage> Graph<H> {
    /// The embedded assets of prefabs and other scenes that the `included` slots hold handles to,
    /// and could not load again since they do not inherit them. A file has to embed these itself.
    /// `in_state` has the handles of a snapshot's state.
    pub fn borrowed_assets(
        &self,
        context: &Context,
        included: impl Iterator<Item = Slot>,
        in_state: &Trace,
    ) -> Vec<(SmolStr, Arc<Embedded>)> {
        if !context.get().is_some_and(AssetCatalog::has_loaded_embedded) {
            return Vec::new();
        }
        let (assets, trace, mut found) =
            (self.ledger.sections.rigs.assets(), Trace::default(), in_state.take::<Provenance>());
        found.retain(|handle| assets.get(&handle.key) != Some(&handle.asset));
        let mut encoder =
            Encoder::new(context.clone().with(trace.clone()), self.ledger.limits.nesting);
        for slot in included {
            for live in self.tree.components(slot).filter(|it| it.info.layout().has_assets()) {
                encoder.clear();
                // A component that cannot be encoded fails the save itself.
                _ = live.encode(&mut encoder);
                found.extend(trace.take::<Provenance>().into_iter().filter(|handle| {
                    let owner = self.owner(slot);
                    let inherited =
                        owner.and_then(|it| assets.inherited_by(it.instance, &handle.key));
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

    /// The inherited assets that `top` and its descendants name, from the instances above it. A copy
    /// of those nodes is no member, so it has to have them in the scene's own file.
    pub fn assets_from_above(&self, top: Slot) -> Vec<(SmolStr, Arc<Embedded>)> {
        let assets = self.ledger.sections.rigs.assets();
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
}

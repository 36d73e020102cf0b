//! The assets that a file carries: its own, and those that came with its prefabs.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use smol_str::SmolStr;

use crate::base::error::{Place, Result};
use crate::base::id::{IdMap, NodeId};
use crate::base::limits::Limits;
use crate::codec::json::{Json, Members};
use crate::codec::value::{SceneValue, decode_section};
use crate::codec::wire::Context;

pub(crate) const ASSETS: &str = "assets";
pub(crate) const VALUE: &str = "value";
pub(crate) const BYTES: &str = "bytes";

/// One entry of the `assets` section.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Embedded {
    /// `value`, and the keys that this build does not know.
    pub members: Members,
    pub bytes: Option<Arc<[u8]>>,
}

impl Embedded {
    pub fn decode<T: SceneValue>(
        &self,
        key: &str,
        context: &Context,
        limits: &Limits,
    ) -> Result<Option<T>> {
        let place = [ASSETS, key, VALUE].map(Place::Key);
        let value = self.members.iter().find(|(name, _)| name == VALUE);
        value.map(|(_, json)| decode_section(json, &place, context, limits)).transpose()
    }
}

type Assets = BTreeMap<SmolStr, Arc<Embedded>>;

#[derive(Clone, Debug, Default)]
pub(crate) struct EmbeddedAssets {
    pub own: Assets,
    /// Each prefab's, by instance. Instances of one prefab share the entries.
    inherited: IdMap<Assets>,
    /// For each inherited key, the instances that have it.
    heirs: BTreeMap<SmolStr, BTreeSet<NodeId>>,
    /// The keys under which another file's asset was to become the scene's, which had another.
    pub displaced: BTreeSet<SmolStr>,
    /// Every key that has been inherited, since a handle can outlive its instance.
    pub ever_inherited: BTreeSet<SmolStr>,
    /// The own keys that have been edited or removed. An older handle must not bring its asset back.
    pub superseded: BTreeSet<SmolStr>,
}

impl EmbeddedAssets {
    pub fn is_empty(&self) -> bool {
        self.own.is_empty() && self.inherited.is_empty()
    }

    pub fn is_heir(&self, instance: NodeId) -> bool {
        self.inherited.contains_key(&instance)
    }

    /// The instances that have inherited any.
    pub fn instances(&self) -> BTreeSet<NodeId> {
        self.inherited.keys().copied().collect()
    }

    pub fn inherited_by(&self, instance: NodeId, key: &str) -> Option<&Arc<Embedded>> {
        self.inherited.get(&instance)?.get(key)
    }

    pub fn get(&self, key: &str) -> Option<&Arc<Embedded>> {
        self.own.get(key).or_else(|| self.inherited[self.heirs.get(key)?.first()?].get(key))
    }

    /// The own assets and the inherited ones.
    pub fn all(&self) -> Assets {
        let keys = self.own.keys().chain(self.heirs.keys());
        keys.filter_map(|key| Some((key.clone(), self.get(key)?.clone()))).collect()
    }

    pub fn only_own(&self) -> Self {
        Self { own: self.own.clone(), ..Self::default() }
    }

    pub fn inherit(&mut self, prefab: &Self, instance: NodeId) {
        self.add_inherited(instance, prefab.all());
    }

    fn add_inherited(&mut self, instance: NodeId, assets: Assets) {
        for (key, asset) in assets {
            self.heirs.entry(key.clone()).or_default().insert(instance);
            self.ever_inherited.insert(key.clone());
            self.inherited.entry(instance).or_default().insert(key, asset);
        }
    }

    /// Returns what the instance had inherited.
    pub fn disinherit(&mut self, instance: NodeId) -> Assets {
        let assets = self.inherited.remove(&instance).unwrap_or_default();
        for key in assets.keys() {
            if self.heirs.get_mut(key).is_some_and(|all| all.remove(&instance) && all.is_empty()) {
                self.heirs.remove(key);
            }
        }
        assets
    }

    pub fn adopt(&mut self, instance: NodeId) {
        let assets = self.disinherit(instance);
        self.make_own(assets);
    }

    pub fn make_own(&mut self, assets: impl IntoIterator<Item = (SmolStr, Arc<Embedded>)>) {
        for (key, asset) in assets {
            if *self.own.entry(key.clone()).or_insert_with(|| asset.clone()) != asset {
                self.displaced.insert(key);
            }
        }
    }

    /// What `instance` has inherited.
    pub fn all_inherited_by(&self, instance: NodeId) -> Assets {
        self.inherited.get(&instance).cloned().unwrap_or_default()
    }

    /// Whether it has an asset of its own, or has ever had one of any kind.
    pub fn has_history(&self) -> bool {
        !(self.own.is_empty() && self.ever_inherited.is_empty() && self.superseded.is_empty())
    }

    /// Takes in the own assets of `other`, and what it remembers of former ones.
    pub fn absorb(&mut self, other: &Self) {
        self.make_own(other.own.clone());
        self.displaced.extend(other.displaced.iter().cloned());
        self.ever_inherited.extend(other.ever_inherited.iter().cloned());
        self.superseded.extend(other.superseded.iter().cloned());
    }

    /// A key under which both have an asset of their own, and not the same one.
    pub fn clash_with<'o>(&self, other: &'o Self) -> Option<&'o str> {
        let differs =
            |(key, theirs): &(&SmolStr, _)| self.own.get(*key).is_some_and(|ours| ours != *theirs);
        other.own.iter().find(differs).map(|(key, _)| key.as_str())
    }

    /// `context`, with these assets in reach of the catalog's loaders.
    pub fn scoped(self: &Arc<Self>, context: &Context, limits: Limits) -> Context {
        if self.is_empty() {
            return context.clone();
        }
        context.clone().with(InScope::new(self, limits))
    }

    /// As [`Self::scoped`], where any other key means an own asset of `below`.
    pub fn scoped_over(
        self: &Arc<Self>,
        below: &Arc<Self>,
        context: &Context,
        limits: Limits,
    ) -> Context {
        context.clone().with(InScope { below: Some(below.clone()), ..InScope::new(self, limits) })
    }

    /// The `assets` section, with each entry's bytes as `spell` gives them.
    pub fn to_json(&self, spell: impl Fn(&[u8]) -> Json) -> Option<(SmolStr, Json)> {
        let entry = |(key, asset): (&SmolStr, &Arc<Embedded>)| {
            let bytes = asset.bytes.as_deref().map(|bytes| (BYTES.into(), spell(bytes)));
            (key.clone(), Json::Object(asset.members.iter().cloned().chain(bytes).collect()))
        };
        (!self.own.is_empty())
            .then(|| (ASSETS.into(), Json::Object(self.own.iter().map(entry).collect())))
    }
}

/// How the embedded assets travel in a [`Context`], for one load or copy.
pub(super) struct InScope {
    assets: Arc<EmbeddedAssets>,
    below: Option<Arc<EmbeddedAssets>>,
    pub limits: Limits,
    /// The handle last saved under each key. Two prefabs may embed different assets under one key,
    /// and a copy has to get the one that its original has.
    seen: Mutex<HashMap<(TypeId, SmolStr), Box<dyn Any + Send>>>,
}

impl InScope {
    fn new(assets: &Arc<EmbeddedAssets>, limits: Limits) -> Self {
        Self { assets: assets.clone(), below: None, limits, seen: Mutex::default() }
    }

    pub fn get(&self, key: &str) -> Option<&Arc<Embedded>> {
        self.assets.get(key).or_else(|| self.below.as_ref()?.own.get(key))
    }

    pub fn remember<H: Clone + Send + 'static>(&self, key: &SmolStr, handle: &H) {
        if let Ok(mut seen) = self.seen.lock() {
            seen.insert((TypeId::of::<H>(), key.clone()), Box::new(handle.clone()));
        }
    }

    pub fn recall<H: Clone + 'static>(&self, key: &str) -> Option<H> {
        self.seen.lock().ok()?.get(&(TypeId::of::<H>(), key.into()))?.downcast_ref().cloned()
    }
}

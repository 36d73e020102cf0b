//! The saved form of every reference to an asset.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use smol_str::SmolStr;

use super::catalog::{key_in, resolve_in};
use crate::base::error::BoxError;
use crate::codec::value::{SceneValue, Via};
use crate::codec::wire::{Context, Decoder, Encoder, Fault, Put, Shape};

/// The key of an asset, saved as `{"$asset": key}`.
///
/// As a field it needs no catalog, which suits a program that loads assets later. Named in `via`, it
/// saves an engine's own handle type `H` through the [`AssetCatalog`](crate::AssetCatalog).
///
/// ```
/// use four_scene::{AssetCatalog, AssetKey, Context, Scene, SceneComponent};
///
/// #[derive(Clone, PartialEq, Eq, Hash)]
/// struct TextureId(u32);
///
/// #[derive(SceneComponent)]
/// struct Sprite {
///     #[scene(via = AssetKey<TextureId>)]
///     frames: Vec<TextureId>,
///     sound: AssetKey,
/// }
///
/// let catalog = AssetCatalog::new();
/// catalog.insert("hero.png", TextureId(7));
///
/// let mut scene = Scene::new();
/// scene.set_context(Context::new().with(catalog));
/// scene.set_global(Sprite { frames: vec![TextureId(7)], sound: AssetKey::new("step.ogg") });
/// assert!(scene.to_json()?.contains(r#"{"$asset": "hero.png"}"#));
/// # Ok::<(), four_scene::Error>(())
/// ```
pub struct AssetKey<H = ()> {
    key: SmolStr,
    handle: PhantomData<fn() -> H>,
}

impl<H> AssetKey<H> {
    /// Any string is a key. What it means is up to the application.
    pub fn new(key: impl AsRef<str>) -> Self {
        Self { key: key.as_ref().into(), handle: PhantomData }
    }

    /// The key, as a file spells it.
    pub fn as_str(&self) -> &str {
        &self.key
    }
}

impl<H: 'static> SceneValue for AssetKey<H> {
    fn __shape() -> &'static Shape {
        &Shape::Asset
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        encoder.bytes.put_str(&self.key);
        Ok(())
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        decoder.input.str().map(Self::new)
    }
}

impl<H: Clone + Eq + Hash + Send + Sync + 'static> Via<H> for AssetKey<H> {
    fn save(handle: &H, context: &Context) -> Result<Self, BoxError> {
        key_in(context, handle).map(|key| Self { key, handle: PhantomData })
    }

    fn load(self, context: &Context) -> Result<H, BoxError> {
        resolve_in(context, &self.key)
    }
}

impl<H> From<&str> for AssetKey<H> {
    fn from(key: &str) -> Self {
        Self::new(key)
    }
}

impl<H> From<String> for AssetKey<H> {
    fn from(key: String) -> Self {
        Self::new(key)
    }
}

impl<H> AsRef<str> for AssetKey<H> {
    fn as_ref(&self) -> &str {
        &self.key
    }
}

impl<H> fmt::Display for AssetKey<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.key)
    }
}

// By hand, since deriving would ask the same of `H`.
impl<H> Clone for AssetKey<H> {
    fn clone(&self) -> Self {
        Self { key: self.key.clone(), handle: PhantomData }
    }
}

impl<H> PartialEq for AssetKey<H> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<H> Eq for AssetKey<H> {}

impl<H> PartialOrd for AssetKey<H> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<H> Ord for AssetKey<H> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl<H> Hash for AssetKey<H> {
    fn hash<S: Hasher>(&self, state: &mut S) {
        self.key.hash(state);
    }
}

impl<H> fmt::Debug for AssetKey<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AssetKey").field(&self.key).finish()
    }
}

//! A handle for programs that have none of their own.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use super::catalog::{key_in, resolve_in};
use crate::codec::value::SceneValue;
use crate::codec::wire::{Decoder, Encoder, Fault, Put, Shape};

/// A shared asset, saved as the key that the [`AssetCatalog`](crate::AssetCatalog) has for it.
///
/// Clones share the asset, and are equal for that reason alone: contents are never compared. It lacks
/// serde's traits on purpose, so that no reference can hide in a `#[scene(serde)]` field.
///
/// ```
/// use four_scene::{AssetCatalog, AssetRef, Context, LoadOptions, Scene, SceneComponent};
///
/// struct Mesh { triangles: u32 }
///
/// #[derive(SceneComponent)]
/// struct Model { mesh: AssetRef<Mesh> }
///
/// let rock = AssetRef::new(Mesh { triangles: 12 });
/// let catalog = AssetCatalog::new();
/// catalog.insert("meshes/rock", rock.clone());
/// let context = Context::new().with(catalog);
///
/// let mut scene = Scene::new();
/// scene.set_context(context.clone());
/// scene.set_global(Model { mesh: rock.clone() });
///
/// let loaded = Scene::from_json_with(&scene.to_json()?, &LoadOptions::new().context(context))?;
/// assert!(loaded.global::<Model>().unwrap().mesh == rock);
/// # Ok::<(), four_scene::Error>(())
/// ```
pub struct AssetRef<T: ?Sized>(Arc<T>);

impl<T> AssetRef<T> {
    /// A new asset. It can be saved once a catalog has a key for it.
    pub fn new(asset: T) -> Self {
        Self(Arc::new(asset))
    }
}

impl<T: ?Sized + Send + Sync + 'static> SceneValue for AssetRef<T> {
    fn __shape() -> &'static Shape {
        &Shape::Asset
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        let key = key_in(&encoder.context, self).map_err(Fault::refused)?;
        encoder.bytes.put_str(&key);
        Ok(())
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        resolve_in(&decoder.state.context, decoder.input.str()?).map_err(Fault::refused)
    }
}

impl<T: ?Sized> From<Arc<T>> for AssetRef<T> {
    fn from(asset: Arc<T>) -> Self {
        Self(asset)
    }
}

impl<T: ?Sized> From<AssetRef<T>> for Arc<T> {
    fn from(asset: AssetRef<T>) -> Self {
        asset.0
    }
}

impl<T: ?Sized> Deref for AssetRef<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: ?Sized> Clone for AssetRef<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: ?Sized> PartialEq for AssetRef<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T: ?Sized> Eq for AssetRef<T> {}

impl<T: ?Sized> Hash for AssetRef<T> {
    fn hash<S: Hasher>(&self, state: &mut S) {
        Arc::as_ptr(&self.0).cast::<()>().hash(state);
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for AssetRef<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AssetRef").field(&&*self.0).finish()
    }
}

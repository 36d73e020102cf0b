//! From keys to handles and back.

use std::any::{Any, TypeId};
use std::fmt;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use smol_str::SmolStr;

use super::embedded::InScope;
use super::{AssetSource, Embedded, Provenance};
use crate::base::error::{BoxError, quote};
use crate::codec::wire::{Context, Trace};

/// The application's assets: the handle for each key, and the key for each handle.
///
/// A handle is an [`AssetRef`](crate::AssetRef), or your engine's own type behind
/// [`AssetKey`](crate::AssetKey). Each handle type has its own keys. Put the catalog in a
/// [`Context`]; clones share their contents, so you can go on adding to it afterwards.
///
/// ```
/// use four_scene::{AssetCatalog, AssetRef, Context, LoadOptions, Scene, SceneComponent};
///
/// #[derive(SceneComponent)]
/// struct Briefing(AssetRef<String>);
///
/// let catalog = AssetCatalog::new();
/// catalog.set_loader(|source| Ok(AssetRef::new(format!("the text of {}", source.key()))));
/// let options = LoadOptions::new().context(Context::new().with(catalog.clone()));
///
/// let text = r#"{"format": "four-scene", "version": 1, "globals": {"briefing": {"$asset": "a.txt"}}}"#;
/// let scene = Scene::from_json_with(text, &options)?;
/// let Briefing(asset) = scene.global().unwrap();
/// assert_eq!(**asset, "the text of a.txt");
/// assert_eq!(catalog.key(asset).unwrap(), "a.txt");
/// # Ok::<(), four_scene::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct AssetCatalog {
    shelves: Arc<Mutex<Shelves>>,
}

#[derive(Default)]
struct Shelves {
    by_type: HashMap<TypeId, Box<dyn AnyShelf>>,
    has_loaders: bool,
    has_loaded_embedded: bool,
}

type Load<H> = dyn Fn(&AssetSource<'_>) -> Result<H, BoxError> + Send + Sync;

/// What a handle was loaded from, if a file carried it.
type Origin = Option<Arc<Embedded>>;

/// The assets of one handle type.
struct Shelf<H> {
    inserted: HashMap<SmolStr, H>,
    /// Two files may embed different assets under one key, so the key alone does not tell.
    loaded: HashMap<SmolStr, Vec<(Origin, H)>>,
    keys: HashMap<H, SmolStr>,
    provenances: HashMap<H, Arc<Provenance>>,
    loader: Option<Arc<Load<H>>>,
}

/// A shelf, for code that has a handle and not its type.
#[cfg_attr(not(feature = "bevy-0_20"), expect(dead_code, reason = "only Bevy's handles need it"))]
trait AnyShelf: Any + Send {
    fn key(&self, handle: &dyn Any) -> Option<SmolStr>;
    fn inserted(&self, key: &str) -> Option<Box<dyn Any + Send + Sync>>;
}

impl<H: Clone + Eq + Hash + Send + Sync + 'static> AnyShelf for Shelf<H> {
    fn key(&self, handle: &dyn Any) -> Option<SmolStr> {
        self.keys.get(handle.downcast_ref::<H>()?).cloned()
    }

    fn inserted(&self, key: &str) -> Option<Box<dyn Any + Send + Sync>> {
        Some(Box::new(self.inserted.get(key)?.clone()))
    }
}

/// In a context, this serves the handles that a catalog lacks and that an engine knows by their paths.
pub(crate) struct ByPath {
    pub key: fn(&dyn Any, &Context) -> Option<SmolStr>,
    /// `None` if the type is not a handle of that engine.
    pub handle: fn(TypeId, &str, &Context) -> Option<Loaded>,
}

type Loaded = Result<Box<dyn Any>, BoxError>;

impl<H: Clone> Shelf<H> {
    fn find(&mut self, key: &str, origin: &Origin) -> Option<H> {
        if let Some(handle) = self.inserted.get(key) {
            return Some(handle.clone());
        }
        let (known, handle) =
            self.loaded.get_mut(key)?.iter_mut().find(|(known, _)| known == origin)?;
        // The file's next reference then compares by address, and not byte by byte.
        known.clone_from(origin);
        Some(handle.clone())
    }
}

impl AssetCatalog {
    /// A catalog that holds nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes `key` load as `handle`, and `handle` save as `key`.
    ///
    /// A handle keeps its first key, so a second one is an alias: read, never written. A handle that
    /// is replaced keeps its key too, so scenes that still hold it can be saved.
    pub fn insert<H>(&self, key: impl AsRef<str>, handle: H)
    where
        H: Clone + Eq + Hash + Send + Sync + 'static,
    {
        let key = SmolStr::new(key);
        self.with_shelf(|shelf| {
            shelf.keys.entry(handle.clone()).or_insert_with(|| key.clone());
            shelf.inserted.insert(key, handle);
        });
    }

    /// Has `load` make the handle for each key that was not inserted, once.
    ///
    /// It is given what the file embeds under that key, if anything. Each key needs a handle of its
    /// own, even a placeholder, since a shared one could not be saved as both.
    pub fn set_loader<H>(
        &self,
        load: impl Fn(&AssetSource<'_>) -> Result<H, BoxError> + Send + Sync + 'static,
    ) where
        H: Clone + Eq + Hash + Send + Sync + 'static,
    {
        self.with_shelf(|shelf| shelf.loader = Some(Arc::new(load)));
        self.lock().has_loaders = true;
    }

    /// The handle that was inserted under a key, or loaded for it from outside any scene file.
    pub fn get<H>(&self, key: &str) -> Option<H>
    where
        H: Clone + Eq + Hash + Send + Sync + 'static,
    {
        self.with_shelf(|shelf| shelf.find(key, &None))
    }

    /// The key that a handle is saved as.
    pub fn key<H>(&self, handle: &H) -> Option<String>
    where
        H: Clone + Eq + Hash + Send + Sync + 'static,
    {
        self.with_shelf(|shelf: &mut Shelf<H>| shelf.keys.get(handle).map(SmolStr::to_string))
    }

    /// Lets go of every `H` under a key. A scene that still holds one can no longer be saved.
    pub fn remove<H>(&self, key: &str)
    where
        H: Clone + Eq + Hash + Send + Sync + 'static,
    {
        // An asset's `Drop` may use the catalog, so it runs once that is unlocked.
        drop(self.with_shelf(|shelf: &mut Shelf<H>| {
            let keyed: Vec<_> = shelf.keys.extract_if(|_, known| known == key).collect();
            let traced: Vec<_> = shelf.provenances.extract_if(|_, it| it.key == key).collect();
            (shelf.inserted.remove(key), shelf.loaded.remove(key), keyed, traced)
        }));
    }

    /// Whether decoding may need what a file embeds.
    pub(crate) fn has_loaders(&self) -> bool {
        self.lock().has_loaders
    }

    /// Whether any handle may have been made of what a file embeds.
    pub(crate) fn has_loaded_embedded(&self) -> bool {
        self.lock().has_loaded_embedded
    }

    fn lock(&self) -> MutexGuard<'_, Shelves> {
        self.shelves.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// As [`Self::key`], for a handle of any type.
    #[cfg(feature = "bevy-0_20")]
    pub(crate) fn key_of_any(&self, handle: &dyn Any) -> Option<SmolStr> {
        self.lock().by_type.get(&handle.type_id())?.key(handle)
    }

    /// The handle of this type that was inserted under a key.
    #[cfg(feature = "bevy-0_20")]
    pub(crate) fn inserted(&self, handle: TypeId, key: &str) -> Option<Box<dyn Any + Send + Sync>> {
        self.lock().by_type.get(&handle)?.inserted(key)
    }

    fn with_shelf<H, T>(&self, visit: impl FnOnce(&mut Shelf<H>) -> T) -> T
    where
        H: Clone + Eq + Hash + Send + Sync + 'static,
    {
        let mut shelves = self.lock();
        let shelf = shelves.by_type.entry(TypeId::of::<H>()).or_insert_with(|| {
            let (inserted, loaded, keys, provenances) = Default::default();
            Box::new(Shelf::<H> { inserted, loaded, keys, provenances, loader: None })
        });
        visit(
            (&mut **shelf as &mut dyn Any)
                .downcast_mut()
                .expect("a shelf is filed under its own type"),
        )
    }
}

impl fmt::Debug for AssetCatalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AssetCatalog").finish_non_exhaustive()
    }
}

fn catalog_in(context: &Context) -> Result<&AssetCatalog, BoxError> {
    context.get().ok_or_else(|| "an asset needs an `AssetCatalog` in the context".into())
}

pub(super) fn key_in<H>(context: &Context, handle: &H) -> Result<SmolStr, BoxError>
where
    H: Clone + Eq + Hash + Send + Sync + 'static,
{
    let key = catalog_in(context)
        .map(|it| it.with_shelf(|shelf: &mut Shelf<H>| shelf.keys.get(handle).cloned()));
    if !matches!(key, Ok(Some(_)))
        && let Some(path) = context.get::<ByPath>().and_then(|it| (it.key)(handle, context))
    {
        return Ok(path);
    }
    let key = key?.ok_or("this asset has no key; give it one with `AssetCatalog::insert`")?;
    if let Some(scope) = context.get::<InScope>() {
        scope.remember(&key, handle);
    }
    trace(context, handle)?;
    Ok(key)
}

fn trace<H>(context: &Context, handle: &H) -> Result<(), BoxError>
where
    H: Clone + Eq + Hash + Send + Sync + 'static,
{
    if let Some(trace) = context.get::<Trace>() {
        let provenance = |shelf: &mut Shelf<H>| shelf.provenances.get(handle).cloned();
        trace.note(catalog_in(context)?.with_shelf(provenance));
    }
    Ok(())
}

pub(super) fn resolve_in<H>(context: &Context, key: &str) -> Result<H, BoxError>
where
    H: Clone + Eq + Hash + Send + Sync + 'static,
{
    let is_known =
        |shelf: &mut Shelf<H>| shelf.loader.is_some() || shelf.inserted.contains_key(key);
    if let Some(by_path) = context.get::<ByPath>()
        && !catalog_in(context).is_ok_and(|catalog| catalog.with_shelf(is_known))
        && let Some(handle) = (by_path.handle)(TypeId::of::<H>(), key, context)
    {
        return handle.map(|it| *it.downcast().expect("it is of the type that was asked for"));
    }
    let handle = find_or_load(context, key)?;
    trace(context, &handle).map(|()| handle)
}

fn find_or_load<H>(context: &Context, key: &str) -> Result<H, BoxError>
where
    H: Clone + Eq + Hash + Send + Sync + 'static,
{
    let (catalog, scope) = (catalog_in(context)?, context.get::<InScope>());
    if let Some(handle) = scope.and_then(|scope| scope.recall(key)) {
        return Ok(handle);
    }
    let origin = scope.and_then(|scope| scope.get(key)).cloned();
    let load = match catalog.with_shelf(|shelf: &mut Shelf<H>| {
        shelf.find(key, &origin).ok_or_else(|| shelf.loader.clone())
    }) {
        Ok(handle) => return Ok(handle),
        Err(Some(load)) => load,
        Err(None) => return Err(format!("the catalog has no {} of this type", quote(key)).into()),
    };
    let needs = Trace::default();
    // The catalog is unlocked meanwhile, since one asset may need another.
    let handle =
        load(&AssetSource::new(key, origin.as_deref(), &context.clone().with(needs.clone()))?)
            .map_err(|reason| format!("cannot load {}: {reason}", quote(key)))?;
    catalog.lock().has_loaded_embedded |= origin.is_some();
    catalog.with_shelf(|shelf: &mut Shelf<H>| {
        if let Some(from_another_thread) = shelf.find(key, &origin) {
            return Ok(from_another_thread);
        }
        let known = shelf.keys.entry(handle.clone()).or_insert_with(|| key.into());
        if known != key {
            let (key, known) = (quote(key), quote(known));
            let message =
                format!("the loader gave {key} the handle of {known}, so it could not be saved");
            return Err(message.into());
        }
        if let Some(asset) = origin.clone() {
            let provenance = Provenance { key: key.into(), asset, needs: needs.take() };
            shelf.provenances.insert(handle.clone(), provenance.into());
        }
        shelf.loaded.entry(key.into()).or_default().push((origin, handle.clone()));
        Ok(handle.clone())
    })
}

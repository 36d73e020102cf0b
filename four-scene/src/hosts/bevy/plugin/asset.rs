//! A scene file as one of Bevy's assets.

use std::fmt;
use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, LoadContext, ReadAssetBytesError, UntypedHandle};
use bevy_reflect::TypePath;
use smol_str::SmolStr;

use super::files::{self, Fetch, Fetched, Files};
use super::log_warnings;
use crate::base::error::{Diagnostic, DiagnosticKind, Error, Result};
use crate::format::LoadOptions;
use crate::hosts::bevy::handle::{Needs, Server};
use crate::hosts::world::instances::Prepared;

pub(super) const EXTENSIONS: &[&str] = &["scene.json", "scene.bin"];

/// A level or a prefab that the `AssetServer` has loaded. [`SceneAssetRoot`](super::SceneAssetRoot)
/// spawns it.
///
/// Its prefabs are read with it, and the assets that its components name are its dependencies.
#[derive(Asset, TypePath)]
pub struct SceneAsset {
    pub(super) prefab: Arc<Prepared>,
    warnings: Vec<Diagnostic>,
    #[dependency]
    dependencies: Vec<UntypedHandle>,
    /// Streaming and reloading read these again.
    _files: Vec<Arc<[u8]>>,
}

impl SceneAsset {
    /// What its files had to say. This has been logged too.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl fmt::Debug for SceneAsset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SceneAsset").field("source", &self.prefab.source).finish_non_exhaustive()
    }
}

/// The world's options of today, or why it has none.
pub(super) type SharedOptions = Arc<Mutex<Option<Result<LoadOptions, String>>>>;

#[derive(TypePath)]
pub(super) struct Loader {
    pub options: SharedOptions,
    pub files: Files,
}

impl Fetch for LoadContext<'_> {
    /// Bevy loads the asset again when a file that was read this way changes.
    async fn fetch(&mut self, source: &str) -> io::Result<Vec<u8>> {
        self.read_asset_bytes(files::path_of(source)?).await.map_err(|error| match error {
            ReadAssetBytesError::AssetReaderError(error) => files::io_error(error),
            other => io::Error::other(other),
        })
    }
}

impl AssetLoader for Loader {
    type Asset = SceneAsset;
    type Settings = ();
    type Error = Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<SceneAsset> {
        let options = self.options.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let options = options.expect("they are set before the loader is registered");
        let options = options.map_err(|message| Error::new(DiagnosticKind::Registry, message))?;
        let (source, fetched, mut bytes) =
            (files::source_of(context.path()), Fetched::default(), Vec::new());
        let outcome = reader.read_to_end(&mut bytes).await;
        fetched.insert(source.clone(), outcome.map(|_| bytes));

        let needs = Needs::default();
        let noting =
            fetched.serving(&options.clone().context(options.context.clone().with(needs.clone())));
        let (prefab, warnings) =
            fetched.complete(context, || Prepared::read(&source, &noting)).await?;
        fetched
            .add_lazy(context, prefab.lazy_sources().map(SmolStr::from).collect(), &options)
            .await;
        log_warnings(&warnings);

        // A type that the app lacks is reported when the asset is spawned.
        let needs = std::mem::take(&mut *needs.0.lock().unwrap_or_else(PoisonError::into_inner));
        let is_known =
            |name: &str| options.context.get::<Server>().is_some_and(|it| it.asset_types.has(name));
        let needs = needs.into_iter().filter(|(_, name, _)| is_known(name));
        let dependencies =
            needs.map(|(asset, _, path)| context.load_builder().load_erased(asset, path)).collect();
        Ok(SceneAsset {
            prefab: prefab.into(),
            warnings,
            dependencies,
            _files: fetched.publish(&self.files),
        })
    }

    fn extensions(&self) -> &[&str] {
        EXTENSIONS
    }
}

//! Prefabs that are read through Bevy's asset sources. Their sources start with `/`.
//!
//! A load reads as it goes, and those sources are asynchronous. So a load that misses a file is tried
//! again once that has been fetched.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use bevy_asset::io::AssetReaderError;
use bevy_asset::{AssetPath, AssetServer, AssetServerMode};
use bevy_ecs::prelude::*;
use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::storage;
use crate::base::error::Result;
use crate::base::sources::{RootedSources, resolve};
use crate::codec::wire::Context;
use crate::format::LoadOptions;
use crate::hosts::world::instances::Prepared;

/// The latest content of each file, for as long as an asset or a loaded game holds it.
#[derive(Resource, Clone, Default)]
pub(super) struct Files(Arc<Mutex<HashMap<SmolStr, Weak<[u8]>>>>);

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lets a world's own calls read prefabs, as they do for streaming and reloading.
pub(in crate::hosts::bevy) fn context(world: &World, context: Context) -> Context {
    let both = world.get_resource::<Files>().zip(world.get_resource::<AssetServer>());
    let Some((Files(files), server)) = both.map(|(it, server)| (it.clone(), server.clone())) else {
        return context;
    };
    context.with(RootedSources(Box::new(move |source: &str| {
        let held = locked(&files).get(source).and_then(Weak::upgrade);
        held.map_or_else(|| storage::wait_for(read(&server, source)), |it| Ok(it.to_vec()))
    })))
}

/// `mods://a/b` is `/mods:/a/b`, so that a source in that file stays in its asset source.
pub(super) fn source_of(path: &AssetPath<'_>) -> SmolStr {
    let origin = path.source().as_str().map(|name| format!("{name}:")).unwrap_or_default();
    resolve("", &format!("/{origin}/{}", path.path().display()))
}

pub(super) fn path_of(source: &str) -> io::Result<AssetPath<'static>> {
    let rest = source.trim_start_matches('/');
    let named =
        rest.split_once('/').and_then(|(first, rest)| Some((first.strip_suffix(':')?, rest)));
    let path = AssetPath::from_path_buf(named.map_or(rest, |(_, rest)| rest).into());
    if path.is_unapproved() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is outside the assets"));
    }
    Ok(named.into_iter().fold(path, |path, (name, _)| path.with_source(name.to_owned())))
}

pub(super) fn io_error(error: AssetReaderError) -> io::Error {
    let is_missing =
        matches!(error, AssetReaderError::NotFound(_) | AssetReaderError::HttpError(404));
    io::Error::new(if is_missing { io::ErrorKind::NotFound } else { io::ErrorKind::Other }, error)
}

pub(super) async fn read(server: &AssetServer, source: &str) -> io::Result<Vec<u8>> {
    let path = path_of(source)?;
    let origin = server.get_source(path.source()).map_err(io::Error::other)?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => origin.reader(),
        AssetServerMode::Processed => origin.processed_reader().map_err(io::Error::other)?,
    };
    let mut bytes = Vec::new();
    reader.read(path.path()).await.map_err(io_error)?.read_to_end(&mut bytes).await?;
    Ok(bytes)
}

/// Where files are fetched from.
pub(super) trait Fetch {
    fn fetch(
        &mut self,
        source: &str,
    ) -> impl bevy_tasks::ConditionalSendFuture<Output = io::Result<Vec<u8>>>;
}

impl Fetch for Option<AssetServer> {
    async fn fetch(&mut self, source: &str) -> io::Result<Vec<u8>> {
        read(self.as_ref().ok_or_else(|| io::Error::other("the app has no `AssetServer`"))?, source)
            .await
    }
}

/// The files of one load.
#[derive(Clone, Default)]
pub(super) struct Fetched(Arc<Mutex<Fetching>>);

/// An `io::Error` cannot be copied.
type Outcome = Result<Arc<[u8]>, (io::ErrorKind, String)>;

#[derive(Default)]
struct Fetching {
    outcomes: HashMap<SmolStr, Outcome>,
    missed: HashSet<SmolStr>,
}

impl Fetched {
    /// `options`, with these files as the only ones that start with `/`.
    pub fn serving(&self, options: &LoadOptions) -> LoadOptions {
        let Self(fetching) = self.clone();
        let read = move |source: &str| {
            let Fetching { outcomes, missed } = &mut *locked(&fetching);
            match outcomes.get(source) {
                Some(Ok(bytes)) => Ok(bytes.to_vec()),
                Some(Err((kind, message))) => Err(io::Error::new(*kind, message.clone())),
                None => {
                    missed.insert(source.into());
                    Err(io::ErrorKind::WouldBlock.into())
                }
            }
        };
        options.clone().context(options.context.clone().with(RootedSources(Box::new(read))))
    }

    pub fn insert(&self, source: SmolStr, outcome: io::Result<Vec<u8>>) {
        let outcome = outcome.map(Arc::from).map_err(|error| (error.kind(), error.to_string()));
        locked(&self.0).outcomes.insert(source, outcome);
    }

    /// Calls `load`, whose options these files are [serving](Self::serving), until it misses none.
    pub async fn complete<T>(
        &self,
        from: &mut impl Fetch,
        load: impl Fn() -> Result<T>,
    ) -> Result<T> {
        loop {
            let (loaded, missed) = (load(), std::mem::take(&mut locked(&self.0).missed));
            if missed.is_empty() {
                return loaded;
            }
            drop(loaded);
            for source in missed {
                let outcome = from.fetch(&source).await;
                self.insert(source, outcome);
            }
        }
    }

    /// Fetches lazy prefabs too, since streaming one in cannot wait. What is wrong with one is reported
    /// when it is streamed in.
    pub async fn add_lazy(
        &self,
        from: &mut impl Fetch,
        mut pending: Vec<SmolStr>,
        options: &LoadOptions,
    ) {
        let (options, mut seen) = (self.serving(options), HashSet::default());
        while let Some(source) = pending.pop().map(|source| resolve("", &source)) {
            if source.starts_with('/')
                && seen.insert(source.clone())
                && let Ok((prefab, _)) =
                    self.complete(from, || Prepared::read(&source, &options)).await
            {
                pending.extend(prefab.lazy_sources().map(SmolStr::from));
            }
        }
    }

    /// Makes these the files that a world reads, for as long as the result is held.
    pub fn publish(&self, Files(files): &Files) -> Vec<Arc<[u8]>> {
        let (outcomes, mut files) = (std::mem::take(&mut locked(&self.0).outcomes), locked(files));
        files.retain(|_, held| held.strong_count() > 0);
        let contents = outcomes.into_iter().filter_map(|(source, it)| Some((source, it.ok()?)));
        let publish = |(source, content): (SmolStr, Arc<[u8]>)| {
            // Whoever holds the same content already goes on holding the one that is read.
            let held = files.get(&source).and_then(Weak::upgrade).filter(|held| *held == content);
            let content = held.unwrap_or(content);
            files.insert(source, Arc::downgrade(&content));
            content
        };
        contents.map(publish).collect()
    }
}

//! A prefab that a scene writes: as a file, or through its resolver.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use smol_str::{SmolStr, format_smolstr};

use super::atomic::{save_bytes, update_file};
use super::load::{self, Source};
use super::save::Job;
use crate::base::error::{DiagnosticKind, Error, Result, quote};
use crate::base::sources::{Home, Need, Relocation, real, resolve};
use crate::format::binary::{compression_of, is_binary};
use crate::format::{
    Format, LoadOptions, Loaded, Reading, SaveOptions, UnknownComponents, unreadable,
};
use crate::graph::Graph;

pub(crate) struct PrefabFile<'p> {
    source: SmolStr,
    /// Those of the scene.
    home: &'p Home,
    options: &'p LoadOptions,
}

impl<'p> PrefabFile<'p> {
    pub fn new(source: &str, home: &'p Home, options: &'p LoadOptions) -> Self {
        Self { source: resolve("", source), home, options }
    }

    /// `None` if there is none.
    pub fn read(&self) -> Result<Option<Vec<u8>>> {
        match Reading::later(self.options, self.home).read(&self.source, Need::Prefab) {
            Ok(mut content) => Ok(Some(std::mem::take(&mut content.bytes))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => {
                let problem = unreadable(&self.source, &error);
                Err(Error::new(problem.kind, problem.message))
            }
        }
    }

    /// Fails unless it still has the content `former`, which would otherwise be lost.
    pub fn write(&self, former: Option<&[u8]>, content: &[u8]) -> Result<()> {
        if self.read()?.as_deref() != former {
            let state =
                if former.is_some() { "has been changed meanwhile" } else { "exists already" };
            return Err(self.refusal(DiagnosticKind::Conflict, state));
        }
        let failed = |error| Error::io(&format!("write the prefab {}", quote(&self.source)), error);
        if let Some(resolver) = &self.home.resolver {
            return resolver.write(&self.source, content).map_err(failed);
        }
        let path = self.path()?;
        self.home.check(&real(&path), Need::Prefab).map_err(failed)?;
        match former {
            Some(former) => update_file(&path, former, content),
            None => {
                fs::create_dir_all(path.parent().unwrap_or(&path)).map_err(failed)?;
                save_bytes(&path, content)
            }
        }
    }

    /// Takes back the writing of a new file. What a resolver has stored stays.
    pub fn discard(&self) {
        self.path().ok().filter(|_| self.home.resolver.is_none()).map(fs::remove_file);
    }

    /// Loads `content` as a scene of its own, in such a way that saving it loses nothing.
    pub fn open(&self, content: &[u8]) -> Result<(Loaded, LoadOptions)> {
        if Source::with_bytes(content, &self.options.limits, |it| {
            Ok(matches!(it, Source::Foreign(_)))
        })? {
            let reason = "is in another tool's format, which cannot be written";
            return Err(self.refusal(DiagnosticKind::InvalidArgument, reason));
        }
        let options = LoadOptions { folder: None, ..self.options.within(self.home) };
        let mut options = options.unknown_components(UnknownComponents::Keep).strict(false);
        let path = match (self.home.resolver.clone(), self.source.clone()) {
            (Some(resolver), own) => {
                options =
                    options.resolver(move |source: &str| resolver.read(&resolve(&own, source)));
                None
            }
            (None, _) => Some(self.path()?),
        };
        let mut home = options.home(path.as_deref());
        home.admit(self.home);
        let loaded = load::bytes(content, &Reading::new(&options, &home), load::typed);
        Ok((
            loaded.map_err(|it| it.in_file(path.as_deref().unwrap_or(Path::new(&*self.source))))?,
            options,
        ))
    }

    /// A graph as this prefab's content: in the form that `former` has, or else that its name calls for.
    pub fn encode(&self, graph: &Graph, former: Option<&[u8]>) -> Result<Vec<u8>> {
        let mut saving =
            SaveOptions { registry: self.options.registry.clone(), ..SaveOptions::new() };
        let named = || match Format::of_path(Path::new(&*self.source)) {
            Err(_) if self.home.resolver.is_some() => Ok(Format::Text),
            format => format.map_err(|error| error.in_file(Path::new(&*self.source))),
        };
        if former.map_or_else(|| named().map(|it| it == Format::Binary), |it| Ok(is_binary(it)))? {
            saving.compression =
                former.map(compression_of).transpose()?.unwrap_or(saving.compression);
            return Ok(Job::typed(graph, &saving)?.binary()?.0);
        }
        let (text, _) = Job::typed(graph, &saving)?.text()?;
        let first_line = former.and_then(|it| it.split_inclusive(|&byte| byte == b'\n').next());
        Ok(if first_line.is_some_and(|it| it.ends_with(b"\r\n")) {
            text.replace('\n', "\r\n")
        } else {
            text
        }
        .into())
    }

    /// Turns a path of the scene's into the one that leads to the same file from this prefab.
    pub fn relocation(&self) -> Result<impl Fn(&str) -> SmolStr> {
        let path = self.home.resolver.is_none().then(|| self.path()).transpose()?;
        let on_disk = Relocation::of(self.home, path.as_deref().and_then(Path::parent))?;
        let folder = self.source.rsplit_once('/').map_or("", |(folder, _)| folder);
        Ok(move |source: &str| match (&on_disk, &path, resolve("", source)) {
            (Some(relocation), ..) => relocation.apply(source),
            (None, None, from_scene) if !from_scene.starts_with('/') => {
                let way = pathdiff::diff_paths(&*from_scene, folder);
                way.map_or(source.into(), |it| {
                    format_smolstr!("{}", it.display()).replace('\\', "/").into()
                })
            }
            _ => source.into(),
        })
    }

    fn path(&self) -> Result<PathBuf> {
        self.home.path(&self.source).map_err(|error| Error::io("find the prefab", error))
    }

    pub fn refusal(&self, kind: DiagnosticKind, reason: &str) -> Error {
        Error::new(kind, format!("the prefab {} {reason}", quote(&self.source)))
    }
}

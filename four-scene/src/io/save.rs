//! From a graph to text, bytes or a file.

use std::cell::Cell;
use std::path::Path;

use super::atomic::replace_file;
use super::needs::check_replaceable;
use super::next_load::NextLoad;
use super::reach::out_of_reach;
use crate::base::budget::Budget;
use crate::base::error::{Diagnostic, DiagnosticKind, Result};
use crate::base::sources::real;
use crate::codec::wire::Sightings;
use crate::format::Registry;
use crate::format::binary::Compression;
use crate::format::prefab::{fold, share_bases};
use crate::format::{Folded, Format, SaveOptions};
use crate::format::{Output, SaveRules, Saver, Site, binary, text};
use crate::graph::Graph;

/// What a save that succeeded had to say.
///
/// ```
/// use four_scene::{DiagnosticKind, NodeId, SaveOptions, Scene, SceneComponent};
///
/// #[derive(SceneComponent)]
/// struct Quarry(NodeId);
///
/// let mut scene = Scene::new();
/// let hare = scene.spawn("hare");
/// scene.set_global(Quarry(hare));
/// scene.despawn(hare)?;
///
/// let (_, report) = scene.to_json_with(&SaveOptions::new())?;
/// assert_eq!(report.warnings()[0].kind(), DiagnosticKind::DanglingReference);
/// # Ok::<(), four_scene::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SaveReport {
    pub(crate) warnings: Vec<Diagnostic>,
}

impl SaveReport {
    /// Dangling references, and whatever was left out of the file.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

/// One save, of a scene or of a document.
pub(crate) struct Job<'j> {
    graph: &'j Graph,
    options: &'j SaveOptions,
    registry: Option<Registry>,
    /// Whether the last file that it made has been refused because it would not load.
    would_not_load: Cell<bool>,
}

impl<'j> Job<'j> {
    pub fn typed(graph: &'j Graph, options: &'j SaveOptions) -> Result<Self> {
        let registry = Registry::given_or_linked(&options.registry)?;
        Ok(Self { graph, options, registry: Some(registry), would_not_load: false.into() })
    }

    pub fn untyped(graph: &'j Graph, options: &'j SaveOptions) -> Result<Self> {
        Ok(Self { graph, options, registry: None, would_not_load: false.into() })
    }

    /// `file` is what will be replaced, if anything.
    fn run<T>(&self, file: Option<&Path>, write: impl FnOnce(Saver<'_>) -> Result<T>) -> Result<T> {
        self.run_with(share_bases, file, write)
    }

    fn run_with<T>(
        &self,
        arrange: fn(&Graph, &mut Folded),
        file: Option<&Path>,
        write: impl FnOnce(Saver<'_>) -> Result<T>,
    ) -> Result<T> {
        let context = self.options.context.as_ref().unwrap_or(&self.graph.ledger.context);
        let rules = SaveRules {
            types: self.registry.as_ref().map(|registry| &*registry.types),
            save_version: self.registry.as_ref().map_or(1, Registry::save_version),
            skips_unregistered: self.options.skips_unregistered,
            subtree: self.options.subtree,
            is_snapshot: self.options.is_snapshot,
            is_strict: self.options.is_strict,
            limits: self.options.limits.unwrap_or(self.graph.ledger.limits),
            context: &Sightings::watching(context),
        };
        let (graph, folder) = (self.graph, self.options.folder.as_deref());
        let (mut folded, mut findings) = fold(graph, &rules, self.folder(file))?;
        arrange(graph, &mut folded);
        if !folded.instances.is_empty() && (file.is_some() || folder.is_some()) {
            let next = graph.ledger.home.after_saving(file, folder);
            for (slot, problem) in out_of_reach(graph, folded.instances.iter().copied(), &next) {
                findings.warning(Site::node(slot), problem);
            }
        }
        write(Saver::new(self.graph, rules, &folded, findings)?)
    }

    /// Where the file will be, if that is known.
    fn folder<'f>(&'f self, file: Option<&'f Path>) -> Option<&'f Path> {
        self.options.folder.as_deref().or_else(|| self.graph.ledger.home.folder_for(file?))
    }

    /// Ends a save that has written to `output`, and refuses it if the file would not load. `content`
    /// gives that file, and is called only near a limit.
    fn finish<C: AsRef<[u8]>>(
        &self,
        saver: Saver<'_>,
        output: &Output<'_>,
        file: Option<&Path>,
        content: impl FnOnce() -> Result<C>,
    ) -> Result<SaveReport> {
        let next = NextLoad::of(&saver, self.registry.clone());
        let own_cost = output.cost_of_loading(saver.fixed_cost()) + saver.cost_of_bases();
        let surely_fits = next.surely_fits(&saver, own_cost, self.options.is_snapshot);
        let warnings = saver.finish()?;
        if !surely_fits {
            let checked = next.check(content()?.as_ref(), self.folder(file));
            checked.inspect_err(|_| self.would_not_load.set(true))?;
        }
        Ok(SaveReport { warnings })
    }

    /// As [`Self::finish`] with the writing, for a file that is passed on as it is made.
    fn stream(
        &self,
        mut saver: Saver<'_>,
        (format, compression): (Format, Compression),
        file: Option<&Path>,
        stream: &mut dyn std::io::Write,
    ) -> Result<SaveReport> {
        let write = |saver: &mut Saver<'_>, output: &mut Output<'_>| match format {
            Format::Text => text::write(saver, output).map(String::into_bytes),
            Format::Binary => binary::write(saver, compression, output),
        };
        let output = &mut Output::stream(stream);
        write(&mut saver, output)?;
        let again = || self.run(file, |mut saver| write(&mut saver, &mut Output::memory()));
        self.finish(saver, output, file, again)
    }

    /// A load allows a file memory in proportion to its size, so one that compresses too well to load
    /// is saved as it is.
    fn compressed_if_it_loads<T>(
        &self,
        save: impl Fn(Compression) -> Result<(T, SaveReport)>,
    ) -> Result<(T, SaveReport)> {
        let SaveOptions { compression, is_strict, .. } = *self.options;
        save(compression).or_else(|error| {
            if !self.would_not_load.take() || compression == Compression::None || is_strict {
                return Err(error);
            }
            let (saved, mut report) = save(Compression::None)?;
            let message = format!("it is saved without compression, or {}", error.first_message());
            report.warnings.push(Diagnostic::new(DiagnosticKind::Limit, message));
            Ok((saved, report))
        })
    }

    pub fn text(&self) -> Result<(String, SaveReport)> {
        self.run(None, |mut saver| {
            let output = &mut Output::memory();
            let text = text::write(&mut saver, output)?;
            let report = self.finish(saver, output, None, || Ok(&text))?;
            Ok((text, report))
        })
    }

    /// Passes the text on as it is made.
    #[cfg(feature = "cli")]
    pub fn stream_text(&self, stream: &mut dyn std::io::Write) -> Result<SaveReport> {
        self.run(None, |saver| self.stream(saver, (Format::Text, Compression::None), None, stream))
    }

    pub fn binary(&self) -> Result<(Vec<u8>, SaveReport)> {
        self.compressed_if_it_loads(|compression| {
            self.run(None, |mut saver| {
                let output = &mut Output::memory();
                let bytes = binary::write(&mut saver, compression, output)?;
                let report = self.finish(saver, output, None, || Ok(&bytes))?;
                Ok((bytes, report))
            })
        })
    }

    pub fn untyped_graph(&self, budget: &Budget) -> Result<(Graph, SaveReport)> {
        let (mut graph, warnings) =
            self.run_with(|_, _| (), None, |saver| saver.into_untyped(budget))?;
        if let Some((own, new)) =
            graph.ledger.home.folder.as_mut().zip(self.options.folder.as_ref())
        {
            own.clone_from(new);
        }
        Ok((graph, SaveReport { warnings }))
    }

    pub fn file(&self, path: &Path) -> Result<SaveReport> {
        let write = |format, compression| {
            let report = self.run(Some(path), |saver| {
                replace_file(path, self.options.keeps_backup, |file| {
                    self.stream(saver, (format, compression), Some(path), file)
                })
            });
            report.map(|report| ((), report))
        };
        let save = || {
            let format = self.options.format.map_or_else(|| Format::of_path(path), Ok)?;
            let top = self.graph.existing_or_scene(self.options.subtree)?;
            let backup = self.options.keeps_backup.then(|| real(path).with_added_extension("bak"));
            let replaced = || [path].into_iter().chain(backup.as_deref());
            replaced().try_for_each(|file| check_replaceable(self.graph, top, file))?;
            let ((), SaveReport { warnings }) =
                self.compressed_if_it_loads(|it| write(format, it))?;
            if self.options.subtree.is_none() {
                replaced().for_each(|file| self.graph.ledger.home.add_own_file(real(file)));
            }
            Result::<_>::Ok(warnings)
        };
        let mut warnings = save().map_err(|error| error.in_file(path))?;
        Diagnostic::name_file(&mut warnings, path);
        Ok(SaveReport { warnings })
    }
}

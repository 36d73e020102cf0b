//! From a graph to text, bytes or a file.

use std::path::Path;

use super::atomic::replace_file;
use super::needs::check_replaceable;
use super::reach::out_of_reach;
use crate::base::budget::Budget;
use crate::base::error::{Diagnostic, Result};
use crate::base::sources::real;
use crate::format::Registry;
use crate::format::prefab::fold;
use crate::format::{Format, SaveOptions};
use crate::format::{Output, SaveRules, Saver, Site, binary, text};
use crate::host::Graph;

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
}

impl<'j> Job<'j> {
    pub fn typed(graph: &'j Graph, options: &'j SaveOptions) -> Result<Self> {
        let registry = Registry::given_or_linked(&options.registry)?;
        Ok(Self { graph, options, registry: Some(registry) })
    }

    pub fn untyped(graph: &'j Graph, options: &'j SaveOptions) -> Result<Self> {
        Ok(Self { graph, options, registry: None })
    }

    /// `file` is what will be replaced, if anything.
    fn run<T>(&self, file: Option<&Path>, write: impl FnOnce(Saver<'_>) -> Result<T>) -> Result<T> {
        let rules = SaveRules {
            types: self.registry.as_ref().map(|registry| &*registry.types),
            save_version: self.registry.as_ref().map_or(1, Registry::save_version),
            skips_unregistered: self.options.skips_unregistered,
            subtree: self.options.subtree,
            is_snapshot: self.options.is_snapshot,
            is_strict: self.options.is_strict,
            limits: self.options.limits.unwrap_or(self.graph.ledger.limits),
            context: self.options.context.as_ref().unwrap_or(&self.graph.ledger.context),
        };
        let (graph, folder) = (self.graph, self.options.folder.as_deref());
        let (folded, mut findings) =
            fold(graph, &rules, folder.or_else(|| graph.ledger.home.folder_for(file?)))?;
        if !folded.instances.is_empty() && (file.is_some() || folder.is_some()) {
            let next = graph.ledger.home.after_saving(file, folder);
            for (slot, problem) in out_of_reach(graph, folded.instances.iter().copied(), &next) {
                findings.warning(Site::node(slot), problem);
            }
        }
        write(Saver::new(self.graph, rules, &folded, findings)?)
    }

    pub fn text(&self) -> Result<(String, SaveReport)> {
        self.run(None, |mut saver| {
            let text = text::write(&mut saver, &mut Output::memory())?;
            Ok((text, SaveReport { warnings: saver.finish()? }))
        })
    }

    /// Passes the text on as it is made.
    #[cfg(feature = "cli")]
    pub fn stream_text(&self, stream: &mut dyn std::io::Write) -> Result<SaveReport> {
        self.run(None, |mut saver| {
            text::write(&mut saver, &mut Output::stream(stream))?;
            Ok(SaveReport { warnings: saver.finish()? })
        })
    }

    pub fn binary(&self) -> Result<(Vec<u8>, SaveReport)> {
        self.run(None, |mut saver| {
            let bytes = binary::write(&mut saver, self.options.compression, &mut Output::memory())?;
            Ok((bytes, SaveReport { warnings: saver.finish()? }))
        })
    }

    pub fn untyped_graph(&self, budget: &Budget) -> Result<(Graph, SaveReport)> {
        let (mut graph, warnings) = self.run(None, |saver| saver.into_untyped(budget))?;
        if let Some((own, new)) =
            graph.ledger.home.folder.as_mut().zip(self.options.folder.as_ref())
        {
            own.clone_from(new);
        }
        Ok((graph, SaveReport { warnings }))
    }

    pub fn file(&self, path: &Path) -> Result<SaveReport> {
        let write = |format, mut saver: Saver<'_>| {
            replace_file(path, self.options.keeps_backup, |file| {
                let output = &mut Output::stream(file);
                match format {
                    Format::Text => drop(text::write(&mut saver, output)?),
                    Format::Binary => {
                        drop(binary::write(&mut saver, self.options.compression, output)?)
                    }
                }
                saver.finish()
            })
        };
        let save = || {
            let format = self.options.format.map_or_else(|| Format::of_path(path), Ok)?;
            let top = self.graph.existing_or_scene(self.options.subtree)?;
            let backup = self.options.keeps_backup.then(|| real(path).with_added_extension("bak"));
            let replaced = || [path].into_iter().chain(backup.as_deref());
            replaced().try_for_each(|file| check_replaceable(self.graph, top, file))?;
            let warnings = self.run(Some(path), |saver| write(format, saver))?;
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

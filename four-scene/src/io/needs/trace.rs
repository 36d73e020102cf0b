//! Following a scene's prefabs and models, to see whether they lead to one file.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use smol_str::SmolStr;

use crate::base::budget::Budget;
use crate::base::error::{Error, quote};
use crate::base::sources::{Home, Need, real};
use crate::format::FileContent;
use crate::format::{LoadOptions, Reading};
use crate::graph::Graph;
use crate::io::load;

/// A source that has been resolved, and whether the link that names it is lazy.
pub(super) type Named = (SmolStr, bool);

pub(super) struct Trace<'t> {
    graph: &'t Graph,
    pub home: Home,
    pub options: LoadOptions,
    /// The real file that is looked for.
    pub target: PathBuf,
    budget: Budget,
    /// Why a file on the way could not be read, if one could not.
    pub unread: OnceCell<String>,
}

impl<'t> Trace<'t> {
    pub fn new(graph: &'t Graph, home: Home, target: &Path) -> Self {
        let options = LoadOptions::new().limits(graph.ledger.limits).within(&home);
        let (budget, target) = (Budget::new(&graph.ledger.limits), real(target));
        Self { graph, home, options, target, budget, unread: OnceCell::new() }
    }

    pub fn is_target(&self, source: &str) -> bool {
        let Some(resolver) = &self.home.resolver else {
            return match (self.home.file(source), source.strip_prefix('/')) {
                (Some(file), _) => file == self.target,
                // The asset root is not known, and could be any folder above the target.
                (None, rooted) => rooted.is_some_and(|rest| self.target.ends_with(rest)),
            };
        };
        // A resolver may read from this very folder, which shows in a file's name and content.
        self.target.file_name() == Path::new(source).file_name()
            && resolver
                .read(source)
                .is_ok_and(|it| fs::read(&self.target).is_ok_and(|own| own == it))
    }

    /// `lazily` says whether lazy links count.
    pub fn any_leads_to_target(&self, sources: &BTreeSet<Named>, lazily: bool) -> bool {
        let mut seen = BTreeSet::new();
        let mut followed = sources.iter().filter(|(_, is_lazy)| lazily || !is_lazy);
        followed.any(|(source, _)| self.leads_to_target(source, lazily, &mut seen))
    }

    pub fn leads_to_target(
        &self,
        source: &SmolStr,
        lazily: bool,
        seen: &mut BTreeSet<PathBuf>,
    ) -> bool {
        let mut pending = vec![source.clone()];
        while let Some(source) = pending.pop() {
            if !seen.insert(self.home.identity(&source)) {
                continue;
            }
            match self.graph.ledger.templates().get(&source) {
                _ if self.is_target(&source) => return true,
                Some(template) if !lazily => pending.extend(template.sources.iter().cloned()),
                _ => pending.extend(self.prefab(&source).iter().flat_map(|prefab| {
                    let resolve = self.home.resolver_for(&source);
                    let named =
                        prefab.sources().into_iter().filter(|&(_, is_lazy)| lazily || !is_lazy);
                    named.map(|(source, _)| resolve(source)).collect::<Vec<_>>()
                })),
            }
        }
        false
    }

    /// Whether the target is a prefab, a model or a part of one. A model keeps its geometry in files of
    /// any name, and often in one that ends in `.bin`.
    pub fn is_needed_at_all(&self) -> bool {
        // The scene's own file may be a model. If it is the target, it is a damaged save.
        let own = Some(self.home.name.clone()).filter(|name| !name.is_empty());
        let mut pending =
            Vec::from_iter(own.into_iter().chain(named_by(self.graph, "", &self.home)));
        let mut seen = BTreeSet::new();
        while let Some(source) = pending.pop() {
            let is_own = source == self.home.name && self.is_target(&source);
            if is_own || !seen.insert(self.home.identity(&source)) {
                continue;
            }
            let has_it = || self.parts_of_model(&source).iter().any(|part| self.is_target(part));
            if self.is_target(&source) || has_it() {
                return true;
            }
            let prefab = self.prefab(&source);
            pending.extend(prefab.iter().flat_map(|it| named_by(it, &source, &self.home)));
        }
        false
    }

    #[cfg(feature = "gltf")]
    fn parts_of_model(&self, source: &str) -> Vec<SmolStr> {
        use load::Source;
        let paths = self.content(source).and_then(|content| {
            let paths =
                Source::with_bytes(&content.bytes, &self.options.limits, |file| match file {
                    Source::Foreign(model) => Ok(Vec::from_iter(
                        crate::import::named_files(model).into_iter().map(|it| it.path),
                    )),
                    _ => Ok(Vec::new()),
                });
            paths.ok()
        });
        let resolve = self.home.resolver_for(source);
        paths.into_iter().flatten().map(|path| resolve(&path)).collect()
    }

    #[cfg(not(feature = "gltf"))]
    fn parts_of_model(&self, _: &str) -> Vec<SmolStr> {
        Vec::new()
    }

    fn reading(&self, source: &str) -> Reading<'_> {
        let (source, budget) = (source.into(), self.budget.clone());
        Reading { options: &self.options, home: &self.home, source, budget }
    }

    /// A file that does not exist leads nowhere. A resolver is not asked.
    fn content(&self, source: &str) -> Option<FileContent> {
        self.home.file(source)?;
        let content = self.reading(source).read(source, Need::Prefab);
        let unread = |error: &io::Error| {
            if error.kind() != ErrorKind::NotFound {
                _ = self.unread.set(format!("{} cannot be read ({error})", quote(source)));
            }
        };
        content.inspect_err(unread).ok()
    }

    fn prefab(&self, source: &str) -> Option<Graph> {
        let loaded =
            load::bytes(&self.content(source)?.bytes, &self.reading(source), load::untyped);
        let unread = |_: &Error| _ = self.unread.set(format!("{} does not load", quote(source)));
        loaded.inspect_err(unread).ok().map(|loaded| loaded.graph)
    }
}

/// The prefabs and models of the file `source`, whose content is `graph`.
fn named_by(graph: &Graph, source: &str, home: &Home) -> Vec<SmolStr> {
    graph.paths().iter().map(SmolStr::as_str).map(home.resolver_for(source)).collect()
}

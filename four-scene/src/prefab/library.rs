//! Reading the prefabs that one load needs: each once, without cycles, and within the limits.

use std::cell::{OnceCell, RefCell};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::conventions::Conventions;
use super::loaded_links::{eager_links, update_links};
use super::sources::{rewrite_all, sources_in};
use super::weight::{Weight, nested_too_deep};
use super::{Instance, Link, resolve, sources_of, template};
use crate::error::{Diagnostic, DiagnosticKind, Error, Place, Result, clip, quote};
use crate::format::{Expand, Loaded, Loader, Site};
use crate::host::{INSTANCE, SourceRoots, Template};
use crate::id::Slot;
use crate::options::LoadOptions;
use crate::wire::Problem;

/// A larger prefab is not parsed just to be weighed, unless it seems to have instances. Where that
/// underestimates, the limit on nodes still applies as they are made.
const LARGE_FILE: usize = 64 << 10;

/// How a file's content is read, which is `io`'s business.
#[derive(Clone, Copy)]
pub(crate) struct Parsers {
    pub typed: fn(&[u8], &LoadOptions, &dyn Expand) -> Result<Loaded>,
    pub untyped: fn(&[u8], &LoadOptions) -> Result<Loaded>,
    /// How many of its bytes stand for what each instance gets a copy of.
    pub copied_size: fn(&[u8]) -> usize,
}

pub(crate) struct Library<'l> {
    options: &'l LoadOptions,
    parsers: Parsers,
    folder: &'l Path,
    roots: OnceCell<SourceRoots>,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    templates: HashMap<SmolStr, Arc<Template>>,
    contents: HashMap<SmolStr, Rc<io::Result<Vec<u8>>>>,
    weights: HashMap<SmolStr, Weight>,
    failed: HashSet<SmolStr>,
    /// The spelling that stands for all of a file's.
    spellings: HashMap<PathBuf, SmolStr>,
    /// Once one chain is, no other is followed: sources that fork at each level would never end.
    is_too_deep: bool,
    /// The files that are being loaded, outermost first. The top scene's name may be unknown.
    chain: Vec<SmolStr>,
    /// What the prefabs themselves had to say.
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl<'l> Library<'l> {
    /// `folder` and `name` are the top scene's. `known` are the templates that need no reading.
    pub fn new(
        options: &'l LoadOptions,
        parsers: Parsers,
        folder: Option<&'l Path>,
        name: &str,
        known: HashMap<SmolStr, Arc<Template>>,
    ) -> Self {
        let state = State { templates: known, chain: vec![name.into()], ..State::default() };
        let folder = folder.unwrap_or(Path::new(""));
        Self { options, parsers, folder, roots: OnceCell::new(), state: state.into() }
    }

    pub fn into_templates(self) -> HashMap<SmolStr, Arc<Template>> {
        self.state.into_inner().templates
    }

    fn roots(&self) -> &SourceRoots {
        self.roots.get_or_init(|| match self.options.resolver {
            Some(_) => SourceRoots::default(),
            None => SourceRoots::of(&self.options.files(Some(self.folder))),
        })
    }

    /// The first spelling that was met of the file that `source` leads to.
    fn first_spelling(&self, source: &SmolStr) -> SmolStr {
        let state = &mut *self.state.borrow_mut();
        if state.templates.contains_key(source) {
            return source.clone();
        }
        if state.spellings.is_empty() {
            let known = state.templates.keys().chain(&state.chain);
            state.spellings = known.map(|it| (self.roots().identity(it), it.clone())).collect();
        }
        state
            .spellings
            .entry(self.roots().identity(source))
            .or_insert_with(|| source.clone())
            .clone()
    }

    /// The options for parsing a prefab, which may name files beside it.
    fn options_at(&self, source: &SmolStr) -> LoadOptions {
        let (folder, source) = (Some(self.folder.into()), source.clone());
        LoadOptions { folder, source, ..self.options.clone() }
    }

    fn content(&self, source: &SmolStr) -> Rc<io::Result<Vec<u8>>> {
        let read = || self.options.read_source(Some(self.folder), source);
        self.state
            .borrow_mut()
            .contents
            .entry(source.clone())
            .or_insert_with(|| read().into())
            .clone()
    }

    /// Known before anything is expanded, so that ten small files that each hold ten of the next
    /// are refused at once. Whatever is wrong with a file is left for its load to report.
    fn weight(&self, source: &SmolStr, depth: usize) -> Weight {
        let source = &self.first_spelling(source);
        if self.state.borrow().is_too_deep {
            return Weight::default();
        }
        if let Some(&known) = self.state.borrow().weights.get(source) {
            return known;
        }
        if let Some(template) = self.state.borrow().templates.get(source) {
            return Weight { nodes: template.members.len() as u64, bytes: 0 };
        }
        self.state.borrow_mut().weights.insert(source.clone(), Weight::default());
        let content = self.content(source);
        let Some(bytes) =
            content.as_deref().ok().filter(|_| depth <= self.options.limits.prefab_depth)
        else {
            let state = &mut *self.state.borrow_mut();
            state.weights.remove(source);
            state.is_too_deep = content.is_ok();
            return Weight::default();
        };
        let mut weight = Weight { nodes: 0, bytes: (self.parsers.copied_size)(bytes) as u64 };
        let may_have_instances =
            || bytes.windows(INSTANCE.len()).any(|window| window == INSTANCE.as_bytes());
        if (bytes.len() <= LARGE_FILE || may_have_instances())
            && let Ok(Loaded { host, .. }) =
                (self.parsers.untyped)(bytes, &self.options_at(source).strict(false))
        {
            weight.nodes = host.tree.len() as u64;
            for (inner, _) in sources_of(&host).into_iter().filter(|&(_, is_lazy)| !is_lazy) {
                weight = weight.plus(self.weight(&resolve(source, inner), depth + 1));
            }
        }
        self.state.borrow_mut().weights.insert(source.clone(), weight);
        weight
    }

    fn check_weight(
        &self,
        nodes: usize,
        sources: impl Iterator<Item = SmolStr>,
    ) -> Result<(), Problem> {
        let start = Weight { nodes: nodes as u64, bytes: 0 };
        let total = sources.fold(start, |total, source| total.plus(self.weight(&source, 1)));
        if self.state.borrow().is_too_deep {
            return Err(self.too_deep());
        }
        total.check(&self.options.limits).map_err(problem_of)
    }

    fn too_deep(&self) -> Problem {
        self.state.borrow_mut().is_too_deep = true;
        problem_of(nested_too_deep(&self.options.limits))
    }

    /// The error is for the link that names `source`. Those in the file itself are noted apart.
    fn template(&self, source: &SmolStr) -> Result<Arc<Template>, Problem> {
        let template = self.template_as_spelled(&self.first_spelling(source))?;
        Ok(self.state.borrow_mut().templates.entry(source.clone()).or_insert(template).clone())
    }

    fn template_as_spelled(&self, source: &SmolStr) -> Result<Arc<Template>, Problem> {
        let state = self.state.borrow();
        let chain = || {
            state
                .chain
                .iter()
                .filter(|name| !name.is_empty())
                .chain([source])
                .map(|name| clip(name))
                .collect::<Vec<_>>()
                .join(" -> ")
        };
        let unloadable = || {
            Problem::new(
                DiagnosticKind::InvalidValue,
                format!("the prefab {} cannot be loaded", quote(source)),
            )
        };
        if let Some(template) = state.templates.get(source) {
            return Ok(template.clone());
        } else if state.chain.contains(source) {
            return Err(Problem::new(
                DiagnosticKind::Structure,
                format!("the prefabs form a cycle: {}", chain()),
            ));
        } else if state.failed.contains(source) {
            return Err(unloadable());
        } else if state.chain.len() > self.options.limits.prefab_depth {
            drop(state);
            return Err(self.too_deep());
        }
        drop(state);
        let content = self.content(source);
        let bytes = content.as_deref().map_err(|error| unreadable(source, error))?;

        self.state.borrow_mut().chain.push(source.clone());
        let loaded = (self.parsers.typed)(bytes, &self.options_at(source), self);
        let built = loaded.and_then(|loaded| {
            Ok((template::build(&loaded.host, source, self.roots().clone())?, loaded.warnings))
        });
        let (mut state, file) =
            (self.state.borrow_mut(), self.options.path_of_source(Some(self.folder), source));
        state.chain.pop();
        match built {
            Ok((template, mut warnings)) => {
                Diagnostic::name_file(&mut warnings, &file);
                state.warnings.extend(warnings);
                Ok(state.templates.entry(source.clone()).or_insert(template.into()).clone())
            }
            Err(error) => {
                state.errors.extend_from_slice(error.in_file(&file).diagnostics());
                state.failed.insert(source.clone());
                Err(unloadable())
            }
        }
    }

    fn is_being_loaded(&self, source: &SmolStr) -> bool {
        let source = self.first_spelling(source);
        self.state.borrow().chain.contains(&source)
    }

    /// Reads a prefab and all that it needs, and returns what they had to say.
    pub fn read(&self, source: &str) -> Result<Vec<Diagnostic>> {
        let source = resolve("", source);
        let result = self
            .check_weight(0, [source.clone()].into_iter())
            .and_then(|()| self.template(&source));
        let state = &mut *self.state.borrow_mut();
        state
            .errors
            .extend(result.err().map(|problem| Diagnostic::new(problem.kind, problem.message)));
        Error::check(std::mem::take(&mut state.errors))
            .map(|()| std::mem::take(&mut state.warnings))
    }

    /// Expands instances, each with its link, and those that their overrides make of members.
    pub fn expand_all(&self, loader: &mut Loader<'_>, mut pending: Vec<(Slot, Link)>) {
        let is_top = self.state.borrow().chain.len() == 1;
        let entries = pending.iter().flat_map(|(_, link)| link.overrides.values());
        let keys = entries.flat_map(|entry| &entry.keys).filter(|(key, _)| key == INSTANCE);
        let inner = sources_in(keys.map(|(_, link)| link).collect());
        let inner = inner.into_iter().filter_map(|(source, is_lazy)| (!is_lazy).then_some(source));
        let sources = pending.iter().map(|(_, link)| link.source.as_str()).chain(inner);
        let sources = sources.map(|source| resolve("", source));
        if let Err(problem) = self.check_weight(loader.host.tree.len(), sources) {
            return loader.findings.error(Site::default(), problem);
        }
        let (conventions, mut clashing) = (Conventions::of(&loader.host), HashSet::default());
        if is_top && conventions.cuts_cycles {
            // flutter_scene takes in a file that names itself once, before it stops.
            self.state.borrow_mut().chain[0] = SmolStr::default();
        }
        pending.reverse();
        while let Some((slot, mut link)) = pending.pop() {
            let source = resolve("", &link.source);
            let template = self.template(&source).and_then(|template| {
                let nodes = loader.host.tree.len() + template.members.len();
                self.options.limits.check_nodes(nodes).map_err(problem_of)?;
                Ok(template)
            });
            match template
                .map_err(|problem| problem.within(&[Place::Key(INSTANCE), Place::Key("source")]))
            {
                Ok(template) => {
                    if !clashing.contains(&source)
                        && let Some(clash) =
                            conventions.clash(&loader.host, slot, &source, &template)
                    {
                        loader
                            .findings
                            .warning(Site::node(slot), clash.within(&[Place::Key(INSTANCE)]));
                        clashing.insert(source);
                    }
                    let linked = Instance::new(loader, slot, &template).expand(link);
                    let slots: Vec<_> =
                        linked.into_iter().filter_map(|id| loader.host.tree.slot(id)).collect();
                    pending.extend(eager_links(loader, slots));
                }
                Err(mut problem)
                    if problem.kind == DiagnosticKind::MissingPrefab
                        && self.options.keeps_missing_prefabs =>
                {
                    problem.message.push_str("; the instance is kept as a placeholder");
                    loader.findings.warning(Site::node(slot), problem);
                }
                Err(mut problem) if conventions.cuts_cycles && self.is_being_loaded(&source) => {
                    link.is_lazy = true;
                    loader.host.tree.node_mut(slot).set_other_key(INSTANCE, Some(link.to_json()));
                    problem.message.push_str("; the instance is made lazy");
                    loader.findings.warning(Site::node(slot), problem);
                }
                Err(problem) => loader.findings.error(Site::node(slot), problem),
            }
        }
        if is_top {
            let state = &mut *self.state.borrow_mut();
            loader
                .findings
                .adopt(std::mem::take(&mut state.errors), std::mem::take(&mut state.warnings));
        }
    }
}

impl Expand for Library<'_> {
    fn expand(&self, loader: &mut Loader<'_>) {
        // From here on a prefab's sources are relative to the top scene, like those of its members.
        if let [_, .., prefab] = self.state.borrow().chain.as_slice() {
            rewrite_all(&mut loader.host, &|source| resolve(prefab, source));
            update_links(loader);
        }
        let slots = loader.host.tree.slots_with_extra().collect();
        let pending = eager_links(loader, slots);
        self.expand_all(loader, pending);
    }
}

pub(crate) fn unreadable(prefab: &str, error: &io::Error) -> Problem {
    let kind = match error.kind() {
        ErrorKind::NotFound => DiagnosticKind::MissingPrefab,
        _ => DiagnosticKind::Io,
    };
    Problem::new(kind, format!("cannot read the prefab {}: {error}", quote(prefab)))
}

fn problem_of(error: Error) -> Problem {
    Problem::new(error.kind(), error.diagnostics()[0].message())
}

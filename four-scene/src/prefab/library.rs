//! Reading the prefabs that one load needs: each once, without cycles, and within the limits.

use std::cell::RefCell;
use std::io::{self, ErrorKind};
use std::mem::take;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::conventions::Conventions;
use super::loaded_links::{eager_links, update_links};
use super::sources::rewrite_all;
use super::weight::{Weight, nested_too_deep};
use super::{Instance, Link, template};
use crate::error::{Diagnostic, DiagnosticKind, Error, Place, Result, clip, quote};
use crate::files::Reading;
use crate::format::{Expand, Loaded, Loader, Site, check_after_prefabs};
use crate::host::{INSTANCE, Template};
use crate::id::Slot;
use crate::sources::{Need, resolve};
use crate::wire::Problem;

/// How a file's content is read, which is `io`'s business.
type Parser = fn(&[u8], &Reading<'_>, &dyn Expand) -> Result<Loaded>;

pub(crate) struct Library<'l> {
    /// That of the top scene.
    reading: &'l Reading<'l>,
    parse: Parser,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    templates: HashMap<SmolStr, Arc<Template>>,
    failed: HashMap<SmolStr, Problem>,
    /// The spelling that stands for all of a file's, by its identity.
    spellings: HashMap<PathBuf, SmolStr>,
    /// The real files that have been read. A second name for one earns no more credit.
    credited: HashSet<PathBuf>,
    /// The limit that the scene has gone beyond. No prefab is read after that, since sources that
    /// fork at each level would never end.
    refusal: Option<Problem>,
    /// The files that are being loaded, outermost first. The top scene's name may be unknown.
    chain: Vec<Level>,
    /// What the prefabs themselves had to say.
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

/// A file that is being loaded.
struct Level {
    source: SmolStr,
    /// How many times the top scene holds it, as far as that is known.
    copies: u64,
}

impl State {
    fn is_being_loaded(&self, source: &str) -> bool {
        self.chain.iter().any(|level| level.source == source)
    }

    fn cycle(&self, source: &SmolStr) -> Problem {
        let names = self.chain.iter().map(|level| &level.source).filter(|name| !name.is_empty());
        let names: Vec<_> = names.chain([source]).map(|name| clip(name)).collect();
        let message = format!("the prefabs form a cycle: {}", names.join(" -> "));
        Problem::new(DiagnosticKind::Structure, message)
    }
}

impl<'l> Library<'l> {
    /// `known` are the templates that need no reading.
    pub fn new(
        reading: &'l Reading<'l>,
        parse: Parser,
        known: HashMap<SmolStr, Arc<Template>>,
    ) -> Self {
        let chain = vec![Level { source: reading.source.clone(), copies: 1 }];
        Self { reading, parse, state: State { templates: known, chain, ..State::default() }.into() }
    }

    pub fn into_templates(self) -> HashMap<SmolStr, Arc<Template>> {
        self.state.into_inner().templates
    }

    /// The first spelling that was met of the file that `source` leads to, and that file's identity.
    fn first_spelling(&self, source: &SmolStr) -> (SmolStr, PathBuf) {
        let (state, home) = (&mut *self.state.borrow_mut(), self.reading.home);
        if state.spellings.is_empty() {
            let known =
                state.templates.iter().map(|(source, it)| (it.file.clone(), source.clone()));
            state.spellings = known.collect();
            let top = &self.reading.source;
            state.spellings.extend((!top.is_empty()).then(|| (home.identity(top), top.clone())));
        }
        let file = home.identity(source);
        (state.spellings.entry(file.clone()).or_insert_with(|| source.clone()).clone(), file)
    }

    fn refuse(&self, limit: Error) -> Problem {
        let problem = Problem::new(limit.kind(), limit.diagnostics()[0].message());
        self.state.borrow_mut().refusal.get_or_insert(problem).clone()
    }

    fn check_refusal(&self) -> Result<(), Problem> {
        check_after_prefabs(&self.reading.budget).map_err(|limit| self.refuse(limit))?;
        self.state.borrow().refusal.clone().map_or(Ok(()), Err)
    }

    fn check_weight(&self, weight: Weight) -> Result<(), Problem> {
        let Reading { options, budget, .. } = self.reading;
        weight.check(&options.limits, budget).map_err(|limit| self.refuse(limit))
    }

    /// The error is for the link that names `source`. Those in the file itself are noted apart.
    fn template(&self, source: &SmolStr, copies: u64) -> Result<Arc<Template>, Problem> {
        self.check_refusal()?;
        if let Some(known) = self.known(source) {
            return known;
        }
        let (spelling, file) = self.first_spelling(source);
        let template =
            self.known(&spelling).unwrap_or_else(|| self.load(&spelling, file, copies))?;
        self.state.borrow_mut().templates.insert(source.clone(), template.clone());
        Ok(template)
    }

    fn known(&self, source: &SmolStr) -> Option<Result<Arc<Template>, Problem>> {
        let state = self.state.borrow();
        let cycle = || state.is_being_loaded(source).then(|| state.cycle(source));
        let failure = || cycle().or_else(|| state.failed.get(source).cloned()).map(Err);
        state.templates.get(source).cloned().map(Ok).or_else(failure)
    }

    fn load(&self, source: &SmolStr, file: PathBuf, copies: u64) -> Result<Arc<Template>, Problem> {
        let limits = &self.reading.options.limits;
        if self.state.borrow().chain.len() > limits.prefab_depth {
            return Err(self.refuse(nested_too_deep(limits)));
        }
        self.state.borrow_mut().chain.push(Level { source: source.clone(), copies });
        let built = self.build(source, file);
        self.state.borrow_mut().chain.pop();
        self.check_refusal()?;
        let state = &mut *self.state.borrow_mut();
        match built {
            Ok(template) => {
                Ok(state.templates.entry(source.clone()).or_insert(template.into()).clone())
            }
            Err(problem) => Err(state.failed.entry(source.clone()).or_insert(problem).clone()),
        }
    }

    fn build(&self, source: &SmolStr, file: PathBuf) -> Result<Template, Problem> {
        let content =
            self.reading.read(source, Need::Prefab).map_err(|error| unreadable(source, &error))?;
        let real = self.reading.home.file(source).unwrap_or_else(|| file.clone());
        let is_new = self.state.borrow_mut().credited.insert(real);
        let size = if is_new { content.bytes.len() } else { 0 };
        let reading = Reading { source: source.clone(), ..self.reading.of_size(size) };
        let built = (self.parse)(&content.bytes, &reading, self).and_then(|loaded| {
            Ok((template::build(&loaded.host, source, file, &reading.budget)?, loaded.warnings))
        });
        self.check_refusal()?;
        let (state, path) = (&mut *self.state.borrow_mut(), reading.path_of(source));
        match built {
            Ok((template, mut warnings)) => {
                Diagnostic::name_file(&mut warnings, &path);
                state.warnings.extend(warnings);
                Ok(template)
            }
            Err(error) => {
                state.errors.extend_from_slice(error.in_file(&path).diagnostics());
                let message = format!("the prefab {} cannot be loaded", quote(source));
                Err(Problem::new(DiagnosticKind::InvalidValue, message))
            }
        }
    }

    fn is_being_loaded(&self, source: &SmolStr) -> bool {
        let (source, _) = self.first_spelling(source);
        self.state.borrow().is_being_loaded(&source)
    }

    /// Reads a prefab and all that it needs, and returns what they had to say.
    pub fn read(&self, source: &str) -> Result<Vec<Diagnostic>> {
        let result = self.template(&resolve("", source), 1);
        let state = &mut *self.state.borrow_mut();
        state
            .errors
            .extend(result.err().map(|problem| Diagnostic::new(problem.kind, problem.message)));
        Error::check(take(&mut state.errors)).map(|()| take(&mut state.warnings))
    }

    /// Reads the prefabs of these links, and refuses them before any is expanded if they are too much
    /// together. So ten small files that each hold ten of the next are refused at once.
    fn weigh(&self, loader: &Loader<'_>, links: &[(Slot, Link)]) -> Result<(), Problem> {
        let (is_top, outer) = {
            let chain = &self.state.borrow().chain;
            (chain.len() == 1, chain[chain.len() - 1].copies)
        };
        let own = loader.host.tree.len();
        let mut total =
            if is_top { Weight { nodes: own as u64, bytes: 0 } } else { Weight::of_members(own) };
        self.check_weight(Weight { bytes: 0, ..total.times(outer) })?;
        let mut counts = HashMap::default();
        links.iter().for_each(|(_, link)| *counts.entry(&link.source).or_insert(0) += 1);
        for (_, link) in links {
            // What is wrong with a prefab is reported at each of its links, in a moment.
            if let Some(count) = counts.remove(&link.source)
                && let Ok(template) =
                    self.template(&resolve("", &link.source), outer.saturating_mul(count))
            {
                total = total.plus(template.weight("").times(count));
                self.check_weight(total.times(outer))?;
            }
        }
        self.check_refusal()
    }

    /// Expands instances, each with its link, and those that their overrides make of members.
    pub fn expand_all(&self, loader: &mut Loader<'_>, links: Vec<(Slot, Link)>) {
        let (is_top, conventions) =
            (self.state.borrow().chain.len() == 1, Conventions::of(&loader.host));
        if is_top && conventions.cuts_cycles {
            // flutter_scene takes in a file that names itself once, before it stops.
            self.state.borrow_mut().chain[0].source = SmolStr::default();
        }
        let result =
            self.weigh(loader, &links).and_then(|()| self.expand_each(loader, links, conventions));
        if let Err(refusal) = result {
            loader.findings.error(Site::default(), refusal);
        }
        if is_top {
            let state = &mut *self.state.borrow_mut();
            loader.findings.adopt(take(&mut state.errors), take(&mut state.warnings));
        }
    }

    /// Fails only beyond a limit. Any other problem is noted at its link.
    fn expand_each(
        &self,
        loader: &mut Loader<'_>,
        mut pending: Vec<(Slot, Link)>,
        conventions: Conventions,
    ) -> Result<(), Problem> {
        let mut clashing = HashSet::default();
        pending.reverse();
        while let Some((slot, mut link)) = pending.pop() {
            let source = resolve("", &link.source);
            let template = self.template(&source, 1);
            self.check_refusal()?;
            match template
                .map_err(|problem| problem.within(&[Place::Key(INSTANCE), Place::Key("source")]))
            {
                Ok(template) => {
                    let nodes = (loader.host.tree.len() + template.members.len()) as u64;
                    self.check_weight(Weight { nodes, bytes: 0 })?;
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
                        && self.reading.options.keeps_missing_prefabs =>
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
        self.check_refusal()
    }
}

impl Expand for Library<'_> {
    fn expand(&self, loader: &mut Loader<'_>) {
        loader.host.prefabs.home.clone_from(self.reading.home);
        // From here on a prefab's sources are relative to the top scene, like those of its members.
        if let [_, .., prefab] = self.state.borrow().chain.as_slice() {
            rewrite_all(&mut loader.host, &self.reading.home.resolver_for(&prefab.source));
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
        ErrorKind::FileTooLarge => DiagnosticKind::Limit,
        _ => DiagnosticKind::Io,
    };
    Problem::new(kind, format!("cannot read the prefab {}: {error}", quote(prefab)))
}

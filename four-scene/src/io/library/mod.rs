//! Reading the prefabs that one load needs: each once, without cycles, and within the limits.

mod instances;

pub(crate) use instances::Setting;

use std::mem::take;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::load;
use super::migration::OldPrefabs;
use crate::base::error::{Diagnostic, DiagnosticKind, Error, Result, clip, quote};
use crate::base::id::Slot;
use crate::base::sources::{Need, resolve};
use crate::codec::component::Payload;
use crate::codec::wire::Problem;
use crate::format::prefab::{Weight, build_template, nested_too_deep};
use crate::format::{Reading, check_after_prefabs, unreadable};
use crate::graph::Graph;
use crate::ledger::Templates;
use crate::model::Template;

/// What a [`Library`] reads files for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Load,
    /// As a load, of a scene that is never saved. The top file's unknown components are not held.
    Check,
    /// As a load, but it keeps a [copy](Library::own_nodes) of the top file's own nodes.
    Compare {
        expands: bool,
    },
    /// Showing the nodes with no types, as far as they go. A broken prefab has warnings and no members,
    /// so that it does not hide the one that holds it.
    Outline,
}

pub(crate) struct Library<'l> {
    /// That of the top scene.
    reading: &'l Reading<'l>,
    pub(super) purpose: Purpose,
    /// The templates that need no reading.
    known: &'l Templates,
    /// The templates that it has read.
    pub fresh: Templates,
    /// The top file's nodes just before any members joined them, untyped.
    pub own_nodes: Option<Result<Graph>>,
    /// If they are wanted: the globals of the prefabs that the top scene names, which no instance has.
    pub globals: Option<Vec<(SmolStr, Payload)>>,
    pub(super) old_prefabs: OldPrefabs,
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

impl<'l> Library<'l> {
    pub fn new(reading: &'l Reading<'l>, known: &'l Templates, purpose: Purpose) -> Self {
        Self {
            reading,
            purpose,
            known,
            fresh: Templates::default(),
            own_nodes: None,
            globals: None,
            old_prefabs: OldPrefabs::default(),
            failed: HashMap::default(),
            spellings: HashMap::default(),
            credited: HashSet::default(),
            refusal: None,
            chain: vec![Level { source: reading.source.clone(), copies: 1 }],
            errors: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Whether the file at hand is the top scene, and not one of its prefabs.
    pub(super) fn is_at_top(&self) -> bool {
        self.chain.len() == 1
    }

    /// Reads a prefab and all that it needs, and returns what they had to say.
    pub fn read(&mut self, source: &str) -> Result<Vec<Diagnostic>> {
        let problem = self.template(&resolve("", source), 1).err();
        self.errors.extend(problem.map(|problem| Diagnostic::new(problem.kind, problem.message)));
        Error::check(take(&mut self.errors)).map(|()| take(&mut self.warnings))
    }

    /// The error is for the link that names `source`. Those in the file itself are noted apart.
    fn template(&mut self, source: &SmolStr, copies: u64) -> Result<Arc<Template>, Problem> {
        self.check_refusal()?;
        if let Some(template) = self.known.get(source).or_else(|| self.fresh.get(source)) {
            return Ok(template.clone());
        } else if let Some(problem) = self.failed.get(source) {
            return Err(problem.clone());
        }
        let (spelling, file) = self.first_spelling(source);
        let template = match self.known.of_file(&file).or_else(|| self.fresh.of_file(&file)) {
            Some(template) => template.clone(),
            None if self.is_in_chain(&spelling) => return Err(self.cycle(&spelling)),
            None => self.load(&spelling, file, copies)?,
        };
        self.fresh.insert(source.clone(), template.clone());
        Ok(template)
    }

    /// The first spelling that was met of the file that `source` leads to, and that file's identity.
    fn first_spelling(&mut self, source: &SmolStr) -> (SmolStr, PathBuf) {
        let (home, top) = (self.reading.home, &self.reading.source);
        if self.spellings.is_empty() && !top.is_empty() {
            self.spellings.insert(home.identity(top), top.clone());
        }
        let file = home.identity(source);
        (self.spellings.entry(file.clone()).or_insert_with(|| source.clone()).clone(), file)
    }

    fn is_in_chain(&self, spelling: &str) -> bool {
        self.chain.iter().any(|level| level.source == spelling)
    }

    fn cycle(&self, source: &SmolStr) -> Problem {
        let names = self.chain.iter().map(|level| &level.source).filter(|name| !name.is_empty());
        let names: Vec<_> = names.chain([source]).map(|name| clip(name)).collect();
        let message = format!("the prefabs form a cycle: {}", names.join(" -> "));
        Problem::new(DiagnosticKind::Structure, message)
    }

    fn load(
        &mut self,
        source: &SmolStr,
        file: PathBuf,
        copies: u64,
    ) -> Result<Arc<Template>, Problem> {
        let limits = &self.reading.options.limits;
        if let Some(problem) = self.failed.get(source) {
            return Err(problem.clone());
        } else if self.chain.len() > limits.prefab_depth {
            return Err(self.refuse(nested_too_deep(limits)));
        }
        self.chain.push(Level { source: source.clone(), copies });
        let built = self.build(source, file);
        self.chain.pop();
        self.check_refusal()?;
        built
            .map(Arc::new)
            .inspect_err(|problem| _ = self.failed.insert(source.clone(), problem.clone()))
    }

    fn build(&mut self, source: &SmolStr, file: PathBuf) -> Result<Template, Problem> {
        let content =
            self.reading.read(source, Need::Prefab).map_err(|error| unreadable(source, &error))?;
        let real = self.reading.home.file(source).unwrap_or_else(|| file.clone());
        let size = if self.credited.insert(real) { content.bytes.len() } else { 0 };
        let reading = Reading { source: source.clone(), ..self.reading.of_size(size) };
        let left = reading.budget.left();
        let built = load::prefab(&content.bytes, &reading, self).and_then(|loaded| {
            if let (Some(globals), 2) = (&mut self.globals, self.chain.len()) {
                for name in loaded.graph.component_names(Slot::SCENE) {
                    globals.extend(
                        loaded.graph.payload(Slot::SCENE, name)?.map(|it| (name.into(), it)),
                    );
                }
            }
            Ok((build_template(&loaded.graph, source, file, &reading.budget)?, loaded.warnings))
        });
        self.check_refusal()?;
        let path = reading.path_of(source);
        match built {
            Ok((mut template, mut warnings)) => {
                // The file is held while it is read, and a step on the way may take as much as stays.
                let spent =
                    2 * left.saturating_sub(reading.budget.left()) + content.bytes.len() as u64;
                template.demand.reading = template.demand.reading.saturating_add(spent);
                Diagnostic::name_file(&mut warnings, &path);
                self.warnings.extend(warnings);
                Ok(template)
            }
            Err(error) => {
                self.errors.extend_from_slice(error.in_file(&path).diagnostics());
                let message = format!("the prefab {} cannot be loaded", quote(source));
                Err(Problem::new(DiagnosticKind::InvalidValue, message))
            }
        }
    }

    fn refuse(&mut self, limit: Error) -> Problem {
        let problem = Problem::new(limit.kind(), limit.first_message());
        self.refusal.get_or_insert(problem).clone()
    }

    fn check_refusal(&mut self) -> Result<(), Problem> {
        check_after_prefabs(&self.reading.budget).map_err(|limit| self.refuse(limit))?;
        self.refusal.clone().map_or(Ok(()), Err)
    }

    fn check_weight(&mut self, weight: Weight) -> Result<(), Problem> {
        let Reading { options, budget, .. } = self.reading;
        weight.check(&options.limits, budget).map_err(|limit| self.refuse(limit))
    }
}

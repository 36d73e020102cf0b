//! Gathers the errors and warnings of one load or save, and works out where each one is.

use foldhash::HashMap;
use smol_str::SmolStr;

use crate::base::error::{Diagnostic, DiagnosticKind, Error, Place, Result, Step, clip};
use crate::base::id::Slot;
use crate::codec::component::split_key;
use crate::codec::json::{Target, locate, positions};
use crate::codec::wire::Problem;
use crate::graph::{Graph, Reference, Storage};

/// A file can hold millions of problems. Beyond this many of one kind, they are only counted.
const MOST_OF_A_KIND: usize = 1000;

/// What a problem's path starts from.
#[derive(Clone, Default)]
pub(crate) struct Site {
    /// `None` for the top of the file.
    pub slot: Option<Slot>,
    /// The component's key, as the file spells it.
    pub component: Option<SmolStr>,
    /// Where in the text, if that is known without a search.
    pub offset: Option<usize>,
}

impl Site {
    pub fn node(slot: Slot) -> Self {
        Self { slot: Some(slot), ..Self::default() }
    }

    pub fn component(slot: Slot, key: &str) -> Self {
        Self { component: Some(key.into()), ..Self::node(slot) }
    }

    pub fn at(self, offset: usize) -> Self {
        Self { offset: Some(offset), ..self }
    }
}

struct Finding {
    site: Site,
    problem: Problem,
    occurrences: usize,
}

impl Finding {
    /// Where this is in a text file whose nodes fill the slots in order.
    fn target(&self) -> Target {
        let mut path = self.problem.path.clone();
        let component = self.site.component.as_deref().map(Place::Key);
        match (self.site.slot.map(Slot::index), component) {
            (None, _) => {}
            (Some(0), key) => path.prefix(&[&[Place::Key("globals")], key.as_slice()].concat()),
            (Some(slot), key) => {
                path.prefix(
                    key.map(|key| [Place::Key("components"), key]).as_slice().as_flattened(),
                );
                path.prefix(&[Place::Key("nodes"), Place::Index(slot - 1)]);
            }
        }
        Target { path, is_key: self.problem.is_about_key }
    }
}

#[derive(Default)]
struct List {
    findings: Vec<Finding>,
    counts: Vec<(DiagnosticKind, usize)>,
    /// The findings that stand for all of their like, by what makes them alike.
    firsts: HashMap<(Option<SmolStr>, Vec<Step>, String), usize>,
}

impl List {
    fn push(&mut self, site: Site, problem: Problem) {
        use DiagnosticKind::{NewerVersion, Registry, UnknownComponent, UnknownData};
        // These are about a type, and would otherwise be repeated for each node that has it.
        let likeness =
            matches!(problem.kind, UnknownComponent | UnknownData | NewerVersion | Registry).then(
                || {
                    let keys = problem.path.0.iter().filter(|step| matches!(step, Step::Key(_)));
                    (site.component.clone(), keys.cloned().collect(), problem.message.clone())
                },
            );
        if let Some(&first) = likeness.as_ref().and_then(|likeness| self.firsts.get(likeness)) {
            self.findings[first].occurrences += 1;
        } else if self.count(problem.kind) <= MOST_OF_A_KIND {
            self.firsts.extend(likeness.map(|likeness| (likeness, self.findings.len())));
            self.findings.push(Finding { site, problem, occurrences: 1 });
        }
    }

    /// Counts one more of this kind, and returns the total.
    fn count(&mut self, kind: DiagnosticKind) -> usize {
        let place =
            self.counts.iter().position(|&(counted, _)| counted == kind).unwrap_or_else(|| {
                self.counts.push((kind, 0));
                self.counts.len() - 1
            });
        self.counts[place].1 += 1;
        self.counts[place].1
    }

    fn into_diagnostics(
        mut self,
        graph: &Graph<impl Storage>,
        text: Option<&str>,
    ) -> Vec<Diagnostic> {
        self.findings.sort_by_key(|finding| finding.site.slot);
        let positions = text
            .filter(|_| !self.findings.is_empty())
            .map(|text| positions(text, &self.offsets(text)));
        let mut positions = positions.unwrap_or_default().into_iter();
        let describe = |Finding { site, problem, occurrences }| {
            let component = site.component.as_deref().map(|key| split_key(key).0);
            let mut diagnostic = graph.diagnostic(site.slot, component, problem);
            diagnostic.position = positions.next().flatten();
            diagnostic.occurrences = occurrences;
            diagnostic
        };
        let mut diagnostics: Vec<_> = self.findings.into_iter().map(describe).collect();
        diagnostics.sort_by_key(|diagnostic| diagnostic.position);
        for (kind, count) in self.counts.into_iter().filter(|&(_, count)| count > MOST_OF_A_KIND) {
            let message =
                format!("{} more problems of this kind are not listed", count - MOST_OF_A_KIND);
            diagnostics.push(Diagnostic::new(kind, message));
        }
        diagnostics
    }

    fn offsets(&self, text: &str) -> Vec<Option<usize>> {
        let unplaced = self.findings.iter().filter(|finding| finding.site.offset.is_none());
        let mut located =
            locate(text, &unplaced.map(Finding::target).collect::<Vec<_>>()).into_iter();
        self.findings.iter().map(|finding| finding.site.offset.or_else(|| located.next())).collect()
    }
}

pub(crate) struct Findings {
    errors: List,
    warnings: List,
    /// Whether warnings count as errors.
    is_strict: bool,
    /// The errors and the warnings of other files, which this one needed.
    adopted: [Vec<Diagnostic>; 2],
    /// Where each component starts, in a text that is not laid out as ours are.
    origins: HashMap<(Slot, SmolStr), usize>,
}

impl Findings {
    pub fn new(is_strict: bool) -> Self {
        let origins = HashMap::default();
        Self {
            errors: List::default(),
            warnings: List::default(),
            is_strict,
            adopted: Default::default(),
            origins,
        }
    }

    /// Places all that is found from now on about a component at `offset`.
    #[cfg(feature = "import")]
    pub fn set_origin(&mut self, slot: Slot, key: SmolStr, offset: usize) {
        self.origins.insert((slot, key), offset);
    }

    fn placed(&self, site: Site) -> Site {
        let origin = || self.origins.get(&(site.slot?, site.component.clone()?)).copied();
        Site { offset: site.offset.or_else(origin), ..site }
    }

    #[cold]
    pub fn error(&mut self, site: Site, problem: impl Into<Problem>) {
        self.errors.push(self.placed(site), problem.into());
    }

    #[cold]
    pub fn warning(&mut self, site: Site, problem: Problem) {
        let site = self.placed(site);
        if self.is_strict { &mut self.errors } else { &mut self.warnings }.push(site, problem);
    }

    /// Warns of a reference to a node that is `absent`, such as "not in the file".
    pub fn dangling(&mut self, reference: Reference, absent: &str) {
        if reference.may_exist {
            return;
        }
        let message = format!("refers to node {}, which is {absent}", clip(&reference.spelled));
        let problem = Problem {
            path: reference.path,
            ..Problem::new(DiagnosticKind::DanglingReference, message)
        };
        self.warning(
            Site { slot: reference.holder, component: reference.component, offset: None },
            problem,
        );
    }

    /// Takes on what a prefab's own load had to say. An error comes with one of this file's.
    pub fn adopt(&mut self, errors: Vec<Diagnostic>, warnings: Vec<Diagnostic>) {
        self.adopted[0].extend(errors);
        self.adopted[1].extend(warnings);
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.findings.is_empty()
    }

    /// There must be an error.
    pub fn into_error(self, graph: &Graph, text: Option<&str>) -> Error {
        self.finish(graph, text).expect_err("an error was noted")
    }

    /// The errors, or if there are none the warnings. `text` is the file that the paths lead into.
    pub fn finish(
        self,
        graph: &Graph<impl Storage>,
        text: Option<&str>,
    ) -> Result<Vec<Diagnostic>> {
        // The cause comes first.
        let [mut errors, mut warnings] = self.adopted;
        errors.extend(self.errors.into_diagnostics(graph, text));
        Error::check(errors)?;
        warnings.extend(self.warnings.into_diagnostics(graph, text));
        Ok(warnings)
    }
}

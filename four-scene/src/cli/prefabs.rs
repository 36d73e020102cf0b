//! Following a file's instances: to the files that they name, and into those that are lazy.

use std::collections::{BTreeSet, HashMap};
use std::io::ErrorKind;
use std::path::PathBuf;

use smol_str::SmolStr;

use super::asset_keys;
use super::input::Input;
use crate::base::budget::Budget;
use crate::base::error::{Diagnostic, Error, Result};
use crate::base::id::NodeId;
use crate::base::sources::{Need, resolve};
use crate::edit::Loading;
use crate::format::{LoadOptions, Reading, check_after_prefabs, unreadable};
use crate::graph::{Document, Graph, Storage};
use crate::hosts::scene::Scene;
use crate::model::link::{AnyLink, Link};

/// A scene and every prefab that it leads to, lazily or not, each once.
pub(super) struct Network {
    /// The scene comes first, and nearer prefabs before further ones.
    pub files: Vec<File>,
}

#[derive(Default)]
pub(super) struct File {
    /// Relative to the scene, or from the asset root. Empty for the scene itself.
    pub source: SmolStr,
    /// From the working directory.
    pub path: PathBuf,
    /// The first file that names it.
    pub named_by: PathBuf,
    /// Why nothing more is known of it.
    pub error: Option<Error>,
    /// The places in the graph of the prefabs that it names.
    pub prefabs: BTreeSet<usize>,
    /// Those of them that its own nodes load at once.
    pub eager_prefabs: BTreeSet<usize>,
    pub has_lazy_links: bool,
    pub referenced_keys: BTreeSet<SmolStr>,
    pub embedded_keys: BTreeSet<SmolStr>,
}

impl Network {
    /// Fails only if `input` itself does not parse, or the files together go beyond the budget.
    pub fn of(input: &Input, options: &LoadOptions) -> Result<Self> {
        let home = input.shown_home(options);
        let reading = &Reading::new(options, &home);
        let mut graph = Self { files: vec![File { path: input.name.clone(), ..File::default() }] };
        let mut places = HashMap::from([(identity(&input.name, options), 0)]);
        graph.add_content(
            0,
            &input.document_within(options, &reading.budget)?,
            &mut places,
            reading,
        );
        let mut next = 1;
        while let Some(file) = graph.files.get_mut(next) {
            let as_scene = file.as_scene(options);
            let loaded =
                file.read(reading).and_then(|it| it.document_within(&as_scene, &reading.budget));
            input.named(check_after_prefabs(&reading.budget))?;
            match loaded {
                Ok(document) => graph.add_content(next, &document, &mut places, reading),
                Err(error) => file.error = Some(error),
            }
            next += 1;
        }
        Ok(graph)
    }

    fn add_content(
        &mut self,
        place: usize,
        document: &Document,
        places: &mut HashMap<PathBuf, usize>,
        reading: &Reading<'_>,
    ) {
        let named_by = self.files[place].source.clone();
        let resolve = reading.home.resolver_for(&named_by);
        let eager = own_links(&document.graph).into_iter().filter(|(_, link)| !link.is_lazy);
        let eager: BTreeSet<_> = eager.map(|(_, link)| link.source).collect();
        let mut seen = BTreeSet::new();
        for (written, is_lazy) in document.graph.sources() {
            self.files[place].has_lazy_links |= is_lazy;
            if !seen.insert(written) {
                continue;
            }
            let source = resolve(written);
            let path = reading.path_of(&source);
            let prefab = *places.entry(identity(&path, reading.options)).or_insert_with(|| {
                let named_by = self.files[place].path.clone();
                self.files.push(File { source, path, named_by, ..File::default() });
                self.files.len() - 1
            });
            self.files[place].prefabs.insert(prefab);
            self.files[place].eager_prefabs.extend(eager.contains(written).then_some(prefab));
        }
        self.files[place].referenced_keys = asset_keys::referenced_by(document);
        self.files[place].embedded_keys = document.embedded_keys().map(SmolStr::new).collect();
    }
}

impl File {
    /// Reads a prefab as a load would. `reading` is that of the scene.
    pub fn read(&self, reading: &Reading<'_>) -> Result<Input> {
        let mut content = reading.read(&self.source, Need::Prefab).map_err(|error| {
            let problem = unreadable(&self.path.to_string_lossy(), &error);
            let unread = Error::new(problem.kind, problem.message);
            // The cure for a refusal may lie in the link.
            let is_refused = error.kind() == ErrorKind::PermissionDenied;
            if is_refused { unread.in_file(&self.named_by) } else { unread }
        })?;
        let bytes = std::mem::take(&mut content.bytes);
        Ok(Input::of_file(&self.path, bytes, reading.options.limits).used_by(reading.home))
    }

    /// `options` for loading this prefab as a scene. A resolver still sees what it would have seen.
    pub fn as_scene(&self, options: &LoadOptions) -> LoadOptions {
        let Some(resolver) = options.resolver.clone() else { return options.clone() };
        let named_by = self.source.clone();
        options.clone().resolver(move |source: &str| resolver.read(&resolve(&named_by, source)))
    }
}

/// The same for every path that leads to one file.
pub(super) fn identity(path: &std::path::Path, options: &LoadOptions) -> PathBuf {
    let real = options.resolver.is_none().then(|| path.canonicalize().ok());
    real.flatten().unwrap_or_else(|| path.into())
}

/// The links that a file's own nodes have, as opposed to the members of its instances.
pub(super) fn own_links(graph: &Graph) -> Vec<(NodeId, Link)> {
    let own = graph.links().into_iter().filter(|&(slot, _)| graph.owner(slot).is_none());
    let parsed = |link| match link {
        AnyLink::Parsed(link) => Some(link.clone()),
        AnyLink::Written(json) => Link::parse(json).ok(),
    };
    own.filter_map(|(slot, link)| Some((graph.tree.node(slot).id, parsed(link)?))).collect()
}

/// Loads and unloads each placeholder whose link the scene's own file has, and that is `wanted`.
/// That checks its overrides and brings them up to date. Returns the errors; the scene gets the
/// warnings.
///
/// It goes no deeper than the file's links nest, so scenes may hold each other lazily.
pub(super) fn visit_placeholders(
    scene: &mut Scene,
    wanted: fn(&Link) -> bool,
    budget: &Budget,
) -> Vec<Diagnostic> {
    let mut tour = Tour { wanted, budget, errors: Vec::new(), broken: BTreeSet::new() };
    for (instance, link) in own_links(&scene.graph) {
        tour.visit(scene, instance, &link);
    }
    tour.errors
}

/// After this many errors no further placeholder is loaded.
const MOST_ERRORS: usize = 1000;

struct Tour<'t> {
    wanted: fn(&Link) -> bool,
    budget: &'t Budget,
    errors: Vec<Diagnostic>,
    /// The prefabs that have errors of their own, which they would only repeat.
    broken: BTreeSet<PathBuf>,
}

impl Tour<'_> {
    fn visit(&mut self, scene: &mut Scene, instance: NodeId, link: &Link) {
        let is_over = self.budget.check().is_err() || self.errors.len() >= MOST_ERRORS;
        let Some(source) =
            scene.prefab_source(instance).filter(|_| !is_over && (self.wanted)(link))
        else {
            return;
        };
        let (source, was_loaded) = (SmolStr::new(source), scene.is_loaded(instance));
        let identity = |scene: &Scene| scene.graph.ledger.home.identity(&source);
        if !self.broken.is_empty() && self.broken.contains(&identity(scene)) {
            return;
        }
        let loading = Loading { budget: self.budget.clone(), ..scene.loading() };
        if let Err(error) = scene.load_subtree_with(instance, loading) {
            if error.diagnostics().iter().any(|it| it.file().is_some()) {
                self.broken.insert(identity(scene));
            }
            return self.errors.extend_from_slice(error.diagnostics());
        }
        for (member, inner) in link.inner_links() {
            let member = scene.graph.ledger.scope(instance).id(NodeId::spelled(member));
            self.visit(scene, member, inner);
        }
        if !was_loaded {
            // The prefab stays, or the next instance would read it again.
            if let Err(error) = scene.unload_keeping_prefab(instance) {
                self.errors.extend_from_slice(error.diagnostics());
            }
        }
    }
}

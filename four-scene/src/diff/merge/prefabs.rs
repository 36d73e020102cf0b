//! The prefabs that a merge can read. It goes on without any that it cannot.

use std::sync::Arc;

use foldhash::HashMap;
use smol_str::SmolStr;

use crate::base::sources::{Home, Need, resolve};
use crate::format::{LoadOptions, Reading};
use crate::graph::Graph;
use crate::io::{Library, Purpose};
use crate::ledger::Templates;
use crate::model::Template;

pub(super) struct Prefabs {
    pub home: Home,
    options: LoadOptions,
    templates: HashMap<SmolStr, Option<Arc<Template>>>,
}

impl Prefabs {
    pub fn of(ours: &Graph, options: &LoadOptions) -> Self {
        let mut home = ours.ledger.home.clone();
        let resolver = options.resolver.clone().or(home.resolver.take());
        LoadOptions { resolver, ..options.within(&home) }.apply_to(&mut home);
        let options = LoadOptions::new().limits(ours.ledger.limits);
        Self { home, options, templates: HashMap::default() }
    }

    /// It has no types, and is good only for its hierarchy.
    pub fn template(&mut self, source: &str) -> Option<Arc<Template>> {
        let read = || {
            let (reading, none) = (Reading::later(&self.options, &self.home), Templates::default());
            let mut library = Library::new(&reading, &none, Purpose::Outline);
            library.read(source).ok().filter(Vec::is_empty)?;
            library.fresh.get(&resolve("", source)).cloned()
        };
        self.templates.entry(source.into()).or_insert_with(read).clone()
    }

    pub fn exists(&self, source: &str) -> bool {
        Reading::later(&self.options, &self.home).read(&resolve("", source), Need::Prefab).is_ok()
    }
}

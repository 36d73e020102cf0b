//! The prefabs that a scene has read, so that it reads each once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use smol_str::SmolStr;

use crate::model::{Demand, Template};

#[derive(Clone, Default)]
pub(crate) struct Templates {
    /// Each with every source that has led to it.
    by_file: HashMap<PathBuf, (Arc<Template>, Vec<SmolStr>)>,
    by_source: HashMap<SmolStr, Arc<Template>>,
    /// What is remembered of those that were removed, so that a save need not read them again.
    former_demands: HashMap<SmolStr, Demand>,
}

impl Templates {
    pub fn is_empty(&self) -> bool {
        self.by_file.is_empty()
    }

    /// `source` has been resolved.
    pub fn get(&self, source: &str) -> Option<&Arc<Template>> {
        self.by_source.get(source)
    }

    pub fn demand(&self, source: &str) -> Option<Demand> {
        self.get(source).map(|it| it.demand).or_else(|| self.former_demands.get(source).copied())
    }

    pub fn of_file(&self, file: &Path) -> Option<&Arc<Template>> {
        self.by_file.get(file).map(|(template, _)| template)
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.by_file.keys()
    }

    /// If its file has a template already, `source` leads to that one.
    pub fn insert(&mut self, source: SmolStr, template: Arc<Template>) {
        if !self.by_source.contains_key(&source) {
            let file = self.by_file.entry(template.file.clone());
            let (template, sources) = file.or_insert((template, Vec::new()));
            sources.push(source.clone());
            self.by_source.insert(source, template.clone());
        }
    }

    /// Returns the file's template, with the sources that led to it.
    pub fn remove(&mut self, file: &Path) -> Option<(Arc<Template>, Vec<SmolStr>)> {
        let (template, sources) = self.by_file.remove(file)?;
        sources.iter().for_each(|source| _ = self.by_source.remove(source));
        self.former_demands.extend(sources.iter().map(|source| (source.clone(), template.demand)));
        Some((template, sources))
    }

    pub fn extend(&mut self, other: Self) {
        other.by_source.into_iter().for_each(|(source, template)| self.insert(source, template));
    }
}

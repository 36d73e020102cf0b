//! The command's component types, and what to say about components that have none.

use std::collections::BTreeSet;

use super::console::{Console, counted};
use super::input::Input;
use super::prefabs::visit_placeholders;
use crate::base::budget::Budget;
use crate::base::error::{Diagnostic, DiagnosticKind, Error, Result, nearest, quote, suggestion};
use crate::format::{LoadOptions, Registry, SaveOptions};
use crate::hosts::scene::Scene;
use crate::io::{Read, typed};
use crate::model::link::Link;
use crate::model::other_tools::is_imported;

const OUR_NAMESPACE: &str = "four:";
const MOST_NAMES_LISTED: usize = 6;

/// `options` without their policies, for a load whose content is to be written back.
pub(super) fn lossless(options: &LoadOptions) -> LoadOptions {
    let LoadOptions {
        registry, limits, context, resolver, folder, asset_root, confinement, ..
    } = options.clone();
    LoadOptions {
        registry,
        limits,
        context,
        resolver,
        folder,
        asset_root,
        confinement,
        ..LoadOptions::new()
    }
}

/// How to save what was loaded with `options`. The scene itself holds their limits and context.
pub(super) fn saving(options: &LoadOptions) -> SaveOptions {
    SaveOptions { registry: options.registry.clone(), ..SaveOptions::new() }
}

pub(super) struct Types {
    pub registry: Registry,
    /// Whether only four-scene's own types are linked. A project's components are then unknown as
    /// a matter of course, which is worth one note and not a warning for each.
    pub is_stock: bool,
    /// The components that the stock command has met and has no type for.
    unknown_names: BTreeSet<String>,
}

impl Types {
    pub fn of(options: &LoadOptions) -> Result<Self> {
        let registry = Registry::given_or_linked(&options.registry)?;
        let is_stock = registry.components().all(|info| info.name().starts_with(OUR_NAMESPACE));
        Ok(Self { registry, is_stock, unknown_names: BTreeSet::new() })
    }

    /// Loads a typed scene. Its diagnostics are fit to print.
    pub fn load(&mut self, input: &Input, options: &LoadOptions) -> Result<Scene> {
        self.fit_to_print(input.scene(options, &input.budget, typed))
    }

    /// As [`Self::load`], and also loads and unloads the lazy instances that are `wanted`. All of
    /// that is charged to `budget`.
    pub fn load_with_lazy(
        &mut self,
        input: &Input,
        options: &LoadOptions,
        read: Read,
        wanted: fn(&Link) -> bool,
        budget: &Budget,
    ) -> Result<Scene> {
        self.fit_to_print(input.scene(options, budget, read).and_then(|mut scene| {
            input.named(Error::check(visit_placeholders(&mut scene, wanted, budget)))?;
            Diagnostic::name_file(&mut scene.warnings, &input.name);
            Ok(scene)
        }))
    }

    fn fit_to_print(&mut self, loaded: Result<Scene>) -> Result<Scene> {
        if !self.is_stock {
            return loaded;
        }
        match loaded {
            Ok(mut scene) => {
                scene.warnings.retain(|warning| !self.is_expected(warning));
                scene.warnings = self.reworded(&scene.warnings);
                Ok(scene)
            }
            Err(error) => {
                error.diagnostics().iter().for_each(|error| _ = self.is_expected(error));
                let errors = self.reworded(error.diagnostics());
                Err(Error::check(errors).expect_err("an error has a diagnostic"))
            }
        }
    }

    /// Whether this only says that a project's type is not linked. If so, it goes into the note.
    fn is_expected(&mut self, diagnostic: &Diagnostic) -> bool {
        let name = diagnostic.component();
        let is_ours =
            |name: &str| name.starts_with(OUR_NAMESPACE) || nearest(name, self.names()).is_some();
        let is_expected =
            diagnostic.kind() == DiagnosticKind::UnknownComponent && !name.is_some_and(is_ours);
        let noted = name.filter(|name| is_expected && !is_imported(name));
        self.unknown_names.extend(noted.map(str::to_owned));
        is_expected
    }

    /// The library advises on linking a crate, which is no use to someone who installed a command.
    fn reworded(&self, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
        let reword = |diagnostic: &Diagnostic| match (diagnostic.kind(), diagnostic.component()) {
            (DiagnosticKind::UnknownComponent, Some(name)) => {
                let near = suggestion(name, self.names());
                diagnostic.with_message(format!("this command has no type of this name{near}"))
            }
            _ => diagnostic.clone(),
        };
        diagnostics.iter().map(reword).collect()
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.registry.components().map(|info| -> &str { info.name() })
    }

    /// Says, once for all files, which components were not `treated`, such as "checked".
    pub fn note_unknown(&self, treated: &str, console: &mut Console) {
        if self.unknown_names.is_empty() {
            return;
        }
        let names = self.unknown_names.iter().take(MOST_NAMES_LISTED);
        let mut names: Vec<_> = names.map(|name| quote(name)).collect();
        if self.unknown_names.len() > names.len() {
            names.push("…".to_owned());
        }
        console.note(format_args!(
            "not {treated}, since this command has only four-scene's own types: {} ({}). \
             Your project's own tool has yours too; see --help",
            counted(self.unknown_names.len(), "component"),
            names.join(", "),
        ));
    }
}

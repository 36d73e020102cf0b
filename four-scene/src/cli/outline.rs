//! Expanding a document's instances with no types, as far as they go, for `tree` to show.

use std::collections::BTreeSet;

use super::input::Input;
use crate::error::{Diagnostic, DiagnosticKind, Result};
use crate::files::Reading;
use crate::format::{Expand, Loaded, Loader};
use crate::host::Host;
use crate::io::{Source, untyped};
use crate::options::LoadOptions;
use crate::prefab::{Library, sources_of};

/// Gives the eager instances in `host` their members, and returns what kept any from it.
///
/// Every instance keeps its link, also within a prefab. The result is not fit to be saved.
pub(super) fn expand(host: &mut Host, input: &Input, options: &LoadOptions) -> Vec<Diagnostic> {
    let home = input.shown_home(options);
    let reading = &Reading { budget: input.budget.clone(), ..Reading::new(options, &home) };
    let library = Library::new(reading, read_prefab, Default::default());
    // Reading these first keeps their problems from being hidden by one of the file's own.
    let eager = sources_of(host).into_iter().filter(|&(_, is_lazy)| !is_lazy);
    let sources: BTreeSet<_> = eager.map(|(source, _)| source).collect();
    let mut problems: Vec<_> =
        sources.into_iter().flat_map(|source| library.read(source).unwrap_or_default()).collect();
    problems.extend(expand_with(host, reading, &library));
    Diagnostic::name_file(&mut problems, &input.name);
    problems
}

/// Never fails, so that a broken prefab does not hide the one that holds it. Its warnings are errors.
fn read_prefab(bytes: &[u8], reading: &Reading<'_>, prefabs: &dyn Expand) -> Result<Loaded> {
    let loaded = Source::with_bytes(bytes, &reading.options.limits, |it| untyped(it, reading));
    Ok(match loaded {
        Ok(Loaded { mut host, .. }) => {
            let warnings = expand_with(&mut host, reading, prefabs);
            // A template has the links of placeholders only.
            host.prefabs.loaded.clear();
            Loaded { host, warnings }
        }
        Err(error) => Loaded { host: Host::default(), warnings: error.diagnostics().to_vec() },
    })
}

fn expand_with(host: &mut Host, reading: &Reading<'_>, prefabs: &dyn Expand) -> Vec<Diagnostic> {
    use DiagnosticKind::{UnappliedOverride, UnknownData};
    let mut loader = Loader::of_host(std::mem::take(host), reading.rules(None, None));
    prefabs.expand(&mut loader);
    *host = loader.host;
    match loader.findings.finish(host, None) {
        // Whether an override applies depends on the types, and is for `check` to say.
        Ok(mut problems) => {
            problems.retain(|problem| !matches!(problem.kind(), UnappliedOverride | UnknownData));
            problems
        }
        Err(error) => error.diagnostics().to_vec(),
    }
}

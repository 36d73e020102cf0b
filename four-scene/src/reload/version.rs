//! One version of a scene's file, in the form that is compared.

use std::cell::Cell;
use std::path::Path;

use foldhash::HashSet;

use crate::budget::Budget;
use crate::error::{Diagnostic, Result};
use crate::files::Reading;
use crate::format::{Expand, Loaded, Loader};
use crate::host::Host;
use crate::id::NodeId;
use crate::io::{parse_prefab, with_prefabs};
use crate::prefab::Link;

#[derive(Default)]
pub(super) struct Version {
    /// The file's own nodes, with each component as this build would save it. So neither a respelling
    /// nor an upgrade is a change.
    pub host: Host,
    /// The eager instances that stayed placeholders, because their prefabs were missing.
    pub missing: HashSet<NodeId>,
}

/// Takes a copy of the file's own nodes, just before the members of its instances join them.
struct Interceptor<'i> {
    library: Option<&'i dyn Expand>,
    own: Cell<Option<Result<Host>>>,
}

impl Expand for Interceptor<'_> {
    fn expand(&self, loader: &mut Loader<'_>) {
        self.own.set(Some(untyped(&loader.host, loader.rules.budget)));
        self.library.inspect(|library| library.expand(loader));
    }
}

impl Version {
    /// Loads a file as any other load would, prefabs and all.
    pub fn load(
        bytes: &[u8],
        path: Option<&Path>,
        reading: &Reading<'_>,
    ) -> Result<(Self, Loaded)> {
        let mut host = Host::default();
        let loaded = with_prefabs(reading, |library| {
            let loaded;
            (host, loaded) = read(bytes, path, reading, Some(library))?;
            Ok(loaded)
        })?;
        let Host { tree, prefabs, .. } = &loaded.host;
        let eager = loaded.host.links().filter(|(_, link)| !Link::is_lazy_in(link));
        let missing = eager
            .map(|(slot, _)| tree.node(slot).id)
            .filter(|id| !prefabs.loaded.contains_key(id))
            .collect();
        Ok((Self { host, missing }, loaded))
    }

    /// Reads a file that is known to load, and none of its prefabs.
    pub fn without_prefabs(
        bytes: &[u8],
        path: Option<&Path>,
        reading: &Reading<'_>,
    ) -> Result<Self> {
        let options = &reading.options.clone().strict(false).keep_invalid(true);
        read(bytes, path, &Reading { options, ..reading.clone() }, None)
            .map(|(host, _)| Self { host, ..Self::default() })
    }
}

/// Returns the file's own nodes beside what was loaded.
fn read(
    bytes: &[u8],
    path: Option<&Path>,
    reading: &Reading<'_>,
    library: Option<&dyn Expand>,
) -> Result<(Host, Loaded)> {
    let interceptor = Interceptor { library, own: Cell::new(None) };
    let mut loaded = parse_prefab(bytes, &reading.of_size(bytes.len()), &interceptor)?;
    path.inspect(|path| Diagnostic::name_file(&mut loaded.warnings, path));
    let mut host = interceptor.own.take().expect("a load that succeeds expands its prefabs")?;
    host.prefabs.home.clone_from(reading.home);
    Ok((host, loaded))
}

/// A copy whose components are all payloads. Unlike a document, it has the members of instances.
pub(super) fn untyped(host: &Host, budget: &Budget) -> Result<Host> {
    let (mut copy, mut encoder) = (host.without_columns(), host.codec().encoder);
    encoder.budget = budget.clone();
    for column in &host.columns.all {
        let name = column.info.name();
        for (row, &slot) in column.holders().iter().enumerate() {
            encoder.clear();
            let payload = column.payload(row, &mut encoder, &host.tree.labels);
            let (payload, _) = payload.map_err(|fault| host.error(slot, name, fault.into()))?;
            copy.tree.node_mut(slot).extra_mut().payloads.insert(name.into(), payload);
        }
    }
    Ok(copy)
}

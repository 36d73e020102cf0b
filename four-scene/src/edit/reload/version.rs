//! One version of a scene's file, in the form that is compared.

use std::path::Path;

use foldhash::HashSet;

use crate::base::error::{Diagnostic, Result};
use crate::base::id::NodeId;
use crate::format::{Loaded, Reading};
use crate::graph::Graph;
use crate::io::{Purpose, with_library};
use crate::ledger::Instance;

#[derive(Default)]
pub(crate) struct Version {
    /// The file's own nodes, with each component as this build would save it. So neither a respelling
    /// nor an upgrade is a change.
    pub graph: Graph,
    /// The eager instances that stayed placeholders, because their prefabs were missing.
    pub missing: HashSet<NodeId>,
}

impl Version {
    /// Loads a file as any other load would, prefabs and all.
    pub fn load(
        bytes: &[u8],
        path: Option<&Path>,
        reading: &Reading<'_>,
    ) -> Result<(Self, Loaded)> {
        let (graph, loaded) = read(bytes, path, reading, true)?;
        let is_missing = |it: &Instance| !it.link().is_lazy && it.expansion().is_none();
        let instances = loaded.graph.ledger.instances();
        let missing = instances.filter_map(|(id, it)| is_missing(it).then_some(id)).collect();
        Ok((Self { graph, missing }, loaded))
    }

    /// Reads a file that is known to load, and none of its prefabs.
    pub fn without_prefabs(
        bytes: &[u8],
        path: Option<&Path>,
        reading: &Reading<'_>,
    ) -> Result<Self> {
        let options = &reading.options.clone().strict(false).keep_invalid(true);
        read(bytes, path, &Reading { options, ..reading.clone() }, false)
            .map(|(graph, _)| Self { graph, ..Self::default() })
    }
}

/// Returns the file's own nodes beside what was loaded.
fn read(
    bytes: &[u8],
    path: Option<&Path>,
    reading: &Reading<'_>,
    expands: bool,
) -> Result<(Graph, Loaded)> {
    let mut own = None;
    let mut loaded = with_library(reading, Purpose::Compare { expands }, |library| {
        let loaded = crate::io::load::prefab(bytes, &reading.of_size(bytes.len()), library);
        own = library.own_nodes.take();
        loaded
    })?;
    path.inspect(|path| Diagnostic::name_file(&mut loaded.warnings, path));
    let mut own = own.expect("a load that succeeds gets to its prefabs")?;
    own.ledger.home.clone_from(reading.home);
    Ok((own, loaded))
}

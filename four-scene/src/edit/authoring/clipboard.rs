//! Text has no folder, so a copy says in its `meta` where its relative sources start.

use smol_str::format_smolstr;

use crate::base::sources::{Home, real, resolve, source_between};
use crate::codec::json::Json;
use crate::graph::Graph;

/// A path from the asset root, since no other means the same to another program.
const FOLDER: &str = "four:copied-from";

pub(crate) fn note_folder(copy: &mut Graph) {
    let home = &copy.ledger.home;
    let way = home.asset_root.as_deref().zip(home.folder.as_deref()).and_then(|(root, folder)| {
        let (root, folder) = (real(root), real(folder));
        source_between(&root, &folder).ok().filter(|_| folder.starts_with(&root))
    });
    if let Some(way) = way.filter(|_| !copy.paths().is_empty()) {
        copy.ledger.sections.meta =
            Some(Json::wrap(FOLDER, Json::String(format_smolstr!("/{way}"))));
    }
}

/// Gives a copy that came as text its folder back, as far as that is under the asset root of `home`.
pub(crate) fn take_in_folder(copy: &mut Graph, home: &Home) {
    let Some(meta) = copy.ledger.sections.meta.take_if(|meta| meta.get(FOLDER).is_some()) else {
        return;
    };
    let way = meta.get(FOLDER).and_then(Json::as_str).map(|way| resolve("", way));
    if let (Some(way), Some(root), None) = (way, &home.asset_root, &copy.ledger.home.folder) {
        let folder = real(&root.join(way.trim_start_matches('/')));
        copy.ledger.home.folder = folder.starts_with(real(root)).then_some(folder);
    }
}

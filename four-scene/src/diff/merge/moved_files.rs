//! Keeping links true where one side has moved a prefab, or the scene itself.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;

use smol_str::SmolStr;

use super::disputes::{Cause, Dispute};
use super::links::{instances, link_of};
use super::prefabs::Prefabs;
use super::sides::{Conflict, Side, Sides};
use crate::base::error::{ValuePath, quote};
use crate::base::sources::{Home, Relocation, real, resolve};
use crate::graph::{Document, Graph};
use crate::model::link::AnyLink;
use crate::model::node::INSTANCE;

/// One side has taken the file to another folder, which is where the result lies.
pub(crate) struct SceneMove {
    pub mover: Side,
    pub from: PathBuf,
}

impl SceneMove {
    /// The move that shows in where the base, ours and theirs were loaded from.
    pub(crate) fn seen_in(versions: [&Document; 3]) -> Option<Self> {
        let [base, ours, theirs] =
            versions.map(|it| it.graph.ledger.home.folder.as_deref().map(real));
        let is_moved = base == theirs && ours.is_some() && ours != base;
        base.filter(|_| is_moved).map(|from| Self { mover: Side::Ours, from })
    }
}

type NewSources = BTreeMap<SmolStr, SmolStr>;

/// Rewrites the paths in the other versions as each side's moves call for. Returns the links for which
/// nothing shows what is right.
pub(super) fn follow(
    versions: &mut Sides<Cow<'_, Document>>,
    scene_move: Option<&SceneMove>,
    prefabs: &mut Prefabs,
) -> Vec<Dispute> {
    let graphs = versions.as_ref().map(|document| &document.graph);
    let mut disputes = Vec::new();
    let [by_us, by_them] = [Side::Ours, Side::Theirs].map(|side| {
        let graphs = graphs.favouring(side);
        let mut moved = moved_prefabs(graphs, prefabs);
        disputes.extend(new_links(
            graphs,
            &mut moved,
            scene_move.filter(|it| it.mover == side),
            prefabs,
        ));
        moved
    });
    let Sides { base, favoured: ours, other: theirs, .. } = versions;
    for (version, moved) in [(&mut *base, &by_us), (theirs, &by_us)] {
        rewrite(version, moved);
    }
    for version in [base, ours] {
        rewrite(version, &by_them);
    }
    disputes
}

fn rewrite(version: &mut Cow<'_, Document>, moved: &NewSources) {
    if !moved.is_empty() {
        let (graph, new) = (&mut version.to_mut().graph, |old: &str| {
            moved.get(old).cloned().unwrap_or(old.into())
        });
        graph.rewrite_sources(&new);
        graph.move_path_keys(&new);
    }
}

/// The sources that the favoured side has changed throughout, without meaning another prefab.
fn moved_prefabs(graphs: Sides<&Graph>, prefabs: &Prefabs) -> NewSources {
    let mut successors: BTreeMap<&str, Option<&str>> = BTreeMap::new();
    for (id, link) in instances(graphs.base) {
        let source = |graph| link_of(graph, id)?.get("source")?.as_str();
        let Some((old, new)) =
            link.get("source").and_then(|it| it.as_str()).zip(source(graphs.favoured))
        else {
            continue;
        };
        let is_move =
            old != new && source(graphs.other).is_none_or(|other| other == old || other == new);
        let successor = successors.entry(old).or_insert(Some(new));
        successor.take_if(|known| *known != new || !is_move);
    }
    successors.retain(|_, new| new.is_some());
    let still_named =
        if successors.is_empty() { Default::default() } else { graphs.favoured.paths() };
    let is_moved = |&(old, new): &(&str, &str)| {
        let keeps_name = old.rsplit('/').next() == new.rsplit('/').next();
        !still_named.contains(old)
            && match (prefabs.exists(old), prefabs.exists(new)) {
                (true, true) => prefabs.home.is_same_file(old, new),
                (false, true) => true,
                // A merge by git sees only our files.
                (_, false) => keeps_name,
            }
    };
    let pairs = successors.into_iter().filter_map(|(old, new)| Some((old, new?)));
    pairs.filter(is_moved).map(|(old, new)| (old.into(), new.into())).collect()
}

/// Adds to `moved` the sources that only the other side names, if the favoured side has moved the scene.
fn new_links(
    graphs: Sides<&Graph>,
    moved: &mut NewSources,
    scene_move: Option<&SceneMove>,
    prefabs: &Prefabs,
) -> Vec<Dispute> {
    if scene_move.is_none() && moved.is_empty() {
        return Vec::new();
    }
    let is_relative = |source: &SmolStr| !resolve("", source).starts_with('/');
    let Sides { base, favoured, other, .. } =
        graphs.map(|graph| Vec::from_iter(graph.paths().into_iter().filter(is_relative)));
    let keeps_any = base.iter().any(|source| favoured.contains(source));
    // Without `scene_move`, only the mending of all its links shows that the scene has moved.
    if keeps_any && (moved.is_empty() || scene_move.is_none()) {
        return Vec::new();
    }
    let relocation = scene_move.and_then(|it| {
        let mut former = Home::default();
        former.folder = Some(it.from.clone());
        Relocation::of(&former, prefabs.home.folder.as_deref()).ok()?
    });
    let (has_mended_all, mut stray) = (!keeps_any && !moved.is_empty(), Vec::new());
    for source in other.into_iter().filter(|it| !base.contains(it) && !favoured.contains(it)) {
        let relocated = relocation.as_ref().map(|it| it.apply(&source));
        let is_found = |it: &SmolStr| graphs.side == Side::Ours && prefabs.exists(it);
        match relocated {
            Some(relocated)
                if has_mended_all || is_found(&relocated) && !prefabs.exists(&source) =>
            {
                moved.insert(source, relocated);
            }
            _ if prefabs.exists(&source) => {}
            _ => stray.push(source),
        }
    }
    let (mover, linker) = (graphs.side, graphs.side.opposite());
    let dispute = |(node, link)| {
        let (source, _) =
            AnyLink::Written(link).sources().into_iter().find(|it| stray.contains(&it.0.into()))?;
        let message = format!(
            "{mover} moved files, and {linker} links to {}, which is not there",
            quote(source)
        );
        let conflict =
            Conflict { node: Some(node), path: ValuePath::of_keys(&[INSTANCE]), message };
        Some(Dispute { conflict, cause: Cause::StrayLink { node, linker } })
    };
    instances(graphs.other).filter_map(dispute).collect()
}

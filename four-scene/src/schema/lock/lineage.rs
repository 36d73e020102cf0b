//! What became of each name: the same question for components, fields and variants.

use super::model::Names;
use crate::base::error::{nearest, quote};

/// What became of something that the lock records.
pub(super) struct Fate<'l> {
    /// The index of what answers to its name now, or else to one of its aliases.
    pub heir: Option<usize>,
    /// Its names that nothing answers to.
    pub lost: Vec<&'l str>,
    /// Its aliases that something else than the heir answers to, and the index of that.
    pub strayed: Vec<(&'l str, usize)>,
    /// The earlier thing that has the same heir, if there is one.
    pub merged_with: Option<&'l str>,
    /// If it has no heir, the newcomers that it may have been renamed to.
    pub suspects: Vec<usize>,
}

pub(super) struct Lineage<'l> {
    /// One for each of the old.
    pub fates: Vec<Fate<'l>>,
    /// The indices of the new that answer to no old name.
    pub newcomers: Vec<usize>,
}

/// Matches the old with the new. `would_fit` says if an old one's values would load as a new one's.
pub(super) fn trace<'l>(
    old: &[&'l Names],
    new: &[&Names],
    mut would_fit: impl FnMut(usize, usize) -> bool,
) -> Lineage<'l> {
    let answering = |name: &str| new.iter().position(|names| names.contains(name));
    let mut fates: Vec<Fate<'l>> = Vec::new();
    for names in old {
        let heir = names.iter().find_map(answering);
        let claims = names.iter().filter_map(|name| Some((name, answering(name)?)));
        let earlier = fates.iter().position(|fate| heir.is_some() && fate.heir == heir);
        fates.push(Fate {
            heir,
            lost: names.iter().filter(|name| answering(name).is_none()).collect(),
            strayed: claims.filter(|&(_, index)| Some(index) != heir).collect(),
            merged_with: earlier.map(|index| old[index].current.as_str()),
            suspects: Vec::new(),
        });
    }
    let is_known = |name: &str| old.iter().any(|names| names.contains(name));
    let newcomers: Vec<_> = (0..new.len()).filter(|&at| !new[at].iter().any(is_known)).collect();

    // A similar name is the best evidence of a rename. Failing that, a type that fits is.
    let orphans: Vec<_> = (0..old.len()).filter(|&at| fates[at].heir.is_none()).collect();
    let mut unmatched = newcomers.clone();
    for &orphan in &orphans {
        let candidates = unmatched.iter().map(|&at| new[at].current.as_str());
        if let Some(at) = most_similar(&old[orphan].current, candidates).and_then(answering) {
            fates[orphan].suspects.push(at);
            unmatched.retain(|&other| other != at);
        }
    }
    for &orphan in &orphans {
        if fates[orphan].suspects.is_empty() {
            fates[orphan].suspects.extend(unmatched.iter().filter(|&&at| would_fit(orphan, at)));
        }
    }
    Lineage { fates, newcomers }
}

fn most_similar<'c>(name: &str, candidates: impl Iterator<Item = &'c str>) -> Option<&'c str> {
    // Any two very short names are close.
    nearest(name, candidates.filter(|_| name.len() > 2))
}

/// `key = "a", key = "b"`, with the names as Rust source spells them.
pub(super) fn arguments(key: &str, names: &[&str]) -> String {
    let unescaped =
        names.iter().map(|name| crate::codec::json::reserved::unescape(name).unwrap_or(name));
    unescaped.map(|name| format!("{key} = {name:?}")).collect::<Vec<_>>().join(", ")
}

/// The problem with names that have lost their claim, while what they named is still there.
pub(super) fn lost_names(fate: &Fate<'_>) -> String {
    let names: Vec<_> = fate.lost.iter().map(|name| quote(name)).collect();
    format!("no longer answers to {}, which saved scenes may use", names.join(" or "))
}

//! Pointing an instance at another prefab.
//!
//! A *variant* is a prefab that holds an instance of another. So `bulb` of the one is `lamp/bulb` of the
//! other, and overrides and references have to follow.

use std::collections::BTreeSet;

use foldhash::HashMap;
use smol_str::{SmolStr, format_smolstr};

use crate::base::error::Result;
use crate::base::id::{NodeId, Slot};
use crate::diff::redirect_references;
use crate::format::{LoadOptions, Reading};
use crate::graph::{Graph, Storage};
use crate::io::{Library, Purpose};
use crate::ledger::Templates;
use crate::model::link::Link;
use crate::model::node::INSTANCE;

/// Edits `document`, which is that of `live`. For each member that has left, returns its id by the id that
/// the new prefab would give it.
pub(crate) fn relink(
    document: &mut Graph,
    (live, slot): (&Graph, Slot),
    source: &str,
    options: &LoadOptions,
) -> Result<HashMap<SmolStr, SmolStr>> {
    let id = live.tree.node(slot).id;
    let former = live.ledger.link(id).ok_or_else(|| live.refuse(slot, "is not an instance"))?;
    if live.owner(slot).is_some() {
        return Err(live.refuse(slot, "is a member of an instance; relink it in that one's prefab"));
    }
    let members_of = |source: &str| -> Result<BTreeSet<SmolStr>> {
        let (reading, known) =
            (Reading::later(options, &live.ledger.home), live.ledger.templates());
        let mut library = Library::new(&reading, known, Purpose::Load);
        library.read(source)?;
        let source = crate::base::sources::resolve("", source);
        let template =
            [&library.fresh, &**known].into_iter().find_map(|it: &Templates| it.get(&source));
        Ok(template.into_iter().flat_map(|it| &it.members).map(|it| it.spelled.clone()).collect())
    };
    let new = members_of(source)?;
    // A prefab that is gone is a common reason to relink.
    let old =
        members_of(&former.source).unwrap_or_else(|_| former.overrides.keys().cloned().collect());
    let counterparts = counterparts(&old, &new);
    let renamed = |member: &str| {
        let ends =
            [member.len()].into_iter().chain(member.rmatch_indices('/').map(|(slash, _)| slash));
        let mut known =
            ends.filter_map(|end| Some((counterparts.get(&member[..end])?, &member[end..])));
        known.next().map(|(start, rest)| format_smolstr!("{start}{rest}"))
    };

    let (scope, slot) = (live.ledger.scope(id), document.existing(id)?);
    let written = document.tree.node(slot).written_link().and_then(|it| Link::parse(it).ok());
    let mut link = Link { source: source.into(), ..written.expect("the scene has saved its link") };
    let overrides = std::mem::take(&mut link.overrides).into_iter();
    let (moved, unmatched): (Vec<_>, Vec<_>) =
        overrides.partition(|(member, _)| renamed(member).is_some());
    link.overrides.extend(unmatched);
    link.overrides
        .extend(moved.into_iter().filter_map(|(member, edits)| Some((renamed(&member)?, edits))));
    document.tree.node_mut(slot).set_other_key(INSTANCE, Some(link.into_json()));
    redirect_references(document, &|spelled| {
        let has_left =
            live.tree.slot(NodeId::spelled(spelled)).is_some_and(|it| live.owner(it).is_none());
        renamed(scope.member(spelled).filter(|_| !has_left)?).map(|member| scope.spell(&member))
    })?;
    let departed = counterparts.iter().filter(|(old, new)| old != new);
    let departed = departed.map(|(old, new)| (scope.spell(new), scope.spell(old)));
    Ok(departed.filter(|(_, old)| document.tree.slot(NodeId::spelled(old)).is_some()).collect())
}

/// For each of the `old` members, the new one whose id ends most like its own, if the same holds in reverse.
fn counterparts<'m>(
    old: &'m BTreeSet<SmolStr>,
    new: &'m BTreeSet<SmolStr>,
) -> HashMap<&'m str, &'m str> {
    let [by_old_ending, by_new_ending] = [old, new].map(|members| {
        let mut only: HashMap<&str, Option<&str>> = HashMap::default();
        for (member, ending) in
            members.iter().flat_map(|it| endings(it).map(move |ending| (it, ending)))
        {
            only.entry(ending).and_modify(|it| *it = None).or_insert(Some(member));
        }
        only
    });
    let closest = |member: &'m str,
                   others: &'m BTreeSet<SmolStr>,
                   by_ending: &HashMap<&str, Option<&'m str>>| {
        let same = others.get(member).map(SmolStr::as_str);
        same.or_else(|| *endings(member).find_map(|ending| by_ending.get(ending))?)
    };
    let mutual = |member: &'m SmolStr| {
        let twin = closest(member, new, &by_new_ending)?;
        (closest(twin, old, &by_old_ending) == Some(member)).then_some((member.as_str(), twin))
    };
    old.iter().filter_map(mutual).collect()
}

/// `a/b/c`, `b/c` and `c`.
fn endings(member: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(member), |rest| Some(rest.split_once('/')?.1))
}

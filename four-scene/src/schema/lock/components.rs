//! Compares a build with its lock, component by component.

use super::breaks::Break;
use super::lineage::{Fate, arguments, lost_names, trace};
use super::model::{Component, Lock};
use super::values::Comparison;
use crate::base::error::{one_of, quote};
use crate::model::SAVE_VERSION;

/// Finds the breaks, and passes on to `new` the history that only `old` knows.
pub(super) fn compare(old: &Lock, new: &mut Lock) -> Vec<Break> {
    let mut breaks = Vec::from_iter(lowered_save_version(old, new));
    breaks.extend(old.retired.iter().filter_map(|name| unretired(name, new)));

    let (before, after): (Vec<_>, Vec<_>) =
        (old.components.values().collect(), new.components.values().collect());
    let lineage = trace(
        &before.iter().map(|component| &component.names).collect::<Vec<_>>(),
        &after.iter().map(|component| &component.names).collect::<Vec<_>>(),
        |old, new| Comparison::would_fit(before[old], after[new]),
    );
    let mut histories = Vec::new();
    for (old, mut fate) in before.into_iter().zip(lineage.fates) {
        fate.lost.retain(|name| !new.retired.contains(*name) || fate.heir.is_some());
        breaks.extend(name_breaks(old, &fate, &after, !lineage.newcomers.is_empty()));
        let Some(heir) = fate.heir.map(|index| after[index]) else { continue };
        breaks.extend(attribute_breaks(old, heir));
        if heir.version == old.version && fate.merged_with.is_none() {
            let outcome = Comparison::run(old, heir, &after);
            breaks.extend(outcome.breaks);
            histories.push((heir.names.current.clone(), outcome.history));
        }
    }
    for (name, history) in histories {
        new.components.entry(name).and_modify(|component| history.record(&mut component.types));
    }
    breaks
}

fn lowered_save_version(old: &Lock, new: &Lock) -> Option<Break> {
    let (old, new) = (old.save_version, new.save_version);
    (new < old).then(|| {
        let problem = format!("the save version went down from {old} to {new}");
        let fix = format!("restore `four_scene::save_version!({old}, migrate = …);`");
        let mut lowered = Break::of_component(SAVE_VERSION, problem, vec![fix]);
        lowered.holders[0].is_component = false;
        lowered
    })
}

fn unretired(name: &str, new: &Lock) -> Option<Break> {
    if new.retired.contains(name) {
        return None;
    }
    let restore = format!("restore {}", retirement(&[name]));
    let (problem, fix) = match new.components.values().find(|other| other.names.contains(name)) {
        Some(other) => (
            format!("was retired, and its old payloads would now load as {}", other.rust_name()),
            format!("choose another saved name for {}, and {restore}", other.rust_name()),
        ),
        None => ("is no longer retired, but saved scenes may still hold it".to_owned(), restore),
    };
    Some(Break::of_component(name, problem, vec![fix]))
}

fn name_breaks(
    old: &Component,
    fate: &Fate<'_>,
    new: &[&Component],
    has_newcomers: bool,
) -> Vec<Break> {
    let mut found = Vec::new();
    match fate.heir.map(|index| new[index]) {
        _ if fate.lost.is_empty() => {}
        Some(heir) => found.push((lost_names(fate), vec![add_aliases(&fate.lost, &[heir])])),
        None => found.push(vanished(fate, new, has_newcomers)),
    }
    for &(name, other) in &fate.strayed {
        let (name, other) = (quote(name), new[other].rust_name());
        found.push((
            format!("was once called {name}, and such payloads would now load as {other}"),
            vec![format!("choose another saved name for {other}, and restore `alias = {name}`")],
        ));
    }
    if let (Some(other), Some(heir)) = (fate.merged_with, fate.heir) {
        let (other, heir) = (quote(other), new[heir].rust_name());
        found.push((
            format!("loads as {heir}, and so does {other}: a node that has both would lose one"),
            vec!["retire one name, and join the two in a `save_version!` migration".to_owned()],
        ));
    }
    let name = &old.names.current;
    found.into_iter().map(|(problem, fixes)| Break::of_component(name, problem, fixes)).collect()
}

fn vanished(fate: &Fate<'_>, new: &[&Component], has_newcomers: bool) -> (String, Vec<String>) {
    let retire = format!("if it is gone for good, add {}", retirement(&fate.lost));
    let suspects: Vec<_> = fate.suspects.iter().map(|&index| new[index]).collect();
    let link = "if its type still exists, the linker left it out: add `use its_crate as _;`";
    if suspects.is_empty() {
        // One that was renamed and also changed resembles nothing, and retiring it would drop its data.
        let aliases = arguments("alias", &fate.lost);
        let alias = format!("if it was renamed, add `#[scene({aliases})]` to its type");
        let fixes = has_newcomers.then_some(alias).into_iter().chain([retire, link.to_owned()]);
        return ("is gone".to_owned(), fixes.collect());
    }
    let names = one_of(suspects.iter().map(|suspect| suspect.names.current.as_str()));
    let fixes = vec![add_aliases(&fate.lost, &suspects), retire, link.to_owned()];
    (format!("seems renamed to {names}"), fixes)
}

fn attribute_breaks(old: &Component, new: &Component) -> Vec<Break> {
    let (name, rust_name, mut breaks) = (&old.names.current, new.rust_name(), Vec::new());
    if new.version < old.version {
        let problem = format!("went down from version {} to {}", old.version, new.version);
        let fix =
            format!("restore `#[scene(version = {}, migrate = …)]` on {rust_name}", old.version);
        breaks.push(Break::of_component(name, problem, vec![fix]));
    }
    if old.is_lenient && !new.is_lenient {
        let problem = "is no longer lenient, so payloads that loaded before may fail".to_owned();
        let fix = format!("restore `#[scene(lenient)]` on {rust_name}");
        breaks.push(Break::of_component(name, problem, vec![fix]));
    }
    breaks
}

fn add_aliases(names: &[&str], candidates: &[&Component]) -> String {
    let aliases = arguments("alias", names);
    let types: Vec<_> = candidates.iter().map(|candidate| candidate.rust_name()).collect();
    match types.join(" or ") {
        generic if generic.contains('<') => {
            format!("add `{aliases}` to the `register(…)` of {generic}")
        }
        plain => format!("add `#[scene({aliases})]` to {plain}"),
    }
}

fn retirement(names: &[&str]) -> String {
    let calls: Vec<_> =
        names.iter().map(|name| format!("four_scene::retire!({name:?});")).collect();
    format!("`{}`", calls.join(" "))
}

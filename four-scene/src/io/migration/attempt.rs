//! One attempt at migrating some overrides, all of whose stand-ins are made in the same way.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::Migrator;
use super::difference::{Comparison, Migrated};
use super::stand_in::{Attempt, Specimens, StandIn};
use super::subject::{Fate, Subject};
use super::trial::{Entry, Family, Outcome, Trial};
use crate::base::error::Result;
use crate::codec::component::{NameUse, TypeTable};
use crate::model::link::MemberOverride;
use crate::model::node::Node;

struct Case<'c> {
    subject: &'c mut Subject,
    stand_in: StandIn,
    /// What the prefab's own migration makes of the member, if the stand-in's base is that member.
    expected: Option<Node>,
}

impl Case<'_> {
    /// A failure on the whole member outweighs a success on a part of it. Otherwise the earlier outcome
    /// stands, since later attempts go further from what the file says.
    fn fail(self, reason: String) {
        if self.subject.outcome.as_ref().map_or_else(String::is_empty, |_| self.stand_in.is_whole) {
            self.subject.outcome = Err(reason);
        }
    }

    fn entry<'e, const N: usize>(&'e self, variants: [&'e Node; N]) -> Entry<'e, N> {
        Entry { parent: self.subject.site.slot, label: &self.subject.label, variants }
    }
}

impl Migrator<'_> {
    /// Improves the outcomes of `subjects` where it can.
    pub(super) fn attempt(
        &mut self,
        trial: &Trial<'_>,
        subjects: Vec<&mut Subject>,
        attempt: Attempt,
        specimens: &Specimens,
    ) -> Result<()> {
        let (types, budget) = (&*self.registry.types, &self.reading.budget);
        let (mut cases, mut cost) = (Vec::new(), 0);
        for subject in subjects {
            let case = self.case(subject, attempt, trial.from, specimens);
            let StandIn { base, edited, .. } = &case.stand_in;
            // Each is held as it is made, in a copy of the document, and as it is migrated.
            let copies = 3 * (base.cost_of_copy() + edited.cost_of_copy());
            budget.charge_content(copies)?;
            cost += copies;
            cases.push(case);
        }
        let both = cases.iter().map(|it| it.entry([&it.stand_in.base, &it.stand_in.edited]));
        let outcomes = trial.run(&Vec::from_iter(both))?;
        let mut passed = Vec::new();
        for (case, outcome) in cases.into_iter().zip(outcomes) {
            match outcome {
                Ok(outcome) => passed.push((case, outcome)),
                Err(reason) => case.fail(reason),
            }
        }
        let contrasts = run_each(trial, &passed, |case| case.stand_in.contrast.clone())?;
        let fates = fates(trial, &passed)?;
        for (((case, outcome), contrast), fates) in passed.into_iter().zip(contrasts).zip(fates) {
            match migrated(&case, &outcome, contrast.as_ref(), types) {
                Ok(migrated) => {
                    case.subject.outcome = Ok(migrated);
                    case.subject.fates.extend(fates);
                }
                Err(reason) => case.fail(reason),
            }
        }
        budget.free(cost);
        Ok(())
    }

    fn case<'c>(
        &mut self,
        subject: &'c mut Subject,
        attempt: Attempt,
        from: u32,
        specimens: &Specimens,
    ) -> Case<'c> {
        let may_read = attempt != Attempt::Plain || !subject.site.is_lazy;
        let original = may_read.then(|| self.original_of(subject, from)).flatten();
        let known = (&*self.registry.types, specimens);
        let stand_in = StandIn::new(subject.id, &subject.edits, original.as_ref(), attempt, known);
        let original = original.filter(|it| it.is_contemporary && attempt != Attempt::InPrefab);
        subject.home = original.as_ref().map(|it| (it.prefab.clone(), it.node.id));
        let is_original = original.is_some_and(|it| is_alike(&it.node, &stand_in.base));
        let expected = is_original.then(|| self.original_of(subject, from + 1)).flatten();
        Case { subject, stand_in, expected: expected.map(|it| it.node) }
    }
}

fn migrated(
    case: &Case<'_>,
    outcome: &Outcome<2>,
    contrast: Option<&Family>,
    types: &TypeTable,
) -> Result<Migrated, String> {
    let ([base, edited], Case { subject, stand_in, expected }) = (&outcome.families, case);
    if expected
        .as_ref()
        .is_some_and(|it| !base.nodes.first().is_some_and(|base| is_alike(base, it)))
    {
        return Err("it depends on where the member is in its prefab".into());
    }
    let (scope, member, edits) = (&subject.site.scope, &*subject.member, &subject.edits);
    let migrated =
        Comparison { types, scope, member, edits, stand_in, base, edited, contrast }.migrated()?;
    let MemberOverride { keys, components, .. } = &migrated.edits;
    let has_nothing_new = migrated.spawned.is_empty()
        && *keys == edits.keys
        && components.iter().all(|(key, it)| edits.components.get(key) == Some(it));
    let is_gone = |key: &_| !components.contains_key(key) || is_retired(types, key.name());
    match outcome.reaches_further && has_nothing_new && edits.components.keys().any(is_gone) {
        true => Err("it moves the value out of the member".into()),
        false => Ok(migrated),
    }
}

fn is_retired(types: &TypeTable, name: &str) -> bool {
    matches!(types.get(name), Some(NameUse::Retired))
}

/// Finds out whether the step uses each retired component, by migrating the stand-in without it.
fn fates(trial: &Trial<'_>, cases: &[(Case<'_>, Outcome<2>)]) -> Result<Vec<Vec<(SmolStr, Fate)>>> {
    let keys = cases.iter().flat_map(|(case, _)| case.subject.edits.components.keys());
    let names = keys.map(|key| key.name()).filter(|name| is_retired(&trial.registry.types, name));
    let is_last = trial.from + 1 == trial.registry.save_version();
    let mut fates = vec![Vec::new(); cases.len()];
    for name in BTreeSet::from_iter(names) {
        // For a removal that is the base.
        let holder = |case: &Case<'_>| {
            usize::from(case.stand_in.edited.details().payloads.contains_key(name))
        };
        let earlier = |case: &Case<'_>| match case.subject.fates.get(name) {
            Some(&Fate::Doubted(from)) if from == trial.from => None,
            fate => fate.copied().filter(|&it| it != Fate::Ignored),
        };
        let without = run_each(trial, cases, |case| {
            let StandIn { base, edited, is_whole, used, .. } = &case.stand_in;
            let matters = earlier(case).map_or(!(*is_whole && is_last), |it| it != Fate::Used);
            let is_asked = matters && used.iter().any(|key| key.name() == name);
            let mut node = is_asked.then(|| [base, edited][holder(case)].clone())?;
            node.remove_payload(name);
            Some(node)
        })?;
        for (((case, outcome), without), fates) in cases.iter().zip(without).zip(&mut fates) {
            let is_shown = case.stand_in.used.iter().any(|key| key.name() == name);
            let with = &outcome.families[holder(case)];
            let fate = match earlier(case) {
                _ if is_shown && !without.is_some_and(|it| is_alike_but_for(name, &it, with)) => {
                    Fate::Used
                }
                Some(earlier) => earlier,
                None if case.stand_in.is_whole => Fate::Ignored,
                None => Fate::Doubted(trial.from),
            };
            if case.subject.edits.components.keys().any(|key| key.name() == name) {
                fates.push((name.into(), fate));
            }
        }
    }
    Ok(fates)
}

/// Migrates one more variant of some cases. `None` where there is none, or the migration fails on it.
fn run_each(
    trial: &Trial<'_>,
    cases: &[(Case<'_>, Outcome<2>)],
    variant: impl Fn(&Case<'_>) -> Option<Node>,
) -> Result<Vec<Option<Family>>> {
    let nodes = Vec::from_iter(cases.iter().map(|(case, _)| variant(case)));
    let entries =
        cases.iter().zip(&nodes).filter_map(|((case, _), node)| Some(case.entry([node.as_ref()?])));
    let mut outcomes = trial.run(&Vec::from_iter(entries))?.into_iter();
    let families = nodes.iter().map(|node| {
        let [family] = node.as_ref().and_then(|_| outcomes.next()?.ok())?.families;
        Some(family)
    });
    Ok(families.collect())
}

/// Whether they are the same but for their ids.
fn is_alike(a: &Node, b: &Node) -> bool {
    Node { id: b.id, ..a.clone() }.says_the_same(b)
}

fn is_alike_but_for(component: &str, a: &Family, b: &Family) -> bool {
    let stripped = |node: &Node| {
        let mut node = node.clone();
        node.remove_payload(component);
        node
    };
    a.nodes.len() == b.nodes.len()
        && a.nodes.iter().zip(&b.nodes).all(|(a, b)| stripped(a).says_the_same(&stripped(b)))
}

//! What holds for any documents and any edits.

use std::collections::{BTreeMap, BTreeSet};

use four_scene::serde_json::Value;
use four_scene::{DiagnosticKind, Document, NodeId, Patch};

use crate::random_edits::Editor;
use crate::support::{assert_same, pick};

const SEEDS: u64 = 600;

fn patched(document: &Document, patch: &Patch) -> Document {
    let mut patched = document.clone();
    patched.apply_patch(patch).unwrap();
    patched
}

#[test]
fn a_patch_gives_the_new_document_and_its_inverse_the_old() {
    for seed in 0..SEEDS {
        let (mut editor, old) = Editor::with_document(seed, 12);
        let new = editor.edited(&old, 30);
        let patch = Patch::from_json(&old.diff(&new).to_json()).unwrap();
        assert_eq!(patch.is_empty(), old == new);
        assert_same(&patched(&old, &patch), &new);
        assert_same(&patched(&new, &patch.inverse()), &old);
    }
}

#[test]
fn a_patch_for_another_document_applies_whole_or_not_at_all() {
    let mut fitted = 0;
    for seed in 0..SEEDS {
        let (mut editor, base) = Editor::with_document(seed, 12);
        let (patch, before) = (base.diff(&editor.edited(&base, 4)), editor.edited(&base, 4));
        let mut target = before.clone();
        match target.apply_patch(&patch) {
            Ok(()) => fitted += 1,
            Err(_) => assert_same(&target, &before),
        }
        assert_same(&Document::from_json(&target.to_json().unwrap()).unwrap(), &target);
    }
    assert!((SEEDS / 10..SEEDS * 9 / 10).contains(&fitted), "{fitted}");
}

#[test]
fn merging_disjoint_edits_equals_applying_both_in_either_order() {
    for seed in 0..SEEDS {
        let mut base = Document::with_seed(seed);
        let halves = [base.spawn("left"), base.spawn("right")];
        let mut editors = [(0, &["g"]), (1, &["h"])].map(|(half, globals)| {
            let reach = (0..8).map(|_| base.spawn_child(halves[half], "").unwrap()).collect();
            let mut editor =
                Editor { random: fastrand::Rng::with_seed(2 * seed + half as u64), reach, globals };
            editor.reach.push(base.spawn_child(editor.reach[0], "").unwrap());
            base = editor.edited(&base, 20);
            editor.reach = base.descendants(halves[half]).collect();
            editor
        });
        let [ours, theirs] = editors.each_mut().map(|editor| editor.edited(&base, 10));
        let both = patched(&ours, &base.diff(&theirs));
        assert_same(&patched(&theirs, &base.diff(&ours)), &both);
        for (ours, theirs) in [(&ours, &theirs), (&theirs, &ours)] {
            assert_same(
                &Document::merge(&base, ours, theirs).unwrap().into_document().unwrap(),
                &both,
            );
        }
    }
}

/// Every unit of a file by its path, worked out apart from the code under test.
fn facts(document: &Document) -> BTreeMap<Vec<String>, Value> {
    fn flatten(
        path: Vec<String>,
        value: &Value,
        levels: u8,
        facts: &mut BTreeMap<Vec<String>, Value>,
    ) {
        match value.as_object().filter(|_| levels > 0) {
            Some(members) => members.iter().for_each(|(key, member)| {
                flatten([&path[..], std::slice::from_ref(key)].concat(), member, levels - 1, facts)
            }),
            None => _ = facts.insert(path, value.clone()),
        }
    }
    let (file, mut facts) =
        (document.to_json().unwrap().parse::<Value>().unwrap(), BTreeMap::new());
    for node in file["nodes"].as_array().unwrap() {
        flatten(vec![node["id"].as_str().unwrap().to_owned()], node, 3, &mut facts);
    }
    for section in ["globals", "skins"].into_iter().filter(|section| file.get(section).is_some()) {
        flatten(vec![section.to_owned()], &file[section], 2, &mut facts);
    }
    facts
}

fn dangling(document: &Document) -> BTreeSet<(Option<NodeId>, String, String)> {
    let loaded = Document::from_json(&document.to_json().unwrap()).unwrap();
    let warnings = loaded
        .warnings()
        .iter()
        .filter(|warning| warning.kind() == DiagnosticKind::DanglingReference);
    warnings
        .map(|at| {
            (at.node(), format!("{:?} {:?}", at.component(), at.field()), at.message().to_owned())
        })
        .collect()
}

fn siblings(document: &Document, id: NodeId) -> Vec<NodeId> {
    document
        .parent(id)
        .map_or(document.roots().collect(), |parent| document.children(parent).collect())
}

/// Whether `a` comes before `b`, if they are siblings.
fn precedes(document: &Document, a: NodeId, b: NodeId) -> Option<bool> {
    let siblings = siblings(document, a);
    let place = |id| siblings.iter().position(|&sibling| sibling == id);
    Some(place(a)? < place(b)?)
}

fn random_merges() -> impl Iterator<Item = [Document; 3]> {
    (0..2 * SEEDS).map(|seed| {
        let (mut editor, base) = Editor::with_document(seed, 8);
        let (ours, theirs) = (editor.edited(&base, 6), editor.edited(&base, 6));
        [base, ours, theirs]
    })
}

#[test]
fn no_merge_drops_an_edit_without_a_conflict() {
    let mut clean = 0;
    for [base, ours, theirs] in random_merges() {
        let Ok(merged) = Document::merge(&base, &ours, &theirs).unwrap().into_document() else {
            continue;
        };
        clean += 1;
        assert_same(
            &Document::merge(&base, &theirs, &ours).unwrap().into_document().unwrap(),
            &merged,
        );
        let [before, ours_has, theirs_has, result] = [&base, &ours, &theirs, &merged].map(facts);
        for path in [&before, &ours_has, &theirs_has, &result].into_iter().flat_map(BTreeMap::keys)
        {
            let edits = [ours_has.get(path), theirs_has.get(path)]
                .into_iter()
                .filter(|&side| side != before.get(path));
            let mut expected = edits.collect::<Vec<_>>();
            expected.extend(expected.is_empty().then(|| before.get(path)));
            assert!(expected.iter().all(|&value| value == result.get(path)), "{path:?}");
        }
        // Neighbours that a side has turned round stay turned.
        for side in [&ours, &theirs] {
            for id in side.nodes() {
                let next =
                    siblings(side, id).into_iter().skip_while(|&sibling| sibling != id).nth(1);
                let Some(next) = next.filter(|&next| precedes(&base, id, next) == Some(false))
                else {
                    continue;
                };
                assert_ne!(precedes(&merged, id, next), Some(false));
            }
        }
    }
    assert!((SEEDS / 5..SEEDS * 9 / 5).contains(&clean), "{clean}");
}

#[test]
fn a_merge_is_a_whole_scene_however_it_is_settled() {
    for [base, ours, theirs] in random_merges() {
        let merge = Document::merge(&base, &ours, &theirs).unwrap();
        let known = &dangling(&ours) | &dangling(&theirs);
        let marked = merge.to_json().unwrap();
        assert_eq!(marked.contains("<<<<<<<"), !merge.conflicts().is_empty());
        let mut random = fastrand::Rng::with_seed(marked.len() as u64);
        assert!(pick(&marked, || random.bool()).parse::<Value>().is_ok(), "{marked}");
        for (settled, is_ours) in
            [(merge.clone().prefer_ours(), true), (merge.prefer_theirs(), false)]
        {
            assert_eq!(&dangling(&settled) - &known, BTreeSet::new());
            let picked = pick(&marked, || is_ours);
            assert_eq!(facts(&Document::from_json(&picked).unwrap()), facts(&settled));
            assert!(
                picked.parse::<Value>().is_ok()
                    && (!is_ours || picked == settled.to_json().unwrap())
            );
        }
    }
}

#[test]
fn merging_with_an_unchanged_or_an_equal_side_gives_the_other() {
    for [base, ours, _] in random_merges().take(SEEDS as usize) {
        for theirs in [&base, &ours] {
            assert_same(
                &Document::merge(&base, &ours, theirs).unwrap().into_document().unwrap(),
                &ours,
            );
        }
    }
}

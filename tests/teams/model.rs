//! Random edits of a level with instances, merged and held against a plain model.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use fastrand::Rng;
use four_scene::{Document, LoadOptions, NodeId, Scene};

use crate::project::*;

/// All that a loaded scene says, by node and by part. An item of `loot` goes by its name.
type Facts = BTreeMap<(NodeId, String), String>;

fn facts(scene: &Scene) -> Facts {
    let mut facts = Facts::new();
    for node in scene.nodes() {
        let mut fact = |part: &str, value: &dyn std::fmt::Debug| {
            _ = facts.insert((node, part.into()), format!("{value:?}"))
        };
        fact("name", &scene.name(node));
        fact("parent", &scene.parent(node));
        fact("position", &scene.transform(node).map(|it| it.position));
        let Some(it) = scene.get::<Enemy>(node) else { continue };
        fact("hp", &it.stats.hp);
        fact("speed", &it.stats.speed);
        fact("offset", &it.offset);
        fact("target", &it.target);
        fact("gait", &it.gait);
        it.tiles.iter().zip(0..).for_each(|(tile, index)| fact(&format!("tile {index}"), tile));
        it.loot.iter().for_each(|item| fact(&format!("loot {}", item.name), &item.count));
        it.prices.iter().for_each(|(ware, price)| fact(&format!("price {ware}"), price));
        it.tags.iter().for_each(|tag| fact(&format!("tag {tag}"), &()));
    }
    facts
}

/// The facts with the edits of both sides, unless two of those contradict each other.
fn expected([base, ours, theirs]: &[Facts; 3]) -> Option<Facts> {
    let mut merged = Facts::new();
    let has = |facts: &Facts, node: NodeId| facts.contains_key(&(node, "name".into()));
    for key in base.keys().chain(ours.keys()).chain(theirs.keys()) {
        // To remove a part of a node is to edit it, which does not go with deleting it.
        let edits_the_deleted = |editor: &Facts, deleter| {
            has(editor, key.0)
                && !has(deleter, key.0)
                && has(base, key.0)
                && editor.get(key) != base.get(key)
        };
        if edits_the_deleted(ours, theirs) || edits_the_deleted(theirs, ours) {
            return None;
        }
        let value = match [base, ours, theirs].map(|facts| facts.get(key)) {
            [base, ours, theirs] if ours == base => theirs,
            [base, ours, theirs] if theirs == base || theirs == ours => ours,
            _ => return None,
        };
        merged.extend(value.map(|value| (key.clone(), value.clone())));
    }
    Some(merged)
}

fn edit(scene: &mut Scene, random: &mut Rng) {
    let all = Vec::from_iter(scene.nodes());
    let enemies =
        Vec::from_iter(all.iter().copied().filter(|&it| scene.get::<Enemy>(it).is_some()));
    let (Some(&node), Some(&other)) = (random.choice(&all), random.choice(&all)) else { return };
    let word = format!("w{}", random.u16(..));
    // A move under itself is refused.
    match (random.u8(..22), random.choice(enemies)) {
        (0 | 1, _) => _ = scene.spawn_child(node, word).unwrap(),
        (2..=4, _) => _ = scene.reparent(node, other),
        (5 | 6, _) if scene.parent(node).is_some() => scene.despawn(node).unwrap(),
        (7, _) => scene.transform_mut(node).unwrap().position[random.usize(..3)] = random.f32(),
        (8, _) => scene.insert(node, orc()).unwrap(),
        (9, _) => _ = scene.remove::<Enemy>(node),
        (10 | 11, _) | (_, None) => scene.rename(node, word).unwrap(),
        (kind, Some(holder)) => {
            let it = scene.get_mut::<Enemy>(holder).unwrap();
            let item = random.usize(..it.loot.len().max(1));
            match kind {
                12 => it.stats.hp = random.u32(..=Enemy::MOST_POINTS - it.stats.speed),
                13 => it.stats.speed = random.u32(..=Enemy::MOST_POINTS - it.stats.hp),
                14 => it.offset[random.usize(..3)] = random.f32(),
                15 => it.target = Some(other),
                16 => it.tiles[random.usize(..48)] = random.u8(..),
                17 => it.loot.insert(item, loot(&word, random.u32(..))),
                18 if item < it.loot.len() && random.bool() => _ = it.loot.remove(item),
                18 | 19 if item < it.loot.len() => it.loot[item].count = random.u32(..),
                20 => {
                    _ = it.prices.insert(
                        random.choice(["ale", "jam", "tea"]).unwrap().into(),
                        random.u32(..),
                    )
                }
                _ => _ = it.tags.insert(word),
            }
        }
    }
}

/// Seeds of rare cases, beyond the usual range.
const RARE_CASES: [u64; 6] = [1258, 1538, 3322, 5672, 7101, 9066];

/// The base, ours and theirs.
fn versions(project: &Project, seed: u64) -> [String; 3] {
    let mut random = Rng::with_seed(seed);
    let mut edited = |mut scene: Scene, most| {
        scene.seed_ids(random.u64(..));
        (0..random.usize(1..=most)).for_each(|_| edit(&mut scene, &mut random));
        scene.to_json().unwrap()
    };
    let mut start = project.camps(&["a", "b"]);
    start.seed_ids(seed);
    let hero = start.spawn("hero");
    start.insert(hero, orc()).unwrap();
    start.spawn_child(hero, "bag").unwrap();
    let base = edited(start, 8);
    let [ours, theirs] = [(); 2].map(|()| edited(project.load(&base), 4));
    [base, ours, theirs]
}

fn by_git(texts: &[String; 3]) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in ["base", "ours", "theirs"].iter().zip(texts) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut git = Command::new("git");
    let output = git
        .current_dir(&folder)
        .args(["merge-file", "-p", "ours", "base", "theirs"])
        .output()
        .unwrap();
    output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
}

fn problems(scene: &Scene) -> BTreeSet<String> {
    scene
        .warnings()
        .iter()
        .map(|it| format!("{:?} {:?} {}", it.node(), it.field(), it.message()))
        .collect()
}

#[test]
fn no_edit_is_dropped_no_clean_result_is_invalid_and_git_does_no_better() {
    let range = std::env::var("FOUR_SCENE_MERGE_SEEDS").unwrap_or("0..500".into());
    let (first, end) = range.split_once("..").expect("a range, such as 0..500");
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    let (project, mut counts) = (Project::new(), [0; 3]);
    for seed in seeds.clone().chain(RARE_CASES) {
        let texts = versions(&project, seed);
        let scenes = texts.each_ref().map(|text| project.load(text));
        let (due, known) = (
            expected(&scenes.each_ref().map(facts)),
            &problems(&scenes[1]) | &problems(&scenes[2]),
        );
        let is_right = |text: &str| {
            let loaded = Scene::from_json_with(text, &project.options());
            loaded
                .is_ok_and(|scene| problems(&scene).is_subset(&known) && Some(facts(&scene)) == due)
        };
        let case = || format!("seed {seed}: {}", texts.join("-----\n"));
        let [base, ours, theirs] = texts.each_ref().map(|text| Document::from_json(text).unwrap());

        // Without its prefabs a merge may have more conflicts, but no more mistakes.
        let [merge, _] = [project.options(), LoadOptions::new()].map(|options| {
            let merge = Document::merge_with(&base, &ours, &theirs, &options).unwrap();
            let text = merge.to_json().unwrap();
            assert!(!merge.conflicts().is_empty() || is_right(&text), "{}gave {text}", case());
            assert_eq!(merge.conflicts().is_empty(), !text.contains("<<<<<<<"), "{}", case());
            let mirrored = Document::merge_with(&base, &theirs, &ours, &options).unwrap();
            assert_eq!(mirrored.prefer_theirs(), merge.clone().prefer_ours(), "{}", case());
            merge
        });
        let is_right_by_git = by_git(&texts).is_some_and(|text| is_right(&text));
        assert!(
            merge.conflicts().is_empty() || !is_right_by_git,
            "{}git merges {:#?}",
            case(),
            merge.conflicts()
        );
        counts[if is_right_by_git { 0 } else { 1 + usize::from(!merge.conflicts().is_empty()) }] +=
            1;
        for settled in [merge.clone().prefer_ours(), merge.prefer_theirs()] {
            let loaded = Scene::from_document_with(&settled, &project.options());
            assert!(loaded.is_ok(), "{}settling gives {}", case(), loaded.unwrap_err());
        }
    }
    println!("git merges {}, we merge {} more, and {} conflict", counts[0], counts[1], counts[2]);
    assert!(counts.iter().all(|&count| count > (seeds.end - seeds.start) / 10), "{counts:?}");
}

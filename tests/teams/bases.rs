//! A file holds each long `base` once.

use four_scene::serde_json::{self, Value};
use four_scene::{DiagnosticKind, Document, Limits, LoadOptions, Scene};

use crate::project::*;

/// Each of `count` instances overrides one flag beside a long list and a reference.
fn bosses(project: &Project, count: usize) -> Scene {
    project.edit("camp", |camp| {
        *enemy(camp, "orc") = Enemy { tiles: vec![77; 1000], target: Some(id("fire")), ..orc() }
    });
    let ids = Vec::from_iter((0..count).map(|number| format!("c{number}")));
    let mut scene = project.camps(&Vec::from_iter(ids.iter().map(String::as_str)));
    scene.query_mut::<Enemy>().for_each(|(_, enemy)| enemy.is_boss = true);
    scene
}

fn copies(text: &str) -> usize {
    text.matches("\"tiles\"").count()
}

#[test]
fn twenty_instances_share_one() {
    let project = Project::new();
    let scene = bosses(&project, 20);
    let (text, bytes) = (scene.to_json().unwrap(), scene.to_bytes().unwrap());
    assert_eq!((copies(&text), bytes.windows(7).filter(|it| it == b"\"tiles\"").count()), (1, 1));
    assert!(text.contains("\"version\": 2"));
    project.assert_round_trips(&scene);
    let document = Document::from_json(&text).unwrap();
    assert_eq!((document.warnings(), &document), (&[][..], &scene.to_document().unwrap()));
    assert_eq!(
        [document.to_json().unwrap(), Document::from_bytes(&bytes).unwrap().to_json().unwrap()],
        [&*text; 2]
    );
}

#[test]
fn a_file_that_repeats_them_keeps_its_bytes_until_it_would_gain_a_copy() {
    let project = Project::new();
    let single =
        serde_json::from_str::<Value>(&bosses(&project, 1).to_json().unwrap()).unwrap()["nodes"][0]
            .to_string();
    let list =
        [single.clone(), single.replace("c0", "c1"), instance("c2", "camp", r#""lazy": false"#)];
    let older = project.scene(&list.join(",")).to_json().unwrap();
    assert!(copies(&older) == 2 && older.contains("\"version\": 1"));
    let mut scene = project.load(&older);
    assert_eq!(
        [scene.to_json().unwrap(), scene.to_document().unwrap().to_json().unwrap()],
        [&*older; 2]
    );
    enemy(&mut scene, "c2/orc").is_boss = true;
    assert_eq!(copies(&scene.to_json().unwrap()), 1);
}

#[test]
fn a_missing_one_is_reported_and_the_override_still_applies() {
    let project = Project::new();
    let text =
        bosses(&project, 2).to_json().unwrap().replacen("{\"$base\": \"", "{\"$base\": \"no ", 1);
    let mut scene = project.load(&text);
    assert!(messages(&scene)[0].starts_with("`four:bases` lacks \"no "), "{:?}", messages(&scene));
    assert!(enemy(&mut scene, "c0/orc").is_boss);
}

#[test]
fn the_copies_count_against_the_memory_budget() {
    let text = bosses(&Project::new(), 100).to_json().unwrap();
    let options = LoadOptions::new().limits(Limits::new().max_expanded_size(1 << 20));
    assert_eq!(
        Document::from_json_with(&text, &options).unwrap_err().kind(),
        DiagnosticKind::Limit
    );
}

#[test]
fn a_conflict_marks_only_the_override() {
    let project = Project::new();
    let versions = [1, 2, 3].map(|hp| {
        let mut scene = bosses(&project, 3);
        enemy(&mut scene, "c1/orc").stats.hp = hp;
        scene.to_document().unwrap()
    });
    let marked =
        Document::merge(&versions[0], &versions[1], &versions[2]).unwrap().to_json().unwrap();
    let block =
        marked.lines().skip_while(|it| !it.starts_with('<')).take_while(|it| !it.starts_with('>'));
    assert_eq!((block.count(), marked.matches("<<<<<<<").count()), (4, 1));
    let kept = marked
        .lines()
        .filter(|line| !line.starts_with(['<', '=', '>']) && !line.ends_with("\"stats.hp\": 2"));
    assert_eq!(Document::from_json(&Vec::from_iter(kept).join("\n")).unwrap(), versions[2]);
}

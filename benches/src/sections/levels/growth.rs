//! Whether time stays linear in a level's instances, in its files, and in the size of one override.

use std::path::Path;

use four_scene::Scene;
use serde_json::{Value, json};

use super::Steps;
use crate::options::Options;
use crate::report::Targets;
use crate::report::table::{Table, grouped, milliseconds, multiple};
use crate::sections::STANDARD_SIZE;
use crate::sections::growth::LINEAR;

const LEVEL: &str = "level.scene.json";
const PREFAB: &str = "prefab.scene.json";

/// Writes the prefabs of a level that has this many of something, and returns the level's nodes.
type Generator = fn(&Path, usize) -> Vec<Value>;

const LEVELS: [(&str, Generator); 5] = [
    ("Instances with embedded assets, half lazy", instances),
    ("Lazy links to distinct files", distinct_files),
    ("Components in one override", components),
    ("Fields in one override", fields),
    ("Node keys in one override", node_keys),
];

pub fn run(options: &Options, targets: &mut Targets) {
    for &size in options.sizes_or(&[STANDARD_SIZE]) {
        let (counts, samples) =
            ([size / 100, size / 10].map(|it| it.max(2)), options.samples_or(5));
        let [few, many] = counts.map(grouped);
        let mut table = Table::new(&format!("Growth from {few} to {many} ({samples} samples)"));
        for (label, generator) in LEVELS {
            let mut runs = counts.map(|count| {
                let folder = tempfile::tempdir().unwrap();
                write(folder.path(), LEVEL, json!({"nodes": generator(folder.path(), count)}));
                (folder, Steps::default())
            });
            for _ in 0..samples {
                runs.iter_mut().for_each(|(folder, steps)| stream(folder.path(), steps));
            }
            let [(_, small), (_, large)] = runs;
            let mut worst = 0.0;
            for ((step, before), (_, after)) in small.seconds().zip(large.seconds()) {
                worst = f64::max(worst, after / before);
                table.push([
                    ("What grows", label.into()),
                    ("Step", step.into()),
                    ("Small ms", milliseconds(before)),
                    ("Large ms", milliseconds(after)),
                    ("Growth", multiple(after / before)),
                ]);
            }
            if size == STANDARD_SIZE {
                targets.ratio(format!("{label}, against a tenth as many"), Some(worst), LINEAR);
            }
        }
        table.print();
    }
}

fn stream(folder: &Path, steps: &mut Steps) {
    let mut scene = steps.time("Load", || Scene::load(folder.join(LEVEL)).unwrap());
    let roots = Vec::from_iter(scene.roots());
    steps.time("Load each", || roots.iter().for_each(|&id| scene.load_subtree(id).unwrap()));
    assert_eq!(scene.len(), 2 * roots.len());
    steps.time("Save", || scene.to_json().unwrap());
    steps.time("Unload each", || roots.iter().for_each(|&id| scene.unload_subtree(id).unwrap()));
    assert_eq!(scene.len(), roots.len());
}

fn write(folder: &Path, name: &str, sections: Value) {
    let sections = &sections.to_string()[1..];
    let text = format!(r#"{{"format":"four-scene","version":1,{sections}"#);
    std::fs::write(folder.join(name), text).unwrap();
}

/// An object with `count` members.
fn numbered(count: usize, value: Value) -> Value {
    (0..count).map(|index| (format!("key-{index}"), value.clone())).collect()
}

/// A prefab of one node, with assets whose keys no other prefab has.
fn write_prefab(folder: &Path, name: &str, components: Value) {
    let asset = |index| (format!("{name}-{index}"), json!({"bytes": "AQID"}));
    let nodes = json!([{"id": "member", "components": components}]);
    write(folder, name, json!({"nodes": nodes, "assets": Value::from_iter((0..4).map(asset))}));
}

fn link(index: usize, source: &str, is_lazy: bool, edits: Value) -> Value {
    let link = json!({"source": source, "lazy": is_lazy, "overrides": {"member": edits}});
    json!({"id": format!("room-{index}"), "instance": link})
}

fn relabelled() -> Value {
    json!({"components": {"label": {"value": {"text": "door", "tags": []}}}})
}

fn instances(folder: &Path, count: usize) -> Vec<Value> {
    write_prefab(folder, PREFAB, json!({}));
    (0..count).map(|index| link(index, PREFAB, index % 2 == 0, relabelled())).collect()
}

fn distinct_files(folder: &Path, count: usize) -> Vec<Value> {
    let room = |index| {
        let source = format!("room-{index}.scene.json");
        write_prefab(folder, &source, json!({}));
        link(index, &source, true, relabelled())
    };
    (0..count).map(room).collect()
}

/// An eager instance and a lazy one, both with these edits of a member that has these components.
fn overridden(folder: &Path, components: Value, edits: Value) -> Vec<Value> {
    write_prefab(folder, PREFAB, components);
    vec![link(0, PREFAB, false, edits.clone()), link(1, PREFAB, true, edits)]
}

fn components(folder: &Path, count: usize) -> Vec<Value> {
    let edits = json!({"components": numbered(count, json!({"set": {"a": 2}}))});
    overridden(folder, numbered(count, json!({"a": 1})), edits)
}

fn fields(folder: &Path, count: usize) -> Vec<Value> {
    let edits = json!({"components": {"table": {"set": numbered(count, json!(2))}}});
    overridden(folder, json!({"table": numbered(count, json!(1))}), edits)
}

fn node_keys(folder: &Path, count: usize) -> Vec<Value> {
    overridden(folder, json!({}), numbered(count, json!(1)))
}

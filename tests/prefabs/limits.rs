//! What saves under a limit loads under it.

use fastrand::Rng;
use four_scene::{DiagnosticKind, Limits, Result, SaveOptions, Scene, SceneComponent};

use crate::project::*;

#[derive(SceneComponent)]
struct Notes(Vec<String>);

/// A street has two lamps and removes most of a third, and a town has two streets. A chest holds what
/// is large and deep.
fn project() -> Project {
    let project = Project::with_lamp();
    let gutted = instance("z", "lamp", r#""overrides": {"post": {"removed": true}}"#);
    let two =
        |source| ["x", "y"].map(|label| instance(label, source, r#""lazy": false"#)).join(",");
    project.write("street", &format!("{},{gutted}", two("lamp")));
    project.write("town", &two("street"));
    let notes = [r#""""#; 400].join(",");
    project.write(
        "chest",
        &format!(r#"{{"components": {{"notes": [{notes}], "plugin": [[[[[[[[1]]]]]]]]}}}}"#),
    );
    project
}

fn random_scene(rng: &mut Rng, project: &Project) -> Scene {
    let mut scene = Scene::with_seed(rng.u64(..));
    scene.set_load_options(project.options());
    for _ in 0..rng.usize(1..8) {
        let nodes = Vec::from_iter(scene.nodes().filter(|&it| {
            scene.prefab_source(it).is_none() && scene.children(it).next().is_none()
        }));
        let instances = Vec::from_iter(scene.nodes().filter(|&it| scene.is_loaded(it)));
        let source = rng.choice(["lamp", "street", "town", "chest"]).unwrap();
        match (rng.u8(..7), rng.choice(nodes), rng.choice(instances)) {
            (0, Some(node), _) => scene.instantiate(node, source).unwrap(),
            (1, _, Some(instance)) => scene.unload_subtree(instance).unwrap(),
            (2, Some(node), _) => {
                scene.insert(node, Notes(vec![String::new(); rng.usize(..3000)])).unwrap()
            }
            (3, ..) => {
                let node = scene.spawn("lazy");
                scene.instantiate_lazy(node, source).unwrap();
                if rng.bool() {
                    scene.load_subtree(node).unwrap();
                }
            }
            (4, ..) => (0..rng.usize(..40)).for_each(|_| _ = scene.spawn("plain")),
            _ => {
                let node = scene.spawn("eager");
                scene.instantiate(node, source).unwrap();
            }
        }
    }
    scene
}

type Setter = fn(Limits, u64) -> Limits;

/// Each with a value that every scene here is within.
const LIMITS: [(&str, Setter, u64); 5] = [
    ("max_nodes", |limits, most| limits.max_nodes(most as u32), 1 << 10),
    ("max_file_size", Limits::max_file_size, 1 << 18),
    ("max_nesting", |limits, most| limits.max_nesting(most as u16), 32),
    ("max_prefab_depth", |limits, most| limits.max_prefab_depth(most as u8), 4),
    ("max_expanded_size", Limits::max_expanded_size, 1 << 22),
];

#[test]
fn the_lowest_limit_that_a_scene_saves_under_is_one_that_it_loads_under() {
    let project = project();
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let scene = random_scene(rng, &project);
        let (saving, form) = (SaveOptions::new().snapshot(rng.bool()), rng.u8(..3));
        #[cfg(feature = "lz4")]
        let saving =
            if form == 2 { saving.compression(four_scene::Compression::Lz4) } else { saving };
        for (name, set, ample) in LIMITS {
            let saves = |most: u64| {
                let limits = set(Limits::new(), most);
                let saving = saving.clone().limits(limits);
                let saved = match form {
                    0 => scene.to_json_with(&saving).map(|(text, _)| text.into_bytes()),
                    _ => scene.to_bytes_with(&saving).map(|(bytes, _)| bytes),
                };
                match &saved {
                    Ok(file) => {
                        let loaded =
                            Scene::from_bytes_with(file, &project.options().limits(limits));
                        assert!(loaded.is_ok(), "seed {seed}, {name} {most}: {:?}", loaded.err());
                    }
                    Err(error) => assert!(error.to_string().contains(name), "seed {seed}: {error}"),
                }
                saved.is_ok()
            };
            assert!(saves(ample), "seed {seed}, {name}");
            let (mut low, mut high) = (0, ample);
            while high - low > high / 64 {
                let middle = low.midpoint(high);
                if saves(middle) { high = middle } else { low = middle + 1 }
            }
        }
    }
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, limit: &str) {
    let error = result.err().expect("it is refused");
    assert_eq!(error.kind(), DiagnosticKind::Limit);
    assert!(error.to_string().contains(limit), "{error}");
}

#[test]
fn eager_instances_count_while_they_are_unloaded_and_their_prefabs_are_not_read_for_it() {
    let project = project();
    let options = project.options().limits(Limits::new().max_nodes(7));
    let mut scene =
        Scene::from_json_with(&nodes(&instance("a", "lamp", r#""lazy": false"#)), &options)
            .unwrap();
    scene.unload_subtree(id("a")).unwrap();
    project.reads.lock().unwrap().clear();
    scene.to_json().unwrap();
    assert_eq!(*project.reads.lock().unwrap(), [""; 0]);

    let second = scene.spawn("b");
    scene.instantiate(second, "lamp").unwrap();
    assert_refused(scene.to_json(), "max_nodes");
    let (snapshot, _) = scene.to_json_with(&SaveOptions::new().snapshot(true)).unwrap();
    scene.despawn(second).unwrap();
    scene.to_json().unwrap();

    // This scene has never read the prefab of the instance that is unloaded.
    let mut resumed = Scene::from_json_with(&snapshot, &options).unwrap();
    resumed.despawn(second).unwrap();
    (0..4).for_each(|_| _ = resumed.spawn("plain"));
    assert_refused(resumed.to_json(), "max_nodes");
}

#[test]
fn a_file_that_would_not_load_replaces_none() {
    let (project, folder) = (project(), tempfile::tempdir().unwrap());
    let path = folder.path().join("town.scene.json");
    let mut scene = project.load("");
    scene.save(&path).unwrap();
    let before = std::fs::read(&path).unwrap();
    let town = scene.spawn("town");
    scene.instantiate(town, "town").unwrap();
    let saving = |depth| SaveOptions::new().limits(Limits::new().max_prefab_depth(depth));
    assert_refused(scene.save_with(&path, &saving(2)), "max_prefab_depth");
    assert_eq!(std::fs::read(&path).unwrap(), before);
    scene.save_with(&path, &saving(3)).unwrap();
}

#[cfg(feature = "lz4")]
#[test]
fn a_scene_that_compresses_too_well_to_load_is_saved_without_compression() {
    let mut scene = Scene::new();
    scene.set_global(Notes(vec![String::new(); 100_000]));
    let limits = Limits::new().max_expanded_size(1 << 20);
    let saving = SaveOptions::new().compression(four_scene::Compression::Lz4).limits(limits);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("notes.scene.bin");

    let (bytes, report) = scene.to_bytes_with(&saving).unwrap();
    assert!(report.warnings()[0].message().contains("without compression"));
    assert_eq!(scene.save_with(&path, &saving).unwrap().warnings().len(), 1);
    assert_eq!(std::fs::read(&path).unwrap(), bytes);
    let loaded = Scene::load_with(&path, &four_scene::LoadOptions::new().limits(limits)).unwrap();
    assert_eq!(loaded.global::<Notes>().unwrap().0.len(), 100_000);

    assert_refused(scene.to_bytes_with(&saving.clone().strict(true)), "max_expanded_size");
    let (small, report) = scene.to_bytes_with(&saving.limits(Limits::new())).unwrap();
    assert!(report.warnings().is_empty() && small.len() < bytes.len() / 50);
}

#[test]
fn a_save_tries_its_file_only_near_a_limit() {
    let project = project();
    let lamps = (0..500).map(|at| instance(&format!("lamp-{at}"), "lamp", r#""lazy": false"#));
    let text = nodes(&Vec::from_iter(lamps).join(","));
    let limits = |bytes| Limits::new().max_expanded_size(bytes);
    let load = |bytes| Scene::from_json_with(&text, &project.options().limits(limits(bytes)));
    let least = (1..).map(|step| step << 16).find(|&bytes| load(bytes).is_ok()).unwrap();
    let scene = load(least + least / 8).unwrap();
    project.reads.lock().unwrap().clear();
    scene.to_json().unwrap();
    scene.to_bytes().unwrap();
    assert_eq!(*project.reads.lock().unwrap(), [""; 0]);
}

//! Models that were written elsewhere.

use std::path::{Path, PathBuf};

use four_scene::{Document, LoadOptions, NodeId, Scene};

use crate::support::node;

fn corpus() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus/gltf")
}

#[test]
#[ignore = "reads ../shared/corpus, which is not part of the repository"]
fn every_model_loads_without_a_warning_and_survives_both_formats() {
    let models = [("AnimatedMorphCube.glb", 0, 1), ("Fox.glb", 1, 3), ("SimpleSkin.gltf", 1, 1)];
    for (name, skins, clips) in models {
        let scene =
            Scene::load_with(corpus().join(name), &LoadOptions::new().strict(true)).unwrap();
        assert_eq!(
            (scene.skins(None).count(), scene.clips(None).count()),
            (skins, clips),
            "{name}"
        );
        let text = Document::load(corpus().join(name)).unwrap().to_json().unwrap();
        assert!(text.contains(&format!("{{\"$asset\": \"{name}#Mesh0\"}}")), "{name}");
        let binary = Scene::from_json(&text).unwrap().to_bytes().unwrap();
        assert!(Scene::from_bytes(&binary).unwrap().to_json().unwrap() == text, "{name}");
    }
}

/// The matrices of the one skin under `instance`.
fn pose(scene: &Scene, instance: NodeId) -> Vec<[f32; 16]> {
    let is_member = |&id: &NodeId| scene.instance_of(id) == Some(instance);
    let skin = scene.nodes().filter(is_member).find_map(|id| scene.skin_of(id));
    scene.joint_matrices(skin.unwrap()).unwrap()
}

#[test]
#[ignore = "reads ../shared/corpus, which is not part of the repository"]
fn two_foxes_play_different_clips_and_pose_the_same_after_save_and_load() {
    let mut scene = Scene::new();
    scene.set_load_options(LoadOptions::new().folder(corpus()));
    let foxes = ["Walk", "Run"].map(|clip| (clip, scene.spawn(clip)));
    foxes.iter().for_each(|&(_, fox)| scene.instantiate(fox, "Fox.glb").unwrap());
    let rest = pose(&scene, foxes[0].1);
    // Each inverse bind matrix undoes its joint's rest pose, which no misread would leave true.
    let is_near = |(index, found): (usize, &f32)| (found - f32::from(index % 5 == 0)).abs() < 1e-2;
    assert!(
        rest.len() == 24 && rest.iter().all(|it| it.iter().enumerate().all(is_near)),
        "{rest:?}"
    );

    let play = |scene: &mut Scene, time| {
        for (clip, fox) in foxes {
            let report = scene.apply_clip(scene.find_clip(fox, clip).unwrap(), time).unwrap();
            assert!(report.unbound_channels.is_empty());
        }
        foxes.map(|(_, fox)| pose(scene, fox))
    };
    let (later, posed) = (play(&mut scene, 0.6), play(&mut scene, 0.3));
    assert!(posed[0] != posed[1] && posed != later && !posed.contains(&rest));

    let folder = tempfile::tempdir().unwrap();
    for name in ["foxes.scene.json", "foxes.scene.bin"] {
        scene.save(folder.path().join(name)).unwrap();
        let options = LoadOptions::new().confine_sources(corpus());
        let mut loaded = Scene::load_with(folder.path().join(name), &options).unwrap();
        assert_eq!(loaded.warnings(), []);
        assert!(foxes.map(|(name, _)| pose(&loaded, node(&loaded, name))) == posed);
        assert!(play(&mut loaded, 0.6) == later);
    }
}

//! An `Arc` loads as a copy, which is only right if nothing can change it.

use std::sync::atomic::AtomicU8;
use std::sync::{Arc, Mutex};

use four_scene::serde_json::json;
use four_scene::{Scene, SceneComponent, SceneValue, scene_impl, scene_trait};

use crate::support::*;

#[derive(SceneComponent)]
struct Till {
    coins: Arc<Mutex<u32>>,
    label: u8,
}

fn till(coins: &Arc<Mutex<u32>>) -> Till {
    Till { coins: coins.clone(), label: 0 }
}

fn beside<A: SceneComponent, B: SceneComponent>(a: A, b: B) -> Scene {
    let mut scene = scene_with(a);
    let other = scene.spawn("other");
    scene.insert(other, b).unwrap();
    scene
}

#[track_caller]
fn assert_refused(scene: &Scene) {
    let all =
        [problems(scene.to_json()), problems(scene.to_bytes()), problems(scene.to_document())];
    for problems in all {
        let [problem] = &problems[..] else { panic!("{problems:?}") };
        let advice = "hold its `NodeId`, make it a global, or hold an `AssetRef`";
        assert!(problem.contains("another field holds this `Arc`"), "{problem}");
        assert!(problem.ends_with(advice), "{problem}");
    }
}

#[test]
fn a_lock_that_two_components_share_is_refused() {
    let coins = Arc::default();
    assert_refused(&beside(till(&coins), till(&coins)));
}

#[test]
fn so_is_an_atomic_deep_in_a_trait_object_that_one_component_holds_twice() {
    #[scene_trait]
    trait Charm {}

    #[derive(SceneValue)]
    struct Charges(Vec<AtomicU8>);

    #[scene_impl]
    impl Charm for Charges {}

    #[derive(SceneComponent)]
    struct Charms([Arc<dyn Charm>; 2]);

    let charm: Arc<dyn Charm> = Arc::new(Charges(vec![3.into()]));
    assert_refused(&scene_with(Charms([charm.clone(), charm])));
}

#[test]
fn a_lock_that_only_the_program_holds_besides_is_saved() {
    let coins = Arc::new(Mutex::new(5));
    for scene in reloads(&beside(till(&coins), till(&Arc::default()))) {
        assert_eq!(*scene.get::<Till>(node()).unwrap().coins.lock().unwrap(), 5);
    }
}

#[test]
fn shared_data_that_cannot_change_loads_as_copies() {
    #[derive(SceneComponent)]
    struct Palette(Arc<Vec<u8>>);

    let colours = Arc::new(vec![1, 2]);
    for scene in reloads(&beside(Palette(colours.clone()), Palette(colours.clone()))) {
        let loaded = Vec::from_iter(scene.query::<Palette>().map(|(_, it)| &it.0));
        assert_eq!(loaded, [&colours, &colours]);
        assert!(!Arc::ptr_eq(loaded[0], loaded[1]));
    }
}

#[test]
fn a_value_that_holds_itself_is_refused() {
    #[derive(SceneComponent)]
    struct Ring(Arc<Mutex<Option<Ring>>>);

    let ring = Arc::new(Mutex::new(None));
    *ring.lock().unwrap() = Some(Ring(ring.clone()));
    assert!(problems(scene_with(Ring(ring)).to_json())[0].contains("this value holds itself"));
}

#[test]
fn duplicating_two_nodes_that_share_a_lock_is_refused() {
    let coins = Arc::default();
    let mut scene = beside(till(&coins), till(&coins));
    scene.reparent(scene.find("other").unwrap(), node()).unwrap();
    assert!(problems(scene.duplicate(node()))[0].contains("another field holds this `Arc`"));
    assert_eq!(scene.len(), 2);
}

#[test]
fn an_edit_by_name_leaves_a_shared_lock_shared_or_is_refused() {
    let coins = Arc::default();
    let mut scene = scene_with(till(&coins));
    scene.set_field_json(node(), "till", "label", &json!(1)).unwrap();
    let refusal = problems(scene.set_field_json(node(), "till", "coins", &json!(9)));
    assert!(refusal[0].contains("`NodeId`"), "{refusal:?}");
    assert!(Arc::ptr_eq(&scene.get::<Till>(node()).unwrap().coins, &coins));
}

//! What a run depends on beside its components: the ids to come, and the order of queries.

use four_scene::{NodeId, Scene, SceneComponent};

use crate::support::*;

#[derive(SceneComponent)]
struct Aim(NodeId);

fn next_ids(scene: &mut Scene) -> [NodeId; 3] {
    [(); 3].map(|()| scene.spawn(""))
}

#[test]
fn a_seeded_mint_goes_on_where_it_was() {
    let mut scene = Scene::with_seed(7);
    let [_, gone, _] = next_ids(&mut scene);
    scene.despawn(gone).unwrap();
    let resumed = resumed(&scene).map(|mut resumed| next_ids(&mut resumed));
    assert_eq!(resumed, [next_ids(&mut scene); 3]);
}

#[test]
fn a_random_mint_stays_random() {
    let scene = Scene::new();
    assert_eq!(state_in(&scene.to_json_with(&snapshot()).unwrap().0), "{}");
    let [first, second, _] = resumed(&scene).map(|mut resumed| next_ids(&mut resumed));
    assert_ne!(first, second);
}

#[test]
fn it_skips_the_ids_that_it_would_have_skipped() {
    let [first, second, third] = next_ids(&mut Scene::with_seed(7));
    let mut scene = scene_with(Aim(second));
    scene.seed_ids(7);
    // Nothing in the file shows any longer why the id is reserved.
    scene.remove::<Aim>(id("n"));
    assert_eq!(
        state_in(&scene.to_json_with(&snapshot()).unwrap().0),
        format!(r#"{{"mint":"0000000000007","reserved":["{second}"]}}"#)
    );
    for mut scene in resumed(&scene).into_iter().chain([scene]) {
        assert_eq!(next_ids(&mut scene)[..2], [first, third]);
    }
}

#[test]
fn queries_keep_their_order() {
    let mut scene = Scene::with_seed(1);
    let [a, b, c] = next_ids(&mut scene);
    for (node, heat) in [(c, 3.0), (a, 1.0), (b, 2.0)] {
        scene.insert(node, kiln(heat)).unwrap();
        scene.insert(node, Aim(a)).unwrap();
    }
    for resumed in resumed(&scene) {
        assert!(resumed.query().eq([(c, &kiln(3.0)), (a, &kiln(1.0)), (b, &kiln(2.0))]));
        assert!(resumed.query::<Aim>().map(|(node, _)| node).eq([c, a, b]));
    }
}

#[test]
fn reordering_keeps_unknown_fields() {
    let text = r#"{"format": "four-scene", "version": 1, "nodes": [
        {"id": "a", "components": {"kiln": {"fuel": 1, "lid": true}}},
        {"id": "b", "components": {"kiln": {"fuel": 2}}}
    ], "state": {"order": {"kiln": ["b", "a"]}}}"#;
    let scene = Scene::from_json(text).unwrap();
    assert!(scene.query::<Kiln>().map(|(_, kiln)| kiln.fuel).eq([2, 1]));
    assert!(scene.to_json().unwrap().contains("\"fuel\": 1,\n          \"lid\": true\n"));
}

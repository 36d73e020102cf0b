//! Building and editing a scene.

use four_scene::{DiagnosticKind, Document, Error, NodeId, Scene, SceneComponent};

use crate::support::*;

#[derive(SceneComponent, Debug, PartialEq)]
struct Points(u32);

fn names(scene: &Scene) -> String {
    scene.nodes().map(|id| scene.name(id).unwrap()).collect()
}

/// a(b(c), d), e
fn family() -> (Scene, [NodeId; 5]) {
    let mut scene = Scene::with_seed(1);
    let (a, e) = (scene.spawn("a"), scene.spawn("e"));
    let (b, d) = (scene.spawn_child(a, "b").unwrap(), scene.spawn_child(a, "d").unwrap());
    let c = scene.spawn_child(b, "c").unwrap();
    (scene, [a, b, c, d, e])
}

#[test]
fn the_tree_is_walked_depth_first() {
    let (scene, [a, b, c, d, e]) = family();
    assert_eq!((names(&scene).as_str(), scene.len()), ("abcde", 5));
    assert!(
        scene.roots().eq([a, e])
            && scene.children(a).eq([b, d])
            && scene.descendants(a).eq([b, c, d])
    );
    assert_eq!((scene.parent(c), scene.parent(a)), (Some(b), None));
}

#[test]
fn find_looks_under_every_namesake() {
    let (mut scene, [_, _, c, ..]) = family();
    let other_a = scene.spawn("a");
    let x = scene.spawn_child(other_a, "x").unwrap();
    assert_eq!(
        ["a/b/c", "a/x", "b", "a/"].map(|path| scene.find(path)),
        [Some(c), Some(x), None, None]
    );
}

#[test]
fn nodes_move_but_never_under_themselves() {
    let (mut scene, [a, b, c, d, e]) = family();
    scene.reparent(b, e).unwrap();
    assert_eq!(names(&scene), "adebc");
    scene.move_before(c, a).unwrap();
    scene.move_before(d, d).unwrap();
    scene.reparent(a, None).unwrap();
    assert_eq!(names(&scene), "cebad");
    for refused in [scene.reparent(e, b), scene.reparent(e, e), scene.move_before(a, d)] {
        assert_eq!(refused.unwrap_err().kind(), DiagnosticKind::InvalidArgument);
    }
    assert_eq!(names(&scene), "cebad");
}

#[test]
fn despawning_takes_descendants_and_components_along() {
    let (mut scene, [a, b, c, d, e]) = family();
    for (id, points) in [(b, 1), (c, 2), (d, 3), (e, 4)] {
        scene.insert(id, Points(points)).unwrap();
    }
    scene.despawn(b).unwrap();
    let successor = scene.spawn_child(a, "f").unwrap();
    assert_eq!(names(&scene), "adfe");
    assert_eq!(
        [c, d, e, successor].map(|id| scene.get(id)),
        [None, Some(&Points(3)), Some(&Points(4)), None]
    );
    assert_eq!(
        scene.insert(c, Points(0)).unwrap_err().to_string(),
        format!("there is no node {c}")
    );
    assert_eq!(scene.rename(c, "").unwrap_err().kind(), DiagnosticKind::NoSuchNode);
}

#[test]
fn queries_see_nodes_and_not_globals() {
    let (mut scene, [a, b, ..]) = family();
    scene.set_global(Points(100));
    scene.insert(a, Points(1)).unwrap();
    scene.insert(b, Points(9)).unwrap();
    scene.insert(b, Points(2)).unwrap();
    scene.query_mut::<Points>().for_each(|(_, points)| points.0 *= 10);
    scene.for_each_with_transform(|_, points: &mut Points, transform| {
        transform.position[0] = points.0 as f32
    });
    scene.global_mut::<Points>().unwrap().0 += 1;
    for mut scene in reloads(&scene) {
        assert!(scene.query().eq([(a, &Points(10)), (b, &Points(20))]));
        assert_eq!(scene.transform(b).unwrap().position, [20.0, 0.0, 0.0]);
        assert_eq!((scene.remove(a), scene.remove::<Points>(a)), (Some(Points(10)), None));
        assert_eq!((scene.remove_global(), scene.get(b)), (Some(Points(101)), Some(&Points(20))));
    }
}

#[test]
fn components_can_be_reached_by_name() {
    let mut scene = Scene::from_json(&file_with(r#""points": 3, "alien": {"eyes": 5}"#)).unwrap();
    assert_eq!(scene.component_names(node()), ["alien", "points"]);
    assert_eq!(scene.component_json(node(), "points").unwrap().unwrap(), 3);
    assert_eq!(scene.component_json(node(), "alien").unwrap().unwrap()["eyes"], 5);
    assert_eq!(
        ["alien", "points", "points"].map(|name| scene.remove_component(node(), name)),
        [true, true, false]
    );
    assert_eq!(saved_components(&scene), "");
}

#[test]
fn a_seed_fixes_the_ids_and_none_is_minted_twice() {
    let (mut scene, ids) = family();
    assert_eq!(ids, family().1);
    assert_ne!(Scene::new().spawn(""), Scene::new().spawn(""));
    scene.seed_ids(1);
    assert!(!ids.contains(&scene.spawn("f")));
    assert_eq!(
        scene.spawn_with_id(ids[0], None, "g").unwrap_err().kind(),
        DiagnosticKind::InvalidArgument
    );
}

#[test]
fn world_matrices_compose_pivots_and_matrices() {
    let (mut scene, [a, b, c, ..]) = family();
    // Half a turn about y and twice the size, around the point (1, 0, 0).
    *scene.transform_mut(a).unwrap() = four_scene::Transform {
        position: [0.0, 5.0, 0.0],
        rotation: [0.0, 1.0, 0.0, 0.0],
        scale: [2.0; 3],
    };
    scene.set_pivot(a, [1.0, 0.0, 0.0]).unwrap();
    scene.transform_mut(b).unwrap().position = [1.0, 0.0, 0.0];
    scene.transform_mut(c).unwrap().position = [99.0; 3];
    let shear = [1.0, 0.0, 0.0, 0.0, 0.5, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 1.0];
    scene.set_matrix(c, shear).unwrap();
    for scene in reloads(&scene) {
        assert_eq!(scene.world_matrix(b).unwrap()[12..], [1.0, 5.0, 0.0, 1.0]);
        let expected =
            [-2.0, 0.0, 0.0, 0.0, -1.0, 2.0, 0.0, 0.0, 0.0, 0.0, -2.0, 0.0, 1.0, 5.0, -2.0, 1.0];
        assert_eq!(scene.world_matrix(c), Some(expected));
        assert!(
            scene
                .world_matrices()
                .eq(scene.nodes().map(|id| (id, scene.world_matrix(id).unwrap())))
        );
    }
}

#[test]
fn a_quarter_turn_about_z_takes_x_to_y() {
    let (mut scene, [a, b, ..]) = family();
    scene.transform_mut(a).unwrap().rotation = [0.0, 0.0, 0.5_f32.sqrt(), 0.5_f32.sqrt()];
    scene.transform_mut(b).unwrap().position = [1.0, 0.0, 0.0];
    let moved = scene.world_matrix(b).unwrap();
    assert!(moved[12].abs() < 1e-6 && (moved[13] - 1.0).abs() < 1e-6, "{moved:?}");
}

#[test]
fn a_chain_100_000_deep_is_ordinary() {
    let mut scene = Scene::new();
    let top = scene.spawn("");
    let mut bottom = top;
    for _ in 1..100_000 {
        let link = scene.spawn("");
        scene.transform_mut(link).unwrap().position[1] = 1.0;
        scene.reparent(link, bottom).unwrap();
        bottom = link;
    }
    let scene = Scene::from_json(&scene.to_json().unwrap()).unwrap();
    let mut scene = Scene::from_bytes(&scene.to_bytes().unwrap()).unwrap();
    assert_eq!(scene.world_matrix(bottom).unwrap()[13], 99_999.0);
    scene.duplicate(top).unwrap();
    scene.despawn(top).unwrap();
    assert_eq!(scene.world_matrices().last().unwrap().1[13], 99_999.0);
}

#[test]
fn a_million_siblings_are_ordinary() {
    let mut scene = Scene::new();
    let parent = scene.spawn("");
    let children: Vec<_> = (0..1_000_000).map(|_| scene.spawn_child(parent, "").unwrap()).collect();
    let scene = Scene::from_json(&scene.to_json().unwrap()).unwrap();
    let mut scene = Scene::from_bytes(&scene.to_bytes().unwrap()).unwrap();
    children.iter().step_by(2).for_each(|&child| scene.despawn(child).unwrap());
    assert!(scene.children(parent).eq(children.into_iter().skip(1).step_by(2)));
}

#[test]
fn scenes_and_errors_cross_threads() {
    let (scene, _) = family();
    let shared: std::sync::Arc<(Scene, Document, Option<Error>)> =
        (scene, Document::new(), None).into();
    assert_eq!(std::thread::spawn(move || names(&shared.0)).join().unwrap(), "abcde");
    assert_eq!(size_of::<Error>(), size_of::<usize>());
}

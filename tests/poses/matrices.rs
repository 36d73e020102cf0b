//! Whatever edits the transform of a node that has a matrix moves that node.

use four_scene::engine::{self, Motion};
use four_scene::{
    Channel, Clip, DiagnosticKind, Document, Interpolation, LoadOptions, OverridePart, Property,
    Reloader, Scene, Transform,
};

use crate::support::*;

/// A quarter turn about z, twice the size, at (5, 6, 7).
const TURNED: [f32; 16] = [0., 2., 0., 0., -2., 0., 0., 0., 0., 0., 2., 0., 5., 6., 7., 1.];
const SHEARED: [f32; 16] = [1., 0., 0., 0., 0.75, 1., 0., 0., 0., 0., 1., 0., 5., 6., 7., 1.];
/// A twelfth of a turn about z, to four decimals.
const ROUNDED: [f32; 16] =
    [0.866, 0.5, 0., 0., -0.5001, 0.866, 0., 0., 0., 0., 1., 0., 5., 6., 7., 1.];
const MIRRORED: [f32; 16] = [1., 0., 0., 0., 0., -3., 0., 0., 0., 0., 1., 0., 5., 6., 7., 1.];
const FLAT: [f32; 16] = [0., 0., 0., 0., 2., 0., 0., 0., 0., 0., 0., 0., 5., 6., 7., 1.];
const MATRICES: [[f32; 16]; 5] = [TURNED, SHEARED, ROUNDED, MIRRORED, FLAT];

const MOVED: &str = r#""position": [1.0, 2.0, 3.0]"#;

fn keys(matrix: [f32; 16]) -> String {
    format!(r#""matrix": {matrix:?}"#)
}

fn at(mut matrix: [f32; 16], position: [f32; 3]) -> [f32; 16] {
    matrix[12..15].copy_from_slice(&position);
    matrix
}

#[track_caller]
fn assert_near(scene: &Scene, node: &str, expected: [f32; 16]) {
    let found = scene.world_matrix(id(node)).unwrap();
    assert!((0..16).all(|at| (found[at] - expected[at]).abs() < 1e-5), "{found:?}, {expected:?}");
}

/// Also after saving and loading, in both formats.
#[track_caller]
fn assert_posed(scene: &Scene, options: &LoadOptions, node: &str, expected: [f32; 16]) {
    assert_near(scene, node, expected);
    for file in [scene.to_json().unwrap().into_bytes(), scene.to_bytes().unwrap()] {
        let loaded = Scene::from_bytes_with(&file, options).unwrap();
        assert_eq!(loaded.world_matrix(id(node)), scene.world_matrix(id(node)));
    }
}

#[track_caller]
fn assert_node(scene: &Scene, expected: [f32; 16]) {
    assert_posed(scene, &LoadOptions::new(), "n", expected);
}

#[test]
fn a_file_with_both_keeps_its_pose_and_its_bytes_until_an_edit() {
    let both = format!(r#"{MOVED}, "pivot": [1.0, 0.0, 0.0], {}"#, keys(SHEARED));
    let mut scene = scene(&both);
    assert!(scene.transform_mut(id("n")).is_some());
    scene.insert(id("n"), Motion::default()).unwrap();
    engine::step(&mut scene, 1.0).unwrap();
    assert_node(&scene, SHEARED);
    assert_eq!(poses(scene.to_json()), both);
}

#[test]
fn an_edit_of_the_transform_starts_from_the_matrix() {
    for matrix in MATRICES {
        let mut scene = scene(&format!(r#""scale": [9, 9, 9], {}"#, keys(matrix)));
        scene.transform_mut(id("n")).unwrap().position[0] += 1.0;
        assert_node(&scene, at(matrix, [6.0, 6.0, 7.0]));
        assert_eq!(scene.transform(id("n")).unwrap().position, [6.0, 6.0, 7.0]);
        scene.transform_mut(id("n")).unwrap().position = [0.0; 3];
        assert_node(&scene, at(matrix, [0.0; 3]));
        assert_eq!(scene.matrix(id("n")).is_some(), [SHEARED, ROUNDED].contains(&matrix));
    }
}

#[test]
fn writing_back_the_transform_that_was_read_changes_nothing() {
    for matrix in MATRICES {
        let file = format!(r#"{MOVED}, "pivot": [1.0, 0.0, 0.0], {}"#, keys(matrix));
        let (mut scene, mut document) = (scene(&file), document(&file));
        *scene.transform_mut(id("n")).unwrap() = *scene.transform(id("n")).unwrap();
        *document.transform_mut(id("n")).unwrap() = *document.transform(id("n")).unwrap();
        assert_eq!(scene.world_matrix(id("n")), Some(matrix));
        assert_eq!([poses(scene.to_json()), poses(document.to_json())], [&*file; 2]);
    }
}

#[test]
fn reading_changing_and_writing_back_moves_it_from_where_it_is() {
    for matrix in MATRICES {
        let mut scene = scene(&keys(matrix));
        for x in [6.0, 7.0, 8.0] {
            let mut transform = *scene.transform(id("n")).unwrap();
            assert_eq!(transform, *scene.transform_mut(id("n")).unwrap());
            transform.position[0] += 1.0;
            *scene.transform_mut(id("n")).unwrap() = transform;
            assert_node(&scene, at(matrix, [x, 6.0, 7.0]));
        }
        for position in [[1.0; 3], [2.0; 3]] {
            scene.set_matrix(id("n"), at(matrix, position)).unwrap();
            assert_eq!(scene.transform(id("n")).unwrap().position, position);
        }
    }
}

#[test]
fn shear_outlasts_turning_and_scaling() {
    let mut scene = scene(&keys(SHEARED));
    let half_turn = [0.0, 0.0, 1.0, 0.0];
    scene.transform_mut(id("n")).unwrap().rotation = half_turn;
    scene.transform_mut(id("n")).unwrap().scale[1] *= -2.0;
    assert_node(&scene, [-1., 0., 0., 0., 1.5, 2., 0., 0., 0., 0., 1., 0., 5., 6., 7., 1.]);
    let expected =
        Transform { position: [5.0, 6.0, 7.0], rotation: half_turn, scale: [1.0, -2.5, 1.0] };
    assert_eq!(*scene.transform_mut(id("n")).unwrap(), expected);
}

#[test]
fn a_new_pivot_is_what_the_matrix_turns_about() {
    let mut scene = scene(&keys(TURNED));
    scene.set_pivot(id("n"), [1.0, 0.0, 0.0]).unwrap();
    assert_node(&scene, at(TURNED, [6.0, 4.0, 7.0]));
}

#[test]
fn clips_and_motion_move_it() {
    for matrix in MATRICES {
        let mut scene = scene(&keys(matrix));
        let place =
            Channel::new(id("n"), Property::Translation, Interpolation::Step, [0.0], [0.0; 3]);
        let clip = scene.add_clip(Clip::new("home", [place])).unwrap();
        scene.apply_clip(clip, 0.0).unwrap();
        scene.insert(id("n"), Motion::new([4.0, 0.0, 0.0])).unwrap();
        engine::step(&mut scene, 0.5).unwrap();
        assert_node(&scene, at(matrix, [2.0, 0.0, 0.0]));
    }
}

#[test]
fn the_digits_of_its_translation_outlast_a_turn() {
    for matrix in [TURNED, SHEARED] {
        let mut scene = scene(&keys(matrix).replace("5.0, 6.0", "6378137.123, 6.0"));
        scene.transform_mut(id("n")).unwrap().rotation = [1.0, 0.0, 0.0, 0.0];
        let saved = poses(scene.to_json());
        assert!(saved.contains("6378137.123") && !saved.contains("6378137.0"), "{saved}");
    }
}

#[test]
fn an_override_moves_a_member_and_is_saved_as_it_was() {
    for matrix in MATRICES {
        let options = with_prefab(&keys(matrix));
        let mut level = Scene::from_json_with(&overriding(MOVED), &options).unwrap();
        assert_posed(&level, &options, "i/n", at(matrix, [1.0, 2.0, 3.0]));
        assert_eq!((poses(level.to_json()), level.warnings()), (MOVED.to_owned(), &[][..]));
        level.revert(id("i"), id("i/n"), &OverridePart::key("position")).unwrap();
        assert_eq!((level.matrix(id("i/n")), &*poses(level.to_json())), (Some(matrix), ""));
    }
}

#[test]
fn overrides_of_the_other_keys_move_it_too() {
    let options = with_prefab(&keys(SHEARED));
    for (key, columns, position) in [
        (r#""rotation": [0.0, 0.0, 1.0, 0.0]"#, [-1., 0., -0.75, -1.], [5.0, 6.0, 7.0]),
        (r#""scale": [2.0, 2.5, 1.0]"#, [2., 0., 1.5, 2.], [5.0, 6.0, 7.0]),
        (r#""pivot": [0.0, 4.0, 0.0]"#, [1., 0., 0.75, 1.], [2.0, 6.0, 7.0]),
    ] {
        let mut expected = at(SHEARED, position);
        [expected[0], expected[1], expected[4], expected[5]] = columns;
        let level = Scene::from_json_with(&overriding(key), &options).unwrap();
        assert_posed(&level, &options, "i/n", expected);
        assert_eq!(poses(level.to_json()), key);
    }
}

#[test]
fn an_edit_or_a_pin_of_a_member_overrides_only_that_key() {
    for matrix in MATRICES {
        let mut level =
            Scene::from_json_with(&overriding(""), &with_prefab(&keys(matrix))).unwrap();
        level.pin(id("i/n"), &OverridePart::key("position")).unwrap();
        assert_eq!(poses(level.to_json()), r#""position": [5.0, 6.0, 7.0]"#);
        level.transform_mut(id("i/n")).unwrap().position = [0.0; 3];
        assert_eq!(poses(level.to_json()), r#""position": [0.0, 0.0, 0.0]"#);
    }
}

#[test]
fn an_override_with_both_goes_by_its_matrix() {
    let (options, both) = (with_prefab(&keys(TURNED)), format!("{MOVED}, {}", keys(SHEARED)));
    let level = Scene::from_json_with(&overriding(&both), &options).unwrap();
    assert_posed(&level, &options, "i/n", SHEARED);
    assert_eq!(poses(level.to_json()), both);
}

#[test]
fn an_outer_override_moves_what_a_placeholders_own_poses_by_a_matrix() {
    for matrix in [TURNED, SHEARED] {
        let lazy = |keys: &str| format!(r#""lazy": true, "overrides": {{"n": {{{keys}}}}}"#);
        let middle = nodes(&instance("n", "leaf", &lazy(&keys(matrix))));
        let options = LoadOptions::new().resolver(move |source: &str| {
            Ok(if source == "leaf" { node(r#""name": "n""#) } else { middle.clone() }.into_bytes())
        });
        let outer = overriding(&format!(r#""instance": {{"source": "leaf", {}}}"#, lazy(MOVED)));
        let mut level = Scene::from_json_with(&outer, &options).unwrap();
        assert_eq!(poses(level.to_json()), MOVED);
        level.load_subtree(id("i/n")).unwrap();
        assert_near(&level, "i/n/n", at(matrix, [1.0, 2.0, 3.0]));
        assert_eq!(poses(level.to_json()), MOVED);
    }
}

#[test]
fn a_patch_of_the_position_moves_it() {
    let patch = document(r#""name": """#).diff(&document(MOVED));
    for matrix in MATRICES {
        let mut scene = scene(&keys(matrix));
        scene.apply_patch(&patch).unwrap();
        assert_node(&scene, at(matrix, [1.0, 2.0, 3.0]));
    }
}

#[test]
fn a_diff_still_turns_one_file_into_the_other_and_back() {
    let old = document(&keys(TURNED));
    let mut moved = old.clone();
    moved.transform_mut(id("n")).unwrap().position = [0.0; 3];
    for new in [moved, document(&format!("{MOVED}, {}", keys(TURNED)))] {
        let (patch, mut patched) = (old.diff(&new), old.clone());
        patched.apply_patch(&four_scene::Patch::from_json(&patch.to_json()).unwrap()).unwrap();
        assert_eq!(patched, new);
        patched.apply_patch(&patch.inverse()).unwrap();
        assert_eq!(patched, old);
    }
}

#[test]
fn a_merge_does_not_lose_a_move_to_the_origin() {
    let base = document(&keys(TURNED));
    let (mut ours, mut theirs) = (base.clone(), base.clone());
    ours.transform_mut(id("n")).unwrap().position = [0.0; 3];
    theirs.transform_mut(id("n")).unwrap().scale = [3.0; 3];
    let merge = Document::merge(&base, &ours, &theirs).unwrap();
    assert_eq!(merge.conflicts().len(), 1);
    assert_eq!((merge.clone().prefer_ours(), merge.prefer_theirs()), (ours, theirs));
}

#[test]
fn a_reload_moves_a_node_that_the_game_gave_a_matrix() {
    for matrix in MATRICES {
        let (mut game, mut reloader) =
            Reloader::from_bytes(node(r#""name": """#).as_bytes()).unwrap();
        game.set_matrix(id("n"), matrix).unwrap();
        reloader.reload_bytes(&mut game, node(MOVED).as_bytes()).unwrap();
        assert_node(&game, at(matrix, [1.0, 2.0, 3.0]));
    }
}

#[test]
fn a_reload_that_moves_a_matrix_keeps_the_games_scale() {
    let (mut game, mut reloader) = Reloader::from_bytes(node(&keys(TURNED)).as_bytes()).unwrap();
    game.transform_mut(id("n")).unwrap().scale = [1.0; 3];
    let mut edited = document(&keys(TURNED));
    edited.transform_mut(id("n")).unwrap().position = [0.0; 3];
    reloader.reload_bytes(&mut game, &edited.to_bytes().unwrap()).unwrap();
    assert_node(&game, [0., 1., 0., 0., -1., 0., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1.]);
}

#[test]
fn a_reload_says_that_a_key_beside_a_matrix_does_nothing() {
    let (mut game, mut reloader) = Reloader::from_bytes(node(&keys(TURNED)).as_bytes()).unwrap();
    let edited = node(&format!("{MOVED}, {}", keys(TURNED)));
    let report = reloader.reload_bytes(&mut game, edited.as_bytes()).unwrap();
    let [warning] = report.warnings() else { panic!("{report:?}") };
    assert_eq!(warning.kind(), DiagnosticKind::Conflict);
    assert!(warning.message().starts_with("the file changes its position, but its matrix"));
    assert_node(&game, TURNED);
}

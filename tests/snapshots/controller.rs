//! Kinematic controllers resume in mid-move.

use std::sync::Arc;

use four_scene::engine::{self, CatmullRom, Circle, KinematicController, Line, Motion, Trajectory};
use four_scene::{AssetCatalog, AssetRef, Context, LoadOptions, Scene, SceneComponent};

use crate::support::*;

const FRAMES: usize = 90;
const IDLE: &str = r#""four:kinematic-controller": {}"#;

/// Sends out a node on a new move every so many frames, and takes back the one before last.
#[derive(SceneComponent)]
struct Launcher {
    every: u32,
    #[scene(transient, snapshot)]
    waited: u32,
    #[scene(transient, snapshot)]
    launched: Vec<four_scene::NodeId>,
}

/// New paths each time, as in a program that has been started again.
fn paths() -> ([Arc<dyn Trajectory>; 2], Context) {
    let points = [[0.0, 0.0, 0.0], [1.0, 2.0, 0.3], [4.0, 2.0, -1.0]];
    let paths: [Arc<dyn Trajectory>; 2] = [
        Arc::new(CatmullRom::new(&points, 1.1).unwrap()),
        Arc::new(Circle::new([1.0, 2.0, 3.0], 0.7, 11.0).unwrap()),
    ];
    let catalog = AssetCatalog::new();
    for (key, path) in ["spline", "circle"].into_iter().zip(&paths) {
        catalog.insert(key, AssetRef::from(path.clone()));
    }
    (paths, Context::new().with(catalog))
}

fn commanded(
    command: impl FnOnce(&mut KinematicController) -> four_scene::Result<()>,
) -> KinematicController {
    let mut controller = KinematicController::new();
    command(&mut controller).unwrap();
    controller
}

fn game() -> Scene {
    let ([spline, circle], context) = paths();
    let mut scene = Scene::with_seed(42);
    scene.set_context(context);
    let controllers = [
        commanded(|it| it.follow_path(spline)),
        commanded(|it| it.loop_path(circle).and(it.rotate_to([0.0, 0.6, 0.0, 0.8], 0.9))),
        commanded(|it| it.move_to([0.1, -7.3, 1e-3], 1.3)),
        KinematicController::new(),
    ];
    let nodes = [(); 4].map(|()| scene.spawn("mover"));
    // Backwards, so that queries do not follow the tree.
    for ((node, controller), every) in nodes.into_iter().zip(controllers).zip([7, 7, 14, 5]).rev() {
        scene.insert(node, controller).unwrap();
        scene.insert(node, Launcher { every, waited: 0, launched: Vec::new() }).unwrap();
    }
    scene.insert(nodes[2], Motion::new([0.3, 0.0, 0.1])).unwrap();
    scene
}

fn play(scene: &mut Scene, frame: usize) {
    engine::step(scene, [1.0 / 60.0, 1.0 / 47.0, 0.0131][frame % 3]).unwrap();
    let mut due = Vec::new();
    scene.for_each_with_transform(|node, launcher: &mut Launcher, transform| {
        launcher.waited = (launcher.waited + 1) % launcher.every;
        due.extend((launcher.waited == 0).then_some((node, transform.position)));
    });
    for (node, target) in due {
        let shot = scene.spawn("shot");
        scene.insert(shot, commanded(|it| it.move_to(target, 0.2))).unwrap();
        let launched = &mut scene.get_mut::<Launcher>(node).unwrap().launched;
        launched.push(shot);
        if launched.len() > 2 {
            let oldest = launched.remove(0);
            scene.despawn(oldest).unwrap();
        }
    }
}

/// Binary holds every float's bits and every id.
fn bits(scene: &Scene) -> Vec<u8> {
    scene.to_bytes_with(&snapshot()).unwrap().0
}

#[test]
fn a_run_that_is_cut_at_any_frame_equals_one_that_is_not() {
    let mut uninterrupted = game();
    (0..FRAMES).for_each(|frame| play(&mut uninterrupted, frame));
    let (expected, mut scene) = (bits(&uninterrupted), game());
    for cut in 0..FRAMES {
        for mut resumed in resumed_with(&scene, &LoadOptions::new().context(paths().1).strict(true))
        {
            (cut..FRAMES).for_each(|frame| play(&mut resumed, frame));
            assert!(bits(&resumed) == expected, "cut before frame {cut}");
        }
        play(&mut scene, cut);
    }
}

#[test]
fn so_does_a_run_that_is_cut_at_every_frame() {
    let (mut uninterrupted, mut scene) = (game(), game());
    for frame in 0..FRAMES {
        let ways = resumed_with(&scene, &LoadOptions::new().context(paths().1));
        scene = ways.into_iter().nth(frame % 3).unwrap();
        play(&mut scene, frame);
        play(&mut uninterrupted, frame);
        assert!(bits(&scene) == bits(&uninterrupted), "after frame {frame}");
    }
}

#[test]
fn commands_are_spelled_in_the_state_and_never_in_the_payload() {
    let ([_, circle], context) = paths();
    let controller =
        commanded(|it| it.loop_path(circle).and(it.rotate_to([0.0, 1.0, 0.0, 0.0], 2.0)));
    let mut scene = scene_with(controller);
    scene.set_context(context);
    engine::step(&mut scene, 0.25).unwrap();
    assert_eq!(
        states_of(&scene),
        concat!(
            r#""four:kinematic-controller":{"#,
            r#""translation":{"path":{"path":{"$asset":"circle"},"looping":true,"elapsed":0.25}},"#,
            r#""rotation":{"start":[0.0,0.0,0.0,1.0],"target":[0.0,1.0,0.0,0.0],"duration":2.0,"elapsed":0.25}}"#,
        )
    );
    let plain = scene.to_json().unwrap();
    assert!(plain.ends_with(&format!("{IDLE}\n      }}\n    }}\n  ]\n}}\n")), "{plain}");
    assert!(
        Scene::from_json(&plain).unwrap().get::<KinematicController>(id("n")).unwrap().is_idle()
    );
}

#[test]
fn a_path_with_no_key_fails_the_snapshot_and_names_the_node() {
    let mut scene = game();
    let stray = scene.spawn("stray");
    let line = Arc::new(Line::new([0.0; 3], [1.0; 3], 1.0).unwrap());
    scene.insert(stray, commanded(|it| it.follow_path(line))).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.scene.json", "a.scene.bin"] {
        let error = scene.save_with(folder.path().join(name), &snapshot()).unwrap_err();
        let [it] = error.diagnostics() else { panic!("{error}") };
        assert_eq!(
            (it.node(), it.component(), it.field()),
            (Some(stray), Some("four:kinematic-controller"), Some("state.translation.path.path"))
        );
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    scene.to_json().unwrap();
}

#[test]
fn a_command_that_cannot_run_leaves_the_controller_idle_with_a_warning() {
    for (state, problem) in [
        (
            r#"{"translation": {"path": {"path": {"$asset": "gone"}, "looping": false, "elapsed": 0}}}"#,
            r#"state.translation.path.path: the catalog has no "gone" of this type"#,
        ),
        (
            r#"{"translation": {"straight": {"target": [0, 0, 0], "duration": 1, "elapsed": "NaN"}}}"#,
            "state.translation.straight.elapsed: `elapsed` must be finite and not negative, found NaN",
        ),
        (
            r#"{"translation": {"straight": {"target": [0, 0, 0], "duration": -1, "elapsed": 0}}}"#,
            "state: `duration` must be finite and not negative, found -1",
        ),
        (
            r#"{"rotation": {"target": [0, 0, 0, 0], "duration": 1, "elapsed": 0}}"#,
            "state: `target` must not be all zeros; no rotation is [0, 0, 0, 1]",
        ),
    ] {
        let text = file_with(IDLE, &format!(r#""four:kinematic-controller": {state}"#));
        let scene = Scene::from_json_with(&text, &LoadOptions::new().context(paths().1)).unwrap();
        assert!(scene.get::<KinematicController>(id("n")).unwrap().is_idle());
        assert_eq!(
            summary(scene.warnings()),
            [format!("InvalidValue {problem}; the component's state is dropped")]
        );
    }
}

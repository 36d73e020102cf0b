//! Commands, and what a save makes of them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use four_scene::engine::{self, KinematicController, Line, Motion, Parametric, Trajectory};
use four_scene::{Scene, Transform};

use crate::support::{load, node, refusal, rounded, run, scene_with};

const HALF_TURN_ABOUT_Y: [f32; 4] = [0.0, 1.0, 0.0, 0.0];

fn idle() -> Scene {
    scene_with(KinematicController::new())
}

fn controller(scene: &mut Scene) -> &mut KinematicController {
    scene.get_mut(node()).unwrap()
}

fn line() -> Arc<Line> {
    Arc::new(Line::new([10.0, 0.0, 0.0], [14.0, 0.0, 0.0], 1.0).unwrap())
}

fn steps_to_arrive(duration: f32, dt: f32) -> u32 {
    let mut scene = idle();
    controller(&mut scene).move_to([0.1, 0.2, 0.3], duration).unwrap();
    let mut steps = 0;
    while !controller(&mut scene).is_idle() {
        engine::step(&mut scene, dt).unwrap();
        steps += 1;
    }
    assert_eq!(scene.transform(node()).unwrap().position, [0.1, 0.2, 0.3]);
    steps
}

/// A path whose duration can change while it is followed.
struct Elastic(AtomicU8);

impl Trajectory for Elastic {
    fn duration(&self) -> f32 {
        f32::from(self.0.load(Ordering::Relaxed)) - 1.0
    }

    fn position(&self, time: f32) -> [f32; 3] {
        [time, 0.0, 0.0]
    }
}

#[test]
fn a_whole_number_of_steps_is_exact_at_every_rate() {
    for rate in 1..=360_u16 {
        assert_eq!(steps_to_arrive(1.0, 1.0 / f32::from(rate)), u32::from(rate));
    }
    assert_eq!(steps_to_arrive(0.1, 1.0 / 50.0), 5);
    assert_eq!(steps_to_arrive(3600.0, 1.0 / 50.0), 180_000);
    assert_eq!(steps_to_arrive(1.0001, 1.0 / 60.0), 61);
}

#[test]
fn a_move_starts_from_where_the_node_is_at_its_first_step() {
    let mut scene = idle();
    controller(&mut scene).move_to([8.0, 0.0, 0.0], 1.0).unwrap();
    scene.transform_mut(node()).unwrap().position = [4.0, 4.0, 0.0];
    assert_eq!(run(&mut scene, 1, 0.25).position, [5.0, 3.0, 0.0]);
    assert_eq!(run(&mut scene, 1, 100.0).position, [8.0, 0.0, 0.0]);
}

#[test]
fn a_duration_of_zero_arrives_on_the_next_step() {
    let mut scene = idle();
    controller(&mut scene).move_to([1.0; 3], 0.0).unwrap();
    assert_eq!(run(&mut scene, 0, 0.0).position, [0.0; 3]);
    assert_eq!(run(&mut scene, 1, 0.0).position, [1.0; 3]);
    assert!(controller(&mut scene).is_idle());
}

#[test]
fn a_turn_goes_the_shorter_way_and_ends_on_the_numbers_given() {
    let mut scene = idle();
    let target = [0.0, -0.6, 0.0, -0.8];
    controller(&mut scene).rotate_to(target, 1.0).unwrap();
    assert_eq!(rounded(run(&mut scene, 1, 0.25).rotation), [0.0, 0.16018, 0.0, 0.98709]);
    assert_eq!(run(&mut scene, 3, 0.25).rotation, target);
}

#[test]
fn a_turn_copes_with_no_angle_and_with_a_node_that_has_no_rotation() {
    let mut scene = idle();
    scene.transform_mut(node()).unwrap().rotation = [0.0; 4];
    controller(&mut scene).rotate_to([0.0, 0.0, 0.0, 2.0], 1.0).unwrap();
    assert_eq!(run(&mut scene, 1, 0.5).rotation, [0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn a_command_replaces_only_that_of_its_own_channel() {
    let mut scene = idle();
    controller(&mut scene).follow_path(line()).unwrap();
    controller(&mut scene).rotate_to(HALF_TURN_ABOUT_Y, 1.0).unwrap();
    assert_eq!(run(&mut scene, 1, 0.5).position, [12.0, 0.0, 0.0]);
    controller(&mut scene).move_to([0.0; 3], 1.0).unwrap();
    let pose = run(&mut scene, 1, 0.5);
    assert_eq!((pose.position, pose.rotation), ([6.0, 0.0, 0.0], HALF_TURN_ABOUT_Y));
    let controller = controller(&mut scene);
    assert_eq!((controller.is_translating(), controller.is_rotating()), (true, false));
}

#[test]
fn cancelling_leaves_the_node_where_it_is() {
    let after = |cancel: fn(&mut KinematicController)| {
        let mut scene = idle();
        controller(&mut scene).move_to([4.0, 0.0, 0.0], 1.0).unwrap();
        controller(&mut scene).rotate_to(HALF_TURN_ABOUT_Y, 1.0).unwrap();
        run(&mut scene, 1, 0.25);
        cancel(controller(&mut scene));
        let pose = run(&mut scene, 3, 0.25);
        (pose.position[0], rounded(pose.rotation)[1])
    };
    assert_eq!(after(KinematicController::cancel_translation), (1.0, 1.0));
    assert_eq!(after(KinematicController::cancel_rotation), (4.0, 0.38268));
    assert_eq!(after(KinematicController::cancel), (1.0, 0.38268));
}

#[test]
fn a_path_ends_at_its_end_and_is_let_go() {
    let (mut scene, path) = (idle(), line());
    controller(&mut scene).follow_path(path.clone()).unwrap();
    assert_eq!(run(&mut scene, 1, 0.75).position, [13.0, 0.0, 0.0]);
    assert_eq!(Arc::strong_count(&path), 2);
    assert_eq!(run(&mut scene, 1, 0.75).position, [14.0, 0.0, 0.0]);
    assert_eq!(Arc::strong_count(&path), 1);
}

#[test]
fn looping_and_endless_paths_never_finish() {
    let mut scene = idle();
    controller(&mut scene).loop_path(line()).unwrap();
    assert_eq!(run(&mut scene, 3, 0.75).position, [11.0, 0.0, 0.0]);
    assert!(controller(&mut scene).is_translating());
    let endless = Parametric::new(|time| [time, 0.0, 0.0], f32::INFINITY).unwrap();
    controller(&mut scene).follow_path(Arc::new(endless)).unwrap();
    assert_eq!(run(&mut scene, 2, 1e6).position, [2e6, 0.0, 0.0]);
    assert!(controller(&mut scene).is_translating());
}

#[test]
fn a_path_is_live() {
    let (mut scene, path) = (idle(), Arc::new(Elastic(2.into())));
    controller(&mut scene).follow_path(path.clone()).unwrap();
    path.0.store(4, Ordering::Relaxed);
    assert_eq!(run(&mut scene, 10, 1.0).position, [3.0, 0.0, 0.0]);
}

#[test]
fn a_command_has_the_last_word_over_motion() {
    let mut scene = idle();
    scene.insert(node(), Motion::new([0.0, 2.0, 0.0])).unwrap();
    controller(&mut scene).follow_path(line()).unwrap();
    assert_eq!(run(&mut scene, 2, 0.5).position, [14.0, 0.0, 0.0]);
    assert_eq!(run(&mut scene, 1, 0.5).position, [14.0, 1.0, 0.0]);
}

#[test]
fn bad_arguments_change_nothing() {
    let mut scene = idle();
    let busy = controller(&mut scene);
    busy.move_to([4.0, 0.0, 0.0], 1.0).unwrap();
    busy.rotate_to(HALF_TURN_ABOUT_Y, 0.5).unwrap();
    let refusals = [
        refusal(busy.move_to([f32::NAN; 3], 1.0)),
        refusal(busy.move_to([0.0; 3], -1.0)),
        refusal(busy.rotate_to([0.0; 4], 1.0)),
        refusal(busy.rotate_to(HALF_TURN_ABOUT_Y, f32::INFINITY)),
        refusal(busy.follow_path(Arc::new(Elastic(0.into())))),
        refusal(busy.loop_path(Arc::new(Elastic(1.into())))),
        refusal(engine::step(&mut scene, -0.5)),
        refusal(engine::step(&mut scene, f32::NAN)),
    ];
    assert_eq!(
        refusals,
        [
            "`position` must be finite, found NaN",
            "`duration` must be finite and not negative, found -1",
            "`rotation` must not be all zeros; no rotation is [0, 0, 0, 1]",
            "`duration` must be finite and not negative, found inf",
            "the path's duration must be 0 or more, found -1",
            "the path's duration must be positive to loop, found 0",
            "`dt` must be finite and not negative, found -0.5",
            "`dt` must be finite and not negative, found NaN",
        ]
    );
    let pose = run(&mut scene, 1, 0.5);
    assert_eq!((pose.position, pose.rotation), ([2.0, 0.0, 0.0], HALF_TURN_ABOUT_Y));
}

#[test]
fn a_scene_saved_in_mid_move_loads_there_and_at_rest() {
    let commands: [fn(&mut KinematicController) -> four_scene::Result<()>; 4] = [
        |controller| controller.move_to([4.0, 0.0, 0.0], 1.0),
        |controller| controller.rotate_to(HALF_TURN_ABOUT_Y, 1.0),
        |controller| controller.follow_path(line()),
        |controller| controller.loop_path(line()),
    ];
    for command in commands {
        let mut scene = idle();
        command(controller(&mut scene)).unwrap();
        let halfway = run(&mut scene, 1, 0.5);
        assert_ne!(halfway, Transform::IDENTITY);
        let (text, bytes) = (scene.to_json().unwrap(), scene.to_bytes().unwrap());
        assert!(text.contains("\"four:kinematic-controller\": {}\n"), "{text}");
        assert!(!controller(&mut scene).is_idle(), "saving does not stop the original");
        for mut loaded in [Scene::from_json(&text).unwrap(), Scene::from_bytes(&bytes).unwrap()] {
            assert!(controller(&mut loaded).is_idle());
            assert_eq!(run(&mut loaded, 4, 0.5), halfway);
        }
    }
}

#[test]
fn any_payload_gives_an_idle_controller_that_saves_as_an_empty_object() {
    let expected = idle().to_json().unwrap();
    for (component, warnings) in [
        (r#""four:kinematic-controller": {}"#, 0),
        (r#""four:kinematic-controller": null"#, 0),
        (r#""four:kinematic-controller": {"translation": {"to": [1, 2, 3]}, "queue": []}"#, 0),
        (r#""four:kinematic-controller@2": {"commands": [{"move_to": [1, 2, 3]}]}"#, 1),
        (r#""four:kinematic-controller": [7]"#, 1),
    ] {
        let mut scene = load(component).unwrap();
        assert!(controller(&mut scene).is_idle());
        assert_eq!(scene.warnings().len(), warnings, "{component}");
        assert_eq!(scene.to_json().unwrap(), expected);
    }
}

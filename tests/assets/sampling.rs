//! Channels, poses and joint matrices, against values worked by hand.

use std::f32::consts::FRAC_1_SQRT_2;

use four_scene::Interpolation::{self, CubicSpline, Linear, Step};
use four_scene::Property::{self, MorphWeights, Rotation, Scale, Translation};
use four_scene::{Channel, Clip};

use crate::support::*;

fn channel(property: Property, how: Interpolation, times: &[f32], values: &[f32]) -> Channel {
    Channel::new(id("body"), property, how, times, values)
}

#[test]
fn a_step_holds_until_the_next_keyframe() {
    let steps = channel(MorphWeights, Step, &[1.0, 2.0, 4.0], &[10.0, 20.0, 40.0]);
    let samples =
        [f32::NAN, 0.0, 1.0, 1.99, 2.0, 4.0, f32::INFINITY].map(|time| steps.sample(time)[0]);
    assert_eq!(samples, [10.0, 10.0, 10.0, 10.0, 20.0, 40.0, 40.0]);
}

#[test]
fn a_line_is_even_between_keyframes_and_flat_beyond_them() {
    let line = channel(Translation, Linear, &[1.0, 5.0], &[0.0, 8.0, -4.0, 4.0, 0.0, 4.0]);
    assert_eq!(
        [0.0, 2.0, 9.0].map(|time| line.sample(time)),
        [[0.0, 8.0, -4.0], [1.0, 6.0, -2.0], [4.0, 0.0, 4.0]]
    );
}

#[test]
fn a_rotation_turns_evenly_and_the_shorter_way() {
    // A third of a half turn is 60 degrees: sin 30 and cos 30. A straight line would give 0.447.
    let half_turn =
        channel(Rotation, Linear, &[0.0, 3.0], &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0]);
    assert_eq!(half_turn.sample(1.0), [0.0, 0.0, 0.5, 0.8660254]);
    // A quarter turn, negated. Half of it is sin 22.5 and cos 22.5.
    let values = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -FRAC_1_SQRT_2, -FRAC_1_SQRT_2];
    assert_eq!(
        channel(Rotation, Linear, &[0.0, 2.0], &values).sample(1.0),
        [0.0, 0.0, 0.38268343, 0.9238795]
    );
}

#[test]
fn a_spline_scales_its_tangents_by_the_span() {
    // At t = 1/4 the weights are 54, 9, 10 and -3 in 64: (54*1 + 9*2*4 + 10*3 - 3*2*8) / 64.
    let spline = channel(MorphWeights, CubicSpline, &[1.0, 3.0], &[99.0, 1.0, 4.0, 8.0, 3.0, 99.0]);
    assert_eq!([0.0, 1.5, 3.0].map(|time| spline.sample(time)[0]), [1.0, 1.6875, 3.0]);
}

#[test]
fn a_spline_of_rotations_is_normalised() {
    let (flat, from, to) = ([0.0; 4], [0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0]);
    let spline =
        channel(Rotation, CubicSpline, &[0.0, 1.0], &[flat, from, flat, flat, to, flat].concat());
    assert_eq!(spline.sample(0.5), [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2]);
}

#[test]
fn a_clip_poses_nodes_and_hands_back_morph_weights() {
    let mut scene = rigged();
    let channels = [
        channel(Scale, Linear, &[0.0, 2.0], &[1.0, 1.0, 1.0, 3.0, 5.0, 7.0]),
        channel(Rotation, Step, &[0.0], &[1.0, 0.0, 0.0, 0.0]),
        channel(MorphWeights, Linear, &[0.0, 4.0], &[0.0, 1.0, 1.0, 0.0]),
    ];
    let clip = scene.add_clip(Clip::new("swell", channels)).unwrap();
    assert_eq!(scene.clip(clip).unwrap().duration(), 4.0);
    let report = scene.apply_clip(clip, 1.0).unwrap();
    let pose = scene.transform(id("body")).unwrap();
    assert_eq!((pose.scale, pose.rotation), ([2.0, 3.0, 4.0], [1.0, 0.0, 0.0, 0.0]));
    assert_eq!(report.morph_weights, [(id("body"), vec![0.25, 0.75])]);
}

#[test]
fn a_channel_falls_back_on_a_name_that_only_one_node_has() {
    let (mut scene, wave) = (rigged(), "wave".parse().unwrap());
    scene.despawn(id("hand")).unwrap();
    assert_eq!(scene.apply_clip(wave, 1.0).unwrap().unbound_channels, [0]);
    let hand = scene.spawn_child(id("arm"), "hand").unwrap();
    assert_eq!(scene.apply_clip(wave, 1.0).unwrap().unbound_channels, [0; 0]);
    assert_eq!(scene.transform(hand).unwrap().position, [1.0, 2.0, 3.0]);

    scene.spawn("hand");
    assert_eq!(scene.apply_clip(wave, 1.0).unwrap().unbound_channels, [0]);
    let mut clip = scene.clip(wave).unwrap().clone();
    clip.root = Some(id("hero"));
    scene.set_clip(wave, clip).unwrap();
    scene.apply_clip(wave, 2.0).unwrap();
    assert_eq!(scene.transform(hand).unwrap().position, [2.0, 4.0, 6.0]);
}

#[test]
fn a_joint_matrix_is_the_world_matrix_times_the_inverse_bind_matrix() {
    let (mut scene, skin_id) = (rigged(), "skin".parse().unwrap());
    let matrix = |[x, y, z]: [f32; 3], [u, v, w]: [f32; 3]| {
        [x, 0.0, 0.0, 0.0, 0.0, y, 0.0, 0.0, 0.0, 0.0, z, 0.0, u, v, w, 1.0]
    };
    scene.transform_mut(id("hero")).unwrap().position = [10.0, 0.0, 0.0];
    scene.transform_mut(id("arm")).unwrap().rotation = [0.0, 0.0, 1.0, 0.0];
    scene.transform_mut(id("hand")).unwrap().position = [0.0, 2.0, 0.0];
    let turned = |position| matrix([-1.0, -1.0, 1.0], position);
    assert_eq!(
        scene.joint_matrices(skin_id).unwrap(),
        [turned([10.0, 0.0, 0.0]), turned([10.0, -2.0, 0.0])]
    );

    let mut skin = scene.skin(skin_id).unwrap().clone();
    skin.inverse_bind_matrices =
        [[-1.0, 0.0, 0.0], [0.0, -5.0, 0.0]].map(|by| matrix([1.0; 3], by)).into();
    scene.set_skin(skin_id, skin).unwrap();
    assert_eq!(
        scene.joint_matrices(skin_id).unwrap(),
        [turned([11.0, 0.0, 0.0]), turned([10.0, 3.0, 0.0])]
    );
}

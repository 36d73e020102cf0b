//! The ready-made paths.

use std::f32::consts::{FRAC_PI_2, PI};

use four_scene::engine::{CatmullRom, Circle, CubicBezier, Line, Parametric, Trajectory};

use crate::support::{refusal, rounded};

#[test]
fn a_line_has_a_constant_speed() {
    let line = Line::new([1.0, 2.0, 3.0], [5.0, 2.0, -1.0], 2.0).unwrap();
    let samples = [0.0, 0.5, 2.0].map(|time| line.position(time));
    assert_eq!(samples, [[1.0, 2.0, 3.0], [2.0, 2.0, 2.0], [5.0, 2.0, -1.0]]);
}

#[test]
fn a_circle_lasts_one_lap() {
    let circle = Circle::new([1.0, 1.0, 5.0], 2.0, -PI).unwrap();
    assert_eq!(circle.duration(), 2.0);
    assert_eq!(circle.position(0.0), [3.0, 1.0, 5.0]);
    assert_eq!(rounded(circle.position(0.5)), [1.0, -1.0, 5.0]);
    assert_eq!(rounded(circle.with_phase(FRAC_PI_2).unwrap().position(0.0)), [1.0, 3.0, 5.0]);
    assert_eq!(Circle::new([0.0; 3], 1.0, 0.0).unwrap().duration(), f32::INFINITY);
}

#[test]
fn a_bezier_curve_is_drawn_towards_its_handles() {
    let points = [[0.0; 3], [0.0, 8.0, 0.0], [8.0, 8.0, 0.0], [8.0, 0.0, 0.0]];
    let curve = CubicBezier::new(points, 4.0).unwrap();
    let samples = [0.0, 1.0, 2.0, 4.0].map(|time| curve.position(time));
    assert_eq!(samples, [points[0], [1.25, 4.5, 0.0], [4.0, 6.0, 0.0], points[3]]);
}

#[test]
fn a_spline_shares_out_its_time_by_alpha() {
    let points = [[0.0; 3], [1.0, 0.0, 0.0], [1.0, 4.0, 0.0]];
    for (alpha, duration) in [(0.0, 2.0), (0.5, 3.0), (1.0, 5.0)] {
        let spline = CatmullRom::with_alpha(&points, duration, alpha).unwrap();
        assert_eq!([0.0, 1.0, duration].map(|time| spline.position(time)), points);
    }
    let centripetal = CatmullRom::new(&points, 3.0).unwrap();
    assert_eq!(rounded(centripetal.position(0.5)), [0.54167, -0.08333, 0.0]);
    assert_eq!(rounded(centripetal.position(2.0)), [1.16667, 1.66667, 0.0]);
}

#[test]
fn a_spline_copes_with_two_points_and_with_repeated_ones() {
    let straight = CatmullRom::new(&[[0.0; 3], [4.0, 0.0, 0.0]], 1.0).unwrap();
    assert_eq!(straight.position(0.25), [1.0, 0.0, 0.0]);
    let still = CatmullRom::new(&[[2.0; 3]; 3], 1.0).unwrap();
    assert_eq!([0.0, 0.3, 1.0].map(|time| still.position(time)), [[2.0; 3]; 3]);
    let vast = CatmullRom::new(&[[0.0; 3], [1e30; 3], [1e30; 3]], 1.0).unwrap();
    assert_eq!(vast.position(1.0), [1e30; 3]);
}

#[test]
fn bad_arguments_are_refused() {
    let two = [[0.0; 3]; 2];
    let refusals = [
        refusal(Line::new([0.0; 3], [f32::INFINITY; 3], 1.0)),
        refusal(Line::new([0.0; 3], [1.0; 3], 0.0)),
        refusal(Circle::new([0.0; 3], -1.0, 1.0)),
        refusal(Circle::new([0.0; 3], 1.0, 1.0).unwrap().with_phase(f32::NAN)),
        refusal(CubicBezier::new([[f32::NAN; 3]; 4], 1.0)),
        refusal(CatmullRom::new(&two[..1], 1.0)),
        refusal(CatmullRom::with_alpha(&two, 1.0, -0.5)),
        refusal(Parametric::new(|_| [0.0; 3], f32::NAN)),
    ];
    assert_eq!(
        refusals,
        [
            "`to` must be finite, found inf",
            "`duration` must be finite and positive, found 0",
            "`radius` must be finite and not negative, found -1",
            "`phase` must be finite, found NaN",
            "`points` must be finite, found NaN",
            "`points` must have at least 2 items, found 1",
            "`alpha` must be from 0 to 1, found -0.5",
            "`duration` must be positive, found NaN",
        ]
    );
}

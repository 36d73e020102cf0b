//! A smooth path through waypoints.

use super::Trajectory;
use super::check::{self, bad_argument};
use crate::Result;
use crate::base::math::{Vector, difference, length, narrow, weighted_sum, widen};

/// Keeps a repeated waypoint from making a segment of no length, which would be divided by.
const SHORTEST_SPAN: f64 = 1e-8;

/// A Catmull-Rom spline: a smooth path that passes through every waypoint.
#[derive(Clone, Debug, PartialEq)]
pub struct CatmullRom {
    /// At least two.
    waypoints: Vec<Waypoint>,
    duration: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Waypoint {
    position: Vector,
    /// The value of the spline's parameter here. It starts at 0.
    knot: f64,
    /// The rate at which the position changes with that parameter.
    tangent: Vector,
}

impl CatmullRom {
    /// Visits `points` in `duration` seconds. The spline is centripetal, so no segment has a loop
    /// or a cusp.
    ///
    /// # Errors
    ///
    /// If there are fewer than two points, a number is not finite, or `duration` is not positive.
    pub fn new(points: &[[f32; 3]], duration: f32) -> Result<Self> {
        Self::with_alpha(points, duration, 0.5)
    }

    /// As [`new`](Self::new), with each segment's share of the time in proportion to its length to
    /// the power of `alpha`: 0 is uniform, 0.5 centripetal and 1 chordal.
    ///
    /// # Errors
    ///
    /// Also if `alpha` is not from 0 to 1.
    pub fn with_alpha(points: &[[f32; 3]], duration: f32, alpha: f32) -> Result<Self> {
        check::at_least("points", points.len(), 2).map_err(bad_argument)?;
        check::finite("points", points.as_flattened()).map_err(bad_argument)?;
        check::positive("duration", &[duration]).map_err(bad_argument)?;
        if !(0.0..=1.0).contains(&alpha) {
            return Err(bad_argument(format!("`alpha` must be from 0 to 1, found {alpha}")));
        }
        let segment = |index: usize| {
            let chord = difference(widen(points[index + 1]), widen(points[index]));
            (chord, length(chord).powf(alpha.into()).max(SHORTEST_SPAN))
        };
        let mut next_knot = 0.0;
        let waypoints = points.iter().enumerate().map(|(index, &point)| {
            // Beyond either end, the path is taken to go straight on.
            let (incoming, before) = segment(index.saturating_sub(1));
            let (outgoing, after) = segment(index.min(points.len() - 2));
            let tangent = weighted_sum(&[
                (after / before / (before + after), incoming),
                (before / after / (before + after), outgoing),
            ]);
            let knot = next_knot;
            next_knot += after;
            Waypoint { position: widen(point), knot, tangent }
        });
        Ok(Self { waypoints: waypoints.collect(), duration })
    }
}

impl Trajectory for CatmullRom {
    fn duration(&self) -> f32 {
        self.duration
    }

    fn position(&self, time: f32) -> [f32; 3] {
        let last = self.waypoints.len() - 1;
        let knot = f64::from(time) / f64::from(self.duration) * self.waypoints[last].knot;
        let index = self.waypoints[1..last].partition_point(|waypoint| waypoint.knot <= knot);
        let (from, to) = (self.waypoints[index], self.waypoints[index + 1]);
        // On a very long path, the shortest span is lost to rounding.
        let span = (to.knot - from.knot).max(f64::MIN_POSITIVE);
        let done = (knot - from.knot) / span;
        let left = 1.0 - done;
        // The cubic Hermite basis.
        narrow(weighted_sum(&[
            (left * left * (1.0 + 2.0 * done), from.position),
            (left * left * done * span, from.tangent),
            (done * done * (1.0 + 2.0 * left), to.position),
            (-done * done * left * span, to.tangent),
        ]))
    }
}

//! Paths for a kinematic controller to follow.

use std::f64::consts::TAU;
use std::fmt;

use super::check::{self, bad_argument};
use crate::Result;
use crate::base::math::{lerp, narrow, weighted_sum, widen};

/// A position for each moment, for a [`KinematicController`](super::KinematicController) to follow.
///
/// A trajectory is live code, shared through an `Arc`. A snapshot saves only its key in the
/// [`AssetCatalog`](crate::AssetCatalog). [`Line`], [`Circle`],
/// [`CubicBezier`], [`CatmullRom`](super::CatmullRom) and [`Parametric`] are ready-made.
///
/// ```
/// use std::sync::Arc;
/// use four_scene::engine::{KinematicController, Parametric};
///
/// let hop = Parametric::new(|time| [time, time * (2.0 - time), 0.0], 2.0)?;
/// let mut controller = KinematicController::new();
/// controller.follow_path(Arc::new(hop))?;
/// assert!(controller.is_translating());
/// # Ok::<(), four_scene::Error>(())
/// ```
pub trait Trajectory: Send + Sync {
    /// How many seconds it takes. Infinite if it never ends.
    fn duration(&self) -> f32;

    /// The position, `time` seconds from the start. A controller asks only about times from 0 to
    /// the duration.
    fn position(&self, time: f32) -> [f32; 3];
}

/// A straight line, at a constant speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    from: [f32; 3],
    to: [f32; 3],
    duration: f32,
}

impl Line {
    /// Goes between two points in `duration` seconds.
    ///
    /// # Errors
    ///
    /// If a number is not finite, or `duration` is not positive.
    pub fn new(from: [f32; 3], to: [f32; 3], duration: f32) -> Result<Self> {
        check::finite("from", &from).map_err(bad_argument)?;
        check::finite("to", &to).map_err(bad_argument)?;
        check::positive("duration", &[duration]).map_err(bad_argument)?;
        Ok(Self { from, to, duration })
    }
}

impl Trajectory for Line {
    fn duration(&self) -> f32 {
        self.duration
    }

    fn position(&self, time: f32) -> [f32; 3] {
        lerp(self.from, self.to, f64::from(time) / f64::from(self.duration))
    }
}

/// One lap of a circle that is parallel to the XY plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    center: [f32; 3],
    radius: f32,
    angular_velocity: f32,
    phase: f32,
}

impl Circle {
    /// Starts on the +x side of `center`, and heads for +y at `angular_velocity` radians per second.
    /// A negative rate goes the other way, and at 0 the lap never ends.
    ///
    /// # Errors
    ///
    /// If a number is not finite, or `radius` is negative.
    pub fn new(center: [f32; 3], radius: f32, angular_velocity: f32) -> Result<Self> {
        check::finite("center", &center).map_err(bad_argument)?;
        check::not_negative("radius", radius).map_err(bad_argument)?;
        check::finite("angular_velocity", &[angular_velocity]).map_err(bad_argument)?;
        Ok(Self { center, radius, angular_velocity, phase: 0.0 })
    }

    /// Starts `phase` radians round from +x instead.
    ///
    /// # Errors
    ///
    /// If `phase` is not finite.
    pub fn with_phase(self, phase: f32) -> Result<Self> {
        check::finite("phase", &[phase]).map_err(bad_argument)?;
        Ok(Self { phase, ..self })
    }
}

impl Trajectory for Circle {
    fn duration(&self) -> f32 {
        (TAU / f64::from(self.angular_velocity.abs())) as f32
    }

    fn position(&self, time: f32) -> [f32; 3] {
        let angle = f64::from(self.phase) + f64::from(self.angular_velocity) * f64::from(time);
        let outwards = [angle.cos(), angle.sin(), 0.0];
        narrow(weighted_sum(&[(1.0, widen(self.center)), (self.radius.into(), outwards)]))
    }
}

/// A cubic Bézier curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CubicBezier {
    points: [[f32; 3]; 4],
    duration: f32,
}

impl CubicBezier {
    /// Goes from the first point to the last in `duration` seconds, drawn towards the other two.
    ///
    /// # Errors
    ///
    /// If a number is not finite, or `duration` is not positive.
    pub fn new(points: [[f32; 3]; 4], duration: f32) -> Result<Self> {
        check::finite("points", points.as_flattened()).map_err(bad_argument)?;
        check::positive("duration", &[duration]).map_err(bad_argument)?;
        Ok(Self { points, duration })
    }
}

impl Trajectory for CubicBezier {
    fn duration(&self) -> f32 {
        self.duration
    }

    fn position(&self, time: f32) -> [f32; 3] {
        let done = f64::from(time) / f64::from(self.duration);
        let left = 1.0 - done;
        let [start, first_handle, second_handle, end] = self.points.map(widen);
        narrow(weighted_sum(&[
            (left * left * left, start),
            (3.0 * left * left * done, first_handle),
            (3.0 * left * done * done, second_handle),
            (done * done * done, end),
        ]))
    }
}

/// A trajectory given by a closure.
#[derive(Clone, Copy)]
pub struct Parametric<F> {
    position: F,
    duration: f32,
}

impl<F: Fn(f32) -> [f32; 3] + Send + Sync> Parametric<F> {
    /// Calls `position` with the seconds since the start. `duration` may be infinite.
    ///
    /// # Errors
    ///
    /// If `duration` is not positive.
    pub fn new(position: F, duration: f32) -> Result<Self> {
        if duration > 0.0 {
            return Ok(Self { position, duration });
        }
        Err(bad_argument(format!("`duration` must be positive, found {duration}")))
    }
}

impl<F: Fn(f32) -> [f32; 3] + Send + Sync> Trajectory for Parametric<F> {
    fn duration(&self) -> f32 {
        self.duration
    }

    fn position(&self, time: f32) -> [f32; 3] {
        (self.position)(time)
    }
}

impl<F> fmt::Debug for Parametric<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parametric").field("duration", &self.duration).finish_non_exhaustive()
    }
}

//! Moving a node by velocity and acceleration.

use crate::base::math::{length, narrow, turned, weighted_sum, widen};
use crate::{SceneComponent, Transform};

/// Moves and spins its node by velocity and acceleration, without collisions.
///
/// All vectors are in the parent's space. Each [`step`](super::step) updates the velocities first
/// and then moves by them (semi-implicit Euler). The default is at rest.
#[derive(SceneComponent, Clone, Debug, Default, PartialEq)]
#[scene(name = "four:motion", default, lenient)]
#[non_exhaustive]
pub struct Motion {
    /// Units per second.
    pub linear_velocity: [f32; 3],
    /// The axis to spin about. Its length is the rate, in radians per second.
    pub angular_velocity: [f32; 3],
    /// Added to the linear velocity every second.
    pub linear_acceleration: [f32; 3],
    /// Added to the angular velocity every second.
    pub angular_acceleration: [f32; 3],
    /// Drag: each step divides the linear velocity by 1 + damping × dt.
    pub linear_damping: f32,
    /// Drag: each step divides the angular velocity by 1 + damping × dt.
    pub angular_damping: f32,
    /// The highest speed, in units per second, if there is a limit.
    pub max_speed: Option<f32>,
    /// The highest rate of spin, in radians per second, if there is a limit.
    pub max_angular_speed: Option<f32>,
}

impl Motion {
    /// Moves at a constant velocity, without spin.
    pub fn new(linear_velocity: [f32; 3]) -> Self {
        Self { linear_velocity, ..Self::default() }
    }

    /// Zeroes the velocities and the accelerations. Damping and limits stay.
    pub fn stop(&mut self) {
        (self.linear_velocity, self.linear_acceleration) = Default::default();
        (self.angular_velocity, self.angular_acceleration) = Default::default();
    }

    pub(super) fn step(&mut self, transform: &mut Transform, dt: f32) {
        let dt = f64::from(dt);
        let Self { linear_velocity: linear, angular_velocity: angular, .. } = self;
        accelerate(linear, self.linear_acceleration, self.linear_damping, self.max_speed, dt);
        accelerate(
            angular,
            self.angular_acceleration,
            self.angular_damping,
            self.max_angular_speed,
            dt,
        );
        // Even adding zero would turn a -0.0 into 0.0, and change the saved file.
        if *linear != [0.0; 3] {
            let terms = [(1.0, widen(transform.position)), (dt, widen(*linear))];
            transform.position = narrow(weighted_sum(&terms));
        }
        transform.rotation = turned(transform.rotation, widen(*angular).map(|rate| rate * dt));
    }
}

fn accelerate(
    velocity: &mut [f32; 3],
    acceleration: [f32; 3],
    damping: f32,
    limit: Option<f32>,
    dt: f64,
) {
    let drag = 1.0 / (1.0 + f64::from(damping) * dt);
    let free = weighted_sum(&[(drag, widen(*velocity)), (drag * dt, widen(acceleration))]);
    let speed = length(free);
    *velocity = narrow(match limit.map(f64::from) {
        Some(limit) if speed > limit.abs() => free.map(|value| value * limit / speed),
        _ => free,
    });
}

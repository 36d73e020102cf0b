//! The commands of a kinematic controller, while they run.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::Trajectory;
use super::check::{self, Check};
use crate::{AssetRef, SceneValue};

/// Seconds since a command began. An `f32` would drift within a minute of small steps.
#[derive(SceneValue, Clone, Copy, Debug, Default)]
#[scene(validate = Self::check)]
struct Clock(f64);

impl Clock {
    fn check(&self) -> Check {
        match self.0 {
            0.0..f64::INFINITY => Ok(()),
            elapsed => Err(format!("`elapsed` must be finite and not negative, found {elapsed}")),
        }
    }

    /// Adds `dt`, and says whether `duration` is over.
    fn tick(&mut self, dt: f32, duration: f32) -> bool {
        let (dt, duration) = (f64::from(dt), f64::from(duration));
        self.0 += dt;
        // Both were rounded to `f32`, so 50 steps of 1/50 fall just short of 1. The allowance for
        // that grows with the duration, and must not grow to swallow a step.
        let rounding = (duration * 2.0 * f64::from(f32::EPSILON)).min(dt / 2.0);
        self.0 >= duration - rounding
    }
}

/// A change of position or rotation at a constant rate.
#[derive(SceneValue, Clone, Copy, Debug)]
pub(super) struct Tween<T> {
    /// Taken at the first step, since a controller cannot see its node before then.
    start: Option<T>,
    target: T,
    duration: f32,
    #[scene(name = "elapsed")]
    clock: Clock,
}

impl<T: Copy> Tween<T> {
    pub fn new(target: T, duration: f32) -> Self {
        Self { start: None, target, duration, clock: Clock::default() }
    }

    /// The rules of the call that gives this command, for one that comes from a file.
    pub fn check(&self, check_target: impl Fn(&str, &T) -> Check) -> Check {
        check_target("target", &self.target)?;
        check::not_negative("duration", self.duration)
    }

    /// Breaks on the step that arrives.
    pub fn step(&mut self, value: &mut T, dt: f32, blend: fn(T, T, f64) -> T) -> ControlFlow<()> {
        let start = *self.start.get_or_insert(*value);
        if self.clock.tick(dt, self.duration) {
            *value = self.target;
            return ControlFlow::Break(());
        }
        *value = blend(start, self.target, self.clock.0 / f64::from(self.duration));
        ControlFlow::Continue(())
    }
}

/// A trip along a trajectory.
#[derive(SceneValue, Clone)]
pub(super) struct Trip {
    path: AssetRef<dyn Trajectory>,
    #[scene(name = "looping")]
    is_looping: bool,
    #[scene(name = "elapsed")]
    clock: Clock,
}

impl Trip {
    pub fn once(path: Arc<dyn Trajectory>) -> Self {
        Self { path: path.into(), is_looping: false, clock: Clock::default() }
    }

    pub fn looping(path: Arc<dyn Trajectory>) -> Self {
        Self { is_looping: true, ..Self::once(path) }
    }

    /// Breaks on the step that arrives.
    pub fn step(&mut self, position: &mut [f32; 3], dt: f32) -> ControlFlow<()> {
        // Asked every time, since a live path may grow or shrink.
        let duration = self.path.duration();
        if self.clock.tick(dt, duration) && !self.is_looping {
            *position = self.path.position(duration);
            return ControlFlow::Break(());
        }
        let time = match duration > 0.0 {
            true => self.clock.0 % f64::from(duration),
            false => 0.0,
        };
        *position = self.path.position(time as f32);
        ControlFlow::Continue(())
    }
}

impl fmt::Debug for Trip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trip")
            .field("is_looping", &self.is_looping)
            .field("clock", &self.clock)
            .finish_non_exhaustive()
    }
}

//! Moving a node on command.

use std::sync::Arc;

use super::Trajectory;
use super::check::{self, Check, bad_argument};
use super::command::{Trip, Tween};
use crate::base::math;
use crate::{Result, SceneComponent, SceneValue, Transform};

/// Moves and turns its node on command. Only a snapshot saves the commands.
///
/// Translation and rotation are independent. Each runs one command, which the next replaces.
/// Commands take effect in [`step`](super::step), and set the transform relative to the parent.
///
/// The payload is always `{}`, so a scene that is saved in mid-move loads with the node where the
/// move had got to, standing still. A [snapshot](crate::SaveOptions::snapshot) resumes the move.
///
/// ```
/// use four_scene::Scene;
/// use four_scene::engine::{self, KinematicController};
///
/// let mut scene = Scene::new();
/// let lift = scene.spawn("lift");
/// let mut controller = KinematicController::new();
/// controller.move_to([0.0, 8.0, 0.0], 2.0)?;
/// scene.insert(lift, controller)?;
/// engine::step(&mut scene, 0.5)?;
///
/// let loaded = Scene::from_json(&scene.to_json()?)?;
/// assert_eq!(loaded.transform(lift).unwrap().position, [0.0, 2.0, 0.0]);
/// assert!(loaded.get::<KinematicController>(lift).unwrap().is_idle());
/// # Ok::<(), four_scene::Error>(())
/// ```
#[derive(SceneComponent, Clone, Debug, Default)]
#[scene(name = "four:kinematic-controller", default, lenient, discard, validate = Self::check)]
pub struct KinematicController {
    /// The command that sets the position.
    #[scene(transient, snapshot)]
    translation: Option<Translation>,
    /// The command that sets the rotation.
    #[scene(transient, snapshot)]
    rotation: Option<Tween<[f32; 4]>>,
}

#[derive(SceneValue, Clone, Debug)]
#[scene(rename_all = "kebab-case")]
enum Translation {
    Straight(Tween<[f32; 3]>),
    Path(Trip),
}

impl KinematicController {
    /// An idle controller.
    pub fn new() -> Self {
        Self::default()
    }

    /// Moves in a straight line, from wherever the node is at the next step, to arrive exactly at
    /// `position` after `duration` seconds. With a duration of 0 it arrives on that step.
    ///
    /// # Errors
    ///
    /// If a number is not finite, or `duration` is negative. Nothing has changed then.
    pub fn move_to(&mut self, position: [f32; 3], duration: f32) -> Result<()> {
        check::finite("position", &position).map_err(bad_argument)?;
        check::not_negative("duration", duration).map_err(bad_argument)?;
        self.translation = Some(Translation::Straight(Tween::new(position, duration)));
        Ok(())
    }

    /// Turns the shorter way round, to arrive exactly at the quaternion `rotation` after `duration`
    /// seconds.
    ///
    /// # Errors
    ///
    /// If a number is not finite, `rotation` is all zeros, or `duration` is negative. Nothing has
    /// changed then.
    pub fn rotate_to(&mut self, rotation: [f32; 4], duration: f32) -> Result<()> {
        check::rotation("rotation", &rotation).map_err(bad_argument)?;
        check::not_negative("duration", duration).map_err(bad_argument)?;
        self.rotation = Some(Tween::new(rotation, duration));
        Ok(())
    }

    /// Follows `path` to its end. The node jumps to the path's start, and is not turned.
    ///
    /// For a snapshot, the [`AssetCatalog`](crate::AssetCatalog) needs a key for the path, as an
    /// `AssetRef<dyn Trajectory>`.
    ///
    /// # Errors
    ///
    /// If the path's duration is negative or NaN. Nothing has changed then.
    pub fn follow_path(&mut self, path: Arc<dyn Trajectory>) -> Result<()> {
        match path.duration() {
            0.0.. => self.translation = Some(Translation::Path(Trip::once(path))),
            duration => return Err(bad_path("0 or more", duration)),
        }
        Ok(())
    }

    /// As [`follow_path`](Self::follow_path), starting over at the end until cancelled.
    ///
    /// # Errors
    ///
    /// If the path's duration is not positive. Nothing has changed then.
    pub fn loop_path(&mut self, path: Arc<dyn Trajectory>) -> Result<()> {
        match path.duration() {
            duration if duration > 0.0 => {
                self.translation = Some(Translation::Path(Trip::looping(path)));
            }
            duration => return Err(bad_path("positive to loop", duration)),
        }
        Ok(())
    }

    /// Stops moving, and leaves the node where it is.
    pub fn cancel_translation(&mut self) {
        self.translation = None;
    }

    /// Stops turning, and leaves the node as it is.
    pub fn cancel_rotation(&mut self) {
        self.rotation = None;
    }

    /// Stops both moving and turning.
    pub fn cancel(&mut self) {
        self.cancel_translation();
        self.cancel_rotation();
    }

    /// Whether a move or a path is still to finish.
    pub fn is_translating(&self) -> bool {
        self.translation.is_some()
    }

    /// Whether a turn is still to finish.
    pub fn is_rotating(&self) -> bool {
        self.rotation.is_some()
    }

    /// Whether there is no command to finish. An idle controller never touches its node.
    pub fn is_idle(&self) -> bool {
        !self.is_translating() && !self.is_rotating()
    }

    fn check(&self) -> Check {
        if let Some(Translation::Straight(tween)) = &self.translation {
            tween.check(|name, position| check::finite(name, position))?;
        }
        self.rotation.as_ref().map_or(Ok(()), |tween| tween.check(check::rotation))
    }

    pub(super) fn step(&mut self, transform: &mut Transform, dt: f32) {
        let Transform { position, rotation, .. } = transform;
        self.translation.take_if(|translation| match translation {
            Translation::Straight(tween) => tween.step(position, dt, math::lerp).is_break(),
            Translation::Path(trip) => trip.step(position, dt).is_break(),
        });
        self.rotation.take_if(|tween| tween.step(rotation, dt, math::slerp).is_break());
    }
}

fn bad_path(rule: &str, duration: f32) -> crate::Error {
    bad_argument(format!("the path's duration must be {rule}, found {duration}"))
}

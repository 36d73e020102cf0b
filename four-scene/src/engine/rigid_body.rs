//! What a physics engine needs to know about a body.

use super::check::{self, Check};
use crate::{SceneComponent, SceneValue};

/// A body for a physics engine to simulate. It moves nothing itself.
///
/// Its shape is made of the [`Collider`](super::Collider)s on its node and on the descendants that
/// have no nearer body. Every number must be finite, which is checked on saving and on loading.
#[derive(SceneComponent, Clone, Debug, PartialEq)]
#[scene(name = "four:rigid-body", validate = Self::validate)]
#[non_exhaustive]
pub struct RigidBody {
    /// What moves the body.
    pub kind: BodyKind,
    /// Units per second.
    #[scene(default)]
    pub linear_velocity: [f32; 3],
    /// The axis of spin. Its length is the rate, in radians per second.
    #[scene(default)]
    pub angular_velocity: [f32; 3],
    /// Drag on the linear velocity. Not negative.
    #[scene(default)]
    pub linear_damping: f32,
    /// Drag on the angular velocity. Not negative.
    #[scene(default)]
    pub angular_damping: f32,
    /// Multiplies the world's gravity.
    #[scene(default = one)]
    pub gravity_scale: f32,
    /// How the body is kept from passing through thin things at speed.
    #[scene(default)]
    pub continuous_collision: ContinuousCollision,
    /// The simulation's share in a blend with the pose target. Not negative.
    #[scene(default = one)]
    pub physics_weight: f32,
    /// The pose target's share in that blend. Not negative; the two need not add up to 1.
    #[scene(default)]
    pub animation_weight: f32,
    /// Whether the body is at rest until something wakes it.
    #[scene(default)]
    pub sleeping: bool,
    /// The space that the body is simulated in.
    #[scene(default)]
    pub space: BodySpace,
    /// Not negative, and positive on a dynamic body. If unset, it follows from the colliders.
    pub mass: Option<f32>,
    /// In the node's space. If unset, it follows from the colliders.
    pub center_of_mass: Option<[f32; 3]>,
    /// Column-major, with no negative number on its diagonal. If unset, it follows from the
    /// colliders.
    pub inertia_tensor: Option<[f32; 9]>,
    /// Where in the world the body starts, if not where its node is.
    pub initial_position: Option<[f32; 3]>,
    /// The quaternion in the world that the body starts with, if not its node's.
    pub initial_rotation: Option<[f32; 4]>,
}

/// What moves a [`RigidBody`].
#[derive(SceneValue, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[scene(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BodyKind {
    /// Nothing does.
    Static,
    /// Forces and contacts do.
    Dynamic,
    /// The application sets its pose.
    KinematicPosition,
    /// The application sets its velocity.
    KinematicVelocity,
}

/// How a fast [`RigidBody`] is kept from passing through thin things.
#[derive(SceneValue, Clone, Copy, Debug, Default, PartialEq)]
#[scene(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ContinuousCollision {
    /// It is not.
    #[default]
    Disabled,
    /// Contacts are made ahead of time.
    Speculative {
        /// How far ahead to look. Positive. If unset, the physics engine chooses.
        prediction_distance: Option<f32>,
    },
    /// Its shapes are swept along each step.
    Swept,
}

/// The space that a [`RigidBody`] is simulated in.
#[derive(SceneValue, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[scene(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BodySpace {
    /// The world's.
    #[default]
    World,
    /// The screen's.
    Screen,
    /// A viewport's.
    Viewport,
    /// The camera's.
    Camera,
    /// A plane that faces the camera.
    Billboard,
    /// A plane in the world.
    LocalPlane,
}

fn one() -> f32 {
    1.0
}

impl RigidBody {
    /// A body at rest, whose mass follows from its colliders.
    pub fn new(kind: BodyKind) -> Self {
        Self {
            kind,
            linear_velocity: [0.0; 3],
            angular_velocity: [0.0; 3],
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            continuous_collision: ContinuousCollision::Disabled,
            physics_weight: 1.0,
            animation_weight: 0.0,
            sleeping: false,
            space: BodySpace::World,
            mass: None,
            center_of_mass: None,
            inertia_tensor: None,
            initial_position: None,
            initial_rotation: None,
        }
    }

    fn validate(&self) -> Check {
        check::finite("linear_velocity", &self.linear_velocity)?;
        check::finite("angular_velocity", &self.angular_velocity)?;
        check::not_negative("linear_damping", self.linear_damping)?;
        check::not_negative("angular_damping", self.angular_damping)?;
        check::finite("gravity_scale", &[self.gravity_scale])?;
        if let ContinuousCollision::Speculative { prediction_distance } = self.continuous_collision
        {
            check::positive("prediction_distance", prediction_distance.as_slice())?;
        }
        check::not_negative("physics_weight", self.physics_weight)?;
        check::not_negative("animation_weight", self.animation_weight)?;
        match self.kind {
            BodyKind::Dynamic => check::positive("mass", self.mass.as_slice())?,
            _ => check::not_negative("mass", self.mass)?,
        }
        check::finite("center_of_mass", self.center_of_mass.as_slice().as_flattened())?;
        if let Some(tensor) = &self.inertia_tensor {
            check::finite("inertia_tensor", tensor)?;
            for diagonal in [0, 4, 8] {
                check::not_negative(&format!("inertia_tensor[{diagonal}]"), tensor[diagonal])?;
            }
        }
        check::finite("initial_position", self.initial_position.as_slice().as_flattened())?;
        (self.initial_rotation.iter())
            .try_for_each(|rotation| check::rotation("initial_rotation", rotation))
    }
}

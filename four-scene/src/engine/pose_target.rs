//! The pose that animation asks of a simulated node.

use super::check::{self, Check};
use crate::{SceneComponent, Transform};

/// The pose that animation wants a node to have, for a physics engine to blend towards.
///
/// It moves nothing itself. [`RigidBody`](super::RigidBody) holds the weights of the blend.
#[derive(SceneComponent, Clone, Debug, PartialEq)]
#[scene(name = "four:pose-target", default, validate = Self::validate)]
#[non_exhaustive]
pub struct PoseTarget {
    /// x, y, z, relative to the parent.
    pub position: [f32; 3],
    /// A quaternion (x, y, z, w), relative to the parent.
    pub rotation: [f32; 4],
    /// x, y, z, relative to the parent.
    pub scale: [f32; 3],
}

impl PoseTarget {
    /// Asks for this pose.
    pub fn new(pose: Transform) -> Self {
        Self { position: pose.position, rotation: pose.rotation, scale: pose.scale }
    }

    fn validate(&self) -> Check {
        check::finite("position", &self.position)?;
        check::rotation("rotation", &self.rotation)?;
        check::finite("scale", &self.scale)
    }
}

impl Default for PoseTarget {
    fn default() -> Self {
        Self::new(Transform::IDENTITY)
    }
}

//! What a physics engine needs to know about a surface.

use super::ColliderShape;
use super::check::{self, Check};
use crate::{SceneComponent, SceneValue, Transform};

/// A shape for a physics engine to collide.
///
/// It belongs to the [`RigidBody`](super::RigidBody) on its node, or else on the nearest ancestor.
/// Every number must be finite, which is checked on saving and on loading.
///
/// ```
/// use four_scene::engine::{Collider, ColliderShape};
///
/// let mut ball = Collider::new(ColliderShape::Sphere { radius: 0.5 });
/// ball.restitution = Some(0.9);
/// let surface = ball.effective_material();
/// assert_eq!((surface.friction, surface.restitution), (0.5, 0.9));
/// ```
#[derive(SceneComponent, Clone, Debug, PartialEq)]
#[scene(name = "four:collider", validate = Self::validate)]
#[non_exhaustive]
pub struct Collider {
    /// The geometry.
    pub shape: ColliderShape,
    /// Where the shape sits on its node. A 2D shape has to stay in the XY plane.
    #[scene(default)]
    pub offset: ColliderOffset,
    /// Whether it only reports overlaps, and pushes nothing away.
    #[scene(default)]
    pub sensor: bool,
    /// A bit for each group that it is in.
    #[scene(default = all_groups)]
    pub collision_groups: u32,
    /// A bit for each group that it collides with.
    #[scene(default = all_groups)]
    pub collision_mask: u32,
    /// Overrides the material's friction. Not negative.
    pub friction: Option<f32>,
    /// Overrides the material's restitution. Not negative.
    pub restitution: Option<f32>,
    /// Overrides the material's density. Not negative.
    pub density: Option<f32>,
    /// What it is made of, if not the default material.
    pub material: Option<PhysicsMaterial>,
}

/// Where a [`Collider`]'s shape sits on its node.
#[derive(SceneValue, Clone, Copy, Debug, PartialEq)]
#[scene(default)]
pub struct ColliderOffset {
    /// x, y, z, in the node's space.
    pub position: [f32; 3],
    /// A quaternion (x, y, z, w), in the node's space.
    pub rotation: [f32; 4],
}

/// What a [`Collider`] is made of. No value may be negative.
#[derive(SceneValue, Clone, Copy, Debug, PartialEq)]
#[scene(default)]
#[non_exhaustive]
pub struct PhysicsMaterial {
    /// Resistance to sliding. The default is 0.5.
    pub friction: f32,
    /// The share of its speed that a bounce keeps. The default is 0.
    pub restitution: f32,
    /// Mass per unit of volume, or of area in 2D. The default is 1.
    pub density: f32,
    /// Resistance to rolling, if any.
    pub rolling_friction: Option<f32>,
    /// Resistance to spinning on the spot, if any.
    pub spinning_friction: Option<f32>,
}

fn all_groups() -> u32 {
    u32::MAX
}

impl Collider {
    /// A solid collider of the default material, centred on its node, that collides with all others.
    pub fn new(shape: ColliderShape) -> Self {
        Self {
            shape,
            offset: ColliderOffset::default(),
            sensor: false,
            collision_groups: all_groups(),
            collision_mask: all_groups(),
            friction: None,
            restitution: None,
            density: None,
            material: None,
        }
    }

    /// The values to simulate with: each is the collider's own, else its material's, else the default.
    pub fn effective_material(&self) -> PhysicsMaterial {
        let material = self.material.unwrap_or_default();
        PhysicsMaterial {
            friction: self.friction.unwrap_or(material.friction),
            restitution: self.restitution.unwrap_or(material.restitution),
            density: self.density.unwrap_or(material.density),
            ..material
        }
    }

    fn validate(&self) -> Check {
        self.shape.validate()?;
        self.offset.validate(&self.shape)?;
        check::not_negative("friction", self.friction)?;
        check::not_negative("restitution", self.restitution)?;
        check::not_negative("density", self.density)?;
        self.material.iter().try_for_each(PhysicsMaterial::validate)
    }
}

impl ColliderOffset {
    fn validate(&self, shape: &ColliderShape) -> Check {
        check::finite("offset.position", &self.position)?;
        check::rotation("offset.rotation", &self.rotation)?;
        let out_of_plane = [self.position[2], self.rotation[0], self.rotation[1]];
        if shape.is_flat() && out_of_plane != [0.0; 3] {
            return Err("`offset` of a 2D shape must only move in x and y, and turn about z".into());
        }
        Ok(())
    }
}

impl Default for ColliderOffset {
    fn default() -> Self {
        Self { position: Transform::IDENTITY.position, rotation: Transform::IDENTITY.rotation }
    }
}

impl PhysicsMaterial {
    fn validate(&self) -> Check {
        check::not_negative("material.friction", self.friction)?;
        check::not_negative("material.restitution", self.restitution)?;
        check::not_negative("material.density", self.density)?;
        check::not_negative("material.rolling_friction", self.rolling_friction)?;
        check::not_negative("material.spinning_friction", self.spinning_friction)
    }
}

impl Default for PhysicsMaterial {
    fn default() -> Self {
        Self {
            friction: 0.5,
            restitution: 0.0,
            density: 1.0,
            rolling_friction: None,
            spinning_friction: None,
        }
    }
}

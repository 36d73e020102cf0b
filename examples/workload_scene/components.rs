//! The workload's components: floats, flags, both kinds of enum, a reference and strings.

use four_scene::{NodeId, SceneComponent, SceneValue};

#[derive(Clone, SceneComponent)]
pub struct Motion {
    pub linear: [f32; 3],
    pub angular: [f32; 3],
    pub damping: f32,
}

#[derive(Clone, SceneComponent)]
pub struct Body {
    pub kind: BodyKind,
    pub mass: f32,
    pub ccd: bool,
}

#[derive(Clone, Copy, SceneValue)]
pub enum BodyKind {
    Static,
    Dynamic,
    Kinematic,
}

#[derive(Clone, SceneComponent)]
pub struct Collider {
    pub shape: Shape,
    pub friction: f32,
    pub sensor: bool,
}

#[derive(Clone, Copy, SceneValue)]
pub enum Shape {
    Sphere { radius: f32 },
    Cuboid { half_extents: [f32; 3] },
    Capsule { radius: f32, half_height: f32 },
}

#[derive(Clone, SceneComponent)]
pub struct Follow {
    pub target: NodeId,
    pub offset: [f32; 3],
}

#[derive(Clone, SceneComponent)]
pub struct Label {
    pub text: String,
    pub tags: Vec<String>,
}

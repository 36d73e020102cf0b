//! The workload's types as the peers see them, under the peers' own derives.
//!
//! Bevy writes a type's path beside every component, so the types get a short one.

#[cfg(feature = "bevy")]
use {bevy_ecs::reflect::ReflectComponent, bevy_reflect::Reflect};

use four_scene::NodeId;

use super::peers::for_peers;
use crate::workload::{Node, components};

for_peers! {
    /// A node and all that it holds, with its components in the order of [`AnyComponent`]'s variants.
    pub struct Record<C = AnyComponent> {
        pub id: u64,
        pub name: String,
        pub parent: Option<u64>,
        pub transform: Transform,
        pub components: Vec<C>,
    }

    pub enum AnyComponent {
        Motion(Motion),
        Body(Body),
        Collider(Collider),
        Follow(Follow),
        Label(Label),
    }

    #[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component, Reflect))]
    #[cfg_attr(feature = "bevy", reflect(Component), type_path = "game")]
    pub struct Transform {
        pub position: [f32; 3],
        pub rotation: [f32; 4],
        pub scale: [f32; 3],
    }

    #[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component, Reflect))]
    #[cfg_attr(feature = "bevy", reflect(Component), type_path = "game")]
    pub struct Motion {
        linear: [f32; 3],
        angular: [f32; 3],
        damping: f32,
    }

    #[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component, Reflect))]
    #[cfg_attr(feature = "bevy", reflect(Component), type_path = "game")]
    pub struct Body {
        kind: BodyKind,
        mass: f32,
        ccd: bool,
    }

    #[cfg_attr(feature = "bevy", derive(Reflect))]
    enum BodyKind {
        Static,
        Dynamic,
        Kinematic,
    }

    #[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component, Reflect))]
    #[cfg_attr(feature = "bevy", reflect(Component), type_path = "game")]
    pub struct Collider {
        shape: Shape,
        friction: f32,
        sensor: bool,
    }

    #[cfg_attr(feature = "bevy", derive(Reflect))]
    enum Shape {
        Sphere { radius: f32 },
        Cuboid { half_extents: [f32; 3] },
        Capsule { radius: f32, half_height: f32 },
    }

    #[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component, Reflect))]
    #[cfg_attr(feature = "bevy", reflect(Component), type_path = "game")]
    pub struct Follow {
        target: u64,
        offset: [f32; 3],
    }

    #[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component, Reflect))]
    #[cfg_attr(feature = "bevy", reflect(Component), type_path = "game")]
    pub struct Label {
        text: String,
        tags: Vec<String>,
    }
}

impl<C> Record<C> {
    /// Copies the record, holding its components in another way.
    pub fn with_components<D>(&self, convert: impl Fn(&C) -> D) -> Record<D> {
        Record {
            id: self.id,
            name: self.name.clone(),
            parent: self.parent,
            transform: self.transform.clone(),
            components: self.components.iter().map(convert).collect(),
        }
    }
}

impl From<&Node> for Record {
    fn from(node: &Node) -> Self {
        let components = [
            node.motion.as_ref().map(motion),
            node.body.as_ref().map(body),
            node.collider.as_ref().map(collider),
            node.follow.as_ref().map(follow),
            node.label.as_ref().map(label),
        ];
        Self {
            id: node.id.to_bits(),
            name: node.name.clone(),
            parent: node.parent.map(NodeId::to_bits),
            transform: Transform {
                position: node.position,
                rotation: node.rotation,
                scale: node.scale,
            },
            components: components.into_iter().flatten().collect(),
        }
    }
}

fn motion(motion: &components::Motion) -> AnyComponent {
    AnyComponent::Motion(Motion {
        linear: motion.linear,
        angular: motion.angular,
        damping: motion.damping,
    })
}

fn body(body: &components::Body) -> AnyComponent {
    AnyComponent::Body(Body {
        kind: match body.kind {
            components::BodyKind::Static => BodyKind::Static,
            components::BodyKind::Dynamic => BodyKind::Dynamic,
            components::BodyKind::Kinematic => BodyKind::Kinematic,
        },
        mass: body.mass,
        ccd: body.ccd,
    })
}

fn collider(collider: &components::Collider) -> AnyComponent {
    AnyComponent::Collider(Collider {
        shape: match collider.shape {
            components::Shape::Sphere { radius } => Shape::Sphere { radius },
            components::Shape::Cuboid { half_extents } => Shape::Cuboid { half_extents },
            components::Shape::Capsule { radius, half_height } => {
                Shape::Capsule { radius, half_height }
            }
        },
        friction: collider.friction,
        sensor: collider.sensor,
    })
}

fn follow(follow: &components::Follow) -> AnyComponent {
    AnyComponent::Follow(Follow { target: follow.target.to_bits(), offset: follow.offset })
}

fn label(label: &components::Label) -> AnyComponent {
    AnyComponent::Label(Label { text: label.text.clone(), tags: label.tags.clone() })
}

//! How the payloads of fourJS's original components map to those of ours.

/// Their key, our field, and how the value is read.
pub(super) type Field = (&'static str, &'static str, Kind);

#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// Spelled alike in both, and checked when our component is loaded.
    Same,
    Number,
    /// A number that is no `f32` here.
    Bits,
    Flag,
    /// One of these strings.
    Name(&'static [&'static str]),
    /// An object with this many of the keys x, y, z and w, which becomes a list.
    Vector(usize),
    /// A list of those.
    Vectors(usize),
    Record(&'static [Field]),
    /// A record whose fields depend on its `type`.
    Shape,
}

use Kind::{Bits, Flag, Name, Number, Record, Same, Shape, Vector, Vectors};

pub(super) const POSE_TARGET: &[Field] = &[
    ("position", "position", Vector(3)),
    ("rotation", "rotation", Vector(4)),
    ("scale", "scale", Vector(3)),
];

pub(super) const MOTION: &[Field] = &[
    ("linearVelocity", "linear_velocity", Vector(3)),
    ("angularVelocity", "angular_velocity", Vector(3)),
    ("linearAcceleration", "linear_acceleration", Vector(3)),
    ("angularAcceleration", "angular_acceleration", Vector(3)),
    ("damping", "linear_damping", Number),
    ("angularDamping", "angular_damping", Number),
    ("maxSpeed", "max_speed", Number),
    ("maxAngularSpeed", "max_angular_speed", Number),
];

pub(super) const RIGID_BODY: &[Field] = &[
    ("type", "kind", Same),
    ("linearVelocity", "linear_velocity", Vector(3)),
    ("angularVelocity", "angular_velocity", Vector(3)),
    ("linearDamping", "linear_damping", Number),
    ("angularDamping", "angular_damping", Number),
    ("gravityScale", "gravity_scale", Number),
    ("ccdMode", "continuous_collision", Same),
    // Moved into the field above, once both are read.
    ("ccdPredictionDistance", "prediction_distance", Number),
    ("physicsWeight", "physics_weight", Number),
    ("animationWeight", "animation_weight", Number),
    ("sleeping", "sleeping", Flag),
    (
        "space",
        "space",
        Name(&["world", "screen", "viewport", "camera", "billboard", "local-plane"]),
    ),
    ("mass", "mass", Number),
    ("centerOfMass", "center_of_mass", Vector(3)),
    ("inertiaTensor", "inertia_tensor", Same),
    ("position", "initial_position", Vector(3)),
    ("rotation", "initial_rotation", Vector(4)),
];

pub(super) const COLLIDER: &[Field] = &[
    ("shape", "shape", Shape),
    ("offset", "offset", Record(OFFSET)),
    ("sensor", "sensor", Flag),
    ("collisionGroups", "collision_groups", Bits),
    ("collisionMask", "collision_mask", Bits),
    ("friction", "friction", Number),
    ("restitution", "restitution", Number),
    ("density", "density", Number),
    ("material", "material", Record(MATERIAL)),
];

const OFFSET: &[Field] =
    &[("position", "position", Vector(3)), ("rotation", "rotation", Vector(4))];

const MATERIAL: &[Field] = &[
    ("friction", "friction", Number),
    ("restitution", "restitution", Number),
    ("density", "density", Number),
    ("rollingFriction", "rolling_friction", Number),
    ("spinningFriction", "spinning_friction", Number),
];

pub(super) fn of_shape(name: &str) -> &'static [Field] {
    const TYPE: Field = ("type", "type", Same);
    const RADIUS: Field = ("radius", "radius", Same);
    match name {
        "circle" | "sphere" => &[TYPE, RADIUS],
        "rectangle" => &[TYPE, ("halfExtents", "half_extents", Vector(2))],
        "box" => &[TYPE, ("halfExtents", "half_extents", Vector(3))],
        "capsule" | "cylinder" | "cone" => &[TYPE, RADIUS, ("halfHeight", "half_height", Same)],
        "polygon" | "polyline" | "chain" => &[TYPE, ("vertices", "vertices", Vectors(2))],
        "convex-hull" => &[TYPE, ("points", "points", Vectors(3))],
        "triangle-mesh" => {
            &[TYPE, ("vertices", "vertices", Vectors(3)), ("indices", "indices", Same)]
        }
        "height-field" => &[
            TYPE,
            ("rows", "rows", Same),
            ("columns", "columns", Same),
            ("heights", "heights", Same),
            ("scale", "scale", Vector(3)),
        ],
        _ => &[TYPE],
    }
}

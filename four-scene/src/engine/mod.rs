//! The components that ship with the crate, and [`step`], which moves nodes by them.
//!
//! They use the same derive as yours. Nothing else in the crate depends on them, so a program with
//! an engine of its own can ignore this module.
//!
//! | Component | Saved as | Purpose |
//! |---|---|---|
//! | [`KinematicController`] | `four:kinematic-controller` | Moves its node on command |
//! | [`Motion`] | `four:motion` | Moves its node by velocity and acceleration |
//! | [`PoseTarget`] | `four:pose-target` | Data for a physics engine: the pose that animation wants |
//! | [`RigidBody`] | `four:rigid-body` | Data for a physics engine: mass and velocity |
//! | [`Collider`] | `four:collider` | Data for a physics engine: shape and surface |
//!
//! Times are in seconds and angles in radians. Quaternions are x, y, z, w.

mod authority;
mod check;
mod collider;
mod command;
mod kinematic;
mod motion;
mod pose_target;
mod rigid_body;
mod shape;
mod spline;
mod trajectory;

pub use collider::{Collider, ColliderOffset, PhysicsMaterial};
pub use kinematic::KinematicController;
pub use motion::Motion;
pub use pose_target::PoseTarget;
pub use rigid_body::{BodyKind, BodySpace, ContinuousCollision, RigidBody};
pub use shape::ColliderShape;
pub use spline::CatmullRom;
pub use trajectory::{Circle, CubicBezier, Line, Parametric, Trajectory};

use crate::{Result, Scene, SceneComponent, Transform};

/// Advances every [`Motion`], and then every [`KinematicController`], by `dt` seconds.
///
/// On a node that has both, a command therefore has the last word for as long as it runs. A node
/// from fourJS stays as it is, components and all, while it is not `enabled` or its
/// `transformAuthority` names another system.
///
/// ```
/// use four_scene::Scene;
/// use four_scene::engine::{self, Motion};
///
/// let mut scene = Scene::new();
/// let cart = scene.spawn("cart");
/// scene.insert(cart, Motion::new([4.0, 0.0, 0.0]))?;
/// engine::step(&mut scene, 0.5)?;
/// assert_eq!(scene.transform(cart).unwrap().position, [2.0, 0.0, 0.0]);
/// # Ok::<(), four_scene::Error>(())
/// ```
///
/// # Errors
///
/// If `dt` is negative or not finite. Nothing has changed then.
pub fn step(scene: &mut Scene, dt: f32) -> Result<()> {
    check::not_negative("dt", dt).map_err(check::bad_argument)?;
    advance(scene, |motion: &mut Motion, transform| motion.step(transform, dt));
    advance(scene, |controller: &mut KinematicController, transform| {
        controller.step(transform, dt)
    });
    Ok(())
}

fn advance<T: SceneComponent>(scene: &mut Scene, step: impl Fn(&mut T, &mut Transform)) {
    let frozen = authority::frozen::<T>(&scene.graph);
    scene.for_each_with_transform(|id, component, transform| {
        if !frozen.contains(&id) {
            step(component, transform);
        }
    });
}

#[cfg(feature = "bevy-0_20")]
crate::hosts::bevy::components!(Collider, KinematicController, Motion, PoseTarget, RigidBody; cloned = true);

#[cfg(feature = "shipyard-0_11")]
crate::hosts::shipyard::components!(Collider, KinematicController, Motion, PoseTarget, RigidBody);

/// Makes the tables of a host for the types above, in the crate that names those in `bind!`.
#[cfg(feature = "host")]
#[doc(hidden)]
#[macro_export]
macro_rules! __bind_shipped {
    () => {
        $crate::__bind_shipped!(Collider KinematicController Motion PoseTarget RigidBody);
    };
    ($($name:ident)+) => {$(
        $crate::__private::submit_linked!(
            ::core::concat!("bind ", ::core::stringify!($name)),
            $crate::__private::Mark::Shipped(|| $crate::__private::probed!(
                $crate::__private::ComponentType::__of::<$crate::engine::$name>(),
                $crate::engine::$name
            ))
        );
    )+};
}

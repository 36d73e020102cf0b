//! Reflected types as fields of a derived one: Bevy's own values, and any with `#[scene(reflect)]`.

use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};

use bevy_camera::visibility::Visibility;
use bevy_camera::{CameraMainTextureUsages, Exposure};
use bevy_color::*;
use bevy_ecs::name::Name;
use bevy_math::*;
use bevy_reflect::{FromReflect, GetTypeRegistration, TypeRegistry, Typed};
use bevy_time::{Stopwatch, Timer, TimerMode};
use bevy_transform::components::{GlobalTransform, Transform};

use super::plan::Plan;
use super::planner::Planner;
use crate::base::error::Place;
use crate::codec::value::{Carry, ReflectField, SceneValue};
use crate::codec::wire::{Decoder, Encoder, Fault, Shape};

/// A field is saved with no app at hand, so these types are registered here.
fn plan_of<T: Typed + GetTypeRegistration>() -> &'static Plan {
    static KNOWN: LazyLock<Mutex<(Planner, TypeRegistry)>> = LazyLock::new(Mutex::default);
    let (planner, types) = &mut *KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    types.register::<T>();
    planner.plan(types, *T::type_info().ty(), Some(T::type_info()))
}

fn decode<T: FromReflect>(plan: &Plan, decoder: &mut Decoder<'_>) -> Result<T, Fault> {
    T::from_reflect(&*plan.decode(decoder)?).ok_or_else(|| plan.unmade())
}

#[diagnostic::do_not_recommend]
impl<T: FromReflect + Typed + GetTypeRegistration> ReflectField for T {
    fn __shape() -> &'static Shape {
        plan_of::<T>().shape.get()
    }

    fn __encode_at(&self, encoder: &mut Encoder, place: &[Place<'_>]) -> Result<(), Fault> {
        plan_of::<T>().encode(self, encoder).map_err(|fault| fault.within(place))
    }

    fn __decode_at(decoder: &mut Decoder<'_>, place: &[Place<'_>]) -> Result<Self, Fault> {
        decode(plan_of::<T>(), decoder).map_err(|fault| fault.within(place))
    }

    fn __carry(&mut self, old: &mut Self, _: &mut Carry) {
        plan_of::<T>().carry(self, old);
    }
}

/// These are spelled as they are in a reflected component.
macro_rules! reflected {
    ($($ty:ty),*) => {$(
        const _: () = {
            fn plan() -> &'static Plan {
                static PLAN: OnceLock<&Plan> = OnceLock::new();
                PLAN.get_or_init(plan_of::<$ty>)
            }

            #[diagnostic::do_not_recommend]
            impl SceneValue for $ty {
                fn __shape() -> &'static Shape {
                    plan().shape.get()
                }

                fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
                    plan().encode(self, encoder)
                }

                fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
                    decode(plan(), decoder)
                }
            }
        };
    )*};
}

reflected!(
    Color, Srgba, LinearRgba, Hsla, Hsva, Hwba, Laba, Lcha, Okhsla, Okhsva, Okhwba, Oklaba, Oklcha,
    Xyza
);
reflected!(
    Rect,
    IRect,
    URect,
    Rot2,
    Isometry2d,
    Isometry3d,
    CompassOctant,
    CompassQuadrant,
    FloatOrd
);
reflected!(Timer, TimerMode, Stopwatch, Transform, GlobalTransform, Visibility);

/// Reflection cannot see into these, or would let a file break their rules.
macro_rules! saved_as {
    ($ty:ty, $saved:ty, |$value:ident| $save:expr, |$read:ident| $load:expr) => {
        #[diagnostic::do_not_recommend]
        impl SceneValue for $ty {
            fn __shape() -> &'static Shape {
                <$saved as SceneValue>::__shape()
            }

            fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
                let $value = self;
                <$saved as SceneValue>::__encode(&$save, encoder)
            }

            fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
                let $read = <$saved as SceneValue>::__decode(decoder)?;
                $load
            }
        }
    };
}

/// A direction that is typed by hand is scaled to length 1. One that was saved keeps its bits.
macro_rules! direction {
    ($($ty:ident: $vector:ty),*) => {$(
        saved_as!($ty, $vector, |direction| **direction, |vector| match vector.is_normalized() {
            true => Ok($ty::new_unchecked(vector)),
            false => $ty::new(vector)
                .map_err(|_| Fault::invalid("a direction needs a finite length other than 0")),
        });
    )*};
}

direction!(Dir2: Vec2, Dir3: Vec3, Dir3A: Vec3A, Dir4: Vec4);
saved_as!(Name, String, |name| name.as_str().to_owned(), |text| Ok(Name::new(text)));
saved_as!(Exposure, f32, |exposure| exposure.ev100, |ev100| Ok(Exposure { ev100 }));
saved_as!(CameraMainTextureUsages, u32, |usages| usages.0.bits(), |bits| {
    let usages = wgpu_types::TextureUsages::from_bits(bits);
    usages.map(Self).ok_or_else(|| Fault::invalid(format!("{bits} has bits of no texture usage")))
});

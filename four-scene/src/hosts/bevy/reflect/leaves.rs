//! The reflected types that have a codec of their own. They are spelled as in a derived component.

use std::any::TypeId;
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::num::NonZero;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use bevy_camera::{CameraMainTextureUsages, Exposure};
use bevy_ecs::entity::Entity;
use bevy_ecs::name::Name;
use bevy_math::{Dir2, Dir3, Dir3A, Dir4};
use bevy_reflect::{PartialReflect, Reflect};
use foldhash::HashMap;

use super::plan::AS_PLANNED;
use crate::codec::value::SceneValue;
use crate::codec::wire::{Decoder, Encoder, Fault, ShapeFn};

#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub shape: ShapeFn,
    pub encode: fn(&dyn PartialReflect, &mut Encoder) -> Result<(), Fault>,
    pub decode: fn(&mut Decoder<'_>) -> Result<Box<dyn PartialReflect>, Fault>,
    pub decode_into: fn(&mut dyn PartialReflect, &mut Decoder<'_>) -> Result<(), Fault>,
}

fn leaf<T: SceneValue + Reflect>() -> (TypeId, Leaf) {
    let leaf = Leaf {
        shape: T::__shape,
        encode: |value, encoder| value.try_downcast_ref::<T>().expect(AS_PLANNED).__encode(encoder),
        decode: |decoder| Ok(Box::new(T::__decode(decoder)?)),
        decode_into: |target, decoder| {
            T::__decode(decoder).map(|it| *target.try_downcast_mut().expect(AS_PLANNED) = it)
        },
    };
    (TypeId::of::<T>(), leaf)
}

pub(super) fn of(ty: TypeId) -> Option<Leaf> {
    static LEAVES: LazyLock<HashMap<TypeId, Leaf>> = LazyLock::new(|| {
        use glam_0_33::*;
        macro_rules! leaves {
            ($($ty:ty),*; integers: $($int:ty),*) => {
                [$(leaf::<$ty>(),)* $(leaf::<$int>(), leaf::<NonZero<$int>>(),)*].into_iter().collect()
            };
        }
        leaves!(
            (), bool, char, f32, f64, String, Cow<'static, str>, Arc<str>, PathBuf, Duration, uuid::Uuid,
            Range<f32>, Range<f64>, Range<i32>, Range<u32>, Range<usize>,
            RangeInclusive<f32>, RangeInclusive<f64>, RangeInclusive<i32>, RangeInclusive<u32>,
            RangeInclusive<usize>,
            BTreeSet<String>, BTreeSet<Entity>, BTreeSet<i32>, BTreeSet<u32>, BTreeSet<u64>, BTreeSet<usize>,
            Vec<u8>, Vec<u16>, Vec<u32>, Vec<f32>,
            Vec2, Vec3, Vec3A, Vec4, Quat, DVec2, DVec3, DVec4, DQuat,
            I8Vec2, I8Vec3, I8Vec4, U8Vec2, U8Vec3, U8Vec4, I16Vec2, I16Vec3, I16Vec4, U16Vec2, U16Vec3,
            U16Vec4, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4, I64Vec2, I64Vec3, I64Vec4, U64Vec2, U64Vec3,
            U64Vec4,
            Mat2, Mat3, Mat3A, Mat4, Affine2, Affine3A, DMat2, DMat3, DMat4, DAffine2, DAffine3,
            Entity, Name, Dir2, Dir3, Dir3A, Dir4, Exposure, CameraMainTextureUsages;
            integers: u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize
        )
    });
    LEAVES.get(&ty).copied()
}

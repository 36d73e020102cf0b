//! glam's types, saved as the arrays that they convert to, so a field can change between the two.

use super::SceneValue;
use crate::codec::wire::{Decoder, Encoder, Fault, Plain, Shape};

macro_rules! as_array {
    ($ty:ty, $array:ty, $to_array:ident, $from_array:expr) => {
        impl SceneValue for $ty {
            const __PLAIN: Option<Plain> = <$array>::__PLAIN;

            #[inline]
            fn __to_block(&self, bytes: &mut [u8]) {
                self.$to_array().__to_block(bytes);
            }

            #[inline]
            fn __from_block(bytes: &[u8]) -> Self {
                $from_array(<$array>::__from_block(bytes))
            }

            fn __shape() -> &'static Shape {
                <$array>::__shape()
            }

            #[inline]
            fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
                self.$to_array().__encode(encoder)
            }

            #[inline]
            fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
                <$array>::__decode(decoder).map($from_array)
            }
        }
    };
}

macro_rules! vectors {
    ($glam:ident, $item:ty: $($ty:ident $length:literal)*) => {
        $(as_array!($glam::$ty, [$item; $length], to_array, Self::from_array);)*
    };
}

macro_rules! matrices {
    ($glam:ident, $item:ty: $($ty:ident $length:literal)*) => {
        $(as_array!($glam::$ty, [$item; $length], to_cols_array, |array| Self::from_cols_array(&array));)*
    };
}

macro_rules! version {
    ($glam:ident) => {
        vectors!($glam, f32: Vec2 2 Vec3 3 Vec3A 3 Vec4 4 Quat 4);
        vectors!($glam, f64: DVec2 2 DVec3 3 DVec4 4 DQuat 4);
        vectors!($glam, i8: I8Vec2 2 I8Vec3 3 I8Vec4 4);
        vectors!($glam, u8: U8Vec2 2 U8Vec3 3 U8Vec4 4);
        vectors!($glam, i16: I16Vec2 2 I16Vec3 3 I16Vec4 4);
        vectors!($glam, u16: U16Vec2 2 U16Vec3 3 U16Vec4 4);
        vectors!($glam, i32: IVec2 2 IVec3 3 IVec4 4);
        vectors!($glam, u32: UVec2 2 UVec3 3 UVec4 4);
        vectors!($glam, i64: I64Vec2 2 I64Vec3 3 I64Vec4 4);
        vectors!($glam, u64: U64Vec2 2 U64Vec3 3 U64Vec4 4);
        matrices!($glam, f32: Mat2 4 Mat3 9 Mat3A 9 Mat4 16 Affine2 6 Affine3 12 Affine3A 12);
        matrices!($glam, f64: DMat2 4 DMat3 9 DMat4 16 DAffine2 6 DAffine3 12);
    };
}

#[cfg(feature = "glam-0_33")]
version!(glam_0_33);
#[cfg(feature = "glam-0_34")]
version!(glam_0_34);

//! Numbers, `bool`, `()` and node references.

use std::marker::PhantomData;
use std::num::NonZero;

use super::SceneValue;
use crate::base::id::NodeId;
use crate::codec::json::number::Integer;
use crate::codec::wire::{Decoder, Encoder, Fault, Int, Lanes, Plain, Put, Shape};

macro_rules! integers {
    ($($ty:ident: $bits:literal bits as $wide:ident),*) => {$(
        impl SceneValue for $ty {
            const __PLAIN: Option<Plain> = match $bits {
                8 => Plain::of(1, Lanes::Bytes(u8::MAX)),
                16 => Plain::of(2, Lanes::Varints16),
                32 => Plain::of(4, Lanes::Varints32),
                _ => None,
            };

            #[inline]
            fn __to_block(&self, bytes: &mut [u8]) {
                let ordinal = if $ty::MIN != 0 { self << 1 ^ self >> ($ty::BITS - 1) } else { *self };
                bytes.copy_from_slice(&ordinal.to_le_bytes());
            }

            #[inline]
            fn __from_block(bytes: &[u8]) -> Self {
                let ordinal = Self::from_le_bytes(whole(bytes));
                if $ty::MIN != 0 { ordinal >> 1 & $ty::MAX ^ (ordinal & 1).wrapping_neg() } else { ordinal }
            }

            fn __shape() -> &'static Shape {
                &Shape::Int(Int { is_signed: $ty::MIN != 0, bits: $bits })
            }

            #[inline]
            fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
                let int = Int { is_signed: $ty::MIN != 0, bits: $bits };
                encoder.bytes.put_integer(int, Integer::from(*self as $wide));
                Ok(())
            }

            #[inline]
            fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
                let integer = decoder.input.integer(Int { is_signed: $ty::MIN != 0, bits: $bits })?;
                let wide = match integer.is_negative {
                    true => integer.magnitude.wrapping_neg(),
                    false => integer.magnitude,
                };
                // Only `usize` and `isize` can fail here, on a narrower machine than the writer's.
                Self::try_from(wide as $wide).map_err(|_| too_wide(integer))
            }
        }

        impl SceneValue for NonZero<$ty> {
            fn __shape() -> &'static Shape {
                $ty::__shape()
            }

            #[inline]
            fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
                self.get().__encode(encoder)
            }

            #[inline]
            fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
                Self::new($ty::__decode(decoder)?)
                    .ok_or_else(|| Fault::invalid("expected an integer other than 0, found 0"))
            }
        }
    )*};
}

integers! {
    u8: 8 bits as u128, u16: 16 bits as u128, u32: 32 bits as u128, u64: 64 bits as u128,
    u128: 128 bits as u128, usize: 64 bits as u128,
    i8: 8 bits as i128, i16: 16 bits as i128, i32: 32 bits as i128, i64: 64 bits as i128,
    i128: 128 bits as i128, isize: 64 bits as i128
}

#[inline]
fn whole<const N: usize>(bytes: &[u8]) -> [u8; N] {
    bytes.try_into().expect("a value gets as many bytes as it is wide")
}

macro_rules! plain_float {
    () => {
        const __PLAIN: Option<Plain> = Plain::of(size_of::<Self>(), Lanes::Bytes(u8::MAX));

        #[inline]
        fn __to_block(&self, bytes: &mut [u8]) {
            bytes.copy_from_slice(&self.to_le_bytes());
        }

        #[inline]
        fn __from_block(bytes: &[u8]) -> Self {
            Self::from_le_bytes(whole(bytes))
        }
    };
}

#[cold]
fn too_wide(integer: Integer) -> Fault {
    Fault::invalid(format!(
        "{} does not fit this machine's {} bits",
        integer.to_text(),
        usize::BITS
    ))
}

impl SceneValue for f32 {
    plain_float!();

    fn __shape() -> &'static Shape {
        &Shape::F32
    }

    #[inline]
    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        Self::__encode_array(&[*self], encoder)
    }

    #[inline]
    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        decoder.input.f32()
    }

    #[inline]
    fn __encode_array<const N: usize>(
        items: &[Self; N],
        encoder: &mut Encoder,
    ) -> Result<(), Fault> {
        encoder.bytes.put_floats(items);
        Ok(())
    }

    #[inline]
    fn __decode_array<const N: usize>(decoder: &mut Decoder<'_>) -> Result<[Self; N], Fault> {
        decoder.input.floats()
    }
}

impl SceneValue for f64 {
    plain_float!();

    fn __shape() -> &'static Shape {
        &Shape::F64
    }

    #[inline]
    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        encoder.bytes.extend_from_slice(&self.to_le_bytes());
        Ok(())
    }

    #[inline]
    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        decoder.input.f64()
    }
}

impl SceneValue for bool {
    const __PLAIN: Option<Plain> = Plain::of_variants(2);

    #[inline]
    fn __to_block(&self, bytes: &mut [u8]) {
        bytes[0] = (*self).into();
    }

    #[inline]
    fn __from_block(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }

    fn __shape() -> &'static Shape {
        &Shape::Bool
    }

    #[inline]
    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        encoder.bytes.push((*self).into());
        Ok(())
    }

    #[inline]
    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        decoder.input.bool()
    }
}

impl SceneValue for () {
    fn __shape() -> &'static Shape {
        &Shape::Unit
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        encoder.filler();
        Ok(())
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        decoder.filler()
    }
}

/// The derive leaves out a field that is spelled `PhantomData`. This serves one behind an alias.
impl<T: ?Sized + 'static> SceneValue for PhantomData<T> {
    fn __shape() -> &'static Shape {
        &Shape::Unit
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        ().__encode(encoder)
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        decoder.filler().map(|()| Self)
    }
}

impl SceneValue for NodeId {
    fn __shape() -> &'static Shape {
        &Shape::Node
    }

    #[inline]
    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        encoder.references.push(*self);
        encoder.bytes.put_id(*self);
        Ok(())
    }

    #[inline]
    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        let id = decoder.input.id()?;
        let id = decoder.state.redirects.get(&id).copied().unwrap_or(id);
        decoder.state.budget.push(&mut decoder.state.references, id)?;
        Ok(id)
    }
}

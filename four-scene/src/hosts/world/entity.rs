//! An engine's handle for an entity, and the same with its type erased.

use std::fmt::Debug;
use std::hash::Hash;

/// An engine's handle for an entity: an index, and a generation that tells apart the entities which
/// have had that index.
///
/// Use [`entity_field!`](crate::entity_field) to let components hold one.
pub trait HostEntity: Copy + Eq + Hash + Debug + Send + Sync + 'static {
    /// The generation in the high half, and the index in the low half.
    fn to_bits(self) -> u64;

    /// The reverse of [`to_bits`](Self::to_bits), or `None` if no handle has these bits.
    ///
    /// Outside a host, a field holds a made-up handle that stands for a node. So this has to work for
    /// any low half but zero with any odd generation, alive or not.
    fn from_bits(bits: u64) -> Option<Self>;

    /// A small number that no two living entities share. Tables are as long as the highest one.
    fn index(self) -> u32 {
        self.to_bits() as u32
    }

    /// The handle that the engine offers for "none yet". It is loaded as itself.
    fn placeholder() -> Option<Self> {
        None
    }
}

/// Lets fields hold a [`HostEntity`](crate::world::HostEntity), at any depth. It is saved as a
/// reference to a node.
///
/// ```
/// use four_scene::SceneComponent;
/// use four_scene::world::HostEntity;
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
/// struct Actor(u64);
///
/// impl HostEntity for Actor {
///     fn to_bits(self) -> u64 { self.0 }
///     fn from_bits(bits: u64) -> Option<Self> { Some(Self(bits)) }
/// }
///
/// four_scene::entity_field!(Actor);
///
/// #[derive(SceneComponent)]
/// struct Squad { members: Vec<Option<Actor>> }
/// ```
#[macro_export]
macro_rules! entity_field {
    ($entity:ty) => {
        $crate::__private::submit_linked!(
            ::core::concat!("entity ", ::core::stringify!($entity)),
            $crate::__private::EntityType(::core::any::type_name::<$entity>)
        );

        /// A reference to a node. In a `Scene` it holds a token for that node's id.
        impl $crate::SceneValue for $entity {
            fn __shape() -> &'static $crate::__private::Shape {
                &$crate::__private::Shape::Node
            }

            fn __encode(
                &self,
                encoder: &mut $crate::__private::Encoder,
            ) -> $crate::__private::Result<(), $crate::__private::Fault> {
                $crate::__private::encode_entity(*self, encoder)
            }

            fn __decode(
                decoder: &mut $crate::__private::Decoder<'_>,
            ) -> $crate::__private::Result<Self, $crate::__private::Fault> {
                $crate::__private::decode_entity(decoder)
            }
        }
    };
}

/// An entity of any host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Bits(pub u64);

impl Bits {
    #[inline]
    pub fn of(entity: impl HostEntity) -> Self {
        Self(entity.to_bits())
    }

    #[inline]
    pub fn entity<E: HostEntity>(self) -> E {
        E::from_bits(self.0).expect("`from_bits` reverses `to_bits`")
    }

    pub fn generation(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

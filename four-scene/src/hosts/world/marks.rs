//! What a program declares about types that do not derive.

use std::any::TypeId;

use super::ComponentType;

/// What [`transient!`](crate::transient) and [`stand_in!`](crate::stand_in) leave at link time.
#[doc(hidden)]
pub enum Mark {
    Transient(fn() -> (TypeId, &'static str)),
    StandIn(fn() -> ComponentType),
    /// A type of this crate's own, with the tables of a crate that has `bind!`.
    Shipped(fn() -> ComponentType),
}

inventory::collect!(Mark);

impl Mark {
    pub fn identify<T: ?Sized + 'static>() -> (TypeId, &'static str) {
        (TypeId::of::<T>(), std::any::type_name::<T>())
    }
}

/// Marks types of components or resources as run-time only: saving a world leaves them out without
/// a word, and replacing its entities leaves them alone.
///
/// An ECS accepts any type, so the compiler cannot see that one has no codec. A save therefore refuses
/// every type that neither derives [`SceneComponent`](crate::SceneComponent) nor is marked.
///
/// ```
/// struct PathCache(Vec<[f32; 3]>);
///
/// four_scene::transient!(PathCache, std::time::Instant);
/// ```
#[macro_export]
macro_rules! transient {
    ($($ty:ty),+ $(,)?) => {$(
        $crate::__private::submit_linked!(
            ::core::concat!("transient ", ::core::stringify!($ty)),
            $crate::__private::Mark::Transient($crate::__private::Mark::identify::<$ty>)
        );
    )+};
}

/// Saves a world's components or resources of a type that you cannot derive on, as one that you can.
///
/// The stand-in is an ordinary [`SceneComponent`](crate::SceneComponent) that implements
/// [`Via`](crate::Via) for the other type. It gives the saved name, the aliases and the migrations,
/// and it is what a [`Scene`](crate::Scene) holds.
///
/// ```standalone_crate
/// use four_scene::{BoxError, Context, SceneComponent, Via};
/// use std::net::Ipv4Addr;
///
/// #[derive(SceneComponent)]
/// struct Address([u8; 4]);
///
/// impl Via<Ipv4Addr> for Address {
///     fn save(address: &Ipv4Addr, _: &Context) -> Result<Self, BoxError> {
///         Ok(Self(address.octets()))
///     }
///
///     fn load(self, _: &Context) -> Result<Ipv4Addr, BoxError> {
///         Ok(self.0.into())
///     }
/// }
///
/// four_scene::stand_in!(Ipv4Addr, via = Address);
/// ```
#[macro_export]
macro_rules! stand_in {
    ($held:ty, via = $saved:ty $(,)?) => {
        $crate::__private::submit_linked!(
            ::core::concat!("stand in ", ::core::stringify!($held)),
            $crate::__private::Mark::StandIn(|| $crate::__private::probed!(
                $crate::__private::ComponentType::__stand_in::<$saved, $held>(),
                $held
            ))
        );
    };
}

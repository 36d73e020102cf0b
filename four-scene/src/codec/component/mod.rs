//! [`SceneComponent`], and how components of one type are described, found, stored and migrated.

#[cfg(feature = "bevy-0_20")]
mod built;
mod column;
#[cfg(feature = "host")]
mod crossing;
mod decode;
mod history;
mod info;
mod link;
mod live;
mod packed;
#[cfg(feature = "host")]
mod packer;
mod payload;
mod payloads;
mod replace;
mod rows;
mod run;
mod state;
mod table;

#[cfg(feature = "bevy-0_20")]
pub(crate) use built::{Boxed, BuiltCodec};
pub(crate) use column::{Column, Columns, KeptFields};
#[cfg(feature = "host")]
pub(crate) use crossing::Copied;
pub(crate) use decode::Codec;
pub use info::{Binding, ComponentInfo};
pub use link::Registration;
pub(crate) use live::Live;
#[cfg(feature = "host")]
pub(crate) use packer::Packer;
pub(crate) use payload::{Payload, join_key, split_key};
pub(crate) use payloads::Payloads;
pub(crate) use run::{Run, Spaced};
pub use state::{StateCodec, Stateful, Storable, exchange};
pub(crate) use table::{NameUse, TypeTable};

use crate::codec::wire::Migrate;

/// A type that nodes can hold. Derive it; its methods are not public.
///
/// The derive writes the codec and registers the type at link time, so there is no list to keep up,
/// and a type without a codec cannot enter a scene. `docs/attributes.md` in the repository describes
/// every `#[scene(…)]` attribute.
///
/// A component is a [`SceneValue`](crate::SceneValue) too, unless it has `snapshot` fields.
///
/// ```
/// use four_scene::{Scene, SceneComponent};
///
/// #[derive(SceneComponent)]
/// struct Health {
///     current: u32,
///     #[scene(transient)]
///     flash: f32,
/// }
///
/// let mut scene = Scene::new();
/// let player = scene.spawn("player");
/// scene.insert(player, Health { current: 80, flash: 1.0 })?;
///
/// let loaded = Scene::from_json(&scene.to_json()?)?;
/// let health = loaded.get::<Health>(player).unwrap();
/// assert_eq!((health.current, health.flash), (80, 0.0));
/// # Ok::<(), four_scene::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a scene component, so it could not be saved",
    label = "not a component",
    note = "add `#[derive(SceneComponent)]` to the type; `SceneValue` alone only makes it usable as a field",
    note = "for a generic component, list this instantiation: `#[scene(register(name = \"…\", ty = {Self}))]`"
)]
#[rustfmt::skip] // The compiler shows a bound's line with its error, comment and all.
pub trait SceneComponent:
    Storable
    + Send + Sync // Use `Arc` in place of `Rc`, and `Mutex` in place of `RefCell`.
{
    #[doc(hidden)]
    const __MIGRATE: Option<Migrate> = None;

    #[doc(hidden)]
    const __STATE: Option<&'static StateCodec> = None;

    #[doc(hidden)]
    const __BINDING: Option<Binding> = None;

    /// The description is a `static` beside the type's registration. Any use of the type therefore
    /// keeps the linker from dropping the object file that registers it.
    #[doc(hidden)]
    fn __info() -> &'static ComponentInfo;
}

//! Registration at link time.

use super::ComponentInfo;

/// What a derive or a `retire!` leaves for the registry to find.
#[doc(hidden)]
pub enum Registration {
    Component(&'static ComponentInfo),
    Retired(&'static str),
}

inventory::collect!(Registration);

/// Says that a component is gone for good: files that have it load without it, and without a warning.
///
/// Otherwise an unknown component is kept for ever, in case it belongs to a plugin.
///
/// ```
/// four_scene::retire!("stamina");
///
/// let text = r#"{"format": "four-scene", "version": 1, "nodes": [{"components": {"stamina": 3}}]}"#;
/// let scene = four_scene::Scene::from_json(text)?;
/// assert!(scene.warnings().is_empty() && !scene.to_json()?.contains("stamina"));
/// # Ok::<(), four_scene::Error>(())
/// ```
#[macro_export]
macro_rules! retire {
    ($name:literal) => {
        $crate::__private::submit_linked!(
            ::core::concat!("retire ", $name),
            $crate::__private::Registration::Retired($name)
        );
    };
}

/// Submits a value to `inventory`.
///
/// The wasm linker drops an object file that nothing refers to, constructors and all, so there an
/// exported symbol holds on to it. The symbol is unique to its place in the source and not made from
/// the saved name: of two types that clash, wasm would otherwise keep one and say nothing.
#[doc(hidden)]
#[macro_export]
macro_rules! __submit_linked {
    ($what:expr, $value:expr) => {
        const _: () = {
            #[cfg(target_family = "wasm")]
            #[unsafe(export_name = ::core::concat!(
                "four-scene ", ::core::module_path!(), " ", ::core::env!("CARGO_PKG_VERSION"), " ",
                ::core::line!(), ":", ::core::column!(), " ", $what,
            ))]
            static __KEEP: ::core::primitive::u8 = 0;

            $crate::__private::inventory::submit!($value);
        };
    };
}

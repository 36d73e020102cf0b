//! What many tests need.

/// A registry with just these types.
macro_rules! registry {
    ($($ty:ty),*) => {{
        let mut registry = four_scene::Registry::new();
        $(registry.register::<$ty>().unwrap();)*
        registry
    }};
}

pub(crate) use registry;

//! The functions of `world`, for one engine.

/// Defines in your module every function of [`world`](crate::world), for one host, beside the types
/// that they use.
///
/// Callers then need one import, can pass whatever dereferences to the host, and do not compile the
/// generic code again.
#[macro_export]
macro_rules! host_functions {
    ($host:ty) => {
        pub use $crate::world::{Autosave, Capture, Prefab, Selection, Spawned, Transient};

        type __Entity = <$host as $crate::world::Host>::Entity;

        $crate::__forward! {
            &mut $host;
            "Saves every entity and global to a file."
            save(path: impl AsRef<::std::path::Path>) -> $crate::Result<$crate::SaveReport>;
            "Saves some of the entities to a file, with options."
            save_with(
                path: impl AsRef<::std::path::Path>,
                selection: Selection,
                options: &$crate::SaveOptions
            ) -> $crate::Result<$crate::SaveReport>;
            "Encodes every entity and global, to be written anywhere and on any thread."
            capture() -> $crate::Result<Capture>;
            "Encodes some of the entities, with options."
            capture_with(selection: Selection, options: &$crate::SaveOptions)
                -> $crate::Result<Capture>;
            "Copies every entity and global into a scene."
            to_scene() -> $crate::Result<$crate::Scene>;
            "Copies some of the entities into a scene, with options."
            to_scene_with(selection: Selection, options: &$crate::SaveOptions)
                -> $crate::Result<$crate::Scene>;
            "Makes the world what a file says."
            load(path: impl AsRef<::std::path::Path>) -> $crate::Result<Spawned<__Entity>>;
            "Makes some of the entities what a file says, with options."
            load_with(
                path: impl AsRef<::std::path::Path>,
                selection: Selection,
                options: &$crate::LoadOptions
            ) -> $crate::Result<Spawned<__Entity>>;
            "Makes some of the entities what the content of a file says."
            load_bytes(bytes: &[u8], selection: Selection, options: &$crate::LoadOptions)
                -> $crate::Result<Spawned<__Entity>>;
            "Makes some of the entities what a stream says."
            load_from(
                stream: impl ::std::io::Read,
                selection: Selection,
                options: &$crate::LoadOptions
            ) -> $crate::Result<Spawned<__Entity>>;
            "Adds a scene's nodes as new entities."
            spawn(scene: $crate::Scene) -> $crate::Result<Spawned<__Entity>>;
            "Adds a copy of a prefab."
            spawn_prefab(prefab: &Prefab) -> $crate::Result<Spawned<__Entity>>;
            "Makes the selected entities what a scene says."
            replace(selection: Selection, scene: $crate::Scene)
                -> $crate::Result<Spawned<__Entity>>;
            "Gives a lazy placeholder its members."
            load_subtree(instance: __Entity) -> $crate::Result<Spawned<__Entity>>;
            "Despawns an instance's members, and keeps their edits."
            unload_subtree(instance: __Entity) -> $crate::Result<Vec<$crate::Diagnostic>>;
            "Edits the world as a scene."
            edit<T>(change: impl FnOnce(&mut $crate::Scene) -> $crate::Result<T>)
                -> $crate::Result<(T, Vec<$crate::Diagnostic>)>;
            "Makes a patch's changes."
            apply_patch(patch: &$crate::Patch) -> $crate::Result<Vec<$crate::Diagnostic>>;
            "Gives an entity an id of your choice."
            set_id(entity: __Entity, id: $crate::NodeId) -> $crate::Result<()>;
            "Brings in the edits of a file and of its prefabs."
            reload(reloader: &mut $crate::Reloader) -> $crate::Result<$crate::ReloadReport>;
            "Brings in a new version of a file."
            reload_bytes(reloader: &mut $crate::Reloader, bytes: &[u8])
                -> $crate::Result<$crate::ReloadReport>;
        }

        $crate::__forward! {
            &$host;
            "The options with which to read a scene for this world."
            load_options(options: &$crate::LoadOptions) -> $crate::Result<$crate::LoadOptions>;
            "The id of an entity that has been loaded or saved."
            id_of(entity: __Entity) -> Option<$crate::NodeId>;
            "The entity that has an id."
            entity_of(id: $crate::NodeId) -> Option<__Entity>;
        }

        $crate::__forward_poll!($host);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __forward {
    ($world:ty; $(
        $summary:literal $name:ident $(<$generic:ident>)? ($($argument:ident: $type:ty),*) -> $result:ty;
    )*) => {$(
        #[doc = $summary]
        #[doc = ""]
        #[doc = concat!("The rules and the errors are those of [`four_scene::world::", stringify!($name), "`].")]
        pub fn $name $(<$generic>)? (world: $world, $($argument: $type),*) -> $result {
            $crate::world::$name(world, $($argument),*)
        }
    )*};
}

#[cfg(feature = "watch")]
#[doc(hidden)]
#[macro_export]
macro_rules! __forward_poll {
    ($host:ty) => {
        $crate::__forward! {
            &mut $host;
            "Reloads if the files have changed."
            poll(watcher: &mut $crate::Watcher) -> $crate::Result<Option<$crate::ReloadReport>>;
        }
    };
}

#[cfg(not(feature = "watch"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __forward_poll {
    ($host:ty) => {};
}

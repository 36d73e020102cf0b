//! What a build knows: its component types, and the version of its saves.

use std::sync::{Arc, OnceLock};

use crate::base::error::{BoxError, Diagnostic, DiagnosticKind, Error, Result};
use crate::codec::component::{ComponentInfo, SceneComponent, TypeTable};
use crate::codec::json::Json;
use crate::codec::value::clashes_of_implementations;
use crate::graph::Document;
use crate::model::save_version_in;

/// The component types that a load or a save knows.
///
/// By default that is [`Registry::linked`]: every type in the program that derives
/// [`SceneComponent`], with no list to keep up. Build one by hand for a plugin that is loaded at run
/// time, for a platform without link-time constructors, or to read a file as an older build would.
/// Clones are cheap.
///
/// ```
/// use four_scene::{LoadOptions, Registry, Scene, SceneComponent};
///
/// #[derive(SceneComponent)]
/// struct Score(u32);
///
/// assert!(Registry::linked()?.components().any(|info| info.name() == "score"));
///
/// let mut scene = Scene::new();
/// scene.set_global(Score(3));
/// let options = LoadOptions::new().registry(Registry::new());
/// let loaded = Scene::from_json_with(&scene.to_json()?, &options)?;
/// assert!(loaded.global::<Score>().is_none());
/// assert_eq!(loaded.component_names(None), ["score"]);
/// # Ok::<(), four_scene::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Registry {
    pub(crate) types: Arc<TypeTable>,
    save_version: Option<SaveVersion>,
    /// Whether it is a host's default, which that host may have added to since.
    #[cfg(feature = "host")]
    pub(crate) is_a_hosts: bool,
}

/// What [`save_version!`](crate::save_version) leaves for the registry to find.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct SaveVersion {
    pub version: u32,
    pub migrate: fn(u32, &mut Document) -> Result<(), BoxError>,
    pub module: &'static str,
}

inventory::collect!(SaveVersion);

/// Declares the version of your application's saves, and how to bring an older document up to it.
///
/// Use it for what one component's `migrate` cannot do, such as splitting a component or adding a
/// node. Every saved [`Scene`](crate::Scene) records the version as `save_version` in its `meta`; a
/// file without one is at version 1. The function is called for each step, from version `from`
/// to `from + 1`, and before any component's own migration.
///
/// A node that it spawns gets an id from its parent and its name, and a copy one from its original. So
/// they are the same on every load, and overrides and reloads can follow them.
///
/// If the file overrides members of prefabs, the function is also called on a few copies of the
/// document, in which nodes stand in for those members. So it should depend on nothing but its arguments.
///
/// ```standalone_crate
/// use four_scene::{BoxError, Document, Scene};
///
/// four_scene::save_version!(2, migrate = add_sun);
///
/// fn add_sun(_from: u32, document: &mut Document) -> Result<(), BoxError> {
///     document.spawn("sun");
///     Ok(())
/// }
///
/// let scene = Scene::from_json(r#"{"format": "four-scene", "version": 1, "nodes": []}"#)?;
/// assert_eq!(Scene::from_json(&scene.to_json()?)?.len(), 1);
/// # Ok::<(), four_scene::Error>(())
/// ```
#[macro_export]
macro_rules! save_version {
    ($version:expr, migrate = $migrate:expr $(,)?) => {
        $crate::__private::submit_linked!(
            "save version",
            $crate::__private::SaveVersion {
                version: const {
                    ::core::assert!($version >= 1, "save versions start at 1");
                    $version
                },
                migrate: $migrate,
                module: ::core::module_path!(),
            }
        );
    };
}

impl Registry {
    /// A registry with no types.
    pub fn new() -> Self {
        Self::default()
    }

    /// Everything in the program that was registered at link time.
    ///
    /// The linker leaves out a dependency that your code never names. `use that_crate as _;` brings
    /// it in.
    ///
    /// # Errors
    ///
    /// If two types claim one name or alias. Every load and save that uses this registry then fails
    /// the same way, before it reads or writes anything.
    pub fn linked() -> Result<Self> {
        static LINKED: OnceLock<(Registry, Vec<Diagnostic>)> = OnceLock::new();
        let (registry, clashes) = LINKED.get_or_init(|| {
            let (types, mut clashes) = TypeTable::linked();
            clashes.extend(clashes_of_implementations());
            let mut versions: Vec<_> = inventory::iter::<SaveVersion>.into_iter().collect();
            versions.sort_by_key(|declared| declared.module);
            if let [first, second, ..] = versions[..] {
                let message = format!(
                    "`{}` and `{}` both use `save_version!`; keep one",
                    first.module, second.module
                );
                clashes.push(Diagnostic::new(DiagnosticKind::Registry, message));
            }
            let mut registry = Self { types: Arc::new(types), ..Self::default() };
            registry.save_version = versions.pop().copied();
            (registry, clashes)
        });
        Error::check(clashes.clone()).map(|()| registry.clone())
    }

    /// The one that some options name, if they name one.
    pub(crate) fn given_or_linked(given: &Option<Self>) -> Result<Self> {
        given.clone().map_or_else(Self::linked, Ok)
    }

    #[cfg(feature = "host")]
    pub(crate) fn into_a_hosts(self) -> Self {
        Self { is_a_hosts: true, ..self }
    }

    /// Adds a type. Adding one again does nothing.
    ///
    /// # Errors
    ///
    /// If another type has its name or one of its aliases. Nothing has changed then.
    pub fn register<T: SceneComponent>(&mut self) -> Result<&mut Self> {
        self.register_info(T::__info())
    }

    /// As [`register`](Self::register), for a type that another registry lists, such as a plugin's.
    pub fn register_info(&mut self, info: &'static ComponentInfo) -> Result<&mut Self> {
        Error::check(Arc::make_mut(&mut self.types).register(info)).map(|()| self)
    }

    /// As [`retire!`](crate::retire), for this registry alone.
    ///
    /// # Errors
    ///
    /// If a type has that name.
    pub fn retire(&mut self, name: &str) -> Result<&mut Self> {
        Error::check(Arc::make_mut(&mut self.types).retire(name)).map(|()| self)
    }

    /// As [`save_version!`](crate::save_version), for this registry alone.
    ///
    /// # Errors
    ///
    /// If `version` is 0.
    pub fn set_save_version(
        &mut self,
        version: u32,
        migrate: fn(u32, &mut Document) -> Result<(), BoxError>,
    ) -> Result<&mut Self> {
        if version == 0 {
            return Err(Error::new(DiagnosticKind::InvalidArgument, "save versions start at 1"));
        }
        self.save_version = Some(SaveVersion { version, migrate, module: "" });
        Ok(self)
    }

    /// The registered types, by name.
    pub fn components(&self) -> impl Iterator<Item = &'static ComponentInfo> {
        self.types.types()
    }

    /// The version that new scenes are saved at.
    pub(crate) fn save_version(&self) -> u32 {
        self.save_version.map_or(1, |declared| declared.version)
    }

    pub(crate) fn has_save_version(&self) -> bool {
        self.save_version.is_some()
    }

    /// Runs the application's function, which takes a document from the version `from` to the next.
    pub(crate) fn call_migration(
        &self,
        from: u32,
        document: &mut Document,
    ) -> Result<(), BoxError> {
        self.save_version.map_or(Ok(()), |declared| (declared.migrate)(from, document))
    }

    /// As [`Self::call_migration`], with the error that fails a load.
    pub(crate) fn step(&self, from: u32, document: &mut Document) -> Result<()> {
        self.call_migration(from, document).map_err(|reason| {
            let message = format!(
                "migrating the document from save version {from} to {} failed: {reason}",
                from + 1
            );
            Error::new(DiagnosticKind::Migration, message)
        })
    }

    /// Whether a file with this `meta` needs no `save_version!` migration, and no word about it.
    pub(crate) fn is_current(&self, meta: Option<&Json>) -> bool {
        !self.has_save_version() || save_version_in(meta) == Some(self.save_version())
    }
}

//! What is known about a component type at run time.

use std::any::{Any, TypeId};
use std::fmt;
use std::sync::OnceLock;

use smol_str::SmolStr;

#[cfg(feature = "bevy-0_20")]
use super::built::{BoxedValues, BuiltCodec};
use super::column::Values;
use super::payload::join_key;
use super::{SceneComponent, StateCodec};
use crate::codec::json::Json;
use crate::codec::wire::{Layout, Migrate, Migrated, Problem, Shape, ShapeLink, migrate};

/// Makes what hosts need to know of a type.
pub type Binding = fn() -> Box<dyn Any + Send + Sync>;

/// Describes a component type. [`Registry::components`](crate::Registry::components) lists them.
pub struct ComponentInfo {
    name: &'static str,
    aliases: &'static [&'static str],
    docs: &'static str,
    version: u32,
    pub(crate) is_lenient: bool,
    migrate: Option<Migrate>,
    pub(crate) state: Option<&'static StateCodec>,
    #[cfg(feature = "host")]
    pub(super) for_hosts: super::crossing::ForHosts,
    shape: ShapeLink,
    type_id: TypeId,
    pub(super) origin: Origin,
    layout: OnceLock<Layout>,
}

/// Where a type's code comes from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Derived {
        type_name: fn() -> &'static str,
        new_values: fn() -> Box<dyn Values>,
        #[cfg(feature = "host")]
        encode: super::crossing::EncodeAny,
    },
    #[cfg(feature = "bevy-0_20")]
    Built(&'static dyn BuiltCodec),
}

impl ComponentInfo {
    #[doc(hidden)]
    pub const fn __new<T: SceneComponent>(
        name: &'static str,
        aliases: &'static [&'static str],
        docs: &'static str,
        version: u32,
        is_lenient: bool,
    ) -> Self {
        Self {
            name,
            aliases,
            docs,
            version,
            is_lenient,
            migrate: T::__MIGRATE,
            state: T::__STATE,
            #[cfg(feature = "host")]
            for_hosts: super::crossing::ForHosts::of::<T>(),
            shape: ShapeLink::Const(T::__SHAPE),
            type_id: TypeId::of::<T>(),
            origin: Origin::Derived {
                type_name: std::any::type_name::<T>,
                new_values: || Box::new(Vec::<T>::new()),
                #[cfg(feature = "host")]
                encode: super::crossing::encode_any::<T>,
            },
            layout: OnceLock::new(),
        }
    }

    /// That of a type which is described at run time. `names` starts with the saved one.
    #[cfg(feature = "bevy-0_20")]
    pub(crate) fn built(
        type_id: TypeId,
        names: &'static [&'static str],
        migration: Option<(u32, Migrate)>,
        shape: ShapeLink,
        codec: &'static dyn BuiltCodec,
    ) -> Self {
        Self {
            name: names[0],
            aliases: &names[1..],
            docs: "",
            version: migration.map_or(1, |(version, _)| version),
            is_lenient: false,
            migrate: migration.map(|(_, migrate)| migrate),
            state: None,
            for_hosts: Default::default(),
            shape,
            type_id,
            origin: Origin::Built(codec),
            layout: OnceLock::new(),
        }
    }

    pub(super) fn new_values(&self) -> Box<dyn Values> {
        match self.origin {
            Origin::Derived { new_values, .. } => new_values(),
            #[cfg(feature = "bevy-0_20")]
            Origin::Built(codec) => Box::new(BoxedValues { codec, values: Vec::new() }),
        }
    }

    /// The description of `T`.
    pub fn of<T: SceneComponent>() -> &'static Self {
        T::__info()
    }

    /// The name that files use.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The former names, which are read and never written.
    pub fn aliases(&self) -> &'static [&'static str] {
        self.aliases
    }

    /// The version that this build writes.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The type's doc comment.
    pub fn docs(&self) -> &'static str {
        self.docs
    }

    /// The Rust type's name, as [`std::any::type_name`] gives it. It never reaches a file.
    pub fn type_name(&self) -> &'static str {
        match self.origin {
            Origin::Derived { type_name, .. } => type_name(),
            #[cfg(feature = "bevy-0_20")]
            Origin::Built(codec) => codec.type_name(),
        }
    }

    pub(crate) fn rust_type(&self) -> TypeId {
        self.type_id
    }

    /// The name, then the aliases.
    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.name].into_iter().chain(self.aliases.iter().copied())
    }

    pub(crate) fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.aliases.contains(&name)
    }

    /// `name` or `name@version`.
    pub(crate) fn key(&self) -> SmolStr {
        join_key(self.name, self.version)
    }

    /// Brings a payload of `version` up to this build's. The values in it keep their own versions.
    pub(crate) fn migrate(
        &self,
        version: u32,
        payload: &Json,
        max_nesting: usize,
    ) -> Result<Migrated, Problem> {
        migrate(self.migrate, version..self.version, payload, max_nesting)
    }

    pub(crate) fn shape(&self) -> &'static Shape {
        self.shape.get()
    }

    #[inline]
    pub(crate) fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::of(self.shape()))
    }
}

impl fmt::Debug for ComponentInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ComponentInfo")
            .field("name", &self.name)
            .field("version", &self.version)
            .field("type_name", &self.type_name())
            .finish_non_exhaustive()
    }
}

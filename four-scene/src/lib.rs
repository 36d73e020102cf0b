//! Saves and loads scenes for games, editors and simulators, and never loses data silently.
//!
//! Put [`#[derive(SceneComponent)]`](SceneComponent) on a type and it saves and loads: there is no
//! list to keep up, and a type without a codec cannot enter a [`Scene`].
//!
//! ```standalone_crate
//! use four_scene::{Scene, SceneComponent};
//!
//! #[derive(SceneComponent)]
//! struct Health {
//!     current: u32,
//!     #[scene(transient)]
//!     flash: Option<std::time::Instant>,
//! }
//!
//! let mut scene = Scene::new();
//! let player = scene.spawn("player");
//! scene.insert(player, Health { current: 100, flash: None })?;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("level.scene.json");
//! scene.save(&path)?;
//! let loaded = Scene::load(&path)?;
//! assert_eq!(loaded.get::<Health>(player).unwrap().current, 100);
//! # Ok::<(), four_scene::BoxError>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Make a type saveable | [`SceneComponent`], [`SceneValue`], [`Via`] |
//! | Build, load and save a scene | [`Scene`], [`LoadOptions`], [`SaveOptions`] |
//! | Save and load a world of Bevy or hecs | `bevy_0_20` and `hecs_0_11`, with their features |
//! | Use prefabs | [`Scene::instantiate`], [`Scene::load_subtree`], [`Resolver`] |
//! | Follow edits of a file while the game runs | [`Reloader`], and `Watcher` with the `watch` feature |
//! | Build an inspector, or script a scene | [`Scene::set_field_json`], [`ValueShape`] |
//! | Work on a file without its types | [`Document`] |
//! | Diff and merge files, and undo edits | [`Document::diff`], [`Document::merge`], [`Scene::apply_patch`] |
//! | Refer to assets, and embed them | [`AssetRef`], [`AssetKey`], [`AssetCatalog`] |
//! | Skin and animate nodes | [`Skin`], [`Clip`] |
//! | Move nodes, and describe them to a physics engine | [`engine`] |
//! | Report problems | [`Error`], [`Diagnostic`] |
//! | Keep old saves loading | [`assert_compatible`], [`retire!`], [`save_version!`] |
//!
//! # Features
//!
//! None is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `bevy-0_20`, `hecs-0_11` | The module for that ECS, `transient!` and `stand_in!`, and its `Entity` as a field |
//! | `cli` | The `four-scene` command, also as a library for a project's own tool. Includes `gltf`, `import` and `lz4` |
//! | `gltf` | Reading `.gltf` and `.glb` models. Includes `import` |
//! | `import` | Reading fourJS documents, and flutter_scene's `.fscene` and `.fsceneb` |
//! | `lz4` | Compression for the binary format |
//! | `watch` | `Watcher`, which reloads a scene when its files change |
//! | `glam-0_33`, `glam-0_34`, `indexmap`, `smallvec`, `uuid` | Those crates' types as fields |

#![deny(missing_docs)]

// Lets the derive's output, which names `::four_scene`, compile within this crate too.
extern crate self as four_scene;

mod asset;
mod budget;
mod component;
mod diff;
mod document;
#[cfg(any(feature = "bevy-0_20", feature = "hecs-0_11"))]
mod ecs;
// The lint sees the symbol that registration exports on wasm, since the macro is this crate's own.
#[cfg_attr(target_family = "wasm", allow(unsafe_code))]
pub mod engine;
mod error;
mod fields;
mod files;
mod format;
mod host;
mod id;
#[cfg(feature = "import")]
mod import;
mod instances;
mod io;
mod json;
mod limits;
mod math;
mod options;
mod prefab;
mod prefetch;
mod registry;
mod reload;
mod replace;
mod resolver;
mod rig;
mod scene;
mod schema;
mod sources;
mod trail;
mod value;
#[cfg(feature = "watch")]
mod watch;
mod wire;

#[cfg(feature = "cli")]
pub mod cli;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use four_scene_derive::{SceneComponent, SceneValue};
pub use serde_json;

pub use asset::{AssetCatalog, AssetKey, AssetRef, AssetSource};
pub use component::{ComponentInfo, SceneComponent};
pub use diff::{Merge, Patch};
pub use document::Document;
#[cfg(feature = "bevy-0_20")]
pub use ecs::bevy as bevy_0_20;
#[cfg(feature = "hecs-0_11")]
pub use ecs::hecs as hecs_0_11;
pub use error::{BoxError, Diagnostic, DiagnosticKind, Error, Result};
pub use fields::{FieldShape, ValueKind, ValueShape, VariantShape};
pub use format::UnknownComponents;
pub use format::binary::Compression;
pub use host::Transform;
pub use id::NodeId;
pub use instances::{Override, OverridePart, PreparedSubtree, SubtreeReader};
pub use io::{SaveReport, load_meta, load_meta_with, save_bytes, save_bytes_with};
pub use limits::Limits;
pub use options::{Format, LoadOptions, SaveOptions};
pub use registry::Registry;
pub use reload::{ReloadReport, Reloader};
pub use resolver::Resolver;
pub use rig::{Channel, Clip, ClipReport, Interpolation, Property, RigId, Skin};
pub use scene::Scene;
pub use schema::assert_compatible;
pub use value::{SceneValue, Via};
#[cfg(feature = "watch")]
pub use watch::Watcher;
pub use wire::Context;

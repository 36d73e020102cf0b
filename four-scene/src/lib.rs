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
//! | Make a type saveable | [`SceneComponent`], [`SceneValue`], [`scene_trait`], [`Via`] |
//! | Build, load and save a scene | [`Scene`], [`LoadOptions`], [`SaveOptions`] |
//! | Give a Bevy app levels and save games | `bevy_0_20::FourScenePlugin` |
//! | Save and load a world of Bevy, hecs or shipyard | `bevy_0_20`, `hecs_0_11` and `shipyard_0_11`, with their features |
//! | Do the same with any other engine | `world`, with the `host` feature |
//! | Use prefabs | [`Scene::instantiate`], [`Scene::load_subtree`], [`Resolver`] |
//! | Make and edit prefabs, and copy and paste | [`Scene::make_prefab`], [`Scene::apply_override`], [`Scene::copy`] |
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
//! | `bevy-0_20`, `hecs-0_11`, `shipyard-0_11` | The module for that ECS, and its entities as fields. Includes `host` |
//! | `cli` | The `four-scene` command, also as a library for a project's own tool. Includes `gltf`, `import` and `lz4` |
//! | `gltf` | Reading `.gltf` and `.glb` models. Includes `import` |
//! | `host` | The module `world`, for any engine's own storage, with `transient!` and `stand_in!` |
//! | `import` | Reading fourJS documents, and flutter_scene's `.fscene` and `.fsceneb` |
//! | `lz4` | Compression for the binary format |
//! | `rayon` | Saving and loading large text on several cores, with the same results |
//! | `watch` | `Watcher`, which reloads a scene when its files change |
//! | `bitflags`, `glam-0_33`, `glam-0_34`, `indexmap`, `slotmap`, `smallvec`, `uuid` | Those crates' types as fields |

#![deny(missing_docs)]

// Lets the derive's output, which names `::four_scene`, compile within this crate too.
extern crate self as four_scene;

mod base;
mod codec;
mod diff;
mod edit;
// The lint sees the symbol that registration exports on wasm, since the macro is this crate's own.
#[cfg_attr(target_family = "wasm", allow(unsafe_code))]
pub mod engine;
mod format;
mod graph;
mod hosts;
mod import;
mod io;
mod ledger;
mod model;
mod schema;

#[cfg(feature = "cli")]
pub mod cli;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use four_scene_derive::{SceneComponent, SceneValue, scene_impl, scene_trait};
pub use serde_json;

pub use base::error::{BoxError, Diagnostic, DiagnosticKind, Error, Result};
pub use base::id::NodeId;
pub use base::limits::Limits;
pub use base::sources::Resolver;
pub use codec::component::{ComponentInfo, SceneComponent};
pub use codec::fields::{FieldShape, ValueKind, ValueShape, VariantShape};
#[cfg(feature = "bitflags")]
pub use codec::value::FlagNames;
pub use codec::value::{SceneValue, Via};
pub use codec::wire::Context;
pub use diff::{Merge, Patch};
pub use edit::reload::ReloadReport;
pub use edit::{Override, OverridePart};
pub use format::binary::Compression;
pub use format::{Format, LoadOptions, Registry, SaveOptions, UnknownComponents};
pub use graph::Document;
#[cfg(feature = "bevy-0_20")]
pub use hosts::bevy as bevy_0_20;
#[cfg(feature = "hecs-0_11")]
pub use hosts::hecs as hecs_0_11;
#[cfg(feature = "watch")]
pub use hosts::scene::Watcher;
pub use hosts::scene::{PrefabEdit, PreparedSubtree, Reloader, Scene, SubtreeReader};
#[cfg(feature = "shipyard-0_11")]
pub use hosts::shipyard as shipyard_0_11;
#[cfg(feature = "host")]
pub use hosts::world;
pub use io::{SaveReport, load_meta, load_meta_from, load_meta_with, save_bytes, save_bytes_with};
pub use model::asset::{AssetCatalog, AssetKey, AssetRef, AssetSource};
pub use model::node::Transform;
pub use model::rig::{Channel, Clip, ClipReport, Interpolation, Property, RigId, Skin};
pub use schema::assert_compatible;

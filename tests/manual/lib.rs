//! Compiles and runs the Rust in the README and the manual, so that it cannot drift. `examples/bevy-game` has
//! the page for Bevy.

#![cfg(doctest)]

#[doc = include_str!("../../README.md")]
struct Readme;

#[doc = include_str!("../../docs/assets.md")]
struct Assets;

#[doc = include_str!("../../docs/attributes.md")]
struct Attributes;

#[doc = include_str!("../../docs/browser.md")]
struct Browser;

#[doc = include_str!("../../docs/diff-and-merge.md")]
struct DiffAndMerge;

#[doc = include_str!("../../docs/engine.md")]
struct Engine;

#[doc = include_str!("../../docs/evolving.md")]
struct Evolving;

#[doc = include_str!("../../docs/fields.md")]
struct Fields;

#[cfg(feature = "gltf")]
#[doc = include_str!("../../docs/gltf.md")]
struct Gltf;

#[cfg(feature = "hecs")]
#[doc = include_str!("../../docs/hecs.md")]
struct Hecs;

#[cfg(feature = "shipyard")]
#[doc = include_str!("../../docs/hosts.md")]
struct Hosts;

#[doc = include_str!("../../docs/hot-reload.md")]
struct HotReload;

#[cfg(feature = "import")]
#[doc = include_str!("../../docs/import.md")]
struct Import;

#[doc = include_str!("../../docs/prefabs.md")]
struct Prefabs;

#[doc = include_str!("../../docs/registration.md")]
struct Registration;

#[doc = include_str!("../../docs/scenes.md")]
struct Scenes;

#[cfg(feature = "shipyard")]
#[doc = include_str!("../../docs/shipyard.md")]
struct Shipyard;

#[doc = include_str!("../../docs/snapshots.md")]
struct Snapshots;

#[cfg(feature = "hecs")]
#[doc = include_str!("../../docs/worlds.md")]
struct Worlds;

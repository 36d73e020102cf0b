//! A `serde` field comes back equal, or its save is refused.
//!
//! `.ci/run` also runs this with serde_json's `arbitrary_precision` and `preserve_order`.

use std::fmt::Debug;

use four_scene::{Scene, SceneComponent};
use serde::{Deserialize, Serialize};

/// A component with one `serde` field, called `it`.
macro_rules! holder {
    ($name:ident, $ty:ty) => {
        #[derive(SceneComponent, Debug)]
        struct $name {
            #[scene(serde)]
            it: $ty,
        }
    };
}

fn scene_with<T: SceneComponent>(component: T) -> Scene {
    let mut scene = Scene::new();
    scene.set_global(component);
    scene
}

/// The one global's payload, without white space.
fn payload(scene: &Scene) -> String {
    let text: String = scene.to_json().unwrap().split_whitespace().collect();
    let (_, rest) = text.split_once(r#"{"it":"#).unwrap();
    rest.strip_suffix(r#"}},"nodes":[]}"#).unwrap().to_owned()
}

fn reloads(scene: &Scene) -> [Scene; 2] {
    let saves = [scene.to_json().unwrap().into_bytes(), scene.to_bytes().unwrap()];
    saves.map(|bytes| Scene::from_bytes(&bytes).unwrap())
}

#[track_caller]
fn assert_comes_back<T: SceneComponent + Debug>(component: T) {
    let scene = scene_with(component);
    for loaded in reloads(&scene) {
        assert_eq!(format!("{:?}", loaded.global::<T>()), format!("{:?}", scene.global::<T>()));
    }
}

#[track_caller]
fn assert_refused<T: SceneComponent>(component: T, field: &str, reason: &str) {
    let scene = scene_with(component);
    for error in [scene.to_json().unwrap_err(), scene.to_bytes().unwrap_err()] {
        let [problem] = error.diagnostics() else { panic!("{error}") };
        assert_eq!(problem.field(), Some(field), "{error}");
        assert!(problem.message().contains(reason), "{error}");
    }
}

const UNREADABLE: &str = "serde could not read this value back";
const ANOTHER_VALUE: &str = "serde would read this back as another value";

/// Types that have the listed traits, besides serde's.
macro_rules! deriving {
    ($traits:tt $($item:item)*) => {$(#[derive(Serialize, Deserialize)] #[derive $traits] $item)*};
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Flat<M> {
    zeta: u8,
    #[serde(flatten)]
    rest: M,
    alpha: u8,
}

/// A file with one global, whose field `it` is `json`.
fn file(component: &str, json: &str) -> String {
    let globals = format!(r#"{{"{component}": {{"it": {json}}}}}"#);
    format!(r#"{{"format": "four-scene", "version": 1, "globals": {globals}}}"#)
}

mod entities;
mod former_names;
mod json_values;
mod lookalikes;
mod memory;
mod order;
mod round_trips;

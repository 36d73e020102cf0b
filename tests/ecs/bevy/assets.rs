use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::uuid::Uuid;
use bevy_asset::{AssetApp, AssetPlugin, AssetServer, Assets, Handle, LoadedFolder};
use bevy_ecs::prelude::*;
use four_scene::{DiagnosticKind, Scene, SceneComponent};

use crate::adapter::*;
use crate::shared::support::*;

/// Any asset will do. No loader knows the files, so none is read.
type Texture = LoadedFolder;

#[derive(Component, SceneComponent, Clone, Debug, PartialEq)]
struct Textures(Vec<Handle<Texture>>);

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default())).init_asset::<Texture>();
    app
}

fn with_key(key: &str) -> String {
    file(&format!(
        r#""nodes": [{{"name": "wall", "components": {{"textures": [{{"$asset": "{key}"}}]}}}}]"#
    ))
}

#[test]
fn a_handle_is_saved_as_its_path() {
    let textures = |app: &App| {
        let loaded = app.world().resource::<AssetServer>().load("walls/brick.png#rough");
        Textures(vec![loaded, Handle::default(), Uuid::from_u128(7).into()])
    };
    let mut first = app();
    let component = textures(&first);
    spawn(first.world_mut(), "wall", component);
    let saved = text(first.world_mut());
    assert!(saved.contains(r#"{"$asset": "walls/brick.png#rough"}"#), "{saved}");
    assert!(saved.contains(r#"{"$asset": "uuid://00000000-0000-0000-0000-000000000007"}"#));
    assert_eq!(Scene::from_json(&saved).unwrap().to_json().unwrap(), saved);

    let mut second = app();
    let wall = spawn_text(second.world_mut(), &saved).roots()[0];
    assert_eq!(get(second.world(), wall), Some(textures(&second)));
}

#[test]
fn a_handle_without_a_path_is_an_error() {
    let mut app = app();
    let made =
        app.world_mut().resource_mut::<Assets<Texture>>().add(Texture { handles: Vec::new() });
    spawn(app.world_mut(), "wall", Textures(vec![made]));
    let error = scenes::to_scene(app.world_mut()).unwrap_err();
    assert_eq!(
        (error.diagnostics()[0].component(), error.diagnostics()[0].field()),
        (Some("textures"), Some("[0]"))
    );
    assert!(error.to_string().contains("this asset has no path"), "{error}");
}

#[test]
fn a_path_that_cannot_be_loaded_is_an_error_and_spawns_nothing() {
    for malformed in ["a.png#", "uuid://7"] {
        assert_eq!(
            Scene::from_json(&with_key(malformed)).unwrap_err().kind(),
            DiagnosticKind::InvalidValue
        );
    }
    let mut uninitialised = app();
    uninitialised.world_mut().remove_resource::<Assets<Texture>>();
    for (mut app, key, reason) in [
        (App::new(), "a.png", "no `AssetServer`"),
        (uninitialised, "a.png", "init_asset"),
        (app(), "../a.png", "does not allow"),
    ] {
        let count = entity_count(app.world());
        let error =
            scenes::spawn(app.world_mut(), Scene::from_json(&with_key(key)).unwrap()).unwrap_err();
        assert!(error.to_string().contains(reason), "{error}");
        assert_eq!(entity_count(app.world()), count);
    }
}

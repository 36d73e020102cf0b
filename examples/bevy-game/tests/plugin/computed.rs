//! What Bevy makes by itself is left out only where it makes that again.

use bevy::asset::uuid_handle;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::camera::{CameraProjection, SubCameraView};
use bevy::ui::ContentSize;

use crate::support::*;

const MODEL: Handle<WorldAsset> = uuid_handle!("5b0c7a3e-1f3d-4c56-9a58-0d6f2c1e7b11");

fn add_model(app: &mut App) {
    let mut model = World::new();
    model.spawn((
        Name::new("body"),
        Transform::IDENTITY,
        children![(Name::new("hand"), Guard::default())],
    ));
    let mut models = app.world_mut().resource_mut::<Assets<WorldAsset>>();
    models.insert(&MODEL, WorldAsset::new(model)).unwrap();
}

fn with_knight() -> Game {
    let mut game = Game::with(add_model);
    game.spawn((named("knight"), WorldAssetRoot(MODEL), children![Name::new("banner")]));
    game.until(|game| !game.all("hand").is_empty());
    game
}

#[test]
fn a_model_that_is_saved_and_loaded_four_times_has_its_parts_once() {
    let mut game = with_knight();
    for round in 0..4 {
        let text = game.text();
        assert!(!text.contains("hand") && text.contains("banner"));
        if round % 2 == 0 {
            game = Game::with(add_model);
        }
        game.load(text);
        game.frames(3);
        assert_eq!(["body", "hand", "banner"].map(|name| game.all(name).len()), [1; 3]);
    }
}

#[derive(Component, SceneComponent)]
struct Bruised;

#[test]
fn what_the_game_adds_to_a_model_is_saved_or_reported() {
    let mut game = with_knight();
    let hand = game.one("hand");
    game.entity_mut(hand).with_child(Name::new("sword"));
    assert_has(&game.try_text().unwrap_err(), &["sword", "its parent is not saved"]);
    game.entity_mut(hand).insert(Bruised);
    let capture = scenes::capture(&mut game).unwrap();
    assert_has(&format!("{:?}", capture.to_json().unwrap().1), &["Bruised", "a part of a model"]);

    let text = scenes::capture_with(&mut game, marked(), &SaveOptions::new())
        .unwrap()
        .to_json()
        .unwrap()
        .0;
    game.load(text);
    game.frames(3);
    assert_eq!(["sword", "hand"].map(|name| game.all(name).len()), [1; 2]);
}

#[test]
fn a_marked_child_of_a_gamepad_is_saved_and_reported() {
    let mut game = Game::new();
    let gamepad = game.spawn((Gamepad::default(), children![named("cursor")])).id();
    assert_has(&game.try_text().unwrap_err(), &["cursor", "its parent is not saved"]);
    let (text, report) = scenes::capture(&mut game).unwrap().to_json().unwrap();
    assert_eq!((text.matches("\"name\"").count(), report.warnings().len()), (1, 1), "{text}");
    scenes::load_bytes(&mut game, text.as_bytes(), Selection::all(), &LoadOptions::new()).unwrap();
    assert!(game.get::<Gamepad>(gamepad).is_some() && game.all("cursor").len() == 1);
}

#[test]
fn bounds_and_a_global_transform_that_the_game_has_set_are_saved() {
    let mut game = Game::new();
    let (bounds, place) =
        (Aabb::from_min_max(Vec3::ZERO, Vec3::ONE), GlobalTransform::from_xyz(1.0, 2.0, 3.0));
    game.spawn((named("trigger"), bounds));
    game.spawn((named("cloth"), bounds, NoAutoAabb, Sprite::sized(Vec2::splat(9.0))));
    game.spawn((named("marker"), place));
    game.frames(2);
    let mut next = Game::new();
    next.load(game.bytes());
    next.frames(2);
    assert_eq!((*next.the::<Aabb>("trigger"), *next.the::<Aabb>("cloth")), (bounds, bounds));
    assert_eq!(*next.the::<GlobalTransform>("marker"), place);
}

#[test]
fn a_fixed_content_size_fails_the_save() {
    let mut game = Game::new();
    game.spawn(Camera2d);
    game.spawn((named("box"), Node::default(), ContentSize::fixed_size(Vec2::new(50.0, 25.0))));
    game.frames(1);
    assert_has(
        &game.try_text().unwrap_err(),
        &["ContentSize", "give the `Node` a width and a height"],
    );
}

#[derive(Clone, Debug)]
struct Oblique(PerspectiveProjection);

impl CameraProjection for Oblique {
    fn get_clip_from_view(&self) -> Mat4 {
        self.0.get_clip_from_view()
    }

    fn get_clip_from_view_for_sub(&self, view: &SubCameraView) -> Mat4 {
        self.0.get_clip_from_view_for_sub(view)
    }

    fn update(&mut self, width: f32, height: f32) {
        self.0.update(width, height);
    }

    fn far(&self) -> f32 {
        self.0.far
    }

    fn get_frustum_corners(&self, near: f32, far: f32) -> [Vec3A; 8] {
        self.0.get_frustum_corners(near, far)
    }
}

#[test]
fn a_custom_projection_fails_the_save() {
    let mut game = Game::new();
    game.spawn((named("eye"), Projection::custom(Oblique(default()))));
    assert_has(&game.try_text().unwrap_err(), &["bevy:projection", "a custom projection"]);
}

fn hidden_group() -> String {
    file(json!([
        {"id": "g", "name": "group", "visible": false, "components": {"four:saved": {}}},
        {"id": "m", "name": "middle", "parent": "g"},
        {"name": "star", "parent": "m", "components": {"bevy:sprite": {}}},
    ]))
}

#[test]
fn a_node_that_is_not_visible_is_hidden_with_its_descendants() {
    let mut game = Game::new();
    game.load(hidden_group());
    game.frames(1);
    assert_eq!(*game.the::<Visibility>("group"), Visibility::Hidden);
    assert!(!game.the::<InheritedVisibility>("star").get());

    let (group, hidden) = (game.one("group"), game.text());
    assert!(hidden.contains("\"visible\": false") && !hidden.contains("Hidden"));
    for visibility in [Visibility::Inherited, Visibility::Visible] {
        game.entity_mut(group).insert(visibility);
        let shown = game.text();
        assert!(!shown.contains("\"visible\""));
        game.load(&hidden);
        assert_eq!(*game.the::<Visibility>("group"), Visibility::Hidden);
        game.load(shown);
        assert_eq!(*game.the::<Visibility>("group"), visibility);
    }
    scenes::edit(&mut game, |scene| scene.set_visible(scene.find("group").unwrap(), false))
        .unwrap();
    assert_eq!(*game.the::<Visibility>("group"), Visibility::Hidden);
}

#[test]
fn hiding_needs_no_plugin() {
    let mut world = World::new();
    let load = |world: &mut World, is_visible: bool| {
        let text = file(json!([{"id": "it", "visible": is_visible}]));
        let root =
            scenes::load_bytes(world, text.as_bytes(), Selection::all(), &LoadOptions::new())
                .unwrap()
                .roots()[0];
        let saved = scenes::to_scene(world).unwrap();
        (world.get::<Visibility>(root).copied(), saved.is_visible(saved.roots().next().unwrap()))
    };
    assert_eq!(load(&mut world, false), (Some(Visibility::Hidden), Some(false)));
    assert_eq!(load(&mut world, true), (None, Some(true)));
}

#[test]
fn no_file_makes_a_device_or_a_part_of_the_ecs() {
    for (name, value) in [("bevy:window", json!({})), ("bevy:is-resource", json!(0))] {
        let error = Game::new().try_load(one_node(json!({name: value}))).unwrap_err();
        assert_has(&error, &[name]);
    }
}

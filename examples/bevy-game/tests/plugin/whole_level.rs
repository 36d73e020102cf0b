//! A level of Bevy's own components, with no stand-in.

use bevy::camera::Exposure;
use bevy::camera::visibility::RenderLayers;
use bevy::color::palettes::css::GOLD;
use bevy::light::NotShadowCaster;

use crate::support::*;

pub fn name_the_cube(app: &mut App) {
    let cube = app.world_mut().resource_mut::<Assets<Mesh>>().add(Cuboid::default());
    app.name_asset("cube", &cube).world_mut().spawn((Name::new("the cube"), Mesh3d(cube)));
}

pub fn level() -> Game {
    let mut game = Game::with(name_the_cube);
    let (server, cube) = (game.server(), game.the::<Mesh3d>("the cube").clone());
    let sprite =
        Sprite { color: GOLD.into(), flip_x: true, ..Sprite::from_image(server.load("hero.png")) };
    let label = (Name::new("label"), Text2d::new("Hero"), TextFont::from_font_size(11.0));
    game.spawn((named("hero"), sprite, Transform::from_xyz(1.0, 2.0, 3.0), children![label]));
    game.spawn((named("crate"), cube, NotShadowCaster, RenderLayers::layer(2)));
    game.spawn((named("bulb"), PointLight { intensity: 7.0, ..default() }));
    game.spawn((named("torch"), SpotLight::default()));
    game.spawn((named("sun"), DirectionalLight::default()));
    let eye = game.spawn((named("eye"), Camera3d::default(), Exposure::SUNLIGHT)).id();
    game.spawn((named("map"), Camera2d, Camera { order: 1, ..default() }));
    game.spawn((
        named("hud"),
        Node { width: percent(50), padding: UiRect::all(px(4)), ..default() },
        BackgroundColor(Color::BLACK),
        UiTargetCamera(eye),
        children![
            (Name::new("score"), Text::new("0"), TextColor(GOLD.into())),
            (Name::new("icon"), ImageNode::new(server.load("coin.png"))),
            (
                Name::new("gap"),
                Node { padding: UiRect::all(px(3.3)), border: UiRect::all(px(2)), ..default() }
            ),
        ],
    ));
    game.frames(3);
    game
}

#[test]
fn it_comes_back_from_both_formats_and_saves_as_it_did() {
    let mut game = level();
    let text = game.text();
    for content in [text.clone().into_bytes(), game.bytes()] {
        let mut next = game.again(name_the_cube);
        next.load(&content);
        next.frames(3);
        assert_eq!(next.text(), text);

        let sprite = next.the::<Sprite>("hero").clone();
        assert_eq!((sprite.color, sprite.flip_x), (GOLD.into(), true));
        assert_eq!(sprite.image.path().unwrap().to_string(), "hero.png");
        assert_eq!(next.the::<Mesh3d>("crate").clone(), *next.the::<Mesh3d>("the cube"));
        assert_eq!(next.the::<PointLight>("bulb").intensity, 7.0);
        assert_eq!(next.the::<Exposure>("eye").ev100, Exposure::SUNLIGHT.ev100);
        assert_eq!(next.one("eye"), next.the::<UiTargetCamera>("hud").0);
        assert_eq!(next.the::<Text>("score").0, "0");
        assert_eq!(next.the::<ComputedNode>("hud").size, game.the::<ComputedNode>("hud").size);
    }
}

#[test]
fn a_quickload_keeps_the_entities_and_changes_nothing() {
    let mut game = level();
    let (text, hero) = (game.text(), game.one("hero"));
    game.entity_mut(hero).insert(Sprite::default());
    game.load(&text);
    game.frames(2);
    assert_eq!((game.one("hero"), game.text()), (hero, text));
}

#[test]
fn the_text_has_no_module_path_and_nothing_that_bevy_computes() {
    let mut game = level();
    let text = game.text();
    for absent in
        ["::", "bevy_", "computed", "global-transform", "aabb", "frust", "propagate", "sphere"]
    {
        assert!(!text.contains(absent), "{absent} in {text}");
    }
    assert_eq!(game.saved("hero")["bevy:sprite"]["image"], json!({"$asset": "hero.png"}));
    assert_eq!(game.saved("hud")["bevy:node"]["width"], json!({"Percent": 50.0}));
}

#[test]
fn a_binary_file_converts_to_the_same_text_with_no_types() {
    let mut game = level();
    let document = four_scene::Document::from_bytes(&game.bytes()).unwrap();
    assert_eq!(document.to_json().unwrap(), game.text());
}

#[test]
fn every_reflected_component_that_has_a_default_survives() {
    let mut game = Game::new();
    let (types, mut count) = (game.resource::<AppTypeRegistry>().clone(), 0);
    for info in
        scenes::registry(&game).unwrap().components().filter(|it| it.name().starts_with("bevy:"))
    {
        let types = types.read();
        let registration = types.get_with_type_path(info.type_name()).unwrap();
        let Some(default) = registration.data::<ReflectDefault>() else { continue };
        let is_device =
            ["window", "gamepad", "pointer-id"].iter().any(|it| info.name().contains(it));
        if is_device {
            continue;
        }
        let mut holder = game.spawn(named("it"));
        registration.data::<ReflectComponent>().unwrap().insert(
            &mut holder,
            &*default.default(),
            &types,
        );
        let entity = holder.id();
        drop(types);
        let write = |game: &mut Game| {
            let capture = scenes::capture_with(game, marked(), &SaveOptions::new());
            let capture = capture.unwrap_or_else(|error| panic!("{}: {error}", info.name()));
            (capture.to_json().unwrap().0, capture.to_bytes().unwrap().0)
        };
        let (text, bytes) = write(&mut game);
        game.despawn(entity);
        for content in [text.as_bytes(), &bytes] {
            let spawned =
                scenes::load_bytes(&mut game, content, marked(), &LoadOptions::new()).unwrap();
            assert_eq!(write(&mut game).0, text, "{}", info.name());
            game.despawn(spawned.roots()[0]);
        }
        count += 1;
    }
    assert!(count > 60, "{count}");
}

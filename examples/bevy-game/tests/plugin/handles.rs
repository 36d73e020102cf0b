//! Handles by their paths, and by their keys.

use four_scene::AssetKey;

use crate::support::*;

#[derive(Component, SceneComponent)]
struct Plain(Handle<Image>);

#[derive(Component, SceneComponent)]
struct Keyed(#[scene(via = AssetKey<Handle<Image>>)] Handle<Image>);

#[derive(Resource, Clone)]
struct Noise(Handle<Image>);

four_scene::transient!(Noise);

fn make_noise(app: &mut App) {
    let noise = app.world_mut().resource_mut::<Assets<Image>>().add(Image::default());
    app.name_asset("noise", &noise).insert_resource(Noise(noise));
}

fn both(game: &Game) -> [(&'static str, Handle<Image>); 2] {
    [("made", game.resource::<Noise>().0.clone()), ("loaded", game.server().load("wall.png"))]
}

#[test]
fn one_field_holds_a_named_asset_on_one_entity_and_a_loaded_one_on_another() {
    let mut game = Game::with(make_noise);
    for (name, image) in both(&game) {
        game.spawn((
            named(name),
            Plain(image.clone()),
            Keyed(image.clone()),
            Sprite::from_image(image),
        ));
    }
    assert_eq!(game.saved("made")["plain"], json!({"$asset": "noise"}));
    assert_eq!(game.saved("loaded")["keyed"], json!({"$asset": "wall.png"}));

    let mut next = Game::with(make_noise);
    next.load(game.bytes());
    for (name, image) in both(&next) {
        assert_eq!(next.the::<Plain>(name).0, image);
        assert_eq!(next.the::<Keyed>(name).0, image);
        assert_eq!(next.the::<Sprite>(name).image, image);
    }
}

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Weak(AssetId<Image>);

#[test]
fn an_asset_that_the_next_run_could_not_find_fails_the_save() {
    let mut game = Game::new();
    let image = game.resource_mut::<Assets<Image>>().add(Image::default());
    game.spawn((named("it"), Weak(image.id()), Sprite::from_image(image)));
    assert_has(
        &game.try_text().unwrap_err(),
        &["bevy:sprite", "image", "app.name_asset(", "hold a `Handle`"],
    );
}

#[derive(Asset, TypePath)]
struct Song;

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Radio(Handle<Song>);

#[test]
fn a_handle_that_the_server_cannot_give_fails_the_load() {
    let mut game = Game::new();
    let error = game.try_load(one_node(json!({"radio": {"$asset": "a.song"}}))).unwrap_err();
    assert_has(&error, &["init_asset::<plugin::handles::Song>()"]);
    let outside = json!({"bevy:sprite": {"image": {"$asset": "../../secret.png"}}});
    assert_has(&game.try_load(one_node(outside)).unwrap_err(), &["does not allow this path"]);

    game.app.init_asset::<Song>();
    game.load(one_node(json!({"radio": {"$asset": "a.song"}})));
    assert_eq!(game.the::<Radio>("it").0.path().unwrap().to_string(), "a.song");
}

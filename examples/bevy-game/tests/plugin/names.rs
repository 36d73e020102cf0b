//! The saved names of reflected types, and their evolution.

use four_scene::BoxError;

use crate::support::*;

mod physics {
    use super::*;

    #[derive(Component, Reflect)]
    #[reflect(Component)]
    pub struct Velocity(pub f32);
}

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Velocity(f32);

#[test]
fn two_types_of_one_name_fail_a_save_until_one_has_another() {
    let mut game = Game::new();
    game.spawn((named("it"), Velocity(1.0), physics::Velocity(2.0)));
    assert_has(
        &game.try_text().unwrap_err(),
        &["app.save_as::<plugin::names::Velocity>(SavedAs::new().name("],
    );

    game.save_as::<physics::Velocity>(SavedAs::new().name("physics:velocity"));
    assert_eq!(
        game.saved("it"),
        json!({"velocity": 1.0, "physics:velocity": 2.0, "four:saved": {}})
    );
}

fn hp_to_health(_: u32, data: &mut Value) -> Result<(), BoxError> {
    data["health"] = data.as_object_mut().ok_or("no object")?.remove("hp").unwrap_or_default();
    Ok(())
}

#[test]
fn an_alias_and_a_migration_read_an_older_file() {
    let mut game = Game::new();
    game.save_as::<Guard>(SavedAs::new().alias("sentry").version(2, hp_to_health));
    game.load(one_node(json!({"sentry": {"hp": 4}})));
    assert_eq!(game.saved("it")["guard@2"], json!({"health": 4, "speed": 0.0}));
}

#[test]
fn a_name_that_cannot_hold_fails_every_call() {
    for (name, reason) in
        [("a b", "cannot be its name"), ("four:guard", "`four:`"), ("derived", "both claim")]
    {
        let mut game = Game::new();
        game.save_as::<Guard>(SavedAs::new().name(name));
        assert_has(&game.try_text().unwrap_err(), &["Guard", reason]);
        assert_has(&game.try_load(file(json!([]))).unwrap_err(), &[reason]);
    }
}

mod later {
    use super::*;

    #[derive(Component, Reflect)]
    #[reflect(Component, no_auto_register)]
    pub struct Door {
        pub is_open: String,
    }
}

#[derive(Component, Reflect)]
#[reflect(Component, no_auto_register)]
struct Door {
    is_open: bool,
}

#[test]
fn the_schema_and_the_lock_have_reflected_types() {
    let registry = scenes::registry(&Game::with(|app| _ = app.register_type::<Door>())).unwrap();
    assert_has(
        &registry.json_schema(),
        &["\"bevy:sprite\"", "\"flip_x\"", "\"door\"", "\"is_open\""],
    );

    let folder = tempfile::tempdir().unwrap();
    let lock = folder.path().join("scene.lock");
    registry.update_lock(&lock, &[]).unwrap();
    registry.check_lock(&lock).unwrap();
    let changed =
        scenes::registry(&Game::with(|app| _ = app.register_type::<later::Door>())).unwrap();
    assert_has(&changed.check_lock(&lock).unwrap_err().to_string(), &["door", "is_open"]);
}

//! Collect the coins, and keep clear of the guards.
//!
//! The arrow keys move, F5 saves and F9 loads. Edit a file in `assets` while the game runs, and the change
//! arrives with the coins, the guards and the score as they are.

use bevy::prelude::*;
use four_scene::SceneComponent;
use four_scene::bevy_0_20::{
    FourScenePlugin, GameLoaded, GameSaved, LoadGame, SaveGame, Saved, SceneAssetRoot,
};

const REACH: f32 = 28.0;

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Player {
    speed: f32,
}

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Coin {
    worth: u32,
}

/// Takes a step for each of the player's, to and fro. The derive is a faster codec than reflection.
#[derive(Component, SceneComponent)]
struct Guard {
    heading: Dir2,
    range: f32,
    #[scene(default)]
    walked: f32,
}

#[derive(Resource, SceneComponent, Default)]
struct Score(u32);

/// The menu is no part of a save, so its types need no codec.
#[derive(Component)]
enum Line {
    Score,
    Status,
}

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, FourScenePlugin::default().game("four-scene-coins")))
        .init_resource::<Score>()
        .add_systems(Startup, start)
        .add_systems(Update, (walk, save_or_load, show_score))
        // What has just been spawned or loaded is in its place only after this set.
        .add_systems(PostUpdate, meet.after(TransformSystems::Propagate))
        .add_observer(|saved: On<GameSaved>, lines: Lines| {
            show(lines, "Saved", saved.result.as_ref().err())
        })
        .add_observer(|loaded: On<GameLoaded>, lines: Lines| {
            show(lines, "Loaded", loaded.result.as_ref().err())
        })
        .run()
}

fn start(mut commands: Commands, server: Res<AssetServer>) {
    commands.spawn((Saved, SceneAssetRoot(server.load("level.scene.json"))));
    let line = |top| Node { position_type: PositionType::Absolute, left: px(16), top, ..default() };
    commands.spawn((Line::Score, Text::default(), line(px(12))));
    commands.spawn((
        Line::Status,
        Text::new("Arrows move. F5 saves. F9 loads."),
        line(percent(94)),
    ));
}

fn walk(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    player: Single<(&Player, &mut Transform)>,
    guards: Query<(&mut Guard, &mut Transform), Without<Player>>,
) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let way = vec2(
        axis(KeyCode::ArrowLeft, KeyCode::ArrowRight),
        axis(KeyCode::ArrowDown, KeyCode::ArrowUp),
    );
    let (player, mut place) = player.into_inner();
    let step = way.normalize_or_zero() * player.speed * time.delta_secs();
    place.translation += step.extend(0.0);
    for (mut guard, mut place) in guards {
        place.translation += (guard.heading * step.length()).extend(0.0);
        guard.walked += step.length();
        if guard.walked > guard.range {
            (guard.heading, guard.walked) = (-guard.heading, 0.0);
        }
    }
}

fn meet(
    mut commands: Commands,
    mut score: ResMut<Score>,
    player: Single<&GlobalTransform, With<Player>>,
    coins: Query<(Entity, &Coin, &GlobalTransform)>,
    guards: Query<&GlobalTransform, With<Guard>>,
) {
    let is_near =
        |it: &GlobalTransform| it.translation().xy().distance(player.translation().xy()) < REACH;
    for (entity, coin, _) in coins.iter().filter(|(.., place)| is_near(place)) {
        score.0 += coin.worth;
        commands.entity(entity).despawn();
    }
    if guards.iter().any(is_near) {
        score.0 = 0;
    }
}

fn save_or_load(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>, score: Res<Score>) {
    if keys.just_pressed(KeyCode::F5) {
        commands.queue(SaveGame::new("quick").title(format!("{} points", score.0)));
    } else if keys.just_pressed(KeyCode::F9) {
        commands.queue(LoadGame::new("quick"));
    }
}

type Lines<'w, 's> = Query<'w, 's, (&'static Line, &'static mut Text)>;

fn show_score(score: Res<Score>, mut lines: Lines) {
    for (_, mut text) in lines.iter_mut().filter(|(line, _)| matches!(line, Line::Score)) {
        text.set_if_neq(Text(format!("Score: {}", score.0)));
    }
}

fn show(mut lines: Lines, success: &str, error: Option<&four_scene::Error>) {
    for (_, mut text) in lines.iter_mut().filter(|(line, _)| matches!(line, Line::Status)) {
        text.0 = error.map_or(success.to_owned(), ToString::to_string);
    }
}

//! Resources and states are saved where the game has chosen them.

use four_scene::bevy_0_20::{GameLoaded, GameSaved, LoadGame, SaveGame};
use four_scene::{BoxError, Context, Via};

use crate::support::*;

mod physics {
    use super::*;

    #[derive(Resource, Reflect, Debug, PartialEq)]
    #[reflect(Resource)]
    pub struct Gravity(pub f32);

    #[derive(Resource)]
    struct Solver;

    #[derive(Component)]
    struct Contacts;

    pub fn plugin(app: &mut App) {
        app.insert_resource(Gravity(9.8)).insert_resource(Solver);
        app.world_mut().spawn((named("ball"), Contacts));
    }
}

#[derive(Resource)]
struct Forgotten;

#[test]
fn a_plugins_private_types_are_left_out_and_the_games_own_still_fail() {
    let mut game = Game::with(physics::plugin);
    let lines = [
        "app.save_resource::<plugin::resources::physics::Gravity>();",
        "app.skip_resources_of(\"plugin\");",
        "app.skip_components_of(\"plugin::resources::physics::Contacts\");",
    ];
    assert_has(&game.try_text().unwrap_err(), &lines);

    game.skip_resources_of("plugin::resources::physics")
        .skip_components_of("plugin::resources::physics");
    assert!(!game.text().contains("globals"));
    game.insert_resource(Forgotten);
    game.skip_resources_of("plugin::resources::Forgot");
    assert_has(&game.try_text().unwrap_err(), &["no codec claims `plugin::resources::Forgotten`"]);
}

#[test]
fn a_chosen_resource_of_bevys_or_of_a_plugin_is_saved() {
    let choose = |app: &mut App| {
        physics::plugin(app);
        app.skip_resources_of("plugin::resources").skip_components_of("plugin::resources");
        app.save_resource::<physics::Gravity>().save_resource::<ClearColor>();
    };
    let mut game = Game::with(choose);
    game.insert_resource(physics::Gravity(1.6));
    game.insert_resource(ClearColor(Color::WHITE));
    let mut next = Game::with(choose);
    next.load(game.text());
    assert_eq!(*next.resource::<physics::Gravity>(), physics::Gravity(1.6));
    assert_eq!(next.resource::<ClearColor>().0, Color::WHITE);
}

#[derive(States, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Menu,
    Playing,
}

#[derive(SubStates, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[source(Screen = Screen::Playing)]
enum Pace {
    #[default]
    Running,
    Paused,
}

/// Entering the game starts a new one, as it does in most.
fn screens(app: &mut App) {
    let menu = |mut commands: Commands| {
        _ = commands.spawn((Name::new("menu"), DespawnOnExit(Screen::Menu)))
    };
    let new_game = |mut commands: Commands| {
        commands.spawn((named("hero"), Guard::default(), DespawnOnExit(Screen::Playing)));
        commands.spawn(Name::new("hud"));
    };
    app.init_state::<Screen>().add_sub_state::<Pace>().save_state::<Screen>().save_state::<Pace>();
    app.add_systems(OnEnter(Screen::Menu), menu).add_systems(OnEnter(Screen::Playing), new_game);
}

#[test]
fn a_state_comes_back_through_a_transition_and_nothing_doubles() {
    let mut game = Game::with(screens);
    game.resource_mut::<NextState<Screen>>().set(Screen::Playing);
    game.resource_mut::<NextState<Pace>>().set(Pace::Paused);
    game.frames(1);
    let hero = game.one("hero");
    game.get_mut::<Guard>(hero).unwrap().health = 4;
    assert!(game.run(SaveGame::new("a"), |it: &GameSaved| it.result.is_ok()));

    let mut next = game.again(screens);
    assert_eq!(next.all("menu").len(), 1);
    for _ in 0..2 {
        assert!(next.run(LoadGame::new("a"), |it: &GameLoaded| it.result.is_ok()));
        next.frames(2);
        assert_eq!(["menu", "hud", "hero"].map(|name| next.all(name).len()), [0, 1, 1]);
        assert_eq!(
            (next.the::<Guard>("hero").health, *next.resource::<State<Pace>>().get()),
            (4, Pace::Paused)
        );
    }
    next.resource_mut::<NextState<Screen>>().set(Screen::Menu);
    next.frames(1);
    assert_eq!(next.all("hero"), []);
}

#[test]
fn an_autosave_on_exit_has_the_game_that_is_left() {
    let autosave = |mut commands: Commands| commands.queue(SaveGame::new("auto"));
    let mut game = Game::with(screens);
    game.app.add_systems(OnExit(Screen::Playing), autosave);
    game.spawn(named("title"));
    assert!(game.run(SaveGame::new("menu"), |it: &GameSaved| it.result.is_ok()));
    game.resource_mut::<NextState<Screen>>().set(Screen::Playing);
    game.frames(1);
    game.spawn(named("treasure"));
    for (slot, treasures) in [("menu", 0), ("auto", 1)] {
        assert!(game.run(LoadGame::new(slot), |it: &GameLoaded| it.result.is_ok()));
        assert_eq!(game.all("treasure").len(), treasures);
    }
}

#[test]
fn a_sub_state_whose_source_is_not_saved_is_reported() {
    let only_the_pace =
        |app: &mut App| _ = app.init_state::<Screen>().add_sub_state::<Pace>().save_state::<Pace>();
    let mut game = Game::with(only_the_pace);
    game.resource_mut::<NextState<Screen>>().set(Screen::Playing);
    game.frames(1);
    assert!(game.run(SaveGame::new("a"), |it: &GameSaved| it.result.is_ok()));
    let warnings = |it: &GameLoaded| format!("{:?}", it.result.as_ref().unwrap().warnings());
    assert_has(
        &game.again(only_the_pace).run(LoadGame::new("a"), warnings),
        &["save its source too"],
    );
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Weather {
    #[default]
    Fair,
    Storm,
}

#[derive(SceneComponent)]
struct IsStormy(bool);

impl Via<State<Weather>> for IsStormy {
    fn save(state: &State<Weather>, _: &Context) -> Result<Self, BoxError> {
        Ok(Self(*state == Weather::Storm))
    }

    fn load(self, _: &Context) -> Result<State<Weather>, BoxError> {
        Ok(State::new(if self.0 { Weather::Storm } else { Weather::Fair }))
    }
}

four_scene::stand_in!(State<Weather>, via = IsStormy);

#[test]
fn a_stand_in_for_a_state_gives_a_transition_too() {
    let thunder = |mut commands: Commands| _ = commands.spawn(Name::new("thunder"));
    let mut game = Game::with(|app| {
        _ = app.init_state::<Weather>().add_systems(OnEnter(Weather::Storm), thunder)
    });
    game.load(
        json!({"format": "four-scene", "version": 1, "globals": {"is-stormy": true}}).to_string(),
    );
    game.frames(1);
    assert_eq!(
        (game.all("thunder").len(), *game.resource::<State<Weather>>().get()),
        (1, Weather::Storm)
    );
}

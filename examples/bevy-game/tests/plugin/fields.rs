//! Bevy's values, and other reflected ones, as fields of a derived component.

use crate::support::*;

#[derive(Reflect, Clone, Debug, PartialEq)]
struct Foreign {
    target: Entity,
    image: Handle<Image>,
    #[reflect(ignore)]
    cache: u8,
}

#[derive(Component, SceneComponent, Clone, Debug, PartialEq)]
struct Lamp {
    color: Color,
    flicker: Timer,
    area: Rect,
    facing: Dir2,
    beams: Vec<Dir3>,
    rest: Transform,
    #[scene(reflect)]
    margin: Option<UiRect>,
    #[scene(reflect)]
    foreign: Foreign,
}

fn lamp(game: &mut Game) -> Lamp {
    let mut flicker = Timer::from_seconds(2.0, TimerMode::Repeating);
    flicker.tick(std::time::Duration::from_millis(2500));
    Lamp {
        color: Color::hsl(10.0, 0.5, 0.25),
        flicker,
        area: Rect::new(0.0, 1.0, 2.0, 3.0),
        facing: Dir2::new(Vec2::new(0.3, 0.7)).unwrap(),
        beams: vec![Dir3::NEG_Z],
        rest: Transform::from_xyz(1.0, 2.0, 3.0),
        margin: Some(UiRect::left(px(2))),
        foreign: Foreign {
            target: game.one("it"),
            image: game.server().load("glow.png"),
            cache: 0,
        },
    }
}

fn with_lamp() -> Game {
    let mut game = Game::new();
    let (entity, lamp) = (game.spawn(named("it")).id(), lamp(&mut game));
    game.entity_mut(entity).insert((BackgroundColor(lamp.color), lamp));
    game
}

#[test]
fn they_survive_and_are_spelled_as_in_a_reflected_component() {
    let mut game = with_lamp();
    let saved = game.saved("it");
    assert_eq!(saved["lamp"]["color"], saved["bevy:background-color"]);
    assert_eq!(saved["lamp"]["area"], json!({"min": [0.0, 1.0], "max": [2.0, 3.0]}));
    for content in [game.text().into_bytes(), game.bytes()] {
        let mut next = Game::new();
        next.load(content);
        assert_eq!(next.the::<Lamp>("it").clone(), lamp(&mut next));
    }
}

#[test]
fn a_direction_is_scaled_to_length_one_or_refused() {
    let mut game = with_lamp();
    let entity = game.one("it");
    game.get_mut::<Lamp>(entity).unwrap().foreign.cache = 3;
    let mut set = |facing| {
        let edit = |it: &mut four_scene::Scene| {
            it.set_field_json(it.find("it").unwrap(), "lamp", "facing", &facing)
        };
        scenes::edit(&mut game, edit)
    };
    assert_has(&set(json!([0, 0])).unwrap_err().to_string(), &["facing", "a direction needs"]);
    set(json!([0, 5])).unwrap();
    let lamp = game.the::<Lamp>("it");
    assert_eq!((lamp.facing, lamp.foreign.cache), (Dir2::Y, 3));
}

//! Reflection as a codec: it gets all that a derive does.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use bevy::ecs::entity::EntityHashSet;
use bevy::platform::collections::{HashMap, HashSet};
use four_scene::Scene;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Reflect, Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Mood {
    #[default]
    Calm,
    Angry(u8),
    Torn(u8, String),
    After {
        prey: Option<Entity>,
    },
}

#[derive(Reflect, Clone, Debug, PartialEq)]
#[reflect(no_field_bounds)]
struct Branch {
    leaves: u8,
    twigs: Vec<Branch>,
}

#[derive(Reflect, Clone, Debug, PartialEq)]
struct Unit;

#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
struct Everything {
    r#type: Mood,
    moods: VecDeque<Mood>,
    by_mood: BTreeMap<Mood, (i8, f64)>,
    by_name: HashMap<String, Option<Option<u128>>>,
    tags: HashSet<char>,
    friends: EntityHashSet,
    grid: [[Vec2; 2]; 2],
    none: [u8; 0],
    unit: Unit,
    tree: Branch,
    wait: Duration,
    outcome: Result<u8, String>,
}

fn everything(other: Entity) -> Everything {
    Everything {
        r#type: Mood::After { prey: Some(other) },
        moods: [Mood::Calm, Mood::Angry(1), Mood::Torn(2, "é".into())].into(),
        by_mood: [(Mood::Angry(3), (-1, 0.1)), (Mood::Calm, (1, f64::INFINITY))].into(),
        by_name: [
            ("b".into(), Some(None)),
            ("a".into(), Some(Some(u128::MAX))),
            ("$c".into(), None),
        ]
        .into(),
        tags: ['z', 'a'].into(),
        friends: [other].into(),
        grid: [[Vec2::X, Vec2::Y], [Vec2::ONE, Vec2::NEG_X]],
        none: [],
        unit: Unit,
        tree: Branch { leaves: 1, twigs: vec![Branch { leaves: 2, twigs: Vec::new() }] },
        wait: Duration::from_millis(1500),
        outcome: Err("no".into()),
    }
}

#[test]
fn every_kind_of_value_survives_and_entities_are_mapped() {
    let mut game = Game::new();
    let other = game.spawn(named("other")).id();
    game.spawn((named("it"), everything(other)));
    let saved = &game.saved("it")["everything"];
    assert_eq!(saved["moods"], json!(["Calm", {"Angry": 1}, {"Torn": [2, "é"]}]));
    assert_eq!(
        (&saved["tags"], &saved["grid"][0]),
        (&json!(["a", "z"]), &json!([[1.0, 0.0], [0.0, 1.0]]))
    );
    assert!(saved["type"]["After"]["prey"]["$node"].is_string());

    for content in [game.text().into_bytes(), game.bytes()] {
        let mut next = Game::new();
        next.spawn_batch([(); 5]);
        next.load(content);
        let other = next.one("other");
        assert_eq!(*next.the::<Everything>("it"), everything(other));
    }
}

/// Its default has something in every field, which a load has to replace and not add to.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default)]
struct Stocked {
    list: Vec<String>,
    map: BTreeMap<u8, u8>,
    option: Option<Vec<i64>>,
    mood: Mood,
    pair: (Vec<i8>, [Mood; 1]),
    guard: Guard,
    #[reflect(skip_serializing)]
    skipped: u8,
}

impl Default for Stocked {
    fn default() -> Self {
        Self {
            list: vec!["a".into(), "b".into()],
            map: [(1, 1)].into(),
            option: Some(vec![1, 2]),
            mood: Mood::Torn(1, "a".into()),
            pair: (vec![1, 2], [Mood::Angry(1)]),
            guard: Guard { health: 9, speed: 9.0, route: Vec::new() },
            skipped: 0,
        }
    }
}

#[test]
fn a_default_fills_only_what_a_file_leaves_out() {
    let mut game = Game::new();
    let fields = json!({
        "list": ["c"], "map": {"2": 2}, "option": null, "pair": [[], ["Calm"]], "guard": {"health": 1},
    });
    game.load(one_node(json!({"stocked": fields})));
    let expected = Stocked {
        list: vec!["c".into()],
        map: [(2, 2)].into(),
        option: None,
        pair: (Vec::new(), [Mood::Calm]),
        guard: Guard { health: 1, ..default() },
        ..default()
    };
    assert_eq!(*game.the::<Stocked>("it"), expected);
    assert_eq!(game.saved("it")["stocked"].get("skipped"), None);
    let bytes = game.bytes();
    game.load(bytes);
    assert_eq!(*game.the::<Stocked>("it"), expected);
}

#[test]
fn a_wrong_value_is_refused_with_its_place() {
    let mut game = Game::new();
    let error =
        game.try_load(one_node(json!({"bevy:node": {"width": {"Pixels": 3}}}))).unwrap_err();
    assert_has(&error, &["bevy:node", "width", "Pixels", "Px"]);
    let error = game.try_load(one_node(json!({"everything": {"type": "Calm"}}))).unwrap_err();
    assert_has(&error, &["moods", "this field is missing"]);
    assert_eq!(game.all("it"), []);
}

#[test]
fn unknown_fields_are_kept() {
    let mut game = Game::new();
    let text = one_node(json!({"guard": {"health": 3, "armour": 5}}));
    let spawned =
        scenes::load_bytes(&mut game, text.as_bytes(), marked(), &LoadOptions::new()).unwrap();
    assert_eq!(spawned.warnings().len(), 1);
    game.get_mut::<Guard>(spawned.roots()[0]).unwrap().health = 2;
    assert_eq!(game.saved("it")["guard"], json!({"health": 2, "speed": 0.0, "armour": 5}));
}

#[test]
fn a_scene_that_was_read_without_the_world_is_decoded_as_it_enters() {
    let mut game = Game::new();
    let scene = Scene::from_json(&one_node(json!({"guard": {"health": 3}}))).unwrap();
    assert_eq!(scene.warnings().len(), 1);
    assert_eq!(scenes::spawn(&mut game, scene).unwrap().warnings().len(), 0);
    assert_eq!(game.the::<Guard>("it").health, 3);

    let wrong = Scene::from_json(&one_node(json!({"guard": {"health": -1}}))).unwrap();
    assert_has(&scenes::spawn(&mut game, wrong).unwrap_err().to_string(), &["guard", "health"]);
}

#[derive(Component, Reflect, Debug, PartialEq)]
#[component(immutable)]
#[reflect(Component)]
struct Rank(u8, #[reflect(ignore)] u8);

#[test]
fn an_edit_sets_a_field_by_name_and_keeps_what_reflection_ignores() {
    let mut game = Game::new();
    game.spawn((named("it"), Guard { health: 1, speed: 2.0, route: vec![7] }, Rank(1, 9)));
    let edit = |scene: &mut Scene| {
        let node = scene.find("it").unwrap();
        scene.set_field_json(node, "guard", "health", &json!(5))?;
        scene.set_field_json(node, "rank", "", &json!(2))
    };
    scenes::edit(&mut game, edit).unwrap();
    assert_eq!(*game.the::<Guard>("it"), Guard { health: 5, speed: 2.0, route: vec![7] });
    assert_eq!(*game.the::<Rank>("it"), Rank(2, 9));
}

#[derive(Component, Reflect, SceneComponent)]
#[reflect(Component)]
#[scene(name = "derived")]
struct Both(u8);

#[test]
fn a_derive_wins_over_reflection() {
    let mut game = Game::new();
    game.spawn((named("it"), Both(1)));
    assert_eq!(game.saved("it"), json!({"derived": 1, "four:saved": {}}));
}

#[derive(Component)]
struct Neither;

#[derive(Component, Reflect)]
struct HalfWay;

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Generic<T>(T);

#[test]
fn a_component_with_no_codec_fails_the_save_with_the_lines_to_paste() {
    let mut game = Game::new();
    let entity = game.spawn((named("it"), Neither, HalfWay, Generic(1_u8))).id();
    let lines = [
        "four_scene::transient!(plugin::reflected::Neither);",
        "#[derive(Reflect)] #[reflect(Component)]",
        "app.register_type_data::<plugin::reflected::HalfWay, ReflectComponent>();",
        "app.register_type::<plugin::reflected::Generic<u8>>();",
    ];
    assert_has(&game.try_text().unwrap_err(), &lines);

    game.entity_mut(entity).remove::<Neither>();
    game.app.register_type::<Generic<u8>>().register_type_data::<HalfWay, ReflectComponent>();
    assert_eq!(game.saved("it"), json!({"generic.u8": 1, "half-way": {}, "four:saved": {}}));
}

#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(opaque, Serialize, Deserialize)]
struct Sealed {
    weight: f32,
    owner: Option<Entity>,
}

#[derive(Component, Reflect, Debug, PartialEq)]
#[reflect(Component)]
struct Vault {
    sealed: Sealed,
    opened: Option<Instant>,
}

#[test]
fn an_opaque_value_goes_through_serde_or_is_refused() {
    let vault = |weight, owner, opened| Vault { sealed: Sealed { weight, owner }, opened };
    let mut game = Game::new();
    let entity = game.spawn((named("it"), vault(0.1, None, None))).id();
    let mut next = Game::new();
    next.load(game.bytes());
    assert_eq!(*next.the::<Vault>("it"), vault(0.1, None, None));

    let refused = [
        (vault(f32::NAN, None, None), ["sealed", "would not read this `Sealed` back"]),
        (vault(0.0, Some(entity), None), ["sealed", "an `Entity` in `Sealed`"]),
        (vault(0.0, None, Some(Instant::now())), ["opened", "#[reflect(skip_serializing)]"]),
    ];
    for (vault, parts) in refused {
        game.entity_mut(entity).insert(vault);
        assert_has(&game.try_text().unwrap_err(), &parts);
    }
}

#[test]
fn a_value_that_nests_too_deeply_is_refused() {
    let mut game = Game::new();
    let tree = (0..400).fold(Vec::new(), |twigs, _| vec![Branch { leaves: 0, twigs }]);
    let tree = Branch { leaves: 0, twigs: tree };
    let entity = game.spawn(named("it")).id();
    game.entity_mut(entity).insert(Everything { tree, ..everything(entity) });
    assert_has(&game.try_text().unwrap_err(), &["everything", "nest"]);
}

#[derive(Reflect, Debug, Default, PartialEq)]
#[reflect(from_reflect = false)]
struct Word {
    text: String,
    #[reflect(ignore)]
    length: usize,
}

impl FromReflect for Word {
    fn from_reflect(value: &dyn PartialReflect) -> Option<Self> {
        let text = String::from_reflect(value.reflect_ref().as_struct().ok()?.field("text")?)?;
        (text.len() < 9).then_some(Self { length: text.len(), text })
    }
}

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Sign(Word);

#[test]
fn a_from_reflect_that_is_written_by_hand_has_its_say() {
    let mut game = Game::new();
    game.load(one_node(json!({"sign": {"text": "north"}})));
    assert_eq!(game.the::<Sign>("it").0.length, 5);
    let error =
        game.try_load(one_node(json!({"sign": {"text": "north by north-west"}}))).unwrap_err();
    assert_has(&error, &["`FromReflect` makes no `Sign`"]);
}

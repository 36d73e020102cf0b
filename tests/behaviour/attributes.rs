//! `flatten`, `transparent`, `serde` on a type, and `via` through keys and tuples.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use four_scene::{BoxError, Context, NodeId, SceneComponent, SceneValue, Via};
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(SceneValue, Debug, Default, PartialEq)]
#[scene(rename_all = "camelCase", discard = "luck")]
struct Stats {
    #[scene(alias = "hp")]
    hit_points: u8,
    #[scene(default)]
    speed: u8,
    #[scene(transient)]
    tired: bool,
}

#[derive(SceneValue, Debug)]
struct Tagged<T> {
    #[scene(flatten)]
    inner: Box<T>,
    tag: char,
}

#[derive(SceneComponent, Debug)]
struct Ogre {
    name: String,
    #[scene(flatten)]
    stats: Tagged<Stats>,
    home: NodeId,
}

#[test]
fn flattened_fields_stand_among_their_holders_at_any_depth() {
    let inner = Box::new(Stats { hit_points: 1, speed: 2, tired: false });
    assert_saved_as(
        Ogre { name: "Og".into(), stats: Tagged { inner, tag: 'x' }, home: node() },
        r#"{"name": "Og", "hitPoints": 1, "speed": 2, "tag": "x", "home": {"$node": "n"}}"#,
    );
}

#[test]
fn flattened_fields_keep_their_aliases_defaults_and_discards() {
    let ogre: Ogre =
        load(r#""ogre": {"tag": "x", "luck": 9, "hp": 7, "home": {"$node": "n"}, "name": ""}"#);
    assert_eq!(*ogre.stats.inner, Stats { hit_points: 7, ..Stats::default() });
    assert_eq!(
        load_problems(
            r#""ogre": {"tag": "x", "hitPoints": 300, "home": {"$node": "n"}, "name": ""}"#
        ),
        ["hitPoints: expected an integer from 0 to 255, found 300"]
    );
}

#[test]
fn the_default_of_a_flattened_field_fills_whichever_part_is_missing() {
    #[derive(SceneComponent)]
    struct Troll {
        #[scene(flatten, default = strong)]
        stats: Stats,
    }

    fn strong() -> Stats {
        Stats { hit_points: 50, ..Stats::default() }
    }

    let troll: Troll = load(r#""troll": {"speed": 3}"#);
    assert_eq!((troll.stats.hit_points, troll.stats.speed), (50, 3));
}

#[test]
fn a_variant_can_flatten_beside_a_tag() {
    #[derive(SceneValue, Debug)]
    #[scene(tag = "kind")]
    enum Beast {
        Wolf {
            #[scene(flatten)]
            stats: Stats,
        },
    }

    #[derive(SceneComponent, Debug)]
    struct Den(Beast);

    assert_saved_as(
        Den(Beast::Wolf { stats: Stats::default() }),
        r#"{"kind": "Wolf", "hitPoints": 0, "speed": 0}"#,
    );
}

#[test]
fn a_transparent_struct_is_saved_as_its_one_saved_field() {
    #[derive(SceneComponent, Debug)]
    #[scene(transparent)]
    struct Route {
        #[scene(transient)]
        next: usize,
        stops: Vec<NodeId>,
    }

    assert_saved_as(Route { next: 0, stops: vec![node()] }, r#"[{"$node": "n"}]"#);
}

#[test]
fn serde_on_a_type_serves_every_field_that_holds_it() {
    #[derive(SceneValue, Serialize, Deserialize, Debug, PartialEq)]
    #[scene(serde)]
    #[serde(untagged)]
    enum Amount {
        Exactly(u8),
        Dice(String),
        Formula(String),
    }

    #[derive(SceneComponent, Debug)]
    struct Loot {
        gold: Vec<Amount>,
    }

    assert_saved_as(
        Loot { gold: vec![Amount::Exactly(3), Amount::Dice("2d6".into())] },
        r#"{"gold": [3, "2d6"]}"#,
    );
    let ambiguous = scene_with(Loot { gold: vec![Amount::Formula("x".into())] });
    assert!(problems(ambiguous.to_json())[0].starts_with("gold[0]: "));
}

/// It has no codec.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Cell(u8);

#[derive(SceneValue, PartialEq, Eq, PartialOrd, Ord)]
struct Letter(char);

impl Via<Cell> for Letter {
    fn save(cell: &Cell, _: &Context) -> Result<Self, BoxError> {
        Ok(Self((b'a' + cell.0 % 26).into()))
    }

    fn load(self, _: &Context) -> Result<Cell, BoxError> {
        Ok(Cell(u8::try_from(self.0.to_ascii_lowercase())? - b'a'))
    }
}

#[derive(SceneComponent, Debug, Default)]
#[scene(default)]
struct Board {
    #[scene(via = Letter)]
    owners: HashMap<Cell, String>,
    #[scene(via = Letter)]
    portals: BTreeMap<Cell, Vec<Cell>>,
    #[scene(via = Letter)]
    moves: Vec<(u8, Option<(Cell, Cell)>)>,
    #[scene(via = Letter)]
    walls: BTreeSet<Cell>,
}

#[test]
fn via_reaches_keys_and_the_parts_of_tuples() {
    assert_saved_as(
        Board {
            owners: [(Cell(1), "me".into())].into(),
            portals: [(Cell(0), vec![Cell(2)])].into(),
            moves: vec![(1, Some((Cell(0), Cell(1))))],
            walls: [Cell(3)].into(),
        },
        r#"{"owners": {"b": "me"}, "portals": {"a": ["c"]}, "moves": [[1, ["a", "b"]]], "walls": ["d"]}"#,
    );
}

#[test]
fn keys_that_via_makes_equal_are_refused() {
    assert_eq!(
        load_problems(r#""board": {"portals": {"a": [], "A": []}}"#),
        ["portals: two keys or items are the same once loaded"]
    );
    let walls = Board { walls: [Cell(0), Cell(26)].into(), ..Board::default() };
    assert_eq!(
        problems(scene_with(walls).to_json()),
        ["walls: two keys or items are the same once saved"]
    );
    let portals = [Cell(0), Cell(1), Cell(26)].map(|cell| (cell, Vec::new())).into();
    let scene = scene_with(Board { portals, ..Board::default() });
    assert!(problems(scene.to_bytes())[0].starts_with("portals"));
}

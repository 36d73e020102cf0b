//! What no file holds survives when a component's saved content is replaced.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::Arc;

use four_scene::serde_json::{Value, json};
use four_scene::{BoxError, Context, Scene, SceneComponent, SceneValue, Via};
use serde::{Deserialize, Serialize};

use crate::support::{id, scene_with};

#[derive(SceneValue, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Cell(u8, #[scene(transient)] u8);

#[derive(SceneValue, Debug, PartialEq)]
enum Stance {
    Walk(u8, #[scene(transient)] u8),
    Run(u8, #[scene(transient)] u8),
}

#[derive(SceneValue, Clone, Copy, Debug, PartialEq)]
#[repr(C, packed)]
struct Tight(u8, #[scene(transient)] u32, Cell);

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Foreign {
    table: HashMap<u8, u8>,
    #[serde(skip)]
    cache: u8,
}

#[derive(SceneValue)]
struct Whole(u8);

impl Via<f32> for Whole {
    fn save(value: &f32, _: &Context) -> Result<Self, BoxError> {
        Ok(Self(*value as u8))
    }

    fn load(self, _: &Context) -> Result<f32, BoxError> {
        Ok(self.0.into())
    }
}

#[derive(SceneComponent, Debug, PartialEq)]
#[scene(validate = Self::check)]
struct Nest {
    plain: u8,
    #[scene(transient)]
    cursor: usize,
    #[scene(transient, snapshot)]
    heat: u8,
    boxed: Option<Box<(Cell, [Cell; 1])>>,
    stance: Stance,
    tight: Tight,
    list: VecDeque<Cell>,
    map: HashMap<u8, Vec<Cell>>,
    set: BTreeSet<Cell>,
    shared: Arc<Cell>,
    slice: Arc<[Cell]>,
    #[scene(serde)]
    foreign: Foreign,
    #[scene(via = Whole)]
    rounded: f32,
}

impl Nest {
    fn check(&self) -> Result<(), &'static str> {
        if self.cursor < self.list.len() { Ok(()) } else { Err("the cursor is past the end") }
    }

    fn running() -> Self {
        Self {
            plain: 1,
            cursor: 1,
            heat: 9,
            boxed: Some(Box::new((Cell(1, 11), [Cell(2, 12)]))),
            stance: Stance::Walk(1, 13),
            tight: Tight(1, 14, Cell(2, 15)),
            list: [Cell(1, 21), Cell(2, 22), Cell(3, 23)].into(),
            map: (0..20).map(|key| (key, vec![Cell(1, 30 + key); key.into()])).collect(),
            set: [Cell(1, 16), Cell(2, 17)].into(),
            shared: Arc::new(Cell(1, 18)),
            slice: Arc::new([Cell(1, 19)]),
            foreign: Foreign { table: (0..20).map(|key| (key, key)).collect(), cache: 20 },
            rounded: 1.5,
        }
    }
}

/// Setting `path` has the effect of `edit`, and no other.
fn check(path: &str, value: Value, edit: impl FnOnce(&mut Nest)) {
    let (mut scene, mut expected) = (scene_with(Nest::running()), Nest::running());
    scene.set_field_json(id("n"), "nest", path, &value).unwrap();
    edit(&mut expected);
    assert_eq!(scene.get::<Nest>(id("n")), Some(&expected), "{path}");
}

#[test]
fn transient_fields_survive_an_edit_beside_them_at_any_depth() {
    check("plain", json!(2), |nest| nest.plain = 2);
    check("boxed[1][0]", json!(7), |nest| nest.boxed.as_mut().unwrap().1[0].0 = 7);
    check("stance.Walk", json!(7), |nest| nest.stance = Stance::Walk(7, 13));
    check("tight", json!([7, 8]), |nest| nest.tight = Tight(7, 14, Cell(8, 15)));
    check("list[1]", json!(7), |nest| nest.list[1].0 = 7);
    check("map.3[2]", json!(7), |nest| nest.map.get_mut(&3).unwrap()[2].0 = 7);
    check("shared", json!(7), |nest| nest.shared = Arc::new(Cell(7, 18)));
    check("slice[0]", json!(7), |nest| nest.slice = Arc::new([Cell(7, 19)]));
}

#[test]
fn items_keep_their_own_state_when_they_move() {
    check("list", json!([3, 9, 1]), |nest| {
        nest.list = [Cell(3, 23), Cell(9, 0), Cell(1, 21)].into()
    });
    check("set", json!([2, 3]), |nest| nest.set = [Cell(2, 17), Cell(3, 0)].into());
}

#[test]
fn what_is_replaced_starts_afresh() {
    check("stance", json!({"Run": 1}), |nest| nest.stance = Stance::Run(1, 0));
    check("rounded", json!(2), |nest| nest.rounded = 2.0);
    check("foreign.table", json!({}), |nest| nest.foreign = Foreign { table: [].into(), cache: 0 });
}

#[test]
fn a_shared_value_stays_shared_until_it_is_edited() {
    let nest = Nest::running();
    let (shared, mut scene) = (nest.shared.clone(), scene_with(nest));
    scene.set_field_json(id("n"), "nest", "plain", &json!(2)).unwrap();
    assert!(Arc::ptr_eq(&scene.get::<Nest>(id("n")).unwrap().shared, &shared));
    scene.set_field_json(id("n"), "nest", "shared", &json!(2)).unwrap();
    assert_eq!((scene.get::<Nest>(id("n")).unwrap().shared.0, *shared), (2, Cell(1, 18)));
}

#[test]
fn an_edit_that_does_not_fit_the_transient_fields_changes_nothing() {
    let mut scene = scene_with(Nest::running());
    let error = scene.set_field_json(id("n"), "nest", "list", &json!([3])).unwrap_err();
    assert_eq!(error.diagnostics()[0].message(), "the cursor is past the end");
    assert_eq!(scene.get::<Nest>(id("n")), Some(&Nest::running()));
}

#[test]
fn queries_keep_their_order() {
    let mut scene = Scene::new();
    let nodes = ["a", "b", "c"].map(|name| scene.spawn(name));
    nodes.iter().for_each(|&node| scene.insert(node, Nest::running()).unwrap());
    scene.set_field_json(nodes[0], "nest", "plain", &json!(2)).unwrap();
    assert!(scene.query::<Nest>().map(|(node, _)| node).eq(nodes));
}

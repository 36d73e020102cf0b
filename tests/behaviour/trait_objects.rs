//! `Box<dyn Trait>` and `Arc<dyn Trait>` as fields.

use std::fmt::Debug;
use std::sync::Arc;

use four_scene::serde_json::{Value, json};
use four_scene::{
    BoxError, DiagnosticKind, Document, LoadOptions, NodeId, Scene, SceneComponent, SceneValue,
    scene_impl, scene_trait,
};

use crate::support::*;

#[scene_trait]
pub trait Spell: Debug {
    fn cost(&self) -> u32;
}

#[derive(SceneValue, Debug)]
#[scene(version = 2, migrate = name_the_damage)]
pub struct FireBall {
    pub damage: u32,
    #[scene(transient)]
    pub cooldown: u8,
}

fn name_the_damage(_: u32, data: &mut Value) -> Result<(), BoxError> {
    *data = json!({"damage": data.take()});
    Ok(())
}

#[scene_impl(alias = "flame")]
impl Spell for FireBall {
    fn cost(&self) -> u32 {
        self.damage
    }
}

#[derive(SceneValue, Debug)]
pub struct Recall(pub NodeId);

#[scene_impl(name = "game:recall")]
impl Spell for Recall {
    fn cost(&self) -> u32 {
        1
    }
}

#[derive(SceneValue, Debug)]
pub struct Chain(pub Vec<Box<dyn Spell>>);

#[scene_impl]
impl Spell for Chain {
    fn cost(&self) -> u32 {
        self.0.iter().map(|spell| spell.cost()).sum()
    }
}

#[derive(SceneComponent, Debug, Default)]
#[scene(default)]
struct Mage {
    book: Vec<Box<dyn Spell>>,
    readied: Option<Arc<dyn Spell + Send + Sync>>,
}

#[derive(SceneComponent, Debug)]
struct Wand(Box<dyn Spell>);

fn fire_ball(damage: u32) -> Box<dyn Spell> {
    Box::new(FireBall { damage, cooldown: 0 })
}

fn costs(scene: &Scene) -> Vec<u32> {
    scene.get::<Mage>(node()).unwrap().book.iter().map(|spell| spell.cost()).collect()
}

fn in_both_formats(components: &str) -> [Scene; 2] {
    let text = file_with(components);
    let bytes = Document::from_json(&text).unwrap().to_bytes().unwrap();
    [text.into_bytes(), bytes].map(|file| Scene::from_bytes(&file).unwrap())
}

#[test]
fn an_object_is_saved_under_its_name_and_its_references_are_mapped() {
    assert_saved_as(
        Mage {
            book: vec![Box::new(Chain(vec![fire_ball(3)]))],
            readied: Some(Arc::new(Recall(node()))),
        },
        r#"{"book": [{"chain": [{"fire-ball": {"$version@2": {"damage": 3}}}]}],
            "readied": {"game:recall": {"$node": "n"}}}"#,
    );
}

#[test]
fn a_former_name_and_an_older_version_load() {
    assert_eq!(load::<Wand>(r#""wand": {"flame": 8}"#).0.cost(), 8);
}

#[test]
fn a_mistake_inside_an_object_is_located() {
    assert_eq!(load_problems(r#""mage": {"book": [{"chain": [{"game:recall": 1}]}]}"#).len(), 1);
    let problems = load_problems(r#""wand": {"chain": [{"flame": -1}]}"#);
    assert_eq!(
        problems,
        ["chain[0].flame.damage: expected an integer from 0 to 4294967295, found -1"]
    );
}

const WITH_UNKNOWN: &str = r#""mage":{"book":[{"frost":{"at":{"$node":"n"}}},{"game:recall":{"$node":"n"}},{"chain":[{"hail":2}]}],"readied":{"frost":1}}"#;

#[test]
fn an_unknown_implementation_is_left_out_reported_and_written_back() {
    for scene in in_both_formats(WITH_UNKNOWN) {
        assert_eq!(costs(&scene), [1, 0]);
        assert!(scene.get::<Mage>(node()).unwrap().readied.is_none());
        let warnings = summary(scene.warnings());
        assert_eq!(
            warnings[0],
            r#"book[0]: no implementation of `Spell` has the name "frost"; it is kept as it is"#
        );
        assert_eq!(warnings.len(), 3);
        for reloaded in reloads(&scene) {
            assert_eq!(saved_components(&reloaded), WITH_UNKNOWN);
        }
    }
    let strict = Scene::from_json_with(&file_with(WITH_UNKNOWN), &LoadOptions::new().strict(true));
    assert_eq!(problems(strict).len(), 3);
}

#[test]
fn an_unknown_implementation_outlasts_an_edit_of_its_list() {
    for mut scene in in_both_formats(r#""mage": {"book": [{"frost": 1}, {"flame": 2}]}"#) {
        scene.get_mut::<Mage>(node()).unwrap().book.push(Box::new(Chain(Vec::new())));
        assert_eq!(
            saved_payload(&scene),
            r#"{"book":[{"frost":1},{"fire-ball":{"$version@2":{"damage":2}}},{"chain":[]}],"readied":null}"#
        );
    }
}

#[test]
fn a_copy_maps_the_references_in_an_unknown_implementation() {
    for mut scene in in_both_formats(WITH_UNKNOWN) {
        let copy = scene.duplicate(node()).unwrap();
        let saved = scene.to_document().unwrap().field_json(copy, "mage", "book[0].frost.at");
        assert_eq!(saved.unwrap(), json!({"$node": copy.to_string()}));
    }
}

#[test]
fn a_component_that_cannot_do_without_an_unknown_implementation_is_kept_whole() {
    for scene in in_both_formats(r#""wand": {"frost": 1}"#) {
        assert!(scene.get::<Wand>(node()).is_none());
        assert_eq!(scene.warnings().len(), 1);
        assert_eq!(saved_components(&scene), r#""wand":{"frost":1}"#);
    }
}

#[test]
fn a_field_inside_an_object_is_set_by_its_path_and_transient_fields_survive() {
    let mut scene = scene_with(Wand(Box::new(FireBall { damage: 1, cooldown: 9 })));
    scene.set_field_json(node(), "wand", "fire-ball.damage", &json!(5)).unwrap();
    assert_eq!(scene.field_json(node(), "wand", "fire-ball.damage").unwrap(), 5);
    assert_eq!(
        format!("{:?}", scene.get::<Wand>(node()).unwrap().0),
        "FireBall { damage: 5, cooldown: 9 }"
    );
}

#[test]
fn an_edit_cannot_name_an_unknown_implementation() {
    let mut scene = scene_with(Mage::default());
    let error = scene.set_field_json(node(), "mage", "book", &json!([{"chian": []}])).unwrap_err();
    let found = &error.diagnostics()[0];
    assert_ne!(found.kind(), DiagnosticKind::UnknownData);
    assert!(found.message().contains(r#"did you mean "chain"?"#), "{error}");
}

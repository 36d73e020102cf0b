//! Getting and setting fields by path, and components by name.

use std::collections::BTreeMap;

use four_scene::serde_json::{Value, json};
use four_scene::{
    BoxError, DiagnosticKind, Document, LoadOptions, NodeId, Registry, Scene, SceneComponent,
    SceneValue,
};

use crate::support::{file, id, loaded, scene_with};

#[derive(SceneValue, Debug, PartialEq)]
enum Mode {
    Rigid,
    Spring { stiffness: f32 },
}

#[derive(SceneValue)]
#[scene(tag = "kind")]
enum Beam {
    Spot { angle: f32 },
}

#[derive(SceneValue)]
struct Item {
    count: u8,
}

#[derive(SceneComponent)]
#[scene(validate = Self::check)]
struct Kit {
    #[scene(alias = "hp")]
    health: u32,
    offset: [f32; 3],
    mode: Mode,
    beam: Beam,
    items: Vec<Item>,
    stock: BTreeMap<String, Item>,
    grid: BTreeMap<(u8, u8), Item>,
    spare: Option<Option<Item>>,
    target: Option<NodeId>,
}

impl Kit {
    fn check(&self) -> Result<(), &'static str> {
        if self.health > 100 { Err("too healthy") } else { Ok(()) }
    }
}

const KIT: &str = r#""kit": {"health": 5, "offset": [1, 2, 3], "mode": {"Spring": {"stiffness": 0.5}},
    "beam": {"kind": "Spot", "angle": 1}, "items": [{"count": 1}], "stock": {"a.b": {"count": 2}},
    "grid": [[[0, 1], {"count": 3}]], "spare": {"count": 4}}"#;

fn set(scene: &mut Scene, component: &str, path: &str, value: Value) {
    scene.set_field_json(id("n"), component, path, &value).unwrap();
}

/// The field and the message of the first problem, once it is known that nothing has changed.
fn refusal(scene: &mut Scene, component: &str, path: &str, value: Value) -> String {
    let before = scene.to_json().unwrap();
    let error = scene.set_field_json(id("n"), component, path, &value).unwrap_err();
    assert_eq!(scene.to_json().unwrap(), before);
    let first = &error.diagnostics()[0];
    assert_eq!((first.node(), first.component()), (Some(id("n")), Some(component)));
    format!("{}: {}", first.field().unwrap_or_default(), first.message())
}

#[test]
fn every_sort_of_path_is_read_and_written() {
    let mut scene = loaded(KIT);
    let cases = [
        ("health", json!(5), json!(6)),
        ("hp", json!(6), json!(7)),
        ("offset[1]", json!(2.0), json!(2.5)),
        ("offset.y", json!(2.5), json!(-0.25)),
        ("mode.Spring.stiffness", json!(0.5), json!(0.75)),
        ("mode", json!({"Spring": {"stiffness": 0.75}}), json!("Rigid")),
        ("beam.angle", json!(1.0), json!(2.0)),
        ("items[0].count", json!(1), json!(11)),
        (r#"stock["a.b"].count"#, json!(2), json!(12)),
        ("grid[0][1].count", json!(3), json!(13)),
        ("spare.count", json!(4), json!(14)),
        ("spare", json!({"count": 14}), json!({"$some": null})),
        ("target", json!(null), json!({"$node": "far away"})),
    ];
    for (path, old, new) in cases {
        assert_eq!(scene.field_json(id("n"), "kit", path).unwrap(), old, "{path}");
        set(&mut scene, "kit", path, new.clone());
        assert_eq!(scene.field_json(id("n"), "kit", path).unwrap(), new, "{path}");
    }
    let kit = scene.get::<Kit>(id("n")).unwrap();
    assert_eq!((kit.health, kit.offset, &kit.mode), (7, [1.0, -0.25, 3.0], &Mode::Rigid));
    assert_eq!((kit.grid[&(0, 1)].count, kit.target), (13, Some(id("far away"))));
}

#[test]
fn a_last_step_adds_to_a_list_or_a_map() {
    let mut scene = loaded(KIT);
    set(&mut scene, "kit", "items[1]", json!({"count": 9}));
    set(&mut scene, "kit", "stock.new", json!({"count": 8}));
    let kit = scene.get::<Kit>(id("n")).unwrap();
    assert_eq!((kit.items[1].count, kit.stock["new"].count), (9, 8));
    assert!(scene.field_json(id("n"), "kit", "items[2]").is_err());
}

#[test]
fn a_wrong_edit_is_refused_with_what_would_do() {
    let mut scene = loaded(KIT);
    let cases = [
        ("health", json!(1.5), "health: expected an integer from 0 to 4294967295, found 1.5"),
        ("health", json!(101), ": too healthy"),
        (
            "items[0].cuont",
            json!(1),
            r#"items[0].cuont: unknown field (did you mean "count"?); expected "count""#,
        ),
        (
            "items[0]",
            json!({"count": 1, "size": 2}),
            r#"items[0].size: unknown field; expected "count""#,
        ),
        ("items[0]", json!({}), "items[0].count: this field is missing"),
        ("items[2]", json!({"count": 1}), "items[2]: there is no such part in a list of 1 item"),
        ("offset[3]", json!(1), "offset[3]: there is no such part in a list of 3 items"),
        ("offset.w", json!(1), "offset.w: there is no such part in a list of 3 items"),
        ("offset[0]", json!(1e39), "offset[0]: 1e+39 is out of range for an f32"),
        ("health.x", json!(1), "health.x: there is no such part in 5"),
        ("target.x", json!(1), "target.x: there is no such part in null"),
        ("mode", json!("Loose"), r#"mode: unknown variant "Loose"; expected "Rigid" or "Spring""#),
        ("mode.Rigid", json!(null), r#"mode.Rigid: it is not there; found "Spring""#),
        ("beam.range", json!(1), r#"beam.range: unknown field; expected "angle""#),
        ("stock.c.count", json!(1), r#"stock.c: it is not there; found "a.b""#),
    ];
    for (path, value, expected) in cases {
        assert_eq!(refusal(&mut scene, "kit", path, value), expected);
    }
    let expected = r#": unknown component (did you mean "kit"?); expected "kit""#;
    assert_eq!(refusal(&mut scene, "kid", "health", json!(1)), expected);
    let gone = scene.set_field_json(id("gone"), "kit", "health", &json!(1)).unwrap_err();
    assert_eq!(gone.kind(), DiagnosticKind::NoSuchNode);
    let deep = (0..200).fold(json!(1), |inner, _| json!([inner]));
    assert!(refusal(&mut scene, "kit", "items", deep).contains("Limits"));
}

#[test]
fn the_path_in_a_diagnostic_leads_to_its_field() {
    let mut scene = loaded(KIT);
    let wrong = json!({"a.b": {"count": -1}});
    let error = scene.set_field_json(id("n"), "kit", "stock", &wrong).unwrap_err();
    let path = error.diagnostics()[0].field().unwrap();
    assert_eq!(scene.field_json(id("n"), "kit", path).unwrap(), 2);
}

#[test]
fn so_does_one_through_a_key_that_a_file_escapes() {
    let mut scene = loaded(KIT);
    set(&mut scene, "kit", "stock", json!({"$$gold": {"count": 2}}));
    let wrong = json!({"$$gold": {"count": -1}});
    let error = scene.set_field_json(id("n"), "kit", "stock", &wrong).unwrap_err();
    let path = error.diagnostics()[0].field().unwrap();
    set(&mut scene, "kit", path, json!(3));
    assert_eq!(scene.get::<Kit>(id("n")).unwrap().stock["$gold"].count, 3);
}

#[derive(SceneComponent, Default)]
#[scene(default, lenient, discard, validate = Self::check)]
struct Easygoing {
    size: u8,
}

impl Easygoing {
    fn check(&self) -> Result<(), &'static str> {
        if self.size == 13 { Err("unlucky") } else { Ok(()) }
    }
}

#[test]
fn an_edit_is_not_lenient_and_discards_nothing() {
    let mut scene = scene_with(Easygoing { size: 4 });
    let mut refuse = |path, value| refusal(&mut scene, "easygoing", path, value);
    assert_eq!(refuse("size", json!(256)), "size: expected an integer from 0 to 255, found 256");
    assert_eq!(refuse("size", json!(13)), ": unlucky");
    assert_eq!(refuse("", json!(null)), ": expected an object, found null");
    assert_eq!(refuse("", json!({"width": 1})), r#"width: unknown field; expected "size""#);
}

#[derive(SceneComponent, Default)]
struct Numbers {
    single: f32,
    double: f64,
    huge: u64,
    vast: i128,
}

#[test]
fn numbers_neither_widen_nor_round() {
    let mut scene = scene_with(Numbers { vast: i128::MIN, ..Numbers::default() });
    let mut rng = fastrand::Rng::with_seed(1);
    let special = [0.1, -0.0, 7.038531e-26, f32::MAX, f32::INFINITY, 1e-45];
    let random = std::iter::repeat_with(|| f32::from_bits(rng.u32(..)));
    for single in special.into_iter().chain(random.take(500)).filter(|float| !float.is_nan()) {
        let double = f64::from(single) / 3.0;
        let numbers = scene.get_mut::<Numbers>(id("n")).unwrap();
        (numbers.single, numbers.double) = (single, double);
        let read = ["single", "double"].map(|it| (it, scene.field_json(id("n"), "numbers", it)));
        for (path, value) in read {
            set(&mut scene, "numbers", path, json!(1));
            set(&mut scene, "numbers", path, value.unwrap());
        }
        let numbers = scene.get::<Numbers>(id("n")).unwrap();
        assert_eq!(numbers.single.to_bits(), single.to_bits());
        assert_eq!((numbers.double.to_bits(), numbers.vast), (double.to_bits(), i128::MIN));
    }
    set(&mut scene, "numbers", "single", json!(0.1_f32));
    assert_eq!(scene.field_json(id("n"), "numbers", "single").unwrap(), json!(0.1));
    set(&mut scene, "numbers", "huge", json!(u64::MAX - 1));
    assert_eq!(scene.field_json(id("n"), "numbers", "huge").unwrap(), "18446744073709551614");
}

#[derive(SceneComponent)]
struct Bag {
    items: Vec<Item>,
}

#[test]
fn unknown_fields_stay_or_are_reported() {
    let mut scene = loaded(r#""bag": {"items": [{"count": 1, "new": 1.50}], "later": true}"#);
    set(&mut scene, "bag", "items[0].count", json!(2));
    set(&mut scene, "bag", "later", json!(false));
    let expected = json!({"items": [{"count": 2, "new": 1.5}], "later": false});
    assert_eq!(scene.component_json(id("n"), "bag").unwrap().unwrap(), expected);
    assert!(scene.to_json().unwrap().contains("1.50"));

    scene.set_component_json(id("n"), "bag", &json!({"items": []})).unwrap();
    let (text, report) = scene.to_json_with(&Default::default()).unwrap();
    assert!(text.contains(r#""later": false"#));
    assert_eq!(report.warnings()[0].field(), Some("items[0].new"));
}

#[test]
fn what_has_no_type_is_edited_as_json() {
    let mut scene = loaded(r#""alien@3": {"a": [1.50, 2]}, "bag@9": {"b": 1}"#);
    let mut document = scene.to_document().unwrap();
    for (component, path) in [("alien", "a[1]"), ("alien", "c"), ("bag", "b")] {
        set(&mut scene, component, path, json!("x"));
        document.set_field_json(id("n"), component, path, &json!("x")).unwrap();
        assert_eq!(document.field_json(id("n"), component, path).unwrap(), "x");
        assert!(scene.component_info(id("n"), component).is_none());
    }
    assert_eq!(scene.to_document().unwrap(), document);
    assert!(document.to_json().unwrap().contains(r#""a": [1.50, "x"]"#));
    assert_eq!(document.component_version(id("n"), "alien"), Some(3));
    assert!(Document::new().field_json(None, "alien", "").is_err());
}

#[test]
fn mending_an_invalid_component_brings_it_to_life() {
    let text = file(r#""globals": {"bag": {"items": [{"count": -1}]}}"#);
    let mut scene = Scene::from_json_with(&text, &LoadOptions::new().keep_invalid(true)).unwrap();
    assert!(scene.set_field_json(None, "bag", "items[0].count", &json!(-2)).is_err());
    scene.set_field_json(None, "bag", "items[0].count", &json!(2)).unwrap();
    assert_eq!(scene.global::<Bag>().unwrap().items[0].count, 2);
    assert_eq!(scene.component_names(None), ["bag"]);
}

#[derive(SceneComponent)]
#[scene(version = 2, migrate = double, alias = "pace", default = Self::usual)]
struct Speed(u32);

impl Speed {
    fn usual() -> Self {
        Self(7)
    }
}

fn double(_: u32, data: &mut Value) -> Result<(), BoxError> {
    *data = json!(data.as_u64().ok_or("not a number")? * 2);
    Ok(())
}

#[derive(SceneComponent)]
struct Leash {
    to: NodeId,
}

#[test]
fn components_are_added_and_removed_by_name() {
    for node in [Some(id("n")), None] {
        let mut scene = loaded("");
        scene.add_component(node, "pace").unwrap();
        scene.add_component(node, "kit").unwrap();
        assert_eq!(scene.component_names(node), ["kit", "speed"]);
        assert_eq!(scene.field_json(node, "speed", "").unwrap(), 7);
        assert_eq!(scene.field_json(node, "kit", "mode").unwrap(), "Rigid");

        for (key, expected) in [("speed", 4), ("speed@2", 4), ("speed@1", 8)] {
            scene.set_component_json(node, key, &json!(4)).unwrap();
            assert_eq!(scene.field_json(node, "speed", "").unwrap(), expected);
        }
        let before = scene.to_json().unwrap();
        for key in ["speed@3", "sped", ""] {
            assert!(scene.set_component_json(node, key, &json!(4)).is_err(), "{key}");
        }
        for name in ["speed", "pace", "sped", "leash"] {
            assert!(scene.add_component(node, name).is_err(), "{name}");
        }
        assert_eq!(scene.to_json().unwrap(), before);

        scene.set_component_json(node, "leash", &json!({"to": {"$node": "n"}})).unwrap();
        assert!(scene.remove_component(node, "kit"));
        assert_eq!(scene.component_names(node), ["leash", "speed"]);
    }
}

#[test]
fn a_former_name_reaches_a_component_in_every_call() {
    let mut scene = scene_with(Speed(1));
    set(&mut scene, "pace", "", json!(2));
    assert_eq!(scene.field_json(id("n"), "pace", "").unwrap(), 2);
    assert_eq!(scene.component_json(id("n"), "pace").unwrap(), Some(json!(2)));
    assert_eq!(scene.component_info(id("n"), "pace").unwrap().name(), "speed");
    assert!(scene.remove_component(id("n"), "pace"));
    assert!(scene.get::<Speed>(id("n")).is_none());
}

#[test]
fn a_component_that_cannot_be_saved_can_be_set_whole() {
    let mut scene = scene_with(Easygoing { size: 13 });
    assert!(scene.field_json(id("n"), "easygoing", "size").is_err());
    scene.set_component_json(id("n"), "easygoing", &json!({"size": 1})).unwrap();
    assert_eq!(scene.get::<Easygoing>(id("n")).unwrap().size, 1);
}

#[test]
fn a_type_that_the_registry_lacks_is_still_reached() {
    let mut scene = scene_with(Speed(1));
    scene.set_load_options(LoadOptions::new().registry(Registry::new()));
    set(&mut scene, "speed", "", json!(2));
    assert_eq!(scene.get::<Speed>(id("n")).unwrap().0, 2);
}

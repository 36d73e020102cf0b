//! The exact text that is written, and how ids are spelled and derived.

use four_scene::{Document, NodeId, Scene, SceneComponent, SceneValue};

use crate::support::*;

#[derive(SceneComponent)]
struct Hp {
    current: u32,
    regen: f32,
}

#[derive(SceneComponent)]
#[scene(name = "follow-camera", version = 2, migrate = unchanged)]
struct Follow {
    target: NodeId,
    mode: Mode,
}

#[derive(SceneValue)]
enum Mode {
    Rigid,
    Spring { stiffness: f32 },
}

fn unchanged(_: u32, _: &mut four_scene::serde_json::Value) -> Result<(), four_scene::BoxError> {
    Ok(())
}

const LEVEL: &str = r#"{
  "format": "four-scene",
  "version": 1,
  "nodes": [
    {
      "id": "7ZK2M9XQ4T1BC",
      "name": "player",
      "position": [0.0, 1.0, 0.0],
      "components": {
        "hp": {
          "current": 100,
          "regen": 0.5
        }
      }
    },
    {
      "id": "3HD8W0RN5V6FA",
      "name": "camera",
      "parent": "7ZK2M9XQ4T1BC",
      "components": {
        "follow-camera@2": {
          "target": {"$node": "7ZK2M9XQ4T1BC"},
          "mode": "Rigid"
        }
      }
    }
  ]
}
"#;

fn changed_lines<'t>(before: &str, after: &'t str) -> Vec<&'t str> {
    assert_eq!(before.lines().count(), after.lines().count());
    before
        .lines()
        .zip(after.lines())
        .filter(|(old, new)| old != new)
        .map(|(_, new)| new.trim())
        .collect()
}

#[test]
fn a_scene_is_written_exactly_so() {
    let [player, camera]: [NodeId; 2] =
        ["7ZK2M9XQ4T1BC", "3HD8W0RN5V6FA"].map(|id| id.parse().unwrap());
    let mut scene = Scene::new();
    scene.spawn_with_id(player, None, "player").unwrap();
    scene.spawn_with_id(camera, player, "camera").unwrap();
    scene.insert(camera, Follow { target: player, mode: Mode::Rigid }).unwrap();
    scene.insert(player, Hp { current: 100, regen: 0.5 }).unwrap();
    scene.transform_mut(player).unwrap().position = [0.0, 1.0, 0.0];
    assert_eq!(scene.to_json().unwrap(), LEVEL);
    assert_eq!(
        Scene::new().to_json().unwrap(),
        "{\n  \"format\": \"four-scene\",\n  \"version\": 1,\n  \"nodes\": []\n}\n"
    );
}

#[test]
fn loading_and_saving_changes_no_line_and_a_rename_one() {
    let mut scene = Scene::from_json(LEVEL).unwrap();
    assert_eq!(scene.to_json().unwrap(), LEVEL);
    scene.rename(scene.find("player").unwrap(), "hero").unwrap();
    assert_eq!(changed_lines(LEVEL, &scene.to_json().unwrap()), [r#""name": "hero","#]);
}

#[test]
fn long_lists_wrap_so_that_one_tile_is_one_line() {
    #[derive(SceneComponent)]
    struct Tiles(Vec<u8>);
    let mut scene = Scene::new();
    scene.set_global(Tiles(vec![0; 16]));
    assert!(
        scene
            .to_json()
            .unwrap()
            .contains("\"tiles\": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]\n")
    );
    scene.set_global(Tiles(vec![0; 17]));
    let before = scene.to_json().unwrap();
    assert!(before.contains(
        "\"tiles\": [\n      0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,\n      0\n    ]\n"
    ));
    scene.global_mut::<Tiles>().unwrap().0[16] = 200;
    assert_eq!(changed_lines(&before, &scene.to_json().unwrap()), ["200"]);
}

#[test]
fn a_list_is_laid_out_by_its_values_and_not_its_type() {
    #[derive(SceneComponent)]
    struct Modes(Vec<Mode>);
    let mut scene = Scene::new();
    scene.set_global(Modes(vec![Mode::Rigid, Mode::Rigid]));
    assert!(reloads(&scene)[0].to_json().unwrap().contains(r#""modes": ["Rigid", "Rigid"]"#));
    scene.set_global(Modes(vec![Mode::Rigid, Mode::Spring { stiffness: 1.0 }]));
    let expected = "[\n      \"Rigid\",\n      {\n        \"Spring\": {\n          \"stiffness\": 1.0\n        }\n      }\n    ]";
    assert!(reloads(&scene)[0].to_json().unwrap().contains(expected));
}

#[test]
fn keys_and_components_have_one_order_and_defaults_are_left_out() {
    let text = r#"{"later": 1, "nodes": [{
        "components": {"zebra": 1, "hp": {"regen": 1, "current": 2}, "ant": 2}, "extra": 0, "visible": false,
        "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1], "pivot": [0,0,1], "scale": [1,1,1], "rotation": [0,0,0,-1],
        "position": [-0.0,0,0], "parent": null, "name": "", "id": "n"
    }], "globals": {"g": 1}, "meta": {"b": 1, "a": 2}, "version": 1, "format": "four-scene", "$schema": "s.json"}"#;
    let expected = r#"{"$schema": "s.json", "format": "four-scene", "version": 1, "meta": {"b": 1, "a": 2}, "globals": {"g": 1},
        "nodes": [{
            "id": "n", "position": [-0.0,0.0,0.0], "rotation": [0.0,0.0,0.0,-1.0], "pivot": [0.0,0.0,1.0],
            "matrix": [1.0,0.0,0.0,0.0, 0.0,1.0,0.0,0.0, 0.0,0.0,1.0,0.0, 0.0,0.0,0.0,1.0], "visible": false, "extra": 0,
            "components": {"ant": 2, "hp": {"current": 2, "regen": 1.0}, "zebra": 1}
        }], "later": 1}"#;
    assert_eq!(
        minify(&reloads(&Scene::from_json(text).unwrap())[2].to_json().unwrap()),
        minify(expected)
    );
}

#[test]
fn nodes_are_read_in_any_order_and_siblings_keep_theirs() {
    let text = file(
        r#""nodes": [{"id": "y", "parent": "p"}, {"id": "q"}, {"id": "x", "parent": "p"}, {"id": "p"}]"#,
    );
    let scene = Scene::from_json(&text).unwrap();
    assert_eq!(scene.nodes().map(|id| scene.spelling(id)).collect::<String>(), "qpyx");
}

#[test]
fn ids_are_13_digits_and_anything_else_is_a_label() {
    let id = |text: &str| text.parse::<NodeId>().unwrap();
    assert_eq!(NodeId::from_bits(u64::MAX).to_string(), "FZZZZZZZZZZZZ");
    assert_eq!((id("0000000000000").to_bits(), id("000000000001Z").to_bits()), (0, 63));
    for label in ["G000000000000", "000000000000z", "00000000000I0", "000000000000", "door", "a/b"]
    {
        assert_ne!(id(label).to_string(), label);
        let scene = Scene::from_json(&file(&format!(r#""nodes": [{{"id": "{label}"}}]"#))).unwrap();
        assert!(reloads(&scene).iter().all(|scene| scene.spelling(id(label)) == label));
    }
    assert!("".parse::<NodeId>().is_err());
}

/// The vectors in `docs/text-format.md`.
#[test]
fn the_hashes_match_their_test_vectors() {
    let spelled = ["door", "é", "house/door", "7ZK2M9XQ4T1BC/3HD8W0RN5V6FA", "street/house/door"];
    assert_eq!(
        spelled.map(|text| text.parse::<NodeId>().unwrap().to_string()),
        ["9ZFMAMWS2KKMG", "26D03C5T800CY", "F1D50FXQBV4G4", "7S5WQ93CVDZ2N", "4S9JPKR1C6M3X"]
    );

    let text = file(
        r#""nodes": [{"name": "tree"}, {"name": "tree"}, {"id": "door"}, {"name": "knob", "parent": "door"}]"#,
    );
    let document = Document::from_json(&text).unwrap();
    assert_eq!(
        document.nodes().map(|id| document.spelling(id)).collect::<Vec<_>>(),
        ["8H01VCN5JPZPB", "8JKZK08349CAP", "door", "B6VG05YDVTFET"]
    );
}

#[test]
fn a_collision_is_an_error() {
    let door = "door".parse::<NodeId>().unwrap();
    let by_digits = file(&format!(r#""nodes": [{{"id": "door"}}, {{"id": "{door}"}}]"#));
    assert_eq!(problems(Scene::from_json(&by_digits)), ["id: this id is taken by node door"]);
    let by_label = file(&format!(r#""nodes": [{{"id": "a/door"}}, {{"id": "a/{door}"}}]"#));
    assert_eq!(
        problems(Scene::from_json(&by_label)),
        [format!(r#"id: "a/{door}" and "a/door" hash to the same id; change one of them"#)]
    );
}

#[test]
fn an_odd_component_key_comes_back_as_typed() {
    let components = r#""a@0":1,"a@01":1,"a@2@1":1,"b@":1,"c@99999999999":1,"d@7":1"#;
    let scene = Scene::from_json(&file_with(components)).unwrap();
    assert_eq!(saved_components(&reloads(&scene)[2]), components);
}

//! What an error says: where, what was expected and found, and the nearest valid name.

use four_scene::{
    DiagnosticKind, LoadOptions, Scene, SceneComponent, SceneValue, UnknownComponents,
};

use crate::support::*;

#[derive(SceneComponent)]
struct Chest {
    locked: bool,
    items: Vec<Item>,
}

#[derive(SceneValue)]
struct Item {
    kind: Kind,
    count: u8,
}

#[derive(SceneValue)]
enum Kind {
    Sword,
    Potion { strength: f32 },
}

#[test]
fn every_problem_in_a_file_is_reported_with_its_place() {
    let text = r#"{
  "format": "four-scene",
  "version": 1,
  "globals": {"chest": 7},
  "nodes": [
    {"id": "cellar", "name": "cellar", "position": [0, "up", 0]},
    {
      "components": {
        "chest": {
          "lokced": true,
          "items": [
            {"kind": "Swrod", "count": 300},
            {"kind": {"Potion": {"strength": 1e39}}, "count": 1.5},
            {"kind": "Potion", "count": 1}
          ]
        }
      },
      "id": "box", "name": "tröve", "parent": "cellar"
    },
    {"id": "rat", "parent": "celar"}
  ]
}"#;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.scene.json");
    std::fs::write(&path, text).unwrap();
    let error = Scene::load(&path).unwrap_err();
    let chest = r#"node "cellar/tröve" (box), component "chest""#;
    let expected = format!(
        r#"F:4:24: global "chest": expected an object, found 7
F:6:56: node "cellar" (cellar), field "position[1]": expected a number, found the string "up"
F:9:18: {chest}, field "locked": this field is missing (is "lokced" a misspelling or a former name of it?)
F:12:22: {chest}, field "items[0].kind": unknown variant "Swrod" (did you mean "Sword"?); expected "Sword" or "Potion"
F:12:40: {chest}, field "items[0].count": expected an integer from 0 to 255, found 300
F:13:46: {chest}, field "items[1].kind.Potion.strength": 1e39 is out of range for an f32
F:13:63: {chest}, field "items[1].count": expected an integer from 0 to 255, found 1.5
F:14:22: {chest}, field "items[2].kind.strength": this field is missing
F:20:29: node rat, field "parent": no node has the id "celar" (did you mean "cellar"?)"#
    );
    assert_eq!(error.to_string().replace(path.to_str().unwrap(), "F"), expected);

    let third = &error.diagnostics()[2];
    assert_eq!((third.file(), third.line(), third.column()), (Some(&*path), Some(9), Some(18)));
    assert_eq!(
        (third.node(), third.component(), third.field()),
        ("box".parse().ok(), Some("chest"), Some("locked"))
    );
}

#[test]
fn problems_before_a_syntax_error_are_reported_with_it() {
    let error =
        Scene::from_json(&file("\"nodes\": [\n{\"id\": \"é\", \"visible\": 0, \"name\" \"x\"}]"))
            .unwrap_err();
    assert_eq!(
        error.to_string(),
        "line 2, column 24: node é, field \"visible\": expected true or false, found 0\n\
         line 2, column 34: expected a colon, found '\"'"
    );
}

#[test]
fn every_component_that_cannot_be_saved_is_reported() {
    #[derive(SceneComponent)]
    #[scene(validate = is_even)]
    struct Even(u8);
    fn is_even(number: &Even) -> Result<(), String> {
        number.0.is_multiple_of(2).then_some(()).ok_or(format!("{} is odd", number.0))
    }
    let mut scene = Scene::new();
    for number in 1..=3 {
        let id = scene.spawn("");
        scene.insert(id, Even(number)).unwrap();
    }
    assert_eq!(problems(scene.to_json()), ["1 is odd", "3 is odd"]);
    assert_eq!(problems(scene.to_bytes()), ["1 is odd", "3 is odd"]);
    assert_eq!(problems(scene.to_document()), ["1 is odd", "3 is odd"]);
}

#[test]
fn an_unknown_name_is_reported_once_with_the_nearest_known_one() {
    let nodes = [r#"{"postion": 1, "components": {"chset": 1, "from-a-plugin": 1}}"#; 3].join(",");
    let text = file(&format!(r#""nodes": [{nodes}], "Globals": {{}}"#));
    let scene = Scene::from_json(&text).unwrap();
    assert_eq!(
        summary(scene.warnings()),
        [
            r#"postion: unknown node key (did you mean "position"?); it is kept as it is"#,
            r#"no registered type has this name (did you mean "chest"?); it is kept as it is"#,
            r#"no registered type has this name; it is kept as it is. If "from-a-plugin" is from a crate that your code never names, add `use that_crate as _;`"#,
            r#"Globals: unknown section (did you mean "globals"?); it is kept as it is"#,
        ]
    );
    assert!(scene.warnings()[1].to_string().ends_with("(and in 2 more places)"));
    assert_eq!(scene.warnings()[1].column(), text.find("\"chset\"").map(|offset| offset + 1));

    let refusing = LoadOptions::new().unknown_components(UnknownComponents::Refuse);
    assert_eq!(Scene::from_json_with(&text, &refusing).unwrap_err().diagnostics().len(), 2);
    assert_eq!(
        Scene::from_json_with(&text, &LoadOptions::new().strict(true))
            .unwrap_err()
            .diagnostics()
            .len(),
        4
    );
}

#[test]
fn a_flood_of_problems_is_counted() {
    let nodes = vec![r#"{"name": 0}"#; 1500].join(",");
    let listed = problems(Scene::from_json(&file(&format!(r#""nodes": [{nodes}]"#))));
    assert_eq!(
        (listed.len(), listed[1000].as_str()),
        (1001, "500 more problems of this kind are not listed")
    );
}

#[test]
fn direction_marks_and_invisible_characters_are_shown() {
    let name = "a\u{200e}\u{200f}\u{61c}\u{206e}\u{200b}\u{feff}\u{e0041}\u{200c}é";
    let scene = Scene::from_json(&file_with(&format!(r#""{name}": 1"#))).unwrap();
    let shown = concat!(r"a\u{200e}\u{200f}\u{61c}\u{206e}\u{200b}\u{feff}\u{e0041}", "\u{200c}é");
    let line = scene.warnings()[0].to_string();
    assert!(line.contains(&format!(r#"component "{shown}""#)), "{line}");
}

#[test]
fn names_from_a_file_cannot_steer_a_terminal() {
    let evil = r"\u001b[2J\u009b\u202e\n";
    let text = file(&format!(
        r#""{evil}": 1, "nodes": [{{"id": "{evil}", "name": "{evil}", "{evil}": 1, "parent": "x{evil}",
            "components": {{"{evil}": 1, "chest": {{"{evil}": 1, "locked": "{evil}", "items": [{{"kind": "{evil}"}}]}}}}}}]"#
    ));
    let error = Scene::from_json_with(&text, &LoadOptions::new().strict(true)).unwrap_err();
    assert!(error.diagnostics().len() >= 7);
    for line in error.diagnostics().iter().map(ToString::to_string) {
        assert!(
            line.is_ascii() && !line.contains(char::is_control) && line.contains(r"\u{1b}"),
            "{line:?}"
        );
    }
}

#[test]
fn a_long_name_is_clipped() {
    let error = Scene::from_json(&file_with(&format!(r#""chest": "{}""#, "x".repeat(1 << 20))))
        .unwrap_err();
    assert_eq!(
        summary(error.diagnostics()),
        [format!("expected an object, found the string \"{}…\"", "x".repeat(80))]
    );
}

#[test]
fn a_missing_file_can_be_told_from_a_bad_one() {
    let error = Scene::load("no/such.scene.json").unwrap_err();
    assert_eq!(
        (error.kind(), error.io_error().unwrap().kind()),
        (DiagnosticKind::Io, std::io::ErrorKind::NotFound)
    );
    assert!(error.to_string().starts_with("no/such.scene.json: cannot read the file: "));
}

//! `show`, and what `view` does outside a browser.

use crate::Folder;
use crate::support::scene;

fn camp() -> Folder {
    let orc = r#"{"id":"orc","name":"orc","components":{"enemy":{"stats":{"hp":10,"speed":1},"foe":null},"shadow":{}}}"#;
    let overrides = r#"{"orc":{"visible":false,"components":{"shadow":{"removed":true},
        "enemy":{"set":{"foe":{"$node":"hero"}},"set_at":{"stats.hp":20}}}}}"#;
    let level = format!(
        r#"{{"id":"a","name":"camp","instance":{{"source":"camp.json","overrides":{overrides}}}}},
        {{"id":"hero","name":"twin"}},{{"id":"rival","name":"twin"}}"#
    );
    Folder::with(&[("camp.json", &scene(orc)), ("level.json", &scene(&level))])
}

#[test]
fn a_member_is_shown_by_path_or_id_with_its_overrides_marked() {
    let shown = r#""camp/orc" (a/orc)
a member of "camp" (a), an instance of camp.json
  name: "orc"
  visible: false  (override)
  enemy:
    stats.hp: 20  (override)
    stats.speed: 1
    foe: -> "twin" (hero)  (override)
  shadow: removed  (override)
"#;
    for node in ["camp/orc", "a/orc"] {
        camp().run(&format!("show level.json {node}")).gives(0, shown, "");
    }
}

#[test]
fn a_node_that_is_missing_or_one_of_several_is_an_error_that_helps() {
    for (node, said) in [
        ("twin", r#"2 nodes have this path; give one's id: "twin" (hero), "twin" (rival)"#),
        ("orc", r#"no node has the id or the path "orc"; of that name: "camp/orc" (a/orc)"#),
        (
            "camp/elf",
            r#"the instance "camp" (a) shows no such member: it is lazy, or the member is removed or not in its prefab"#,
        ),
        ("cam", r#"no node has the id or the path "cam" (did you mean "camp"?)"#),
    ] {
        camp().run(&format!("show level.json {node}")).gives(
            1,
            "",
            &format!("error: level.json: {said}\n"),
        );
    }
}

#[test]
fn a_page_replaces_no_scene() {
    let folder = camp();
    folder.assert_untouched("camp.json", || {
        assert_eq!(folder.run("view level.json --output camp.json").code, Some(1));
    });
    folder.run("view level.json --output level.html").gives(0, "", "");
    assert_eq!(folder.run("view level.json --output -").stdout, folder.text("level.html"));
}

//! Who writes the section, and what it looks like.

use four_scene::{Document, Limits, SaveOptions, Scene};

use crate::support::*;

#[test]
fn a_snapshot_is_the_plain_file_and_one_more_section() {
    let mut scene = scene_with(kiln(0.1));
    scene.set_global(kiln(-0.0));
    let (plain, (text, report)) =
        (scene.to_json().unwrap(), scene.to_json_with(&snapshot()).unwrap());
    let section = r#",
  "state": {
    "mint": "0000000000000",
    "order": {
      "kiln": ["n", null]
    },
    "globals": {
      "kiln": {
        "heat": -0.0
      }
    },
    "nodes": [
      {
        "id": "n",
        "components": {
          "kiln": {
            "heat": 0.1
          }
        }
      }
    ]
  }
}
"#;
    assert_eq!(text, plain.strip_suffix("\n}\n").unwrap().to_owned() + section);
    assert_eq!(report.warnings(), []);
}

#[test]
fn only_snapshot_fields_resume() {
    let mut scene = scene_with(Kiln { fuel: 3, heat: 0.1, flicker: 9.0 });
    scene.set_global(kiln(2.0));
    for resumed in resumed(&scene) {
        assert_eq!(resumed.get(id("n")), Some(&kiln(0.1)));
        assert_eq!(resumed.global(), Some(&kiln(2.0)));
        assert_eq!(resumed.warnings(), []);
    }
}

#[test]
fn a_plain_save_of_a_resumed_scene_has_no_state() {
    let scene = scene_with(kiln(0.1));
    for resumed in resumed(&scene) {
        let (text, _) = resumed.to_json_with(&SaveOptions::new().strict(true)).unwrap();
        assert_eq!(text, scene_with(kiln(0.0)).to_json().unwrap());
        assert_eq!(resumed.to_bytes().unwrap(), scene.to_bytes().unwrap());
        assert_eq!(Scene::from_json(&text).unwrap().get(id("n")), Some(&kiln(0.0)));
    }
}

#[test]
fn a_document_writes_the_section_last_as_a_scene_does() {
    let text = file("", r#"{"mint": "0000000000000"}, "future": 1"#);
    let (by_scene, _) = Scene::from_json(&text).unwrap().to_json_with(&snapshot()).unwrap();
    assert_eq!(state_in(&by_scene), r#"{"mint":"0000000000000"}"#);
    assert_eq!(Document::from_json(&text).unwrap().to_json().unwrap(), by_scene);
}

#[test]
fn a_document_carries_the_section_untouched() {
    let scene = scene_with(kiln(0.1));
    let (text, _) = scene.to_json_with(&snapshot()).unwrap();
    let (bytes, _) = scene.to_bytes_with(&snapshot()).unwrap();
    for document in [Document::from_json(&text).unwrap(), Document::from_bytes(&bytes).unwrap()] {
        assert_eq!(document.warnings(), []);
        assert_eq!(document.to_json().unwrap(), text);
        assert_eq!(document.to_json_with(&snapshot().strict(true)).unwrap().0, text);
        assert_eq!(Document::from_bytes(&document.to_bytes().unwrap()).unwrap(), document);
    }
    let plain = scene.to_document().unwrap();
    assert_eq!(state_in(&plain.to_json_with(&snapshot()).unwrap().0), "");
}

#[test]
fn a_subtree_has_the_state_of_its_nodes_alone() {
    let mut scene = scene_with(kiln(1.0));
    scene.set_global(kiln(2.0));
    let (inside, outside) = (scene.spawn_child(id("n"), "in").unwrap(), scene.spawn("out"));
    scene.insert(inside, kiln(3.0)).unwrap();
    scene.insert(outside, kiln(4.0)).unwrap();
    let (text, _) = scene.to_json_with(&snapshot().subtree(id("n"))).unwrap();
    assert_eq!(
        state_in(&text),
        format!(r#"{{"nodes":[{{"id":"{inside}","components":{{"kiln":{{"heat":3.0}}}}}}]}}"#)
    );
}

#[test]
fn a_duplicate_starts_without_state() {
    let mut scene = scene_with(kiln(1.0));
    let copy = scene.duplicate(id("n")).unwrap();
    assert_eq!(scene.get(copy), Some(&kiln(0.0)));
}

#[test]
fn appending_keeps_state_or_says_that_it_could_not() {
    let [first, second, _] = resumed(&scene_with(kiln(1.0)));
    let mut level = Scene::new();
    level.append(None, first).unwrap();
    assert_eq!((level.get(id("n")), level.warnings()), (Some(&kiln(1.0)), &[][..]));
    let ids = level.append(None, second).unwrap();
    assert_eq!(level.get(ids[&id("n")]), Some(&kiln(0.0)));
    assert_eq!(
        summary(level.warnings()),
        [
            "NotKept -: the appended snapshot had ids that are taken, so its nodes are copied without their state"
        ]
    );
}

#[test]
fn a_section_too_deep_to_load_is_not_written() {
    let limits = |levels| Limits::default().max_nesting(levels);
    let scene = scene_with(kiln(1.0));
    let error = scene.to_json_with(&snapshot().limits(limits(4))).unwrap_err();
    let places: Vec<_> = error.diagnostics().iter().map(|it| (it.kind(), it.node())).collect();
    assert_eq!(places, [(four_scene::DiagnosticKind::Limit, Some(id("n")))]);
    scene.to_json_with(&snapshot().limits(limits(5))).unwrap();
    resumed_with(&scene, &four_scene::LoadOptions::new().limits(limits(5)));
}

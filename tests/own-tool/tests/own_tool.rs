//! `four_scene::cli::main` with a project's types linked.

#[path = "../../../four-scene/tests/cli/support.rs"]
mod support;

use std::path::MAIN_SEPARATOR_STR;

use four_scene::Document;
use support::{Folder, Run, scene};

const BEFORE_RENAME: &str = env!("CARGO_BIN_EXE_before-rename");
const WITH_ALIASES: &str = env!("CARGO_BIN_EXE_with-aliases");
const ALIASES_DELETED: &str = env!("CARGO_BIN_EXE_aliases-deleted");
const WITH_OPTIONS: &str = env!("CARGO_BIN_EXE_with-options");

const OLD_HERO: &str = r#"{"id":"n","name":"hero","components":{
    "chest":{"items":[{"kind":"Sword","qty":2}]},"hp":7,"stamina":3}}"#;
const NEW_HERO: &str = r#"{"id":"n","name":"player","components":{
    "chest":{"items":[{"kind":"Blade","count":2}]},"health@2":{"current":7}}}"#;

impl Folder {
    fn run(&self, tool: &str, arguments: &str) -> Run {
        let mut run = Run::from(self.command_of(tool, arguments));
        run.stdout = run.stdout.replace(MAIN_SEPARATOR_STR, "/");
        run
    }
}

fn canonical(text: &str) -> String {
    Document::from_json(text).unwrap().to_json().unwrap()
}

/// On one line, and at the second release's save version.
fn stamped(nodes: &str) -> String {
    scene(nodes).replace(r#""nodes""#, r#""meta":{"save_version":2},"nodes""#)
}

fn with_components(components: &str) -> String {
    stamped(&format!(r#"{{"id":"n","components":{{{components}}}}}"#))
}

fn is_compressed(file: &[u8]) -> bool {
    file[10] != 0
}

#[test]
fn a_folder_is_upgraded_and_then_the_aliases_are_deleted() {
    let folder = Folder::with(&[("in/a.scene.json", &scene(OLD_HERO))]);
    folder.write("in/new.scene.json", stamped(NEW_HERO));
    for arguments in ["in/b.scene.bin", "in/c.scene.bin --compress"] {
        folder.run(BEFORE_RENAME, &format!("convert in/a.scene.json {arguments}")).gives(0, "", "");
    }
    assert!(folder.run(ALIASES_DELETED, "check in").stderr.ends_with("3 of 4 files failed\n"));

    folder.assert_untouched("in/a.scene.json", || {
        let due = "in/a.scene.json\nin/b.scene.bin\nin/c.scene.bin\n";
        let error = "error: 3 of 4 files need upgrading\n";
        folder.run(WITH_ALIASES, "upgrade --check in").gives(1, due, error);
    });
    let progress = "\
[1/4] in/a.scene.json: upgraded
[2/4] in/b.scene.bin: upgraded
[3/4] in/c.scene.bin: upgraded
[4/4] in/new.scene.json: up to date
";
    folder.assert_untouched("in/new.scene.json", || {
        folder.run(WITH_ALIASES, "upgrade in").gives(0, progress, "")
    });
    folder.run(WITH_ALIASES, "upgrade --check in").gives(0, "", "");

    assert_eq!(folder.run(ALIASES_DELETED, "check --strict in").code, Some(0));
    let upgraded = canonical(&stamped(NEW_HERO));
    assert_eq!(folder.text("in/a.scene.json"), upgraded);
    for (name, was_compressed) in [("in/b.scene.bin", false), ("in/c.scene.bin", true)] {
        folder.run(ALIASES_DELETED, &format!("convert {name} -")).gives(0, &upgraded, "");
        assert_eq!(is_compressed(&folder.bytes(name)), was_compressed);
    }
}

#[test]
fn one_old_name_within_a_list_makes_a_file_due() {
    let chest = |item| {
        with_components(&format!(r#""chest":{{"items":[{{"kind":"Coin","qty":1}},{item}]}}"#))
    };
    let folder = Folder::with(&[("a.json", &chest(r#"{"kind":"Sword","qty":2}"#))]);
    folder.run(BEFORE_RENAME, "convert a.json a.bin").gives(0, "", "");
    folder.write("a.json", chest(r#"{"kind":"Sword","count":2}"#).replace("qty", "count"));

    let error = "error: 2 of 2 files need upgrading\n";
    folder.run(WITH_ALIASES, "upgrade --check a.json a.bin").gives(1, "a.json\na.bin\n", error);
    assert_eq!(folder.run(WITH_ALIASES, "upgrade a.json a.bin").code, Some(0));
    let passed = "a.json: ok, 1 node\na.bin: ok, 1 node\n";
    folder.run(ALIASES_DELETED, "check --strict a.json a.bin").gives(0, passed, "");
}

#[test]
fn upgrading_keeps_what_is_unknown_and_the_line_endings() {
    let file = |count| {
        let chest = format!(r#""chest":{{"items":[{{"kind":"Coin","{count}":1,"cursed":true}}]}}"#);
        let text = with_components(&format!(r#"{chest},"mod:glow":1.50"#));
        canonical(&text.replacen('{', r#"{"$schema":"s.json","#, 1)).replace('\n', "\r\n")
    };
    let folder = Folder::with(&[("a.json", &file("qty"))]);
    let run = folder.run(WITH_ALIASES, "upgrade a.json");
    assert_eq!((run.code, run.stderr.matches("warning: ").count()), (Some(0), 2));
    assert_eq!(folder.text("a.json"), file("count"));
}

#[test]
fn a_file_that_would_lose_data_is_refused() {
    let cases = [
        (
            r#""health@2":{"current":-1}"#,
            r#"1:117: node n, component "health", field "current": expected an integer from 0 to 4294967295, found -1; a default takes its place"#,
        ),
        (
            r#""hp":"full""#,
            r#"1:100: node n, component "hp": migrating from version 1 to 2 failed: expected a number; a default takes its place"#,
        ),
        (
            r#""four:kinematic-controller@2":{"path":[]}"#,
            r#"1:95: node n, component "four:kinematic-controller": version 2 is newer than this build's 1; what fits is read, and the rest is dropped"#,
        ),
    ];
    for (component, loss) in cases {
        let folder = Folder::with(&[("a.json", &with_components(component))]);
        let errors = format!(
            "error: a.json:{loss}\n\
             error: a.json: left as it is, since upgrading would lose the data above\n"
        );
        folder.assert_untouched("a.json", || {
            folder.run(WITH_ALIASES, "upgrade a.json").gives(1, "[1/1] a.json: failed\n", &errors);
            folder.run(WITH_ALIASES, "upgrade --check a.json").gives(1, "", &errors);
        });
    }
}

#[test]
fn a_newer_component_that_is_kept_does_not_hold_a_file_back() {
    let newer = r#""chest@5":[],"health@3":{"current":1,"shield":2}"#;
    let folder = Folder::with(&[("a.json", &with_components(&format!(r#"{newer},"stamina":3"#)))]);
    assert_eq!(folder.run(WITH_ALIASES, "upgrade a.json").code, Some(0));
    assert_eq!(folder.text("a.json"), canonical(&with_components(newer)));
}

#[test]
fn comments_are_dropped_only_on_request() {
    let commented = |text| format!("// a remark\n{text}");
    let folder = Folder::with(&[("new.json", &commented(stamped(NEW_HERO)))]);
    folder.run(WITH_ALIASES, "upgrade new.json").gives(0, "[1/1] new.json: up to date\n", "");

    let upgraded = canonical(&stamped(NEW_HERO));
    // The first goes through the document's migration, and the second does not.
    for old in [scene(OLD_HERO), stamped(&OLD_HERO.replace("hero", "player"))] {
        for (flag, expected) in
            [("", commented(upgraded.clone())), ("--drop-comments", upgraded.clone())]
        {
            folder.write("a.json", commented(old.clone()));
            let run = folder.run(WITH_ALIASES, &format!("upgrade {flag} a.json"));
            run.gives(0, "[1/1] a.json: upgraded\n", "");
            assert_eq!(folder.text("a.json"), expected);
        }
    }
}

#[test]
fn check_looks_into_payloads_and_warns_of_unknown_components() {
    let folder = Folder::with(&[
        ("a.json", &with_components(r#""hp":true"#)),
        ("b.json", &with_components(r#""chets":{}"#)),
    ]);
    let problems = r#"error: a.json:1:100: node n, component "hp": expected an integer from 0 to 4294967295, found true
warning: b.json:1:95: node n, component "chets": no registered type has this name (did you mean "chest"?); it is kept as it is
error: 1 of 2 files failed
"#;
    let run = folder.run(BEFORE_RENAME, "check a.json b.json");
    run.gives(1, "b.json: ok, 1 node, 1 warning\n", problems);
}

#[test]
fn convert_packs_what_the_types_reproduce_and_changes_nothing_else() {
    let items = [r#"{"kind":"Coin","count":1}"#; 100].join(",");
    let exact = with_components(&format!(r#""chest":{{"items":[{items}]}}"#));
    let cases = [
        (exact.clone(), true),
        (exact.replacen("count", "qty", 1), false),
        (exact.replacen(r#""count":1"#, r#""count":1.0"#, 1), false),
        (exact.replacen("Coin", "Nonsense", 1), false),
        (exact.replace(r#""save_version":2"#, ""), false),
    ];
    for (text, is_packed) in cases {
        let text = canonical(&text);
        let folder = Folder::with(&[("a.json", &text)]);
        folder.run(WITH_ALIASES, "convert a.json a.bin").gives(0, "", "");
        assert_eq!(folder.bytes("a.bin").len() < 500, is_packed);
        folder.run(BEFORE_RENAME, "convert a.bin -").gives(0, &text, "");
    }
}

#[test]
fn the_schema_has_the_projects_types() {
    let run = Folder::with(&[]).run(ALIASES_DELETED, "schema");
    assert_eq!((run.code, &*run.stderr), (Some(0), ""));
    assert!(run.stdout.contains(r#""health@2""#));
}

#[test]
fn every_command_takes_the_tools_registry_and_context() {
    let folder = Folder::with(&[("a.json", &with_components(r#""colour":"green""#))]);
    folder.run(WITH_OPTIONS, "convert a.json a.bin").gives(0, "", "");
    let progress = "[1/2] a.json: upgraded\n[2/2] a.bin: upgraded\n";
    folder.run(WITH_OPTIONS, "upgrade a.json a.bin").gives(0, progress, "");
    assert_eq!(folder.text("a.json"), canonical(&with_components(r#""paint":"green""#)));
    folder.run(WITH_OPTIONS, "check --strict a.bin").gives(0, "a.bin: ok, 1 node\n", "");
    folder.run(WITH_OPTIONS, "convert a.json packed.bin").gives(0, "", "");
    assert_eq!(folder.bytes("packed.bin"), folder.bytes("a.bin"));
    let schema = folder.run(WITH_OPTIONS, "schema").stdout;
    assert!(schema.contains(r#""paint""#) && !schema.contains("four:motion"));
}

#[test]
fn a_flag_overrides_the_tools_limit() {
    let folder = Folder::with(&[("a.json", &scene("{},{}"))]);
    for command in ["check a.json", "tree a.json", "convert a.json -", "upgrade a.json"] {
        assert_eq!(folder.run(WITH_OPTIONS, command).code, Some(1));
        assert_eq!(folder.run(WITH_OPTIONS, &format!("{command} --max-nodes 2")).code, Some(0));
    }
}

#[test]
fn the_tools_policy_is_for_check_and_drops_nothing_from_a_file() {
    let file = |name| with_components(&format!(r#""{name}":"red","glow":1"#));
    let folder = Folder::with(&[("a.json", &file("colour"))]);
    assert!(folder.run(WITH_OPTIONS, "check a.json").stderr.contains("it is dropped"));
    assert_eq!(folder.run(WITH_OPTIONS, "upgrade a.json").code, Some(0));
    assert_eq!(folder.text("a.json"), canonical(&file("paint")));
}

#[test]
fn a_file_is_refused_if_an_unknown_field_cannot_be_written_back() {
    let tally =
        with_components(r#""tally":{"main":{"count":1},"spare":{"count":2,"cursed":true}}"#);
    let folder = Folder::with(&[("a.json", &tally)]);
    folder.assert_untouched("a.json", || {
        let run = folder.run(WITH_OPTIONS, "upgrade a.json");
        assert_eq!(run.code, Some(1));
        let errors: Vec<_> = run.stderr.lines().filter(|line| line.starts_with("error")).collect();
        assert!(errors[0].contains("spare.cursed"), "{errors:?}");
        assert!(errors[1].ends_with("upgrading would lose the data above"));
    });
}

/// An instance whose member `n` has these overrides of components.
fn overriding(id: &str, source: &str, is_lazy: bool, changes: &str) -> String {
    let overrides = format!(r#""overrides":{{"n":{{"components":{{{changes}}}}}}}"#);
    format!(r#"{{"id":"{id}","instance":{{"source":"{source}","lazy":{is_lazy},{overrides}}}}}"#)
}

const OLD_CHANGES: &str =
    r#""chest":{"set":{"items":[{"kind":"Sword","qty":5}]}},"hp":{"value":9}"#;

#[test]
fn overrides_are_upgraded_and_then_the_aliases_are_deleted() {
    let instances = [("eager", false), ("lazy", true)]
        .map(|(id, is_lazy)| overriding(id, "./hero.scene.json", is_lazy, OLD_CHANGES));
    let back = r#"{"id":"back","instance":{"source":"a.scene.json","lazy":true}}"#;
    let level = scene(&instances.join(","));
    let folder = Folder::with(&[("in/a.scene.json", &level), ("in/z.scene.json", &level)]);
    folder.write("in/hero.scene.json", scene(&format!("{OLD_HERO},{back}")));

    let run = folder.run(WITH_ALIASES, "upgrade in");
    assert_eq!((run.code, &*run.stderr), (Some(0), ""));
    folder.run(WITH_ALIASES, "upgrade --check in").gives(0, "", "");
    let run = folder.run(ALIASES_DELETED, "check --strict in");
    assert_eq!((run.code, &*run.stderr), (Some(0), ""));
    let text = folder.text("in/a.scene.json");
    for kept in [r#""./hero.scene.json""#, r#""count": 5"#, r#""current": 9"#] {
        assert_eq!(text.matches(kept).count(), 2, "{text}");
    }
    assert_eq!(folder.text("in/z.scene.json"), text);
}

#[test]
fn a_file_is_upgraded_before_its_prefabs() {
    let level = scene(&overriding("a", "hero.scene.json", true, OLD_CHANGES));
    let hero = scene(OLD_HERO);
    let folder = Folder::with(&[("in/hero.scene.json", &hero), ("in/z.scene.json", &level)]);
    let progress = "[1/2] in/z.scene.json: upgraded\n[2/2] in/hero.scene.json: upgraded\n";
    folder.run(WITH_ALIASES, "upgrade in").gives(0, progress, "");
}

#[test]
fn an_override_stops_an_upgrade_only_if_it_would_be_lost() {
    let folder = Folder::with(&[("hero.json", &stamped(NEW_HERO))]);
    folder.write("a.json", scene(&overriding("a", "hero.json", true, r#""hp":{"set":{"old":1}}"#)));
    let run = folder.run(WITH_ALIASES, "upgrade a.json");
    assert!(run.code == Some(0) && run.stderr.contains("kept but not applied"), "{}", run.stderr);
    assert!(folder.text("a.json").contains(r#""old": 1"#));

    folder.write("a.json", scene(&overriding("a", "hero.json", true, r#""hp":{"value":"full"}"#)));
    folder.assert_untouched("a.json", || {
        let run = folder.run(WITH_ALIASES, "upgrade a.json");
        assert!(run.code == Some(1) && run.stderr.contains("would lose"), "{}", run.stderr);
    });
}

#[test]
fn a_file_does_not_take_over_the_overrides_of_a_prefab_that_is_upgraded_later() {
    let inner = r#"{"source":"hero.json","lazy":true,"overrides":{"n":{"components":{
        "chest":{"set":{"items":[{"kind":"Sword","qty":5}]}}}}}}"#;
    let outer = format!(
        r#"{{"id":"c","instance":{{"source":"camp.json","overrides":{{"h":{{"instance":{inner}}}}}}}}}"#
    );
    let camp = scene(&overriding("h", "hero.json", true, r#""hp":{"value":9}"#));
    let folder = Folder::with(&[
        ("a.json", &scene(&outer)),
        ("camp.json", &camp),
        ("hero.json", &scene(OLD_HERO)),
    ]);
    assert_eq!(folder.run(WITH_ALIASES, "upgrade a.json camp.json hero.json").code, Some(0));
    let text = folder.text("a.json");
    assert!(text.contains(r#""count": 5"#) && !text.contains("health"), "{text}");
    folder.run(ALIASES_DELETED, "check --strict a.json").gives(0, "a.json: ok, 2 nodes\n", "");
}

#[test]
fn upgrading_keeps_a_positions_digits() {
    let far = |hero: &str| hero.replacen('{', r#"{"position":[6378137.123,0,0],"#, 1);
    let folder = Folder::with(&[("a.json", &scene(&far(OLD_HERO)))]);
    assert_eq!(folder.run(WITH_ALIASES, "upgrade a.json").code, Some(0));
    assert_eq!(folder.text("a.json"), canonical(&stamped(&far(NEW_HERO))));
    assert!(folder.text("a.json").contains("6378137.123"));
}

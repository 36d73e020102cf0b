use crate::Folder;
use crate::support::scene;

const LAMP: &str = r#"{"id":"bulb","components":{"light":{"mesh":{"$asset":"bulb"},"watts":40}}}"#;
const EAGER: &str = "";
const LAZY: &str = r#","lazy":true"#;
const GONE: &str = r#","overrides":{"gone":{"name":"x"}}"#;

fn instance(id: &str, source: &str, more: &str) -> String {
    format!(r#"{{"id":"{id}","instance":{{"source":"{source}"{more}}}}}"#)
}

fn file(instances: &[(&str, &str, &str)]) -> String {
    let nodes = instances.iter().map(|(id, source, more)| instance(id, source, more));
    scene(&nodes.collect::<Vec<_>>().join(","))
}

/// A street that holds a post with a lamp, and a district that holds the street again.
fn town() -> Folder {
    let bright = r#","overrides":{"l/bulb":{"components":{"light":{"set":{"watts":60}}}}}"#;
    Folder::with(&[
        ("in/street.json", &file(&[("p", "props/post.json", bright), ("s", "south.json", LAZY)])),
        ("in/props/post.json", &file(&[("l", "lamp.json", EAGER)])),
        ("in/props/lamp.json", &scene(LAMP)),
        ("in/south.json", &file(&[("n", "street.json", LAZY), ("l", "props/lamp.json", EAGER)])),
        ("out/.keep", ""),
    ])
}

#[test]
fn tree_marks_instances_and_shows_their_members() {
    let tree = "\
(p) [instance of props/post.json]
└─ (p/l) [instance of props/lamp.json]
   └─ (p/l/bulb): light
(s) [lazy instance of south.json]
";
    town().run("tree in/street.json").gives(0, tree, "");
}

#[test]
fn tree_shows_the_rest_around_what_does_not_load() {
    let folder = town();
    let post = [("b", "bad.json", EAGER), ("c", "post.json", EAGER), ("l", "lamp.json", EAGER)];
    folder.write("in/props/post.json", file(&post));
    folder.write("in/props/bad.json", "{");
    folder.write("a.json", file(&[("m", "none.json", EAGER), ("p", "in/props/post.json", EAGER)]));
    let run = folder.run("tree a.json");
    assert_eq!((run.code, run.stderr.lines().count()), (Some(1), 3), "{}", run.stderr);
    assert!(["bad.json", "cycle", "none.json"].iter().all(|said| run.stderr.contains(said)));
    assert!(run.stdout.contains("(p/l/bulb): light"), "{}", run.stdout);
}

#[test]
fn deps_lists_each_prefab_and_asset_once() {
    let run = town().run("deps in/street.json");
    let listed =
        "prefab in/props/post.json\nprefab in/south.json\nprefab in/props/lamp.json\nasset bulb\n";
    let note =
        "note: these hold each other lazily: in/street.json -> in/south.json -> in/street.json\n";
    let output = [run.stdout, run.stderr].map(|text| text.replace('\\', "/"));
    assert_eq!((run.code, output), (Some(0), [listed, note].map(String::from)));
}

#[test]
fn deps_marks_what_is_embedded_or_missing_and_names_a_cycle() {
    let lamp = scene(LAMP).replace(r#""nodes""#, r#""assets":{"bulb":{"value":1}},"nodes""#);
    let a = file(&[("l", "lamp.json", EAGER), ("m", "none.json", LAZY), ("b", "b.json", EAGER)]);
    let b = file(&[("a", "a.json", EAGER)]);
    let run =
        Folder::with(&[("a.json", &a), ("b.json", &b), ("lamp.json", &lamp)]).run("deps a.json");
    let listed = "prefab lamp.json\nmissing none.json\nprefab b.json\nembedded bulb\n";
    assert_eq!((run.code, &*run.stdout), (Some(1), listed));
    assert!(run.stderr.ends_with("error: the prefabs form a cycle: a.json -> b.json -> a.json\n"));
}

#[test]
fn check_follows_lazy_instances_without_looping() {
    let folder = town();
    assert_eq!(folder.run("check in/street.json").stdout, "in/street.json: ok, 4 nodes\n");

    folder.write("in/south.json", file(&[("n", "street.json", &format!("{LAZY}{GONE}"))]));
    let run = folder.run("check in/street.json");
    assert_eq!(run.stdout, "in/street.json: ok, 4 nodes, 1 warning\n", "{}", run.stderr);
    assert!(run.stderr.contains("the prefab has no such member"));

    folder.write("in/south.json", file(&[("n", "none.json", LAZY)]));
    let run = folder.run("check in/street.json");
    assert!(run.code == Some(1) && run.stderr.contains("none.json"), "{}", run.stderr);
}

#[test]
fn flags_set_the_asset_root_and_the_depth() {
    let folder = town();
    folder.write("a.json", file(&[("p", "/props/post.json", EAGER)]));
    for command in ["check a.json", "tree a.json", "deps a.json", "convert --expand a.json -"] {
        assert!(folder.run(command).stderr.contains("needs --asset-root"), "{command}");
        assert_eq!(folder.run(&format!("{command} --asset-root in")).code, Some(0), "{command}");
    }
    let run = folder.run("check --max-prefab-depth 1 in/street.json");
    assert!(run.code == Some(1) && run.stderr.contains("--max-prefab-depth"), "{}", run.stderr);
}

#[test]
fn converting_keeps_links_working_and_needs_no_prefabs() {
    let folder = town();
    for name in ["out/street.json", "out/street.bin"] {
        folder.run(&format!("convert in/street.json {name}")).gives(0, "", "");
        assert_eq!(folder.run(&format!("check {name}")).stdout, format!("{name}: ok, 4 nodes\n"));
    }
    let (text, with_prefabs) =
        (folder.run("convert in/street.json -").stdout, folder.bytes("out/street.bin"));
    assert!(text.contains(r#""props/post.json""#));
    std::fs::remove_dir_all(folder.path("in/props")).unwrap();
    folder.run("convert in/street.json out/street.bin").gives(0, "", "");
    assert_eq!(folder.bytes("out/street.bin"), with_prefabs);
    folder.run("convert out/street.bin in/back.json").gives(0, "", "");
    assert_eq!(folder.text("in/back.json"), text);
}

#[test]
fn expanding_flattens_all_but_lazy_instances() {
    let folder = town();
    folder.run("convert --expand in/street.json out/flat.json").gives(0, "", "");
    let tree = "(p)\n└─ (p/l)\n   └─ (p/l/bulb): light\n(s) [lazy instance of ../in/south.json]\n";
    folder.run("tree out/flat.json").gives(0, tree, "");
    assert!(folder.text("out/flat.json").contains(r#""watts": 60"#));

    let linked = r#","overrides":{"bulb":{"instance":{"source":"lamp.json"}}}"#;
    folder.write("in/props/a.json", file(&[("a", "lamp.json", linked)]));
    folder.run("convert --expand in/props/a.json flat.bin").gives(0, "", "");
    folder.run("tree flat.bin").gives(
        0,
        "(a)\n└─ (a/bulb): light\n   └─ (a/bulb/bulb): light\n",
        "",
    );
}

#[test]
fn expanding_never_drops_an_override() {
    let folder = town();
    folder.write("a.json", file(&[("a", "in/props/lamp.json", GONE)]));
    let run = folder.run("convert --expand a.json flat.json");
    assert!(run.code == Some(1) && run.stderr.contains("overrides.gone"), "{}", run.stderr);
    assert!(!folder.path("flat.json").exists());
}

#[test]
fn a_mistyped_key_in_an_override_is_reported() {
    let link = r#"{"source":"lamp","overrides":{"bulb":{"name":"b","postion":[1,2,3]}}}"#;
    let folder = Folder::with(&[
        ("lamp", &scene(r#"{"id":"bulb"}"#)),
        ("street", &scene(&format!(r#"{{"id":"left","instance":{link}}}"#))),
    ]);
    folder.run("check street").gives(
        0,
        "street: ok, 2 nodes, 1 warning\n",
        "warning: street:1:118: node left, field \"instance.overrides.bulb.postion\": unknown field (did you mean \"position\"?); it is kept as it is\n",
    );
}

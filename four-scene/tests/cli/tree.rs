use crate::support::scene;
use crate::{Folder, LEVEL};

const FAMILY: &str = r#"{"id":"a"},{"id":"b","parent":"a"},{"id":"c","parent":"b"},
    {"id":"d","parent":"a","visible":false},{"id":"e","parent":"d"},{"id":"f"}"#;

#[test]
fn each_node_has_its_name_id_and_components() {
    let tree = "\
(globals): weather
player (7ZK2M9XQ4T1BC): health
└─ camera (camera): follow-camera@2
";
    Folder::with(&[("a.json", LEVEL)]).run("tree a.json").gives(0, tree, "");
}

#[test]
fn branches_show_who_has_more_siblings() {
    let tree = "\
(a)
├─ (b)
│  └─ (c)
└─ (d, hidden)
   └─ (e)
(f)
";
    Folder::with(&[("a.json", &scene(FAMILY))]).run("tree a.json").gives(0, tree, "");
}

#[test]
fn depth_counts_what_it_leaves_out() {
    let folder = Folder::with(&[("a.json", &scene(FAMILY))]);
    folder.run("tree --depth 0 a.json").gives(0, "(a) … 4 below\n(f)\n", "");
    let tree = "(a)\n├─ (b) … 1 below\n└─ (d, hidden) … 1 below\n(f)\n";
    folder.run("tree --depth 1 a.json").gives(0, tree, "");
}

#[test]
fn a_deep_chain_takes_a_bounded_line_for_each_node() {
    let links = (1..100_000).map(|n| format!(r#",{{"id":"n{n}","parent":"n{}"}}"#, n - 1));
    let chain = scene(&format!(r#"{{"id":"n0"}}{}"#, String::from_iter(links)));
    let run = Folder::with(&[("a.json", &chain)]).run("tree a.json");
    let lines: Vec<_> = run.stdout.lines().collect();
    assert_eq!((run.code, lines.len()), (Some(0), 100_000));
    assert_eq!(lines[32], format!("{}└─ (n32)", "   ".repeat(31)));
    assert_eq!(lines[99_999], format!("{}[depth 99999] (n99999)", "   ".repeat(32)));
}

#[test]
fn names_cannot_steer_the_terminal() {
    let node = r#"{"id":"\u009b1m","name":"a\u001b[2J\nb\u202e","components":{"\u0007":1}}"#;
    let run = Folder::with(&[("a.json", &scene(node))]).run("tree a.json");
    run.gives(0, "a\\u{1b}[2J\\nb\\u{202e} (\\u{9b}1m): \\u{7}\n", "");
}

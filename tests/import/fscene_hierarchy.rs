//! `.fscene` graphs that are not trees.

use four_scene::Scene;
use four_scene::serde_json::json;

use crate::support::{component, fscene, import, outline, with_ids};

/// Nodes are named by letters, and each comes with those of its children.
fn graph(roots: &str, nodes: &[(char, &str)]) -> Scene {
    let links = |letters: &str| json!(Vec::from_iter(letters.chars().map(|it| format!("#{it}"))));
    let node = |&(name, children): &(char, &str)| {
        format!(r##""#{name}": {}"##, json!({"name": name, "children": links(children)}))
    };
    let nodes = nodes.iter().map(node).collect::<Vec<_>>().join(",");
    import(&fscene(&format!(r#""roots": {}, "nodes": {{{nodes}}}"#, links(roots))))
}

/// What the import says about links, each after the name of the node concerned.
#[track_caller]
fn assert_reported(scene: &Scene, expected: &[&str]) {
    let about_links = scene.warnings().iter().filter(|warning| warning.component().is_none());
    let lines = about_links.map(|warning| {
        let holder = warning.node().map_or("document", |node| scene.name(node).unwrap());
        format!("{holder}: {}", warning.message().trim_end_matches("; it is kept among the extras"))
    });
    assert_eq!(Vec::from_iter(lines), Vec::from_iter(expected.iter().map(|it| with_ids(it))));
}

#[test]
fn the_lists_give_the_order_and_the_pool_does_not() {
    let scene = graph("DB", &[('A', ""), ('B', "CA"), ('C', ""), ('D', "")]);
    assert_eq!(outline(&scene), "D B(C A)");
    assert_reported(&scene, &[]);
}

#[test]
fn a_shared_child_stays_with_its_first_parent() {
    let scene = graph("ABC", &[('A', "C"), ('B', "C"), ('C', "")]);
    assert_eq!(outline(&scene), "A(C) B");
    assert_reported(
        &scene,
        &[
            "document: the link to \"#C\" would give that node a second place",
            "B: the link to \"#C\" would give that node a second place",
        ],
    );
    let extras = component(&scene, scene.find("B"), "fscene:node");
    assert_eq!(extras, json!({"/children/0": with_ids("#C")}));
}

#[test]
fn a_cycle_is_cut_where_it_closes() {
    let scene = graph("A", &[('A', "B"), ('B', "BA")]);
    assert_eq!(outline(&scene), "A(B)");
    assert_reported(
        &scene,
        &["B: the link to \"#B\" would close a cycle", "B: the link to \"#A\" would close a cycle"],
    );
}

#[test]
fn a_link_to_nothing_is_set_aside() {
    let scene = graph("HA", &[('A', "G")]);
    assert_eq!(outline(&scene), "A");
    assert_reported(
        &scene,
        &["document: the link to \"#H\" names no node", "A: the link to \"#G\" names no node"],
    );
    assert_eq!(component(&scene, None, "fscene:document")["/roots/0"], with_ids("#H"));
}

#[test]
fn orphans_become_roots_and_keep_their_descendants() {
    let nodes = [('A', ""), ('B', "A"), ('C', ""), ('D', "EC"), ('E', "D"), ('F', "")];
    let scene = graph("F", &nodes);
    assert_eq!(outline(&scene), "F B(A) D(E C)");
    assert_reported(
        &scene,
        &[
            "B: no root leads to this node; it becomes a root",
            "D: no root leads to this node; it becomes a root",
            "E: the link to \"#D\" would close a cycle",
        ],
    );
    assert_eq!(
        component(&scene, None, "fscene:document")["orphans"],
        json!([{"$node": with_ids("#B")}, {"$node": with_ids("#D")}])
    );
}

//! Finding the prefabs of `.fscene` documents: their places, cycles, limits and handedness.

use four_scene::{DiagnosticKind, Document, Limits, LoadOptions, Scene};

use crate::common::nodes;
use crate::support::{files, fscene, import_with, messages, outline};

const LEAF: &str = r##""roots": ["#A"], "nodes": {"#A": {"name": "leaf",
    "transform": {"trs": {"t": [0, 0, 2], "r": [0, 0, 0, 1], "s": [1, 1, 1]}}}}"##;

/// A root for each source, which is also its name.
fn instances(sources: &[&str]) -> String {
    let ids: Vec<_> = (0..sources.len()).map(|index| format!("\"{index:012}0\"")).collect();
    let node = |(id, source)| {
        format!(r#"{id}: {{"name": "{source}", "instance": {{"source": "{source}"}}}}"#)
    };
    let nodes: Vec<_> = ids.iter().zip(sources).map(node).collect();
    fscene(&format!(r#""roots": [{}], "nodes": {{{}}}"#, ids.join(","), nodes.join(",")))
}

#[test]
fn a_source_is_looked_for_beside_its_document_and_then_at_the_asset_root() {
    let (leaf, branch) = (fscene(LEAF), instances(&["near", "far"]));
    let options = files(&[("sub/branch", &branch), ("sub/near", &leaf), ("/far", &leaf)]);
    let scene = import_with(instances(&["sub/branch"]), &options.strict(true));
    assert_eq!(outline(&scene), "sub/branch(near(leaf) far(leaf))");
}

#[test]
fn a_file_that_names_itself_is_taken_in_once() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("me"), instances(&["me"])).unwrap();
    let scene = Scene::load(folder.path().join("me")).unwrap();
    assert_eq!(outline(&scene), "me(me)");
    assert_eq!(messages(&scene), ["the prefabs form a cycle: me -> me; the instance is made lazy"]);
    assert_eq!(scene.prefab_source(scene.find("me/me").unwrap()), Some("me"));
}

#[test]
fn the_limits_apply_before_anything_is_expanded() {
    let names: Vec<_> = (0..12).map(|level| level.to_string()).collect();
    let levels = |width: usize| {
        let file = |level: usize| match names.get(level + 1) {
            Some(next) => instances(&vec![next.as_str(); width]),
            None => fscene(LEAF),
        };
        files(&Vec::from_iter((0..12).map(|level| (names[level].as_str(), file(level)))))
    };
    let refusal = |top: &[&str], options: LoadOptions| {
        Document::from_json_with(&instances(top), &options).err().map(|error| error.kind())
    };
    assert_eq!(refusal(&["0"], levels(10)), Some(DiagnosticKind::Limit));
    let depth = |levels| Limits::new().max_prefab_depth(levels);
    assert_eq!(refusal(&["0"], levels(1).limits(depth(12))), None);
    // In the second, the inner half has been read by the time that the outer half needs it.
    for top in [&["0"][..], &["6", "0"]] {
        assert_eq!(refusal(top, levels(1).limits(depth(11))), Some(DiagnosticKind::Limit));
    }
}

#[test]
fn a_prefab_of_the_other_hand_is_reported_and_not_mirrored() {
    let options = files(&[
        ("left", fscene(LEAF)),
        ("right", nodes(r#"{"name": "leaf", "position": [0, 0, 2]}"#)),
        ("converted", Document::from_json(&fscene(LEAF)).unwrap().to_json().unwrap()),
    ]);
    let link = |source| nodes(&format!(r#"{{"instance": {{"source": "{source}"}}}}"#));
    let cases = [
        (link("left"), "\"left\" is left-handed and this scene is right"),
        (link("converted"), "\"converted\" is left-handed and this scene is right"),
        (instances(&["right", "right"]), "\"right\" is right-handed and this scene is left"),
    ];
    for (text, clash) in cases {
        let scene = import_with(text, &options);
        let advice = "to turn it round, scale the instance by -1 along z";
        let message =
            format!("the prefab {clash}-handed, so it shows as its mirror image; {advice}");
        assert_eq!(messages(&scene), [message]);
        assert_eq!(scene.world_matrix(scene.nodes().last().unwrap()).unwrap()[14], 2.0);
    }
    let mirrored = nodes(r#"{"scale": [1, 1, -1], "instance": {"source": "left"}}"#);
    for text in [mirrored, instances(&["left", "converted"]), link("right")] {
        assert_eq!(messages(&import_with(text, &options)), [""; 0]);
    }
}

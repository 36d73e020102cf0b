//! Short ways to write a scene, and to say what a merge must come to.

use four_scene::{Document, Merge};

/// `sections` is empty, or members that each end in a comma. Single quotes stand for double ones.
pub fn file(sections: &str, nodes: &str) -> Document {
    let text = format!("{{'format': 'four-scene', 'version': 1, {sections} 'nodes': [{nodes}]}}");
    Document::from_json(&text.replace('\'', "\"")).unwrap()
}

pub fn nodes(nodes: &str) -> Document {
    file("", nodes)
}

/// One node, `n`, with these components.
pub fn components(components: &str) -> Document {
    nodes(&format!("{{'id': 'n', 'components': {{{components}}}}}"))
}

/// Nodes with only ids: `a b<a c<a` is the root `a` with the children `b` and `c`.
pub fn tree(outline: &str) -> Document {
    let node = |word: &str| match word.split_once('<') {
        Some((id, parent)) => format!("{{'id': '{id}', 'parent': '{parent}'}}"),
        None => format!("{{'id': '{word}'}}"),
    };
    nodes(&outline.split_whitespace().map(node).collect::<Vec<_>>().join(","))
}

#[track_caller]
pub fn assert_same(actual: &Document, expected: &Document) {
    let [actual_text, expected_text] = [actual, expected].map(|file| file.to_json().unwrap());
    assert!(actual_text == expected_text, "got {actual_text}\nexpected {expected_text}");
    assert_eq!(actual, expected);
}

pub fn conflicts(merge: &Merge) -> Vec<String> {
    merge.conflicts().iter().map(|conflict| conflict.to_string().replace('"', "'")).collect()
}

/// Holds whichever side is ours.
#[track_caller]
pub fn assert_clean([base, one, another]: [Document; 3], expected: Document) {
    for (ours, theirs) in [(&one, &another), (&another, &one)] {
        let merge = Document::merge(&base, ours, theirs).unwrap();
        assert_eq!(merge.to_json().unwrap(), expected.to_json().unwrap());
        assert_same(&merge.into_document().unwrap(), &expected);
    }
}

/// `settled` is what preferring ours gives, and what preferring theirs does.
#[track_caller]
pub fn assert_conflicts(
    [base, ours, theirs]: [Document; 3],
    said: &[&str],
    settled: [Document; 2],
) {
    let merge = Document::merge(&base, &ours, &theirs).unwrap();
    assert_eq!(conflicts(&merge), said);
    assert_eq!(merge.clone().into_document().unwrap_err().diagnostics(), merge.conflicts());
    assert_same(&merge.clone().prefer_ours(), &settled[0]);
    assert_same(&merge.prefer_theirs(), &settled[1]);
    let mirrored = Document::merge(&base, &theirs, &ours).unwrap();
    assert_eq!(mirrored.conflicts().len(), said.len());
    assert_same(&mirrored.prefer_theirs(), &settled[0]);
}

/// As [`assert_conflicts`], where the conflict is all that the sides differ in.
#[track_caller]
pub fn assert_only_conflict(versions: [Document; 3], said: &str) {
    let settled = [versions[1].clone(), versions[2].clone()];
    assert_conflicts(versions, &[said], settled);
}

/// Marked text with one side of each block kept: ours where `is_ours` says so.
pub fn pick(marked: &str, mut is_ours: impl FnMut() -> bool) -> String {
    let (mut picked, mut keeps) = (String::new(), true);
    for line in marked.lines() {
        match line {
            "<<<<<<< ours" => keeps = is_ours(),
            "=======" => keeps = !keeps,
            ">>>>>>> theirs" => keeps = true,
            _ if keeps => picked.extend([line, "\n"]),
            _ => {}
        }
    }
    picked
}

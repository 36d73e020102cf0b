//! Where the conflict markers go.

use four_scene::Document;

use crate::support::{components, pick, tree};

/// From the line before the first block to the line after the last.
#[track_caller]
fn assert_marked([base, ours, theirs]: [Document; 3], expected: &str) {
    let marked = Document::merge(&base, &ours, &theirs).unwrap().to_json().unwrap();
    let lines: Vec<_> = marked.lines().map(|line| line.trim().replace('"', "'")).collect();
    let first = lines.iter().position(|line| line == "<<<<<<< ours").unwrap();
    let last = lines.iter().rposition(|line| line == ">>>>>>> theirs").unwrap();
    assert_eq!(lines[first - 1..=last + 1].join(" | "), expected);
}

#[test]
fn only_the_value_at_stake_is_marked() {
    assert_marked(
        ["1, 'z': 1", "2, 'z': 1", "3, 'z': 9"]
            .map(|rest| components(&format!("'c': {{'x': 0, 'y': {rest}}}"))),
        "'x': 0, | <<<<<<< ours | 'y': 2, | ======= | 'y': 3, | >>>>>>> theirs | 'z': 9",
    );
}

#[test]
fn of_a_long_list_only_the_lines_that_differ_are() {
    let tiles = |middle: u8| {
        let rows = [0, middle, 0].map(|first| format!("{first}{}", ", 0".repeat(15)));
        components(&format!("'map': [{}]", rows.join(",")))
    };
    let marked = Document::merge(&tiles(0), &tiles(1), &tiles(2)).unwrap().to_json().unwrap();
    let block = marked
        .lines()
        .skip_while(|line| !line.starts_with('<'))
        .take_while(|line| !line.starts_with('>'));
    assert_eq!(block.count(), 4);
}

#[test]
fn a_node_that_was_moved_two_ways_has_only_its_parent_marked() {
    assert_marked(
        ["a b n child<n", "a n<a child<n b", "a b n<b child<n"].map(tree),
        "'id': 'n', | <<<<<<< ours | 'parent': 'a' | ======= | 'parent': 'b' | >>>>>>> theirs | },",
    );
}

#[test]
fn a_deleted_node_is_marked_whole() {
    assert_marked(
        ["a n z", "a z", "a n x<n z"].map(tree),
        "}, | <<<<<<< ours | ======= | { | 'id': 'n' | }, | { | 'id': 'x', | 'parent': 'n' | }, | >>>>>>> theirs | {",
    );
}

#[test]
fn every_choice_among_the_blocks_is_strict_json() {
    let versions =
        ["'a': 1, 'b': 1, 'c': 1, 'd': 1", "'a': 2, 'b': 1, 'c': 1", "'b': 1, 'c': 1, 'd': 2"];
    let [base, ours, theirs] = versions.map(|fields| components(&format!("'c': {{{fields}}}")));
    let marked = Document::merge(&base, &ours, &theirs).unwrap().to_json().unwrap();
    let keys = |mut choices: &[bool]| {
        let text = pick(&marked, || *choices.split_off_first().unwrap());
        let json: four_scene::serde_json::Value = text.parse().unwrap();
        json["nodes"][0]["components"]["c"].as_object().unwrap().keys().cloned().collect::<String>()
    };
    let choices = [[true, true], [true, false], [false, true], [false, false]];
    assert_eq!(choices.map(|choice| keys(&choice)), ["abc", "abcd", "bc", "bcd"]);
}

#[test]
fn loading_a_marked_file_says_that_it_is_one() {
    let [base, ours, theirs] = ["'c': 1", "'c': 2", "'c': 3"].map(components);
    let marked = Document::merge(&base, &ours, &theirs).unwrap().to_json().unwrap();
    assert!(Document::from_json(&marked).unwrap_err().to_string().contains("conflict"));
}

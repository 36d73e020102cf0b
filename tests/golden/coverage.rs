//! The golden files use all that the format pages list, and the pages list all that the code knows.

use std::collections::{BTreeMap, BTreeSet};

use four_scene::Registry;
use four_scene::serde_json::{self, Value};

use crate::by_the_page::Uses;
use crate::{path, without_comments};

const TEXT_PAGE: &str = include_str!("../../docs/text-format.md");
const BINARY_PAGE: &str = include_str!("../../docs/binary-format.md");

/// Stands for every key that a page does not list.
const ANY_OTHER: &str = "any other";

/// Each kind of object as the text page calls it, and the path to it. `*` is any item or member.
const OBJECTS: [(&str, &str); 10] = [
    ("The top level", ""),
    ("Nodes", "nodes.*"),
    ("A link", "nodes.*.instance"),
    ("An override", "nodes.*.instance.overrides.*"),
    ("A change", "nodes.*.instance.overrides.*.components.*"),
    ("An asset", "assets.*"),
    ("A skin", "skins.*"),
    ("A clip", "animations.*"),
    ("A channel", "animations.*.channels.*"),
    (STATE, "state"),
];

/// The one object whose unknown keys are not kept.
const STATE: &str = "The `state` section";

/// The words in backticks in each column called `column`. A row is filed under its cell in the
/// column "In", or else under the heading above its table.
fn listed(page: &'static str, column: &str) -> BTreeMap<&'static str, BTreeSet<&'static str>> {
    let (mut listed, mut subject, mut header) = (BTreeMap::<_, BTreeSet<_>>::new(), "", Vec::new());
    for line in page.lines().filter(|line| !line.starts_with("|---")) {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        if !line.starts_with('|') {
            header.clear();
            subject = line.strip_prefix("## ").or(line.strip_prefix("### ")).unwrap_or(subject);
        } else if header.is_empty() {
            header = cells;
        } else if let Some(index) = header.iter().position(|&name| name == column) {
            if header[1] == "In" && !cells[1].is_empty() {
                subject = cells[1];
            }
            listed.entry(subject).or_default().extend(cells[index].split('`').skip(1).step_by(2));
        }
    }
    listed
}

fn files(ending: &str) -> Vec<Vec<u8>> {
    let paths = std::fs::read_dir(path("")).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.to_string_lossy().ends_with(ending));
    paths.map(|path| std::fs::read(path).unwrap()).collect()
}

/// What the files of each format say.
fn contents() -> [(&'static str, Vec<Value>); 2] {
    [".scene.json", ".scene.bin"].map(|ending| {
        let is_compressed = |file: &Vec<u8>| file.starts_with(b"\x89SCENE\r\n\x01\0\x01");
        let files = files(ending).into_iter().filter(|file| !is_compressed(file));
        let texts = files.map(|file| without_comments(&file));
        // That number is too large for serde_json.
        (ending, texts.map(|text| text.replace("1e999", "0").parse().unwrap()).collect())
    })
}

fn children(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().collect(),
        Value::Object(members) => members.values().collect(),
        _ => Vec::new(),
    }
}

fn keys(value: &Value) -> impl Iterator<Item = &str> {
    value.as_object().into_iter().flat_map(|members| members.keys().map(String::as_str))
}

fn keys_at<'v>(files: &'v [Value], path: &str) -> BTreeSet<&'v str> {
    let mut values = Vec::from_iter(files);
    for step in path.split_terminator('.') {
        let next =
            |value: &'v Value| if step == "*" { children(value) } else { vec![&value[step]] };
        values = values.into_iter().flat_map(next).collect();
    }
    values.into_iter().flat_map(keys).collect()
}

/// Every key and every string within `value`.
fn words(value: &Value) -> Vec<&str> {
    keys(value).chain(value.as_str()).chain(children(value).into_iter().flat_map(words)).collect()
}

/// Every key and every variant's name that a schema has and a save can write.
fn written_words(schema: &Value) -> Vec<&str> {
    let is_written = |schema: &Value| schema["doNotSuggest"] != true;
    if !is_written(schema) {
        return Vec::new();
    }
    let own = keys(&schema["properties"]).filter(|&key| is_written(&schema["properties"][key]));
    let inner = children(schema).into_iter().flat_map(written_words);
    own.chain(schema["const"].as_str()).chain(inner).collect()
}

fn schema() -> Value {
    serde_json::from_str(&Registry::linked().unwrap().json_schema()).unwrap()
}

#[test]
fn the_text_page_lists_the_keys_that_the_code_knows() {
    let (listed, schema) = (listed(TEXT_PAGE, "Key"), schema());
    let definitions = &schema["definitions"];
    for (object, schema) in [
        ("The top level", &schema),
        ("Nodes", &definitions["scene.node"]),
        ("A link", &definitions["scene.node"]["properties"]["instance"]),
        ("An asset", &schema["properties"]["assets"]["additionalProperties"]),
        ("A skin", &definitions["Skin"]),
        ("A clip", &definitions["Clip"]),
        ("A channel", &definitions["Channel"]),
        (STATE, &schema["properties"]["state"]),
    ] {
        assert_eq!(listed[object], keys(&schema["properties"]).collect(), "{object}");
    }
}

#[test]
fn each_format_has_every_key_and_an_unknown_one_beside_them() {
    let listed = listed(TEXT_PAGE, "Key");
    assert_eq!(listed.len(), OBJECTS.len(), "the page describes {:?}", listed.keys());
    for (format, files) in contents() {
        for (object, path) in OBJECTS {
            let as_listed = |key| listed[object].get(key).copied().unwrap_or(ANY_OTHER);
            // Some keys only have a meaning in the link of a member.
            let nested = path.replace("instance", "instance.overrides.*.instance");
            let keys = keys_at(&files, path).into_iter().chain(keys_at(&files, &nested));
            let found: BTreeSet<_> = keys.map(as_listed).collect();
            let mut expected = listed[object].clone();
            expected.extend((object != STATE).then_some(ANY_OTHER));
            assert_eq!(found, expected, "{object}, in {format}");
        }
    }
}

/// The lock leaves our own components out, so these files are all that guards their names.
#[test]
fn each_format_has_every_field_and_variant() {
    let schema = schema();
    let mut expected = BTreeSet::from_iter(written_words(&schema).into_iter().chain(["$number"]));
    // Only a build with Bevy has these, and the Bevy tests guard their spelling.
    expected = &expected
        - &["four:disabled", "four:order", "four:saved", "four:scene-asset-root", "four:without"]
            .into();
    assert!(expected.contains("height-field") && expected.contains("rolling_friction"));
    for (format, files) in contents() {
        let found = files.iter().flat_map(words).collect();
        assert_eq!(&expected - &found, BTreeSet::new(), "missing in {format}");
    }
}

#[test]
fn the_binary_files_follow_their_page_and_use_all_of_it() {
    let mut uses = Uses::default();
    files(".scene.bin").iter().for_each(|file| uses.add(file));
    let bytes_in = |column| -> BTreeSet<u8> {
        let words = listed(BINARY_PAGE, column).into_values().flatten();
        words.map(|word| u8::from_str_radix(word, 16).unwrap()).collect()
    };
    assert_eq!(uses.node_flags, bytes_in("Flag"));
    assert_eq!(uses.shape_codes, bytes_in("Code"));
    assert_eq!((Vec::from_iter(uses.compressions), uses.has_labels), (vec![0, 1], true));
}

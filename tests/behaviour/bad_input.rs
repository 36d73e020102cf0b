//! What is ambiguous or wrong gets a message that names the cause.

use four_scene::{DiagnosticKind, Document, Scene, SceneComponent};

use crate::support::*;

#[derive(SceneComponent)]
#[scene(alias = "old-coins")]
struct Coins {
    count: u32,
}

/// With and without the types.
#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, kind: DiagnosticKind, message: &str) {
    for error in [
        Scene::from_bytes(file.as_ref()).unwrap_err(),
        Document::from_bytes(file.as_ref()).unwrap_err(),
    ] {
        assert_eq!((error.kind(), summary(error.diagnostics())), (kind, vec![message.to_owned()]));
        assert!(error.diagnostics()[0].line().is_some());
    }
}

#[test]
fn what_is_not_a_scene() {
    let lfs = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    for (content, message) in [
        (&b""[..], "the file is empty"),
        (b"\xEF\xBB\xBF \n", "the file is empty"),
        (lfs.as_bytes(), "this is a Git LFS pointer, not the file itself; run `git lfs pull`"),
        (
            b"\0\0\0\0\0\0",
            "expected a scene file, which starts with {, found a zero byte, as an interrupted write leaves, \
             or UTF-16 without a byte-order mark",
        ),
        (
            b"\x89PNG\r\n",
            "this is not a scene file: it is neither text nor four-scene's binary format",
        ),
        (b"\xFF\xFE\0\0{\0\0\0", "the file is in UTF-32; save it as UTF-8"),
        (
            b"{\"name\": \"S\xFCd\"}",
            "this byte is not UTF-8; save the file as UTF-8 and not in a legacy encoding",
        ),
        (b"[]", "this is not a scene file: expected an object, found a list"),
        (br#"{"name": "app"}"#, r#"this is not a scene file: it lacks "format": "four-scene""#),
        (
            br#"{"format": "obj"}"#,
            r#"this is not a scene file: expected "four-scene", found the string "obj""#,
        ),
        (br#"{"format": "four-scene"}"#, r#"the file lacks "version": 1"#),
        (
            br#"{"format": "four-scene", "version": "1.0"}"#,
            r#"expected a format version, such as 1, found the string "1.0""#,
        ),
    ] {
        assert_refused(content, DiagnosticKind::Syntax, message);
    }
}

#[test]
fn a_newer_format_is_refused_before_its_nodes_are_judged() {
    let message = "the file has format version 3, and this build reads up to 2; update four-scene";
    assert_refused(
        r#"{"nodes": {"a": 1}, "format": "four-scene", "version": 3}"#,
        DiagnosticKind::NewerVersion,
        message,
    );
}

#[test]
fn slips_of_syntax() {
    for (nodes, message) in [
        (
            "[\n<<<<<<< HEAD\n{}\n=======\n>>>>>>> other\n]",
            "found a git conflict marker; finish the merge first",
        ),
        ("[{\n<<<<<<< HEAD\n}]", "found a git conflict marker; finish the merge first"),
        ("[{} {}]", "expected a comma or ], found '{'"),
        ("[{name: 1}]", r#"expected a key in double quotes, found the bare word "name""#),
        (
            "[{'name': 1}]",
            "expected a key in double quotes, found '; JSON needs straight double quotes",
        ),
        (
            r#"[{"scale": [NaN, 1, 1]}]"#,
            r#"expected a value, found NaN; write it as a string, "NaN""#,
        ),
        (r#"[{"scale": [01, 1, 1]}]"#, "a number cannot start with an extra 0"),
        (r#"[{"name": "C:\maps"}]"#, r"unknown escape; write a backslash as \\"),
        (r#"[{"name": "\ud83d"}]"#, "half of a surrogate pair is not a character"),
        (
            "[{\"name\": \"a\nb\"}]",
            r"the string is not closed on its line; write a line break as \n",
        ),
        ("[/* {}]", "this comment is never closed"),
        ("[]} {", "expected the end of the file, found '{'"),
    ] {
        assert_refused(file(&format!("\"nodes\": {nodes}")), DiagnosticKind::Syntax, message);
    }
}

#[test]
fn a_file_cut_short_anywhere_says_so() {
    let text = file(
        r#""nodes": [{"name": "é\u00e9\n", "visible": false, "scale": [-1.5e+1, 1, 1], "components": {"coins": {"count": 10}, "x": [null, true]}}]"#,
    );
    for length in 1..text.len() {
        let listed = problems(Scene::from_bytes(&text.as_bytes()[..length]));
        assert!(
            listed.last().unwrap().starts_with("the file is cut short"),
            "at {length}: {listed:?}"
        );
    }
}

#[test]
fn repeats() {
    let twice = "this component is given twice, perhaps under a former name; keep one";
    for (text, message) in [
        (file(r#""nodes": [], "nodes": []"#), r#"the key "nodes" is repeated"#),
        (file(r#""meta": {"a": 1, "a": 1}"#), r#"the key "a" is repeated"#),
        (file(r#""nodes": [{"name": "a", "name": "b"}]"#), r#"the key "name" is repeated"#),
        (file(r#""nodes": [{"x": 1, "x": 2}]"#), r#"the key "x" is repeated"#),
        (file_with(r#""coins": {"count": 1, "count": 2}"#), r#"the key "count" is repeated"#),
        (file_with(r#""coins": {"count": 1}, "coins": {"count": 2}"#), twice),
        (file_with(r#""coins@2": {}, "coins": {"count": 2}"#), twice),
        (file_with(r#""x": 1, "x@2": 1"#), twice),
        (
            file(r#""nodes": [{"id": "a", "name": "first"}, {"id": "a"}]"#),
            r#"id: this id is taken by node "first" (a)"#,
        ),
    ] {
        assert_refused(text, DiagnosticKind::Structure, message);
    }

    let many: String = (0..40).map(|key| format!("\"{key}\": 0, ")).collect();
    assert_refused(
        file_with(&format!(r#""x": {{{many} "3": 1}}"#)),
        DiagnosticKind::Structure,
        r#"the key "3" is repeated"#,
    );
}

#[test]
fn a_broken_tree() {
    for (nodes, message) in [
        (r#"{"parent": "x"}"#, r#"parent: no node has the id "x""#),
        (
            r#"{"name": "house"}, {"parent": "house"}"#,
            r#"parent: no node has the id "house" (that is a node's name; a parent is given by its id)"#,
        ),
        (r#"{"id": "a", "parent": "a"}"#, "parent: the parents form a cycle: a -> a"),
        (
            r#"{"parent": "b"}, {"id": "a", "parent": "b"}, {"id": "b", "parent": "a"}"#,
            "parent: the parents form a cycle: b -> a -> b",
        ),
        (r#"{"id": ""}"#, "id: an id cannot be empty"),
    ] {
        assert_refused(file(&format!("\"nodes\": [{nodes}]")), DiagnosticKind::Structure, message);
    }
}

#[test]
fn parts_of_the_wrong_type() {
    for (members, message) in [
        (r#""nodes": {}"#, "nodes: expected a list of nodes, found an object"),
        (r#""nodes": [3]"#, "expected a node, which is an object, found 3"),
        (r#""nodes": [{"id": 3}]"#, "id: expected an id, which is a string, found 3"),
        (
            r#""nodes": [{"rotation": [0, 0, 0]}]"#,
            "rotation: expected a list of 4 items, found a list of 3 items",
        ),
        (
            r#""nodes": [{"components": []}]"#,
            "components: expected an object with a member for each component, found a list of 0 items",
        ),
    ] {
        assert_refused(file(members), DiagnosticKind::InvalidValue, message);
    }
}

#[test]
fn a_number_out_of_range() {
    for count in [
        "-1",
        "4294967296",
        "0.5",
        "1e999",
        "1e-999",
        "1e99999999999",
        &"9".repeat(50),
        "null",
        "true",
    ] {
        let expected = format!("count: expected an integer from 0 to 4294967295, found {count}");
        assert_eq!(load_problems(&format!(r#""coins": {{"count": {count}}}"#)), [expected]);
    }
    assert_eq!(load::<Coins>(r#""coins": {"count": -0.0e99999999999}"#).count, 0);
}

use crate::support::scene;
use crate::{EMPTY, Folder, LEVEL};

#[test]
fn formatting_needs_no_types_and_keeps_every_digit() {
    let folder = Folder::with(&[("a.json", &LEVEL.replace([' ', '\n'], ""))]);
    folder.run("fmt a.json").gives(0, "a.json: formatted\n", "");
    assert_eq!(folder.text("a.json"), LEVEL);
    folder.assert_untouched("a.json", || folder.run("fmt a.json").gives(0, "", ""));
}

#[test]
fn check_lists_and_changes_nothing() {
    let folder = Folder::with(&[("a.json", &scene("")), ("b.json", EMPTY)]);
    folder.assert_untouched("a.json", || {
        let run = folder.run("fmt --check a.json b.json");
        run.gives(1, "a.json\n", "error: 1 of 2 files needs formatting\n");
    });
    folder.run("fmt --check b.json").gives(0, "", "");
}

#[test]
fn a_windows_checkout_passes_and_keeps_its_line_endings() {
    let crlf = LEVEL.replace('\n', "\r\n");
    let folder = Folder::with(&[("a.json", &crlf), ("mixed.json", &crlf.replace(",\r\n", ",\n"))]);
    folder.run("fmt --check a.json").gives(0, "", "");
    folder.run("fmt mixed.json").gives(0, "mixed.json: formatted\n", "");
    assert_eq!(folder.text("mixed.json"), crlf);
}

#[test]
fn other_encodings_become_plain_utf8() {
    let crlf = EMPTY.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    let folder = Folder::with(&[("bom.json", &marked)]);
    folder.write("16.json", Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes)));
    folder.run("fmt bom.json 16.json").gives(0, "bom.json: formatted\n16.json: formatted\n", "");
    assert_eq!([folder.text("bom.json"), folder.text("16.json")], [&*crlf; 2]);
}

#[test]
fn comments_are_dropped_only_on_request() {
    let places = [("{\n", "// first\n{\n"), ("[]", "[/* within */]"), ("}\n", "} // last")];
    for (plain, commented) in places {
        let folder = Folder::with(&[("a.json", &EMPTY.replace(plain, commented))]);
        folder.assert_untouched("a.json", || {
            folder.run("fmt a.json").gives(0, "", "");
            folder.run("fmt --check a.json").gives(0, "", "");
        });
        folder.run("fmt --drop-comments a.json").gives(0, "a.json: formatted\n", "");
        assert_eq!(folder.text("a.json"), EMPTY);
    }
}

#[test]
fn a_commented_file_is_formatted_with_its_comments() {
    let commented = LEVEL.replace(",\n", ", // a \"remark\n");
    let folder = Folder::with(&[("a.json", &commented.replace('\n', "\r\n"))]);
    folder.run("fmt --check a.json").gives(0, "", "");
    let flaws = [
        commented.replacen(": ", ":", 1),
        commented.replacen("\n  ]", ",\n  ]", 1),
        commented.trim_end().to_owned(),
        format!("\u{feff}{commented}"),
    ];
    for flawed in flaws {
        folder.write("a.json", flawed);
        folder.assert_untouched("a.json", || {
            assert_eq!(folder.run("fmt --check a.json").code, Some(1))
        });
        assert_eq!(folder.run("fmt a.json").code, Some(0));
        assert_eq!(folder.text("a.json"), commented);
    }
}

#[test]
fn a_binary_file_is_left_alone() {
    let folder = Folder::with(&[("a.json", EMPTY)]);
    folder.run("convert a.json a.bin").gives(0, "", "");
    let note = "note: a.bin: left alone, as it is binary\n";
    folder.assert_untouched("a.bin", || folder.run("fmt a.bin").gives(0, "", note));
}

#[test]
fn a_file_that_cannot_be_written_does_not_stop_the_rest() {
    let folder = Folder::with(&[("a.json", &scene("")), ("b.json", &scene(""))]);
    let mut permissions = folder.path("a.json").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("a.json"), permissions).unwrap();
    folder.run("fmt a.json b.json").gives(
        1,
        "b.json: formatted\n",
        "error: a.json: cannot write the file: it is read-only\nerror: 1 of 2 files failed\n",
    );
}

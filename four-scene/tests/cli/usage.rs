use crate::Folder;

#[test]
fn the_version_is_the_crates() {
    let version = concat!("four-scene ", env!("CARGO_PKG_VERSION"), "\n");
    Folder::with(&[]).run("--version").gives(0, version, "");
}

#[test]
fn every_help_has_examples() {
    for command in ["", "check", "fmt", "tree", "deps", "convert", "upgrade", "schema"] {
        let run = Folder::with(&[]).run(&format!("{command} --help"));
        assert_eq!((run.code, &*run.stderr), (Some(0), ""));
        assert!(run.stdout.contains(&format!("Examples:\n  four-scene {command}")), "{command}");
    }
}

#[test]
fn arguments_that_do_not_parse_exit_with_2() {
    for arguments in ["", "chek a", "check", "tree a b", "convert a", "check --max-nodes many a"] {
        let run = Folder::with(&[]).run(arguments);
        assert_eq!((run.code, &*run.stdout), (Some(2), ""), "{arguments}");
        assert!(run.stderr.contains("--help"), "{arguments}");
    }
}

#[test]
fn arguments_that_make_no_sense_exit_with_2_before_anything_is_read() {
    let folder = Folder::with(&[]);
    for name in ["b.txt", "b.four.json"] {
        let error = format!(
            "error: {name}: the name is not one for a format that can be written; \
             end it in .scene.json or .scene.bin, or pass --to\n"
        );
        folder.run(&format!("convert a.json {name}")).gives(2, "", &error);
    }
    let error = "error: --compress is for binary output only\n";
    folder.run("convert --compress a.json b.json").gives(2, "", error);
    let error = "error: standard input cannot be rewritten; as a filter, use `convert - -`\n";
    folder.run("fmt -").gives(2, "", error);
}

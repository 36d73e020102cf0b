use std::fs::File;

use crate::support::scene;
use crate::{EMPTY, Folder, Run};

#[test]
fn a_dash_reads_standard_input() {
    let folder = Folder::with(&[("a.json", &scene("")), ("bad.json", "")]);
    let run = |arguments, input| {
        let mut command = folder.command(arguments);
        command.stdin(File::open(folder.path(input)).unwrap());
        Run::from(command)
    };
    run("convert - -", "a.json").gives(0, EMPTY, "");
    run("check -", "a.json").gives(0, "<stdin>: ok, 0 nodes\n", "");
    run("tree -", "bad.json").gives(1, "", "error: <stdin>:1:1: the file is empty\n");
}

#[test]
fn a_closed_pipe_is_quiet_and_the_work_is_finished() {
    let folder = Folder::with(&[("a.json", &scene("{}")), ("b.json", &scene(""))]);
    for arguments in ["tree a.json", "convert a.json -", "--help", "fmt a.json b.json"] {
        let (_, writer) = std::io::pipe().unwrap();
        let mut command = folder.command(arguments);
        command.stdout(writer);
        Run::from(command).gives(0, "", "");
    }
    assert_eq!(folder.text("b.json"), EMPTY);
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_a_failure() {
    let folder = Folder::with(&[("a.json", EMPTY)]);
    let mut command = folder.command("convert a.json -");
    command.stdout(File::options().write(true).open("/dev/full").unwrap());
    let error = "error: cannot write to standard output: No space left on device (os error 28)\n";
    Run::from(command).gives(1, "", error);
}

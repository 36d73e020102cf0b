use crate::Folder;

#[test]
fn the_version_is_the_crates() {
    let version = concat!("four-scene ", env!("CARGO_PKG_VERSION"), "\n");
    Folder::with(&[]).run("--version").gives(0, version, "");
}

#[test]
fn every_help_has_examples() {
    let help = Folder::with(&[]).run("--help").stdout;
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let commands = Vec::from_iter(listed.map_while(|line| line.split_whitespace().next()));
    assert!(commands.contains(&"merge"), "{help}");
    for command in commands.into_iter().filter(|&command| command != "help").chain([""]) {
        let run = Folder::with(&[]).run(&format!("{command} --help"));
        assert_eq!((run.code, &*run.stderr), (Some(0), ""));
        assert!(run.stdout.contains(&format!("Examples:\n  four-scene {command}")), "{command}");
    }
}

#[test]
fn each_shell_gets_a_script_with_the_flags() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let run = Folder::with(&[]).run(&format!("completions {shell}"));
        assert_eq!((run.code, &*run.stderr), (Some(0), ""));
        assert!(run.stdout.contains("drop-comments"), "{shell}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn bash_completes_commands_and_their_flags() {
    let folder = Folder::with(&[]);
    let ask = r#"
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        function=$(complete -p four-scene | sed 's/.* -F \([^ ]*\).*/\1/')
        "$function" four-scene "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[@]}""#;
    folder.write("ask", folder.run("completions bash").stdout + ask);
    for (typed, offered) in [("conv", "convert\n"), ("check --st", "--strict\n")] {
        let bash = folder.command_of("bash", &format!("ask four-scene {typed}"));
        crate::Run::from(bash).gives(0, offered, "");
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

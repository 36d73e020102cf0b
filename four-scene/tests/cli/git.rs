//! The commands as git's drivers, set up by the manual's own lines for a Unix shell.

use std::path::Path;
use std::process::Command;

use four_scene::Document;

use crate::merge::{CONFLICT, lamp};
use crate::{Folder, Run};

/// The blocks of shell commands in the manual.
fn manual_commands() -> Vec<&'static str> {
    let blocks = include_str!("../../../docs/diff-and-merge.md").split("```sh\n").skip(1);
    blocks.map(|block| block.split_once("```").unwrap().0).collect()
}

struct Repository(Folder);

impl Repository {
    fn new() -> Self {
        let repository = Self(Folder::with(&[]));
        repository.succeeds("git init -q -b main && git config user.name test && git config user.email test@example.com");
        repository.succeeds(manual_commands()[0]);
        repository
    }

    fn shell(&self, script: &str) -> Run {
        let tool = Path::new(env!("CARGO_BIN_EXE_four-scene")).parent().unwrap().to_owned();
        let search_path = std::env::var_os("PATH").unwrap();
        let search_path =
            std::env::join_paths([tool].into_iter().chain(std::env::split_paths(&search_path)));
        let mut command = Command::new("sh");
        command.args(["-ec", script]).current_dir(self.0.path("")).env_clear();
        command.env("PATH", search_path.unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        command.into()
    }

    #[track_caller]
    fn succeeds(&self, script: &str) -> String {
        let run = self.shell(script);
        assert_eq!(run.code, Some(0), "{}{}", run.stdout, run.stderr);
        run.stdout
    }

    /// Leaves `main` at ours, and theirs on the branch `other`.
    fn with_branches(file: &str, [base, ours, theirs]: [Option<Document>; 3]) -> Self {
        let repository = Self::new();
        for (version, next) in [(base, "-b other"), (theirs, "main"), (ours, "main")] {
            version.inspect(|document| _ = document.save(repository.0.path(file)).unwrap());
            repository.succeeds(&format!(
                "git add -A && git commit -qm version && git checkout -q {next}"
            ));
        }
        repository
    }

    fn document(&self, file: &str) -> Document {
        Document::load(self.0.path(file)).unwrap()
    }
}

#[test]
fn git_merges_two_branches_through_the_driver() {
    let [moth, fly] = ["moth", "fly"].map(|id| format!(r#"{{"id":"{id}","parent":"lamp"}}"#));
    for file in ["my level.scene.json", "level.scene.bin"] {
        let versions = [lamp("lamp", 40, ""), lamp("lamp", 60, &moth), lamp("light", 40, &fly)];
        let repository = Repository::with_branches(file, versions.map(Some));
        repository
            .succeeds("git merge -q other -m merged && test -z \"$(git status --porcelain)\"");
        let merged = repository.document(file);
        let either_order = [format!("{moth},{fly}"), format!("{fly},{moth}")];
        assert!(either_order.iter().any(|children| merged == lamp("light", 60, children)));
    }
}

#[test]
fn git_merges_a_file_that_both_branches_added() {
    let versions = [None, Some(lamp("lamp", 40, r#"{"id":"moth"}"#)), Some(lamp("lamp", 40, ""))];
    let repository = Repository::with_branches("level.scene.json", versions);
    repository.succeeds("git merge -q other -m merged");
    assert_eq!(repository.document("level.scene.json").len(), 2);
}

#[test]
fn git_reports_a_conflict_and_the_manuals_commands_settle_it() {
    let versions = [lamp("lamp", 40, ""), lamp("lamp", 60, ""), lamp("light", 80, "")];
    let repository = Repository::with_branches("level.scene.bin", versions.map(Some));
    let run = repository.shell("git merge other");
    assert_eq!(run.code, Some(1));
    assert!(
        run.stderr.contains(&format!("conflict: level.scene.bin: {CONFLICT}")),
        "{}",
        run.stderr
    );
    assert_eq!(repository.succeeds("git status --porcelain"), "UU level.scene.bin\n");
    repository.succeeds(manual_commands()[1]);
    assert_eq!(repository.document("level.scene.bin"), lamp("light", 80, ""));
}

#[test]
fn git_rebases_and_picks_commits_through_the_driver() {
    for script in ["git rebase -q other", "git cherry-pick other"] {
        let versions = [lamp("lamp", 40, ""), lamp("lamp", 60, ""), lamp("light", 40, "")];
        let repository = Repository::with_branches("level.scene.bin", versions.map(Some));
        repository.succeeds(script);
        assert_eq!(repository.document("level.scene.bin"), lamp("light", 60, ""));
    }
}

/// Each branch has merged the other, so git first merges their two common ancestors.
#[test]
fn a_criss_cross_merge_neither_revives_a_node_nor_picks_a_side() {
    const MOTH: &str = r#"{"id":"moth"}"#;
    for file in ["level.scene.json", "level.scene.bin"] {
        let versions = [lamp("lamp", 40, ""), lamp("lamp", 60, MOTH), lamp("light", 80, "")];
        let repository = Repository::with_branches(file, versions.map(Some));
        repository.succeeds("git tag first main && git tag second other");
        for (branch, tag, settled) in
            [("other", "first", lamp("light", 80, MOTH)), ("main", "second", lamp("light", 60, ""))]
        {
            repository.succeeds(&format!("git checkout -q {branch} && ! git merge {tag}"));
            settled.save(repository.0.path(file)).unwrap();
            repository.succeeds("git commit -qam merged");
        }
        let run = repository.shell("git merge other");
        let conflicts: Vec<_> =
            run.stderr.lines().filter(|line| line.starts_with("conflict")).collect();
        assert_eq!(
            conflicts,
            [format!("conflict: {file}: {}", CONFLICT.replacen("lamp", "light", 1))]
        );
        repository.succeeds(&manual_commands()[1].replace("level.scene.bin", file));
        assert_eq!(repository.document(file), lamp("light", 80, ""));
    }
}

#[test]
fn git_diffs_through_the_command() {
    let versions = [None, Some(lamp("lamp", 60, "")), Some(lamp("lamp", 80, ""))];
    let repository = Repository::with_branches("level.scene.bin", versions);
    let header = "--- level.scene.bin\n+++ level.scene.bin\n";
    assert_eq!(
        repository.succeeds("git diff main other"),
        format!("{header}changed   \"lamp\" (lamp)\n  ~ light.watts: 60 -> 80\n")
    );
    assert_eq!(
        repository.succeeds("git diff main~ main"),
        format!("{header}added     \"lamp\" (lamp)\n  + light: {{\"watts\":60}}\n")
    );
}

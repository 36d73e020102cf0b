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

const LEVEL: &str = "level.scene.json";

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

    /// Commits the base, ours and theirs. It leaves `main` at ours, and theirs on the branch `other`.
    fn branch(&self, [base, ours, theirs]: [impl FnOnce(&Folder); 3]) {
        for (write, next) in [(base, "-b other"), (theirs, "main"), (ours, "main")] {
            write(&self.0);
            self.succeeds(&format!(
                "git add -A && git commit -qm version && git checkout -q {next}"
            ));
        }
    }

    fn with_branches(file: &str, versions: [Option<Document>; 3]) -> Self {
        let repository = Self::new();
        repository.branch(versions.map(|version| {
            move |folder: &Folder| _ = version.map(|it| it.save(folder.path(file)).unwrap())
        }));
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

#[test]
fn setting_up_twice_changes_nothing_and_other_attributes_stay() {
    let repository = Repository::new();
    let state = || (repository.0.text(".git/config"), repository.0.text(".gitattributes"));
    let before = state();
    let said = repository.succeeds("mkdir deep && cd deep && four-scene setup-git");
    assert_eq!(
        (&*said, state()),
        ("this clone: set up already\n.gitattributes: set up already\n", before.clone())
    );

    repository.0.write(".gitattributes", "*.png binary");
    repository.succeeds("four-scene setup-git");
    assert_eq!(state().1, format!("*.png binary\n{}", before.1));
}

#[test]
fn without_the_command_or_a_readable_base_git_merges_by_lines() {
    let versions = || [lamp("lamp", 40, ""), lamp("lamp", 60, ""), lamp("light", 40, "")];
    let repository = Repository::with_branches(LEVEL, versions().map(Some));
    repository.succeeds(
        r#"mkdir .git/bin && ln -s "$(command -v git)" .git/bin && PATH="$PWD/.git/bin" git merge -q other -m merged"#,
    );
    assert_eq!(repository.document(LEVEL), lamp("light", 60, ""));

    let mut texts = versions().map(|document| document.to_json().unwrap());
    texts[0].push_str("oops\n");
    let repository = Repository::new();
    repository.branch(texts.map(|text| move |folder: &Folder| folder.write(LEVEL, text)));
    repository.succeeds("git merge -q other -m merged");
    assert_eq!(repository.document(LEVEL), lamp("light", 60, ""));
}

#[test]
fn gits_conflict_style_is_followed() {
    let versions = [lamp("lamp", 40, ""), lamp("lamp", 60, ""), lamp("light", 80, "")];
    let repository = Repository::with_branches(LEVEL, versions.map(Some));
    repository.succeeds("! git -c merge.conflictStyle=zdiff3 merge other");
    let [ours, base, theirs] = [60, 40, 80].map(|watts| format!("          \"watts\": {watts}\n"));
    let block =
        format!("<<<<<<< ours\n{ours}||||||| base\n{base}=======\n{theirs}>>>>>>> theirs\n");
    assert!(repository.0.text(LEVEL).contains(&block), "{}", repository.0.text(LEVEL));
}

#[test]
fn an_instance_that_is_added_while_the_scene_moves_follows_or_conflicts() {
    let repository = Repository::new();
    let others = Vec::from_iter((0..20).map(|it| format!(r#"{{"id":"n{it}"}}"#)));
    let mut level = lamp("lamp", 40, &others.join(","));
    level.save(repository.0.path(LEVEL)).unwrap();
    lamp("bulb", 1, "").save(repository.0.path("bulb.scene.json")).unwrap();
    repository.succeeds("git add -A && git commit -qm base && git checkout -qb other");
    let link = r#""id": "n7","instance": {"source": "bulb.scene.json"}"#;
    repository.0.write(LEVEL, repository.0.text(LEVEL).replace(r#""id": "n7""#, link));
    repository.succeeds(&format!(
        "git commit -qam link && git checkout -q main && four-scene mv {LEVEL} levels/"
    ));
    level.spawn("more");
    level.save(repository.0.path("levels/level.scene.json")).unwrap();
    repository.succeeds(
        "git add -A && git commit -qm move && git tag moved && git merge -q other -m merged",
    );
    assert!(
        repository.succeeds("four-scene tree levels/level.scene.json").contains("bulb (n7/lamp)")
    );

    // From the other branch, nothing shows whether the prefab has moved along.
    let run = repository.shell("git checkout -q other && git merge moved");
    assert!(run.code == Some(1) && run.stderr.contains("theirs moved files"), "{}", run.stderr);
}

#[test]
fn a_new_link_conflicts_with_moving_its_prefab_and_not_with_adding_it() {
    for (prefab, code) in [("bulb", 1), ("new", 0)] {
        let repository = Repository::new();
        let link = format!(r#"{{"id":"it","instance":{{"source":"{prefab}.scene.json"}}}}"#);
        let save = |document: Document, name| _ = document.save(repository.0.path(name)).unwrap();
        let steps: [&dyn Fn(&Folder); 3] = [
            &|_| [LEVEL, "bulb.scene.json"].into_iter().for_each(|it| save(lamp(it, 40, ""), it)),
            &|_| {
                repository.succeeds("four-scene mv bulb.scene.json props/");
                save(lamp(LEVEL, 60, ""), LEVEL);
            },
            &|_| {
                [(LEVEL, &*link), ("new.scene.json", "")]
                    .into_iter()
                    .for_each(|(it, more)| save(lamp(it, 40, more), it))
            },
        ];
        repository.branch(steps);
        let run = repository.shell("git merge -q other -m merged");
        assert_eq!(
            (run.code, run.stderr.contains("ours has moved or removed")),
            (Some(code), code == 1)
        );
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
fn a_side_that_settled_for_the_bases_value_is_not_overruled_in_a_crossed_merge() {
    let versions = [lamp("lamp", 40, ""), lamp("lamp", 60, ""), lamp("lamp", 80, "")];
    let repository = Repository::with_branches(LEVEL, versions.map(Some));
    repository.succeeds("git tag first main && git tag second other");
    for (branch, tag, watts) in [("other", "first", 80), ("main", "second", 40)] {
        repository.succeeds(&format!("git checkout -q {branch} && ! git merge {tag}"));
        lamp("lamp", watts, "").save(repository.0.path(LEVEL)).unwrap();
        repository.succeeds("git commit -qam merged");
    }
    assert!(repository.shell("git merge other").stderr.contains("ours has 40, and theirs has 80"));
}

#[test]
fn a_diff_applies_and_shows_binary_as_text() {
    for (file, flags) in [(LEVEL, ""), ("level.scene.bin", "--no-textconv --binary")] {
        let versions = [None, Some(lamp("lamp", 60, "")), Some(lamp("lamp", 80, ""))];
        let repository = Repository::with_branches(file, versions);
        let diff = repository.succeeds("git diff main other");
        assert!(diff.contains("\n-          \"watts\": 60\n+          \"watts\": 80\n"), "{diff}");
        assert!(
            diff.contains(r#"@@ "name": "lamp","#) || diff.contains(r#"@@ "id": "lamp","#),
            "{diff}"
        );
        repository.succeeds(&format!("git diff {flags} main other | git apply"));
        assert_eq!(repository.document(file), lamp("lamp", 80, ""));
    }
}

#[test]
fn the_difftool_lists_changes_by_node() {
    let versions = [None, Some(lamp("lamp", 60, "")), Some(lamp("lamp", 80, ""))];
    let repository = Repository::with_branches("level.scene.bin", versions);
    let header = "--- level.scene.bin\n+++ level.scene.bin\n";
    assert_eq!(
        repository.succeeds("git difftool -y -t scene main other"),
        format!("{header}changed   \"lamp\" (lamp)\n  ~ light.watts: 60 -> 80\n")
    );
    assert_eq!(
        repository.succeeds("git difftool -y -t scene main~ main"),
        format!("{header}added     \"lamp\" (lamp)\n  + light: {{\"watts\":60}}\n")
    );
}

#[test]
fn mv_in_a_subfolder_mends_the_whole_repository() {
    let repository = Repository::new();
    let link = r#"{"id":"it","instance":{"source":"../props/bulb.scene.json"}}"#;
    repository.succeeds("mkdir props levels");
    for (name, more) in [("props/bulb.scene.json", ""), ("levels/town.scene.json", link)] {
        repository.0.write(name, lamp(name, 40, more).to_json().unwrap());
    }
    repository.succeeds("cd props && four-scene mv bulb.scene.json candle.scene.json");
    assert!(repository.0.text("levels/town.scene.json").contains("../props/candle.scene.json"));
    repository.succeeds("four-scene check .");
}

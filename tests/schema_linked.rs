//! `assert_compatible` on the linked registry. It reads the environment, so each case runs this
//! program again, as a user's test.

use std::fs;
use std::process::Command;

use four_scene::SceneComponent;
use tempfile::TempDir;

#[derive(SceneComponent)]
struct Health {
    current: u32,
}

const LOCK: &str = "scene-schema.lock";

#[test]
#[ignore = "the other tests run it, in a folder of their own"]
fn users_test() {
    if std::env::var_os("RUN_USERS_TEST").is_some() {
        four_scene::assert_compatible(LOCK);
    }
}

struct Project(TempDir);

impl Project {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with_locked_field(field: &str) -> Self {
        let project = Self::new();
        let text =
            format!("lock-version 1\nsave-version 1\ncomponent health: struct\n  field {field}\n");
        fs::write(project.0.path().join(LOCK), text).unwrap();
        project
    }

    fn lock(&self) -> Option<String> {
        fs::read_to_string(self.0.path().join(LOCK)).ok()
    }

    /// What the test prints if it passes, or its panic's message.
    fn test(&self, request: &str) -> Result<String, String> {
        self.test_with(request, "")
    }

    fn test_with(&self, request: &str, ci: &str) -> Result<String, String> {
        let output = Command::new(std::env::current_exe().unwrap())
            .args(["--ignored", "--exact", "users_test"])
            .current_dir(self.0.path())
            .envs([("RUN_USERS_TEST", "1"), ("FOUR_SCENE_LOCK", request), ("RUST_BACKTRACE", "0")])
            .env("CI", ci)
            .env_remove("RUST_TEST_NOCAPTURE")
            .output()
            .unwrap();
        if output.status.success() {
            return Ok(String::from_utf8(output.stderr).unwrap());
        }
        let report = String::from_utf8(output.stdout).unwrap();
        let (_, panic) = report.split_once(concat!("panicked at ", file!())).unwrap();
        let lines = panic.lines().skip(1).take_while(|line| !line.starts_with("note: "));
        Err(lines.collect::<Vec<_>>().join("\n"))
    }
}

#[test]
fn a_missing_lock_is_created_only_on_request() {
    let project = Project::new();
    assert_eq!(
        project.test("").unwrap_err(),
        "scene-schema.lock does not exist. To create it, run this test with FOUR_SCENE_LOCK=update, \
         then commit it."
    );
    assert_eq!(project.lock(), None);
    assert_eq!(project.test("update").unwrap(), "scene-schema.lock is up to date.\n");
    assert!(!project.lock().unwrap().contains("four:"), "our own components are left out");
    assert_eq!(project.test("exact").unwrap(), "");
}

#[test]
fn a_safe_change_passes_with_a_reminder_unless_the_lock_must_be_exact() {
    let project = Project::with_locked_field("current: u16");
    let before = project.lock();
    let reminder = "scene-schema.lock: component \"health\": has a safe change, which the lock does \
                    not record yet\nTo guard these too, run this test with FOUR_SCENE_LOCK=update.";
    assert_eq!(project.test("").unwrap(), format!("{reminder}\n"));
    assert_eq!(project.test("exact").unwrap_err(), reminder);
    assert_eq!(project.lock(), before);
}

#[test]
fn in_ci_a_safe_change_fails_until_it_is_recorded() {
    let project = Project::with_locked_field("current: u16");
    for ci in ["true", "1", "woodpecker"] {
        assert!(project.test_with("", ci).unwrap_err().contains("does not record yet"));
    }
    assert!(project.test_with("", "false").is_ok());
    project.test_with("update", "true").unwrap();
    assert_eq!(project.test_with("", "true").unwrap(), "");
}

#[test]
fn a_break_fails_until_it_is_accepted_by_name() {
    let project = Project::with_locked_field("hp: u32");
    let before = project.lock();
    let report = r#"scene-schema.lock: 1 change would break saved scenes

component "health", field "hp": seems renamed to "current"
  fix: add `#[scene(alias = "hp")]` to the field "current" of `Health`
   or: if it is gone for good, add `#[scene(discard = "hp")]` to `Health`
   or: convert old values with `#[scene(version = 2, migrate = …)]` on `Health`

If no saved scene needs a fix, run this test with FOUR_SCENE_LOCK=accept:health"#;
    assert_eq!(project.test("").unwrap_err(), report);
    assert_eq!(project.test("update").unwrap_err(), report);
    assert_eq!(project.lock(), before);
    assert_eq!(
        project.test("accept:health").unwrap(),
        "accepted: component \"health\", field \"hp\": seems renamed to \"current\"\n\
         scene-schema.lock is up to date.\n"
    );
    assert_eq!(project.test("exact").unwrap(), "");
}

#[test]
fn an_unknown_request_is_refused() {
    assert_eq!(
        Project::new().test("1").unwrap_err(),
        r#"FOUR_SCENE_LOCK is "1"; expected "update", "exact" or "accept:NAME,NAME""#
    );
}

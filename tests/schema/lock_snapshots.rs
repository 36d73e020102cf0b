//! The lock guards `snapshot` fields. Each verdict is held against loading a real snapshot.

use four_scene::{LoadOptions, Registry, Scene, SceneComponent, SceneValue};

use crate::support::{Lock, assert_safe, breaks, build, or_migrate, unchanged};

const SNAPSHOT: &str = r#"{"format": "four-scene", "version": 1, "globals": {"it": {"ammo": 1}},
    "state": {"globals": {"it": {"heat": 300, "mode": "Burst"}}}}"#;

const ACCEPT: &str =
    "if it is gone for good, accept this break: old snapshots load without it, and warn";

#[derive(SceneValue, Default)]
enum Mode {
    #[default]
    Single,
    Burst,
}

/// A build whose `It` has `ammo` and these fields.
macro_rules! gun {
    ($($fields:tt)*) => {
        build! {
            #[derive(SceneComponent)]
            struct It { ammo: u8, $($fields)* }
        }
    };
}

fn released() -> Registry {
    gun! { #[scene(transient, snapshot)] heat: u16, #[scene(transient, snapshot)] mode: Mode }
}

#[track_caller]
fn breaks_of(build: Registry) -> Vec<String> {
    let found = breaks(&[&released(), &build]);
    let resumed = Scene::from_json_with(SNAPSHOT, &LoadOptions::new().registry(build).strict(true));
    assert_eq!(resumed.is_ok(), found.is_empty(), "the lock says {found:?}");
    found
}

#[test]
fn they_are_recorded_after_the_saved_fields() {
    let build = build! {
        #[derive(SceneComponent)]
        struct It {
            #[scene(transient, snapshot, alias = "next")]
            queued: Vec<Mode>,
            mode: Mode,
        }
    };
    let expected = "
component it: struct
  field mode: <mode> = enum
    variant Burst
    variant Single
  snapshot queued?: list of <mode>
    alias next
";
    assert_eq!(Lock::of(&[&build]).text().split_once("save-version 1\n").unwrap().1, expected);
}

#[test]
fn adding_widening_and_renaming_with_an_alias_are_safe() {
    let build = gun! {
        #[scene(transient, snapshot, alias = "heat")] warmth: u32,
        #[scene(transient, snapshot)] mode: Mode,
        #[scene(transient, snapshot)] is_jammed: bool,
    };
    assert!(breaks_of(build).is_empty());
}

#[test]
fn a_rename_needs_an_alias() {
    let build = gun! { #[scene(transient, snapshot)] warmth: u16, #[scene(transient, snapshot)] mode: Mode };
    let problem = r#"component "it", field "state.heat": seems renamed to "warmth""#;
    let fix = r#"add `#[scene(alias = "heat")]` to the snapshot field "warmth" of `It`"#;
    assert_eq!(breaks_of(build), [format!("{problem}; {fix}; or {ACCEPT}; {}", or_migrate("It"))]);
}

#[test]
fn a_migration_is_offered_for_a_change_of_type() {
    #[derive(SceneValue, Default)]
    enum Mode {
        #[default]
        Single,
    }
    let build =
        gun! { #[scene(transient, snapshot)] heat: u8, #[scene(transient, snapshot)] mode: Mode };
    assert_eq!(
        breaks_of(build),
        [
            format!(
                r#"component "it", field "state.heat": changed from u16 to u8; change the type back; {}"#,
                or_migrate("It")
            ),
            format!(
                "component \"it\", field \"state.mode.Burst\": is gone; \
                 add `#[scene(alias = \"Burst\")]` to the variant of `Mode` that replaces it; {}",
                or_migrate("Mode")
            ),
        ]
    );
}

#[test]
fn a_removal_has_to_be_accepted() {
    let gone = |field| {
        format!(r#"component "it", field "state.{field}": is gone; {ACCEPT}; {}"#, or_migrate("It"))
    };
    let build = gun! { #[scene(default)] heat: u16 };
    assert_eq!(breaks_of(build.clone()), ["heat", "mode"].map(gone));

    let lock = Lock::of(&[&released()]);
    build.update_lock(lock.path(), &["it"]).unwrap();
    assert_eq!(build.check_lock(lock.path()).unwrap(), []);
    let resumed = Scene::from_json_with(SNAPSHOT, &LoadOptions::new().registry(build)).unwrap();
    assert_eq!(
        resumed.warnings()[0].message(),
        "the state is dropped, since the type has no `snapshot` fields in this build"
    );
}

#[test]
fn two_cannot_become_one() {
    let two =
        gun! { #[scene(transient, snapshot)] heat: u8, #[scene(transient, snapshot)] wear: u8 };
    let one = gun! { #[scene(transient, snapshot, alias = "wear")] heat: u8 };
    assert_eq!(
        breaks(&[&two, &one]),
        [format!(
            "component \"it\", field \"state.wear\": now shares a field with \"heat\", \
          but saved scenes hold both; remove the alias; {}",
            or_migrate("It")
        )]
    );
}

#[test]
fn state_that_a_migration_does_not_convert_is_reported() {
    let build = build! {
        #[derive(SceneComponent)]
        #[scene(version = 2, migrate = unchanged)]
        struct It { ammo: u8, #[scene(transient, snapshot)] heat: bool }
    };
    assert_safe(&[&released(), &build]);
    let resumed = Scene::from_json_with(SNAPSHOT, &LoadOptions::new().registry(build)).unwrap();
    assert_eq!(
        resumed.warnings()[0].message(),
        r#"the state is dropped, since after its migration "heat" does not fit: expected true or false, found 300"#
    );
}

//! The lock's text, and when it is written.

use std::collections::HashMap;

use four_scene::{NodeId, Registry, SceneComponent, SceneValue};

use crate::support::{Lock, build, registry, unchanged};

#[derive(SceneComponent)]
#[scene(name = "game:quest", alias = "task", version = 2, migrate = unchanged, discard = "xp")]
struct Quest {
    #[scene(alias = "name")]
    title: String,
    steps: Vec<Step>,
    #[scene(default, name = "reward \"gold\"")]
    rewards: HashMap<u32, (char, [f32; 3])>,
    outline: Outline,
    #[scene(transient)]
    _is_open: bool,
}

#[derive(SceneValue)]
#[scene(tag = "do")]
enum Step {
    #[scene(alias = "Idle")]
    Wait,
    Talk {
        to: NodeId,
    },
    Either {
        first: Option<Box<Step>>,
    },
}

#[derive(SceneValue)]
struct Outline(Vec<Outline>);

#[derive(SceneComponent)]
struct Score(u32);

const HEADER: &str = "lock-version 1\nsave-version 1\n";

const TEXT: &str = r#"# What saved scenes may hold. `four_scene::assert_compatible` checks the types against it.
# Commit this file. To update it, run that test with FOUR_SCENE_LOCK=update.
lock-version 1
save-version 1

component "game:quest": struct
  version 2
  alias task
  field outline: <outline> = list of <outline>
  field "reward \"gold\""?: map
    key: u32
    value: tuple
      item 0: char
      item 1: array 3 of f32
  field steps: list of <steps> = enum tagged do
    variant Either?: struct
      field first?: option of <steps>
    variant Talk: struct
      field to: node
    variant Wait
      alias Idle
  field title: string
    alias name
  discarded xp

component score: u32

retired stamina
"#;

fn game() -> Registry {
    registry!(Score, Quest).retire("stamina").unwrap().clone()
}

#[test]
fn the_text_is_exact() {
    assert_eq!(Lock::of(&[&game()]).text(), TEXT);
}

#[test]
fn rust_names_newtypes_and_order_leave_no_trace() {
    let one = build! {
        #[derive(SceneComponent)]
        struct It { a: Side, b: f32 }
        #[derive(SceneValue)]
        enum Side { Left, Right }
    };
    let other = build! {
        #[derive(SceneComponent)]
        struct It { b: Metres, a: Box<Hand> }
        #[derive(SceneValue)]
        enum Hand { Right, Left }
        #[derive(SceneValue)]
        struct Metres(f32);
    };
    assert_eq!(Lock::of(&[&one]).text(), Lock::of(&[&other]).text());
}

#[test]
fn crlf_and_a_byte_order_mark_change_nothing() {
    let text = format!("\u{feff}{}", TEXT.replace('\n', "\r\n"));
    let lock = Lock::with_text(&text);
    assert_eq!(game().check_lock(lock.path()).unwrap(), []);
    game().update_lock(lock.path(), &[]).unwrap();
    assert_eq!(lock.text(), text);

    game().retire("thirst").unwrap().update_lock(lock.path(), &[]).unwrap();
    assert!(lock.text().ends_with("retired stamina\r\nretired thirst\r\n"));
}

#[test]
fn checking_warns_of_safe_changes_and_never_writes() {
    let text = format!("{HEADER}component score: u8\n");
    let lock = Lock::with_text(&text);
    let warnings =
        game().set_save_version(2, |_, _| Ok(())).unwrap().check_lock(lock.path()).unwrap();
    let expected = [
        "the save version is now 2",
        r#"component "game:quest": is a new name"#,
        r#"component "score": has a safe change"#,
        r#"component "stamina": is retired"#,
    ];
    let expected = expected.map(|change| format!("{change}, which the lock does not record yet"));
    assert_eq!(lock.lines(&warnings), expected);
    assert_eq!(lock.text(), text);

    let missing = Lock::missing();
    assert!(game().check_lock(missing.path()).unwrap_err().io_error().is_some());
    assert!(!missing.path().exists());
}

#[test]
fn updating_accepts_only_the_breaks_that_are_named() {
    let text = format!("{HEADER}component mana: u8\ncomponent score: u64\n");
    let (lock, registry) = (Lock::with_text(&text), registry!(Score));
    let refused = |accepted: &[&str]| {
        let error = registry.update_lock(lock.path(), accepted).unwrap_err();
        assert_eq!(lock.text(), text);
        lock.lines(error.diagnostics())
    };
    assert_eq!(refused(&[]).len(), 2);
    assert_eq!(refused(&["mana"]), refused(&[])[1..]);
    assert_eq!(refused(&["mana", "scroe"]), [r#""scroe" has no break to accept; leave it out"#]);
    registry.update_lock(lock.path(), &["mana", "score"]).unwrap();
    assert_eq!(registry.check_lock(lock.path()).unwrap(), []);
}

#[test]
fn a_lock_that_would_guard_nothing_is_not_created() {
    let lock = Lock::missing();
    assert_eq!(
        lock.lines(Registry::new().update_lock(lock.path(), &[]).unwrap_err().diagnostics()),
        ["there is no component to lock; if the linker left yours out, add `use your_crate as _;`"]
    );
}

#[test]
fn a_malformed_lock_is_explained_and_not_replaced() {
    let deep = format!("component a: {}u8", "list of ".repeat(200));
    let bodies = [
        ("<<<<<<< HEAD", "3:1: this is a merge conflict; keep the lines of both sides"),
        ("||||||| base", "3:1: this is a merge conflict; keep the lines of both sides"),
        ("component a: u7", r#"3:14: expected a type in the lock, found "u7""#),
        ("component a: list", r#"3:18: expected "of" in the lock, found nothing"#),
        ("component a: u8 x", r#"3:17: expected the end of the line in the lock, found "x""#),
        ("component a: <b>", "3:17: no earlier line defines <b>"),
        ("component a: map", r#"3:17: the lock lacks a "key" line here"#),
        ("component a: u8\ncomponent a: u8", r#"4:12: "a" is given twice; keep one"#),
        ("component a: u8\n  field b: u8", r#"4:3: "field b: u8" does not belong here"#),
        ("    alias a", "3:5: this line is indented wrongly; a level is two spaces"),
        (&deep, "3:1614: types nest deeper than 200 levels here"),
    ];
    let wholes = [
        ("", r#"1:1: the lock lacks a "lock-version" line here"#),
        (
            "lock-version 3\nnews",
            "1:15: the lock has format version 3, and this build reads up to 2; update four-scene",
        ),
    ];
    let bodies = bodies.map(|(body, message)| (format!("{HEADER}{body}"), message));
    for (text, message) in
        bodies.into_iter().chain(wholes.map(|(text, message)| (text.into(), message)))
    {
        let lock = Lock::with_text(&text);
        assert_eq!(lock.errors(&game()), [message]);
        assert!(game().update_lock(lock.path(), &[]).is_err());
        assert_eq!(lock.text(), text);
    }
}

#[test]
fn no_cut_of_a_lock_panics() {
    for end in 0..TEXT.len() {
        Lock::with_text(&TEXT[..end]).errors(&game());
    }
}

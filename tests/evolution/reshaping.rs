//! Fields and variants that are added, removed, reordered or renamed.

use four_scene::{SceneComponent, SceneValue};

use crate::builds::*;
use crate::support::*;

mod old {
    use super::*;

    #[derive(SceneComponent)]
    pub struct Unit {
        pub hp: u8,
        pub speed: f32,
        pub stance: Stance,
    }

    #[derive(SceneValue)]
    pub enum Stance {
        Idle,
        Guard { radius: u8 },
        Flee,
    }

    pub fn unit(stance: Stance) -> [Vec<u8>; 2] {
        saved_by(Unit { hp: 5, speed: 0.1, stance })
    }
}

#[derive(SceneValue, Debug, PartialEq)]
enum Stance {
    Charge,
    #[scene(alias = "Guard")]
    Hold {
        #[scene(default)]
        facing: u8,
        radius: u64,
    },
    Idle {
        bored: Option<bool>,
    },
}

#[test]
fn values_keep_their_meaning_when_fields_and_variants_move() {
    #[derive(SceneComponent, Debug, PartialEq)]
    #[scene(name = "actor", alias = "unit")]
    struct Actor {
        stance: Stance,
        #[scene(default)]
        armour: u8,
        speed: f64,
        #[scene(alias = "hp")]
        health: Option<i32>,
    }
    let actor = |stance| Actor { stance, armour: 0, speed: 0.1, health: Some(5) };
    for (old, new) in [
        (old::Stance::Guard { radius: 3 }, actor(Stance::Hold { facing: 0, radius: 3 })),
        (old::Stance::Idle, actor(Stance::Idle { bored: None })),
    ] {
        for scene in Build::with::<Actor>().load_all(old::unit(old)) {
            assert_eq!((scene.get(node()), scene.warnings()), (Some(&new), &[][..]));
        }
    }
    for file in old::unit(old::Stance::Flee) {
        let expected = r#"stance: unknown variant "Flee"; expected "Charge", "Hold" or "Idle""#;
        assert_eq!(problems(Build::with::<Actor>().load(&file)), [expected]);
    }
}

#[test]
fn fields_of_one_type_that_swap_places_are_not_mixed_up() {
    #[derive(SceneComponent)]
    #[scene(name = "size")]
    struct Before {
        width: u8,
        height: u8,
    }
    #[derive(SceneComponent)]
    #[scene(name = "size")]
    struct After {
        height: u8,
        width: u8,
    }
    for scene in Build::with::<After>().load_all(saved_by(Before { width: 1, height: 2 })) {
        assert_eq!(scene.get::<After>(node()).map(|size| (size.width, size.height)), Some((1, 2)));
    }
}

#[test]
fn a_rename_without_an_alias_is_never_just_a_default() {
    #[derive(SceneComponent)]
    #[scene(name = "unit")]
    struct Renamed {
        #[scene(default)]
        hps: u8,
        speed: f32,
        stance: old::Stance,
    }
    let build = Build::with::<Renamed>();
    for scene in build.load_all(old::unit(old::Stance::Idle)) {
        assert_eq!(
            summary(scene.warnings()),
            [r#"hp: unknown field (did you mean "hps"?); it is kept as it is"#]
        );
        assert_eq!(build.saved(&scene).0, r#""unit":{"hp":5,"hps":0,"speed":0.1,"stance":"Idle"}"#);
    }
}

#[test]
fn discarded_fields_and_retired_components_go_quietly() {
    #[derive(SceneComponent)]
    #[scene(name = "unit", discard = "hp", discard = "stance")]
    struct Slim {
        speed: f32,
    }
    #[derive(SceneComponent)]
    #[scene(name = "unit", discard)]
    struct Bare;
    let mut retired = Build::bare();
    retired.0.retire("unit").unwrap();
    for (build, expected) in [
        (Build::with::<Slim>(), r#""unit":{"speed":0.1}"#),
        (Build::with::<Bare>(), r#""unit":{}"#),
        (retired, ""),
    ] {
        for scene in build.load_all(old::unit(old::Stance::Idle)) {
            assert_eq!((scene.warnings(), build.saved(&scene).0.as_str()), (&[][..], expected));
        }
    }
}

#[test]
fn a_type_that_moves_or_is_renamed_in_rust_changes_no_byte() {
    #[derive(SceneComponent)]
    #[scene(name = "unit")]
    struct Elsewhere {
        hp: u8,
        speed: f32,
        stance: Posture,
    }
    #[derive(SceneValue)]
    enum Posture {
        Idle,
        Guard { radius: u8 },
        Flee,
    }
    assert_eq!(
        saved_by(Elsewhere { hp: 5, speed: 0.1, stance: Posture::Flee }),
        old::unit(old::Stance::Flee)
    );
}

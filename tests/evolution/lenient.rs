//! Components whose reading is total.

use std::num::NonZeroU8;

use four_scene::serde_json::Value;
use four_scene::{BoxError, SceneComponent};

use crate::builds::*;
use crate::support::*;

#[derive(SceneComponent, Debug, Default, PartialEq)]
#[scene(lenient, default, validate = is_audible)]
struct Sound {
    volume: u8,
    pitch: f32,
    channels: Option<NonZeroU8>,
}

fn is_audible(sound: &Sound) -> Result<(), &'static str> {
    if sound.pitch < 0.0 { Err("a pitch cannot be negative") } else { Ok(()) }
}

#[track_caller]
fn assert_reads<T: SceneComponent + std::fmt::Debug + PartialEq>(
    components: &str,
    expected: T,
    warnings: &[&str],
) {
    for scene in Build::with::<T>().load_all(files_with(components)) {
        assert_eq!(scene.get(node()), Some(&expected));
        assert_eq!(summary(scene.warnings()), warnings);
    }
}

#[test]
fn it_takes_what_fits_and_warns_of_the_rest() {
    let loud = || Sound { volume: 9, ..Sound::default() };
    assert_reads(r#""sound": null"#, Sound::default(), &[]);
    assert_reads(
        r#""sound": [1]"#,
        Sound::default(),
        &["expected an object, found a list of 1 item; a default takes its place"],
    );
    assert_reads(
        r#""sound": {"volume": 9, "pitch": true}"#,
        loud(),
        &["pitch: expected a number, found true; a default takes its place"],
    );
    assert_reads(
        r#""sound": {"volume": 9, "channels": 0}"#,
        loud(),
        &["channels: expected an integer other than 0, found 0; a default takes its place"],
    );
    assert_reads(
        r#""sound": {"pitch": -1}"#,
        Sound::default(),
        &["a pitch cannot be negative; a default takes its place"],
    );
}

#[test]
fn enums_newtypes_and_failed_migrations_fall_back_too() {
    #[derive(SceneComponent, Debug, Default, PartialEq)]
    #[scene(lenient, default)]
    enum Weather {
        Rain,
        #[default]
        Sun,
    }
    #[derive(SceneComponent, Debug, PartialEq)]
    #[scene(lenient, version = 2, migrate = refuse)]
    struct Wind(#[scene(default)] u8);
    fn refuse(_: u32, _: &mut Value) -> Result<(), BoxError> {
        Err("no".into())
    }
    assert_reads(r#""weather": "Rain""#, Weather::Rain, &[]);
    assert_reads(
        r#""weather": "Hail""#,
        Weather::Sun,
        &[r#"unknown variant "Hail"; expected "Rain" or "Sun"; a default takes its place"#],
    );
    assert_reads(
        r#""wind@2": 300"#,
        Wind(0),
        &["expected an integer from 0 to 255, found 300; a default takes its place"],
    );
    assert_reads(
        r#""wind": 3"#,
        Wind(0),
        &["migrating from version 1 to 2 failed: no; a default takes its place"],
    );
}

const NEWER: &str = r#""sound@5":{"reverb":1,"volume":9}"#;

#[test]
fn a_newer_payload_is_written_back_until_it_is_edited() {
    let build = Build::with::<Sound>();
    for mut scene in build.load_all(files_with(NEWER)) {
        assert_eq!(
            summary(scene.warnings()),
            [
                "version 5 is newer than this build's 1; what fits is read, and all of it is kept until the component is edited"
            ]
        );
        let copy = scene.duplicate(node()).unwrap();
        scene.despawn(node()).unwrap();
        assert_eq!(build.saved(&scene), (NEWER.into(), vec![]));
        scene.get_mut::<Sound>(copy).unwrap().volume += 1;
        assert_eq!(
            build.saved(&scene),
            (r#""sound":{"volume":10,"pitch":0.0,"channels":null}"#.into(), vec![String::new()])
        );
    }
}

#[test]
fn with_discard_a_newer_payload_is_not_written_back() {
    #[derive(SceneComponent)]
    #[scene(name = "sound", lenient, discard)]
    struct Forgetful {
        volume: Option<u8>,
    }
    let build = Build::with::<Forgetful>();
    for scene in build.load_all(files_with(NEWER)) {
        assert_eq!(build.saved(&scene), (r#""sound":{"volume":9}"#.into(), vec![]));
    }
}

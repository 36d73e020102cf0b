//! Skins and clips in both formats.

use four_scene::{
    Channel, Clip, DiagnosticKind, Document, Interpolation, Limits, LoadOptions, Property,
    SaveOptions, Scene, Skin,
};

use crate::support::*;

fn with_channel(fields: &str) -> String {
    let clip = format!(r#"{{"channels": [{{"target": {{"$node": "n"}}, {fields}}}]}}"#);
    file(&format!("\"nodes\": [{{\"id\": \"n\"}}],\n\"animations\": {{\"c\": {clip}}}"))
}

#[test]
fn they_are_spelled_by_id_with_every_field() {
    let expected = r#""skins":{"skin":{"name":"skin","nodes":[{"$node":"body"}],
        "joints":[{"$node":"arm"},{"$node":"hand"}],"inverse_bind_matrices":[]}},
        "animations":{"wave":{"name":"wave","root":null,"channels":[
        {"target":{"$node":"hand"},"target_name":"hand","property":"translation",
        "interpolation":"linear","times":[0.0,2.0],"values":[0.0,0.0,0.0,2.0,4.0,6.0]},
        {"target":{"$node":"lamp"},"target_name":"","property":"scale",
        "interpolation":"linear","times":[0.0],"values":[3.0,3.0,3.0]}]}}}"#;
    for loaded in reloads_with(&rigged(), &LoadOptions::new()) {
        assert!(compact(&loaded).ends_with(&expected.split_whitespace().collect::<String>()));
    }
}

#[test]
fn they_keep_their_ids_and_every_bit() {
    let mut scene = rigged();
    let mut skin = Skin::new("more", [id("arm")]);
    skin.inverse_bind_matrices = [[7.038531e-26; 16]].into();
    let values = [0.1, -0.0, 1e-45];
    let channel =
        Channel::new(id("body"), Property::MorphWeights, Interpolation::CubicSpline, [0.5], values);
    let skin_id = scene.add_skin(skin.clone()).unwrap();
    let clip_id = scene.add_clip(Clip::new("blink", [channel])).unwrap();
    for loaded in reloads_with(&scene, &LoadOptions::new()) {
        assert_eq!(loaded.skin(skin_id), Some(&skin));
        let channel = &loaded.clip(clip_id).unwrap().channels[0];
        assert_eq!(
            format!("{} {:?}", channel.target_name, channel.values),
            "body [0.1, -0.0, 1e-45]"
        );
        assert_eq!(loaded.find_clip(None, "wave"), "wave".parse().ok());
    }
    let raw = values.map(f32::to_le_bytes).concat();
    assert!(scene.to_bytes().unwrap().windows(raw.len()).any(|bytes| bytes == raw));
}

#[test]
fn a_channel_that_could_not_be_sampled_is_a_located_error() {
    for (fields, expected) in [
        (r#""property": "scale", "times": [], "values": []"#, "times: a channel needs a keyframe"),
        (
            r#""property": "scale", "times": [1, 1], "values": []"#,
            "times[1]: expected a time after 1.0, found 1.0",
        ),
        (
            r#""property": "rotation", "times": [0], "values": [1]"#,
            "values: expected 4 numbers, found 1",
        ),
        (
            r#""property": "morph-weights", "interpolation": "cubic-spline", "times": [0], "values": [1]"#,
            "values: expected a multiple of 3 numbers, found 1",
        ),
        (
            r#""property": "scale", "times": [0], "values": [1, "NaN", 1]"#,
            "values[1]: expected a finite number, found NaN",
        ),
    ] {
        let error = Document::from_json(&with_channel(fields)).unwrap_err();
        assert_eq!(summary(error.diagnostics()), [format!("animations.c.channels[0].{expected}")]);
        assert_eq!(error.diagnostics()[0].line(), Some(2));
    }
}

#[test]
fn an_edit_is_checked_as_a_file_is() {
    let (mut scene, skin_id) = (rigged(), "skin".parse().unwrap());
    let mut skin = scene.skin(skin_id).unwrap().clone();
    skin.inverse_bind_matrices = [[0.0; 16]].into();
    let expected = "inverse_bind_matrices: expected one for each of 2 joints, found 1";
    assert_eq!(problems(scene.add_skin(skin.clone())), [expected]);
    assert_eq!(problems(scene.set_skin(skin_id, skin)), [format!("skins.skin.{expected}")]);
    assert_eq!(scene.remove_skin(skin_id).unwrap().name, "skin");
    assert_eq!(problems(scene.remove_skin(skin_id)), [format!("there is no skin {skin_id}")]);
}

#[test]
fn a_clip_from_a_newer_build_can_be_kept() {
    let text = with_channel(r#""property": "colour", "times": [0], "values": [1]"#);
    assert_eq!(Scene::from_json(&text).unwrap_err().kind(), DiagnosticKind::InvalidValue);
    let options = LoadOptions::new().keep_invalid(true);
    let scene = Scene::from_json_with(&text, &options).unwrap();
    let scene = Scene::from_bytes_with(&scene.to_bytes().unwrap(), &options).unwrap();
    assert_eq!((scene.warnings().len(), scene.clips(None).count()), (1, 0));
    assert!(compact(&scene).ends_with(r#""property":"colour","times":[0],"values":[1]}]}}}"#));
}

#[test]
fn unknown_fields_are_kept_and_follow_a_copy() {
    let text = with_channel(
        r#""property": "scale", "times": [0], "values": [1, 1, 1], "pole": {"$node": "n"}"#,
    )
    .replace(r#""channels""#, r#""speed": 1.50, "channels""#);
    let mut scene = Scene::from_json(&text).unwrap();
    let fields: Vec<_> = scene.warnings().iter().map(|warning| warning.field().unwrap()).collect();
    assert_eq!(fields, ["animations.c.speed", "animations.c.channels[0].pole"]);
    let copy = scene.duplicate(id("n")).unwrap();
    for loaded in reloads_with(&scene, &LoadOptions::new()) {
        for node in ["n".to_owned(), copy.to_string()] {
            assert!(
                compact(&loaded)
                    .contains(&format!(r#""pole":{{"$node":"{node}"}}}}],"speed":1.50}}"#))
            );
        }
    }
}

#[test]
fn a_missing_target_is_reported_and_kept() {
    let mut scene = rigged();
    scene.despawn(id("hand")).unwrap();
    let expected = |absent| {
        ["skins.skin.joints[1]", "animations.wave.channels[0].target"]
            .map(|field| format!("{field}: refers to node hand, which is not in the {absent}"))
    };
    assert_eq!(
        summary(scene.to_json_with(&SaveOptions::new()).unwrap().1.warnings()),
        expected("scene")
    );
    for loaded in reloads_with(&scene, &LoadOptions::new()) {
        assert_eq!(summary(loaded.warnings()), expected("file"));
    }
    let error = scene.joint_matrices("skin".parse().unwrap()).unwrap_err();
    assert_eq!(error.kind(), DiagnosticKind::NoSuchNode);
}

#[test]
fn a_file_that_would_nest_too_deeply_is_not_written() {
    let limits = Limits::new().max_nesting(4);
    let error = rigged().to_bytes_with(&SaveOptions::new().limits(limits)).unwrap_err();
    assert_eq!(
        (error.kind(), error.diagnostics()[0].field()),
        (DiagnosticKind::Limit, Some("animations"))
    );
}

#[test]
fn no_altered_byte_of_a_binary_file_causes_a_panic() {
    const HEADER: usize = 19;
    let mut scene = rigged();
    scene.embed_bytes("a", [1, 2, 3]);
    let bytes = scene.to_bytes().unwrap();
    let end = bytes.len() - 4;
    for (place, byte) in
        (HEADER..end).flat_map(|place| [0, 1, b'9', 0xFF].map(|byte| (place, byte)))
    {
        let mut altered = bytes[..end].to_vec();
        altered[place] = byte;
        altered.extend(crc32fast::hash(&altered[HEADER..]).to_le_bytes());
        if let Ok(mut loaded) = Scene::from_bytes(&altered) {
            _ = (loaded.apply_clip("wave".parse().unwrap(), 1.0), loaded.to_json());
        }
    }
}

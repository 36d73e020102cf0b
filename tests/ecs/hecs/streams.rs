//! Saving to bytes and streams, and loading from them.

use std::io::{self, Read};

use four_scene::{
    DiagnosticKind, Format, Limits, LoadOptions, SaveOptions, SceneValue, load_meta_from,
};
use scenes::Selection;

use crate::adapter::*;
use crate::shared::support::*;

#[derive(Debug, PartialEq, SceneValue)]
struct Slot {
    title: String,
}

components! {
    struct Chain(Option<Box<Chain>>, u8);
}

#[test]
fn a_stream_has_the_world_and_the_meta_of_that_save() {
    let mut world = World::new();
    let knight = spawn(&mut world, "knight", (Health { current: 9 },));
    spawn(&mut world, "wolf", (Follow { target: knight },));
    let (plain, slot) = (text(&mut world), Slot { title: "The harbour".into() });
    for format in [Format::Text, Format::Binary] {
        let options = SaveOptions::new().format(format);
        let mut capture = scenes::capture_with(&mut world, Selection::all(), &options).unwrap();
        capture.set_meta(&slot).unwrap();
        let mut stream = Vec::new();
        capture.write_to(&mut stream).unwrap();
        assert_eq!(stream.starts_with(b"{"), format == Format::Text);

        let (mut other, options) = (World::new(), LoadOptions::new());
        assert_eq!(load_meta_from(&*stream, &options).unwrap().as_ref(), Some(&slot));
        scenes::load_from(&mut other, &*stream, Selection::all(), &options).unwrap();
        let [wolf, knight] = ["wolf", "knight"].map(|name| one(&mut other, name));
        assert_eq!(target(&other, wolf), knight);
    }
    assert_eq!(text(&mut world), plain);
}

#[test]
fn a_stream_that_fails_is_an_error_and_changes_nothing() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }
    let mut world = World::new();
    spawn(&mut world, "knight", ());
    let (before, empty) = (text(&mut world), file(r#""nodes": []"#));
    let stream = empty.as_bytes().chain(Broken);
    let error = scenes::load_from(&mut world, stream, Selection::all(), &LoadOptions::new());
    assert_eq!(error.unwrap_err().io_error().unwrap().kind(), io::ErrorKind::ConnectionReset);
    assert_eq!(text(&mut world), before);

    let full = scenes::capture(&mut world).unwrap().write_to(&mut [0; 8][..]).unwrap_err();
    assert_eq!(full.io_error().unwrap().kind(), io::ErrorKind::WriteZero);
}

#[test]
fn an_endless_stream_is_refused_at_the_limit() {
    let options = LoadOptions::new().limits(Limits::new().max_file_size(1000));
    let error = scenes::load_from(&mut World::new(), io::repeat(b' '), Selection::all(), &options);
    assert_eq!(error.unwrap_err().kind(), DiagnosticKind::Limit);
}

#[test]
fn a_capture_refuses_just_the_nesting_that_a_scene_does() {
    let outcomes = (0..300).step_by(7).map(|depth| {
        let chain = || (0..depth).fold(Chain(None, 0), |it, _| Chain(Some(it.into()), 0));
        let mut scene = four_scene::Scene::new();
        let node = scene.spawn("");
        scene.insert(node, chain()).unwrap();
        let mut world = World::new();
        world.spawn((node, chain()));
        let captured = scenes::capture(&mut world).and_then(|it| it.to_bytes());
        assert_eq!(captured.ok().map(|it| it.0), scene.to_bytes().ok(), "at a depth of {depth}");
        scene.to_bytes().is_ok()
    });
    let outcomes = Vec::from_iter(outcomes);
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
}

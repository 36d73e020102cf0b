use four_scene::{
    BoxError, Context, DiagnosticKind, LoadOptions, Registry, SaveOptions, Scene, SceneComponent,
    Via,
};

use super::support::*;
use crate::adapter::scenes::Selection;
use crate::adapter::*;

plain_components! {
    struct Forgotten;

    /// Stands for a type from another crate.
    #[derive(Clone, Debug, PartialEq)]
    struct Joint { other: Entity, length: u8 }

}

#[derive(SceneComponent)]
#[scene(name = "joint")]
struct SavedJoint {
    other: Entity,
    length: u32,
}

impl Via<Joint> for SavedJoint {
    fn save(joint: &Joint, _: &Context) -> Result<Self, BoxError> {
        Ok(Self { other: joint.other, length: joint.length.into() })
    }

    fn load(self, _: &Context) -> Result<Joint, BoxError> {
        Ok(Joint { other: self.other, length: self.length.try_into()? })
    }
}

four_scene::stand_in!(Joint, via = SavedJoint);

components! {
    /// Has neither `Clone` nor `Default`.
    #[scene(validate = Self::check)]
    struct Fuse {
        length: u32,
        #[scene(transient)]
        sparks: u32,
        #[scene(transient, snapshot)]
        lit_by: Option<Entity>,
    }
}

impl Fuse {
    fn check(&self) -> Result<(), &'static str> {
        if self.length == 0 { Err("too short") } else { Ok(()) }
    }
}

#[test]
fn a_type_without_a_codec_is_refused_by_name_and_nothing_changes() {
    let mut world = World::new();
    let crates = [(); 3].map(|()| spawn(&mut world, "crate", (Forgotten, Cache(1))));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.scene.json");
    let error = scenes::save(&mut world, &path).unwrap_err();
    let [problem] = error.diagnostics() else { panic!("{error}") };
    assert_eq!((problem.kind(), problem.occurrences()), (DiagnosticKind::Registry, 3));
    assert!(problem.message().contains("claims::Forgotten`; derive `SceneComponent`"), "{error}");
    assert!(!path.exists());
    assert!(crates.iter().all(|&it| id(&world, it).is_none() && get(&world, it) == Some(Cache(1))));

    let options = SaveOptions::new().skip_unregistered(true);
    let report = scenes::save_with(&mut world, &path, Selection::all(), &options).unwrap();
    assert!(report.warnings()[0].message().ends_with("Forgotten`, so it is left out"));
    assert_eq!(Scene::load(&path).unwrap().len(), 3);
    assert!(scenes::to_scene_with(&mut world, Selection::all(), &options.strict(true)).is_err());
}

#[test]
fn a_marked_part_takes_descendants_and_ignores_the_rest() {
    let mut world = World::new();
    spawn(&mut world, "window", (Forgotten,));
    let cart = spawn(&mut world, "cart", (Saved,));
    let wheel = spawn(&mut world, "wheel", ());
    let dust = spawn(&mut world, "dust", (scenes::Transient,));
    let mote = spawn(&mut world, "mote", (Saved, Forgotten));
    for (child, parent) in [(wheel, cart), (dust, wheel), (mote, dust)] {
        set_parent(&mut world, child, parent);
    }
    let scene =
        scenes::to_scene_with(&mut world, Selection::marked::<Saved>(), &SaveOptions::new());
    assert_eq!(names(&scene.unwrap()), ["cart", "wheel"]);
    assert_eq!(id(&world, mote), None);
}

#[test]
fn a_stand_in_saves_a_type_from_another_crate() {
    let mut world = World::new();
    let door = spawn(&mut world, "door", ());
    spawn(&mut world, "frame", (Joint { other: door, length: 7 },));
    let saved = text(&mut world);
    let mut world = world_of(&saved);
    let (door, frame) = (one(&mut world, "door"), one(&mut world, "frame"));
    assert_eq!(get(&world, frame), Some(Joint { other: door, length: 7 }));
}

#[test]
fn a_file_that_fails_on_its_way_into_a_world_changes_nothing() {
    let too_long = || {
        let members = r#""globals": {"score": 1}, "nodes": [
            {"id": "door", "name": "former", "components": {"health": {"current": 1}}},
            {"name": "new", "components": {"follow": {"target": {"$node": "gone"}}}},
            {"components": {"joint": {"other": {"$node": "door"}, "length": 700}}}
        ]"#;
        Scene::from_json(&file(members)).unwrap()
    };
    let mut world =
        world_of(&file(r#""nodes": [{"id": "door", "name": "door"}, {"name": "rug"}]"#));
    set_global(&mut world, Score(2));
    let (saved, count) = (text(&mut world), entity_count(&world));
    let error = scenes::spawn(&mut world, too_long()).unwrap_err();
    assert_eq!(error.diagnostics()[0].component(), Some("joint"));
    assert!(scenes::replace(&mut world, Selection::all(), too_long()).is_err());
    assert_eq!((text(&mut world), entity_count(&world)), (saved, count));
}

#[test]
fn a_type_outside_the_given_registry_is_unclaimed() {
    let mut world = World::new();
    spawn(&mut world, "player", (Health { current: 1 },));
    let options = SaveOptions::new().registry(Registry::new());
    let error = scenes::to_scene_with(&mut world, Selection::all(), &options).unwrap_err();
    assert!(error.to_string().contains("Health`"), "{error}");
}

#[test]
fn saving_leaves_components_alone_and_a_snapshot_has_their_state() {
    let mut world = World::new();
    let torch = spawn(&mut world, "torch", ());
    let bomb = spawn(&mut world, "bomb", (Fuse { length: 3, sparks: 5, lit_by: Some(torch) },));
    let scene = scenes::to_scene(&mut world).unwrap();
    edit(&mut world, bomb, |fuse: &mut Fuse| {
        assert_eq!((fuse.sparks, fuse.lit_by), (5, Some(torch)))
    });

    for is_snapshot in [false, true] {
        let (bytes, _) = scene.to_bytes_with(&SaveOptions::new().snapshot(is_snapshot)).unwrap();
        let mut world = World::new();
        let strictly = LoadOptions::new().strict(true);
        scenes::spawn(&mut world, Scene::from_bytes_with(&bytes, &strictly).unwrap()).unwrap();
        let (bomb, torch) = (one(&mut world, "bomb"), one(&mut world, "torch"));
        let lit_by = is_snapshot.then_some(torch);
        edit(&mut world, bomb, |fuse: &mut Fuse| {
            assert_eq!((fuse.sparks, fuse.lit_by), (0, lit_by))
        });
    }
}

#[test]
fn every_invalid_component_is_reported_with_its_node() {
    let mut world = World::new();
    for name in ["a", "b"] {
        spawn(&mut world, name, (Fuse { length: 0, sparks: 0, lit_by: None },));
    }
    let error = scenes::to_scene(&mut world).unwrap_err();
    assert_eq!(kinds(error.diagnostics()), [DiagnosticKind::InvalidValue; 2]);
    assert!(
        error.to_string().starts_with("node \"a\"") && error.to_string().ends_with("too short")
    );
}

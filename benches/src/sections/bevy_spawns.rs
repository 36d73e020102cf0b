//! A thousand spawns of a small prefab in a Bevy app, as a scene asset and as a `DynamicWorld`.

use std::time::Duration;

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, AssetServer, Assets};
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use bevy_transform::components::{GlobalTransform, Transform, TransformTreeChanged};
use bevy_world_serialization::{DynamicWorld, DynamicWorldRoot, WorldSerializationPlugin};
use four_scene::bevy_0_20::{self as scenes, FourScenePlugin, SceneAssetRoot};

use crate::measure::clock;
use crate::options::Options;
use crate::report::table::{Table, grouped, multiple};
use crate::report::{Limit, Targets};

const SPAWNS: usize = 1_000;

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Barrel {
    range: f32,
    base: Entity,
}

/// An app that has `others` entities beside the prefab, which it has loaded both ways.
fn app(others: usize) -> (App, SceneAssetRoot, DynamicWorldRoot) {
    let folder = tempfile::tempdir().unwrap();
    let assets =
        AssetPlugin { file_path: folder.path().to_str().unwrap().into(), ..Default::default() };
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin::default(),
        assets,
        WorldSerializationPlugin,
        FourScenePlugin::default(),
    ));
    app.register_type::<(Barrel, Name, ChildOf, Children, Transform, GlobalTransform, TransformTreeChanged)>();

    let mut turret = World::new();
    turret.insert_resource(app.world().resource::<AppTypeRegistry>().clone());
    let base = turret.spawn((Name::new("base"), Transform::IDENTITY)).id();
    turret.spawn((
        Name::new("barrel"),
        Transform::from_xyz(0.0, 1.0, 0.0),
        ChildOf(base),
        Barrel { range: 9.0, base },
    ));
    let types = turret.resource::<AppTypeRegistry>().clone();
    let mut named = turret.query_filtered::<Entity, With<Name>>();
    let builder = bevy_world_serialization::DynamicWorldBuilder::from_world;
    let dynamic = builder(&turret, &types.read()).extract_entities(named.iter(&turret)).build();
    scenes::SceneApp::save_as::<Barrel>(&mut turret, Default::default());
    scenes::save(&mut turret, folder.path().join("turret.scene.json")).unwrap();

    let theirs = app.world_mut().resource_mut::<Assets<DynamicWorld>>().add(dynamic);
    let server = app.world().resource::<AssetServer>().clone();
    let ours = server.load("turret.scene.json");
    while !server.is_loaded(&ours) {
        assert!(!server.load_state(&ours).is_failed());
        app.update();
    }
    app.world_mut().spawn_batch(vec![Transform::IDENTITY; others]);
    app.update();
    (app, SceneAssetRoot(ours), DynamicWorldRoot(theirs))
}

/// The time of the frames that spawn `at_once` each, less that of as many idle ones.
fn sample(app: &mut App, root: impl Bundle + Clone, at_once: usize) -> Duration {
    let (mut roots, frames) = (Vec::new(), SPAWNS / at_once);
    let ((), idle) = clock::time(|| (0..frames).for_each(|_| app.update()));
    let ((), busy) = clock::time(|| {
        for _ in 0..frames {
            roots.extend((0..at_once).map(|_| app.world_mut().spawn(root.clone()).id()));
            app.update();
        }
    });
    let world = app.world_mut();
    assert_eq!(world.query::<&Barrel>().iter(world).count(), SPAWNS);
    roots.into_iter().for_each(|root| _ = world.despawn(root));
    app.update();
    busy.saturating_sub(idle)
}

pub fn run(options: &Options, targets: &mut Targets) {
    let samples = options.samples_or(15);
    let mut table =
        Table::new(&format!("1,000 spawns of a prefab of two nodes in Bevy ({samples} samples)"));
    for (others, at_once) in [(0, SPAWNS), (10_000, SPAWNS), (10_000, 10)] {
        let (mut app, ours, theirs) = app(others);
        let rounds = (0..samples).map(|_| {
            [sample(&mut app, ours.clone(), at_once), sample(&mut app, theirs.clone(), at_once)]
        });
        let rounds = Vec::from_iter(rounds);
        let [ours, theirs] =
            [0, 1].map(|at| rounds.iter().map(|round| round[at]).min().unwrap().as_secs_f64());
        table.push([
            ("Other entities", grouped(others)),
            ("In each frame", grouped(at_once)),
            ("SceneAssetRoot ms", format!("{:.2}", ours * 1e3)),
            ("DynamicWorldRoot ms", format!("{:.2}", theirs * 1e3)),
            ("Ratio", multiple(ours / theirs)),
        ]);
        let target = format!(
            "Spawning {at_once} a frame beside {} entities, against DynamicWorld",
            grouped(others)
        );
        targets.ratio(target, Some(ours / theirs), Limit::AtMost(1.0));
    }
    table.print();
}

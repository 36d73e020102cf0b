//! A project's prefabs in memory, and the components that they use.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::sync::{Arc, Mutex};

use four_scene::serde_json::{Value, json};
use four_scene::{
    BoxError, LoadOptions, NodeId, OverridePart, Resolver, Scene, SceneComponent, SceneValue,
};

pub use crate::common::{id, instance, nodes, outline};

#[derive(SceneComponent, Clone, Debug, Default, PartialEq)]
#[scene(default, alias = "creature", validate = Self::check)]
pub struct Enemy {
    pub is_boss: bool,
    #[scene(alias = "attributes")]
    pub stats: Stats,
    pub offset: [f32; 3],
    pub tiles: Vec<u8>,
    pub loot: Vec<Loot>,
    pub prices: BTreeMap<String, u32>,
    pub tags: BTreeSet<String>,
    pub gait: Gait,
    pub target: Option<NodeId>,
}

impl Enemy {
    pub const MOST_POINTS: u32 = 100;

    fn check(&self) -> Result<(), BoxError> {
        let is_fair = self.stats.hp + self.stats.speed <= Self::MOST_POINTS;
        if is_fair { Ok(()) } else { Err("too strong".into()) }
    }
}

#[derive(SceneValue, Clone, Debug, Default, PartialEq)]
pub struct Stats {
    #[scene(alias = "health")]
    pub hp: u32,
    pub speed: u32,
}

#[derive(SceneValue, Clone, Debug, PartialEq)]
pub struct Loot {
    pub name: String,
    pub count: u32,
}

#[derive(SceneValue, Clone, Debug, Default, PartialEq)]
pub enum Gait {
    #[default]
    Still,
    Walk {
        pace: u32,
        sway: u32,
    },
    Fly {
        pace: u32,
        height: u32,
    },
}

#[derive(SceneComponent, Debug, PartialEq)]
pub struct Terrain(pub Vec<u8>);

pub fn loot(name: &str, count: u32) -> Loot {
    Loot { name: name.into(), count }
}

pub fn orc() -> Enemy {
    Enemy {
        stats: Stats { hp: 10, speed: 1 },
        tiles: vec![0; 48],
        loot: vec![loot("axe", 1), loot("coin", 5), loot("bone", 2)],
        prices: [("ale".into(), 2), ("pie".into(), 4)].into(),
        gait: Gait::Walk { pace: 1, sway: 1 },
        ..Enemy::default()
    }
}

pub fn enemy<'s>(scene: &'s mut Scene, node: &str) -> &'s mut Enemy {
    scene.get_mut(id(node)).unwrap()
}

pub fn field(path: &str) -> OverridePart {
    OverridePart::field("enemy", path)
}

/// The paths that an instance overrides in `enemy`, and how `Debug` shows any other part.
pub fn overridden(scene: &Scene, instance: &str) -> Vec<String> {
    let spelled = |part: &OverridePart| match part {
        OverridePart::Field { component, field } if component == "enemy" => field.clone(),
        other => format!("{other:?}"),
    };
    scene.overrides(id(instance)).unwrap().iter().map(|it| spelled(it.part())).collect()
}

#[derive(Clone, Default)]
pub struct Project(Arc<Mutex<BTreeMap<String, Vec<u8>>>>);

impl Resolver for Project {
    fn read(&self, source: &str) -> io::Result<Vec<u8>> {
        self.0.lock().unwrap().get(source).cloned().ok_or(ErrorKind::NotFound.into())
    }

    fn write(&self, source: &str, content: &[u8]) -> io::Result<()> {
        self.0.lock().unwrap().insert(source.into(), content.to_vec());
        Ok(())
    }
}

impl Project {
    /// With the prefab `camp`: tent(orc(club) bed) fire.
    pub fn new() -> Self {
        let project = Self::default();
        let node = |(id, parent): (&str, Option<&str>)| {
            json!({"id": id, "name": id, "parent": parent}).to_string()
        };
        let tree = [
            ("tent", None),
            ("orc", Some("tent")),
            ("club", Some("orc")),
            ("bed", Some("tent")),
            ("fire", None),
        ];
        let mut camp = project.scene(&tree.map(node).join(","));
        camp.insert(id("orc"), orc()).unwrap();
        project.save("camp", &camp);
        project
    }

    pub fn options(&self) -> LoadOptions {
        LoadOptions::new().resolver(self.clone())
    }

    pub fn text(&self, source: &str) -> String {
        String::from_utf8(self.read(source).unwrap()).unwrap()
    }

    pub fn save(&self, source: &str, scene: &Scene) {
        self.write(source, scene.to_json().unwrap().as_bytes()).unwrap();
    }

    #[track_caller]
    pub fn load(&self, text: &str) -> Scene {
        Scene::from_json_with(text, &self.options()).unwrap()
    }

    #[track_caller]
    pub fn scene(&self, list: &str) -> Scene {
        self.load(&nodes(list))
    }

    /// A scene with an instance of `camp` under each of these ids.
    pub fn camps(&self, ids: &[&str]) -> Scene {
        self.scene(
            &Vec::from_iter(ids.iter().map(|id| instance(id, "camp", r#""lazy": false"#)))
                .join(","),
        )
    }

    pub fn edit(&self, source: &str, change: impl FnOnce(&mut Scene)) {
        let mut prefab = self.load(&self.text(source));
        change(&mut prefab);
        self.save(source, &prefab);
    }

    /// Saves a scene and loads it again, in both formats, which must agree.
    #[track_caller]
    pub fn reload(&self, scene: &Scene) -> Scene {
        let reloaded = self.load(&scene.to_json().unwrap());
        let by_binary =
            Scene::from_bytes_with(&scene.to_bytes().unwrap(), &self.options()).unwrap();
        assert_eq!(contents(&by_binary), contents(&reloaded));
        reloaded
    }

    #[track_caller]
    pub fn assert_round_trips(&self, scene: &Scene) {
        let reloaded = self.reload(scene);
        assert_eq!(contents(&reloaded), contents(scene));
        assert_eq!(reloaded.to_json().unwrap(), scene.to_json().unwrap());
    }
}

/// All that a scene holds, members included.
pub fn contents(scene: &Scene) -> Vec<Value> {
    let describe = |node| {
        let names = scene.component_names(node).into_iter();
        let components =
            BTreeMap::from_iter(names.map(|it| (it, scene.component_json(node, it).unwrap())));
        let (parent, position) = (
            scene.parent(node).map(|it| scene.spelling(it)),
            scene.transform(node).unwrap().position,
        );
        json!([
            scene.spelling(node),
            scene.name(node),
            parent,
            position,
            scene.is_visible(node),
            components
        ])
    };
    scene.nodes().map(describe).collect()
}

pub fn messages(scene: &Scene) -> Vec<String> {
    scene.warnings().iter().map(|warning| warning.message().to_owned()).collect()
}

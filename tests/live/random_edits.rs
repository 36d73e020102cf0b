//! Seeded random edits of a scene, through the API that a game or an editor has.

use fastrand::Rng;
use four_scene::serde_json::json;
use four_scene::{
    Channel, Clip, DiagnosticKind, Error, Interpolation, NodeId, OverridePart, Property, Scene,
    Skin,
};

use crate::game::{Light, Wire, contents};

/// Two instances give one id to their members, as when a scene and its prefab both make a node an
/// instance. Nothing else may fail a load.
#[track_caller]
pub fn assert_is_clash(error: &Error) {
    assert!(error.to_string().contains("is taken by"), "{error}");
}

pub struct Editor {
    pub random: Rng,
    /// The prefabs that it may instantiate.
    pub sources: &'static [&'static str],
}

impl Editor {
    pub fn edit(&mut self, scene: &mut Scene, most: usize) {
        scene.seed_ids(self.random.u64(..));
        for _ in 0..self.random.usize(1..=most) {
            let nodes: Vec<_> = scene.nodes().collect();
            let Some((&id, &other)) = self.random.choice(&nodes).zip(self.random.choice(&nodes))
            else {
                scene.spawn("first");
                continue;
            };
            let before = contents(scene);
            // The scene refuses some, such as a move under itself. The model test checks which.
            if let Err(error) = self.edit_node(scene, id, other) {
                if error.kind() != DiagnosticKind::InvalidArgument {
                    assert_is_clash(&error);
                }
                assert_eq!(contents(scene), before, "{error}");
            }
        }
    }

    fn edit_node(
        &mut self,
        scene: &mut Scene,
        id: NodeId,
        other: NodeId,
    ) -> four_scene::Result<()> {
        let (n, source) = (self.random.u8(..4), self.random.choice(self.sources));
        let light = || Light { hue: n, watts: 1, heat: 0 };
        match (self.random.u8(..44), source) {
            (0, _) => _ = scene.spawn("root"),
            (1..3, _) => _ = scene.spawn_child(id, "child")?,
            (3..5, _) => scene.reparent(id, other)?,
            (5..7, _) => scene.move_before(id, other)?,
            (7..9, _) => scene.despawn(id)?,
            (9, _) if scene.len() < 30 => _ = scene.duplicate(id)?,
            (10, _) => scene.rename(id, n.to_string())?,
            (11, _) => scene.transform_mut(id).unwrap().position[0] = n.into(),
            (12, _) => scene.set_visible(id, n < 2)?,
            (13, _) => scene.insert(id, light())?,
            (14, _) => scene.insert(id, Wire(other))?,
            (15, _) => _ = scene.remove::<Light>(id),
            (16, _) => scene.set_global(light()),
            (17, _) => scene.set_meta(&json!({"round": n}))?,
            (18, _) => scene.embed_bytes("blob", [n]),
            (19, _) => _ = scene.add_skin(Skin::new("skin", [id, other]))?,
            (20, _) => {
                let (property, kind) = (Property::Scale, Interpolation::Step);
                scene.add_clip(Clip::new(
                    "clip",
                    [Channel::new(id, property, kind, [0.0], [1.0; 3])],
                ))?;
            }
            (21..24, Some(source)) => scene.instantiate(id, source)?,
            (24, Some(source)) => scene.instantiate_lazy(id, source)?,
            (25, _) => scene.unpack(id)?,
            (26, _) => scene.pin(id, &OverridePart::field("light", "watts"))?,
            (27 | 28, _) => scene.load_subtree(id)?,
            (29, _) => scene.unload_subtree(id)?,
            (30, _) => scene.query_mut::<Light>().skip(n.into()).for_each(|(_, it)| it.hue = n),
            (31, _) => scene.for_each_with_transform(|_, _: &mut Wire, it| it.scale[0] = n.into()),
            (32, _) if scene.get::<Light>(id).is_some() => {
                scene.set_field_json(id, "light", "hue", &json!(n))?;
            }
            (33, _) => {
                let instances = scene.nodes().filter(|&it| scene.is_loaded(it));
                if let Some(instance) = self.random.choice(Vec::from_iter(instances))
                    && let Some(it) = self.random.choice(scene.overrides(instance)?)
                {
                    scene.revert(instance, it.node(), it.part())?;
                }
            }
            (34, _) => {
                let mut piece = Scene::with_seed(self.random.u64(..));
                let node = piece.spawn("appended");
                piece.insert(node, light())?;
                scene.append(id, piece)?;
            }
            (35, _) => {
                let clips = Vec::from_iter(scene.clips(None).map(|(id, _)| id));
                self.random.choice(clips).map(|clip| scene.apply_clip(clip, 0.0)).transpose()?;
            }
            (36, _) => match n {
                0 => scene.remove_meta(),
                1 => _ = scene.remove_global::<Light>(),
                2 => _ = scene.remove_embedded("blob"),
                _ => scene.global_mut::<Light>().into_iter().for_each(|it| it.watts += 1),
            },
            (37, _) => scene.reparent(id, None)?,
            // A member that has left goes back.
            (38 | 39, _) => {
                let home = |id| Some((id, scene.spelling(id).rsplit_once('/')?.0.parse().ok()?));
                let left = scene.nodes().filter(|&it| scene.instance_of(it).is_none());
                if let Some((id, instance)) =
                    self.random.choice(Vec::from_iter(left.filter_map(home)))
                {
                    scene.reparent(id, Some(instance).filter(|&it| scene.contains(it)))?;
                }
            }
            _ => scene.get_mut::<Light>(id).into_iter().for_each(|it| it.watts = n),
        }
        Ok(())
    }
}

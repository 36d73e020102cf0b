//! From a clip to transforms, and from transforms to a skin's matrices.

use foldhash::HashMap;

use super::no_such_entry;
use crate::base::error::Result;
use crate::base::id::Slot;
use crate::graph::{Graph, Storage};
use crate::model::node::{Matrix, multiply};
use crate::model::rig::{Clip, ClipReport, Property, RigId, Skin};

impl<H: Storage> Graph<H> {
    /// The node that each channel animates.
    pub fn bind(&self, clip: &Clip) -> impl Iterator<Item = Option<Slot>> {
        let mut by_name = None;
        clip.channels.iter().map(move |channel| {
            self.tree.slot(channel.target).or_else(|| {
                let by_name = by_name.get_or_insert_with(|| self.slots_by_name(clip));
                *by_name.get(channel.target_name.as_str())?
            })
        })
    }

    /// The named nodes under a clip's root. A name that several have leads to none: that is a guess.
    fn slots_by_name(&self, clip: &Clip) -> HashMap<&str, Option<Slot>> {
        let root = self.existing_or_scene(clip.root).into_iter();
        let mut by_name = HashMap::default();
        for slot in root.flat_map(|root| self.tree.subtree(root)) {
            let name = self.tree.node(slot).name.as_str();
            by_name.entry(name).and_modify(|known| *known = None).or_insert(Some(slot));
        }
        by_name.remove("");
        by_name
    }
}

impl Graph {
    pub fn apply_clip(&mut self, id: RigId, time: f32) -> Result<ClipReport> {
        let clip =
            self.ledger.sections.rigs.clips.get(id).ok_or_else(|| no_such_entry::<Clip>(id))?;
        let slots: Vec<_> = self.bind(clip).collect();
        let (mut report, mut value) = (ClipReport::default(), Vec::new());
        for (index, (channel, slot)) in clip.channels.iter().zip(slots).enumerate() {
            let Some(slot) = slot else {
                report.unbound_channels.push(index);
                continue;
            };
            channel.sample_into(time, &mut value);
            match channel.property {
                Property::Translation => {
                    self.tree.transform_mut(slot).position.copy_from_slice(&value)
                }
                Property::Rotation => {
                    self.tree.transform_mut(slot).rotation.copy_from_slice(&value)
                }
                Property::Scale => self.tree.transform_mut(slot).scale.copy_from_slice(&value),
                Property::MorphWeights => {
                    report.morph_weights.push((self.tree.node(slot).id, value.clone()));
                }
            }
        }
        Ok(report)
    }

    pub fn joint_matrices(&self, id: RigId) -> Result<Vec<Matrix>> {
        let skin = self.existing_entry::<Skin>(id)?;
        // Joints mostly follow their parents, which spares walking up to the root from each.
        let mut worlds: HashMap<Slot, Matrix> = HashMap::default();
        let matrix = |(index, &joint)| {
            let slot = self.existing(joint)?;
            let world = match worlds.get(&self.tree.parent(slot)) {
                Some(parent) => multiply(parent, &self.tree.node(slot).local_matrix()),
                None => self.tree.world_matrix(slot).expect("a joint is a node"),
            };
            worlds.insert(slot, world);
            let inverse_bind: Option<&Matrix> = skin.inverse_bind_matrices.get(index);
            Ok(inverse_bind.map_or(world, |inverse_bind| multiply(&world, inverse_bind)))
        };
        skin.joints.iter().enumerate().map(matrix).collect()
    }
}

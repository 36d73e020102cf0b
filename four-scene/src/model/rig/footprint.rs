//! The memory that an instance takes for the skins, clips and assets that it inherits.

use smol_str::SmolStr;

use super::{Channel, Clip, Entry, RigId, Rigs};
use crate::base::budget::{block, block_of, entry_of, table_of};
use crate::base::id::NodeId;
use crate::codec::json::Json;

/// To be saved, a float of a skin or a clip becomes text, a value of JSON, and text again.
#[cfg(feature = "import")]
pub(crate) const SAVED_FLOAT: u64 = 80;

impl Rigs {
    /// What saving the floats of the inherited skins and clips takes, once they are the scene's own.
    #[cfg(feature = "cli")]
    pub fn cost_of_saving_inherited(&self) -> u64 {
        let skins = self.skins.iter().filter(|&(id, _)| self.skins.instance_of(id).is_some());
        let clips = self.clips.iter().filter(|&(id, _)| self.clips.instance_of(id).is_some());
        let matrices = skins.map(|(_, skin)| 16 * skin.inverse_bind_matrices.len());
        let channels = clips.flat_map(|(_, clip)| &clip.channels);
        let floats = matrices.chain(channels.map(|it| it.times.len() + it.values.len()));
        floats.map(|count| SAVED_FLOAT * count as u64).sum()
    }

    /// Copies share their keyframes, matrices and embedded bytes.
    pub fn footprint(&self) -> u64 {
        let skins = self.skins.iter().map(|(_, skin)| {
            of_entry(skin)
                + block_of::<NodeId>(skin.nodes.len())
                + block_of::<NodeId>(skin.joints.len())
        });
        let clips = self.clips.iter().map(|(_, clip)| of_entry(clip) + of_channels(clip));
        let assets = self.assets().all().len();
        // Each key is listed under its instance, and each instance under its key.
        let assets = table_of::<(SmolStr, usize)>(assets) + entry_of::<NodeId>() * assets as u64;
        skins.chain(clips).sum::<u64>() + assets
    }
}

fn of_entry<T: Entry>(entry: &T) -> u64 {
    let unknown = of_unknown(|json| entry.restore_unknown(json));
    entry_of::<(T, [RigId; 4])>() + block(entry.name().len()) + unknown
}

fn of_channels(clip: &Clip) -> u64 {
    let each = clip.channels.iter().map(|channel| {
        block(channel.target_name.len()) + of_unknown(|json| channel.unknown.restore(json))
    });
    block_of::<Channel>(clip.channels.len()) + each.sum::<u64>()
}

fn of_unknown(restore: impl FnOnce(&mut Json)) -> u64 {
    let mut fields = Json::Object(Vec::new());
    restore(&mut fields);
    fields.footprint()
}

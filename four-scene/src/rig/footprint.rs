//! The memory that an instance takes for the skins, clips and assets that it inherits.

use smol_str::SmolStr;

use super::{Channel, Clip, Entry, RigId, Rigs};
use crate::asset::EmbeddedAssets;
use crate::budget::{block, block_of, entry_of, table_of};
use crate::id::NodeId;
use crate::json::Json;

impl Rigs {
    /// Copies share their keyframes, matrices and embedded bytes.
    pub fn footprint(&self) -> u64 {
        let skins = self.skins.iter().map(|(_, skin)| {
            of_entry(skin)
                + block_of::<NodeId>(skin.nodes.len())
                + block_of::<NodeId>(skin.joints.len())
        });
        let clips = self.clips.iter().map(|(_, clip)| of_entry(clip) + of_channels(clip));
        let assets = EmbeddedAssets::default().under(self.assets()).own.len();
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

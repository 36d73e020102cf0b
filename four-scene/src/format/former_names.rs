//! A component that a file has under more than one of its names.
//!
//! An older build writes its own name, and keeps the newer one as an unknown component. The current
//! name wins, and after it the alias that is listed first.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::{Loader, Site};
use crate::base::id::Slot;
use crate::codec::component::{Columns, ComponentInfo, NameUse, Payload, join_key, split_key};
use crate::codec::wire::Problem;
use crate::graph::Storage;

/// The key of each live component that was read under an alias, by its holder and its current name.
pub(super) type FormerKeys = HashMap<(Slot, &'static str), SmolStr>;

impl Loader<'_> {
    /// Whether a payload is to be decoded. If it wins over one that has been, that one is removed.
    pub(super) fn make_way(
        &mut self,
        slot: Slot,
        key: &str,
        info: &'static ComponentInfo,
        payload: &Payload,
    ) -> bool {
        if let Some(live_key) = self.live_key(slot, info) {
            let rank = |key| info.names().position(|name| name == split_key(key).0);
            if rank(key) == rank(&live_key) {
                self.repeated(slot, key);
                return false;
            }
            let wins = rank(key) < rank(&live_key);
            if !self.decodes_as_live(slot, info, payload) {
                let (used, dropped) = if wins { (key, &*live_key) } else { (&*live_key, key) };
                self.findings.warning(Site::component(slot, dropped), Problem::outranked(used));
            }
            if !wins {
                return false;
            }
            self.graph.tree.columns.get_or_add(info).remove(slot);
            self.former_keys.remove(&(slot, info.name()));
        }
        if split_key(key).0 != info.name() {
            self.former_keys.insert((slot, info.name()), key.into());
        }
        true
    }

    /// The key that a live component was read under.
    fn live_key(&self, slot: Slot, info: &'static ComponentInfo) -> Option<SmolStr> {
        self.graph.tree.columns.get(info.rust_type())?.row(slot)?;
        let former = self.former_keys.get(&(slot, info.name())).cloned();
        Some(former.unwrap_or_else(|| join_key(info.name(), info.version())))
    }

    fn decodes_as_live(
        &mut self,
        slot: Slot,
        info: &'static ComponentInfo,
        payload: &Payload,
    ) -> bool {
        let (mut scratch, labels) = (Columns::default(), &mut self.graph.ledger.labels);
        let column = scratch.get_or_add(info);
        let decoded = column.decode_payload(Slot::SCENE, payload, &mut self.codec, labels).ok();
        let saved =
            decoded.and_then(|_| column.live(0).payload(&mut self.codec.encoder, labels).ok());
        self.codec.encoder.clear();
        let live = self.graph.payload(slot, info.name()).ok().flatten();
        saved.is_some_and(|(saved, _)| Some(saved) == live)
    }

    /// Does the same where a payload is only being kept, as one of a newer version is.
    pub(super) fn settle_kept_names(&mut self, slot: Slot) {
        let Some(types) = self.rules.types else { return };
        let kept = self.graph.tree.node(slot).payloads();
        let kept = kept.filter_map(|(name, payload)| match types.get(name)? {
            NameUse::Type(info) => Some((info, payload.key(name))),
            NameUse::Retired => None,
        });
        for (info, key) in Vec::from_iter(kept) {
            let name = split_key(&key).0;
            let payloads = &self.graph.tree.node(slot).details().payloads;
            let kept_rival = types.outranking(name, payloads);
            let is_alike =
                kept_rival.is_some_and(|rival| payloads.get(rival) == payloads.get(name));
            let live_key = self.live_key(slot, info);
            let rank = |key| types.precedence(split_key(key).0);
            let (used, dropped) = match (kept_rival, live_key.as_deref()) {
                (Some(used), _) => (used, &*key),
                (None, None) => continue,
                (None, Some(live)) if rank(live) == rank(&key) => {
                    self.repeated(slot, &key);
                    continue;
                }
                (None, Some(live)) if rank(live) < rank(&key) => (live, &*key),
                (None, Some(live)) => (&*key, live),
            };
            if dropped == key {
                self.graph.tree.node_mut(slot).remove_payload(name);
            } else {
                self.graph.tree.columns.get_or_add(info).remove(slot);
            }
            if !is_alike {
                self.findings.warning(Site::component(slot, dropped), Problem::outranked(used));
            }
        }
    }
}

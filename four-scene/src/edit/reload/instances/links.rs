//! An instance's link in each version, with what the scene has pinned, reverted or moved out.

use smol_str::SmolStr;

use super::{Versions, link_of, set_link};
use crate::base::id::NodeId;
use crate::codec::json::Json;
use crate::diff::Level;
use crate::edit::reload::leavers::keep_out;
use crate::edit::reload::three_way::merged;
use crate::edit::reload::update::Mode;
use crate::format::prefab::Updater;
use crate::graph::Storage;
use crate::ledger::Instance;
use crate::model::link::Link;

impl Versions<'_, '_> {
    /// A patch pins the overrides of the members that it changes. The `patched` link has every edit of the
    /// others too, and those keep the pins that they had.
    pub(super) fn with_only_changes_pinned(&self, id: NodeId, mut patched: Link) -> Link {
        let [Some(old), Some(live)] = [&self.old.graph, self.live].map(|it| it.ledger.link(id))
        else {
            return patched;
        };
        let changed = |member: &SmolStr| {
            old.overrides.get(member) != patched.overrides.get(member)
                || self.is_taken_away(id, member)
        };
        let pinned = live.overrides.iter().filter(|(member, _)| !changed(member));
        let given = patched.overrides.iter().filter(|(member, _)| changed(member));
        let kept = pinned.chain(given).filter(|(_, edits)| !edits.is_empty());
        patched.overrides = kept.map(|(member, edits)| (member.clone(), edits.clone())).collect();
        patched
    }

    /// Whether a patch takes a member away, or the parent of one that is away already. Only the link can
    /// hold that member's edits from then on.
    fn is_taken_away(&self, instance: NodeId, spelled: &str) -> bool {
        let (old, new) = (&self.old.graph, &self.new.graph);
        let scope = new.ledger.scope(instance);
        let id = scope.id(NodeId::spelled(spelled));
        let parent = || {
            let members = &new.ledger.expansion(instance)?.template.members;
            let claim = new.ledger.claim(id).filter(|it| it.instance == instance)?;
            Some(scope.id(members[members[claim.index].parent?].node.id))
        };
        let goes = |id| old.owner_of(id).is_some() && new.owner_of(id).is_none();
        goes(id) || new.owner_of(id).is_none() && parent().is_some_and(goes)
    }

    /// A link has a member as removed from when it left. One that is back follows the prefab again, unless
    /// the file has it as a node of its own.
    pub(super) fn returned_members(&self, id: NodeId) -> Vec<SmolStr> {
        let (Mode::Reload { .. }, Some(link)) = (self.mode, self.live.ledger.link(id)) else {
            return Vec::new();
        };
        let scope = self.live.ledger.scope(id);
        let is_back = |spelled: &&SmolStr| {
            let member = scope.id(NodeId::spelled(spelled));
            self.live.owner_of(member).is_some()
                && [&self.old, &self.new].iter().all(|it| it.graph.tree.slot(member).is_none())
        };
        let removed = link.overrides.iter().filter(|(_, edits)| edits.is_removed);
        removed.map(|(spelled, _)| spelled).filter(is_back).cloned().collect()
    }

    /// The scene's link, changed so that it gives the `returned` members too. `None` if there are none.
    pub(super) fn link_with_returned(&self, id: NodeId, returned: &[SmolStr]) -> Option<Json> {
        let mut link = self.live.ledger.link(id).filter(|_| !returned.is_empty())?.clone();
        let scope = self.live.ledger.scope(id);
        for spelled in returned {
            link.overrides.entry(spelled.clone()).or_default().is_removed = false;
            // Its parent in the prefab may still be away.
            link.children.push(scope.spell(spelled));
        }
        Some(link.into_json())
    }

    /// Undoes [`Self::link_with_returned`], since a reload neither pins nor reverts anything.
    pub(super) fn as_pinned(&self, id: NodeId, mut link: Link, returned: &[SmolStr]) -> Link {
        if let Some(pinned) = self.live.ledger.link(id).filter(|_| !returned.is_empty()) {
            link.children.clone_from(&pinned.children);
            for spelled in returned {
                link.overrides.entry(spelled.clone()).or_default().is_removed = true;
            }
        }
        link
    }

    /// A placeholder whose link the file has edited, without the members that have left it.
    pub(super) fn kept_apart(&self, id: NodeId, instance: Instance) -> Instance {
        let Some(live) = self.live.ledger.link(id) else { return instance };
        let stays = |node| {
            let [old, live, new] = [&self.old.graph, self.live, &self.new.graph]
                .map(|it| it.tree.slot(node).is_some());
            live && (new || !old)
        };
        let mut link = instance.link().clone();
        keep_out(&mut link, live, &self.live.ledger.scope(id), &stays);
        if link == *instance.link() { instance } else { instance.with_link(link) }
    }

    /// The file's old and new link, each with what the scene has pinned or reverted and not saved.
    pub(super) fn with_pins(
        &mut self,
        id: NodeId,
        filed: [Option<Json>; 2],
        live: &Option<Json>,
    ) -> [Option<Json>; 2] {
        let ([Some(old), Some(new)], Some(live)) = (&filed, live) else { return filed };
        let updater = Updater::of(self.new.rules);
        let [(old, _), (live, _), (new, lost)] = [old, live, new].map(|it| updater.updated(it));
        if old == live {
            return filed;
        }
        let slot = self.live.tree.slot(id);
        self.warnings.extend(lost.into_iter().map(|it| self.live.diagnostic(slot, None, it)));
        let after = merged(Level::Link, [Some(&old), Some(&live), Some(&new)]);
        let before = merged(Level::Link, [Some(&new), after.as_ref(), Some(&old)]);
        [before, after]
    }

    /// The old, the live and the new link. Expanding brings links up to this build's names and
    /// versions; those of a placeholder are brought there now, if they have to be merged.
    pub(super) fn links(&mut self, id: NodeId) -> [Option<Json>; 3] {
        if self.left.contains(&id) {
            return [(); 3].map(|()| link_of(self.live, id));
        }
        let links = [&self.old.graph, self.live, &self.new.graph].map(|it| link_of(it, id));
        let is_loaded = self.live.ledger.is_loaded(id);
        let (Mode::Reload { .. }, false, [Some(old), Some(live), Some(new)]) =
            (self.mode, is_loaded || links[0] == links[2], &links)
        else {
            return links;
        };
        let updater = Updater::of(self.new.rules);
        let [(old, _), (live, _), (new, lost)] = [old, live, new].map(|it| updater.updated(it));
        for (graph, link) in [(&mut self.old.graph, &old), (&mut self.new.graph, &new)] {
            let slot = graph.tree.slot(id).expect("it has a link");
            // A malformed one stays as it is, to be reported with the outcome.
            _ = set_link(graph, slot, link);
        }
        let slot = self.live.tree.slot(id);
        self.warnings.extend(lost.into_iter().map(|it| self.live.diagnostic(slot, None, it)));
        [old, live, new].map(Some)
    }
}

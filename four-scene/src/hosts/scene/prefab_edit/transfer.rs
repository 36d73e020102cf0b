//! Making in a prefab the change that an override makes to one of its instances.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use smol_str::SmolStr;

use crate::base::error::{DiagnosticKind, Error, Result, clip, quote};
use crate::base::id::{NodeId, Scope, Slot};
use crate::codec::json::Json;
use crate::diff::redirect_references;
use crate::edit::authoring::Selection;
use crate::edit::{self, FieldEditor, OverridePart, current_path};
use crate::graph::{Graph, Storage};
use crate::hosts::scene::Scene;
use crate::io::PrefabFile;
use crate::model::link::{Fields, pose_keys};
use crate::model::node::{INSTANCE, OVERRIDABLE_KEYS, PoseKey, read_node_key, write_node_key};
use crate::model::{PATH_KEYED, move_path_keys};

pub(super) struct Transfer<'t> {
    scene: &'t Scene,
    instance: Slot,
    scope: Scope,
    node: NodeId,
    part: &'t OverridePart,
}

impl<'t> Transfer<'t> {
    pub fn of(
        scene: &'t Scene,
        instance: NodeId,
        node: NodeId,
        part: &'t OverridePart,
    ) -> Result<Self> {
        let (graph, slot) = (&scene.graph, scene.graph.existing(instance)?);
        // What cannot be reverted here must not reach the prefab.
        drop(edit::revert(graph, slot, node, part, scene.loading())?);
        let transfer =
            Self { scene, instance: slot, scope: graph.ledger.scope(instance), node, part };
        let listed = scene.overrides(instance)?;
        let mut own = listed.iter().filter(|it| it.node() == node && it.is_applied());
        match own
            .try_fold(false, |found, it| Result::<_>::Ok(found || transfer.overlaps(it.part())?))?
        {
            true if *part == OverridePart::key(INSTANCE) => Err(graph.refuse(
                slot,
                "overrides the link of a member, which only the prefab's own scene can change",
            )),
            true => Ok(transfer),
            false => Err(graph.refuse(slot, "has no such override in effect for that node")),
        }
    }

    fn overlaps(&self, listed: &OverridePart) -> Result<bool> {
        use OverridePart::{Component, Field};
        let graph = &self.scene.graph;
        Ok(match (self.part, listed) {
            (Field { component, field }, Field { component: other, field: overridden })
                if component == other =>
            {
                let slot = graph.existing(self.node)?;
                let Some(payload) = graph.payload(slot, component)? else { return Ok(false) };
                let [ours, theirs] = [field, overridden]
                    .map(|it| current_path(graph, (slot, component), &payload, it));
                let (ours, theirs) = (ours?, theirs?);
                ours.starts_with(&theirs) || theirs.starts_with(&ours)
            }
            (Field { component, .. }, Component(other))
            | (Component(component), Field { component: other, .. }) => component == other,
            (ours, theirs) => ours == theirs,
        })
    }

    /// Returns the added nodes that are now the prefab's.
    pub fn make(&self, prefab: &mut Scene, file: &PrefabFile<'_>) -> Result<Vec<NodeId>> {
        let changed = || {
            file.refusal(DiagnosticKind::Conflict, "has changed since it was read; reload it first")
        };
        let target =
            self.in_prefab(self.node).map(|id| prefab.graph.tree.slot(id).ok_or_else(changed));
        let target = target.transpose()?.unwrap_or(Slot::SCENE);
        match self.part {
            OverridePart::Children => return self.children(prefab, target, file),
            OverridePart::Node => prefab.despawn(prefab.graph.tree.node(target).id)?,
            OverridePart::Key(key) => self.key(&mut prefab.graph, target, key)?,
            OverridePart::Component(name) | OverridePart::Field { component: name, .. } => {
                let claim = self.scene.graph.owner_of(self.node).ok_or_else(changed)?;
                let as_read =
                    self.scene.graph.ledger.member(claim).base(name).map(|it| &it.payload);
                if name != PATH_KEYED && as_read != prefab.graph.payload(target, name)?.as_ref() {
                    return Err(changed());
                }
                self.component(prefab, target, name, file)?;
            }
        }
        Ok(Vec::new())
    }

    /// `None` unless it is a member of the instance.
    fn in_prefab(&self, node: NodeId) -> Option<NodeId> {
        let (graph, instance) = (&self.scene.graph, self.scene.graph.tree.node(self.instance).id);
        let claim = graph.ledger.claim(node).filter(|claim| claim.instance == instance)?;
        Some(graph.ledger.member(claim).node.id)
    }

    /// Gives `edit` the way to spell references as the prefab does. Those that `stay` need no other spelling.
    fn with_its_ids(
        &self,
        stay: &dyn Fn(&str) -> bool,
        edit: impl FnOnce(&dyn Fn(&str) -> Option<SmolStr>) -> Result<()>,
    ) -> Result<()> {
        let outside = OnceCell::<SmolStr>::new();
        edit(&|spelled| {
            let member = self.scope.member(spelled).map(SmolStr::new);
            if member.is_none() && !stay(spelled) {
                outside.get_or_init(|| spelled.into());
            }
            member
        })?;
        outside.get().map_or(Ok(()), |target| {
            Err(self.refusal(&format!("refers to node {}, outside it", clip(target))))
        })
    }

    fn unscoped(&self, mut json: Json) -> Result<Json> {
        self.with_its_ids(&|_| false, |redirect| {
            json.redirect_references(redirect);
            Ok(())
        })?;
        Ok(json)
    }

    fn refusal(&self, reason: &str) -> Error {
        self.scene
            .graph
            .refuse(self.instance, &format!("has an override that no prefab can hold: it {reason}"))
    }

    fn key(&self, prefab: &mut Graph, target: Slot, key: &str) -> Result<()> {
        let (graph, node) = (&self.scene.graph, prefab.tree.node_mut(target));
        let member = graph.tree.node(graph.existing(self.node)?);
        if let Some(pose_key) = PoseKey::named(key) {
            // The keys of an override move a node that has a matrix.
            let pose =
                if pose_key == PoseKey::Matrix { member.pose() } else { member.pose().unfolded() };
            node.set_pose(pose_keys::overridden(
                &node.pose(),
                &[(key.into(), pose.to_json(pose_key))],
            ));
        } else if OVERRIDABLE_KEYS.contains(&key) {
            write_node_key(node, key, &read_node_key(member, key))
                .expect("a node's key reads back");
        } else {
            node.set_other_key(
                key,
                member.other_key(key).map(|it| self.unscoped(it.clone())).transpose()?,
            );
        }
        Ok(())
    }

    fn component(
        &self,
        prefab: &mut Scene,
        target: Slot,
        name: &str,
        file: &PrefabFile<'_>,
    ) -> Result<()> {
        let (graph, slot) = (&self.scene.graph, self.scene.graph.existing(self.node)?);
        let Some(mut payload) = graph.payload(slot, name)? else {
            prefab.graph.remove_component(target, name);
            return Ok(());
        };
        if name == PATH_KEYED {
            move_path_keys(&mut payload.json, &file.relocation()?);
        }
        let before = prefab
            .graph
            .has_component(target, name)
            .then(|| prefab.graph.editable(target, name))
            .transpose()?;
        payload.json = match (self.part, &before) {
            (OverridePart::Field { field, .. }, Some(before)) => {
                let path = current_path(graph, (slot, name), &payload, field)?;
                let value =
                    payload.json.field(&path).map(|it| self.unscoped(it.clone())).transpose()?;
                let json = Fields::from_iter(value.clone().map(|it| (path.clone(), it)))
                    .applied_to(&before.payload.json);
                let fits = value.is_some() && json.field(&path) == value.as_ref();
                fits.then_some(json)
                    .ok_or_else(|| self.refusal(&format!("is of more than {}", quote(field))))?
            }
            _ => self.unscoped(payload.json)?,
        };
        lend_assets(graph, &mut prefab.graph, &payload.json);
        match graph.live(slot, name) {
            Some(_) => {
                let mut editor = FieldEditor { graph: &mut prefab.graph, options: &prefab.options };
                editor.set_payload(target, name, payload, before.as_ref())
            }
            None => {
                prefab.graph.keep(target, name, payload);
                Ok(())
            }
        }
    }

    fn children(
        &self,
        prefab: &mut Scene,
        target: Slot,
        file: &PrefabFile<'_>,
    ) -> Result<Vec<NodeId>> {
        let (scene, graph) = (self.scene, &self.scene.graph);
        let parent = target.as_node().map(|slot| prefab.graph.tree.node(slot).id);
        let is_member = |id: &NodeId| graph.owner_of(*id).is_some();
        // The instance's own children are no override.
        let children = Vec::from_iter(
            scene.children(self.node).filter(|id| parent.is_some() || is_member(id)),
        );
        let added = Vec::from_iter(children.iter().copied().filter(|id| !is_member(id)));
        if !added.is_empty() {
            let selection = Selection::of(graph, &added)?;
            let ids = || selection.slots.iter().map(|&slot| graph.tree.node(slot).id);
            if let Some(taken) =
                ids().find(|&id| prefab.contains(id) || self.in_prefab(id).is_some())
            {
                return Err(self.refusal(&format!(
                    "adds node {}, whose id the prefab has",
                    clip(&scene.spelling(taken))
                )));
            }
            let (mut nodes, relocated) =
                (selection.to_document(&scene.options)?, file.relocation()?);
            self.with_its_ids(&|it| selection.holds(it), |redirect| {
                redirect_references(&mut nodes.graph, redirect)
            })?;
            nodes.graph.rewrite_sources(&relocated);
            nodes.graph.move_path_keys(&relocated);
            nodes.graph.ledger.home.clone_from(&prefab.graph.ledger.home);
            prefab.paste(parent, &nodes)?;
        }
        for child in children {
            prefab.reparent(self.in_prefab(child).unwrap_or(child), parent)?;
        }
        Ok(added)
    }
}

/// Gives the prefab the embedded assets that a value names and only the scene has.
fn lend_assets(scene: &Graph, prefab: &mut Graph, json: &Json) {
    let mut keys = BTreeSet::new();
    json.collect_asset_keys(&mut keys);
    while let Some(key) = keys.pop_first() {
        let rigs = &mut prefab.ledger.sections.rigs;
        if let Some(asset) = scene
            .ledger
            .sections
            .rigs
            .assets()
            .get(&key)
            .filter(|_| rigs.assets().get(&key).is_none())
        {
            asset.members.iter().for_each(|(_, value)| value.collect_asset_keys(&mut keys));
            rigs.assets_mut().make_own([(key, asset.clone())]);
        }
    }
}

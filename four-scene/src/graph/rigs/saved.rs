//! Which skins, clips and embedded assets go into a file, and the nodes that they name.

use std::sync::Arc;

use super::{Inside, Placed};
use crate::base::error::{Place, ValuePath};
use crate::base::id::{NodeId, Slot};
use crate::codec::json::Json;
use crate::graph::{Graph, Reference, Storage};
use crate::model::asset::ASSETS;
use crate::model::rig::{Entry, Rigs, Table};

impl Graph {
    /// What a file of the `included` slots holds. None of it is inherited.
    pub fn saved_rigs(&self, included: &dyn Fn(Slot) -> bool) -> Rigs {
        let rigs = &self.ledger.sections.rigs;
        if rigs.is_empty() {
            return rigs.clone();
        }
        // An instance's members are in the file by way of that instance.
        let inside = |id| self.tree.slot(id).is_some_and(|at| self.tree.ancestry(at).any(included));
        let subtree = (!included(Slot::SCENE)).then_some(&inside as Inside<'_>);
        let mut saved = Rigs::default();
        saved.skins = self.saved_table(&rigs.skins, subtree);
        saved.clips = self.saved_table(&rigs.clips, subtree);
        // A key may also be named where no search can see it, so a subtree takes all the assets.
        saved.assets_mut().own.clone_from(&rigs.assets().own);
        saved.assets_mut().displaced.clone_from(&rigs.assets().displaced);
        for instance in subtree.iter().flat_map(|_| rigs.assets().instances()) {
            let mut members =
                self.tree.slot(instance).into_iter().flat_map(|at| self.tree.subtree(at));
            // Members that are saved without their instance cannot inherit from it.
            if !inside(instance) && members.any(included) {
                saved.assets_mut().make_own(rigs.assets().all_inherited_by(instance));
            }
        }
        saved
    }

    fn saved_table<T: Placed>(
        &self,
        table: &Table<T>,
        subtree: Option<Inside<'_>>,
    ) -> Arc<Table<T>> {
        let mut saved = table.without_inherited();
        if let Some(inside) = subtree {
            let entries = table.iter().filter(|&(id, entry)| {
                !table.instance_of(id).is_some_and(inside) && entry.touches(self, inside)
            });
            saved.own = entries.map(|(id, entry)| (id, entry.clone())).collect();
            saved.own.values_mut().for_each(|entry| entry.confine(inside));
        }
        Arc::new(saved)
    }

    /// As [`Self::visit_dangling`], for these sections.
    pub fn visit_dangling_in_rigs(
        &self,
        included: &dyn Fn(Slot) -> bool,
        missing: &dyn Fn(NodeId) -> bool,
        found: &mut dyn FnMut(Reference),
    ) {
        let saved = self.saved_rigs(included);
        let mut note = |outer: &[Place<'_>], inner: &[Place<'_>], target| {
            if missing(target) {
                let path = ValuePath::of(&[outer, inner].concat());
                let spelled = self.ledger.labels.spell(target);
                let may_exist = self.is_in_unloaded_instance(&spelled);
                found(Reference {
                    holder: None,
                    component: None,
                    path,
                    target,
                    spelled,
                    may_exist,
                });
            }
        };
        for (key, asset) in &saved.assets().own {
            for (name, json) in &asset.members {
                visit_json(&[ASSETS, key, name].map(Place::Key), json, &mut note);
            }
        }
        visit_table(&saved.skins, &mut note);
        visit_table(&saved.clips, &mut note);
    }
}

type Note<'n> = dyn FnMut(&[Place<'_>], &[Place<'_>], NodeId) + 'n;

fn visit_table<T: Entry>(table: &Table<T>, note: &mut Note<'_>) {
    for (id, entry) in &table.own {
        let spelled = table.labels.spell(id.0);
        entry.visit_nodes(&mut |path, node| {
            note(&[T::SECTION, &spelled].map(Place::Key), path, node)
        });
    }
    for (id, json) in &table.invalid {
        visit_json(&[T::SECTION, &table.labels.spell(id.0)].map(Place::Key), json, note);
    }
}

fn visit_json(place: &[Place<'_>], json: &Json, note: &mut Note<'_>) {
    json.visit_references(&mut |path, spelled| note(place, path, NodeId::spelled(spelled)));
}

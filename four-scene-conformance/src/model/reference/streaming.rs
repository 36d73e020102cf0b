//! Loading and unloading instances, which is also all that opening and saving a file do.

use std::collections::BTreeMap;

use super::node::{Link, Node, Override, id_in_prefab};
use super::tree::{Outcome, Refused, Tree, require};
use super::values::Id;

/// Says which placeholders get their members.
pub type Wanted<'w> = &'w dyn Fn(&str, &Link) -> bool;

pub const EAGER: Wanted<'static> = &|_, link| !link.is_lazy;

impl Tree {
    /// An instance's members as its prefab has them.
    pub fn prefab_members(&self, instance: &str) -> Outcome<Vec<Node>> {
        let members = self.prefabs.get(&self.link(instance)?.source).ok_or(Refused)?;
        let member = |node: &Node| {
            let mut node = node.renamed(&|id| format!("{instance}/{id}"));
            node.parent.get_or_insert_with(|| instance.into());
            node
        };
        Ok(members.iter().map(member).collect())
    }

    /// Loads an instance, and those that are `wanted` among its members.
    pub fn load(&mut self, instance: &str, wanted: Wanted<'_>) -> Outcome {
        let link = self.link(instance)?.clone();
        if link.is_loaded {
            return Ok(());
        }
        let no_override = Override::default();
        let override_of =
            |id: &str| link.overrides.get(id_in_prefab(id, instance)).unwrap_or(&no_override);
        let mut members = self.prefab_members(instance)?;
        let mut lists = vec![(instance.to_owned(), &link.children)];
        for member in &mut members {
            let it = override_of(&member.id);
            it.parts.iter().for_each(|part| part.copy(&it.values, &mut member.values));
            member.link = it.link.clone().unwrap_or(member.link.take());
            lists.extend((!it.is_removed).then(|| (member.id.clone(), &it.children)));
        }
        let moves = || lists.iter().flat_map(|(to, list)| list.iter().map(move |id| (id, to)));

        // A member that is removed takes along those that end up below it.
        let mut parents: BTreeMap<Id, Id> =
            members.iter().map(|it| (it.id.clone(), it.parent.clone().unwrap())).collect();
        for (id, to) in moves() {
            parents.entry(id.clone()).and_modify(|parent| parent.clone_from(to));
        }
        let mut arriving = Vec::new();
        for mut member in members {
            let line = std::iter::successors(Some(&member.id), |id| parents.get(*id));
            let line: Vec<_> =
                line.take_while(|id| *id != instance).take(parents.len() + 1).collect();
            require(line.len() <= parents.len())?;
            if line.iter().all(|id| !override_of(id).is_removed) {
                require(!self.has(&member.id) && self.giver(&member.id).is_none())?;
                member.parent = Some(parents[&member.id].clone());
                arriving.push(member);
            }
        }

        let arrived: Vec<_> = arriving.iter().map(|member| member.id.clone()).collect();
        // A node that is no instance's member may also wait for a member under an instance around this one.
        let (waiting, mut further_out) = (self.children(Some(instance)), Vec::new());
        for outer in std::iter::successors(self.instance_of(instance), |it| self.instance_of(it)) {
            further_out.extend(
                self.children(Some(outer)).into_iter().filter(|it| self.instance_of(it).is_none()),
            );
        }
        self.nodes.splice(..0, arriving);
        self.link_mut(instance)?.is_loaded = true;
        for (id, to) in moves().filter(|(_, to)| *to == instance || arrived.contains(to)) {
            if arrived.contains(id)
                || waiting.contains(id)
                || to != instance && further_out.contains(id)
            {
                self.place(id, Some(to), None)?;
            }
        }
        self.load_those(&arrived, wanted)
    }

    fn load_those(&mut self, ids: &[Id], wanted: Wanted<'_>) -> Outcome {
        for id in ids {
            if self.link(id).is_ok_and(|link| wanted(id, link)) {
                self.load(id, wanted)?;
            }
        }
        Ok(())
    }

    /// The members' edits go into the link, and the nodes that were added to them wait under the
    /// instance, in depth-first order.
    pub fn unload(&mut self, instance: &str) -> Outcome {
        if !self.link(instance)?.is_loaded {
            return Ok(());
        }
        for inner in self.members(instance) {
            if self.is_loaded(&inner) {
                self.unload(&inner)?;
            }
        }
        let (link, members) = (self.link_with_edits(instance), self.members(instance));
        for id in self.below(Some(instance)) {
            let parent = self.get(&id)?.parent.as_ref().unwrap();
            if !members.contains(&id) && (parent == instance || members.contains(parent)) {
                self.place(&id, Some(instance), None)?;
            }
        }
        self.nodes.retain(|node| !members.contains(&node.id));
        *self.link_mut(instance)? = Link { is_loaded: false, ..link };
        Ok(())
    }

    pub fn members(&self, instance: &str) -> Vec<Id> {
        let below = self.below(Some(instance)).into_iter();
        below.filter(|id| self.instance_of(id) == Some(instance)).collect()
    }

    /// What a plain save holds.
    pub fn file(&self) -> Self {
        let mut file = self.clone();
        for id in self.ids_where(|id| self.is_loaded(id) && self.instance_of(id).is_none()) {
            file.unload(&id).unwrap();
        }
        file.nodes.iter_mut().for_each(|node| node.heat = 0);
        file
    }

    /// The scene that a file gives.
    pub fn opened(mut self, wanted: Wanted<'_>) -> Outcome<Self> {
        self.load_those(&self.below(None), wanted)?;
        Ok(self)
    }

    /// Whether an instance is loaded when this scene is made anew: as it is now if it has the same
    /// link, and otherwise as a load would have it.
    pub fn keeps_loaded(&self, id: &str, link: &Link) -> bool {
        match self.link(id) {
            Ok(now) if (&now.source, now.is_lazy) == (&link.source, link.is_lazy) => now.is_loaded,
            _ => !link.is_lazy,
        }
    }

    /// Tries each placeholder, and those that it brings. Returns them in order, each with whether
    /// it could be loaded.
    pub fn stream_in(&mut self) -> Vec<(Id, bool)> {
        let mut tried: Vec<(Id, bool)> = Vec::new();
        loop {
            let is_due = |id: &str| self.is_placeholder(id) && tried.iter().all(|it| it.0 != id);
            let due = self.ids_where(is_due);
            if due.is_empty() {
                return tried;
            }
            for id in due {
                let mut next = self.clone();
                let loads = next.load(&id, EAGER).map(|()| *self = next).is_ok();
                tried.push((id, loads));
            }
        }
    }
}

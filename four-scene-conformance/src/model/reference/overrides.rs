//! How members differ from their prefab, and how they follow it.

use std::collections::BTreeSet;

use super::node::{Link, Node, Override, id_in_prefab, splits};
use super::tree::{Outcome, Prefabs, Refused, Tree, require};
use super::values::{Id, Kind, Part, Unit, Values};

/// The parts that differ from the prefab, or are pinned.
fn overridden(live: &Values, base: &Values, pinned: &Override) -> BTreeSet<Part> {
    let is_overridden = |unit: &&Unit| {
        live.get(unit) != base.get(unit) || pinned.parts.contains(&Part::Unit(**unit))
    };
    let of_units =
        |units: &'static [Unit]| units.iter().filter(is_overridden).copied().map(Part::Unit);
    let mut parts: BTreeSet<_> = of_units(&[Unit::Name, Unit::Position]).collect();
    for kind in Kind::ALL {
        let whole = Part::Component(kind);
        let is_pinned_whole = pinned.parts.contains(&whole) && kind.is_in(&pinned.values);
        match (kind.is_in(live), kind.is_in(base)) {
            (false, false) => {}
            (true, true) if !is_pinned_whole => parts.extend(of_units(kind.units())),
            _ => _ = parts.insert(whole),
        }
    }
    parts
}

impl Tree {
    /// The link of a loaded instance, with every edit of its members.
    pub fn link_with_edits(&self, instance: &str) -> Link {
        let mut link = self.link(instance).unwrap().clone();
        let (bases, members) = (self.prefab_members(instance).unwrap(), self.members(instance));
        // A list starts at the first child that is not where the prefab would put it.
        let list = |parent: &str| -> Vec<Id> {
            let mut in_prefab = bases.iter().filter(|base| base.parent.as_deref() == Some(parent));
            let children = self.children(Some(parent)).into_iter();
            children.skip_while(|child| in_prefab.any(|base| base.id == *child)).collect()
        };
        let lost = |list: &[Id]| {
            Vec::from_iter(list.iter().filter(|it| self.is_lost(instance, it)).cloned())
        };
        let own = Some(list(instance)).filter(|list| list.iter().any(|it| members.contains(it)));
        let own = own.unwrap_or_default();
        // Listed nodes go after the instance's other children, so a list that still gives this order stays.
        let unlisted = own.strip_suffix(link.children.as_slice());
        if unlisted.is_none_or(|unlisted| unlisted.iter().any(|it| members.contains(it))) {
            link.children = [own, lost(&link.children)].concat();
        }
        for base in &bases {
            let it = link.overrides.entry(id_in_prefab(&base.id, instance).into()).or_default();
            if members.contains(&base.id) {
                let live = self.get(&base.id).unwrap();
                let (parts, mut values) =
                    (overridden(&live.values, &base.values, it), Values::new());
                parts.iter().for_each(|part| part.copy(&live.values, &mut values));
                let link = (live.link != base.link).then(|| live.link.clone());
                let children = [list(&base.id), lost(&it.children)].concat();
                *it = Override { is_removed: false, parts, values, children, link };
            } else {
                let is_waiting = |child: &str| it.is_removed && self.instance_of(child).is_none();
                it.children.retain(|child| !self.has(child) || is_waiting(child));
                // One that was despawned with its parent has no override of its own.
                let parent = base.parent.as_ref().unwrap();
                it.is_removed |=
                    parent == instance || members.contains(parent) || self.has(&base.id);
            }
        }
        link.overrides.retain(|_, it| *it != Override::default());
        link
    }

    /// Whether a listed child passes for a member that the prefab has lost, so that it stays listed and
    /// is reported. A despawned node of an earlier, unpacked instance does.
    fn is_lost(&self, instance: &str, child: &str) -> bool {
        let (members, parts) =
            (self.prefab_members(instance).unwrap_or_default(), || splits(child));
        let is_inner_instance = |id: &str| {
            members.iter().any(|it| it.id == id)
                && !members.iter().any(|it| splits(&it.id).any(|it| it.0 == id))
        };
        parts().any(|(id, _)| id == instance)
            && !parts().any(|(id, _)| is_inner_instance(id))
            && !self.has(child)
            && members.iter().all(|member| member.id != child)
    }

    pub fn lists_a_lost_member(&self) -> bool {
        self.nodes.iter().any(|node| {
            let lists = node.link.iter().flat_map(|link| {
                link.overrides.values().map(|it| &it.children).chain([&link.children])
            });
            lists.flatten().any(|child| self.is_lost(&node.id, child))
        })
    }

    /// What `Scene::overrides` lists.
    pub fn overrides(&self, instance: &str) -> Vec<(Id, Part)> {
        let link = self.link_with_edits(instance);
        let mut listed =
            Vec::from_iter((!link.children.is_empty()).then(|| (instance.into(), Part::Children)));
        for (member, it) in link.overrides {
            let of_node =
                [it.is_removed.then_some(Part::Node), it.children.first().map(|_| Part::Children)];
            let parts = of_node.into_iter().flatten().chain(it.parts);
            listed.extend(parts.map(|part| (format!("{instance}/{member}"), part)));
        }
        listed
    }

    /// Pins the edits of all that lies in an instance.
    fn pin_edits(&mut self, instance: &str) -> Outcome {
        require(self.is_loaded(instance))?;
        let is_within = |id: &str| id == instance || self.lies_in(id, instance);
        for id in self.ids_where(|id| self.is_loaded(id) && is_within(id)) {
            let mut unloaded = self.clone();
            unloaded.unload(&id)?;
            *self.link_mut(&id)? = Link { is_loaded: true, ..unloaded.link(&id)?.clone() };
        }
        Ok(())
    }

    fn override_mut(&mut self, instance: &str, member: &str) -> &mut Override {
        let overrides = &mut self.link_mut(instance).unwrap().overrides;
        overrides.entry(id_in_prefab(member, instance).into()).or_default()
    }

    pub fn pin(&mut self, member: &str, part: Part) -> Outcome {
        let instance = self.instance_of(member).ok_or(Refused)?;
        let values = self.get(member)?.values.clone();
        require(part.units().first().is_some_and(|unit| values.contains_key(unit)))?;
        let it = self.override_mut(instance, member);
        it.parts.insert(part);
        part.copy(&values, &mut it.values);
        self.pin_edits(instance)
    }

    pub fn revert(&mut self, instance: &str, id: &str, part: Part) -> Outcome {
        self.pin_edits(instance)?;
        require(self.can_name(instance, id, part))?;
        match part {
            _ if id != instance && self.giver(id) != Some(instance) => Ok(()),
            Part::Node | Part::Children => self.revert_structure(instance, id, part),
            _ if id == instance => Ok(()),
            _ => self.revert_value(instance, id, part),
        }
    }

    /// A component has to be overridden, or on the member or its prefab.
    fn can_name(&self, instance: &str, id: &str, part: Part) -> bool {
        let Some(kind) = part.units().first().and_then(|unit| unit.kind()) else { return true };
        let member = splits(id).find(|&(outer, _)| outer == instance).map(|(_, member)| member);
        let edits = member.and_then(|member| self.link(instance).unwrap().overrides.get(member));
        let is_named = |it: &Part| {
            *it == part || matches!(it, Part::Unit(unit) if part.units().contains(unit))
        };
        let has_it = || {
            let bases = self.prefab_members(instance).unwrap();
            let base = bases.iter().find(|base| base.id == id).unwrap();
            kind.is_in(&self.get(id).unwrap().values) || kind.is_in(&base.values)
        };
        edits.is_some_and(|it| it.parts.iter().any(is_named))
            || self.instance_of(id) == Some(instance) && has_it()
    }

    fn revert_value(&mut self, instance: &str, member: &str, part: Part) -> Outcome {
        let is_reverted = |it: &Part| {
            *it == part || matches!(it, Part::Unit(unit) if part.units().contains(unit))
        };
        let it = self.override_mut(instance, member);
        if !it.parts.iter().any(is_reverted) {
            return Ok(());
        }
        it.parts.retain(|it| !is_reverted(it));
        part.copy(&Values::new(), &mut it.values);
        if self.instance_of(member).is_some() {
            let bases = self.prefab_members(instance)?;
            let base = bases.iter().find(|base| base.id == member).unwrap();
            let node = self.get_mut(member)?;
            part.copy(&base.values, &mut node.values);
            if part.units()[0].kind() == Some(Kind::Light) {
                node.heat = 0;
            }
        }
        Ok(())
    }

    /// The members are made anew, so their snapshot fields start afresh.
    fn revert_structure(&mut self, instance: &str, id: &str, part: Part) -> Outcome {
        let before = self.clone();
        self.unload(instance)?;
        let was_overridden = match part {
            Part::Node if id == instance => false,
            Part::Node => std::mem::take(&mut self.override_mut(instance, id).is_removed),
            _ if id == instance => !std::mem::take(&mut self.link_mut(id)?.children).is_empty(),
            _ => {
                // What was added to the members of an inner instance is that instance's override.
                let is_deeper =
                    |child: &Id| before.get(child).is_ok_and(|it| it.parent.as_deref() != Some(id));
                let children = &mut self.override_mut(instance, id).children;
                children.extract_if(.., |child| !is_deeper(child)).count() > 0
            }
        };
        if !was_overridden {
            *self = before;
            return Ok(());
        }
        require(part != Part::Node || !self.has(id))?;
        self.load(instance, &|id, link| before.keeps_loaded(id, link))
    }

    /// Brings edited prefabs into the loaded instances. Returns whether an edit found its node or
    /// component gone.
    pub fn reload(&mut self, prefabs: Prefabs) -> bool {
        let (old, mut has_conflict) = (self.clone(), false);
        self.prefabs = prefabs;
        for instance in old.ids_where(|id| old.is_loaded(id)) {
            let old_bases = old.prefab_members(&instance).unwrap();
            for base in self.prefab_members(&instance).unwrap() {
                has_conflict |= match old_bases.iter().find(|it| it.id == base.id) {
                    Some(old_base) => self.follow(&instance, &old_base.values, base).is_err(),
                    None => self.add_first(&instance, base).is_err(),
                };
            }
        }
        has_conflict
    }

    /// A pin holds, and any other value yields to the prefab's change.
    fn follow(&mut self, instance: &str, old: &Values, new: Node) -> Outcome {
        for (unit, value) in new.values.into_iter().filter(|(unit, value)| old[unit] != *value) {
            let pinned = self.link(instance)?.overrides.get(id_in_prefab(&new.id, instance));
            if pinned.is_some_and(|it| it.parts.iter().any(|part| part.units().contains(&unit))) {
                continue;
            }
            require(self.instance_of(&new.id).is_some())?;
            *self.get_mut(&new.id)?.values.get_mut(&unit).ok_or(Refused)? = value;
        }
        Ok(())
    }

    fn add_first(&mut self, instance: &str, member: Node) -> Outcome {
        let parent = member.parent.as_deref().unwrap();
        require(parent == instance || self.lies_in(parent, instance))?;
        // The parent may have been made an instance, whose members come before its other children.
        let siblings = self.children_as_pinned(instance, parent).unwrap_or_default();
        let place = siblings.iter().position(|it| *it == member.id).unwrap_or(0);
        let find = |place: usize| {
            let id = siblings.get(place)?;
            self.nodes.iter().position(|it| it.id == *id && it.parent == member.parent)
        };
        let index = place.checked_sub(1).map_or(0, |previous| {
            find(previous).map(|it| it + 1).or(find(place + 1)).unwrap_or(self.nodes.len())
        });
        self.nodes.insert(index, member);
        Ok(())
    }

    /// The children that a loaded `inner` instance has by the prefabs and the pins alone.
    fn children_as_pinned(&self, outer: &str, inner: &str) -> Outcome<Vec<Id>> {
        require(inner != outer && self.is_loaded(inner))?;
        let top = Node { id: outer.into(), ..Node::default() };
        let mut tree = Self { nodes: vec![top], prefabs: self.prefabs.clone() };
        for id in [outer, inner] {
            tree.get_mut(id)?.link = Some(Link { is_loaded: false, ..self.link(id)?.clone() });
            tree.load(id, &|_, _| false)?;
        }
        Ok(tree.children(Some(inner)))
    }

    /// Applies the patch from this scene's file to `target`. The overrides of a member that it
    /// changes are pinned, as those of any file are.
    pub fn patch_to(&mut self, target: &Self) -> Outcome {
        let (file, target) =
            (self.file(), Self { prefabs: self.prefabs.clone(), ..target.clone() });
        let mut next = target.clone().opened(&|id, link| self.keeps_loaded(id, link))?;
        next.take_heat_from(self);
        let old = file.opened(&|id, _| self.is_loaded(id))?;
        let stays_loaded = |id: &str| {
            let kind = |tree: &Self| tree.link(id).ok().map(|it| (it.source.clone(), it.is_lazy));
            self.is_loaded(id) && next.is_loaded(id) && kind(self) == kind(&next)
        };
        for id in next.ids_where(stays_loaded) {
            // Only the link can hold the edits of a member that goes, or that is away when its parent goes.
            let is_away = |id: &str| next.instance_of(id).is_none();
            let goes = |id: &str| self.instance_of(id).is_some() && is_away(id);
            let mut gone = next.prefab_members(&id)?;
            gone.retain(|it| {
                goes(&it.id)
                    || is_away(&it.id) && it.parent.as_ref().is_some_and(|it| *it != id && goes(it))
            });
            let (old, pinned, link) = (old.link(&id)?, self.link(&id)?, next.link_mut(&id)?);
            if link == old {
                link.clone_from(pinned);
            } else {
                let target = link.overrides.clone();
                for member in old.overrides.keys().chain(pinned.overrides.keys()) {
                    if old.overrides.get(member) == target.get(member)
                        && gone.iter().all(|it| id_in_prefab(&it.id, &id) != member)
                    {
                        let it = pinned.overrides.get(member).cloned().unwrap_or_default();
                        link.overrides.insert(member.clone(), it);
                    }
                }
                link.overrides.retain(|_, it| *it != Override::default());
            }
        }
        *self = next;
        Ok(())
    }
}

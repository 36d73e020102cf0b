//! A placeholder within a prefab has two links: the prefab's, and the outer file's on top of it.

use foldhash::HashSet;

use super::{ComponentKey, ComponentOverride, Fields, Link, MemberOverride, pose_keys};
use crate::codec::json::{ByKey, Json};
use crate::codec::parts::Grain;

impl Link {
    /// This link from a prefab, with what an outer file says of it on top.
    pub fn overlaid(mut self, outer: Self) -> Self {
        if self.source != outer.source || outer.replaces {
            (self.children, self.overrides) = Default::default();
        }
        for (member, edits) in outer.overrides {
            self.overrides.entry(member).or_default().overlay(edits);
        }
        let children = if outer.children.is_empty() { self.children } else { outer.children };
        Self { children, overrides: self.overrides, replaces: false, ..outer }
    }

    /// What has to be [overlaid](Self::overlaid) on `inner` to give this link. `None` if nothing has.
    pub fn without(mut self, inner: &Self) -> Option<Self> {
        if self.source != inner.source {
            return Some(self);
        }
        if self.children.is_empty() && !inner.children.is_empty() {
            return Some(Self { replaces: true, ..self });
        }
        if self.children == inner.children {
            self.children.clear();
        }
        for (member, inner) in &inner.overrides {
            self.overrides.entry(member.clone()).or_default().subtract(inner);
        }
        self.overrides.retain(|_, edits| !edits.is_empty());
        let is_alike = (self.is_lazy, &self.unknown_keys) == (inner.is_lazy, &inner.unknown_keys);
        (!(is_alike && self.children.is_empty() && self.overrides.is_empty())).then_some(self)
    }
}

impl MemberOverride {
    fn overlay(&mut self, outer: Self) {
        if outer.replaces {
            *self = Self { replaces: false, ..outer };
            return;
        }
        self.is_removed |= outer.is_removed;
        pose_keys::overlay(&mut self.keys, outer.keys);
        self.link = outer.link.or(self.link.take());
        if !outer.children.is_empty() {
            self.children = outer.children;
        }
        // A removal is written without a version, and is of the component at every version.
        let is_removal = |it: &ComponentOverride| *it == ComponentOverride::Removed;
        let removals = outer.components.iter().filter(|(_, it)| is_removal(it));
        let (removed, named) = (names(removals), names(outer.components.iter()));
        self.components.retain(|key, inner| {
            !(removed.contains(key.name()) || is_removal(inner) && named.contains(key.name()))
        });
        for (key, outer) in outer.components {
            let combined = outer.over(self.components.remove(&key));
            self.components.insert(key, combined);
        }
    }

    /// Leaves what has to go on top of `inner` to give this.
    fn subtract(&mut self, inner: &Self) {
        if self.undoes(inner) {
            self.replaces = true;
            return;
        }
        self.is_removed &= !inner.is_removed;
        pose_keys::subtract(&mut self.keys, &inner.keys);
        self.link.take_if(|link| Some(&*link) == inner.link.as_ref());
        if self.children == inner.children {
            self.children.clear();
        }
        self.components.retain(|key, own| match (own, inner.components.get(key)) {
            (
                ComponentOverride::Set { fields, base },
                Some(ComponentOverride::Set { fields: inner, base: inner_base }),
            ) => {
                let inner = relative_to(base.as_ref(), inner, inner_base.as_ref());
                let inner = inner.by_path();
                fields.retain(|path, value| inner.get(path) != Some(&value));
                !fields.is_empty()
            }
            (own, inner) => Some(&*own) != inner,
        });
    }

    /// Whether this lacks a part of `inner`, which nothing on top of that could take away.
    fn undoes(&self, inner: &Self) -> bool {
        let (keys, named) = (ByKey::new(&self.keys), names(self.components.iter()));
        let lacks = |(key, inner): (&ComponentKey, &ComponentOverride)| {
            use ComponentOverride::{Set, Value};
            match (self.components.get(key), inner) {
                (Some(Set { fields, base }), Set { fields: inner, base: inner_base }) => {
                    !fields.cover(relative_to(base.as_ref(), inner, inner_base.as_ref()).paths())
                }
                (Some(Set { .. }), Value(_)) => true,
                _ => !named.contains(key.name()),
            }
        };
        inner.is_removed && !self.is_removed
            || inner.keys.iter().any(|(key, _)| !keys.has(key))
            || self.link.is_none() && inner.link.is_some()
            || self.children.is_empty() && !inner.children.is_empty()
            || inner.components.iter().any(lacks)
    }
}

fn names<'o>(
    components: impl Iterator<Item = (&'o ComponentKey, &'o ComponentOverride)>,
) -> HashSet<&'o str> {
    components.map(|(key, _)| key.name()).collect()
}

/// `fields`, which were set in `own_base`, by the paths that they have in `base`.
fn relative_to(base: Option<&Json>, fields: &Fields, own_base: Option<&Json>) -> Fields {
    let base = base.filter(|&base| fields.is_deep() && own_base.is_some_and(|own| own != base));
    let rebased = base.and_then(|it| fields.rebased(own_base, it, Grain::of_payload(None, 1)).ok());
    rebased.unwrap_or_else(|| fields.clone())
}

impl ComponentOverride {
    /// This override after an `inner` one of the same component.
    fn over(self, inner: Option<Self>) -> Self {
        match (self, inner) {
            (Self::Set { fields: outer, base }, Some(Self::Set { fields, base: inner_base })) => {
                let mut fields = relative_to(base.as_ref(), &fields, inner_base.as_ref());
                fields.overlay(outer);
                Self::Set { fields, base }
            }
            (Self::Set { fields, base }, Some(Self::Value(value))) if !value.is_scalar() => {
                Self::Value(relative_to(Some(&value), &fields, base.as_ref()).applied_to(&value))
            }
            (outer, _) => outer,
        }
    }

    /// Takes the spelling of `inherited` for each value that is still what that says, so that it does
    /// not pass for an edit. `live` is the whole payload, and `as_saved` loads and saves another.
    pub fn spell_as(
        &mut self,
        inherited: &Self,
        live: &Json,
        as_saved: impl FnOnce(Json) -> Option<Json>,
    ) {
        match (self, inherited) {
            (Self::Value(value), Self::Value(theirs)) => {
                let is_same = value == theirs || as_saved(theirs.clone()).as_ref() == Some(value);
                if is_same {
                    value.clone_from(theirs);
                }
            }
            (Self::Set { fields, .. }, Self::Set { fields: theirs, .. }) => {
                let whole = theirs.applied_to(live);
                let Some(saved) = (whole != *live).then(|| as_saved(whole)).flatten() else {
                    return;
                };
                let theirs = theirs.by_path();
                for (path, value) in fields.iter_mut() {
                    let spelled =
                        theirs.get(&path[..]).filter(|_| saved.field(path) == Some(value));
                    spelled.inspect(|spelled| value.clone_from(spelled));
                }
            }
            _ => {}
        }
    }
}

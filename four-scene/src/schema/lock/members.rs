//! Compares the fields of a struct, the variants of an enum, and a component's `snapshot` fields.

use super::lineage::{Fate, Lineage, arguments, lost_names, trace};
use super::model::{Enum, Id, Member, Struct, Type, Types};
use super::site::Site;
use super::values::Comparison;
use crate::base::error::{one_of, quote};
use crate::codec::wire::Discard;

const SNAPSHOT_FIELD: &str = "snapshot field";
const IMPLEMENTATION: &str = "implementation";
const ACCEPT_LOST_STATE: &str =
    "if it is gone for good, accept this break: old snapshots load without it, and warn";

/// The new fields or variants of one type.
struct Members<'m> {
    /// "field", "variant", [`IMPLEMENTATION`] or [`SNAPSHOT_FIELD`].
    kind: &'static str,
    all: &'m [Member],
    /// What a message calls the type or variant that has them.
    holder: String,
}

impl Members<'_> {
    fn names(&self, indices: &[usize]) -> String {
        one_of(indices.iter().map(|&index| self.all[index].names.current.as_str()))
    }

    /// As in: the field "current" of `Health`.
    fn describe(&self, indices: &[usize]) -> String {
        format!("the {} {} of {}", self.kind, self.names(indices), self.holder)
    }

    fn add(&self, attribute: &str, indices: &[usize]) -> String {
        format!("add `#[{}({attribute})]` to {}", self.attribute(), self.describe(indices))
    }

    fn attribute(&self) -> &'static str {
        if self.kind == IMPLEMENTATION { "scene_impl" } else { "scene" }
    }

    fn add_aliases(&self, fate: &Fate<'_>, indices: &[usize]) -> String {
        self.add(&arguments("alias", &fate.lost), indices)
    }
}

impl Enum {
    /// Whether every saved value is a string.
    pub fn is_only_names(&self, types: &Types) -> bool {
        self.tag.is_none() && self.variants.iter().all(|variant| variant.is_bare(types))
    }
}

impl Comparison<'_> {
    fn lineage<'m>(&self, old: &'m [Member], new: &[Member]) -> Lineage<'m> {
        trace(
            &old.iter().map(|member| &member.names).collect::<Vec<_>>(),
            &new.iter().map(|member| &member.names).collect::<Vec<_>>(),
            |before, after| self.try_out(old[before].ty, new[after].ty),
        )
    }

    /// Reports the former names that no longer lead to the heir.
    fn former_names(&mut self, fate: &Fate<'_>, heir: usize, new: &Members<'_>, site: &Site) {
        if !fate.lost.is_empty() {
            self.report(site, lost_names(fate), vec![new.add_aliases(fate, &[heir])]);
        }
        for &(name, other) in &fate.strayed {
            let problem = format!(
                "was once called {}, and such values would now load into another {}",
                quote(name),
                new.kind
            );
            let (other, restore) =
                (new.describe(&[other]), new.add(&arguments("alias", &[name]), &[heir]));
            self.report(
                site,
                problem,
                vec![format!("choose another name for {other}, and {restore}")],
            );
        }
    }

    /// `variant` is the name of the variant that has these fields, if one does.
    pub(super) fn fields(
        &mut self,
        old: &Struct,
        id: Id,
        new: &Struct,
        site: &Site,
        variant: Option<&str>,
    ) {
        let holder = match variant {
            Some(variant) => format!("{} in {}", quote(variant), site.owner_name()),
            None => site.owner_name(),
        };
        let fields = Members { kind: "field", all: &new.fields, holder };
        let Lineage { fates, mut newcomers } = self.lineage(&old.fields, &new.fields);
        for (old, fate) in old.fields.iter().zip(&fates) {
            let site = site.member(&old.names.current);
            match fate.heir {
                Some(heir) => self.kept_field(old, fate, heir, &fields, &site),
                None if self.removed_field(fate, id, new, &fields, &site) => {}
                // The alias that was advised would make these safe as well.
                None => newcomers.retain(|index| !fate.suspects.contains(index)),
            }
        }
        for name in &old.discarded {
            let reuser = new.fields.iter().position(|field| field.names.contains(name));
            newcomers.retain(|&index| Some(index) != reuser);
            self.discarded_field(name, reuser, id, new, &fields, &site.member(name));
        }
        for index in newcomers.into_iter().filter(|&index| !new.fields[index].is_optional) {
            let site = site.member(&new.fields[index].names.current);
            let problem = "is new and required, so saved scenes lack it".to_owned();
            self.report(&site, problem, vec![fields.add("default", &[index])]);
        }
    }

    /// A snapshot may lack any of these, and `discard` does not reach them.
    pub(super) fn snapshot_fields(&mut self) {
        let (old, new) = (&self.old.snapshot_fields, &self.new.snapshot_fields);
        let site = Site::state(match &self.new.types[self.new.root] {
            Type::Struct(content) => content.named,
            _ => None,
        });
        let fields = Members { kind: SNAPSHOT_FIELD, all: new, holder: self.new.rust_name() };
        for (old, fate) in old.iter().zip(self.lineage(old, new).fates) {
            let site = site.member(&old.names.current);
            match fate.heir {
                Some(heir) => self.kept_field(old, &fate, heir, &fields, &site),
                None => self.vanished(&fate, &fields, Some(ACCEPT_LOST_STATE.to_owned()), &site),
            }
        }
    }

    fn kept_field(
        &mut self,
        old: &Member,
        fate: &Fate<'_>,
        heir: usize,
        new: &Members<'_>,
        site: &Site,
    ) {
        self.former_names(fate, heir, new, site);
        if let Some(other) = fate.merged_with {
            let problem =
                format!("now shares a field with {}, but saved scenes hold both", quote(other));
            let fix = match new.kind {
                SNAPSHOT_FIELD => "remove the alias".to_owned(),
                _ => format!("replace the alias with a `discard` on {}", site.owner_name()),
            };
            return self.report(site, problem, vec![fix]);
        }
        let field = &new.all[heir];
        if self.value(old.ty, field.ty, site) && old.is_optional && !field.is_optional {
            let problem = "is now required, but saved scenes may lack it".to_owned();
            self.report(site, problem, vec![new.add("default", &[heir])]);
        }
    }

    /// Says whether the removal is safe.
    fn removed_field(
        &mut self,
        fate: &Fate<'_>,
        id: Id,
        new: &Struct,
        fields: &Members<'_>,
        site: &Site,
    ) -> bool {
        let undropped: Vec<_> =
            fate.lost.iter().copied().filter(|name| !drops(new, name)).collect();
        // A bare `discard` says nothing of this field, and would hide a rename.
        let drops_all = new.named.is_some_and(|named| matches!(named.discard, Discard::All));
        let may_hide_rename = drops_all && !fate.suspects.is_empty();
        if undropped.is_empty() && !may_hide_rename {
            if site.is_in_key {
                let problem = "is dropped from a key, so two saved keys may become one".to_owned();
                self.report(site, problem, vec!["restore the field".to_owned()]);
            }
            self.outcome.history.discarded.extend(fate.lost.iter().map(|&name| (id, name.into())));
            return true;
        }
        let discard = if drops_all {
            "if it is gone for good, update the lock before you add the new field".to_owned()
        } else {
            let (discards, owner) = (arguments("discard", &undropped), site.owner_name());
            format!("if it is gone for good, add `#[scene({discards})]` to {owner}")
        };
        self.vanished(fate, fields, Some(discard), site);
        false
    }

    fn discarded_field(
        &mut self,
        name: &str,
        reuser: Option<usize>,
        id: Id,
        new: &Struct,
        fields: &Members<'_>,
        site: &Site,
    ) {
        let restore = format!(
            "restore `#[scene({})]` on {}",
            arguments("discard", &[name]),
            site.owner_name()
        );
        let (problem, fix) = match reuser {
            Some(index) => (
                "was discarded, and its old values would now load into a new field",
                format!("choose another name for {}", fields.describe(&[index])),
            ),
            None if drops(new, name) => {
                return self.outcome.history.discarded.push((id, name.into()));
            }
            None => ("is no longer discarded, but saved scenes may still hold it", restore),
        };
        self.report(site, problem.to_owned(), vec![fix]);
    }

    fn vanished(
        &mut self,
        fate: &Fate<'_>,
        new: &Members<'_>,
        otherwise: Option<String>,
        site: &Site,
    ) {
        if fate.suspects.is_empty() {
            return self.report(site, "is gone".to_owned(), Vec::from_iter(otherwise));
        }
        let problem = format!("seems renamed to {}", new.names(&fate.suspects));
        let alias = new.add_aliases(fate, &fate.suspects);
        self.report(site, problem, [alias].into_iter().chain(otherwise).collect());
    }

    pub(super) fn variants(&mut self, old: &Enum, new: &Enum, site: &Site) {
        // A name alone is read with any tag.
        if old.tag != new.tag && !old.is_only_names(&self.old.types) {
            let (problem, fix) = match &old.tag {
                Some(tag) => (
                    format!("was saved with the tag {}", quote(tag)),
                    format!("restore `#[scene(tag = {tag:?})]` on"),
                ),
                None => ("was saved without a tag".to_owned(), "remove `tag` from".to_owned()),
            };
            self.report(site, problem, vec![format!("{fix} {}", site.owner_name())]);
        }
        let kind = if new.is_open { IMPLEMENTATION } else { "variant" };
        let variants = Members { kind, all: &new.variants, holder: site.owner_name() };
        for (old, fate) in old.variants.iter().zip(self.lineage(&old.variants, &new.variants).fates)
        {
            let site = site.member(&old.names.current);
            let Some(heir) = fate.heir else {
                let (aliases, owner) = (arguments("alias", &fate.lost), site.owner_name());
                let fix = format!(
                    "add `#[{}({aliases})]` to the {kind} of {owner} that replaces it",
                    variants.attribute()
                );
                self.vanished(&fate, &variants, fate.suspects.is_empty().then_some(fix), &site);
                continue;
            };
            self.former_names(&fate, heir, &variants, &site);
            if let Some(other) = fate.merged_with.filter(|_| site.is_in_key) {
                let problem = format!(
                    "now shares a variant with {}, so two saved keys may become one",
                    quote(other)
                );
                self.report(&site, problem, vec!["restore the variant".to_owned()]);
            }
            self.variant_content(old, &new.variants[heir], &site);
        }
    }

    fn variant_content(&mut self, old: &Member, new: &Member, site: &Site) {
        let (old_types, new_types, before) = (&self.old.types, &self.new.types, self.failures);
        match (&old_types[old.ty], &new_types[new.ty]) {
            _ if old.is_bare(old_types) && new.is_optional => {}
            (Type::Struct(fields), Type::Struct(content)) if site.is_owned_by(content.named) => {
                self.fields(fields, new.ty, content, site, Some(&new.names.current));
            }
            _ if old.is_bare(old_types) => {}
            _ => _ = self.value(old.ty, new.ty, site),
        }
        if old.is_optional && !new.is_optional && self.failures == before {
            let problem = "now needs content, but saved scenes may hold its name alone".to_owned();
            let (name, owner) = (quote(&new.names.current), site.owner_name());
            let fix =
                format!("add `#[scene(default)]` to each field of the variant {name} of {owner}");
            self.report(site, problem, vec![fix]);
        }
    }
}

fn drops(content: &Struct, field: &str) -> bool {
    content.named.is_some_and(|named| named.discard.drops(field))
}

//! The schema of a struct or an enum.

use super::keywords::{
    any_of, anything, closed_object, deprecated, described, object, positions, under_name,
    unsuggested, with,
};
use super::values::{Definitions, null};
use crate::codec::json::{Json, Members};
use crate::codec::wire::{Body, Discard, Enum, Field, Named, Variant};

impl Definitions {
    pub(super) fn body(&mut self, named: &Named, body: &Body) -> Json {
        match body {
            Body::Newtype(field) => self.field(field),
            Body::Tuple(fields) => {
                let last_required = fields.iter().rposition(|field| !field.is_optional());
                let items = fields.iter().map(|field| self.field(field)).collect();
                positions(items, last_required.map_or(0, |index| index + 1))
            }
            Body::Fields(fields) => self.object(named, fields, None),
        }
    }

    fn field(&mut self, field: &Field) -> Json {
        described(self.schema(field.shape.get()), field.docs)
    }

    fn object(&mut self, named: &Named, fields: &[Field], tag: Option<(&str, Json)>) -> Json {
        let mut required: Vec<_> = tag.iter().map(|(key, _)| *key).collect();
        let mut properties: Members = tag.into_iter().map(|(key, tag)| (key.into(), tag)).collect();
        let mut rules = Vec::new();
        for field in fields {
            let schema = self.field(field);
            properties.extend(
                field
                    .names()
                    .map(|name| (name.into(), under_name(schema.clone(), name, field.name))),
            );
            match field.aliases {
                _ if field.is_optional() => {}
                [] => required.push(field.name),
                _ => rules.push(under_some_name(field)),
            }
        }
        if let Discard::Named(names) = named.discard {
            let dropped = deprecated(anything(), "Discarded: loading drops it.");
            properties.extend(names.iter().map(|&name| (name.into(), dropped.clone())));
        }
        let mut schema = closed_object(properties);
        if matches!(named.discard, Discard::All) {
            schema = with(schema, "additionalProperties", true);
        }
        if !required.is_empty() {
            schema = with(schema, "required", required);
        }
        if rules.is_empty() { schema } else { with(schema, "allOf", rules) }
    }

    pub(super) fn choice(&mut self, named: &Named, choice: &Enum) -> Json {
        let mut choices = Vec::new();
        if let Some(tag) = choice.tag {
            for variant in choice.variants {
                let tag = (tag, any_of(spellings(variant).collect()));
                let schema = self.object(named, variant.body.fields(), Some(tag));
                choices.push(described(schema, variant.docs));
            }
            choices.extend(bare_variants(choice).into_iter().map(unsuggested));
        } else {
            choices.extend(bare_variants(choice));
            choices.push(self.variant_by_key(named, choice));
        }
        any_of(choices)
    }

    /// `{"Variant": content}`.
    fn variant_by_key(&mut self, named: &Named, choice: &Enum) -> Json {
        let mut properties = Members::new();
        for variant in choice.variants {
            let content = match self.body(named, &variant.body) {
                empty if variant.body.is_empty() => unsuggested(any_of(vec![empty, null()])),
                content => described(content, variant.docs),
            };
            properties.extend(
                names(variant.name, variant.aliases)
                    .map(|name| (name.into(), under_name(content.clone(), name, variant.name))),
            );
        }
        // An implementation that this build does not know passes, as an unknown component does.
        let schema = with(closed_object(properties), "additionalProperties", choice.is_open);
        with(with(schema, "minProperties", 1), "maxProperties", 1)
    }
}

/// The variants that can be given by their name alone.
pub(super) fn bare_variants(choice: &Enum) -> Vec<Json> {
    let can_be_bare = |variant: &&Variant| variant.body.fields().iter().all(Field::is_optional);
    choice.variants.iter().filter(can_be_bare).flat_map(spellings).collect()
}

fn spellings(variant: &Variant) -> impl Iterator<Item = Json> {
    names(variant.name, variant.aliases).map(|name| {
        under_name(described(object! { "const" => name }, variant.docs), name, variant.name)
    })
}

fn names<'n>(name: &'n str, aliases: &'n [&'n str]) -> impl Iterator<Item = &'n str> {
    [name].into_iter().chain(aliases.iter().copied())
}

/// A required field that has aliases appears under at least one of its names.
fn under_some_name(field: &Field) -> Json {
    any_of(field.names().map(|name| object! { "required" => vec![name] }).collect())
}

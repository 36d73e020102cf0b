//! The rules for fields and variants.

use syn::LitStr;

use super::claims::Names;
use crate::mistakes::Mistakes;
use crate::model::{Body, Codec, Container, Derive, Field, Style, Variant};
use crate::{names, types};

pub fn enumeration(container: &Container<'_>, variants: &[Variant<'_>], mistakes: &mut Mistakes) {
    let attrs = &container.attrs;
    if attrs.lenient.is_none() && !attrs.may_have_meant(&["lenient"]) {
        for key in attrs.given(&["default"]) {
            let message = "on an enum, `default` only serves `lenient`; put it on the field that holds the enum";
            mistakes.at(key, message);
        }
    }
    let tag = attrs.tag.as_ref().filter(|tag| {
        if container.derive == Derive::Component {
            let message = "a component cannot have a `tag`, since merging would mix the fields of its \
                           variants; remove it, or make this enum a field of a struct";
            mistakes.at(&tag.key, message);
        } else if let Some(fault) = names::variant_fault(&tag.value.value()) {
            mistakes.at(&tag.value, fault);
        }
        container.derive == Derive::Value
    });
    let mut seen = Names::new("variant", names::variant_fault);
    for variant in variants {
        seen.claim_all(&variant.name, &variant.attrs, mistakes);
        if tag.is_some() && variant.body.style() != Style::Fields {
            mistakes.at(
                variant.ident,
                format!(
                    "with `tag`, a variant's fields need names: write `{} {{ name: Type }}`",
                    variant.ident
                ),
            );
        }
        fields(&variant.body, tag.map(|tag| &tag.value), mistakes);
    }
}

pub fn fields(body: &Body<'_>, tag: Option<&LitStr>, mistakes: &mut Mistakes) {
    let mut seen = Names::new("field", names::field_fault);
    seen.tag = tag.map(LitStr::value);
    for field in &body.fields {
        let attrs = &field.attrs;
        if field.is_state() {
            for key in attrs.given(&["default"]) {
                let fix = "write `transient = function` to choose its value";
                mistakes.at(key, format!("a `snapshot` field may always be missing; {fix}"));
            }
        } else if !field.is_saved() {
            if attrs.may_have_meant(&["snapshot"]) {
                continue;
            }
            for key in
                attrs.given(&["default", "flatten", "name", "alias", "reflect", "serde", "via"])
            {
                let fix = if key == "default" {
                    "write `transient = function` to choose its value"
                } else {
                    "remove it"
                };
                mistakes.at(
                    key,
                    format!("`{key}` has no effect on a field that is never saved; {fix}"),
                );
            }
            continue;
        }
        match &field.name {
            _ if field.is_flattened() => flattened(field, mistakes),
            Some(name) => seen.claim_all(name, attrs, mistakes),
            None => attrs.given(&["name", "alias"]).for_each(|key| {
                mistakes.at(key, format!("a tuple's fields are saved by position; remove `{key}`"));
            }),
        }
        if let Some((reflect, other)) =
            attrs.reflect.as_ref().zip(attrs.given(&["serde", "via"]).next())
        {
            let message =
                format!("`reflect` and `{other}` both say how to save this field; keep one");
            mistakes.at(&reflect.key, message);
        }
        if let (Some(_), Some(serde)) = (&attrs.via, &attrs.serde) {
            mistakes.at(&serde.key, "`serde` and `via` both say how to save this field; keep one");
        }
        if let Codec::Serde = field.codec() {
            serde_hides_nothing(field.ty, mistakes);
        }
    }
}

fn flattened(field: &Field<'_>, mistakes: &mut Mistakes) {
    let attrs = &field.attrs;
    for key in attrs.given(&["flatten"]) {
        if field.name.is_none() {
            mistakes.at(
                key,
                "a tuple has no keys to put the flattened fields among; give its fields names",
            );
        } else if field.is_state() {
            mistakes.at(key, "a `snapshot` field is saved under its own name; remove `flatten`");
        }
    }
    for key in attrs.given(&["name", "alias"]) {
        mistakes
            .at(key, format!("a flattened field has no key; move `{key}` to a field inside it"));
    }
    for key in attrs.given(&["reflect", "serde", "via"]) {
        let fix = "remove one, and derive `SceneValue` on the type to flatten it";
        mistakes.at(key, format!("`flatten` cannot see the fields that `{key}` saves; {fix}"));
    }
}

pub fn serde_hides_nothing(ty: &syn::Type, mistakes: &mut Mistakes) {
    if let Some(entity) = types::mention(ty, "Entity") {
        let message = "an `Entity` means nothing in the next run, and `serde` would hide the reference; \
                       hold a `NodeId`, and derive `SceneValue` instead";
        mistakes.at(entity, message);
    }
    if let Some(arc) = types::mention(ty, "Arc").filter(|_| types::mutable_part(ty).is_some()) {
        let message = "`serde` would hide that this mutable value is shared, and it would load as \
                       copies; remove `serde`, since locks and atomics have codecs";
        mistakes.at(arc, message);
    }
}

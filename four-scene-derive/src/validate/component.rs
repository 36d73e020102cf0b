//! The rules for what only a component has.

use std::collections::HashSet;

use super::claims::Names;
use crate::mistakes::Mistakes;
use crate::model::{Container, Data, Derive, Field};
use crate::{names, types};

pub fn component(container: &Container<'_>, mistakes: &mut Mistakes) {
    let mut seen = Names::new("component", names::component_fault);
    for instance in container.instances() {
        seen.claim(&instance.name, mistakes);
        instance.aliases.iter().for_each(|alias| seen.claim(alias, mistakes));
    }
    generics_are_registered(container, mistakes);
    lenient_has_defaults(container, mistakes);
}

fn generics_are_registered(container: &Container<'_>, mistakes: &mut Mistakes) {
    let (attrs, ident) = (&container.attrs, container.ident);
    if !container.is_generic() {
        for key in attrs.given(&["register"]) {
            mistakes.at(
                key,
                "`register` is for generic components; this one registers itself, so remove it",
            );
        }
        return;
    }
    let is_named = attrs.given(&["name", "alias"]).next().is_some();
    for key in attrs.given(&["name", "alias"]) {
        let fix = format!("move `{key}` into `register(name = \"…\", ty = {ident}<…>)`");
        mistakes.at(key, format!("each instantiation has its own name: {fix}"));
    }
    if attrs.registers.is_empty() && !is_named && !attrs.may_have_meant(&["register"]) {
        let example = format!("#[scene(register(name = \"…\", ty = {ident}<…>))]");
        mistakes.at(
            container.generics,
            format!("a generic component lists its instantiations: add `{example}`"),
        );
    }
    let mut seen = HashSet::new();
    for ty in attrs.registers.iter().map(|register| &register.value.ty) {
        if !types::is_named(ty, &ident.to_string()) {
            mistakes.at(ty, format!("expected an instantiation of this type: `{ident}<…>`"));
        } else if let Some(parameter) = types::generic_parts(ty, container.generics).first() {
            mistakes.at(parameter, "only a concrete type can be registered; name one here");
        } else if !seen.insert(types::spelling(ty)) {
            mistakes.at(ty, "this type is registered twice; give a former name as `alias = \"…\"`");
        }
    }
}

fn lenient_has_defaults(container: &Container<'_>, mistakes: &mut Mistakes) {
    let attrs = &container.attrs;
    let Some(lenient) = &attrs.lenient else { return };
    if attrs.default.is_some()
        || container.whole_codec().is_some()
        || attrs.may_have_meant(&["default", "via"])
    {
        return;
    }
    let body = match &container.data {
        Data::Struct(body) => body,
        Data::Enum(_) => {
            let fix = "add `default` beside it, and implement `Default`";
            return mistakes
                .at(&lenient.key, format!("`lenient` needs a variant to fall back on: {fix}"));
        }
        Data::Union(_) => return,
    };
    let has_fallback = |field: &Field<'_>| {
        field.attrs.default.is_some()
            || field.is_option()
            || field.attrs.may_have_meant(&["default", "transient"])
    };
    for field in body.saved().filter(|field| !has_fallback(field)) {
        let message = "a lenient component needs a default for this field: \
                       add `#[scene(default)]` to it or to the type";
        match &field.member {
            syn::Member::Named(ident) => mistakes.at(ident, message),
            syn::Member::Unnamed(_) => mistakes.at(field.ty, message),
        }
    }
}

pub fn snapshots_can_reach_their_fields(container: &Container<'_>, mistakes: &mut Mistakes) {
    for field in container.fields() {
        let Some(snapshot) = &field.attrs.snapshot else { continue };
        let message = if field.attrs.transient.is_none() && !field.is_in_doubt() {
            "`snapshot` is for a field that the scene leaves out: write `transient, snapshot`, \
             or remove it to save the field always"
        } else if container.derive == Derive::Value {
            "a snapshot reaches only a component's own fields: move this field to the component, \
             or save it here and mark the component's field `transient, snapshot`"
        } else if matches!(container.data, Data::Enum(_)) {
            "a snapshot does not reach into variants: make the component a struct that holds this \
             enum, and move this field to it"
        } else if field.name.is_none() {
            "a snapshot saves fields by name: give this struct's fields names"
        } else if container.attrs.transparent.is_some() {
            "a snapshot's fields migrate among the saved ones, which need names: remove `transparent`"
        } else if container.is_packed {
            "a snapshot has to borrow this field: remove `#[repr(packed)]`"
        } else {
            continue;
        };
        mistakes.at(&snapshot.key, message);
    }
}

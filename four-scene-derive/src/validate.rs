//! The rules between attributes, and between an attribute and what it is on. Each is a function.

use std::collections::HashSet;

use syn::LitStr;

use crate::attr::Attrs;
use crate::mistakes::Mistakes;
use crate::model::{Body, Codec, Container, Data, Derive, Field, Style, Variant};
use crate::{names, types};

pub fn container(container: &Container<'_>, mistakes: &mut Mistakes) {
    match container.derive {
        Derive::Component => component(container, mistakes),
        Derive::Value => only_components_have_identity(&container.attrs, mistakes),
    }
    nothing_is_borrowed(container, mistakes);
    if container.attrs.via.is_some() {
        return via_replaces_the_fields(container, mistakes);
    }
    snapshots_can_reach_their_fields(container, mistakes);
    case_is_known(&container.attrs, mistakes);
    discards_are_retired(container, mistakes);
    match &container.data {
        Data::Struct(body) => {
            for key in container.attrs.given(&["tag"]) {
                mistakes.at(key, "`tag` is for enums, and a struct has no variants; remove it");
            }
            fields(body, None, mistakes);
        }
        Data::Enum(variants) => enumeration(container, variants, mistakes),
        Data::Union(_) if container.attrs.may_have_meant(&["via"]) => {}
        Data::Union(keyword) => mistakes.push(syn::Error::new(
            *keyword,
            "a union does not know which field it holds; use an enum, or `#[scene(via = …)]`",
        )),
    }
}

fn only_components_have_identity(attrs: &Attrs, mistakes: &mut Mistakes) {
    for key in attrs.given(&["name", "alias", "version", "migrate", "lenient", "register"]) {
        let message = "is for components: remove it, or derive `SceneComponent` instead";
        mistakes.at(key, format!("`{key}` {message}"));
    }
}

fn component(container: &Container<'_>, mistakes: &mut Mistakes) {
    let mut seen = Names::new("component", names::component_fault);
    for instance in container.instances() {
        seen.claim(&instance.name, mistakes);
        instance.aliases.iter().for_each(|alias| seen.claim(alias, mistakes));
    }
    generics_are_registered(container, mistakes);
    version_has_a_migration(&container.attrs, mistakes);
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

fn version_has_a_migration(attrs: &Attrs, mistakes: &mut Mistakes) {
    let version =
        attrs.version.as_ref().map(|version| (version, version.value.base10_parse::<u32>()));
    match (version, &attrs.migrate) {
        (Some((version, Ok(0) | Err(_))), _) => {
            mistakes.at(&version.value, "a version is a number from 1 to 4294967295");
        }
        _ if attrs.may_have_meant(&["version", "migrate"]) => {}
        (Some((version, Ok(2..))), None) => mistakes.at(
            &version.key,
            "files hold the older versions too: add `migrate = function`, with \
             `fn(from: u32, data: &mut serde_json::Value) -> Result<(), four_scene::BoxError>`",
        ),
        (None | Some((_, Ok(1))), Some(migrate)) => {
            mistakes.at(&migrate.key, "version 1 has nothing to migrate from; add `version = 2`");
        }
        _ => {}
    }
}

fn lenient_has_defaults(container: &Container<'_>, mistakes: &mut Mistakes) {
    let attrs = &container.attrs;
    let Some(lenient) = &attrs.lenient else { return };
    if attrs.default.is_some() || attrs.via.is_some() || attrs.may_have_meant(&["default", "via"]) {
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

fn nothing_is_borrowed(container: &Container<'_>, mistakes: &mut Mistakes) {
    let advice = "a loaded value owns its data; use an owned type such as `String` or `Vec`";
    let saved = (container.fields())
        .filter(|field| (field.is_saved() || field.is_state()) && field.attrs.via.is_none());
    let borrowed: Vec<_> = saved
        .filter(|field| container.attrs.via.is_none() && !field.is_in_doubt())
        .filter_map(|field| types::first_reference(field.ty))
        .collect();
    for reference in &borrowed {
        mistakes.at(reference, format!("this field is borrowed, but {advice}"));
    }
    for lifetime in container.generics.lifetimes().map(|parameter| &parameter.lifetime) {
        if !borrowed.iter().any(|reference| reference.lifetime.as_ref() == Some(lifetime)) {
            mistakes.at(lifetime, format!("a saved type cannot have a lifetime: {advice}"));
        }
    }
}

fn via_replaces_the_fields(container: &Container<'_>, mistakes: &mut Mistakes) {
    let own = container.attrs.given(&["default", "discard", "lenient", "rename_all", "tag"]);
    let variants =
        if let Data::Enum(variants) = &container.data { variants.as_slice() } else { &[] };
    let of_variants = variants.iter().flat_map(|variant| &variant.attrs.keys);
    for key in own.chain(of_variants).chain(container.fields().flat_map(|field| &field.attrs.keys))
    {
        mistakes
            .at(key, format!("`{key}` has no effect, since `via` saves the whole type; remove it"));
    }
}

fn snapshots_can_reach_their_fields(container: &Container<'_>, mistakes: &mut Mistakes) {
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
        } else if container.is_packed {
            "a snapshot has to borrow this field: remove `#[repr(packed)]`"
        } else {
            continue;
        };
        mistakes.at(&snapshot.key, message);
    }
}

fn case_is_known(attrs: &Attrs, mistakes: &mut Mistakes) {
    if let Some(case) = &attrs.rename_all
        && names::case(&case.value.value()).is_none()
    {
        let known: Vec<_> = names::CASES.iter().map(|(name, _)| format!("{name:?}")).collect();
        mistakes.at(&case.value, format!("unknown case; expected one of {}", known.join(", ")));
    }
}

fn discards_are_retired(container: &Container<'_>, mistakes: &mut Mistakes) {
    let in_use: HashSet<_> = (container.fields().filter(|field| field.is_saved()))
        .flat_map(|field| {
            field.name.iter().chain(field.attrs.aliases.iter().map(|alias| &alias.value))
        })
        .map(LitStr::value)
        .collect();
    let discards = &container.attrs.discards;
    let discards_all = discards.iter().any(|discard| discard.value.is_none());
    let mut seen = HashSet::new();
    for discard in discards {
        match &discard.value {
            value if !seen.insert(value.as_ref().map(LitStr::value)) => {
                mistakes.at(&discard.key, "this `discard` is given twice; remove one");
            }
            Some(name) if in_use.contains(&name.value()) => {
                mistakes.at(
                    name,
                    "a saved field still has this name; `discard` is for fields that are gone",
                );
            }
            Some(name) if discards_all => {
                mistakes.at(
                    name,
                    "`discard` alone drops every unknown field already; remove one of the two",
                );
            }
            _ => {}
        }
    }
}

fn enumeration(container: &Container<'_>, variants: &[Variant<'_>], mistakes: &mut Mistakes) {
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

fn fields(body: &Body<'_>, tag: Option<&LitStr>, mistakes: &mut Mistakes) {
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
            for key in attrs.given(&["default", "name", "alias", "reflect", "serde", "via"]) {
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
        if let (Codec::Serde, Some(entity)) = (field.codec(), types::mention(field.ty, "Entity")) {
            let message = "an `Entity` means nothing in the next run, and `serde` would hide the reference; \
                           hold a `NodeId`, and derive `SceneValue` instead";
            mistakes.at(entity, message);
        }
    }
}

/// The names and aliases that have been claimed in one scope.
struct Names {
    what: &'static str,
    fault: fn(&str) -> Option<String>,
    taken: HashSet<String>,
    /// The enum's tag, which shares an object with a variant's fields.
    tag: Option<String>,
}

impl Names {
    fn new(what: &'static str, fault: fn(&str) -> Option<String>) -> Self {
        Self { what, fault, taken: HashSet::new(), tag: None }
    }

    fn claim(&mut self, name: &LitStr, mistakes: &mut Mistakes) {
        let text = name.value();
        if let Some(fault) = (self.fault)(&text) {
            mistakes.at(name, fault);
        } else if self.tag.as_ref() == Some(&text) {
            mistakes.at(name, format!("{text:?} is the enum's `tag`; change that, or this name"));
        } else if !self.taken.insert(text.clone()) {
            let what = self.what;
            mistakes.at(
                name,
                format!("{text:?} already names a {what} here; change one `name` or `alias`"),
            );
        }
    }

    fn claim_all(&mut self, name: &LitStr, attrs: &Attrs, mistakes: &mut Mistakes) {
        self.claim(name, mistakes);
        attrs.aliases.iter().for_each(|alias| self.claim(&alias.value, mistakes));
    }
}

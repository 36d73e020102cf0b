//! The rules between attributes, and between an attribute and what it is on. Each is a function.

mod claims;
mod component;
mod members;

use std::collections::HashSet;

use syn::LitStr;

use self::component::{component, snapshots_can_reach_their_fields};
use self::members::{enumeration, fields};
use crate::attr::Attrs;
use crate::mistakes::Mistakes;
use crate::model::{Container, Data, Derive};
use crate::{names, types};

pub fn container(container: &Container<'_>, mistakes: &mut Mistakes) {
    match container.derive {
        Derive::Component => component(container, mistakes),
        Derive::Value => only_components_have_identity(&container.attrs, mistakes),
    }
    version_has_a_migration(&container.attrs, mistakes);
    nothing_is_borrowed(container, mistakes);
    if container.whole_codec().is_some() {
        return one_codec_replaces_the_fields(container, mistakes);
    }
    transparent_has_one_field(container, mistakes);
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
    for key in attrs.given(&["name", "alias"]) {
        let fix = "remove it, or for a trait object move it to `#[scene_impl(…)]`";
        mistakes.at(
            key,
            format!("`{key}` is for components, since a value is saved without a name: {fix}"),
        );
    }
    for key in attrs.given(&["lenient", "register"]) {
        let message = "is for components: remove it, or derive `SceneComponent` instead";
        mistakes.at(key, format!("`{key}` {message}"));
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

fn nothing_is_borrowed(container: &Container<'_>, mistakes: &mut Mistakes) {
    let advice = "a loaded value owns its data; use an owned type such as `String` or `Vec`";
    let saved = (container.fields())
        .filter(|field| (field.is_saved() || field.is_state()) && field.attrs.via.is_none());
    let borrowed: Vec<_> = saved
        .filter(|field| container.whole_codec().is_none() && !field.is_in_doubt())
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

fn one_codec_replaces_the_fields(container: &Container<'_>, mistakes: &mut Mistakes) {
    let attrs = &container.attrs;
    let codec = if attrs.via.is_some() { "via" } else { "serde" };
    if let (Some(_), Some(serde)) = (&attrs.via, &attrs.serde) {
        mistakes.at(&serde.key, "`serde` and `via` both say how to save this type; keep one");
    } else if attrs.serde.is_some() {
        let seen = container.fields().filter(|field| !field.is_skipped_by_serde);
        seen.for_each(|field| members::serde_hides_nothing(field.ty, mistakes));
    }
    let own = attrs.given(&["default", "discard", "lenient", "rename_all", "tag", "transparent"]);
    let variants =
        if let Data::Enum(variants) = &container.data { variants.as_slice() } else { &[] };
    let of_variants = variants.iter().flat_map(|variant| &variant.attrs.keys);
    for key in own.chain(of_variants).chain(container.fields().flat_map(|field| &field.attrs.keys))
    {
        let message =
            format!("`{key}` has no effect, since `{codec}` saves the whole type; remove it");
        mistakes.at(key, message);
    }
}

fn transparent_has_one_field(container: &Container<'_>, mistakes: &mut Mistakes) {
    let Some(transparent) = &container.attrs.transparent else { return };
    let Data::Struct(body) = &container.data else {
        return mistakes
            .at(&transparent.key, "`transparent` is for a struct with one saved field; remove it");
    };
    match Vec::from_iter(body.saved())[..] {
        [field] => {
            let of_field = field.attrs.given(&["name", "alias", "flatten"]);
            for key in container.attrs.given(&["discard", "rename_all"]).chain(of_field) {
                let reason = "since a `transparent` struct is saved as its field";
                mistakes.at(key, format!("`{key}` has no effect, {reason}; remove it"));
            }
        }
        _ if body.fields.iter().any(|field| field.is_in_doubt()) => {}
        ref saved => mistakes.at(
            &transparent.key,
            format!(
                "a `transparent` struct has one saved field, and this has {}; remove it, or make the \
                 others `transient`",
                saved.len()
            ),
        ),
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

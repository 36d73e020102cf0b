//! What a generic type asks of its parameters.
//!
//! A bound on a field's whole type asks the least: `Handle<T>` may need nothing of `T`. But where
//! types contain each other, such bounds have the compiler chase its own tail. So a type that might
//! lead back here gets no bound when its parameters have to be `SceneValue` anyway.

use std::collections::HashSet;

use quote::{ToTokens, quote};
use syn::{Generics, Type, TypeParamBound, WherePredicate, parse_quote};

use crate::model::{Codec, Container, Field};
use crate::types;

pub fn of(container: &Container<'_>) -> Generics {
    let mut generics = container.generics.clone();
    if generics.params.is_empty() {
        return generics;
    }
    let mut predicates: Vec<WherePredicate> = vec![parse_quote!(Self: 'static)];
    if let Some(via) = &container.attrs.via {
        let via = &via.value;
        predicates.push(parse_quote!(#via: __four::SceneValue + __four::Via<Self>));
    } else if container.attrs.serde.is_some() {
        predicates.push(parse_quote!(Self: __four::SerdeField));
    } else {
        let saved = saved_parameters(container);
        for field in container.fields() {
            predicates.extend(of_default(container, field));
            predicates.extend(of_codec(container, field, &saved));
        }
    }
    if container.attrs.default.as_ref().is_some_and(|default| default.value.is_none()) {
        predicates.push(parse_quote!(Self: __four::TypeDefault));
    }
    let mut seen = HashSet::new();
    predicates.retain(|predicate| seen.insert(types::spelling(predicate)));
    generics.make_where_clause().predicates.extend(predicates);
    generics
}

fn of_default(container: &Container<'_>, field: &Field<'_>) -> Option<WherePredicate> {
    let ty = field.ty;
    let (attr, fallback) = match &field.attrs.transient {
        Some(_) if container.attrs.default.is_some() => return None,
        Some(transient) => (transient, quote!(TransientDefault)),
        None => (field.attrs.default.as_ref()?, quote!(FieldDefault)),
    };
    (attr.value.is_none() && types::is_generic(ty, container.generics))
        .then(|| parse_quote!(#ty: __four::#fallback))
}

fn of_codec(
    container: &Container<'_>,
    field: &Field<'_>,
    saved: &HashSet<String>,
) -> Vec<WherePredicate> {
    let ty = field.ty;
    let is_generic = |ty| types::is_generic(ty, container.generics);
    match field.codec() {
        _ if !(field.is_saved() || field.is_state()) || field.is_in_doubt() => Vec::new(),
        Codec::Via(via) if !is_generic(ty) && !is_generic(via) => Vec::new(),
        Codec::Via(via) if types::are_packaged_alike(via, ty) => {
            vec![parse_quote!(#via: __four::SceneValue + __four::Via<#ty>)]
        }
        // Which of the containers forward `via` is for the compiler to infer, which a bound cannot.
        Codec::Via(via) => is_generic(via).then(|| has_codec(via)).into_iter().collect(),
        _ if !is_generic(ty) || types::first_reference(ty).is_some() => Vec::new(),
        Codec::Serde => vec![parse_quote!(#ty: __four::SerdeField)],
        Codec::Reflect => vec![parse_quote!(#ty: __four::ReflectField)],
        Codec::Derived => of_derived(container, ty, saved),
    }
}

fn of_derived(
    container: &Container<'_>,
    ty: &Type,
    saved: &HashSet<String>,
) -> Vec<WherePredicate> {
    let (ident, generics) = (container.ident, container.generics);
    let type_generics = generics.split_for_impl().1;
    let own_spellings = ["Self".to_owned(), types::spelling(quote!(#ident #type_generics))];
    let (mut predicates, mut may_recurse) = (Vec::new(), false);
    for content in types::contents(ty) {
        let parts = types::generic_parts(content, generics);
        if own_spellings.contains(&types::spelling(content)) {
            may_recurse = true;
        } else if ["Self", &ident.to_string()]
            .iter()
            .any(|name| types::mention(content, name).is_some())
        {
            may_recurse = true;
            predicates.extend(parts.into_iter().map(has_codec));
        } else if !types::is_generic(content, generics) {
            continue;
        } else if !is_parameter(content, generics)
            && parts.iter().all(|part| saved.contains(&types::spelling(part)))
        {
            may_recurse = true;
        } else {
            predicates.push(has_codec(content));
        }
    }
    // This one covers what the containers ask themselves, such as `Ord` of a key.
    predicates.extend((!may_recurse).then(|| has_codec(ty)));
    predicates
}

/// The parameters and projections that are `SceneValue` in any case: because a field saves one, or
/// because the type's own bounds say so.
fn saved_parameters(container: &Container<'_>) -> HashSet<String> {
    let generics = container.generics;
    let in_fields = (container.fields())
        .filter(|field| field.is_saved() && matches!(field.codec(), Codec::Derived))
        .flat_map(|field| types::contents(field.ty))
        .filter(|content| is_parameter(content, generics))
        .map(types::spelling);
    let inline = (generics.type_params())
        .filter(|parameter| parameter.bounds.iter().any(implies_codec))
        .map(|parameter| parameter.ident.to_string());
    let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let in_clause = predicates.filter_map(|predicate| match predicate {
        WherePredicate::Type(on) if on.bounds.iter().any(implies_codec) => {
            Some(types::spelling(&on.bounded_ty))
        }
        _ => None,
    });
    in_fields.chain(inline).chain(in_clause).collect()
}

fn is_parameter(ty: &Type, generics: &Generics) -> bool {
    matches!(types::generic_parts(ty, generics)[..], [part] if types::spelling(part) == types::spelling(ty))
}

fn implies_codec(bound: &TypeParamBound) -> bool {
    let TypeParamBound::Trait(bound) = bound else { return false };
    bound.path.segments.last().is_some_and(|last| last.ident == "SceneValue")
}

fn has_codec(ty: impl ToTokens) -> WherePredicate {
    parse_quote!(#ty: __four::SceneValue)
}

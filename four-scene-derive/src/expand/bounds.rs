//! What a generic type asks of its parameters.

use syn::{Generics, WherePredicate, parse_quote};

use crate::model::{Codec, Container, Field};
use crate::types;

pub fn of(container: &Container<'_>) -> Generics {
    let mut generics = container.generics.clone();
    if generics.params.is_empty() {
        return generics;
    }
    let mut predicates: Vec<WherePredicate> = vec![parse_quote!(Self: 'static)];
    match &container.attrs.via {
        Some(via) => {
            let via = &via.value;
            predicates.push(parse_quote!(#via: __four::SceneValue + __four::Via<Self>));
        }
        None => predicates.extend(container.fields().flat_map(|field| of_field(container, field))),
    }
    if container.attrs.default.as_ref().is_some_and(|default| default.value.is_none()) {
        predicates.push(parse_quote!(Self: __four::TypeDefault));
    }
    generics.make_where_clause().predicates.extend(predicates);
    generics
}

fn of_field(container: &Container<'_>, field: &Field<'_>) -> Vec<WherePredicate> {
    let (ty, generics) = (field.ty, container.generics);
    let mut predicates = Vec::new();
    if !types::is_generic(ty, generics) {
        return predicates;
    }
    if field.attrs.default.as_ref().is_some_and(|default| default.value.is_none()) {
        predicates.push(parse_quote!(#ty: __four::FieldDefault));
    }
    if let Some(transient) = &field.attrs.transient
        && transient.value.is_none()
        && container.attrs.default.is_none()
    {
        predicates.push(parse_quote!(#ty: __four::TransientDefault));
    }
    let is_recursive = ["Self", &container.ident.to_string()]
        .iter()
        .any(|name| types::mention(ty, name).is_some());
    match field.codec() {
        _ if !field.is_saved() || types::first_reference(ty).is_some() => {}
        Codec::Serde => predicates.push(parse_quote!(#ty: __four::SerdeField)),
        Codec::Via(via) => {
            predicates.push(parse_quote!(#via: __four::SceneValue + __four::Via<#ty>))
        }
        // A bound on the field's whole type would have the compiler chase its own tail.
        Codec::Derived if is_recursive => {
            let parts = types::generic_parts(ty, generics).into_iter();
            predicates.extend(
                parts.map(|part| -> WherePredicate { parse_quote!(#part: __four::SceneValue) }),
            );
        }
        Codec::Derived => predicates.push(parse_quote!(#ty: __four::SceneValue)),
    }
    predicates
}

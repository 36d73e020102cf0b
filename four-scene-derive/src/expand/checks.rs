//! What only the compiler can check, for a type that has other mistakes and so gets no codec.

use proc_macro2::TokenStream;
use quote::quote;

use super::calls::Calls;
use super::{codec, field};
use crate::model::{Codec, Container, Data, Field};
use crate::types;

/// Statements for `__encode` that fail to compile for each missing codec or default, and for each
/// wrong signature. Whatever follows from a mistake that is reported already is left out.
pub fn of(container: &Container<'_>) -> TokenStream {
    let attrs = &container.attrs;
    let validation = codec::validation(container, &quote!(self));
    if let Some(calls) = Calls::of_whole(container) {
        let shape = calls.shape();
        return quote!(#validation let _ = #shape;);
    }
    let uses_default = matches!(container.data, Data::Struct(_)) || attrs.lenient.is_some();
    let default = codec::type_default(container).filter(|_| uses_default).into_iter();
    let fields = (container.fields())
        .filter(|field| !attrs.may_have_meant(&["via", "serde"]) && is_sound(container, field))
        .map(|field| of_field(container, field));
    quote!(#validation #(let _: Self = #default;)* #(#fields)*)
}

fn is_sound(container: &Container<'_>, field: &Field<'_>) -> bool {
    let given = |names| field.attrs.given(names).count();
    let is_contradictory = given(&["transient", "reflect", "serde", "via"]) > 1
        || given(&["transient", "default"]) > 1;
    let mentions = |name: &str| types::mention(field.ty, name).is_some();
    let is_borrowed = types::first_reference(field.ty).is_some()
        || container.generics.lifetimes().any(|it| mentions(&it.lifetime.ident.to_string()));
    let is_hidden =
        matches!(field.codec(), Codec::Serde) && (mentions("Entity") || mentions("Arc"));
    !(field.is_in_doubt() || is_contradictory || is_borrowed || is_hidden)
}

fn of_field(container: &Container<'_>, field: &Field<'_>) -> TokenStream {
    let attrs = &container.attrs;
    if field.is_saved() {
        let shape = Calls::of_field(field).shape();
        let default = field.attrs.default.as_ref().and_then(|_| field::default(field)).into_iter();
        return quote!(let _ = #shape; #(let _ = #default;)*);
    }
    let has_function = field.attrs.transient.as_ref().map(|transient| transient.value.is_some());
    let type_has_default = attrs.default.is_some() || attrs.may_have_meant(&["default"]);
    let is_made = has_function.is_some_and(|has_function| has_function || !type_has_default);
    let value = is_made.then(|| field::unsaved(field)).into_iter();
    let shape = field.is_state().then(|| Calls::of_field(field).shape()).into_iter();
    quote!(#(let _ = #value;)* #(let _ = #shape;)*)
}

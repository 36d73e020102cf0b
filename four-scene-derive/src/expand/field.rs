//! The paths and expressions that one field contributes.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{ExprPath, Type};

use crate::attr::Attr;
use crate::model::{Codec, Container, Field};
use crate::types;

/// The `<Type as Trait>` that has the field's `__shape`, `__encode_at` and `__decode_at`.
///
/// All three go through the same bound at the same span, which the compiler reports once.
pub fn codec(field: &Field<'_>) -> TokenStream {
    let ty = field.ty;
    match field.codec() {
        Codec::Derived => quote!(<#ty as __four::SceneValue>),
        Codec::Serde => quote!(<#ty as __four::SerdeField>),
        Codec::Via(via) => bridge(via, ty),
    }
}

pub fn bridge(via: &Type, ty: impl ToTokens) -> TokenStream {
    quote!(<#via as __four::Bridge<#ty, _>>)
}

/// The value of a field that is never saved.
pub fn unsaved(field: &Field<'_>) -> TokenStream {
    match &field.attrs.transient {
        Some(transient) => made_by(transient, field.ty, &quote!(TransientDefault)),
        None => quote!(__four::PhantomData),
    }
}

/// The value that the field itself names for when a file lacks it.
pub fn default(field: &Field<'_>) -> Option<TokenStream> {
    match (&field.attrs.default, field.codec()) {
        (Some(default), _) => Some(made_by(default, field.ty, &quote!(FieldDefault))),
        // Only a derived codec's shape shows that the field is an option.
        (None, Codec::Serde | Codec::Via(_)) if field.is_option() => Some(quote!(__four::None)),
        (None, _) => None,
    }
}

/// A call of the attribute's function, or else of `Default` through the trait `fallback`.
pub fn made_by(
    attr: &Attr<Option<ExprPath>>,
    ty: impl ToTokens,
    fallback: &TokenStream,
) -> TokenStream {
    match &attr.value {
        Some(function) => quote_spanned!(function.span()=> #function()),
        None => quote!(<#ty as __four::#fallback>::value()),
    }
}

/// Statements that fail to compile for each field that lacks a codec or a default.
pub fn checks(container: &Container<'_>) -> TokenStream {
    // Where an attribute was not understood or a lifetime is involved, the cause is reported already.
    let attrs = &container.attrs;
    if attrs.via.is_some() || attrs.is_garbled || container.generics.lifetimes().next().is_some() {
        return TokenStream::new();
    }
    let is_contradictory = |field: &Field<'_>| {
        let given = |names| field.attrs.given(names).count();
        given(&["transient", "serde", "via"]) > 1 || given(&["transient", "default"]) > 1
    };
    let is_sound = |field: &&Field<'_>| {
        !field.attrs.is_garbled
            && !is_contradictory(field)
            && types::first_reference(field.ty).is_none()
    };
    let check = |field: &Field<'_>| {
        let ty = field.ty;
        if field.is_saved() {
            let (codec, default) = (codec(field), default(field).into_iter());
            quote!(let _ = #codec::__shape; #(let _: #ty = #default;)*)
        } else {
            let value = attrs.default.is_none().then(|| unsaved(field)).into_iter();
            quote!(#(let _: #ty = #value;)*)
        }
    };
    container.fields().filter(is_sound).map(check).collect()
}

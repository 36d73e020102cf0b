//! The paths and expressions that one field contributes.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{ExprPath, Type};

use crate::attr::Attr;
use crate::model::{Codec, Field};

/// The `<Type as Trait>` that has the field's `__shape`, `__encode_at` and `__decode_at`.
///
/// All three go through the same bound at the same span, which the compiler reports once.
pub fn codec(field: &Field<'_>) -> TokenStream {
    let ty = field.ty;
    match field.codec() {
        Codec::Derived => quote!(<#ty as __four::SceneValue>),
        Codec::Serde => quote!(<#ty as __four::SerdeField>),
        Codec::Reflect => quote!(<#ty as __four::ReflectField>),
        Codec::Via(via) => bridge(via, ty),
    }
}

/// A call that writes `value`, which is a reference to the field.
pub fn encode(field: &Field<'_>, value: impl ToTokens, place: impl ToTokens) -> TokenStream {
    let (codec, ty) = (codec(field), field.ty);
    let comparable = quote!(__four::Comparable::<#ty>(__four::PhantomData));
    let comparisons = matches!(field.codec(), Codec::Serde)
        .then(|| quote!((#comparable.__equality(), #comparable.__printer())));
    quote!(__four::attempt!(#codec::__encode_at(#value, __encoder, #place, #comparisons));)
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
        (None, Codec::Serde | Codec::Reflect | Codec::Via(_)) if field.is_option() => {
            Some(quote!(__four::None))
        }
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
        // Through a pointer, so that a wrong signature is answered with the right one.
        Some(function) => {
            let pointer = quote_spanned!(ty.span()=> fn() -> #ty);
            quote!({ let __make: #pointer = #function; __make() })
        }
        None => quote!(<#ty as __four::#fallback>::value()),
    }
}

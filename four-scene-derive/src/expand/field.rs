//! The values that a field has when no file gives it one.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ExprPath;
use syn::spanned::Spanned;

use crate::attr::Attr;
use crate::model::{Codec, Field};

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

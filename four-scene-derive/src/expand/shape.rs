//! The const description of a type.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::calls::Calls;
use super::{codec, field};
use crate::attr::Attrs;
use crate::model::{Body, Container, Data, Derive, Field, Style};
use crate::names;

/// The body of `__shape`.
pub fn of(container: &Container<'_>) -> TokenStream {
    let content = match Calls::of_whole(container) {
        Some(calls) => {
            let shape = calls.shape();
            quote!(#shape())
        }
        None => flattened(container, declared(container)),
    };
    let Some(migrate) = migration(container).filter(|_| container.is_marked()) else {
        return content;
    };
    let version = container.version();
    quote! {
        const {
            &__four::Shape::Versioned(__four::Versioned {
                version: #version,
                migrate: #migrate,
                content: __four::ShapeLink::Const(|| #content),
            })
        }
    }
}

/// The function goes through a pointer, so that a wrong signature is answered with the right one.
pub fn migration(container: &Container<'_>) -> Option<TokenStream> {
    let function = &container.attrs.migrate.as_ref()?.value;
    let pointer = quote_spanned!(function.span()=> __four::Migrate);
    Some(quote!({ let __migrate: #pointer = #function; __migrate }))
}

fn flattened(container: &Container<'_>, declared: TokenStream) -> TokenStream {
    let encode_default = |field: &Field<'_>| {
        let (member, write) =
            (&field.member, Calls::of_field(field).encode(quote!(&__part), quote!(&[])));
        let in_type =
            codec::type_default(container).filter(|_| matches!(container.data, Data::Struct(_)));
        let make = match (field::default(field), in_type) {
            (Some(own), _) => quote!(let __part = #own;),
            (None, Some(whole)) if container.is_packed => {
                quote!(let __whole: Self = #whole; let __part = __whole.#member;)
            }
            (None, Some(whole)) => {
                quote!(let __whole: Self = #whole; let Self { #member: ref __part, .. } = __whole;)
            }
            (None, None) => return quote!(__four::None),
        };
        quote!(__four::Some(|__encoder| { #make #write __four::Ok(()) }))
    };
    let fields = container.fields().filter(|field| field.is_flattened());
    match Vec::from_iter(fields.map(encode_default)) {
        defaults if defaults.is_empty() => declared,
        defaults => quote!(__four::flattened::<Self>(#declared, &[#(#defaults),*])),
    }
}

fn declared(container: &Container<'_>) -> TokenStream {
    let attrs = &container.attrs;
    let named = named(container);
    let has_default = attrs.default.is_some();
    match &container.data {
        Data::Struct(fields) => {
            let body = body(fields, has_default);
            quote!(const { &__four::Shape::Struct(#named, #body) })
        }
        Data::Enum(variants) => {
            let variants = variants.iter().map(|variant| {
                let (name, docs, body) = (&variant.name, &variant.attrs.docs, body(&variant.body, false));
                let aliases = variant.attrs.aliases.iter().map(|alias| &alias.value);
                quote!(__four::Variant { name: #name, aliases: &[#(#aliases),*], docs: #docs, body: #body })
            });
            let tag = match attrs.tag.as_ref().map(|tag| &tag.value) {
                Some(tag) => quote!(__four::Some(#tag)),
                None => quote!(__four::None),
            };
            let choice = quote!(__four::Enum { variants: &[#(#variants),*], tag: #tag, has_default: #has_default, is_open: false });
            quote!(const { &__four::Shape::Enum(#named, #choice) })
        }
        Data::Union(_) => unreachable!("a union is refused unless it has `via`"),
    }
}

fn named(container: &Container<'_>) -> TokenStream {
    let (rust_name, docs) = (container.ident.unraw().to_string(), &container.attrs.docs);
    let discard = discard(&container.attrs);
    let takes_version = container.derive == Derive::Value && !names::is_in_four_scene();
    quote! {
        __four::Named { type_id: __four::TypeId::of::<Self>(), rust_name: #rust_name, docs: #docs, discard: #discard, takes_version: #takes_version }
    }
}

fn discard(attrs: &Attrs) -> TokenStream {
    let names =
        attrs.discards.iter().map(|discard| Some(names::escaped(&discard.value.as_ref()?.value())));
    match names.collect::<Option<Vec<_>>>() {
        Some(names) => quote!(__four::Discard::Named(&[#(#names),*])),
        None => quote!(__four::Discard::All),
    }
}

fn body(body: &Body<'_>, all_have_defaults: bool) -> TokenStream {
    let fields = body.saved().map(|saved| field(saved, all_have_defaults));
    match body.style() {
        Style::Fields => quote!(__four::Body::Fields(&[#(#fields),*])),
        Style::Tuple => quote!(__four::Body::Tuple(&[#(#fields),*])),
        Style::Newtype => quote!(__four::Body::Newtype(#(#fields)*)),
    }
}

pub fn field(field: &Field<'_>, type_has_default: bool) -> TokenStream {
    let mut aliases = field.keys();
    let name = aliases.next().unwrap_or_default();
    let (docs, shape) = (&field.attrs.docs, Calls::of_field(field).shape());
    let has_default = type_has_default || field::default(field).is_some();
    let fallback = if has_default { quote!(Own) } else { quote!(None) };
    quote! {
        __four::Field {
            name: #name,
            aliases: &[#(#aliases),*],
            docs: #docs,
            shape: __four::ShapeLink::Const(#shape),
            fallback: __four::Fallback::#fallback,
        }
    }
}

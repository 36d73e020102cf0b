//! The const description of a type.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

use super::field;
use crate::attr::Attrs;
use crate::model::{Body, Container, Data, Field, Style};
use crate::names;

/// The body of `__shape`.
pub fn of(container: &Container<'_>) -> TokenStream {
    let attrs = &container.attrs;
    if let Some(via) = &attrs.via {
        let bridge = field::bridge(&via.value, quote!(Self));
        return quote!(#bridge::__shape());
    }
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
            let choice = quote!(__four::Enum { variants: &[#(#variants),*], tag: #tag, has_default: #has_default });
            quote!(const { &__four::Shape::Enum(#named, #choice) })
        }
        Data::Union(_) => unreachable!("a union is refused unless it has `via`"),
    }
}

fn named(container: &Container<'_>) -> TokenStream {
    let (rust_name, docs) = (container.ident.unraw().to_string(), &container.attrs.docs);
    let discard = discard(&container.attrs);
    quote! {
        __four::Named { type_id: __four::TypeId::of::<Self>(), rust_name: #rust_name, docs: #docs, discard: #discard }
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
    let name = field.name.as_ref().map(|name| names::escaped(&name.value())).unwrap_or_default();
    let aliases = field.attrs.aliases.iter().map(|alias| names::escaped(&alias.value.value()));
    let (docs, codec) = (&field.attrs.docs, field::codec(field));
    let has_default = type_has_default || field::default(field).is_some();
    quote! {
        __four::Field {
            name: #name,
            aliases: &[#(#aliases),*],
            docs: #docs,
            shape: __four::ShapeLink::Const(#codec::__shape),
            has_default: #has_default,
        }
    }
}

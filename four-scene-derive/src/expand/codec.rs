//! The two functions that move a value to and from its packed form, field after field.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;

use super::field;
use crate::model::{Body, Container, Data, Field, Style, Variant};
use crate::names;

/// The body of `__encode`.
pub fn encode(container: &Container<'_>) -> TokenStream {
    let validation = validation(container, &quote!(self));
    let fields = match (&container.attrs.via, &container.data) {
        (Some(via), _) => {
            let bridge = field::bridge(&via.value, quote!(Self));
            quote!(#bridge::__encode_at(self, __encoder, &[]))
        }
        (None, Data::Struct(body)) => {
            let filler = body.saved().next().is_none().then(|| quote!(__encoder.filler();));
            let arm = encode_arm(&quote!(Self), body, None, &quote!(#filler));
            quote!(match *self { #arm })
        }
        (None, Data::Enum(variants)) => {
            let arms = variants.iter().enumerate().map(|(index, variant)| {
                let ident = variant.ident;
                let outer = key_of(container, variant);
                encode_arm(
                    &quote!(Self::#ident),
                    &variant.body,
                    outer,
                    &quote!(__encoder.variant(#index);),
                )
            });
            quote!(match *self { #(#arms)* })
        }
        (None, Data::Union(_)) => unreachable!("a union is refused unless it has `via`"),
    };
    quote!(#validation #fields)
}

fn encode_arm(
    path: &TokenStream,
    body: &Body<'_>,
    outer: Option<&Variant<'_>>,
    start: &TokenStream,
) -> TokenStream {
    let members = body.saved().map(|field| &field.member);
    let bindings: Vec<_> =
        (0..body.saved().count()).map(|index| format_ident!("__field{index}")).collect();
    let codecs = body.saved().map(field::codec);
    let places = places(body, outer);
    quote! {
        #path { #(#members: ref #bindings,)* .. } => {
            #start
            #(__four::attempt!(#codecs::__encode_at(#bindings, __encoder, #places));)*
            __four::Ok(())
        }
    }
}

/// The body of `__decode`.
pub fn decode(container: &Container<'_>) -> TokenStream {
    let default = container.attrs.default.as_ref().map(|default| {
        // Spanned so that a missing `Default` is reported at the attribute.
        field::made_by(default, quote_spanned!(default.key.span()=> Self), &quote!(TypeDefault))
    });
    let value = match (&container.attrs.via, &container.data) {
        (Some(via), _) => {
            let bridge = field::bridge(&via.value, quote!(Self));
            quote!(__four::attempt!(#bridge::__decode_at(__decoder, &[])))
        }
        (None, Data::Struct(body)) => {
            let filler = body
                .saved()
                .next()
                .is_none()
                .then(|| quote!(__four::attempt!(__decoder.filler());));
            let value = match default {
                Some(default) => overwrite(&default, body),
                None => construct(&quote!(Self), body, None),
            };
            quote!({ #filler #value })
        }
        (None, Data::Enum(variants)) if variants.is_empty() => {
            return quote!(__decoder.variant(0).map(|_| __four::unreachable!()));
        }
        (None, Data::Enum(variants)) => or_default(&decode_variant(container, variants), default),
        (None, Data::Union(_)) => unreachable!("a union is refused unless it has `via`"),
    };
    let validation = validation(container, &quote!(&__value));
    quote! {
        let __value: Self = #value;
        #validation
        __four::Ok(__value)
    }
}

fn decode_variant(container: &Container<'_>, variants: &[Variant<'_>]) -> TokenStream {
    let count = variants.len();
    let arms = variants.iter().enumerate().map(|(index, variant)| {
        let ident = variant.ident;
        let pattern = if index + 1 == count { quote!(_) } else { quote!(#index) };
        let value = construct(&quote!(Self::#ident), &variant.body, key_of(container, variant));
        quote!(#pattern => #value,)
    });
    quote!(match __four::attempt!(__decoder.variant(#count)) { #(#arms)* })
}

/// A struct literal. Its fields are evaluated in the order written, which is the order saved.
fn construct(path: &TokenStream, body: &Body<'_>, outer: Option<&Variant<'_>>) -> TokenStream {
    let saved = body.saved().zip(places(body, outer)).map(|(field, place)| {
        let (member, value) =
            (&field.member, or_default(&read(field, &place), field::default(field)));
        quote!(#member: #value,)
    });
    let unsaved = body.fields.iter().filter(|field| !field.is_saved()).map(|field| {
        let (member, value) = (&field.member, field::unsaved(field));
        quote!(#member: #value,)
    });
    quote!(#path { #(#saved)* #(#unsaved)* })
}

/// Starts from the type's default and assigns to it, since fields cannot be moved out of a type
/// that implements `Drop`.
fn overwrite(default: &TokenStream, body: &Body<'_>) -> TokenStream {
    let saved = body.saved().zip(places(body, None)).map(|(field, place)| {
        let (member, value) = (&field.member, read(field, &place));
        let own_default =
            field.attrs.default.as_ref().and_then(|_| field::default(field)).into_iter();
        quote! {
            if __four::attempt!(__decoder.is_present()) {
                __value.#member = #value;
            } #(else { __value.#member = #own_default; })*
        }
    });
    let has_function = |field: &&Field<'_>| {
        field.attrs.transient.as_ref().is_some_and(|attr| attr.value.is_some())
    };
    let transient = body.fields.iter().filter(has_function).map(|field| {
        let (member, value) = (&field.member, field::unsaved(field));
        quote!(__value.#member = #value;)
    });
    let assignments: Vec<_> = saved.chain(transient).collect();
    if assignments.is_empty() {
        return default.clone();
    }
    quote!({ let mut __value: Self = #default; #(#assignments)* __value })
}

fn read(field: &Field<'_>, place: &TokenStream) -> TokenStream {
    let codec = field::codec(field);
    quote!(__four::attempt!(#codec::__decode_at(__decoder, #place)))
}

fn or_default(value: &TokenStream, default: Option<TokenStream>) -> TokenStream {
    match default {
        Some(default) => {
            quote!(if __four::attempt!(__decoder.is_present()) { #value } else { #default })
        }
        None => value.clone(),
    }
}

fn validation(container: &Container<'_>, value: &TokenStream) -> Option<TokenStream> {
    let function = &container.attrs.validate.as_ref()?.value;
    let call = quote_spanned!(function.span()=> __four::validated(#function, #value));
    Some(quote!(__four::attempt!(#call);))
}

/// The variant, if its name is a key on the way to its fields.
fn key_of<'v, 'a>(container: &Container<'_>, variant: &'v Variant<'a>) -> Option<&'v Variant<'a>> {
    container.attrs.tag.is_none().then_some(variant)
}

/// For each saved field, its path within the value, for errors.
fn places(body: &Body<'_>, outer: Option<&Variant<'_>>) -> Vec<TokenStream> {
    let outer = outer.map(|variant| &variant.name).map(|name| quote!(__four::Place::Key(#name),));
    let place = |(index, field): (usize, &Field<'_>)| {
        let own = match (&field.name, body.style()) {
            (Some(name), _) => {
                let name = names::escaped(&name.value());
                quote!(__four::Place::Key(#name))
            }
            (None, Style::Newtype) => TokenStream::new(),
            (None, _) => quote!(__four::Place::Index(#index)),
        };
        quote!(&[#outer #own])
    };
    body.saved().enumerate().map(place).collect()
}
